//! `/appium/settings`.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::call::{Call, seconds};
use super::reply::{Code, Reply};

pub(super) struct Settings(Map<String, Value>);

fn object(value: Value) -> Map<String, Value> {
    serde_json::from_value(value).unwrap_or_default()
}

fn of_one_session() -> Map<String, Value> {
    object(json!({
        "waitForIdleTimeout": 10, "animationCoolOffTimeout": 2, "snapshotMaxDepth": 50,
        "snapshotMaxChildren": i32::MAX, "accessibilityDeadline": 0, "maxTypingFrequency": 60,
        "useClearTextShortcut": true, "useFirstMatch": false, "boundElementsByIndex": false,
        "shouldUseCompactResponses": true, "elementResponseAttributes": "type,label",
        "defaultActiveApplication": "auto", "defaultAlertAction": "", "acceptAlertButtonSelector": "",
        "dismissAlertButtonSelector": "", "autoClickAlertSelector": "", "screenshotQuality": 3,
        "screenshotOrientation": "auto", "limitXPathContextScope": true, "enforceCustomSnapshots": false,
    }))
}

impl Default for Settings {
    fn default() -> Self {
        let mut settings = Self(object(json!({
            "activeAppDetectionPoint": "64.00,64.00", "respectSystemAlerts": false, "reduceMotion": false,
            "mjpegServerFramerate": 10, "mjpegServerScreenshotQuality": 25, "mjpegScalingFactor": 100,
            "mjpegFixOrientation": false, "keyboardAutocorrection": 0, "keyboardPrediction": 0,
            "includeHittableInPageSource": false, "includeNativeFrameInPageSource": false,
            "includeNativeAccessibilityElementInPageSource": false, "includeMinMaxValueInPageSource": false,
            "includeCustomActionsInPageSource": false,
        })));
        settings.reset_for_session();
        settings
    }
}

impl Settings {
    pub fn reset_for_session(&mut self) {
        self.0.extend(of_one_session());
    }

    /// Unknown keys are ignored.
    pub fn update(&mut self, key: &str, value: &Value) {
        if let Some(setting) = self.0.get_mut(key) {
            setting.clone_from(value);
        }
    }

    pub fn number(&self, key: &str) -> f64 {
        self.0.get(key).and_then(super::call::number).unwrap_or_default()
    }

    pub fn seconds(&self, key: &str) -> Duration {
        seconds(self.number(key))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.number(key) != 0.0
    }

    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }
}

pub(super) async fn get(call: Call) -> Reply {
    Ok(call.state().settings.0.clone().into())
}

pub(super) async fn set(call: Call) -> Reply {
    if !call.body["settings"].is_null() {
        let changes = call.body["settings"].as_object();
        for (key, value) in
            changes.ok_or_else(|| Code::InvalidArgument.because("settings must be a dictionary"))?
        {
            call.state().settings.update(key, value);
        }
    }
    get(call).await
}
