//! Maestro's way of matching text: the whole string, as a regular expression or as it stands.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use crate::problem::Parsed;
use crate::syntax::fields::FromNode;
use crate::syntax::yaml::Node;

/// Java reads these and the `regex` crate does not. Taken literally they would make `assertNotVisible` pass.
static JAVA_ONLY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^\\])(\(\?(<?[=!]|>)|\\[1-9QRhZ]|\\k<)").expect("a valid pattern"));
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
    fn new(source: String) -> Self {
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
        if !is_plain && let Some(regex) = self.regex.get_or_init(|| whole(&self.source)) {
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

/// `None` if it does not compile, and so is taken literally.
fn whole(source: &str) -> Option<Regex> {
    // Alone first, since `a)(b` compiles inside a group.
    Regex::new(source).and_then(|_| Regex::new(&format!(r"(?ism)\A(?:{source})\z"))).ok()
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
    fn what_is_no_regex_is_text_and_newlines_are_spaces() {
        for (source, text) in
            [("Price (net", "price (NET"), ("1+1", "1+1"), ("Sign in", "Sign\nin"), ("a.*c", "a\nb\nc")]
        {
            assert!(Pattern::new(source.into()).matches(text), "{source}");
        }
        assert!(!Pattern::new("a)|(b".into()).matches("ax"));
    }
}
