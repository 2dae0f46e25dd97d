//! The box at the bottom: the input with its menu, or a dialog.

use ios_mcp::tools;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Padding, Widget};
use unicode_width::UnicodeWidthStr;

use super::{ACCENT, FAINT, dialog};
use crate::app::layout::is_wide;
use crate::app::state::Work;
use crate::app::state::menu::Menu;
use crate::app::text::{shorten, wrap};
use crate::app::{App, Mode};

const MOST_INPUT_ROWS: usize = 6;
const MOST_MENU_ROWS: usize = 8;
const PROMPT: &str = "› ";
/// The border and the padding on both sides.
const EDGES: u16 = 4;

#[derive(Default)]
pub struct Bottom {
    pub title: Line<'static>,
    pub border: Style,
    pub body: Vec<Line<'static>>,
    /// The keys that matter now.
    pub hint: String,
    /// Within the body.
    pub cursor: Option<Position>,
}

impl Bottom {
    pub fn new(app: &App, width: u16) -> Self {
        let width = usize::from(width.saturating_sub(EDGES));
        match &app.dialog {
            Some(open) => dialog::of(open, app, width),
            None => composer(app, width),
        }
    }

    pub fn height(&self) -> u16 {
        self.body.len() as u16 + 2
    }

    /// Gives the cursor's place on the screen.
    pub fn draw(self, area: Rect, cells: &mut Buffer) -> Option<Position> {
        let hint = format!(" {} ", shorten(&self.hint, area.width.saturating_sub(EDGES).into()));
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(self.border);
        let block = block.padding(Padding::horizontal(1)).title(self.title);
        let block = block.title_bottom(Line::styled(hint, Style::reset().dim()).right_aligned());
        let inside = block.inner(area);
        block.render(area, cells);
        // In a window too short for it, the end matters most: the input, or the choices.
        let cut = self.body.len().saturating_sub(inside.height.into());
        Text::from_iter(self.body.into_iter().skip(cut)).render(inside, cells);
        let cursor = self.cursor?;
        Some(Position::new(inside.x + cursor.x, inside.y + cursor.y.checked_sub(cut as u16)?))
    }
}

fn composer(app: &App, width: usize) -> Bottom {
    let (text, at) = (app.editor.text(), app.editor.cursor());
    // One column is kept for the cursor.
    let room = width.saturating_sub(PROMPT.width() + 1);
    let rows = wrap(text, room);
    let row = rows.iter().rposition(|row| row.start <= at).unwrap_or(0);
    let column = PROMPT.width() + text[rows[row].start..at].width().min(room);

    let mut body = menu(&app.menu, width);
    let shown = around(Some(row), rows.len(), MOST_INPUT_ROWS);
    let cursor = Position::new(column as u16, (body.len() + row - shown.start) as u16);
    body.extend(rows[shown].iter().map(|row| {
        let prompt = if row.start == 0 { PROMPT.fg(ACCENT).bold() } else { "  ".into() };
        Line::from(vec![
            prompt,
            if text.is_empty() { placeholder(app).dim() } else { text[row.clone()].to_owned().into() },
        ])
    }));
    let toast = |toast| Line::styled(format!(" {toast} "), Style::reset().fg(ACCENT)).right_aligned();
    Bottom {
        title: app.toast.map(toast).unwrap_or_default(),
        border: FAINT,
        body,
        hint: hint(app),
        cursor: Some(cursor),
    }
}

fn placeholder(app: &App) -> &'static str {
    match app.mode {
        Mode::Manual => "A verb, such as tap, type or scroll",
        _ if app.activity.as_ref().is_some_and(|job| job.work == Work::Goal) => "Type to steer the run",
        _ if app.report.is_some() => "A follow-up, or another goal",
        Mode::Agent => "What should the phone do?",
    }
}

fn hint(app: &App) -> String {
    let verb = app.editor.text().split_once(' ').filter(|_| app.mode == Mode::Manual);
    match verb.and_then(|(verb, _)| tools::find(verb).ok()) {
        Some(tool) => tool.usage(),
        None if !app.menu.items.is_empty() => "↑↓ choose · tab completes · esc closes".into(),
        None if app.can_show_picture && !is_wide(app.size) => {
            "/ commands · ctrl+p phone · ctrl+d quit".into()
        }
        None => "/ commands · ctrl+o device · ctrl+d quit".into(),
    }
}

fn menu(Menu { items, selected }: &Menu, width: usize) -> Vec<Line<'static>> {
    let name_width = items.iter().map(|item| item.name.width()).max().unwrap_or(0).min(width / 2);
    let shown = around(*selected, items.len(), MOST_MENU_ROWS);
    let rest = items.len() - shown.end;
    let mut lines: Vec<_> = shown
        .map(|index| {
            let detail = shorten(&items[index].detail, width.saturating_sub(name_width + 4));
            choice(&padded(&items[index].name, name_width), *selected == Some(index), detail.dim())
        })
        .collect();
    if !lines.is_empty() {
        let more = if rest > 0 { format!("── {rest} more ") } else { String::new() };
        lines.push(Line::styled(format!("{more:─<width$}"), FAINT));
    }
    lines
}

/// One row of a list that can be chosen from.
pub fn choice(name: &str, is_selected: bool, detail: Span<'static>) -> Line<'static> {
    let (mark, style) =
        if is_selected { ("▸", Style::new().fg(ACCENT).bold()) } else { (" ", Style::new()) };
    Line::from(vec![Span::styled(format!("{mark} {name}  "), style), detail])
}

/// `text` in exactly `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    let text = shorten(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// At most `most` of `count` places, among them `place`.
pub fn around(place: Option<usize>, count: usize, most: usize) -> std::ops::Range<usize> {
    let start = place.map_or(0, |place| (place + 1).saturating_sub(most));
    start..count.min(start + most)
}
