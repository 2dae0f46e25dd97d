//! Paints an emulated terminal's cells and inline images.

use std::error::Error;

use ab_glyph::{Font, FontRef, PxScale, point};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{Pixel, Rgb, RgbImage, imageops};
use ratatui::layout::Size;
use vt100::{Cell, Color};

pub const CELL: Size = Size::new(9, 19);
/// Slightly more than a cell, so that box-drawing characters meet.
const FONT_SIZE: PxScale = PxScale { x: 17.5, y: 19.0 };
const BASELINE: f32 = 15.0;
const MARGIN: u32 = 10;
/// How much of its colour dim text keeps.
const DIM: f32 = 0.55;

#[derive(Clone, Copy)]
pub struct Theme {
    background: u32,
    foreground: u32,
    palette: [u32; 8],
}

pub const DARK: Theme = Theme {
    background: 0x16181d,
    foreground: 0xdcdfe4,
    palette: [0x16181d, 0xf07178, 0x8fd186, 0xe5c07b, 0x61afef, 0xd68ff0, 0x5ccfe6, 0xdcdfe4],
};

pub const LIGHT: Theme = Theme {
    background: 0xffffff,
    foreground: 0x1f2328,
    palette: [0x1f2328, 0xc4262e, 0x1a7f37, 0x9a6700, 0x0969da, 0xa626a4, 0x0b7f92, 0xbbbbbb],
};

pub type Terminal = vt100::Parser<Images>;

/// The images that came in iTerm2's protocol: the row and column of each, and its base64.
#[derive(Default)]
pub struct Images(Vec<((u16, u16), Vec<u8>)>);

impl vt100::Callbacks for Images {
    fn unhandled_osc(&mut self, screen: &mut vt100::Screen, parameters: &[&[u8]]) {
        if let [b"1337", .., last] = parameters {
            let data = last.rsplit(|&byte| byte == b':').next().unwrap_or_default();
            self.0.push((screen.cursor_position(), data.to_vec()));
        }
    }
}

struct Painter {
    image: RgbImage,
    theme: Theme,
    /// Regular, bold and oblique, and a proportional face for the scripts that those lack.
    faces: [FontRef<'static>; 4],
}

pub fn paint(terminal: &Terminal, theme: Theme) -> Result<RgbImage, Box<dyn Error>> {
    let (screen, face) = (terminal.screen(), FontRef::try_from_slice);
    let (rows, columns) = (screen.size().0.get(), screen.size().1.get());
    let (right, bottom) = corner((rows, columns));
    let mut painter = Painter {
        image: RgbImage::from_pixel(right + MARGIN, bottom + MARGIN, rgb(theme.background)),
        theme,
        faces: [
            face(dejavu::sans_mono::regular())?,
            face(dejavu::sans_mono::bold())?,
            face(dejavu::sans_mono::oblique())?,
            face(dejavu::sans::regular())?,
        ],
    };
    for place in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        screen.cell(place.0, place.1).inspect(|cell| painter.cell(cell, corner(place)));
    }
    if !screen.hide_cursor() {
        painter.fill(corner(screen.cursor_position()), Size { width: 2, ..CELL }, rgb(theme.foreground));
    }
    for (place, data) in &terminal.callbacks().0 {
        let (image, (x, y)) = (image::load_from_memory(&STANDARD.decode(data)?)?, corner(*place));
        imageops::replace(&mut painter.image, &image.into_rgb8(), x.into(), y.into());
    }
    Ok(painter.image)
}

impl Painter {
    fn cell(&mut self, cell: &Cell, (x, y): (u32, u32)) {
        let mut ink = self.colour(cell.fgcolor(), self.theme.foreground);
        let mut paper = self.colour(cell.bgcolor(), self.theme.background);
        if cell.inverse() {
            (ink, paper) = (paper, ink);
        }
        if cell.dim() {
            ink = mix(paper, ink, DIM);
        }
        if paper != rgb(self.theme.background) {
            self.fill((x, y), CELL, paper);
        }
        let half = CELL.height / 2;
        match cell.contents().chars().next() {
            None => {}
            Some('▀') => self.fill((x, y), Size { height: half, ..CELL }, ink),
            Some('▄') => {
                self.fill((x, y + u32::from(half)), Size { height: CELL.height - half, ..CELL }, ink)
            }
            Some(letter) => {
                self.letter(letter, if cell.bold() { 1 } else { 2 * usize::from(cell.italic()) }, (x, y), ink)
            }
        }
    }

    fn letter(&mut self, letter: char, face: usize, (x, y): (u32, u32), ink: Rgb<u8>) {
        let has_it = |face: &&FontRef| face.glyph_id(letter).0 != 0;
        let face = [&self.faces[face], &self.faces[0]].into_iter().find(has_it).unwrap_or(&self.faces[3]);
        let glyph =
            face.glyph_id(letter).with_scale_and_position(FONT_SIZE, point(x as f32, y as f32 + BASELINE));
        let Some(outline) = face.outline_glyph(glyph) else { return };
        let origin = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            if let Some(pixel) = self.image.get_pixel_mut_checked(origin.x as u32 + x, origin.y as u32 + y) {
                // Sixteen levels look the same as 256, in a much smaller file.
                *pixel = mix(*pixel, ink, (coverage.min(1.0) * 15.0).round() / 15.0);
            }
        });
    }

    fn fill(&mut self, (x, y): (u32, u32), size: Size, colour: Rgb<u8>) {
        let patch = RgbImage::from_pixel(size.width.into(), size.height.into(), colour);
        imageops::replace(&mut self.image, &patch, x.into(), y.into());
    }

    /// The app uses only the first eight of a terminal's indexed colours, outside 256-colour pictures.
    fn colour(&self, colour: Color, default: u32) -> Rgb<u8> {
        match colour {
            Color::Default => rgb(default),
            Color::Idx(index) => rgb(self.theme.palette[usize::from(index % 8)]),
            Color::Rgb(red, green, blue) => Rgb([red, green, blue]),
        }
    }
}

/// The top left pixel of a cell.
fn corner((row, column): (u16, u16)) -> (u32, u32) {
    (MARGIN + u32::from(column * CELL.width), MARGIN + u32::from(row * CELL.height))
}

fn rgb(colour: u32) -> Rgb<u8> {
    let [_, red, green, blue] = colour.to_be_bytes();
    Rgb([red, green, blue])
}

fn mix(under: Rgb<u8>, over: Rgb<u8>, share: f32) -> Rgb<u8> {
    under.map2(&over, |under, over| (f32::from(under) * (1.0 - share) + f32::from(over) * share) as u8)
}
