//! Checking a claim against the device and against the run's own record.

mod answer;
mod evidence;
mod ledger;
mod obligations;
mod sighting;

use ios_mcp::screen::{Answer, Element, Evidence, Role, on_or_off, one_line};
use ios_mcp::{Check, Code, Expectation, Failure, Outcome, Session};

pub(crate) use ledger::Ledger;
use ledger::SetValue;
pub(crate) use obligations::{Obligations, Tested};
use sighting::{Sighting, reading, wording};

use crate::{Finding, Source, Standing, Verdict};

/// Turns a ledger, and what the device said of each check, into findings.
pub(crate) struct Examiner<'a> {
    pub session: &'a Session,
    pub ledger: &'a Ledger,
}

/// What these findings allow a claim of success.
pub(crate) fn verdict(findings: &[Finding]) -> Verdict {
    let any = |standing| findings.iter().any(|finding| finding.standing == standing);
    if any(Standing::Fails) {
        Verdict::Contradicted
    } else if any(Standing::Unknown) || !findings.iter().any(|finding| finding.is_proof) {
        Verdict::Unverified
    } else {
        Verdict::Verified
    }
}

impl Examiner<'_> {
    /// A check on something that has gone out of view, as it was last seen. `None` leaves it to the device.
    pub fn past_check(&self, check: &Expectation) -> Option<Finding> {
        let seen = self.last_bearing_on(check).filter(|seen| !self.is_now(seen))?;
        let answer = check.query().ask(&seen.screen);
        if let Answer::CannotTell(doubt) = answer {
            return Some(self.finding(Source::Check, Standing::Unknown, &format!("{check}: {doubt}")));
        }
        Some(match (&check.check, answer.subject()) {
            (Check::Value(wanted), Some(control)) => {
                self.value_finding(Source::Check, seen, control, answer.holds(), &format!("not {wanted:?}"))
            }
            _ => self.sighted(Source::Check, seen, format!("{check}{}", place(seen)), answer.holds(), "no"),
        })
    }

    /// A check that the device has just been asked about.
    pub fn live_check(&self, check: &Expectation, result: &Result<Outcome, Failure>) -> Finding {
        match result {
            Ok(outcome) => self.finding(Source::Check, Standing::Holds, &outcome.summary),
            Err(failure) if failure.code == Code::ExpectationFailed && !failure.cannot_tell => {
                self.finding(Source::Check, Standing::Fails, &failure.message)
            }
            Err(failure) => {
                self.finding(Source::Check, Standing::Unknown, &format!("{check}: {}", failure.message))
            }
        }
    }

    /// Whether a check can have failed by its wording alone, which the model chose before it saw the page.
    pub fn may_be_misworded(&self, check: &Expectation) -> bool {
        let Some(seen) = self.last_bearing_on(check) else { return true };
        let answer = check.query().ask(&seen.screen);
        match (&check.check, answer.subject()) {
            (Check::Present, _) => !matches!(answer, Answer::Fails(Evidence::Denied(_))),
            (Check::Value(wanted), Some(control)) => match control.role {
                Role::Switch => on_or_off(wanted).is_none(),
                Role::Slider | Role::Stepper => false,
                role => !role.takes_text() || control.value.is_none(),
            },
            _ => false,
        }
    }

    /// The last screen that showed a check's control, or the last sight of a page that has shown its text.
    fn last_bearing_on(&self, check: &Expectation) -> Option<&Sighting> {
        let mut latest_first = self.ledger.sightings.iter().rev();
        // Only the session may answer for private text, since it lets no check test a guess at it.
        let is_public = |element: &Element| {
            let text = one_line(&wording(element));
            *self.session.redact_reply(&text) == *text
        };
        if matches!(check.check, Check::Present | Check::Absent | Check::Count(_)) {
            let shows = |seen: &&Sighting| check.target.shown_on(&seen.screen).into_iter().any(is_public);
            let pages: Vec<_> = latest_first.clone().filter(shows).map(|seen| &seen.page).collect();
            return latest_first.find(|seen| pages.contains(&&seen.page));
        }
        let has_state = |element: &Element| element.role.is_control() || reading(element).1.is_some();
        latest_first.find(|seen| {
            check.query().ask(&seen.screen).subject().is_some_and(|it| has_state(it) && is_public(it))
        })
    }

    /// Every value that the run set and every failure that it left, whatever the model lists.
    /// A value that one of `checks` has already shown to be in order is not repeated.
    pub fn own_findings(&self, checks: &[Expectation]) -> Vec<Finding> {
        let values = self.ledger.values.iter().filter_map(|value| self.recheck(value, checks));
        let setbacks = self.ledger.setbacks.iter().map(|setback| {
            let cause = setback.summary.lines().next().unwrap_or_default();
            self.finding(Source::Step, Standing::Fails, &format!("a step was not made good: {cause}"))
        });
        values.chain(setbacks).collect()
    }

    fn recheck(&self, value: &SetValue, checks: &[Expectation]) -> Option<Finding> {
        let (seen, control) = self.ledger.last_sight_of(value)?;
        let holds = control.value.as_ref() == Some(&value.read_back);
        let covers = |check: &Expectation| {
            matches!(check.check, Check::Value(_))
                && check.query().ask(&seen.screen).subject() == Some(control)
        };
        if holds && checks.iter().any(covers) {
            return None;
        }
        let objection = format!("though it was set to {:?}", value.read_back);
        Some(self.value_finding(Source::Value, seen, control, holds, &objection))
    }

    fn value_finding(
        &self,
        source: Source,
        seen: &Sighting,
        control: &Element,
        holds: bool,
        but: &str,
    ) -> Finding {
        let (name, value) = reading(control);
        let tense = if self.is_now(seen) { "is" } else { "was" };
        let fact =
            format!("{} {name:?} {tense} {:?}{}", control.role, value.unwrap_or_default(), place(seen));
        self.sighted(source, seen, fact, holds, but)
    }

    fn sighted(&self, source: Source, seen: &Sighting, fact: String, holds: bool, but: &str) -> Finding {
        let (standing, evidence) = match (seen.is_void, holds) {
            (true, _) => (Standing::Unknown, format!("{fact}, before a crash; look at it again")),
            (false, false) => (Standing::Fails, format!("{fact}, {but}")),
            (false, true) if self.is_now(seen) => (Standing::Holds, fact),
            (false, true) => (Standing::LastSeen, fact),
        };
        self.finding(source, standing, &evidence)
    }

    fn is_now(&self, seen: &Sighting) -> bool {
        self.ledger.is_current && self.ledger.sightings.last().is_some_and(|now| std::ptr::eq(now, seen))
    }

    pub fn finding(&self, source: Source, standing: Standing, evidence: &str) -> Finding {
        let is_so = matches!(standing, Standing::Holds | Standing::LastSeen);
        Finding {
            source,
            standing,
            is_proof: is_so && source != Source::Value,
            evidence: self.session.redact_reply(&one_line(evidence)),
        }
    }
}

fn place(seen: &Sighting) -> String {
    let names = [&seen.page.title, &seen.app_name];
    names.into_iter().find(|name| !name.is_empty()).map(|name| format!(" in {name}")).unwrap_or_default()
}
