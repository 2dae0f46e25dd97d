//! Taps, swipes, drags and pinches.

use std::sync::Arc;
use std::time::Duration;

use ios_screen::{Element, Point, Reach, Rect, Role, Screen, Target, Tier};
use tokio::time::{Instant, sleep_until};

use super::focus::same_field;
use super::stroke::{path_across, safe_area};
use super::target::{Spot, counterpart, find, spot, usable};
use crate::api::{Direction, Done, Effect, Fault, Note, TapStyle, Verb};
use crate::executor::{Executor, Found, Gesture, Watch};
use crate::wait::{BRIEF_QUIET, QUIET, UNSETTLED, Wait};

const FLICK: Duration = Duration::from_millis(150);
/// The share of an element or the screen that a swipe crosses: enough to turn a page or reveal a row's
/// actions, and short of the half that would run the first of them.
const SWIPE_SPAN: f64 = 0.42;
/// A swipe shorter than this would be taken for a tap.
const SHORTEST_SWIPE: f64 = 120.0;
/// Fingers closer than twice this are not told apart.
const PINCH_RADIUS: f64 = 15.0;

pub async fn tap(executor: &mut Executor<'_>, target: &Target, style: TapStyle) -> Result<Done, Fault> {
    let done = Done::new(match style {
        TapStyle::Repeated { times, delay } => return tap_repeatedly(executor, target, times, delay).await,
        TapStyle::Single => Verb::Tap,
        TapStyle::Double => Verb::DoubleTap,
        TapStyle::Long(_) => Verb::LongPress,
    });
    if matches!(target, Target::Point(_) | Target::Fraction(_)) {
        let Spot { screen, point, .. } = spot(executor, Some(target)).await?;
        if let Some(element) = screen.element_at(point).cloned() {
            executor.set_subject(Found { element, screen: screen.clone() }, None);
        }
        executor.perform(Gesture::press_at(point, style).suited_to(&screen), Watch::ANYTHING).await?;
        return Ok(done.value(Target::Point(point)));
    }
    let Found { element, screen } = usable(executor, target, |element| element.role.is_control()).await?;
    let element = named_part(executor, target, element, &screen);
    if element.role.takes_text() && style == TapStyle::Single {
        return tap_field(executor, &element, &screen).await;
    }
    let after = match style {
        TapStyle::Double => {
            executor.perform(Gesture::press(&element, style)?.suited_to(&screen), Watch::ANYTHING).await?
        }
        _ => press(executor, &element, style).await?,
    };
    Ok(if has_flipped(&element, &after) { done.read_back() } else { done })
}

/// The text inside a row that the target names, since each may take a touch for itself. Otherwise the element.
fn named_part(executor: &mut Executor, target: &Target, element: Element, screen: &Arc<Screen>) -> Element {
    let (words, tier) = match target {
        Target::Text { text, .. } => (Some(text.as_str()), Some(Tier::TextExact)),
        Target::Selector(selector) if element.role == Role::Cell => {
            (selector.matched_label(screen, &element), None)
        }
        _ => (None, None),
    };
    let Some(part) = words.and_then(|words| screen.part_saying(&element, words)) else { return element };
    executor.set_subject(Found { element: part.clone(), screen: screen.clone() }, tier);
    part
}

/// Between taps the screen is read, for the gate to judge the next, but is not given time to rest.
async fn tap_repeatedly(
    executor: &mut Executor<'_>,
    target: &Target,
    times: u32,
    delay: Duration,
) -> Result<Done, Fault> {
    // A counter's label changes with each tap, so all go to the same place.
    let Spot { point, .. } = spot(executor, Some(target)).await?;
    for made in 0..times {
        let next = Instant::now() + delay;
        // The count also keeps the step from starting over.
        let after_some = |fault: Fault| match made {
            0 => fault,
            _ => {
                Fault::new(fault.code, format!("after {made} of {times} taps, {}", fault.message), fault.hint)
            }
        };
        executor.send(Gesture::press_at(point, TapStyle::Single)).await.map_err(after_some)?;
        if made + 1 < times {
            sleep_until(next).await;
            let (mut screen, mut wait) = (executor.screen().await?, Wait::up_to(UNSETTLED));
            while screen.is_mid_transition()
                && let Some(reading) = executor.read_again(&mut wait, "a page sliding").await?
            {
                screen = reading.screen;
            }
            executor.check_departed_app(true).await?;
        }
    }
    executor.settle(Watch::ANYTHING).await?;
    Ok(Done::new(Verb::Tap).value(Target::Point(point)))
}

/// Focus is not in the tree, so moving it from one field to another would look like no change.
async fn tap_field(executor: &mut Executor<'_>, field: &Element, screen: &Screen) -> Result<Done, Fault> {
    executor.send(Gesture::press(field, TapStyle::Single)?).await?;
    if !executor.queries().focused().await?.is_some_and(|handle| same_field(handle.rect, field.rect)) {
        executor.settle(Watch::ANYTHING).await?;
        return Ok(Done::new(Verb::Tap));
    }
    let patience = if screen.keyboard().is_some() { Duration::ZERO } else { QUIET };
    executor.settle(Watch::ANYTHING.with_patience(patience)).await?;
    Ok(Done::new(Verb::Tap).effect(Effect::Changed).note(Note::HasKeyboard).read_back())
}

/// Presses a usable element, and gives the screen that follows.
pub async fn press(
    executor: &mut Executor<'_>,
    element: &Element,
    style: TapStyle,
) -> Result<Arc<Screen>, Fault> {
    let flipped = |now: &Screen| has_flipped(element, now);
    let watch = match element.role {
        Role::Switch if style == TapStyle::Single => Watch::until(&flipped, BRIEF_QUIET),
        // A prompt that was never in the tree leaves no trace in it.
        _ if element.reach == Reach::ByName => Watch::ANYTHING.with_patience(QUIET),
        _ => Watch::ANYTHING,
    };
    executor.perform(Gesture::press(element, style)?, watch).await
}

fn has_flipped(switch: &Element, now: &Screen) -> bool {
    switch.role == Role::Switch && counterpart(now, switch).is_some_and(|now| now.value != switch.value)
}

pub async fn swipe(
    executor: &mut Executor<'_>,
    direction: Direction,
    target: Option<&Target>,
) -> Result<Done, Fault> {
    let Spot { screen, element, point } = spot(executor, target).await?;
    let safe = safe_area(&screen);
    let area = element.as_ref().and_then(|element| element.rect.intersection(safe)).unwrap_or(safe);
    let (mut from, mut to) = path_across(area, direction, SWIPE_SPAN);
    if element.is_none() || (to.x - from.x).abs() + (to.y - from.y).abs() < SHORTEST_SWIPE {
        let (start, end) = path_across(safe, direction, SWIPE_SPAN);
        from = if target.is_some() { point } else { start };
        to = clamp(Point::new(from.x + end.x - start.x, from.y + end.y - start.y), screen.bounds());
    }
    let gesture = Gesture::swipe(element.as_ref(), from, to, FLICK);
    move_things(executor, &screen, gesture, Done::new(Verb::Swipe).value(direction)).await
}

pub async fn drag(
    executor: &mut Executor<'_>,
    from: &Target,
    to: &Target,
    duration: Duration,
) -> Result<Done, Fault> {
    let Spot { screen, element, point: start } = spot(executor, Some(from)).await?;
    // The end is found on the same screen: scrolling to it would move the start.
    let (onto, end) = match to.point_on(&screen) {
        Some(point) if screen.bounds().contains(point) => (None, point),
        Some(_) => return Err(Fault::invalid(format!("{to} is off the screen"))),
        None => match find(executor, &screen, to, |_| false)?.element {
            onto @ Element { reach: Reach::Touch(point), .. } => (Some(onto), *point),
            onto => {
                let message = format!("{} is not in view", executor.redaction().name(onto));
                return Err(Fault::not_interactable(message, "Scroll until both ends of the drag show."));
            }
        },
    };
    let gesture = if element.is_none() && onto.is_none() {
        Gesture::swipe(None, start, end, duration)
    } else {
        let carried = element.as_ref().or(screen.element_at(start));
        Gesture::drag((carried, start), (onto.or(screen.element_at(end)), end), element.is_some(), duration)
    };
    let to = onto.map_or_else(|| to.to_string(), |onto| executor.redaction().quote(onto.display_name()));
    let path = if element.is_some() { format!("to {to}") } else { format!("from {from} to {to}") };
    move_things(executor, &screen, gesture, Done::new(Verb::Drag).value(path)).await
}

pub async fn pinch(executor: &mut Executor<'_>, scale: f64, target: Option<&Target>) -> Result<Done, Fault> {
    let Spot { screen, element, point } = spot(executor, target).await?;
    let safe = safe_area(&screen);
    let centre = clamp(point, inset(safe, PINCH_RADIUS * 4.0));
    let room = (centre.x - safe.x).min(safe.right() - centre.x);
    let room = element.map_or(room, |element| room.min(element.rect.width / 2.0)).max(PINCH_RADIUS * 3.0);
    let narrow = (room / scale.max(1.0 / scale)).max(PINCH_RADIUS);
    let (start, end) = if scale > 1.0 { (narrow, room) } else { (room, narrow) };
    let done = Done::new(Verb::Pinch).value(format!("{:.1}", end / start));
    move_things(executor, &screen, Gesture::pinch(centre, start, end), done).await
}

/// Performs a gesture whose effect may be only that things are elsewhere.
async fn move_things(
    executor: &mut Executor<'_>,
    before: &Screen,
    gesture: Gesture<'_>,
    done: Done,
) -> Result<Done, Fault> {
    let after = executor.perform(gesture, Watch::ANYTHING).await?;
    let only_moved =
        after.content_hash() == before.content_hash() && after.layout_hash() != before.layout_hash();
    Ok(if only_moved { done.effect(Effect::Changed) } else { done })
}

fn inset(rect: Rect, by: f64) -> Rect {
    Rect::new(rect.x + by, rect.y + by, rect.width - 2.0 * by, rect.height - 2.0 * by)
}

fn clamp(point: Point, within: Rect) -> Point {
    Point::new(
        point.x.min(within.right() - 1.0).max(within.x),
        point.y.min(within.bottom() - 1.0).max(within.y),
    )
}
