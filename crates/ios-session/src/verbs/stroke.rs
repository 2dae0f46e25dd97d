//! Where a finger goes to move a page's content.

use std::sync::Arc;

use ios_screen::{Element, Point, Rect, Screen, only};

use super::scroller::Scroller;
use crate::api::{Direction, Fault};
use crate::executor::{Executor, Gesture, Watch};
use crate::wait::LIST_MOVES;

/// The travel that a scroll view swallows before it follows the finger.
const SLOP: f64 = 12.0;
/// Any shorter and the stroke could be taken for a tap.
const SHORTEST: f64 = 40.0;
/// How far apart the places are that are tried for a finger to start on.
const GRID: f64 = 12.0;
/// A control takes touches from a little way outside its frame.
const MARGIN: f64 = 8.0;

/// Drags the content of a window by a finger's travel, and gives the screen that follows.
pub async fn drag_content(
    executor: &mut Executor<'_>,
    screen: &Screen,
    travel: Point,
    window: Rect,
) -> Result<Arc<Screen>, Fault> {
    Path::plan(screen, window, travel, &[]).drag(executor, screen).await
}

/// Brings an element that is just out of view clear of what hides it. That is no part of what the action does.
///
/// False if nothing moved.
pub async fn bring_into_view(
    executor: &mut Executor<'_>,
    screen: &Screen,
    by: Point,
    window: Rect,
) -> Result<bool, Fault> {
    let mut scroller = Scroller::new(window, Point::new(past_slop(by.x), past_slop(by.y)));
    let (after, progress) = scroller.drag_once(executor, screen).await?;
    executor.measure_from(after);
    Ok(progress)
}

/// The finger's travel that moves content this far.
pub fn past_slop(distance: f64) -> f64 {
    if distance == 0.0 { 0.0 } else { distance + SLOP.copysign(distance) }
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

/// A finger's way over a window's content.
#[derive(Clone, Copy)]
pub struct Path {
    pub from: Point,
    to: Point,
    window: Rect,
}

impl Path {
    /// The longest path for a travel that starts on nothing that would take the drag for itself, nor in `avoid`.
    pub fn plan(screen: &Screen, window: Rect, travel: Point, avoid: &[Rect]) -> Self {
        let (safe, is_sideways) = (safe_area(screen), travel.x.abs() > travel.y.abs());
        let area = window.intersection(safe).unwrap_or(window);
        let takers: Vec<Rect> =
            screen.drag_takers(window, travel).iter().chain(avoid).map(|taker| taker.grown(MARGIN)).collect();
        // The search is written for a vertical stroke. A sideways one is its mirror image.
        let flip = |point: Point| if is_sideways { Point::new(point.y, point.x) } else { point };
        let flip_rect = |it: Rect| if is_sideways { Rect::new(it.y, it.x, it.height, it.width) } else { it };
        let (area, bounds, wanted) = (flip_rect(area), flip_rect(safe.union(area)), flip(travel).y);
        // No row may pass from under a tall header to beyond the other edge unseen.
        let unhidden = if is_sideways { area.height } else { screen.unhidden_height(window) };
        let length = wanted.abs().min(area.height - MARGIN).min(unhidden - MARGIN).max(SHORTEST);
        let (usual, _) = centred(area, Point::new(0.0, length.copysign(wanted)));
        // The finger may leave the window once the container has the drag.
        let room = |y: f64| length.min(if wanted < 0.0 { y - bounds.y } else { bounds.bottom() - y });

        let mut lanes = vec![usual.x, area.x + area.width / 4.0, area.x + 1.0, area.right() - 1.0];
        // Beside an inset map there is only the page's margin, where no system gesture is vertical.
        lanes.extend((!is_sideways).then_some(window.x + 4.0));
        let mut levels: Vec<f64> =
            (0..(area.height / GRID) as u32).map(|row| area.y + GRID * (f64::from(row) + 0.5)).collect();
        levels.push(usual.y);
        levels.sort_by(|a, b| (a - usual.y).abs().total_cmp(&(b - usual.y).abs()));
        let starts = lanes.iter().flat_map(|&x| levels.iter().map(move |&y| Point::new(x, y)));
        let is_free = |start: &Point| !takers.iter().any(|taker| taker.contains(flip(*start)));
        let free = starts.filter(|start| room(start.y) >= SHORTEST).filter(is_free);
        let shortfall = |start: &Point| (length - room(start.y)) as u32;
        let from = free.min_by_key(shortfall).unwrap_or(usual);
        let to = Point::new(from.x, from.y + room(from.y).max(SHORTEST).copysign(wanted));
        Self { from: flip(from), to: flip(to), window }
    }

    /// Whether some content has moved just as far as the finger.
    fn was_followed(&self, before: &Screen, after: &Screen) -> bool {
        let Self { from, to, window } = *self;
        let lag = |shift: Point| (to.x - from.x - shift.x).abs() + (to.y - from.y - shift.y).abs();
        shifts(before, after, window).any(|shift| lag(shift) <= SLOP)
    }

    /// Whether the content stopped well before the finger did, on its way down.
    pub fn fell_short(&self, before: &Screen, after: &Screen) -> bool {
        let furthest = shifts(before, after, self.window).map(|shift| shift.y).reduce(f64::max);
        furthest.is_some_and(|shift| shift < self.to.y - self.from.y - 2.0 * SLOP)
    }

    /// Makes the stroke, and gives the screen that follows.
    pub async fn drag(&self, executor: &mut Executor<'_>, screen: &Screen) -> Result<Arc<Screen>, Fault> {
        let Self { from, to, window } = *self;
        let travel = Point::new(to.x - from.x, to.y - from.y);
        // A row can be a scroll view too, with its actions beyond its edge. A card is narrower than that.
        let is_on_carousel =
            screen.scroll_area_at(window).is_some_and(|it| it.runs_sideways() && it.goes_on(travel))
                && screen.element_at(from).is_none_or(|card| card.rect.width < window.width * 0.8);
        // Content that has followed the finger is at rest: no second read is needed to know it.
        let followed = |now: &Screen| self.was_followed(screen, now);
        let watch = Watch { done_at_once: Some(&followed), ..Watch::ANYTHING.with_patience(LIST_MOVES) };
        executor.perform(Gesture::scroll(from, to, is_on_carousel), watch).await
    }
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
