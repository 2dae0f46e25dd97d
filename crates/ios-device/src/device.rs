//! An open device, and where devices come from.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use async_trait::async_trait;
use ios_wda::Transport;
use serde::{Deserialize, Serialize};

use crate::driver::{Driver, WdaDriver};
use crate::{Capability, DeviceInfo, error::Result};

/// Receives a line whenever slow work moves on.
pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// Finds and opens one family of devices.
#[async_trait]
pub trait DeviceSource: Send + Sync {
    /// Every device of this source, blocked ones included.
    async fn list(&self) -> Result<Vec<DeviceInfo>>;

    /// Starts what the device needs, and returns once WebDriverAgent answers.
    async fn connect(&self, info: &DeviceInfo, progress: &Progress) -> Result<Arc<dyn Device>>;

    /// The device that `selector` names, if that is known without running a tool.
    fn resolve(&self, _selector: &str) -> Option<DeviceInfo> {
        None
    }

    /// The device that the settings name, which is opened when the caller names none.
    fn configured(&self) -> Option<DeviceInfo> {
        None
    }

    /// The id of a device of this source that `other`, from another source, leads to. The two take one lock.
    fn behind(&self, _other: &DeviceInfo) -> Option<String> {
        None
    }

    /// The simulators that may be opened unasked, best first.
    async fn defaults(&self) -> Result<Vec<DeviceInfo>> {
        Ok(Vec::new())
    }
}

/// A device with WebDriverAgent on it. Host operations are `not_supported` unless overridden.
#[async_trait]
pub trait Device: Send + Sync {
    /// What this device is.
    fn info(&self) -> &DeviceInfo;

    /// The way to WebDriverAgent. It outlives restarts of the runner.
    fn transport(&self) -> Arc<dyn Transport>;

    /// A new driver for the device, whose requests may each take this long.
    fn driver(&self, request_timeout: Duration) -> Arc<dyn Driver> {
        Arc::new(WdaDriver::new(self.transport(), request_timeout))
    }

    /// Brings back a WebDriverAgent that stopped answering, or says why it cannot.
    async fn revive(&self) -> Result<()>;

    /// Stops everything that was started for this device.
    async fn shutdown(&self);

    /// Whether a host operation works here, and if not, why.
    fn supports(&self, capability: Capability) -> Result<()> {
        Err(capability.missing_on(self.info()))
    }

    /// The ports of this host that were opened for the device: WebDriverAgent's and its video's.
    async fn local_ports(&self) -> Vec<u16> {
        Vec::new()
    }

    /// The installed apps.
    async fn list_apps(&self, _kind: AppKind) -> Result<Vec<App>> {
        Err(Capability::ListApps.missing_on(self.info()))
    }

    /// Installs a built app, and returns its bundle id.
    async fn install(&self, _app: &Path) -> Result<String> {
        Err(Capability::Install.missing_on(self.info()))
    }

    /// Removes an app and its data.
    async fn uninstall(&self, _bundle_id: &str) -> Result<()> {
        Err(Capability::Uninstall.missing_on(self.info()))
    }

    /// Stops an app and discards its data.
    async fn reset_app(&self, _bundle_id: &str) -> Result<()> {
        Err(Capability::ResetApp.missing_on(self.info()))
    }

    /// Empties the keychain of every app.
    async fn reset_keychain(&self) -> Result<()> {
        Err(Capability::ResetKeychain.missing_on(self.info()))
    }

    /// Grants or revokes a privacy service, such as `photos`.
    async fn set_permission(&self, _bundle_id: &str, _service: &str, _grant: bool) -> Result<()> {
        Err(Capability::Permissions.missing_on(self.info()))
    }

    /// Sets the Dynamic Type size, such as `large` or `accessibility-extra-large`.
    async fn set_text_size(&self, _size: &str) -> Result<()> {
        Err(Capability::TextSize.missing_on(self.info()))
    }

    /// Shows 9:41 with full signal and battery, or the true status again.
    async fn set_status_bar(&self, _clean: bool) -> Result<()> {
        Err(Capability::StatusBar.missing_on(self.info()))
    }

    /// Delivers a push notification. The payload is an object with an `aps` key.
    async fn push(&self, _bundle_id: &str, _payload: &serde_json::Value) -> Result<()> {
        Err(Capability::Push.missing_on(self.info()))
    }

    /// Adds a photo, video or contact card.
    async fn add_media(&self, _file: &Path) -> Result<()> {
        Err(Capability::Media.missing_on(self.info()))
    }

    /// Enrols Face ID, and presents a face that matches or does not.
    async fn match_face_id(&self, _matches: bool) -> Result<()> {
        Err(Capability::FaceId.missing_on(self.info()))
    }

    /// The clipboard's text.
    async fn clipboard(&self) -> Result<String> {
        Err(Capability::Clipboard.missing_on(self.info()))
    }

    /// Replaces the clipboard's text.
    async fn set_clipboard(&self, _text: &str) -> Result<()> {
        Err(Capability::Clipboard.missing_on(self.info()))
    }

    /// The latest log lines that match, oldest first. None is from an app whose bundle id is `hidden`.
    async fn logs(&self, _query: LogQuery, _hidden: &[String]) -> Result<Vec<String>> {
        Err(Capability::Logs.missing_on(self.info()))
    }

    /// Starts recording the screen into `file`, which is replaced.
    async fn start_video(&self, _file: &Path) -> Result<()> {
        Err(Capability::Video.missing_on(self.info()))
    }

    /// Ends the recording, and returns the finished file.
    async fn stop_video(&self) -> Result<PathBuf> {
        Err(Capability::Video.missing_on(self.info()))
    }

    /// The app's latest crash after `since`. iOS writes reports late, so this may wait some seconds.
    async fn crash_report(&self, _bundle_id: &str, _since: SystemTime) -> Result<Option<CrashReport>> {
        Err(Capability::CrashReports.missing_on(self.info()))
    }
}

/// Who put an app on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppKind {
    /// Installed by someone.
    User,
    /// Part of iOS.
    System,
    /// Either; only a filter.
    All,
}

/// An installed app.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct App {
    /// Such as `com.apple.Preferences`.
    pub bundle_id: String,
    /// The name under its icon.
    pub name: String,
    /// Its marketing version; empty when it has none.
    pub version: String,
    /// User or system.
    pub kind: AppKind,
}

/// Which log lines to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogQuery {
    /// How far back to look.
    pub since: Duration,
    /// A predicate in the language of `log show`.
    pub predicate: Option<String>,
    /// Keeps only this app's own lines.
    pub bundle_id: Option<String>,
    /// The most lines to return; the latest are kept.
    pub limit: usize,
}

/// Why an app crashed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CrashReport {
    /// The exception, with its reason where the report gives one.
    pub exception: String,
    /// The top of the stack, innermost first.
    pub frames: Vec<String>,
}

impl fmt::Display for CrashReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.exception)?;
        self.frames.iter().try_for_each(|frame| write!(f, "\n  at {frame}"))
    }
}
