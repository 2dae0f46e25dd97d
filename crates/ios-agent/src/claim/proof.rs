//! Whether something that is true says anything about the goal.
//!
//! It does if the run brought it about, or if the goal names it. A model can always find something true.

use ios_mcp::screen::{Element, Role, fold, has_words};
use ios_mcp::{Check, Expectation, Target};

use super::Ledger;
use super::sighting::{Sighting, reading, wording};
use super::words;

impl Ledger {
    /// Whether a check that holds in `seen` counts towards the goal.
    pub(super) fn proves(&self, check: &Expectation, seen: &Sighting) -> bool {
        let target = &check.target;
        let is_named = |element: &Element| self.names(element);
        match &check.check {
            Check::Value(_) => seen.holder(target).is_some_and(|control| self.value_proves(target, control)),
            Check::Selected(selected) => {
                let holds =
                    |other: &Sighting| other.matches(target).iter().any(|it| it.selected == *selected);
                seen.matches(target).into_iter().any(is_named) || self.came_about(holds, |_, _| true)
            }
            // Anything is absent from the wrong page, so it must have gone from this one.
            Check::Absent => self.came_about(
                |other| !other.shows(target),
                |before, after| {
                    after.page == seen.page && (before.page == seen.page || before.page.dialog.is_some())
                },
            ),
            _ => self.presence_proves(target, seen),
        }
    }

    fn value_proves(&self, target: &Target, control: &Element) -> bool {
        let (name, value) = reading(control);
        let holds = |other: &Sighting| other.holder(target).is_some_and(|it| reading(it).1 == value);
        let is_named = self.names(control) || words::names(&self.goal, &wording(control));
        let (value, english) = (value.unwrap_or_default(), self.english());
        // What the control held all along meets an order only if it is what was ordered.
        let is_as_ordered = !self.owes_change()
            || ["on", "off"].contains(&fold(value).as_str())
            || words::letters(&self.goal).contains(&words::letters(value));
        !english.wants_the_opposite(name, value)
            && ((is_named && is_as_ordered) || self.came_about(holds, |_, _| true))
    }

    fn presence_proves(&self, target: &Target, seen: &Sighting) -> bool {
        let matches = seen.matches(target);
        // A switch is there whether it is on or off, and text in a field has not gone anywhere yet.
        let is_filled_field =
            |it: &&Element| matches!(it.role, Role::Field | Role::SearchField) && it.value.is_some();
        let is_switch = seen.holder(target).is_some_and(|control| control.role == Role::Switch);
        let is_unsent = !matches.is_empty() && matches.iter().all(is_filled_field);
        if is_switch || is_unsent {
            return false;
        }
        let was_there =
            self.sightings.first().is_some_and(|first| first.page == seen.page && first.shows(target));
        let is_named = matches!(target, Target::Text { text, .. } if words::names(&self.goal, text))
            || matches.iter().any(|element| self.names(element))
            || words::names(&self.goal, &seen.page.title);
        // Reaching a switch that the goal names is not setting it.
        let stops_short = seen.screen.visible().any(|it| it.role == Role::Switch && self.names(it));
        (is_named && !was_there && !stops_short && !self.owes_change())
            || self.came_about(|other| other.shows(target), |_, _| true)
    }

    /// Whether a quotation found among `surroundings` can be what the goal asked for.
    pub(super) fn answers(&self, quotation: &str, surroundings: &str) -> bool {
        let is_related = self.english().asks() || words::touches(&self.goal, surroundings);
        !self.owes_change() && (self.is_question() || (is_related && !has_words(&self.goal, quotation)))
    }

    /// Whether the goal only gives orders, so that no answer is owed.
    pub(super) fn needs_no_answer(&self) -> bool {
        let english = self.english();
        english.orders_change() && !english.asks() && !self.is_question()
    }

    fn is_question(&self) -> bool {
        words::has_question_mark(&self.goal) && !self.english().is_request()
    }

    fn names(&self, element: &Element) -> bool {
        words::names(&self.goal, reading(element).0)
    }

    /// Whether `holds` turned true through a step that changed something, between two `comparable` sightings:
    /// either next to each other, or two visits to one page.
    fn came_about(
        &self,
        holds: impl Fn(&Sighting) -> bool,
        comparable: impl Fn(&Sighting, &Sighting) -> bool,
    ) -> bool {
        self.sightings.iter().enumerate().filter(|(_, after)| holds(after)).any(|(index, after)| {
            let earlier = &self.sightings[..index];
            let last_visit = earlier.iter().rfind(|before| before.page == after.page);
            earlier.last().into_iter().chain(last_visit).any(|before| {
                let is_by_change = after.follows_change || after.changes_so_far > before.changes_so_far;
                is_by_change && comparable(before, after) && !holds(before)
            })
        })
    }
}
