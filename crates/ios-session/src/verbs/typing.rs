//! Typing, read back from the field.

use ios_policy::{Intent, takes_password};
use ios_screen::{Role, hash, typed};
use secrecy::{ExposeSecret, SecretString};

use super::boxes::{boxes_like, fill};
use super::echo::{field_on, require_uncorrected};
use super::editing::clear;
use super::entry::enter;
use super::focus::{Focus, existing_focus, focus, implied_focus};
use super::keys::press_key;
use crate::api::{Code, Done, Effect, Fault, Note, Text, Typing, Verb};
use crate::executor::Executor;
use crate::reader::Keys;
use crate::wait::{BRIEF_QUIET, QUIET};

pub async fn type_text(executor: &mut Executor<'_>, typing: &Typing) -> Result<Done, Fault> {
    let text = text_of(executor, &typing.text).await?;
    let focus = match &typing.target {
        Some(target) => focus(executor, target).await?,
        None => implied_focus(executor, matches!(typing.text, Text::Secret(_))).await?,
    };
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
            match press_key(executor, "\n").await {
                Ok(Focus { screen, field, handle }) => {
                    // The device may not say which field has the focus, and it is the one just typed in.
                    let typed_in = || field_on(&screen, &focus.screen, focus.field.as_ref()?).cloned();
                    let field = field.or_else(typed_in);
                    require_uncorrected(executor, &Focus { screen, field, handle })?;
                }
                Err(fault) => {
                    *executor.stopped_typing() =
                        typing_state(executor, text, typing, &focus).map(|state| (state, index));
                    return Err(fault.after("the text was typed; "));
                }
            }
        }
        if line.is_empty() {
            continue;
        }
        if index > 0 {
            focus = existing_focus(executor).await?;
        }
        let is_password = focus.field.as_ref().is_some_and(|field| takes_password(field, line));
        if is_password && matches!(typing.text, Text::Plain(_)) {
            executor.redaction().note_password(line);
        }
        let quiet = if index + 1 == lines.len() { QUIET } else { BRIEF_QUIET };
        let unread = match &focus.field {
            Some(first) if is_box(&focus) => fill(executor, &focus.screen, first, line, quiet).await?,
            _ => enter(executor, &focus, line, quiet).await?,
        };
        done.notes.extend(unread.map(Note::NotReadBack));
        if let (Some(after), Some(field), false) = (executor.current(), &focus.field, is_box(&focus)) {
            let value = field_on(&after, &focus.screen, field).and_then(|field| field.value.clone());
            let held = field.value.as_deref().filter(|held| index == 0 && !typed::is_dots(held));
            if let Some((held, now)) = held.zip(value.as_deref())
                && typed::was_replaced(held, line, now)
            {
                done.notes.push(Note::Replaced(executor.redaction().seal(held)));
            }
            // Return may empty the field, so this is the last chance to say what was submitted.
            done.value = value.filter(|value| lines.len() == 1 || (value != line && !typed::is_dots(value)));
        }
    }
    let is_as_before =
        executor.before().zip(executor.current()).is_some_and(|(a, b)| a.content_hash() == b.content_hash());
    if lines.len() > 1 {
        let done = done.note(Note::PressedReturn);
        return Ok(match (lines.last() == Some(&"") && !executor.last_gesture_showed(), is_as_before) {
            (true, _) => done.effect(Effect::NoChange),
            // Return emptied the field, and whatever it added is out of view.
            (false, true) => done.effect(Effect::Changed),
            (false, false) => done,
        });
    }
    done.is_read_back = !done.notes.iter().any(|note| matches!(note, Note::NotReadBack(_)));
    Ok(match (is_as_before, done.is_read_back) {
        // Text that was read back is as it should be, even if the field held the same before.
        (true, true) => done.effect(Effect::AlreadySo),
        (true, false) => done.effect(Effect::Unseen),
        (false, _) => done,
    })
}

fn is_box(Focus { screen, field, .. }: &Focus) -> bool {
    field
        .as_ref()
        .is_some_and(|field| boxes_like(screen, field).iter().any(|it| it.reference == field.reference))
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
