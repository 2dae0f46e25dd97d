//! Scrolling by a screenful, or until something shows.

use std::sync::Arc;

use ios_screen::{Element, Located, Miss, Point, Reach, Rect, Role, Screen, Target, Tier, fold, locate};

use super::scroller::{Progress, Scroller, is_same_way};
use super::stroke::{bring_into_view, drag_content, past_slop, travel_for};
use super::target::{find, require_named, require_readable};
use crate::api::{Code, Direction, Done, Effect, Fault, Note, Scrolling, Verb};
use crate::executor::{Executor, Found};
use crate::report::Redaction;

/// The share of the window that a screenful moves; the rest overlaps, so that no row is skipped.
const SCREENFUL: f64 = 0.88;
/// A window with this many elements is a list, whose screenfuls should overlap. Pages of a pager need not.
const LIST: usize = 6;
/// A text view this tall may have more text than it shows.
const TALL_TEXT: f64 = 100.0;
/// How many scrolls it is worth to bring a named carousel into view.
const MOST_APPROACHES: u32 = 8;

pub async fn scroll(executor: &mut Executor<'_>, scrolling: &Scrolling) -> Result<Done, Fault> {
    let (screen, windows) = windows(executor, scrolling).await?;
    let done = Done::new(Verb::Scroll).value(scrolling.direction);
    if let Some(until) = &scrolling.until {
        return scroll_until(executor, screen, &windows, until, scrolling).await;
    }
    let mut scroller = Scroller::new(windows[0], travel_for(scrolling.direction, windows[0], SCREENFUL));
    Ok(match scroller.step(executor, screen).await?.1 {
        Progress::Moved => done.effect(Effect::Changed).read_back(),
        Progress::Loading => done.effect(Effect::NoChange).note(Note::StillLoading),
        Progress::Ended | Progress::Stuck => done.effect(Effect::NoChange),
    })
}

/// The windows that could be meant, the likeliest first. There is always one.
async fn windows(
    executor: &mut Executor<'_>,
    Scrolling { direction, within, .. }: &Scrolling,
) -> Result<(Arc<Screen>, Vec<Rect>), Fault> {
    let (mut screen, mut approaches) = (executor.screen().await?, 0);
    let travel = travel_for(*direction, screen.bounds(), 1.0);
    loop {
        let anchor = within.as_ref().map(|target| find(executor, &screen, target, |_| false)).transpose()?;
        let anchor = anchor.map(|found| found.element);
        if let Some((by, window)) = anchor.and_then(|anchor| approach(&screen, anchor, travel))
            && approaches < MOST_APPROACHES
        {
            let has_moved = bring_into_view(executor, &screen, by, window).await?;
            approaches = if has_moved { approaches + 1 } else { MOST_APPROACHES };
            screen = executor.screen().await?;
            continue;
        }
        let mut windows: Vec<Rect> = match anchor.or_else(|| long_text(&screen, travel)) {
            Some(text @ Element { role: Role::TextView, reach: Reach::Touch(_), .. })
                if text.rect.height >= TALL_TEXT =>
            {
                let page = screen.scroll_area(Some(text)).map_or(screen.bounds(), |area| area.window);
                text.rect.intersection(page).into_iter().collect()
            }
            _ => screen.scroll_areas(anchor, travel).iter().map(|area| area.window).collect(),
        };
        if windows.is_empty() {
            windows.push(anchor.map_or(screen.bounds(), |anchor| anchor.rect));
        }
        return Ok((screen, windows));
    }
}

/// The text view that is all there is to scroll, as on a page of terms.
fn long_text(screen: &Screen, travel: Point) -> Option<&Element> {
    let has_list = screen.scroll_area(None).is_some_and(|area| area.more_above || area.more_below);
    let mut texts = screen.visible().filter(|it| it.role == Role::TextView && travel.x == 0.0 && !has_list);
    texts.find(|text| screen.text_position(text.rect).is_some())
}

/// The drag that the page needs before the carousel that an element is in, or heads, can be moved sideways.
fn approach(screen: &Screen, anchor: &Element, travel: Point) -> Option<(Point, Rect)> {
    match anchor.reach {
        _ if travel.x == 0.0 => None,
        Reach::Scroll { by, window } if by.y != 0.0 => Some((by, window)),
        _ => {
            let area = *screen.scroll_areas(Some(anchor), travel).first()?;
            let quarter = area.window.height / 4.0;
            let is_at_the_foot = area.more_below && anchor.rect.y > area.window.bottom() - quarter;
            is_at_the_foot.then_some((Point::new(0.0, -quarter), area.window))
        }
    }
}

/// Heads for the target while the tree shows where it is, and otherwise goes through each window in turn.
async fn scroll_until(
    executor: &mut Executor<'_>,
    mut screen: Arc<Screen>,
    windows: &[Rect],
    until: &Target,
    &Scrolling { direction, ref within, max_scrolls, .. }: &Scrolling,
) -> Result<Done, Fault> {
    require_named(until)?;
    let page = screen.scroll_area(None).map_or(screen.bounds(), |area| area.window);
    let scope = windows.iter().fold(if within.is_some() { windows[0] } else { page }, |a, b| a.union(*b));
    let scrollers =
        windows.iter().map(|&window| Scroller::new(window, travel_for(direction, window, SCREENFUL)));
    let mut scrollers: Vec<Scroller> = scrollers.rev().collect();
    let (mut scrolls, mut went, mut is_halved, mut worst) = (0, direction, false, Progress::Ended);
    // A lead that came to nothing is not followed again, or the scroll would swing about it.
    let (mut may_follow, mut was_following) = (true, false);
    loop {
        require_readable(&screen)?;
        if let Some(element) = row_for(until, &screen, scope, executor.redaction()).cloned() {
            executor.set_subject(Found { element, screen }, None);
            let effect = if scrolls == 0 { Effect::AlreadySo } else { Effect::Changed };
            return Ok(Done::new(Verb::Scroll).value(went).effect(effect).read_back());
        }
        let Some(scroller) = scrollers.last_mut() else {
            return Err(missing(until, worst, direction, &screen));
        };
        if scrolls == max_scrolls {
            let message = format!("{until} did not show in {scrolls} scrolls");
            return Err(Fault::new(
                Code::ElementNotFound,
                message,
                "The list goes on: scroll again, or search.",
            ));
        }
        scrolls += 1;
        executor.report_progress(&format!("scroll {scrolls} of at most {max_scrolls}"));

        let is_in_scope = |(_, window): &(Point, Rect)| within.is_none() || scope.union(*window) == scope;
        let lead = lead(executor, until, &screen, scroller.travel).filter(is_in_scope);
        may_follow &= lead.is_some() || !was_following;
        // What lies ahead in the same window is reached by the usual steps, unless those could pull past the top.
        let is_ahead = |by: Point, window: Rect| {
            by.y <= 0.0
                && is_same_way(by, scroller.travel)
                && scroller.window.union(window) == scroller.window
                && window.area() * 2.0 > scroller.window.area()
        };
        was_following = lead.is_some();
        if let Some((by, window)) = lead.filter(|&(by, window)| may_follow && !is_ahead(by, window)) {
            let mut other = Scroller::new(window, Point::new(past_slop(by.x), past_slop(by.y)));
            (screen, may_follow) = other.drag_once(executor, &screen).await?;
            went = direction_of(by);
            continue;
        }

        let (mut after, progress) = scroller.step(executor, screen.clone()).await?;
        let window = scroller.window;
        went = direction;
        if progress != Progress::Moved {
            if executor.reply_was_lost() {
                return Err(Fault::unknown_outcome("the list did not move"));
            }
            worst = if progress == Progress::Ended { worst } else { progress };
            scrollers.pop();
        } else if scroller.travel.y != 0.0
            && !is_halved
            && row_for(until, &after, scope, executor.redaction()).is_none()
            && overshot(&screen, &after, window)
        {
            // This list runs on past the finger: go back over the gap, and take shorter steps.
            (scroller.travel.y, is_halved) = (scroller.travel.y / 2.0, true);
            after = drag_content(executor, &after, Point::new(0.0, -scroller.travel.y), window).await?;
        }
        screen = after;
    }
}

/// Why a search stopped short of its budget.
fn missing(until: &Target, progress: Progress, direction: Direction, screen: &Screen) -> Fault {
    let (why, hint) = match progress {
        _ if screen.dialog().is_some() => ("before the scrolling stopped", "A dialog is in front."),
        Progress::Loading => ("and the list is still loading", "Wait, then scroll again."),
        Progress::Stuck => {
            ("before the list stopped moving, though it goes on", "Name an element in it, or swipe.")
        }
        _ if direction == Direction::Up => {
            ("before the end of the list", "Reaching its top may have refreshed it. Try the other direction.")
        }
        _ => ("before the end of the list", "Try the other direction."),
    };
    Fault::new(Code::ElementNotFound, format!("{until} did not show {why}"), hint)
}

/// The drag towards a match that the tree has out of view. One that lies another way than `travel` must be exact.
fn lead(executor: &Executor, target: &Target, screen: &Screen, travel: Point) -> Option<(Point, Rect)> {
    let located = match target {
        Target::Selector(selector) => Err(Miss::Ambiguous {
            candidates: selector.select_out_of_view(screen).into_iter().cloned().collect(),
        }),
        _ => locate(screen, executor.reader().refs(), target, |_| false),
    };
    let (matches, is_exact) = match located {
        Ok(Located { tier: Some(Tier::TextFuzzy), .. }) | Err(Miss::NotFound { .. } | Miss::Stale { .. }) => {
            return None;
        }
        Ok(Located { element, tier }) => (vec![element.clone()], !tier.is_some_and(Tier::is_loose)),
        Err(Miss::Ambiguous { candidates }) => {
            let is_only = candidates.len() == 1;
            (candidates, is_only)
        }
    };
    let mut matches = matches.iter().filter(|element| executor.redaction().may_confirm(target, element));
    matches.find_map(|element| match element.reach {
        Reach::Scroll { by, window } if is_exact || is_same_way(by, travel) => Some((by, window)),
        _ => None,
    })
}

/// The side whose content a finger's travel brings into view.
fn direction_of(travel: Point) -> Direction {
    match (travel.x != 0.0, travel.x + travel.y < 0.0) {
        (true, true) => Direction::Right,
        (true, false) => Direction::Left,
        (false, true) => Direction::Down,
        (false, false) => Direction::Up,
    }
}

/// The element that a scroll is looking for. The same words in the title or a search box are not it.
fn row_for<'s>(
    target: &Target,
    screen: &'s Screen,
    window: Rect,
    redaction: &Redaction,
) -> Option<&'s Element> {
    let mut found = target.affirmed_on(screen);
    found.retain(|element| redaction.may_confirm(target, element));
    if let Target::Text { text, .. } = target {
        let is_named = |element: &Element| fold(element.name()) == fold(text);
        found.retain(|element| match element.role {
            role if role.takes_text() => fold(element.name()).contains(&fold(text)),
            role => element.rect.intersection(window).is_some() || (role.is_control() && is_named(element)),
        });
        // "South Sudan" is not it while the tree has "Sudan" further on.
        let lies_beyond =
            |element: &Element| matches!(element.reach, Reach::Scroll { .. }) && is_named(element);
        if screen.elements().iter().any(lies_beyond) {
            found.retain(|element| is_named(element));
        }
        found.sort_by_key(|element| !is_named(element));
    }
    found.first().copied()
}

/// Whether a list moved so far that nothing links one screenful to the next.
fn overshot(before: &Screen, after: &Screen, window: Rect) -> bool {
    let in_window = |element: &&Element| window.contains(element.rect.centre());
    before.visible().filter(in_window).count() >= LIST
        && !before.visible().filter(in_window).any(|element| after.get(element.reference).is_some())
}
