//! What a step that succeeded reports.

use std::fmt;

use ios_policy::SafeText;
use ios_screen::{Element, Screen, Tier};
use serde::{Deserialize, Serialize};

use crate::Step;
use crate::batch::Played;
use crate::phases::Phases;

/// What a step was seen to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Another page, app or alert is showing.
    NewScreen,
    /// The same page shows something else.
    Changed,
    /// The gesture was sent, and nothing moved.
    NoChange,
    /// Nothing had to be done, or an expectation held.
    AlreadySo,
    /// The device reported it done, and it is not of a kind that a screen shows.
    Unseen,
}

/// A step that succeeded. Its `Display` is the reply that a model reads.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// What was done, in one line.
    pub summary: SafeText,
    /// What came of it.
    pub effect: Effect,
    /// How the target was found.
    pub tier: Option<Tier>,
    /// A new screen whole, or what changed since the last reply; may be empty.
    pub screen: SafeText,
    /// Where the time went.
    pub phases: Phases,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.summary, self.screen).trim_end())
    }
}

/// Watches a session's steps, to record or judge them.
pub trait Observer: Send + Sync {
    /// Called after each action and expectation, failed ones included.
    fn step(&self, event: &StepEvent<'_>);
}

/// One finished step. Its screens hold no secret, but pass their text through
/// [`Session::redact`](crate::Session::redact) before showing or storing it.
#[derive(Debug)]
pub struct StepEvent<'a> {
    /// What was asked.
    pub step: &'a Step,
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

/// What a verb says of its own success.
#[derive(Debug)]
pub(crate) struct Done {
    pub summary: String,
    /// `None` leaves it to a comparison of the screens.
    pub effect: Option<Effect>,
}

impl Done {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), effect: None }
    }

    pub fn with(effect: Effect, summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), effect: Some(effect) }
    }
}
