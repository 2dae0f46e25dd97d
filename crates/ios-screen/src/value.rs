//! What a control holds, and whether that is what a caller asked for.

use crate::text::{fold, fraction_in, number_in, on_or_off, typed};
use crate::{Element, Part, Role};

/// How near a slider must come, since a finger cannot place it exactly.
const SLIDER_TOLERANCE: f64 = 0.03;

/// Whether a control holds a value, written as a caller would set it.
pub fn holds_value(element: &Element, wanted: &str) -> bool {
    let value = element.value.as_deref().unwrap_or_default();
    match element.role {
        Role::Switch => on_or_off(wanted).is_some_and(|on| on_or_off(value) == Some(on)),
        Role::Slider => fraction_in(wanted)
            .zip(element.slider_position())
            .is_some_and(|(a, b)| (a - b).abs() <= SLIDER_TOLERANCE),
        Role::Stepper => number_in(wanted).is_some_and(|count| element.stepper_count() == Some(count)),
        Role::Segments => element.parts.iter().any(|part| part.selected && fold(&part.label) == fold(wanted)),
        // A wheel speaks its row as a phrase, such as "5 o’clock".
        Role::Wheel => {
            fold(value) == fold(wanted)
                || wanted.trim().parse().is_ok_and(|number: f64| number_in(value) == Some(number))
        }
        Role::SecureField => value.chars().count() == wanted.chars().count(),
        role if role.takes_text() => {
            typed::is_only(value, wanted) && value.trim().is_empty() == wanted.trim().is_empty()
        }
        // A row says its value in `value`, beside its label, or as the end of its label.
        _ => {
            let said = element.value.iter().chain(&element.details).map(String::as_str);
            said.chain([element.label.as_str()])
                .chain(element.label.rsplit_once(", ").map(|(_, end)| end))
                .any(|text| fold(text) == fold(wanted))
        }
    }
}

impl Element {
    /// Where a slider is, from 0 to 1. Without a percent sign a whole number is on a scale of the app's own.
    pub fn slider_position(&self) -> Option<f64> {
        let value = self.value.as_deref()?;
        let is_share = value.contains('%') || value.trim().parse::<f64>().is_ok_and(|number| number <= 1.0);
        if is_share { fraction_in(value) } else { None }
    }

    /// The number that a stepper changes.
    pub fn stepper_count(&self) -> Option<f64> {
        self.value.iter().chain([&self.label, &self.row]).find_map(|text| number_in(text))
    }

    /// A segmented control's segment with this label.
    pub fn segment(&self, label: &str) -> Option<&Part> {
        self.parts.iter().find(|part| fold(&part.label) == fold(label))
    }
}
