//! Maestro's way of matching text: the whole string, as a regular expression or as it stands.

use std::sync::{LazyLock, OnceLock};

use ios_session::policy::{has_card, hide_cards};
use ios_session::screen::{fold, one_line};
use regex::{Captures, Regex, RegexBuilder};
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, ClassSet, ClassSetItem, RepetitionKind, RepetitionRange};

use super::Selector;
use crate::problem::Parsed;
use crate::syntax::fields::FromNode;
use crate::syntax::yaml::Node;

/// What a step's patterns may stand for, in characters, once their counts are written out.
const MAX_SIZE: usize = 10_000;
/// A class such as `\p{L}` compiles to as much as this many characters.
const UNICODE_CLASS: usize = 40;
/// Finding the other case of each letter in a class is slow, but is done once whatever its count.
const CASE_FOLDING: usize = 20;
/// Well over what [`MAX_SIZE`] can take, since a pattern that did not compile would be taken literally.
const MAX_COMPILED_BYTES: usize = 128 << 20;

/// Java reads these and the `regex` crate does not. Taken literally they would make `assertNotVisible` pass.
static JAVA_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    let escapes = r"[0-9ceGhHQRVXZ]|k<|[pP]\{(java|In[A-Z]|Alnum|Blank|Graph|Print|XDigit)";
    Regex::new(&format!(r"(^|[^\\])(\\\\)*(\(\?(<?[=!]|>)|\\({escapes}))")).expect("a valid pattern")
});
static BARE_PRICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^\\])\$(\d|\\d)").expect("a valid pattern"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\(.)").expect("a valid pattern"));
/// What [`fold`] may change in a pattern, other than its case. None of it is syntax.
static FOLDABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[a-zA-Z]\p{M}+|[^\x00-\x7f]+|["`]"#).expect("a valid pattern"));
static CARD_MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[card ending ([0-9]+)\]").expect("a valid pattern"));

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub source: String,
    /// Compiled at first use, so that checking a large flow compiles nothing.
    regex: OnceLock<Option<Regex>>,
    /// The pattern for folded text, if that is to be tried too.
    folded: Option<Box<Pattern>>,
}

impl Pattern {
    pub(super) fn new(source: String) -> Self {
        Self { source, regex: OnceLock::new(), folded: None }
    }

    /// The same, whatever a text's invisible marks, composition, and kinds of space, quote and dash.
    pub(super) fn loosened(self) -> Self {
        // Folded text is in lower case.
        if self.source.contains("(?-i") {
            return self;
        }
        // The bars keep a space at either end from being trimmed.
        let plain = |part: &Captures| regex::escape(fold(&format!("|{}|", &part[0])).trim_matches('|'));
        let folded = Self::new(FOLDABLE.replace_all(&self.source, plain).into_owned());
        Self { folded: Some(Box::new(folded)), ..self }
    }

    /// Whether it could match a text of which only the start and the end are known. Any pattern could.
    pub fn could_match(&self, start: &str, end: &str) -> bool {
        let is_alike =
            |(wanted, known): (char, char)| wanted == '.' || known == '\n' || same_letter(wanted, known);
        let source = || self.source.chars();
        !self.is_plain()
            || holds_card(start)
            || holds_card(end)
            || (source().count() > start.chars().count() + end.chars().count()
                && source().zip(start.chars()).chain(source().rev().zip(end.chars().rev())).all(is_alike))
    }

    /// Why nothing matches it, if that is so. `$8.50` alone still matches as text, but not with a wildcard.
    pub fn flaw(&self) -> Option<&'static str> {
        let source = &self.source;
        if source.is_empty() {
            return Some("it is empty");
        }
        let is_wild =
            [".*", ".+", r"\d"].iter().any(|sign| source.contains(sign)) && !source.contains(['|', '[']);
        (is_wild && BARE_PRICE.is_match(source))
            .then_some(r"`$` means the end of a line; write a dollar as `\$`")
    }

    /// A card number is matched as replies show it, or patterns could read it out a digit at a time.
    pub fn matches(&self, text: &str) -> bool {
        if !holds_card(text) {
            return self.matches_as_is(text);
        }
        let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
        let spelled = digits(&self.source);
        // A pattern with more digits than the text is a list of guesses.
        let is_one_guess = spelled.len() <= digits(text).len();
        let is_known = |number: &str| is_one_guess && spelled.contains(&digits(number));
        let mut shown = hide_cards(text, is_known);
        if hide_cards(&one_line(&shown), is_known) != one_line(&shown) {
            shown = hide_cards(&one_line(&shown), is_known);
        }
        self.matches_as_is(&shown) || self.matches_as_is(&CARD_MARKER.replace_all(&shown, "•••• $1"))
    }

    fn matches_as_is(&self, text: &str) -> bool {
        let fits_folded = |folded: &Self| {
            let text = fold(text);
            !text.is_empty() && (folded.fits(&text) || text == fold(&self.source))
        };
        !text.is_empty()
            && (self.fits(text)
                || (text.contains('\n') && self.fits(&text.replace('\n', " ")))
                || self.folded.as_deref().is_some_and(fits_folded))
    }

    /// Most patterns are plain words or dotted ids, which are not worth compiling.
    fn is_plain(&self) -> bool {
        !self.source.contains(|c| r"\+*?()|[]{}^$".contains(c))
    }

    /// What compiling it would cost, found without doing so.
    fn size(&self) -> usize {
        if !self.is_plain()
            && let Ok(ast) = Parser::new().parse(&ESCAPE.replace_all(&self.source, as_java_means))
        {
            return size(&ast, 1);
        }
        self.source.chars().count()
    }

    fn fits(&self, text: &str) -> bool {
        if text == self.source {
            return true;
        }
        let is_plain = self.is_plain();
        if !is_plain && let Some(regex) = self.regex.get_or_init(|| whole(&self.source).ok()) {
            return regex.is_match(text);
        }
        let mut letters = text.chars();
        let is_alike = |wanted: char, found: char| (is_plain && wanted == '.') || same_letter(wanted, found);
        self.source.chars().all(|wanted| letters.next().is_some_and(|found| is_alike(wanted, found)))
            && letters.next().is_none()
    }
}

/// Whether a reply would hide a card number in it. Invisible marks may split one.
fn holds_card(text: &str) -> bool {
    has_card(text) || (text.contains(char::is_numeric) && has_card(&one_line(text)))
}

fn same_letter(a: char, b: char) -> bool {
    a.to_lowercase().eq(b.to_lowercase())
}

impl Selector {
    /// Says why the selectors of one step are too large, if they are.
    pub fn check_size(selectors: &[&Self]) -> Result<(), String> {
        if selectors.iter().map(|selector| selector.size()).fold(0, usize::saturating_add) <= MAX_SIZE {
            return Ok(());
        }
        Err(format!(
            "this step's patterns are too large to compile, being over the limit of {MAX_SIZE} characters with their counts written out; use + or * in place of counts"
        ))
    }

    fn size(&self) -> usize {
        let own = self.text.iter().chain(&self.id).map(Pattern::size);
        own.chain(self.relations.iter().map(|(_, other)| other.size())).fold(0, usize::saturating_add)
    }
}

/// The size of a part of a pattern that is written out so many times.
fn size(ast: &Ast, times: usize) -> usize {
    let all = |parts: &[Ast]| parts.iter().map(|part| size(part, times)).fold(0, usize::saturating_add);
    let class = |weight: usize| times.saturating_mul(weight).saturating_add(CASE_FOLDING);
    match ast {
        Ast::Concat(parts) => all(&parts.asts),
        Ast::Alternation(parts) => all(&parts.asts),
        Ast::Group(group) => size(&group.ast, times).saturating_add(times),
        Ast::Repetition(repetition) => {
            use RepetitionRange::{AtLeast, Bounded, Exactly};
            let count = match repetition.op.kind {
                RepetitionKind::Range(Exactly(count) | AtLeast(count) | Bounded(_, count)) => count.max(1),
                _ => 1,
            };
            // Each `?` or `*` upon another compiles to one more branch.
            let stacked = if matches!(*repetition.ast, Ast::Repetition(_)) { times } else { 0 };
            size(&repetition.ast, times.saturating_mul(count as usize)).saturating_add(stacked)
        }
        Ast::ClassUnicode(_) => class(UNICODE_CLASS),
        Ast::ClassBracketed(bracketed) => class(set_weight(&bracketed.kind).max(1)),
        _ => times,
    }
}

/// What is ASCII weighs nothing, since there are only so many such characters.
fn set_weight(set: &ClassSet) -> usize {
    fn item_weight(item: &ClassSetItem) -> usize {
        match item {
            ClassSetItem::Unicode(_) => UNICODE_CLASS,
            ClassSetItem::Literal(letter) => usize::from(!letter.c.is_ascii()),
            ClassSetItem::Range(range) => usize::from(!range.end.c.is_ascii()),
            ClassSetItem::Bracketed(inner) => set_weight(&inner.kind),
            ClassSetItem::Union(union) => union.items.iter().map(item_weight).sum(),
            _ => 0,
        }
    }
    match set {
        ClassSet::Item(item) => item_weight(item),
        ClassSet::BinaryOp(both) => set_weight(&both.lhs) + set_weight(&both.rhs),
    }
}

/// A pattern that does not compile is taken literally.
fn whole(source: &str) -> Result<Regex, regex::Error> {
    let source = ESCAPE.replace_all(source, as_java_means);
    // Alone first, since `a)(b` compiles inside a group.
    Parser::new().parse(&source).map_err(|error| regex::Error::Syntax(error.to_string()))?;
    RegexBuilder::new(&format!(r"(?ism)\A(?:{source})\z")).size_limit(MAX_COMPILED_BYTES).build()
}

/// Java's classes are ASCII and may come before a dash, as in `[\w-.]`; and any sign may be escaped.
fn as_java_means(escape: &Captures) -> String {
    match &escape[1] {
        "d" => "[[:digit:]]".into(),
        "D" => "[[:^digit:]]".into(),
        "s" => "[[:space:]]".into(),
        "S" => "[[:^space:]]".into(),
        "w" => "[[:word:]]".into(),
        "W" => "[[:^word:]]".into(),
        sign if !sign.starts_with(|c: char| c.is_ascii_alphanumeric()) => regex::escape(sign),
        _ => escape[0].into(),
    }
}

impl FromNode for Pattern {
    fn from_node(node: &Node) -> Parsed<Self> {
        let source = String::from_node(node)?;
        match node.scalar() {
            Some(scalar) if scalar.is_pending => Ok(Self::new(String::new())),
            _ if JAVA_ONLY.is_match(&source) => Err(node.mark.unsupported(
                "lookaround, back-references and Java's own escapes are not supported; write the pattern without them",
            )),
            _ => Ok(Self::new(source)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_pattern_matches_as_its_regex_would() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word = || -> String {
            (0..random.usize(1..4)).filter_map(|_| random.choice(['a', 'A', '.', 'é', 'É'])).collect()
        };
        for _ in 0..200 {
            let (source, text) = (word(), word());
            assert_eq!(
                Pattern::new(source.clone()).matches(&text),
                whole(&source).unwrap().is_match(&text),
                "{source} {text}"
            );
        }
    }

    #[test]
    fn a_pattern_at_the_limit_still_matches_as_a_pattern() {
        for (source, text) in [(r".{1,10000}", "é"), (r"\p{L}{1,249}", "é"), (r"[\s\S]{1,9980}", "é")] {
            let pattern = Pattern::new(source.into());
            assert!((MAX_SIZE - UNICODE_CLASS..=MAX_SIZE).contains(&pattern.size()), "{source}");
            assert!(pattern.matches(text), "{source}");
        }
    }

    #[test]
    fn only_its_whole_number_tells_one_card_from_another_with_that_ending() {
        let cards =
            ["Visa 4539 1488 0343 6467", "Visa 4539\u{202a} 1488 0343 6467", "Visa 4000 0000 0005 6467"];
        assert!(cards.iter().all(|card| holds_card(card)));
        let matches = |source: &str| cards.map(|card| Pattern::new(source.into()).loosened().matches(card));
        for source in [".*6467", "Visa.*", r"Visa \[card ending 6467\]"] {
            assert_eq!(matches(source), [true; 3], "{source}");
        }
        let list = ".*(4539 1488 0343 6467|4242 4242 4242 4242)";
        for source in
            [".*4539.*", "Visa 4... .... .... ....", r".*\d{4} 6467", "4242424242424242|.* 45.*", list]
        {
            assert_eq!(matches(source), [false; 3], "{source}");
        }
        for source in ["Visa 4539 1488 0343 6467", r".*4539\s1488\s0343\s6467"] {
            assert_eq!(matches(source), [true, true, false], "{source}");
        }
    }

    #[test]
    fn a_loosened_pattern_matches_what_reads_the_same() {
        for (source, text) in [
            ("Chats", "\u{200e}Chats"),
            ("Sign in.*", "Sign\u{a0}in now"),
            ("Sign\u{a0}in", "Sign in"),
            ("Café", "Cafe\u{301}"),
            ("Cafe\u{301}.*", "Café"),
            (r"\D+ “a” – b…", "Say \"a\" - b..."),
            ("Total (net)", "\u{200e}Total (net)"),
        ] {
            let pattern = Pattern::new(source.into());
            assert!(!pattern.matches(text) && pattern.loosened().matches(text), "{source}");
        }
        assert!(!Pattern::new("Cafe".into()).loosened().matches("Cafe\u{301}"));
    }

    #[test]
    fn escapes_mean_what_they_do_in_java() {
        for (source, text, is_match) in [
            (r"[\w-.]+@.*", "a-b.c@d", true),
            (r"[^\s-]+", "a-b", false),
            (r"\w{1,255}", "Ada_1", true),
            (r"\w+", "设置", false),
            (r"\<\d\>\ \€\\w", r"<1> €\w", true),
        ] {
            assert_eq!(Pattern::new(source.into()).matches(text), is_match, "{source}");
        }
    }

    #[test]
    fn what_is_no_regex_is_text_and_newlines_are_spaces() {
        for (source, text) in
            [("Price (net", "price (NET"), ("1+1", "1+1"), ("Sign in", "Sign\nin"), ("a.*c", "a\nb\nc")]
        {
            assert!(Pattern::new(source.into()).matches(text), "{source}");
        }
        assert!(!Pattern::new("a)|(b".into()).matches("ax"));
    }
}
