//! The operations that need a tool on the host, and why a device may lack one.

use std::fmt;

use serde::Serialize;

use crate::{DeviceError, DeviceInfo, ErrorKind, Route};

/// A host operation that only some devices have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    /// Listing installed apps.
    ListApps,
    /// Installing an app.
    Install,
    /// Removing an app.
    Uninstall,
    /// Emptying an app's data.
    ResetApp,
    /// Emptying the keychain.
    ResetKeychain,
    /// Granting and revoking privacy permissions.
    Permissions,
    /// Choosing the Dynamic Type size.
    TextSize,
    /// Overriding the status bar.
    StatusBar,
    /// Delivering a push notification.
    Push,
    /// Adding photos, videos and contacts.
    Media,
    /// Answering a Face ID prompt.
    FaceId,
    /// Reading and writing the clipboard.
    Clipboard,
    /// Reading recent log lines.
    Logs,
    /// Recording the screen.
    Video,
    /// Reading an app's crash report.
    CrashReports,
}

impl Capability {
    /// Every capability.
    pub const ALL: [Self; 15] = [
        Self::ListApps,
        Self::Install,
        Self::Uninstall,
        Self::ResetApp,
        Self::ResetKeychain,
        Self::Permissions,
        Self::TextSize,
        Self::StatusBar,
        Self::Push,
        Self::Media,
        Self::FaceId,
        Self::Clipboard,
        Self::Logs,
        Self::Video,
        Self::CrashReports,
    ];

    /// The `not_supported` error that says why `device` lacks this.
    pub fn missing_on(self, device: &DeviceInfo) -> DeviceError {
        let (why, remedy) = match (device.route, self) {
            (Route::Attached, Self::ListApps) => (
                "an attached WebDriverAgent cannot list them",
                "Press home to see their icons. Apple's own apps can be launched by name.",
            ),
            (Route::Attached, _) => (
                "an attached WebDriverAgent gives no access to the tools of its Mac",
                "On that Mac, unset wda.base_url and open the device by name.",
            ),
            (Route::InProcess, _) => ("the virtual iPhone does not model it", "Use a simulator."),
            (Route::Wifi, Self::CrashReports | Self::Logs) => {
                ("they are copied over USB", "Connect the phone by cable.")
            }
            _ => ("it needs simctl, which drives only simulators", "Use a simulator, or do it on the phone."),
        };
        ErrorKind::NotSupported.because(format!("this device has no support for {self}: {why}"), remedy)
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ListApps => "listing apps",
            Self::Install => "installing apps",
            Self::Uninstall => "uninstalling apps",
            Self::ResetApp => "resetting app data",
            Self::ResetKeychain => "resetting the keychain",
            Self::Permissions => "setting permissions",
            Self::TextSize => "setting the text size",
            Self::StatusBar => "overriding the status bar",
            Self::Push => "push notifications",
            Self::Media => "adding media",
            Self::FaceId => "answering Face ID",
            Self::Clipboard => "the clipboard",
            Self::Logs => "reading logs",
            Self::Video => "recording video",
            Self::CrashReports => "crash reports",
        })
    }
}
