//! What came of a run, as data and as text. Whatever came from a screen or a variable is redacted already.

mod html;
mod junit;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ios_session::device::DeviceInfo;
use ios_session::screen::one_line;
use ios_session::{Code, Failure, SafeText, Session};

pub(crate) use self::html::PAGE_POLICY;
use crate::{Flow, Place, Resume};

/// What came of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It was done.
    Passed,
    /// Its condition was false, it was optional and failed, or it comes before the resume point.
    Skipped,
    /// It failed.
    Failed,
}

/// One step that was reached.
#[derive(Debug, Clone)]
pub struct StepRecord {
    /// Where it is written.
    pub place: Place,
    /// How many blocks and includes it is inside.
    pub depth: usize,
    /// Its label, or its command as written.
    pub title: SafeText,
    /// What came of it.
    pub status: Status,
    /// How long it took, with the steps inside it.
    pub duration: Duration,
    /// What it did, and what its scripts logged.
    pub notes: Vec<SafeText>,
    /// What a reader should know although it did not fail.
    pub warnings: Vec<SafeText>,
    /// The new screen, or what changed on it.
    pub change: Option<SafeText>,
    pub(crate) picture: Option<Vec<u8>>,
    pub(crate) diff: Option<Vec<u8>>,
}

impl StepRecord {
    pub(crate) fn new(place: Place, depth: usize, title: SafeText) -> Self {
        let (status, duration) = (Status::Failed, Duration::ZERO);
        Self {
            place,
            depth,
            title,
            status,
            duration,
            notes: Vec::new(),
            warnings: Vec::new(),
            change: None,
            picture: None,
            diff: None,
        }
    }
}

/// Why a flow stopped.
#[derive(Debug, Clone)]
pub struct FlowFailure {
    /// The blocks and includes that led to the step, outermost first, then the step.
    pub chain: Vec<Place>,
    /// The step's label, or its command as written.
    pub step: SafeText,
    /// What was expected, what happened, the crash report if any, and the screen.
    pub cause: Failure,
    /// The texts and ids on the screen that are most like the one sought.
    pub nearest: Vec<SafeText>,
    /// Where to go on from.
    pub resume: Option<Resume>,
    /// The shell command that does so.
    pub command: Option<String>,
}

impl FlowFailure {
    /// Where the failed step is written.
    pub fn place(&self) -> Place {
        self.chain.last().cloned().unwrap_or_else(|| Place { file: Path::new("").into(), line: 0 })
    }
}

impl fmt::Display for FlowFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.step)?;
        self.chain.iter().rev().skip(1).try_for_each(|place| write!(f, "\n  from {place}"))?;
        let Failure { code, message, hint, waited, screen, .. } = &self.cause;
        write!(f, "\n{code}: {message}")?;
        // The session's hint for a missed element speaks of refs, which a flow does not have.
        let is_miss = matches!(code, Code::ElementNotFound | Code::ElementStale | Code::ElementAmbiguous);
        if self.nearest.is_empty() && !hint.is_empty() && !is_miss {
            write!(f, "\n{hint}")?;
        }
        waited.iter().try_for_each(|log| write!(f, "\n{log}"))?;
        self.nearest.iter().try_for_each(|candidate| write!(f, "\nnearest: {candidate}"))?;
        if !screen.is_empty() {
            write!(f, "\nscreen:\n{}", indented(screen))?;
        }
        self.command.iter().try_for_each(|command| write!(f, "\nresume: {command}"))
    }
}

/// One run of a flow.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// The steps in the order in which they began.
    pub steps: Vec<StepRecord>,
    /// Why it stopped, if it did.
    pub failure: Option<FlowFailure>,
    /// How long it took.
    pub duration: Duration,
}

/// What came of a flow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It passed at once.
    Passed,
    /// It failed, then passed on a retry.
    Flaky,
    /// It failed every time.
    Failed,
    /// The run ended before its turn.
    NotRun,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Flaky => "flaky",
            Self::Failed => "failed",
            Self::NotRun => "not run",
        })
    }
}

/// A flow's runs. Its `Display` is the verdict, the warnings, and each failure.
#[derive(Debug, Clone)]
pub struct FlowReport {
    /// The flow's name.
    pub name: String,
    /// Its file.
    pub file: Arc<Path>,
    /// Where it ran.
    pub device: Option<DeviceInfo>,
    /// Each run, the last one deciding.
    pub attempts: Vec<Attempt>,
    /// The header's `properties`, and its tags.
    properties: Vec<(String, String)>,
}

impl FlowReport {
    pub(crate) fn of(flow: &Flow, device: Option<DeviceInfo>) -> Self {
        let mut properties = flow.properties.0.clone();
        properties.extend((!flow.tags.is_empty()).then(|| ("tags".into(), flow.tags.join(", "))));
        Self { name: one_line(&flow.name), file: flow.file.clone(), device, attempts: Vec::new(), properties }
    }

    /// Redacts it all again, since a value may have been shown before it was known to be a password.
    pub(crate) fn redact_again(&mut self, session: &Session) {
        let redact = |text: &mut SafeText| *text = session.redact_reply(text);
        for Attempt { steps, failure, .. } in &mut self.attempts {
            for StepRecord { title, notes, warnings, change, .. } in steps {
                [title].into_iter().chain(notes).chain(warnings).chain(change).for_each(redact);
            }
            if let Some(FlowFailure { step, nearest, cause, .. }) = failure {
                let Failure { message, hint, waited, screen, .. } = cause;
                [step, message, hint, screen].into_iter().chain(nearest).for_each(redact);
                waited.iter_mut().flat_map(|log| &mut log.saw).for_each(|seen| redact(&mut seen.what));
            }
        }
    }

    /// What came of it.
    pub fn verdict(&self) -> Verdict {
        match (self.attempts.len(), self.failure()) {
            (0, _) => Verdict::NotRun,
            (_, Some(_)) => Verdict::Failed,
            (1, None) => Verdict::Passed,
            (_, None) => Verdict::Flaky,
        }
    }

    /// Whether its last run passed.
    pub fn passed(&self) -> bool {
        matches!(self.verdict(), Verdict::Passed | Verdict::Flaky)
    }

    /// Why its last run stopped.
    pub fn failure(&self) -> Option<&FlowFailure> {
        self.attempts.last()?.failure.as_ref()
    }

    /// How long all its runs took.
    pub fn duration(&self) -> Duration {
        self.attempts.iter().map(|attempt| attempt.duration).sum()
    }

    /// The last run's warnings, each once, with its place.
    pub fn warnings(&self) -> Vec<String> {
        let steps = self.attempts.last().into_iter().flat_map(|attempt| &attempt.steps);
        let all =
            steps.flat_map(|step| step.warnings.iter().map(|warning| format!("{}: {warning}", step.place)));
        let mut seen = std::collections::HashSet::new();
        all.filter(|warning| seen.insert(warning.clone())).collect()
    }

    /// The device by name and kind, so that the virtual iPhone is never taken for a real one.
    fn device_name(&self) -> String {
        self.device
            .as_ref()
            .map(|device| format!("{} ({})", one_line(&device.name), device.kind))
            .unwrap_or_default()
    }
}

impl fmt::Display for FlowReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.verdict(), self.name)?;
        let Some((last, earlier)) = self.attempts.split_last() else { return Ok(()) };
        let steps = count(last.steps.len(), "step");
        write!(f, ": {steps} in {} on {}", seconds(self.duration()), self.device_name())?;
        for (failure, number) in earlier.iter().filter_map(|attempt| attempt.failure.as_ref()).zip(1..) {
            write!(
                f,
                "\n  attempt {number} failed at {}: {}",
                failure.place(),
                one_line(&failure.cause.message)
            )?;
        }
        self.warnings().iter().try_for_each(|warning| write!(f, "\n  warning: {warning}"))?;
        last.failure.iter().try_for_each(|failure| write!(f, "\n{}", indented(&failure.to_string())))
    }
}

/// A suite's flows, in the order in which they were planned. Its `Display` is one line of totals.
#[derive(Debug, Clone)]
pub struct SuiteReport {
    /// Each flow.
    pub flows: Vec<FlowReport>,
    /// How long the whole run took.
    pub duration: Duration,
}

impl SuiteReport {
    /// Whether every flow ran and passed.
    pub fn passed(&self) -> bool {
        self.flows.iter().all(FlowReport::passed)
    }

    fn total(&self, verdict: Verdict) -> usize {
        self.flows.iter().filter(|flow| flow.verdict() == verdict).count()
    }
}

impl fmt::Display for SuiteReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} passed", count(self.flows.len(), "flow"), self.total(Verdict::Passed))?;
        for verdict in [Verdict::Flaky, Verdict::Failed, Verdict::NotRun] {
            if let total @ 1.. = self.total(verdict) {
                write!(f, ", {total} {verdict}")?;
            }
        }
        write!(f, ", in {}", seconds(self.duration))
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn seconds(duration: Duration) -> String {
    format!("{:.1} s", duration.as_secs_f64())
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}
