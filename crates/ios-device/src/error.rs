//! What goes wrong with a device, and what to do about it.

use std::{io, path::Path};

use serde::{Serialize, Serializer, ser::SerializeStruct};

pub(crate) type Result<T, E = DeviceError> = std::result::Result<T, E>;

/// The kinds of failure that callers tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct DeviceError {
    kind: ErrorKind,
    cause: String,
    remedy: String,
}

impl DeviceError {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The stable code that tools report.
    pub fn code(&self) -> &'static str {
        match self.kind {
            ErrorKind::ToolchainMissing => "toolchain_missing",
            ErrorKind::DeviceUnavailable => "device_unavailable",
            ErrorKind::DeviceNotReady => "device_not_ready",
            ErrorKind::DeviceLocked => "device_locked",
            ErrorKind::AppNotFound => "app_not_found",
            ErrorKind::TunnelDown => "tunnel_down",
            ErrorKind::SigningInvalid => "signing_invalid",
            ErrorKind::RunnerCrashed => "runner_crashed",
            ErrorKind::Timeout => "timeout",
            ErrorKind::NotSupported => "not_supported",
            ErrorKind::InvalidArgument => "invalid_argument",
            ErrorKind::Internal => "internal",
        }
    }

    /// What to do next.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl Serialize for DeviceError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("DeviceError", 3)?;
        fields.serialize_field("code", self.code())?;
        fields.serialize_field("cause", &self.cause)?;
        fields.serialize_field("remedy", &self.remedy)?;
        fields.end()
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
