//! Giving a field the keyboard, and knowing that it has it: keys go to whatever is focused.

use std::sync::Arc;
use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Point, Rect, Role, Screen};
use ios_wda::RemoteElement;

use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::phases::Phase;
use crate::pipeline::Run;
use crate::resolve::{control_for, not_interactable, touch_point};
use crate::settle::{BRIEF, Watch};
use crate::{Code, Target};

const FOCUS_WITHIN: Duration = Duration::from_millis(1200);
/// Keeps a tap at a field's end off its clear button.
const TRAILING_INSET: f64 = 44.0;

/// Where keys will go.
pub(super) struct Focus {
    /// The latest screen, which may predate the keyboard.
    pub screen: Arc<Screen>,
    /// The field, unless the app hides it.
    pub field: Option<Element>,
    /// WebDriverAgent's handle on it, if it reports one.
    pub handle: Option<RemoteElement>,
}

/// Whether two rects are one field's, which may have grown or made room for a button.
pub(super) fn same_field(a: Rect, b: Rect) -> bool {
    a.intersection(b).is_some_and(|shared| shared.area() * 2.0 >= a.area().max(b.area()))
}

impl Run<'_> {
    /// Focuses the target, or with none finds what has focus.
    pub(super) async fn focus(&mut self, target: Option<&Target>) -> Result<Focus, Fault> {
        let Some(target) = target else { return self.existing_focus().await };
        let (element, screen) = self.usable(target, |element| element.role.takes_text()).await?;
        self.focus_on(element, screen).await
    }

    pub(super) async fn focus_on(&mut self, element: Element, screen: Arc<Screen>) -> Result<Focus, Fault> {
        let element = match control_for(&element, &screen, |field| field.role.takes_text()) {
            Some(field) => field.clone(),
            // What an app draws itself may be a field for all that the tree says.
            None if element.role == Role::Other => element,
            None => {
                let message = format!("{} is a {}, which takes no text", self.name(&element), element.role);
                let field = screen.visible().find(|field| field.role.takes_text());
                let hint = field.map_or("Tap it first, if it opens a field.".into(), |field| {
                    format!("Name a field, such as {}.", self.name(field))
                });
                return Err(not_interactable(message, &hint));
            }
        };
        let holds_focus =
            |handle: &RemoteElement| element.role.takes_text() && same_field(handle.rect, element.rect);
        let mut handle =
            if screen.keyboard().is_some() { self.focused().await?.filter(holds_focus) } else { None };
        if handle.is_none() {
            let permit = self.authorise(&Intent::Press(&element), &screen).await?;
            self.perform(&permit, Gesture::tap(caret_point(&element, &screen)?)).await?;
            self.stopwatch.enter(Phase::Verify);
            handle = self.focused().await?.filter(holds_focus);
        }
        match handle {
            Some(_) => Ok(Focus { screen, field: Some(element), handle }),
            None => self.focus_after_moving(&element, &screen).await,
        }
    }

    /// The tap moved the field, opened another page, or did nothing.
    async fn focus_after_moving(&mut self, tapped: &Element, before: &Screen) -> Result<Focus, Fault> {
        let has_keyboard =
            |now: &Screen| now.keyboard().is_some() && now.layout_hash() != before.layout_hash();
        let screen = self.settle(Watch::until(&has_keyboard, BRIEF).with_patience(FOCUS_WITHIN)).await?;
        self.shared.admit(&screen)?;
        let mut focus = self.focus_in(screen.clone()).await?;
        let wanted =
            screen.get(tapped.reference).filter(|field| field.role.takes_text() && field.is_visible());
        let had_keyboard = before.keyboard().is_some();
        let took = match (wanted, &focus.field) {
            (Some(wanted), Some(field)) => wanted.reference == field.reference,
            // Nothing reports focus, as with an app's own number pad. With no keyboard before, no other field has it.
            (Some(_), None) => !had_keyboard && focus.handle.is_none(),
            // A wrapper was tapped: focus must be new, or inside it.
            (None, Some(field)) => {
                !had_keyboard || tapped.rect.contains(field.rect.centre()) || !screen.same_page(before)
            }
            (None, None) => !had_keyboard && screen.keyboard().is_some(),
        };
        if !took {
            let message = format!(
                "{} was tapped but did not take the keyboard, so nothing was typed",
                self.name(tapped)
            );
            return Err(not_interactable(message, "Name the field itself."));
        }
        focus.field = focus.field.or(wanted.cloned());
        Ok(focus)
    }

    pub(super) async fn existing_focus(&mut self) -> Result<Focus, Fault> {
        let screen = self.current().await?;
        self.shared.admit(&screen)?;
        let focus = self.focus_in(screen).await?;
        if focus.handle.is_none() && focus.screen.keyboard().is_none() {
            return Err(Fault::new(
                Code::ElementNotFound,
                "no field has the keyboard",
                "Name the field, or tap it first.",
            ));
        }
        // On iOS a return key also answers an alert.
        if focus.screen.dialog().is_some() && focus.field.is_none() {
            return Err(not_interactable("a dialog covers the focused field".into(), "Answer it first."));
        }
        if self.aim.subject.is_none() {
            self.aim.subject = focus.field.clone().map(|field| (field, focus.screen.clone()));
        }
        Ok(focus)
    }

    async fn focus_in(&mut self, screen: Arc<Screen>) -> Result<Focus, Fault> {
        let handle = self.focused().await?;
        let is_it = |field: &&Element| {
            field.role.takes_text() && handle.as_ref().is_some_and(|h| same_field(h.rect, field.rect))
        };
        Ok(Focus { field: screen.elements().iter().find(is_it).cloned(), screen, handle })
    }

    pub(crate) async fn focused(&self) -> Result<Option<RemoteElement>, Fault> {
        let link = &self.rig.link;
        link.ask(|| link.wda.focused()).await
    }
}

/// Where to tap so that the caret lands after what the field holds.
fn caret_point(field: &Element, screen: &Screen) -> Result<Point, Fault> {
    let centre = touch_point(field)?;
    let last_line = if field.role == Role::TextView { field.rect.bottom() - 10.0 } else { centre.y };
    let x = (field.rect.right() - TRAILING_INSET).max(centre.x);
    let clear = |point: &Point| {
        screen.element_at(*point).is_some_and(|there| there.reference == field.reference)
            && screen.keyboard().is_none_or(|keyboard| !keyboard.rect.contains(*point))
    };
    let ends = [Point::new(x, last_line), Point::new(x, centre.y)];
    Ok(ends.into_iter().filter(|_| field.value.is_some()).find(clear).unwrap_or(centre))
}
