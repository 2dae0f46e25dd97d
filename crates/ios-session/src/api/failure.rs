//! Failures: a code, the cause, the next step and the screen.

use std::fmt;

use ios_device::DeviceError;
use ios_device::driver::{DriverError, Trouble};
use ios_policy::{Redactor, Refusal, SafeText};
use serde::Serialize;

use super::code::Code;
use super::element::ElementInfo;

/// A failed call, as its caller reads it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Failure {
    /// The kind.
    pub code: Code,
    /// The cause.
    pub message: SafeText,
    /// The next step.
    pub hint: SafeText,
    /// Whether it is a check that the screen could neither prove nor disprove.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cannot_tell: bool,
    /// What the wait before it saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waited: Option<Box<WaitLog>>,
    /// The screen as it was left; may be empty.
    pub screen: SafeText,
    /// The elements in view on it.
    pub elements: Vec<ElementInfo>,
}

/// What a wait saw, in order.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WaitLog<Text = SafeText> {
    /// How long it lasted.
    pub seconds: f64,
    /// The latest few things that it saw.
    pub saw: Vec<Seen<Text>>,
}

/// One thing that a wait saw.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Seen<Text = SafeText> {
    /// What it was.
    pub what: Text,
    /// How many times in a row.
    pub times: u32,
}

impl Failure {
    /// A failure that arose outside a session, and so holds no screen text.
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Fault::new(code, message, hint).redacted(&Redactor::default())
    }

    /// The code, the cause, the next step and the wait, without the screen.
    pub fn summary(&self) -> String {
        let waited = self.waited.as_ref().map(|log| format!("\n{log}")).unwrap_or_default();
        format!("{}: {}\n{}{waited}", self.code, self.message, self.hint)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.summary(), self.screen).trim_end())
    }
}

impl fmt::Display for WaitLog {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = |Seen { what, times }: &Seen| match times {
            1 => what.to_string(),
            _ => format!("{what} ×{times}"),
        };
        write!(
            f,
            "waited {:.1} s: {}",
            self.seconds,
            self.saw.iter().map(line).collect::<Vec<_>>().join("; ")
        )
    }
}

impl std::error::Error for Failure {}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        Self::new(error.kind().into(), error.to_string(), error.remedy())
    }
}

/// A failure inside the session, whose text has not been redacted yet.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub code: Code,
    pub message: String,
    pub hint: String,
    pub waited: Option<Box<WaitLog<String>>>,
    pub detail: Option<FaultDetail>,
}

/// What code that handles a fault may need to know, beyond its code.
#[derive(Debug, Clone)]
pub(crate) enum FaultDetail {
    /// A gesture provably never ran, because of this.
    NeverSent(DriverError),
    /// The device failed to answer, which says nothing of what it did before.
    DeviceFailed,
    /// The gate's question was not answered with a yes. Unlike the message, this holds none of the caller's text.
    Unapproved { reason: String },
    /// A check could be neither proved nor disproved.
    CannotTell,
    /// What kept the gesture from being sent has gone by itself.
    Passed,
}

impl Fault {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), waited: None, detail: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, "Correct the argument and call again.")
    }

    pub fn not_interactable(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::ElementNotInteractable, message, hint)
    }

    pub fn unreadable(why: ios_screen::Unreadable) -> Self {
        Self::new(Code::ScreenUnreadable, why.to_string(), "Take a screenshot, and tap by position.")
    }

    pub fn unknown_outcome(message: impl Into<String>) -> Self {
        let hint = "It may have taken effect and was not sent again. Check the screen before repeating it.";
        Self::new(Code::OutcomeUnknown, message, hint)
    }

    pub fn cancelled() -> Self {
        Self::new(Code::Cancelled, "the call was cancelled", "Nothing was sent to the device.")
    }

    pub fn with(self, detail: FaultDetail) -> Self {
        Self { detail: Some(detail), ..self }
    }

    /// Puts what had happened by then before the cause.
    pub fn after(self, earlier: impl fmt::Display) -> Self {
        Self { message: format!("{earlier}{}", self.message), ..self }
    }

    /// Why a gesture provably never ran, if that is the fault.
    pub fn never_sent(&self) -> Option<&DriverError> {
        match &self.detail {
            Some(FaultDetail::NeverSent(error)) => Some(error),
            _ => None,
        }
    }

    /// The failure that a caller may see, with no screen yet.
    pub fn redacted(&self, rules: &Redactor) -> Failure {
        let redacted = |log: &WaitLog<String>| {
            let saw =
                log.saw.iter().map(|seen| Seen { what: rules.seal_reply(&seen.what), times: seen.times });
            Box::new(WaitLog { seconds: log.seconds, saw: saw.collect() })
        };
        Failure {
            code: self.code,
            message: rules.seal_reply(&self.message),
            hint: rules.seal_reply(&self.hint),
            cannot_tell: matches!(self.detail, Some(FaultDetail::CannotTell)),
            waited: self.waited.as_deref().map(redacted),
            screen: SafeText::default(),
            elements: Vec::new(),
        }
    }
}

impl From<DriverError> for Fault {
    fn from(error: DriverError) -> Self {
        let (code, hint) = match error.trouble {
            Trouble::BadAddress => (Code::InvalidArgument, "Correct IOS_MCP_WDA__BASE_URL."),
            Trouble::Garbled => (Code::WdaError, "Check that the address is WebDriverAgent's."),
            Trouble::Unreachable | Trouble::ReplyLost => {
                (Code::RunnerCrashed, "Check that WebDriverAgent is running, then try again.")
            }
            Trouble::TimedOut => (Code::Timeout, "The app may be frozen: wait, or launch it afresh."),
            Trouble::NoSession | Trouble::SessionEnded => {
                (Code::SessionLost, "Another client may be using this WebDriverAgent; stop it and try again.")
            }
            Trouble::Locked => (Code::DeviceLocked, "Unlock the device, then try again."),
            Trouble::NoSnapshot => (Code::ScreenUnreadable, "Wait a moment and look again."),
            Trouble::Missing | Trouble::Rejected | Trouble::Failed => {
                (Code::WdaError, "Look at the screen before trying again.")
            }
        };
        Self::new(code, ios_screen::one_line(&error.message), hint).with(FaultDetail::DeviceFailed)
    }
}

impl From<DeviceError> for Fault {
    fn from(error: DeviceError) -> Self {
        Self::new(error.kind().into(), error.to_string(), error.remedy()).with(FaultDetail::DeviceFailed)
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::AppNotAllowed { .. } => Code::AppNotAllowed,
            Refusal::Halted { .. } => Code::SessionHalted,
            Refusal::ApprovalExpired | Refusal::ScreenChanged => Code::ActionRejectedByPolicy,
        };
        Self::new(code, refusal.to_string(), "")
    }
}
