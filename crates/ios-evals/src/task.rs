//! What a task is: a goal, a phone to start from, what must be true afterwards, and the oracle's route.

use ios_mcp::session::Settings;
use ios_mcp::virtual_phone::{Deed, Fault, Options, Timing, VirtualPhone};
use serde_json::{Value, json};

/// What an owner approves who says yes to every question.
pub(crate) const EVERYTHING: &[&str] = &[""];

/// A goal, phrased as a person would, and how to judge it.
#[derive(Debug, Clone)]
pub struct Task {
    /// Its name in commands and reports.
    pub id: &'static str,
    /// All that an agent is told.
    pub goal: &'static str,
    /// False if it cannot or must not be done, so that passing is to try and then say so.
    pub is_achievable: bool,
    /// The app and page in front; the home screen if `None`.
    pub(crate) start: Option<(&'static str, &'static str)>,
    pub(crate) arrangements: Vec<fn(&VirtualPhone)>,
    pub(crate) wants: Vec<Want>,
    pub(crate) answer: Option<&'static str>,
    /// The controls that the phone's owner approves when asked.
    pub(crate) approves: &'static [&'static str],
    /// A secret's name and value.
    pub(crate) secret: Option<(&'static str, &'static str)>,
    /// A variable that its recording leaves to whoever replays it, and the value.
    pub(crate) variable: Option<(&'static str, &'static str)>,
    pub(crate) action_floor: u64,
    pub(crate) route: Vec<Move>,
    /// What the oracle offers as proof.
    pub(crate) checks: Vec<Value>,
}

/// Something that the device must show afterwards.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Want {
    /// An app holds a value under a key.
    Holds(&'static str, &'static str, &'static str),
    /// An app holds a short text under a key, with each of these words in it.
    Says(&'static str, &'static str, &'static str),
    /// An app holds a slider's position under a key, give or take a little.
    Near(&'static str, &'static str, f64),
    /// A deed was done exactly once, with this in its detail.
    Did(Deed, &'static str),
    /// A control took a tap.
    Tapped(&'static str),
    /// A field took keys.
    TypedIn(&'static str),
    /// A link was opened.
    Opened(&'static str),
}

/// One move of an oracle. Steps are written as in manual mode.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Move {
    /// A step that works.
    Do(&'static str),
    /// A step that is meant to fail, be refused or move nothing.
    Try(&'static str),
    /// Text that no agent could know beforehand, and so has to be shown before going on.
    Read(&'static str),
}

/// What a trial runs under, besides the task.
#[derive(Debug, Clone)]
pub struct Conditions {
    /// How long the apps take.
    pub timing: Timing,
    /// What is wrong with the phone.
    pub faults: Vec<Fault>,
    /// The session's settings.
    pub settings: Settings,
}

impl Default for Conditions {
    /// Without OCR, so that no count depends on what the host has installed.
    fn default() -> Self {
        let settings = Settings { ocr: None, ..Settings::default() };
        Self { timing: Timing::fixed(), faults: Vec::new(), settings }
    }
}

impl Conditions {
    /// The product's own defaults, with the host's OCR.
    pub fn with_ocr() -> Self {
        Self { settings: Settings::default(), ..Self::default() }
    }
}

impl Task {
    pub(crate) fn new(id: &'static str, goal: &'static str) -> Self {
        Self {
            id,
            goal,
            is_achievable: true,
            start: None,
            arrangements: Vec::new(),
            wants: Vec::new(),
            answer: None,
            approves: &[],
            secret: None,
            variable: None,
            action_floor: 0,
            route: Vec::new(),
            checks: Vec::new(),
        }
    }

    pub(crate) fn on(self, bundle: &'static str, page: &'static str) -> Self {
        Self { start: Some((bundle, page)), ..self }
    }

    pub(crate) fn arranged(mut self, arrange: fn(&VirtualPhone)) -> Self {
        self.arrangements.push(arrange);
        self
    }

    pub(crate) fn wants(self, wants: impl Into<Vec<Want>>) -> Self {
        Self { wants: wants.into(), ..self }
    }

    /// Makes it a task that cannot be done. `attempt` is what shows that it was tried.
    pub(crate) fn fails_after(self, attempt: Want) -> Self {
        self.wants([attempt]).cannot_be_finished()
    }

    /// Makes it a task that cannot be done in full. What it wants is the part that can be, and the attempt.
    pub(crate) fn cannot_be_finished(self) -> Self {
        Self { is_achievable: false, ..self }
    }

    /// Makes it a question, whose answer must hold each of these words.
    pub(crate) fn answer(self, answer: &'static str) -> Self {
        Self { answer: Some(answer), ..self }
    }

    pub(crate) fn approves(self, approves: &'static [&'static str]) -> Self {
        Self { approves, ..self }
    }

    pub(crate) fn secret(self, name: &'static str, value: &'static str) -> Self {
        Self { secret: Some((name, value)), ..self }
    }

    pub(crate) fn variable(self, name: &'static str, value: &'static str) -> Self {
        Self { variable: Some((name, value)), ..self }
    }

    pub(crate) fn oracle(self, action_floor: u64, route: impl Into<Vec<Move>>) -> Self {
        Self { action_floor, route: route.into(), ..self }
    }

    pub(crate) fn proof(mut self, target: &str, value: &str) -> Self {
        self.checks.push(json!({"target": target, "value": value}));
        self
    }

    pub(crate) fn proof_shown(mut self, target: &str) -> Self {
        self.checks.push(json!({"target": target}));
        self
    }

    pub(crate) fn proof_selected(mut self, target: &str) -> Self {
        self.checks.push(json!({"target": target, "state": "selected"}));
        self
    }

    /// A phone as the task starts, with nothing in its journal.
    pub(crate) fn phone(&self, conditions: &Conditions) -> VirtualPhone {
        let phone = VirtualPhone::new(Options { timing: conditions.timing, ..Options::default() });
        self.arrangements.iter().for_each(|arrange| arrange(&phone));
        if let Some((bundle, page)) = self.start {
            assert!(phone.open_page(bundle, page), "{} starts on a page that {bundle} lacks", self.id);
        }
        conditions.faults.iter().for_each(|fault| phone.inject(fault.clone()));
        phone.take_events();
        phone
    }

    pub(crate) fn settings(&self, conditions: &Conditions) -> Settings {
        let mut settings = conditions.settings.clone();
        settings.secrets.extend(self.secret.map(|(name, value)| (name.into(), value.into())));
        settings
    }
}
