//! What a screen shows of keys that were sent: in their field, or in its stead.

use std::collections::HashSet;

use ios_screen::{Element, Role, Screen, is_masked, only, typed};

use super::focus::Focus;
use super::target::{counterpart, same_control};
use crate::api::{Code, Fault};
use crate::executor::Executor;
use crate::report::wording::page_name;

/// What became of some keys.
pub enum Echo {
    Right,
    /// The field holds something else.
    Wrong(Box<Element>),
    /// They cannot be read back, for this reason.
    Unread(&'static str),
}

/// Judges the screen that `text` led to. `held` is what the field truly held before it.
pub fn read_back(
    executor: &Executor,
    Focus { screen, field, .. }: &Focus,
    held: &str,
    text: &str,
    after: &Screen,
) -> Result<Echo, Fault> {
    require_same_app(executor, screen, after)?;
    let Some(was) = field else {
        let shown = shown_instead(executor, screen, after, text, |_| true)?;
        return Ok(shown.unwrap_or(Echo::Unread("the field is not in the tree")));
    };
    let Some(field) = field_on(after, screen, was) else { return field_gone(screen, after) };
    let now = executor.true_value(field);
    let is_hidden = is_password(field, &now) && !typed::is_dots(text);
    let took = if is_hidden { typed::took_hidden } else { typed::took };
    if field.is_cut() || was.is_cut() {
        return Ok(Echo::Unread("the device gives only the start of a long text"));
    }
    if field.value.is_none() && field.placeholder.as_deref() == Some(text) {
        return Ok(Echo::Unread("an empty field would show the same"));
    }
    if took(held, text, &now) && (is_hidden || !typed::was_completed(&format!("{held}{text}"), &now)) {
        let is_as_before = is_hidden && now == held;
        return Ok(if is_as_before { Echo::Unread("it shows as many dots as before") } else { Echo::Right });
    }
    let is_over_it = |other: &Element| other.rect.intersection(field.rect).is_some();
    let is_unchanged = now.trim() == held.trim();
    let shown = if is_unchanged { shown_instead(executor, screen, after, text, is_over_it)? } else { None };
    Ok(shown.unwrap_or_else(|| Echo::Wrong(Box::new(field.clone()))))
}

/// Flutter and web pages also show dots in an ordinary field.
pub fn is_password(field: &Element, value: &str) -> bool {
    field.role == Role::SecureField || typed::is_dots(value)
}

/// The field after keys, which may have made it a password field or an ordinary one again, renamed it and moved it.
pub fn field_on<'s>(after: &'s Screen, before: &Screen, field: &Element) -> Option<&'s Element> {
    let is_filled = |it: &&Element| it.role.takes_text() && it.value.is_some();
    let new_fields = after.visible().filter(is_filled).filter(|it| before.get(it.reference).is_none());
    match same_control(after, before, field) {
        None if after.same_page(before) => turned(after, field).or(only(new_fields)),
        found => found,
    }
}

/// Whether a draft shows a field saying something new, or no longer has it as it was.
pub fn has_changed(draft: &Screen, field: &Element) -> bool {
    let now = turned(draft, field).or_else(|| counterpart(draft, field));
    now.is_none_or(|now| !now.texts().eq(field.texts()))
}

/// The same field under the other of those two roles.
fn turned<'s>(screen: &'s Screen, field: &Element) -> Option<&'s Element> {
    let role = if field.role == Role::SecureField { Role::Field } else { Role::SecureField };
    let is_it = |other: &&Element| {
        let is_named_so = !field.name().is_empty() && other.name() == field.name();
        other.role == role && (is_named_so || (other.id == field.id && other.rect == field.rect))
    };
    screen.elements().iter().find(is_it)
}

pub fn field_gone(before: &Screen, after: &Screen) -> Result<Echo, Fault> {
    // A code field submits itself on its last digit.
    if !after.same_page(before) && after.dialog().is_none() {
        return Ok(Echo::Unread("the page moved on"));
    }
    Err(Fault::unknown_outcome("the keys were sent, but the field is no longer there to read"))
}

/// Keys go to whichever app is in front. A system prompt is not another app.
pub fn require_same_app(executor: &Executor, before: &Screen, after: &Screen) -> Result<(), Fault> {
    if after.bundle_id() == before.bundle_id() || (after.is_springboard() && after.dialog().is_some()) {
        return Ok(());
    }
    let app = Some(after.app_name()).filter(|name| !name.is_empty()).or(page_name(after));
    let app = executor.redaction().quote(app.or(after.bundle_id()).unwrap_or_default());
    let message = format!("{app} came to the front as the keys were sent, so the field may not have them");
    Err(Fault::new(Code::OutcomeUnknown, message, "Go back to the app, and look at the field before typing."))
}

/// Looks for the text in what has changed on the page: a label, a code's boxes, or a tag.
fn shown_instead(
    executor: &Executor,
    before: &Screen,
    after: &Screen,
    text: &str,
    may_be_it: impl Fn(&Element) -> bool,
) -> Result<Option<Echo>, Fault> {
    let (mut changes, mut spelled, mut is_tag) = (Vec::new(), String::new(), false);
    for element in after.visible().filter(|element| !after.is_keyboard_accessory(element)) {
        let earlier = same_control(before, after, element);
        let was = earlier.map(says).unwrap_or_default();
        match says(element) {
            now if now == was => {}
            now if now.chars().count() == 1 && element.role != Role::Button => spelled += now,
            now if may_be_it(element) => changes.push((was, now)),
            now => is_tag |= now == text,
        }
    }
    changes.push(("", &spelled));
    let took = |&(was, now): &(&str, &str)| match typed::is_dots(now) {
        true => typed::took_hidden(if typed::is_dots(was) { was } else { "" }, text, now),
        false => typed::took(was, text, now) || (!typed::took("", text, was) && typed::took("", text, now)),
    };
    if changes.iter().any(took) {
        return Ok(Some(Echo::Right));
    }
    if is_tag || changes.iter().any(|(_, now)| is_masked(now)) {
        return Ok(Some(Echo::Unread("the page shows it, and no field does")));
    }
    // A short remnant could as well be a counter.
    let is_remnant = |added: &str| added.len() * 2 > text.len() && typed::lost_keys(text, added);
    match changes.iter().find(|(was, now)| is_remnant(now.strip_prefix(was).unwrap_or(now))) {
        Some((_, now)) => {
            let message =
                format!("the page shows {}, which lacks some keys", executor.redaction().quote(now));
            Err(Fault::new(Code::TextMismatch, message, "Look at what the app took before typing any more."))
        }
        None => Ok(None),
    }
}

fn says(element: &Element) -> &str {
    let value = element.value.as_ref().filter(|value| !value.trim().is_empty());
    value.or(element.details.last()).unwrap_or(&element.label)
}

/// Fails if the key that ended the field's last word had the keyboard change that word.
pub fn require_uncorrected(executor: &Executor, Focus { screen, field, .. }: &Focus) -> Result<(), Fault> {
    let (Some(field), Some(after)) = (field, executor.current()) else { return Ok(()) };
    let held = field.value.as_deref().unwrap_or_default();
    let corrected = match field_on(&after, screen, field).and_then(|field| field.value.as_deref()) {
        Some(now) => Some(now).filter(|now| typed::was_corrected(held, now)),
        // What was sent may show as a message, or be quoted above its results.
        None => {
            let known: HashSet<_> = screen.visible().map(says).collect();
            let new = after.visible().map(says).filter(|text| !known.contains(text) || *text == held);
            let new: Vec<_> =
                new.flat_map(|text| text.split([',', ':', '"', '“', '”']).chain([text])).collect();
            let is_intact = new.iter().any(|text| typed::took("", held, text));
            new.into_iter().find(|text| !is_intact && typed::is_corrected_copy(held, text))
        }
    };
    let Some(corrected) = corrected else { return Ok(()) };
    let ending = |text: &str| {
        let text = executor.redaction().seal(text);
        executor.redaction().quote(&text[text.rmatch_indices(' ').nth(3).map_or(0, |(at, _)| at + 1)..])
    };
    let message = format!("the key was pressed, and {} became {}", ending(held), ending(corrected));
    let hint = "The keyboard corrected the last word, and the app may have used that: look before repeating it. \
        Auto-Correction is in Settings > General > Keyboard.";
    Err(Fault::new(Code::TextMismatch, message, hint))
}
