//! A screen as selectors see it: the nodes of its tree, each tied to the element that a finger would touch.

use std::collections::HashSet;

use ios_session::screen::{Element, Reach, Rect, Screen};

/// Maestro drops a node with less than this share of itself on the screen.
const LEAST_SHARE: f64 = 0.1;

/// One node.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Item<'s> {
    pub label: &'s str,
    pub id: &'s str,
    pub value: &'s str,
    pub placeholder: &'s str,
    pub rect: Rect,
    pub enabled: bool,
    pub selected: bool,
    pub checked: Option<bool>,
    pub parent: Option<usize>,
    /// One past the last node of its subtree.
    pub end: usize,
    node: Option<(&'s Screen, usize)>,
    /// In place of a node, the button of a prompt that the tree lacks.
    button: Option<&'s Element>,
}

impl<'s> Item<'s> {
    /// `None` if it is not drawn. Working this out is dear, so ask it last.
    pub fn element(&self) -> Option<&'s Element> {
        self.button.or_else(|| self.node.and_then(|(screen, node)| screen.element_for(node)))
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled && self.element().is_none_or(|control| control.enabled)
    }

    /// Its texts, in the order in which `copyTextFrom` prefers them.
    pub fn texts(&self) -> impl Iterator<Item = &'s str> + use<'s> {
        [self.value, self.placeholder, self.label].into_iter().filter(|text| !text.is_empty())
    }
}

pub(crate) struct Scene<'s> {
    pub items: Vec<Item<'s>>,
    pub(super) focus: Option<Rect>,
    pub(super) screen: &'s Screen,
    /// Whether a node counts by its place alone, as in Maestro.
    ignores_covers: bool,
    /// Whether a node counts though it is scrolled off the screen.
    looks_beyond: bool,
}

impl<'s> Scene<'s> {
    pub fn of(screen: &'s Screen, focus: Option<Rect>) -> Self {
        let nodes = screen.nodes().enumerate().map(|(index, node)| Item {
            label: node.label,
            id: node.id,
            value: node.value,
            placeholder: node.placeholder,
            rect: node.rect,
            enabled: node.enabled,
            selected: node.selected,
            checked: node.is_switch.then_some(node.value == "1"),
            parent: node.parent,
            end: node.end,
            node: Some((screen, index)),
            button: None,
        });
        let mut items: Vec<_> = nodes.collect();
        // A system prompt may be missing from the tree, and known only by what it says.
        for element in screen.elements().iter().filter(|element| element.reach == Reach::ByName) {
            let (label, end) = (element.label.as_str(), items.len() + 1);
            items.push(Item { label, enabled: true, end, button: Some(element), ..Item::default() });
        }
        Self { items, focus, screen, ignores_covers: false, looks_beyond: false }
    }

    pub(super) fn seen_through(&self) -> Self {
        Self { items: self.items.clone(), ignores_covers: true, ..*self }
    }

    pub(super) fn and_beyond(self) -> Self {
        Self { looks_beyond: true, ..self }
    }

    /// Whether it is drawn and lies on the screen, covered or not.
    pub(super) fn is_present(&self, item: &Item) -> bool {
        let is_mostly_out = || {
            item.rect
                .intersection(self.screen.bounds())
                .is_none_or(|part| part.area() < LEAST_SHARE * item.rect.area())
        };
        if self.ignores_covers {
            return !is_mostly_out();
        }
        // A container far taller than the screen is still in view.
        item.element().is_some_and(|element| self.looks_beyond || element.is_visible() || !is_mostly_out())
    }

    /// The elements behind these nodes, each once.
    pub fn elements(&self, nodes: &[usize]) -> Vec<&'s Element> {
        let mut seen = HashSet::new();
        let elements = nodes.iter().filter_map(|&node| self.items[node].element());
        elements.filter(|&element| seen.insert(std::ptr::from_ref(element))).collect()
    }
}
