//! How alike a screenshot and its baseline are.

use image::{Rgb, RgbImage};
use ios_session::screen::{Point, Rect};

/// Maestro takes two pixels as the same within a tenth of the distance from black to white.
const SAME_WITHIN_SQUARED: i32 = 3 * 255 * 255 / 100;
const CHANGED: Rgb<u8> = Rgb([230, 0, 60]);
/// A phone with a notch or an island is over twice as tall as it is wide.
const NOTCHED: f64 = 2.0;
/// An iPad is squarer than this, and keeps its status bar when on its side.
const PHONE: f64 = 1.7;
/// The rest are in points.
const NOTCHED_STATUS_BAR: f64 = 44.0;
const STATUS_BAR: f64 = 20.0;
const HOME_BAR: f64 = 14.0;
const SCROLL_BAR: f64 = 7.0;
const WIDEST_CARET: f64 = 3.0;
/// A caret is as tall as its line, and so taller than an `l`.
const SHORTEST_CARET: f64 = 16.0;

/// A picture of the screen, or of a part of it.
pub(super) struct Screenshot {
    pub image: RgbImage,
    /// Pixels to a point.
    pub scale: f64,
    /// In points, as is the screen.
    pub origin: Point,
    pub screen: Rect,
}

impl Screenshot {
    fn point(&self, x: u32, y: u32) -> Point {
        let centre = |pixel: u32| (f64::from(pixel) + 0.5) / self.scale;
        Point::new(self.origin.x + centre(x), self.origin.y + centre(y))
    }

    /// Whether iOS draws there what changes by itself: the clock, the battery, and bars that fade.
    fn is_the_systems(&self, point: Point) -> bool {
        let Rect { width, height, .. } = self.screen;
        let (top, bottom) = if height > NOTCHED * width {
            (NOTCHED_STATUS_BAR, HOME_BAR)
        } else if width > PHONE * height {
            (0.0, 0.0)
        } else {
            (STATUS_BAR, 0.0)
        };
        point.y < top || point.y > height - bottom || point.x > width - SCROLL_BAR
    }
}

/// Which of a screenshot's pixels are not as in a baseline of the same size.
pub(super) struct Difference<'s> {
    shot: &'s Screenshot,
    is_changed: Vec<bool>,
}

impl<'s> Difference<'s> {
    pub fn between(baseline: &RgbImage, shot: &'s Screenshot) -> Self {
        let is_changed = |(&Rgb([r, g, b]), &Rgb([red, green, blue])): (&Rgb<u8>, &Rgb<u8>)| {
            let gap = |was: u8, now: u8| (i32::from(was) - i32::from(now)).pow(2);
            gap(r, red) + gap(g, green) + gap(b, blue) > SAME_WITHIN_SQUARED
        };
        Self { shot, is_changed: baseline.pixels().zip(shot.image.pixels()).map(is_changed).collect() }
    }

    /// Maestro's measure.
    pub fn percent_alike(&self) -> f64 {
        let alike = self.is_changed.iter().filter(|is_changed| !**is_changed).count();
        100.0 * alike as f64 / self.is_changed.len().max(1) as f64
    }

    /// Where the page itself first differs, given the frame of the field that has the focus.
    pub fn first_change(&self, focus: Option<Rect>) -> Option<Point> {
        let width = self.shot.image.width() as usize;
        let changed = self.is_changed.iter().enumerate().filter(|(_, is_changed)| **is_changed);
        changed.map(|(index, _)| ((index % width) as u32, (index / width) as u32)).find_map(|(x, y)| {
            let point = self.shot.point(x, y);
            let is_excused = self.shot.is_the_systems(point)
                || self.is_speck(x, y)
                || (focus.is_some_and(|field| field.contains(point)) && self.is_caret(x, y));
            if is_excused { None } else { Some(point) }
        })
    }

    /// The screenshot faded, with what has changed marked.
    pub fn picture(&self) -> RgbImage {
        let mut picture = self.shot.image.clone();
        for (pixel, is_changed) in picture.pixels_mut().zip(&self.is_changed) {
            *pixel = if *is_changed { CHANGED } else { Rgb(pixel.0.map(|level| 170 + level / 3)) };
        }
        picture
    }

    fn at(&self, x: u32, y: u32) -> bool {
        let (width, height) = self.shot.image.dimensions();
        x < width && y < height && self.is_changed[(y * width + x) as usize]
    }

    /// Smoothing and compression change lone pixels, while on a Retina screen any stroke is at least two wide.
    fn is_speck(&self, x: u32, y: u32) -> bool {
        self.shot.scale > 1.5 && !(self.at(x + 1, y) && self.at(x, y + 1) && self.at(x + 1, y + 1))
    }

    fn is_caret(&self, x: u32, y: u32) -> bool {
        // In points, how far the change runs through `from` along a line.
        let run = |from: u32, is_changed: &dyn Fn(u32) -> bool| {
            let before = (0..from).rev().take_while(|&place| is_changed(place)).count();
            let after = (from..).take_while(|&place| is_changed(place)).count();
            (before + after) as f64 / self.shot.scale
        };
        run(x, &|x| self.at(x, y)) <= WIDEST_CARET && run(y, &|y| self.at(x, y)) >= SHORTEST_CARET
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a white screen at 2x is another page once it has this black mark.
    fn differs((width, height): (f64, f64), mark: Rect, focus: Option<Rect>) -> bool {
        let baseline = RgbImage::from_pixel(2 * width as u32, 2 * height as u32, Rgb([255; 3]));
        let screen = Rect::new(0.0, 0.0, width, height);
        let mut shot =
            Screenshot { image: baseline.clone(), scale: 2.0, origin: Point::new(0.0, 0.0), screen };
        for x in (2.0 * mark.x) as u32..(2.0 * mark.right()) as u32 {
            for y in (2.0 * mark.y) as u32..(2.0 * mark.bottom()) as u32 {
                shot.image.put_pixel(x, y, Rgb([0; 3]));
            }
        }
        Difference::between(&baseline, &shot).first_change(focus).is_some()
    }

    #[test]
    fn only_the_systems_bars_specks_and_a_caret_are_excused() {
        let (notched, older, sideways) = ((100.0, 217.0), (100.0, 178.0), (217.0, 100.0));
        let field = Some(Rect::new(10.0, 90.0, 80.0, 40.0));
        for (what, screen, (x, y, width, height), focus, is_another) in [
            ("the clock", notched, (20.0, 22.0, 30.0, 14.0), None, false),
            ("an older phone's clock", older, (40.0, 4.0, 30.0, 12.0), None, false),
            ("an older phone's title", older, (20.0, 30.0, 30.0, 12.0), None, true),
            ("a title with no status bar", sideways, (20.0, 6.0, 30.0, 12.0), None, true),
            ("a scroll bar", notched, (94.0, 60.0, 3.0, 80.0), None, false),
            ("a speck", notched, (50.0, 100.0, 0.5, 0.5), None, false),
            ("a full stop", notched, (50.0, 100.0, 1.5, 1.5), None, true),
            ("a caret", notched, (50.0, 100.0, 2.0, 22.0), field, false),
            ("a stroke outside a field", notched, (50.0, 100.0, 2.0, 22.0), None, true),
            ("a typed l", notched, (50.0, 100.0, 1.5, 13.0), field, true),
            ("a typed word", notched, (50.0, 100.0, 20.0, 22.0), field, true),
        ] {
            assert_eq!(differs(screen, Rect::new(x, y, width, height), focus), is_another, "{what}");
        }
    }
}
