//! Failures: a code, the cause, the next step and the screen.

use std::fmt;

use ios_device::DeviceError;
use ios_policy::{Refusal, SafeText};
use ios_wda::WdaError;
use serde::de::IntoDeserializer;
use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::voice::Voice;

/// The kind of a failure. Its printed name is a contract.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// Xcode or another tool is missing.
    ToolchainMissing,
    /// No such device, or it is in use or not answering.
    DeviceUnavailable,
    /// The device, or a session on it, is not ready.
    DeviceNotReady,
    /// The device is locked.
    DeviceLocked,
    /// The app is not installed.
    AppNotFound,
    /// The tunnel to a phone is down.
    TunnelDown,
    /// The runner's signature is not accepted.
    SigningInvalid,
    /// WebDriverAgent has stopped.
    RunnerCrashed,
    /// The WebDriverAgent session ended and could not be replaced.
    SessionLost,
    /// WebDriverAgent reported an error.
    WdaError,
    /// Nothing on the screen matches.
    ElementNotFound,
    /// The ref's element is gone.
    ElementStale,
    /// Several elements match.
    ElementAmbiguous,
    /// The element is disabled, covered or moving.
    ElementNotInteractable,
    /// A field does not hold what was typed.
    TextMismatch,
    /// The alert could not be answered, or is still up.
    AlertNotHandled,
    /// A wait ran out.
    Timeout,
    /// A person has to approve the action.
    ActionRequiresApproval,
    /// A person, or the policy, said no.
    ActionRejectedByPolicy,
    /// The app is blocked.
    AppNotAllowed,
    /// The session is halted.
    SessionHalted,
    /// No secret has that name.
    SecretNotFound,
    /// An argument is wrong.
    InvalidArgument,
    /// This device cannot do that.
    NotSupported,
    /// A fault of ours.
    Internal,
    /// The app exited during the step.
    AppCrashed,
    /// A control does not hold the value that was set.
    ValueMismatch,
    /// A gesture was sent and may or may not have taken effect.
    OutcomeUnknown,
    /// The screen exposes nothing to read.
    ScreenUnreadable,
    /// An expectation did not hold.
    ExpectationFailed,
    /// The caller cancelled before anything was sent.
    Cancelled,
}

impl Code {
    /// Whether the policy stopped the action, rather than the action going wrong.
    pub fn is_refusal(self) -> bool {
        matches!(
            self,
            Self::ActionRequiresApproval
                | Self::ActionRejectedByPolicy
                | Self::AppNotAllowed
                | Self::SessionHalted
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A failed call, as its caller reads it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Failure {
    /// The kind.
    pub code: Code,
    /// The cause.
    pub message: SafeText,
    /// The next step.
    pub hint: SafeText,
    /// The screen as it was left; may be empty.
    pub screen: SafeText,
}

impl Failure {
    /// A failure that arose outside a session, and so holds no screen text.
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Voice::default().failure(&Fault::new(code, message, hint), "")
    }

    /// The code, the cause and the next step, without the screen.
    pub fn summary(&self) -> String {
        format!("{}: {}\n{}", self.code, self.message, self.hint)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.summary(), self.screen).trim_end())
    }
}

impl std::error::Error for Failure {}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        Voice::default().failure(&error.into(), "")
    }
}

/// A failure inside the session, whose text has not been redacted yet.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub code: Code,
    pub message: String,
    pub hint: String,
}

impl Fault {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, "Correct the argument and call again.")
    }

    pub fn unknown_outcome(message: impl Into<String>) -> Self {
        let hint = "It may have taken effect and was not sent again. Check the screen before repeating it.";
        Self::new(Code::OutcomeUnknown, message, hint)
    }
}

impl From<WdaError> for Fault {
    fn from(error: WdaError) -> Self {
        let (code, hint) = match error {
            WdaError::BadUrl(_) => (Code::InvalidArgument, "Correct IOS_MCP_WDA__BASE_URL."),
            WdaError::NotWda(_) => (Code::WdaError, "Check that the address is WebDriverAgent's."),
            WdaError::Unreachable(_) | WdaError::ReplyLost(_) => {
                (Code::RunnerCrashed, "Check that WebDriverAgent is running, then try again.")
            }
            WdaError::TimedOut(_) => (Code::Timeout, "The app may be frozen: wait, or launch it afresh."),
            WdaError::NoSession | WdaError::SessionEnded => {
                (Code::SessionLost, "Another client may be using this WebDriverAgent; stop it and try again.")
            }
            WdaError::Locked => (Code::DeviceLocked, "Unlock the device, then try again."),
            WdaError::Stale(_) => (Code::ScreenUnreadable, "Wait a moment and look again."),
            WdaError::Missing(_) | WdaError::Invalid(_) | WdaError::Failed(_) => {
                (Code::WdaError, "Look at the screen before trying again.")
            }
        };
        Self::new(code, ios_screen::one_line(&error.to_string()), hint)
    }
}

impl From<DeviceError> for Fault {
    fn from(error: DeviceError) -> Self {
        let name: StrDeserializer<ValueError> = error.code().into_deserializer();
        Self::new(Code::deserialize(name).unwrap_or(Code::Internal), error.to_string(), error.remedy())
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::AppNotAllowed { .. } => Code::AppNotAllowed,
            Refusal::Halted { .. } => Code::SessionHalted,
            _ => Code::ActionRejectedByPolicy,
        };
        Self::new(code, refusal.to_string(), "")
    }
}
