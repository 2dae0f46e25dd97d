//! Scrolling by strokes that end slowly, so that the content stops where the finger does.

use std::sync::Arc;
use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Point, Reach, Rect, Role, Screen, fold};
use ios_wda::Stroke;

use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::reading::require_readable;
use crate::resolve::require_named;
use crate::settle::Watch;
use crate::{Code, Direction, Effect, Scrolling, Target};

const FAST_LEG: Duration = Duration::from_millis(150);
/// A pause before the lift does not stop a fling; a slow move does.
pub(super) const SLOW_TAIL: Duration = Duration::from_millis(100);
const TAIL_POINTS: f64 = 6.0;
/// The travel that a scroll view swallows before it follows the finger.
const SLOP: f64 = 12.0;
/// Any shorter and the stroke could be taken for a tap.
const SHORTEST: f64 = 40.0;
/// The share of the window that a screenful moves; the rest overlaps, so that no row is skipped.
const SCREENFUL: f64 = 0.88;
/// A list that has not moved by now is at its end.
const PATIENCE: Duration = Duration::from_millis(600);
/// A window with this many elements is a list, whose screenfuls should overlap. Pages of a pager need not.
const LIST: usize = 6;

/// How many labels may change by themselves during a scroll that moves nothing.
const TICKING: usize = 2;

/// The screen without the edges where a stroke starts a system gesture.
pub(super) fn safe_area(screen: &Screen) -> Rect {
    let Rect { x, y, width, height } = screen.bounds();
    Rect::new(x + 30.0, y + 64.0, (width - 60.0).max(1.0), (height - 64.0 - 44.0).max(1.0))
}

/// A finger's path through the middle of `area`, covering `span` of it.
pub(super) fn path_across(area: Rect, finger: Direction, span: f64) -> (Point, Point) {
    let (x, y) = match finger {
        Direction::Up => (0.0, -area.height),
        Direction::Down => (0.0, area.height),
        Direction::Left => (-area.width, 0.0),
        Direction::Right => (area.width, 0.0),
    };
    centred(area, Point::new(x * span, y * span))
}

fn centred(area: Rect, travel: Point) -> (Point, Point) {
    let Point { x, y } = area.centre();
    (Point::new(x - travel.x / 2.0, y - travel.y / 2.0), Point::new(x + travel.x / 2.0, y + travel.y / 2.0))
}

/// The finger's travel that brings `share` of a window into view from one side.
fn travel_for(direction: Direction, window: Rect, share: f64) -> Point {
    match direction {
        Direction::Down => Point::new(0.0, -window.height * share),
        Direction::Up => Point::new(0.0, window.height * share),
        Direction::Right => Point::new(-window.width * share, 0.0),
        Direction::Left => Point::new(window.width * share, 0.0),
    }
}

/// The path for a travel, kept inside the window and off controls that would take the drag for themselves.
fn plan(screen: &Screen, window: Rect, travel: Point) -> (Point, Point) {
    let area = window.intersection(safe_area(screen)).unwrap_or(window);
    let fit =
        |wanted: f64, room: f64| wanted.abs().max(SHORTEST).min((room - 8.0).max(SHORTEST)).copysign(wanted);
    if travel.x.abs() > travel.y.abs() {
        return centred(area, Point::new(fit(travel.x, area.width), 0.0));
    }
    let (from, to) = centred(area, Point::new(0.0, fit(travel.y, area.height)));
    let grabs = |element: &Element| {
        matches!(element.role, Role::Wheel | Role::Slider | Role::Switch | Role::TextView)
    };
    let is_free = |&x: &f64| !screen.element_at(Point::new(x, from.y)).is_some_and(grabs);
    let x = [from.x, area.x + area.width / 4.0, area.x + 1.0].into_iter().find(is_free).unwrap_or(from.x);
    (Point::new(x, from.y), Point::new(x, to.y))
}

fn stroke(from: Point, to: Point) -> Stroke {
    let share = TAIL_POINTS / (to.x - from.x).hypot(to.y - from.y);
    let tail = Point::new(to.x - (to.x - from.x) * share, to.y - (to.y - from.y) * share);
    Stroke::at(from).glide(tail, FAST_LEG).glide(to, SLOW_TAIL)
}

/// How far each element inside the window has moved, of those that both screens have and can tell apart.
fn shifts<'s>(before: &'s Screen, after: &'s Screen, window: Rect) -> impl Iterator<Item = Point> + 's {
    let only = |screen: &'s Screen, like: &Element| {
        let mut alike =
            screen.elements().iter().filter(|other| other.label == like.label && other.role == like.role);
        alike.next().filter(|_| alike.next().is_none())
    };
    before.visible().filter(move |element| element.rect.intersection(window).is_some()).filter_map(
        move |element| {
            let (was, now) = (only(before, element)?.rect, only(after, element)?.rect);
            Some(Point::new(now.x - was.x, now.y - was.y))
        },
    )
}

impl Run<'_> {
    pub(super) async fn scroll(&mut self, scrolling: &Scrolling) -> Result<Done, Fault> {
        let Scrolling { direction, within, until, max_scrolls } = scrolling;
        let mut screen = self.current().await?;
        self.shared.admit(&screen)?;
        let anchor = within.as_ref().map(|target| self.locate(&screen, target, |_| false)).transpose()?;
        let window =
            screen.scroll_area(anchor).map_or(anchor.map_or(screen.bounds(), |a| a.rect), |area| area.window);
        let Some(until) = until else {
            let after = self.drag_content(&screen, travel_for(*direction, window, SCREENFUL), window).await?;
            let effect = if moved(&screen, &after, window) { Effect::Changed } else { Effect::NoChange };
            return Ok(Done::with(effect, format!("scrolled {direction}")));
        };
        require_named(until)?;
        let (mut scrolls, mut share, mut has_stalled) = (0, SCREENFUL, false);
        loop {
            require_readable(&screen)?;
            if let Some(found) = row_for(until, &screen, window) {
                self.aim.subject = Some((found.clone(), screen.clone()));
                return Ok(match scrolls {
                    0 => Done::with(Effect::AlreadySo, format!("{} is already in view", self.name(found))),
                    _ => Done::with(Effect::Changed, format!("scrolled {direction} to {}", self.name(found))),
                });
            }
            let missing = |why: String, hint| {
                Fault::new(Code::ElementNotFound, format!("{until} did not show {why}"), hint)
            };
            if scrolls == *max_scrolls {
                return Err(missing(
                    format!("in {scrolls} scrolls"),
                    "The list goes on: scroll again, or search.",
                ));
            }
            scrolls += 1;
            self.call.report(&format!("scroll {scrolls} of at most {max_scrolls}"));
            let mut after = self.drag_content(&screen, travel_for(*direction, window, share), window).await?;
            self.shared.admit(&after)?;
            if !moved(&screen, &after, window) {
                if self.lost.is_some() {
                    return Err(Fault::unknown_outcome("the list did not move"));
                }
                // An app can swallow a drag, so one is not believed against what the tree shows.
                if goes_on(&after, window, *direction) && !std::mem::replace(&mut has_stalled, true) {
                    screen = after;
                    continue;
                }
                let hint = if screen.dialog().is_some() {
                    "A dialog is in front."
                } else {
                    "Try the other direction."
                };
                return Err(missing("before the end of the list".into(), hint));
            }
            let vertical = matches!(direction, Direction::Up | Direction::Down);
            if vertical
                && share == SCREENFUL
                && row_for(until, &after, window).is_none()
                && overshot(&screen, &after, window)
            {
                // This list runs on past the finger: go back over the gap, and take shorter steps.
                share /= 2.0;
                after = self.drag_content(&after, travel_for(*direction, window, -share), window).await?;
            }
            screen = after;
        }
    }

    /// Brings an element that is just out of view clear of what hides it.
    pub(crate) async fn nudge(
        &mut self,
        screen: &Arc<Screen>,
        by: Point,
        window: Rect,
    ) -> Result<Arc<Screen>, Fault> {
        let past_slop = |travel: f64| if travel == 0.0 { 0.0 } else { travel + SLOP.copysign(travel) };
        let after = self.drag_content(screen, Point::new(past_slop(by.x), past_slop(by.y)), window).await?;
        // What the action itself does is measured from here.
        self.before = Some(after.clone());
        Ok(after)
    }

    pub(super) async fn drag_content(
        &mut self,
        screen: &Arc<Screen>,
        travel: Point,
        window: Rect,
    ) -> Result<Arc<Screen>, Fault> {
        let (from, to) = plan(screen, window, travel);
        // Sideways, the same stroke on a row of a list is a swipe that can delete it.
        let sideways = Intent::Swipe { element: screen.element_at(from), from, to };
        let permit = self.authorise(&if from.y == to.y { sideways } else { Intent::Scroll }, screen).await?;
        self.perform(&permit, Gesture::stroke(stroke(from, to))).await?;

        // Content that has moved just as far as the finger is at rest: no second read is needed to know it.
        let followed = |now: &Screen| {
            let lag = |shift: Point| (to.x - from.x - shift.x).abs() + (to.y - from.y - shift.y).abs();
            shifts(screen, now, window).any(|shift| lag(shift) <= SLOP)
        };
        self.settle(Watch { done_at_once: Some(&followed), ..Watch::ANYTHING.with_patience(PATIENCE) }).await
    }
}

/// The element that a scroll is looking for. The same words in the title or a search box are not it.
fn row_for<'s>(target: &Target, screen: &'s Screen, window: Rect) -> Option<&'s Element> {
    let mut found = target.visible_on(screen);
    if let Target::Text { text, .. } = target {
        let is_named = |element: &Element| fold(element.name()) == fold(text);
        found.retain(|element| match element.role {
            role if role.takes_text() => fold(element.name()).contains(&fold(text)),
            role => element.rect.intersection(window).is_some() || (role.is_control() && is_named(element)),
        });
        found.sort_by_key(|element| !is_named(element));
    }
    found.first().copied()
}

/// Whether the tree has elements past the window's far edge.
fn goes_on(screen: &Screen, window: Rect, direction: Direction) -> bool {
    let wanted = travel_for(direction, window, 1.0);
    let lies_beyond = |element: &Element| matches!(element.reach, Reach::Scroll { by, .. } if by.x * wanted.x + by.y * wanted.y > 0.0);
    screen.elements().iter().any(lies_beyond)
}

/// Whether the content has moved or grown. A label that changes where it stands, as a timer does, has not.
fn moved(before: &Screen, after: &Screen, window: Rect) -> bool {
    let shifts: Vec<_> = shifts(before, after, window).collect();
    if shifts.is_empty() {
        return after.content_hash() != before.content_hash() || after.layout_hash() != before.layout_hash();
    }
    let stayed = before
        .visible()
        .filter(|was| after.visible().any(|now| now.rect == was.rect && now.label == was.label));
    shifts.iter().any(|shift| *shift != Point::default())
        || after.elements().len() > before.elements().len()
        || before.visible().count() > stayed.count() + TICKING
}

/// Whether a list moved so far that nothing links one screenful to the next.
fn overshot(before: &Screen, after: &Screen, window: Rect) -> bool {
    let in_window = |element: &&Element| window.contains(element.rect.centre());
    before.visible().filter(in_window).count() >= LIST
        && !before.visible().filter(in_window).any(|element| after.get(element.reference).is_some())
}
