//! What goes wrong with a device, and what to do about it.

use std::{io, path::Path};

use serde::Serialize;

pub(crate) type Result<T, E = DeviceError> = std::result::Result<T, E>;

/// The kinds of failure that callers tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// A tool, a runtime or WebDriverAgent's build is absent.
    ToolchainMissing,
    /// The device does not exist, cannot be reached, or has another owner.
    DeviceUnavailable,
    /// The device is there, but something must be done to it first.
    DeviceNotReady,
    /// The phone is locked.
    DeviceLocked,
    /// No installed app has that bundle id.
    AppNotFound,
    /// There is no tunnel to a cabled phone.
    TunnelDown,
    /// The runner is unsigned, expired or not trusted.
    SigningInvalid,
    /// The runner exited, or would not start.
    RunnerCrashed,
    /// A deadline passed.
    Timeout,
    /// This device cannot do that.
    NotSupported,
    /// An argument or a setting is wrong.
    InvalidArgument,
    /// The host failed: a file, a socket or a tool's output.
    Internal,
}

impl ErrorKind {
    /// An error of this kind.
    pub fn because(self, cause: impl Into<String>, remedy: impl Into<String>) -> DeviceError {
        DeviceError { kind: self, cause: cause.into(), remedy: remedy.into() }
    }
}

/// A failure. It displays as its cause; [`remedy`](Self::remedy) is the next step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{cause}")]
pub struct DeviceError {
    #[serde(rename = "code")]
    kind: ErrorKind,
    cause: String,
    remedy: String,
}

impl DeviceError {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What to do next.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

/// Names the file in a file system error.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            ErrorKind::Internal.because(
                format!("cannot use {}: {error}", path.display()),
                "Check that the path can be written and that the disk has room.",
            )
        })
    }
}
