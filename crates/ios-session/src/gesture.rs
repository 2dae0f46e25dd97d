//! Everything that changes the device, sent at most once and only with a permit.

use std::time::Duration;

use ios_policy::Permit;
use ios_screen::Point;
use ios_wda::{Appearance, HardwareButton, LaunchOptions, Orientation, RemoteElement, Stroke, Wda, WdaError};
use tokio::time::{Instant, sleep_until};

use crate::Code;
use crate::failure::Fault;
use crate::phases::Phase;
use crate::pipeline::Run;

/// Long enough for a control to see a press, as XCTest's own taps are.
const TAP: Duration = Duration::from_millis(40);

pub(crate) enum Gesture<'a> {
    Touch(Vec<Stroke>),
    DoubleTap(Point),
    Keys { text: &'a str, per_second: u32 },
    Clear(&'a RemoteElement),
    Adjust(&'a RemoteElement, &'a str),
    AlertButton(&'a str),
    Hardware(HardwareButton),
    Home,
    Siri,
    Launch(&'a str, &'a LaunchOptions),
    Terminate(&'a str),
    OpenUrl(&'a str),
    Orientation(Orientation),
    Appearance(Appearance),
    Location { latitude: f64, longitude: f64 },
    Pasteboard(&'a str),
}

impl Gesture<'_> {
    pub fn tap(point: Point) -> Self {
        Self::stroke(Stroke::at(point).hold(TAP))
    }

    pub fn stroke(stroke: Stroke) -> Self {
        Self::Touch(vec![stroke])
    }

    async fn send(&self, wda: &Wda, snapshot_cost: Duration) -> Result<(), WdaError> {
        match *self {
            Self::Touch(ref fingers) => wda.touch(fingers, snapshot_cost).await,
            Self::DoubleTap(point) => wda.double_tap(point).await,
            Self::Keys { text, per_second } => wda.type_keys(text, per_second).await,
            Self::Clear(field) => wda.clear(field).await,
            Self::Adjust(control, value) => wda.adjust(control, value).await,
            Self::AlertButton(label) => wda.press_alert_button(label).await,
            Self::Hardware(button) => wda.press_button(button).await,
            Self::Home => wda.go_home().await,
            Self::Siri => wda.activate_siri().await,
            Self::Launch(bundle_id, options) => wda.launch(bundle_id, options).await,
            Self::Terminate(bundle_id) => wda.terminate(bundle_id).await,
            Self::OpenUrl(url) => wda.open_url(url).await,
            Self::Orientation(orientation) => wda.set_orientation(orientation).await,
            Self::Appearance(appearance) => wda.set_appearance(appearance).await,
            Self::Location { latitude, longitude } => wda.set_location(latitude, longitude).await,
            Self::Pasteboard(text) => wda.set_pasteboard(text).await,
        }
    }
}

impl Run<'_> {
    /// Sends a gesture once. If its reply is lost this still succeeds, so that the screen can say what
    /// happened, but the action sends nothing more.
    pub(crate) async fn perform(&mut self, permit: &Permit, gesture: Gesture<'_>) -> Result<(), Fault> {
        if matches!(gesture, Gesture::Touch(_) | Gesture::DoubleTap(_)) {
            sleep_until(self.rig.touch_after).await;
        }
        self.commit(permit)?;
        let sent = gesture.send(&self.rig.link.wda, self.rig.sight.read_cost).await;
        self.rig.acted_at = Instant::now();
        match sent {
            Err(error) if !error.may_have_run() => {
                self.gestures -= 1;
                self.unsent = Some(error.clone());
                return Err(error.into());
            }
            sent => self.lost = sent.err(),
        }
        self.has_typed |= matches!(gesture, Gesture::Keys { .. });
        Ok(())
    }

    /// The last check before the device is changed, by a gesture or by a host tool.
    pub(crate) fn commit(&mut self, _permit: &Permit) -> Result<(), Fault> {
        if let Some(error) = &self.lost {
            return Err(Fault::new(Code::OutcomeUnknown, "the action stopped part-way", error.to_string()));
        }
        self.shared.may_act()?;
        self.stopwatch.enter(Phase::Perform);
        self.sent_on = self.latest();
        // What changed while the target was awaited is not this action's doing.
        if self.gestures == 0 && self.sent_on.is_some() {
            self.before = self.sent_on.clone();
        }
        self.disturb();
        self.gestures += 1;
        self.sending_since = Instant::now();
        Ok(())
    }
}
