//! Turns drawings into a terminal's escape sequences.

use std::io::{self, Write};

use ratatui::backend::{Backend, CrosstermBackend, IntoCrossterm};
use ratatui::buffer::{Buffer, Cell};
use ratatui::crossterm::cursor::{Hide, MoveTo, MoveToColumn, MoveUp, Show};
use ratatui::crossterm::queue;
use ratatui::crossterm::style::PrintStyledContent;
use ratatui::crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use ratatui::layout::Position;
use ratatui::style::{Color, Style};
use unicode_width::UnicodeWidthStr;

use super::view::{self, Drawing};
use super::{App, Picture};

/// What the terminal is showing.
#[derive(Debug, Default)]
pub struct Canvas {
    is_inline: bool,
    /// The whole window, when the app has it.
    shown: Buffer,
    /// Inline, the width of each row that stands between the scrollback and the cursor.
    above_cursor: Vec<usize>,
}

impl Canvas {
    /// A canvas that takes the whole window, or that writes on from the cursor if `is_inline`.
    pub fn new(is_inline: bool) -> Self {
        Self { is_inline, ..Self::default() }
    }

    /// Brings the terminal up to date, in one write so that it never shows half a frame.
    pub fn draw(
        &mut self,
        app: &mut App,
        picture: Option<&Picture>,
        terminal: &mut impl Write,
    ) -> io::Result<()> {
        let mut out = Vec::new();
        queue!(out, BeginSynchronizedUpdate, Hide)?;
        if self.is_inline {
            self.draw_inline(app, &mut out)?;
        } else {
            self.draw_window(view::window(app, picture), &mut out)?;
        }
        queue!(out, EndSynchronizedUpdate)?;
        terminal.write_all(&out).and_then(|()| terminal.flush())
    }

    /// Makes the next frame a whole one, since a terminal that is resized rearranges its cells.
    pub(super) fn forget(&mut self) {
        self.shown = Buffer::default();
    }

    fn draw_window(&mut self, Drawing { cells, cursor }: Drawing, out: &mut Vec<u8>) -> io::Result<()> {
        if self.shown.area != cells.area {
            queue!(out, Clear(ClearType::All))?;
            self.shown = Buffer::empty(cells.area);
        }
        CrosstermBackend::new(&mut *out).draw(self.shown.diff(&cells).into_iter())?;
        self.shown = cells;
        cursor.map_or(Ok(()), |Position { x, y }| queue!(out, MoveTo(x, y), Show))
    }

    /// Every move is relative, so the terminal is never asked where its cursor is.
    fn draw_inline(&mut self, app: &mut App, out: &mut Vec<u8>) -> io::Result<()> {
        // A terminal that has narrowed has folded the rows that were too long for it.
        let width = usize::from(app.size.width).max(1);
        move_up(self.above_cursor.drain(..).map(|row| row.div_ceil(width).max(1)).sum(), out)?;
        queue!(out, MoveToColumn(0), Clear(ClearType::FromCursorDown))?;
        for row in app.transcript.take_settled() {
            print_row(&view::settled_row(app, row).content, out)?;
            out.extend(b"\r\n");
        }
        if app.is_over {
            return Ok(());
        }
        let Drawing { cells, cursor } = view::footer(app);
        for (index, row) in cells.content.chunks(width).enumerate() {
            out.extend(if index > 0 { &b"\r\n"[..] } else { b"" });
            self.above_cursor.push(print_row(row, out)?);
        }
        let rest = cursor.unwrap_or_default();
        move_up(self.above_cursor.len().saturating_sub(usize::from(rest.y) + 1), out)?;
        self.above_cursor.truncate(rest.y.into());
        queue!(out, MoveToColumn(rest.x))?;
        cursor.map_or(Ok(()), |_| queue!(out, Show))
    }
}

fn move_up(rows: usize, out: &mut Vec<u8>) -> io::Result<()> {
    // A move of none is a move of one.
    if rows > 0 { queue!(out, MoveUp(rows as u16)) } else { Ok(()) }
}

/// Prints cells without their trailing blanks, and gives their width.
fn print_row(row: &[Cell], out: &mut Vec<u8>) -> io::Result<usize> {
    let width = row.iter().rposition(|cell| cell.symbol() != " ").map_or(0, |last| last + 1);
    // The cell after a wide character is part of it.
    let is_covered = |index: usize| index > 0 && row[index - 1].symbol().width() > 1;
    let cells: Vec<_> = (0..width).filter(|&index| !is_covered(index)).map(|index| &row[index]).collect();
    for run in cells.chunk_by(|a, b| a.style() == b.style()) {
        let fg = Some(run[0].fg).filter(|&colour| colour != Color::Reset);
        let style = Style { fg, ..Style::new().add_modifier(run[0].modifier) }.into_crossterm();
        queue!(
            out,
            PrintStyledContent(style.apply(run.iter().map(|cell| cell.symbol()).collect::<String>()))
        )?;
    }
    Ok(width)
}
