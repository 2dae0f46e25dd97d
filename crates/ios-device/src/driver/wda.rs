//! The driver that speaks to WebDriverAgent directly.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use ios_screen::Rect;
use ios_wda::{Transport, Wda, WdaError};

use super::{
    Adjustable, Alert, AuditIssue, Detail, DeviceIdentity, Driver, DriverError, Frames, Input, Orientation,
    RemoteElement, Result, Trouble,
};

/// A [`Driver`] over WebDriverAgent.
pub struct WdaDriver(Wda);

impl WdaDriver {
    /// Sends nothing yet.
    pub fn new(transport: Arc<dyn Transport>, request_timeout: Duration) -> Self {
        Self(Wda::new(transport).with_timeout(request_timeout))
    }
}

#[async_trait]
impl Driver for WdaDriver {
    async fn prepare(&self) -> Result<()> {
        Ok(self.0.prepare().await?)
    }

    async fn close(&self) -> Result<()> {
        Ok(self.0.end_session().await?)
    }

    fn requests(&self) -> u64 {
        self.0.requests()
    }

    fn set_depth(&self, depth: u32) {
        self.0.set_depth(depth);
    }

    fn name_app(&self, bundle_id: Option<&str>) {
        self.0.name_app(bundle_id);
    }

    async fn source(&self, detail: Detail) -> Result<String> {
        Ok(self.0.source(detail).await?)
    }

    async fn screenshot(&self) -> Result<Vec<u8>> {
        Ok(self.0.screenshot().await?)
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        self.0.frames().await
    }

    async fn addresses(&self) -> Vec<String> {
        self.0.addresses().await
    }

    async fn window(&self) -> Result<Rect> {
        Ok(self.0.window_rect().await?)
    }

    async fn orientation(&self) -> Result<Orientation> {
        Ok(self.0.orientation().await?)
    }

    async fn focused(&self) -> Result<Option<RemoteElement>> {
        Ok(self.0.focused().await?)
    }

    async fn controls(&self, kind: Adjustable) -> Result<Vec<RemoteElement>> {
        let kind = match kind {
            Adjustable::Slider => "Slider",
            Adjustable::Wheel => "PickerWheel",
        };
        Ok(self.0.elements_of_type(kind).await?)
    }

    async fn valued_at(&self, frame: Rect) -> Result<Vec<RemoteElement>> {
        Ok(self.0.valued_at(frame).await?)
    }

    async fn value_of(&self, element: &RemoteElement) -> Result<Option<String>> {
        Ok(self.0.value_of(element).await?)
    }

    async fn alert(&self) -> Result<Option<Alert>> {
        Ok(self.0.alert().await?.map(|(text, buttons)| Alert { text, buttons }))
    }

    async fn accessibility_audit(&self) -> Result<Vec<AuditIssue>> {
        Ok(self.0.accessibility_audit().await?)
    }

    async fn front_app(&self) -> Result<String> {
        Ok(self.0.front_app().await?)
    }

    async fn active_apps(&self) -> Result<Option<Vec<String>>> {
        Ok(Some(self.0.active_apps().await?))
    }

    async fn is_running(&self, bundle_id: &str) -> Result<bool> {
        Ok(self.0.is_running(bundle_id).await?)
    }

    async fn identity(&self) -> Result<DeviceIdentity> {
        Ok(self.0.device_info().await?)
    }

    async fn is_locked(&self) -> Result<bool> {
        Ok(self.0.is_locked().await?)
    }

    async fn unlock(&self) -> Result<()> {
        Ok(self.0.unlock().await?)
    }

    async fn clipboard(&self) -> Result<String> {
        Ok(self.0.pasteboard().await?)
    }

    async fn send(&self, input: &Input<'_>) -> Result<()> {
        let wda = &self.0;
        Ok(match *input {
            Input::Touch { ref fingers, window, read_cost } => wda.touch(fingers, window, read_cost).await,
            Input::DoubleTap(point) => wda.double_tap(point).await,
            Input::Keys { text, per_second } => wda.type_keys(text, per_second).await,
            Input::Clear(field) => wda.clear(field).await,
            Input::Adjust(control, value) => wda.adjust(control, value).await,
            Input::AlertButton(label) => wda.press_alert_button(label).await,
            Input::Hardware(button) => wda.press_button(button).await,
            Input::Home => wda.go_home().await,
            Input::Siri => wda.activate_siri().await,
            Input::Launch(bundle_id, options) => wda.launch(bundle_id, options).await,
            Input::Terminate(bundle_id) => wda.terminate(bundle_id).await,
            Input::OpenUrl(url) => wda.open_url(url).await,
            Input::Orientation(orientation) => wda.set_orientation(orientation).await,
            Input::Appearance(appearance) => wda.set_appearance(appearance).await,
            Input::Location { latitude, longitude } => wda.set_location(latitude, longitude).await,
            Input::Clipboard(text) => wda.set_pasteboard(text).await,
        }?)
    }
}

impl From<WdaError> for DriverError {
    fn from(error: WdaError) -> Self {
        let trouble = match error {
            WdaError::BadUrl(_) => Trouble::BadAddress,
            WdaError::Unreachable(_) => Trouble::Unreachable,
            WdaError::ReplyLost(_) => Trouble::ReplyLost,
            WdaError::TimedOut(_) => Trouble::TimedOut,
            WdaError::NoSession => Trouble::NoSession,
            WdaError::SessionEnded => Trouble::SessionEnded,
            WdaError::Locked => Trouble::Locked,
            WdaError::Missing(_) => Trouble::Missing,
            WdaError::Stale(_) => Trouble::NoSnapshot,
            WdaError::Invalid(_) => Trouble::Rejected,
            WdaError::Failed(_) => Trouble::Failed,
            WdaError::NotWda(_) => Trouble::Garbled,
        };
        Self { trouble, message: error.to_string() }
    }
}
