//! Turns nodes into elements, so that each thing on the screen is listed once.

mod describe;
mod reach;
mod rows;
mod wrappers;

use describe::{describe, is_checkmark, is_chevron};

use crate::scene::Scene;
use crate::text::{contains, fold};
use crate::tree::Kind;
use crate::{Element, Rect, Role};

/// A row with more texts than this is a layout, and its texts are listed apart.
const MAX_ROW_TEXTS: usize = 4;
/// The tallest row or card, as a share of the screen's height.
const TALLEST_ROW: f64 = 0.35;
/// Text smaller than this is there for screen readers alone.
const SMALLEST_TEXT: f64 = 2.0;
/// Anything smaller that has no label is decoration.
const SMALLEST_TARGET: f64 = 10.0;

/// The elements of a scene in reading order, and the containers that can only be named by id.
pub(crate) fn elements(scene: &Scene, contents: &[Option<Rect>]) -> (Vec<Element>, Vec<Element>) {
    let mut merger = Merger::new(scene);
    let order = scene.reading_order();
    // From the leaves up, so that each node finds what lies inside it already merged.
    for &index in order.iter().rev() {
        merger.add(index);
    }
    let Merger { mut drafts, mut containers, .. } = merger;
    drafts.reverse();
    drafts.dedup_by(merge_overlapping);
    containers.reverse();
    let (mut listed, mut containers) =
        (reach::place(scene, contents, drafts), reach::place(scene, contents, containers));
    rows::relate(scene, &mut listed, &mut containers);
    (listed, containers)
}

/// An element before its reach is known.
#[derive(Default)]
struct Draft {
    element: Element,
    /// The part that takes the touch.
    target: Rect,
    /// Whether a person sees it.
    seen: bool,
    /// Whether the device calls it hidden.
    denied: bool,
    /// The folded label, kept because ancestors compare against it.
    folded: String,
}

impl Draft {
    fn new(scene: &Scene, index: usize) -> Self {
        let element = describe(scene, index);
        Self {
            target: element.rect,
            seen: scene.is_seen(index),
            denied: scene.node(index).visible == Some(false),
            folded: fold(&element.label),
            element,
        }
    }

    fn is_text(&self) -> bool {
        matches!(self.element.role, Role::Text | Role::Other) && !self.element.label.is_empty()
    }

    /// Takes in another report of the same thing, or a piece of it.
    fn absorb(&mut self, other: Draft) {
        let (own, theirs) = (&mut self.element, other.element);
        if own.label.is_empty() {
            (own.label, self.folded) = (theirs.label, other.folded);
        } else if !theirs.label.is_empty() && other.folded != self.folded {
            own.inner_texts.push(theirs.label);
        }
        own.inner_ids.extend(theirs.id.into_iter().chain(theirs.inner_ids));
        own.inner_texts.extend(theirs.inner_texts);
        own.details.extend(theirs.details);
        own.navigates |= theirs.navigates;
        own.selected |= theirs.selected;
        self.seen |= other.seen;
        self.denied &= other.denied;
    }
}

struct Merger<'a> {
    scene: &'a Scene,
    repeaters: Vec<bool>,
    /// In reverse reading order, so those inside the node in hand are at the end.
    drafts: Vec<Draft>,
    containers: Vec<Draft>,
}

impl<'a> Merger<'a> {
    fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            repeaters: wrappers::repeaters(&scene.tree),
            drafts: Vec::new(),
            containers: Vec::new(),
        }
    }

    fn add(&mut self, index: usize) {
        let node = self.scene.node(index);
        let side = node.rect.width.min(node.rect.height);
        if side < SMALLEST_TEXT {
            return;
        }
        match node.kind {
            Kind::Other | Kind::Map if self.is_card(index) => self.add_owner(index),
            Kind::Other | Kind::Map => self.add_wrapper(index),
            Kind::Image if node.label.is_empty() => self.add_wrapper(index),
            Kind::Image | Kind::Cell => self.add_owner(index),
            _ if node.speaks() => self.add_owner(index),
            Kind::Application | Kind::Window | Kind::Spinner | Kind::Text => {}
            _ if !node.id.is_empty() => self.containers.push(Draft::new(self.scene, index)),
            _ => {}
        }
    }

    /// Whether a plain view's label is content, and not a summary or a web page's landmark.
    fn is_card(&self, index: usize) -> bool {
        let (node, place) = (self.scene.node(index), self.scene.places[index]);
        let fits = node.rect.height <= self.scene.bounds.height * 0.8;
        place.leaf || node.speaks() && fits && !place.in_web && !self.repeaters[index]
    }

    /// How many drafts lie inside the node, counting no further than `limit`.
    fn count_inside(&self, index: usize, limit: usize) -> usize {
        let inside = self.scene.tree.subtree(index);
        self.drafts.iter().rev().take(limit).take_while(|draft| inside.contains(&draft.element.node)).count()
    }

    /// A view with no text of its own matters only for its id.
    fn add_wrapper(&mut self, index: usize) {
        let node = self.scene.node(index);
        if node.id.is_empty() || self.scene.input.contains(&index) && node.end == index + 1 {
            return;
        }
        let fits = node.rect.height <= self.scene.bounds.height * TALLEST_ROW;
        let side = node.rect.width.min(node.rect.height);
        let aimable = side >= SMALLEST_TARGET && node.rect.width <= self.scene.bounds.width + 2.0;
        match (self.count_inside(index, 2), self.drafts.last_mut()) {
            (0, _) if is_chevron(node) || aimable && self.scene.share(node.rect) < 0.5 => {
                self.drafts.push(Draft::new(self.scene, index));
            }
            (1, Some(only)) if fits => match &only.element.id {
                None => only.element.id = Some(node.id.clone()),
                Some(_) => only.element.inner_ids.push(node.id.clone()),
            },
            _ => self.containers.push(Draft::new(self.scene, index)),
        }
    }

    /// Adds a node that is listed itself, and folds into it the pieces that it is made of.
    fn add_owner(&mut self, index: usize) {
        const MAX_PIECES: usize = 32;
        let mut owner = Draft::new(self.scene, index);
        let count = self.count_inside(index, MAX_PIECES + 1);
        let mut pieces = Vec::new();
        if count <= MAX_PIECES {
            pieces.extend(self.drafts.drain(self.drafts.len() - count..).rev());
            pieces = self.fold_pieces(&mut owner, pieces);
        }
        let owner =
            if owner.element.role == Role::Cell { yield_to_control(owner, &mut pieces) } else { Some(owner) };
        self.drafts.extend(pieces.into_iter().rev());
        let Some(owner) = owner else { return };
        let Element { role, label, id, rect, .. } = &owner.element;
        let layout = *role == Role::Cell
            && (count > 0 || rect.height < SMALLEST_TARGET)
            && self.count_inside(index, 1) > 0;
        if !label.is_empty() || !(layout || rect.height < SMALLEST_TARGET && *role == Role::Cell) {
            self.drafts.push(owner);
        } else if id.is_some() {
            self.containers.push(owner);
        }
    }

    /// Returns the pieces that stay elements of their own.
    fn fold_pieces(&self, owner: &mut Draft, pieces: Vec<Draft>) -> Vec<Draft> {
        let role = owner.element.role;
        let unlabelled = owner.element.label.is_empty();
        let texts = || pieces.iter().filter(|piece| piece.is_text());
        // A text with an id of its own is one that a test will want to read.
        let is_row =
            matches!(role, Role::Cell | Role::Button | Role::Tab | Role::Link | Role::Icon | Role::Switch)
                && owner.element.rect.height <= self.scene.bounds.height * TALLEST_ROW
                && texts().count() <= MAX_ROW_TEXTS
                && !(unlabelled && texts().skip(1).any(|text| text.element.id.is_some()));
        let has_words = !unlabelled || pieces.iter().any(|piece| !piece.element.label.is_empty());
        if role == Role::Cell && unlabelled && is_row && texts().next().is_some() {
            // The row is its text, so it is in view only when some of that is.
            owner.seen = false;
        }
        let value = owner.element.value.as_deref().map(fold).unwrap_or_default();
        let mut kept = Vec::new();
        let mut pictures = Vec::new();
        for mut piece in pieces {
            let node = self.scene.node(piece.element.node);
            let said = || contains(&owner.folded, &piece.folded) || contains(&value, &piece.folded);
            let decorative = piece.element.label.is_empty() || role != Role::Cell || !unlabelled;
            if is_chevron(node) && has_words {
                owner.element.navigates = true;
            } else if is_checkmark(node) && has_words {
                owner.element.selected = true;
            } else if piece.element.role == Role::Image && role != Role::Other && decorative {
                pictures.push(piece);
            } else if is_same_control(owner, &piece) {
                if role == Role::Switch {
                    owner.target = piece.target;
                    owner.element.value = owner.element.value.take().or(piece.element.value.take());
                }
                owner.absorb(piece);
            } else if piece.is_text() && said() && piece.element.value.iter().all(|v| fold(v) == value) {
                owner.absorb(piece);
            } else if piece.is_text() && is_row && (owner.folded.is_empty() || piece.element.id.is_none()) {
                take_text(owner, piece);
            } else {
                kept.push(piece);
            }
        }
        for picture in pictures {
            take_picture(owner, picture, kept.is_empty());
        }
        kept
    }
}

/// Merges a text with a neighbour that says the same in the same place, such as a field's floating label.
fn merge_overlapping(next: &mut Draft, kept: &mut Draft) -> bool {
    let (a, b) = (kept.element.rect, next.element.rect);
    let is_echo = |draft: &Draft| draft.is_text() && draft.element.value.is_none();
    let same = kept.folded == next.folded
        && (is_echo(kept) || is_echo(next))
        && (a.contains(b.centre()) || b.contains(a.centre()));
    if same {
        if !is_echo(next) {
            std::mem::swap(kept, next);
        }
        kept.absorb(std::mem::take(next));
    }
    same
}

/// Whether a control inside another is the same one again, such as a switch's knob.
fn is_same_control(owner: &Draft, piece: &Draft) -> bool {
    let (outer, inner) = (&owner.element, &piece.element);
    let same_words = !piece.folded.is_empty() && piece.folded == owner.folded;
    let fills = inner.rect.area() >= outer.rect.area() * 0.8;
    match (outer.role, inner.role) {
        (Role::Switch, Role::Switch) => same_words || piece.folded.is_empty(),
        (
            Role::Button | Role::Tab | Role::Link | Role::Icon,
            Role::Button | Role::Tab | Role::Link | Role::Icon,
        ) => same_words || fills && (piece.folded.is_empty() || owner.folded.is_empty()),
        (Role::Link, Role::TextView) => same_words,
        _ => false,
    }
}

/// A row's first text is its label, and the others are its details.
fn take_text(owner: &mut Draft, mut text: Draft) {
    let value = text.element.value.take();
    if owner.element.label.is_empty() {
        owner.element.value = owner.element.value.take().or(value);
    } else if text.seen {
        owner.element.details.extend([text.element.label.clone()].into_iter().chain(value));
    }
    owner.absorb(text);
}

/// A picture names a control that has no other name.
fn take_picture(owner: &mut Draft, picture: Draft, alone: bool) {
    let (own, picture) = (&mut owner.element, picture.element);
    if own.label.is_empty() && alone && !own.role.takes_text() {
        owner.folded = fold(&picture.label);
        own.label = picture.label;
        own.id = own.id.take().or_else(|| picture.id.clone());
    }
    own.inner_ids.extend(picture.id);
}

/// Gives a cell up to the control that it only houses. Returns the cell if there is none.
fn yield_to_control(cell: Draft, pieces: &mut [Draft]) -> Option<Draft> {
    let controls = pieces.iter().filter(|piece| piece.element.role.is_control()).count();
    let housed = |piece: &&mut Draft| {
        let Element { role, rect, .. } = piece.element;
        let holds_value = role.takes_text() || matches!(role, Role::Switch | Role::Slider | Role::Stepper);
        let fills = rect.area() >= cell.element.rect.area() * 0.6;
        let same_words = !cell.folded.is_empty() && piece.folded == cell.folded;
        let agrees =
            cell.folded.is_empty() || piece.folded.is_empty() || contains(&piece.folded, &cell.folded);
        let stands_in = matches!(role, Role::Button | Role::Link | Role::Icon) && fills;
        role.is_control() && (same_words || agrees && (stands_in || holds_value && controls == 1))
    };
    let Some(control) = pieces.iter_mut().find(housed) else { return Some(cell) };
    let (seen, role) = (control.seen, control.element.role);
    if role == Role::Button {
        control.element.value = control.element.value.take().or_else(|| cell.element.value.clone());
    }
    let named = !cell.folded.is_empty();
    control.absorb(cell);
    if !named {
        control.seen = seen;
    }
    None
}
