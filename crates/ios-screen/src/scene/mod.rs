//! Where each node stands: what clips it, what covers it, and whether geometry can tell.

mod bars;
mod covers;
mod direction;
mod disputes;
mod doubt;
mod drag;
mod flutter;
mod keyboard;
mod layers;
mod mask;
mod order;
mod repair;
mod scroll;
mod slide;
mod web;

use std::collections::HashMap;
use std::ops::Range;

pub(crate) use direction::is_right_to_left;
pub(crate) use keyboard::INPUT_VIEW;
pub use keyboard::{Key, Keyboard};
pub(crate) use mask::Mask;
pub(crate) use order::sort_into_lines;
pub use scroll::ScrollArea;

use crate::tree::{Kind, Node};
use crate::{DialogKind, Rect, Tree};

/// Less than this at the edge of a container or a bar is not seen.
const SLIVER: f64 = 4.0;
/// The smallest iPhone, assumed around a tree that is only part of a screen.
const SMALLEST_SCREEN: Rect = Rect::new(0.0, 0.0, 320.0, 568.0);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Status {
    /// Part of the page in front, though perhaps scrolled out of view.
    #[default]
    Live,
    /// The status bar, a scroll bar or the keyboard's keys.
    Chrome,
    /// Under a modal.
    Covered,
    /// In a list of which the device calls everything hidden.
    Denied,
    /// A second report of another node.
    Echo,
    /// Placed to one side of its parent, where no scrolling leads.
    Astray,
}

/// What a node's ancestors and neighbours do to it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Place {
    pub status: Status,
    /// The screen, cut down by each container that scrolls the node.
    pub clip: Rect,
    /// The clip, less bars and the keyboard.
    pub window: Rect,
    /// The nearest ancestor that scrolls.
    pub scroller: Option<usize>,
    /// The nearest cell, itself included.
    pub cell: Option<usize>,
    /// The bar that it is, or is in.
    pub bar: Option<Kind>,
    pub in_web: bool,
    /// Whether it speaks, and nothing below it does.
    pub leaf: bool,
    /// Whether it is a header or footer that the app floats over its list.
    pub strip: bool,
    pub in_strip: bool,
    /// Whether it is part of the keyboard or rides on it.
    pub input: bool,
    /// Whether it is left out on evidence that does not prove it absent: its flag and its frame disagree.
    pub disputed: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Scene {
    pub tree: Tree,
    pub bounds: Rect,
    pub places: Vec<Place>,
    /// For each node, the frame around all that it holds.
    contents: Vec<Option<Rect>>,
    covers: Vec<covers::Cover>,
    /// Whether the page is laid out from right to left.
    pub mirrored: bool,
    pub keyboard: Option<Keyboard>,
    pub dialog: Option<(usize, DialogKind)>,
    /// Whether the alert in front has portrait frames over a landscape app.
    pub sideways: bool,
    pub doubt: bool,
    /// A hash of the empty views that lie over content, if there are any.
    pub veil: Option<u64>,
}

impl Scene {
    pub(crate) fn new(mut tree: Tree) -> Self {
        let bounds = bounds(&tree);
        flutter::restore(&mut tree, bounds);
        let doubt = repair::frames(&mut tree, bounds);
        let mut scene = Self {
            places: Vec::with_capacity(tree.nodes.len()),
            tree,
            bounds,
            contents: Vec::new(),
            covers: Vec::new(),
            mirrored: false,
            keyboard: None,
            dialog: None,
            sideways: false,
            doubt,
            veil: None,
        };
        scene.distrust_sideways_flags();
        scene.hide_contents_of_hidden_web_views();
        scene.place_nodes();
        scene.mark_leaves();
        scene.find_keyboard();
        let held = scene.holdings();
        scene.cover_layers(&held);
        scene.mark_echoes();
        scene.clear_bars(&held);
        scene.contents = scene.measure_contents();
        scene.doubt = !scene.tree.has_visibility() && (scene.doubt || scene.has_conflict());
        scene.veil = scene.find_veil(&held);
        scene.find_covers(&held);
        scene.dispute_flags();
        scene.mirrored = scene.is_mirrored();
        scene
    }

    pub(crate) fn node(&self, index: usize) -> &Node {
        &self.tree.nodes[index]
    }

    pub(crate) fn is_live(&self, index: usize) -> bool {
        self.places[index].status == Status::Live
    }

    /// The nodes of the page in front, in document order.
    pub(crate) fn live(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.places.len()).filter(|&index| self.is_live(index))
    }

    /// The part of a node that no container, bar or keyboard hides.
    pub(crate) fn clear(&self, index: usize) -> Rect {
        self.node(index).rect.clipped(self.places[index].window)
    }

    /// Whether geometry leaves enough of a node in view to be seen.
    pub(crate) fn in_view(&self, index: usize) -> bool {
        let (rect, clear) = (self.node(index).rect, self.clear(index));
        !clear.is_empty() && clear.width >= SLIVER.min(rect.width) && clear.height >= SLIVER.min(rect.height)
    }

    /// Whether a person sees the node, by geometry and by the device's word if it gave one.
    pub(crate) fn is_seen(&self, index: usize) -> bool {
        self.is_live(index) && self.node(index).visible != Some(false) && self.in_view(index)
    }

    /// How much of the screen a frame takes, from 0 to 1.
    pub(crate) fn share(&self, rect: Rect) -> f64 {
        rect.clipped(self.bounds).area() / self.bounds.area()
    }

    fn mark(&mut self, nodes: Range<usize>, status: Status) {
        for place in self.places[nodes].iter_mut().filter(|place| place.status == Status::Live) {
            place.status = status;
        }
    }

    fn place_nodes(&mut self) {
        for (index, node) in self.tree.nodes.iter().enumerate() {
            let mut place = Place { clip: self.bounds, ..Place::default() };
            if let Some(parent) = node.parent {
                let outer = self.node(parent);
                place = self.places[parent];
                if outer.scrolls() {
                    place.scroller = Some(parent);
                }
                if is_scroll_bar(node, outer) {
                    place.status = Status::Chrome;
                } else if place.status == Status::Live && self.is_astray(node, outer) {
                    place.status = Status::Astray;
                }
            }
            match node.kind {
                Kind::StatusBar | Kind::Keyboard => place.status = Status::Chrome,
                Kind::Cell => place.cell = Some(index),
                Kind::WebView => place.in_web = true,
                Kind::Alert if self.is_sideways(node.rect) => {
                    place.clip = Rect::new(0.0, 0.0, self.bounds.height, self.bounds.width);
                }
                kind if kind.is_bar() && place.cell.is_none() && !place.in_web => place.bar = Some(kind),
                _ => {}
            }
            if node.scrolls() {
                place.clip = place.clip.clipped(self.scroll_frame(index));
            }
            place.window = place.clip;
            self.places.push(place);
        }
    }

    fn is_astray(&self, node: &Node, parent: &Node) -> bool {
        let beside = |frame: Rect| node.rect.clipped(frame).width == 0.0;
        parent.kind == Kind::Other
            && !(node.rect.is_empty() || parent.rect.is_empty())
            && beside(parent.rect)
            && beside(self.bounds)
    }

    /// Visibility worked out from sideways frames would hide buttons that are in plain view.
    fn distrust_sideways_flags(&mut self) {
        for index in 0..self.tree.nodes.len() {
            let node = self.node(index);
            if node.kind == Kind::Alert && node.visible == Some(true) && self.is_sideways(node.rect) {
                let alert = self.tree.subtree(index);
                self.tree.nodes[alert].iter_mut().for_each(|node| node.visible = Some(true));
            }
        }
    }

    /// An alert is centred, so its centre tells which way up its frames are.
    fn is_sideways(&self, alert: Rect) -> bool {
        let Rect { width, height, .. } = self.bounds;
        let off = |across: f64| (alert.centre().x - across / 2.0).abs();
        width > height && !alert.is_empty() && off(height) < off(width)
    }

    fn mark_leaves(&mut self) {
        let mut next_speaker = usize::MAX;
        for (index, node) in self.tree.nodes.iter().enumerate().rev() {
            if self.is_live(index) && node.speaks() && !node.rect.is_empty() {
                self.places[index].leaf = next_speaker >= node.end;
                next_speaker = index;
            }
        }
    }

    fn mark_echoes(&mut self) {
        let mut last = HashMap::new();
        let mut echoes = Vec::new();
        for index in self.live().rev().filter(|&index| self.node(index).speaks()) {
            let node = self.node(index);
            let looks = (node.kind, &node.label, &node.id, &node.value, node.visible, node.rect.bits());
            if *last.entry(looks).or_insert(index) >= node.end {
                echoes.push(index);
            }
        }
        for echo in echoes {
            self.mark(self.tree.subtree(echo), Status::Echo);
        }
    }
}

fn bounds(tree: &Tree) -> Rect {
    let whole = |node: &&Node| matches!(node.kind, Kind::Application | Kind::Window) && !node.rect.is_empty();
    tree.nodes.iter().find(whole).map_or_else(|| SMALLEST_SCREEN.union(tree.nodes[0].rect), |node| node.rect)
}

/// A scroll bar's label is localised, but always counts pages, and its value is a percentage.
fn is_scroll_bar(node: &Node, parent: &Node) -> bool {
    const THICKEST: f64 = 44.0;
    let counts_pages =
        || node.label.contains(char::is_numeric) || parent.scrolls() && node.label.contains(',');
    node.kind == Kind::Other
        && node.rect.width.min(node.rect.height) <= THICKEST
        && (parent.scrolls() || parent.kind == Kind::TextView || node.label.contains("scroll bar"))
        && node.value.contains(['%', '٪'])
        && counts_pages()
}
