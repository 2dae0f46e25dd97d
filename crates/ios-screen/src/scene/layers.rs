//! Modals: which pages lie under an alert, a sheet or another page.

use std::ops::Range;

use super::{Scene, Status};
use crate::geometry::around;
use crate::tree::Kind;
use crate::{DialogKind, Rect};

/// The share of the screen from which a view counts as filling it.
pub(super) const FILLS: f64 = 0.85;

/// What some nodes hold that is on the screen.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Holding {
    /// Whether anything in them speaks.
    pub any: bool,
    /// Whether the device calls any of that visible, or was not asked.
    pub seen: bool,
    /// The frame around what speaks, bars and backdrops aside.
    pub extent: Option<Rect>,
    navigation_bar: Option<Rect>,
    /// Whether the device says that something in a navigation bar is visible.
    bar_confirmed: bool,
    /// The largest share of the screen that one scrolling container takes.
    pub scrolling: f64,
    /// Whether any of it is a control.
    pub pressable: bool,
}

impl Holding {
    fn add(&mut self, other: Self) {
        self.any |= other.any;
        self.seen |= other.seen;
        self.pressable |= other.pressable;
        self.extent = around(self.extent, other.extent);
        self.navigation_bar = self.navigation_bar.or(other.navigation_bar);
        self.bar_confirmed |= other.bar_confirmed;
        self.scrolling = self.scrolling.max(other.scrolling);
    }
}

/// A node's holding, alone and with the siblings that follow it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Held {
    pub own: Holding,
    pub onwards: Holding,
}

/// A view that fills the screen, drawn after siblings with content.
struct Layer {
    nodes: Range<usize>,
    holds: Holding,
    /// Whether it is an empty backdrop, with its content in the siblings after it.
    backdrop: bool,
}

impl Scene {
    pub(super) fn holdings(&self) -> Vec<Held> {
        let mut held = vec![Held::default(); self.places.len()];
        for index in self.live().rev().filter(|&index| !self.places[index].input) {
            let (node, place) = (self.node(index), self.places[index]);
            let mut own = held[index].own;
            if let Some(rect) = node.rect.intersection(place.clip) {
                let speaks = place.leaf || node.speaks() && node.kind != Kind::Other;
                own.add(Holding {
                    any: speaks,
                    pressable: node.kind.is_control(),
                    seen: speaks && node.visible != Some(false),
                    extent: (speaks && place.bar.is_none() && self.share(rect) < FILLS).then_some(rect),
                    navigation_bar: (node.kind == Kind::NavigationBar).then_some(rect),
                    bar_confirmed: speaks
                        && place.bar == Some(Kind::NavigationBar)
                        && node.visible == Some(true),
                    scrolling: if node.scrolls() { self.share(rect) } else { 0.0 },
                });
            }
            held[index].own = own;
            if let Some(parent) = node.parent {
                held[parent].own.add(own);
                held[index].onwards = held[parent].own;
            }
        }
        held
    }

    pub(super) fn cover_layers(&mut self, held: &[Held]) {
        if self.cover_with_alert(held) {
            return;
        }
        for index in 0..self.places.len() {
            let own = held[index].own;
            if !self.is_live(index) {
                continue;
            }
            if self.node(index).scrolls() && own.any && !own.seen && self.places[index].scroller.is_none() {
                self.mark(self.tree.subtree(index), Status::Denied);
            } else if own.any && self.places[index].scroller.is_none() && self.may_stack_pages(index) {
                self.cover_siblings(index, held);
            }
        }
        self.cover_with_barrier(held);
        // Part of a screen has no page left to cover.
        if self.node(0).kind != Kind::Application && self.dialog.is_none() {
            self.dialog = self.card(self.tree.subtree(0), held[0].own);
        }
    }

    /// Flutter drops a covered page from its tree, and its screen-sized views draw nothing.
    fn may_stack_pages(&self, index: usize) -> bool {
        !self.node(index).scrolls() && self.node(index).flutter.is_none()
    }

    /// An alert or action sheet blocks all else but the keyboard.
    fn cover_with_alert(&mut self, held: &[Held]) -> bool {
        let is_up = |&index: &usize| {
            let node = self.node(index);
            node.kind.is_dialog()
                && !self.places[index].in_web
                && !node.rect.is_empty()
                && held[index].own.seen
        };
        let alerts: Vec<usize> = self.live().filter(is_up).collect();
        let Some(&front) = alerts.last() else { return false };
        let inside = self.tree.subtree(front);
        self.doubt |= alerts.iter().any(|&alert| self.node(alert).end <= front);
        for index in 0..self.places.len() {
            let spared = self.places[index].input || self.node(index).dismisses_popover();
            if !inside.contains(&index) && !spared {
                self.doubt |= index >= inside.end && self.places[index].leaf && self.in_view(index);
                self.mark(index..index + 1, Status::Covered);
            }
        }
        let alert = self.node(front).kind == Kind::Alert;
        self.sideways = alert && self.is_sideways(self.node(front).rect);
        self.dialog = Some((front, if alert { DialogKind::Alert } else { DialogKind::Sheet }));
        true
    }

    fn cover_siblings(&mut self, parent: usize, held: &[Held]) {
        // A bar comes before its page in the tree, and yet is drawn over it.
        let siblings: Vec<usize> =
            self.tree.children(parent).filter(|&c| !self.node(c).kind.is_bar()).collect();
        let (mut beneath, mut first, mut met_backdrop) = (Holding::default(), 0, false);
        for (position, &child) in siblings.iter().enumerate() {
            let layer = beneath.any.then(|| self.layer(parent, child, held)).flatten();
            if let Some(layer) = layer.filter(|layer| !(layer.backdrop && met_backdrop)) {
                met_backdrop |= layer.backdrop;
                if self.covers(parent, &layer, beneath) {
                    for &page in &siblings[first..position] {
                        self.mark(self.tree.subtree(page), Status::Covered);
                    }
                    (beneath, first) = (Holding::default(), position);
                }
            }
            beneath.add(held[child].own);
        }
    }

    fn layer(&self, parent: usize, child: usize, held: &[Held]) -> Option<Layer> {
        let Held { own, onwards } = held[child];
        let backdrop = !own.any || self.places[child].leaf;
        let (end, holds) =
            if backdrop { (self.node(parent).end, onwards) } else { (self.node(child).end, own) };
        (self.share(self.node(child).rect) >= FILLS && holds.any).then_some(Layer {
            nodes: child..end,
            holds,
            backdrop,
        })
    }

    /// Whether the layer hides what is beneath it, noting a dialog and any doubt on the way.
    fn covers(&mut self, parent: usize, layer: &Layer, beneath: Holding) -> bool {
        let holds = layer.holds;
        if !holds.seen {
            if beneath.seen {
                self.mark(layer.nodes.clone(), Status::Covered);
            }
            return false;
        }
        let kind = self.node(parent).kind;
        let titled = holds.navigation_bar.is_some_and(|bar| bar.y < self.bounds.height / 5.0);
        // UIKit gives each page that it presents a view of its own in the window.
        let presented = kind == Kind::Window
            && !layer.backdrop
            && (titled || holds.scrolling >= 0.7)
            && self.share(self.node(parent + 1).rect) >= FILLS;
        let first = layer.nodes.start;
        let popover =
            [first].into_iter().chain(self.tree.children(first)).any(|c| self.node(c).dismisses_popover());
        if presented || popover && holds.extent.is_some() {
            self.dialog = None;
            return true;
        }

        let on_page = beneath.navigation_bar.is_some() || beneath.extent.is_some_and(|e| self.share(e) > 0.1);
        let card = on_page.then(|| self.card(layer.nodes.clone(), holds)).flatten();
        // A split view's detail can fill the screen, under a sidebar that comes before it in the tree.
        let stacked = titled && beneath.navigation_bar.is_some() && !beneath.bar_confirmed;
        self.doubt |= stacked
            || card.is_some()
            || matches!(kind, Kind::Window | Kind::Application)
            || layer.backdrop && holds.extent.is_some();
        let covers = stacked || if self.tree.has_visibility() { !beneath.seen } else { card.is_some() };
        if covers {
            self.dialog = card;
        }
        covers
    }

    /// A centred box with a button, which holds all that the nodes show: the app's own dialog.
    fn card(&self, mut nodes: Range<usize>, holds: Holding) -> Option<(usize, DialogKind)> {
        let (extent, screen) = (holds.extent?, self.bounds);
        let card = nodes.find(|&index| {
            let rect = self.node(index).rect;
            rect.encloses(extent)
                && rect.width <= screen.width * 0.93
                && (80.0..=screen.height * FILLS).contains(&rect.height)
                && (rect.centre().y - screen.centre().y).abs() < screen.height * 0.3
                && (rect.centre().x - screen.centre().x).abs() < 8.0
        })?;
        let answerable = self.tree.subtree(card).skip(1).any(|index| self.node(index).kind == Kind::Button);
        answerable.then_some((card, DialogKind::Custom))
    }
}
