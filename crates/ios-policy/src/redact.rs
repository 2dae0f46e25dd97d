//! Keeps secrets, card numbers and addresses out of everything that leaves a session.

mod card;
mod email;
mod escape;
mod finder;
mod secret;

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use ios_screen::{is_masked, one_line};
use regex::Regex;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;

use self::finder::Search;
use self::secret::Secrets;
use crate::{Hardware, Settings};

/// Stands for a card number that has been edited past recognition.
pub const PART_OF_A_CARD: &str = "[part of a card number]";
const REDACTED: &str = "[redacted]";
/// How many of the latest typed texts are remembered.
const MOST_TYPED: usize = 256;

/// A stretch of text, and what is shown in its place.
type Mask = (Range<usize>, String);

/// An entry of `redact_patterns` that is no regular expression.
#[derive(Debug, thiserror::Error)]
#[error("correct or remove this entry of policy.redact_patterns: {0}")]
pub struct BadPattern(#[from] regex::Error);

/// Replaces what must not be shown by markers.
///
/// A stored secret is taken out of what the device says, by [`scrub`](Self::scrub). It is never taken out of a
/// caller's own words, since that would tell the caller which of its guesses was right.
#[derive(Debug, Default)]
pub struct Redactor {
    stored: Secrets,
    /// Values that the caller knows and wants kept out of replies, such as a flow's variables.
    callers: Secrets,
    /// What the caller has put on the device, in ASCII lower case, the latest last.
    typed: VecDeque<String>,
    patterns: Vec<Regex>,
    hides_emails: bool,
}

impl Redactor {
    /// A redactor that knows no secret yet.
    pub fn new(settings: &Settings, hardware: Hardware) -> Result<Self, BadPattern> {
        let patterns = settings.redact_patterns.iter().map(|p| Regex::new(p)).collect::<Result<_, _>>()?;
        Ok(Self { patterns, hides_emails: hardware == Hardware::Phone, ..Self::default() })
    }

    /// Hides this stored secret from now on, as `[secret NAME]`. An earlier value of the name stays hidden too.
    pub fn remember(&mut self, name: &str, secret: &SecretString) {
        self.stored.add(name, secret.expose_secret());
    }

    /// Hides a value that the caller knows, in replies only.
    pub fn remember_callers(&mut self, name: &str, secret: &SecretString) {
        self.callers.add(name, secret.expose_secret());
    }

    /// Notes text that the caller has put on the device, so that its echo is not scrubbed.
    pub fn note_typed(&mut self, text: &str) {
        let text = one_line(text).to_ascii_lowercase();
        self.typed.retain(|earlier| !text.starts_with(earlier.as_str()));
        if self.typed.len() == MOST_TYPED {
            self.typed.pop_front();
        }
        self.typed.push_back(text);
    }

    /// Whether there is a stored secret to scrub.
    pub fn has_secrets(&self) -> bool {
        !self.stored.is_empty()
    }

    /// The device's text without stored secrets, or `None` if it has none.
    pub fn scrub(&self, text: &str) -> Option<String> {
        apply(text, self.stored_masks(text))
    }

    /// Where the device's text has stored secrets.
    pub fn secret_spans(&self, text: &str) -> Vec<Range<usize>> {
        self.stored_masks(text).into_iter().map(|(span, _)| span).collect()
    }

    /// The text without any secret, card numbers, configured patterns and, on a phone, email addresses.
    pub fn clean(&self, text: &str) -> String {
        let masks = [self.stored_masks(text), self.reply_masks(text)].concat();
        apply(text, masks).unwrap_or_else(|| text.to_owned())
    }

    /// The same for text that is made of scrubbed screens and the caller's own words.
    pub fn clean_reply(&self, text: &str) -> String {
        apply(text, self.reply_masks(text)).unwrap_or_else(|| text.to_owned())
    }

    /// Whether a picture of this text, scrubbed or not, would show something that is redacted.
    pub fn hides(&self, text: &str) -> bool {
        let markers = [PART_OF_A_CARD, card::MARKER, email::MARKER, REDACTED];
        is_masked(text) || markers.iter().any(|marker| text.contains(marker)) || self.clean(text) != text
    }

    /// [Cleans](Self::clean) output of any number of lines, and strips the characters that could steer a terminal.
    pub fn seal(&self, text: &str) -> SafeText {
        SafeText::new(text, |text| self.clean(text))
    }

    /// The same by [`clean_reply`](Self::clean_reply).
    pub fn seal_reply(&self, text: &str) -> SafeText {
        SafeText::new(text, |text| self.clean_reply(text))
    }

    fn stored_masks(&self, text: &str) -> Vec<Mask> {
        let mut masks = self.stored.masks(text);
        if !masks.is_empty() && !self.typed.is_empty() {
            let is_echo = self.echoes(text);
            masks.retain(|(range, _)| !is_echo(range));
        }
        masks
    }

    /// Tells whether the text up to the end of a range repeats something that was typed, from its start.
    ///
    /// A part from further in does not count, or one long list of guesses would unmask the real thing.
    fn echoes(&self, text: &str) -> impl Fn(&Range<usize>) -> bool {
        let line = one_line(text).to_ascii_lowercase();
        let typed = self.typed.iter().map(|typed| &typed.as_bytes()[..typed.len().min(line.len())]);
        let repeated: Vec<_> = Search::new(typed).starts(&line).collect();
        // For each offset in the text, how much of the line comes before it.
        let (mut so_far, mut rest) = (vec![0], line.as_str());
        for c in text.chars() {
            rest = rest.trim_start_matches(' ').strip_prefix(c.to_ascii_lowercase()).unwrap_or(rest);
            so_far.resize(so_far.len() + c.len_utf8(), line.len() - rest.len());
        }
        move |range| {
            let (start, end) = (so_far[range.start], so_far[range.end]);
            line[start..end].trim_start_matches(' ').len() <= repeated[end]
        }
    }

    fn reply_masks(&self, text: &str) -> Vec<Mask> {
        let mut masks = self.callers.masks(text);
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

/// The text with its card numbers as replies show them, but for those that `is_known`.
pub fn hide_cards(text: &str, is_known: impl Fn(&str) -> bool) -> String {
    let mut masks = card::masks(text);
    masks.retain(|(range, _)| !is_known(&text[range.clone()]));
    apply(text, masks).unwrap_or_else(|| text.to_owned())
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
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct SafeText(Arc<str>);

impl SafeText {
    fn new(text: &str, clean: impl Fn(&str) -> String) -> Self {
        let mut sealed = clean(text);
        if sealed.contains(steers) {
            // Stripping can join the halves of something that must be hidden.
            sealed = clean(&sealed.replace('\t', " ").replace(steers, ""));
        }
        Self(sealed.into())
    }
}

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
