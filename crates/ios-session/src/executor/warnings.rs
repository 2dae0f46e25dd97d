//! What callers have said that controls do.

use std::collections::HashMap;

use ios_policy::{Intent, Stated};
use ios_screen::{Screen, hash};

use super::gesture::Gesture;
use crate::api::{Action, Step, Text, Typing};

/// A control that was once said to pay is asked about from then on, so that leaving that out gets round no refusal.
#[derive(Default)]
pub(super) struct Warnings(HashMap<u64, Stated>);

impl Warnings {
    /// What is said of a gesture. `stated` is its step's own statement, which is spent on the gesture that commits.
    pub fn about(
        &mut self,
        gesture: &Gesture,
        step: &Step,
        screen: &Screen,
        stated: &mut Option<Stated>,
    ) -> Option<Stated> {
        let control = match gesture.intent {
            _ if gesture.is_preparation => return None,
            Intent::Type { text, .. } if !text.contains('\n') && presses_return(step) => return None,
            Intent::Press(element) => Some(element),
            Intent::PressAt(point) => screen.element_at(point),
            _ => None,
        };
        let Some(control) = control else { return stated.take() };
        let place = if control.name().is_empty() { Some(control.reference) } else { None };
        let key = hash((screen.bundle_id(), screen.title(), control.name(), place));
        self.0.extend(stated.take().map(|stated| (key, stated)));
        self.0.get(&key).copied()
    }
}

fn presses_return(step: &Step) -> bool {
    match step {
        Step::Act(Action::Type(Typing { submit: true, .. })) => true,
        Step::Act(
            Action::Type(Typing { text: Text::Plain(text), .. }) | Action::SetValue { value: text, .. },
        ) => text.contains(['\n', '\r']),
        _ => false,
    }
}
