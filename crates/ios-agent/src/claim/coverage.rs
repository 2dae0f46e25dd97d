//! Holding a claim whose own checks pass against the goal: what it left out, and what must be taken on trust.

use std::collections::HashSet;

use ios_mcp::screen::{Element, Role, fold};
use ios_mcp::{Check, Expectation, Target};

use super::answer::Quotation;
use super::sighting::{Sighting, reading, wording};
use super::words::{letters, names, says};
use super::{Judge, place};
use crate::{Finding, Source, Standing};

/// A shorter name, such as `On`, is in a goal by chance. In bytes, so that one Chinese character is enough.
const SHORTEST_NAME: usize = 3;

impl Judge<'_> {
    /// `checks` come with whether each is proof.
    pub fn against_goal(&self, checks: &[(&Expectation, bool)], answer: Option<&str>) -> Vec<Finding> {
        let parts = answer.into_iter().flat_map(|answer| self.parts(answer));
        let quotations: Vec<_> = parts.filter_map(|(part, quotation)| Some((part, quotation?))).collect();
        let (mut findings, handled) = (self.missed_orders(), self.handled(checks, &quotations));
        findings.extend(self.passed_over(&handled, &quotations));
        if findings.iter().all(|finding| finding.standing == Standing::Assumed) {
            findings.extend(self.unopened(&handled));
            findings.extend(self.assumption(checks, &quotations));
        }
        findings
    }

    /// The plain English orders that were last seen unmet, or never reached.
    fn missed_orders(&self) -> Vec<Finding> {
        let (english, mut known) = (self.ledger.english(), HashSet::new());
        if english.is_conditional() || self.ledger.is_amended() {
            return Vec::new();
        }
        let missed = self.ledger.shown().filter(|(_, element)| match reading(element) {
            (name, Some(value)) => known.insert(fold(name)) && english.wants_the_opposite(name, value),
            (_, None) => false,
        });
        let finding =
            |(seen, control)| self.value_finding(Source::Goal, seen, control, false, "against the goal");
        let unreached = self.falls_short().then(|| {
            self.finding(
                Source::Goal,
                Standing::Unknown,
                "the goal orders a change that was neither made nor seen",
            )
        });
        missed.map(finding).chain(unreached).collect()
    }

    /// Whether the goal gives more orders than the run has carried out or seen met. One that is worded otherwise
    /// than on the screen is allowed for by any change that is left over.
    fn falls_short(&self) -> bool {
        let (ledger, english) = (self.ledger, self.ledger.english());
        let set = || ledger.values.iter().map(|value| value.control.element.name());
        let changed = || ledger.changed.iter().map(String::as_str);
        let is_met = |order: &str| {
            set().chain(changed()).any(|name| names(order, name))
                || ledger.shown().any(|(_, element)| shows_outcome(element, order))
        };
        let is_ordered = |name: &&str| english.orders().any(|order| names(order, name));
        let spare_changes = ledger.changes - changed().filter(is_ordered).count();
        let spare = spare_changes.max(set().filter(|name| !is_ordered(name)).count());
        english.orders().count() > 1 && english.orders().filter(|order| !is_met(order)).count() > spare
    }

    /// The words of everything that the run set or changed, or that its claim checks or quotes.
    fn handled(&self, checks: &[(&Expectation, bool)], quotations: &[(&str, Quotation<'_>)]) -> Vec<String> {
        let mut handled = self.ledger.changed.clone();
        handled.extend(self.ledger.values.iter().map(|value| value.control.element.name().to_owned()));
        handled.extend(checks.iter().filter_map(|(check, _)| self.subject(check)));
        handled.extend(quotations.iter().map(|(_, quotation)| quotation.line.clone()));
        handled
    }

    /// The rows that the goal names and the run never opened, such as the person to write to. A goal may
    /// mention one in passing, and no check could show that, so they do not hold up the verdict.
    fn unopened(&self, handled: &[String]) -> Vec<Finding> {
        let (ledger, goal, mut known) = (self.ledger, self.ledger.instruction(), HashSet::new());
        let places = ledger.sightings.iter().flat_map(|seen| [&seen.page.title, &seen.app_name]);
        let been_to: Vec<_> = places.chain(&ledger.opened).chain(handled).collect();
        let rows = ledger.shown().filter(|(_, element)| element.navigates);
        let names =
            rows.filter_map(|(_, row)| row.name().split(", ").next()).filter(|name| known.insert(*name));
        let left = names.filter(|name| is_named(&goal, name) && !been_to.iter().any(|text| says(text, name)));
        let finding = |name| {
            let evidence = format!("there was no need to open {name:?}, which the goal names");
            self.finding(Source::Goal, Standing::Assumed, &evidence)
        };
        left.map(finding).collect()
    }

    /// What the goal names in full, in any language, and the run saw and left: a control, another choice than the
    /// one made, or another row than the one quoted.
    fn passed_over(&self, handled: &[String], quotations: &[(&str, Quotation<'_>)]) -> Vec<Finding> {
        let (ledger, english, goal) = (self.ledger, self.ledger.english(), self.ledger.instruction());
        let is_handled = |name: &str| handled.iter().any(|text| says(text, name));
        let is_open = |seen: &Sighting, element: &Element| {
            let (name, value) = reading(element);
            let is_chosen = |it: &Element| it.selected && it.role == element.role && is_handled(it.name());
            // "Turn off dark mode" names the choice that is to be left.
            let was_selected = || ledger.shown().any(|(_, it)| it.selected && it.name() == element.name());
            if quotations.iter().any(|(_, it)| it.seen.page == seen.page) && value.is_some() {
                !quotations.iter().any(|(part, _)| self.holds_part(&wording(element), part))
            } else if matches!(element.role, Role::Switch | Role::Slider | Role::Stepper) {
                !english.switches(name)
            } else {
                !element.navigates && seen.screen.visible().any(is_chosen) && !was_selected()
            }
        };
        let (standing, aside) = if english.has_exceptions() || ledger.is_amended() {
            (Standing::Assumed, "nothing was owed to")
        } else {
            (Standing::Unknown, "no step, check or quotation covers")
        };
        let mut known = HashSet::new();
        let left = ledger.shown().filter(|(seen, element)| {
            let name = reading(element).0;
            // A page's title may be named only as the place to go.
            known.insert((element.role, name, element.row.as_str()))
                && is_named(&goal, name)
                && fold(name) != fold(&seen.page.title)
                && !is_handled(name)
                && is_open(seen, element)
        });
        let finding = |(seen, element): (&Sighting, &Element)| {
            let evidence = format!("{aside} {:?}{}, which the goal names", reading(element).0, place(seen));
            self.finding(Source::Goal, standing, &evidence)
        };
        left.map(finding).collect()
    }

    /// What only the model ties to the goal: each value that it set and the goal does not spell out, and its
    /// proof if the goal spells out none of it.
    fn assumption(
        &self,
        checks: &[(&Expectation, bool)],
        quotations: &[(&str, Quotation<'_>)],
    ) -> Option<Finding> {
        let set = self.ledger.values.iter().map(|value| {
            let (control, held) = (&value.control.element, &value.read_back);
            self.setting(control, value.asked.as_ref().unwrap_or(held))
        });
        let checked =
            checks.iter().filter(|(_, is_proof)| *is_proof).filter_map(|(check, _)| match &check.check {
                Check::Value(wanted) => {
                    Some(self.setting(self.latest(0, |it| it.holder(&check.target))?.1, wanted))
                }
                _ => self.subject(check).map(|name| (format!("{name:?}"), says(&self.ledger.goal, &name))),
            });
        let quoted = quotations.iter().map(|(_, it)| (format!("{:?}", it.line), it.is_asked_for));
        let mut proofs: Vec<_> = checked.chain(quoted).collect();
        if proofs.iter().any(|(_, is_spelt_out)| *is_spelt_out) {
            proofs.clear();
        }
        let mut known = HashSet::new();
        let unsaid =
            set.chain(proofs).filter(|(text, is_spelt_out)| !is_spelt_out && known.insert(fold(text)));
        let unsaid: Vec<_> = unsaid.map(|(text, _)| text).collect();
        let evidence = format!("the goal is about {}, which its words do not show", unsaid.join(", "));
        (!unsaid.is_empty()).then(|| self.finding(Source::Goal, Standing::Assumed, &evidence))
    }

    /// A control at a value, and whether the goal spells that out.
    fn setting(&self, control: &Element, value: &str) -> (String, bool) {
        let (goal, name) = (&self.ledger.goal, reading(control).0);
        let is_spelt_out = match control.role {
            // Which way it should be is known from plain English, or else from its having been the other way.
            Role::Switch => {
                let was_moved = self.ledger.changed.iter().any(|changed| changed == name);
                self.ledger.english().switches(name) || (was_moved && says(goal, name))
            }
            role => says(goal, value) && (role.takes_text() || role == Role::Wheel || says(goal, name)),
        };
        (
            if name.is_empty() { format!("{value:?}") } else { format!("{name:?} being {value:?}") },
            is_spelt_out,
        )
    }

    /// The name of what a check is about.
    fn subject(&self, check: &Expectation) -> Option<String> {
        let found = match (&check.check, &check.target) {
            (Check::Value(_), target) => self.latest(0, |seen| seen.holder(target)),
            (_, Target::Text { text, .. }) => return Some(text.clone()),
            (_, target) => self.latest(0, |seen| seen.matches(target).pop()),
        };
        found.map(|(_, element)| reading(element).0.to_owned())
    }
}

fn is_named(goal: &str, name: &str) -> bool {
    letters(name).len() >= SHORTEST_NAME && says(goal, name)
}

/// Whether an element is the switch that an order is about, or holds what it asks for.
fn shows_outcome(element: &Element, order: &str) -> bool {
    let has = |text: &str| !letters(text).is_empty() && order.contains(&letters(text));
    match reading(element) {
        (name, Some(value)) => {
            letters(name) == order || (element.role != Role::Switch && has(name) && has(value))
        }
        (name, None) => element.selected && has(name),
    }
}
