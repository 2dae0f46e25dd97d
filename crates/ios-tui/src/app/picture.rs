//! The phone's picture, in whichever form the terminal can show.

use image::imageops::{self, FilterType};
use image::{DynamicImage, RgbImage};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui_image::protocol::halfblocks::Halfblocks;
use ratatui_image::protocol::iterm2::Iterm2;
use ratatui_image::protocol::kitty::Kitty;
use ratatui_image::protocol::sixel::Sixel;
use ratatui_image::{Image, protocol};

/// Assumed where a terminal does not say how large its cells are.
const USUAL_CELL: Size = Size::new(10, 20);

/// How a picture is sent to the terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    /// kitty's graphics protocol
    Kitty,
    /// iTerm2's inline images
    Iterm2,
    /// Sixel graphics
    Sixel,
    /// Half blocks, in 24-bit colour
    Blocks,
    /// Half blocks, in 256 colours
    Blocks256,
    /// No picture
    Off,
}

impl Protocol {
    /// Goes by the environment. Asking the terminal would swallow the keys typed meanwhile, and some print the question.
    pub(super) fn detect(variable: impl Fn(&str) -> Option<String>, knows_cell_size: bool) -> Self {
        let says = |name, words: &[&str]| {
            variable(name).is_some_and(|value| words.iter().any(|word| value.contains(word)))
        };
        let blocks = if says("COLORTERM", &["truecolor", "24bit"]) { Self::Blocks } else { Self::Blocks256 };
        // A multiplexer inherits the variables of the terminal outside it, and passes on none of its graphics.
        if !knows_cell_size
            || says("TERM", &["tmux", "screen"])
            || variable("TMUX").or(variable("ZELLIJ")).is_some()
        {
            blocks
        } else if says("TERM", &["kitty", "ghostty"]) {
            Self::Kitty
        } else if says("TERM_PROGRAM", &["iTerm", "WezTerm", "mintty"]) || says("LC_TERMINAL", &["iTerm"]) {
            Self::Iterm2
        } else if says("TERM", &["foot", "mlterm", "contour", "sixel"]) {
            Self::Sixel
        } else {
            blocks
        }
    }
}

/// An image, encoded for a number of cells.
#[derive(Clone)]
pub struct Picture {
    encoded: protocol::Protocol,
    is_indexed: bool,
}

impl Picture {
    /// The largest picture of `image` that fits `room`, with cells of `cell` pixels.
    pub fn new(image: &RgbImage, protocol: Protocol, room: Size, cell: Option<Size>) -> Option<Self> {
        let cell = cell.unwrap_or(USUAL_CELL);
        let (columns, rows) =
            (image.width() as f32 / f32::from(cell.width), image.height() as f32 / f32::from(cell.height));
        let scale = (f32::from(room.width) / columns).min(f32::from(room.height) / rows);
        let size = Size::new((columns * scale).round() as u16, (rows * scale).round() as u16);
        let pixels = || {
            let (width, height) = (
                u32::from(size.width) * u32::from(cell.width),
                u32::from(size.height) * u32::from(cell.height),
            );
            DynamicImage::from(image.clone()).resize_exact(width, height, FilterType::Triangle)
        };
        let encoded = match protocol {
            _ if size.width == 0 || size.height == 0 => return None,
            // One id, so that each picture replaces the last in the terminal's memory.
            Protocol::Kitty => Kitty::new(pixels(), size, std::process::id(), false, true, false)
                .map(protocol::Protocol::Kitty),
            Protocol::Iterm2 => Iterm2::new(pixels(), size, false).map(protocol::Protocol::ITerm2),
            Protocol::Sixel => Sixel::new(pixels(), size, false).map(protocol::Protocol::Sixel),
            Protocol::Blocks | Protocol::Blocks256 => {
                let dots = imageops::thumbnail(image, size.width.into(), u32::from(size.height) * 2);
                Halfblocks::new(dots.into(), size).map(protocol::Protocol::Halfblocks)
            }
            Protocol::Off => return None,
        };
        Some(Self { encoded: encoded.ok()?, is_indexed: protocol == Protocol::Blocks256 })
    }

    /// The cells that it covers.
    pub fn size(&self) -> Size {
        self.encoded.size()
    }

    pub(super) fn draw(&self, area: Rect, cells: &mut Buffer) {
        Image::new(&self.encoded).render(area, cells);
        for position in area.positions().filter(|_| self.is_indexed) {
            let cell = &mut cells[position];
            (cell.fg, cell.bg) = (indexed(cell.fg), indexed(cell.bg));
        }
    }
}

/// The nearest of xterm's 256 colours: a step of its grey ramp, or a point of its cube.
fn indexed(colour: Color) -> Color {
    let Color::Rgb(red, green, blue) = colour else { return colour };
    let step = |level: u8| if level < 48 { 0 } else { (level.saturating_sub(35) / 40).max(1) };
    let spread = red.max(green).max(blue) - red.min(green).min(blue);
    Color::Indexed(match green {
        4..=246 if spread < 16 => 232 + ((green - 3) / 10).min(23),
        _ => 16 + 36 * step(red) + 6 * step(green) + step(blue),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn graphics_are_used_only_where_the_terminal_itself_has_them() {
        let detect = |pairs: &[(&str, &str)], knows_cell_size| {
            Protocol::detect(
                |name| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()),
                knows_cell_size,
            )
        };
        assert_eq!(detect(&[("TERM", "xterm-ghostty")], true), Protocol::Kitty);
        assert_eq!(detect(&[("TERM", "xterm-kitty"), ("COLORTERM", "truecolor")], false), Protocol::Blocks);
        assert_eq!(detect(&[("TERM_PROGRAM", "iTerm.app")], true), Protocol::Iterm2);
        assert_eq!(
            detect(&[("LC_TERMINAL", "iTerm2"), ("TERM", "tmux-256color")], true),
            Protocol::Blocks256
        );
        assert_eq!(detect(&[("TERM", "foot")], true), Protocol::Sixel);
        assert_eq!(detect(&[("TERM_PROGRAM", "Apple_Terminal")], true), Protocol::Blocks256);
    }

    #[test]
    fn each_protocol_keeps_the_shape_and_sends_its_own_sequence() {
        let (image, area) = (RgbImage::from_pixel(40, 80, [255, 0, 0].into()), Rect::new(0, 0, 9, 4));
        let starts =
            [(Protocol::Kitty, "\x1b_G"), (Protocol::Iterm2, "\x1b]1337;File="), (Protocol::Sixel, "\x1bP")];
        let drawn = |protocol| {
            let (picture, mut cells) =
                (Picture::new(&image, protocol, area.as_size(), None).unwrap(), Buffer::empty(area));
            assert_eq!(picture.size(), Size::new(4, 4));
            picture.draw(area, &mut cells);
            cells[(0, 0)].clone()
        };
        starts
            .into_iter()
            .for_each(|(protocol, start)| assert!(drawn(protocol).symbol().contains(start), "{protocol:?}"));
        assert_eq!(drawn(Protocol::Blocks).bg, Color::Rgb(255, 0, 0));
        assert_eq!(drawn(Protocol::Blocks256).bg, Color::Indexed(196));
    }
}
