//! The bars that stay put over a web page. All of a page is flagged visible, and its tree is not in
//! drawing order, so a bar is known by standing at an edge, out of the order in which the page flows.

use std::ops::Range;

use super::Scene;
use super::covers::{PAGE, SEAM};
use super::layers::Held;
use crate::Rect;
use crate::tree::Kind;

/// Each is tried against every text and control of its page.
const MAX_CANDIDATES: usize = 64;
/// The shares of a page's window that a header and a bottom panel may take.
const TALLEST_HEADER: f64 = 0.3;
const TALLEST_PANEL: f64 = 0.55;
/// A safe area or another bar may keep one off its edge by this share of the window.
const EDGE_GAP: f64 = 0.17;

pub(super) struct WebBar {
    pub node: usize,
    /// The nodes that pass under it.
    pub over: Range<usize>,
}

/// A page's texts and controls, in tree order.
struct Flow {
    leaves: Vec<(usize, Rect)>,
    /// The web view's frame on the screen.
    frame: Rect,
    /// The position in `leaves` of the last that is scrolled out of the frame, and so surely moves with the page.
    last_out: Option<usize>,
    /// The position from which they are drawn over the page, as a dialog's are.
    end: usize,
}

impl Scene {
    pub(super) fn web_bars(&self, held: &[Held]) -> Vec<WebBar> {
        let is_outermost = |&index: &usize| {
            self.places[index].in_web && self.node(index).parent.is_none_or(|up| !self.places[up].in_web)
        };
        self.live().filter(is_outermost).flat_map(|web| self.bars_of(web, held)).collect()
    }

    fn bars_of(&self, web: usize, held: &[Held]) -> Vec<WebBar> {
        let flow = self.flow(web);
        let groups = self.tree.subtree(web).filter(|&index| self.is_live(index) && held[index].own.seen);
        let at_edges = groups.filter_map(|index| Some((index, self.is_at_top(index, web)?)));
        let mut bars: Vec<WebBar> = Vec::new();
        for (index, at_top) in at_edges.take(MAX_CANDIDATES) {
            let node = self.node(index);
            let is_in_or_under = |bar: &WebBar| {
                let front = self.node(bar.node);
                index < front.end
                    || index < bar.over.end && front.rect.grown(-SEAM).intersection(node.rect).is_some()
            };
            if !bars.iter().any(is_in_or_under)
                && let Some(end) = flow.passes_under(index..node.end, node.rect, at_top)
            {
                bars.push(WebBar { node: index, over: web..end });
            }
        }
        bars
    }

    /// Which edge of a web view a short, wide group is at, if either.
    fn is_at_top(&self, index: usize, web: usize) -> Option<bool> {
        let (node, window) = (self.node(index), self.places[web].window);
        let rect = node.rect.intersection(window)?;
        let is_group = node.kind == Kind::Other || node.kind.is_bar() || node.kind.is_dialog();
        if !is_group || self.places[index].leaf || rect.width < window.width * 0.85 {
            return None;
        }
        let fits = |gap: f64, tallest: f64| {
            gap <= window.height * EDGE_GAP && node.rect.height <= window.height * tallest
        };
        let at_top = fits(rect.y - window.y, TALLEST_HEADER);
        (at_top || fits(window.bottom() - rect.bottom(), TALLEST_PANEL)).then_some(at_top)
    }

    fn flow(&self, web: usize) -> Flow {
        let frame = self.places[web].clip;
        let (mut leaves, mut last_out, mut in_overlay) = (Vec::<(usize, Rect)>::new(), None, false);
        for index in self.tree.subtree(web).filter(|&index| self.is_live(index)) {
            let rect = self.node(index).rect;
            // A dialog that comes after the page may scroll too.
            let is_past_page = leaves.last().is_some_and(|(_, last)| last.y > rect.y + frame.height / 2.0);
            in_overlay |=
                is_past_page && last_out.is_some() && frame.encloses(rect) && self.share(rect) >= PAGE;
            if self.places[index].leaf && rect.x < frame.right() && rect.right() > frame.x {
                if !in_overlay && frame.vertical_gap(rect) >= 0.0 {
                    last_out = Some(leaves.len());
                }
                leaves.push((index, rect));
            }
        }
        let turns_back = |&at: &usize| {
            let (before, next) = (leaves[at - 1].1, leaves[at].1);
            before.y >= frame.bottom() || before.y - next.y > frame.height / 2.0
        };
        let end = (last_out.unwrap_or(0) + 1..leaves.len()).find(turns_back).unwrap_or(leaves.len());
        Flow { leaves, frame, last_out, end }
    }
}

impl Flow {
    /// If the page passes under a group, the node before which that holds.
    fn passes_under(&self, group: Range<usize>, rect: Rect, at_top: bool) -> Option<usize> {
        let position = |node: usize| self.leaves.partition_point(|&(leaf, _)| leaf < node);
        let (first, next) = (position(group.start), position(group.end));
        let follows_page = self.last_out.map_or(!at_top, |out| out < first);

        // In the flow, what comes later is lower down.
        let later = self.leaves.get(next..self.end).filter(|_| !follows_page).unwrap_or_default();
        let line = if at_top { rect.bottom() } else { rect.y };
        if later.iter().any(|(_, leaf)| leaf.y < line - SEAM) {
            return later.last().map(|&(leaf, _)| leaf + 1);
        }

        // And what comes earlier is higher up.
        let is_lower = |(_, leaf): &(usize, Rect)| {
            if at_top { leaf.y >= rect.bottom() } else { leaf.bottom() > rect.y + SEAM }
        };
        let is_displaced = match &self.leaves[..first] {
            earlier if follows_page => earlier[self.last_out.unwrap_or(0)..].iter().any(is_lower),
            earlier => !at_top && earlier.last().is_some_and(|(_, leaf)| leaf.y >= self.frame.bottom()),
        };
        is_displaced.then_some(group.start)
    }
}
