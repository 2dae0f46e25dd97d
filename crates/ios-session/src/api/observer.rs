//! Being told of each step.

use std::time::Duration;

use ios_policy::{SafeText, Stated};
use ios_screen::{Element, Screen, Tier};

use super::batch::Played;
use super::step::Step;

/// Watches a session's steps, to record or judge them.
pub trait Observer: Send + Sync {
    /// Called after each action and expectation, failed ones included.
    fn step(&self, event: &StepEvent<'_>);

    /// How long this step should wait before it starts. After a wait the screen is read, and this is asked again.
    fn wait_before(&self, _step: &Step) -> Duration {
        Duration::ZERO
    }
}

/// One finished step. Its screens hold no secret, but pass their text through
/// [`Session::redact`](crate::Session::redact) before showing or storing it.
#[derive(Debug)]
pub struct StepEvent<'a> {
    /// What was asked.
    pub step: &'a Step,
    /// What the caller said that it does.
    pub stated: Option<Stated>,
    /// What it did, or why it failed, in one line.
    pub summary: &'a SafeText,
    /// What came of it.
    pub played: Played,
    /// How the target was found.
    pub tier: Option<Tier>,
    /// The element acted on, and the screen that it was found on.
    pub subject: Option<(&'a Element, &'a Screen)>,
    /// The screen before the step, unless it is a blocked app's.
    pub before: Option<&'a Screen>,
    /// The screen after the step, unless it is a blocked app's.
    pub after: Option<&'a Screen>,
}
