//! Turns nodes into elements, so that each thing on the screen is listed once.

mod describe;
mod draft;
mod lines;
mod pieces;
mod reach;
mod rows;
mod wrappers;

use describe::is_chevron;
use draft::Draft;
pub(crate) use lines::first_name;

use crate::scene::{INPUT_VIEW, Scene, Status};
use crate::tree::{Flutter, Kind};
use crate::{Element, Rect, Role};

/// A row with more texts than this is a layout, and its texts are listed apart.
const MAX_ROW_TEXTS: usize = 4;
/// A node with more elements inside than this takes none of them in.
const MAX_PIECES: usize = 32;
/// Text smaller than this is there for screen readers alone.
const SMALLEST_TEXT: f64 = 2.0;
/// Anything smaller that has no label is decoration.
const SMALLEST_TARGET: f64 = 10.0;

/// The elements of a scene in reading order, and the containers that can only be named by id.
pub(crate) fn elements(scene: &Scene) -> (Vec<Element>, Vec<Element>) {
    let repeaters = wrappers::repeaters(&scene.tree);
    let mut merger = Merger { scene, repeaters, drafts: Vec::new(), containers: Vec::new() };
    // From the leaves up, so that each node finds what lies inside it already merged.
    for index in scene.reading_order().into_iter().rev() {
        merger.add(index);
    }
    let Merger { mut drafts, mut containers, .. } = merger;
    drafts.reverse();
    drafts.dedup_by(draft::merge_overlapping);
    containers.reverse();
    let (mut listed, mut containers) = (reach::place(scene, drafts), reach::place(scene, containers));
    rows::relate(scene, &mut listed, &mut containers);
    (listed, containers)
}

/// A node as an element of its own, merged with nothing.
pub(crate) fn alone(scene: &Scene, index: usize) -> Option<Element> {
    reach::place(scene, vec![Draft::new(scene, index)]).pop()
}

fn is_row_sized(scene: &Scene, rect: Rect) -> bool {
    rect.height <= scene.bounds.height * 0.35
}

struct Merger<'a> {
    scene: &'a Scene,
    repeaters: Vec<bool>,
    /// In reverse reading order, so those inside the node in hand are at the end.
    drafts: Vec<Draft>,
    containers: Vec<Draft>,
}

impl Merger<'_> {
    fn add(&mut self, index: usize) {
        let node = self.scene.node(index);
        if node.rect.width.min(node.rect.height) < SMALLEST_TEXT {
            return;
        }
        match node.kind {
            Kind::Other | Kind::Map | Kind::Picker if self.is_card(index) => {
                self.add_owner(Draft::new(self.scene, index))
            }
            Kind::Other if self.is_drawn_row(index) => self.add_drawn_row(index),
            Kind::Other | Kind::Map | Kind::Picker => self.add_wrapper(index),
            Kind::Button if self.is_lining(index) => {}
            Kind::Image if node.label.is_empty() => self.add_wrapper(index),
            Kind::Image | Kind::Cell => self.add_owner(Draft::new(self.scene, index)),
            _ if node.speaks() => self.add_owner(Draft::new(self.scene, index)),
            // A navigation bar's id is only its title again.
            Kind::Application | Kind::Window | Kind::NavigationBar | Kind::Spinner | Kind::Text => {}
            _ if !node.id.is_empty() => self.containers.push(Draft::new(self.scene, index)),
            _ => {}
        }
    }

    /// Whether a plain view's label is content, and not a summary or a web page's landmark.
    fn is_card(&self, index: usize) -> bool {
        let (node, place) = (self.scene.node(index), self.scene.places[index]);
        let fits = node.rect.height <= self.scene.bounds.height * 0.8 || node.flutter.is_some();
        place.leaf || node.speaks() && fits && !place.in_web && !self.repeaters[index]
    }

    /// Whether a button is only the nameless inside of another, as in each of SwiftUI's menus.
    fn is_lining(&self, index: usize) -> bool {
        let node = self.scene.node(index);
        let outer = node.parent.map(|parent| self.scene.node(parent));
        [&node.label, &node.id, &node.value].iter().all(|text| text.is_empty())
            && outer.is_some_and(|outer| {
                (outer.kind, outer.rect, outer.enabled) == (Kind::Button, node.rect, node.enabled)
            })
    }

    /// Whether a plain view holds a few texts and a chevron, as a list's row does in React Native.
    fn is_drawn_row(&self, index: usize) -> bool {
        let count = self.count_inside(index, MAX_ROW_TEXTS + 2);
        let inside = &self.drafts[self.drafts.len() - count..];
        count <= MAX_ROW_TEXTS + 1
            && is_row_sized(self.scene, self.scene.node(index).rect)
            && inside.iter().all(|draft| !draft.element.role.is_control())
            && inside.iter().any(Draft::is_text)
            && inside.iter().filter(|draft| is_chevron(self.scene.node(draft.element.node))).count() == 1
    }

    /// Its own label, if any, only joins those of its texts.
    fn add_drawn_row(&mut self, index: usize) {
        let mut row = Draft::new(self.scene, index);
        (row.element.role, row.element.label, row.folded) = (Role::Cell, String::new(), String::new());
        self.add_owner(row);
    }

    /// How many drafts lie inside the node, counting no further than `limit`.
    fn count_inside(&self, index: usize, limit: usize) -> usize {
        let inside = self.scene.tree.subtree(index);
        self.drafts.iter().rev().take(limit).take_while(|draft| inside.contains(&draft.element.node)).count()
    }

    /// A view with no text of its own matters only for its id.
    fn add_wrapper(&mut self, index: usize) {
        let (scene, node) = (self.scene, self.scene.node(index));
        if node.id.is_empty() && node.flutter != Some(Flutter::Icon) {
            return;
        }
        let aimable = node.rect.width.min(node.rect.height) >= SMALLEST_TARGET
            && node.rect.width <= scene.bounds.width + 2.0
            && scene.share(node.rect) < 0.5
            && node.id != INPUT_VIEW;
        let holds_echo = || scene.tree.subtree(index).any(|inner| scene.places[inner].status == Status::Echo);
        let mut wrapper = Draft::new(scene, index);
        match (self.count_inside(index, 2), self.drafts.last_mut()) {
            (0, _) if aimable && !holds_echo() || is_chevron(node) => self.drafts.push(wrapper),
            (1, Some(only)) if is_row_sized(scene, node.rect) => {
                only.element.id = only.element.id.take().or_else(|| wrapper.element.id.take());
                only.stand_for(wrapper.element);
            }
            _ if node.id.is_empty() => {}
            _ => self.containers.push(wrapper),
        }
    }

    /// Adds a node that is listed itself, and folds into it the pieces that it is made of.
    fn add_owner(&mut self, mut owner: Draft) {
        let index = owner.element.node;
        let count = Some(self.count_inside(index, MAX_PIECES + 1)).filter(|&count| count <= MAX_PIECES);
        let mut inside: Vec<_> = self.drafts.drain(self.drafts.len() - count.unwrap_or(0)..).rev().collect();
        if pieces::share_out_names(&owner, &mut inside) {
            return self.drafts.extend(inside.into_iter().rev());
        }
        let mut kept = pieces::fold_into(self.scene, &mut owner, inside);
        let is_cell = owner.element.role == Role::Cell;
        let owner = if is_cell { pieces::yield_to_control(owner, &mut kept) } else { Some(owner) };
        self.drafts.extend(kept.into_iter().rev());
        let Some(owner) = owner else { return };
        // A cell that says nothing is listed only as a tile: with nothing in it, and big enough to tap.
        let is_tile = || self.count_inside(index, 1) == 0 && owner.element.rect.height >= SMALLEST_TARGET;
        if !is_cell || !owner.folded.is_empty() || is_tile() {
            self.drafts.push(owner);
        } else if owner.element.id.is_some() {
            self.containers.push(owner);
        }
    }
}
