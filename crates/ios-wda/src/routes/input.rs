//! Touches, keys and buttons.

use std::time::Duration;

use ios_screen::{Point, Rect, one_line};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::client::{Request, Size};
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
    pub async fn touch(
        &self,
        fingers: &[Stroke],
        window: Rect,
        snapshot_cost: Duration,
    ) -> Result<(), WdaError> {
        let origin = self.origin_in(window).await.map_err(WdaError::before_sending)?;
        let points: u32 = fingers.iter().map(Stroke::points).sum();
        let dear =
            snapshot_cost * points > (self.settings_cost() * SHALLOW_PAYS_AT).max(Duration::from_millis(200));
        let playback = fingers.iter().map(Stroke::duration).max().unwrap_or_default();
        let sources: Vec<_> = fingers
            .iter()
            .enumerate()
            .map(|(finger, stroke)| stroke.to_source(finger, origin.as_ref()))
            .collect();
        let request = || Request::post("/actions", json!({"actions": sources})).lasting(playback);
        if dear {
            match self.call_at::<IgnoredAny>(0, request()).await {
                // With a second display WDA counts from a window, which depth 0 leaves out. Nothing was touched.
                Err(WdaError::Failed(why)) if why.contains("available as a coordinate anchor") => {}
                touched => return touched.map(drop),
            }
        }
        self.call::<IgnoredAny>(request()).await.map(drop)
    }

    /// The app's own element, if it is known not to fill the screen.
    ///
    /// WDA adds a plain point to the app's corner unscaled, but rescales one that is counted from an element.
    async fn origin_in(&self, window: Rect) -> Result<Option<RemoteElement>, WdaError> {
        if window.is_empty() {
            return Ok(None);
        }
        let sides = |width: f64, height: f64| (width.min(height), width.max(height));
        let screen = self.tablet_screen().await?;
        if screen
            .is_none_or(|screen| sides(screen.width, screen.height) == sides(window.width, window.height))
        {
            return Ok(None);
        }
        Ok(self.elements_of_type("Application").await?.into_iter().next())
    }

    async fn tablet_screen(&self) -> Result<Option<Size>, WdaError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Display {
            screen_size: Size,
        }
        if self.tablet_screen.get().is_none() {
            self.device_info().await?;
        }
        if let Some(known) = self.tablet_screen.get() {
            return Ok(*known);
        }
        let Display { screen_size } = self.call(Request::get("/wda/screen")).await?;
        Ok(*self.tablet_screen.get_or_init(|| Some(screen_size)))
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
