//! The status bar: the device and the model, and what has been spent.

use ios_agent::Counters;
use ios_mcp::device::DeviceKind;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::{BAD, GOOD, NOTICE};
use crate::app::text::shorten;
use crate::app::{App, Mode};

/// Below this width the counters close up, to leave room for the names.
const ROOMY: u16 = 100;

pub fn draw(app: &App, area: Rect, cells: &mut Buffer) {
    let area = area.inner(Margin::new(1, 0));
    let spent = spent(app.totals(), app.mode, area.width >= ROOMY);
    names(app, usize::from(area.width).saturating_sub(spent.width() + 1)).render(area, cells);
    spent.right_aligned().render(area, cells);
}

fn names(app: &App, width: usize) -> Line<'static> {
    let (dot, device) = match app.status.as_ref().map(|status| (&status.device, &status.halted)) {
        None => ("○ ".dim(), "no device".to_owned()),
        Some((device, Some(_))) => ("■ halted ".fg(BAD).bold(), device.name.clone()),
        Some((device, None)) if device.kind == DeviceKind::Phone => {
            ("● phone ".fg(NOTICE), device.name.clone())
        }
        Some((device, None)) => ("● ".fg(GOOD), device.name.clone()),
    };
    let driver = match (app.mode, &app.model) {
        (Mode::Manual, _) => " · manual".to_owned(),
        (Mode::Agent, Some(Ok(model))) => format!(" · {model}"),
        (Mode::Agent, Some(Err(_))) => " · no model".to_owned(),
        (Mode::Agent, None) => String::new(),
    };
    let room = width.saturating_sub(dot.width());
    let device = shorten(&device, room.saturating_sub(driver.width()).max(room / 2));
    let driver = shorten(&driver, room.saturating_sub(device.width()));
    Line::from(vec![dot, device.into(), driver.dim()])
}

fn spent(
    Counters { turns, actions, usage, cost_usd, .. }: Counters,
    mode: Mode,
    is_roomy: bool,
) -> Line<'static> {
    let counted =
        |count: u32, noun| (count.to_string(), format!(" {noun}{}", if count == 1 { "" } else { "s" }));
    let mut parts = vec![counted(actions, "action")];
    if mode == Mode::Agent || turns > 0 {
        parts.insert(0, counted(turns, "turn"));
        if is_roomy {
            parts.extend([
                (rounded(usage.input), " tokens in".into()),
                (rounded(usage.output), " out".into()),
            ]);
        } else {
            parts.push((rounded(usage.input + usage.output), " tok".into()));
        }
        parts.push((cost_usd.map_or("$?".into(), |cost| format!("${cost:.3}")), String::new()));
    }
    let gap = if is_roomy { " · " } else { "  " };
    parts.into_iter().flat_map(|(figure, unit)| [gap.dim(), figure.into(), unit.dim()]).skip(1).collect()
}

fn rounded(tokens: u64) -> String {
    match tokens {
        ..1_000 => tokens.to_string(),
        1_000..999_950 => format!("{:.1}k", tokens as f64 / 1e3),
        _ => format!("{:.2}M", tokens as f64 / 1e6),
    }
}
