//! A WebDriverAgent client that never sends a gesture twice.
//!
//! WebDriverAgent (WDA) cancels nothing, so this crate retries nothing: each [`WdaError`] says whether
//! the request [may have run](WdaError::may_have_run), and the caller decides.

mod address;
mod client;
mod dial;
mod error;
mod http_transport;
mod mjpeg;
mod routes;
mod stroke;
mod transport;

pub use address::Address;
pub use client::{FULL_DEPTH, Wda};
pub use dial::{Dial, Socket};
pub use error::WdaError;
pub use http_transport::HttpTransport;
pub use routes::{
    Appearance, AuditIssue, Detail, DeviceIdentity, HardwareButton, LaunchOptions, Orientation,
    RemoteElement, Status,
};
pub use stroke::Stroke;
pub use transport::{Frames, Transport, TransportError};
