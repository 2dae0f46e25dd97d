//! What an operator may configure.

use serde::{Deserialize, Serialize};

/// What kind of device is being driven.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hardware {
    /// A simulator or the virtual iPhone.
    Simulator,
    /// Somebody's own phone.
    Phone,
}

/// The `policy` section of the configuration. Bundle ids ignore case and may end in `*`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whether to ask at all. App lists, halts and redaction hold either way.
    pub enabled: bool,
    /// If not empty, the only apps that may be read or touched, besides the system's own screens.
    #[serde(deserialize_with = "crate::scope::app_list")]
    pub app_allowlist: Vec<String>,
    /// Apps that may not be read or touched, besides Wallet and Passwords.
    #[serde(deserialize_with = "crate::scope::app_list")]
    pub app_blocklist: Vec<String>,
    /// Apps inside which nothing is asked, on a simulator only.
    #[serde(deserialize_with = "crate::scope::app_list")]
    pub trusted_apps: Vec<String>,
    /// Ask before destroying data, spending money, signing out or weakening a phone's protection.
    pub confirm_destructive: bool,
    /// More phrases that mark a control as destructive.
    pub destructive_labels: Vec<String>,
    /// Ask before reaching another person.
    pub confirm_reaching_a_person: bool,
    /// More phrases that mark a control as reaching a person.
    pub person_labels: Vec<String>,
    /// Take a caller's word that a person approved.
    pub trust_caller_approval: bool,
    /// Seconds for which an approval stays good.
    pub approval_ttl_s: u64,
    /// Failed actions in a row that halt the session; 0 for never.
    pub max_consecutive_failures: u32,
    /// Laps of the same few actions that halt the session; 0 for never.
    pub loop_detection_window: u32,
    /// More regular expressions whose matches are redacted.
    pub redact_patterns: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            app_allowlist: Vec::new(),
            app_blocklist: Vec::new(),
            trusted_apps: Vec::new(),
            confirm_destructive: true,
            destructive_labels: Vec::new(),
            confirm_reaching_a_person: true,
            person_labels: Vec::new(),
            trust_caller_approval: false,
            approval_ttl_s: 120,
            max_consecutive_failures: 5,
            loop_detection_window: 6,
            redact_patterns: Vec::new(),
        }
    }
}
