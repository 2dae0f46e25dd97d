//! The on-screen keyboard.

use std::ops::Range;

use super::Scene;
use crate::Rect;
use crate::tree::{Kind, Node};

/// The id of the empty view that holds the keyboard's place in the app.
pub(crate) const INPUT_VIEW: &str = "inputView";
/// What UIKit calls the return key, by its type, whatever the language.
const RETURN_KEYS: [&str; 12] = [
    "return",
    "go",
    "google",
    "join",
    "next",
    "route",
    "search",
    "send",
    "yahoo",
    "done",
    "continue",
    "emergency call",
];
const TALLEST_ACCESSORY: f64 = 150.0;
const OTHER_KEYS: [&str; 6] = ["shift", "emoji", "dictation", "delete", "more", "space"];

/// A key that does something other than type.
#[derive(Debug, Clone, PartialEq)]
pub struct Key {
    /// What it says, in the keyboard's language.
    pub label: String,
    /// Its identifier, such as `Send`, which is not translated.
    pub id: Option<String>,
    /// Where it is.
    pub rect: Rect,
}

/// The keyboard, while it is up.
#[derive(Debug, Clone, PartialEq)]
pub struct Keyboard {
    /// All that it covers, with its suggestions.
    pub rect: Rect,
    /// The return key; a number pad has none.
    pub return_key: Option<Key>,
    /// The key that puts the keyboard away, as on an iPad.
    pub hide_key: Option<Key>,
}

impl Scene {
    pub(super) fn find_keyboard(&mut self) {
        let is_up = |&index: &usize| {
            let node = self.node(index);
            node.kind == Kind::Keyboard
                && self.bounds.intersection(node.rect).is_some()
                && self.tree.nodes[index..node.end].iter().any(|key| key.visible != Some(false))
        };
        let Some(keys) = (0..self.places.len()).rfind(is_up) else { return };
        let low = |&index: &usize| self.node(index).rect.y > self.bounds.height / 4.0;
        let tray = self.tree.lineage(keys).take_while(low).last().unwrap_or(keys);
        let rect = self.node(tray).rect.union(self.node(keys).rect);
        let nodes =
            self.input_window(keys).map_or(self.tree.subtree(tray), |window| window..self.places.len());
        self.mark_input(nodes, rect);
        let keys = &self.tree.nodes[self.tree.subtree(keys)];
        let hide_key = keys.iter().find(|key| is_named(key, &["hide keyboard", "dismiss"])).map(key);
        self.keyboard = Some(Keyboard { rect, return_key: return_key(keys).map(key), hide_key });
    }

    /// The keyboard's windows may also hold a prompt, such as the offer to save a password.
    fn mark_input(&mut self, nodes: Range<usize>, keyboard: Rect) {
        let mut index = nodes.start;
        while index < nodes.end {
            let Node { kind, rect, end, .. } = *self.node(index);
            if kind.is_dialog() {
                index = end;
            } else if rect.y >= keyboard.y - TALLEST_ACCESSORY && !self.holds_dialog(index) {
                self.places[index..end].iter_mut().for_each(|place| place.input = true);
                index = end;
            } else {
                index += 1;
            }
        }
    }

    fn holds_dialog(&self, index: usize) -> bool {
        self.tree.nodes[self.tree.subtree(index)].iter().any(|node| node.kind.is_dialog())
    }

    /// The first window after the app's own that holds the keys or their accessory view.
    fn input_window(&self, keys: usize) -> Option<usize> {
        self.tree.children(0).skip(1).find(|&window| {
            self.node(window).kind == Kind::Window
                && self.tree.subtree(window).any(|index| index == keys || self.node(index).id == INPUT_VIEW)
        })
    }
}

/// Known by name, or else as the wide button in the bottom right corner.
fn return_key(keys: &[Node]) -> Option<&Node> {
    let frame = keys.first()?.rect;
    let in_corner = |key: &&Node| {
        key.kind == Kind::Button
            && !is_named(key, &OTHER_KEYS)
            && key.rect.x > frame.x + frame.width * 0.7
            && key.rect.y > frame.centre().y
            && key.rect.width > key.rect.height * 1.4
    };
    keys.iter().rfind(|key| is_named(key, &RETURN_KEYS)).or_else(|| keys.iter().rfind(in_corner))
}

fn is_named(key: &Node, names: &[&str]) -> bool {
    let is =
        |name: &&str| [key.id.trim_end_matches(':'), &key.label].iter().any(|t| t.eq_ignore_ascii_case(name));
    matches!(key.kind, Kind::Button | Kind::Key) && names.iter().any(is)
}

fn key(node: &Node) -> Key {
    Key { label: node.label.clone(), id: crate::text::present(&node.id), rect: node.rect }
}
