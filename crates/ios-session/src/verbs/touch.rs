//! Taps, swipes, drags and pinches.

use std::sync::Arc;
use std::time::Duration;

use ios_policy::{Intent, Permit};
use ios_screen::{Element, Point, Reach, Rect, Role, Screen};
use ios_wda::Stroke;

use super::focus::same_field;
use super::scroll::{SLOW_TAIL, path_across, safe_area};
use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::resolve::{Spot, counterpart, not_interactable, touch_point};
use crate::settle::{BRIEF, IN_PLACE, Watch};
use crate::{Code, Direction, Effect, TapStyle, Target};

const FLICK: Duration = Duration::from_millis(150);
/// The share of an element or the screen that a swipe crosses: enough to turn a page or reveal a row's
/// actions, and short of the half that would run the first of them.
const SWIPE_SPAN: f64 = 0.42;
/// A swipe shorter than this would be taken for a tap.
const SHORTEST_SWIPE: f64 = 120.0;
/// Long enough for a row or an icon to lift.
const PICK_UP: Duration = Duration::from_millis(700);
const PINCH: Duration = Duration::from_millis(400);
/// Fingers closer than twice this are not told apart.
const PINCH_RADIUS: f64 = 15.0;

impl Run<'_> {
    pub(super) async fn tap(&mut self, target: &Target, style: TapStyle) -> Result<Done, Fault> {
        let verb = match style {
            TapStyle::Single => "tapped",
            TapStyle::Double => "double-tapped",
            TapStyle::Long(_) => "long-pressed",
        };
        if matches!(target, Target::Point(_) | Target::Fraction(_)) {
            let Spot { screen, point, .. } = self.spot(Some(target)).await?;
            self.aim.subject = screen.element_at(point).map(|element| (element.clone(), screen.clone()));
            let permit = self.authorise_press(&Intent::PressAt(point), &screen, style).await?;
            self.perform(&permit, touch(point, style)).await?;
            self.settle(Watch::ANYTHING).await?;
            return Ok(Done::new(format!("{verb} {}", Target::Point(point))));
        }
        let (element, screen) = self.usable(target, |element| element.role.is_control()).await?;
        let summary = format!("{verb} {}", self.aimed(&element));
        if element.role.takes_text() && style == TapStyle::Single {
            return self.tap_field(&element, &screen, summary).await;
        }
        self.press_element(&element, &screen, style).await?;
        Ok(Done::new(summary))
    }

    /// Focus is not in the tree, so moving it from one field to another would look like no change.
    async fn tap_field(
        &mut self,
        field: &Element,
        screen: &Arc<Screen>,
        summary: String,
    ) -> Result<Done, Fault> {
        let permit = self.authorise(&Intent::Press(field), screen).await?;
        self.perform(&permit, Gesture::tap(touch_point(field)?)).await?;
        if !self.focused().await?.is_some_and(|handle| same_field(handle.rect, field.rect)) {
            return self.settle(Watch::ANYTHING).await.map(|_| Done::new(summary));
        }
        let patience = if screen.keyboard().is_some() { Duration::ZERO } else { IN_PLACE };
        self.settle(Watch::ANYTHING.with_patience(patience)).await?;
        Ok(Done::with(Effect::Changed, summary + "; it has the keyboard"))
    }

    async fn authorise_press(
        &mut self,
        press: &Intent<'_>,
        screen: &Arc<Screen>,
        style: TapStyle,
    ) -> Result<Permit, Fault> {
        if style == TapStyle::Double && self.would_ask(press, screen) {
            let message = "this control needs approval, which covers one press and not two";
            return Err(Fault::new(Code::ActionRejectedByPolicy, message, "Tap it once."));
        }
        self.authorise(press, screen).await
    }

    /// Presses a usable element, and gives the screen that follows.
    pub(super) async fn press_element(
        &mut self,
        element: &Element,
        screen: &Arc<Screen>,
        style: TapStyle,
    ) -> Result<Arc<Screen>, Fault> {
        let by_name = element.reach == Reach::ByName && style == TapStyle::Single;
        let gesture =
            if by_name { Gesture::AlertButton(&element.label) } else { touch(touch_point(element)?, style) };
        let permit = self.authorise_press(&Intent::Press(element), screen, style).await?;
        self.perform(&permit, gesture).await?;

        let flipped = |now: &Screen| counterpart(now, element).is_some_and(|now| now.value != element.value);
        let watch = match element.role {
            Role::Switch if style == TapStyle::Single => Watch::until(&flipped, BRIEF),
            // A prompt that was never in the tree leaves no trace in it.
            _ if by_name => Watch::ANYTHING.with_patience(IN_PLACE),
            _ => Watch::ANYTHING,
        };
        self.settle(watch).await
    }

    pub(super) async fn swipe(
        &mut self,
        direction: Direction,
        target: Option<&Target>,
    ) -> Result<Done, Fault> {
        let Spot { screen, element, point } = self.spot(target).await?;
        let safe = safe_area(&screen);
        let area = element.as_ref().and_then(|element| element.rect.intersection(safe)).unwrap_or(safe);
        let (mut from, mut to) = path_across(area, direction, SWIPE_SPAN);
        if element.is_none() || (to.x - from.x).abs() + (to.y - from.y).abs() < SHORTEST_SWIPE {
            let (start, end) = path_across(safe, direction, SWIPE_SPAN);
            from = if target.is_some() { point } else { start };
            to = clamp(Point::new(from.x + end.x - start.x, from.y + end.y - start.y), screen.bounds());
        }
        let swiped = element.as_ref().or_else(|| screen.element_at(from));
        let permit = self.authorise(&Intent::Swipe { element: swiped, from, to }, &screen).await?;
        self.perform(&permit, Gesture::stroke(Stroke::at(from).glide(to, FLICK))).await?;
        let on = element.map(|element| format!(" on {}", self.aimed(&element))).unwrap_or_default();
        self.settle_movement(&screen, format!("swiped {direction}{on}")).await
    }

    pub(super) async fn drag(
        &mut self,
        from: &Target,
        to: &Target,
        duration: Duration,
    ) -> Result<Done, Fault> {
        let Spot { screen, element, point: start } = self.spot(Some(from)).await?;
        // The end is found on the same screen: scrolling to it would move the start.
        let (onto, end) = match to.point_on(&screen) {
            Some(point) if screen.bounds().contains(point) => (None, point),
            Some(_) => return Err(Fault::invalid(format!("{to} is off the screen"))),
            None => match self.find(&screen, to, |_| false)?.0 {
                onto @ Element { reach: Reach::Touch(point), .. } => (Some(onto), *point),
                onto => {
                    let message = format!("{} is not in view", self.name(onto));
                    return Err(not_interactable(message, "Scroll until both ends of the drag show."));
                }
            },
        };
        let (intent, stroke) = match (&element, onto) {
            (Some(from), Some(to)) => (
                Intent::Drag { from, to },
                Stroke::at(start).hold(PICK_UP).glide(end, duration).hold(SLOW_TAIL),
            ),
            _ => {
                let element = element.as_ref().or_else(|| screen.element_at(start));
                (Intent::Swipe { element, from: start, to: end }, Stroke::at(start).glide(end, duration))
            }
        };
        // A finger that hardly moves presses what it is on.
        let presses = (end.x - start.x).hypot(end.y - start.y) < PINCH_RADIUS;
        let permit = self.authorise(&if presses { Intent::PressAt(start) } else { intent }, &screen).await?;
        self.perform(&permit, Gesture::stroke(stroke)).await?;
        self.settle_movement(&screen, format!("dragged {from} to {to}")).await
    }

    pub(super) async fn pinch(&mut self, scale: f64, target: Option<&Target>) -> Result<Done, Fault> {
        let Spot { screen, element, point } = self.spot(target).await?;
        let safe = safe_area(&screen);
        let centre = clamp(point, inset(safe, PINCH_RADIUS * 4.0));
        let room = (centre.x - safe.x).min(safe.right() - centre.x);
        let room = element.map_or(room, |element| room.min(element.rect.width / 2.0)).max(PINCH_RADIUS * 3.0);
        let narrow = (room / scale.max(1.0 / scale)).max(PINCH_RADIUS);
        let (start, end) = if scale > 1.0 { (narrow, room) } else { (room, narrow) };
        let finger = |side: f64| {
            let at = |radius: f64| Point::new(centre.x + side * radius, centre.y);
            Stroke::at(at(start)).glide(at(end), PINCH)
        };
        let permit = self.authorise(&Intent::Scroll, &screen).await?;
        self.perform(&permit, Gesture::Touch(vec![finger(-1.0), finger(1.0)])).await?;
        self.settle_movement(&screen, format!("pinched by {:.1}", end / start)).await
    }

    /// Settles a gesture whose effect may be only that things are elsewhere.
    async fn settle_movement(&mut self, before: &Screen, summary: String) -> Result<Done, Fault> {
        let after = self.settle(Watch::ANYTHING).await?;
        let only_moved =
            after.content_hash() == before.content_hash() && after.layout_hash() != before.layout_hash();
        Ok(if only_moved { Done::with(Effect::Changed, summary) } else { Done::new(summary) })
    }
}

fn touch(point: Point, style: TapStyle) -> Gesture<'static> {
    match style {
        TapStyle::Single => Gesture::tap(point),
        TapStyle::Double => Gesture::DoubleTap(point),
        TapStyle::Long(duration) => Gesture::stroke(Stroke::at(point).hold(duration)),
    }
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
