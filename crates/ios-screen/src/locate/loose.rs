//! Matches that are not exact. Each errs towards refusing, and works on folded text.

use crate::Element;
use crate::text::{NEGATIONS, occurrences, words};

/// A word shorter than this is too easily another word with one letter changed.
const SHORTEST_SLIP: usize = 6;
const LONGEST_COMPARED: usize = 120;

/// The words that a person sees; ids are never matched loosely.
pub(super) fn label(element: &Element) -> &str {
    if element.label.is_empty() { element.placeholder.as_deref().unwrap_or_default() } else { &element.label }
}

/// Whether `wanted` is whole words of the label's first clause, and the rest of that leaves its sense alone.
pub(super) fn is_part(wanted: &str, label: &str) -> bool {
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && c != '\'' && c != '-');
    let Some((before, after)) = occurrences(label, wanted).next() else { return false };
    let tail = after.split([',', ':', ';', '(', '|', '·', '、', '。']).next().unwrap_or_default();
    let mut rest = words(before).chain(words(tail));
    wanted.chars().count() >= 2
        && is_edge(before.chars().next_back())
        && is_edge(after.chars().next())
        && rest.clone().count() <= 2 * words(wanted).count() + 1
        && !rest.any(|word| NEGATIONS.contains(&word) || word.contains(char::is_numeric))
}

/// Whether the two differ only in punctuation, or by one slip inside one long word.
pub(super) fn is_slip(wanted: &str, label: &str) -> bool {
    if wanted.len().max(label.len()) > LONGEST_COMPARED || !numbers(wanted).eq(numbers(label)) {
        return false;
    }
    let (ours, theirs): (Vec<&str>, Vec<&str>) = (words(wanted).collect(), words(label).collect());
    if !ours.is_empty() && ours.concat() == theirs.concat() {
        return true;
    }
    let mut differing = ours.iter().zip(&theirs).filter(|(a, b)| a != b);
    ours.len() == theirs.len()
        && differing.next().is_some_and(|(a, b)| is_typo(a, b))
        && differing.next().is_none()
}

/// Numbers with their signs and separators, which are not mere punctuation.
fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_alphabetic() || c.is_whitespace())
        .filter(|run| run.contains(char::is_numeric) || run.contains(['+', '#']))
}

/// One letter dropped, doubled or swapped with the next. A changed letter or opening often makes another word.
fn is_typo(a: &str, b: &str) -> bool {
    let (x, y) = (a.chars().count(), b.chars().count());
    // "Archived" is not "Archive", though "Settings" will do for "Setting".
    let ending = a.strip_prefix(b).or_else(|| b.strip_prefix(a));
    x.max(y) >= SHORTEST_SLIP
        && ending.is_none_or(|ending| ending == "s")
        && a.chars().take(2).eq(b.chars().take(2))
        && a.chars().chain(b.chars()).all(|c| c.len_utf8() <= 2)
        && strsim::osa_distance(a, b) == 1
        && (x != y || strsim::levenshtein(a, b) == 2)
}
