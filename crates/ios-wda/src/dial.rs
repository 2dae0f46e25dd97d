//! How a connection to one of WebDriverAgent's ports is made: over TCP, or by whatever leads to a cabled phone.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use http::Uri;
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tower_service::Service;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// An open connection.
pub trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

impl Connection for Box<dyn Socket> {
    fn connected(&self) -> Connected {
        Connected::new()
    }
}

/// Opens connections to one port.
#[async_trait]
pub trait Dial: Send + Sync {
    /// Opens one more.
    async fn dial(&self) -> io::Result<Box<dyn Socket>>;
}

/// The host and port of a URL.
pub(crate) struct Tcp(pub Uri);

#[async_trait]
impl Dial for Tcp {
    async fn dial(&self) -> io::Result<Box<dyn Socket>> {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
        Ok(Box::new(connector.call(self.0.clone()).await.map_err(io::Error::other)?.into_inner()))
    }
}

/// A [`Dial`] as hyper wants it.
#[derive(Clone)]
pub(crate) struct Connector(pub Arc<dyn Dial>);

impl Service<Uri> for Connector {
    type Response = TokioIo<Box<dyn Socket>>;
    type Error = io::Error;
    type Future = Pin<Box<dyn Future<Output = io::Result<Self::Response>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        let port = self.0.clone();
        Box::pin(async move { port.dial().await.map(TokioIo::new) })
    }
}
