//! Draws the state into cells.
//!
//! Text is in the terminal's own colour, dimmed or in one of four of its palette's, so every theme suits it.

mod bottom;
mod dialog;
mod sides;
mod status;
mod transcript;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Text};
use ratatui::widgets::Widget;

use self::bottom::Bottom;
use super::{App, Picture};

const ACCENT: Color = Color::Cyan;
const GOOD: Color = Color::Green;
const BAD: Color = Color::Red;
/// Not yellow, which cannot be read on white.
const NOTICE: Color = Color::Magenta;
const FAINT: Style = Style::new().dim();

/// Cells, and where the cursor is among them.
pub struct Drawing {
    pub cells: Buffer,
    pub cursor: Option<Position>,
}

/// The whole window.
pub fn window(app: &App, picture: Option<&Picture>) -> Drawing {
    let (mut cells, panes) = (Buffer::empty(Rect::from((Position::ORIGIN, app.size))), app.panes());
    transcript::draw(app, panes.transcript, &mut cells);
    sides::digest(app, panes.digest, &mut cells);
    let cursor = Bottom::new(app, panes.bottom.width).draw(panes.bottom, &mut cells);
    status::draw(app, panes.status, &mut cells);
    let inside = sides::phone(app, &panes, picture, &mut cells);
    finish(app, &mut cells);
    // A picture's colours are its content, or in kitty's protocol its name.
    picture.zip(inside).inspect(|(picture, inside)| picture.draw(*inside, &mut cells));
    Drawing { cells, cursor }
}

/// What stays below the terminal's own scrollback: the unfinished part of the transcript, and the input.
pub fn footer(app: &App) -> Drawing {
    let (width, bottom) = (app.size.width, Bottom::new(app, app.size.width));
    let mut lines: Vec<_> = app.transcript.rows(app.transcript.unsettled()).map(transcript::row).collect();
    lines.extend(transcript::live(app, width.saturating_sub(2)));
    lines.push(Line::default());
    let room = app.size.height.saturating_sub(bottom.height() + 1);
    let lines = lines.split_off(lines.len().saturating_sub(room.into()));
    let heights = [lines.len() as u16, bottom.height(), 1];
    let mut cells = Buffer::empty(Rect::new(0, 0, width, heights.iter().sum::<u16>().min(app.size.height)));
    let [top, input, last] = Layout::vertical(Constraint::from_lengths(heights)).areas(cells.area);
    Text::from(lines).render(Rect { x: 1, ..top }.intersection(top), &mut cells);
    let cursor = bottom.draw(input, &mut cells);
    status::draw(app, last, &mut cells);
    finish(app, &mut cells);
    Drawing { cells, cursor }
}

/// One row of the transcript, for the scrollback.
pub fn settled_row(app: &App, index: usize) -> Buffer {
    let mut cells = Buffer::empty(Rect::new(0, 0, app.size.width, 1));
    for row in app.transcript.rows(index..index + 1) {
        transcript::row(row).render(Rect { x: 1, ..cells.area }, &mut cells);
    }
    finish(app, &mut cells);
    cells
}

pub fn bottom_height(app: &App, width: u16) -> u16 {
    Bottom::new(app, width).height()
}

pub fn live_height(app: &App, width: u16) -> usize {
    transcript::live(app, width).len()
}

fn finish(app: &App, cells: &mut Buffer) {
    if app.is_colourless {
        cells.set_style(cells.area, Style::new().fg(Color::Reset).bg(Color::Reset));
    }
    // A terminal that reorders right-to-left text would swap two panes' words across the rule between them.
    let is_rtl = |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    for row in cells.content.chunks_mut(usize::from(cells.area.width).max(1)) {
        if row.iter().any(|cell| cell.symbol().starts_with(is_rtl)) {
            for rule in row.iter_mut().filter(|cell| cell.symbol() == "│") {
                rule.set_symbol("│\u{200e}");
            }
        }
    }
}
