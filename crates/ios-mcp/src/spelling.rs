//! Reads words the way people type them.

/// The known name that is most like `word`.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> &'a str {
    // No name is this long, and the comparison is quadratic.
    let word: String = word.chars().take(100).collect();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&word, name) + strsim::sorensen_dice(&word, name);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

pub(crate) fn parse_flag(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
