//! A coarse bitmap of the screen, which answers "is anything drawn here?" in constant time.

use std::ops::Range;

use crate::{Point, Rect};

const COLUMNS: usize = u128::BITS as usize;
const ROWS: usize = 256;

pub(crate) struct Mask {
    bounds: Rect,
    rows: [u128; ROWS],
}

impl Mask {
    pub(crate) fn new(bounds: Rect) -> Self {
        Self { bounds, rows: [0; ROWS] }
    }

    /// Marks the cells whose middles lie in the rectangle.
    pub(crate) fn paint(&mut self, rect: Rect) {
        let (rows, bits) = self.cells(rect);
        self.rows[rows].iter_mut().for_each(|row| *row |= bits);
    }

    /// Marks the cell at a point.
    pub(crate) fn paint_at(&mut self, point: Point) {
        let (width, height) = (self.bounds.width / COLUMNS as f64, self.bounds.height / ROWS as f64);
        self.paint(Rect::new(point.x - width / 2.0, point.y - height / 2.0, width, height));
    }

    /// Whether any cell whose middle lies in the rectangle is marked.
    pub(crate) fn touches(&self, rect: Rect) -> bool {
        let (rows, bits) = self.cells(rect);
        self.rows[rows].iter().any(|row| row & bits != 0)
    }

    fn cells(&self, rect: Rect) -> (Range<usize>, u128) {
        let (from, to) =
            (self.cell(Point::new(rect.x, rect.y)), self.cell(Point::new(rect.right(), rect.bottom())));
        let columns = span(from.x, to.x, COLUMNS);
        if columns.is_empty() {
            return (0..0, 0);
        }
        (span(from.y, to.y, ROWS), u128::MAX >> (COLUMNS - columns.len()) << columns.start)
    }

    pub(crate) fn is_painted(&self, point: Point) -> bool {
        let cell = self.cell(point);
        self.bounds.contains(point)
            && self.rows[(cell.y as usize).min(ROWS - 1)] >> (cell.x as usize).min(COLUMNS - 1) & 1 == 1
    }

    fn cell(&self, point: Point) -> Point {
        Point::new(
            (point.x - self.bounds.x) / self.bounds.width * COLUMNS as f64,
            (point.y - self.bounds.y) / self.bounds.height * ROWS as f64,
        )
    }
}

fn span(from: f64, to: f64, count: usize) -> Range<usize> {
    (from.round() as usize).min(count)..(to.round() as usize).min(count)
}
