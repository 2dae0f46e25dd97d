//! Which container a drag should move, and where the finger may start.
//!
//! A way is given as the finger's travel, so a negative `y` brings up what lies below.

use std::cmp::Reverse;

use super::Screen;
use crate::text::{Waiting, number_in, waiting};
use crate::tree::Kind;
use crate::{Element, Point, Rect, Role, ScrollArea};

/// How far above a carousel its heading may stand.
const HEADING_GAP: f64 = 60.0;
/// A spinner this near the end of a list's content stands for its next page.
const FOOTER: f64 = 100.0;
const PAGE_SHARE: f64 = 0.9;

impl Screen {
    /// The containers in view that a drag this way could move, the likeliest first.
    ///
    /// An element narrows them to one: that which it is, holds or is in, or the carousel that it heads.
    pub fn scroll_areas(&self, within: Option<&Element>, travel: Point) -> Vec<ScrollArea> {
        let (scene, is_sideways) = (&self.scene, travel.x != 0.0);
        let mut fitting: Vec<usize> = self.scrollers().collect();
        fitting.retain(|&scroller| scene.area(scroller).runs_sideways() == is_sideways);
        let node = within.and_then(|element| self.get(element.reference)).map(|element| element.node);
        let usual = scene.scroller(node).filter(|_| !self.prompted);
        match node {
            _ if !is_sideways && usual.is_some_and(|usual| fitting.contains(&usual)) => {
                fitting.retain(|&other| {
                    Some(other) == usual || node.is_none() && scene.area(other).goes_on(travel)
                });
                fitting.sort_by_key(|&other| Some(other) != usual);
            }
            Some(node) => {
                let around = scene.tree.lineage(node).find(|outer| fitting.contains(outer));
                let inside = scene.tree.subtree(node).find(|inner| fitting.contains(inner));
                let heading = scene.node(node).rect;
                let is_headed = |&carousel: &usize| {
                    let frame = scene.node(carousel).rect;
                    is_sideways && frame.bottom() > heading.y && frame.vertical_gap(heading) <= HEADING_GAP
                };
                fitting = inside.or(around).or(fitting.iter().copied().find(is_headed)).into_iter().collect();
            }
            None => fitting.sort_by_key(|&scroller| {
                let area = scene.area(scroller);
                let off_centre = (area.window.centre().y - scene.bounds.centre().y).abs();
                (!area.goes_on(travel), Reverse(area.window.area() as u64), off_centre as u64)
            }),
        }
        // A pager holds only the page that shows, so nothing says that it moves sideways.
        fitting.extend(usual.filter(|_| fitting.is_empty()));
        fitting.into_iter().map(|scroller| scene.area(scroller)).collect()
    }

    /// The container that has about this window, which may be from an earlier reading.
    pub fn scroll_area_at(&self, window: Rect) -> Option<ScrollArea> {
        self.scroller_at(window).map(|scroller| self.scene.area(scroller))
    }

    /// How far down a long text view with about this window is scrolled, in percent. Its frames never show that.
    pub fn text_position(&self, window: Rect) -> Option<f64> {
        let is_it = |it: &&Element| it.role == Role::TextView && it.rect.contains(window.centre());
        let text = self.visible().filter(is_it).find(|it| it.rect.area() * 2.0 > window.area())?;
        number_in(&self.scene.scroll_bar(text.node)?.value)
    }

    /// Whether one cell fills a window, as a page of a feed does. The next takes its very frame.
    pub fn is_paged(&self, window: Rect) -> bool {
        let mut nodes = self.scene.live().map(|index| self.scene.node(index));
        nodes.any(|node| {
            node.kind == Kind::Cell && node.rect.clipped(window).area() >= window.area() * PAGE_SHARE
        })
    }

    /// The frames on which a drag that starts would not move the container with this window.
    pub fn drag_takers(&self, window: Rect, travel: Point) -> Vec<Rect> {
        self.scene.drag_takers(self.scroller_at(window), travel)
    }

    /// The height of a window, less the app's own headers and bars that lie across it.
    pub fn unhidden_height(&self, window: Rect) -> f64 {
        let floaters = self.scroller_at(window).map(|scroller| self.scene.floaters(scroller));
        let across = floaters.into_iter().flatten().filter(|bar| bar.width > window.width / 2.0);
        let (mut top, mut bottom) = (window.y, window.bottom());
        for bar in across {
            if bar.centre().y < window.centre().y {
                top = top.max(bar.bottom());
            } else {
                bottom = bottom.min(bar.y);
            }
        }
        // A toast in the middle hides far less than that.
        (bottom - top).max(window.height / 2.0)
    }

    /// Whether the container with this window is waiting for more at the end that a drag this way leads to.
    ///
    /// Such a spinner is often flagged hidden, so only its place counts.
    pub fn is_loading_more(&self, window: Rect, travel: Point) -> bool {
        let scene = &self.scene;
        let onwards = |rect: Rect| -(rect.centre().x * travel.x + rect.centre().y * travel.y);
        let inside = scene.tree.subtree(self.scroller_at(window).unwrap_or(0));
        let leaves = inside.filter(|&index| scene.places[index].leaf && scene.is_live(index));
        let last = leaves.map(|index| onwards(scene.node(index).rect)).reduce(f64::max);
        let near_end = last.unwrap_or(f64::MIN) - FOOTER * travel.x.hypot(travel.y);
        scene.live().map(|index| scene.node(index)).any(|node| {
            (node.kind == Kind::Spinner && node.speaks() || waiting(&node.label) == Some(Waiting::Surely))
                && node.rect.intersection(window).is_some()
                && onwards(node.rect) >= near_end
        })
    }

    /// For each carousel inside the page that has more to show, that side and the last card in view there.
    pub(crate) fn carousel_ends(&self) -> impl Iterator<Item = (&'static str, &Element)> {
        let (scene, page) = (&self.scene, self.scene.scroller(None));
        self.scrollers().filter(move |&inner| Some(inner) != page).filter_map(move |carousel| {
            let area = Some(scene.area(carousel)).filter(ScrollArea::runs_sideways)?;
            let cards = self.visible().filter(|card| scene.places[card.node].scroller == Some(carousel));
            let across = |a: &&Element, b: &&Element| a.rect.x.total_cmp(&b.rect.x);
            match area.more_right {
                true => Some(("right", cards.max_by(across)?)),
                false => Some(("left", cards.min_by(across)?)),
            }
        })
    }

    /// Whether a touch here lands on a web page.
    pub fn is_web_at(&self, point: Point) -> bool {
        let scene = &self.scene;
        match self.element_at(point) {
            Some(element) => scene.places[element.node].in_web,
            None => {
                scene.live().any(|index| scene.places[index].in_web && scene.clear(index).contains(point))
            }
        }
    }

    fn scrollers(&self) -> impl Iterator<Item = usize> {
        self.scene.live().filter(|&index| !self.prompted && self.scene.can_scroll(index))
    }

    fn scroller_at(&self, window: Rect) -> Option<usize> {
        let likeness = |scroller: usize| {
            let own = self.scene.places[scroller].window;
            let shared = own.clipped(window).area() / own.union(window).area();
            // A page and the pager around it have one window.
            ((shared * 10.0).round() as u8, !self.scene.area(scroller).runs_sideways())
        };
        self.scrollers().filter(|&scroller| likeness(scroller).0 >= 5).max_by_key(|&it| likeness(it))
    }
}
