//! Finds one secret in text: whole, escaped or damaged.

use std::ops::Range;

use secrecy::{ExposeSecret, SecretSlice, SecretString};

use super::{Mask, escape};

pub(super) const MARKER: &str = "[secret ";
/// A secret shorter than this turns up by chance inside other words and numbers.
const DISTINCTIVE: usize = 6;
/// So many characters in a row are never there by chance, however long the secret.
const LONGEST_CHANCE: usize = 12;

/// What is shown in place of the secret with this name.
pub fn secret_marker(name: &str) -> String {
    format!("{MARKER}{name}]")
}

#[derive(Debug)]
pub(super) struct Secret {
    marker: String,
    value: SecretString,
    /// What survives an app's formatting: the letters and digits, in lower case.
    core: SecretSlice<char>,
}

impl Secret {
    pub fn new(name: &str, value: &SecretString) -> Option<Self> {
        let text = value.expose_secret();
        (!text.trim().is_empty()).then(|| Self {
            marker: secret_marker(name),
            value: value.clone(),
            core: core(text).0.into(),
        })
    }

    pub fn marker(&self) -> &str {
        &self.marker
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.marker == other.marker && self.value.expose_secret() == other.value.expose_secret()
    }

    /// Whole copies, plain or escaped.
    pub fn copies(&self, text: &str) -> Vec<Mask> {
        let value = self.value.expose_secret();
        let anywhere = value.chars().count() >= DISTINCTIVE;
        let plain = text.match_indices(value).map(|(start, _)| start..start + value.len());
        plain
            .chain(escape::find(text, value))
            .filter(|range| anywhere || stands_apart(text, range))
            .map(|range| (range, self.marker.clone()))
            .collect()
    }

    /// Copies that were cut short or reformatted. Only the start counts: the end of a secret may be a well-known domain.
    pub fn damaged_copies(&self, text: &str) -> Vec<Range<usize>> {
        let secret = self.core.expose_secret();
        if secret.len() < DISTINCTIVE {
            return Vec::new();
        }
        let (chars, places) = core(text);
        let enough = secret.len().div_ceil(2).clamp(DISTINCTIVE + 2, LONGEST_CHANCE).min(secret.len());
        let mut found = Vec::new();
        let mut at = 0;
        while at < chars.len() {
            let run = shared(&chars[at..], secret);
            if run >= enough {
                let range = places[at].start..places[at + run - 1].end;
                if run == secret.len() || !is_ordinary_word(&text[range.clone()]) {
                    found.push(range);
                    at += run - 1;
                }
            }
            at += 1;
        }
        found
    }
}

/// The letters and digits of a text in lower case, and where each came from.
fn core(text: &str) -> (Vec<char>, Vec<Range<usize>>) {
    let kept = text.char_indices().filter(|(_, c)| c.is_alphanumeric());
    kept.map(|(at, c)| (c.to_lowercase().next().unwrap_or(c), at..at + c.len_utf8())).unzip()
}

fn shared(a: &[char], b: &[char]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn is_ordinary_word(text: &str) -> bool {
    text.len() <= LONGEST_CHANCE && text.chars().all(char::is_alphabetic)
}

fn stands_apart(text: &str, range: &Range<usize>) -> bool {
    let joins = |a: Option<char>, b: Option<char>| {
        let both = |is: fn(&char) -> bool| a.as_ref().is_some_and(is) && b.as_ref().is_some_and(is);
        both(char::is_ascii_digit) || both(char::is_ascii_alphabetic)
    };
    let cuts_a_word = |at: usize| joins(text[..at].chars().next_back(), text[at..].chars().next());
    !cuts_a_word(range.start) && !cuts_a_word(range.end)
}
