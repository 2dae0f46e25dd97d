//! Tells the red in which iOS draws a destructive control.

use std::ops::RangeInclusive;

/// A larger picture is sampled down to about this many pixels.
const MOST_PIXELS: u64 = 200_000;
/// A pixel whose channels differ by less is grey, with JPEG's noise.
const GREY_SPREAD: u8 = 48;
/// Grey that is this much lighter or darker than the background is ink.
const INK_CONTRAST: usize = 96;
/// The hue of one red pixel, and of their mean. The system's reds lie between -0.1 and 0.1, and its pink at -0.19.
const PIXEL_HUE: RangeInclusive<f64> = -0.3..=0.3;
const MEAN_HUE: RangeInclusive<f64> = -0.13..=0.14;
/// Words and their buttons are at least this much wider than tall. Icons and badges are not.
const WORD_SHAPE: f64 = 1.5;
/// Letters ink less than this share of the box around them.
const SOLID: f64 = 0.68;

/// Whether a control's picture shows red words, or a red button, in light or dark mode.
/// `pixel` gives the RGB at a column and row of the control's frame.
pub fn is_destructive_red(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> bool {
    let step = (u64::from(width) * u64::from(height) / MOST_PIXELS).isqrt() as usize + 1;
    let mut census = Census::new();
    for (row, y) in (0..height).step_by(step).enumerate() {
        for (column, x) in (0..width).step_by(step).enumerate() {
            census.add(column, row, pixel(x, y));
        }
    }
    census.is_mostly_red() && (census.is_red_text() || census.is_red_fill())
}

/// How far a red leans to orange (1 is yellow) or to pink (-1 is magenta). Blending with grey leaves it as it is.
fn hue([red, green, blue]: [f64; 3]) -> f64 {
    (green - blue) / (red - green.min(blue))
}

fn spread(pixel: [u8; 3]) -> u8 {
    let [red, green, blue] = pixel;
    red.max(green).max(blue) - red.min(green).min(blue)
}

/// A picture's pixels, sorted into red, grey and the rest.
struct Census {
    reds: Vec<[u8; 3]>,
    /// The corners of the box around the red.
    first: (usize, usize),
    last: (usize, usize),
    /// Counts by lightness.
    greys: [usize; 256],
    others: usize,
}

impl Census {
    fn new() -> Self {
        Self { reds: Vec::new(), first: (usize::MAX, usize::MAX), last: (0, 0), greys: [0; 256], others: 0 }
    }

    fn add(&mut self, x: usize, y: usize, pixel: [u8; 3]) {
        let [red, green, blue] = pixel;
        if spread(pixel) < GREY_SPREAD {
            self.greys[usize::from(green)] += 1;
        } else if red > green.max(blue) && PIXEL_HUE.contains(&hue(pixel.map(f64::from))) {
            self.reds.push(pixel);
            self.first = (self.first.0.min(x), self.first.1.min(y));
            self.last = (self.last.0.max(x), self.last.1.max(y));
        } else {
            self.others += 1;
        }
    }

    /// Whether the only colour is the system's red, and it has the shape of a word.
    fn is_mostly_red(&self) -> bool {
        if self.others * 8 >= self.reds.len() {
            return false;
        }
        let (width, height) = self.red_box();
        MEAN_HUE.contains(&hue(self.mean_red())) && width >= height * WORD_SHAPE
    }

    fn is_red_text(&self) -> bool {
        let (width, height) = self.red_box();
        let background = (0..256).max_by_key(|&level| self.greys[level]).unwrap_or_default();
        let is_ink = |level: &usize| level.abs_diff(background) >= INK_CONTRAST;
        let grey_ink: usize = (0..256).filter(is_ink).map(|level| self.greys[level]).sum();
        // JPEG washes thin strokes out, so only their cores keep much of the colour.
        let cores = self.reds.iter().filter(|&&pixel| pixel[0] >= 170 && spread(pixel) >= 90).count();
        (self.reds.len() as f64) < width * height * SOLID
            && grey_ink * 2 < self.reds.len()
            && cores * 10 >= self.reds.len()
    }

    fn is_red_fill(&self) -> bool {
        let all = self.reds.len() + self.others + self.greys.iter().sum::<usize>();
        let mean = self.mean_red();
        let is_plain = |pixel: &&[u8; 3]| (0..3).all(|at| (f64::from(pixel[at]) - mean[at]).abs() <= 32.0);
        let is_bright = mean[0] >= 205.0 && mean[0] - mean[1] >= 135.0;
        is_bright && self.reds.iter().filter(is_plain).count() * 2 >= all
    }

    fn red_box(&self) -> (f64, f64) {
        ((self.last.0 - self.first.0 + 1) as f64, (self.last.1 - self.first.1 + 1) as f64)
    }

    fn mean_red(&self) -> [f64; 3] {
        [0, 1, 2].map(|at| {
            self.reds.iter().map(|pixel| f64::from(pixel[at])).sum::<f64>() / self.reds.len() as f64
        })
    }
}
