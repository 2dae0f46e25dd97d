//! How requests reach a device: over HTTP, or straight into a virtual one.

use async_trait::async_trait;
use bytes::Bytes;

/// Carries requests to one WebDriverAgent. It must not resend a request that it may have delivered.
#[async_trait]
pub trait Transport: Send + Sync {
    /// Sends a request whose URI is only a path and query.
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError>;

    /// Opens the device's live picture, where it has one.
    async fn frames(&self) -> Option<Box<dyn Frames>> {
        None
    }

    /// The URLs at which any other program could reach the same servers, without credentials.
    async fn addresses(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A device's live picture.
#[async_trait]
pub trait Frames: Send {
    /// The next frame, or `None` once the stream has ended. Equal pictures give equal bytes.
    async fn next(&mut self) -> Option<Bytes>;
}

/// Why no reply came.
#[derive(Debug, Clone, thiserror::Error)]
pub enum TransportError {
    /// The request never left.
    #[error("{0}")]
    NotSent(String),
    /// The request may have been delivered.
    #[error("{0}")]
    ReplyLost(String),
}
