//! Refs: short names that stay with their elements from one reading to the next.

mod identity;
mod visits;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use identity::{Keys, TIERS};
use serde::{Serialize, Serializer};
use visits::Visits;

use crate::{Screen, Tier};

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
}

/// The refs of one session.
#[derive(Debug, Clone, Default)]
pub struct Refs {
    issued: u64,
    recent: Memory,
    older: Memory,
    visits: Visits,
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

    /// Says that a gesture has been sent, so that new words on the same page are its doing and not another page's.
    pub fn expect_change(&mut self) {
        self.visits.expect_change();
    }

    /// Gives each element the ref that it had before, or one never used.
    pub fn assign(&mut self, screen: &mut Screen) {
        if self.recent.keys.len() > GENERATION {
            self.older = std::mem::take(&mut self.recent);
        }
        let keys = identity::keys(screen, self.visits.of(screen, self.issued));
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
}
