//! Typing, read back from the field.

use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Role, Screen, hash, typed};
use secrecy::{ExposeSecret, SecretString};

use super::editing::{backspace, clear, mismatch};
use super::focus::{Focus, existing_focus, focus};
use super::keys::{KEYS_PER_SECOND, press_key};
use super::target::{counterpart, same_control};
use crate::api::{Code, Done, Effect, Fault, Note, Text, Typing, Verb};
use crate::executor::{Executor, Gesture, Watch};
use crate::reader::Keys;
use crate::wait::{BRIEF_QUIET, QUIET};

/// The pace of the one second try, for fields that drop keys.
const CAREFUL_KEYS_PER_SECOND: u32 = 10;

/// What became of some keys.
enum Echo {
    Right,
    /// The field holds something else.
    Wrong(Box<Element>),
    /// There is no field to read, for this reason.
    Unread(&'static str),
}

pub async fn type_text(executor: &mut Executor<'_>, typing: &Typing) -> Result<Done, Fault> {
    let text = text_of(executor, &typing.text).await?;
    let focus = focus(executor, typing.target.as_ref()).await?;
    type_at(executor, focus, &text, typing).await
}

pub async fn text_of(executor: &Executor<'_>, text: &Text) -> Result<SecretString, Fault> {
    let text = match text {
        Text::Plain(text) => SecretString::from(text.replace("\r\n", "\n").replace('\r', "\n")),
        Text::Secret(name) => executor.redaction().secret(name).await?,
    };
    if text.expose_secret().chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
        return Err(Fault::invalid("the text holds a control character; keys are pressed with press_button"));
    }
    Ok(text)
}

/// Types into the field that has the keyboard. A request that stopped at a return key goes on from that key.
pub async fn type_at(
    executor: &mut Executor<'_>,
    mut focus: Focus,
    text: &SecretString,
    typing: &Typing,
) -> Result<Done, Fault> {
    executor.expect_keys(Some(keys_for(&focus, text, typing)?));
    let text = text.expose_secret();
    let stopped = executor.stopped_typing().take();
    let resume_at = stopped.filter(|(state, _)| Some(*state) == typing_state(executor, text, typing, &focus));
    let mut done = Done::new(if text.is_empty() && typing.clear_first { Verb::Clear } else { Verb::Type });
    done.subject = focus.field.clone();
    if typing.clear_first && resume_at.is_none() {
        focus = clear(executor, focus).await?;
    }
    let mut lines = lines_of(executor, &mut focus, text).await?;
    lines.extend(typing.submit.then_some(""));

    for (index, line) in lines.iter().enumerate().skip(resume_at.map_or(0, |(_, line)| line)) {
        if index > 0 {
            if line.is_empty() {
                // The fields of the page that return leads to took none of this text.
                executor.expect_keys(None);
            }
            if let Err(fault) = press_key(executor, "\n").await {
                *executor.stopped_typing() =
                    typing_state(executor, text, typing, &focus).map(|state| (state, index));
                return Err(fault.after("the text was typed; "));
            }
        }
        if line.is_empty() {
            continue;
        }
        if index > 0 {
            focus = existing_focus(executor).await?;
        }
        let quiet = if index + 1 == lines.len() { QUIET } else { BRIEF_QUIET };
        done.notes.extend(enter(executor, &focus, line, quiet).await?);
    }
    if lines.len() > 1 {
        let did_nothing = lines.last() == Some(&"") && !executor.last_gesture_showed();
        return Ok(if did_nothing { done.effect(Effect::NoChange) } else { done }.note(Note::PressedReturn));
    }
    let after = executor.current();
    done.is_read_back = done.notes.is_empty();
    done.value = after
        .as_ref()
        .zip(focus.field)
        .and_then(|(screen, field)| screen.get(field.reference)?.value.clone());
    // Text that was read back is as it should be, even if the field held the same before.
    let is_as_before =
        executor.before().zip(after).is_some_and(|(a, b)| a.content_hash() == b.content_hash());
    Ok(if is_as_before { done.effect(Effect::AlreadySo) } else { done })
}

/// What the reader should expect, if this field can take the text.
fn keys_for(focus: &Focus, text: &SecretString, typing: &Typing) -> Result<Keys, Fault> {
    if text.expose_secret().contains('\t') && !is_document(focus) {
        return Err(Fault::invalid("a tab would move to another field; type into each field by name"));
    }
    match &typing.text {
        Text::Plain(text) => Ok(Keys::Plain(text.chars().count())),
        Text::Secret(name) if focus.field.is_some() => {
            Ok(Keys::Secret { name: name.clone(), value: text.clone() })
        }
        Text::Secret(_) => {
            Err(Fault::new(Code::ElementNotFound, "the focused field is not in the tree", "Name the field."))
        }
    }
}

fn is_document(focus: &Focus) -> bool {
    focus.field.as_ref().is_some_and(|field| field.role == Role::TextView)
}

/// In a document a newline is text. Elsewhere it is the return key, which is judged with the draft on screen.
async fn lines_of<'t>(
    executor: &mut Executor<'_>,
    focus: &mut Focus,
    text: &'t str,
) -> Result<Vec<&'t str>, Fault> {
    if is_document(focus) && text.contains('\n') {
        *focus = existing_focus(executor).await?;
        if !executor.is_risky(Intent::Type { field: focus.field.as_ref(), text }) {
            return Ok(vec![text]);
        }
    }
    Ok(text.split('\n').collect())
}

/// A hash of the request, its field, and what that holds now.
fn typing_state(executor: &Executor, text: &str, typing: &Typing, focus: &Focus) -> Option<u64> {
    let field = executor.reader().last()?.screen.get(focus.field.as_ref()?.reference)?;
    Some(hash((text, typing.submit, field.reference, executor.true_value(field))))
}

/// Types one line and reads it back, mending it once. Gives a note if it could not be read back.
async fn enter(
    executor: &mut Executor<'_>,
    focus: &Focus,
    text: &str,
    quiet: Duration,
) -> Result<Option<Note>, Fault> {
    let before = held_by(executor, focus);
    let mut echo = send_keys(executor, focus, text, KEYS_PER_SECOND, quiet).await?;
    if let Echo::Wrong(field) = &echo
        && only_dropped_keys(executor, focus, field, &before, text)
        && let Some(focus) = take_back(executor, field, &before).await?
    {
        echo = send_keys(executor, &focus, text, CAREFUL_KEYS_PER_SECOND, quiet).await?;
    }
    match echo {
        Echo::Right => Ok(None),
        Echo::Unread(why) => Ok(Some(Note::NotReadBack(why))),
        Echo::Wrong(field) => {
            Err(mismatch(executor, &field, &format!("the {} characters typed", text.chars().count())))
        }
    }
}

fn held_by(executor: &Executor, focus: &Focus) -> String {
    focus.field.as_ref().map(|field| executor.true_value(field)).unwrap_or_default()
}

async fn send_keys(
    executor: &mut Executor<'_>,
    focus: &Focus,
    text: &str,
    per_second: u32,
    quiet: Duration,
) -> Result<Echo, Fault> {
    let (Focus { screen, field, .. }, before) = (focus, held_by(executor, focus));
    let keys = Gesture::keys(field.as_ref(), text, per_second);
    let Some(field) = field else {
        if executor.perform(keys, Watch::ANYTHING).await?.content_hash() == screen.content_hash() {
            return Err(Fault::new(
                Code::TextMismatch,
                "nothing on the screen took the text",
                "Name the field.",
            ));
        }
        return Ok(Echo::Unread("the field is not in the tree"));
    };
    let echoed = |now: &Screen| counterpart(now, field).is_some_and(|now| now.value != field.value);
    let after = executor.perform(keys, Watch::until(&echoed, quiet)).await?;
    match same_control(&after, screen, field) {
        Some(now) if now.value.is_none() && now.placeholder.as_deref() == Some(text) => {
            Ok(Echo::Unread("an empty field would show the same"))
        }
        Some(now) if took(executor, &after, now, &before, text) => Ok(Echo::Right),
        Some(now) => Ok(Echo::Wrong(Box::new(now.clone()))),
        // A code field submits itself on its last digit.
        None if !after.same_page(screen) && after.dialog().is_none() => Ok(Echo::Unread("the page moved on")),
        None => Err(Fault::unknown_outcome("the keys were sent, but the field is no longer there to read")),
    }
}

fn took(executor: &Executor, screen: &Screen, field: &Element, before: &str, text: &str) -> bool {
    let took = if field.role == Role::SecureField { typed::took_hidden } else { typed::took };
    // One-character boxes pass the keyboard along by themselves.
    let onwards = screen.visible().skip_while(|other| other.reference != field.reference);
    let held = onwards.filter(|other| other.role == field.role).map(|other| executor.true_value(other));
    took(before, text, &executor.true_value(field))
        || took(before, text, &held.take_while(|held| held.chars().count() == 1).collect::<String>())
}

/// Whether typing again is harmless. A field that has emptied, or a page that has gained something, may
/// already have used the text: a code spends a try, and a tag is added.
fn only_dropped_keys(executor: &Executor, focus: &Focus, field: &Element, before: &str, text: &str) -> bool {
    let now = executor.true_value(field);
    let added = now.strip_prefix(before).unwrap_or(&now);
    let is_remnant =
        if field.role == Role::SecureField { !added.is_empty() } else { typed::lost_keys(text, added) };
    // Focus brings buttons and a keyboard of its own.
    let is_new = |screen: &Screen, element: &Element| {
        focus.screen.get(element.reference).is_none()
            && element.reference != field.reference
            && screen.keyboard().is_none_or(|keyboard| element.rect.centre().y < keyboard.rect.y)
    };
    let gained = executor.current().is_none_or(|screen| {
        screen.visible().any(|element| element.role != Role::Button && is_new(&screen, element))
    });
    is_remnant && !gained && !executor.reply_was_lost()
}

/// Removes what a failed try left, if that can be done without touching what was there before.
async fn take_back(
    executor: &mut Executor<'_>,
    field: &Element,
    before: &str,
) -> Result<Option<Focus>, Fault> {
    let Ok(focus) = existing_focus(executor).await else { return Ok(None) };
    if focus.field.as_ref().is_none_or(|focused| focused.reference != field.reference) {
        return Ok(None);
    }
    if before.is_empty() {
        return clear(executor, focus).await.map(Some);
    }
    match executor.true_value(field).strip_prefix(before) {
        Some(added) if field.role != Role::SecureField => {
            backspace(executor, focus, added.chars().count()).await.map(Some)
        }
        _ => Ok(None),
    }
}
