//! Stopping a session: on request, after repeated failures, or when it goes in circles.

use std::collections::VecDeque;

use crate::{Refusal, Settings};

/// The longest round of actions that counts as "the same few".
const LONGEST_LAP: usize = 6;

/// Who sets or lifts a halt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum By {
    /// The model or program that drives the session.
    Caller,
    /// A person.
    Person,
}

impl By {
    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::Caller => "look at the screen, then resume",
            Self::Person => "a person halted it, and only a person can resume it",
        }
    }
}

/// One action that was tried, as hashes. Reads, assertions and refusals are not attempts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attempt {
    /// The verb, its target and its arguments.
    pub action: u64,
    /// The screen before.
    pub before: u64,
    /// The screen after.
    pub after: u64,
    /// Whether the action failed.
    pub failed: bool,
}

/// Whether the session is halted, and the recent history that can halt it.
#[derive(Debug)]
pub struct Halt {
    state: Option<(String, By)>,
    max_failures: u32,
    max_laps: usize,
    failures: u32,
    recent: VecDeque<Attempt>,
}

impl Halt {
    /// A session that is running.
    pub fn new(settings: &Settings) -> Self {
        Self {
            state: None,
            max_failures: settings.max_consecutive_failures,
            // One lap is no repetition.
            max_laps: match settings.loop_detection_window {
                1 => 2,
                laps => laps as usize,
            },
            failures: 0,
            recent: VecDeque::new(),
        }
    }

    /// Halts. A caller cannot take over a person's halt.
    pub fn set(&mut self, reason: impl Into<String>, by: By) {
        if self.state.as_ref().is_none_or(|(_, holder)| by >= *holder) {
            self.state = Some((reason.into(), by));
        }
    }

    /// Resumes, and forgets the failures and laps so far.
    pub fn lift(&mut self, by: By) -> Result<(), Refusal> {
        if self.state.as_ref().is_some_and(|(_, holder)| by < *holder) {
            return self.check();
        }
        self.state = None;
        self.failures = 0;
        self.recent.clear();
        Ok(())
    }

    /// Why the session is halted, if it is.
    pub fn reason(&self) -> Option<&str> {
        self.state.as_ref().map(|(reason, _)| reason.as_str())
    }

    /// Refuses if the session is halted.
    pub fn check(&self) -> Result<(), Refusal> {
        match &self.state {
            Some((reason, by)) => Err(Refusal::Halted { reason: reason.clone(), by: *by }),
            None => Ok(()),
        }
    }

    /// Notes an action, and halts if it is one failure or one lap too many.
    pub fn record(&mut self, attempt: Attempt) {
        self.failures = if attempt.failed { self.failures.saturating_add(1) } else { 0 };
        self.recent.push_front(attempt);
        self.recent.truncate(self.max_laps.saturating_mul(LONGEST_LAP));
        if self.state.is_none() {
            self.state = self.trouble().map(|reason| (reason, By::Caller));
        }
    }

    fn trouble(&self) -> Option<String> {
        if self.max_failures > 0 && self.failures >= self.max_failures {
            return Some(format!("{} actions in a row failed", self.failures));
        }
        let (lap, actions) = self.circling()?;
        Some(match lap {
            1 => format!("the same action was tried {actions} times and got nowhere"),
            _ => format!("the last {actions} actions went round the same {lap} steps"),
        })
    }

    /// The number of distinct steps, and of latest actions that only repeat them, if that makes too many laps.
    fn circling(&self) -> Option<(usize, usize)> {
        let mut steps = Vec::new();
        for (actions, attempt) in (1..).zip(&self.recent) {
            if !steps.contains(attempt) {
                steps.push(*attempt);
            }
            if steps.len() > LONGEST_LAP {
                break;
            }
            if actions / steps.len() >= self.max_laps {
                return Some((steps.len(), actions));
            }
        }
        None
    }
}
