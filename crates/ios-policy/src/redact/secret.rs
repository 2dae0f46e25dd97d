//! Finds secrets in text: whole, escaped or damaged. The cost does not depend on how many there are.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use ios_screen::{PART_OF_A_SECRET, secret_marker};

use super::trie::{Place, ROOT, Trie};
use super::{Mask, escape};

/// A secret shorter than this turns up by chance inside other words and numbers.
const DISTINCTIVE: usize = 6;
/// Fewer characters than this are no sign of a longer secret.
const SHORTEST_PART: usize = 8;
/// So many characters in a row are never there by chance, however long the secret.
const LONGEST_CHANCE: usize = 12;

struct Secret {
    marker: String,
    is_distinctive: bool,
    /// How many were added before it.
    order: usize,
}

/// What the first characters of a core show.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    #[default]
    TooLittle,
    Enough,
    All,
}

#[derive(Default)]
pub(super) struct Secrets {
    values: Trie<Option<Secret>>,
    /// What survives an app's formatting: the letters and digits, in lower case.
    cores: Trie<Evidence>,
    markers: Trie<bool>,
    added: usize,
}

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
        for marker in [&marker, PART_OF_A_SECRET] {
            *self.markers.insert(marker.chars(), |_| ()) = true;
        }
        let is_distinctive = value.chars().count() >= DISTINCTIVE;
        *self.values.insert(value.chars(), |_| ()) =
            Some(Secret { marker, is_distinctive, order: self.added });
        self.added += 1;

        let length = core(value).count();
        if length >= DISTINCTIVE {
            let enough = length.div_ceil(2).clamp(SHORTEST_PART, LONGEST_CHANCE);
            let mut seen = 0;
            *self.cores.insert(core(value).map(|(_, c)| c), |evidence| {
                seen += 1;
                if seen >= enough {
                    *evidence = Evidence::Enough.max(*evidence);
                }
            }) = Evidence::All;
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
        masks.extend(self.damaged_copies(text).into_iter().map(|part| (part, PART_OF_A_SECRET.to_owned())));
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
        let (mut found, mut repeats) = (Vec::new(), Repeats::default());
        let has_escapes = text.contains(escape::STARTS);
        for (start, _) in text.char_indices() {
            let plain = self.values.walk(ends(text, start)).filter(|(_, at)| self.values.note(*at).is_some());
            found.extend(plain.map(|(end, at)| (start..end, at)).filter(|copy| repeats.is_clear(copy)));
            if has_escapes {
                self.escaped_copies(text, start, &mut found);
            }
        }
        let secrets =
            found.into_iter().filter_map(|(range, at)| Some((range, self.values.note(at).as_ref()?)));
        let mut copies: Vec<_> =
            secrets.filter(|(range, secret)| secret.is_distinctive || stands_apart(text, range)).collect();
        copies.sort_by_key(|(_, secret)| Reverse(secret.order));
        copies.into_iter().map(|(range, secret)| (range, secret.marker.clone())).collect()
    }

    /// An escape may also be a secret's own characters, so the walk forks there.
    fn escaped_copies(&self, text: &str, start: usize, found: &mut Vec<(Range<usize>, Place)>) {
        let (mut next, mut forks) = (Some((ROOT, &text[start..])), Vec::new());
        while let Some((at, rest)) = next {
            if self.values.note(at).is_some() {
                found.push((start..text.len() - rest.len(), at));
            }
            forks.extend(
                escape::readings(rest).filter_map(|(c, rest)| Some((self.values.step(at, c)?, rest))),
            );
            next = forks.pop();
        }
    }

    /// Copies that were cut short or reformatted. Only the start counts: the end of a secret may be a well-known domain.
    fn damaged_copies(&self, text: &str) -> Vec<Range<usize>> {
        let (mut found, mut repeats) = (Vec::new(), Repeats::default());
        let mut rest = core(text);
        while let Some(first) = rest.next() {
            let start = first.0.start;
            let runs = self.cores.walk([first].into_iter().chain(rest.clone()));
            let runs = runs.map(|(last, at)| (start..last.end, at)).zip(1..);
            let copies = runs.filter(|(copy, length)| match self.cores.note(copy.1) {
                Evidence::TooLittle => false,
                Evidence::Enough => !is_ordinary_word(&text[copy.0.clone()]),
                // A longer run may be the start of another secret as well.
                Evidence::All => *length >= SHORTEST_PART || repeats.is_clear(copy),
            });
            found.extend(copies.last().map(|((range, _), _)| range));
        }
        found
    }

    /// Where markers stand, in order, without those inside another.
    fn marker_spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (start, _) in text.char_indices() {
            let longest =
                self.markers.walk(ends(text, start)).filter(|(_, at)| *self.markers.note(*at)).last();
            let reach = spans.last().map_or(0, |span| span.end);
            spans.extend(longest.map(|(end, _)| start..end).filter(|span| span.end > reach));
        }
        spans
    }
}

/// Where the last copy of each string ended. Without this, the PIN 000000 would swallow the zero that follows it.
#[derive(Default)]
struct Repeats(HashMap<Place, usize>);

impl Repeats {
    /// Whether this copy starts after the last, which it then becomes.
    fn is_clear(&mut self, (range, string): &(Range<usize>, Place)) -> bool {
        let end = self.0.entry(*string).or_default();
        let is_clear = *end <= range.start;
        if is_clear {
            *end = range.end;
        }
        is_clear
    }
}

/// The characters from `start` on, each with where it ends.
fn ends(text: &str, start: usize) -> impl Iterator<Item = (usize, char)> {
    text[start..].char_indices().map(move |(at, c)| (start + at + c.len_utf8(), c))
}

/// The letters and digits of a text in lower case, each with where it came from.
fn core(text: &str) -> impl Iterator<Item = (Range<usize>, char)> + Clone {
    let kept = text.char_indices().filter(|(_, c)| c.is_alphanumeric());
    kept.map(|(at, c)| (at..at + c.len_utf8(), c.to_lowercase().next().unwrap_or(c)))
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
