//! The tree's own nodes, for selectors that name containers or speak of parents and children.

use std::sync::OnceLock;

use super::Screen;
use crate::scene::Status;
use crate::tree::Kind;
use crate::{Element, Reach, Rect, Role, fold, merge};

/// A node as the device reported it. An absent text is empty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NodeInfo<'a> {
    /// What it says.
    pub label: &'a str,
    /// Its accessibility identifier, unless that only repeats the label.
    pub id: &'a str,
    /// Its value.
    pub value: &'a str,
    /// What a field shows while empty.
    pub placeholder: &'a str,
    /// Its frame.
    pub rect: Rect,
    /// Whether it responds.
    pub enabled: bool,
    /// Whether it is the chosen one of its group.
    pub selected: bool,
    /// Whether it is a switch, toggle or checkbox.
    pub is_switch: bool,
    /// Whether text can be typed into it.
    pub takes_text: bool,
    /// Its parent's index.
    pub parent: Option<usize>,
    /// One past the index of the last node below it.
    pub end: usize,
}

/// What a node is to a person.
#[derive(Debug, Clone)]
pub(super) enum Standing {
    /// The element, by index, that it is or was merged into.
    Merged(usize),
    /// No element; a stand-in is made when one is asked for.
    Alone(OnceLock<Option<Box<Element>>>),
}

impl Screen {
    /// Every node of the tree, in document order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeInfo<'_>> {
        self.tree().nodes.iter().map(|node| NodeInfo {
            label: &node.label,
            id: &node.id,
            value: &node.value,
            placeholder: &node.placeholder,
            rect: node.rect,
            enabled: node.enabled,
            selected: node.is_selected(),
            is_switch: node.kind == Kind::Switch,
            takes_text: node.kind.takes_text(),
            parent: node.parent,
            end: node.end,
        })
    }

    /// The element that a node is or was merged into; `None` if it is under a modal or has no size.
    ///
    /// Any other node, such as a wrapper or a key, gets a stand-in with its own frame and reach. A stand-in
    /// has no ref of its own: it bears that of the element it lies in, or `e0`, which names nothing.
    pub fn element_for(&self, node: usize) -> Option<&Element> {
        match self.standings().get(node).filter(|_| !self.prompted)? {
            Standing::Merged(element) => self.all.get(*element),
            Standing::Alone(stand_in) => {
                stand_in.get_or_init(|| self.stand_in(node).map(Box::new)).as_deref()
            }
        }
    }

    /// The one text inside a row that says these words and is not the row's name, as an element of its own.
    pub fn part_saying(&self, row: &Element, words: &str) -> Option<Element> {
        let words = fold(words);
        if row.role != Role::Cell || words.is_empty() || fold(&row.label) == words {
            return None;
        }
        let mut parts = row.inner_nodes.iter().filter(|&&node| fold(&self.scene.node(node).label) == words);
        let part = self.stand_in(*parts.next()?)?;
        matches!(part.reach, Reach::Touch(_)).then_some(part)
    }

    fn standings(&self) -> &[Standing] {
        self.standings.get_or_init(|| {
            let mut standings = vec![Standing::Alone(OnceLock::new()); self.tree().node_count()];
            for (position, element) in self.all.iter().enumerate().filter(|(_, e)| e.role != Role::Seen) {
                for &node in element.inner_nodes.iter().chain([&element.node]) {
                    standings[node] = Standing::Merged(position);
                }
            }
            standings
        })
    }

    fn stand_in(&self, node: usize) -> Option<Element> {
        let scene = &self.scene;
        let is_key = scene.places[node].status == Status::Chrome && scene.places[node].input;
        if !(scene.is_live(node) || is_key) || scene.node(node).rect.is_empty() {
            return None;
        }
        let mut element = merge::alone(scene, node)?;
        element.seen |= is_key && scene.in_view(node);
        let host = self.tree().lineage(node).find_map(|outer| match self.standings()[outer] {
            Standing::Merged(host) => self.elements().get(host),
            Standing::Alone(_) => None,
        });
        if let Some(host) = host {
            (element.reference, element.row) = (host.reference, host.label.clone());
        }
        Some(element)
    }

    /// The elements, for giving them refs.
    pub(crate) fn all_mut(&mut self) -> &mut [Element] {
        self.standings.take();
        &mut self.all
    }
}
