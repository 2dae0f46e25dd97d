//! The line being typed, and the lines typed before it.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use crate::app::text::clean;

/// History stays in memory, since people type private things into phones.
#[derive(Debug, Default)]
pub struct Editor {
    /// Not ratatui-textarea, whose backspace takes one code point and so leaves half of an emoji.
    line: Input,
    history: Vec<String>,
    /// The line of history being shown, and the draft that it displaced.
    recalled: Option<(usize, String)>,
}

impl Editor {
    pub fn text(&self) -> &str {
        self.line.value()
    }

    /// In bytes.
    pub fn cursor(&self) -> usize {
        self.text().chars().take(self.line.cursor()).map(char::len_utf8).sum()
    }

    pub fn is_recalling(&self) -> bool {
        self.recalled.is_some()
    }

    pub fn set(&mut self, text: &str) {
        (self.line, self.recalled) = (Input::new(clean(text)), None);
    }

    pub fn insert(&mut self, text: &str) {
        // Terminals paste a line's end as a carriage return.
        let text = clean(&text.replace("\r\n", "\n").replace('\r', "\n"));
        let ((before, after), cursor) = (self.text().split_at(self.cursor()), self.line.cursor());
        self.set(&format!("{before}{text}{after}"));
        self.line.handle(InputRequest::SetCursor(cursor + text.chars().count()));
    }

    /// Empties the line into the history.
    pub fn take(&mut self) -> String {
        let line = self.text().trim().to_owned();
        self.set("");
        if !line.is_empty() && self.history.last() != Some(&line) {
            self.history.push(line.clone());
        }
        line
    }

    /// Applies one of the usual keys of a shell's line.
    pub fn press(&mut self, key: KeyEvent) {
        use KeyCode::{Char, Down, Enter, Left, Right, Up};
        // tui-input knows no Alt key for words, and its ctrl+u takes the whole line.
        let request = match (key.code, key.modifiers) {
            (Up, _) => return self.recall(-1),
            (Down, _) => return self.recall(1),
            (Enter, _) | (Char('j'), KeyModifiers::CONTROL) => Some(InputRequest::InsertChar('\n')),
            (Left | Char('b'), KeyModifiers::ALT) => Some(InputRequest::GoToPrevWord),
            (Right | Char('f'), KeyModifiers::ALT) => Some(InputRequest::GoToNextWord),
            (Char('d'), KeyModifiers::CONTROL) => Some(InputRequest::DeleteNextChar),
            (Char('u'), KeyModifiers::CONTROL) => Some(InputRequest::DeleteFromStart),
            (Char(letter), _) if clean(&letter.to_string()).is_empty() => None,
            _ => to_input_request(&Event::Key(key)),
        };
        if request.and_then(|request| self.line.handle(request)).is_some_and(|changed| changed.value) {
            self.recalled = None;
        }
    }

    fn recall(&mut self, step: isize) {
        let (place, draft) = self.recalled.take().unwrap_or_else(|| (self.history.len(), self.text().into()));
        let place = place.saturating_add_signed(step);
        self.line = self.history.get(place).unwrap_or(&draft).as_str().into();
        if place < self.history.len() {
            self.recalled = Some((place, draft));
        }
    }
}
