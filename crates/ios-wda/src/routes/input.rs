//! Touches, keys and buttons.

use std::time::Duration;

use ios_screen::{Point, one_line};
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::client::Request;
use crate::{RemoteElement, Stroke, Wda, WdaError};

/// Dropping the depth for a gesture takes two settings calls; it has to save clearly more than that.
const SHALLOW_PAYS_AT: u32 = 4;

/// A button on the side of a phone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum HardwareButton {
    /// Volume up.
    VolumeUp,
    /// Volume down.
    VolumeDown,
}

impl Wda {
    /// Plays one stroke for each finger, all from the same instant.
    ///
    /// XCTest takes a snapshot for every point. `snapshot_cost` is what one costs on this screen: where
    /// that is dear they are cut to the root node, and the next read restores the depth.
    pub async fn touch(&self, fingers: &[Stroke], snapshot_cost: Duration) -> Result<(), WdaError> {
        let points: u32 = fingers.iter().map(Stroke::points).sum();
        let dear =
            snapshot_cost * points > (self.settings_cost() * SHALLOW_PAYS_AT).max(Duration::from_millis(200));
        let playback = fingers.iter().map(Stroke::duration).max().unwrap_or_default();
        let sources: Vec<_> =
            fingers.iter().enumerate().map(|(finger, stroke)| stroke.to_source(finger)).collect();
        let request = Request::post("/actions", json!({"actions": sources})).lasting(playback);
        self.call_at::<IgnoredAny>(if dear { 0 } else { self.depth() }, request).await.map(drop)
    }

    /// Taps twice, with XCTest's own timing.
    pub async fn double_tap(&self, Point { x, y }: Point) -> Result<(), WdaError> {
        self.command("/wda/doubleTap", json!({"x": x, "y": y})).await
    }

    /// Types into whatever has focus, at `per_second` characters a second.
    pub async fn type_keys(&self, text: &str, per_second: u32) -> Result<(), WdaError> {
        let playback = Duration::from_secs(text.chars().count() as u64) / per_second.max(1);
        let request = Request::post("/wda/keys", json!({"value": [text], "frequency": per_second}));
        self.call::<IgnoredAny>(request.lasting(playback)).await.map(drop)
    }

    /// Asks WDA to empty a field.
    pub async fn clear(&self, field: &RemoteElement) -> Result<(), WdaError> {
        match self.command(&format!("/element/{}/clear", field.id), json!({})).await {
            // WDA looks the field up again after each try, so keys may have been sent by then.
            Err(WdaError::Stale(cause)) => Err(WdaError::Failed(cause)),
            cleared => cleared,
        }
    }

    /// Turns a wheel to the row with this title, or moves a slider to a position from 0 to 1.
    pub async fn adjust(&self, control: &RemoteElement, value: &str) -> Result<(), WdaError> {
        self.command(&format!("/element/{}/value", control.id), json!({"value": value})).await
    }

    /// Presses the alert button with this label, whatever kind of spaces the alert sets it in.
    pub async fn press_alert_button(&self, label: &str) -> Result<(), WdaError> {
        // With no name WDA would choose by position.
        if label.is_empty() {
            return Err(WdaError::Invalid(
                "an alert button without a label cannot be pressed by name".into(),
            ));
        }
        let press = |name: &str| self.command("/alert/accept", json!({"name": name}));
        let pressed = press(label).await;
        // Nothing was pressed. WDA compares exactly, and iOS's own buttons often hold no-break spaces.
        if matches!(&pressed, Err(WdaError::Failed(why)) if why.starts_with("Failed to find button")) {
            let mut labels = self.alert_buttons().await.ok().flatten().unwrap_or_default();
            labels.retain(|exact| exact != label && one_line(exact) == label);
            if let [exact] = labels.as_slice() {
                return press(exact).await;
            }
        }
        pressed
    }

    /// Presses a button that only phones have.
    pub async fn press_button(&self, button: HardwareButton) -> Result<(), WdaError> {
        self.command("/wda/pressButton", json!({"name": button})).await
    }

    /// Brings up Siri.
    pub async fn activate_siri(&self) -> Result<(), WdaError> {
        self.command("/wda/siri/activate", json!({"text": ""})).await
    }
}
