//! Refs: short names that stay with their elements from one reading to the next.

mod identity;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use identity::{Keys, TIERS};
use serde::{Serialize, Serializer};

use crate::text::hash;
use crate::{Element, Role, Screen, Tier};

/// Keys in one generation of memory. Two are kept, so the older half is forgotten at a time.
const GENERATION: usize = 30_000;
const LONGEST_NAME: usize = 200;

/// The name of an element, such as `e7`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(pub(crate) u64);

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}

impl Serialize for Ref {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Text that is not a ref.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a ref looks like e7; take one from the screen")]
pub struct NotARef;

impl FromStr for Ref {
    type Err = NotARef;

    fn from_str(text: &str) -> Result<Self, NotARef> {
        let digits = text.trim().strip_prefix('e').filter(|digits| !digits.starts_with('+'));
        digits.and_then(|digits| digits.parse().ok()).map(Self).ok_or(NotARef)
    }
}

/// What a key has been seen to name.
#[derive(Debug, Clone, Copy)]
enum Meaning {
    One(Ref),
    /// Two elements once had it together, so it never identifies one again.
    Shared,
}

#[derive(Debug, Clone, Default)]
struct Memory {
    keys: HashMap<u64, Meaning>,
    names: HashMap<Ref, String>,
    /// The visit during which a page began with a certain text.
    visits: HashMap<u64, Visit>,
}

/// One of the pages that share a title, such as one contact's card.
#[derive(Debug, Clone, Copy, Default)]
struct Visit {
    page: u64,
    id: u64,
    /// Whether it begins with a way to another page, and so is no card about one thing.
    is_menu: bool,
    /// Whether it has shown the content that says which page it is.
    loaded: bool,
}

/// The refs of one session.
#[derive(Debug, Clone, Default)]
pub struct Refs {
    issued: u64,
    recent: Memory,
    older: Memory,
    /// The page last seen without a dialog.
    current: Option<Visit>,
}

impl Refs {
    /// The highest ref given out.
    pub fn last(&self) -> Ref {
        Ref(self.issued)
    }

    /// Gives out no ref up to this one, which another session has used.
    pub fn skip_past(&mut self, used: Ref) {
        self.issued = self.issued.max(used.0);
    }

    /// Gives each element the ref that it had before, or one never used.
    pub fn assign(&mut self, screen: &mut Screen) {
        if self.recent.keys.len() + self.recent.visits.len() > GENERATION {
            self.older = std::mem::take(&mut self.recent);
        }
        let keys = identity::keys(screen, self.visit(screen));
        self.mark_shared(&keys);
        let known = self.recognise(&keys);
        // A chessboard has a square called e2, and a caller who names it must not get another element.
        let spelled: HashSet<Ref> =
            screen.all.iter().filter_map(|element| element.name().parse().ok()).collect();
        for ((element, keys), known) in screen.all_mut().iter_mut().zip(&keys).zip(known) {
            (element.reference, element.recognised) = known
                .filter(|(reference, _)| !spelled.contains(reference))
                .unwrap_or_else(|| (self.issue(&spelled), Tier::Exact));
            for &key in keys.iter().flatten() {
                let shared = self.meaning(key).filter(|meaning| matches!(meaning, Meaning::Shared));
                self.recent.keys.insert(key, shared.unwrap_or(Meaning::One(element.reference)));
            }
            if (1..=LONGEST_NAME).contains(&element.name().len()) {
                element.name().clone_into(self.recent.names.entry(element.reference).or_default());
            }
        }
    }

    fn issue(&mut self, avoided: &HashSet<Ref>) -> Ref {
        self.issued += 1;
        while avoided.contains(&self.last()) {
            self.issued += 1;
        }
        self.last()
    }

    /// What a ref was last called, if that is remembered.
    pub(crate) fn name(&self, reference: Ref) -> Option<&String> {
        self.recent.names.get(&reference).or_else(|| self.older.names.get(&reference))
    }

    fn meaning(&self, key: u64) -> Option<Meaning> {
        self.recent.keys.get(&key).or_else(|| self.older.keys.get(&key)).copied()
    }

    fn mark_shared(&mut self, keys: &[Keys]) {
        let mut met = HashSet::with_capacity(keys.len() * TIERS.len());
        for &key in keys.iter().flatten().flatten().filter(|&&key| !met.insert(key)) {
            self.recent.keys.insert(key, Meaning::Shared);
        }
    }

    /// Matches every element by its surest key before any is matched by a weaker one.
    fn recognise(&self, keys: &[Keys]) -> Vec<Option<(Ref, Tier)>> {
        let mut known = vec![None; keys.len()];
        let mut taken = HashSet::with_capacity(keys.len());
        for (rank, tier) in TIERS.into_iter().enumerate() {
            for (known, keys) in known.iter_mut().zip(keys).filter(|(known, _)| known.is_none()) {
                if let Some(Meaning::One(reference)) = keys[rank].and_then(|key| self.meaning(key))
                    && taken.insert(reference)
                {
                    *known = Some((reference, tier));
                }
            }
        }
        known
    }

    /// Tells apart pages that share a title by the text that they begin with.
    fn visit(&mut self, screen: &Screen) -> Visit {
        if screen.dialog().is_some() {
            return Visit::default();
        }
        let page = screen.page_name();
        let fresh = Visit { page, id: self.issued, ..Visit::default() };
        let mut visit = self.current.filter(|visit| visit.page == page).unwrap_or(fresh);
        let says_which = |e: &&Element| {
            !(screen.is_in_bar(e) || e.role == Role::Image || e.label.is_empty() || e.is_loading())
        };
        let key = |element: &Element| hash((page, &element.label));
        let mut texts = screen.elements().iter().filter(says_which).peekable();
        if let Some(&opening) = texts.peek() {
            if !visit.loaded {
                let known = |text| self.recent.visits.get(&text).or_else(|| self.older.visits.get(&text));
                let first = Visit { is_menu: opening.navigates, loaded: true, ..visit };
                visit = texts.map(key).find_map(known).copied().unwrap_or(first);
            }
            self.recent.visits.insert(key(opening), visit);
        }
        self.current = Some(visit);
        visit
    }
}
