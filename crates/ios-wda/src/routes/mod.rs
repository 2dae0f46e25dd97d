//! The routes that we use, by subject.

mod apps;
mod device;
mod input;
mod screen;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::IgnoredAny;
use serde_json::Value;

pub use apps::LaunchOptions;
pub use device::{Appearance, DeviceIdentity, Orientation, Status};
pub use input::HardwareButton;
pub use screen::{AuditIssue, Detail, RemoteElement};

use crate::client::Request;
use crate::{Wda, WdaError};

impl Wda {
    /// Posts to a session route whose reply carries nothing.
    async fn command(&self, path: &str, body: Value) -> Result<(), WdaError> {
        self.call::<IgnoredAny>(Request::post(path, body)).await.map(drop)
    }
}

/// Older runners wrap base64 in lines.
fn decode_base64(mut text: String) -> Result<Vec<u8>, WdaError> {
    text.retain(|character| !character.is_ascii_whitespace());
    BASE64_STANDARD.decode(text).map_err(|error| WdaError::NotWda(error.to_string()))
}

/// Turns "there is none" from an error into a value.
fn optional<T>(reply: Result<T, WdaError>) -> Result<Option<T>, WdaError> {
    match reply {
        Err(WdaError::Missing(_)) => Ok(None),
        reply => reply.map(Some),
    }
}
