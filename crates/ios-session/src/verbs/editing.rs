//! Clearing and erasing, each read back from the field.

use ios_screen::{Element, Screen};
use unicode_segmentation::UnicodeSegmentation;

use super::echo::{field_on, has_changed, require_same_app};
use super::focus::{Focus, existing_focus};
use super::keys::KEYS_PER_SECOND;
use crate::api::{Code, Done, Effect, Fault, Verb};
use crate::executor::{Executor, Gesture, Watch};
use crate::reader::Keys;
use crate::wait::{BRIEF_QUIET, QUIET};

const CLEAR_TRIES: usize = 3;

pub async fn erase(executor: &mut Executor<'_>, count: usize) -> Result<Done, Fault> {
    let focus = existing_focus(executor).await?;
    executor.expect_keys(Some(Keys::Plain(0)));
    let length = |executor: &Executor, field: &Element| executor.true_value(field).chars().count();
    let done = Done::new(Verb::Erase).value(count);
    let Some(held) =
        focus.field.as_ref().filter(|field| !field.is_cut()).map(|field| length(executor, field))
    else {
        return backspace(executor, focus, count).await.and(Ok(done));
    };
    if held == 0 {
        return Ok(Done::new(Verb::Clear).effect(Effect::AlreadySo));
    }
    if count >= held {
        return clear(executor, focus).await.and(Ok(Done::new(Verb::Clear).read_back()));
    }
    match backspace(executor, focus, count).await?.field {
        Some(field) if length(executor, &field) > held - count => {
            Err(mismatch(executor, &field, &format!("{count} characters fewer")))
        }
        Some(_) => Ok(done.read_back()),
        None => Ok(done),
    }
}

pub async fn clear(executor: &mut Executor<'_>, mut focus: Focus) -> Result<Focus, Fault> {
    for tries in 0..=CLEAR_TRIES {
        let Some(field) = &focus.field else {
            return Err(Fault::new(
                Code::ElementNotFound,
                "the field is not in the tree, so cannot be cleared",
                "Name it. If the app hides it, use its clear button or the delete key.",
            ));
        };
        let held = executor.true_value(field);
        if held.is_empty() || (tries > 1 && is_empty_mask(&held)) {
            break;
        }
        if tries == CLEAR_TRIES {
            let mut fault = mismatch(executor, field, "nothing, as it should after clearing");
            fault.hint =
                "The app keeps this text or puts it back. If it is a prefix, type only what follows it, \
                without clearing. Otherwise use the page's own buttons."
                    .into();
            return Err(fault);
        }
        // Backspace and forward delete together, since the caret may be anywhere.
        let keys = "\u{8}\u{7f}".repeat(held.chars().count());
        let gesture = match &focus.handle {
            Some(handle) if tries == 0 => Gesture::clear(Some(field), handle),
            _ => Gesture::keys(Some(field), &keys, KEYS_PER_SECOND),
        };
        focus = shorten(executor, &focus, gesture).await?;
    }
    Ok(focus)
}

pub async fn backspace(executor: &mut Executor<'_>, focus: Focus, count: usize) -> Result<Focus, Fault> {
    if count == 0 {
        return Ok(focus);
    }
    shorten(executor, &focus, Gesture::keys(focus.field.as_ref(), &"\u{8}".repeat(count), KEYS_PER_SECOND))
        .await
}

/// Deletes from the end of a field that holds `text` until no more than `length` bytes of it are left.
///
/// One key may take a whole emoji or only a letter's accent, so each round sends the fewest that could do.
pub async fn delete_back_to(
    executor: &mut Executor<'_>,
    mut focus: Focus,
    text: &str,
    length: usize,
) -> Result<Focus, Fault> {
    let mut held = text.to_owned();
    while let Some(extra) = held.get(length..).filter(|extra| !extra.is_empty()) {
        focus = backspace(executor, focus, extra.graphemes(true).count()).await?;
        match focus.field.as_ref().map(|field| executor.true_value(field)) {
            Some(now) if now.len() < held.len() => held = now,
            _ => break,
        }
    }
    Ok(focus)
}

/// Sends a gesture that shortens the field, and finds the field again.
async fn shorten(executor: &mut Executor<'_>, focus: &Focus, gesture: Gesture<'_>) -> Result<Focus, Fault> {
    let field = focus.field.as_ref();
    let is_shorter = |now: &Screen| field.is_none_or(|was| has_changed(now, was));
    let screen =
        executor.perform(gesture, Watch::until(&is_shorter, BRIEF_QUIET).with_patience(QUIET)).await?;
    require_same_app(executor, &focus.screen, &screen)?;
    let field = field.and_then(|field| field_on(&screen, &focus.screen, field)).cloned();
    Ok(Focus { screen, field, handle: focus.handle.clone() })
}

pub fn mismatch(executor: &Executor, field: &Element, wanted: &str) -> Fault {
    let redaction = executor.redaction();
    let holds = redaction.quote(field.value.as_deref().unwrap_or_default());
    let message = format!("{} holds {holds}, not {wanted}", redaction.name(field));
    let hint = "If keys were lost, retype with clear_first. If the field limits its text, type what it takes. \
        If the keyboard corrected a word, turn off Auto-Correction in Settings > General > Keyboard.";
    Fault::new(Code::TextMismatch, message, hint)
}

/// What a masked field keeps however often it is cleared: its brackets and zeros, or a dialling code.
fn is_empty_mask(held: &str) -> bool {
    let kept: String = held.chars().filter(|&c| c.is_alphanumeric() || c == '•').collect();
    kept.chars().all(|c| c == '0') || (held.starts_with('+') && kept.len() <= 3)
}
