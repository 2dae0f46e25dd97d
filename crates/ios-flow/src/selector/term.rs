//! Selectors that are built in code rather than read from a flow.

use super::pattern::Pattern;
use super::{RELATIONS, Relation, STATES, Selector, State, key_of};

/// One key of a selector, with its value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Term {
    Text(String),
    Id(String),
    State(State, bool),
    Related(Relation, Vec<Term>),
    Index(usize),
}

impl Term {
    /// The key as a flow spells it.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Text(_) => "text",
            Self::Id(_) => "id",
            Self::State(state, _) => key_of(&STATES, state),
            Self::Related(relation, _) => key_of(&RELATIONS, relation),
            Self::Index(_) => "index",
        }
    }
}

impl From<&[Term]> for Selector {
    fn from(terms: &[Term]) -> Self {
        let mut selector = Self::default();
        for term in terms {
            match term {
                Term::Text(pattern) => selector.text = Some(Pattern::new(pattern.clone())),
                Term::Id(pattern) => selector.id = Some(Pattern::new(pattern.clone())),
                Term::State(state, is_so) => selector.states.push((*state, *is_so)),
                Term::Related(relation, other) => selector.relations.push((*relation, other[..].into())),
                Term::Index(index) => selector.index = Some(*index as i64),
            }
        }
        selector
    }
}
