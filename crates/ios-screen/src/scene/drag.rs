//! What stands between a finger and a scrolling container.

use super::Scene;
use crate::tree::{Kind, Node};
use crate::{Point, Rect};

/// A view that takes more of the screen than this groups others, or dims them.
const LARGEST_FLOATER: f64 = 0.45;
/// A bar, a player or a button over a list is no taller than this share of the screen. A sheet is, and a header may be.
const TALLEST_BAR: f64 = 0.2;
/// A container that fills this much of another's window is the same page to a person.
const FILLS: f64 = 0.7;
/// Each covered row asks for them, so their number is bounded.
const MOST_FLOATERS: usize = 64;

impl Scene {
    /// The frames on which a drag that starts would not move the container.
    pub(crate) fn drag_takers(&self, scroller: Option<usize>, travel: Point) -> Vec<Rect> {
        let takes = |&index: &usize| match self.node(index) {
            Node { kind: Kind::Wheel | Kind::Picker | Kind::Slider | Kind::Switch, .. } => true,
            // With no container around it, a map or a text is what there is to move.
            Node { kind: Kind::Map | Kind::TextView, .. } | Node { is_canvas: true, .. } => {
                scroller.is_some()
            }
            node if node.scrolls() => scroller.is_some_and(|outer| {
                let is_part = self.clear(index).area() < self.places[outer].window.area() * FILLS;
                is_part && self.area(index).goes_on(travel)
            }),
            node => node.is_scrubber(),
        };
        let inside = self.tree.subtree(scroller.unwrap_or(0)).skip(1);
        let inside = inside.filter(|&index| self.is_live(index) && self.in_view(index)).filter(takes);
        let mut frames: Vec<Rect> = inside.map(|index| self.clear(index)).collect();
        frames.extend(scroller.into_iter().flat_map(|scroller| self.floaters(scroller)));
        frames
    }

    /// The views that the app draws over a container, outside it.
    pub(crate) fn floaters(&self, scroller: usize) -> Vec<Rect> {
        let (window, mut index) = (self.places[scroller].window, self.node(scroller).end);
        let mut frames: Vec<Rect> = self.fixed_banners(scroller).collect();
        // The rows of a container with nothing in it are its siblings.
        while self.contents[scroller].is_some() && index < self.places.len() && frames.len() < MOST_FLOATERS {
            let node = self.node(index);
            if node.rect.is_empty() || self.share(node.rect) > LARGEST_FLOATER {
                index += 1;
                continue;
            }
            let is_drawn = self.contents[index].is_some() || node.speaks() || !node.id.is_empty();
            if is_drawn && self.is_live(index) && !self.places[index].input {
                frames.extend(node.rect.intersection(window));
            }
            index = node.end;
        }
        frames
    }

    /// What is left of a container's window beside a bar that floats over `target`, if a scroll leads there.
    pub(super) fn clear_of_floater(&self, scroller: usize, window: Rect, target: Rect) -> Option<Rect> {
        let middle = target.intersection(window)?.centre();
        let is_over = |bar: &Rect| {
            bar.contains(middle) && (bar.height <= self.bounds.height * TALLEST_BAR || bar.y <= window.y)
        };
        let banner = self.fixed_banners(scroller).find(|banner| banner.contains(middle));
        let bar = banner.or_else(|| self.floaters(scroller).into_iter().find(is_over))?;
        if bar.centre().y > window.centre().y {
            return Some(Rect { height: bar.y - window.y, ..window });
        }
        let below = Rect::from_edges(window.x, bar.bottom(), window.right(), window.bottom());
        self.area(scroller).more_above.then_some(below)
    }
}
