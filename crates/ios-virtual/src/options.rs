//! What the device charges for a call, and how long its apps take.

use std::time::Duration;

/// How a phone behaves in time. The default adds no device delay and has fixed animations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// What WebDriverAgent's own work takes.
    pub costs: Costs,
    /// What the apps' responses and animations take.
    pub timing: Timing,
}

/// Simulated delays of WebDriverAgent's calls, fitted to published measurements.
///
/// Playing a gesture and typing take the time that the request asks for, under any costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Costs {
    pub(crate) request: Duration,
    pub(crate) snapshot: Duration,
    pub(crate) snapshot_per_node: Duration,
    pub(crate) visibility_per_node: Duration,
    pub(crate) attribute_per_node: Duration,
    pub(crate) event: Duration,
    pub(crate) screenshot: Duration,
    pub(crate) launch: Duration,
    /// How long an app that has left the front is still the one that is read.
    pub(crate) lingering: Duration,
}

impl Costs {
    /// Every call is free.
    pub fn none() -> Self {
        Self::default()
    }

    /// A simulator: a lean read takes 13 ms and 0.22 ms a node, and a full one 2 ms a node more.
    pub fn simulator() -> Self {
        Self {
            request: Duration::from_millis(2),
            snapshot: Duration::from_millis(11),
            snapshot_per_node: Duration::from_micros(220),
            visibility_per_node: Duration::from_micros(1500),
            attribute_per_node: Duration::from_micros(500),
            event: Duration::from_millis(250),
            screenshot: Duration::from_millis(100),
            launch: Duration::from_millis(1000),
            lingering: Duration::ZERO,
        }
    }

    /// An iPhone: `visible` takes 9 ms a node, and a minute if it is asked of an app that has just left the front.
    pub fn phone() -> Self {
        Self {
            request: Duration::from_millis(6),
            snapshot: Duration::from_millis(80),
            snapshot_per_node: Duration::from_micros(700),
            visibility_per_node: Duration::from_millis(9),
            screenshot: Duration::from_millis(150),
            lingering: Duration::from_millis(550),
            ..Self::simulator()
        }
    }

    /// A slow phone, where the snapshot itself is dear and a lean read saves only half.
    pub fn heavy() -> Self {
        Self {
            request: Duration::from_millis(6),
            snapshot_per_node: Duration::from_micros(2450),
            visibility_per_node: Duration::from_micros(2000),
            screenshot: Duration::from_millis(170),
            ..Self::simulator()
        }
    }

    pub(crate) fn snapshot_of(&self, nodes: u32) -> Duration {
        self.snapshot + self.snapshot_per_node * nodes
    }
}

/// How long apps take to respond and to animate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    pub(crate) seed: Option<u64>,
}

impl Timing {
    /// Apps respond at once, and animations have iOS's usual lengths.
    pub fn fixed() -> Self {
        Self::default()
    }

    /// Seeded animation lengths, responses up to 1.2 s late, pauses of up to 0.4 s inside a
    /// transition, and pages that stay empty or behind a spinner for up to 1.5 s.
    pub fn random(seed: u64) -> Self {
        Self { seed: Some(seed) }
    }
}
