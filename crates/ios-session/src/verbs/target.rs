//! From a target to one element that is still, enabled and clear to touch.

use std::sync::Arc;
use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Located, Miss, Point, Reach, Rect, Role, Screen, Target, Tier, only};
use tokio::time::Instant;

use super::stroke::bring_into_view;
use crate::api::{Code, Fault};
use crate::executor::{Executor, Found, touch_point};
use crate::reader::{Freshness, Reading};
use crate::report::wording;
use crate::wait::{LONGEST_PAUSE, UNSETTLED, Wait};

/// How many scrolls a target that is in the tree but out of view is worth.
const MOST_SCROLLS: u32 = 8;

/// Breaks a tie between elements that say the same.
pub type Prefer = fn(&Element) -> bool;

/// A place to put a finger, and the element there if one was named.
pub struct Spot {
    pub screen: Arc<Screen>,
    pub element: Option<Element>,
    pub point: Point,
}

/// What stands between a target and a touch.
enum Obstacle {
    /// Waiting may mend it.
    Passing(Fault),
    Lasting(Fault),
    /// It matches loosely, and what is named exactly may be about to arrive.
    Loose,
    OutOfView {
        by: Point,
        window: Rect,
    },
}

/// Waits until the target is one usable element, scrolling it clear if need be. It becomes the step's subject.
pub async fn usable(executor: &mut Executor<'_>, target: &Target, prefer: Prefer) -> Result<Found, Fault> {
    require_named(target)?;
    let (deadline, mut wait) = (Instant::now() + executor.patience(), Wait::up_to(executor.patience()));
    let (mut earlier, mut scrolls) = (executor.earlier(), 0);
    let mut reading = executor.read(Freshness::ToTouch).await?;
    loop {
        let fault =
            match judge(executor, &reading, earlier.as_deref(), target, prefer, scrolls < MOST_SCROLLS) {
                Ok(Located { element, tier }) => {
                    let found = Found { element: element.clone(), screen: reading.screen.clone() };
                    executor.set_subject(found.clone(), tier);
                    return Ok(found);
                }
                Err(Obstacle::Lasting(fault)) => return Err(wait.fail(fault)),
                Err(Obstacle::OutOfView { by, window }) => {
                    wait.log("out of view, so scrolled");
                    let has_moved = bring_into_view(executor, &reading.screen, by, window).await?;
                    scrolls = if has_moved { scrolls + 1 } else { MOST_SCROLLS };
                    reading = executor.read(Freshness::Recent).await?;
                    continue;
                }
                Err(Obstacle::Loose) => {
                    wait.end_at(Instant::now() + LONGEST_PAUSE);
                    Fault::new(Code::ElementNotFound, format!("nothing matches {target} exactly"), "")
                }
                Err(Obstacle::Passing(fault)) => {
                    // A screen on the move gets time to show what it is becoming.
                    wait.end_at(deadline + if reading.is_steady { Duration::ZERO } else { UNSETTLED });
                    fault
                }
            };
        let saw = if fault.code == Code::ElementNotFound { "no match" } else { &fault.message };
        match executor.read_again(&mut wait, saw).await? {
            Some(next) => earlier = Some(std::mem::replace(&mut reading, next).screen),
            None => return Err(wait.fail(fault)),
        }
    }
}

fn judge<'s>(
    executor: &Executor,
    Reading { screen, is_steady, .. }: &'s Reading,
    earlier: Option<&Screen>,
    target: &Target,
    prefer: Prefer,
    may_scroll: bool,
) -> Result<Located<'s>, Obstacle> {
    let found = find(executor, screen, target, prefer).map_err(|fault| match fault.code {
        Code::ElementStale | Code::ElementAmbiguous if *is_steady => Obstacle::Lasting(fault),
        _ => Obstacle::Passing(fault),
    })?;
    let (element, redaction) = (found.element, executor.redaction());
    if was_renamed(executor, target, element) {
        let message = format!("{target} now says {}", redaction.quote(&element.label));
        return Err(Obstacle::Lasting(Fault::new(
            Code::ElementStale,
            message,
            "Act again if that is still what you want.",
        )));
    }
    if found.tier.is_some_and(Tier::is_loose) && executor.reader().acted_at().elapsed() < LONGEST_PAUSE {
        return Err(Obstacle::Loose);
    }
    let (state, hint) = match element.reach {
        _ if !is_steady && !stayed(element, screen, earlier) => {
            ("keeps moving".into(), "Wait for it to stop.")
        }
        Reach::Scroll { by, window } if may_scroll => return Err(Obstacle::OutOfView { by, window }),
        Reach::Scroll { .. } => {
            ("could not be scrolled into view".into(), "Dismiss the keyboard, or scroll.")
        }
        Reach::Covered { ref by } => (format!("is covered by {by}"), "Dismiss what covers it first."),
        _ if !element.enabled => {
            ("is disabled".into(), "Something on the screen must be filled in or chosen first.")
        }
        _ => return Ok(found),
    };
    Err(Obstacle::Passing(Fault::not_interactable(format!("{} {state}", redaction.name(element)), hint)))
}

/// Finds the target on the latest screen.
pub fn find<'s>(
    executor: &Executor,
    screen: &'s Screen,
    target: &Target,
    prefer: Prefer,
) -> Result<Located<'s>, Fault> {
    require_readable(screen)?;
    let miss = match ios_screen::locate(screen, executor.reader().refs(), target, prefer) {
        // A guess is never good enough for a control that sends, pays or deletes.
        Ok(Located { element, tier })
            if tier.is_some_and(Tier::is_loose) && executor.is_risky(Intent::Press(element)) =>
        {
            Miss::NotFound { candidates: vec![element.clone()] }
        }
        Ok(found) => return Ok(found),
        Err(miss) => miss,
    };
    Err(wording::miss(&miss, target, screen, executor.redaction()))
}

/// Resolves an element, a point, or with no target the middle of the screen.
pub async fn spot(executor: &mut Executor<'_>, target: Option<&Target>) -> Result<Spot, Fault> {
    let screen = executor.screen().await?;
    let bounds = screen.bounds();
    let point = match target.map(|target| (target, target.point_on(&screen))) {
        None => bounds.centre(),
        Some((_, Some(point))) => point,
        Some((target, None)) => {
            let Found { element, screen } =
                usable(executor, target, |element| element.role.is_control()).await?;
            return Ok(Spot { point: touch_point(&element)?, element: Some(element), screen });
        }
    };
    if !bounds.contains(point) {
        return Err(Fault::invalid(format!(
            "the screen is {:.0} by {:.0} points",
            bounds.width, bounds.height
        )));
    }
    if screen.visible().any(|element| element.reach == Reach::ByName) {
        return Err(Fault::not_interactable("a system prompt covers the screen", "Answer the alert first."));
    }
    Ok(Spot { screen, element: None, point })
}

/// Fails on a screen that neither its tree nor its picture says anything of.
pub fn require_readable(screen: &Screen) -> Result<(), Fault> {
    screen.wordless().map_or(Ok(()), |why| Err(Fault::unreadable(why)))
}

/// Empty text is part of every label, so it would match anything.
pub fn require_named(target: &Target) -> Result<(), Fault> {
    match target {
        Target::Text { text, .. } if text.trim().is_empty() => {
            Err(Fault::invalid("the target's text is empty"))
        }
        _ => Ok(()),
    }
}

/// The same control on a draft, which has no refs.
pub fn counterpart<'s>(screen: &'s Screen, element: &Element) -> Option<&'s Element> {
    let distance =
        |other: &Element| (other.rect.x - element.rect.x).abs() + (other.rect.y - element.rect.y).abs();
    let alike = |other: &&Element| {
        other.role == element.role
            && other.id == element.id
            && (other.label == element.label || other.rect == element.rect)
    };
    screen.elements().iter().filter(alike).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The element if it is of the wanted kind, else the one such control in the row that it is.
pub fn control_for<'s>(element: &'s Element, screen: &'s Screen, wanted: Prefer) -> Option<&'s Element> {
    if wanted(element) {
        return Some(element);
    }
    let row = Rect { width: screen.bounds().right() - element.rect.x, ..element.rect };
    let inside = screen.visible().filter(|other| wanted(other) && other.rect.intersection(row).is_some());
    let is_row = matches!(element.role, Role::Text | Role::Cell | Role::Other);
    if is_row { only(inside).filter(|control| control.enabled) } else { None }
}

/// A control after a gesture on it: by ref or, where its label holds its value, by its place on the same page.
pub fn same_control<'s>(after: &'s Screen, before: &Screen, control: &Element) -> Option<&'s Element> {
    let is_in_place = |other: &&Element| {
        other.role == control.role
            && other.rect.contains(control.rect.centre())
            && before.get(other.reference).is_none()
    };
    match after.get(control.reference) {
        None if after.same_page(before) => after.elements().iter().find(is_in_place),
        by_ref => by_ref,
    }
}

/// Whether a ref's control says something other than what the caller was told, as Start becomes Stop.
fn was_renamed(executor: &Executor, target: &Target, element: &Element) -> bool {
    let words = |element: &Element| element.label.replace(char::is_numeric, "");
    let told = executor.told().and_then(|told| told.get(element.reference));
    matches!(target, Target::Ref(_))
        && element.role == Role::Button
        && told.is_some_and(|told| words(told) != words(element))
}

/// Whether the element is where it was at the read before, though other things have moved.
fn stayed(element: &Element, screen: &Screen, earlier: Option<&Screen>) -> bool {
    let was = earlier.and_then(|earlier| earlier.get(element.reference));
    !screen.is_mid_transition() && was.is_some_and(|was| was.rect == element.rect)
}
