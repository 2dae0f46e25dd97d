//! Takes a word back to the form in which a word file lists it, so that a verb is listed once.

use std::collections::HashMap;

use super::{Form, Language};
use crate::text::words;

/// What stands around a stem: `ge*t`.
#[derive(Clone)]
struct Affixes {
    before: String,
    after: String,
}

impl Affixes {
    fn parse(source: &str) -> Self {
        let (before, after) = source.split_once('*').unwrap_or(("", source));
        Self { before: words(before).concat(), after: words(after).concat() }
    }

    /// A shorter stem would be found in too many other words. Latin letters, being a byte each, need one more.
    fn stem<'a>(&self, word: &'a str) -> Option<&'a str> {
        let stem = word.strip_suffix(&self.after)?.strip_prefix(&self.before)?;
        (stem.len() >= 4 && stem.chars().count() >= 3).then_some(stem)
    }
}

struct Rule {
    listed: Affixes,
    met: Affixes,
    language: Language,
    /// Where a word of this shape counts.
    form: Form,
}

/// Rules by the last letter of the ending that they take off.
#[derive(Default)]
pub(super) struct Inflections(HashMap<Option<char>, Vec<Rule>>);

impl Inflections {
    /// Reads a list such as `*er = *ez|*ons, *ir = *issez`.
    pub fn read(&mut self, list: &str, language: Language, form: Form) {
        for (listed, shapes) in list.split(',').filter_map(|entry| entry.split_once('=')) {
            let listed = Affixes::parse(listed);
            for met in shapes.split('|').map(Affixes::parse) {
                let rules = self.0.entry(met.after.chars().last()).or_default();
                rules.push(Rule { listed: listed.clone(), met, language, form });
            }
        }
    }

    /// The words that this one may be a form of.
    pub fn listed_forms(&self, word: &str) -> impl Iterator<Item = (String, Language, Form)> {
        let rules = [word.chars().last(), None].into_iter().filter_map(|last| self.0.get(&last)).flatten();
        rules.filter_map(move |Rule { listed, met, language, form }| {
            Some(([&listed.before, met.stem(word)?, &listed.after].concat(), *language, *form))
        })
    }
}
