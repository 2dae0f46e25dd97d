//! Swipes and drags that do more than move the view.

use ios_screen::{Element, Point, Role};

use super::{Concern, Judge, because};
use crate::Risk;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::text::{is_right_to_left, spell_out};
use crate::wording::{self, Look};

/// A finger that travels no further than this, in points, taps.
const TAP_SLOP: f64 = 12.0;
/// Carried across this share of a row, a swipe runs the row's first action without showing it.
const FULL_SWIPE: f64 = 0.5;
/// A row spans at least this share of the screen's shorter side, and is wider than it is tall by `ROW_SHAPE`.
const ROW_WIDTH: f64 = 0.3;
const ROW_SHAPE: f64 = 2.0;
const TALLEST_DRAWN_ROW: f64 = 140.0;
const FULLY_SWIPED: &str = "what a full swipe does to a row";

impl Judge<'_> {
    pub(super) fn swipe(&self, element: Option<&Element>, from: Point, to: Point) -> Vec<Concern> {
        let (across, down) = (to.x - from.x, to.y - from.y);
        if across.hypot(down) <= TAP_SLOP {
            return self.press_at(from);
        }
        let is_sideways = across.abs() > down.abs();
        let mut concerns = if !is_sideways && down < 0.0 { self.swipe_up() } else { Vec::new() };
        let Some(element) = element else {
            let is_full = is_sideways && -across >= self.screen.bounds().width * FULL_SWIPE;
            concerns.extend(because(
                FULLY_SWIPED,
                (is_full && self.may_have_row_at(from)).then_some(Risk::Destroy),
            ));
            return concerns;
        };
        // Slide to pay, or swipe up to; and a button fires if the finger lifts inside it.
        if is_sideways || element.rect.contains(to) || Reading::new(&element.label).has(Sense::Slide) {
            concerns.extend(self.control(element));
            if matches!(element.role, Role::Button | Role::Slider) && !self.is_row(element) {
                concerns.extend(self.unread(element));
            }
        }
        let is_mirrored = is_right_to_left(self.screen.title().unwrap_or(&element.label));
        let towards_start = if is_mirrored { across } else { -across };
        if is_sideways && self.is_row(element) && towards_start >= element.rect.width * FULL_SWIPE {
            concerns.extend(because(FULLY_SWIPED, [Risk::Destroy]));
        }
        concerns
    }

    /// "Swipe up to submit" takes the swipe anywhere on its page, and a scroll is such a swipe.
    pub(super) fn swipe_up(&self) -> Vec<Concern> {
        let invites = |element: &&Element| {
            let label = Reading::new(&element.label);
            label.has(Sense::Slide) && label.has(Sense::Upwards)
        };
        let risks = |element: &Element| {
            let answered = self.answer(element).into_iter().map(|concern| concern.risk);
            wording::of_label(&element.label, Look::Button).into_iter().chain(answered)
        };
        because("what the page says a swipe up does", self.screen.visible().filter(invites).flat_map(risks))
    }

    pub(super) fn drag(&self, from: &Element, to: &Element) -> Vec<Concern> {
        let mut concerns = self.swipe(Some(from), from.rect.centre(), to.rect.centre());
        let id = spell_out(to.id.as_deref().unwrap_or_default());
        // Rows are dropped onto rows to reorder them, whatever they say.
        let look = if self.is_row(to) { Look::Inert } else { Look::Button };
        for name in [&to.label, &id] {
            let mut risks = wording::of_label(name, look);
            risks.extend(Reading::new(name).has(Sense::Bin).then_some(Risk::Destroy));
            concerns.extend(because("where it is dropped", risks));
        }
        concerns
    }

    /// Whether a row could lie under a finger that touches no element: beside a row's parts, or where the tree has failed.
    fn may_have_row_at(&self, point: Point) -> bool {
        let is_level = |element: &Element| (element.rect.y..=element.rect.bottom()).contains(&point.y);
        self.screen.has_failed()
            || self.screen.visible().any(|element| is_level(element) && self.is_row(element))
    }

    fn is_row(&self, element: &Element) -> bool {
        let (bounds, rect) = (self.screen.bounds(), element.rect);
        let has_the_shape = rect.width >= bounds.width.min(bounds.height) * ROW_WIDTH
            && rect.width >= rect.height * ROW_SHAPE;
        match element.role {
            Role::Slider | Role::Segments | Role::Pages | Role::Wheel | Role::Tab | Role::SearchField => {
                false
            }
            // A banner that pages sideways has a row's shape, but is taller.
            Role::Image | Role::Other if rect.height > TALLEST_DRAWN_ROW => false,
            _ => has_the_shape || !element.row.is_empty(),
        }
    }
}
