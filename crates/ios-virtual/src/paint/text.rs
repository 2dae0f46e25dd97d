//! Text as outlines, in DejaVu Sans Condensed.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, OutlineCurve};
use tiny_skia::{Path, PathBuilder};

use crate::geometry::Rect;
use crate::scene::{Align, Font};

/// Regular and bold, parsed when the first picture is drawn.
static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    let files = [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()];
    files.map(|file| FontRef::try_from_slice(file).expect("the bundled fonts are valid"))
});
const UNITS_PER_EM: f32 = 2048.0;
/// A line is squeezed this far to fit, and then cut short.
const NARROWEST: f32 = 0.82;

/// Sets lines in `rect`, centred vertically.
pub(super) fn outline(lines: &str, font: Font, all_bold: bool, rect: Rect) -> Option<Path> {
    let face = &FACES[usize::from(font.bold || all_bold)];
    let (scale, room) = (f32::from(font.size) / UNITS_PER_EM, rect.width as f32);
    let advance = |letter| face.h_advance_unscaled(face.glyph_id(letter)) * scale;
    let mut baseline = (rect.centre().y - (font.height_of(lines) - font.line_height()) / 2.0) as f32
        + f32::from(font.size) * 0.35;
    let mut path = PathBuilder::new();
    for line in lines.lines() {
        let line = shortened(line, room / NARROWEST, advance);
        let natural: f32 = line.chars().map(advance).sum();
        let squeeze = (room / natural).min(1.0);
        let spare = room - natural * squeeze;
        let mut pen = rect.x as f32
            + match font.align {
                Align::Leading => 0.0,
                Align::Centre => spare / 2.0,
                Align::Trailing => spare,
            };
        for letter in line.chars() {
            let curves =
                face.outline(face.glyph_id(letter)).map(|outline| outline.curves).unwrap_or_default();
            trace(&mut path, &curves, |point| (pen + point.x * scale * squeeze, baseline - point.y * scale));
            pen += advance(letter) * squeeze;
        }
        baseline += font.line_height() as f32;
    }
    path.finish()
}

fn shortened(line: &str, room: f32, advance: impl Fn(char) -> f32) -> String {
    let mut used = 0.0;
    let fits = |letter: &char| {
        used += advance(*letter);
        used <= room
    };
    let mut kept: String = line.chars().take_while(fits).collect();
    if kept.len() < line.len() {
        kept.pop();
        kept.push('…');
    }
    kept
}

fn trace(path: &mut PathBuilder, curves: &[OutlineCurve], place: impl Fn(ab_glyph::Point) -> (f32, f32)) {
    let mut pen = None;
    for curve in curves {
        // TrueType has only lines and quadratic curves.
        let (start, control, end) = match *curve {
            OutlineCurve::Line(start, end) => (start, start, end),
            OutlineCurve::Quad(start, control, end) | OutlineCurve::Cubic(start, control, _, end) => {
                (start, control, end)
            }
        };
        if pen.replace(end) != Some(start) {
            let (x, y) = place(start);
            path.move_to(x, y);
        }
        let ((control_x, control_y), (x, y)) = (place(control), place(end));
        path.quad_to(control_x, control_y, x, y);
    }
}
