//! Moving one container one way, and knowing when it has ended.

use std::sync::Arc;

use ios_screen::{Element, Point, Reach, Rect, Screen};

use super::stroke::{Path, shifts};
use crate::api::Fault;
use crate::executor::Executor;
use crate::wait::{LIST_MOVES, NEXT_PAGE, Wait};

/// How many labels may change by themselves during a scroll that moves nothing.
const TICKING: usize = 2;
/// A pull this short refreshes no list and closes no sheet.
const NUDGE: f64 = 48.0;
/// How many places a drag is started from, on a list that goes on and does not move.
const STARTS: usize = 3;
/// A view this tall under a drag that moved nothing may be a map or a chart of the app's own.
const TALL: f64 = 100.0;

/// What came of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Moved,
    Ended,
    /// The tree shows more, and no drag brought it.
    Stuck,
    /// The list is still waiting for its next page.
    Loading,
}

pub struct Scroller {
    pub window: Rect,
    /// The finger's travel for one step.
    pub travel: Point,
    /// Whether the list may be at its top, if a step has shown that better than the tree does.
    may_be_at_top: Option<bool>,
}

impl Scroller {
    pub fn new(window: Rect, travel: Point) -> Self {
        Self { window, travel, may_be_at_top: None }
    }

    /// Moves on by a step, waiting for a next page if one is loading, and gives the screen that follows.
    pub async fn step(
        &mut self,
        executor: &mut Executor<'_>,
        mut screen: Arc<Screen>,
    ) -> Result<(Arc<Screen>, Progress), Fault> {
        if let Some(area) = screen.scroll_area_at(self.window) {
            self.window = area.window;
        }
        // Past the top, a whole step would pull to refresh. A nudge shows whether there is anything above.
        let has_moved;
        // A paged feed springs back from one.
        if self.travel.y > NUDGE
            && !screen.is_paged(self.window)
            && self.may_be_at_top.unwrap_or(!self.goes_on(&screen))
        {
            (screen, has_moved) = self.drag(executor, &screen, Point::new(0.0, NUDGE)).await?;
            if has_moved && self.may_be_at_top == Some(false) {
                let rest = Point::new(0.0, self.travel.y - NUDGE);
                screen = self.drag(executor, &screen, rest).await?.0;
            }
        } else {
            (screen, has_moved) = self.drag_once(executor, &screen).await?;
        }
        if has_moved || executor.reply_was_lost() {
            return Ok((screen, if has_moved { Progress::Moved } else { Progress::Stuck }));
        }
        if screen.is_loading_more(self.window, self.travel) {
            return self.await_next_page(executor, screen).await;
        }
        let progress = if self.goes_on(&screen) { Progress::Stuck } else { Progress::Ended };
        Ok((screen, progress))
    }

    /// Drags by the step's travel, and says whether the content moved.
    pub async fn drag_once(
        &mut self,
        executor: &mut Executor<'_>,
        screen: &Screen,
    ) -> Result<(Arc<Screen>, bool), Fault> {
        self.drag(executor, screen, self.travel).await
    }

    /// An app can swallow a drag, so while the tree shows more, one that moved nothing is made again elsewhere.
    async fn drag(
        &mut self,
        executor: &mut Executor<'_>,
        screen: &Screen,
        mut travel: Point,
    ) -> Result<(Arc<Screen>, bool), Fault> {
        let (mut tried, mut latest) = (Vec::new(), None::<Arc<Screen>>);
        loop {
            let screen = latest.as_deref().unwrap_or(screen);
            let path = Path::plan(screen, self.window, travel, &tried);
            let mut after = path.drag(executor, screen).await?;
            executor.admit(&after)?;
            // A second drag on a list that is only late would skip a screenful.
            let mut wait = Wait::up_to(LIST_MOVES);
            while tried.is_empty()
                && !moved(screen, &after, self.window)
                && self.goes_on(&after)
                && let Some(reading) = executor.read_again(&mut wait, "a list that has not moved").await?
            {
                after = reading.screen;
            }
            let view = view_at(screen, path.from, self.window);
            let was_taken = view
                .is_some_and(|view| self.goes_on(screen) && only_panned(view, screen, &after, self.window));
            let has_moved = !was_taken && moved(screen, &after, self.window);
            self.may_be_at_top = Some(!has_moved || path.fell_short(screen, &after));
            let band = Rect {
                y: path.from.y - self.window.height / 8.0,
                height: self.window.height / 4.0,
                ..self.window
            };
            tried.push(view.unwrap_or(band));
            let is_same = after.same_page(screen) && !executor.reply_was_lost();
            if has_moved
                || !is_same
                || tried.len() == STARTS
                || !self.goes_on(&after)
                || after.is_loading_more(self.window, travel)
            {
                return Ok((after, has_moved));
            }
            (travel.y, latest) = (travel.y.min(NUDGE), Some(after));
        }
    }

    async fn await_next_page(
        &self,
        executor: &mut Executor<'_>,
        mut screen: Arc<Screen>,
    ) -> Result<(Arc<Screen>, Progress), Fault> {
        let (before, mut wait) = (screen.clone(), Wait::up_to(NEXT_PAGE));
        executor.report_progress("waiting for the list to load");
        while screen.is_loading_more(self.window, self.travel) && !self.has_grown(&before, &screen) {
            match executor.read_again(&mut wait, "the list loading").await? {
                Some(reading) => screen = reading.screen,
                None => return Ok((screen, Progress::Loading)),
            }
        }
        let progress = if self.has_grown(&before, &screen) { Progress::Moved } else { Progress::Ended };
        Ok((screen, progress))
    }

    fn has_grown(&self, before: &Screen, after: &Screen) -> bool {
        let is_new = |element: &Element| before.elements().iter().all(|old| old.label != element.label);
        after.elements().iter().any(|it| is_new(it) && !ios_screen::has_time(&it.label))
            || self.goes_on(after) && !self.goes_on(before)
    }

    /// Whether the tree shows more past the window's far edge.
    fn goes_on(&self, screen: &Screen) -> bool {
        let lies_beyond = |element: &Element| match element.reach {
            Reach::Scroll { by, window } => window == self.window && is_same_way(by, self.travel),
            _ => false,
        };
        let has_more_text = |at: f64| (self.travel.y < 0.0 && at < 99.0) || (self.travel.y > 0.0 && at > 0.0);
        screen.scroll_area_at(self.window).is_some_and(|area| area.goes_on(self.travel))
            || screen.elements().iter().any(lies_beyond)
            || screen.text_position(self.window).is_some_and(has_more_text)
    }
}

pub fn is_same_way(a: Point, b: Point) -> bool {
    a.x * b.x + a.y * b.y > 0.0
}

/// The tall view that may have taken a drag that started at a point.
fn view_at(screen: &Screen, start: Point, window: Rect) -> Option<Rect> {
    let frames = screen.nodes().filter_map(|node| node.rect.intersection(window));
    let views =
        frames.filter(|view| view.contains(start) && (TALL..window.height * 0.95).contains(&view.height));
    views.min_by(|a, b| a.area().total_cmp(&b.area()))
}

/// Whether a view and all around it stayed where they were, whatever became of the pins in it.
fn only_panned(view: Rect, before: &Screen, after: &Screen, window: Rect) -> bool {
    // What floats over the list stays put in any case.
    let floating = before.drag_takers(window, Point::default());
    let is_around = |it: &&Element| {
        let mut apart = floating.iter().chain([&view]);
        window.contains(it.rect.centre()) && apart.all(|other| other.intersection(it.rect).is_none())
    };
    let around: Vec<&Element> = before.visible().filter(is_around).collect();
    view.area() < window.area() * 0.7
        && after.nodes().any(|node| node.rect.intersection(window) == Some(view))
        && !around.is_empty()
        && around.iter().all(|was| after.get(was.reference).is_some_and(|now| now.rect == was.rect))
}

/// Whether the content has moved or grown. A label that changes where it stands, as a timer does, has not.
fn moved(before: &Screen, after: &Screen, window: Rect) -> bool {
    if before.text_position(window) != after.text_position(window) {
        return true;
    }
    let shifts: Vec<_> = shifts(before, after, window).collect();
    if shifts.is_empty() {
        return after.content_hash() != before.content_hash() || after.layout_hash() != before.layout_hash();
    }
    let stayed = before
        .visible()
        .filter(|was| after.visible().any(|now| now.rect == was.rect && now.label == was.label));
    shifts.iter().any(|shift| *shift != Point::default())
        || after.elements().len() > before.elements().len()
        || (before.is_paged(window) && before.differs_from(after))
        || before.visible().count() > stayed.count() + TICKING
}
