//! Scrolling by a screenful, or until something shows.

use std::sync::Arc;

use ios_screen::{Element, Point, Reach, Rect, Screen, Target, fold};

use super::stroke::{drag_content, shifts, travel_for};
use super::target::{find, require_named, require_readable};
use crate::api::{Code, Direction, Done, Effect, Fault, Scrolling, Verb};
use crate::executor::{Executor, Found};
use crate::report::Redaction;

/// The share of the window that a screenful moves; the rest overlaps, so that no row is skipped.
const SCREENFUL: f64 = 0.88;
/// A window with this many elements is a list, whose screenfuls should overlap. Pages of a pager need not.
const LIST: usize = 6;
/// How many labels may change by themselves during a scroll that moves nothing.
const TICKING: usize = 2;

pub async fn scroll(executor: &mut Executor<'_>, scrolling: &Scrolling) -> Result<Done, Fault> {
    let screen = executor.screen().await?;
    let anchor = match &scrolling.within {
        Some(target) => Some(find(executor, &screen, target, |_| false)?.element),
        None => None,
    };
    let window =
        screen.scroll_area(anchor).map_or(anchor.map_or(screen.bounds(), |a| a.rect), |area| area.window);
    let effect = match &scrolling.until {
        Some(until) => scroll_until(executor, screen, window, until, scrolling).await?,
        None => {
            let after =
                drag_content(executor, &screen, travel_for(scrolling.direction, window, SCREENFUL), window)
                    .await?;
            if moved(&screen, &after, window) { Effect::Changed } else { Effect::NoChange }
        }
    };
    let done = Done::new(Verb::Scroll).value(scrolling.direction).effect(effect);
    Ok(if effect == Effect::NoChange { done } else { done.read_back() })
}

async fn scroll_until(
    executor: &mut Executor<'_>,
    mut screen: Arc<Screen>,
    window: Rect,
    until: &Target,
    &Scrolling { direction, max_scrolls, .. }: &Scrolling,
) -> Result<Effect, Fault> {
    require_named(until)?;
    let missing =
        |why: &str, hint| Fault::new(Code::ElementNotFound, format!("{until} did not show {why}"), hint);
    let (mut scrolls, mut share, mut has_stalled) = (0, SCREENFUL, false);
    loop {
        require_readable(&screen)?;
        if let Some(element) = row_for(until, &screen, window, executor.redaction()).cloned() {
            executor.set_subject(Found { element, screen }, None);
            return Ok(if scrolls == 0 { Effect::AlreadySo } else { Effect::Changed });
        }
        if scrolls == max_scrolls {
            return Err(missing(
                &format!("in {scrolls} scrolls"),
                "The list goes on: scroll again, or search.",
            ));
        }
        scrolls += 1;
        executor.report_progress(&format!("scroll {scrolls} of at most {max_scrolls}"));
        let mut after = drag_content(executor, &screen, travel_for(direction, window, share), window).await?;
        executor.admit(&after)?;
        let is_vertical = matches!(direction, Direction::Up | Direction::Down);
        if !moved(&screen, &after, window) {
            if executor.reply_was_lost() {
                return Err(Fault::unknown_outcome("the list did not move"));
            }
            // An app can swallow a drag, so one is not believed against what the tree shows.
            if has_stalled || !goes_on(&after, window, direction) {
                let hint = if screen.dialog().is_some() {
                    "A dialog is in front."
                } else {
                    "Try the other direction."
                };
                return Err(missing("before the end of the list", hint));
            }
            has_stalled = true;
        } else if is_vertical
            && share == SCREENFUL
            && row_for(until, &after, window, executor.redaction()).is_none()
            && overshot(&screen, &after, window)
        {
            // This list runs on past the finger: go back over the gap, and take shorter steps.
            share /= 2.0;
            after = drag_content(executor, &after, travel_for(direction, window, -share), window).await?;
        }
        screen = after;
    }
}

/// The element that a scroll is looking for. The same words in the title or a search box are not it.
fn row_for<'s>(
    target: &Target,
    screen: &'s Screen,
    window: Rect,
    redaction: &Redaction,
) -> Option<&'s Element> {
    let mut found = target.shown_on(screen);
    found.retain(|element| redaction.may_confirm(target, element));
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
