//! Days and months, as a date picker's wheels say them.

use super::fold;

/// How each month's name starts, in English and in most of western Europe.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "mrt"],
    &["apr", "abr", "avr"],
    &["may", "mai", "mag", "mei", "maj"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "ago", "aoû"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "dez", "dic", "déc"],
];
const DAYS_BEFORE: [u16; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

/// The words and numbers of a text, folded.
fn parts(text: &str) -> Vec<String> {
    let text = fold(text);
    text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// The day of the year in `Tue, Apr 14`, `14 April` or `4月14日`, from 1.
pub fn day_in(text: &str) -> Option<f64> {
    let (month, day) = match text.split_once('月') {
        Some((before, after)) => {
            let month: usize = before.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            (month.checked_sub(1)?, after.split_once('日')?.0.trim().parse().ok()?)
        }
        None => {
            let parts = parts(text);
            let month_of = |part: &String| {
                MONTHS.iter().position(|starts| starts.iter().any(|start| part.starts_with(start)))
            };
            // A weekday comes first, and Tuesday starts like March in French and Spanish.
            let month = parts.iter().rev().find_map(month_of)?;
            (month, parts.iter().find_map(|part| part.parse::<u8>().ok())?)
        }
    };
    (1..=31).contains(&day).then_some(f64::from(DAYS_BEFORE.get(month)? + u16::from(day)))
}

/// Whether a wheel's row is the wanted day, however short either is written, and has any weekday or year given.
pub(crate) fn is_same_day(row: &str, wanted: &str) -> bool {
    let said = parts(row);
    let is_said = |part: &String| match part.parse::<u32>() {
        Ok(number) => said.iter().any(|other| other.parse() == Ok(number)),
        Err(_) => said.iter().any(|other| other.starts_with(part) || part.starts_with(other)),
    };
    day_in(wanted).is_some_and(|day| day_in(row) == Some(day)) && parts(wanted).iter().all(is_said)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_any_order_and_length() {
        for text in ["Tue, Apr 14", "14 April 2026", "mar. 14 avr.", "Di. 14. Apr.", "4月14日 周二"] {
            assert_eq!(day_in(text), Some(104.0), "{text}");
        }
        assert_eq!([day_in("Today"), day_in("April"), day_in("5 minutes"), day_in("0月1日")], [None; 4]);
        assert!(is_same_day("Tue, Apr 14", "april 14") && is_same_day("Tue, Apr 4", "Tuesday 04 Apr"));
        assert!(!is_same_day("Tue, Apr 14", "Mon, Apr 14") && !is_same_day("Tue, Apr 14", "Apr 14 2031"));
    }
}
