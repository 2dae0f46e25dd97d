//! The device itself: identity, lock, orientation, appearance, location and pasteboard.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::decode_base64;
use crate::client::Request;
use crate::{Wda, WdaError};

/// An app gets this many looks to follow a turn of the device.
const TURN_POLLS: u32 = 8;
const TURN_POLL: Duration = Duration::from_millis(250);

/// What `/status` says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    /// The iOS version.
    pub os_version: String,
    /// WebDriverAgent's version, which older runners do not report.
    pub wda_version: Option<String>,
    /// Whether it reports a simulator.
    pub is_simulator: bool,
}

const IPAD: i64 = 1;

/// What `/wda/device/info` says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct DeviceIdentity {
    /// The device's name.
    pub name: String,
    /// Whether it is a simulator.
    pub is_simulator: bool,
    /// `light`, `dark`, or a word for neither.
    pub user_interface_style: String,
    /// Its language and region, such as `eu_ES`.
    pub current_locale: String,
    /// UIKit's number for the kind of device: 0 for an iPhone, 1 for an iPad.
    pub user_interface_idiom: i64,
}

/// Which way up the device is held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Orientation {
    /// Upright.
    Portrait,
    /// Turned anticlockwise.
    LandscapeLeft,
    /// Turned clockwise.
    LandscapeRight,
    /// Upside down.
    UpsideDown,
}

/// Light or dark mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    /// Light mode.
    Light,
    /// Dark mode.
    Dark,
}

impl Wda {
    /// Asks whether the runner is up. It answers even while its queue is stuck.
    pub async fn status(&self) -> Result<Status, WdaError> {
        let status: Value = self.sessionless(Request::get("/status")).await?;
        let text = |pointer| status.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        Ok(Status {
            os_version: text("/os/version").ok_or_else(|| WdaError::NotWda("/status names no OS".into()))?,
            wda_version: text("/build/version"),
            is_simulator: text("/ios/simulatorVersion").is_some(),
        })
    }

    /// Asks what device this is.
    pub async fn device_info(&self) -> Result<DeviceIdentity, WdaError> {
        let identity: DeviceIdentity = self.sessionless(Request::get("/wda/device/info")).await?;
        if identity.user_interface_idiom != IPAD {
            self.tablet_screen.get_or_init(|| None);
        }
        Ok(identity)
    }

    /// Whether the lock screen is up.
    pub async fn is_locked(&self) -> Result<bool, WdaError> {
        self.sessionless(Request::get("/wda/locked")).await
    }

    /// Unlocks a device that has no passcode.
    pub async fn unlock(&self) -> Result<(), WdaError> {
        self.command("/wda/unlock", json!({})).await
    }

    /// Which way up the interface is. `/orientation` cannot tell the two landscapes apart.
    pub async fn orientation(&self) -> Result<Orientation, WdaError> {
        #[derive(Deserialize)]
        struct Rotation {
            z: i16,
        }
        Ok(match self.call::<Rotation>(Request::get("/rotation")).await?.z {
            90 => Orientation::LandscapeRight,
            180 => Orientation::UpsideDown,
            270 => Orientation::LandscapeLeft,
            _ => Orientation::Portrait,
        })
    }

    /// Turns the device. Fails if the app does not follow, and the device then stays turned.
    pub async fn set_orientation(&self, orientation: Orientation) -> Result<(), WdaError> {
        let name = match orientation {
            Orientation::Portrait => "PORTRAIT",
            Orientation::LandscapeLeft => "LANDSCAPE",
            Orientation::LandscapeRight => "UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT",
            Orientation::UpsideDown => "UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN",
        };
        let turned = self.command("/orientation", json!({"orientation": name})).await;
        // With its wait for animations off, WDA judges the app before it has had time to follow.
        if matches!(turned, Err(WdaError::Failed(_))) {
            for _ in 0..TURN_POLLS {
                tokio::time::sleep(TURN_POLL).await;
                if self.orientation().await.is_ok_and(|now| now == orientation) {
                    return Ok(());
                }
            }
        }
        turned
    }

    /// Switches between light and dark mode.
    pub async fn set_appearance(&self, appearance: Appearance) -> Result<(), WdaError> {
        let request = Request::post("/wda/device/appearance", json!({"name": appearance}));
        self.sessionless::<IgnoredAny>(request).await.map(drop)
    }

    /// Sets a simulated location.
    pub async fn set_location(&self, latitude: f64, longitude: f64) -> Result<(), WdaError> {
        self.command("/wda/simulatedLocation", json!({"latitude": latitude, "longitude": longitude})).await
    }

    /// Reads the pasteboard. WDA accepts any system alert that is up while it does so.
    pub async fn pasteboard(&self) -> Result<String, WdaError> {
        let encoded =
            self.call(Request::post("/wda/getPasteboard", json!({"contentType": "plaintext"}))).await?;
        Ok(String::from_utf8_lossy(&decode_base64(encoded)?).into_owned())
    }

    /// Writes the pasteboard.
    pub async fn set_pasteboard(&self, text: &str) -> Result<(), WdaError> {
        let body = json!({"content": BASE64_STANDARD.encode(text), "contentType": "plaintext"});
        self.command("/wda/setPasteboard", body).await
    }
}
