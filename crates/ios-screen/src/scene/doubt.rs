//! Finds what only the device can settle: frames that overlap, and frames that may be clipped.

use super::layers::{FILLS, Held};
use super::{Mask, Scene};
use crate::geometry::around;
use crate::tree::{Flutter, Kind};
use crate::{Rect, hash};

/// The share of the screen from which a view with nothing to say may be a cover.
pub(super) const LARGE: f64 = 0.25;
const SMALLEST_PLAYER: f64 = 0.2;

impl Scene {
    pub(super) fn has_conflict(&self) -> bool {
        let is_veiled = self.live().any(|index| self.node(index).flutter == Some(Flutter::Veil));
        is_veiled || self.has_overlap() || self.has_overflow() || self.has_controls_that_may_fade()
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
                && node.flutter.is_none()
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
            let leaf = place.leaf && self.in_view(index) && !node.is_backdrop();
            // Page dots and progress bars are drawn under other things as a matter of course.
            if leaf && !matches!(node.kind, Kind::Pages | Kind::Progress) && drawn.is_painted(clear.centre())
            {
                return true;
            }
            let holds = leaf || holds_leaf[index];
            // A field is drawn around its floating label, and hides nothing.
            if !self.only_groups(index) && (holds && !node.kind.takes_text() || self.is_opaque(index)) {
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

    /// Flutter's screen-sized views draw nothing.
    pub(super) fn only_groups(&self, index: usize) -> bool {
        self.node(index).flutter.is_some() && self.share(self.node(index).rect) >= FILLS
    }

    /// Whether a leaf lies outside a plain ancestor. Frames do not say if that one clips.
    fn has_overflow(&self) -> bool {
        self.enclosing_frames().iter().enumerate().any(|(index, frame)| {
            let (node, place) = (self.node(index), self.places[index]);
            let exempt = place.bar.is_some() || place.in_web || place.input || node.flutter.is_some();
            place.leaf && !exempt && self.is_seen(index) && frame.intersection(node.rect).is_none()
        })
    }

    /// For each node, what is left of the screen if all its plain ancestors clip.
    pub(super) fn enclosing_frames(&self) -> Vec<Rect> {
        let mut frames: Vec<Rect> = Vec::with_capacity(self.places.len());
        for node in &self.tree.nodes {
            frames.push(node.parent.map_or(self.bounds, |parent| {
                // A view of no size at all only groups others.
                let Rect { width, height, .. } = self.node(parent).rect;
                let may_clip = self.node(parent).kind == Kind::Other && (width > 0.0 || height > 0.0);
                if may_clip { frames[parent].clipped(self.node(parent).rect) } else { frames[parent] }
            }));
        }
        frames
    }

    /// Whether a button floats over a large, named view with nothing in it. A player fades those, and keeps them in the tree.
    pub(crate) fn has_controls_that_may_fade(&self) -> bool {
        let mut surfaces = Mask::new(self.bounds);
        self.live().filter(|&index| !self.places[index].input && self.in_view(index)).any(|index| {
            let node = self.node(index);
            let is_named = !(node.id.is_empty() && node.label.is_empty());
            if node.kind == Kind::Other
                && is_named
                && node.end == index + 1
                && node.flutter.is_none()
                && !node.is_backdrop()
                && self.share(node.rect) > SMALLEST_PLAYER
            {
                surfaces.paint(self.clear(index));
            }
            node.kind == Kind::Button
                && self.places[index].bar.is_none()
                && surfaces.is_painted(self.clear(index).centre())
        })
    }
}
