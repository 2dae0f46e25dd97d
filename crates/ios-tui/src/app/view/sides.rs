//! The panes beside the transcript: the digest and the phone.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Padding, Widget};
use unicode_width::UnicodeWidthStr;

use super::{ACCENT, FAINT, GOOD, NOTICE};
use crate::app::layout::Panes;
use crate::app::state::digest::{Digest, Mark, reference};
use crate::app::text::{shorten, wrap};
use crate::app::{App, Picture};

fn frame() -> Block<'static> {
    Block::bordered().border_type(BorderType::Rounded).border_style(FAINT)
}

pub fn digest(app: &App, area: Rect, cells: &mut Buffer) {
    let block = frame().padding(Padding::right(1));
    // The marks are written over the left border.
    let inside = Rect { x: area.x, width: area.width.saturating_sub(2), ..block.inner(area) };
    let Some(digest) = &app.digest else {
        block.title(" Screen ".dim()).render(area, cells);
        return absent(if app.status.is_some() { "Not shown" } else { "What a model reads" }, area, cells);
    };
    let mut rows = body(digest, inside);
    let is_cut = rows.len() > usize::from(inside.height);
    rows.truncate(inside.height.into());
    let count = |mark| digest.lines.iter().filter(|(other, _)| *other == mark).count();
    let counts = [(count(Mark::Added), "new"), (count(Mark::Changed), "changed"), (digest.gone, "gone")];
    let notes = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    let notes: Vec<_> = notes.chain(is_cut.then(|| "↓".into())).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" {} ", notes.join(" · ")) };
    block
        .title(title(&digest.header, area.width.saturating_sub(3)))
        .title_bottom(Line::from(notes).right_aligned())
        .render(area, cells);
    Text::from(rows).render(inside, cells);
}

/// The page's name, and its app's id if there is room.
fn title(header: &str, width: u16) -> Line<'static> {
    let (page, app) =
        header.rsplit_once(" (").map_or((header, ""), |(page, app)| (page, app.trim_end_matches(')')));
    let room = usize::from(width.saturating_sub(1));
    let app =
        if app.is_empty() || page.width() + app.width() >= room { String::new() } else { format!("{app} ") };
    Line::from(vec![format!(" {} ", shorten(page, room)).bold().not_dim(), app.dim()])
}

/// The rows from the top of the view, which is where the person scrolled or else shows the first change.
fn body(digest: &Digest, area: Rect) -> Vec<Line<'_>> {
    let ref_width =
        digest.lines.iter().filter_map(|(_, line)| reference(line)).map(str::len).max().unwrap_or(0);
    let lines: Vec<_> =
        digest.lines.iter().map(|(mark, line)| element(*mark, line, ref_width, area.width)).collect();
    let rows_to = |end: usize| lines[..end].iter().map(Vec::len).sum::<usize>();
    let height = usize::from(area.height);
    let unseen_change = digest.first_change().filter(|&line| rows_to(line + 1) > height);
    let top = digest.top.or(unseen_change.map(|line| line.saturating_sub(2))).map_or(0, rows_to);
    let top = top.min(rows_to(lines.len()).saturating_sub(height));
    lines.into_iter().flatten().skip(top).collect()
}

/// One line of the digest, wrapped under its ref. Its role is dimmed, so that the labels stand out.
fn element(mark: Mark, line: &str, ref_width: usize, width: u16) -> Vec<Line<'_>> {
    let (sign, style) = match mark {
        Mark::Same => (None, Style::new()),
        Mark::Added => (Some("+ "), Style::new().fg(GOOD).bold()),
        Mark::Changed => (Some("~ "), Style::new().fg(NOTICE).bold()),
    };
    let (head, text, faint) = match reference(line) {
        Some(name) => {
            let text = line[name.len()..].trim_start();
            (format!("{name:ref_width$} "), text, text.find(' ').unwrap_or(0))
        }
        None if line.starts_with("alert:") || line.starts_with("sheet:") => (String::new(), line, 0),
        None => (String::new(), line, line.len()),
    };
    let rows = wrap(text, usize::from(width).saturating_sub(head.len() + 2)).into_iter().map(|row| {
        let split = faint.clamp(row.start, row.end);
        let lead = match row.start {
            0 => [
                sign.map_or("│ ".into(), |sign| Span::styled(sign, style.not_dim())),
                head.clone().fg(ACCENT),
            ],
            _ => ["│ ".into(), " ".repeat(head.len()).into()],
        };
        Line::from_iter(
            lead.into_iter()
                .chain([text[row.start..split].dim(), Span::styled(&text[split..row.end], style)]),
        )
    });
    rows.collect()
}

/// Draws the phone's outline, and says where in it the picture goes.
pub fn phone(app: &App, panes: &Panes, picture: Option<&Picture>, cells: &mut Buffer) -> Option<Rect> {
    let room = Some(panes.picture()).filter(|room| room.width > 0 && room.height > 0)?;
    // One made for an earlier size may not fit, and none may outlast the right to show the screen.
    let size =
        picture.map(Picture::size).filter(|size| size.width <= room.width && size.height <= room.height);
    let size = size.filter(|_| app.digest.is_some());
    let outer = size.unwrap_or(room);
    let area =
        panes.phone.centered(Constraint::Length(outer.width + 2), Constraint::Length(outer.height + 2));
    frame().render(area, cells);
    let inside = area.inner(Margin::new(1, 1));
    if size.is_none() {
        absent(if app.status.is_some() { "No picture" } else { "No device yet" }, inside, cells);
    }
    size.map(|_| inside)
}

/// Says why a pane is empty.
fn absent(why: &str, area: Rect, cells: &mut Buffer) {
    Line::styled(why, FAINT).centered().render(area.centered_vertically(Constraint::Length(1)), cells);
}
