//! The transcript, and beneath it what is under way.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::{ACCENT, BAD, FAINT, GOOD, NOTICE};
use crate::app::App;
use crate::app::state::dialog::Dialog;
use crate::app::state::transcript::{GUTTER, Kind, Row, Tone};
use crate::app::state::{Activity, Work};
use crate::app::text::shorten;

const SPINNER: [&str; 4] = ["◐ ", "◓ ", "◑ ", "◒ "];
const SPINNER_MILLIS: u128 = 200;
/// How many planned steps, and how many waiting lines, are listed.
const MOST_LISTED: usize = 4;

pub fn draw(app: &App, area: Rect, cells: &mut Buffer) {
    let window = app.transcript.window(app.transcript_height());
    let below = app.transcript.len() - window.end;
    let mut lines: Vec<_> = app.transcript.rows(window).map(row).collect();
    if let Some(last) = lines.last_mut().filter(|_| below > 0) {
        *last = Line::from(format!("↓ {} more · esc or ctrl+end", below + 1)).fg(ACCENT);
    }
    lines.extend(live(app, area.width));
    Text::from(lines).render(area, cells);
}

pub fn row(Row { kind, text, leads, selected }: Row<'_>) -> Line<'_> {
    let plain = Style::new();
    let toned = |tone| match tone {
        Tone::Good => plain.fg(GOOD),
        Tone::Unsure => plain.fg(NOTICE),
        Tone::Bad => plain.fg(BAD),
    };
    let (mark, style) = match kind {
        Kind::Title => ("◆ ".fg(ACCENT), plain.bold()),
        Kind::Example => ("  ".into(), plain.fg(ACCENT)),
        Kind::Input => ("› ".fg(ACCENT).bold(), plain.bold()),
        Kind::Reasoning => ("• ".dim(), FAINT.italic()),
        Kind::Speech => ("• ".into(), plain),
        Kind::Done => ("✓ ".fg(GOOD), plain),
        Kind::Doubt => ("! ".fg(NOTICE).bold(), plain),
        Kind::Failed => ("✗ ".fg(BAD), plain.fg(BAD)),
        Kind::Output => ("  ".into(), plain),
        Kind::Note => ("· ".dim(), FAINT),
        Kind::Verdict(tone) => (Span::styled("┃ ", toned(tone)), toned(tone).bold()),
        Kind::Report(tone) => (Span::styled("┃ ", toned(tone)), plain),
        Kind::Cost(tone) => (Span::styled("┃ ", toned(tone)), FAINT),
    };
    let is_barred = matches!(kind, Kind::Verdict(_) | Kind::Report(_) | Kind::Cost(_));
    Line::from(vec![
        if leads || is_barred { mark } else { "  ".into() },
        Span::styled(&text[..selected.start], style),
        Span::styled(&text[selected.clone()], style.reversed()),
        Span::styled(&text[selected.end..], style),
    ])
}

/// The steps to come, the job's state and the lines that wait for it.
pub fn live(app: &App, width: u16) -> Vec<Line<'static>> {
    let width = usize::from(width.saturating_sub(GUTTER));
    let mut lines = Vec::new();
    if let Some(activity) = &app.activity {
        lines.extend(listed("○ ", activity.plan.iter(), width));
        if activity.work == Work::Goal && (!lines.is_empty() || !app.transcript.ends_blank()) {
            lines.push(Line::default());
        }
        lines.push(progress(activity, matches!(app.dialog, Some(Dialog::Approval(_))), width));
    }
    lines.extend(listed("↳ ", app.steering.iter().chain(&app.queue), width));
    lines
}

fn listed<'a>(mark: &str, mut all: impl Iterator<Item = &'a String>, width: usize) -> Vec<Line<'static>> {
    let line = |text: &str| Line::styled(format!("{mark}{}", shorten(text, width)), FAINT);
    let mut lines: Vec<_> = all.by_ref().take(MOST_LISTED).map(|text| line(text)).collect();
    lines.extend(Some(all.count()).filter(|&rest| rest > 0).map(|rest| line(&format!("{rest} more"))));
    lines
}

fn progress(activity: &Activity, is_asking: bool, width: usize) -> Line<'static> {
    let (label, key) = match (activity.work, activity.stops) {
        _ if is_asking => return Line::from(vec!["? ".fg(NOTICE).bold(), "Waiting for you".bold()]),
        (Work::Closing | Work::Listing, _) => (activity.label.as_str(), ""),
        _ if activity.is_aborting() => ("Aborting", ""),
        (_, 0) => (activity.label.as_str(), " · esc to stop"),
        _ => ("Stopping", " · esc to abort"),
    };
    let spinner = SPINNER[(activity.elapsed.as_millis() / SPINNER_MILLIS) as usize % SPINNER.len()];
    let aside = format!(" {}s{key}", activity.elapsed.as_secs());
    let label = shorten(label, width.saturating_sub(aside.chars().count()));
    Line::from(vec![spinner.fg(ACCENT), label.bold(), aside.dim()])
}
