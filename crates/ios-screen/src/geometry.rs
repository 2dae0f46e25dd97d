//! Points and rectangles, in the points of the app's current orientation.

use serde::{Deserialize, Serialize};

/// A place on the screen, or a distance across it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Rightwards from the left edge.
    pub x: f64,
    /// Downwards from the top edge.
    pub y: f64,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }
}

/// An upright rectangle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The distance to the right edge.
    pub width: f64,
    /// The distance to the bottom edge.
    pub height: f64,
}

impl Rect {
    /// The rectangle whose top left corner is `x`, `y`.
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn from_edges(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self::new(left, top, (right - left).max(0.0), (bottom - top).max(0.0))
    }

    /// The right edge.
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Width times height.
    pub fn area(&self) -> f64 {
        self.width * self.height
    }

    /// Whether it has no area.
    pub fn is_empty(&self) -> bool {
        self.width <= 0.0 || self.height <= 0.0
    }

    /// Whether the point is inside, counting the top and left edges only.
    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// The area that both share, if any.
    pub fn intersection(&self, other: Rect) -> Option<Rect> {
        Some(self.clipped(other)).filter(|shared| !shared.is_empty())
    }

    /// The smallest rectangle around both.
    pub fn union(&self, other: Rect) -> Rect {
        Self::from_edges(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }

    /// Whether `other` lies inside, give or take the rounding of frames.
    pub(crate) fn encloses(&self, other: Rect) -> bool {
        const ROUNDING: f64 = 2.0;
        let shared = self.clipped(other);
        shared.width >= other.width - ROUNDING && shared.height >= other.height - ROUNDING
    }

    /// The rectangle with a margin on every side, or less one that is negative.
    pub fn grown(&self, by: f64) -> Rect {
        Self::from_edges(self.x - by, self.y - by, self.right() + by, self.bottom() + by)
    }

    /// The part on that side of `cover` which keeps most of `wanted`; all of it if `cover` is clear of that.
    pub(crate) fn beside(&self, cover: Rect, wanted: Rect) -> Rect {
        if wanted.intersection(cover).is_none() {
            return *self;
        }
        let (left, top, right, bottom) = (self.x, self.y, self.right(), self.bottom());
        let sides = [
            Self::from_edges(cover.right().max(left), top, right, bottom),
            Self::from_edges(left, top, cover.x.min(right), bottom),
            Self::from_edges(left, cover.bottom().max(top), right, bottom),
            Self::from_edges(left, top, right, cover.y.min(bottom)),
        ];
        let kept = |side: &Rect| wanted.clipped(*side).area();
        let best =
            sides.into_iter().filter(|side| kept(side) > 0.0).max_by(|a, b| kept(a).total_cmp(&kept(b)));
        best.unwrap_or(Self { width: 0.0, height: 0.0, ..*self })
    }

    /// The vertical space between the two, negative where they share a line.
    pub fn vertical_gap(&self, other: Rect) -> f64 {
        self.y.max(other.y) - self.bottom().min(other.bottom())
    }

    /// The rectangle in a form that can be hashed.
    pub(crate) fn bits(&self) -> [u64; 4] {
        [self.x, self.y, self.width, self.height].map(f64::to_bits)
    }

    /// Roughly where it starts, for frames that are read from a picture and so waver.
    pub(crate) fn coarse(&self) -> [i64; 2] {
        const STEP: f64 = 8.0;
        [self.x, self.y].map(|edge| (edge / STEP).round() as i64)
    }

    /// The part inside `other`, which may be empty.
    pub(crate) fn clipped(&self, other: Rect) -> Rect {
        Self::from_edges(
            self.x.max(other.x),
            self.y.max(other.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        )
    }
}

/// The smallest rectangle around those that are present.
pub(crate) fn around(a: Option<Rect>, b: Option<Rect>) -> Option<Rect> {
    a.into_iter().chain(b).reduce(|a, b| a.union(b))
}
