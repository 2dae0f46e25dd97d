//! Finds many strings in one pass over a text, however they repeat themselves. Nothing here has `Debug`, since they are secret.

use std::collections::HashMap;
use std::ops::{Index, Range};
use std::sync::OnceLock;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use aho_corasick::{Anchored, Input};

/// A set of strings that grows, each with a note.
#[derive(Default)]
pub(super) struct Finder<T> {
    strings: Vec<(String, T)>,
    places: HashMap<String, usize>,
    /// An automaton cannot be added to. Each batch is over twice the size of the next, so a string is rebuilt only a few times.
    batches: Vec<Batch>,
}

struct Batch {
    places: Range<usize>,
    bytes: usize,
    search: OnceLock<Search>,
}

/// Where one of a finder's strings stands in a text.
pub(super) struct Found {
    pub range: Range<usize>,
    /// Which string it is, and the index of its note.
    pub place: usize,
}

impl<T> Index<usize> for Finder<T> {
    type Output = T;

    fn index(&self, place: usize) -> &T {
        &self.strings[place].1
    }
}

impl<T: Default> Finder<T> {
    /// Adds a string, unless it is known, and gives its note.
    pub fn add(&mut self, string: &str) -> &mut T {
        let new = self.strings.len();
        let place = *self.places.entry(string.to_owned()).or_insert(new);
        if place == new {
            self.strings.push((string.to_owned(), T::default()));
            let (mut first, mut bytes) = (new, string.len());
            while let Some(last) = self.batches.pop_if(|last| last.bytes <= 2 * bytes) {
                (first, bytes) = (last.places.start, bytes + last.bytes);
            }
            self.batches.push(Batch { places: first..new + 1, bytes, search: OnceLock::new() });
        }
        &mut self.strings[place].1
    }

    pub fn is_empty(&self) -> bool {
        self.strings.is_empty()
    }

    /// Every copy of every string, overlapping or not. Those of one string come in order.
    pub fn copies(&self, text: &str) -> impl Iterator<Item = Found> {
        self.batches.iter().flat_map(move |batch| {
            let found = self.search(batch).automaton.try_find_overlapping_iter(Input::new(text));
            found.expect("the automaton is unanchored, with standard matching").map(move |found| Found {
                range: found.range(),
                place: batch.places.start + found.pattern().as_usize(),
            })
        })
    }

    /// See [`Search::starts`].
    pub fn starts(&self, text: &str) -> Vec<usize> {
        let mut longest = vec![0; text.len() + 1];
        for batch in &self.batches {
            for (longest, length) in longest.iter_mut().zip(self.search(batch).starts(text)) {
                *longest = length.max(*longest);
            }
        }
        longest
    }

    fn search<'a>(&self, batch: &'a Batch) -> &'a Search {
        let strings = self.strings[batch.places.clone()].iter().map(|(string, _)| string.as_bytes());
        batch.search.get_or_init(|| Search::new(strings))
    }
}

/// A fixed set of strings.
pub(super) struct Search {
    automaton: NFA,
    /// How far into a string each state is.
    depths: Vec<usize>,
}

impl Search {
    pub fn new<'s>(strings: impl Iterator<Item = &'s [u8]> + Clone) -> Self {
        let automaton = NFA::builder().prefilter(false).dense_depth(1).build(strings.clone());
        let automaton = automaton.expect("secrets and typed texts are far below 2 GB");
        let mut depths = Vec::new();
        for string in strings {
            for (depth, state) in states(&automaton, string).enumerate() {
                depths.resize(depths.len().max(state + 1), 0);
                depths[state] = depth;
            }
        }
        Self { automaton, depths }
    }

    /// For each offset in the text, the length of the longest start of a string that ends there.
    pub fn starts(&self, text: &str) -> impl Iterator<Item = usize> {
        states(&self.automaton, text.as_bytes()).map(|state| self.depths.get(state).copied().unwrap_or(0))
    }
}

/// The state before the first byte, and after each.
fn states(automaton: &NFA, bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut bytes = bytes.iter();
    let first = automaton.start_state(Anchored::No).ok();
    std::iter::successors(first, move |&state| {
        Some(automaton.next_state(Anchored::No, state, *bytes.next()?))
    })
    .map(|state| state.as_usize())
}
