//! One request as its handler sees it, and the waits that handlers share.

use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use serde_json::Value;

use super::reply::{Code, Failure, failed_snapshot};
use super::runner::State;
use crate::geometry::Point;
use crate::scene::Scene;
use crate::{Costs, VirtualPhone};

/// XCTest cannot take a snapshot deeper than this.
const DEEPEST_SNAPSHOT: usize = 62;
const IDLE_POLL: Duration = Duration::from_millis(20);
/// Durations in requests are cut to this, so that sums of them cannot overflow.
const LONGEST: f64 = 86_400.0;

pub(super) struct Call {
    pub phone: VirtualPhone,
    pub body: Value,
    pub query: String,
    /// The path's segments that stand where the route has `:id` and `:name`.
    pub captures: Vec<String>,
}

/// A number as Objective-C would read it from JSON.
pub(super) fn number(value: &Value) -> Option<f64> {
    let number = match value {
        Value::String(text) => text.trim().parse().ok(),
        Value::Bool(flag) => Some(f64::from(*flag)),
        other => other.as_f64(),
    };
    number.filter(|number| number.is_finite()).map(|number| number.clamp(-1e12, 1e12))
}

pub(super) fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(LONGEST)).unwrap_or_default()
}

/// Sleeps, unless there is nothing to wait for: even an empty sleep costs a timer tick.
pub(super) async fn spend(time: Duration) {
    if !time.is_zero() {
        tokio::time::sleep(time).await;
    }
}

impl Call {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.phone.0.runner.state()
    }

    pub fn costs(&self) -> Costs {
        self.phone.0.costs
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = url::form_urlencoded::parse(self.query.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn text(&self, name: &str) -> Result<&str, Failure> {
        match &self.body[name] {
            Value::String(text) => Ok(text),
            Value::Null => Err(Code::InvalidArgument.because(format!("Missing '{name}' parameter"))),
            _ => Err(Code::Unknown.because(format!("unrecognized selector sent to the '{name}' parameter"))),
        }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        number(&self.body[name])
    }

    pub fn seconds(&self, name: &str) -> Duration {
        seconds(self.number(name).unwrap_or_default())
    }

    pub fn point(&self, x: &str, y: &str) -> Option<Point> {
        Some(Point { x: self.number(x)?, y: self.number(y)? })
    }

    pub fn named_app(&self) -> String {
        self.state().settings.text("defaultActiveApplication").to_owned()
    }

    /// Takes an accessibility snapshot of the active app, and pays for it.
    pub async fn snapshot(&self) -> Result<Arc<Scene>, Failure> {
        let stall =
            self.phone.look(|device| device.faults.snapshots_stalled_until.saturating_sub(device.clock.now));
        let deadline = self.state().settings.seconds("accessibilityDeadline");
        if !deadline.is_zero() && deadline < stall {
            spend(deadline).await;
            return Err(
                Code::StaleElement.because("The application did not answer accessibility requests in time")
            );
        }
        spend(stall).await;
        let named = self.named_app();
        let bound = self.state().bound;
        let scene = self.phone.look(|device| match bound.map(|bound| &device.apps[bound.app]) {
            Some(app) if app.process.is_none() => Err(Code::InvalidElementState.because(format!(
                "The application under test with bundle id '{}' is not running, possibly crashed",
                app.original.bundle
            ))),
            _ => Ok(Scene::as_read(device, &named)),
        })?;
        let scene = self.within_limits(scene)?;
        spend(self.costs().snapshot_of(scene.extent.nodes)).await;
        Ok(scene)
    }

    /// Drops, without a word, whatever lies past the snapshot settings' limits.
    fn within_limits(&self, scene: Arc<Scene>) -> Result<Arc<Scene>, Failure> {
        let settings = &self.state().settings;
        let [depth, children] =
            ["snapshotMaxDepth", "snapshotMaxChildren"].map(|key| settings.number(key) as usize);
        if depth.min(scene.extent.depth) > DEEPEST_SNAPSHOT {
            return Err(failed_snapshot("kAXErrorIllegalArgument"));
        }
        // The limit counts the root as a level.
        let below_root = depth.saturating_sub(1);
        let fits = scene.extent.depth <= below_root && scene.extent.most_children <= children;
        Ok(if fits { scene } else { Arc::new(scene.limited(below_root, children)) })
    }

    /// XCTest's wait for the app to be idle.
    pub async fn idle(&self) {
        self.wait_for_stillness("waitForIdleTimeout").await;
    }

    /// WebDriverAgent's own wait for animations, which applies even with the other one off.
    pub async fn cool_off(&self) {
        self.wait_for_stillness("animationCoolOffTimeout").await;
    }

    /// Knows of animations only: a response that has not begun looks idle, and a spinner never does.
    async fn wait_for_stillness(&self, setting: &str) {
        let limit = self.state().settings.seconds(setting);
        let deadline = self.phone.now() + limit;
        while self.phone.now() < deadline
            && self.phone.look(|device| device.is_moving() || device.scene().has_spinner())
        {
            spend(IDLE_POLL).await;
        }
    }
}
