//! A control's reading as numbers with units: `1 hr 15 min`, `$50K`, `9 1/2`.

use unicode_normalization::UnicodeNormalization;

use super::quantity_in;

/// Each unit's spellings, what it measures, and its size. A reading may change unit along its scale.
const UNITS: &[(&str, &str, f64)] = &[
    ("s sec secs second seconds", "time", 1.0),
    ("min mins minute minutes", "time", 60.0),
    ("h hr hrs hour hours", "time", 3600.0),
    ("d day days", "time", 86_400.0),
    ("wk week weeks", "time", 604_800.0),
    ("mo month months", "age", 1.0),
    ("yr yrs year years", "age", 12.0),
    ("cm", "length", 0.01),
    ("m meter meters metre metres", "length", 1.0),
    ("km kilometer kilometers kilometre kilometres", "length", 1000.0),
    ("in inch inches \" ″ ”", "length", 0.0254),
    ("ft foot feet ' ′ ’", "length", 0.3048),
    ("mi mile miles", "length", 1609.344),
    ("g gram grams", "weight", 1.0),
    ("kg kilogram kilograms", "weight", 1000.0),
    ("oz ounce ounces", "weight", 28.35),
    ("lb lbs pound pounds", "weight", 16.0 * 28.35),
    ("mb", "data", 1.0),
    ("gb", "data", 1000.0),
    ("pt pts point points", "type", 1.0),
    ("° degree degrees", "degrees", 1.0),
    ("% percent", "share", 1.0),
];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// What stands between a reading and the top of its scale.
const OUT_OF: [&str; 7] = [" out of ", " of ", " / ", " von ", " sur ", " de ", " di "];

/// The numbers of a text, each with the words that go with it.
pub struct Reading(Vec<Amount>);

struct Amount {
    number: f64,
    /// What its unit measures, and the unit's size, if that is known.
    unit: Option<(&'static str, f64)>,
    words: Vec<String>,
}

impl Reading {
    /// Leaves out the top of the scale, as in `3 of 5`.
    pub fn of(text: &str) -> Self {
        let text: String = without_scale(text).to_lowercase().chars().map(spelled_out).collect();
        let (mut before, mut rest) = text.split_at(first_digit(&text));
        let mut amounts: Vec<Amount> = Vec::new();
        while !rest.is_empty() {
            let end = rest.find(|c: char| !c.is_ascii_digit() && !".,:".contains(c)).unwrap_or(rest.len());
            let (digits, after) = rest.split_at(end);
            let (after, next) = after.split_at(first_digit(after));
            let Some(number) = quantity_in(&format!("{before}{digits}")) else { return Self(Vec::new()) };
            let mut amount = Amount::new(number, if amounts.is_empty() { before } else { "" }, after);
            // Among times, `m` is minutes.
            if amount.unit == unit("m") && amounts.last().is_some_and(|last| last.unit == unit("h")) {
                amount = Amount::new(number, "", "min");
            }
            amounts.push(amount);
            (before, rest) = (after, next);
        }
        Self(amounts)
    }

    /// Whether it has every number and every unit of `wanted`, and no other number, or adds up to the same.
    pub fn says(&self, wanted: &Self) -> bool {
        let is_equal = |a: f64, b: f64| (a - b).abs() <= 1e-12 * a.abs();
        if let Some(((kind, total), (wanted_kind, wanted_total))) = self.total().zip(wanted.total())
            && kind == wanted_kind
            && wanted.0.iter().all(|amount| amount.words.len() == 1)
        {
            return is_equal(total, wanted_total);
        }
        self.is_written_as(wanted) && self.0.iter().zip(&wanted.0).all(|(a, b)| is_equal(a.number, b.number))
    }

    /// Whether both are one number, in any unit that `wanted` gives.
    pub fn is_one_number_like(&self, wanted: &Self) -> bool {
        self.0.len() == 1 && self.is_written_as(wanted)
    }

    /// A number that grows along the scale, whatever the unit.
    pub fn size(&self) -> Option<f64> {
        self.size_beside(self)
    }

    /// The same, where a number with no unit is in that of `other`.
    pub fn size_beside(&self, other: &Self) -> Option<f64> {
        let first = self.0.first()?;
        let unit = first.unit.or(other.0.first().and_then(|amount| amount.unit));
        Some(self.total().map_or(first.number * unit.map_or(1.0, |(_, size)| size), |(_, total)| total))
    }

    fn is_written_as(&self, wanted: &Self) -> bool {
        let has_words = |(a, b): (&Amount, &Amount)| b.words.iter().all(|word| a.words.contains(word));
        !self.0.is_empty() && self.0.len() == wanted.0.len() && self.0.iter().zip(&wanted.0).all(has_words)
    }

    /// What it measures and how much, if it is one measure in ever smaller units. A range is not.
    fn total(&self) -> Option<(&'static str, f64)> {
        let (kind, _) = self.0.first()?.unit?;
        let (mut total, mut larger) = (0.0, f64::INFINITY);
        for amount in &self.0 {
            let (_, size) = amount.unit.filter(|&(its_kind, size)| its_kind == kind && size < larger)?;
            (total, larger) = (total + amount.number.abs() * size, size);
        }
        Some((kind, total.copysign(self.0[0].number)))
    }
}

impl Amount {
    fn new(number: f64, before: &str, after: &str) -> Self {
        let mut words = words_in(after);
        let is_money = before.contains(CURRENCIES) || after.contains(CURRENCIES);
        let times = match words.first().map(String::as_str) {
            Some("k") if is_money => 1e3,
            Some("m") if is_money => 1e6,
            Some("b" | "bn") if is_money => 1e9,
            Some("million") => 1e6,
            Some("billion") => 1e9,
            _ => 1.0,
        };
        if times > 1.0 {
            words.remove(0);
        }
        let unit = words.first().and_then(|word| unit(word));
        words.extend(words_in(before));
        Self { number: number * times, unit, words }
    }
}

/// The reading without the top of its scale: `0:45` of `0:45 of 3:00`.
pub(crate) fn without_scale(text: &str) -> &str {
    let has_digit = |text: &str| first_digit(text) < text.len();
    let mut splits = OUT_OF.iter().filter_map(|word| text.split_once(word));
    splits.find(|(part, whole)| has_digit(part) && has_digit(whole)).map_or(text, |(part, _)| part)
}

fn first_digit(text: &str) -> usize {
    text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len())
}

/// Sets a fraction such as `½`, and any sign, apart as a word of its own.
fn spelled_out(c: char) -> String {
    match c {
        '¼'..='¾' | '⅐'..='⅞' => format!(" {}", c.nfkc().collect::<String>()),
        c if c.is_alphanumeric() || ".,:-−/".contains(c) || c.is_whitespace() => c.into(),
        c => format!(" {c} "),
    }
}

fn words_in(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || ".,:-−–+/⁄()".contains(c));
    let usual = |word: &str| match spellings(word) {
        Some((names, ..)) => names.split(' ').next().unwrap_or(word).to_owned(),
        None => word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_owned(),
    };
    words.filter(|word| !word.is_empty() && *word != "and").map(usual).collect()
}

fn spellings(word: &str) -> Option<&'static (&'static str, &'static str, f64)> {
    UNITS.iter().find(|(names, ..)| names.split(' ').any(|name| name == word))
}

fn unit(word: &str) -> Option<(&'static str, f64)> {
    spellings(word).map(|&(_, kind, size)| (kind, size))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn says(reading: &str, wanted: &str) -> bool {
        Reading::of(reading).says(&Reading::of(wanted))
    }

    #[test]
    fn every_number_and_unit_must_agree() {
        for (reading, wanted) in [
            ("2 hours, 5 minutes", "2 hours, 45 minutes"),
            ("5 ft 2 in", "5 ft 11 in"),
            ("5 ft 2 in", "5 ft"),
            ("1 hr 15 min", "1"),
            ("5 km", "5 m"),
            ("$50K", "$50"),
            ("$50", "€50"),
            ("9 1/2", "9"),
            ("9½", "9"),
            ("9:30 AM", "9:30 PM"),
            ("20°C", "20°F"),
            ("-5°", "5°"),
            ("1 km to 4 km", "2 km to 3 km"),
        ] {
            assert!(!says(reading, wanted), "{reading} for {wanted}");
        }
    }

    #[test]
    fn spelling_need_not() {
        for (reading, wanted) in [
            ("2 hours, 5 minutes", "2h 5m"),
            ("2 hr 0 min", "2 hours"),
            ("1 hr 30 min", "90 min"),
            ("5′ 11″", "5 ft 11 in"),
            ("$50K", "$50,000"),
            ("$50 a month", "$50"),
            ("17 points", "17"),
            ("3 stars out of 5", "3 star"),
        ] {
            assert!(says(reading, wanted), "{reading} for {wanted}");
        }
    }

    #[test]
    fn size_grows_across_a_change_of_unit() {
        for scale in
            [["45 min", "1 hr 0 min", "1 hr 15 min"], ["900 m", "1 km", "1.5 km"], ["$900", "$50K", "$1M"]]
        {
            assert!(scale.map(|it| Reading::of(it).size().unwrap()).is_sorted_by(|a, b| a < b), "{scale:?}");
        }
    }
}
