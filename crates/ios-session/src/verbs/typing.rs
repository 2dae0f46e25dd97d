//! Typing, clearing and erasing, each read back from the field.

use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Role, Screen};
use secrecy::{ExposeSecret, SecretString};

use super::echo;
use super::focus::Focus;
use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::{Run, fingerprint};
use crate::resolve::counterpart;
use crate::settle::{BRIEF, IN_PLACE, Watch};
use crate::{Code, Effect, Text, Typing};

pub(super) const KEYS_PER_SECOND: u32 = 60;
/// The pace of the one second try, for fields that drop keys.
const CAREFUL_KEYS_PER_SECOND: u32 = 10;
const CLEAR_TRIES: usize = 3;

/// Typing that stopped at a return key, as for an approval. The same request goes on from there, and types nothing twice.
pub(crate) struct StoppedReturn {
    state: u64,
    /// The line that the key leads to.
    line: usize,
}

/// What became of some keys.
enum Echo {
    Right,
    /// The field holds something else.
    Wrong(Box<Element>),
    /// There is no field to read, for this reason.
    Unread(&'static str),
}

impl Run<'_> {
    pub(super) async fn type_text(&mut self, typing: &Typing) -> Result<Done, Fault> {
        let text = self.text_of(&typing.text).await?;
        let focus = self.focus(typing.target.as_ref()).await?;
        self.type_at(focus, &text, typing).await
    }

    pub(super) async fn text_of(&mut self, text: &Text) -> Result<SecretString, Fault> {
        let text = match text {
            Text::Plain(text) => SecretString::from(text.replace("\r\n", "\n").replace('\r', "\n")),
            Text::Secret(name) => {
                let secret = self.rig.secrets.get(name).await?;
                self.shared.voice.remember(name, &secret);
                secret
            }
        };
        if text.expose_secret().chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
            return Err(Fault::invalid(
                "the text holds a control character; keys are pressed with press_button",
            ));
        }
        Ok(text)
    }

    pub(super) async fn type_at(
        &mut self,
        mut focus: Focus,
        text: &SecretString,
        typing: &Typing,
    ) -> Result<Done, Fault> {
        let text = text.expose_secret();
        let is_secret = matches!(typing.text, Text::Secret(_));
        let multiline = focus.field.as_ref().is_some_and(|field| field.role == Role::TextView);
        if is_secret && focus.field.is_none() {
            return Err(Fault::new(
                Code::ElementNotFound,
                "the focused field is not in the tree",
                "Name the field.",
            ));
        }
        if text.contains('\t') && !multiline {
            return Err(Fault::invalid("a tab would move to another field; type into each field by name"));
        }
        if let Text::Secret(name) = &typing.text {
            self.rig.secrets.being_typed = Some(name.clone());
        }
        let place = focus.field.as_ref().map_or("the focused field".into(), |field| self.aimed(field));
        let stopped = self.rig.stopped_return.take();
        let resumed = stopped.filter(|stop| Some(stop.state) == self.typing_state(text, typing, &focus));
        if typing.clear_first && resumed.is_none() {
            focus = self.clear(focus).await?;
        }
        // In a document a newline is text. Elsewhere it is the return key, which is judged with the draft on screen.
        let mut lines: Vec<&str> = text.split('\n').collect();
        if multiline && lines.len() > 1 {
            focus = self.existing_focus().await?;
            if !self.shared.gate.is_risky(&Intent::Type { field: focus.field.as_ref(), text }, &focus.screen)
            {
                lines = vec![text];
            }
        }
        lines.extend(typing.submit.then_some(""));

        let mut summary =
            format!("{} {place}", if text.is_empty() && typing.clear_first { "cleared" } else { "typed in" });
        for (index, line) in lines.iter().enumerate().skip(resumed.map_or(0, |stop| stop.line)) {
            if index > 0 {
                // The fields of the page that return leads to are none of this secret's.
                self.rig.secrets.being_typed.take_if(|_| line.is_empty());
                if let Err(fault) = self.press_return().await {
                    let state = self.typing_state(text, typing, &focus);
                    self.rig.stopped_return = state.map(|state| StoppedReturn { state, line: index });
                    return Err(Fault { message: format!("{summary}; {}", fault.message), ..fault });
                }
            }
            if line.is_empty() {
                continue;
            }
            if index > 0 {
                focus = self.existing_focus().await?;
            }
            let quiet = if index + 1 == lines.len() { IN_PLACE } else { BRIEF };
            if let Some(why) = self.enter(&focus, line, quiet).await? {
                summary += &format!(", not read back: {why}");
            }
        }
        if lines.len() > 1 {
            let is_dead = lines.last() == Some(&"") && !self.last_gesture_showed();
            return Ok(if is_dead {
                Done::with(Effect::NoChange, summary + " and pressed return, which did nothing")
            } else {
                Done::new(summary + " and pressed return")
            });
        }
        let read_back = self
            .latest()
            .zip(focus.field)
            .and_then(|(screen, field)| screen.get(field.reference)?.value.clone());
        summary.extend(read_back.map(|value| format!(", which reads {}", self.shared.voice.quote(&value))));
        // Text that was read back is as it should be, even if the field held the same before.
        let unchanged = self
            .before
            .as_ref()
            .zip(self.latest())
            .is_some_and(|(a, b)| a.content_hash() == b.content_hash());
        Ok(if unchanged { Done::with(Effect::AlreadySo, summary) } else { Done::new(summary) })
    }

    /// A fingerprint of the request, its field, and what that holds now.
    fn typing_state(&self, text: &str, typing: &Typing, focus: &Focus) -> Option<u64> {
        let reference = focus.field.as_ref()?.reference;
        let held = self.holding(self.rig.sight.seen.as_ref()?.screen.get(reference)?);
        Some(fingerprint(&(text, typing.submit, reference, held)))
    }

    /// Types one line and reads it back, mending it once. Says why if it could not be read back.
    async fn enter(
        &mut self,
        focus: &Focus,
        text: &str,
        quiet: Duration,
    ) -> Result<Option<&'static str>, Fault> {
        let before = focus.field.as_ref().map(|field| self.holding(field)).unwrap_or_default();
        let mut echo = self.send_keys(focus, &before, text, KEYS_PER_SECOND, quiet).await?;
        if let Echo::Wrong(field) = &echo
            && self.only_dropped_keys(focus, field, &before, text)
            && let Some(focus) = self.take_back(field, &before).await?
        {
            let before = focus.field.as_ref().map(|field| self.holding(field)).unwrap_or_default();
            echo = self.send_keys(&focus, &before, text, CAREFUL_KEYS_PER_SECOND, quiet).await?;
        }
        match echo {
            Echo::Right => Ok(None),
            Echo::Unread(why) => Ok(Some(why)),
            Echo::Wrong(field) => {
                Err(self.mismatch(&field, &format!("the {} characters typed", text.chars().count())))
            }
        }
    }

    async fn send_keys(
        &mut self,
        focus: &Focus,
        before: &str,
        text: &str,
        per_second: u32,
        quiet: Duration,
    ) -> Result<Echo, Fault> {
        let Focus { screen, field, .. } = focus;
        let permit = self.authorise(&Intent::Type { field: field.as_ref(), text }, screen).await?;
        self.perform(&permit, Gesture::Keys { text, per_second }).await?;
        let Some(field) = field else {
            let after = self.settle(Watch::ANYTHING).await?;
            if after.content_hash() == screen.content_hash() {
                return Err(Fault::new(
                    Code::TextMismatch,
                    "nothing on the screen took the text",
                    "Name the field.",
                ));
            }
            return Ok(Echo::Unread("the field is not in the tree"));
        };
        let echoed = |now: &Screen| counterpart(now, field).is_some_and(|now| now.value != field.value);
        let after = self.settle(Watch::until(&echoed, quiet)).await?;
        match self.same_control(&after, screen, field) {
            Some(now) if now.value.is_none() && now.placeholder.as_deref() == Some(text) => {
                Ok(Echo::Unread("an empty field would show the same"))
            }
            Some(now) if self.took(&after, now, before, text) => Ok(Echo::Right),
            Some(now) => Ok(Echo::Wrong(Box::new(now.clone()))),
            // A code field submits itself on its last digit.
            None if !after.same_page(screen) && after.dialog().is_none() => {
                Ok(Echo::Unread("the page moved on"))
            }
            None => {
                Err(Fault::unknown_outcome("the keys were sent, but the field is no longer there to read"))
            }
        }
    }

    fn took(&self, screen: &Screen, field: &Element, before: &str, text: &str) -> bool {
        let took = if field.role == Role::SecureField { echo::took_hidden } else { echo::took };
        // One-character boxes pass the keyboard along by themselves.
        let onwards = screen.visible().skip_while(|other| other.reference != field.reference);
        let held = onwards.filter(|other| other.role == field.role).map(|other| self.holding(other));
        took(before, text, &self.holding(field))
            || took(before, text, &held.take_while(|held| held.chars().count() == 1).collect::<String>())
    }

    /// Whether typing again is harmless. A field that has emptied, or a page that has gained something, may
    /// already have used the text: a code spends a try, and a tag is added.
    fn only_dropped_keys(&self, focus: &Focus, field: &Element, before: &str, text: &str) -> bool {
        let now = self.holding(field);
        let added = now.strip_prefix(before).unwrap_or(&now);
        let is_remnant =
            if field.role == Role::SecureField { !added.is_empty() } else { echo::lost_keys(text, added) };
        // Focus brings buttons and a keyboard of its own.
        let is_new = |screen: &Screen, element: &Element| {
            focus.screen.get(element.reference).is_none()
                && element.reference != field.reference
                && screen.keyboard().is_none_or(|keyboard| element.rect.centre().y < keyboard.rect.y)
        };
        let gained = self.latest().is_none_or(|screen| {
            screen.visible().any(|element| element.role != Role::Button && is_new(&screen, element))
        });
        is_remnant && !gained && self.lost.is_none()
    }

    /// Removes what a failed try left, if that can be done without touching what was there before.
    async fn take_back(&mut self, field: &Element, before: &str) -> Result<Option<Focus>, Fault> {
        let Ok(focus) = self.existing_focus().await else { return Ok(None) };
        if focus.field.as_ref().is_none_or(|focused| focused.reference != field.reference) {
            return Ok(None);
        }
        if before.is_empty() {
            return self.clear(focus).await.map(Some);
        }
        match self.holding(field).strip_prefix(before) {
            Some(added) if field.role != Role::SecureField => {
                self.backspace(focus, added.chars().count()).await.map(Some)
            }
            _ => Ok(None),
        }
    }

    async fn clear(&mut self, mut focus: Focus) -> Result<Focus, Fault> {
        for tries in 0..=CLEAR_TRIES {
            let unknown = || {
                Fault::new(
                    Code::ElementNotFound,
                    "the field is not in the tree, so cannot be cleared",
                    "Name it.",
                )
            };
            let field = focus.field.as_ref().ok_or_else(unknown)?;
            let held = self.holding(field);
            if held.is_empty() || (tries > 1 && is_empty_mask(&held)) {
                break;
            }
            if tries == CLEAR_TRIES {
                return Err(self.mismatch(field, "nothing, as it should after clearing"));
            }
            // Backspace and forward delete together, since the caret may be anywhere.
            let text = "\u{8}\u{7f}".repeat(held.chars().count());
            let gesture = match focus.handle.as_ref().filter(|_| tries == 0) {
                Some(handle) => Gesture::Clear(handle),
                None => Gesture::Keys { text: &text, per_second: KEYS_PER_SECOND },
            };
            let (screen, field) = self.edit(&focus, gesture).await?;
            focus = Focus { screen, field, ..focus };
        }
        Ok(focus)
    }

    pub(super) async fn erase(&mut self, count: usize) -> Result<Done, Fault> {
        let focus = self.existing_focus().await?;
        let held = focus.field.as_ref().map(|field| self.holding(field).chars().count());
        let (focus, summary) = match held {
            Some(0) => return Ok(Done::with(Effect::AlreadySo, "the field is already empty")),
            Some(held) if count >= held => (self.clear(focus).await?, "emptied the field".into()),
            _ => (self.backspace(focus, count).await?, format!("pressed delete {count} times")),
        };
        match (held, focus.field) {
            (Some(held), Some(field))
                if count > 0 && count < held && self.holding(&field).chars().count() > held - count =>
            {
                Err(self.mismatch(&field, &format!("{count} characters fewer")))
            }
            _ => Ok(Done::new(summary)),
        }
    }

    async fn backspace(&mut self, focus: Focus, count: usize) -> Result<Focus, Fault> {
        if count == 0 {
            return Ok(focus);
        }
        let text = "\u{8}".repeat(count);
        let (screen, field) =
            self.edit(&focus, Gesture::Keys { text: &text, per_second: KEYS_PER_SECOND }).await?;
        Ok(Focus { screen, field, ..focus })
    }

    /// Sends a gesture that shortens the field, and gives the screen and the field afterwards.
    async fn edit(
        &mut self,
        focus: &Focus,
        gesture: Gesture<'_>,
    ) -> Result<(std::sync::Arc<Screen>, Option<Element>), Fault> {
        let field = focus.field.as_ref();
        let permit = self.authorise(&Intent::Type { field, text: "" }, &focus.screen).await?;
        self.perform(&permit, gesture).await?;
        let shorter = |now: &Screen| {
            field.is_none_or(|was| counterpart(now, was).is_some_and(|now| now.value != was.value))
        };
        let after = self.settle(Watch::until(&shorter, BRIEF).with_patience(IN_PLACE)).await?;
        let field = field.and_then(|field| self.same_control(&after, &focus.screen, field)).cloned();
        Ok((after, field))
    }

    /// What a field of the latest screen really holds. Never shown.
    fn holding(&self, field: &Element) -> String {
        self.raw(field).map_or(field.value.clone(), |raw| raw.value).unwrap_or_default()
    }

    fn mismatch(&self, field: &Element, wanted: &str) -> Fault {
        let holds = self.shared.voice.quote(field.value.as_deref().unwrap_or_default());
        let message = format!("{} holds {holds}, not {wanted}", self.name(field));
        Fault::new(
            Code::TextMismatch,
            message,
            "The field may limit or filter its text. Retype with clear_first.",
        )
    }
}

/// What a masked field keeps however often it is cleared: its brackets and zeros, or a dialling code.
fn is_empty_mask(held: &str) -> bool {
    let kept: String = held.chars().filter(|&c| c.is_alphanumeric() || c == '•').collect();
    kept.chars().all(|c| c == '0') || (held.starts_with('+') && kept.len() <= 3)
}
