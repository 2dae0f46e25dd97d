//! Routes: several steps in one call, and the one rule that says when a route must stop.

use std::fmt;

use ios_policy::SafeText;
use ios_screen::Tier;
use serde::Serialize;

use super::code::Code;
use super::element::ElementInfo;
use super::failure::Failure;
use super::outcome::Effect;
pub use super::step::Step;

/// The most steps that a route may have.
pub const MAX_STEPS: usize = 50;

/// What came of a step, as far as the guard cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Played {
    /// Its effect, or why it failed.
    pub result: Result<Effect, Code>,
    /// Whether it brought up an alert.
    pub raised_alert: bool,
    /// Whether it answered or checked an alert that was already up.
    pub addressed_alert: bool,
}

/// Why a route stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// A step failed.
    Failed,
    /// The policy stopped a step.
    Refused,
    /// An alert came up that the next step does not deal with.
    UnexpectedAlert,
    /// A step moved nothing.
    NoChange,
}

/// Whether a route must stop after `played`, given whether what comes next deals with an alert.
pub fn guard(played: Played, next_addresses_alert: bool) -> Option<Stop> {
    match played.result {
        Err(code) if code.is_refusal() => Some(Stop::Refused),
        Err(_) => Some(Stop::Failed),
        Ok(_) if played.raised_alert && !next_addresses_alert => Some(Stop::UnexpectedAlert),
        Ok(Effect::NoChange) => Some(Stop::NoChange),
        Ok(_) => None,
    }
}

/// How many turns a model that knew these steps beforehand would need, its closing claim included.
pub fn simulate_turns(steps: &[Played]) -> usize {
    let stops_after = |(index, played): &(usize, &Played)| {
        guard(**played, steps.get(index + 1).is_some_and(|next| next.addressed_alert)).is_some()
    };
    1 + steps.iter().enumerate().filter(stops_after).count()
}

/// A step of a route that ran.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StepReport {
    /// What it did, or why it failed.
    pub summary: SafeText,
    /// What came of it.
    pub played: Played,
    /// The element that it was about.
    pub subject: Option<ElementInfo>,
    /// How that was found.
    pub tier: Option<Tier>,
    /// The page or dialog that it led to, if another came up.
    pub page: Option<SafeText>,
}

/// A route's result. Its `Display` is one line a step, then the last screen.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RouteReport {
    /// The steps that ran.
    pub steps: Vec<StepReport>,
    /// How many steps did not run.
    pub skipped: usize,
    /// Why the route stopped short or failed.
    pub stop: Option<Stop>,
    /// The failure of the last step that ran, without its screen.
    pub failure: Option<Failure>,
    /// The last screen: whole, or what changed since the last reply.
    pub screen: SafeText,
    /// The elements in view on it.
    pub elements: Vec<ElementInfo>,
}

impl RouteReport {
    /// Whether every step ran and none failed.
    pub fn is_complete(&self) -> bool {
        self.stop.is_none()
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Failed => "a step failed",
            Self::Refused => "a step was refused",
            Self::UnexpectedAlert => "an alert came up",
            Self::NoChange => "a step moved nothing",
        })
    }
}

impl fmt::Display for RouteReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines: Vec<String> =
            self.steps.iter().zip(1..).map(|(step, number)| format!("{number}. {}", step.summary)).collect();
        let (first, last) = (self.steps.len() + 1, self.steps.len() + self.skipped);
        match self.stop {
            Some(stop) if first == last => lines.push(format!("step {first} did not run: {stop}")),
            Some(stop) if first < last => lines.push(format!("steps {first} to {last} did not run: {stop}")),
            _ => {}
        }
        lines.push(self.screen.to_string());
        f.write_str(lines.join("\n").trim_end())
    }
}
