//! Asking the device about things other than its tree. None of these changes it.

use std::time::SystemTime;

use ios_device::driver::{Adjustable, AuditIssue, Driver, Orientation, RemoteElement};
use ios_device::{App, AppKind, Capability, DeviceError, DeviceKind, LogQuery};
use ios_screen::{Point, Screen, only};

use super::front::is_ordinary;
use super::picture_words::oriented;
use crate::api::{Code, Fault};
use crate::link::Link;
use crate::picture::Layout;
use crate::report::Redaction;

pub struct Queries<'a> {
    link: &'a Link,
    redaction: &'a Redaction,
}

impl<'a> Queries<'a> {
    pub(super) fn new(link: &'a Link, redaction: &'a Redaction) -> Self {
        Self { link, redaction }
    }

    pub fn is_phone(&self) -> bool {
        self.link.device().info().kind == DeviceKind::Phone
    }

    pub fn supports(&self, capability: Capability) -> Result<(), DeviceError> {
        self.link.device().supports(capability)
    }

    /// Restores the depth that a gesture may have cut, ahead of the read that needs it. That read retries it.
    pub async fn prepare(&self) {
        drop(self.link.once(Driver::prepare).await);
    }

    pub async fn focused(&self) -> Result<Option<RemoteElement>, Fault> {
        self.link.ask(Driver::focused).await
    }

    /// The control of this kind at a point. Of two in one place, one is on a covered page, and nothing says which.
    pub async fn control_at(&self, kind: Adjustable, point: Point) -> Result<Option<RemoteElement>, Fault> {
        let controls = self.link.ask(|driver| driver.controls(kind)).await?;
        Ok(only(controls.into_iter().filter(|control| control.rect.contains(point))))
    }

    pub async fn apps(&self, kind: AppKind) -> Result<Vec<App>, Fault> {
        Ok(self.link.device().list_apps(kind).await?)
    }

    pub async fn is_running(&self, app: &str) -> Result<bool, Fault> {
        self.link.ask(|driver| driver.is_running(app)).await
    }

    /// Fails, with its crash report where there is one, if an app has no process.
    pub async fn require_running(&self, app: &str, since: SystemTime) -> Result<(), Fault> {
        // System services that show sheets of their own come and go.
        if !is_ordinary(app) || self.is_running(app).await? {
            return Ok(());
        }
        let report = match self.link.device().crash_report(app, since).await {
            Ok(Some(report)) => format!("\n{}", self.redaction.quote_lines(report.to_string().lines())),
            _ => String::new(),
        };
        let hint = "Launch it again. The same step may crash it again.";
        Err(Fault::new(Code::AppCrashed, format!("{app} has exited{report}"), hint))
    }

    pub async fn is_dark(&self) -> Result<bool, Fault> {
        Ok(self.link.ask(Driver::identity).await?.user_interface_style == "dark")
    }

    /// Which way up the app is, however the device is held.
    pub async fn orientation(&self) -> Result<Orientation, Fault> {
        self.link.ask(Driver::orientation).await
    }

    /// A phone keeps its clipboard from a runner in the background, and says nothing: a read is empty, and a write lost.
    pub fn require_clipboard(&self, screen: &Screen) -> Result<(), Fault> {
        let is_runner = screen.bundle_id().is_some_and(|app| app.ends_with(".xctrunner"));
        if !self.is_phone() || is_runner || self.supports(Capability::Clipboard).is_ok() {
            return Ok(());
        }
        let message = "a phone's clipboard can be used only while WebDriverAgent's own app is in front";
        let hint =
            "Launch that app, whose bundle id ends in .xctrunner; repeat this; then launch your app again.";
        Err(Fault::new(Code::NotSupported, message, hint))
    }

    /// The clipboard's text, secrets and all. `screen` must have been read with its prompts.
    pub async fn clipboard(&self, screen: &Screen) -> Result<String, Fault> {
        if screen.dialog().is_some() {
            let message = "an alert is showing, and reading the clipboard would accept it";
            return Err(Fault::new(Code::ActionRejectedByPolicy, message, "Answer the alert first."));
        }
        self.require_clipboard(screen)?;
        match self.supports(Capability::Clipboard) {
            Ok(()) => Ok(self.link.device().clipboard().await?),
            Err(_) => Ok(self.link.once(Driver::clipboard).await?),
        }
    }

    /// Log lines, secrets and all.
    pub async fn logs(
        &self,
        query: LogQuery,
        is_hidden: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>, Fault> {
        self.supports(Capability::Logs)?;
        let apps = self.apps(AppKind::All).await?.into_iter().map(|app| app.bundle_id);
        let hidden: Vec<_> = apps.filter(|app| is_hidden(app)).collect();
        Ok(self.link.device().logs(query, &hidden).await?)
    }

    pub async fn accessibility_audit(&self) -> Result<Vec<AuditIssue>, Fault> {
        self.link.ask(Driver::accessibility_audit).await
    }

    /// A PNG of the screen, with nothing masked.
    pub async fn screenshot(&self) -> Result<Vec<u8>, Fault> {
        self.link.ask(Driver::screenshot).await
    }

    pub async fn oriented(&self, layout: Layout) -> Layout {
        oriented(self.link, layout).await
    }
}
