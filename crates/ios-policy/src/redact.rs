//! Keeps secrets, card numbers and addresses out of everything that leaves a session.

mod card;
mod email;
mod escape;
mod secret;
mod trie;

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use regex::Regex;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;

use self::secret::Secrets;
pub use self::secret::secret_marker;
use crate::{Hardware, Settings};

/// Stands for a damaged or partial copy of a secret.
pub const PART_OF_A_SECRET: &str = "[part of a secret]";
/// Stands for a card number that has been edited past recognition.
pub const PART_OF_A_CARD: &str = "[part of a card number]";
const REDACTED: &str = "[redacted]";

/// A stretch of text, and what is shown in its place.
type Mask = (Range<usize>, String);

/// An entry of `redact_patterns` that is no regular expression.
#[derive(Debug, thiserror::Error)]
#[error("correct or remove this entry of policy.redact_patterns: {0}")]
pub struct BadPattern(#[from] regex::Error);

/// Replaces what must not be shown by markers.
#[derive(Debug)]
pub struct Redactor {
    secrets: Secrets,
    patterns: Vec<Regex>,
    hides_emails: bool,
}

impl Redactor {
    /// A redactor that knows no secret yet.
    pub fn new(settings: &Settings, hardware: Hardware) -> Result<Self, BadPattern> {
        let patterns = settings.redact_patterns.iter().map(|p| Regex::new(p)).collect::<Result<_, _>>()?;
        Ok(Self { secrets: Secrets::default(), patterns, hides_emails: hardware == Hardware::Phone })
    }

    /// Hides this secret from now on, as `[secret NAME]`. An earlier value of the name stays hidden too.
    pub fn remember(&mut self, name: &str, secret: &SecretString) {
        self.secrets.add(name, secret.expose_secret());
    }

    /// The text without its secrets, or `None` if it has none.
    pub fn scrub(&self, text: &str) -> Option<String> {
        apply(text, self.secrets.masks(text))
    }

    /// The text without secrets, card numbers, configured patterns and, on a phone, email addresses.
    pub fn clean(&self, text: &str) -> String {
        apply(text, self.masks(text)).unwrap_or_else(|| text.to_owned())
    }

    /// Whether a picture of this text, scrubbed or not, would show something that is redacted.
    pub fn hides(&self, text: &str) -> bool {
        let markers =
            [secret::MARKER, PART_OF_A_SECRET, PART_OF_A_CARD, card::MARKER, email::MARKER, REDACTED];
        markers.iter().any(|marker| text.contains(marker)) || !self.masks(text).is_empty()
    }

    /// Cleans output of any number of lines, and strips the characters that could steer a terminal.
    pub fn seal(&self, text: &str) -> SafeText {
        let mut sealed = self.clean(text);
        if sealed.contains(steers) {
            // Stripping can join the halves of something that must be hidden.
            sealed = self.clean(&sealed.replace('\t', " ").replace(steers, ""));
        }
        SafeText(sealed.into())
    }

    fn masks(&self, text: &str) -> Vec<Mask> {
        let mut masks = self.secrets.masks(text);
        masks.extend(card::masks(text));
        if self.hides_emails {
            masks.extend(email::masks(text));
        }
        let matches = self.patterns.iter().flat_map(|pattern| pattern.find_iter(text));
        masks.extend(
            matches.filter(|found| !found.is_empty()).map(|found| (found.range(), REDACTED.to_owned())),
        );
        masks
    }
}

/// Whether the text holds a card number.
pub fn has_card(text: &str) -> bool {
    !card::masks(text).is_empty()
}

/// Overlapping masks hide all that any of them covers, under the marker of the first and longest.
fn apply(text: &str, mut masks: Vec<Mask>) -> Option<String> {
    if masks.is_empty() {
        return None;
    }
    masks.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let mut shown = String::with_capacity(text.len());
    let mut done = 0;
    for (range, marker) in masks {
        if range.start >= done {
            shown.push_str(&text[done..range.start]);
            shown.push_str(&marker);
        }
        done = done.max(range.end);
    }
    shown.push_str(&text[done..]);
    Some(shown)
}

fn steers(c: char) -> bool {
    (c.is_control() && c != '\n') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that has been through [`Redactor::seal`], and so may leave the session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct SafeText(Arc<str>);

impl Deref for SafeText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SafeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
