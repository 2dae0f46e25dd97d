//! One finger's path, as W3C actions.

use std::time::Duration;

use ios_screen::Point;
use serde_json::{Value, json};

use crate::RemoteElement;

/// What one finger does between touching down and lifting.
#[derive(Debug, Clone, PartialEq)]
pub struct Stroke {
    start: Point,
    /// Where the finger goes next, or `None` to rest, and for how long.
    legs: Vec<(Option<Point>, Duration)>,
    /// How long the finger is up before it does it all a second time.
    repeat_after: Option<Duration>,
}

impl Stroke {
    /// Touches down.
    pub fn at(start: Point) -> Self {
        Self { start, legs: Vec::new(), repeat_after: None }
    }

    /// Rests where it is.
    pub fn hold(mut self, duration: Duration) -> Self {
        self.legs.push((None, duration));
        self
    }

    /// Moves in a straight line.
    pub fn glide(mut self, to: Point, duration: Duration) -> Self {
        // A pause makes no event, so XCTest would spread the move over it. A move to the same spot does rest.
        let here = self.legs.iter().rev().find_map(|&(to, _)| to).unwrap_or(self.start);
        if let Some((rest @ None, _)) = self.legs.last_mut() {
            *rest = Some(here);
        }
        self.legs.push((Some(to), duration));
        self
    }

    /// Lifts, and after `gap` does the same again.
    pub fn twice(self, gap: Duration) -> Self {
        Self { repeat_after: Some(gap), ..self }
    }

    /// How often the finger touches down.
    pub fn touches(&self) -> u32 {
        1 + u32::from(self.repeat_after.is_some())
    }

    /// Where it touches down.
    pub fn start(&self) -> Point {
        self.start
    }

    /// How many points WDA has to resolve, at one snapshot each.
    pub(crate) fn points(&self) -> u32 {
        (1 + self.legs.iter().filter(|(to, _)| to.is_some()).count() as u32) * self.touches()
    }

    pub(crate) fn duration(&self) -> Duration {
        let once: Duration = self.legs.iter().map(|(_, duration)| *duration).sum();
        once * self.touches() + self.repeat_after.unwrap_or_default()
    }

    pub(crate) fn to_source(&self, finger: usize, origin: Option<&RemoteElement>) -> Value {
        let leg = |to: Option<Point>, duration: Duration| {
            let duration = duration.as_millis() as u64;
            match (to, origin) {
                (Some(Point { x, y }), None) => {
                    json!({"type": "pointerMove", "duration": duration, "x": x, "y": y})
                }
                (Some(Point { x, y }), Some(RemoteElement { id, rect })) => {
                    let (x, y) = (x - rect.centre().x, y - rect.centre().y);
                    json!({"type": "pointerMove", "duration": duration, "origin": {"ELEMENT": id}, "x": x, "y": y})
                }
                (None, _) => json!({"type": "pause", "duration": duration}),
            }
        };
        // The first move already touches down; anything between it and `pointerDown` would make two touches.
        let mut actions = vec![leg(Some(self.start), Duration::ZERO), json!({"type": "pointerDown"})];
        actions.extend(self.legs.iter().map(|&(to, duration)| leg(to, duration)));
        actions.push(json!({"type": "pointerUp"}));
        // WDA drops a pause with the finger up, and keeps the time of a move.
        if let Some(gap) = self.repeat_after {
            let once = actions.len();
            actions.push(leg(Some(self.start), gap));
            actions.extend_from_within(1..once);
        }
        json!({
            "type": "pointer",
            "id": format!("finger{finger}"),
            "parameters": {"pointerType": "touch"},
            "actions": actions,
        })
    }
}
