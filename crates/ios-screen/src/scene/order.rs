//! Reading order: each container is read whole, and its children top to bottom, then along each line.

use super::Scene;
use crate::Rect;
use crate::geometry::around;
use crate::tree::{Flutter, Kind};

impl Scene {
    /// The live nodes that are or hold something, each before its children.
    pub(crate) fn reading_order(&self) -> Vec<usize> {
        let extents = self.extents();
        let (mut order, mut pending, mut children) = (Vec::new(), vec![0], Vec::new());
        while let Some(index) = pending.pop() {
            if self.is_live(index) {
                order.push(index);
            }
            children.extend(self.tree.children(index).filter_map(|child| Some((child, extents[child]?))));
            sort_into_lines(&mut children, self.mirrored);
            pending.extend(children.drain(..).rev().map(|(child, _)| child));
        }
        order
    }

    /// The frame around what each node shows. A wrapper's own frame is often the whole screen.
    fn extents(&self) -> Vec<Option<Rect>> {
        let mut extents: Vec<Option<Rect>> = vec![None; self.places.len()];
        for (index, node) in self.tree.nodes.iter().enumerate().rev() {
            let inner = extents[index];
            let is_tile = node.kind == Kind::Cell || node.flutter == Some(Flutter::Icon);
            let named = !node.id.is_empty() || !node.label.is_empty() || is_tile || node.speaks();
            let own = Some(node.rect).filter(|rect| named && self.is_live(index) && !rect.is_empty());
            extents[index] = match node.kind {
                _ if node.scrolls() && inner.is_some() => {
                    inner.and_then(|inner| inner.intersection(self.places[index].window)).or(Some(node.rect))
                }
                Kind::Cell => own.or(inner),
                _ => inner.or(own),
            };
            if let Some(parent) = node.parent {
                extents[parent] = around(extents[parent], extents[index]);
            }
        }
        extents
    }
}

pub(crate) fn sort_into_lines<T>(items: &mut [(T, Rect)], mirrored: bool) {
    items.sort_by(|(_, a), (_, b)| a.y.total_cmp(&b.y));
    for line in items.chunk_by_mut(|(_, a), (_, b)| side_by_side(*a, *b)) {
        line.sort_by(
            |(_, a), (_, b)| if mirrored { b.right().total_cmp(&a.right()) } else { a.x.total_cmp(&b.x) },
        );
    }
}

fn side_by_side(a: Rect, b: Rect) -> bool {
    let shared = a.clipped(b);
    shared.height > a.height.min(b.height) / 2.0 && shared.width < a.width.min(b.width) / 2.0
}
