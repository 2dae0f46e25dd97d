//! Finds what only the device can settle: frames that overlap, and frames that may be clipped.

use super::layers::Held;
use super::{Mask, Scene};
use crate::geometry::around;
use crate::tree::Kind;
use crate::{Rect, hash};

/// The share of the screen from which a view with nothing to say may be a cover.
const LARGE: f64 = 0.25;

impl Scene {
    pub(super) fn has_conflict(&self) -> bool {
        self.has_overlap() || self.has_overflow()
    }

    /// Large views with nothing in them, over something that is seen. Most are clear, and one may be a blank cover.
    pub(super) fn find_veil(&self, held: &[Held]) -> Option<u64> {
        let is_veil = |index: usize| {
            let node = self.node(index);
            let Some(parent) = node.parent.filter(|_| node.kind == Kind::Other) else { return false };
            let place = self.places[index];
            // An empty window with views inside views is the system's, kept for the keyboard.
            let is_outermost =
                held[parent].own.any || self.node(parent).kind == Kind::Window && node.end == index + 1;
            !held[index].own.any
                && is_outermost
                && !place.input
                && place.scroller.is_none()
                && self.share(node.rect) > LARGE
        };
        let shape = |index: usize| {
            let node = self.node(index);
            (self.tree.lineage(index).count(), node.end - index, node.rect.bits())
        };
        let (mut seen, mut shapes) = (None::<Rect>, Vec::new());
        for index in self.live() {
            if self.places[index].leaf && self.is_seen(index) {
                seen = around(seen, Some(self.clear(index)));
            } else if is_veil(index)
                && seen.is_some_and(|seen| seen.intersection(self.node(index).rect).is_some())
            {
                shapes.push(shape(index));
            }
        }
        (!shapes.is_empty()).then(|| hash((self.tree.bundle_id(), shapes)))
    }

    /// Whether something is drawn over the middle of a leaf. Frames do not say if it is opaque.
    fn has_overlap(&self) -> bool {
        let (mut drawn, mut bars) = (Mask::new(self.bounds), Mask::new(self.bounds));
        let mut holds_leaf = vec![false; self.places.len()];
        for index in self.live().rev().filter(|&index| !self.places[index].input) {
            let (node, place, clear) = (self.node(index), self.places[index], self.clear(index));
            if place.bar.is_some() {
                if node.kind == Kind::NavigationBar && !clear.is_empty() && bars.is_painted(clear.centre()) {
                    return true;
                }
                if node.kind.is_bar()
                    && let Some(frame) = self.bar_frame(index)
                {
                    bars.paint(frame);
                    drawn.paint(frame);
                }
                continue;
            }
            let leaf = place.leaf && self.in_view(index) && !node.dismisses_popover();
            // Page dots and progress bars are drawn under other things as a matter of course.
            if leaf && !matches!(node.kind, Kind::Pages | Kind::Progress) && drawn.is_painted(clear.centre())
            {
                return true;
            }
            let holds = leaf || holds_leaf[index];
            // A field is drawn around its floating label, and hides nothing.
            if holds && !node.kind.takes_text() || self.is_opaque(index) {
                drawn.paint(node.rect.clipped(place.clip));
            }
            if let Some(parent) = node.parent {
                holds_leaf[parent] |= holds && !place.strip;
            }
        }
        false
    }

    /// Whether a node may hide what is beneath it without holding anything that speaks.
    fn is_opaque(&self, index: usize) -> bool {
        let node = self.node(index);
        let in_window = node.parent.is_some_and(|parent| self.node(parent).kind == Kind::Window);
        match node.kind {
            // Shadows and edge effects are images too, but reach past the screen.
            Kind::Image => self.share(node.rect) > LARGE && self.bounds.encloses(node.rect),
            Kind::Other => in_window && node.end > index + 2 && node.parent == Some(1),
            _ => node.scrolls(),
        }
    }

    /// Whether a leaf lies outside a plain ancestor. Frames do not say if that one clips.
    fn has_overflow(&self) -> bool {
        let mut frames: Vec<Rect> = Vec::with_capacity(self.places.len());
        for (index, (node, place)) in self.tree.nodes.iter().zip(&self.places).enumerate() {
            let frame = node.parent.map_or(self.bounds, |parent| frames[parent]);
            let exempt = place.bar.is_some() || place.in_web || place.input;
            if place.leaf && !exempt && self.is_seen(index) && frame.intersection(node.rect).is_none() {
                return true;
            }
            // A view of no size at all only groups others.
            let bounds_children =
                node.kind == Kind::Other && (node.rect.width > 0.0 || node.rect.height > 0.0);
            frames.push(if bounds_children { frame.clipped(node.rect) } else { frame });
        }
        false
    }
}
