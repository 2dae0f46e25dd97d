//! The kinds of failure.

use std::fmt;

use ios_device::ErrorKind;
use serde::{Deserialize, Serialize};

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
    /// Whether the step stopped at one of the gate's questions, so that a repeat can go on from there.
    pub fn is_unapproved(self) -> bool {
        matches!(self, Self::ActionRequiresApproval | Self::ActionRejectedByPolicy)
    }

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

impl From<ErrorKind> for Code {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::ToolchainMissing => Self::ToolchainMissing,
            ErrorKind::DeviceUnavailable => Self::DeviceUnavailable,
            ErrorKind::DeviceNotReady => Self::DeviceNotReady,
            ErrorKind::DeviceLocked => Self::DeviceLocked,
            ErrorKind::AppNotFound => Self::AppNotFound,
            ErrorKind::TunnelDown => Self::TunnelDown,
            ErrorKind::SigningInvalid => Self::SigningInvalid,
            ErrorKind::RunnerCrashed => Self::RunnerCrashed,
            ErrorKind::Timeout => Self::Timeout,
            ErrorKind::NotSupported => Self::NotSupported,
            ErrorKind::InvalidArgument => Self::InvalidArgument,
            ErrorKind::Internal => Self::Internal,
        }
    }
}
