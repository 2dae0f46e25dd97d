//! Drags and presses on carousels, menus and maps, and at the ends of a list.

use std::time::Duration;

use super::stroke::SLOP;
use super::{Device, Stroke};
use crate::scene::{ListState, Part, furthest};
use crate::ui::{Effect, Kind, Row};

/// How far past its top a list must be pulled to refresh.
const PULL: f64 = 120.0;
const DOUBLE_TAP: Duration = Duration::from_millis(350);

impl Device {
    /// Gives a drag to a row that scrolls or pans by itself. `None` if the row lets it through.
    pub(super) fn drag_within(&mut self, row: &Row, part: Part, stroke: &Stroke) -> Option<()> {
        let (across, down) = (stroke.end.x - stroke.start.x, stroke.end.y - stroke.start.y);
        let (app, key) = (self.front?, row.drag_key());
        let was = self.apps[app].values.number(&key);
        let scrolled = |travel: f64| {
            (was - (travel - SLOP.copysign(travel))).clamp(0.0, furthest(row, self.screen())).round()
        };
        let now = match row.kind {
            Kind::Menu(_) if part == Part::Clear => return self.choose(row, part),
            Kind::Menu(_) => scrolled(down),
            Kind::Carousel(_) if across.abs() > down.abs() => scrolled(across),
            Kind::Map => was + 1.0,
            _ => return None,
        };
        self.store(app, &key, &now.to_string());
        Some(())
    }

    /// Takes a touch on a carousel's card or a menu's choice, or outside the menu.
    pub(super) fn choose(&mut self, row: &Row, part: Part) -> Option<()> {
        let chosen = match (&row.kind, part) {
            (Kind::Carousel(items) | Kind::Menu(items), Part::Item(index)) => items.get(index)?,
            (_, Part::Clear) => "dismissed",
            _ => return None,
        };
        self.react(self.front, vec![Effect::set(&row.key, chosen)]);
        Some(())
    }

    /// Notes a press, and says whether it is the second of a pair.
    pub(super) fn is_second_press(&mut self, row: &Row) -> bool {
        let now = self.clock.now;
        self.last_tap
            .replace((now, row.uid))
            .is_some_and(|(at, uid)| uid == row.uid && now - at <= DOUBLE_TAP)
    }

    /// Has the front list answer a drag to `offset`, which may lie past either end.
    pub(super) fn reach_offset(&mut self, offset: f64, list: ListState) -> Option<()> {
        let habits = &self.app()?.pages[self.visit()?.page].habits;
        let effects = match offset {
            _ if offset < -PULL => &habits.on_pull,
            _ if offset >= list.furthest => &habits.on_end,
            _ => return None,
        };
        self.run(self.front, &effects.clone());
        Some(())
    }

    pub(super) fn is_list_inverted(&self) -> bool {
        self.app().zip(self.visit()).is_some_and(|(app, visit)| app.pages[visit.page].habits.is_inverted)
    }
}
