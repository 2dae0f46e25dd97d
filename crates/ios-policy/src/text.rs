//! Cuts labels, ids and sentences into comparable words.

use std::ops::RangeInclusive;

use ios_screen::fold;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(crate) const GREEK: RangeInclusive<char> = '\u{370}'..='\u{3ff}';
pub(crate) const THAI: RangeInclusive<char> = '\u{e00}'..='\u{e7f}';

/// Whether `c` is of a script whose words are not told apart by spaces. Korean has spaces, but joins its endings.
pub(crate) fn is_unspaced(c: char) -> bool {
    THAI.contains(&c)
        || matches!(c, '\u{3040}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// The scripts that the gate reads, grouped as its tables are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Latin,
    Cyrillic,
    Arabic,
    Devanagari,
    /// Bengali to Malayalam.
    Indic,
    Unspaced,
    GreekOrHebrew,
}

impl Script {
    pub const COUNT: usize = 7;

    /// The script of a letter; `None` if no language that the gate reads is written in it.
    pub fn of(letter: char) -> Option<Self> {
        Some(match letter {
            ..='\u{36f}' | '\u{1e00}'..='\u{1eff}' => Self::Latin,
            '\u{370}'..='\u{3ff}' | '\u{590}'..='\u{5ff}' => Self::GreekOrHebrew,
            '\u{400}'..='\u{52f}' => Self::Cyrillic,
            '\u{600}'..='\u{6ff}' => Self::Arabic,
            '\u{900}'..='\u{97f}' => Self::Devanagari,
            '\u{980}'..='\u{d7f}' => Self::Indic,
            // Korean's single letters, and marks that repeat a character.
            '\u{1100}'..='\u{11ff}' | '\u{3000}'..='\u{303f}' => Self::Unspaced,
            _ if is_unspaced(letter) => Self::Unspaced,
            _ => return None,
        })
    }

    /// Whether a word in it is taken to be of a language that the gate reads, since hardly any other uses it.
    pub fn tells_language(self) -> bool {
        matches!(self, Self::Indic | Self::Unspaced | Self::GreekOrHebrew)
    }
}

/// The words of a text, folded. In an unspaced script each character is a word; pictographs count only where there is no word.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut pictographs = Vec::new();
    for c in fold(text).chars().filter_map(spelling) {
        match words.last_mut() {
            _ if is_unspaced(c) => words.extend([c.to_string(), String::new()]),
            Some(word) if c.is_alphanumeric() || is_combining_mark(c) => word.push(c),
            _ => {
                pictographs.extend((c >= '\u{2600}').then(|| c.to_string()));
                words.push(String::new());
            }
        }
    }
    words.retain(|word| !word.is_empty());
    if words.is_empty() { pictographs } else { words }
}

/// One spelling for what is written in several ways. Accents stay, since they tell many false friends apart.
fn spelling(c: char) -> Option<char> {
    match c {
        // Joiners, the dot of a Turkish İ, optional Arabic and Hebrew vowels, the nukta of Indic scripts.
        '\u{200c}' | '\u{200d}' | '\u{fe0f}' | '\u{307}' => None,
        '\u{93c}' | '\u{9bc}' | '\u{a3c}' | '\u{b3c}' => None,
        '\u{640}' | '\u{64b}'..='\u{652}' | '\u{5b0}'..='\u{5bc}' => None,
        'ı' => Some('i'),
        'ё' => Some('е'),
        'أ' | 'إ' | 'آ' => Some('ا'),
        'ى' => Some('ي'),
        'ة' => Some('ه'),
        'ş' => Some('ș'),
        'ţ' => Some('ț'),
        '\u{901}' => Some('\u{902}'),
        // Greek drops its accent in capitals, and moves it from form to form.
        'ά'..='ί' | 'ό'..='ώ' => c.nfd().next(),
        _ => Some(c),
    }
}

/// An identifier with spaces where its case changes or a number starts: `deleteAllBtn2` is `delete All Btn 2`.
pub(crate) fn spell_out(id: &str) -> String {
    let chars: Vec<char> = id.chars().collect();
    let mut spelled = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |at| chars[at]);
        let ends_acronym = before.is_uppercase() && chars.get(at + 1).is_some_and(|next| next.is_lowercase());
        if (c.is_uppercase() && (before.is_lowercase() || ends_acronym))
            || c.is_numeric() != before.is_numeric()
        {
            spelled.push(' ');
        }
        spelled.push(c);
    }
    spelled
}

/// Whether a label is a programmer's name, such as a localisation key or a symbol's name.
pub(crate) fn is_identifier(label: &str) -> bool {
    let label = label.trim_end_matches('.');
    // Not every capital inside a word, or "SharePlay" would share.
    let is_camel = (label.starts_with(char::is_lowercase) && label.contains(char::is_uppercase))
        || label.ends_with("Button");
    label.chars().all(|c| c.is_ascii_graphic()) && (label.contains(['_', '.']) || is_camel)
}

/// Whether a label is a phone number and nothing else. A date has too few digits, and a sum or an IP address has other marks.
pub(crate) fn is_phone_number(label: &str) -> bool {
    let number = fold(label);
    let is_international = number.starts_with('+') && !number.contains('.');
    let digits = number.matches(char::is_numeric).count();
    let is_dotted = number.split('.').map(str::len).eq([3, 3, 4]);
    number.chars().all(|c| c.is_numeric() || " +-‐‑–()".contains(c) || (c == '.' && is_dotted))
        && (if is_international { 7 } else { 9 }..=15).contains(&digits)
}

/// Whether it has a letter of Hebrew or Arabic.
pub(crate) fn is_right_to_left(text: &str) -> bool {
    text.contains(|c| matches!(c, '\u{590}'..='\u{6ff}'))
}
