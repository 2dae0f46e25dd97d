//! Keyboard focus, and what fields do with keys.

use unicode_segmentation::UnicodeSegmentation;

use super::app::Focus;
use super::motion::Glide;
use super::{Device, Job};
use crate::EventKind;
use crate::geometry::{Point, Rect};
use crate::scene::{keyboard_top, text_width};
use crate::ui::{Guise, Kind, Place, Row, Values};

const BACKSPACE: char = '\u{8}';
const FORWARD_DELETE: char = '\u{7f}';

impl Device {
    /// Focuses a field with the caret where the finger landed, and scrolls it clear of the keyboard.
    pub(super) fn focus(&mut self, field: Row, rect: Rect, point: Point) -> Option<()> {
        let text = self.app()?.values.text(&field.key);
        let share = (point.x - rect.x) / text_width(text, 17).clamp(1.0, rect.width.max(1.0));
        let caret = (text.chars().count() as f64 * share.clamp(0.0, 1.0)).round() as usize;
        let is_at_end = field.input.is_amount || matches!(field.input.guise, Guise::Boxes(_));
        let caret = if is_at_end { usize::MAX } else { caret };
        let hidden_by = rect.bottom() + 20.0 - keyboard_top(self.screen());
        let scrolls = field.place == Place::List && !field.input.own_keypad && hidden_by > 0.0;
        if !self.process()?.shows_keyboard() && !field.input.own_keypad {
            self.process_mut()?.keyboard = self.clock.animate(250);
        }
        self.process_mut()?.focus = Some(Focus { field, caret });
        if scrolls {
            self.scroll_to(self.visit()?.scroll.to + hidden_by);
        }
        Some(())
    }

    pub fn type_text(&mut self, text: &str) {
        let dropped = self.faults.dropped_keys.min(text.chars().count());
        self.faults.dropped_keys -= dropped;
        let text: String = text.chars().skip(dropped).collect();
        let field = match self.dialog() {
            Some(shown) => shown.dialog.input.as_ref().map(|(placeholder, _)| placeholder.clone()),
            None => self.focused().map(|focus| focus.field.label.clone()),
        };
        let dead = field.as_ref().is_some_and(|label| self.faults.dead_controls.contains(label));
        self.note(EventKind::Keys { text: text.clone(), field });
        let has_boxes =
            self.focused().is_some_and(|focus| matches!(focus.field.input.guise, Guise::Boxes(_)));
        let is_lost = |index, key: char| dead || (has_boxes && index == 2 && !key.is_control());
        for (_, key) in text.chars().enumerate().filter(|&(index, key)| !is_lost(index, key)) {
            if self.dialog().is_some() {
                self.key_in_dialog(key)
            } else {
                self.key(key)
            };
        }
    }

    /// Empties the field that has the keyboard.
    pub fn clear_focused(&mut self) -> Option<()> {
        if let Some(shown) = self.dialog() {
            let (owner, (_, key)) = (shown.owner, shown.dialog.input.clone()?);
            self.apps[owner].values.set(&key, "");
            return Some(());
        }
        let field = self.focused()?.field.clone();
        self.replace_text(&field, formatted(&field, String::new()))
    }

    fn focused(&self) -> Option<&Focus> {
        self.process()?.focus.as_ref()
    }

    fn key_in_dialog(&mut self, key: char) -> Option<()> {
        let shown = self.dialog()?;
        let (owner, (_, name)) = (shown.owner, shown.dialog.input.clone()?);
        let mut text = self.apps[owner].values.text(&name).to_owned();
        match key {
            BACKSPACE => delete_last(&mut text),
            _ if key.is_control() => {}
            _ => text.push(key),
        }
        self.apps[owner].values.set(&name, &text);
        Some(())
    }

    /// Corrects the word at the end of the field.
    fn autocorrect(&mut self) -> Option<()> {
        let field = Some(self.focused()?.field.clone()).filter(|field| !field.input.secure)?;
        let text = self.app()?.values.text(&field.key);
        let head = text.trim_end_matches(char::is_alphabetic);
        let (_, word) = self.faults.corrections.iter().find(|(from, _)| *from == text[head.len()..])?;
        let corrected = format!("{head}{word}");
        self.process_mut()?.focus.as_mut()?.caret = usize::MAX;
        self.replace_text(&field, corrected)
    }

    fn key(&mut self, key: char) -> Option<()> {
        if " .,!?\n".contains(key) && self.setting("auto_correction") == "1" {
            self.autocorrect();
        }
        let Focus { field, caret } = self.focused()?;
        let field = field.clone();
        let text = self.app()?.values.text(&field.key);
        let (head, tail) = text.split_at(text.char_indices().nth(*caret).map_or(text.len(), |(at, _)| at));
        let (mut head, mut tail) = (head.to_owned(), tail.to_owned());
        match key {
            '\n' if field.input.guise == Guise::Document => head.push(key),
            '\n' | '\r' if field.input.on_return.is_empty() => {
                return self.process_mut()?.focus.take().map(drop);
            }
            '\n' | '\r' => {
                self.react(self.front, field.input.on_return);
                return Some(());
            }
            '\t' => return self.focus_after(field.uid),
            BACKSPACE => delete_last(&mut head),
            FORWARD_DELETE => tail = tail.chars().skip(1).collect(),
            _ if key.is_control() => return None,
            _ if field.input.secure && self.faults.russian_keyboard && key.is_ascii_alphabetic() => {
                return None;
            }
            _ if field.input.max_length.is_some_and(|limit| text.chars().count() >= limit) => return None,
            _ => head.push(key),
        }
        let edited = formatted(&field, head + &tail);
        self.process_mut()?.focus.as_mut()?.caret =
            edited.chars().count().saturating_sub(tail.chars().count());
        self.replace_text(&field, edited)
    }

    fn focus_after(&mut self, uid: u64) -> Option<()> {
        let app = self.app()?;
        let mut later = app.pages[app.visit()?.page].rows.iter().skip_while(|row| row.uid != uid).skip(1);
        let field = later.find(|row| row.kind == Kind::Field && row.is_shown(&app.values))?.clone();
        self.process_mut()?.focus = Some(Focus { field, caret: usize::MAX });
        Some(())
    }

    pub(super) fn replace_text(&mut self, field: &Row, text: String) -> Option<()> {
        self.app_mut()?.values.set(&field.key, &text);
        let stall = field.input.search_stall?;
        self.timers.retain(|_, timer| !matches!(&timer.job, Job::Search(key) if *key == field.key));
        self.schedule(self.clock.now + stall, self.front, Job::Search(field.key.clone()));
        Some(())
    }

    /// Applies a search, and slides its results in from the top of the list.
    pub(super) fn publish_query(&mut self, app: Option<usize>, key: &str) {
        let Some(app) = app.map(|index| &mut self.apps[index]) else { return };
        let query = app.values.text(key).to_owned();
        app.values.set(&Values::query_key(key), &query);
        if let Some(visit) = app.visit_mut() {
            visit.scroll = Glide { from: -40.0, to: 0.0, motion: self.clock.animate(250) };
        }
    }
}

fn formatted(field: &Row, text: String) -> String {
    if field.input.is_amount {
        let cents: u64 = text.replace(|c: char| !c.is_ascii_digit(), "").parse().unwrap_or_default();
        return format!("{}.{:02}", cents / 100, cents % 100);
    }
    let Some(mask) = &field.input.mask else {
        return if field.input.capitals { text.to_uppercase() } else { text };
    };
    let mut digits = text.chars().filter(char::is_ascii_digit).peekable();
    let fill = |slot| {
        digits.peek()?;
        if slot == '#' { digits.next() } else { Some(slot) }
    };
    mask.chars().map_while(fill).collect()
}

/// The delete key takes an emoji whole, and the marks of a letter one at a time.
fn delete_last(text: &mut String) {
    match text.grapheme_indices(true).next_back() {
        Some((start, last)) if !last.starts_with(char::is_alphabetic) => text.truncate(start),
        _ => _ = text.pop(),
    }
}
