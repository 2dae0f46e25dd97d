//! Points and rectangles, in screen points.

/// An iPhone 17's screen, upright.
pub(crate) const PORTRAIT: Rect = Rect::new(0.0, 0.0, 402.0, 874.0);
pub(crate) const LANDSCAPE: Rect = Rect::new(0.0, 0.0, PORTRAIT.height, PORTRAIT.width);
/// Pixels to a point.
pub(crate) const SCALE: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn offset(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn origin(self) -> Point {
        Point { x: self.x, y: self.y }
    }

    pub fn centre(self) -> Point {
        self.origin().offset(self.width / 2.0, self.height / 2.0)
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0.0 || self.height <= 0.0
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && self.right() >= other.right()
            && self.bottom() >= other.bottom()
    }

    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    pub fn offset(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    pub fn inset(self, x: f64, y: f64) -> Self {
        Self::new(self.x + x, self.y + y, self.width - 2.0 * x, self.height - 2.0 * y)
    }

    /// A box `indent` from the leading edge, centred vertically.
    pub fn leading(self, indent: f64, width: f64, height: f64) -> Self {
        Self::new(self.x + indent, self.y + (self.height - height) / 2.0, width, height)
    }

    /// A box `indent` from the trailing edge, centred vertically.
    pub fn trailing(self, indent: f64, width: f64, height: f64) -> Self {
        self.leading(self.width - indent - width, width, height)
    }

    pub fn centred(self, width: f64, height: f64) -> Self {
        self.leading((self.width - width) / 2.0, width, height)
    }

    /// The `index`th of `count` equal columns.
    pub fn column(self, index: usize, count: usize) -> Self {
        let width = self.width / count as f64;
        Self { x: self.x + width * index as f64, width, ..self }
    }

    /// Whole points, rounded outward as WebDriverAgent reports them.
    pub fn integral(self) -> [i64; 4] {
        let (x, y) = (self.x.floor(), self.y.floor());
        [x, y, self.right().ceil() - x, self.bottom().ceil() - y].map(|value| value as i64)
    }

    pub fn pixels(self) -> [i32; 4] {
        [self.x, self.y, self.width, self.height].map(|value| (value * SCALE).round() as i32)
    }
}
