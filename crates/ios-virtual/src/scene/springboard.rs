//! The home screen, the lock screen and the status bar.

use super::{Font, Ink, Look, Node, Target};
use crate::apps::{CONTACTS, MESSAGES, SAFARI, WALLET};
use crate::device::Device;
use crate::geometry::Rect;
use crate::ui::App;

const DOCKED: [&str; 4] = [CONTACTS, MESSAGES, WALLET, SAFARI];

pub(super) fn window(device: &Device) -> Node {
    let screen = device.screen();
    let white = |size| Font::sized(size).ink(Ink::WHITE).centred();
    let line = |y, text, font| Node::text(Rect { y, height: 120.0, ..screen }, text, font);
    let content = match device.locked {
        true => Node::other(screen).id(Some("lockscreen-date-view")).identity(u64::MAX - 1).with([
            line(50.0, "Tuesday 9 January", white(20)),
            line(120.0, "9:41", white(96).bold()),
            line(760.0, "Swipe up to open", white(15)),
        ]),
        false => home_screen(device, screen),
    };
    Node::new("Window", screen).look(Look::Wallpaper).takes(Target::Wall).child(content.wrapped(1))
}

fn home_screen(device: &Device, screen: Rect) -> Node {
    let apps = device.apps.iter().map(|app| &app.original);
    let (docked, others): (Vec<_>, Vec<_>) = apps.partition(|app| DOCKED.contains(&app.bundle.as_str()));
    let column = |index: usize| 28.0 + 92.0 * (index % 4) as f64;
    let grid = others.iter().enumerate().map(|(index, app)| {
        let rect = Rect::new(column(index), 88.0 + 100.0 * (index / 4) as f64, 69.0, 91.0);
        let caption = Rect::new(rect.x - 10.0, rect.y + 69.0, 89.0, 20.0);
        icon(rect, app).child(Node::words(caption, &app.name, Font::sized(12).ink(Ink::WHITE).centred()))
    });
    let shelf = Rect::new(12.0, screen.height - 122.0, screen.width - 24.0, 101.0);
    let docked = docked
        .iter()
        .enumerate()
        .map(|(index, app)| icon(Rect::new(column(index), shelf.y + 16.0, 69.0, 69.0), app));
    let dock = Node::other(shelf).fill(Ink::WHITE.faded(0.25), 38).with(docked);
    Node::other(screen).id(Some("Home screen icons")).with([Node::other(screen).with(grid).wrapped(1), dock])
}

fn icon(rect: Rect, app: &App) -> Node {
    let tile = Rect::new(rect.x + 2.0, rect.y + 2.0, 65.0, 65.0);
    let glyph: String = app.glyph.into_iter().chain(app.name.chars()).take(1).collect();
    Node::element("Icon", rect, &app.name, "UpdatesFrequently")
        .control(Target::Icon(app.bundle.clone()), &app.name)
        .with([
            Node::other(tile).fill(Ink::rgb(app.colour), 16).wrapped(1),
            Node::words(tile, &glyph, Font::sized(42).ink(Ink::WHITE).centred()),
        ])
}

/// Drawn over every app, and in the tree of none.
pub(super) fn status_bar(device: &Device) -> Node {
    let screen = device.screen();
    let ink = if device.app().is_some() { Ink::LABEL } else { Ink::WHITE };
    let indicator =
        Node::shape(Rect::new(screen.centre().x - 70.0, screen.height - 13.0, 140.0, 5.0), ink, 3);
    let bar = Node::other(screen).unreported().child(indicator);
    if device.landscape {
        return bar;
    }
    let strip = Rect { height: 64.0, ..screen };
    let signal =
        (0..4).map(f64::from).map(|bar| Rect::new(300.0 + 5.0 * bar, 34.0 - 2.5 * bar, 3.3, 4.0 + 2.5 * bar));
    let signal: Vec<_> = match device.setting("airplane_mode") {
        "1" => vec![Node::words(strip.leading(298.0, 24.0, 24.0), "✈", Font::sized(20).ink(ink))],
        _ => signal.map(|rect| Node::shape(rect, ink, 1)).collect(),
    };
    bar.with(signal).with([
        Node::words(strip.leading(40.0, 64.0, 22.0), "9:41", Font::BODY.bold().ink(ink).centred()),
        Node::shape(strip.centred(124.0, 36.0), Ink::rgb(0), 18),
        Node::shape(strip.leading(332.0, 25.0, 13.0), ink, 4),
        Node::shape(strip.leading(358.0, 2.0, 4.0), ink, 1),
    ])
}
