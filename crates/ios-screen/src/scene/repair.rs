//! Mends frames that the device is known to report wrongly.

use crate::tree::Kind;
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
            if view.iter().any(|node| node.speaks() && !node.rect.is_empty() && node.rect.y < outer.y) {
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

/// The contents of a row that has scrolled away keep old frames. They are given the row's own.
fn pin_to_cells(tree: &mut Tree, screen: Rect) -> bool {
    let mut doubt = false;
    let mut cells: Vec<Option<Rect>> = Vec::with_capacity(tree.nodes.len());
    for node in &mut tree.nodes {
        let cell = node.parent.and_then(|parent| cells[parent]);
        if let Some(cell) =
            cell.filter(|cell| !node.rect.is_empty() && cell.intersection(node.rect).is_none())
        {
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
