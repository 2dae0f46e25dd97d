//! Expectations: what the screen should show, checked up to a deadline.

use std::fmt;
use std::time::Duration;

use ios_screen::{DialogKind, Element, Reach, Role, Screen, fold, matching};
use ios_wda::SPRINGBOARD;
use tokio::time::Instant;

use crate::failure::Fault;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::reading::{require_readable, require_tree};
use crate::settle::COMPLETE_PAGE;
use crate::verbs::holds_value;
use crate::{Code, Effect, Target};

const MAX_TIMEOUT: Duration = Duration::from_secs(600);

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

/// What should be true of a target.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Check {
    /// It is shown.
    Present,
    /// It is not shown. An unreadable screen never proves this.
    Absent,
    /// It holds this value, written as for [`Action::SetValue`](crate::Action::SetValue).
    Value(String),
    /// It is enabled, or disabled.
    Enabled(bool),
    /// It is selected, or not.
    Selected(bool),
    /// Exactly this many elements match.
    Count(usize),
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

    /// Whether it says that something is not there, which a half-drawn screen would satisfy by accident.
    fn denies(&self) -> bool {
        matches!(self.check, Check::Absent | Check::Count(_))
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let target = &self.target;
        match &self.check {
            Check::Present => write!(f, "expect {target}"),
            Check::Absent => write!(f, "expect no {target}"),
            Check::Value(value) => write!(f, "expect {target} to hold \"{}\"", ios_screen::one_line(value)),
            Check::Enabled(true) => write!(f, "expect {target} enabled"),
            Check::Enabled(false) => write!(f, "expect {target} disabled"),
            Check::Selected(true) => write!(f, "expect {target} selected"),
            Check::Selected(false) => write!(f, "expect {target} not selected"),
            Check::Count(count) => write!(f, "expect {count} of {target}"),
        }
    }
}

impl Run<'_> {
    pub(crate) async fn expect(&mut self, expectation: &Expectation) -> Result<Done, Fault> {
        if expectation.timeout > MAX_TIMEOUT {
            return Err(Fault::invalid(format!("a wait lasts at most {} s", MAX_TIMEOUT.as_secs())));
        }
        let deadline = Instant::now() + expectation.timeout;
        let mut screen = self.recent().await?;
        self.before = Some(screen.clone());
        loop {
            self.shared.admit(&screen)?;
            self.require_alive().await?;
            let last_try = Instant::now() >= deadline;
            let unfinished = screen.is_busy() || screen.is_blank() || screen.is_mid_transition();
            match self.judge(&screen, expectation) {
                Ok(_) if expectation.denies() && unfinished && !last_try => {}
                Ok(evidence) => return Ok(Done::with(Effect::AlreadySo, evidence)),
                Err(fault) if last_try || fault.code == Code::InvalidArgument => return Err(fault),
                Err(_) => {}
            }
            self.call.report("waiting for the screen");
            screen = self.look_soon().await?;
        }
    }

    /// The evidence that the expectation holds, or what is there instead.
    fn judge(&mut self, screen: &std::sync::Arc<Screen>, expectation: &Expectation) -> Result<String, Fault> {
        let Expectation { target, check, timeout } = expectation;
        crate::resolve::require_named(target)?;
        if expectation.denies() {
            require_tree(screen)?
        } else {
            require_readable(screen)?
        }
        if let Some(why) = self.hides_things(screen, target).filter(|_| expectation.denies()) {
            let message = format!("{expectation}: {why}, so the screen cannot prove what is not there");
            return Err(Fault::new(
                Code::ExpectationFailed,
                message,
                "Deal with that first, or take a screenshot.",
            ));
        }
        let shown = target.visible_on(screen);
        let (holds, evidence) = match check {
            Check::Present | Check::Absent => {
                let evidence =
                    shown.first().map_or_else(|| not_shown(screen, target), |element| self.seen(element));
                (shown.is_empty() == (*check == Check::Absent), evidence)
            }
            Check::Count(count) => (shown.len() == *count, format!("{} of {target} shown", shown.len())),
            Check::Value(value) => self.judge_one(screen, target, |element| holds_value(element, value)),
            Check::Enabled(enabled) => self.judge_one(screen, target, |element| element.enabled == *enabled),
            Check::Selected(selected) => {
                self.judge_one(screen, target, |element| element.selected == *selected)
            }
        };
        if holds {
            let subject = shown.iter().find(|element| element.role.is_control()).or(shown.first());
            self.aim.subject = subject.map(|&element| (element.clone(), screen.clone()));
            return Ok(evidence);
        }
        let message = format!("{expectation}: after {:.1} s, {evidence}", timeout.as_secs_f64());
        let hint = if shown.is_empty() {
            "Only what is in view counts: scroll to it, or wait longer."
        } else {
            "Wait longer only if it may still change."
        };
        Err(Fault::new(Code::ExpectationFailed, message, hint))
    }

    /// Why the target could be there without showing.
    fn hides_things(&self, screen: &Screen, target: &Target) -> Option<&'static str> {
        let is_system_prompt =
            screen.bundle_id() == Some(SPRINGBOARD) || screen.visible().any(|e| e.reach == Reach::ByName);
        let is_beneath = || match target {
            Target::Text { text, .. } => screen.nodes().any(|node| fold(node.label).contains(&fold(text))),
            _ => false,
        };
        let under_alert = screen.dialog().is_some_and(|dialog| dialog.kind == DialogKind::Alert);
        if self.is_cut_short() {
            Some("the tree is deeper than the device reads")
        } else if screen.is_busy() && screen.visible().count() < COMPLETE_PAGE {
            Some("the page is still loading")
        } else {
            (under_alert && target.visible_on(screen).is_empty() && (is_system_prompt || is_beneath()))
                .then_some("an alert covers the page")
        }
    }

    fn judge_one(&self, screen: &Screen, target: &Target, test: impl Fn(&Element) -> bool) -> (bool, String) {
        match self.find(screen, target, |element| element.role.is_control() || element.value.is_some()) {
            // A row's label often ends in its value. Any other near match is another element.
            Ok((element, Some(tier))) if tier.is_loose() && !is_named(element, target) => {
                (false, format!("nothing is named {target}; the nearest is {}", self.name(element)))
            }
            Ok((element, _)) if element.is_visible() => (test(element), self.seen(element)),
            Ok(_) => (false, format!("{target} is not in view")),
            Err(fault) => (false, fault.message),
        }
    }

    fn seen(&self, element: &Element) -> String {
        let caveat =
            if element.role == Role::SecureField { "; a password shows only its length" } else { "" };
        format!("saw {}{caveat}", self.line(element))
    }
}

fn not_shown(screen: &Screen, target: &Target) -> String {
    let is_echoed = matches!(target, Target::Text { text, role: None } if !matching(screen, text).is_empty());
    format!("{target} is not shown{}", if is_echoed { ", other than as what was searched for" } else { "" })
}

/// Whether a label such as "Wi-Fi, Home" is the target's name and then a value.
fn is_named(element: &Element, target: &Target) -> bool {
    let name = element.label.split([',', ':']).next().unwrap_or_default();
    matches!(target, Target::Text { text, .. } if fold(name) == fold(text))
}
