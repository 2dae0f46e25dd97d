//! The word files as a table. `words/README.md` describes their format.

mod files;
mod inflection;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use self::files::{FILES, WordFile, entries};
use self::inflection::Inflections;
use crate::Risk;
use crate::text::{Script, THAI, is_unspaced, words};

/// The phrases of a script's languages. They are read when a text first needs them.
fn table(script: Script) -> &'static Table {
    static TABLES: [OnceLock<Table>; Script::COUNT] = [const { OnceLock::new() }; Script::COUNT];
    TABLES[script as usize].get_or_init(|| {
        let mut table = Table::default();
        for file in FILES.iter().filter(|file| file.script == script) {
            table.read(file);
        }
        table
    })
}

/// Where a language's commands put their verb.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verbs {
    First,
    Last,
    Either,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Language {
    file: &'static str,
    pub verbs: Verbs,
}

/// Where a risky phrase counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Verb,
    Noun,
    Alone,
    Deed,
    Mention,
    Warning,
    Symbol,
}

/// What a phrase tells the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    Risky(Risk, Form),
    Account,
    Address,
    Ago,
    Allow,
    Always,
    Aside,
    And,
    Bin,
    Browse,
    Calls,
    Channel,
    Code,
    Composer,
    Confirm,
    Credential,
    Decline,
    Deny,
    Done,
    Doubt,
    Entry,
    Filler,
    Guard,
    Harmless,
    Invitation,
    Keep,
    Not,
    NotAfter,
    Notice,
    Okay,
    Opener,
    Passive,
    Password,
    Permission,
    Proceed,
    Reaction,
    Request,
    Retry,
    Rsvp,
    Search,
    SignIn,
    Slide,
    Spare,
    Sticker,
    Take,
    Tender,
    Thing,
    Ticking,
    Topic,
    Total,
    Trivial,
    Unit,
    Unrelated,
    Unsent,
    Upwards,
    Voice,
    Widget,
}

impl Sense {
    fn parse(key: &str) -> Option<Self> {
        Some(match key {
            "account" => Self::Account,
            "address" => Self::Address,
            "ago" => Self::Ago,
            "allow" => Self::Allow,
            "always" => Self::Always,
            "and" => Self::And,
            "aside" => Self::Aside,
            "bin" => Self::Bin,
            "browse" => Self::Browse,
            "calls" => Self::Calls,
            "channel" => Self::Channel,
            "code" => Self::Code,
            "composer" => Self::Composer,
            "confirm" => Self::Confirm,
            "credential" => Self::Credential,
            "decline" => Self::Decline,
            "deny" => Self::Deny,
            "done" => Self::Done,
            "doubt" => Self::Doubt,
            "entry" => Self::Entry,
            "filler" => Self::Filler,
            "guard" => Self::Guard,
            "harmless" => Self::Harmless,
            "invitation" => Self::Invitation,
            "keep" => Self::Keep,
            "not" => Self::Not,
            "not after" => Self::NotAfter,
            "notice" => Self::Notice,
            "okay" => Self::Okay,
            "opener" => Self::Opener,
            "passive" => Self::Passive,
            "password" => Self::Password,
            "permission" => Self::Permission,
            "proceed" => Self::Proceed,
            "reaction" => Self::Reaction,
            "request" => Self::Request,
            "retry" => Self::Retry,
            "rsvp" => Self::Rsvp,
            "search" => Self::Search,
            "signin" => Self::SignIn,
            "slide" => Self::Slide,
            "spare" => Self::Spare,
            "sticker" => Self::Sticker,
            "take" => Self::Take,
            "tender" => Self::Tender,
            "thing" => Self::Thing,
            "ticking" => Self::Ticking,
            "topic" => Self::Topic,
            "total" => Self::Total,
            "trivial" => Self::Trivial,
            "unit" => Self::Unit,
            "unrelated" => Self::Unrelated,
            "unsent" => Self::Unsent,
            "upwards" => Self::Upwards,
            "voice" => Self::Voice,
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
            "deed" => Form::Deed,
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
    /// Whether it stands as it is written, with no gap and no other ending.
    is_exact: bool,
}

impl Hit {
    fn hides(&self, other: &Self) -> bool {
        let surrounds = self.span.start <= other.span.start && other.span.end <= self.span.end;
        let outranks = matches!(self.sense, Sense::Risky(..) | Sense::Harmless | Sense::Bin)
            || !matches!(other.sense, Sense::Risky(..));
        surrounds && self.span != other.span && outranks && self.is_exact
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

    /// Where it ends, if it stands at `start` with that word read as `first`.
    fn end(&self, first: &str, text: &[String], start: usize) -> Option<usize> {
        let end = start + self.words.len();
        let mut found = [first].into_iter().chain(text.get(start + 1..end)?.iter().map(String::as_str));
        let (last, before) = self.words.split_last()?;
        let is_last = |found: &str| found == last || (self.is_stem && found.starts_with(last));
        (before.iter().all(|word| found.next() == Some(word)) && found.all(is_last)).then_some(end)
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
    fn find(&self, first: &str, text: &[String], start: usize) -> Option<Hit> {
        let mut end = self.head.end(first, text, start)?;
        let is_exact = self.sequels.is_empty();
        if !is_exact {
            let mut near = text.iter().enumerate().skip(end).take(widest_gap(first) + 1);
            end = near.find_map(|(at, word)| self.sequels.iter().find_map(|run| run.end(word, text, at)))?;
        }
        Some(Hit { span: start..end, sense: self.sense, language: self.language, is_exact })
    }

    fn is_english_word(&self) -> bool {
        self.language.file == "en" && self.head.words.len() == 1 && self.sequels.is_empty()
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

#[derive(Default)]
struct Table {
    /// By their first word.
    phrases: HashMap<String, Vec<Phrase>>,
    inflections: Inflections,
}

impl Table {
    fn read(&mut self, file: &WordFile) {
        let mut language = Language { file: file.name, verbs: Verbs::First };
        for (key, list) in entries(file.source) {
            match (key, list, Sense::parse(key)) {
                ("verbs", "first", _) => language.verbs = Verbs::First,
                ("verbs", "last", _) => language.verbs = Verbs::Last,
                ("verbs", "either", _) => language.verbs = Verbs::Either,
                ("common", ..) => {}
                ("commands", ..) => self.inflections.read(list, language, Form::Noun),
                ("mentions", ..) => self.inflections.read(list, language, Form::Mention),
                (_, _, Some(sense)) => list.split(',').for_each(|entry| self.add(entry, sense, language)),
                _ => debug_assert!(false, "not a line of a word file: {key}: {list}"),
            }
        }
    }

    fn add(&mut self, entry: &str, sense: Sense, language: Language) {
        let (starts, sequels) = entry.split_once("...").unwrap_or((entry, ""));
        let sequels: Arc<[_]> = Run::choices(sequels).collect();
        for head in Run::choices(starts) {
            let filed = self.phrases.entry(head.words[0].clone()).or_default();
            filed.push(Phrase { head, sequels: sequels.clone(), sense, language });
        }
    }

    fn under(&self, word: &str) -> &[Phrase] {
        self.phrases.get(word).map_or(&[], Vec::as_slice)
    }

    /// Adds the phrases that stand at `start`: as written, by a stem, or with their first word in another form.
    fn find(&self, text: &[String], start: usize, hits: &mut Vec<Hit>) {
        const LONGEST_STEM: usize = 16;
        let word = text[start].as_str();
        let stems = word.char_indices().skip(1).take(LONGEST_STEM).map(|(end, _)| &word[..end]);
        let filed = self.under(word);
        let is_unrelated =
            |stem: &Phrase| filed.iter().any(|p| p.sense == Sense::Unrelated && p.language == stem.language);
        let written = stems.flat_map(|stem| self.under(stem)).filter(|stem| !is_unrelated(stem)).chain(filed);
        hits.extend(written.filter_map(|phrase| phrase.find(word, text, start)));
        if filed.iter().any(|p| p.is_english_word() || p.sense == Sense::Unrelated) {
            return;
        }
        for (listed, language, form) in self.inflections.listed_forms(word) {
            let kin = self.under(&listed).iter().filter(|phrase| phrase.language == language);
            hits.extend(kin.filter_map(|phrase| {
                let Sense::Risky(risk, Form::Verb | Form::Noun) = phrase.sense else { return None };
                let hit = phrase.find(&listed, text, start)?;
                Some(Hit { sense: Sense::Risky(risk, form), is_exact: false, ..hit })
            }));
        }
    }
}

/// The English words that were run together in a programmer's name such as `deletebutton`, if it is all known words.
pub(crate) fn unglue(word: &str) -> Option<Vec<&str>> {
    const LONGEST_NAME: usize = 32;
    const SHORTEST_WORD: usize = 3;
    let is_english = |word| table(Script::Latin).under(word).iter().any(Phrase::is_english_word);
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
    let mut scripts = vec![Script::Latin];
    for script in text.iter().filter_map(|word| Script::of(word.chars().next_back()?)) {
        if !scripts.contains(&script) {
            scripts.push(script);
        }
    }
    let mut hits = Vec::new();
    for start in 0..text.len() {
        for &script in &scripts {
            table(script).find(text, start, &mut hits);
        }
    }
    let is_hidden = |at: usize| {
        hits[at.saturating_sub(NEARBY)..].iter().take(2 * NEARBY).any(|other| other.hides(&hits[at]))
    };
    (0..hits.len()).filter(|&at| !is_hidden(at)).map(|at| hits[at].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::{FILES, Run, Script, table};

    #[test]
    fn every_phrase_has_a_word_of_the_script_that_loads_it() {
        for script in FILES.iter().map(|file| file.script).filter(|script| *script != Script::Latin) {
            let is_own =
                |run: &Run| run.words.iter().any(|word| word.ends_with(|c| Script::of(c) == Some(script)));
            for phrase in table(script).phrases.values().flatten() {
                let ends_so = !phrase.sequels.is_empty() && phrase.sequels.iter().all(is_own);
                assert!(is_own(&phrase.head) || ends_so, "{:?}", phrase.head.words);
            }
        }
    }
}
