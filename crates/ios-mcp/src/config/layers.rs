//! Flattens files and variables into one list of entries, weakest first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use ios_session::screen::on_or_off;
use serde_json::Value;

use super::{ConfigError, Project, Sources, TrustStore, dotenv};

pub(super) const SECRET_PREFIX: &str = "IOS_MCP_SECRET_";
const PREFIX: &str = "IOS_MCP_";
const DOTENV: &str = ".env";
const TOML: &str = "ios-mcp.toml";
const CONFIG: &str = "IOS_MCP_CONFIG";
pub(super) const TRUST: &str = "IOS_MCP_TRUST_PROJECT";
/// Variables with our prefix that are not keys of the file.
const NOT_KEYS: [&str; 3] = [CONFIG, TRUST, "IOS_MCP_ALLOW_DEVICE"];

/// A variable's value, which may be a secret, and how far its source is trusted.
#[derive(Clone, PartialEq, Eq)]
pub struct Variable {
    /// The value.
    pub value: String,
    /// Whether it came from `.env`.
    pub from_working_dir: bool,
    /// False if it came from a `.env` that the user has not trusted, which may have arrived with a cloned repository.
    pub is_trusted: bool,
}

/// One setting from one source.
#[derive(Clone)]
pub(super) struct Entry {
    /// Such as `wda.base_url`.
    pub key: String,
    pub value: Value,
    pub is_trusted: bool,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    File(PathBuf),
    Variable { prefix: &'static str, is_in_dotenv: bool },
}

impl Entry {
    /// The setting that a variable holds, if its name has the prefix.
    pub fn from_variable(prefix: &'static str, name: &str, variable: &Variable) -> Option<Self> {
        Some(Self {
            key: name.strip_prefix(prefix)?.to_lowercase().replace("__", "."),
            value: variable.value.as_str().into(),
            is_trusted: variable.is_trusted,
            origin: Origin::Variable { prefix, is_in_dotenv: variable.from_working_dir },
        })
    }

    pub fn with(&self, value: Value) -> Self {
        Self { value, ..self.clone() }
    }

    /// A key, spelt as this entry's source would spell it.
    pub fn spell(&self, key: &str) -> String {
        match self.origin {
            Origin::File(_) => key.to_owned(),
            Origin::Variable { prefix, .. } => format!("{prefix}{}", key.replace('.', "__").to_uppercase()),
        }
    }

    pub fn refuse(&self, cause: impl ToString) -> ConfigError {
        ConfigError::Value { setting: self.to_string(), cause: cause.to_string() }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.spell(&self.key).escape_debug())?;
        match &self.origin {
            Origin::File(file) => write!(f, " in {}", file.display()),
            Origin::Variable { is_in_dotenv: true, .. } => write!(f, " in .env"),
            Origin::Variable { .. } => Ok(()),
        }
    }
}

#[derive(Default)]
pub(super) struct Layers {
    pub entries: Vec<Entry>,
    pub variables: BTreeMap<String, Variable>,
    pub project: Project,
}

impl Layers {
    pub fn read(sources: &Sources, store: &TrustStore) -> Result<Self, ConfigError> {
        let mut layers = Self { project: Project::in_folder(&sources.working_dir), ..Self::default() };
        let environment = assignments(sources.environment.clone(), false, true);
        let trusts_all = trusts_all(&environment)?;
        // The text that is hashed is the text that is used.
        let read_ours = |project: &mut Project, name: &str| {
            let text = read_text(&sources.working_dir.join(name))?;
            project.add(name, &text);
            Ok::<_, ConfigError>((text, trusts_all || store.trusts(project, name)))
        };

        let mut assigned = Vec::new();
        // `.env` is also a common name for a Python environment's folder.
        if sources.working_dir.join(DOTENV).is_file() {
            let (text, is_trusted) = read_ours(&mut layers.project, DOTENV)?;
            let pairs = dotenv::parse(&text).map_err(|cause| unreadable(DOTENV.as_ref(), cause))?;
            assigned = assignments(pairs, true, is_trusted);
        }
        assigned.extend(environment);
        layers.variables = assigned.iter().cloned().collect();

        let own = own_file(sources);
        if own.is_file() {
            layers.add_toml(&own, &read_text(&own)?, true)?;
        }
        let named = layers.variables.get(CONFIG);
        let path = named.map_or(TOML.into(), |named| expand_home(&named.value, &sources.home));
        let file = sources.file.clone().unwrap_or_else(|| sources.working_dir.join(&path));
        if sources.file.is_some() || named.is_some_and(|named| !named.from_working_dir) {
            layers.add_toml(&file, &read_text(&file)?, true)?;
        } else if file.is_file() {
            let (text, is_trusted) = read_ours(&mut layers.project, &path.to_string_lossy())?;
            layers.add_toml(&file, &text, is_trusted)?;
        } else if named.is_some() {
            return Err(unreadable(&file, "there is no such file"));
        }

        for (name, variable) in &assigned {
            if !name.starts_with(SECRET_PREFIX) && !NOT_KEYS.contains(&name.as_str()) {
                layers.entries.extend(Entry::from_variable(PREFIX, name, variable));
            }
        }
        Ok(layers)
    }

    fn add_toml(&mut self, file: &Path, text: &str, is_trusted: bool) -> Result<(), ConfigError> {
        let entry = |(key, value)| Entry { key, value, is_trusted, origin: Origin::File(file.to_owned()) };
        self.entries.extend(parse_toml(file, text)?.into_iter().map(entry));
        Ok(())
    }
}

fn assignments(
    pairs: impl IntoIterator<Item = (String, String)>,
    from_working_dir: bool,
    is_trusted: bool,
) -> Vec<(String, Variable)> {
    let set = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    set.map(|(name, value)| (canonical(name), Variable { value, from_working_dir, is_trusted })).collect()
}

/// Only the process's own environment is asked, or a project could vouch for itself.
fn trusts_all(environment: &[(String, Variable)]) -> Result<bool, ConfigError> {
    let Some((_, variable)) = environment.iter().find(|(name, _)| name == TRUST) else { return Ok(false) };
    on_or_off(&variable.value)
        .ok_or_else(|| ConfigError::Value { setting: TRUST.into(), cause: "expected 1 or 0".into() })
}

/// Our own variables work in any letter case.
fn canonical(name: String) -> String {
    Some(name.to_uppercase()).filter(|upper| upper.starts_with("IOS_")).unwrap_or(name)
}

fn own_file(sources: &Sources) -> PathBuf {
    let config_home =
        sources.environment.get("XDG_CONFIG_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    config_home.unwrap_or_else(|| sources.home.join(".config")).join("ios-mcp/config.toml")
}

pub(super) fn expand_home(path: &str, home: &Path) -> PathBuf {
    Path::new(path).strip_prefix("~").map_or_else(|_| path.into(), |rest| home.join(rest))
}

fn unreadable(path: &Path, cause: impl ToString) -> ConfigError {
    ConfigError::File { path: path.to_owned(), cause: cause.to_string() }
}

fn read_text(path: &Path) -> Result<String, ConfigError> {
    let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
    // UTF-16 with no mark passes for UTF-8, and would set nothing.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or_else(|| unreadable(path, "it is not UTF-8 text; save it as UTF-8"))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn parse_toml(path: &Path, text: &str) -> Result<Vec<(String, Value)>, ConfigError> {
    // The parser's own message quotes the line, which may hold a token.
    let table = toml::from_str(text).map_err(|error| {
        let line = text
            .bytes()
            .take(error.span().map_or(0, |span| span.start))
            .filter(|&byte| byte == b'\n')
            .count();
        unreadable(path, format!("line {}: {}", line + 1, error.message()))
    })?;
    Ok(leaves(table))
}

/// The values of a table and of its sections, under dotted keys.
pub(super) fn leaves(table: serde_json::Map<String, Value>) -> Vec<(String, Value)> {
    let flatten = |(name, value): (String, Value)| match value {
        Value::Object(section) => {
            section.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect()
        }
        value => vec![(name, value)],
    };
    table.into_iter().flat_map(flatten).map(|(key, value)| (key.to_lowercase(), value)).collect()
}
