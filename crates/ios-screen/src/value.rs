//! What a control holds, and whether that is what a caller asked for.

use crate::text::{
    Reading, fold, fraction_in, is_same_day, number_in, on_or_off, quantity_in, typed, without_scale,
};
use crate::{Element, Part, Role};

/// How near a slider must come, since a finger cannot place it exactly.
const SLIDER_TOLERANCE: f64 = 0.03;

/// Whether a control holds a value, written as a caller would set it.
pub fn holds_value(element: &Element, wanted: &str) -> bool {
    let value = element.value.as_deref().unwrap_or_default();
    match element.role {
        Role::Switch => on_or_off(wanted).is_some_and(|on| on_or_off(value) == Some(on)),
        Role::Slider => slider_reads(element, value, wanted),
        Role::Stepper => number_in(wanted).is_some_and(|count| element.stepper_count() == Some(count)),
        Role::Segments => element.parts.iter().any(|part| part.selected && fold(&part.label) == fold(wanted)),
        // A wheel speaks its row as a phrase, such as "5 o’clock".
        Role::Wheel => {
            fold(value) == fold(wanted)
                || is_same_day(value, wanted)
                || (wanted.trim().replace(',', "").parse::<f64>().is_ok()
                    && value == without_scale(value)
                    && says(value, wanted))
        }
        Role::SecureField => value.chars().count() == wanted.chars().count(),
        role if role.takes_text() => {
            typed::is_only(value, wanted) && value.trim().is_empty() == wanted.trim().is_empty()
        }
        // A row says its value in `value`, beside its label, or as the end of its label.
        _ => {
            let said = element.value.iter().chain(&element.details).map(String::as_str);
            let says_nothing_else = element.value.is_none() && element.details.is_empty();
            said.chain(says_nothing_else.then_some(element.label.as_str()))
                .chain(element.label.rsplit_once(", ").map(|(_, end)| end))
                .any(|text| fold(text) == fold(wanted))
        }
    }
}

/// A percentage is met roughly, and a number on the app's own scale exactly.
fn slider_reads(slider: &Element, value: &str, wanted: &str) -> bool {
    let percent = |text: &str| fraction_in(text).or(quantity_in(text).map(|percent| percent / 100.0));
    let is_near = |(a, b): (f64, f64)| (a - b).abs() <= SLIDER_TOLERANCE + 1e-9;
    if value.contains('%') && Reading::of("0%").is_one_number_like(&Reading::of(wanted)) {
        percent(wanted).zip(quantity_in(value).map(|percent| percent / 100.0)).is_some_and(is_near)
    } else if wanted.contains('%') && !value.contains('%') {
        // A bare `1` is as likely the bottom of a scale as the top.
        value.trim() != "1" && fraction_in(wanted).zip(slider.slider_position()).is_some_and(is_near)
    } else {
        fold(value) == fold(wanted) || says(value, wanted)
    }
}

fn says(value: &str, wanted: &str) -> bool {
    Reading::of(value).says(&Reading::of(wanted))
}

impl Element {
    /// Where a slider's reading puts it, from 0 to 1, if it is a share: `40%`, `0.4` or `0:45 of 3:00`.
    pub fn slider_position(&self) -> Option<f64> {
        let value = self.value.as_deref()?;
        let amounts: Vec<f64> = value.split([' ', '/']).filter_map(quantity_in).collect();
        let share = match amounts[..] {
            [percent] if value.contains('%') => percent / 100.0,
            [share] if value.trim().parse::<f64>().is_ok() => share,
            [part, whole] if value.contains('/') || value != without_scale(value) => part / whole,
            _ => return None,
        };
        (0.0..=1.0).contains(&share).then_some(share)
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
