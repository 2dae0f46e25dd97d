//! What a file in the working directory may not do, since it may have come with a cloned repository.

use serde_json::Value;
use url::{Host, Url};

use super::admit;
use super::keys::Keys;
use super::layers::{Entry, Variable};

const OWN_SOURCES: &str = "the environment, ~/.config/ios-mcp/config.toml or a file named with --config";

/// Drops what would run a program, reach another host, or weaken the record. Repeating the value in force is harmless.
pub(super) fn drop_forbidden(entries: &mut Vec<Entry>, notes: &mut Vec<String>) {
    let mut so_far = admit::defaults::<Keys>();
    entries.retain(|entry| {
        let before = so_far.entry(entry.key.clone()).or_default();
        let danger = danger(entry).filter(|_| entry.from_working_dir && entry.value != *before);
        match danger {
            Some(danger) => {
                notes.push(format!("{entry} is ignored, as it {danger}; set it in {OWN_SOURCES}"))
            }
            None => *before = entry.value.clone(),
        }
        danger.is_none()
    });
}

fn danger(Entry { key, value, .. }: &Entry) -> Option<&'static str> {
    let text = value.as_str().unwrap_or_default();
    let elsewhere = "names another host";
    match key.as_str() {
        "goios.binary" | "wda.home" | "wda.xctestrun_path" | "wda.runner_app_path" | "wda.bundle_id" => {
            Some("names a program to run")
        }
        "wda.allow_wifi" if *value == true => Some("opens a phone to the network"),
        _ if key.starts_with("flows.") => Some("widens what a flow may do"),
        "server.token" => Some("decides who may connect"),
        "audit.enabled" if *value == false => Some("stops the audit trail"),
        "audit.dir" => Some("moves the audit trail"),
        "wda.base_url" | "wda.mjpeg_url" if !is_local(text) => Some(elsewhere),
        "default_device" if text.contains("://") && !is_local(text) => Some(elsewhere),
        "goios.tunnel_api_host" if !is_local(&format!("http://{text}")) => Some(elsewhere),
        _ => None,
    }
}

/// The working directory cannot choose where a secret from outside it goes.
pub(super) fn may_send(secret: &Variable, address: &Variable) -> bool {
    secret.from_working_dir || !address.from_working_dir
}

fn is_local(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}

/// The entries as they apply to a phone, where the working directory can only tighten the policy.
pub(super) fn for_phones(entries: Vec<Entry>, notes: &mut Vec<String>) -> Vec<Entry> {
    let mut so_far = admit::defaults::<Keys>();
    let mut kept = Vec::new();
    for mut entry in entries {
        let before = so_far.entry(entry.key.clone()).or_default();
        if let Some(key) = entry.key.strip_prefix("policy.").filter(|_| entry.from_working_dir) {
            let Some(value) = tightened(key, before, &entry.value) else {
                notes.push(format!(
                    "{entry} applies to simulators only; for a phone, set it in {OWN_SOURCES}"
                ));
                continue;
            };
            entry.value = value;
        }
        *before = entry.value.clone();
        kept.push(entry);
    }
    kept
}

/// The value that a phone gets, or `None` if the new one is looser. A key that is not listed here cannot change.
fn tightened(key: &str, old: &Value, new: &Value) -> Option<Value> {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let limit = |number: &Value| number.as_u64().filter(|&number| number > 0).unwrap_or(u64::MAX);
    let is_tighter = match key {
        "app_blocklist" | "destructive_labels" | "person_labels" | "redact_patterns" => {
            let added = items(new).into_iter().filter(|item| !items(old).contains(item));
            return Some(items(old).into_iter().chain(added).collect());
        }
        "app_allowlist" => {
            let (old, new) = (items(old), items(new));
            old.is_empty() || (!new.is_empty() && new.iter().all(|app| old.contains(app)))
        }
        "enabled" | "confirm_destructive" | "confirm_reaching_a_person" => *new == true,
        "trust_caller_approval" => *new == false,
        "approval_ttl_s" | "max_consecutive_failures" | "loop_detection_window" => limit(new) <= limit(old),
        // The gate itself reads this on simulators only.
        "trusted_apps" => true,
        _ => false,
    };
    (is_tighter || new == old).then(|| new.clone())
}
