//! Finds secrets in text: whole, escaped or damaged. The cost is linear in the text.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

use ios_screen::{PART_OF_A_SECRET, secret_marker};
use unicode_normalization::UnicodeNormalization;

use super::finder::{Finder, Found};
use super::{Mask, escape};

/// A secret shorter than this turns up by chance inside other words and numbers.
const DISTINCTIVE: usize = 6;
/// Fewer characters than this are no sign of a longer secret.
const SHORTEST_PART: usize = 8;
/// So many characters in a row are never there by chance, however long the secret.
const LONGEST_CHANCE: usize = 12;

#[derive(Default)]
struct Secret {
    marker: String,
    is_distinctive: bool,
    /// How many were added before it.
    order: usize,
}

#[derive(Default)]
pub(super) struct Secrets {
    values: Finder<Secret>,
    /// What survives an app's formatting: the letters and digits, in lower case. Also their shortest telling starts,
    /// which the note tells from whole ones.
    cores: Finder<IsWhole>,
    /// The first and the last letters of each, by which one that an ellipsis has cut is known.
    heads: HashSet<String>,
    tails: HashSet<String>,
    markers: Finder<()>,
    added: usize,
}

type IsWhole = bool;

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").finish_non_exhaustive()
    }
}

impl Secrets {
    pub fn add(&mut self, name: &str, value: &str) {
        if value.trim().is_empty() {
            return;
        }
        let marker = secret_marker(name);
        self.markers.add(&marker);
        self.markers.add(PART_OF_A_SECRET);
        let is_distinctive = value.chars().count() >= DISTINCTIVE;
        *self.values.add(value) = Secret { marker, is_distinctive, order: self.added };
        self.added += 1;

        let core: String = core(value).map(|(_, c)| c).collect();
        let length = core.chars().count();
        if length >= DISTINCTIVE {
            let enough = length.div_ceil(2).clamp(SHORTEST_PART, LONGEST_CHANCE);
            for (end, _) in core.char_indices().take(LONGEST_CHANCE + 1).skip(enough) {
                self.cores.add(&core[..end]);
            }
            *self.cores.add(&core) = true;
            self.heads.insert(core.chars().take(DISTINCTIVE).collect());
            self.tails.insert(core.chars().rev().take(DISTINCTIVE).collect());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn masks(&self, text: &str) -> Vec<Mask> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut masks = self.copies(text);
        masks.extend(
            self.damaged_copies(text)
                .into_iter()
                .chain(self.elided_copies(text))
                .map(|part| (part, PART_OF_A_SECRET.to_owned())),
        );
        if !masks.is_empty() {
            // Text is scrubbed, then cleaned: a secret such as "secret" must not eat its own marker.
            let markers = self.marker_spans(text);
            masks.retain(|(range, _)| {
                let before = &markers[..markers.partition_point(|marker| marker.start <= range.start)];
                before.last().is_none_or(|marker| marker.end < range.end)
            });
        }
        masks
    }

    /// Whole copies, plain or escaped. The latest secret comes first, so that a field reads back as the one just typed.
    fn copies(&self, text: &str) -> Vec<Mask> {
        let apart = |text: &str| {
            let mut repeats = Repeats::default();
            let copies = self.values.copies(text).filter(|copy| repeats.is_clear(copy));
            copies.map(|copy| (copy.range, &self.values[copy.place])).collect::<Vec<_>>()
        };
        let mut copies = apart(text);
        for reading in escape::readings(text) {
            let found = apart(&reading.text).into_iter();
            copies.extend(found.map(|(range, secret)| (reading.origin(range), secret)));
        }
        copies.retain(|(range, secret)| secret.is_distinctive || stands_apart(text, range));
        copies.sort_by_key(|(_, secret)| Reverse(secret.order));
        copies.into_iter().map(|(range, secret)| (range, secret.marker.clone())).collect()
    }

    /// Copies that were cut short or reformatted. Only the start counts: the end of a secret may be a well-known domain.
    fn damaged_copies(&self, text: &str) -> Vec<Range<usize>> {
        let (mut letters, mut origins) = (String::new(), Vec::new());
        for (origin, c) in core(text) {
            letters.push(c);
            origins.resize(letters.len(), origin);
        }
        let origin = |run: &Range<usize>| origins[run.start].start..origins[run.end - 1].end;
        let is_longer = |run: &Range<usize>, than| letters[run.clone()].chars().nth(than).is_some();

        let (mut found, mut repeats) = (Vec::new(), Repeats::default());
        for copy in self.cores.copies(&letters) {
            let is_telling = if self.cores[copy.place] {
                // A longer run may be the start of another secret as well.
                is_longer(&copy.range, SHORTEST_PART - 1) || repeats.is_clear(&copy)
            } else {
                !is_ordinary_word(&text[origin(&copy.range)])
            };
            if is_telling {
                found.push(origin(&copy.range));
            }
        }
        // Each longer run starts with one of those.
        if self.cores.copies(&letters).next().is_some() {
            let runs =
                self.cores.starts(&letters).into_iter().enumerate().map(|(end, length)| end - length..end);
            let runs = runs.filter(|run| letters.is_char_boundary(run.end) && is_longer(run, LONGEST_CHANCE));
            found.extend(runs.map(|run| origin(&run)));
        }
        found
    }

    /// The words on either side of an ellipsis, if they are the start or the end of a secret.
    fn elided_copies(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut from = 0;
        let cuts =
            text.match_indices('…').chain(text.match_indices("...")).map(|(at, dots)| at..at + dots.len());
        let mut cuts: Vec<_> = cuts.collect();
        cuts.sort_by_key(|cut| cut.start);
        for (index, cut) in cuts.iter().enumerate() {
            let to = cuts.get(index + 1).map_or(text.len(), |next| next.start);
            let head = text[from..cut.start].rsplit(char::is_whitespace).next().unwrap_or_default();
            let tail = text[cut.end..to].split(char::is_whitespace).next().unwrap_or_default();
            let letters = |word: &str| core(word).map(|(_, c)| c).collect::<Vec<_>>().into_iter();
            if !is_ordinary_word(head)
                && self.heads.contains(&letters(head).take(DISTINCTIVE).collect::<String>())
            {
                found.push(cut.start - head.len()..cut.start);
            }
            if !is_ordinary_word(tail)
                && self.tails.contains(&letters(tail).rev().take(DISTINCTIVE).collect::<String>())
            {
                found.push(cut.end..cut.end + tail.len());
            }
            from = cut.end;
        }
        found
    }

    /// Where markers stand, in order, without those inside another.
    fn marker_spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<_> = self.markers.copies(text).map(|marker| marker.range).collect();
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup_by(|later, earlier| later.end <= earlier.end);
        spans
    }
}

/// Where the last copy of each string ended. Without this, the PIN 000000 would swallow the zero that follows it.
#[derive(Default)]
struct Repeats(HashMap<usize, usize>);

impl Repeats {
    /// Whether this copy starts after the last, which it then becomes.
    fn is_clear(&mut self, Found { range, place }: &Found) -> bool {
        let end = self.0.entry(*place).or_default();
        let is_clear = *end <= range.start;
        if is_clear {
            *end = range.end;
        }
        is_clear
    }
}

/// The letters and digits of a text in lower case and without accents, each with where it came from.
fn core(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let kept = text.char_indices().filter(|(_, c)| c.is_alphanumeric());
    kept.map(|(at, c)| (at..at + c.len_utf8(), plain(c)))
}

fn plain(c: char) -> char {
    let lower = c.to_lowercase().next().unwrap_or(c);
    // Past the alphabets, the first part of a character says too little of it.
    if lower.is_ascii() || lower >= '\u{2000}' { lower } else { lower.nfd().next().unwrap_or(lower) }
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
