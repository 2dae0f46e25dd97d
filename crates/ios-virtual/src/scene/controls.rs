//! Compound controls, reported as their parts.

use super::page::Context;
use super::{Font, Ink, Look, Mark, Node, Part, Target, text_width};
use crate::geometry::Rect;
use crate::ui::{Row, Wheel};

const THUMB_WIDTH: f64 = 36.0;

/// How much of the animation that shows a change of `key` is still to come.
fn unsettled(context: &Context, key: &str) -> f64 {
    let changing = context.process.changing.as_ref().filter(|(changed, _)| changed == key);
    changing.map_or(0.0, |(_, motion)| 1.0 - motion.progress(context.device.clock.now))
}

/// A row-wide labelled switch around an unlabelled knob, which alone takes the tap.
pub(super) fn switch(context: &Context, row: &Row, room: Rect, label: &str) -> Node {
    let on = context.values.text(&row.key) == "1";
    let value = if on { "1" } else { "0" };
    let track = room.trailing(-2.0, 63.0, 28.0);
    let position = (f64::from(on) - unsettled(context, &row.key)).abs();
    let thumb = Node::shape(track.leading(2.0 + 22.0 * position, 37.0, 24.0), Ink::WHITE, 12);
    let knob = Node::new("Switch", track).value(value).traits("ToggleButton, Button").child(thumb);
    let knob = knob
        .fill(if on { Ink::GREEN } else { Ink::FAINT }, 14)
        .control(Target::Row(row.uid, Part::Knob), label);
    let title = Node::text(Rect { width: room.width - 68.0, ..room }, label, Font::BODY).merged();
    let title =
        Node { kind: "Button", value: None, ..title }.traits("StaticText, Button").id(row.id.as_deref());
    let whole =
        Node::element("Switch", room.centred(room.width, 28.0), label, "ToggleButton, StaticText, Button");
    whole.value(value).id(row.id.as_deref()).takes(Target::Row(row.uid, Part::Body)).with([title, knob])
}

pub(super) fn field(context: &Context, row: &Row, rect: Rect) -> Node {
    let text = context.values.text(&row.key);
    let text = if row.input.secure { "•".repeat(text.chars().count()) } else { text.to_owned() };
    let focus = context.process.focus.as_ref().filter(|focus| focus.field.uid == row.uid);
    let searches = row.input.search_stall.is_some();
    let field = match (searches, row.input.secure) {
        (true, _) => Node::element("SearchField", rect, &row.label, "SearchField"),
        (false, true) => Node::element("SecureTextField", rect, "", ""),
        (false, false) => Node::element("TextField", rect, "", ""),
    };
    let room = if searches { rect.inset(26.0, 0.0) } else { rect };
    let mut field = typed_text(field, room, &row.label, &text, focus.map(|focus| focus.caret));
    if searches {
        let magnifier =
            Node::new("Image", rect.leading(0.0, 18.0, 18.0)).id(Some("magnifyingglass")).label("Search");
        field = field.child(magnifier.traits("Image").look(Look::Mark(Mark::Magnifier, Ink::GREY)));
    }
    if searches && !text.is_empty() {
        let clear =
            Node::button(rect.trailing(0.0, 20.0, 20.0), "Clear text", Target::Row(row.uid, Part::Clear));
        let cross = Node::mark(clear.rect.inset(6.0, 6.0), Mark::Cross, Ink::CELL);
        field = field.child(clear.fill(Ink::GREY, 10).child(cross));
    }
    let field = field.id(row.id.as_deref()).identity(context.identity(row) | 1 << 63);
    super::fields::disguised(context, row, field.control(Target::Row(row.uid, Part::Body), &row.label))
}

/// Fills in a field's text and caret. An empty field reports its placeholder as its value.
pub(super) fn typed_text(
    field: Node,
    room: Rect,
    placeholder: &str,
    text: &str,
    caret: Option<usize>,
) -> Node {
    let (shown, ink) = if text.is_empty() { (placeholder, Ink::GREY) } else { (text, Ink::LABEL) };
    let caret = caret.map(|caret| {
        let before: String = text.chars().take(caret).collect();
        Node::drawing(room.leading(text_width(&before, 17).min(room.width - 2.0), 2.0, 22.0), Look::Caret)
    });
    let field = Node { placeholder: Some(placeholder.into()), has_keyboard: caret.is_some(), ..field };
    field.value(shown).child(Node::words(room, shown, Font::BODY.ink(ink))).with(caret)
}

fn typed(row: &Row, node: Node) -> Node {
    match row.custom_traits {
        Some(traits) => Node { kind: "Other", traits, ..node },
        None => node,
    }
}

pub(crate) fn slider_thumb(track: Rect, percent: f64) -> Rect {
    track.leading((track.width - THUMB_WIDTH) * percent / 100.0, THUMB_WIDTH, 24.0)
}

pub(super) fn slider(context: &Context, row: &Row, rect: Rect, label: &str) -> Node {
    let percent = context.values.number(&row.key).clamp(0.0, 100.0);
    let thumb = slider_thumb(rect, percent);
    let reading = row.scale.as_ref().map_or_else(|| format!("{percent}%"), |scale| scale.reading(percent));
    let slider =
        typed(row, Node::element("Slider", rect, label, "Adjustable")).value(&reading).id(row.id.as_deref());
    slider.control(Target::Row(row.uid, Part::Knob), label).with([
        Node::shape(rect.centred(rect.width, 6.0), Ink::WELL, 3),
        Node::shape(rect.leading(0.0, thumb.centre().x - rect.x, 6.0), Ink::BLUE, 3),
        Node::shape(thumb.inset(-1.0, -1.0), Ink::FAINT, 13),
        Node::shape(thumb, Ink::WHITE, 12),
    ])
}

pub(super) fn stepper(context: &Context, row: &Row, room: Rect, label: &str) -> Node {
    let (value, rect) = (context.values.text(&row.key), room.trailing(0.0, 94.0, 32.0));
    let buttons =
        [("Decrement", "−"), ("Increment", "+")].into_iter().enumerate().map(|(index, (name, sign))| {
            // The border between the two takes no touch, and it is the stepper's centre.
            let half = rect.column(index, 2).inset(1.0, 0.0);
            let sign = Node::words(half, sign, Font::sized(20).centred());
            Node::button(half, name, Target::Row(row.uid, Part::Item(index))).child(sign)
        });
    let stepper =
        Node::new("Stepper", rect).label(label).value(value).id(row.id.as_deref()).fill(Ink::WELL, 16);
    let title =
        Node::text(Rect { width: room.width - 100.0, ..room }, &format!("{label}: {value}"), Font::BODY);
    Node::other(room).with([title, stepper.with(buttons)])
}

pub(super) fn segments(context: &Context, row: &Row, rect: Rect, options: &[String]) -> Node {
    let buttons = options.iter().enumerate().map(|(index, option)| {
        let (rect, selected) = (rect.column(index, options.len()), context.values.text(&row.key) == option);
        let button = Node::button(rect, option, Target::Row(row.uid, Part::Item(index))).selected(selected);
        let thumb = selected.then(|| Node::shape(rect.inset(2.0, 2.0), Ink::RAISED, 14));
        button.with(thumb).child(Node::words(rect, option, Font::sized(14).centred()))
    });
    Node::new("SegmentedControl", rect).id(row.id.as_deref()).fill(Ink::WELL, 16).with(buttons)
}

pub(super) fn picker(context: &Context, row: &Row, rect: Rect, wheels: &[Wheel]) -> Node {
    let views = wheels.iter().enumerate().map(|(index, wheel)| {
        let rect = rect.column(index, wheels.len());
        let rolling = (20.0 * unsettled(context, &wheel.key)).round();
        let rows = [(-3, -80.0), (-2, -56.0), (-1, -30.0), (0, 0.0), (1, 30.0), (2, 56.0), (3, 80.0)];
        let options = rows.into_iter().filter_map(|(distance, y)| {
            let ink = [Ink::LABEL, Ink::GREY, Ink::FAINT, Ink::WELL][isize::unsigned_abs(distance)];
            let room = rect.centred(rect.width - 8.0, 26.0).offset(0.0, y + rolling);
            Some(Node::words(
                room,
                wheel.option(context.values, distance)?,
                Font::sized(19).ink(ink).centred(),
            ))
        });
        let view = Node { accessible: true, ..Node::new("PickerWheel", rect) }
            .value(context.values.text(&wheel.key));
        view.traits("Adjustable").control(Target::Row(row.uid, Part::Item(index)), &wheel.key).with(options)
    });
    let band = Node::shape(rect.centred(rect.width, 32.0), Ink::WELL, 16);
    Node::new("Picker", rect).id(row.id.as_deref()).child(band).with(views)
}

pub(super) fn map(context: &Context, row: &Row, rect: Rect, label: &str) -> Node {
    let zoom = context.values.number(&row.key);
    let streets = (-12..=12).flat_map(|block| {
        let away = f64::from(block) * zoom * 0.6;
        [rect.centred(4.0, rect.height).offset(away, 0.0), rect.centred(rect.width, 4.0).offset(0.0, away)]
    });
    let map = typed(row, Node::element("Map", rect, label, ""))
        .value(&format!("{zoom}%"))
        .id(row.id.as_deref())
        .clipped(rect);
    let map = map
        .fill(Ink(0xcfe8c4ff, 0x24402eff), 0)
        .with(streets.map(|street| Node::shape(street, Ink::RAISED, 0)));
    map.child(Node::shape(rect.centred(18.0, 18.0), Ink::RED, 9))
}
