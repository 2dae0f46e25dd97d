//! One finger's path, and what UIKit would make of it.

use std::time::Duration;

use crate::Gesture;
use crate::geometry::Point;

/// How far a finger moves before it counts as moving.
pub(super) const SLOP: f64 = 10.0;
const LONG_PRESS: Duration = Duration::from_millis(400);
/// The stretch of movement that decides the speed at lift.
const SPEED_WINDOW: f64 = 0.06;

#[derive(Clone, Debug)]
pub(crate) struct Stroke {
    pub down: Duration,
    pub start: Point,
    pub up: Duration,
    pub end: Point,
    moves: Vec<Move>,
}

#[derive(Clone, Debug)]
struct Move {
    begins: Duration,
    length: Duration,
    from: Point,
    to: Point,
}

impl Stroke {
    /// A finger that comes down at `point`, `down` into its request.
    pub fn new(point: Point, down: Duration) -> Self {
        Self { down, start: point, up: down, end: point, moves: Vec::new() }
    }

    pub fn press(point: Point, length: Duration) -> Self {
        Self { up: length, ..Self::new(point, Duration::ZERO) }
    }

    pub fn move_to(&mut self, to: Point, begins: Duration, length: Duration) {
        if to != self.end {
            self.moves.push(Move { begins, length, from: self.end, to });
        }
        self.end = to;
        self.up = begins + length;
    }

    pub fn gesture(&self) -> Gesture {
        let leaves = self.moves.iter().find(|step| step.to.distance(self.start) > SLOP);
        let still_for = leaves.map_or(self.up, |step| step.begins).saturating_sub(self.down);
        match leaves {
            _ if still_for >= LONG_PRESS => Gesture::LongPress,
            Some(_) => Gesture::Drag,
            None => Gesture::Tap,
        }
    }

    /// Vertical points a second at lift. A pause sends no events, so it does not slow the finger.
    pub fn lift_speed(&self) -> f64 {
        let (mut distance, mut seconds) = (0.0, 0.0);
        for step in self.moves.iter().rev() {
            let length = step.length.as_secs_f64().max(0.008);
            let share = ((SPEED_WINDOW - seconds) / length).clamp(0.0, 1.0);
            distance += (step.to.y - step.from.y) * share;
            seconds += length * share;
        }
        if seconds > 0.0 { distance / seconds } else { 0.0 }
    }
}
