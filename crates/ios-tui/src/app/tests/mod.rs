//! The state by itself, and with the host on a virtual iPhone.

mod input;
mod runs;

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::{App, Canvas, Message};

fn key(code: KeyCode) -> Message {
    Message::Terminal(Event::Key(code.into()))
}

fn control(letter: char) -> Message {
    Message::Terminal(Event::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL)))
}

/// A line feed is the enter key.
fn keys(text: &str) -> impl Iterator<Item = Message> {
    text.chars().map(|letter| match letter {
        '\n' => key(KeyCode::Enter),
        '\t' => key(KeyCode::Tab),
        letter => key(KeyCode::Char(letter)),
    })
}

fn emulator(width: u16, height: u16) -> vt100::Parser {
    vt100::Parser::new(height.try_into().unwrap(), width.try_into().unwrap(), 0)
}

/// What a terminal shows of the app.
fn shown(app: &mut App) -> String {
    let mut terminal = emulator(app.size.width, app.size.height);
    Canvas::new(false).draw(app, None, &mut terminal).unwrap();
    terminal.screen().contents()
}

#[track_caller]
fn assert_shows(app: &mut App, text: &str) {
    let shown = shown(app);
    assert!(shown.contains(text), "{text:?} is not in:\n{shown}");
}
