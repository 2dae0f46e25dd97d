//! One thing to do or to check.

use std::fmt;
use std::time::Duration;

use ios_screen::{Check, Query, Target};

use super::action::Action;

/// One step of a route.
#[derive(Debug, Clone)]
pub enum Step {
    /// Does something.
    Act(Action),
    /// Checks something.
    Expect(Expectation),
}

/// Something that should hold on the screen. Only what a person can see counts.
#[derive(Debug, Clone)]
pub struct Expectation {
    /// What it is about. For presence, absence and counts, text need only be part of what an element says.
    pub target: Target,
    /// What should be true of that.
    pub check: Check,
    /// How long it may take to become true.
    pub timeout: Duration,
}

impl Expectation {
    /// An expectation that has two seconds to come true.
    pub fn new(target: impl Into<Target>, check: Check) -> Self {
        Self { target: target.into(), check, timeout: Duration::from_secs(2) }
    }

    /// Sets how long it has.
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The question that it puts to each screen.
    pub fn query(&self) -> Query<'_> {
        Query { target: &self.target, check: &self.check }
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}

impl From<Expectation> for Step {
    fn from(expectation: Expectation) -> Self {
        Self::Expect(expectation)
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.query().fmt(f)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Act(action) => action.fmt(f),
            Self::Expect(expectation) => expectation.fmt(f),
        }
    }
}
