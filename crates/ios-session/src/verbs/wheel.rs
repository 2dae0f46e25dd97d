//! Turning a picker wheel, which shows only its selection, as a spoken phrase.

use ios_device::driver::{Adjustable, RemoteElement};
use ios_screen::{Point, day_in, fold, holds_value, number_in, quantity_in};

use super::setting::Setting;
use crate::api::Fault;

/// How far from the centre a tap moves a wheel by one row, and by two. A drag moves it unpredictably.
const ONE_ROW: f64 = 30.0;
const TWO_ROWS: f64 = 55.0;
/// Enough for a year of days.
const MAX_TAPS: usize = 200;
/// A wheel of days has no end. What is no date, such as Today, is looked for within this many rows.
const NEARBY_DAYS: i32 = 10;

/// Turns to the wanted row or, if the wheel has none such, back to where it was.
pub async fn turn_wheel(setting: &mut Setting<'_, '_>, wanted: &str) -> Result<(), Fault> {
    let (original, handle) = (setting.value(), setting.handle(Adjustable::Wheel).await?);
    let mut wheel = Wheel { setting, handle, rows: 0 };
    // One request where the title is right. XCTest only logs a miss, so the wheel is read either way.
    if wheel.adjust(wanted).await? {
        return Ok(());
    }
    let (heading, now) = (first_heading(&wheel.setting.value(), wanted), wheel.setting.value());
    // Where XCTest is seen to find one row by its title, its miss shows that the other is not there.
    if wheel.handle.is_some() && now == original && is_titled_alike(wanted, &original) {
        let has_turned = wheel.tap(heading).await? || wheel.tap(-heading).await?;
        if wheel.holds(wanted) {
            return Ok(());
        }
        if has_turned && wheel.adjust(&original).await? {
            if let Some(title) = other_title(wanted, &original) {
                wheel.adjust(&title).await?;
            }
            return Ok(());
        }
    }
    wheel.seek(wanted, heading).await?;
    if wheel.holds(wanted) || wheel.holds(&original) || wheel.adjust(&original).await? {
        return Ok(());
    }
    while wheel.rows.abs() > 2 && !wheel.holds(&original) && wheel.tap(-2 * wheel.rows.signum()).await? {}
    wheel.seek(&original, if wheel.rows > 0 { -1 } else { 1 }).await
}

struct Wheel<'a, 's, 'e> {
    setting: &'a mut Setting<'s, 'e>,
    handle: Option<RemoteElement>,
    /// How far taps have turned it.
    rows: i32,
}

impl Wheel<'_, '_, '_> {
    fn holds(&self, wanted: &str) -> bool {
        holds_value(self.setting.control(), wanted)
    }

    /// Has XCTest turn it, and says whether it got there.
    async fn adjust(&mut self, wanted: &str) -> Result<bool, Fault> {
        let Some(handle) = &self.handle else { return Ok(false) };
        self.setting.move_to(handle, &title_for(wanted, &self.setting.value())).await?;
        if self.holds(wanted) {
            self.rows = 0;
        }
        Ok(self.holds(wanted))
    }

    /// Turns it by one or two rows, either way, and says whether it moved.
    async fn tap(&mut self, rows: i32) -> Result<bool, Fault> {
        let (centre, before) = (self.setting.control().rect.centre(), self.setting.value());
        let off_centre = if rows.abs() > 1 { TWO_ROWS } else { ONE_ROW }.copysign(rows.into());
        self.setting.tap(Point::new(centre.x, centre.y + off_centre)).await?;
        let has_moved = self.setting.value() != before;
        self.rows += if has_moved { rows } else { 0 };
        Ok(has_moved)
    }

    /// Taps until the row shows, or until the rows that were passed leave no place for it.
    async fn seek(&mut self, wanted: &str, mut heading: i32) -> Result<(), Fault> {
        // `nearing` counts the taps on end that came nearer, and `counts` is whether rows go up by one.
        let (mut passed, mut has_reversed, mut nearing, mut counts) = (Vec::new(), false, 0, false);
        for _ in 0..MAX_TAPS {
            let before = self.setting.value();
            if self.holds(wanted) || passed.contains(&before) {
                break;
            }
            // Two rows at a time only where counting says that the one between is not it.
            let was = gap(&before, wanted);
            let rows = if counts && was.is_some_and(|gap| gap.abs() >= 2.0) { 2 } else { 1 };
            let has_moved = self.tap(heading * rows).await?;
            let after = self.setting.value();
            counts = false;
            let is_wrong_way = match (was, gap(&after, wanted)) {
                _ if !has_moved => true,
                (Some(was), Some(now)) if was * now < 0.0 && nearing > 0 => break,
                (Some(was), Some(now)) if was * now < 0.0 => false,
                (Some(was), Some(now)) if now.abs() < was.abs() => {
                    (nearing, counts) = (nearing + 1, was.abs() - now.abs() == f64::from(rows));
                    if counts && now.abs() > 2.0 * MAX_TAPS as f64 && day_in(&after).is_none() {
                        break;
                    }
                    false
                }
                (Some(was), Some(now)) => now.abs() > was.abs(),
                // Days are in order, so the first one that has a date says which way to go.
                (None, Some(now)) => day_in(&after).is_some() && now * f64::from(heading) < 0.0,
                (_, None) => day_in(&after).is_some() && self.rows * heading >= NEARBY_DAYS,
            };
            match is_wrong_way {
                false => passed.push(before),
                true if has_reversed || nearing > 1 => break,
                true => (passed, heading, has_reversed, nearing) = (Vec::new(), -heading, true, 0),
            }
        }
        Ok(())
    }
}

/// How much later or greater the wanted row is than this one, if both are days or count the same thing.
fn gap(row: &str, wanted: &str) -> Option<f64> {
    if let Some((from, to)) = day_in(row).zip(day_in(wanted)) {
        return Some((to - from + 182.0).rem_euclid(365.0) - 182.0);
    }
    let unit = |text: &str| fold(text).replace(|c: char| !c.is_alphabetic() || c == 's', "");
    let is_alike = unit(wanted).is_empty() || unit(wanted) == unit(row);
    Some(quantity_in(wanted)? - quantity_in(row)?).filter(|_| is_alike)
}

/// Rows mostly rise, or are in the order of the alphabet.
fn first_heading(row: &str, wanted: &str) -> i32 {
    match gap(row, wanted) {
        Some(gap) if gap < 0.0 => -1,
        None if fold(wanted) < fold(row) && number_in(row).or(number_in(wanted)).is_none() => -1,
        _ => 1,
    }
}

/// Whether the title of the wanted row can be told: it is a number among numbers, or one word of which the case is plain.
fn is_titled_alike(wanted: &str, row: &str) -> bool {
    let is_among_numbers = title_for(row, row).parse::<u32>().is_ok() && day_in(row).is_none();
    let is_word = wanted.chars().skip(1).all(|c| c.is_ascii_lowercase())
        && wanted.starts_with(|c: char| c.is_uppercase() || c.is_lowercase() && is_among_numbers);
    is_word || is_among_numbers && title_for(wanted, row).parse::<u32>().is_ok()
}

/// The other way that its title may be written: `Never` for `never`, and `05` on a wheel that reads `36 minutes`.
fn other_title(wanted: &str, row: &str) -> Option<String> {
    match (number_in(wanted), wanted.split_at_checked(1)) {
        (Some(digit @ ..10.0), _) if number_in(row) >= Some(10.0) => Some(format!("0{digit}")),
        (None, Some((first, rest))) if first != first.to_uppercase() => Some(first.to_uppercase() + rest),
        _ => None,
    }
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
    if digits.is_empty() || unit.contains(char::is_numeric) || !(unit.is_empty() || unit == current_unit) {
        return wanted.trim().to_owned();
    }
    let width = if current_digits.starts_with('0') { current_digits.len() } else { 0 };
    format!("{digits:0>width$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grouped_or_negative_row_is_counted_to_and_not_asked_for_by_title() {
        assert_eq!([gap("2,000 steps", "5000"), gap("-2 °C", "5")], [Some(3000.0), Some(7.0)]);
        assert!(!is_titled_alike("5", "-2 °C") && is_titled_alike("5", "9 o’clock"));
    }

    #[test]
    fn the_title_drops_the_spoken_unit() {
        assert_eq!(title_for("8 o'clock", "5 o’clock"), "8");
        assert_eq!(title_for("5", "00 minutes"), "05");
        assert_eq!(title_for("9 1/2", "10 1/2"), "9 1/2");
        assert_eq!(title_for("3 Musketeers", "7 Up"), "3 Musketeers");
    }
}
