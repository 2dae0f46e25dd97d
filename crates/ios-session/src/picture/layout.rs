//! Drawing a screenshot: upright, fitted, with private data masked and refs boxed.

use std::io;

use image::metadata::Orientation as Turn;
use image::{ImageResult, Rgb, RgbImage};
use ios_policy::Redactor;
use ios_screen::{NodeInfo, Rect, Ref, Role, Screen};
use jpeg_encoder::{ColorType, Encoder};

/// A node with more private nodes inside it than this is masked whole, which bounds the work.
const MOST_PIECES: usize = 16;
const QUALITY: u8 = 80;
const MASK: Rgb<u8> = Rgb([40, 40, 40]);
const BOX: Rgb<u8> = Rgb([230, 0, 120]);
const INK: Rgb<u8> = Rgb([255, 255, 255]);
/// The digits, then `e`: three dots by five, one octal digit a row.
const GLYPHS: [u16; 11] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o25743];
/// The side of one such dot, in points.
const DOT: f64 = 2.0;

/// How to turn a device's PNG into a [`Picture`](super::Picture)'s image.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The screen, in points.
    pub bounds: Rect,
    /// Whether a picture that comes sideways is of a device turned clockwise.
    pub turned_clockwise: bool,
    /// The longest edge of the result, in pixels.
    pub max_edge: u32,
    /// What to paint over.
    pub masks: Vec<Rect>,
    /// What to outline and name.
    pub boxes: Vec<(Ref, Rect)>,
}

/// Where private text is drawn. Covered nodes count, since they show through a dimmed page, but not the
/// wrappers that only repeat what their children say.
fn private_rects(screen: &Screen, rules: &Redactor) -> Vec<Rect> {
    let is_private = |node: &NodeInfo| rules.hides(node.label) || rules.hides(node.value);
    let private: Vec<_> = screen.nodes().enumerate().filter(|(_, node)| is_private(node)).collect();
    let is_wrapper = |at: usize, outer: &NodeInfo| {
        let inside = private[at + 1..].iter().take_while(|(index, _)| *index < outer.end);
        let drawn = inside.map(|(_, inner)| inner).filter(|inner| !inner.rect.is_empty()).take(MOST_PIECES);
        let mut own = format!("{}\n{}", outer.label, outer.value);
        for text in drawn.flat_map(|inner| [inner.label, inner.value]).filter(|text| !text.is_empty()) {
            // Once each, since a link inside a text may be only one of its two copies.
            own = own.lines().map(|line| line.replacen(text, " ", 1)).collect::<Vec<_>>().join("\n");
        }
        !rules.hides(&own) && !outer.takes_text
    };
    let in_tree = private.iter().enumerate().filter(|(at, (_, node))| !is_wrapper(*at, node));
    let seen = screen.visible().filter(|element| element.role == Role::Seen && rules.hides(&element.label));
    in_tree.map(|(_, (_, node))| node.rect).chain(seen.map(|element| element.rect)).collect()
}

impl Layout {
    /// A layout that hides what is private on the screens read before and after the picture.
    pub(crate) fn masking([before, after]: [&Screen; 2], rules: &Redactor, max_edge: u32) -> Self {
        let masks = [before, after].into_iter().flat_map(|screen| private_rects(screen, rules)).collect();
        Self { bounds: after.bounds(), max_edge, masks, ..Self::default() }
    }

    /// The JPEG, and its width and height.
    pub fn render(&self, png: &[u8]) -> ImageResult<(Vec<u8>, u32, u32)> {
        let ((pixels, _), mut jpeg) = (self.draw(png)?, Vec::new());
        let side = |length: u32| u16::try_from(length).map_err(io::Error::other);
        // Faster than the `image` crate's encoder.
        Encoder::new(&mut jpeg, QUALITY)
            .encode(&pixels, side(pixels.width())?, side(pixels.height())?, ColorType::Rgb)
            .map_err(io::Error::other)?;
        Ok((jpeg, pixels.width(), pixels.height()))
    }

    /// The pixels, and how many of them make a point.
    pub(crate) fn draw(&self, png: &[u8]) -> ImageResult<(RgbImage, f64)> {
        let mut image = image::load_from_memory(png)?;
        if image.width().max(image.height()) > self.max_edge {
            image = image.thumbnail(self.max_edge, self.max_edge);
        }
        if self.is_landscape() && image.width() < image.height() {
            image.apply_orientation(if self.turned_clockwise { Turn::Rotate90 } else { Turn::Rotate270 });
        }
        let mut canvas = Canvas {
            scale: f64::from(image.width()) / self.bounds.width.max(1.0),
            pixels: image.into_rgb8(),
        };
        self.masks.iter().for_each(|&rect| canvas.fill(rect, MASK));
        self.boxes.iter().for_each(|&(reference, rect)| canvas.outline(reference, rect));
        Ok((canvas.pixels, canvas.scale))
    }

    pub(crate) fn is_landscape(&self) -> bool {
        self.bounds.width > self.bounds.height
    }
}

/// Pixels, drawn on in points.
struct Canvas {
    pixels: RgbImage,
    scale: f64,
}

impl Canvas {
    fn fill(&mut self, rect: Rect, colour: Rgb<u8>) {
        let span = |from: f64, to: f64, limit: u32| {
            (from * self.scale) as u32..((to * self.scale).ceil() as u32).min(limit)
        };
        for y in span(rect.y, rect.bottom(), self.pixels.height()) {
            for x in span(rect.x, rect.right(), self.pixels.width()) {
                self.pixels.put_pixel(x, y, colour);
            }
        }
    }

    fn outline(&mut self, reference: Ref, rect: Rect) {
        let edges = [
            Rect { height: 1.0, ..rect },
            Rect { width: 1.0, ..rect },
            Rect { y: rect.bottom() - 1.0, height: 1.0, ..rect },
            Rect { x: rect.right() - 1.0, width: 1.0, ..rect },
        ];
        edges.into_iter().for_each(|edge| self.fill(edge, BOX));

        let (name, x, y) = (reference.to_string(), rect.x.max(0.0), rect.y.max(0.0));
        self.fill(Rect::new(x, y, (name.len() * 4 + 1) as f64 * DOT, 7.0 * DOT), BOX);
        for (place, character) in (0..).zip(name.chars()) {
            let glyph = GLYPHS[character.to_digit(10).unwrap_or(10) as usize];
            for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
                let (column, row) = (f64::from(1 + place * 4 + dot % 3), f64::from(1 + dot / 3));
                self.fill(Rect::new(x + column * DOT, y + row * DOT, DOT, DOT), INK);
            }
        }
    }
}
