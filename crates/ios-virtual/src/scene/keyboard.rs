//! The system keyboard, in a window of its own.

use super::node::Cover;
use super::{Font, Ink, Look, Node, Target};
use crate::device::{Device, Process};
use crate::geometry::Rect;

const KEY: &str = "PlaysSound, KeyboardKey";
const ENGLISH: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const RUSSIAN: [&str; 3] = ["йцукенгшщз", "фывапролд", "ячсмить"];

pub(super) fn height(screen: Rect) -> f64 {
    if screen.width > screen.height { 200.0 } else { 308.0 }
}

pub(crate) fn keyboard_top(screen: Rect) -> f64 {
    screen.height - height(screen)
}

/// How much of the keyboard has risen.
pub(super) fn height_shown(device: &Device, process: &Process) -> f64 {
    let risen = if process.shows_keyboard() && !device.faults.keyboard_stuck {
        process.keyboard.progress(device.clock.now)
    } else {
        0.0
    };
    (height(device.screen()) * risen).round()
}

pub(super) fn window(device: &Device, process: &Process) -> Option<Node> {
    let focus = process.focus.as_ref().filter(|_| process.shows_keyboard())?;
    let screen = device.screen();
    let panel = Rect { y: screen.height - height_shown(device, process), height: height(screen), ..screen };
    let (row_height, top) = if device.landscape { (42.0, 4.0) } else { (54.0, 17.0) };
    let board = Rect { y: panel.y + top, height: 4.0 * row_height + 17.0, ..panel };
    let unit = (board.width - 8.0) / 10.0;
    let place = |row: f64, column: f64, span: f64| {
        Rect::new(4.0 + column * unit, board.y + 7.0 + row * row_height, span * unit, row_height)
    };
    let [upper, middle, lower] = if device.faults.russian_keyboard { RUSSIAN } else { ENGLISH };
    let rows = [(0.0, 0.0, upper), (1.0, 0.5, middle), (2.0, 1.5, lower)];
    let letters = rows.into_iter().flat_map(|(row, indent, letters)| {
        letters.chars().zip(0..).map(move |(letter, column)| {
            let name = letter.to_string();
            key(
                "Key",
                place(row, indent + f64::from(column), 1.0),
                [&name, &name, &name],
                Target::Key(letter),
            )
        })
    });
    let enter = focus.field.input.return_key.as_deref().unwrap_or("Return");
    let spoken = enter.to_lowercase();
    let others = [
        key("Button", place(2.0, 0.0, 1.3), ["shift", "shift", "⇧"], Target::Wall),
        key("Key", place(2.0, 8.7, 1.3), ["delete", "delete", "⌫"], Target::Key('\u{8}')),
        key("Key", place(3.0, 0.0, 1.25), ["more", "numbers", "123"], Target::Wall),
        key("Button", place(3.0, 1.25, 1.25), ["emoji", "Emoji", "☺"], Target::Wall),
        key("Key", place(3.0, 2.5, 5.0), ["space", " ", ""], Target::Key(' ')),
        key("Button", place(3.0, 7.5, 2.5), [enter, &spoken, &spoken], Target::Key('\n')),
    ];
    let layout = Node::other(board).id(Some("UIKeyboardLayoutStar Preview")).with(letters).with(others);
    let panel = Node::other(panel).covering(Cover::Opaque).look(Look::Fill(Ink::KEYBOARD, 26, 0));
    let panel = panel.child(Node::new("Keyboard", board).child(layout.wrapped(1)));
    let bar = focus.field.input.has_done_bar.then(|| done_bar(panel.rect));
    Some(Node::new("Window", screen).identity(u64::MAX).child(Node::other(screen).with(bar).child(panel)))
}

/// Its button ends editing, as a tap on the list does.
fn done_bar(keyboard: Rect) -> Node {
    let bar = Rect { y: keyboard.y - 44.0, height: 44.0, ..keyboard };
    let done = Node::button(bar.trailing(8.0, 56.0, 44.0), "Done", Target::List);
    let words = Node::words(done.rect, "Done", Font::BODY.centred());
    Node::new("Toolbar", bar).covering(Cover::Opaque).fill(Ink::KEYBOARD, 0).child(done.child(words))
}

fn key(kind: &'static str, rect: Rect, [name, label, cap]: [&str; 3], target: Target) -> Node {
    let face = rect.inset(3.0, 5.0);
    let font = Font::sized(if cap.chars().count() > 1 { 16 } else { 22 }).centred();
    let key = Node::element(kind, rect, label, KEY).id(Some(name)).control(target, label);
    key.with([Node::shape(face, Ink::RAISED, 8), Node::words(face, cap, font)])
}
