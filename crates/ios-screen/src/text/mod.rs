//! Comparing screen text, and making it safe to print.

mod clock;
mod date;
mod mask;
mod money;
mod number;
mod reading;
mod spelling;
mod state;
pub mod typed;
mod words;

use std::hash::{DefaultHasher, Hash, Hasher};

use unicode_normalization::UnicodeNormalization;

pub use self::clock::{Clock, has_time};
pub use self::date::day_in;
pub(crate) use self::date::is_same_day;
pub use self::mask::{PART_OF_A_SECRET, is_masked, secret_marker, split_at_masks};
pub use self::money::{has_amount, has_price};
pub use self::number::{fraction_in, number_in, quantity_in};
pub use self::reading::Reading;
pub(crate) use self::reading::without_scale;
pub use self::spelling::{most_alike, nearest};
pub use self::state::on_or_off;
pub(crate) use self::state::{Waiting, waiting};
pub(crate) use self::words::{
    Mention, NEGATIONS, contains, mention, occurrences, says_nothing_found, whole_words, words,
};
pub use self::words::{has_words, says};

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

pub(crate) fn without_digits(text: &str) -> String {
    text.replace(char::is_numeric, "")
}

/// The text, unless it is blank.
pub(crate) fn present(text: &str) -> Option<String> {
    text.chars().any(|c| !(c.is_whitespace() || is_invisible(c) || c == '\u{fffc}')).then(|| text.to_owned())
}

/// A hash that lasts only within one process.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
