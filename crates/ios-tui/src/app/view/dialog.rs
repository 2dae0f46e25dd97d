//! The approval, the device picker and the offer of manual mode.

use ios_mcp::Answer;
use ios_mcp::device::{DeviceInfo, DeviceKind};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::bottom::{Bottom, around, choice, padded};
use super::{ACCENT, BAD, FAINT, NOTICE};
use crate::app::App;
use crate::app::state::dialog::{Approval, Dialog, Picker};
use crate::app::text::{clean, sentence, shorten, wrap};

const NAME_WIDTH: usize = 8;
/// The rows of a window that an approval's quotation cannot have: its other fields at their longest, and all else but its choices.
const BESIDE_THE_QUOTATION: usize = 14;
const MOST_DEVICES: usize = 8;

pub fn of(dialog: &Dialog, app: &App, width: usize) -> Bottom {
    match dialog {
        Dialog::Approval(approval) => ask(approval, width, app.size.height.into()),
        Dialog::Picker(picker) => pick(picker, app.status.as_ref().map(|status| &status.device), width),
        Dialog::NoModel(problem) => offer(problem, width),
    }
}

fn boxed(title: &str, colour: Color, body: Vec<Line<'static>>, hint: &str) -> Bottom {
    let (title, border) = (Line::from(format!(" {title} ")).bold(), Style::new().fg(colour));
    Bottom { title, border, body, hint: hint.into(), cursor: None }
}

fn ask(approval: &Approval, width: usize, height: usize) -> Bottom {
    let Approval { request, selected, .. } = approval;
    let fields = [
        ("Action", &request.action, Style::new().bold(), 4),
        ("App", &request.app, Style::new(), 1),
        ("Why", &request.reason, Style::new(), 3),
        (
            "Screen",
            &request.context,
            Style::new().italic(),
            height.saturating_sub(BESIDE_THE_QUOTATION + approval.choices().len()).max(1),
        ),
    ];
    let mut body = Vec::new();
    for (name, text, style, most) in fields.into_iter().filter(|(_, text, ..)| !text.is_empty()) {
        let rows = paragraph(text, style, width.saturating_sub(NAME_WIDTH), most);
        let names = std::iter::once(name).chain(std::iter::repeat(""));
        body.extend(names.zip(rows).map(|(name, row)| Line::from(vec![padded(name, NAME_WIDTH).dim(), row])));
    }
    let style = if approval.is_armed() { Style::new() } else { FAINT };
    body.push(Line::default());
    for (place, answer) in approval.choices().iter().enumerate() {
        let (words, note) = match answer {
            Answer::Yes => ("Yes, this once  ", "y"),
            Answer::Always => ("Always in this app", "on simulators"),
            _ => ("No, do not do it", "n"),
        };
        body.push(choice(words, place == *selected, note.dim()).style(style));
    }
    boxed("Allow this?", NOTICE, body, "↑↓ choose · enter answers · esc is no")
}

fn pick(picker: &Picker, open: Option<&DeviceInfo>, width: usize) -> Bottom {
    let devices = &picker.listing.devices;
    let name_width = devices.iter().map(|device| device.name.width()).max().unwrap_or(0).min(width / 3);
    let shown = around(picker.selected, devices.len(), MOST_DEVICES);
    let rest = devices.len() - shown.end;
    let row = |index: usize| {
        let device = &devices[index];
        let kind = match device.os_version.as_str() {
            "" => device.kind.to_string(),
            version => format!("{}, iOS {version}", device.kind),
        };
        let mut line = choice(
            &padded(&device.name, name_width),
            picker.selected == Some(index),
            padded(&kind, 22).dim(),
        );
        let (state, style) = standing(device, open);
        line.push_span(Span::styled(shorten(state, width.saturating_sub(line.width())), style));
        line
    };
    let mut body: Vec<_> = shown.map(row).collect();
    body.extend((rest > 0).then(|| Line::styled(format!("  ↓ {rest} more"), FAINT)));
    let blocker = picker.device().and_then(|device| device.blocker.as_ref());
    let blocker = blocker.map(|blocker| format!("{}. {}", sentence(&blocker.reason), blocker.remedy));
    let problems =
        picker.listing.problems.iter().map(|problem| format!("Not listed: {problem}. {}", problem.remedy()));
    for (note, style) in
        blocker.map(|note| (note, Style::new())).into_iter().chain(problems.map(|note| (note, FAINT))).take(2)
    {
        body.push(Line::default());
        body.extend(paragraph(&note, style, width, 3).into_iter().map(Line::from));
    }
    boxed("Choose a device", ACCENT, body, "↑↓ choose · enter opens · esc closes")
}

fn standing<'a>(device: &'a DeviceInfo, open: Option<&DeviceInfo>) -> (&'a str, Style) {
    match (&device.blocker, device.kind) {
        _ if open.is_some_and(|open| open.id == device.id) => ("open now", Style::new()),
        (Some(blocker), _) => (&blocker.reason, Style::new().fg(BAD)),
        (None, DeviceKind::Phone) => ("a real phone", Style::new().fg(NOTICE)),
        (None, DeviceKind::Virtual) => ("a stand-in that runs anywhere", FAINT),
        (None, DeviceKind::Simulator) if device.booted => ("booted", FAINT),
        (None, DeviceKind::Simulator) => ("shut down", FAINT),
    }
}

fn offer(problem: &str, width: usize) -> Bottom {
    let how =
        "Set variables in your shell or in a .env file, then start again. docs/agent.md lists the providers.";
    let rows = paragraph(&format!("{}.", sentence(problem)), Style::new(), width, 4);
    let mut body: Vec<_> = rows.into_iter().chain(paragraph(how, FAINT, width, 3)).map(Line::from).collect();
    body.extend([Line::default(), choice("Drive by hand", true, "manual mode needs no key".dim())]);
    boxed("Goals need a model", NOTICE, body, "enter for manual mode · esc quits")
}

/// `text` in at most `most` rows, the last ending in an ellipsis if that is too few.
fn paragraph(text: &str, style: Style, width: usize, most: usize) -> Vec<Span<'static>> {
    let text = clean(text);
    let mut rows = wrap(&text, width);
    rows.truncate(most);
    rows.last_mut().into_iter().for_each(|last| last.end = text.len());
    rows.into_iter().map(|row| Span::styled(shorten(text[row].trim_end(), width), style)).collect()
}
