//! Whether a field shows what was typed. An app's own formatting is no failure; a lost character is.

use unicode_segmentation::UnicodeSegmentation;

use super::fold;

/// So many letters in a row do not match by accident.
const BEYOND_CHANCE: usize = 4;

/// Whether a field that held `before` holds that and then `typed`, or only `typed` if focusing selected it all.
pub fn took(before: &str, typed: &str, now: &str) -> bool {
    shows(now, &format!("{before}{typed}"))
        || (now != before && !before.is_empty() && is_only(now, typed))
        || shifted_in(before, typed, now)
}

/// Whether `typed` took the place of words that a field held. A mask's zeros are no loss.
pub fn was_replaced(before: &str, typed: &str, now: &str) -> bool {
    before.contains(|c: char| c.is_alphanumeric() && c != '0')
        && is_only(now, typed)
        && !shows(now, &format!("{before}{typed}"))
}

/// Whether `typed` went in whole, somewhere before the end of what a field held.
pub fn was_inserted(before: &str, typed: &str, now: &str) -> bool {
    now.match_indices(typed).any(|(at, _)| before.strip_prefix(&now[..at]) == Some(&now[at + typed.len()..]))
}

/// Whether an amount took digits from the right: its marks stay where they were, and its leading zeros go.
fn shifted_in(before: &str, typed: &str, now: &str) -> bool {
    let digits = |text: &str| text.replace(|c: char| !c.is_numeric(), "").trim_start_matches('0').to_owned();
    let decimals = |text: &str| {
        let mut number = meaning(&normal(text));
        number.retain(|c| !c.is_alphabetic());
        number.iter().rev().position(|&c| c == '.')
    };
    let had = if before.is_empty() { Some(2) } else { decimals(before) };
    typed.chars().all(char::is_numeric)
        && now.contains(char::is_numeric)
        && (had.is_some() || now.contains(|c: char| !c.is_alphanumeric()))
        && decimals(now) == had
        && digits(now) == digits(&format!("{before}{typed}"))
}

/// Whether a field has added words of its own to `typed`, as an address bar does. A unit after a number is formatting.
pub fn was_completed(typed: &str, now: &str) -> bool {
    let (typed, now) = (fold(typed), fold(now));
    let Some(added) = now.strip_prefix(&typed) else { return false };
    let is_number = !typed.contains(char::is_alphabetic);
    added.contains(char::is_alphanumeric) && (!is_number || added.split_whitespace().count() > 1)
}

/// Whether a text is a password's dots. Its latest character may still show.
pub fn is_dots(text: &str) -> bool {
    let is_dot = |c| matches!(c, '•' | '●');
    text.starts_with(is_dot) && text.chars().rev().skip(1).all(is_dot)
}

/// Whether `now` is `held` with its last word changed into other words, as a keyboard does when the word ends.
pub fn was_corrected(held: &str, now: &str) -> bool {
    let (held, now) = (fold(held), fold(now));
    let is_word = |c: char| c.is_alphabetic() || c == '\'';
    let head = held.trim_end_matches(is_word);
    let (word, Some(other)) = (&held[head.len()..], now.strip_prefix(head)) else { return false };
    let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
    !word.is_empty()
        && (head.is_empty() || head.ends_with(' '))
        && other.starts_with(is_word)
        && other.trim_end_matches('!').chars().all(|c| is_word(c) || c == ' ')
        && !shows(other, word)
        && letters(other) != letters(word)
}

/// The same for a text elsewhere on the page, which must be so alike that it is no chance.
pub fn is_corrected_copy(held: &str, shown: &str) -> bool {
    let last_word = |text: &str| fold(text).rsplit(' ').next().unwrap_or_default().to_owned();
    let word = last_word(held);
    was_corrected(held, shown)
        && strsim::osa_distance(&word, &last_word(shown)) <= word.chars().count().div_ceil(4)
}

/// How many bytes of `typed` stand rightly at the start of `added`, if that has lost keys and gained no formatting.
pub fn intact_start(typed: &str, added: &str) -> Option<usize> {
    let same = |a: char, b: char| a == b || fold(&a.to_string()) == fold(&b.to_string());
    let mut rest = typed.chars();
    let is_plain = added.chars().all(|c| rest.any(|typed| same(typed, c)));
    // Half an emoji cannot be kept, since the delete key takes it whole.
    let pairs = || typed.graphemes(true).zip(added.graphemes(true));
    let alike = pairs().take_while(|&(a, b)| fold(a) == fold(b)).count();
    // A few letters in another case may be later ones that only happen to match.
    let intact = pairs().take(alike).take_while(|(a, b)| a == b || alike >= BEYOND_CHANCE);
    is_plain.then(|| intact.map(|(letter, _)| letter.len()).sum())
}

/// The same for a password field, which shows one dot a character and empties itself when edited again.
pub fn took_hidden(before: &str, typed: &str, now: &str) -> bool {
    let [before, typed, now] = [before, typed, now].map(|text| text.chars().count());
    now == before + typed || now == typed
}

/// Whether `added` is what is left of `typed` when some keys, but not all, are dropped.
pub fn lost_keys(typed: &str, added: &str) -> bool {
    let [typed, added] = [typed, added].map(|text| meaning(&normal(text)));
    let mut rest = typed.iter();
    !added.is_empty() && added.len() <= typed.len() && added.iter().all(|c| rest.any(|typed| typed == c))
}

/// Whether `shown` is `wanted`, give or take formatting, with nothing else that has meaning.
pub(crate) fn is_only(shown: &str, wanted: &str) -> bool {
    shows(shown, wanted) && meaning(&normal(shown)) == meaning(&normal(wanted))
}

/// The letters and digits, and the marks that change a number's value.
fn meaning(text: &[char]) -> Vec<char> {
    let digits_after = |at: usize| text[at + 1..].iter().take_while(|c| c.is_numeric()).count();
    let counts = |&(at, &c): &(usize, &char)| match c {
        // Before exactly three digits a mark only groups thousands.
        '.' => !matches!(digits_after(at), 0 | 3),
        '-' => at == 0 && digits_after(at) > 0,
        _ => c.is_alphanumeric(),
    };
    text.iter().enumerate().filter(counts).map(|(_, &c)| c).collect()
}

/// Whether all of `wanted` is in `shown` in order, with only punctuation added inside it. What stands
/// apart from it, such as a dialling code or a unit, is the app's business.
fn shows(shown: &str, wanted: &str) -> bool {
    let (shown, mut wanted) = (normal(shown), normal(wanted));
    // A mask regroups a number's digits as it likes, but a date's parts must stay apart.
    if wanted.iter().all(|&c| c.is_numeric() || " -()+".contains(c)) && !is_date(&wanted) {
        let signed = matches!(wanted.first(), Some('-' | '+'));
        wanted = (0..)
            .zip(wanted)
            .filter(|&(at, c)| c.is_numeric() || (signed && at == 0))
            .map(|(_, c)| c)
            .collect();
    }
    let Some(first) = wanted.first() else { return true };
    let starts = (0..shown.len()).filter(|&at| shown[at] == *first && !alters_start(&shown[..at], *first));
    starts.filter_map(|at| rest_after(&shown[at..], &wanted)).any(|rest| !alters_end(&wanted, rest))
}

fn is_date(text: &[char]) -> bool {
    let parts: Vec<_> = text.split(|&c| c == '-').map(<[char]>::len).collect();
    matches!(parts[..], [1 | 2, 1 | 2, 2 | 4] | [4, 1 | 2, 1 | 2])
}

/// What follows `wanted`, if `shown` starts with it.
fn rest_after<'a>(shown: &'a [char], wanted: &[char]) -> Option<&'a [char]> {
    let mut shown = shown.iter();
    // A space groups digits, but in a word it makes another word.
    let is_prose = !wanted.iter().any(|c| c.is_numeric());
    // Among letters a mask adds only gaps and dashes, and no mask splits two digits.
    let is_mask = wanted.len() > 2 && !wanted.iter().any(|c| c.is_alphabetic());
    let matters = |c: &char| c.is_alphanumeric() || if *c == ' ' { is_prose } else { !is_mask && *c != '-' };
    let found =
        wanted.iter().all(|wanted| shown.find(|&next| next == wanted || matters(next)) == Some(wanted));
    found.then_some(shown.as_slice())
}

/// Whether what comes before the text makes it another word or number.
fn alters_start(before: &[char], first: char) -> bool {
    match before {
        [.., last] if last.is_alphanumeric() => true,
        [.., '<' | '>' | '≤' | '≥'] => true,
        [.., '.'] => first.is_numeric(),
        ['-', ..] => {
            !first.is_alphabetic() && !before.iter().any(|c| c.is_alphanumeric()) && before.len() <= 2
        }
        _ => false,
    }
}

/// Whether what comes after the text does. Zeros that only pad a number's decimals do not.
fn alters_end(text: &[char], rest: &[char]) -> bool {
    let has_decimals = text.iter().rev().find(|c| !c.is_numeric()) == Some(&'.');
    let decimals = match rest {
        ['.', decimals @ ..] => decimals,
        [next, ..] if has_decimals && next.is_numeric() => rest,
        _ => return rest.first().is_some_and(|&next| next.is_alphanumeric() || "+!?#@*&=".contains(next)),
    };
    decimals.iter().take_while(|c| c.is_numeric()).any(|&c| c != '0')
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
            ("25", "$25.00"),
            ("1234.5", "$1,234.50"),
            ("1050", "10.50"),
        ] {
            assert!(took("", typed, shown), "{typed} as {shown}");
        }
    }

    #[test]
    fn a_lost_or_added_character_is() {
        for (typed, shown) in [
            ("Lisbon", "sbon"),
            ("book", "bok"),
            ("5551234567", "(555) 123-456"),
            ("ada@example.com", "adaexample.com"),
            ("Ada Byron", "AdaByron"),
            ("12.5", "125"),
            ("-5", "5"),
            ("?", ""),
            ("100", "1000"),
            ("25", "225"),
            ("Jo", "Job"),
            ("+4917123", "4917123"),
            ("therapist", "the rapist"),
            ("5", "-5"),
            ("5", "0.5"),
            ("5", "5.5"),
        ] {
            assert!(!took("", typed, shown), "{typed} as {shown}");
        }
    }

    #[test]
    fn text_that_replaces_or_splits_what_was_there_is_known() {
        assert!(was_replaced("Report", " v2", " v2") && !was_replaced("Report", " v2", "Report v2"));
        assert!(!was_replaced("0", "5", "5"));
        assert!(was_inserted("hello", "X", "heXllo") && !was_inserted("hello", "X", "heXlo"));
    }

    #[test]
    fn a_later_letter_in_another_case_is_not_kept_as_the_first() {
        assert_eq!(
            [intact_start("SOnsCE", "sCE"), intact_start("hello there", "Hello here")],
            [Some(0), Some(6)]
        );
    }

    #[test]
    fn a_completion_is_told_from_a_unit() {
        for (typed, now) in [("shop.com", "shop.com.au"), ("York", "York Road"), ("10", "10 Downing Street")]
        {
            assert!(was_completed(typed, now), "{typed} as {now}");
        }
        for (typed, now) in [("shop.com", "shop.com/"), ("12", "12 kg"), ("25", "25.00"), ("York", "york")] {
            assert!(!was_completed(typed, now), "{typed} as {now}");
        }
    }

    #[test]
    fn an_assertion_minds_the_decimal_mark_and_the_sign() {
        assert!(is_only("1,050", "1050") && is_only("(555) 123-4567", "5551234567") && is_only("", ""));
        assert!(!is_only("10.50", "1050") && !is_only("-5", "5") && !is_only("12 kg", "12"));
    }

    #[test]
    fn a_mark_that_changes_the_meaning_is_no_formatting() {
        for (shown, wanted) in [
            ("1/12/2024", "11/2/2024"),
            ("1-12-2024", "11-2-2024"),
            ("-$50", "$50"),
            ("-$50", "50"),
            ("john.smith@x.com", "johnsmith@x.com"),
            ("john@x.com", "johnx.com"),
            ("1/2", "12"),
            ("C++", "C"),
            ("<5", "5"),
            ("hello!!!", "hello"),
        ] {
            assert!(!is_only(shown, wanted) && !took("", wanted, shown), "{shown} for {wanted}");
        }
        for (shown, wanted) in
            [("12/28", "1228"), ("12 / 28", "12/28"), ("AB-12 CD", "ab12cd"), ("@ada", "ada")]
        {
            assert!(took("", wanted, shown), "{shown} for {wanted}");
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
    fn an_amount_shifts_its_digits_in_from_the_right() {
        for (before, typed, now) in [
            ("0.00", "1250", "12.50"),
            ("$0.00", "5", "$0.05"),
            ("0,00 EUR", "123456", "1.234,56 EUR"),
            ("12.50", "7", "125.07"),
            ("", "5", "0.05"),
            ("1,000", "5", "10,005"),
        ] {
            assert!(took(before, typed, now), "{typed} after {before} as {now}");
        }
        for (before, typed, now) in [
            ("0.00", "1250", "1.25"),
            ("0.00", "12.5", "1.25"),
            ("0.00", "50", "0.00"),
            ("12.50", "0", "12.50"),
            ("0", "07", "7"),
        ] {
            assert!(!took(before, typed, now), "{typed} after {before} as {now}");
        }
    }

    #[test]
    fn a_correction_is_told_from_what_an_app_does_on_return() {
        for (held, now) in [("see you at teh", "See you at the"), ("omw", "On my way!"), ("ill", "I’ve")] {
            assert!(was_corrected(held, now), "{held} as {now}");
        }
        for (held, now) in [
            ("pizza", "Pizza Hut"),
            ("dont", "don’t"),
            ("wiki", "wikipedia.org"),
            ("example.com/news", "example.com"),
            ("12", "$12.00"),
            ("hello there", ""),
            ("hello there", "hello"),
        ] {
            assert!(!was_corrected(held, now), "{held} as {now}");
        }
        assert!(is_corrected_copy("teh", "The") && !is_corrected_copy("hello", "Delivered"));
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
