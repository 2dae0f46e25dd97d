//! Animations as functions of time, and the source of their lengths.

use std::ops::Range;
use std::time::Duration;

use crate::Timing;

/// An animation. The default one is long over.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    start: Duration,
    length: Duration,
    /// How long it holds still, half way through.
    pause: Duration,
}

impl Motion {
    pub fn end(self) -> Duration {
        self.start + self.length + self.pause
    }

    /// From 0 to 1, slowing towards the end.
    pub fn progress(self, now: Duration) -> f64 {
        if now >= self.end() {
            return 1.0;
        }
        let elapsed = now.saturating_sub(self.start);
        let paused = elapsed.saturating_sub(self.length / 2).min(self.pause);
        1.0 - (1.0 - (elapsed - paused).div_duration_f64(self.length)).powi(2)
    }
}

/// A number on its way from one value to another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Glide {
    pub from: f64,
    pub to: f64,
    pub motion: Motion,
}

impl Glide {
    pub fn resting(value: f64) -> Self {
        Self { from: value, to: value, motion: Motion::default() }
    }

    pub fn at(self, now: Duration) -> f64 {
        self.to + (self.from - self.to) * (1.0 - self.motion.progress(now))
    }
}

/// Content that is not there yet when its page arrives.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loading {
    pub until: Duration,
    pub spinner: bool,
}

/// The phone's clock, and the dice that decide how long things take.
#[derive(Debug)]
pub(crate) struct Clock {
    pub now: Duration,
    /// When the last animation, scrolling aside, ends.
    pub moving_until: Duration,
    /// Set while a test arranges the phone, when nothing takes time.
    pub instant: bool,
    dice: Option<fastrand::Rng>,
}

impl Clock {
    pub fn new(timing: Timing) -> Self {
        Self {
            now: Duration::ZERO,
            moving_until: Duration::ZERO,
            instant: false,
            dice: timing.seed.map(fastrand::Rng::with_seed),
        }
    }

    /// A time in `millis` on one occasion in `odds`, and otherwise none.
    fn sometimes(&mut self, odds: u8, millis: Range<u64>) -> Duration {
        let drawn = self.dice.as_mut().and_then(|dice| (dice.u8(..odds) == 0).then(|| dice.u64(millis)));
        Duration::from_millis(drawn.filter(|_| !self.instant).unwrap_or_default())
    }

    /// An animation of exactly this length, which its owner may cut short.
    pub fn stoppable(&self, length: Duration) -> Motion {
        Motion { start: self.now, length, pause: Duration::ZERO }
    }

    /// An animation that usually takes `millis`.
    pub fn animate(&mut self, millis: u64) -> Motion {
        let millis = self.dice.as_mut().map_or(millis, |dice| dice.u64(millis / 2..=millis * 2));
        let motion = self.stoppable(Duration::from_millis(if self.instant { 0 } else { millis }));
        self.moving_until = self.moving_until.max(motion.end());
        motion
    }

    /// A change of page, which may stall on its way.
    pub fn transition(&mut self) -> Motion {
        let motion = Motion { pause: self.sometimes(4, 50..400), ..self.animate(350) };
        self.moving_until = self.moving_until.max(motion.end());
        motion
    }

    /// How long an app takes to react to a touch.
    pub fn response(&mut self) -> Duration {
        self.sometimes(1, 0..120).max(self.sometimes(5, 120..1200))
    }

    pub fn loading(&mut self) -> Loading {
        let spinner = self.dice.as_mut().is_some_and(fastrand::Rng::bool);
        Loading { until: self.now + self.sometimes(5, 400..1500), spinner }
    }
}
