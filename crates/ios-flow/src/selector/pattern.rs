//! Maestro's way of matching text: the whole string, as a regular expression or as it stands.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};

use crate::problem::Parsed;
use crate::syntax::fields::FromNode;
use crate::syntax::yaml::Node;

/// Java reads these and the `regex` crate does not. Taken literally they would make `assertNotVisible` pass.
static JAVA_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    let escapes = r"[0-9ceGhHQRVXZ]|k<|[pP]\{(java|In[A-Z]|Alnum|Blank|Graph|Print|XDigit)";
    Regex::new(&format!(r"(^|[^\\])(\\\\)*(\(\?(<?[=!]|>)|\\({escapes}))")).expect("a valid pattern")
});
static BARE_PRICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^\\])\$(\d|\\d)").expect("a valid pattern"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\(.)").expect("a valid pattern"));
/// What a session puts on its screens in place of a secret.
pub(crate) static MASK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[(secret [^\]]*|part of a secret)\]").expect("a valid pattern"));

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub source: String,
    /// Compiled at first use, so that checking a large flow compiles nothing.
    regex: OnceLock<Option<Regex>>,
    /// The source as a screen would show it if it holds a secret: as text, and as a pattern.
    masked: Option<(String, Box<Pattern>)>,
}

impl Pattern {
    pub(super) fn new(source: String) -> Self {
        Self { source, regex: OnceLock::new(), masked: None }
    }

    /// Makes it match screens too on which a secret inside it has been masked.
    pub fn allow_for(&mut self, redact: &dyn Fn(&str) -> String) {
        let masked = redact(&self.source);
        if masked != self.source && MASK.is_match(&masked) {
            let pattern = Self::new(MASK.replace_all(&masked, r"\[$1\]").into_owned());
            self.masked = Some((masked, Box::new(pattern)));
        }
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

    pub fn matches(&self, text: &str) -> bool {
        !text.is_empty() && (self.fits(text) || (text.contains('\n') && self.fits(&text.replace('\n', " "))))
    }

    fn fits(&self, text: &str) -> bool {
        if text == self.source
            || self.masked.as_ref().is_some_and(|(masked, pattern)| text == masked || pattern.fits(text))
        {
            return true;
        }
        // Most patterns are plain words or dotted ids, which are not worth compiling.
        let is_plain = !self.source.contains(|c| r"\+*?()|[]{}^$".contains(c));
        if !is_plain && let Some(regex) = self.regex.get_or_init(|| whole(&self.source).ok()) {
            return regex.is_match(text);
        }
        let mut letters = text.chars();
        let is_alike = |wanted: char, found: char| {
            (is_plain && wanted == '.') || wanted.to_lowercase().eq(found.to_lowercase())
        };
        self.source.chars().all(|wanted| letters.next().is_some_and(|found| is_alike(wanted, found)))
            && letters.next().is_none()
    }
}

/// A pattern that does not compile is taken literally.
fn whole(source: &str) -> Result<Regex, regex::Error> {
    let source = ESCAPE.replace_all(source, as_java_means);
    // Alone first, since `a)(b` compiles inside a group.
    Regex::new(&source).and_then(|_| Regex::new(&format!(r"(?ism)\A(?:{source})\z")))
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
            // Only a count makes a short pattern large.
            _ if source.contains('{') && matches!(whole(&source), Err(regex::Error::CompiledTooBig(_))) => {
                Err(node.mark.unsupported("the pattern is too large to compile; use + or * in place of its counts"))
            }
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
