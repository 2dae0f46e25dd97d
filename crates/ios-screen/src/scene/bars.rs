//! Narrows each container's window to what bars, floating strips and the keyboard leave clear.

use super::Scene;
use super::layers::Held;
use crate::tree::Kind;
use crate::{DialogKind, Rect};

/// No real screen has more, and each is tried against every container.
const MAX_BARS: usize = 16;
/// A floating strip may stand off from its edge by the status bar or the home indicator.
const EDGE_GAP: f64 = 64.0;
const TALLEST_PINNED_HEADER: f64 = 60.0;

struct Bar {
    node: usize,
    rect: Rect,
    at_top: bool,
}

impl Scene {
    pub(super) fn clear_bars(&mut self, held: &[Held]) {
        self.mark_strips(held);
        let bars = self.bars(held);
        // UIKit keeps an alert clear of the keyboard.
        let in_alert = self.dialog.is_some_and(|(_, kind)| kind != DialogKind::Custom);
        let mut below_header = vec![None; self.places.len()];
        for index in 0..self.places.len() {
            let (node, clip) = (self.node(index), self.places[index].clip);
            let mut window = match node.parent {
                Some(parent) if self.places[index].scroller.is_some() => {
                    let rows = below_header[parent].filter(|_| node.kind == Kind::Cell);
                    rows.unwrap_or(self.places[parent].window).clipped(clip)
                }
                _ if self.places[index].input || in_alert => clip,
                _ => self.keyboard.as_ref().map_or(clip, |keyboard| clear_of(clip, keyboard.rect, false)),
            };
            if node.scrolls() && self.places[index].bar.is_none() && !self.places[index].input {
                window = bars.iter().fold(window, |window, bar| self.narrow(window, index, bar));
                below_header[index] =
                    self.pinned_header(index, window, held).map(|h| clear_of(window, h, true));
            }
            self.places[index].window = window;
        }
    }

    /// Whether a node is in a bar, UIKit's or one that the app draws.
    pub(crate) fn is_in_bar(&self, index: usize) -> bool {
        self.places[index].bar.is_some() || self.places[index].in_strip
    }

    /// Marks the short, wide views that lie over the largest scrolling container, or against it.
    fn mark_strips(&mut self, held: &[Held]) {
        let frames =
            self.live().filter(|&index| self.node(index).scrolls()).map(|index| self.node(index).rect);
        let Some(list) = frames.max_by(|a, b| self.share(*a).total_cmp(&self.share(*b))) else { return };
        let mut skip_to = 0;
        for (index, held) in held.iter().enumerate() {
            let (node, place) = (self.node(index), self.places[index]);
            if index >= skip_to
                && self.is_live(index)
                && !node.scrolls()
                && (place.bar, place.scroller) == (None, None)
                && list.vertical_gap(node.rect) <= 1.0
                && node.rect.width >= self.bounds.width * 0.85
                && node.rect.height <= self.bounds.height / 6.0
                && held.own.seen
                && held.own.extent.is_some_and(|extent| extent.width >= self.bounds.width / 2.0)
            {
                skip_to = node.end;
                self.places[index].strip = true;
                self.places[index..skip_to].iter_mut().for_each(|place| place.in_strip = true);
            }
        }
    }

    /// The bars and strips on the screen, from the edges inwards.
    fn bars(&self, held: &[Held]) -> Vec<Bar> {
        let is_bar = |&index: &usize| {
            let (node, place) = (self.node(index), self.places[index]);
            let drawn = node.visible != Some(false) || held[index].own.seen;
            place.strip || node.kind.is_bar() && place.bar.is_some() && drawn
        };

        let bar = |node: usize| {
            let rect = self.bar_frame(node)?.intersection(self.places[node].clip)?;
            let at_top = self.node(node).kind == Kind::NavigationBar || rect.y < self.bounds.height / 4.0;
            Some(Bar { node, rect, at_top })
        };
        let mut bars: Vec<Bar> = self.live().filter(is_bar).filter_map(bar).take(MAX_BARS).collect();
        let from_edge =
            |bar: &Bar| if bar.at_top { bar.rect.y } else { self.bounds.bottom() - bar.rect.bottom() };
        bars.sort_by(|a, b| from_edge(a).total_cmp(&from_edge(b)));
        bars
    }

    /// A bar can be reported at the size of the screen, around buttons that float at one edge.
    pub(super) fn bar_frame(&self, bar: usize) -> Option<Rect> {
        let is_narrow = |rect: &Rect| self.share(*rect) < 0.4;
        let frame = self.node(bar).rect;
        let buttons = || {
            let leaves = self.tree.subtree(bar).filter(|&index| self.places[index].leaf);
            let extent = leaves.map(|index| self.node(index).rect).reduce(|a, b| a.union(b))?;
            Some(Rect { y: extent.y, height: extent.height, ..frame }).filter(is_narrow)
        };
        // One that rides on the keyboard reaches down behind it.
        let showing = self.keyboard.as_ref().map_or(frame, |keyboard| clear_of(frame, keyboard.rect, false));
        if is_narrow(&showing) { Some(frame) } else { buttons() }
    }

    fn narrow(&self, window: Rect, scroller: usize, bar: &Bar) -> Rect {
        let gap = if bar.at_top { bar.rect.y - window.y } else { window.bottom() - bar.rect.bottom() };
        let nested = |outer: usize, inner: usize| self.tree.subtree(outer).contains(&inner);
        let applies = !nested(scroller, bar.node)
            && !nested(bar.node, scroller)
            && (gap <= EDGE_GAP || !self.places[bar.node].strip);
        if applies { clear_of(window, bar.rect, bar.at_top) } else { window }
    }

    /// A section's header stays at the top of a list while its rows pass under it.
    fn pinned_header(&self, list: usize, window: Rect, held: &[Held]) -> Option<Rect> {
        let pinned = |&child: &usize| {
            let node = self.node(child);
            self.node(list).kind == Kind::List
                && matches!(node.kind, Kind::Other | Kind::Text)
                && held[child].own.seen
                && (node.rect.y - window.y).abs() <= 2.0
                && node.rect.height <= TALLEST_PINNED_HEADER
                && node.rect.width >= window.width * 0.85
        };
        self.tree.children(list).find(pinned).map(|header| self.node(header).rect)
    }
}

/// The window without a bar that spans it, and without all between that bar and its edge.
pub(super) fn clear_of(window: Rect, bar: Rect, at_top: bool) -> Rect {
    if window.clipped(bar).width < window.width / 2.0 {
        window
    } else if at_top {
        Rect::from_edges(window.x, window.y.max(bar.bottom()), window.right(), window.bottom())
    } else {
        Rect::from_edges(window.x, window.y, window.right(), window.bottom().min(bar.y))
    }
}
