//! Drawing a scene.

mod text;

use std::f32::consts::TAU;
use std::time::Duration;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageResult};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::geometry::Rect;
use crate::scene::{Ink, Layer, Look, Mark, Scene};

/// A drawn screen, or part of one.
pub(crate) struct Picture(Pixmap);

impl Picture {
    /// Draws `area` of the scene at `scale` pixels a point. An empty area has no picture.
    pub fn of(scene: &Scene, now: Duration, area: Rect, scale: f64) -> Option<Self> {
        let mut pixmap =
            Pixmap::new((area.width * scale).round() as u32, (area.height * scale).round() as u32)?;
        pixmap.fill(Color::BLACK);
        let mut canvas = Canvas { pixmap, area, scale, scene };
        for layer in scene.layers.iter() {
            canvas.draw_clipped(layer, now);
        }
        Some(Self(canvas.pixmap))
    }

    pub fn png(&self) -> ImageResult<Vec<u8>> {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
        encoder.write_image(self.0.data(), self.0.width(), self.0.height(), ExtendedColorType::Rgba8)?;
        Ok(png)
    }

    pub fn jpeg(&self, quality: u8) -> ImageResult<Vec<u8>> {
        let mut rgb = Vec::with_capacity(self.0.data().len());
        self.0.data().chunks_exact(4).for_each(|pixel| rgb.extend_from_slice(&pixel[..3]));
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality).encode(
            &rgb,
            self.0.width(),
            self.0.height(),
            ExtendedColorType::Rgb8,
        )?;
        Ok(jpeg)
    }
}

struct Canvas<'a> {
    pixmap: Pixmap,
    area: Rect,
    scale: f64,
    scene: &'a Scene,
}

impl Canvas<'_> {
    /// Few layers cross their clip, so those are drawn on a copy of the part that shows. A mask would slow all.
    fn draw_clipped(&mut self, layer: &Layer, now: Duration) -> Option<()> {
        if layer.clip.encloses(layer.rect) {
            return self.draw(layer, now);
        }
        let shown =
            layer.rect.intersection(layer.clip).intersection(self.area).offset(-self.area.x, -self.area.y);
        let [left, top, right, bottom] =
            [shown.x, shown.y, shown.right(), shown.bottom()].map(|edge| (edge * self.scale).round() as i32);
        let pixmap = self.pixmap.clone_rect(tiny_skia::IntRect::from_ltrb(left, top, right, bottom)?)?;
        let area = self.area.offset(f64::from(left) / self.scale, f64::from(top) / self.scale);
        let mut part = Canvas { pixmap, area, ..*self };
        part.draw(layer, now);
        let paint = tiny_skia::PixmapPaint { blend_mode: tiny_skia::BlendMode::Source, ..Default::default() };
        self.pixmap.draw_pixmap(left, top, part.pixmap.as_ref(), &paint, Transform::identity(), None);
        Some(())
    }

    fn draw(&mut self, Layer { rect, look, .. }: &Layer, now: Duration) -> Option<()> {
        let frame = look.frame(now).unwrap_or_default();
        match look {
            Look::Fill(ink, top, bottom) => self.rounded(*rect, *ink, *top, *bottom)?,
            Look::Text(lines, font) => {
                self.fill(&text::outline(lines, *font, self.scene.bold, *rect)?, font.ink)
            }
            Look::Mark(mark, ink) => self.stroke(&mark_path(*mark, *rect)?, *ink),
            Look::Wallpaper => {
                self.bands(*rect, |share| [40.0 + 150.0 * share, 90.0 - 10.0 * share, 200.0 - 50.0 * share])
            }
            Look::Caret if frame == 0 => self.rounded(*rect, Ink::BLUE, 1, 1)?,
            Look::Caret => {}
            Look::Spinner => self.spinner(*rect, frame),
            Look::Video => {
                let phase = frame as f64 / 120.0;
                self.bands(*rect, |share| {
                    [30.0 + 200.0 * share, 60.0 + 120.0 * phase, 220.0 - 120.0 * share]
                });
                self.rounded(
                    rect.leading(phase * (rect.width - 48.0), 48.0, 48.0),
                    Ink::rgb(0xffd60a),
                    24,
                    24,
                );
            }
        }
        Some(())
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale as f32, self.scale as f32)
            .pre_translate(-self.area.x as f32, -self.area.y as f32)
    }

    fn paint(&self, ink: Ink) -> Paint<'static> {
        let [red, green, blue, alpha] = if self.scene.dark { ink.1 } else { ink.0 }.to_be_bytes();
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, alpha);
        paint
    }

    fn fill(&mut self, path: &Path, ink: Ink) {
        self.pixmap.fill_path(path, &self.paint(ink), FillRule::Winding, self.transform(), None);
    }

    fn stroke(&mut self, path: &Path, ink: Ink) {
        let stroke =
            Stroke { width: 2.0, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        self.pixmap.stroke_path(path, &self.paint(ink), &stroke, self.transform(), None);
    }

    /// The straight middle is filled without anti-aliasing, which is many times faster on large shapes.
    fn rounded(&mut self, rect: Rect, ink: Ink, top: u8, bottom: u8) -> Option<()> {
        let [top, bottom] =
            [top, bottom].map(|radius| f64::from(radius).min(rect.height / 2.0).min(rect.width / 2.0));
        let [left, right] = [rect.x, rect.right()].map(|edge| edge as f32);
        let snap = |y: f64| ((y * self.scale).round() / self.scale) as f32;
        let (upper, lower) = (snap(rect.y + top), snap(rect.bottom() - bottom));
        let mut caps = PathBuilder::new();
        for (base, edge) in [(upper, snap(rect.y)), (lower, snap(rect.bottom()))]
            .into_iter()
            .filter(|(base, edge)| base != edge)
        {
            let (radius, shoulder) = ((edge - base).abs(), base + (edge - base) * 0.56);
            caps.move_to(left, base);
            caps.cubic_to(left, shoulder, left + radius * 0.44, edge, left + radius, edge);
            caps.line_to(right - radius, edge);
            caps.cubic_to(right - radius * 0.44, edge, right, shoulder, right, base);
            caps.close();
        }
        if let Some(caps) = caps.finish() {
            self.fill(&caps, ink);
        }
        let middle = tiny_skia::Rect::from_ltrb(left, upper, right, lower).filter(|_| upper < lower)?;
        self.pixmap.fill_rect(
            middle,
            &Paint { anti_alias: false, ..self.paint(ink) },
            self.transform(),
            None,
        );
        Some(())
    }

    /// A vertical gradient.
    fn bands(&mut self, rect: Rect, colour: impl Fn(f64) -> [f64; 3]) {
        for band in 0..128 {
            let share = f64::from(band) / 128.0;
            let [red, green, blue] = colour(share).map(|channel| channel as u8);
            let strip = Rect { y: rect.y + rect.height * share, height: rect.height / 128.0, ..rect };
            self.rounded(strip, Ink::rgb(u32::from_be_bytes([0, red, green, blue])), 0, 0);
        }
    }

    fn spinner(&mut self, rect: Rect, frame: u64) {
        for spoke in 0..8 {
            let (sin, cos) = (TAU * ((frame + spoke) % 8) as f32 / 8.0).sin_cos();
            let along = |reach: f32| (0.5 + reach * cos, 0.5 + reach * sin);
            if let Some(path) = polyline(PathBuilder::new(), rect, &[along(0.22), along(0.45)]).finish() {
                self.stroke(&path, Ink::GREY.faded(0.2 + 0.11 * spoke as f64));
            }
        }
    }
}

/// Adds a line through points given as shares of `rect`.
fn polyline(mut path: PathBuilder, rect: Rect, points: &[(f32, f32)]) -> PathBuilder {
    for (index, (x, y)) in points.iter().enumerate() {
        let (x, y) = (rect.x as f32 + x * rect.width as f32, rect.y as f32 + y * rect.height as f32);
        if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}

fn mark_path(mark: Mark, rect: Rect) -> Option<Path> {
    let mut path = PathBuilder::new();
    let points: &[_] = match mark {
        Mark::Forward => &[(0.4, 0.05), (0.85, 0.5), (0.4, 0.95)],
        Mark::Back => &[(0.65, 0.0), (0.15, 0.5), (0.65, 1.0)],
        Mark::Tick => &[(0.05, 0.55), (0.38, 0.9), (0.95, 0.1)],
        Mark::Cross => &[(0.1, 0.1), (0.9, 0.9), (0.5, 0.5), (0.9, 0.1), (0.1, 0.9)],
        Mark::Magnifier => {
            let radius = rect.width as f32 * 0.33;
            path.push_circle(rect.x as f32 + radius + 1.0, rect.y as f32 + radius + 1.0, radius);
            &[(0.65, 0.65), (0.92, 0.92)]
        }
    };
    polyline(path, rect, points).finish()
}
