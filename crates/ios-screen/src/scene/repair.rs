//! Mends frames that the device is known to report wrongly.

use crate::tree::{Kind, Node};
use crate::{Rect, Tree};

/// Mends the tree's frames, and says whether any on the screen were past trusting.
pub(super) fn frames(tree: &mut Tree, screen: Rect) -> bool {
    let remote = rebase_remote_views(tree);
    let stale = pin_to_cells(tree, screen);
    remote || stale
}

/// A view from another process, such as a share sheet, reports frames from its own corner.
fn rebase_remote_views(tree: &mut Tree) -> bool {
    let mut any = false;
    let mut index = 1;
    while let Some(node) = tree.nodes.get(index) {
        let (inner, outer) = (node.rect, node.parent.map_or(node.rect, |parent| tree.nodes[parent].rect));
        let restarts = inner == Rect::new(0.0, 0.0, outer.width, outer.height) && outer.y > 0.0;
        // A web view has such a node too, but its contents have true frames. A cell's are mended later.
        if matches!(node.kind, Kind::WebView | Kind::Cell) {
            index = node.end;
        } else if restarts && !inner.is_empty() {
            let view = tree.subtree(index);
            index = view.end;
            let view = &mut tree.nodes[view];
            if is_out_of_place(view, outer) {
                any = true;
                for node in view {
                    node.rect.x += outer.x;
                    node.rect.y += outer.y;
                }
            }
        } else {
            index += 1;
        }
    }
    any
}

/// Whether more of a view's nodes fit its frame at the origin than where it is. What scrolls may be anywhere.
fn is_out_of_place(view: &[Node], outer: Rect) -> bool {
    let (inner, mut votes, mut scrolls_until) = (view[0].rect, [0, 0], 0);
    let first = view[0].end - view.len();
    for (node, index) in view.iter().zip(first..) {
        if !node.rect.is_empty() && node.rect != inner {
            let vote = i32::from(inner.encloses(node.rect)) - i32::from(outer.encloses(node.rect));
            votes[usize::from(index < scrolls_until)] += vote;
        }
        if node.scrolls() {
            scrolls_until = scrolls_until.max(node.end);
        }
    }
    view.iter().any(Node::speaks) && votes > [0, 0]
}

/// The contents of a row that is off the screen keep old frames, or have none. They are given the row's own.
fn pin_to_cells(tree: &mut Tree, screen: Rect) -> bool {
    let mut doubt = false;
    let mut cells: Vec<Option<Rect>> = Vec::with_capacity(tree.nodes.len());
    for node in &mut tree.nodes {
        let cell = node.parent.and_then(|parent| cells[parent]);
        let counts = !node.rect.is_empty() || node.speaks();
        if let Some(cell) = cell.filter(|cell| counts && cell.intersection(node.rect).is_none()) {
            let on_screen = |rect: Rect| screen.intersection(rect).is_some();
            if !cell.is_empty() && !on_screen(cell) {
                node.rect = cell;
            } else {
                // Swipe actions lie beside their row, at its height.
                doubt |= node.speaks() && on_screen(node.rect) && cell.vertical_gap(node.rect) >= 0.0;
            }
        }
        cells.push(match node.kind {
            Kind::Cell => Some(node.rect),
            _ if node.scrolls() && screen.intersection(node.rect).is_some() => None,
            _ => cell,
        });
    }
    doubt
}
