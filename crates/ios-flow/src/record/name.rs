//! A selector that the recorder might write.

use crate::selector::{Relation, Selector, State, Term};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Name {
    pub terms: Vec<Term>,
    /// The screen's texts that it spells out, any of which may turn out to be private.
    pub texts: Vec<String>,
}

impl Name {
    pub fn and(mut self, other: Name) -> Self {
        self.terms.extend(other.terms);
        self.texts.extend(other.texts);
        self
    }

    pub fn in_state(mut self, state: State, is_so: bool) -> Self {
        self.terms.push(Term::State(state, is_so));
        self
    }

    pub fn nth(mut self, index: usize) -> Self {
        self.terms.push(Term::Index(index));
        self
    }

    pub fn selector(&self) -> Selector {
        self.terms[..].into()
    }
}

pub(super) fn by_text(text: &str) -> Name {
    by_pattern(literal(text), text)
}

pub(super) fn by_part_of_text(text: &str) -> Name {
    by_pattern(format!(".*{}.*", literal(text)), text)
}

/// By a pattern that was made from `text`.
pub(super) fn by_pattern(pattern: String, text: &str) -> Name {
    Name { terms: vec![Term::Text(pattern)], texts: vec![text.to_owned()] }
}

pub(super) fn by_id(id: &str) -> Name {
    Name { terms: vec![Term::Id(literal(id))], texts: vec![id.to_owned()] }
}

pub(super) fn by_relation(relation: Relation, other: Name) -> Name {
    Name { terms: vec![Term::Related(relation, other.terms)], texts: other.texts }
}

/// A pattern for just this text. Dots stay as they are: they match themselves, and ids are full of them.
pub(super) fn literal(text: &str) -> String {
    let mut pattern = String::new();
    for letter in text.chars() {
        if r"\+*?()|[]{}^$".contains(letter) {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
    pattern
}
