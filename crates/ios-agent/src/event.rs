//! What a front end can watch.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ios_mcp::SafeText;

use crate::{Counters, Finding, Report, StepRecord, Usage, lock};

/// Something that happened in a run. Watching changes nothing, and all text is safe to print.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A run began, with this goal.
    Started(SafeText),
    /// The whole digest of the screen as it now stands.
    Screen(SafeText),
    /// A model is being asked for its next reply.
    TurnStarted {
        /// Counted from 1 in each run.
        turn: u32,
        /// The model's name.
        model: String,
    },
    /// The checks hold, and the judge is being asked. [`Event::TurnEnded`] follows.
    Judging {
        /// The judge's name.
        model: String,
    },
    /// A piece of the model's reasoning.
    Reasoning(SafeText),
    /// A piece of what the model says.
    Text(SafeText),
    /// The attempt failed, and its pieces so far are void.
    Retrying {
        /// What went wrong.
        cause: SafeText,
        /// How long until the next attempt.
        wait: Duration,
    },
    /// No reply will come: the model is `unavailable`, or the request was `rejected` or `declined`.
    TurnFailed(&'static str),
    /// The model's reply is complete, or will not come.
    TurnEnded {
        /// Its tokens, if it came and they were counted.
        usage: Option<Usage>,
    },
    /// The model asked for these steps, which are about to run.
    Planned(Vec<SafeText>),
    /// A step ended.
    Step(StepRecord),
    /// Something else worth a line: a search, a call sent back, steps skipped, a change of model.
    Note(SafeText),
    /// A person's message was given to the model.
    Steered(SafeText),
    /// A claim of success did not stand, for these reasons, and went back to the model.
    ClaimRejected(Vec<Finding>),
    /// The run's counters changed.
    Counters(Counters),
    /// The run ended.
    Finished(Box<Report>),
}

type Watcher = Box<dyn Fn(&Event) + Send>;

/// Everyone who watches an agent.
#[derive(Clone, Default)]
pub(crate) struct Watchers(Arc<Mutex<Vec<Watcher>>>);

impl Watchers {
    pub fn add(&self, watcher: Watcher) {
        lock(&self.0).push(watcher);
    }

    pub fn tell(&self, event: Event) {
        lock(&self.0).iter().for_each(|watcher| watcher(&event));
    }
}
