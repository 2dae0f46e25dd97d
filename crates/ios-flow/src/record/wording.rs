//! Patterns for what a check saw or ruled out. They use nothing that Java and the `regex` crate read differently.

use std::sync::LazyLock;

use ios_session::policy::hide_cards;
use ios_session::screen::{fold, has_words, one_line, says};
use regex::Regex;

use super::name::literal;

/// Of a longer text, only what lies around the words is spelled out.
const LONGEST_WHOLE: usize = 200;
/// Enough characters on either side of the words to hold a denial.
const CONTEXT: usize = 40;

const PRIVATE: &str =
    r"(?<card>\[card ending (?<ending>[0-9]+)\])|(?<secret>\[secret [^\]]+\])|(?<email>\S+@\S+\.\S+)";
static PRIVATE_PART: LazyLock<Regex> = LazyLock::new(|| Regex::new(PRIVATE).expect("a valid pattern"));
static OPEN_PART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("{PRIVATE}|[0-9]+")).expect("a valid pattern"));

/// A pattern, and the screen's text that it gives away.
pub(super) struct Wording {
    pub pattern: String,
    pub text: String,
}

impl Wording {
    /// All of a text that has these words in it. What is private is left open, as is a number, which may tick, unless it `matters`.
    pub fn of(seen: &str, words: &str, matters: impl Fn(&str) -> bool) -> Self {
        if let Some(pattern) = excerpt(seen, words) {
            return Self { pattern, text: seen.to_owned() };
        }
        let shown = hide_cards(seen, |number| fold(words).contains(&fold(number)));
        let (mut pattern, mut done) = (String::new(), 0);
        let mut text = PRIVATE_PART.replace_all(&shown, " ").into_owned();
        for part in OPEN_PART.captures_iter(&shown) {
            let found = part.get_match();
            let open = if let Some(ending) = part.name("ending") {
                format!(r"\P{{L}}+{}", if matters(ending.as_str()) { ending.as_str() } else { "" })
            } else if part.name("secret").is_some() {
                r"(\S+|\[.+\])".to_owned()
            } else if part.name("email").is_none() {
                if matters(found.as_str()) { found.as_str() } else { "[0-9]+" }.to_owned()
            } else if shares_a_word(found.as_str(), words) {
                text = seen.to_owned();
                exact(found.as_str())
            } else {
                r"\S+@\S+".to_owned()
            };
            pattern += &(exact(&shown[done..found.start()]) + &open);
            done = found.end();
        }
        Self { pattern: pattern + &exact(&shown[done..]), text }
    }
}

fn shares_a_word(text: &str, words: &str) -> bool {
    let text = fold(text);
    fold(words).split(|c: char| !c.is_alphanumeric()).any(|word| has_words(&text, word))
}

/// A pattern for the part of a long text that is around the words.
fn excerpt(seen: &str, words: &str) -> Option<String> {
    seen.chars().nth(LONGEST_WHOLE)?;
    let around = format!("(?is).{{0,{CONTEXT}}}{}.{{0,{CONTEXT}}}", regex::escape(words));
    let around = Regex::new(&around).ok()?;
    let found = around.find_iter(seen).find(|found| says(found.as_str(), words))?;
    let rest = |is_cut| if is_cut { ".*" } else { "" };
    let (before, after) = (rest(found.start() > 0), rest(found.end() < seen.len()));
    Some(format!("{before}{}{after}", exact(found.as_str())))
}

/// Patterns that each match every text that says these words, the plainest first.
pub(super) fn wherever_said(words: &str) -> Vec<String> {
    let (line, spelled) = (one_line(words), any_spelling(words));
    let pattern = |cuts_letters: bool| {
        let beside = |edge: Option<char>| match edge {
            Some('0'..='9') => Some("[^0-9]"),
            Some(edge) if edge.is_ascii_alphabetic() && !cuts_letters => Some("[^a-z]"),
            _ => None,
        };
        let before = beside(line.chars().next()).map_or(".*".into(), |other| format!("(.*{other})?"));
        let after = beside(line.chars().next_back()).map_or(".*".into(), |other| format!("({other}.*)?"));
        format!("{before}{spelled}{after}")
    };
    vec![pattern(true), pattern(false)]
}

/// The words, with any kind of quote, dash or space.
fn any_spelling(words: &str) -> String {
    let spell = |letter: String| {
        if matches!(fold(&letter).as_str(), "" | "'" | "-") { r"\W".to_owned() } else { exact(&letter) }
    };
    one_line(words).chars().map(String::from).map(spell).collect()
}

/// A pattern for just this text, in which `1.5` is not `125`.
pub(super) fn exact(text: &str) -> String {
    literal(text).replace('.', r"\.")
}
