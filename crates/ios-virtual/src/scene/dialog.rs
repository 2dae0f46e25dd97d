//! Alerts and action sheets.

use super::node::Cover;
use super::{Font, Ink, Node, Target, controls};
use crate::device::{Device, Shown};
use crate::geometry::Rect;
use crate::ui::Dialog;

const WIDTH: f64 = 320.0;
const BUTTON_HEIGHT: f64 = 48.0;

pub(super) fn view(device: &Device, shown: &Shown, screen: Rect) -> Node {
    let dialog = &shown.dialog;
    let column = Rect::new((screen.width - WIDTH) / 2.0, 0.0, WIDTH, 0.0);
    let (texts, text_height) = texts(device, shown, column.inset(30.0, 0.0));
    let (buttons, height) = buttons(dialog, Rect { y: text_height + 16.0, ..column.inset(16.0, 0.0) });
    let card = Rect { height: height + 8.0, ..column };
    let mut card = Node::new(if dialog.is_sheet { "Sheet" } else { "Alert" }, card).label(&dialog.title);
    card = card.fill(Ink::DIALOG, 34).takes(Target::Wall).with([
        Node::new("ScrollView", Rect { height: text_height, ..column }).with(texts).wrapped(2),
        Node::new("ScrollView", Rect { y: text_height, height: height + 8.0 - text_height, ..column })
            .with(buttons)
            .wrapped(2),
    ]);

    let arrived = shown.motion.progress(device.clock.now);
    let top = match dialog.is_sheet {
        true => screen.height - (card.rect.height + 40.0) * arrived,
        false => (screen.height - card.rect.height) / 2.0,
    };
    card.each_mut(&|node| node.rect.y += top.round());
    let backdrop = Node::other(screen)
        .identity(shown.serial)
        .covering(Cover::Dimming)
        .fill(Ink::rgb(0).faded(0.3 * arrived), 0);
    if dialog.is_sheet { backdrop.takes(Target::OutsideSheet) } else { backdrop }.child(card)
}

/// The title, message and field, and the height that they take.
fn texts(device: &Device, shown: &Shown, column: Rect) -> (Vec<Node>, f64) {
    let (mut views, mut y) = (Vec::new(), 14.0);
    let texts =
        [(&shown.dialog.title, Font::BODY.bold(), 0.88), (&shown.dialog.message, Font::sized(15), 1.0)];
    for (text, font, share) in texts.into_iter().filter(|(text, ..)| !text.is_empty()) {
        let lines = font.wrap(text, column.width * share);
        let rect = Rect { y: y + 7.0, height: font.height_of(&lines), ..column };
        y = rect.bottom();
        views.push(Node::paragraph(rect, text, lines, font));
    }
    if let Some((placeholder, key)) = &shown.dialog.input {
        let rect = Rect { y: y + 12.0, height: 40.0, ..column };
        let field = Node::element("TextField", rect, "", "").fill(Ink::WELL, 20);
        let text = device.apps[shown.owner].values.text(key);
        views.push(controls::typed_text(field, rect.inset(14.0, 0.0), placeholder, text, Some(usize::MAX)));
        y = rect.bottom();
    }
    (views, y)
}

/// Two buttons of an alert sit side by side, and any others in a stack. Also gives where they end.
fn buttons(dialog: &Dialog, column: Rect) -> (Vec<Node>, f64) {
    let paired = dialog.buttons.len() == 2 && !dialog.is_sheet;
    let first = Rect { height: BUTTON_HEIGHT, ..column };
    let views = dialog.buttons.iter().enumerate().map(|(index, (label, _))| {
        let rect = match paired {
            true => first.inset(-4.0, 0.0).column(index, 2).inset(4.0, 0.0),
            false => first.offset(0.0, (BUTTON_HEIGHT + 8.0) * index as f64),
        };
        let words = Node::words(rect.inset(8.0, 0.0), label, Font::BODY.centred());
        Node::button(rect, label, Target::Answer(index)).fill(Ink::WELL, 24).child(words)
    });
    let views: Vec<_> = views.collect();
    let bottom = views.last().map_or(column.y, |button| button.rect.bottom());
    (views, bottom + 8.0)
}
