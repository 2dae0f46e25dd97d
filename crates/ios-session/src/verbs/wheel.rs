//! Turning a picker wheel, which shows only its selection, as a spoken phrase.

use ios_device::driver::Adjustable;
use ios_screen::{Point, fold, holds_value, number_in};

use super::setting::Setting;
use crate::api::Fault;

/// How far from the centre a tap moves a wheel by one row, and by two. A drag moves it unpredictably.
const ONE_ROW: f64 = 30.0;
const TWO_ROWS: f64 = 55.0;
const MAX_TAPS: usize = 130;

/// Turns to the wanted row or, if the wheel has none such, back to where it was.
pub async fn turn_wheel(setting: &mut Setting<'_, '_>, wanted: &str) -> Result<(), Fault> {
    let original = phrase(setting);
    turn_to(setting, wanted).await?;
    if holds_value(setting.control(), wanted) { Ok(()) } else { turn_to(setting, &original).await }
}

async fn turn_to(setting: &mut Setting<'_, '_>, wanted: &str) -> Result<(), Fault> {
    if holds_value(setting.control(), wanted) {
        return Ok(());
    }
    // One request where the title is right. XCTest only logs a miss, so the taps below follow either way.
    if let Some(handle) = setting.handle(Adjustable::Wheel).await? {
        setting.move_to(&handle, &title_for(wanted, &phrase(setting))).await?;
    }
    let gap = |phrase: &str| number_in(wanted).zip(number_in(phrase)).map(|(to, from)| to - from);
    let mut direction = gap(&phrase(setting)).map_or(1.0, f64::signum);
    let (mut passed, mut reversed, mut consecutive) = (Vec::new(), false, false);
    for _ in 0..MAX_TAPS {
        let before = phrase(setting);
        if holds_value(setting.control(), wanted) || passed.contains(&before) {
            break;
        }
        // Two rows at a time only where counting says that neither is the one.
        let far = consecutive && gap(&before).is_some_and(|gap| gap * direction >= 2.0);
        let centre = setting.control().rect.centre();
        let point = Point::new(centre.x, centre.y + direction * if far { TWO_ROWS } else { ONE_ROW });
        setting.tap(point).await?;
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
    Ok(())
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
    setting.control().value.clone().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_drops_the_spoken_unit() {
        assert_eq!(title_for("8 o'clock", "5 o’clock"), "8");
        assert_eq!(title_for("5", "00 minutes"), "05");
        assert_eq!(title_for("3 Musketeers", "7 Up"), "3 Musketeers");
    }
}
