//! What lies over what, short of a modal. A covered page can keep its flags, so later views count whatever those say.

use std::ops::Range;

use super::bars::clear_of;
use super::doubt::LARGE;
use super::layers::Held;
use super::web::WebBar;
use super::{Mask, Scene};
use crate::Rect;
use crate::text::{USUAL_LENGTH, contains, fold};
use crate::tree::Kind;

/// No real screen has more, and each is tried against every node.
const MAX_COVERS: usize = 48;
const MAX_WEB_BARS: usize = 6;
/// From this share of the screen a view is a page, which may as well lie behind what comes before it in the tree.
pub(super) const PAGE: f64 = 0.4;
/// How far a panel reaches above and below what it holds. A taller view only positions its contents.
const MARGIN: f64 = 48.0;
/// The largest share of the screen that a floating button takes.
const BUTTON: f64 = 0.1;
/// Neighbours' frames overlap by this much.
pub(super) const SEAM: f64 = 4.0;

/// A view that takes the touches meant for what is beneath it.
#[derive(Debug, Clone)]
pub(super) struct Cover {
    node: usize,
    rect: Rect,
    /// The nodes that it may lie over.
    over: Range<usize>,
    kind: CoverKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum CoverKind {
    /// One control, which may be clear, and so hides only other controls.
    Control,
    /// A view around some controls. Nothing shows whether it is opaque.
    Container,
    /// A named plain view over a list, as React Native draws a button with no role, or a panel docked over one.
    Floating,
    /// A view whose contents stand in the same place as those beneath.
    Opaque,
    /// A web page's fixed header or bottom panel, which may come before what it lies over.
    WebBar,
}

impl Scene {
    pub(super) fn find_covers(&mut self, held: &[Held]) {
        let candidates = self.views_over_content(held);
        let front = &candidates[candidates.len().saturating_sub(MAX_COVERS)..];
        let bars = self.web_bars(held).into_iter().take(MAX_WEB_BARS);
        let cover =
            |WebBar { node, over }| Cover { node, rect: self.clear(node), over, kind: CoverKind::WebBar };
        self.covers = bars.map(cover).collect();
        let others: Vec<Cover> = front.iter().filter_map(|&node| self.cover(node, held)).collect();
        self.covers.extend(others);
        if !self.covers.is_empty() {
            self.hide_what_is_covered();
        }
    }

    /// The largest part of `rect`, which is of this node, where a touch meets no cover.
    pub(crate) fn uncovered(&self, index: usize, rect: Rect) -> Rect {
        self.covers_over(index).fold(rect, |rect, cover| rect.beside(cover.rect, rect))
    }

    /// The banners that stay put over a web page, though they are in its tree with the rest.
    pub(super) fn fixed_banners(&self, scroller: usize) -> impl Iterator<Item = Rect> {
        let is_under_a_bar = |cover: &Cover| {
            self.bar_covers().any(|bar| bar.node < cover.node && self.lies_over(bar, cover.node))
        };
        let is_fixed = move |cover: &&Cover| {
            let place = self.places[cover.node];
            place.in_web
                && cover.node > scroller
                && cover.kind != CoverKind::Control
                && (cover.kind == CoverKind::WebBar
                    || self.share(cover.rect) < PAGE && !is_under_a_bar(cover))
        };
        self.covers.iter().filter(is_fixed).map(|cover| cover.rect)
    }

    /// What a web page's bars leave of a window for a node that passes under them.
    pub(super) fn between_web_bars(&self, index: usize, window: Rect) -> Rect {
        let bars = self.bar_covers().filter(|bar| self.lies_over(bar, index));
        bars.fold(window, |left, bar| clear_of(left, bar.rect, bar.rect.centre().y < window.centre().y))
    }

    fn bar_covers(&self) -> impl Iterator<Item = &Cover> {
        self.covers.iter().take_while(|cover| cover.kind == CoverKind::WebBar)
    }

    /// A link in running text that goes over a line's end. Its frame takes in other words.
    pub(crate) fn is_wrapped_link(&self, index: usize) -> bool {
        const TWO_LINES: f64 = 28.0;
        const MOST_NEIGHBOURS: usize = 64;
        let link = self.node(index);
        let Some(parent) = link.parent.filter(|_| link.kind == Kind::Link && link.rect.height >= TWO_LINES)
        else {
            return false;
        };
        let shares_lines = |other: usize| {
            let node = self.node(other);
            other != index
                && matches!(node.kind, Kind::Text | Kind::TextView | Kind::Link)
                && node.label != link.label
                && node.rect.grown(-SEAM).intersection(link.rect).is_some()
        };
        let mut near =
            (index.saturating_sub(MOST_NEIGHBOURS)..self.node(parent).end).take(MOST_NEIGHBOURS * 2);
        shares_lines(parent)
            || near.any(|other| self.node(other).parent == Some(parent) && shares_lines(other))
    }

    fn covers_over(&self, index: usize) -> impl Iterator<Item = &Cover> {
        self.covers.iter().filter(move |cover| self.lies_over(cover, index))
    }

    fn lies_over(&self, cover: &Cover, index: usize) -> bool {
        let (node, front) = (self.node(index), self.node(cover.node));
        if index < cover.over.start || node.end > cover.over.end || self.places[index].input {
            return false;
        }
        let is_in = |outer: usize, inner: usize| self.tree.subtree(outer).contains(&inner);
        if cover.kind == CoverKind::WebBar {
            return !is_in(cover.node, index) && !is_in(index, cover.node);
        }
        // What passes under a bar does not cover it, though it comes later.
        let is_above = |bar: &Cover| {
            is_in(bar.node, index) && !is_in(bar.node, cover.node) && bar.over.contains(&cover.node)
        };
        if self.bar_covers().any(is_above) {
            return false;
        }
        if cover.kind == CoverKind::Floating {
            return self.places[index].scroller.is_some();
        }
        if cover.kind != CoverKind::Control {
            // Lists pass under bars, whichever comes first.
            return self.places[index].bar.is_none() && !self.places[index].in_strip;
        }
        // A clear button over a picture or some words is how those are tapped.
        let holds_both = |parent: usize| parent < index && self.share(self.node(parent).rect) < PAGE;
        if self.is_pressable(index) {
            let is_twin = front.rect.encloses(node.rect) && node.rect.encloses(front.rect);
            !(is_twin && (front.label.is_empty() || front.label == node.label))
        } else {
            node.rect.intersection(cover.rect).is_some()
                && !front.label.is_empty()
                && !front.parent.is_some_and(holds_both)
                && (front.label.len() > USUAL_LENGTH || !contains(&fold(&front.label), &fold(&node.label)))
        }
    }

    fn is_pressable(&self, index: usize) -> bool {
        let node = self.node(index);
        node.kind.is_control() || node.kind == Kind::Cell
    }

    fn may_float(&self, index: usize) -> bool {
        let (node, place) = (self.node(index), self.places[index]);
        if node.kind != Kind::Other || place.scroller.is_some() || place.bar.is_some() {
            return false;
        }
        let is_named = node.speaks() || (!node.id.is_empty() && self.contents[index].is_none());
        let is_button = is_named && self.share(node.rect) <= BUTTON;
        // A clear layer that only places a button has no words of its own.
        let holds = |kind| self.tree.children(index).any(|inner| self.node(inner).kind == kind);
        let is_docked = self.share(node.rect) < PAGE
            && node.rect.width >= self.bounds.width - SEAM
            && node.rect.bottom() >= self.bounds.bottom() - SEAM
            && holds(Kind::Text)
            && holds(Kind::Button);
        is_button || is_docked
    }

    /// The controls and panels that overlap something before them in the tree.
    fn views_over_content(&self, held: &[Held]) -> Vec<usize> {
        let (mut beneath, mut found) = (Mask::new(self.bounds), Vec::new());
        for index in 1..self.places.len() {
            for before in self.tree.lineage(index - 1).take_while(|&before| self.node(before).end == index) {
                if (self.places[before].leaf || self.is_pressable(before)) && self.is_seen(before) {
                    beneath.paint(self.clear(before).grown(-SEAM));
                }
            }
            let node = self.node(index);
            if self.is_live(index)
                && !self.places[index].input
                && (node.visible != Some(false) || held[index].own.seen)
                && (self.is_pressable(index)
                    || self.is_panel(index, held)
                    || self.may_be_a_page(index, held)
                    || self.may_float(index))
                && beneath.touches(self.clear(index))
            {
                found.push(index);
            }
        }
        found
    }

    /// Whether a view is a list, or is filled by what it holds.
    fn is_panel(&self, index: usize, held: &[Held]) -> bool {
        let (node, own) = (self.node(index), held[index].own);
        if node.scrolls() {
            return own.seen || node.kind == Kind::List;
        }
        let (frame, share) = (self.clear(index), self.share(node.rect));
        let fills = |extent: Rect| {
            extent.width >= frame.width / 2.0
                && extent.y - frame.y <= MARGIN
                && frame.bottom() - extent.bottom() <= MARGIN * 2.0
        };
        matches!(node.kind, Kind::Other | Kind::Popover)
            && self.places[index].bar.is_none()
            && !self.places[index].leaf
            && own.seen
            && (own.scrolling >= share * 0.7
                || share < PAGE && own.pressable && own.extent.is_some_and(fills))
    }

    /// A large view with little in it is as likely to be clear, and is judged only with flags.
    fn may_be_a_page(&self, index: usize, held: &[Held]) -> bool {
        let node = self.node(index);
        (node.kind, node.visible, node.flutter) == (Kind::Other, Some(true), None)
            && held[index].own.extent.is_some()
            && self.share(node.rect) >= PAGE
    }

    fn cover(&self, index: usize, held: &[Held]) -> Option<Cover> {
        let (node, rect) = (self.node(index), self.clear(index));
        // What is in a page's list lies over other pages only if the list does.
        let lists = std::iter::successors(self.places[index].scroller, |&list| self.places[list].scroller);
        let mut pages = lists.filter(|&list| self.share(self.node(list).rect) >= PAGE);
        let over = pages.next().unwrap_or(0)..index;
        let mut cover = Cover { node: index, rect, over, kind: CoverKind::Container };
        if self.is_pressable(index) {
            // A field is drawn around its own buttons, and a backdrop may come after what it lies behind.
            let is_solid = !node.kind.takes_text() && self.share(rect) < PAGE && !self.is_wrapped_link(index);
            return is_solid.then_some(Cover { kind: CoverKind::Control, ..cover });
        }
        if self.may_float(index) && !self.is_panel(index, held) {
            return Some(Cover { kind: CoverKind::Floating, ..cover });
        }
        let is_page = self.share(rect) >= PAGE;
        let is_opaque = if self.is_panel(index, held) {
            self.is_in_the_same_place(&cover, is_page) || is_page && self.replaces_a_page(&cover, true, held)
        } else {
            // Buttons float in clear layers, and the device calls some views hidden that are in plain sight.
            let own = held[index].own;
            own.scrolling == 0.0 && self.is_in_the_same_place(&cover, true)
                || !own.pressable && rect != self.bounds && self.replaces_a_page(&cover, false, held)
        };
        if is_opaque {
            cover.kind = CoverKind::Opaque;
            // The backdrop of a drawer or a sheet takes the touches that miss it.
            if let Some(backdrop) = self.backdrop_of(index, held) {
                (cover.rect, cover.over.end) = (self.clear(backdrop), backdrop);
            }
        }
        (cover.kind == CoverKind::Opaque || !is_page).then_some(cover)
    }

    /// The empty, screen-sized view that comes just before a large panel.
    fn backdrop_of(&self, panel: usize, held: &[Held]) -> Option<usize> {
        let backdrop =
            self.tree.lineage(panel - 1).find(|&view| self.node(view).parent == self.node(panel).parent)?;
        let node = self.node(backdrop);
        let is_bare = !held[backdrop].own.any || self.places[backdrop].leaf;
        let is_large = self.share(self.node(panel).rect) > LARGE;
        (is_bare && is_large && node.rect == self.bounds).then_some(backdrop)
    }

    /// The nodes whose middles are in view beneath a panel.
    fn beneath<'s>(&'s self, cover: &'s Cover) -> impl Iterator<Item = usize> + 's {
        cover.over.clone().filter(move |&index| {
            self.is_seen(index)
                && cover.rect.contains(self.clear(index).centre())
                && self.lies_over(cover, index)
        })
    }

    /// Whether a panel's contents stand where those beneath do. For a page that must be more than a floating header.
    fn is_in_the_same_place(&self, cover: &Cover, is_page: bool) -> bool {
        let counts = |&index: &usize| self.is_pressable(index) || is_page && self.places[index].leaf;
        let mut contents = Mask::new(self.bounds);
        for inner in self.tree.subtree(cover.node).filter(counts).filter(|&inner| self.is_seen(inner)) {
            contents.paint(self.clear(inner));
        }
        let middles = self.beneath(cover).filter(counts).map(|index| self.clear(index).centre());
        let mut hit: Vec<f64> =
            middles.filter(|&middle| contents.is_painted(middle)).map(|at| at.y).collect();
        hit.sort_by(f64::total_cmp);
        hit.dedup_by(|next, kept| *next - *kept < MARGIN);
        hit.len() >= if is_page { 3 } else { 1 }
    }

    /// Whether a page has beneath it a list as wide as its own, or a view that the device calls hidden.
    fn replaces_a_page(&self, cover: &Cover, is_list: bool, held: &[Held]) -> bool {
        cover.over.clone().any(|index| {
            let (node, shared) = (self.node(index), self.clear(index).clipped(cover.rect));
            let is_same_list =
                is_list && node.scrolls() && (node.rect.width - cover.rect.width).abs() <= SEAM;
            let is_disowned = (node.kind, node.visible, node.flutter) == (Kind::Other, Some(false), None);
            self.is_live(index)
                && node.end <= cover.node
                && held[index].own.seen
                && shared.area() >= cover.rect.area() / 2.0
                && (is_same_list || is_disowned && self.node(cover.node).visible == Some(true))
        })
    }

    fn hide_what_is_covered(&mut self) {
        for index in 0..self.places.len() {
            let (node, place) = (self.node(index), self.places[index]);
            let hides = |cover: &&Cover| match cover.kind {
                CoverKind::Control => self.is_pressable(index),
                CoverKind::Container | CoverKind::Floating => false,
                CoverKind::WebBar => !node.scrolls(),
                // A list goes on beside what floats over it.
                CoverKind::Opaque => !node.scrolls() || self.share(cover.rect) >= PAGE,
            };
            let mut window = place.window;
            if let Some(scroller) = place.scroller {
                window = window.clipped(self.places[scroller].window);
            }
            let beside = |window: Rect, cover: &Cover| window.beside(cover.rect, node.rect.clipped(window));
            let window = self.covers_over(index).filter(hides).fold(window, beside);
            let was_seen = self.is_seen(index);
            self.places[index].window = window;
            if self.is_live(index) && !self.node(index).scrolls() {
                self.places[index].disputed = was_seen && !self.in_view(index);
            }
        }
    }
}
