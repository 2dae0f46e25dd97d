//! What a field reports in each of its guises.

use super::controls::typed_text;
use super::page::Context;
use super::{Node, Part, Target};
use crate::geometry::Rect;
use crate::ui::{Guise, Row};

/// An ordinary field, as its guise has it reported.
pub(super) fn disguised(context: &Context, row: &Row, field: Node) -> Node {
    let (text, rect) = (context.values.text(&row.key), field.rect);
    let wrapper =
        |label: &str, field: Node| Node::element("Other", rect, label, "").child(field.unreported());
    match row.input.guise {
        Guise::Document => Node { kind: "TextView", ..field },
        Guise::TurnsSecure if text.is_empty() => Node { kind: "TextField", ..field },
        Guise::Line | Guise::TurnsSecure => field,
        Guise::OwnLabel => Node { value: None, ..field.label(text) },
        Guise::Hidden => wrapper(&row.label, field),
        Guise::Label => wrapper(format!("{} {text}", row.label).trim_end(), field),
        Guise::Boxes(count) => Node::other(rect).with((0..count).map(|index| {
            let rect = Rect { x: rect.x + 50.0 * index as f64, width: 44.0, ..rect };
            let has_caret = field.has_keyboard && index == text.chars().count().min(count - 1);
            let held: String = text.chars().skip(index).take(1).collect();
            let name = format!("{} {}", row.label, index + 1);
            typed_text(Node::element("TextField", rect, &name, ""), rect, "", &held, has_caret.then_some(1))
                .control(Target::Row(row.uid, Part::Body), &row.label)
        })),
    }
}
