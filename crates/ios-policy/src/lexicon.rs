//! The word files as a table. `words/README.md` describes their format.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::Risk;
use crate::text::{THAI, is_unspaced, words};

macro_rules! files {
    ($($name:literal)*) => { [$(include_str!(concat!("../words/", $name, ".txt"))),*] };
}
const FILES: [&str; 27] = files!(
    "en" "ar" "cs" "da-nb" "de" "el" "es" "fi" "fr" "he" "hi" "hu" "id-ms" "it"
    "ja" "ko" "nl" "pl" "pt" "ro" "ru" "sv" "th" "tr" "uk" "vi" "zh"
);

/// Where a language's commands put their verb.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verbs {
    First,
    Last,
    Either,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Language {
    file: usize,
    pub verbs: Verbs,
}

/// Where a risky phrase counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Verb,
    Noun,
    Alone,
    Mention,
    Warning,
    Symbol,
}

/// What a phrase tells the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    Risky(Risk, Form),
    Ago,
    Allow,
    Always,
    Aside,
    And,
    Bin,
    Composer,
    Confirm,
    Decline,
    Deny,
    Done,
    Doubt,
    Filler,
    Guard,
    Harmless,
    Keep,
    Not,
    NotAfter,
    Notice,
    Okay,
    Opener,
    Passive,
    Permission,
    Proceed,
    Request,
    Retry,
    Search,
    Thing,
    Ticking,
    Topic,
    Trivial,
    Unit,
    Widget,
}

impl Sense {
    fn parse(key: &str) -> Option<Self> {
        Some(match key {
            "ago" => Self::Ago,
            "allow" => Self::Allow,
            "always" => Self::Always,
            "and" => Self::And,
            "aside" => Self::Aside,
            "bin" => Self::Bin,
            "composer" => Self::Composer,
            "confirm" => Self::Confirm,
            "decline" => Self::Decline,
            "deny" => Self::Deny,
            "done" => Self::Done,
            "doubt" => Self::Doubt,
            "filler" => Self::Filler,
            "guard" => Self::Guard,
            "harmless" => Self::Harmless,
            "keep" => Self::Keep,
            "not" => Self::Not,
            "not after" => Self::NotAfter,
            "notice" => Self::Notice,
            "okay" => Self::Okay,
            "opener" => Self::Opener,
            "passive" => Self::Passive,
            "permission" => Self::Permission,
            "proceed" => Self::Proceed,
            "request" => Self::Request,
            "retry" => Self::Retry,
            "search" => Self::Search,
            "thing" => Self::Thing,
            "ticking" => Self::Ticking,
            "topic" => Self::Topic,
            "trivial" => Self::Trivial,
            "unit" => Self::Unit,
            "widget" => Self::Widget,
            _ => return Self::parse_risky(key),
        })
    }

    fn parse_risky(key: &str) -> Option<Self> {
        let (risk, form) = key.split_once(' ').unwrap_or((key, ""));
        let risk = match risk {
            "contact" => Risk::Contact,
            "destroy" => Risk::Destroy,
            "security" => Risk::Security,
            "signout" => Risk::SignOut,
            "spend" => Risk::Spend,
            _ => return None,
        };
        let form = match form {
            "" => Form::Verb,
            "noun" => Form::Noun,
            "alone" => Form::Alone,
            "mention" => Form::Mention,
            "warning" => Form::Warning,
            "symbol" => Form::Symbol,
            _ => return None,
        };
        Some(Self::Risky(risk, form))
    }
}

/// A known phrase, found among a text's words.
#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub span: Range<usize>,
    pub sense: Sense,
    pub language: Language,
    /// Whether other words may stand inside it.
    gapped: bool,
}

impl Hit {
    fn hides(&self, other: &Self) -> bool {
        let surrounds = self.span.start <= other.span.start && other.span.end <= self.span.end;
        let outranks = matches!(self.sense, Sense::Risky(..) | Sense::Harmless | Sense::Bin)
            || !matches!(other.sense, Sense::Risky(..));
        surrounds && self.span != other.span && outranks && !self.gapped
    }
}

/// Words in a row.
struct Run {
    words: Vec<String>,
    /// Whether the last may have any ending.
    is_stem: bool,
}

impl Run {
    /// The choices of `a|b c|d*`.
    fn choices(source: &str) -> impl Iterator<Item = Self> {
        let parse = |choice: &str| Self { words: words(choice), is_stem: choice.trim_end().ends_with('*') };
        source.split('|').map(parse).filter(|run| !run.words.is_empty())
    }

    /// Where it ends, if it stands at `start`.
    fn end(&self, text: &[String], start: usize) -> Option<usize> {
        let end = start + self.words.len();
        let (found, before) = text.get(start..end)?.split_last()?;
        let (last, first) = self.words.split_last()?;
        (before == first && (found == last || (self.is_stem && found.starts_with(last)))).then_some(end)
    }
}

struct Phrase {
    head: Run,
    /// One of these must follow closely, if there are any.
    sequels: Arc<[Run]>,
    sense: Sense,
    language: Language,
}

impl Phrase {
    fn find(&self, text: &[String], start: usize) -> Option<Hit> {
        let mut end = self.head.end(text, start)?;
        let gapped = !self.sequels.is_empty();
        if gapped {
            let gap = widest_gap(&text[start]);
            end = (end..=end + gap).find_map(|at| self.sequels.iter().find_map(|run| run.end(text, at)))?;
        }
        Some(Hit { span: start..end, sense: self.sense, language: self.language, gapped })
    }
}

/// How much may stand between the halves of a phrase such as `cancel ... subscription`: three words, or their characters.
fn widest_gap(first_word: &str) -> usize {
    match first_word.chars().next() {
        Some(c) if THAI.contains(&c) => 20,
        Some(c) if is_unspaced(c) => 8,
        _ => 3,
    }
}

/// Phrases by their first word.
static PHRASES: LazyLock<HashMap<String, Vec<Phrase>>> = LazyLock::new(|| {
    let mut table: HashMap<_, Vec<_>> = HashMap::new();
    for phrase in FILES.into_iter().enumerate().flat_map(|(file, source)| phrases(file, source)) {
        table.entry(phrase.head.words[0].clone()).or_default().push(phrase);
    }
    table
});

fn phrases(file: usize, source: &str) -> Vec<Phrase> {
    let mut language = Language { file, verbs: Verbs::First };
    let mut phrases = Vec::new();
    for line in source.lines().filter(|line| !line.starts_with('#')) {
        let (key, list) = line.split_once(": ").unwrap_or((line, ""));
        match (key, list, Sense::parse(key)) {
            ("verbs", "first", _) => language.verbs = Verbs::First,
            ("verbs", "last", _) => language.verbs = Verbs::Last,
            ("verbs", "either", _) => language.verbs = Verbs::Either,
            (_, _, Some(sense)) => phrases.extend(list.split(',').flat_map(|entry| {
                let (starts, sequels) = entry.split_once("...").unwrap_or((entry, ""));
                let sequels: Arc<[_]> = Run::choices(sequels).collect();
                Run::choices(starts).map(move |head| Phrase {
                    head,
                    sequels: sequels.clone(),
                    sense,
                    language,
                })
            })),
            _ => debug_assert!(false, "not a line of a word file: {line}"),
        }
    }
    phrases
}

/// The phrases filed under the word or a start of it.
fn candidates(word: &str) -> impl Iterator<Item = &Phrase> {
    const LONGEST_STEM: usize = 16;
    let stems = word.char_indices().skip(1).take(LONGEST_STEM).map(|(end, _)| &word[..end]);
    stems.chain([word]).filter_map(|key| PHRASES.get(key)).flatten()
}

/// The English words that were run together in a programmer's name such as `deletebutton`, if it is all known words.
pub(crate) fn unglue(word: &str) -> Option<Vec<&str>> {
    const LONGEST_NAME: usize = 32;
    const SHORTEST_WORD: usize = 3;
    let is_whole = |p: &Phrase| p.language.file == 0 && p.head.words.len() == 1 && p.sequels.is_empty();
    let is_english = |word| PHRASES.get(word).is_some_and(|filed| filed.iter().any(is_whole));
    if word.len() > LONGEST_NAME || !word.is_ascii() {
        return None;
    }
    if is_english(word) {
        return Some(vec![word]);
    }
    let cuts = SHORTEST_WORD..=word.len().saturating_sub(SHORTEST_WORD);
    let mut halves = cuts.rev().map(|at| word.split_at(at)).filter(|(first, _)| is_english(*first));
    halves.find_map(|(first, rest)| Some([vec![first], unglue(rest)?].concat()))
}

/// Every known phrase among the words, in order, except those inside a longer one.
pub(crate) fn look_up(text: &[String]) -> Vec<Hit> {
    /// No phrase of the word files overlaps more neighbours than this.
    const NEARBY: usize = 64;
    let starting_at =
        |start: usize| candidates(&text[start]).filter_map(move |phrase| phrase.find(text, start));
    let hits: Vec<Hit> = (0..text.len()).flat_map(starting_at).collect();
    let is_hidden = |at: usize| {
        hits[at.saturating_sub(NEARBY)..].iter().take(2 * NEARBY).any(|other| other.hides(&hits[at]))
    };
    (0..hits.len()).filter(|&at| !is_hidden(at)).map(|at| hits[at].clone()).collect()
}
