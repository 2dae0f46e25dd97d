//! Times in screen text, and which of them change by themselves.

use super::{fold, has_price};

/// The most words beside a running time, as in `Code expires in 4:59`.
const MOST_WORDS: usize = 3;
/// The most minutes that a clock is taken to have run on between two readings.
const LONGEST_RUN: u32 = 10;
/// A bare time below 6:00 is more often minutes and seconds than a time of day.
const LONGEST_TIMER: u32 = 6 * 60;
const DAY: u32 = 24 * 60;

/// Whether the text holds something like `0:42`.
pub fn has_time(text: &str) -> bool {
    text.as_bytes().windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// A text that may change by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// A countdown or a playing time.
    Timer,
    /// A time with AM or PM and nothing else, in minutes from midnight.
    TimeOfDay(u32),
    /// Only a time such as `9:41`, which may be either, in its smaller unit.
    Bare(u32),
}

impl Clock {
    /// `None` for a time that somebody chose, such as `Table at 19:30` or the slot `10:30 – 11:00`.
    /// `is_running` is whether the words or the page say that it runs.
    pub fn read(text: &str, is_running: impl FnOnce() -> bool) -> Option<Self> {
        if !has_time(text) || has_price(text) {
            return None;
        }
        let text = fold(text);
        let times: Vec<_> =
            text.split(|c: char| !c.is_ascii_digit() && c != ':').filter(|part| has_time(part)).collect();
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        // `0:42 / 3:10` is a playing time and its total.
        let is_slot = times.len() > 1 && !text.contains('/');
        if is_slot || words.len() > MOST_WORDS {
            return None;
        }
        let time = times.first()?.trim_matches(':');
        let has_seconds = time.matches(':').count() > 1;
        if has_seconds || (times.len() > 1 && words.is_empty()) || is_running() {
            return Some(Self::Timer);
        }
        let (hours, minutes) = time.split_once(':')?;
        let (hours, minutes) =
            (u32::from(hours.parse::<u16>().ok()?), u32::from(minutes.parse::<u8>().ok()?));
        let has_other_number = text.replacen(time, "", 1).contains(char::is_numeric);
        match words[..] {
            _ if has_other_number => None,
            [] => Some(Self::Bare(hours * 60 + minutes)),
            ["am"] => Some(Self::TimeOfDay(hours % 12 * 60 + minutes)),
            ["pm"] => Some(Self::TimeOfDay((hours % 12 + 12) * 60 + minutes)),
            _ => None,
        }
    }

    /// Whether it could have become `later` just by running.
    pub fn may_run_to(self, later: Self) -> bool {
        let ran_on = |from: u32, to: u32| (to + DAY - from % DAY) % DAY <= LONGEST_RUN;
        match (self, later) {
            _ if self == later => true,
            // Appointments fall on five-minute marks, where a running clock is seldom caught twice.
            (Self::TimeOfDay(from) | Self::Bare(from), Self::TimeOfDay(to) | Self::Bare(to))
                if from % 5 == 0 && to % 5 == 0 =>
            {
                false
            }
            (Self::TimeOfDay(from), Self::TimeOfDay(to)) => ran_on(from, to),
            (Self::Bare(from), Self::Bare(to)) => ran_on(from, to) || from.max(to) < LONGEST_TIMER,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;

    fn runs(from: &str, to: &str) -> bool {
        let [from, to] = [from, to].map(|text| Clock::read(text, || text.contains("left")));
        from.zip(to).is_some_and(|(from, to)| from.may_run_to(to))
    }

    #[test]
    fn clocks_and_timers_run() {
        for (from, to) in [
            ("9:41", "9:43"),
            ("11:59 PM", "12:00 AM"),
            ("0:42", "1:37"),
            ("14:30 left", "12:00 left"),
            ("1:02:03", "1:04:00"),
            ("0:42 / 13:10", "9:50 / 13:10"),
        ] {
            assert!(runs(from, to), "{from}");
        }
    }

    #[test]
    fn a_chosen_time_does_not_run() {
        for (from, to) in [
            ("10:30 AM – 11:00 AM", "10:31 AM – 11:01 AM"),
            ("10:30 AM", "10:30 PM"),
            ("10:30", "10:35"),
            ("2:00", "4:30"),
            ("10:32", "11:47"),
            ("4.1. 9:41", "5.1. 9:41"),
            ("Table at 19:31", "Table at 19:32"),
        ] {
            assert!(!runs(from, to), "{from}");
        }
    }
}
