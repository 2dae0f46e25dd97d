//! From a target to one element that is still, enabled and clear to touch.

use std::sync::Arc;
use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Located, Miss, Point, Reach, Rect, Role, Screen, Tier};
use tokio::time::Instant;

use crate::failure::Fault;
use crate::phases::Phase;
use crate::pipeline::Run;
use crate::reading::require_readable;
use crate::sight::LONGEST_PAUSE;
use crate::{Code, Target};

const DEFAULT_PATIENCE: Duration = Duration::from_secs(1);
/// How many scrolls a target that is in the tree but out of view is worth.
const MAX_NUDGES: u32 = 8;
const MAX_CANDIDATES: usize = 5;

/// Breaks a tie between elements that say the same.
pub(crate) type Prefer = fn(&Element) -> bool;

/// What a step resolved its target to.
#[derive(Default)]
pub(crate) struct Aim {
    pub tier: Option<Tier>,
    /// The element, and the screen that it was found on.
    pub subject: Option<(Element, Arc<Screen>)>,
}

/// A place to put a finger, and the element there if one was named.
pub(crate) struct Spot {
    pub screen: Arc<Screen>,
    pub element: Option<Element>,
    pub point: Point,
}

/// Empty text is part of every label, so it would match anything.
pub(crate) fn require_named(target: &Target) -> Result<(), Fault> {
    match target {
        Target::Text { text, .. } if text.trim().is_empty() => {
            Err(Fault::invalid("the target's text is empty"))
        }
        _ => Ok(()),
    }
}

/// Where a usable element is touched.
pub(crate) fn touch_point(element: &Element) -> Result<Point, Fault> {
    match element.reach {
        Reach::Touch(point) => Ok(point),
        _ => Err(not_interactable(
            format!("{} has no position to trust", element.reference),
            "Tap it, or answer the alert.",
        )),
    }
}

/// The same control on a glance, which has no refs.
pub(crate) fn counterpart<'s>(screen: &'s Screen, element: &Element) -> Option<&'s Element> {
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
pub(crate) fn control_for<'s>(
    element: &'s Element,
    screen: &'s Screen,
    wanted: Prefer,
) -> Option<&'s Element> {
    if wanted(element) {
        return Some(element);
    }
    let row = Rect { width: screen.bounds().right() - element.rect.x, ..element.rect };
    let mut inside = screen.visible().filter(|other| wanted(other) && other.rect.intersection(row).is_some());
    let is_row = matches!(element.role, Role::Text | Role::Cell | Role::Other);
    inside.next().filter(|control| is_row && control.enabled && inside.next().is_none())
}

pub(crate) fn not_interactable(message: String, hint: &str) -> Fault {
    Fault::new(Code::ElementNotInteractable, message, hint)
}

impl Run<'_> {
    /// Waits until the target is one usable element, scrolling it clear if need be.
    pub(crate) async fn usable(
        &mut self,
        target: &Target,
        prefer: Prefer,
    ) -> Result<(Element, Arc<Screen>), Fault> {
        require_named(target)?;
        let deadline = Instant::now() + self.call.patience.unwrap_or(DEFAULT_PATIENCE);
        let mut earlier = self.earlier.clone();
        let mut screen = self.current().await?;
        let mut nudges = 0;
        loop {
            self.stopwatch.enter(Phase::Resolve);
            self.shared.admit(&screen)?;
            let steady = self.rig.sight.seen.as_ref().is_some_and(|seen| seen.steady);
            let obstacle = match self.locate(&screen, target, prefer) {
                Err(fault) => fault,
                Ok(element) if self.was_renamed(target, element) => {
                    let message = format!("{target} now says {}", self.shared.voice.quote(&element.label));
                    return Err(Fault::new(
                        Code::ElementStale,
                        message,
                        "Act again if that is still what you want.",
                    ));
                }
                // What is named exactly may be about to arrive.
                Ok(_)
                    if self.aim.tier.is_some_and(Tier::is_loose)
                        && self.rig.acted_at.elapsed() < LONGEST_PAUSE =>
                {
                    earlier = Some(std::mem::replace(&mut screen, self.look_soon().await?));
                    continue;
                }
                Ok(element) if !steady && !stayed(element, &screen, earlier.as_deref()) => {
                    not_interactable(format!("{} keeps moving", self.name(element)), "Wait for it to stop.")
                }
                Ok(element) => match element.reach {
                    Reach::Scroll { by, window } if nudges < MAX_NUDGES => {
                        nudges += 1;
                        screen = self.nudge(&screen, by, window).await?;
                        continue;
                    }
                    _ => match self.obstacle(element) {
                        Some(fault) => fault,
                        None => {
                            self.aim.subject = Some((element.clone(), screen.clone()));
                            return Ok((element.clone(), screen));
                        }
                    },
                },
            };
            // A screen on the move gets time to show what it is becoming.
            let grace = if steady { Duration::ZERO } else { LONGEST_PAUSE * 2 };
            let hopeless = steady && matches!(obstacle.code, Code::ElementStale | Code::ElementAmbiguous);
            if hopeless || Instant::now() >= deadline + grace {
                return Err(obstacle);
            }
            earlier = Some(std::mem::replace(&mut screen, self.look_soon().await?));
        }
    }

    /// Resolves an element, a point, or with no target the middle of the screen.
    pub(crate) async fn spot(&mut self, target: Option<&Target>) -> Result<Spot, Fault> {
        let screen = self.current().await?;
        self.shared.admit(&screen)?;
        let point = match target.map(|target| (target, target.point_on(&screen))) {
            None => screen.bounds().centre(),
            Some((_, Some(point))) => point,
            Some((target, None)) => {
                let (element, screen) = self.usable(target, |element| element.role.is_control()).await?;
                return Ok(Spot { point: touch_point(&element)?, element: Some(element), screen });
            }
        };
        let bounds = screen.bounds();
        if !bounds.contains(point) {
            return Err(Fault::invalid(format!(
                "the screen is {:.0} by {:.0} points",
                bounds.width, bounds.height
            )));
        }
        if screen.visible().any(|element| element.reach == Reach::ByName) {
            return Err(not_interactable(
                "a system prompt covers the screen".into(),
                "Answer the alert first.",
            ));
        }
        Ok(Spot { screen, element: None, point })
    }

    /// Finds the target on one screen, and notes how.
    pub(crate) fn locate<'s>(
        &mut self,
        screen: &'s Screen,
        target: &Target,
        prefer: Prefer,
    ) -> Result<&'s Element, Fault> {
        let (element, tier) = self.find(screen, target, prefer)?;
        self.aim.tier = tier;
        Ok(element)
    }

    pub(crate) fn find<'s>(
        &self,
        screen: &'s Screen,
        target: &Target,
        prefer: Prefer,
    ) -> Result<(&'s Element, Option<Tier>), Fault> {
        require_readable(screen)?;
        let unranked = |found: Option<&'s Element>| {
            found.map(|element| (element, None)).ok_or(Miss::NotFound { candidates: Vec::new() })
        };
        let ranked = |target| match ios_screen::locate(screen, &self.rig.sight.refs, &target, prefer)? {
            // A guess is never good enough for a control that sends, pays or deletes.
            Located { element, tier }
                if tier.is_loose() && self.shared.gate.is_risky(&Intent::Press(element), screen) =>
            {
                Err(Miss::NotFound { candidates: vec![element.clone()] })
            }
            Located { element, tier } => Ok((element, Some(tier))),
        };
        let found = match target {
            Target::Ref(reference) => ranked(ios_screen::Target::Ref(*reference)),
            Target::Text { text, role } => {
                ranked(ios_screen::Target::Text { text: text.clone(), role: *role })
            }
            Target::Selector(selector) => unranked(selector.select(screen).first().copied()),
            Target::Point(_) | Target::Fraction(_) => unranked(target.visible_on(screen).first().copied()),
        };
        found.map_err(|miss| self.explain(miss, target, screen))
    }

    fn explain(&self, miss: Miss, target: &Target, screen: &Screen) -> Fault {
        let list = |candidates: &[Element]| {
            let lines: Vec<_> =
                candidates.iter().take(MAX_CANDIDATES).map(|element| self.line(element)).collect();
            lines.join("; ")
        };
        match miss {
            Miss::Ambiguous { candidates } => Fault::new(
                Code::ElementAmbiguous,
                format!("{} elements match {target}", candidates.len()),
                format!("Name one by its ref: {}", list(&candidates)),
            ),
            Miss::Stale { was } => {
                let was =
                    was.map(|name| format!(" ({})", self.shared.voice.quote(&name))).unwrap_or_default();
                let message = format!("{target}{was} is not on the screen now");
                Fault::new(Code::ElementStale, message, "Use a ref from the screen below.")
            }
            Miss::NotFound { candidates } => {
                let can_scroll = screen
                    .scroll_area(None)
                    .is_some_and(|it| it.more_above || it.more_below || it.more_left || it.more_right);
                let hint = match (candidates.is_empty(), screen.dialog()) {
                    (false, _) => format!("Nearest: {}", list(&candidates)),
                    (true, Some(_)) => "A dialog is in front: answer it first.".to_owned(),
                    (true, None) if can_scroll => {
                        "Scroll until it shows, or use a ref from the screen below.".to_owned()
                    }
                    (true, None) => "Use a ref from the screen below.".to_owned(),
                };
                Fault::new(Code::ElementNotFound, format!("nothing matches {target}"), hint)
            }
        }
    }

    /// Whether a ref's control says something other than what the caller was told, as Start becomes Stop.
    fn was_renamed(&self, target: &Target, element: &Element) -> bool {
        let words = |element: &Element| element.label.replace(|c: char| c.is_numeric(), "");
        let told = self.rig.sight.shown.as_ref().and_then(|shown| shown.get(element.reference));
        matches!(target, Target::Ref(_))
            && element.role == Role::Button
            && told.is_some_and(|told| words(told) != words(element))
    }

    fn obstacle(&self, element: &Element) -> Option<Fault> {
        let (state, hint) = match &element.reach {
            Reach::Covered { by } => (format!("is covered by {by}"), "Dismiss what covers it first."),
            Reach::Scroll { .. } => {
                ("could not be scrolled into view".into(), "Dismiss the keyboard, or scroll.")
            }
            _ if !element.enabled => {
                ("is disabled".into(), "Something on the screen must be filled in or chosen first.")
            }
            _ => return None,
        };
        Some(not_interactable(format!("{} {state}", self.name(element)), hint))
    }

    /// How a reply names the step's element: by ref, and by label too where the match was loose.
    pub(crate) fn aimed(&self, element: &Element) -> String {
        match self.aim.tier {
            None | Some(Tier::Exact) => element.reference.to_string(),
            Some(tier) if tier.is_loose() => format!("{} ({tier})", self.name(element)),
            Some(tier) => format!("{} ({tier})", element.reference),
        }
    }
}

/// Whether the element is where it was at the read before, though other things have moved.
fn stayed(element: &Element, screen: &Screen, earlier: Option<&Screen>) -> bool {
    let was = earlier.and_then(|earlier| earlier.get(element.reference));
    !screen.is_mid_transition() && was.is_some_and(|was| was.rect == element.rect)
}
