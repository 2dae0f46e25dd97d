//! The word files, and which words each one's language is known by.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::text::{Script, words};

/// Words are compared by this many letters, which leaves out most endings.
const ROOT: usize = 5;

pub(crate) struct WordFile {
    /// The codes of its languages, joined by `-`.
    pub name: &'static str,
    pub script: Script,
    pub source: &'static str,
    roots: OnceLock<HashSet<String>>,
}

macro_rules! files {
    ($($script:ident: $($name:literal)*;)*) => {
        [$($(WordFile {
            name: $name,
            script: Script::$script,
            source: include_str!(concat!("../../words/", $name, ".txt")),
            roots: OnceLock::new(),
        },)*)*]
    };
}

/// English is the first.
pub(crate) static FILES: [WordFile; 44] = files! {
    Latin: "en" "ca" "cs" "da-nb" "de" "es" "fi" "fr" "hr" "hu" "id-ms" "it" "lt" "nl" "pl" "pt" "ro" "sk" "sl" "sv" "tr" "vi";
    Cyrillic: "bg" "kk" "ru" "uk";
    Arabic: "ar" "ur";
    Devanagari: "hi" "mr";
    Indic: "bn" "gu" "kn" "ml" "or" "pa" "ta" "te";
    Unspaced: "ja" "ko" "th" "zh";
    GreekOrHebrew: "el" "he";
};

impl WordFile {
    /// The file of a locale such as `pt_BR`, if its language is read.
    pub fn of_locale(locale: &str) -> Option<&'static Self> {
        let code = locale.split(['_', '-', '@']).next().unwrap_or_default().to_ascii_lowercase();
        let code = match code.as_str() {
            "" => "en",
            "no" => "nb",
            "yue" => "zh",
            code => code,
        };
        FILES.iter().find(|file| file.name.split('-').any(|own| own == code))
    }

    /// Whether it has the word, or one that starts like it, under any key.
    pub fn knows(&self, word: &str) -> bool {
        let roots = self.roots.get_or_init(|| {
            let lists = entries(self.source).map(|(_, list)| list);
            lists.flat_map(words).map(|word| root(&word).to_owned()).collect()
        });
        roots.contains(root(word))
    }
}

/// The keys and lists of a file's lines.
pub(crate) fn entries(source: &str) -> impl Iterator<Item = (&str, &str)> {
    source
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once(": ").unwrap_or((line, "")))
}

fn root(word: &str) -> &str {
    word.char_indices().nth(ROOT).map_or(word, |(end, _)| &word[..end])
}
