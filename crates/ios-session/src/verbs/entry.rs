//! One line of keys: sent, read back, and mended where some were dropped.

use std::time::Duration;

use ios_screen::{Element, Role, Screen, fold, typed};

use super::echo::{Echo, has_changed, is_password, read_back};
use super::editing::{backspace, clear, delete_back_to, mismatch};
use super::focus::{Focus, existing_focus};
use super::keys::KEYS_PER_SECOND;
use crate::api::Fault;
use crate::executor::{Executor, Gesture, Watch};
use crate::wait::KEYS_SHOW;

/// The paces of the second and third tries.
const CAREFUL_KEYS_PER_SECOND: [u32; 2] = [20, 6];
/// What would take longer to type again is left as it is.
const MOST_SECONDS_MENDING: usize = 30;
/// An app may try a code as soon as it has this many digits, and show nothing of it.
const SHORTEST_CODE: usize = 4;

struct Entry<'a> {
    focus: &'a Focus,
    /// What the field truly held before.
    held: String,
    text: &'a str,
    quiet: Duration,
}

/// Gives the reason, if the line could not be read back.
pub async fn enter(
    executor: &mut Executor<'_>,
    focus: &Focus,
    text: &str,
    quiet: Duration,
) -> Result<Option<&'static str>, Fault> {
    let held = focus.field.as_ref().map(|field| executor.true_value(field)).unwrap_or_default();
    let entry = Entry { focus, held, text, quiet };
    let mut echo = entry.send(executor, focus.field.as_ref(), text, KEYS_PER_SECOND).await?;
    let (mut paces, mut last_try) = (CAREFUL_KEYS_PER_SECOND.into_iter(), None);
    loop {
        let field = match echo {
            Echo::Right => return Ok(None),
            Echo::Unread(why) => return Ok(Some(why)),
            Echo::Wrong(field) => field,
        };
        let now = executor.true_value(&field);
        let mut fault = mismatch(executor, &field, &format!("the {} characters typed", text.chars().count()));
        if is_password(&field, &now) && executor.current().is_some_and(|screen| lacks_letters(&screen, text))
        {
            fault.hint = "A password takes only the letters of the keyboard that is up. \
                Change it with the globe key, then retype with clear_first."
                .into();
            return Err(fault);
        }
        // A field's own completion is selected, so one delete drops it.
        if entry.held.is_empty() && last_try.is_none() && typed::was_completed(text, &now) {
            last_try = Some(now);
            let focus = existing_focus(executor).await?;
            let after = backspace(executor, focus, 1).await?.screen;
            echo = read_back(executor, entry.focus, "", text, &after)?;
            continue;
        }
        if typed::was_inserted(&entry.held, text, &now) {
            fault.hint =
                "It went in at the caret, which was inside the old text. Press delete once for each \
                character to take it back, then scroll the field to its end and tap there."
                    .into();
            return Err(fault);
        }
        if last_try.as_ref().is_some_and(|last| typed::was_completed(text, last)) {
            fault.hint = "The field completes what is typed, and delete does not undo that. \
                Choose one of its suggestions, or type the whole of it."
                .into();
            return Err(fault);
        }
        if entry.may_be_used(executor, &field, &now) {
            fault.hint = "The app may have used part of the text, as a tag or as a try at a code. \
                Look at what it took before typing any more."
                .into();
            return Err(fault);
        }
        // The same result twice is the field's own doing.
        if last_try.replace(now.clone()).is_none_or(|last| last != now)
            && let Some(pace) = paces.next()
            && typed::lost_keys(text, entry.added(&now))
            && !executor.reply_was_lost()
            && let Some((field, rest)) = entry.take_back(executor, &field, &now, pace).await?
        {
            echo = entry.send(executor, Some(&field), rest, pace).await?;
        } else {
            return Err(fault);
        }
    }
}

impl<'a> Entry<'a> {
    /// Sends the text, or the rest of it, and judges the whole.
    async fn send(
        &self,
        executor: &mut Executor<'_>,
        field: Option<&Element>,
        keys: &str,
        per_second: u32,
    ) -> Result<Echo, Fault> {
        let echoed = |now: &Screen| field.is_some_and(|field| has_changed(now, field));
        let watch = match field {
            Some(_) => Watch::until(&echoed, self.quiet),
            None => Watch::ANYTHING.with_patience(KEYS_SHOW),
        };
        let after = executor.perform(Gesture::keys(field, keys, per_second), watch).await?;
        read_back(executor, self.focus, &self.held, self.text, &after)
    }

    fn added<'n>(&self, now: &'n str) -> &'n str {
        now.strip_prefix(&self.held).unwrap_or(now)
    }

    /// Whether the app may have taken the keys that the field lacks, so that typing them again would repeat something.
    fn may_be_used(&self, executor: &Executor, field: &Element, now: &str) -> bool {
        if now.is_empty() || is_password(field, now) || is_pin(field) {
            return true;
        }
        if !typed::lost_keys(self.text, self.added(now)) {
            return false;
        }
        let Some(screen) = executor.current() else { return true };
        let (text, added) = (fold(self.text), fold(self.added(now)));
        let (before, after) =
            (page_around(&self.focus.screen, field, &text), page_around(&screen, field, &text));
        if typed::intact_start(&text, &added).is_some_and(|intact| intact > 0) && !text.ends_with(&added) {
            // What is left may only happen to start as the text does.
            let is_tag = |said: &String| said.len() > 1 && *said != text && text.starts_with(said);
            return after
                .iter()
                .any(|said| is_tag(said) && !added.starts_with(said) && !before.contains(said));
        }
        let digits = |text: &str| text.matches(char::is_numeric).count();
        before != after || digits(&text) >= digits(&added) + SHORTEST_CODE
    }

    /// Removes what is wrong, if that can be done without touching what was there before. Gives what is left to type.
    async fn take_back(
        &self,
        executor: &mut Executor<'_>,
        field: &Element,
        now: &str,
        pace: u32,
    ) -> Result<Option<(Element, &'a str)>, Fault> {
        let Some(added) = now.strip_prefix(&self.held) else { return Ok(None) };
        let intact = typed::intact_start(self.text, added);
        let (kept, rest) = self.text.split_at(intact.unwrap_or(0));
        // Curly quotes make the field's bytes differ from the text's.
        let kept_bytes: usize = added.chars().take(kept.chars().count()).map(char::len_utf8).sum();
        let is_quick = rest.chars().count() <= pace as usize * MOST_SECONDS_MENDING;
        let is_cleared = self.held.is_empty() && kept.is_empty();
        // A mask's own characters cannot be counted.
        let is_countable = intact.is_some();
        // A lone newline would be judged as the return key.
        if !is_quick || !(is_cleared || is_countable) || rest == "\n" {
            return Ok(None);
        }
        let Ok(focus) = existing_focus(executor).await else { return Ok(None) };
        if focus.field.as_ref().is_none_or(|focused| focused.reference != field.reference) {
            return Ok(None);
        }
        let focus = match is_cleared {
            true => clear(executor, focus).await?,
            false => delete_back_to(executor, focus, now, self.held.len() + kept_bytes).await?,
        };
        Ok(focus.field.map(|field| (field, rest)))
    }
}

fn is_pin(field: &Element) -> bool {
    let name = fold(field.display_name());
    name.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "pin" | "passcode" | "password"))
}

/// What a page says apart from the field, the keyboard, and the clear button that any text brings.
fn page_around(screen: &Screen, field: &Element, text: &str) -> Vec<String> {
    let is_of_typing = |it: &Element| {
        let is_in_field = it.role == Role::Button && field.rect.contains(it.rect.centre());
        it.reference == field.reference
            || screen.is_keyboard_accessory(it)
            || (is_in_field && !fold(&it.label).split([' ', ',']).any(|word| text.starts_with(word)))
    };
    screen.elements().iter().filter(|it| !is_of_typing(it)).flat_map(Element::texts).map(fold).collect()
}

/// Whether the keyboard has letters, and none in the script of the text's.
fn lacks_letters(screen: &Screen, text: &str) -> bool {
    let Some(keyboard) = screen.keyboard() else { return false };
    let keys = screen.nodes().filter(|node| keyboard.rect.contains(node.rect.centre()));
    let letters: Vec<char> =
        keys.filter_map(|key| key.label.parse().ok()).filter(|c: &char| c.is_alphabetic()).collect();
    let mut typed = text.chars().filter(|c| c.is_alphabetic());
    !letters.is_empty() && typed.any(|c| letters.iter().all(|key| key.is_ascii() != c.is_ascii()))
}
