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

/// Whether a text has a letter of a script other than Latin.
pub(crate) fn has_other_script(text: &str) -> bool {
    text.chars().any(|c| c >= *GREEK.start() && !matches!(c, '\u{1e00}'..='\u{1eff}') && c.is_alphabetic())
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
        // Joiners, the dot of a Turkish İ, optional Arabic and Hebrew vowels, the Hindi nukta.
        '\u{200c}' | '\u{200d}' | '\u{fe0f}' | '\u{307}' | '\u{93c}' => None,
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
