//! Each kind of row as views.

use super::page::Context;
use super::{Font, Ink, Look, Mark, Node, Part, Target, controls, text_width, web};
use crate::geometry::Rect;
use crate::ui::{Kind, Row, Style};

const CELL_HEIGHT: f64 = 53.0;
const NOTE: Font = Font::sized(15);

/// Whether the row sits in a rounded group with its neighbours.
pub(super) fn is_cell(context: &Context, row: &Row) -> bool {
    match row.kind {
        Kind::Header
        | Kind::Text
        | Kind::Bubble { .. }
        | Kind::Spinner
        | Kind::Video
        | Kind::Carousel(_)
        | Kind::Map
        | Kind::Drawn => false,
        Kind::Button => context.style() == Style::Native,
        Kind::Link => context.style() != Style::Web,
        _ => true,
    }
}

pub(super) fn height(context: &Context, row: &Row, width: f64) -> f64 {
    let lines = |font: Font, width| font.height_of(&font.wrap(&context.values.expand(&row.label), width));
    match row.kind {
        Kind::Header if row.label.is_empty() => 30.0,
        Kind::Header => 48.0,
        Kind::Text => lines(note_font(context), width - 32.0) + 20.0,
        Kind::Bubble { .. } => lines(Font::BODY, bubble_width(width)) + 26.0,
        Kind::Wheels(_) | Kind::Video => 216.0,
        Kind::Map => 320.0,
        Kind::Carousel(_) => super::dragged::CAROUSEL_HEIGHT,
        Kind::Button | Kind::Drawn if !is_cell(context, row) => 66.0,
        _ => CELL_HEIGHT,
    }
}

fn note_font(context: &Context) -> Font {
    match context.style() {
        Style::Canvas => Font::sized(20),
        _ => NOTE.ink(Ink(0x55555aff, 0xb0b0b6ff)),
    }
}

fn bubble_width(column: f64) -> f64 {
    column * 0.72
}

pub(super) fn view(context: &Context, row: &Row, rect: Rect) -> Node {
    let label = context.values.expand(&row.label);
    let inner = rect.inset(16.0, 0.0);
    let cell = Node::new(if context.style() == Style::Native { "Cell" } else { "Other" }, rect);
    let holding = |control: Node| cell.clone().child(Node::other(rect).child(control).wrapped(1));
    let body = Target::Row(row.uid, Part::Body);
    match &row.kind {
        Kind::Header if label.is_empty() => Node::other(rect),
        Kind::Header => {
            let room = Rect { y: rect.y + 16.0, height: 28.0, ..inner };
            Node::other(rect).child(Node::text(room, &label, NOTE.bold().ink(Ink::GREY)).traits("Header"))
        }
        Kind::Text => {
            let font = note_font(context);
            let text = Node::paragraph(inner.inset(0.0, 10.0), &label, font.wrap(&label, inner.width), font);
            Node::other(rect).child(text.id(row.id.as_deref()))
        }
        Kind::Link if context.style() == Style::Web => web::link(inner, row.detail.as_deref(), &label, body),
        Kind::Button | Kind::Drawn if !is_cell(context, row) => {
            Node::other(rect).child(drawn_button(context, row, rect, &label))
        }
        Kind::Link | Kind::Button | Kind::Choice | Kind::Drawn => {
            tappable(context, row, cell, &label).control(body, &label)
        }
        Kind::Value => {
            let answer = context.values.expand(row.detail.as_deref().unwrap_or_default());
            let text =
                Node::element("StaticText", inner, &label, "StaticText").value(&answer).id(row.id.as_deref());
            let words = captions(inner, &label, Some(&answer), Ink::LABEL).map(Node::unreported);
            holding(text.with(words)).control(body, &label)
        }
        Kind::Switch => holding(controls::switch(context, row, with_icon(row, inner), &label))
            .id(row.id.as_deref())
            .with(icon(row, inner)),
        Kind::Field => holding(controls::field(context, row, inner.inset(0.0, 9.0))),
        Kind::Slider => holding(controls::slider(context, row, inner.inset(0.0, 10.0), &label)),
        Kind::Stepper(..) => holding(controls::stepper(context, row, inner, &label)),
        Kind::Segments(options) => holding(controls::segments(context, row, inner.inset(0.0, 10.0), options)),
        Kind::Wheels(wheels) => cell.child(controls::picker(context, row, inner, wheels)),
        Kind::Bubble { mine } => cell.control(body, &label).child(bubble(rect, &label, *mine)),
        Kind::Carousel(cards) | Kind::Menu(cards) => context.carousel(row, rect, cards),
        Kind::Spinner => Node::other(rect).child(spinner(rect)),
        Kind::Video => {
            let video =
                Node::element("Other", rect.inset(0.0, 8.0), &label, "StartsMediaSession").look(Look::Video);
            Node::other(rect).child(video.id(row.id.as_deref()).control(body, &label))
        }
        Kind::Map => Node::other(rect)
            .child(controls::map(context, row, rect.inset(0.0, 8.0), &label).control(body, &label)),
    }
}

pub(super) fn spinner(room: Rect) -> Node {
    Node::element("ActivityIndicator", room.centred(20.0, 20.0), "In progress", "")
        .value("1")
        .look(Look::Spinner)
}

fn with_icon(row: &Row, inner: Rect) -> Rect {
    let indent = if row.icon.is_some() { 42.0 } else { 0.0 };
    inner.leading(indent, inner.width - indent, inner.height)
}

fn icon(row: &Row, inner: Rect) -> Option<Node> {
    let rect = inner.leading(0.0, 30.0, 30.0);
    let glyph = Node::shape(rect.inset(8.0, 8.0), Ink::WHITE, 7).child(Node::shape(
        rect.inset(11.0, 11.0),
        Ink::rgb(row.icon?),
        4,
    ));
    Some(Node::new("Image", rect).traits("Image").fill(Ink::rgb(row.icon?), 8).child(glyph))
}

/// A title, and a grey detail in the room that it leaves.
fn captions(room: Rect, title: &str, detail: Option<&str>, ink: Ink) -> impl Iterator<Item = Node> {
    let title = Node::text(room, title, Font::BODY.ink(ink)).merged();
    let rest = room.trailing(0.0, (room.width - title.rect.width - 12.0).max(24.0), room.height);
    let detail = detail.map(|detail| Node::text(rest, detail, Font::BODY.ink(Ink::GREY).trailing()).merged());
    std::iter::once(title).chain(detail)
}

/// A cell that is one button, as SwiftUI reports it: its texts joined, with each of them inside.
fn tappable(context: &Context, row: &Row, cell: Node, label: &str) -> Node {
    let (rect, inner) = (cell.rect, cell.rect.inset(16.0, 0.0));
    let detail =
        row.detail.as_ref().map(|detail| context.values.expand(detail)).filter(|detail| !detail.is_empty());
    let spoken = detail.as_ref().map_or_else(|| label.to_owned(), |detail| format!("{label}, {detail}"));
    let ticked = row.kind == Kind::Choice && context.values.text(&row.key) == label;
    let accessory = match row.kind {
        Kind::Link => Some(("chevron.forward", Mark::Forward, Ink::FAINT, 12.0)),
        _ => ticked.then_some(("checkmark", Mark::Tick, Ink::BLUE, 16.0)),
    };
    let accessory = accessory.map(|(id, mark, ink, size)| {
        Node::new("Image", inner.trailing(0.0, size, size))
            .id(Some(id))
            .traits("Image")
            .look(Look::Mark(mark, ink))
    });
    let ink = if row.kind == Kind::Button { context.tint(row) } else { Ink::LABEL };
    let room = with_icon(row, Rect { width: inner.width - 20.0, ..inner });
    let kind = if context.style() == Style::Native { "Button" } else { "Other" };
    let button =
        Node::element(kind, rect, &spoken, "StaticText, Button").id(row.id.as_deref()).selected(ticked);
    let button =
        button.with(icon(row, inner)).with(captions(room, label, detail.as_deref(), ink)).with(accessory);
    cell.child(button.wrapped(2))
}

/// A button that the app draws itself, typed `Other`.
fn drawn_button(context: &Context, row: &Row, rect: Rect, label: &str) -> Node {
    let rect = rect.inset(0.0, 8.0);
    let (fill, font) = match context.style() {
        Style::Canvas => (Ink::CELL, Font::sized(20)),
        _ => (context.tint(row), Font::BODY.bold().ink(Ink::WHITE)),
    };
    let button =
        if row.kind == Kind::Drawn { Node::other(rect) } else { Node::element("Other", rect, label, "") };
    let button = button.id(row.id.as_deref()).fill(fill, 14).control(Target::Row(row.uid, Part::Body), label);
    button.child(Node::words(rect.inset(12.0, 0.0), label, font.centred()))
}

fn bubble(row: Rect, text: &str, mine: bool) -> Node {
    let lines = Font::BODY.wrap(text, bubble_width(row.width));
    let width = lines
        .lines()
        .map(|line| text_width(line, 17))
        .fold(0.0, f64::max)
        .min(bubble_width(row.width))
        .ceil()
        + 28.0;
    let (rect, fill, ink) = match mine {
        true => (row.trailing(0.0, width, row.height - 8.0), Ink::BLUE, Ink::WHITE),
        false => (row.leading(0.0, width, row.height - 8.0), Ink::WELL, Ink::LABEL),
    };
    Node::other(rect).fill(fill, 19).child(Node::paragraph(
        rect.inset(14.0, 9.0),
        text,
        lines,
        Font::BODY.ink(ink),
    ))
}
