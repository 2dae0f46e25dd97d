//! A short text with its known phrases, and the grammar that relates them.

use std::ops::Range;

use crate::Risk;
use crate::lexicon::{Form, Hit, Sense, Verbs, look_up, unglue};
use crate::text::{is_unspaced, spell_out, words};

/// No command is this long. Reading only the two ends of a longer text bounds the work.
const MOST_WORDS: usize = 200;
const LONGEST_ANSWER: usize = 6;

pub(crate) struct Reading {
    pub words: Vec<String>,
    hits: Vec<Hit>,
}

impl Reading {
    pub fn new(text: &str) -> Self {
        let mut words = words(text);
        if words.len() > MOST_WORDS {
            words.drain(MOST_WORDS / 2..words.len() - MOST_WORDS / 2);
        }
        Self { hits: look_up(&words), words }
    }

    /// Reads a programmer's name, however its words are joined.
    pub fn of_name(name: &str) -> Self {
        let words = words(&spell_out(name));
        let parts: Vec<_> = words.iter().flat_map(|word| unglue(word).unwrap_or(vec![word])).collect();
        Self::new(&parts.join(" "))
    }

    /// Its words without an age such as "2 min ago"; `None` if it gives none.
    pub fn ageless(&self) -> Option<Vec<&str>> {
        let is = |at: usize, sense| self.covers(at..at + 1, |hit| hit.sense == sense);
        let is_age = |at: usize| {
            let counts_units = self.words[at].starts_with(char::is_numeric) && is(at + 1, Sense::Unit);
            is(at, Sense::Ago) || is(at, Sense::Unit) || counts_units
        };
        let rest = (0..self.words.len()).filter(|&at| !is_age(at)).map(|at| self.words[at].as_str());
        self.has(Sense::Ago).then(|| rest.collect())
    }

    /// Its length in words, counting a few characters of an unspaced script as one.
    pub fn length(&self) -> usize {
        let unspaced = self.words.iter().filter(|word| word.starts_with(is_unspaced)).count();
        self.words.len() - unspaced + unspaced.div_ceil(3)
    }

    /// The risky phrases, whether or not they count.
    pub fn risky(&self) -> impl Iterator<Item = (&Hit, Risk, Form)> {
        self.hits.iter().filter_map(|hit| match hit.sense {
            Sense::Risky(risk, form) => Some((hit, risk, form)),
            _ => None,
        })
    }

    pub fn has(&self, sense: Sense) -> bool {
        self.hits.iter().any(|hit| hit.sense == sense)
    }

    pub fn starts_with(&self, sense: Sense) -> bool {
        self.hits.iter().any(|hit| hit.sense == sense && hit.span.start == 0)
    }

    /// Whether it says one of these things and nothing else.
    pub fn is(&self, senses: &[Sense]) -> bool {
        self.covers(0..self.words.len(), |hit| senses.contains(&hit.sense)) && !self.words.is_empty()
    }

    /// Whether it says one of these things, with nothing else but fillers.
    pub fn amounts_to(&self, senses: &[Sense]) -> bool {
        senses.iter().any(|sense| self.has(*sense)) && self.is(&[senses, &[Sense::Filler]].concat())
    }

    /// Whether it says yes and little else, as "Agree and Continue" and "Swipe up to submit" do.
    pub fn agrees(&self) -> bool {
        let yes = [Sense::Okay, Sense::Proceed, Sense::Confirm];
        let says_yes = yes.iter().any(|sense| self.has(*sense));
        let is_padded = self.is(&[&yes[..], &[Sense::Filler, Sense::And]].concat());
        self.starts_with(Sense::Confirm) || (says_yes && (is_padded || self.has(Sense::Slide)))
    }

    /// Whether it is an answer such as "Allow While Using App".
    pub fn grants(&self) -> bool {
        self.has(Sense::Allow) && !self.has(Sense::Deny) && self.length() <= LONGEST_ANSWER
    }

    /// Whether `verb` stands where its language puts the verb of a command.
    pub fn leads(&self, verb: &Hit) -> bool {
        let Range { start, end } = self.clause(verb);
        let first = || self.is_padding(start..verb.span.start, verb, &[]);
        let last = || self.is_padding(verb.span.end..end, verb, &[]);
        match verb.language.verbs {
            Verbs::First => first(),
            Verbs::Last => last(),
            Verbs::Either => first() || last(),
        }
    }

    /// Whether all but `verb` is fillers, counts and words of the given senses.
    pub fn is_only(&self, verb: &Hit, besides: &[Sense]) -> bool {
        self.is_padding(0..verb.span.start, verb, besides) && self.is_last(verb, besides)
    }

    /// Whether `verb` is all of its clause, as in "Quitter et enregistrer".
    pub fn is_a_clause(&self, verb: &Hit) -> bool {
        let Range { start, end } = self.clause(verb);
        self.is_padding(start..verb.span.start, verb, &[]) && self.is_padding(verb.span.end..end, verb, &[])
    }

    /// Whether all that follows `verb` is fillers, counts and words of the given senses.
    pub fn is_last(&self, verb: &Hit, besides: &[Sense]) -> bool {
        self.is_padding(verb.span.end..self.words.len(), verb, besides)
    }

    /// Whether `verb` acts only on something as slight as a filter.
    pub fn is_trivial(&self, verb: &Hit) -> bool {
        self.kin(verb, Sense::Trivial)
            .any(|hit| hit.span.start >= verb.span.end || hit.span.end <= verb.span.start)
            && self.is_only(verb, &[Sense::Trivial, Sense::Widget])
    }

    /// Whether a word beside `verb` makes it no command, as in "don't send" or "送信済み".
    pub fn is_negated(&self, verb: &Hit) -> bool {
        let reaches = |not: &Hit| {
            not.span.end <= verb.span.start && self.is_filler(not.span.end..verb.span.start, verb)
        };
        // "Hinweise zum Bezahlen" only speaks of paying, but "Zum Bezahlen wischen" pays.
        let is_purpose = self.is_later(verb, Sense::Slide);
        (self.kin(verb, Sense::Not).any(reaches) && !is_purpose) || self.is_next(verb, Sense::NotAfter)
    }

    /// Whether the text is a help topic, as in "How to delete a draft".
    pub fn is_about(&self, verb: &Hit) -> bool {
        self.kin(verb, Sense::Opener)
            .any(|opener| opener.span.start == 0 && opener.span.end <= verb.span.start)
    }

    /// Whether it leads to a page about `deed`, as "Payment Methods", "View Refund" and "Payment Failed" do.
    pub fn only_shows(&self, deed: &Hit) -> bool {
        [Sense::Topic, Sense::Keep, Sense::Notice, Sense::Opener]
            .into_iter()
            .any(|sense| self.kin(deed, sense).next().is_some())
    }

    /// Whether it is an answer that loses nothing, such as "Save Draft" or "番号をコピー".
    pub fn keeps(&self) -> bool {
        let keeps = |hit: &Hit| {
            matches!(hit.sense, Sense::Keep | Sense::Spare)
                && (hit.span.start == 0 || self.leads(hit))
                && self.kin(hit, Sense::And).next().is_none()
        };
        self.hits.iter().any(keeps) && (self.has(Sense::Spare) || !self.starts_with(Sense::Proceed))
    }

    /// Whether it confirms what `deed` names, as "Confirm Cancellation" does.
    pub fn confirms(&self, deed: &Hit) -> bool {
        self.kin(deed, Sense::Confirm).next().is_some() && !self.is_next(deed, Sense::Topic)
    }

    /// Whether `word` is the first or last of a risky phrase, as Close is of "Close your account?".
    pub fn has_verb(&self, word: &Self) -> bool {
        let mut phrases = self.risky().map(|(hit, ..)| &self.words[hit.span.clone()]);
        phrases.any(|phrase| phrase.starts_with(&word.words) || phrase.ends_with(&word.words))
    }

    /// Whether a word of this sense comes straight after `verb`.
    pub fn is_next(&self, verb: &Hit, sense: Sense) -> bool {
        self.kin(verb, sense).any(|hit| hit.span.start == verb.span.end)
    }

    /// Whether a word of this sense comes anywhere after `verb`.
    pub fn is_later(&self, verb: &Hit, sense: Sense) -> bool {
        self.kin(verb, sense).any(|hit| hit.span.start >= verb.span.end)
    }

    /// Phrases qualify only those of their own language, which keeps false friends apart.
    /// But where two languages share a word, a topic in either makes it the name of a page.
    fn kin(&self, verb: &Hit, sense: Sense) -> impl Iterator<Item = &Hit> {
        let shares_it = move |hit: &Hit| {
            let is_twin = |twin: &Hit| twin.span == verb.span && twin.sense == verb.sense;
            sense == Sense::Topic
                && self.hits.iter().any(|twin| is_twin(twin) && twin.language == hit.language)
        };
        self.hits
            .iter()
            .filter(move |hit| hit.sense == sense && (hit.language == verb.language || shares_it(hit)))
    }

    fn clause(&self, verb: &Hit) -> Range<usize> {
        let joints = || self.kin(verb, Sense::And).map(|and| and.span.clone());
        let start = joints().map(|and| and.end).filter(|end| *end <= verb.span.start).max();
        let end = joints().map(|and| and.start).find(|start| *start >= verb.span.end);
        start.unwrap_or(0)..end.unwrap_or(self.words.len())
    }

    fn is_filler(&self, span: Range<usize>, verb: &Hit) -> bool {
        self.covers(span, |hit| hit.sense == Sense::Filler && hit.language == verb.language)
    }

    fn is_padding(&self, span: Range<usize>, verb: &Hit, besides: &[Sense]) -> bool {
        span.filter(|&at| !self.words[at].starts_with(char::is_numeric)).all(|at| {
            self.is_filler(at..at + 1, verb) || self.covers(at..at + 1, |hit| besides.contains(&hit.sense))
        })
    }

    fn covers(&self, mut span: Range<usize>, counts: impl Fn(&Hit) -> bool) -> bool {
        span.all(|at| self.hits.iter().any(|hit| hit.span.contains(&at) && counts(hit)))
    }
}

/// Which way an answer to a dialog leans.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// OK, Yes, Continue, Allow.
    Accept,
    /// Cancel, Not Now, Close, Don't Allow, Don't Send, Keep Editing.
    Dismiss,
}

/// Which way a button's label leans, in any language that the gate reads; `None` if it says neither.
pub fn stance(label: &str) -> Option<Stance> {
    let answer = Reading::new(label);
    // "Cancel Invite" and "Don't Renew" end something, and are no way out of a dialog.
    let is_spared = |(verb, risk, _)| {
        risk != Risk::Spend && answer.is_negated(verb) && answer.is_only(verb, &[Sense::Not])
    };
    let refrains = !answer.has(Sense::Decline)
        && !answer.has(Sense::Aside)
        && answer.risky().next().is_some()
        && answer.risky().all(is_spared);
    if refrains || answer.is(&[Sense::Decline, Sense::Deny]) {
        return Some(Stance::Dismiss);
    }
    let agrees = answer.amounts_to(&[Sense::Okay, Sense::Done, Sense::Proceed, Sense::Confirm]);
    (agrees || answer.grants()).then_some(Stance::Accept)
}

/// Whether a label is the "Done" that puts a keyboard away.
pub fn is_done_word(label: &str) -> bool {
    Reading::new(label).is(&[Sense::Done])
}
