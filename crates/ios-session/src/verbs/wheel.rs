//! Turning a picker wheel, which shows only its selection, as a spoken phrase.

use ios_screen::{Point, fold};

use super::value::{Setting, number_in};
use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::pipeline::Run;

/// How far from the centre a tap moves a wheel by one row, and by two. A drag moves it unpredictably.
const ONE_ROW: f64 = 30.0;
const TWO_ROWS: f64 = 55.0;
const MAX_TAPS: usize = 130;

/// Whether a wheel's phrase is the wanted row, given whole or as its bare number.
pub(super) fn shows(phrase: &str, wanted: &str) -> bool {
    fold(phrase) == fold(wanted)
        || wanted.trim().parse().is_ok_and(|number: f64| number_in(phrase) == Some(number))
}

/// The row's own title, which XCTest wants: `5` for `5 o’clock`, and `05` on a wheel that reads `00 minutes`.
fn title_for(wanted: &str, current: &str) -> String {
    let split = |phrase: &str| {
        let phrase = fold(phrase);
        let (digits, unit) =
            phrase.split_at(phrase.find(|c: char| !c.is_ascii_digit()).unwrap_or(phrase.len()));
        (digits.to_owned(), unit.trim().trim_end_matches('s').to_owned())
    };
    let ((digits, unit), (current_digits, current_unit)) = (split(wanted), split(current));
    if digits.is_empty() || !(unit.is_empty() || unit == current_unit) {
        return wanted.trim().to_owned();
    }
    let width = if current_digits.starts_with('0') { current_digits.len() } else { 0 };
    format!("{digits:0>width$}")
}

fn phrase(setting: &Setting) -> String {
    setting.control.value.clone().unwrap_or_default()
}

impl Run<'_> {
    /// Turns to the wanted row or, if the wheel has none such, back to where it was.
    pub(super) async fn turn_wheel(&mut self, setting: &mut Setting<'_>) -> Result<bool, Fault> {
        let (original, wanted) = (phrase(setting), setting.wanted);
        Ok(self.turn_to(setting, wanted).await?
            && (setting.is_reached() || self.turn_to(setting, &original).await?))
    }

    async fn turn_to(&mut self, setting: &mut Setting<'_>, wanted: &str) -> Result<bool, Fault> {
        if shows(&phrase(setting), wanted) {
            return Ok(true);
        }
        // One request where the title is right. XCTest only logs a miss, so the taps below follow either way.
        if let Some(handle) = self.handle_of(&setting.control, "PickerWheel").await?
            && !self.adjust(setting, Gesture::Adjust(&handle, &title_for(wanted, &phrase(setting)))).await?
        {
            return Ok(false);
        }
        let gap = |phrase: &str| number_in(wanted).zip(number_in(phrase)).map(|(to, from)| to - from);
        let mut direction = gap(&phrase(setting)).map_or(1.0, f64::signum);
        let (mut passed, mut reversed, mut consecutive) = (Vec::new(), false, false);
        for _ in 0..MAX_TAPS {
            let before = phrase(setting);
            if shows(&before, wanted) || passed.contains(&before) {
                break;
            }
            // Two rows at a time only where counting says that neither is the one.
            let far = consecutive && gap(&before).is_some_and(|gap| gap * direction >= 2.0);
            let centre = setting.control.rect.centre();
            let point = Point::new(centre.x, centre.y + direction * if far { TWO_ROWS } else { ONE_ROW });
            if !self.adjust(setting, Gesture::tap(point)).await? {
                return Ok(false);
            }
            let after = phrase(setting);
            consecutive = number_in(&after)
                .zip(number_in(&before))
                .is_some_and(|(a, b)| a - b == direction * if far { 2.0 } else { 1.0 });
            match (after == before, reversed) {
                (false, _) => passed.push(before),
                (true, false) => (passed, direction, reversed) = (Vec::new(), -direction, true),
                (true, true) => break,
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_named_whole_or_by_its_bare_number() {
        assert!(shows("5 o’clock", "5 o'clock") && shows("05 minutes", "5") && shows("PM", "pm"));
        assert!(!shows("15 minutes", "5") && !shows("5 hours", "5 minutes"));
    }

    #[test]
    fn the_title_drops_the_spoken_unit() {
        assert_eq!(title_for("8 o'clock", "5 o’clock"), "8");
        assert_eq!(title_for("5", "00 minutes"), "05");
        assert_eq!(title_for("3 Musketeers", "7 Up"), "3 Musketeers");
    }
}
