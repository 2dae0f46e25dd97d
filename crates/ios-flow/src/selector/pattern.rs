//! Maestro's way of matching text: the whole string, as a regular expression or as it stands.

use std::sync::LazyLock;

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
    lowercase: String,
    regexes: Vec<Regex>,
    /// The source as a screen would show it, if it holds a secret.
    masked: Option<String>,
}

impl Pattern {
    fn new(source: String) -> Self {
        // Most patterns are plain words, which are not worth compiling.
        let is_plain = !source.contains(|c| r"\.+*?()|[]{}^$".contains(c));
        let regexes = if is_plain { Vec::new() } else { whole(&source).into_iter().collect() };
        Self { lowercase: source.to_lowercase(), regexes, masked: None, source }
    }

    /// Makes it match screens too on which a secret inside it has been masked.
    pub fn allow_for(&mut self, redact: &dyn Fn(&str) -> String) {
        let masked = redact(&self.source);
        if masked != self.source && MASK.is_match(&masked) {
            self.regexes.extend(whole(&MASK.replace_all(&masked, r"\[$1\]")));
            self.masked = Some(masked);
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        let fits = |text: &str| {
            self.masked.as_deref() == Some(text)
                || text == self.source
                || match self.regexes.as_slice() {
                    [] => text.to_lowercase() == self.lowercase,
                    regexes => regexes.iter().any(|regex| regex.is_match(text)),
                }
        };
        !text.is_empty() && (fits(text) || (text.contains('\n') && fits(&text.replace('\n', " "))))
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
