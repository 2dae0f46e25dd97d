//! Fingerprints that tell whether a screen has moved or changed. They last only within one process.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Screen;
use crate::scene::Status;
use crate::text::{has_time, hash, without_digits};
use crate::tree::{Kind, Node};

impl Screen {
    /// Changes with any content or frame in the tree, hidden or not, but not with what ticks by itself:
    /// the status bar, scroll bars, clocks, playing times and progress. `visible` plays no part.
    pub fn layout_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.app(), self.prompted.then(|| self.content_hash())).hash(&mut hasher);
        for (node, place) in self.tree().nodes.iter().zip(&self.scene.places) {
            let content =
                node.speaks() || !node.id.is_empty() || !node.label.is_empty() || node.kind == Kind::Cell;
            if node.kind == Kind::Keyboard {
                node.rect.bits().hash(&mut hasher);
            } else if content && place.status != Status::Chrome {
                hash_node(node, &mut hasher);
            }
        }
        for line in self.pictured() {
            let words = if has_time(&line.label) { without_digits(&line.label) } else { line.label.clone() };
            (words, line.rect.coarse()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether a person would see a difference, other than in a time.
    pub fn differs_from(&self, other: &Screen) -> bool {
        let only_times =
            self.layout_hash() == other.layout_hash() && self.visible().count() == other.visible().count();
        self.content_hash() != other.content_hash() && !only_times
    }

    /// Changes with what a digest says, apart from refs and frames.
    pub fn content_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for e in self.visible() {
            let id = e.id.as_ref().filter(|_| e.label.is_empty());
            (
                e.role,
                &e.label,
                e.label_out_of_view,
                id,
                &e.value,
                &e.placeholder,
                &e.details,
                e.enabled,
                e.selected,
            )
                .hash(&mut hasher);
        }
        let return_key = self.keyboard().map(|keyboard| keyboard.return_key.as_ref().map(|key| &key.label));
        hash((hasher.finish(), self.app(), self.title(), self.dialog_text(), return_key))
    }
}

fn hash_node(node: &Node, hasher: &mut DefaultHasher) {
    (node.kind, &node.id, node.enabled, node.selected).hash(hasher);
    // A time in a field, a wheel or a button is somebody's choice.
    let may_tick = matches!(node.kind, Kind::Text | Kind::Other | Kind::Slider | Kind::Icon);
    if node.kind == Kind::Progress || may_tick && (has_time(&node.label) || has_time(&node.value)) {
        // Its width follows its digits.
        (without_digits(&node.label), node.rect.y.to_bits()).hash(hasher);
    } else {
        (&node.label, &node.value, node.rect.bits()).hash(hasher);
    }
}
