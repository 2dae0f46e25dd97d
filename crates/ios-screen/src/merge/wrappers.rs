//! Tells a view that only repeats its children's labels from one that has the only copy of a text.

use std::collections::{HashMap, HashSet};

use crate::Tree;
use crate::text::words;
use crate::tree::Kind;

/// For each node, whether it is a plain view whose every word is said again below it.
pub(super) fn repeaters(tree: &Tree) -> Vec<bool> {
    let mut unsaid: HashMap<usize, HashSet<&str>> = HashMap::new();
    let mut repeats = vec![false; tree.nodes.len()];
    // The nearest labelled plain view at or above each node, so that each label is read twice at most.
    let mut labelled: Vec<Option<usize>> = Vec::with_capacity(tree.nodes.len());
    for (index, node) in tree.nodes.iter().enumerate() {
        let above = node.parent.and_then(|parent| labelled[parent]);
        let texts = [&node.label, &node.value, &node.placeholder];
        if let Some(above) = above.filter(|_| texts.iter().any(|text| !text.is_empty()))
            && let Some(rest) = unsaid.get_mut(&above)
        {
            for word in texts.into_iter().flat_map(|text| words(text)) {
                rest.remove(word);
            }
            repeats[above] = rest.is_empty();
        }
        let wraps = node.kind == Kind::Other && !node.label.is_empty() && node.end > index + 1;
        if wraps {
            unsaid.insert(index, words(&node.label).collect());
        }
        labelled.push(if wraps { Some(index) } else { above });
    }
    repeats
}
