//! An element in the making, and the ways in which two reports of one thing become one.

use super::describe::describe;
use crate::scene::Scene;
use crate::text::{contains, fold};
use crate::{Element, Rect, Role};

/// An element before its reach is known.
#[derive(Default)]
pub(super) struct Draft {
    pub element: Element,
    /// The part that takes the touch.
    pub target: Rect,
    /// Whether the device calls it hidden.
    pub denied: bool,
    /// The folded label, kept because each ancestor compares against it.
    pub folded: String,
}

impl Draft {
    pub(super) fn new(scene: &Scene, index: usize) -> Self {
        let element = describe(scene, index);
        let denied = scene.node(index).visible == Some(false);
        Self { target: element.rect, denied, folded: fold(&element.label), element }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.element.role, Role::Text | Role::Other) && !self.element.label.is_empty()
    }

    /// Takes in another report of the same thing, or a piece of it.
    pub(super) fn absorb(&mut self, mut other: Draft) {
        let (own, theirs) = (&mut self.element, &mut other.element);
        let label = std::mem::take(&mut theirs.label);
        if own.label.is_empty() {
            (own.label, self.folded) = (label, other.folded);
        } else if !label.is_empty() && other.folded != self.folded {
            own.inner_texts.push(label);
        }
        own.inner_texts.append(&mut theirs.inner_texts);
        own.details.append(&mut theirs.details);
        own.navigates |= theirs.navigates;
        own.goes_back |= theirs.goes_back;
        own.selected |= theirs.selected;
        own.seen |= theirs.seen;
        self.denied &= other.denied;
        self.stand_for(other.element);
    }

    /// Answers to another element's nodes and ids from now on.
    pub(super) fn stand_for(&mut self, other: Element) {
        self.element.inner_ids.extend(other.id.into_iter().chain(other.inner_ids));
        self.element.inner_nodes.extend(other.inner_nodes.into_iter().chain([other.node]));
    }

    /// Whether a control inside this one is the same one again, such as a switch's knob or its label.
    pub(super) fn is_repeated_by(&self, piece: &Draft) -> bool {
        let pressable = |role| matches!(role, Role::Button | Role::Tab | Role::Link | Role::Icon);
        let (outer, inner) = (&self.element, &piece.element);
        let same_words = !piece.folded.is_empty() && piece.folded == self.folded;
        let fills = inner.rect.area() >= outer.rect.area() * 0.8;
        match (outer.role, inner.role) {
            (Role::Switch, Role::Switch) => same_words || piece.folded.is_empty(),
            (Role::Switch, Role::Button) | (Role::Link, Role::TextView) => same_words,
            (outer, inner) if pressable(outer) && pressable(inner) => {
                same_words || fills && (piece.folded.is_empty() || self.folded.is_empty())
            }
            _ => false,
        }
    }

    /// Whether this is the control that a cell exists only to house.
    pub(super) fn is_housed_by(&self, cell: &Draft, only_control: bool) -> bool {
        let Element { role, rect, .. } = self.element;
        let same_words = !cell.folded.is_empty() && self.folded == cell.folded;
        let agrees = cell.folded.is_empty() || self.folded.is_empty() || contains(&self.folded, &cell.folded);
        let fills = matches!(role, Role::Button | Role::Link | Role::Icon)
            && rect.area() >= cell.element.rect.area() * 0.6;
        // A row that also leads somewhere is a second thing to tap.
        let leads_on = cell.element.navigates && role.is_captioned();
        role.is_control()
            && !leads_on
            && (same_words || agrees && (fills || role.is_captioned() && only_control))
    }
}

/// Merges a text with a neighbour that says the same in the same place, such as a field's floating label.
pub(super) fn merge_overlapping(next: &mut Draft, kept: &mut Draft) -> bool {
    let (a, b) = (kept.element.rect, next.element.rect);
    let is_echo = |draft: &Draft| draft.is_text() && draft.element.value.is_none();
    // A heading over a button of the same words is two things, and so is a text under a cover.
    let same = kept.folded == next.folded
        && (is_echo(kept) || is_echo(next))
        && kept.element.seen == next.element.seen
        && (a.contains(b.centre()) || b.contains(a.centre()));
    if same {
        if !is_echo(next) {
            std::mem::swap(kept, next);
        }
        kept.absorb(std::mem::take(next));
    }
    same
}
