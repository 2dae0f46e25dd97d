//! Checking a claim against the device and against the run's own record.

mod answer;
mod coverage;
mod english;
mod ledger;
mod proof;
mod sighting;
mod words;

use ios_mcp::screen::{Element, one_line};
use ios_mcp::{Check, Code, Expectation, Failure, Outcome, Session};

pub(crate) use ledger::Ledger;
use ledger::SetValue;
use sighting::{Sighting, reading};

use crate::{Finding, Source, Standing, Verdict};

/// Turns a ledger, and what the device said of each check, into findings.
pub(crate) struct Judge<'a> {
    pub session: &'a Session,
    pub ledger: &'a Ledger,
}

/// The verdict on a claim of success.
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

impl Judge<'_> {
    /// A check on a control that has gone out of view, judged as it was last seen. `None` leaves it to the device.
    pub fn past_check(&self, check: &Expectation) -> Option<Finding> {
        if !matches!(check.check, Check::Value(_) | Check::Selected(_)) {
            return None;
        }
        // The latest screen that showed the control.
        let answered = self.ledger.sightings.iter().rev().map(|seen| (seen, check.query().ask(&seen.screen)));
        let mut shown = answered.filter_map(|(seen, answer)| Some((seen, answer.subject()?, answer.holds())));
        let (seen, control, holds) =
            shown.find(|(_, it, _)| it.role.is_control() || reading(it).1.is_some())?;
        let finding = if let Check::Value(wanted) = &check.check {
            self.value_finding(Source::Check, seen, control, holds, &format!("not {wanted:?}"))
        } else {
            let state = if control.selected { "selected" } else { "not selected" };
            let fact = format!("{} {:?} was {state}{}", control.role, control.name(), place(seen));
            self.sighted(Source::Check, seen, fact, holds, "against the check")
        };
        (!self.is_now(seen)).then(|| self.weigh(finding, check, seen))
    }

    /// A check that the device has just been asked about.
    pub fn live_check(&self, check: &Expectation, result: &Result<Outcome, Failure>) -> Finding {
        match (result, self.ledger.sightings.last()) {
            (Ok(outcome), Some(now)) => {
                self.weigh(self.finding(Source::Check, Standing::Holds, &outcome.summary), check, now)
            }
            (Err(failure), _) if failure.code == Code::ExpectationFailed && !failure.cannot_tell => {
                self.finding(Source::Check, Standing::Fails, &failure.message)
            }
            (Err(failure), _) => {
                self.finding(Source::Check, Standing::Unknown, &format!("{check}: {}", failure.message))
            }
            (Ok(outcome), None) => self.finding(Source::Check, Standing::Unknown, &outcome.summary),
        }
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
        let (seen, control) = self.latest(value.since, |seen| value.control.find_in(seen))?;
        let holds = control.value.as_ref() == Some(&value.read_back);
        let covers = |check: &Expectation| {
            matches!(check.check, Check::Value(_)) && seen.holder(&check.target) == Some(control)
        };
        let objection = format!("though it was set to {:?}", value.read_back);
        (!holds || !checks.iter().any(covers))
            .then(|| self.value_finding(Source::Value, seen, control, holds, &objection))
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
            (true, _) => (Standing::Unknown, format!("{fact}, before a crash or a cancel; look at it again")),
            (false, false) => (Standing::Fails, format!("{fact}, {but}")),
            (false, true) if self.is_now(seen) => (Standing::Holds, fact),
            (false, true) => (Standing::LastSeen, fact),
        };
        self.finding(source, standing, &evidence)
    }

    fn latest<'s>(
        &'s self,
        since: usize,
        find: impl Fn(&'s Sighting) -> Option<&'s Element>,
    ) -> Option<(&'s Sighting, &'s Element)> {
        self.ledger.sightings.iter().skip(since).rev().find_map(|seen| Some((seen, find(seen)?)))
    }

    fn is_now(&self, seen: &Sighting) -> bool {
        self.ledger.is_current && self.ledger.sightings.last().is_some_and(|now| std::ptr::eq(now, seen))
    }

    fn weigh(&self, finding: Finding, check: &Expectation, seen: &Sighting) -> Finding {
        if matches!(finding.standing, Standing::Holds | Standing::LastSeen) {
            return self.marked(finding, self.ledger.proves(check, seen));
        }
        finding
    }

    fn marked(&self, finding: Finding, is_proof: bool) -> Finding {
        let aside = if is_proof { "" } else { " (which does not show that the goal was met)" };
        Finding {
            is_proof,
            evidence: self.session.redact_reply(&format!("{}{aside}", finding.evidence)),
            ..finding
        }
    }

    fn finding(&self, source: Source, standing: Standing, evidence: &str) -> Finding {
        Finding {
            source,
            standing,
            is_proof: false,
            evidence: self.session.redact_reply(&one_line(evidence)),
        }
    }
}

fn place(seen: &Sighting) -> String {
    let names = [&seen.page.title, &seen.app_name];
    names.into_iter().find(|name| !name.is_empty()).map(|name| format!(" in {name}")).unwrap_or_default()
}
