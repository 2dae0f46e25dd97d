//! The audit trail's format.

use serde::{Deserialize, Serialize};

use super::code::Code;
use super::outcome::Effect;
use super::phases::Phases;

/// The format of an [`AuditEntry`].
pub const AUDIT_VERSION: u32 = 1;

/// One line of the trail. Its text is redacted, and typed text is given only by its length.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    /// [`AUDIT_VERSION`].
    pub v: u32,
    /// Its place in the session, from 1.
    pub seq: u64,
    /// When it was written, in RFC 3339.
    pub time: String,
    /// The device's id.
    pub device: String,
    /// What was asked, or what happened.
    pub what: String,
    /// The app that was in front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    /// The label of the element acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// How that element was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<String>,
    /// Whether it was written just before the step's first gesture. The step's result has a later line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sending: bool,
    /// What a step that succeeded did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// Why it failed or was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Code>,
    /// The question that stopped a refused step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// Where a step's time went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phases: Option<Phases>,
}
