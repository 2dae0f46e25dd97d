//! Whether a field shows what was typed. An app's own formatting is no failure; a lost character is.

use ios_screen::fold;

/// Whether a field that held `before` holds that and then `typed`, or only `typed` if focusing selected it all.
pub(super) fn took(before: &str, typed: &str, now: &str) -> bool {
    shows(now, &format!("{before}{typed}")) || (now != before && !before.is_empty() && is_only(now, typed))
}

/// The same for a password field, which shows one dot a character and empties itself when edited again.
pub(super) fn took_hidden(before: &str, typed: &str, now: &str) -> bool {
    let [before, typed, now] = [before, typed, now].map(|text| text.chars().count());
    now == before + typed || now == typed
}

/// Whether `shown` is `wanted`, give or take formatting, with nothing else that has meaning.
pub(super) fn is_only(shown: &str, wanted: &str) -> bool {
    let meaning = |text: &str| normal(text).into_iter().filter(|c| c.is_alphanumeric()).count();
    shows(shown, wanted) && meaning(shown) == meaning(wanted)
}

/// Whether all of `wanted` is in `shown` in order, with only punctuation added inside it.
/// A prefix or suffix, such as a dialling code, a unit or a completion, is the app's business.
fn shows(shown: &str, wanted: &str) -> bool {
    let (shown, mut wanted) = (normal(shown), normal(wanted));
    // A mask regroups a number's digits as it likes.
    if wanted.iter().all(|&c| c.is_numeric() || " -()/+".contains(c)) {
        let signed = wanted.first() == Some(&'-');
        wanted = (0..)
            .zip(wanted)
            .filter(|&(at, c)| c.is_numeric() || (signed && at == 0))
            .map(|(_, c)| c)
            .collect();
    }
    (0..=shown.len().saturating_sub(wanted.len())).any(|start| runs_from(&shown[start..], &wanted))
}

fn runs_from(shown: &[char], wanted: &[char]) -> bool {
    let mut shown = shown.iter();
    wanted.iter().all(|wanted| shown.find(|&next| next == wanted || next.is_alphanumeric()) == Some(wanted))
}

/// Undoes what the keyboard does by itself: capitals, curly quotes, long dashes, the local decimal mark.
fn normal(text: &str) -> Vec<char> {
    let text = fold(&text.replace("--", "—"));
    let characters: Vec<char> = text.chars().collect();
    let between_digits = |at: usize| {
        at > 0 && characters[at - 1].is_numeric() && characters.get(at + 1).is_some_and(|c| c.is_numeric())
    };
    (0..characters.len())
        .map(|at| if characters[at] == ',' && between_digits(at) { '.' } else { characters[at] })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_no_failure() {
        for (typed, shown) in [
            ("ada byron", "Ada Byron"),
            ("5551234567", "+1 (555) 123-4567"),
            ("555-123-4567", "(555) 123 4567"),
            ("it's -- fine", "it’s — fine"),
            ("12.5", "12,5 kg"),
            ("done ", "done"),
        ] {
            assert!(took("", typed, shown), "{typed} as {shown}");
        }
    }

    #[test]
    fn a_lost_character_is() {
        for (typed, shown) in [
            ("Lisbon", "sbon"),
            ("book", "bok"),
            ("5551234567", "(555) 123-456"),
            ("ada@example.com", "adaexample.com"),
            ("Ada Byron", "AdaByron"),
            ("12.5", "125"),
            ("-5", "5"),
            ("?", ""),
        ] {
            assert!(!took("", typed, shown), "{typed} as {shown}");
        }
    }

    #[test]
    fn text_goes_after_what_was_there_or_replaces_it() {
        assert!(took("hello", " there", "hello there"));
        assert!(took("old.example", "new", "new"));
        assert!(!took("hello", "hello", "hello"), "nothing arrived");
        assert!(!took("hello", "X", "heXllo"), "the caret was in the middle");
    }

    #[test]
    fn dropping_any_one_letter_is_noticed() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let typed: String =
                (0..random.usize(1..20)).map(|_| random.choice(['a', 'b', '1', 'é']).unwrap()).collect();
            let lost = random.usize(..typed.chars().count());
            let shown: String =
                typed.chars().enumerate().filter(|(at, _)| *at != lost).map(|(_, c)| c).collect();
            assert!(took("", &typed, &typed) && !took("", &typed, &shown), "{typed} as {shown}");
        }
    }
}
