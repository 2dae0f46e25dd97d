//! What can go wrong with a request, sorted by whether it may have run.

use std::time::Duration;

use serde::Deserialize;

use crate::{Address, TransportError};

/// A failed WebDriverAgent request.
#[derive(Debug, Clone, thiserror::Error)]
pub enum WdaError {
    /// The configured address cannot be used.
    #[error("{0:?} is not a WebDriverAgent address such as http://127.0.0.1:8100")]
    BadUrl(Address),
    /// No connection could be made.
    #[error("WebDriverAgent is not answering ({0})")]
    Unreachable(String),
    /// The connection ended before the reply did.
    #[error("WebDriverAgent's reply was lost ({0})")]
    ReplyLost(String),
    /// No reply came in time; the request may still be queued.
    #[error("WebDriverAgent did not reply within {:.0} s", .0.as_secs_f64())]
    TimedOut(Duration),
    /// The session had gone before the request arrived.
    #[error("the WebDriverAgent session had ended")]
    NoSession,
    /// The session went while the request was pending.
    #[error("the WebDriverAgent session ended during the request")]
    SessionEnded,
    /// The device is locked.
    #[error("the device is locked")]
    Locked,
    /// The element, alert or route asked for does not exist.
    #[error("{0}")]
    Missing(String),
    /// A snapshot failed, or an element went away.
    #[error("the device could not take an accessibility snapshot: {0}")]
    Stale(String),
    /// WebDriverAgent turned the request down before acting.
    #[error("{0}")]
    Invalid(String),
    /// WebDriverAgent failed, possibly part-way.
    #[error("WebDriverAgent failed: {0}")]
    Failed(String),
    /// The reply is not in WebDriverAgent's format.
    #[error("the server does not answer as WebDriverAgent does ({0})")]
    NotWda(String),
}

impl WdaError {
    /// For a call that only prepared a request. Whatever became of it, the request itself has not been sent.
    pub(crate) fn before_sending(self) -> Self {
        match self {
            Self::SessionEnded => Self::NoSession,
            error if error.may_have_run() => Self::Unreachable(error.to_string()),
            error => error,
        }
    }

    /// Whether the device may have carried the request out. If so, a gesture must not be sent again.
    pub fn may_have_run(&self) -> bool {
        matches!(
            self,
            Self::ReplyLost(_) | Self::TimedOut(_) | Self::SessionEnded | Self::Failed(_) | Self::NotWda(_)
        )
    }
}

impl From<TransportError> for WdaError {
    fn from(error: TransportError) -> Self {
        match error {
            TransportError::NotSent(cause) => Self::Unreachable(cause),
            TransportError::ReplyLost(cause) => Self::ReplyLost(cause),
        }
    }
}

/// The `value` of an error reply.
#[derive(Deserialize)]
pub(crate) struct Complaint {
    error: String,
    #[serde(default)]
    message: String,
}

/// Some messages quote the whole tree, which may hold text that must not leave the session.
const MESSAGE_CHARS: usize = 240;

impl From<Complaint> for WdaError {
    fn from(Complaint { error, message }: Complaint) -> Self {
        // WDA tells these cases apart only in prose.
        if message.contains("could not be, unlocked") {
            return Self::Locked;
        }
        let never_ran = message.contains("Session does not exist");
        // It calls every launch that iOS refuses an invalid argument. Only code 4 means that there is no such app.
        let ios_refused = message.starts_with("Error Domain=") && !message.contains(" Code=4 ");
        let message = cause(&message).chars().take(MESSAGE_CHARS).collect();
        match error.as_str() {
            "invalid argument" if ios_refused => Self::Failed(message),
            "invalid session id" if never_ran => Self::NoSession,
            "invalid session id" => Self::SessionEnded,
            "no such element" | "no such alert" | "unknown command" => Self::Missing(message),
            "stale element reference" => Self::Stale(message),
            "invalid argument" | "invalid selector" | "element not visible" | "unsupported operation" => {
                Self::Invalid(message)
            }
            _ => Self::Failed(message),
        }
    }
}

/// A message's first line or, if that prints nested `NSError`s, the innermost one's reason.
fn cause(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    let reason = line.rsplit_once("NSLocalizedFailureReason=");
    reason.and_then(|(_, reason)| reason.split('}').next()).unwrap_or(line)
}
