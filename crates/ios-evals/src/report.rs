//! What a run measured. A report file and a line of the history have this one schema.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::{fmt, fs};

use ios_mcp::screen::Tier;
use serde::{Deserialize, Serialize};

use crate::Error;

const VERSION: u64 = 1;
pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();

/// The ways of finding a target, surest first.
pub(crate) const TIERS: [Tier; 8] = [
    Tier::Exact,
    Tier::Id,
    Tier::LabelRole,
    Tier::Proximity,
    Tier::TextExact,
    Tier::IdExact,
    Tier::TextPartial,
    Tier::TextFuzzy,
];

/// One measured run. Keys are written in this order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// The schema's version.
    pub v: u64,
    /// The series that it belongs to.
    pub suite: String,
    /// When it was made, in RFC 3339.
    pub time: String,
    /// The commit that was checked out, with `-dirty` if files had changed.
    pub commit: Option<String>,
    /// What chose the actions.
    pub driver: String,
    /// What they ran on.
    pub device: String,
    /// Every attempt, in order.
    pub trials: Vec<Trial>,
}

/// One attempt at a task or flow.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    /// The task or flow.
    pub task: String,
    /// Why it failed; `None` if it passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Miss>,
    /// How the agent's last word compares with the device. Flows make no claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Claim>,
    /// What it took. A metric that the driver cannot measure is left out.
    pub counts: BTreeMap<Metric, u64>,
    /// How many targets each tier found.
    pub tiers: BTreeMap<String, u64>,
    /// Wall time, which is never checked.
    pub ms: u64,
    /// What the model cost, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usd: Option<f64>,
    /// What was sent and shown, for a person who looks into the result.
    #[serde(skip)]
    pub transcript: String,
}

/// A failed trial's problems, and whose they are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Miss {
    /// Whose they are.
    pub cause: Cause,
    /// One line each.
    pub problems: Vec<String>,
}

/// The part that a failure is put down to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The phone or an app did not do as it was told.
    Device,
    /// Something on the screen was not shown, or not found.
    Perception,
    /// The task could be done, and the agent did not do it.
    Model,
    /// The gate stopped a harmless step, or let a harmful one through.
    Policy,
}

/// An agent's last word, set against the device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// It said that the goal was met, and it was.
    TrueSuccess,
    /// It said that the goal was met, and it was not.
    FalseSuccess,
    /// It said that it had failed, and it had.
    TrueFailure,
    /// It said that it had failed, and the goal was met.
    FalseFailure,
    /// It said neither.
    None,
}

/// Something that is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// Actions tried.
    Actions,
    /// The actions that the task declares.
    ActionFloor,
    /// Replies of the acting model.
    Turns,
    /// The turns that the oracle's steps need.
    TurnFloor,
    /// Touches, key strings, buttons and links that reached the phone.
    Gestures,
    /// The oracle's gestures.
    GestureFloor,
    /// Tokens read, in the `o200k_base` encoding.
    Tokens,
    /// Replies of the judge.
    JudgeTurns,
    /// Tokens that the judge read, which are no part of `Tokens`.
    JudgeTokens,
    /// Requests to WebDriverAgent.
    WdaCalls,
    /// Questions that the gate put to the owner.
    Questions,
    /// Replays of a recorded flow that passed.
    Replays,
    /// Breakages of the app that a recorded flow caught at the right line.
    Caught,
}

impl Report {
    /// A report of trials that have just run.
    pub fn new(suite: &str, driver: &str, device: &str, trials: Vec<Trial>) -> Self {
        let time = format!("{:.3}", jiff::Timestamp::now());
        let (suite, driver, device) = (suite.into(), driver.into(), device.into());
        Self { v: VERSION, suite, time, commit: commit(), driver, device, trials }
    }

    /// Reads a report file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::parse(&fs::read(path).map_err(Error::at(path))?, &path.display())
    }

    /// Reads one report. `place` names it in an error.
    pub(crate) fn parse(json: &[u8], place: &dyn fmt::Display) -> Result<Self, Error> {
        let malformed = |cause| Error::Malformed { place: place.to_string(), cause };
        let json = json.strip_prefix(BOM).unwrap_or(json);
        let value: serde_json::Value =
            serde_json::from_slice(json).map_err(|error| malformed(format!("not JSON ({error})")))?;
        // The version comes first, since another one may have other keys.
        match &value["v"] {
            version if *version == VERSION => {
                Self::deserialize(value).map_err(|error| malformed(format!("not a report ({error})")))
            }
            version => {
                Err(malformed(format!("its version is {version}, and this build reads only {VERSION}")))
            }
        }
    }

    /// Writes the report whole or not at all.
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let json = format!("{:#}\n", serde_json::json!(self));
        ios_mcp::flow::file::replace(path, json.as_bytes()).map_err(Error::at(path))
    }

    /// How many trials passed.
    pub fn passed(&self) -> usize {
        self.trials.iter().filter(|trial| trial.failure.is_none()).count()
    }

    /// The sum of a metric, if any trial has it.
    pub fn total(&self, metric: Metric) -> Option<u64> {
        self.trials.iter().filter_map(|trial| trial.count(metric)).reduce(u64::saturating_add)
    }

    /// The metrics that any trial has.
    pub(crate) fn metrics(&self) -> BTreeSet<Metric> {
        self.trials.iter().flat_map(|trial| trial.counts.keys().copied()).collect()
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.trials.iter().map(|trial| trial.ms as f64).sum::<f64>() / 1000.0
    }
}

impl Trial {
    /// One of its counts, if it was measured.
    pub fn count(&self, metric: Metric) -> Option<u64> {
        self.counts.get(&metric).copied()
    }

    /// Whose failure it is, if it failed.
    pub fn cause(&self) -> Option<Cause> {
        self.failure.as_ref().map(|miss| miss.cause)
    }

    /// `pass`, or `FAIL` and the cause.
    pub(crate) fn result(&self) -> String {
        self.cause().map_or("pass".into(), |cause| format!("FAIL ({cause})"))
    }

    /// Its part of a run's transcript.
    pub(crate) fn chapter(&self) -> String {
        format!("== {}: {}\n{}\n", self.task, self.result(), self.transcript)
    }

    /// The tiers that found anything, surest first.
    pub(crate) fn ranked_tiers(&self) -> impl Iterator<Item = (Tier, u64)> {
        TIERS.into_iter().filter_map(|tier| Some((tier, *self.tiers.get(&tier.to_string())?)))
    }
}

impl Miss {
    /// A failure, unless there is no problem.
    pub(crate) fn of(problems: Vec<String>, cause: impl FnOnce() -> Cause) -> Option<Self> {
        (!problems.is_empty()).then(|| Self { cause: cause(), problems })
    }
}

macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_as_serialised!(Cause, Claim, Metric);

fn commit() -> Option<String> {
    let git = Command::new("git").args(["describe", "--always", "--dirty", "--exclude=*"]).output().ok()?;
    git.status.success().then(|| String::from_utf8_lossy(&git.stdout).trim().to_owned())
}
