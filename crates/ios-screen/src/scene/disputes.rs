//! Where the device's flags and the frames plainly disagree, neither proves anything.

use super::doubt::LARGE;
use super::{Mask, Scene, Status};
use crate::tree::Kind;

impl Scene {
    /// A covered web view is flagged hidden, and all that it holds visible.
    pub(super) fn hide_contents_of_hidden_web_views(&mut self) {
        let mut index = 0;
        while let Some(node) = self.tree.nodes.get(index) {
            let (is_web, is_hidden, end) =
                (node.kind == Kind::WebView, node.visible == Some(false), node.end);
            if is_web && is_hidden {
                self.tree.nodes[index..end].iter_mut().for_each(|inner| inner.visible = Some(false));
            }
            index = if is_web { end } else { index + 1 };
        }
    }

    /// Marks what is flagged hidden, though it is in plain view and nothing lies over it. It may have faded out.
    pub(super) fn dispute_flags(&mut self) {
        if !self.tree.has_visibility() {
            return;
        }
        let (frames, is_clear) = (self.enclosing_frames(), self.views_seen_through());
        let mut drawn = Mask::new(self.bounds);
        for bar in self.live().filter(|&index| self.node(index).kind.is_bar() && self.is_seen(index)) {
            self.bar_frame(bar).into_iter().for_each(|frame| drawn.paint(frame));
        }
        for index in (0..self.places.len()).rev() {
            let (node, place) = (self.node(index), self.places[index]);
            let middle = node.rect.centre();
            if node.visible == Some(false) {
                let in_cell = place.cell.is_none_or(|cell| self.node(cell).rect.contains(middle));
                self.places[index].disputed = matches!(place.status, Status::Live | Status::Denied)
                    && (place.leaf || node.end == index + 1)
                    && place.window.contains(middle)
                    && frames[index].contains(middle)
                    && in_cell
                    && self.in_view(index)
                    && !drawn.is_painted(middle);
            } else if self.is_live(index) && !is_clear[index] && !self.only_groups(index) {
                drawn.paint(self.clear(index));
            }
        }
    }

    /// For each node, whether it is large and the device sees something beneath it.
    fn views_seen_through(&self) -> Vec<bool> {
        let mut seen = Mask::new(self.bounds);
        let is_clear = |index: usize| {
            let is_clear = self.share(self.node(index).rect) > LARGE && seen.touches(self.clear(index));
            if self.places[index].leaf && self.places[index].bar.is_none() && self.is_seen(index) {
                seen.paint_at(self.clear(index).centre());
            }
            is_clear
        };
        (0..self.places.len()).map(is_clear).collect()
    }
}
