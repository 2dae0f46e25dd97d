//! A page's scrolling list. Only rows near the screen exist.

use super::page::Context;
use super::{Font, Ink, ListState, Look, Node, Part, Target, cells};
use crate::geometry::Rect;
use crate::ui::{Row, Style};

/// How far beyond the screen a table keeps its cells.
const NEAR: f64 = 120.0;
const DELETE_WIDTH: f64 = 84.0;

/// `window` is the part of `frame` between the bars, and the keyboard has `covered` points of it.
pub(super) fn view(context: &Context, frame: Rect, window: Rect, covered: f64) -> (Node, ListState) {
    let (now, visit) = (context.device.clock.now, context.visit);
    let loading = now < visit.loading.until;
    let (column, layout) = (context.column(window), context.layout());
    let slots = if loading { &[] } else { &layout.list[..] };
    let content = slots.last().map_or(0.0, |slot| slot.bottom) + 52.0;
    let furthest = (content + covered - window.height).max(0.0);
    let offset = visit.scroll.at(now).min(furthest).round();

    let kind = if context.style() == Style::Native { "Table" } else { "ScrollView" };
    let mut list = Node::new(kind, frame).clipped(window).takes(Target::List);
    let origin = window.y + 18.0 - offset;
    let first = slots.partition_point(|slot| origin + slot.bottom <= frame.y - NEAR);
    let end = slots.partition_point(|slot| origin + slot.top < frame.bottom() + NEAR);
    let joins =
        |index: usize| slots.get(index).is_some_and(|slot| cells::is_cell(context, context.row(slot.row)));
    for (slot, index) in slots[first..end].iter().zip(first..) {
        let rect = Rect { y: origin + slot.top, height: slot.bottom - slot.top, ..column };
        let is_inverted = context.app.pages[visit.page].habits.is_inverted;
        let rect =
            if is_inverted { Rect { y: window.y + window.bottom() - rect.bottom(), ..rect } } else { rect };
        let view =
            row_view(context, context.row(slot.row), rect, joins(index.wrapping_sub(1)), joins(index + 1));
        let is_off_screen = rect.intersection(frame).is_empty();
        list.children.push(if is_off_screen { left_stale(view, window) } else { view });
    }
    if loading && visit.loading.spinner {
        list.children.push(cells::spinner(window));
    }
    if furthest > 0.0 && context.style() == Style::Native {
        list.children.push(scroll_bar(window, content, offset / furthest));
    }
    (list, ListState { offset, furthest })
}

fn row_view(context: &Context, row: &Row, rect: Rect, joins_above: bool, joins_below: bool) -> Node {
    let revealed = context.visit.revealed.filter(|(uid, _)| *uid == row.uid);
    let slide = revealed
        .map_or(0.0, |(_, motion)| (DELETE_WIDTH * motion.progress(context.device.clock.now)).round());
    let mut view = cells::view(context, row, rect.offset(-slide, 0.0)).identity(context.identity(row));
    if cells::is_cell(context, row) {
        let radius = |joins| if joins { 0 } else { 24 };
        view = view.look(Look::Fill(Ink::CELL, radius(joins_above), radius(joins_below)));
        let indent = if row.icon.is_some() { 58.0 } else { 16.0 };
        let line = Rect::new(view.rect.x + indent, rect.bottom() - 1.0, rect.width - indent - 16.0, 1.0);
        view = view.with(joins_below.then(|| Node::other(line).fill(Ink::WELL, 0)));
    }
    if !row.is_enabled(context.values) {
        view.each_mut(&|node| node.disabled = true);
    }
    let is_faded = row.faded_if.as_ref().is_some_and(|faded| context.values.holds(faded, &row.label));
    if is_faded {
        view.each_mut(&|node| (node.look, node.target) = (None, None));
    }
    if is_faded || row.is_flagged_hidden {
        view.each_mut(&|node| node.is_flagged_hidden = true);
    }
    if revealed.is_some() {
        let rect = rect.trailing(slide - DELETE_WIDTH, DELETE_WIDTH - 8.0, rect.height - 8.0);
        let words = Node::words(rect, "Delete", Font::sized(15).ink(Ink::WHITE).centred());
        view = view.child(
            Node::button(rect, "Delete", Target::Row(row.uid, Part::Delete)).fill(Ink::RED, 20).child(words),
        );
    }
    view
}

/// The contents of a cell that is off the screen keep rects from where it last was.
fn left_stale(mut cell: Node, window: Rect) -> Node {
    if cell.kind != "Cell" {
        return cell;
    }
    let shift = window.y - cell.rect.y;
    cell.children.iter_mut().for_each(|child| child.each_mut(&|node| node.rect.y += shift));
    cell.clipped(Rect::default())
}

fn scroll_bar(window: Rect, content: f64, position: f64) -> Node {
    let pages = (content / window.height).ceil();
    let label = format!("Vertical scroll bar, {pages} page{}", if pages == 1.0 { "" } else { "s" });
    let bar = Node::other(window.trailing(3.0, 30.0, window.height)).label(&label).traits("Adjustable");
    bar.value(&format!("{:.0}%", position.max(0.0) * 100.0))
}
