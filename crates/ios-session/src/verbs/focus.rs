//! Giving a field the keyboard, and knowing that it has it: keys go to whatever is focused.

use std::sync::Arc;

use ios_device::driver::RemoteElement;
use ios_screen::{Element, Point, Rect, Role, Screen, Target};

use super::boxes::boxes_like;
use super::target::{control_for, usable};
use crate::api::{Code, Fault};
use crate::executor::{Executor, Found, Gesture, Watch, touch_point};
use crate::wait::{BRIEF_QUIET, FOCUS_ARRIVES};

/// Keeps a tap at a field's end off its clear button.
const TRAILING_INSET: f64 = 44.0;
/// A button takes touches from this far outside its frame.
const BUTTON_SLOP: f64 = 10.0;

/// Where keys will go.
pub struct Focus {
    /// The latest screen, which may predate the keyboard.
    pub screen: Arc<Screen>,
    /// The field, unless the app hides it.
    pub field: Option<Element>,
    /// The driver's handle on it, if it reports one.
    pub handle: Option<RemoteElement>,
}

/// Whether two rects are one field's, which may have grown or made room for a button.
pub fn same_field(a: Rect, b: Rect) -> bool {
    a.intersection(b).is_some_and(|shared| shared.area() * 2.0 >= a.area().max(b.area()))
}

/// What has focus, or else the page's one field. A secret goes unasked only where a password or a code is wanted.
pub async fn implied_focus(executor: &mut Executor<'_>, is_secret: bool) -> Result<Focus, Fault> {
    let unfocused = match existing_focus(executor).await {
        Err(fault) if fault.code == Code::ElementNotFound => fault,
        focus => return focus,
    };
    let Some(screen) = executor.current() else { return Err(unfocused) };
    let fields: Vec<_> = screen.elements().iter().filter(|it| it.role.takes_text() && it.enabled).collect();
    let field = match fields[..] {
        [field] if !is_secret || field.role == Role::SecureField => field,
        [first, ..] if boxes_like(&screen, first).len() == fields.len() => first,
        _ => return Err(unfocused),
    };
    focus(executor, &Target::Ref(field.reference)).await
}

pub async fn focus(executor: &mut Executor<'_>, target: &Target) -> Result<Focus, Fault> {
    let Found { element, screen } = usable(executor, target, |element| element.role.takes_text()).await?;
    focus_on(executor, element, screen).await
}

pub async fn focus_on(
    executor: &mut Executor<'_>,
    element: Element,
    screen: Arc<Screen>,
) -> Result<Focus, Fault> {
    let element = match control_for(&element, &screen, |field| field.role.takes_text()) {
        Some(field) => field.clone(),
        // What an app draws itself may be a field for all that the tree says.
        None if element.role == Role::Other => element,
        None => {
            let message =
                format!("{} is a {}, which takes no text", executor.redaction().name(&element), element.role);
            let field = screen.visible().find(|field| field.role.takes_text());
            let hint = field.map_or("Tap it first, if it opens a field.".into(), |field| {
                format!("Name a field, such as {}.", executor.redaction().name(field))
            });
            return Err(Fault::not_interactable(message, &hint));
        }
    };
    let holds_focus =
        |handle: &RemoteElement| element.role.takes_text() && same_field(handle.rect, element.rect);
    let mut handle = if screen.keyboard().is_some() {
        executor.queries().focused().await?.filter(holds_focus)
    } else {
        None
    };
    if handle.is_none() {
        executor.send(Gesture::focus(&element, caret_point(&element, &screen)?)).await?;
        handle = executor.queries().focused().await?.filter(holds_focus);
    }
    match handle {
        Some(_) => Ok(Focus { screen, field: Some(element), handle }),
        None => focus_after_moving(executor, &element, &screen).await,
    }
}

/// The tap moved the field, opened another page, or did nothing.
async fn focus_after_moving(
    executor: &mut Executor<'_>,
    tapped: &Element,
    before: &Screen,
) -> Result<Focus, Fault> {
    let has_keyboard = |now: &Screen| now.keyboard().is_some() && now.layout_hash() != before.layout_hash();
    let screen =
        executor.settle(Watch::until(&has_keyboard, BRIEF_QUIET).with_patience(FOCUS_ARRIVES)).await?;
    executor.admit(&screen)?;
    let mut focus = focus_in(executor, screen.clone()).await?;
    let wanted = screen.get(tapped.reference).filter(|field| field.role.takes_text() && field.is_visible());
    let had_keyboard = before.keyboard().is_some();
    let took = match (wanted, &focus.field) {
        (Some(wanted), Some(field)) => wanted.reference == field.reference,
        // Nothing reports focus, as with an app's own number pad. With no keyboard before, no other field has it.
        (Some(_), None) => !had_keyboard && focus.handle.is_none(),
        // A wrapper was tapped: focus must be new, or inside it.
        (None, Some(field)) => {
            !had_keyboard || tapped.rect.contains(field.rect.centre()) || !screen.same_page(before)
        }
        // The input is hidden. No field of the tree may have kept the keyboard.
        (None, None) => screen.keyboard().is_some() && (!had_keyboard || focus.handle.is_none()),
    };
    if !took {
        let message = format!(
            "{} was tapped but did not take the keyboard, so nothing was typed",
            executor.redaction().name(tapped)
        );
        return Err(Fault::not_interactable(message, "Name the field itself."));
    }
    focus.field = focus.field.or(wanted.cloned());
    Ok(focus)
}

pub async fn existing_focus(executor: &mut Executor<'_>) -> Result<Focus, Fault> {
    let screen = executor.screen().await?;
    let focus = focus_in(executor, screen).await?;
    if focus.handle.is_none() && focus.screen.keyboard().is_none() {
        return Err(Fault::new(
            Code::ElementNotFound,
            "no field has the keyboard",
            "Name the field, or tap it first.",
        ));
    }
    // On iOS a return key also answers an alert.
    if focus.screen.dialog().is_some() && focus.field.is_none() {
        return Err(Fault::not_interactable("a dialog covers the focused field", "Answer it first."));
    }
    if let (Some(field), false) = (&focus.field, executor.has_subject()) {
        executor.set_subject(Found { element: field.clone(), screen: focus.screen.clone() }, None);
    }
    Ok(focus)
}

async fn focus_in(executor: &Executor<'_>, screen: Arc<Screen>) -> Result<Focus, Fault> {
    let handle = executor.queries().focused().await?;
    let is_it = |field: &&Element| {
        field.role.takes_text() && handle.as_ref().is_some_and(|h| same_field(h.rect, field.rect))
    };
    Ok(Focus { field: screen.elements().iter().find(is_it).cloned(), screen, handle })
}

/// Where to tap so that the caret lands after what the field holds.
fn caret_point(field: &Element, screen: &Screen) -> Result<Point, Fault> {
    let centre = touch_point(field)?;
    if field.value.is_none() {
        return Ok(centre);
    }
    let last_line = if field.role == Role::TextView { field.rect.bottom() - 10.0 } else { centre.y };
    // An app's own clear button may have no name, and so be no element.
    let is_at_the_end = |view: &Rect| view.x > centre.x && field.rect.contains(view.centre());
    let buttons = screen.nodes().map(|node| node.rect).filter(is_at_the_end).map(|view| view.x - BUTTON_SLOP);
    let x = buttons.fold(field.rect.right() - TRAILING_INSET, f64::min).max(centre.x);
    let clear = |point: &Point| {
        screen.element_at(*point).is_some_and(|there| there.reference == field.reference)
            && screen.keyboard().is_none_or(|keyboard| !keyboard.rect.contains(*point))
    };
    Ok([Point::new(x, last_line), Point::new(x, centre.y)].into_iter().find(clear).unwrap_or(centre))
}
