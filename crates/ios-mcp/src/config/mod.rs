//! Settings, layered: the environment, `.env`, `ios-mcp.toml`, the user's own file, then defaults.

mod admit;
mod class;
mod dotenv;
mod guards;
mod keys;
mod layers;
mod trust;

use std::collections::BTreeMap;
use std::env;
use std::path::{Component, Path, PathBuf};

use ios_session::device::{DeviceInfo, DeviceKind, is_inside};
use ios_session::policy::Hardware;
use ios_session::{Code, Failure, device, policy};
use secrecy::SecretString;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use guards::Guards;
#[cfg(feature = "server")]
pub(crate) use keys::log_level;
pub use keys::{FlowSettings, ServerSettings, ServerTransport};
pub use layers::Variable;
pub use trust::{HOW_TO_TRUST, Project, TrustStore};

use self::class::Applied;
use self::keys::Keys;
use self::layers::{Entry, Layers};
use crate::tools::Toolset;

const STATE_DIR: &str = ".ios-mcp";
/// The folder inside `artifacts_dir` for a client's flows.
pub(crate) const FLOW_ARTIFACTS: &str = "flows";

/// Everything that can be configured. `docs/settings.md` lists the keys.
#[derive(Clone)]
pub struct Config {
    /// The device to open when the caller names none.
    pub default_device: Option<String>,
    /// Where pictures and reports are written.
    pub artifacts_dir: PathBuf,
    /// Where the audit trail, pending approvals, trusted projects and sockets are kept.
    pub state_dir: PathBuf,
    /// The least severe diagnostics to print.
    pub log_level: tracing::Level,
    /// The opt-in tools that the MCP server offers.
    pub toolsets: Vec<Toolset>,
    /// How devices are found and run.
    pub devices: device::Settings,
    /// What each session is opened with.
    pub session: ios_session::Settings,
    /// Replaces the session's policy on a phone, when an untrusted file has loosened that.
    pub phone_policy: Option<policy::Settings>,
    /// Replaces `artifacts_dir` on a phone, when an untrusted file has moved that out of the project.
    pub phone_artifacts_dir: Option<PathBuf>,
    /// Every device's URL that any source gives, overridden or not. Flows' scripts are kept from them.
    pub device_urls: Vec<String>,
    /// The working directory's settings files.
    pub project: Project,
    /// How strict the settings were as they were read.
    pub guards: Guards,
    /// How `ios-mcp serve` listens.
    pub server: ServerSettings,
    /// What flows may reach.
    pub flows: FlowSettings,
    /// One line for each setting that was ignored or limited. Show them to the user.
    pub notes: Vec<String>,
    /// Every variable of the environment and `.env`, by name.
    pub variables: BTreeMap<String, Variable>,
}

/// Where settings are read from.
#[derive(Clone)]
pub struct Sources {
    /// A file to read in place of `ios-mcp.toml`. The user named it, so it is trusted.
    pub file: Option<PathBuf>,
    /// The folder that may hold `.env` and `ios-mcp.toml`.
    pub working_dir: PathBuf,
    /// The user's home folder.
    pub home: PathBuf,
    /// The environment's variables.
    pub environment: BTreeMap<String, String>,
}

impl Default for Sources {
    /// This process's own working directory, home and environment.
    fn default() -> Self {
        let readable = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self {
            file: None,
            working_dir: PathBuf::new(),
            home: device::Host::default().home,
            environment: env::vars_os().filter_map(readable).collect(),
        }
    }
}

/// Why settings could not be loaded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    /// A file could not be read or parsed.
    #[error("cannot read {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// No setting has that name.
    #[error("{setting} is not a setting; the nearest is {nearest}")]
    UnknownKey {
        /// The key as written, and where.
        setting: String,
        /// The known key that it most resembles.
        nearest: String,
    },
    /// A setting has a value that it cannot take.
    #[error("{setting}: {cause}")]
    Value {
        /// The key as written, and where.
        setting: String,
        /// What is wrong with the value.
        cause: String,
    },
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Self {
        Self::new(
            Code::InvalidArgument,
            error.to_string(),
            "Correct the setting; docs/settings.md lists them all.",
        )
    }
}

impl Config {
    /// Reads this process's settings.
    pub fn load() -> Result<Self, ConfigError> {
        Self::load_from(&Sources::default())
    }

    /// Reads settings from the given places.
    pub fn load_from(sources: &Sources) -> Result<Self, ConfigError> {
        let store = TrustStore::new(&sources.home.join(STATE_DIR));
        let Layers { entries, variables, project } = Layers::read(sources, &store)?;
        let mut notes: Vec<_> = dotenv::unexpanded(&variables).collect();
        if variables.get(layers::TRUST).is_some_and(|variable| variable.from_working_dir) {
            notes.push(format!("{} in .env is ignored, as a project cannot vouch for itself", layers::TRUST));
        }
        let entries = admit::entries(entries, &sources.home, &mut notes)?;
        // A mistake is named even in a setting that is held back.
        Keys::with(&entries)?;

        let [simulator, mut phone] =
            [Hardware::Simulator, Hardware::Phone].map(|kind| Applied::to(kind, &entries, &project.folder));
        phone.held.retain(|name| !simulator.held.contains(name));
        for (held, effect) in [(&simulator.held, "not applied"), (&phone.held, "not applied to phones")] {
            if !held.is_empty() {
                notes.push(format!("{effect} until trusted: {}. {HOW_TO_TRUST}", held.join(", ")));
            }
        }
        let (keys, on_phone) = (Keys::with(&simulator.entries)?, Keys::with(&phone.entries)?);
        let urls = simulator.entries.iter().filter(|entry| keys::is_device_address(&entry.key));
        Ok(Self {
            phone_policy: (on_phone.policy != keys.policy).then_some(on_phone.policy),
            phone_artifacts_dir: (on_phone.artifacts_dir != keys.artifacts_dir)
                .then_some(on_phone.artifacts_dir),
            device_urls: urls
                .filter_map(|entry| entry.value.as_str())
                .map(|url| device::wda::Address::from(url).to_string())
                .collect(),
            guards: Guards::of([&simulator, &phone], project.folder.clone()),
            project,
            notes,
            ..Self::from_keys(keys, sources.home.clone(), variables)
        })
    }

    /// Where a device's pictures are written. With none, it is where a phone's would be.
    pub fn artifacts_dir_for(&self, device: Option<&DeviceInfo>) -> PathBuf {
        self.artifacts_dir_in(&self.project.folder, device)
    }

    /// The same for a command that runs in `working_dir`, which the result may be relative to.
    ///
    /// A link may have come with a clone. If one would take a phone's pictures out of the project, they go to the user's own folder.
    pub fn artifacts_dir_in(&self, working_dir: &Path, device: Option<&DeviceInfo>) -> PathBuf {
        if device.is_some_and(|device| device.kind != DeviceKind::Phone) {
            return self.artifacts_dir.clone();
        }
        let folder = self.phone_artifacts_dir.as_ref().unwrap_or(&self.artifacts_dir);
        let here = Path::new(".").join(working_dir);
        let is_meant_to_leave = folder.is_absolute() || folder.starts_with(Component::ParentDir);
        let stays = |path: PathBuf| is_inside(&path, &here);
        if is_meant_to_leave || (stays(here.join(folder)) && stays(here.join(folder).join(FLOW_ARTIFACTS))) {
            return folder.clone();
        }
        self.state_dir.join("artifacts")
    }

    /// Reads another program's settings from the variables that start with `prefix`, such as `IOS_AGENT_`.
    ///
    /// Each field of `T` is a key. As with our own, an unknown one is refused and a value takes the type of its default;
    /// where that is `None`, the field is given text. Spaces around a value are dropped.
    pub fn settings<T: Default + Serialize + DeserializeOwned>(
        &self,
        prefix: &'static str,
    ) -> Result<T, ConfigError> {
        let (defaults, mut entries) = (admit::defaults::<T>(), Vec::new());
        for (name, variable) in &self.variables {
            let trimmed = Variable { value: variable.value.trim().into(), ..*variable };
            if let Some(entry) = Entry::from_variable(prefix, name, &trimmed) {
                entries.push(admit::typed(entry, &defaults)?);
            }
        }
        admit::apply(&entries)
    }

    /// Whether the variable named `address` may choose where the one named `secret` is sent.
    ///
    /// One from an untrusted `.env` can direct only that file's own secrets.
    pub fn may_send(&self, secret: &str, address: &str) -> bool {
        let both = self.variable(secret).zip(self.variable(address));
        both.is_none_or(|(secret, address)| address.is_trusted || !secret.is_trusted)
    }

    /// Any variable from the environment, or else from `.env`. An empty one counts as unset.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name)
    }

    /// The names of all the variables that are set.
    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    fn from_keys(keys: Keys, home: PathBuf, variables: BTreeMap<String, Variable>) -> Self {
        let state_dir = home.join(STATE_DIR);
        let secret = |(name, variable): (&String, &Variable)| {
            let name = name.strip_prefix(layers::SECRET_PREFIX)?;
            Some((name.to_owned(), SecretString::from(variable.value.as_str())))
        };
        let session = ios_session::Settings {
            policy: keys.policy,
            token_budget: keys.digest.token_budget.get(),
            max_image_edge: keys.screenshot.max_edge_px.get(),
            max_wait: keys.stabilize.max_wait_s.into(),
            request_timeout: keys.wda.request_timeout,
            audit_dir: keys.audit.enabled.then(|| keys.audit.dir.unwrap_or_else(|| state_dir.join("audit"))),
            secrets: variables.iter().filter_map(secret).collect(),
            ..Default::default()
        };
        let host = device::Host { home, ..Default::default() };
        Self {
            default_device: keys.default_device,
            artifacts_dir: keys.artifacts_dir,
            state_dir,
            log_level: keys.log_level.into(),
            toolsets: keys.toolsets,
            devices: device::Settings { wda: keys.wda, simulator: keys.simulator, goios: keys.goios, host },
            session,
            phone_policy: None,
            phone_artifacts_dir: None,
            device_urls: Vec::new(),
            project: Project::default(),
            guards: Guards::default(),
            server: keys.server,
            flows: keys.flows,
            notes: Vec::new(),
            variables,
        }
    }
}

impl Default for Config {
    /// The defaults alone, whatever files and variables say.
    fn default() -> Self {
        Self::from_keys(Keys::default(), device::Host::default().home, BTreeMap::new())
    }
}
