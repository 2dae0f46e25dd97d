//! Comparing screen text, and making it safe to print.

mod clock;
mod money;

use std::hash::{DefaultHasher, Hash, Hasher};

use unicode_normalization::UnicodeNormalization;

pub use self::clock::{Clock, has_time};
pub use self::money::{has_amount, has_price};

/// Characters of one text that a digest shows.
pub(crate) const USUAL_LENGTH: usize = 200;

/// Characters that draw nothing, and so can hide or reorder what is around them.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'
    ) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}')
        || matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Drops what is invisible and turns each run of spaces and controls into one space.
fn squeeze(chars: impl Iterator<Item = char>) -> String {
    let mut out = String::with_capacity(chars.size_hint().1.unwrap_or(16));
    let mut gap = false;
    for c in chars.filter(|&c| !is_invisible(c)) {
        if c.is_whitespace() || c.is_control() || c == '\u{fffc}' {
            gap = !out.is_empty();
        } else {
            if std::mem::take(&mut gap) {
                out.push(' ');
            }
            out.push(c);
        }
    }
    out
}

/// The text on one line, with no control, bidi mark or other invisible character.
pub fn one_line(text: &str) -> String {
    squeeze(text.chars())
}

/// The form in which labels are compared: lower case, with plain quotes, dashes and spacing.
pub fn fold(text: &str) -> String {
    let plain = |c| match c {
        '"' | '`' | '‘'..='‟' | '′' | 'ʼ' | '«' | '»' | '‹' | '›' | '「'..='』' => '\'',
        '‐'..='―' | '−' => '-',
        'ς' => 'σ',
        c => c,
    };
    if text.is_ascii() {
        squeeze(text.chars().map(|c| plain(c.to_ascii_lowercase())))
    } else {
        squeeze(text.nfkc().flat_map(char::to_lowercase).map(plain))
    }
}

/// The runs of letters and digits.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(crate) fn without_digits(text: &str) -> String {
    text.replace(char::is_numeric, "")
}

/// The text, unless it is blank.
pub(crate) fn present(text: &str) -> Option<String> {
    text.chars().any(|c| !(c.is_whitespace() || is_invisible(c) || c == '\u{fffc}')).then(|| text.to_owned())
}

/// Whether `part` occurs in `whole` without cutting a number: `row 1` is not in `row 10` or `row 1.5`.
pub(crate) fn contains(whole: &str, part: &str) -> bool {
    occurrences(whole, part).next().is_some()
}

/// What comes before and after each occurrence that [`contains`] accepts.
pub(crate) fn occurrences<'a>(whole: &'a str, part: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let (starts, ends) = (part.starts_with(char::is_numeric), part.ends_with(char::is_numeric));
    whole.match_indices(part).map(|(at, _)| (&whole[..at], &whole[at + part.len()..])).filter(
        move |(before, after)| {
            !(part.is_empty()
                || starts && number_goes_on(before.chars().rev())
                || ends && number_goes_on(after.chars()))
        },
    )
}

/// The [`occurrences`] that cut no word either: `paid` is not in `unpaid`.
pub(crate) fn whole_words<'a>(whole: &'a str, part: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let joined =
        |a: Option<char>, b: Option<char>| a.is_some_and(is_spaced_letter) && b.is_some_and(is_spaced_letter);
    occurrences(whole, part).filter(move |(before, after)| {
        !joined(before.chars().next_back(), part.chars().next())
            && !joined(part.chars().next_back(), after.chars().next())
    })
}

/// Thai to Myanmar, Khmer, Chinese and Japanese have no spaces, and Korean joins particles to its words.
fn is_spaced_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..)
}

fn number_goes_on(mut rest: impl Iterator<Item = char>) -> bool {
    match rest.next() {
        Some('.' | ',') => rest.next().is_some_and(char::is_numeric),
        next => next.is_some_and(char::is_numeric),
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
