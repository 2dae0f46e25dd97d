//! What scrolls, and which way it has more.

use std::ops::RangeInclusive;

use super::{Scene, Status};
use crate::geometry::around;
use crate::text::number_in;
use crate::tree::{Kind, Node};
use crate::{Point, Reach, Rect};

/// Frames are rounded outwards, so this much overhang means nothing.
const ROUNDING: f64 = 2.0;
/// A window smaller than this has no room for a drag.
const ROOM: f64 = 24.0;
/// Travel beyond the least needed, to make up for what a drag loses before it takes hold.
const MARGIN: f64 = 32.0;
/// A list whose last row ends this near its edge may have rows that are not in the tree yet.
const NEAR_EDGE: f64 = 30.0;

/// A view lower than this around a list is a wrapper with a stray frame.
const SMALLEST_PANEL: f64 = 80.0;

/// A container that scrolls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScrollArea {
    /// Where a finger may drag: its frame, clear of bars and the keyboard.
    pub window: Rect,
    /// Whether content goes on past the top.
    pub more_above: bool,
    /// Whether content goes on past the bottom.
    pub more_below: bool,
    /// Whether content goes on past the left edge.
    pub more_left: bool,
    /// Whether content goes on past the right edge.
    pub more_right: bool,
}

impl ScrollArea {
    /// Whether a finger that travels this way would bring more into view.
    pub fn goes_on(&self, travel: Point) -> bool {
        match (travel.x.abs() > travel.y.abs(), travel.x + travel.y < 0.0) {
            (true, true) => self.more_right,
            (true, false) => self.more_left,
            (false, true) => self.more_below,
            (false, false) => self.more_above,
        }
    }

    /// Whether it has more to one side, and none above or below.
    pub fn runs_sideways(&self) -> bool {
        (self.more_left || self.more_right) && !(self.more_above || self.more_below)
    }
}

impl Scene {
    /// A container's frame, less what the panel around it cuts off: a menu's list reports its whole height.
    pub(super) fn scroll_frame(&self, scroller: usize) -> Rect {
        let outers = self.tree.lineage(scroller).skip(1).map(|outer| self.node(outer));
        outers.take_while(|outer| outer.kind == Kind::Other).fold(self.node(scroller).rect, |frame, outer| {
            let cut = frame.clipped(outer.rect);
            let is_panel = cut.width >= frame.width - ROUNDING && cut.height >= SMALLEST_PANEL;
            if is_panel { cut } else { frame }
        })
    }

    /// A nested container counts by its frame.
    pub(super) fn measure_contents(&self) -> Vec<Option<Rect>> {
        let mut contents = vec![None; self.places.len()];
        for index in self.live().rev() {
            let (node, inner) = (self.node(index), contents[index]);
            let sized = Some(node.rect).filter(|rect| !rect.is_empty());
            let extent = match node.kind {
                _ if node.scrolls() => inner.and(sized),
                Kind::Cell => sized,
                _ => around(inner, sized.filter(|_| self.places[index].leaf)),
            };
            if let Some(parent) = node.parent {
                contents[parent] = around(contents[parent], extent);
            }
        }
        contents
    }

    /// The container that the node is, holds or is in; for no node, the screen's main one.
    pub(crate) fn scroller(&self, within: Option<usize>) -> Option<usize> {
        let usable = |&index: &usize| self.can_scroll(index);
        let weight = |&index: &usize| {
            let area = self.area(index);
            (area.window.area() as u64) << u8::from(area.more_above || area.more_below)
        };
        let start = within.unwrap_or(0);
        let Some(largest) = self.tree.subtree(start).filter(usable).max_by_key(weight) else {
            return self.tree.lineage(start).find(usable);
        };
        // A menu or a sheet with more to show is what a person would scroll, and not the page behind it.
        let page = self.places[largest].window;
        let is_in_front = |&index: &usize| {
            let area = self.area(index);
            page.contains(area.window.centre()) && (area.more_above || area.more_below)
        };
        let later = self.node(largest).end..self.node(start).end;
        later.filter(usable).filter(is_in_front).max_by_key(weight).or(Some(largest))
    }

    pub(crate) fn can_scroll(&self, index: usize) -> bool {
        self.is_live(index) && self.node(index).scrolls() && self.has_room(index)
    }

    fn has_room(&self, scroller: usize) -> bool {
        let window = self.places[scroller].window;
        window.width.min(window.height) >= ROOM
    }

    pub(crate) fn area(&self, scroller: usize) -> ScrollArea {
        let window = self.places[scroller].window;
        let content = self.contents[scroller].unwrap_or(Rect { width: 0.0, height: 0.0, ..window });
        let frame = self.places[scroller].clip;
        let recycles = self.node(scroller).kind == Kind::List && !content.is_empty();
        let position = self.scroll_bar(scroller).filter(|_| recycles).and_then(|bar| number_in(&bar.value));
        let position = position.map(|at| if self.is_inverted(scroller) { 100.0 - at } else { at });
        // The position is rounded down, and may never reach 100.
        let unlisted = |gap: f64, percents: RangeInclusive<f64>| {
            gap < NEAR_EDGE && position.is_some_and(|at| percents.contains(&at))
        };
        ScrollArea {
            window,
            more_above: window.y - content.y > ROUNDING || unlisted(content.y - frame.y, 1.0..=100.0),
            more_below: content.bottom() - window.bottom() > ROUNDING
                || unlisted(frame.bottom() - content.bottom(), 0.0..=98.0),
            more_left: window.x - content.x > ROUNDING,
            more_right: content.right() - window.right() > ROUNDING,
        }
    }

    /// Whether a list is upside down, as a chat's is, so that its scroll bar counts from the bottom.
    fn is_inverted(&self, list: usize) -> bool {
        let cells = self.tree.children(list).map(|child| self.node(child));
        let tops: Vec<f64> = cells.filter(|node| node.kind == Kind::Cell).map(|cell| cell.rect.y).collect();
        tops.len() > 2 && tops.is_sorted_by(|a, b| a > b)
    }

    /// The vertical scroll bar of a container several pages long.
    pub(crate) fn scroll_bar(&self, scroller: usize) -> Option<&Node> {
        let bars = self.tree.children(scroller).filter(|&child| self.places[child].status == Status::Chrome);
        let bar = bars.map(|child| self.node(child)).find(|bar| bar.rect.height > bar.rect.width)?;
        (number_in(&bar.label)? > 1.0).then_some(bar)
    }

    /// The drag that brings `target`, a part of the node, into `window` of the container that can.
    pub(crate) fn scroll_to(&self, index: usize, target: Rect) -> Option<Reach> {
        let outwards =
            std::iter::successors(self.places[index].scroller, |&inner| self.places[inner].scroller);
        let mut target = target;
        for scroller in outwards {
            let (frame, window) = (self.scroll_frame(scroller), self.touchable(scroller));
            let clear = self.clear_of_floater(scroller, window, target).unwrap_or(window);
            let clear = self.between_web_bars(index, clear);
            let outermost = self.places[scroller].scroller.is_none();
            let overflows =
                self.contents[scroller].is_some_and(|content| content.height > frame.height + ROUNDING);
            let x = travel(target.x, target.right(), window.x, window.right());
            let y = travel(target.y, target.bottom(), clear.y, clear.bottom());
            if self.has_room(scroller) && (y == 0.0 || overflows || outermost) {
                // One axis at a time, as a container locks to one.
                let by = if y.abs() >= x.abs() { Point::new(0.0, y) } else { Point::new(x, 0.0) };
                return (by != Point::default()).then_some(Reach::Scroll { by, window });
            }
            target = target.intersection(frame).unwrap_or(frame);
        }
        None
    }

    /// A node's window less the status bar, where a tap on scrolling content jumps to the top.
    pub(crate) fn touchable(&self, index: usize) -> Rect {
        let place = self.places[index];
        let scrolls = place.scroller.is_some() || self.node(index).scrolls();
        let status_bar = match self.bounds.height / self.bounds.width {
            _ if !scrolls || self.node(0).kind != Kind::Application => 0.0,
            2.0.. => 44.0,
            1.0.. => 20.0,
            _ => 0.0,
        };
        Rect::from_edges(
            place.window.x,
            place.window.y.max(status_bar),
            place.window.right(),
            place.window.bottom(),
        )
        .clipped(self.bounds)
    }
}

/// How far a span must move to lie inside another, or to fill it if it is the larger.
fn travel(start: f64, end: f64, low: f64, high: f64) -> f64 {
    let slack = (((high - low) - (end - start)) / 2.0).min(MARGIN);
    if start < low - ROUNDING && end < high {
        low - start + slack
    } else if end > high + ROUNDING && start > low {
        high - end - slack
    } else {
        0.0
    }
}
