//! Where a finger goes to move a page's content.

use std::sync::Arc;

use ios_screen::{Element, Point, Rect, Role, Screen, only};

use crate::api::{Direction, Fault};
use crate::executor::{Executor, Gesture, Watch};
use crate::wait::LIST_MOVES;

/// The travel that a scroll view swallows before it follows the finger.
const SLOP: f64 = 12.0;
/// Any shorter and the stroke could be taken for a tap.
const SHORTEST: f64 = 40.0;

/// Drags the content of a window by a finger's travel, and gives the screen that follows.
pub async fn drag_content(
    executor: &mut Executor<'_>,
    screen: &Screen,
    travel: Point,
    window: Rect,
) -> Result<Arc<Screen>, Fault> {
    let (from, to) = plan(screen, window, travel);
    // Content that has moved just as far as the finger is at rest: no second read is needed to know it.
    let followed = |now: &Screen| {
        let lag = |shift: Point| (to.x - from.x - shift.x).abs() + (to.y - from.y - shift.y).abs();
        shifts(screen, now, window).any(|shift| lag(shift) <= SLOP)
    };
    let watch = Watch { done_at_once: Some(&followed), ..Watch::ANYTHING.with_patience(LIST_MOVES) };
    executor.perform(Gesture::scroll(from, to), watch).await
}

/// Brings an element that is just out of view clear of what hides it. That is no part of what the action does.
pub async fn bring_into_view(
    executor: &mut Executor<'_>,
    screen: &Screen,
    by: Point,
    window: Rect,
) -> Result<(), Fault> {
    let past_slop = |travel: f64| if travel == 0.0 { 0.0 } else { travel + SLOP.copysign(travel) };
    let after = drag_content(executor, screen, Point::new(past_slop(by.x), past_slop(by.y)), window).await?;
    executor.measure_from(after);
    Ok(())
}

/// The screen without the edges where a stroke starts a system gesture.
pub fn safe_area(screen: &Screen) -> Rect {
    let Rect { x, y, width, height } = screen.bounds();
    Rect::new(x + 30.0, y + 64.0, (width - 60.0).max(1.0), (height - 64.0 - 44.0).max(1.0))
}

/// A finger's path through the middle of `area`, covering `span` of it.
pub fn path_across(area: Rect, finger: Direction, span: f64) -> (Point, Point) {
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
pub fn travel_for(direction: Direction, window: Rect, share: f64) -> Point {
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

/// How far each element inside the window has moved, of those that both screens have and can tell apart.
pub fn shifts<'s>(before: &'s Screen, after: &'s Screen, window: Rect) -> impl Iterator<Item = Point> + 's {
    let twin = |screen: &'s Screen, like: &Element| {
        let alike =
            screen.elements().iter().filter(|other| other.label == like.label && other.role == like.role);
        only(alike)
    };
    before.visible().filter(move |element| element.rect.intersection(window).is_some()).filter_map(
        move |element| {
            let (was, now) = (twin(before, element)?.rect, twin(after, element)?.rect);
            Some(Point::new(now.x - was.x, now.y - was.y))
        },
    )
}
