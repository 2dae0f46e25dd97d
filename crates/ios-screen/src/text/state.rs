//! Words that give a state: on, off and waiting.

use super::fold;

/// A longer text that ends in an ellipsis has been cut short, and is no status.
const LONGEST_STATUS: usize = 40;

/// Reads `on`, `true`, `yes` or `1`, or an opposite, in any case.
pub fn on_or_off(word: &str) -> Option<bool> {
    match fold(word).as_str() {
        "on" | "true" | "yes" | "1" => Some(true),
        "off" | "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// How surely a text says that something is under way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Waiting {
    /// It says "Loading".
    Surely,
    /// It ends in an ellipsis, as "Checking…" does in any language, and as some labels always do.
    Perhaps,
}

pub(crate) fn waiting(label: &str) -> Option<Waiting> {
    if label.chars().nth(LONGEST_STATUS).is_some() {
        return None;
    }
    let label = fold(label);
    match (label.starts_with("loading"), label.ends_with("...")) {
        (true, true) => Some(Waiting::Surely),
        (false, true) => Some(Waiting::Perhaps),
        (_, false) => (label == "loading").then_some(Waiting::Surely),
    }
}
