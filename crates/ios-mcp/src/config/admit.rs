//! Turns entries as people write them into known keys with typed values.

use std::collections::BTreeMap;
use std::path::Path;

use ios_session::screen::{nearest, on_or_off};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::ConfigError;
use super::keys::Keys;
use super::layers::{Entry, expand_home, leaves};

/// Keys of the Python ios-mcp that tune work which is done differently here, each with its default there.
/// None of them restricts anything.
const RETIRED: [(&str, &str); 15] = [
    ("snapshot.max_depth", "50"),
    ("snapshot.max_children", "64"),
    ("snapshot.custom_snapshot_timeout_s", "5"),
    ("snapshot.wait_for_idle_timeout_s", "2"),
    ("snapshot.use_first_match", "true"),
    ("digest.max_nodes", "120"),
    ("digest.collapse_repeats_after", "3"),
    ("digest.include_coordinates", "true"),
    ("digest.min_element_size_px", "4"),
    ("stabilize.min_delay_s", "0.15"),
    ("stabilize.poll_interval_s", "0.2"),
    ("stabilize.stable_samples", "2"),
    ("stabilize.signal", "tree"),
    ("stabilize.quiet_s", "0.6"),
    ("stabilize.frame_timeout_s", "3"),
];

/// Keys that hold paths. No shell reads a settings file or a client's `env`, so `~` is expanded here.
const PATHS: [&str; 7] = [
    "artifacts_dir",
    "audit.dir",
    "flows.folders",
    "goios.binary",
    "wda.home",
    "wda.runner_app_path",
    "wda.xctestrun_path",
];

/// Refuses unknown keys, drops retired ones, noting those that were tuned, and gives each value its key's type.
pub(super) fn entries(
    entries: Vec<Entry>,
    home: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<Entry>, ConfigError> {
    let defaults = defaults::<Keys>();
    let (mut known, mut retired) = (Vec::new(), Vec::new());
    for entry in entries {
        if let Some((key, default)) = RETIRED.iter().find(|(key, _)| *key == entry.key) {
            retired.extend((!means(&entry.value, default)).then(|| entry.spell(key)));
            continue;
        }
        let mut entry = typed(entry, &defaults)?;
        if PATHS.contains(&entry.key.as_str()) {
            expand_paths(&mut entry.value, home);
        }
        known.push(entry);
    }
    if !retired.is_empty() {
        notes.push(format!("these settings have no effect here, and can be removed: {}", retired.join(", ")));
    }
    Ok(known)
}

/// Refuses an entry whose key is unknown, and gives text the type of its key's default.
pub(super) fn typed(mut entry: Entry, defaults: &BTreeMap<String, Value>) -> Result<Entry, ConfigError> {
    if let Some(default) = defaults.get(&entry.key) {
        if let Value::String(text) = &entry.value {
            entry.value = typed_like(default, text).map_err(|cause| entry.refuse(cause))?;
        }
        Ok(entry)
    } else if let Some(inner) = defaults.keys().find(|key| key.starts_with(&format!("{}.", entry.key))) {
        let example = entry.spell(inner);
        Err(entry.refuse(format!("this is a section; set each of its keys apart, such as {example}")))
    } else {
        let nearest =
            entry.spell(nearest(&entry.key, defaults.keys().map(String::as_str)).unwrap_or_default());
        Err(ConfigError::UnknownKey { setting: entry.to_string(), nearest })
    }
}

/// The defaults, overridden by each entry in turn so that a bad value can be named.
pub(super) fn apply<T: Default + Serialize + DeserializeOwned>(entries: &[Entry]) -> Result<T, ConfigError> {
    let (mut settings, mut table) = (T::default(), Value::Object(default_table::<T>()));
    for entry in entries {
        *entry.key.split('.').fold(&mut table, |table, part| &mut table[part]) = entry.value.clone();
        settings = T::deserialize(&table).map_err(|error| entry.refuse(error))?;
    }
    Ok(settings)
}

/// Every key of `T`, with its default.
pub(super) fn defaults<T: Default + Serialize>() -> BTreeMap<String, Value> {
    leaves(default_table::<T>()).into_iter().collect()
}

fn default_table<T: Default + Serialize>() -> Map<String, Value> {
    serde_json::to_value(T::default()).and_then(serde_json::from_value).unwrap_or_default()
}

/// Whether a value is the one that `word` spells, as `5.0` is `5` and `True` is `true`.
fn means(value: &Value, word: &str) -> bool {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (word.parse::<f64>(), on_or_off(word)) {
        (Ok(number), _) => text.parse() == Ok(number),
        (_, Some(flag)) => on_or_off(&text) == Some(flag),
        _ => text == word,
    }
}

fn expand_paths(value: &mut Value, home: &Path) {
    match value {
        Value::String(path) => *path = expand_home(path, home).display().to_string(),
        Value::Array(paths) => paths.iter_mut().for_each(|path| expand_paths(path, home)),
        _ => {}
    }
}

fn typed_like(default: &Value, text: &str) -> Result<Value, &'static str> {
    match default {
        Value::Bool(_) => on_or_off(text).map(Value::from).ok_or("expected true or false"),
        Value::Number(_) => text.trim().parse().map(Value::Number).map_err(|_| "expected a number"),
        Value::Array(_) if text.contains(['[', '"', '\'']) => serde_json::from_str(text).map_err(
            |_| r#"expected a list with straight double quotes, as in ["a", "b"], or with none, as in a, b"#,
        ),
        Value::Array(_) => {
            let item = |item: &str| item.parse().map_or_else(|_| item.into(), Value::Number);
            Ok(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(item).collect())
        }
        _ => Ok(text.into()),
    }
}
