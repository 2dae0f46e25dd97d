//! WebDriverAgent over plain HTTP.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http::header::AUTHORIZATION;
use http::{HeaderValue, Uri};
use http_body_util::{BodyExt, Full, Limited};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;

use crate::dial::{CONNECT_TIMEOUT, Connector, Tcp};
use crate::mjpeg::Mjpeg;
use crate::{Address, Dial, Frames, Transport, TransportError, WdaError};

/// Older runners drop a connection that has been idle for 30 s, which would look like a lost reply.
const IDLE_TIMEOUT: Duration = Duration::from_secs(20);
/// Room for the largest tree that we read, escaped inside JSON.
const MAX_REPLY_BYTES: usize = 48 << 20;

/// Kept-alive connections to one WebDriverAgent. No proxy is used.
pub struct HttpTransport {
    client: Client<Connector, Full<Bytes>>,
    commands: Port,
    video: Option<Port>,
    addresses: Vec<String>,
}

/// One of WebDriverAgent's two servers.
pub(crate) struct Port {
    pub dial: Arc<dyn Dial>,
    pub uri: Uri,
    pub authorization: Option<HeaderValue>,
}

impl Port {
    fn at(address: &Address) -> Result<Self, WdaError> {
        let uri: Uri = address.url()?.as_str().parse().map_err(|_| WdaError::BadUrl(address.clone()))?;
        Ok(Self { dial: Arc::new(Tcp(uri.clone())), uri, authorization: address.authorization() })
    }

    /// WebDriverAgent is on the loopback of the far end.
    fn behind(dial: Arc<dyn Dial>) -> Self {
        Self { dial, uri: Uri::from_static("http://localhost/"), authorization: None }
    }
}

impl HttpTransport {
    /// Checks the addresses; connects only when first used.
    pub fn new(base_url: &str, mjpeg_url: Option<&str>) -> Result<Self, WdaError> {
        Self::at(&base_url.into(), mjpeg_url.map(Address::from).as_ref())
    }

    /// The same, from addresses.
    pub fn at(commands: &Address, video: Option<&Address>) -> Result<Self, WdaError> {
        let addresses = [commands].into_iter().chain(video).map(Address::to_string).collect();
        Ok(Self { addresses, ..Self::of(Port::at(commands)?, video.map(Port::at).transpose()?) })
    }

    /// A WebDriverAgent that has no address on this host.
    pub fn dialling(commands: Arc<dyn Dial>, video: Arc<dyn Dial>) -> Self {
        Self::of(Port::behind(commands), Some(Port::behind(video)))
    }

    fn of(commands: Port, video: Option<Port>) -> Self {
        let connector = Connector(commands.dial.clone());
        let client = Client::builder(TokioExecutor::new()).pool_idle_timeout(IDLE_TIMEOUT).build(connector);
        Self { client, commands, video, addresses: Vec::new() }
    }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

#[async_trait]
impl Transport for HttpTransport {
    async fn send(&self, mut request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        let base_url = self.commands.uri.to_string();
        let base_url = base_url.trim_end_matches('/');
        let url = format!("{base_url}{}", request.uri());
        request.headers_mut().extend(self.commands.authorization.clone().map(|value| (AUTHORIZATION, value)));
        *request.uri_mut() = url.parse().map_err(|error| TransportError::NotSent(root_cause(&error)))?;
        let response = self.client.request(request.map(Full::new)).await.map_err(|error| {
            let cause = format!("{base_url}: {}", root_cause(&error));
            if error.is_connect() { TransportError::NotSent(cause) } else { TransportError::ReplyLost(cause) }
        })?;
        let (head, body) = response.into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES).collect().await;
        let body = body.map_err(|error| TransportError::ReplyLost(root_cause(error.as_ref())))?;
        Ok(http::Response::from_parts(head, body.to_bytes()))
    }

    async fn addresses(&self) -> Vec<String> {
        self.addresses.clone()
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        let opening = tokio::time::timeout(CONNECT_TIMEOUT, Mjpeg::open(self.video.as_ref()?));
        Some(Box::new(opening.await.ok()?.ok()?))
    }
}
