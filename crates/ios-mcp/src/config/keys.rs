//! The keys, their types and their defaults.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use ios_session::device::{GoIosSettings, SimulatorSettings, WdaSettings};
use ios_session::policy;
use serde::{Deserialize, Serialize};

use super::class::Class::{self, Guards, GuardsPhones, Harmless, NeedsTrust};
use super::class::Tighter::*;
use super::layers::Entry;
use super::{ConfigError, admit};
use crate::tools::Toolset;

/// The shape of `ios-mcp.toml`.
#[derive(Serialize, Deserialize)]
pub(super) struct Keys {
    pub default_device: Option<String>,
    pub artifacts_dir: PathBuf,
    pub log_level: LogLevel,
    pub toolsets: Vec<Toolset>,
    pub audit: Audit,
    pub digest: Digest,
    pub screenshot: Screenshot,
    pub stabilize: Stabilize,
    pub policy: policy::Settings,
    pub wda: WdaSettings,
    pub simulator: SimulatorSettings,
    pub goios: GoIosSettings,
    pub server: ServerSettings,
    pub flows: FlowSettings,
}

/// What a project's untrusted files may do with a key. A test holds every key to a class, and one without needs trust.
pub(super) fn class_of(key: &str) -> Option<Class> {
    Some(match key {
        "log_level" | "toolsets" | "digest.token_budget" | "screenshot.max_edge_px" => Harmless,
        "stabilize.max_wait_s" | "simulator.show_window" | "wda.port_range" | "wda.auto_heal" => Harmless,
        "wda.connect_timeout_s" | "wda.request_timeout_s" | "wda.startup_timeout_s" => Harmless,
        "goios.tunnel_api_port" | "goios.auto_start_tunnel" | "goios.tunnel_mode" => Harmless,
        // Runners refuse any host but loopback, and the server does without a flag.
        "wda.host" | "server.transport" | "server.host" | "server.port" => Harmless,
        // The gate reads it on simulators only.
        "policy.trusted_apps" => Harmless,

        "policy.enabled" | "policy.confirm_destructive" | "policy.confirm_reaching_a_person" => {
            GuardsPhones(Is(true))
        }
        "policy.trust_caller_approval" => GuardsPhones(Is(false)),
        "policy.approval_ttl_s" | "policy.max_consecutive_failures" | "policy.loop_detection_window" => {
            GuardsPhones(Lower)
        }
        "policy.app_blocklist" | "policy.redact_patterns" => GuardsPhones(More),
        "policy.destructive_labels" | "policy.person_labels" => GuardsPhones(More),
        "policy.app_allowlist" => GuardsPhones(Allowlist),
        "artifacts_dir" => GuardsPhones(InProject),

        "default_device" => Guards(LocalDevice),
        "wda.base_url" | "wda.mjpeg_url" => Guards(LocalUrl),
        "goios.tunnel_api_host" => Guards(LocalHost),
        "wda.allow_wifi" => Guards(Is(false)),
        "wda.idle_timeout_s" => Guards(Lower),
        "audit.enabled" => Guards(Is(true)),
        "flows.hosts" | "flows.variables" | "flows.trusted_phones" => Guards(Fewer),
        "flows.folders" => Guards(Subfolders),

        "goios.binary" | "wda.home" | "wda.xctestrun_path" | "wda.runner_app_path" | "wda.bundle_id" => {
            NeedsTrust
        }
        "audit.dir" | "server.token" => NeedsTrust,
        _ => return None,
    })
}

pub(super) fn is_device_address(key: &str) -> bool {
    matches!(class_of(key), Some(Guards(LocalUrl | LocalDevice)))
}

/// The `flows` section.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FlowSettings {
    /// Where a client's flows may be read and saved; the working directory if empty.
    pub folders: Vec<PathBuf>,
    /// What the scripts of a client's flows may call, each as `host` or `host:port`.
    pub hosts: Vec<String>,
    /// The environment variables that a client's flows may read.
    pub variables: Vec<String>,
    /// The ids of phones on which `ios-agent test` asks nothing.
    pub trusted_phones: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Audit {
    pub enabled: bool,
    pub dir: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Digest {
    pub token_budget: NonZero<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Screenshot {
    pub max_edge_px: NonZero<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stabilize {
    pub max_wait_s: Seconds,
}

/// The `server` section.
#[derive(Clone, Serialize, Deserialize)]
pub struct ServerSettings {
    /// How clients connect.
    pub transport: ServerTransport,
    /// The address that HTTP listens on.
    pub host: String,
    /// Its port; 0 picks a free one.
    pub port: u16,
    /// The bearer token that HTTP clients must send. One is made up if this is unset.
    pub token: Option<String>,
}

/// How MCP clients connect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum ServerTransport {
    /// Standard input and output.
    Stdio,
    /// Streamable HTTP.
    Http,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Seconds(f64);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        (0.1..=3600.0).contains(&seconds).then_some(Self(seconds)).ok_or("expected 0.1 to 3600 seconds")
    }
}

impl From<Seconds> for Duration {
    fn from(Seconds(seconds): Seconds) -> Self {
        Self::from_secs_f64(seconds)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct LogLevel(tracing::Level);

/// Reads a level by our name for it, or by Python's.
pub(crate) fn log_level(name: &str) -> Result<tracing::Level, &'static str> {
    let name = name.to_lowercase().replace("warning", "warn").replace("critical", "error");
    name.parse().map_err(|_| "expected error, warn, info, debug or trace")
}

impl TryFrom<String> for LogLevel {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        log_level(&name).map(Self)
    }
}

impl From<LogLevel> for String {
    fn from(LogLevel(level): LogLevel) -> Self {
        level.to_string()
    }
}

impl From<LogLevel> for tracing::Level {
    fn from(LogLevel(level): LogLevel) -> Self {
        level
    }
}

impl Default for Keys {
    fn default() -> Self {
        let session = ios_session::Settings::default();
        Self {
            default_device: None,
            artifacts_dir: ".artifacts".into(),
            log_level: LogLevel(tracing::Level::WARN),
            toolsets: Vec::new(),
            audit: Audit { enabled: true, dir: None },
            digest: Digest {
                token_budget: NonZero::new(session.token_budget).unwrap_or(NonZero::<usize>::MIN),
            },
            screenshot: Screenshot {
                max_edge_px: NonZero::new(session.max_image_edge).unwrap_or(NonZero::<u32>::MIN),
            },
            stabilize: Stabilize { max_wait_s: Seconds(session.max_wait.as_secs_f64()) },
            policy: session.policy,
            wda: WdaSettings { request_timeout: session.request_timeout, ..Default::default() },
            simulator: SimulatorSettings::default(),
            goios: GoIosSettings::default(),
            flows: FlowSettings::default(),
            server: ServerSettings {
                transport: ServerTransport::Stdio,
                host: "127.0.0.1".into(),
                port: 8765,
                token: None,
            },
        }
    }
}

impl Keys {
    /// The defaults, overridden by the entries.
    pub fn with(entries: &[Entry]) -> Result<Self, ConfigError> {
        for entry in entries.iter().filter(|entry| entry.key == "policy.redact_patterns") {
            let alone: Self = admit::apply(std::slice::from_ref(entry))?;
            policy::Redactor::new(&alone.policy, policy::Hardware::Simulator)
                .map_err(|error| entry.refuse(error))?;
        }
        admit::apply(entries)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_key_has_a_class() {
        for key in super::admit::defaults::<super::Keys>().keys() {
            assert!(
                super::class_of(key).is_some(),
                "say in `class_of` what a stranger's file may do with {key}"
            );
        }
    }

    #[test]
    fn every_key_is_in_the_manual() {
        let manual = include_str!("../../../../docs/settings.md");
        let defaults = super::admit::defaults::<super::Keys>();
        assert!(defaults.contains_key("wda.base_url"));
        let missing: Vec<_> = defaults.keys().filter(|key| !manual.contains(&format!("`{key}`"))).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
