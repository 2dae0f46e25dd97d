//! The request envelope and the WebDriverAgent session, with the settings that make it fast.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use http::Method;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::error::Complaint;
use crate::{Frames, Transport, WdaError};

/// How deep reads go. WDA's default of 50 cuts React Native screens short; above 62 snapshots fail.
pub const FULL_DEPTH: u32 = 60;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// A client of one WebDriverAgent. It opens a session when it first needs one, and after losing one.
pub struct Wda {
    transport: Arc<dyn Transport>,
    pub(crate) timeout: Duration,
    /// An iPad's whole screen, once asked for. `None` inside for any other device.
    pub(crate) tablet_screen: OnceLock<Option<Size>>,
    state: Mutex<State>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Size {
    pub width: f64,
    pub height: f64,
}

struct State {
    session: Option<String>,
    /// The depth that reads should have.
    depth: u32,
    /// The app that calls should go to, if not the one that WDA finds.
    app: Option<String>,
    /// The depth and the app that WDA is known to be set to.
    applied: Option<(u32, Option<String>)>,
    settings_cost: Duration,
    requests: u64,
}

#[derive(Deserialize)]
struct Envelope<T> {
    value: T,
}

/// One request. `body` makes it a POST.
pub(crate) struct Request<'a> {
    pub path: &'a str,
    pub body: Option<Value>,
    /// How long the device needs beyond an ordinary request.
    pub playback: Duration,
}

impl<'a> Request<'a> {
    pub fn get(path: &'a str) -> Self {
        Self { path, body: None, playback: Duration::ZERO }
    }

    pub fn post(path: &'a str, body: Value) -> Self {
        Self { path, body: Some(body), playback: Duration::ZERO }
    }

    pub fn lasting(self, playback: Duration) -> Self {
        Self { playback, ..self }
    }
}

impl Wda {
    /// Sends nothing yet.
    pub fn new(transport: Arc<dyn Transport>) -> Self {
        let state = State {
            session: None,
            depth: FULL_DEPTH,
            app: None,
            applied: None,
            settings_cost: Duration::ZERO,
            requests: 0,
        };
        Self { transport, timeout: DEFAULT_TIMEOUT, tablet_screen: OnceLock::new(), state: Mutex::new(state) }
    }

    /// Sets how long a request may take.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How many requests have been sent.
    pub fn requests(&self) -> u64 {
        self.state().requests
    }

    /// How deep reads go. A tree this deep may have lost nodes.
    pub fn depth(&self) -> u32 {
        self.state().depth
    }

    /// Sets how deep later reads go, for an app whose full snapshots fail.
    pub fn set_depth(&self, depth: u32) {
        self.state().depth = depth;
    }

    /// Has later calls go to this app while it is in front, or with `None` to whichever WDA finds.
    pub fn name_app(&self, bundle_id: Option<&str>) {
        self.state().app = bundle_id.map(str::to_owned);
    }

    /// Opens the device's live picture, where it has one.
    pub async fn frames(&self) -> Option<Box<dyn Frames>> {
        self.transport.frames().await
    }

    /// See [`Transport::addresses`].
    pub async fn addresses(&self) -> Vec<String> {
        self.transport.addresses().await
    }

    /// Makes sure of a session that is ready to read.
    pub async fn prepare(&self) -> Result<(), WdaError> {
        self.session_at(self.depth()).await.map(drop)
    }

    /// Ends the session, if there is one. The app in front keeps running.
    pub async fn end_session(&self) -> Result<(), WdaError> {
        let Some(session) = self.state().session.take() else { return Ok(()) };
        self.exchange::<IgnoredAny>(Method::DELETE, "", Request::get(&format!("/session/{session}")))
            .await
            .map(drop)
    }

    pub(crate) fn settings_cost(&self) -> Duration {
        self.state().settings_cost
    }

    pub(crate) async fn sessionless<T: DeserializeOwned>(&self, request: Request<'_>) -> Result<T, WdaError> {
        self.under("", request).await
    }

    pub(crate) async fn call<T: DeserializeOwned>(&self, request: Request<'_>) -> Result<T, WdaError> {
        self.call_at(self.depth(), request).await
    }

    /// Calls a session route while snapshots go `depth` deep.
    pub(crate) async fn call_at<T: DeserializeOwned>(
        &self,
        depth: u32,
        request: Request<'_>,
    ) -> Result<T, WdaError> {
        let prefix = self.session_at(depth).await.map_err(WdaError::before_sending)?;
        self.under(&prefix, request).await
    }

    /// The path prefix of a session whose snapshots go `depth` deep.
    async fn session_at(&self, depth: u32) -> Result<String, WdaError> {
        let known = self.state().session.clone();
        let session = match known {
            Some(session) => session,
            None => self.create_session().await?,
        };
        let prefix = format!("/session/{session}");
        let wanted = (depth, self.state().app.clone());
        if self.state().applied.as_ref() != Some(&wanted) {
            self.apply_settings(&prefix, wanted).await?;
        }
        Ok(prefix)
    }

    async fn create_session(&self) -> Result<String, WdaError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            session_id: String,
        }
        // Unbound, so that the session follows whichever app is in front and ending it kills none.
        let capabilities =
            json!({"capabilities": {"alwaysMatch": {"waitForIdleTimeout": 0}, "firstMatch": [{}]}});
        let Created { session_id } = self.sessionless(Request::post("/session", capabilities)).await?;
        let mut state = self.state();
        state.applied = None;
        Ok(state.session.insert(session_id).clone())
    }

    async fn apply_settings(
        &self,
        prefix: &str,
        (depth, app): (u32, Option<String>),
    ) -> Result<(), WdaError> {
        let mut settings = match self.state().applied.take() {
            Some(_) => json!({}),
            None => json!({
                // The caller settles by watching the screen; these waits would only add to that.
                "waitForIdleTimeout": 0,
                "animationCoolOffTimeout": 0,
                // Lookups then carry their rect, which saves a snapshot.
                "shouldUseCompactResponses": false,
                "elementResponseAttributes": "rect",
                "screenshotQuality": 0,
                "mjpegServerFramerate": 20,
                "mjpegScalingFactor": 40,
                "mjpegServerScreenshotQuality": 50,
            }),
        };
        settings["snapshotMaxDepth"] = depth.into();
        settings["defaultActiveApplication"] = app.as_deref().unwrap_or("auto").into();
        let began = Instant::now();
        self.under::<IgnoredAny>(prefix, Request::post("/appium/settings", json!({"settings": settings})))
            .await?;
        let mut state = self.state();
        state.applied = Some((depth, app));
        state.settings_cost = began.elapsed();
        Ok(())
    }

    async fn under<T: DeserializeOwned>(&self, prefix: &str, request: Request<'_>) -> Result<T, WdaError> {
        let method = if request.body.is_some() { Method::POST } else { Method::GET };
        let reply = self.exchange(method, prefix, request).await;
        if matches!(reply, Err(WdaError::NoSession | WdaError::SessionEnded)) {
            self.state().session = None;
        }
        reply
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        method: Method,
        prefix: &str,
        Request { path, body, playback }: Request<'_>,
    ) -> Result<T, WdaError> {
        let body = Bytes::from(body.map(|body| body.to_string()).unwrap_or_default());
        let request = http::Request::builder()
            .method(method)
            .uri(format!("{prefix}{path}"))
            .header(CONTENT_TYPE, "application/json")
            .header(CONTENT_LENGTH, body.len())
            .body(body)
            .map_err(|error| WdaError::NotWda(error.to_string()))?;
        self.state().requests += 1;
        let (began, limit) = (Instant::now(), self.timeout + playback);
        let sent = tokio::time::timeout(limit, self.transport.send(request)).await;
        let response = sent.map_err(|_| WdaError::TimedOut(limit))??;
        let status = response.status();
        tracing::debug!(path, status = status.as_u16(), ms = began.elapsed().as_millis() as u64, "wda");

        // The parser's own message would quote the body.
        let foreign = |_| WdaError::NotWda(format!("HTTP {status} from {path}, with an unexpected body"));
        if status.is_success() {
            Ok(serde_json::from_slice::<Envelope<T>>(response.body()).map_err(foreign)?.value)
        } else {
            Err(serde_json::from_slice::<Envelope<Complaint>>(response.body()).map_err(foreign)?.value.into())
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
