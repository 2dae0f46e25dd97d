//! WebDriverAgent over plain HTTP.

use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::Uri;
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;

use crate::mjpeg::Mjpeg;
use crate::{Frames, Transport, TransportError, WdaError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Older runners drop a connection that has been idle for 30 s, which would look like a lost reply.
const IDLE_TIMEOUT: Duration = Duration::from_secs(20);
/// Room for the largest tree that we read, escaped inside JSON.
const MAX_REPLY_BYTES: usize = 48 << 20;

/// Kept-alive connections to one WebDriverAgent. No proxy is used.
pub struct HttpTransport {
    client: Client<HttpConnector, Full<Bytes>>,
    base_url: String,
    mjpeg: Option<Uri>,
}

impl HttpTransport {
    /// Checks the addresses; connects only when first used.
    pub fn new(base_url: &str, mjpeg_url: Option<&str>) -> Result<Self, WdaError> {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
        Ok(Self {
            client: Client::builder(TokioExecutor::new()).pool_idle_timeout(IDLE_TIMEOUT).build(connector),
            base_url: http_url(base_url)?.to_string().trim_end_matches('/').to_owned(),
            mjpeg: mjpeg_url.map(http_url).transpose()?,
        })
    }
}

fn http_url(text: &str) -> Result<Uri, WdaError> {
    let usable = |uri: &Uri| uri.scheme_str() == Some("http") && uri.query().is_none();
    text.trim().parse().ok().filter(usable).ok_or_else(|| WdaError::BadUrl(text.to_owned()))
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

#[async_trait]
impl Transport for HttpTransport {
    async fn send(&self, mut request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        let url = format!("{}{}", self.base_url, request.uri());
        *request.uri_mut() = url.parse().map_err(|error| TransportError::NotSent(root_cause(&error)))?;
        let response = self.client.request(request.map(Full::new)).await.map_err(|error| {
            let cause = format!("{}: {}", self.base_url, root_cause(&error));
            if error.is_connect() { TransportError::NotSent(cause) } else { TransportError::ReplyLost(cause) }
        })?;
        let (head, body) = response.into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES).collect().await;
        let body = body.map_err(|error| TransportError::ReplyLost(root_cause(error.as_ref())))?;
        Ok(http::Response::from_parts(head, body.to_bytes()))
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        let opening = tokio::time::timeout(CONNECT_TIMEOUT, Mjpeg::open(self.mjpeg.as_ref()?));
        Some(Box::new(opening.await.ok()?.ok()?))
    }
}
