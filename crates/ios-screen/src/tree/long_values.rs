//! Values that a snapshot has cut short, which it does with no mark.

use std::ops::RangeInclusive;

use super::Tree;
use crate::Rect;

/// The cut is at 512 bytes, give or take the character that lies across it.
const CUT_LENGTHS: RangeInclusive<usize> = 509..=514;

/// Ends a value whose rest could not be had.
pub const REST_UNREAD: &str = " [the rest could not be read]";

/// A value that may go on.
#[derive(Debug, Clone)]
pub struct CutValue {
    /// The frame of its node.
    pub frame: Rect,
    start: String,
    node: usize,
}

impl CutValue {
    /// Whether this can be the whole of it.
    pub fn is_start_of(&self, whole: &str) -> bool {
        // XML cannot hold every control character.
        let mut whole = whole.chars().filter(|c| !c.is_control());
        self.start.chars().filter(|c| !c.is_control()).all(|c| whole.next() == Some(c))
    }
}

impl Tree {
    /// Completes each cut value that only repeats its label, and gives the others, those on the screen first.
    pub fn cut_values(&mut self) -> Vec<CutValue> {
        let (bounds, mut cut) = (self.nodes[0].rect, Vec::new());
        for (index, node) in self.nodes.iter_mut().enumerate() {
            if !CUT_LENGTHS.contains(&node.value.len()) {
                continue;
            }
            let start = node.value.trim_end_matches(char::REPLACEMENT_CHARACTER);
            if node.label.starts_with(start) {
                node.value.clone_from(&node.label);
            } else {
                cut.push(CutValue { frame: node.rect, start: start.to_owned(), node: index });
            }
        }
        cut.sort_by_key(|value| bounds.intersection(value.frame).is_none());
        cut
    }

    /// Puts the whole of a cut value in its place, or else ends it with [`REST_UNREAD`].
    pub fn complete(&mut self, cut: &CutValue, whole: Option<String>) {
        // Half a card number would not be known for one.
        let start = cut.start.trim_end_matches(|c: char| c.is_numeric() || " -".contains(c));
        self.nodes[cut.node].value = whole.unwrap_or_else(|| format!("{start}{REST_UNREAD}"));
    }
}
