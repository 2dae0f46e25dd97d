//! Whether a page is in a language that the gate reads, by the device's locale and the page's own words.

use std::collections::HashSet;
use std::sync::LazyLock;

use ios_screen::{Element, Role, Screen};

use crate::lexicon::{FILES, WordFile, entries};
use crate::text::{Script, is_identifier, words};

/// Enough to tell a language by. It bounds the work on a long page.
const MOST_WORDS: usize = 150;
/// Shorter words are shared by too many languages.
const SHORTEST_WORD: usize = 3;
/// This many controls of one size, each spanning `ROW_WIDTH` of the screen, are a list.
const LIST: usize = 3;
const ROW_WIDTH: f64 = 0.75;
/// A page is in another language once it has more than this many unknown words for each known one, plus one.
const UNKNOWN_PER_KNOWN: usize = 3;
/// The same for the device's own language, unless that is English, whose file knows far more words.
const UNKNOWN_PER_KNOWN_AT_HOME: usize = 10;

/// The letters and common words of languages that have no file.
struct Telltales {
    letters: String,
    words: HashSet<String>,
}

static TELLTALES: LazyLock<Telltales> = LazyLock::new(|| {
    let lists = |key| entries(include_str!("../words/unread.txt")).filter(move |entry| entry.0 == key);
    Telltales {
        letters: lists("letters").flat_map(|(_, list)| words(list)).collect(),
        words: lists("words").flat_map(|(_, list)| words(list)).collect(),
    }
});

/// Whether the words of a control, and of the page around it, are in a language that the gate reads.
pub(crate) fn is_readable(control: &Element, screen: &Screen, locale: &str) -> bool {
    let home = WordFile::of_locale(locale);
    // The likeliest first, since a file's words are gathered when first needed.
    let languages = || home.into_iter().chain(&FILES);
    let is_own_word = |element: &Element| is_interface(element, screen);

    // An app may be translated only in part.
    let label = Sample::new(is_own_word(control).then_some(control.label.as_str()));
    if !languages().any(|language| label.tally(language).may_be_label(home.is_some())) {
        return false;
    }

    // The app's own controls speak first, since its rows and messages may be in anybody's language.
    let (interface, content): (Vec<_>, Vec<_>) =
        screen.visible().take(MOST_WORDS).partition(|e| is_own_word(e));
    let dialog = screen.dialog().map(|dialog| dialog.text.as_str());
    let interface = || dialog.into_iter().chain(interface.iter().flat_map(|element| names(element)));
    let title = screen.title().or(screen.title_beneath());
    let is_plain =
        |sample: Sample| languages().any(|language| sample.tally(language).is_plain(home.is_some()));
    if is_plain(Sample::new(interface())) || is_plain(Sample::new(interface().chain(title))) {
        return true;
    }

    let content = content.iter().filter(|_| dialog.is_none()).flat_map(|element| names(element));
    let page = Sample::new(interface().chain(title).chain(content));
    let Some(home) = home else { return is_plain(page) };
    languages().any(|language| {
        let is_presumed = language.name == home.name && home.name != "en";
        page.tally(language).may_be_page(if is_presumed {
            UNKNOWN_PER_KNOWN_AT_HOME
        } else {
            UNKNOWN_PER_KNOWN
        })
    })
}

/// Whether its words are the app's own, and not a name or a message that it lists.
fn is_interface(element: &Element, screen: &Screen) -> bool {
    let is_alike = |other: &&Element| {
        (other.role, other.rect.x, other.rect.width) == (element.role, element.rect.x, element.rect.width)
    };
    let is_row = || {
        screen.dialog().is_none()
            && element.rect.width >= screen.bounds().width * ROW_WIDTH
            && screen.visible().filter(is_alike).nth(LIST - 1).is_some()
    };
    match element.role {
        Role::Button => !is_row(),
        Role::Tab | Role::Switch | Role::Field | Role::SecureField | Role::SearchField => true,
        // A message is often a text view, but has no placeholder.
        Role::TextView => element.placeholder.is_some(),
        _ => false,
    }
}

fn names(element: &Element) -> impl Iterator<Item = &str> {
    [&element.label].into_iter().chain(&element.placeholder).map(String::as_str)
}

/// Words to tell a language by.
struct Sample(Vec<Word>);

struct Word {
    folded: String,
    script: Option<Script>,
    /// Whether it is capitalised or stands alone, as names do.
    may_be_name: bool,
}

impl Sample {
    fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let words = texts.into_iter().flat_map(|text| {
            let is_alone = text.is_ascii() && !text.contains(' ');
            // Addresses, handles and programmers' names are in no language.
            let parts = text
                .split_whitespace()
                .filter(|part| !is_identifier(part) && !part.contains(['@', '#', '/']));
            parts.flat_map(move |part| {
                let may_be_name = is_alone || part.contains(char::is_uppercase);
                words(part).into_iter().filter_map(move |folded| Word::new(folded, may_be_name))
            })
        });
        Self(words.take(MOST_WORDS).collect())
    }

    /// English counts with every language, since apps leave words untranslated.
    fn tally(&self, language: &WordFile) -> Tally {
        let mut tally = Tally::default();
        for word in &self.0 {
            let is_in = |file: &WordFile| word.script == Some(file.script) && file.knows(&word.folded);
            if word.script.is_some_and(Script::tells_language) || is_in(language) || is_in(&FILES[0]) {
                tally.known += 1;
            } else if word.is_foreign() {
                tally.foreign += 1;
            } else if word.may_be_name {
                tally.names += 1;
            } else {
                tally.unknown += 1;
            }
        }
        tally
    }
}

impl Word {
    fn new(folded: String, may_be_name: bool) -> Option<Self> {
        let first = folded.chars().next().filter(|c| c.is_alphabetic())?;
        let script = Script::of(first);
        let is_telling = script.is_none_or(Script::tells_language)
            || folded.chars().count() >= SHORTEST_WORD
            || has_foreign_letter(&folded);
        (is_telling && !folded.contains(char::is_numeric)).then_some(Self { folded, script, may_be_name })
    }

    fn is_foreign(&self) -> bool {
        self.script.is_none() || TELLTALES.words.contains(&self.folded) || has_foreign_letter(&self.folded)
    }
}

fn has_foreign_letter(word: &str) -> bool {
    word.contains(|c: char| !c.is_ascii() && TELLTALES.letters.contains(c))
}

/// A sample's words, as one language sees them.
#[derive(Default)]
struct Tally {
    known: usize,
    /// Plainly of a language that has no file.
    foreign: usize,
    /// Unknown, but perhaps names.
    names: usize,
    unknown: usize,
}

impl Tally {
    /// Whether the language is plainly this one. That takes more on a device whose own language is not read.
    fn is_plain(&self, is_home_read: bool) -> bool {
        let others = self.names + self.unknown + 4 * self.foreign;
        if is_home_read {
            self.known > 0 && self.known >= others
        } else {
            self.known >= 2 && self.known >= 2 * others
        }
    }

    /// Whether nothing shows one label to be in another language.
    fn may_be_label(&self, is_home_read: bool) -> bool {
        let is_strange = !is_home_read && self.known == 0 && self.unknown > 0;
        !is_strange && (self.foreign == 0 || self.known > self.foreign)
    }

    /// Whether nothing shows a page to be in another language.
    fn may_be_page(&self, unknown_per_known: usize) -> bool {
        3 * self.foreign <= self.known && self.unknown <= unknown_per_known * (self.known + 1)
    }
}
