//! The run's own record of what it saw, set and failed at. The model has no hand in it.

use std::time::Duration;

use ios_mcp::screen::{Element, Role, Screen};
use ios_mcp::session::{Action, Code, Effect, SafeText, Step, StepEvent};
use tokio::time::Instant;

use super::evidence::deed;
use super::sighting::{Pages, Sighting, Tracked};

/// How long a value must last to be believed. An app turns a switch back once its server has refused.
const VALUE_LASTS: Duration = Duration::from_secs(2);

/// What a run has seen, set and failed at.
#[derive(Debug, Default)]
pub struct Ledger {
    /// The goal, with whatever a person has added to it.
    pub(super) goal: String,
    pages: Pages,
    pub(super) sightings: Vec<Sighting>,
    pub(super) entries: Vec<Entry>,
    pub(super) values: Vec<SetValue>,
    pub(super) setbacks: Vec<Setback>,
    /// Whether the last sighting is of the screen as it stands.
    pub(super) is_current: bool,
    /// When a step last changed its page, and when one last moved a switch or the like.
    changed_at: Option<Instant>,
    adjusted_at: Option<Instant>,
}

/// One thing that happened, in order.
#[derive(Debug)]
pub(super) enum Entry {
    /// The sighting with this index.
    Saw(usize),
    Did(String),
    /// A text, read in full.
    Read(SafeText),
}

/// A value that the run set, or found already set.
#[derive(Debug)]
pub(super) struct SetValue {
    /// The control, as it was before the run first touched it.
    pub control: Tracked,
    /// What it held once the step was over.
    pub read_back: String,
    /// The first sighting after that step.
    pub since: usize,
}

/// A refused step, or one that a control did not take. Only the same control can make it good.
#[derive(Debug)]
pub(super) struct Setback {
    pub summary: SafeText,
    is_refusal: bool,
    control: Option<Tracked>,
    action: String,
}

impl Ledger {
    pub fn new(goal: &str) -> Self {
        Self { goal: goal.into(), ..Self::default() }
    }

    /// Notes what a screen shows, or that it could not be read.
    pub fn see(&mut self, screen: Option<&Screen>) {
        self.is_current = screen.is_some();
        let Some(screen) = screen else { return };
        self.entries.push(Entry::Saw(self.sightings.len()));
        self.sightings.push(Sighting {
            page: self.pages.of(screen),
            app_name: screen.app_name().to_owned(),
            screen: screen.clone(),
            is_void: false,
        });
    }

    pub fn read(&mut self, text: &SafeText) {
        self.entries.push(Entry::Read(text.clone()));
    }

    /// Notes a step.
    pub fn record(&mut self, event: &StepEvent<'_>) {
        self.see(event.before);
        let Step::Act(action) = event.step else {
            return self.see(event.after);
        };
        event.subject.inspect(|(_, screen)| self.see(Some(screen)));
        let subject =
            event.subject.map(|(element, screen)| Tracked::new(element, screen, self.pages.of(screen)));
        self.entries.push(Entry::Did(deed(action, event, &self.goal)));
        self.void_what_was_lost(event);
        self.see(event.after);
        match event.played.result {
            Ok(Effect::NoChange) => self.note_setback(action, event, subject),
            Err(code) if code != Code::OutcomeUnknown => self.note_setback(action, event, subject),
            result => {
                if result == Ok(Effect::Changed) {
                    self.changed_at = Some(Instant::now());
                }
                self.release_spent_text();
                self.setbacks.retain(|setback| match (&setback.control, &subject) {
                    (Some(control), Some(subject)) => !control.is(subject),
                    _ => setback.action != action.to_string(),
                });
                subject.into_iter().for_each(|control| self.note_value(action, control));
            }
        }
    }

    /// Adds a person's message to the goal. They spoke knowing of any refusal, so its step is no longer owed.
    pub fn amend_goal(&mut self, message: &str) {
        self.goal.extend(["\nThe user adds: ", message]);
        self.setbacks.retain(|setback| !setback.is_refusal);
    }

    /// How long until the last change has lasted.
    pub fn wait_before_claim(&self) -> Duration {
        time_to_last(self.changed_at.max(self.adjusted_at))
    }

    /// How long a step must wait, if it may take a value out of view before that has lasted.
    pub fn wait_before(&self, step: &Step) -> Duration {
        let stays = match step {
            Step::Act(Action::SetValue { target, .. }) => {
                self.sightings.last().is_some_and(|now| !target.shown_on(&now.screen).is_empty())
            }
            step => matches!(step, Step::Expect(_)),
        };
        if stays { Duration::ZERO } else { time_to_last(self.adjusted_at) }
    }

    pub(super) fn last_sight_of(&self, value: &SetValue) -> Option<(&Sighting, &Element)> {
        self.sightings[value.since..].iter().rev().find_map(|seen| Some((seen, value.control.find_in(seen)?)))
    }

    fn note_setback(&mut self, action: &Action, event: &StepEvent<'_>, control: Option<Tracked>) {
        let is_refusal = event.played.result.is_err_and(Code::is_refusal);
        let sets = matches!(action, Action::SetValue { .. } | Action::Type(_));
        let holds_value = |role: Role| is_adjustable(role) || (sets && role.takes_text());
        let was_not_taken = matches!(
            event.played.result,
            Ok(_) | Err(Code::ValueMismatch | Code::TextMismatch | Code::ElementNotInteractable)
        );
        if is_refusal || (was_not_taken && control.as_ref().is_some_and(|it| holds_value(it.element.role))) {
            let (summary, action) = (event.summary.clone(), action.to_string());
            self.setbacks.push(Setback { summary, is_refusal, control, action });
        }
    }

    fn note_value(&mut self, action: &Action, mut control: Tracked) {
        let Some(after) = self.sightings.last().and_then(|sighting| control.find_in(sighting)) else {
            return;
        };
        let is_adjusted = is_adjustable(after.role) && after.value != control.element.value;
        if is_adjusted {
            self.adjusted_at = Some(Instant::now());
        }
        let is_kept = match (action, after.role) {
            // One cannot be read, and the other is only a way of getting somewhere.
            (_, Role::SecureField | Role::SearchField) => false,
            (Action::SetValue { .. }, _) => true,
            (Action::Type(typing), _) => !typing.submit,
            _ => is_adjusted,
        };
        if let Some(read_back) = after.value.clone().filter(|_| is_kept) {
            if let Some(earlier) = self.values.iter().position(|value| value.control.is(&control)) {
                control.element.value = self.values.remove(earlier).control.element.value;
            }
            self.values.push(SetValue { control, read_back, since: self.sightings.len() - 1 });
        }
    }

    /// Text that leaves its field at a deliberate step, such as Send, has been used rather than lost.
    fn release_spent_text(&mut self) {
        let Some(now) = self.sightings.last() else { return };
        self.values.retain(|value| {
            let is_intact = |field: &Element| field.value.as_ref() == Some(&value.read_back);
            let has_left = || value.control.find_in(now).is_some_and(|field| !is_intact(field));
            !(value.control.element.role.takes_text() && has_left())
        });
    }

    /// What an app showed before it crashed says nothing about now.
    fn void_what_was_lost(&mut self, event: &StepEvent<'_>) {
        if let (Err(Code::AppCrashed), Some(crashed)) = (event.played.result, event.before) {
            let of_the_app =
                self.sightings.iter_mut().filter(|seen| seen.screen.bundle_id() == crashed.bundle_id());
            of_the_app.for_each(|seen| seen.is_void = true);
        }
    }
}

fn time_to_last(since: Option<Instant>) -> Duration {
    since.map_or(Duration::ZERO, |since| VALUE_LASTS.saturating_sub(since.elapsed()))
}

fn is_adjustable(role: Role) -> bool {
    matches!(role, Role::Switch | Role::Slider | Role::Stepper | Role::Segments | Role::Wheel)
}
