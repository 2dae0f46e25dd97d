//! Comparing two pictures.

use bytes::Bytes;
use image::GrayImage;
use ios_screen::Rect;

/// One picture, decoded for comparison.
pub(crate) struct Still {
    encoded: Bytes,
    pixels: Option<GrayImage>,
}

/// The share of the height taken by the status bar, whose clock is not movement.
pub(crate) const STATUS_BAR: f32 = 0.06;
/// A difference in brightness that compression does not produce.
const SHARP: u8 = 48;
/// A difference that counts only over a wide area, such as a dimming.
const FAINT: u8 = 8;
/// A caret's largest share of the width and of the height.
const CARET: (f32, f32) = (0.012, 0.05);

impl Still {
    pub fn new(encoded: Bytes) -> Self {
        Self { pixels: image::load_from_memory(&encoded).ok().map(|image| image.into_luma8()), encoded }
    }

    pub fn is(&self, encoded: &Bytes) -> bool {
        self.encoded == encoded
    }

    /// Whether a frame is all of one shade, on a screen of these bounds. A picture that is on its side does not say.
    pub fn is_blank(&self, frame: Rect, bounds: Rect) -> bool {
        let (Some(pixels), Some(frame)) = (&self.pixels, frame.intersection(bounds)) else { return false };
        let scale = f64::from(pixels.width()) / bounds.width;
        let span = |from: f64, to: f64| (from * scale) as u32..(to * scale) as u32;
        let places =
            span(frame.y, frame.bottom()).flat_map(|y| span(frame.x, frame.right()).map(move |x| (x, y)));
        let mut shades = places.filter_map(|(x, y)| pixels.get_pixel_checked(x, y)).map(|pixel| pixel.0[0]);
        (pixels.width() > pixels.height()) == (bounds.width > bounds.height)
            && shades.next().is_some_and(|first| shades.all(|shade| shade.abs_diff(first) <= FAINT))
    }

    /// Whether more than the clock or a caret has changed.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (&self.pixels, &other.pixels) {
            (Some(a), Some(b)) if a.dimensions() == b.dimensions() => pixels_differ(a, b),
            _ => self.encoded != other.encoded,
        }
    }
}

fn pixels_differ(a: &GrayImage, b: &GrayImage) -> bool {
    let (width, height) = (a.width() as usize, a.height() as usize);
    let rows = a.chunks(width.max(1)).zip(b.chunks(width.max(1))).enumerate();
    let (mut faint, mut top, mut left, mut right) = (0, usize::MAX, usize::MAX, 0);
    for (y, (a, b)) in rows.skip((height as f32 * STATUS_BAR) as usize).filter(|(_, (a, b))| a != b) {
        for (x, difference) in a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).enumerate() {
            faint += usize::from(difference > FAINT);
            if difference > SHARP {
                (top, left, right) = (top.min(y), left.min(x), right.max(x));
                if (right - left) as f32 > width as f32 * CARET.0
                    || (y - top) as f32 > height as f32 * CARET.1
                {
                    return true;
                }
            }
        }
    }
    faint * 500 > width * height
}

#[cfg(test)]
mod tests {
    use image::Luma;

    use super::*;

    fn page_with(x: u32, y: u32, width: u32, height: u32, shade: u8) -> GrayImage {
        let inside = |px, py| (x..x + width).contains(&px) && (y..y + height).contains(&py);
        GrayImage::from_fn(400, 870, |px, py| Luma([if inside(px, py) { shade } else { 240 }]))
    }

    #[test]
    fn carets_and_the_clock_are_not_movement_but_a_digit_and_a_dimming_are() {
        let page = page_with(0, 0, 0, 0, 0);
        assert!(!pixels_differ(&page, &page_with(200, 300, 2, 22, 30)), "a caret");
        assert!(!pixels_differ(&page, &page_with(40, 20, 50, 14, 0)), "the clock");
        assert!(pixels_differ(&page, &page_with(200, 300, 8, 12, 30)), "a digit");
        assert!(pixels_differ(&page, &page_with(0, 0, 400, 870, 220)), "a dimming");
    }
}
