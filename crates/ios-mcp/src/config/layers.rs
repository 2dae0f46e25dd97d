//! Flattens files and variables into one list of entries, weakest first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde_json::Value;

use super::{ConfigError, Sources, dotenv};

pub(super) const SECRET_PREFIX: &str = "IOS_MCP_SECRET_";
const PREFIX: &str = "IOS_MCP_";
const CONFIG: &str = "IOS_MCP_CONFIG";
/// Variables with our prefix that are not keys of the file.
const NOT_KEYS: [&str; 2] = [CONFIG, "IOS_MCP_ALLOW_DEVICE"];

/// A variable's value, which may be a secret, and how far its source is trusted.
#[derive(Clone, PartialEq, Eq)]
pub struct Variable {
    /// The value.
    pub value: String,
    /// Whether it came from `.env`, which may have arrived with a cloned repository.
    pub from_working_dir: bool,
}

/// One setting from one source.
#[derive(Clone)]
pub(super) struct Entry {
    /// Such as `wda.base_url`.
    pub key: String,
    pub value: Value,
    pub from_working_dir: bool,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    File(PathBuf),
    /// A variable with this prefix.
    Variable(&'static str),
}

impl Entry {
    /// The setting that a variable holds, if its name has the prefix.
    pub fn from_variable(prefix: &'static str, name: &str, variable: &Variable) -> Option<Self> {
        Some(Self {
            key: name.strip_prefix(prefix)?.to_lowercase().replace("__", "."),
            value: variable.value.as_str().into(),
            from_working_dir: variable.from_working_dir,
            origin: Origin::Variable(prefix),
        })
    }

    /// A key, spelt as this entry's source would spell it.
    pub fn spell(&self, key: &str) -> String {
        match self.origin {
            Origin::File(_) => key.to_owned(),
            Origin::Variable(prefix) => format!("{prefix}{}", key.replace('.', "__").to_uppercase()),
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
            Origin::Variable(_) if self.from_working_dir => write!(f, " in .env"),
            Origin::Variable(_) => Ok(()),
        }
    }
}

pub(super) struct Layers {
    pub entries: Vec<Entry>,
    pub variables: BTreeMap<String, Variable>,
}

impl Layers {
    pub fn read(sources: &Sources) -> Result<Self, ConfigError> {
        let dotenv = existing(sources.working_dir.join(".env")).map(|path| read_text(&path)).transpose()?;
        let from_dotenv = dotenv::parse(dotenv.as_deref().unwrap_or_default()).map(|pair| (pair, true));
        let from_environment = sources.environment.clone().into_iter().map(|pair| (pair, false));
        let assignments: Vec<_> = from_dotenv
            .chain(from_environment)
            .filter(|((_, value), _)| !value.is_empty())
            .map(|((name, value), from_working_dir)| (canonical(name), Variable { value, from_working_dir }))
            .collect();
        let variables = assignments.iter().cloned().collect();

        let mut entries = Vec::new();
        for (file, from_working_dir) in files(sources, &variables) {
            let leaves = read_toml(&file)?.into_iter();
            entries.extend(leaves.map(|(key, value)| Entry {
                key,
                value,
                from_working_dir,
                origin: Origin::File(file.clone()),
            }));
        }
        for (name, variable) in &assignments {
            if !name.starts_with(SECRET_PREFIX) && !NOT_KEYS.contains(&name.as_str()) {
                entries.extend(Entry::from_variable(PREFIX, name, variable));
            }
        }
        Ok(Self { entries, variables })
    }
}

/// Our own variables work in any letter case.
fn canonical(name: String) -> String {
    Some(name.to_uppercase()).filter(|upper| upper.starts_with("IOS_")).unwrap_or(name)
}

/// The user's file and then the project's, each with whether the working directory chose it.
fn files(sources: &Sources, variables: &BTreeMap<String, Variable>) -> impl Iterator<Item = (PathBuf, bool)> {
    let config_home =
        sources.environment.get("XDG_CONFIG_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    let own = config_home.unwrap_or_else(|| sources.home.join(".config")).join("ios-mcp/config.toml");
    let project = match (&sources.file, variables.get(CONFIG)) {
        (Some(file), _) => Some((file.clone(), false)),
        (None, Some(named)) => {
            Some((sources.working_dir.join(expand_home(&named.value, &sources.home)), named.from_working_dir))
        }
        (None, None) => existing(sources.working_dir.join("ios-mcp.toml")).map(|file| (file, true)),
    };
    existing(own).map(|file| (file, false)).into_iter().chain(project)
}

pub(super) fn expand_home(path: &str, home: &Path) -> PathBuf {
    Path::new(path).strip_prefix("~").map_or_else(|_| path.into(), |rest| home.join(rest))
}

/// `.env` is also a common name for a Python environment's folder.
fn existing(path: PathBuf) -> Option<PathBuf> {
    path.is_file().then_some(path)
}

fn unreadable(path: &Path, cause: impl ToString) -> ConfigError {
    ConfigError::File { path: path.to_owned(), cause: cause.to_string() }
}

fn read_text(path: &Path) -> Result<String, ConfigError> {
    let text = fs::read_to_string(path).map_err(|error| unreadable(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn read_toml(path: &Path) -> Result<Vec<(String, Value)>, ConfigError> {
    let text = read_text(path)?;
    // The parser's own message quotes the line, which may hold a token.
    let table = toml::from_str(&text).map_err(|error| {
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
