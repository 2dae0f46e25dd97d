//! Which rows of a page show, and where. Only this looks at every row, and only after the phone has changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::cells;
use super::page::Context;
use crate::geometry::Rect;
use crate::ui::{Place, Row};

/// The layouts of the front app's pages. The frames of an animation share them.
pub(crate) type Layouts = RefCell<BTreeMap<usize, Arc<Layout>>>;

#[derive(Default)]
pub(crate) struct Layout {
    pub(super) list: Vec<Slot>,
    bars: Vec<usize>,
}

/// A row's place, in points from the top of the list.
pub(super) struct Slot {
    pub row: usize,
    pub top: f64,
    pub bottom: f64,
}

impl Context<'_> {
    pub fn row(&self, index: usize) -> &Row {
        &self.app.pages[self.visit.page].rows[index]
    }

    pub fn bar_rows(&self, place: Place) -> Vec<&Row> {
        self.layout().bars.iter().map(|&index| self.row(index)).filter(|row| row.place == place).collect()
    }

    /// The part of `area` that rows fill.
    pub fn column(&self, area: Rect) -> Rect {
        area.inset(if self.device.landscape { 62.0 } else { 20.0 }, 0.0)
    }

    pub fn layout(&self) -> Arc<Layout> {
        let mut layouts = self.device.layouts.borrow_mut();
        layouts.entry(self.visit.page).or_insert_with(|| self.lay_out().into()).clone()
    }

    fn lay_out(&self) -> Layout {
        let (mut layout, width) = (Layout::default(), self.column(self.device.screen()).width);
        let rows = self.app.pages[self.visit.page].rows.iter().enumerate();
        for (index, row) in rows.filter(|(_, row)| row.is_shown(self.values)) {
            if row.place == Place::List {
                let top = layout.list.last().map_or(0.0, |above| above.bottom);
                layout.list.push(Slot { row: index, top, bottom: top + cells::height(self, row, width) });
            } else {
                layout.bars.push(index);
            }
        }
        layout
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::apps::CONTACTS;
    use crate::device::{Device, Stroke};
    use crate::geometry::Point;

    #[test]
    fn a_list_is_laid_out_once_for_a_whole_scroll() {
        let mut device = Device::new(Default::default());
        device.start_on(CONTACTS, None);
        let mut flick = Stroke::new(Point { x: 200.0, y: 700.0 }, Duration::ZERO);
        flick.move_to(Point { x: 200.0, y: 200.0 }, Duration::ZERO, Duration::from_millis(100));
        device.touch(&flick);
        device.redraw();
        let [(early, first), (late, second)] = [50, 500].map(|millis| {
            device.advance(Duration::from_millis(millis));
            let offset = device.scene().list.unwrap().offset;
            (offset, device.layouts.borrow()[&0].clone())
        });
        assert!(early < late && Arc::ptr_eq(&first, &second));
    }
}
