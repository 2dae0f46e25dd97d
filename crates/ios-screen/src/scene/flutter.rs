//! Gives Flutter's trees the shape that UIKit's have.
//!
//! Flutter reports a widget that holds others as a screen-sized group, whose first child is the widget itself
//! and whose later children are what it holds.

use super::layers::Held;
use super::{Mask, Scene, Status};
use crate::text::fold;
use crate::tree::{Flutter, Kind, Node};
use crate::{DialogKind, Rect, Tree};

/// What Flutter calls the backdrop of a dialog, a menu and a sheet. In other languages its depth tells.
const BARRIERS: [&str; 3] = ["dismiss", "dismiss menu", "scrim"];
/// How many groups lie above a page, at the least.
const PAGE_DEPTH: usize = 2;
const SMALLEST_TILE: f64 = 32.0;
/// The length given to a row that Flutter reports with no size.
const ROW: f64 = 44.0;

pub(super) fn restore(tree: &mut Tree, screen: Rect) {
    let mut index = 0;
    while index < tree.nodes.len() {
        let is_root = is_group(tree, index, screen) && {
            let head = &tree.nodes[index + 1];
            opens_a_view(tree, index, screen)
                || is_list(tree, index, screen)
                || is_barrier(head, PAGE_DEPTH, screen)
        };
        if is_root {
            restore_view(tree, index, screen);
        }
        index = if is_root { tree.nodes[index].end } else { index + 1 };
    }
    distrust_flags(tree, screen);
}

/// The device calls many of Flutter's rows and pictures hidden. That is believed only of what something lies over.
fn distrust_flags(tree: &mut Tree, screen: Rect) {
    let is_veiled = |node: &Node| node.flutter == Some(Flutter::Veil) && node.visible == Some(true);
    let shows = |node: &Node| node.flutter.is_some() && node.visible != Some(false);
    if tree.nodes.iter().any(is_veiled) || !tree.nodes.iter().any(shows) {
        return;
    }
    let (mut drawn, mut holds_seen) = (Mask::new(screen), vec![false; tree.nodes.len()]);
    for (index, node) in tree.nodes.iter_mut().enumerate().rev() {
        let is_seen = node.visible == Some(true);
        if node.flutter.is_some() && !is_seen && (holds_seen[index] || !drawn.is_painted(node.rect.centre()))
        {
            node.visible = None;
        }
        if is_seen && (node.flutter.is_none() || node.rect != screen) {
            drawn.paint(node.rect);
        }
        if let Some(parent) = node.parent {
            holds_seen[parent] |= is_seen || holds_seen[index];
        }
    }
}

fn is_group(tree: &Tree, index: usize, screen: Rect) -> bool {
    let node = &tree.nodes[index];
    is_blank(node) && node.rect == screen && node.end > index + 2 && tree.nodes[index + 1].end == index + 2
}

fn is_blank(node: &Node) -> bool {
    node.kind == Kind::Other && node.label.is_empty() && node.id.is_empty()
}

fn holds_only_groups(tree: &Tree, group: usize, screen: Rect) -> bool {
    tree.children(group).all(|child| tree.nodes[child].end == child + 1 || is_group(tree, child, screen))
}

/// UIKit also puts a background before a page, but not at every level.
fn opens_a_view(tree: &Tree, root: usize, screen: Rect) -> bool {
    let is_level = |group: usize| {
        group < tree.nodes[root].end
            && is_group(tree, group, screen)
            && holds_only_groups(tree, group, screen)
    };
    is_level(root)
        && is_blank(&tree.nodes[root + 1])
        && is_level(root + 2)
        && tree.nodes[root + 3].rect.y == screen.y
        && tree.children(root + 2).any(|page| is_level(page) && tree.nodes[page + 1].kind == Kind::Other)
}

/// Whether a group is a scroll view and its rows. UIKit's empty list has bars and buttons around it.
fn is_list(tree: &Tree, group: usize, screen: Rect) -> bool {
    let list = &tree.nodes[group + 1];
    let is_inside =
        |node: &Node| node.rect.is_empty() || node.rect == screen || list.rect.encloses(node.rect);
    list.kind == Kind::ScrollView
        && holds_only_groups(tree, group, screen)
        && tree.nodes[tree.subtree(group)].iter().all(is_inside)
}

fn is_barrier(head: &Node, depth: usize, screen: Rect) -> bool {
    let is_named = BARRIERS.contains(&fold(&head.label).as_str());
    Rect { height: screen.height, ..head.rect } == screen
        && (is_named || depth < PAGE_DEPTH && !head.label.is_empty())
}

fn restore_view(tree: &mut Tree, root: usize, screen: Rect) {
    let (mut groups, mut scrollers) = (vec![(root, 0)], Vec::new());
    while let Some((group, depth)) = groups.pop() {
        let (head, end) = (group + 1, tree.nodes[group].end);
        let held: Vec<usize> = tree.children(group).skip(1).collect();
        for &child in &held {
            if is_group(tree, child, screen) {
                groups.push((child, depth + 1));
            } else if tree.nodes[child].end == child + 1 {
                let is_behind = child + 1 < end && is_barrier(&tree.nodes[child], depth, screen);
                classify(&mut tree.nodes[child], is_behind, screen);
            }
        }
        tree.nodes[group].flutter = Some(Flutter::Widget);
        if !tree.nodes[head].scrolls() && is_barrier(&tree.nodes[head], depth, screen) {
            tree.nodes[head].flutter = Some(Flutter::Barrier);
            continue;
        }
        (tree.nodes[head].flutter, tree.nodes[head].end) = (Some(Flutter::Widget), end);
        tree.nodes[group].rect = tree.nodes[head].rect;
        held.iter().for_each(|&child| tree.nodes[child].parent = Some(head));
        if tree.nodes[head].scrolls() {
            scrollers.push(head);
        }
    }
    // Inner ones first, so that each places its own rows.
    for scroller in scrollers.into_iter().rev() {
        rescale(tree, scroller);
        place_hidden_rows(tree, scroller);
    }
}

/// Flutter leaves out what has nothing to say or do, so a nameless box is there to be tapped.
/// One as wide as the screen may be only an empty header.
fn classify(node: &mut Node, is_barrier: bool, screen: Rect) {
    let Rect { y, width, height, .. } = node.rect;
    let is_tile = width.min(height) >= SMALLEST_TILE
        && (width < screen.width * 0.85 || y > screen.y && (ROW..screen.height / 2.0).contains(&height));
    if is_blank(node) && (is_tile || node.rect.is_empty()) {
        node.kind = Kind::Cell;
    }
    node.flutter = Some(match node.kind {
        _ if is_barrier => Flutter::Barrier,
        _ if is_blank(node) && node.rect == screen => Flutter::Veil,
        Kind::Image if is_tile => Flutter::Icon,
        _ => Flutter::Widget,
    });
}

/// A list's content can lose its place, and be reported from the list's own corner, divided by the screen's scale.
/// It is then outside the list, and centred in a third or a half of its width.
fn rescale(tree: &mut Tree, scroller: usize) {
    let (frame, rows) = (tree.nodes[scroller].rect, scroller + 1..tree.nodes[scroller].end);
    let rects = tree.children(scroller).map(|row| tree.nodes[row].rect).filter(|rect| !rect.is_empty());
    let Some(content) = rects.reduce(|a, b| a.union(b)).filter(|content| content.y < frame.y) else { return };
    let fits = |scale: &f64| ((content.x + content.right()) * scale - frame.width).abs() <= 2.0 * scale;
    let Some(scale) = [3.0, 2.0].into_iter().find(fits) else { return };
    for node in tree.nodes[rows].iter_mut().filter(|node| !node.rect.is_empty()) {
        let Rect { x, y, width, height } = node.rect;
        node.rect = Rect::new(frame.x + x * scale, frame.y + y * scale, width * scale, height * scale);
        // The device judged the wrong place.
        node.visible = None;
    }
}

/// Rows out of view have no size. They are lined up past the end of the list that they come at.
fn place_hidden_rows(tree: &mut Tree, scroller: usize) {
    let (frame, rows) = (tree.nodes[scroller].rect, scroller + 1..tree.nodes[scroller].end);
    let rows: Vec<usize> =
        rows.filter(|&row| tree.nodes[row].speaks() || tree.nodes[row].kind == Kind::Cell).collect();
    let is_sized = |row: &usize| !tree.nodes[*row].rect.is_empty();
    let (Some(first), Some(last)) = (rows.iter().position(is_sized), rows.iter().rposition(is_sized)) else {
        return;
    };
    let (start, end) = (tree.nodes[rows[first]].rect, tree.nodes[rows[last]].rect);
    let spans = |row: Rect| row.width > frame.width / 2.0;
    let is_sideways =
        start.vertical_gap(end) < 0.0 && frame.width > frame.height && !(spans(start) && spans(end));
    let before = rows[..first].iter().rev().zip(1..).map(|(row, step)| (row, step, false));
    let after = rows[last + 1..].iter().zip(1..).map(|(row, step)| (row, step, true));
    for (&row, step, is_after) in before.chain(after) {
        let past = |onwards: bool, from: f64, to: f64| {
            if onwards { to + ROW * f64::from(step - 1) } else { from - ROW * f64::from(step) }
        };
        tree.nodes[row].rect = if is_sideways {
            Rect { x: past(is_after == (start.x <= end.x), frame.x, frame.right()), width: ROW, ..frame }
        } else {
            Rect { y: past(is_after, frame.y, frame.bottom()), height: ROW, ..frame }
        };
    }
}

impl Scene {
    /// A barrier makes a dialog of what follows it in its group.
    pub(super) fn cover_with_barrier(&mut self, held: &[Held]) {
        let is_up = |&index: &usize| {
            self.node(index).flutter == Some(Flutter::Barrier) && held[index + 1].onwards.seen
        };
        let Some(barrier) = self.live().rfind(is_up) else { return };
        for index in 0..barrier {
            if self.node(index).end <= barrier {
                self.doubt |= self.is_live(index) && self.places[index].leaf;
                self.mark(index..index + 1, Status::Covered);
            }
        }
        self.dialog = self.node(barrier).parent.map(|group| (group, DialogKind::Custom));
    }
}
