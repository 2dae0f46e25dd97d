//! "Did you mean": which known names are most like a given one.

use super::fold;

/// The comparison is quadratic, and no name is longer.
const LONGEST_COMPARED: usize = 80;
/// Below this, out of 1, two names only happen to share letters.
const ALIKE: f64 = 0.45;
/// What it adds that one name holds the other.
const NESTED: f64 = 0.4;

/// The known name that is most like `word`, however little.
pub fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    ranked(word, known, |name| name).next().map(|(_, name)| name)
}

/// The items whose names are like `wanted`, the likest first.
pub fn most_alike<T>(
    wanted: &str,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> impl Iterator<Item = T> {
    ranked(wanted, items, name).take_while(|(likeness, _)| *likeness >= ALIKE).map(|(_, item)| item)
}

fn ranked<T>(
    wanted: &str,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> std::vec::IntoIter<(f64, T)> {
    let short = |text: &str| fold(&text.chars().take(LONGEST_COMPARED).collect::<String>());
    let wanted = short(wanted);
    let mut scored: Vec<_> =
        items.into_iter().map(|item| (likeness(&wanted, &short(name(&item))), item)).collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.into_iter()
}

/// Edits catch a slip in a short name, and shared pairs of letters catch words that are moved or missing.
fn likeness(a: &str, b: &str) -> f64 {
    let longest = a.chars().count().max(b.chars().count()).max(1);
    let by_edits = 1.0 - strsim::osa_distance(a, b) as f64 / longest as f64;
    let is_nested = a.len().min(b.len()) > 2 && (a.contains(b) || b.contains(a));
    let by_pairs = strsim::sorensen_dice(a, b) + if is_nested { NESTED } else { 0.0 };
    by_edits.max(by_pairs.min(0.8)) + by_edits.min(by_pairs) / 10.0
}
