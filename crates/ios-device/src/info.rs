//! What is known of a device before it is opened.

use std::fmt;

use ios_wda::Address;
use serde::Serialize;

use crate::{DeviceError, tools::version_numbers};

/// What a device is, which decides how carefully it is treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DeviceKind {
    /// One of Xcode's simulators.
    Simulator,
    /// Physical hardware, or anything not known to be otherwise.
    Phone,
    /// The virtual iPhone.
    Virtual,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Simulator => "simulator",
            Self::Phone => "phone",
            Self::Virtual => "virtual",
        })
    }
}

/// How WebDriverAgent is started and reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// Started by `xcodebuild`, reached on loopback.
    Simulator,
    /// Started by go-ios or else `xcodebuild`, reached through usbmuxd.
    Usb,
    /// Started by `xcodebuild`, reached over the local network.
    Wifi,
    /// Started by someone else, reached at a URL.
    Attached,
    /// Served inside this process, which therefore shares it with no other.
    InProcess,
}

/// Why a device cannot be opened now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Blocker {
    /// What is wrong.
    pub reason: String,
    /// What to do about it.
    pub remedy: String,
}

impl From<DeviceError> for Blocker {
    fn from(error: DeviceError) -> Self {
        Self { reason: error.to_string(), remedy: error.remedy().into() }
    }
}

/// One device, as listed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DeviceInfo {
    /// The UDID, or the URL of an attached device without its credentials.
    pub id: String,
    /// The name that its owner gave it.
    pub name: String,
    /// Simulator, phone or virtual.
    pub kind: DeviceKind,
    /// Such as `26.1`; empty when unknown.
    pub os_version: String,
    /// How it is reached.
    pub route: Route,
    /// Whether it is running and within reach.
    pub booted: bool,
    /// Why it cannot be opened, if it cannot.
    pub blocker: Option<Blocker>,
}

impl DeviceInfo {
    /// Whether `id` is this device's, in any letter case or any spelling of its URL.
    pub fn has_id(&self, id: &str) -> bool {
        match self.route {
            Route::Attached => Address::from(id).canonical() == self.key(),
            _ => self.id.eq_ignore_ascii_case(id),
        }
    }

    /// What it is leased under.
    pub(crate) fn key(&self) -> String {
        match self.route {
            Route::Attached => Address::from(self.id.as_str()).canonical(),
            _ => self.id.clone(),
        }
    }

    /// Whether its iOS is known to be older than 17, which brought tunnels and devicectl.
    pub(crate) fn is_before_ios_17(&self) -> bool {
        version_numbers(&self.os_version).first().is_some_and(|&major| major < 17)
    }

    /// Its line in a listing, without what blocks it.
    pub(crate) fn brief(&self) -> String {
        Self { blocker: None, ..self.clone() }.to_string()
    }
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A name is its owner's text, and must not start a line of its own.
        let name = self.name.replace(char::is_control, " ");
        if self.kind == DeviceKind::Virtual {
            // Its id says what it is, and nothing blocks it.
            return write!(f, "{name} ({})", self.id);
        }
        write!(f, "{name} ({}", self.kind)?;
        if !self.os_version.is_empty() {
            write!(f, ", iOS {}", self.os_version.escape_debug())?;
        }
        f.write_str(match self.route {
            Route::Simulator if self.booted => ", booted",
            Route::Simulator => ", shut down",
            Route::Usb if self.booted => ", USB",
            Route::Wifi if self.booted => ", Wi-Fi",
            Route::Attached => ", attached",
            Route::Usb | Route::Wifi | Route::InProcess => "",
        })?;
        write!(f, ") {}", self.id)?;
        match &self.blocker {
            Some(Blocker { reason, remedy }) => write!(f, ": {reason}. {remedy}"),
            None => Ok(()),
        }
    }
}
