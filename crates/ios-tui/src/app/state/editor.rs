//! The line being typed, and the lines typed before it.

use std::ops::Range;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

use crate::app::text::clean;

/// History stays in memory, since people type private things into phones.
#[derive(Debug, Default)]
pub struct Editor {
    text: String,
    cursor: usize,
    history: Vec<String>,
    /// The line of history being shown, and the draft that it displaced.
    recalled: Option<(usize, String)>,
}

impl Editor {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn is_recalling(&self) -> bool {
        self.recalled.is_some()
    }

    pub fn set(&mut self, text: &str) {
        self.replace(0..self.text.len(), text);
    }

    pub fn insert(&mut self, text: &str) {
        // Terminals paste a line's end as a carriage return.
        self.replace(self.cursor..self.cursor, &text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    /// Empties the line into the history.
    pub fn take(&mut self) -> String {
        let line = self.text.trim().to_owned();
        self.set("");
        if !line.is_empty() && self.history.last() != Some(&line) {
            self.history.push(line.clone());
        }
        line
    }

    /// Applies one of the usual keys of a shell's line.
    pub fn press(&mut self, key: KeyEvent) {
        use KeyCode::{Backspace, Char, Delete, Down, End, Enter, Home, Left, Right, Up};
        let (control, alt) =
            (key.modifiers.contains(KeyModifiers::CONTROL), key.modifiers.contains(KeyModifiers::ALT));
        match (key.code, control, alt) {
            (Char(letter), false, false) => self.insert(letter.encode_utf8(&mut [0; 4])),
            (Enter, ..) | (Char('j'), true, _) => self.insert("\n"),
            (Left, false, false) | (Char('b'), true, _) => self.cursor = self.previous(),
            (Right, false, false) | (Char('f'), true, _) => self.cursor = self.next(),
            (Left, ..) | (Char('b'), ..) => self.cursor = self.word_start(),
            (Right, ..) | (Char('f'), ..) => self.cursor = self.word_end(),
            (Home, ..) | (Char('a'), true, _) => self.cursor = 0,
            (End, ..) | (Char('e'), true, _) => self.cursor = self.text.len(),
            (Backspace, false, false) | (Char('h'), true, _) => {
                self.replace(self.previous()..self.cursor, "")
            }
            (Backspace, ..) | (Char('w'), true, _) => self.replace(self.word_start()..self.cursor, ""),
            (Delete, ..) | (Char('d'), true, _) => self.replace(self.cursor..self.next(), ""),
            (Char('u'), true, _) => self.replace(0..self.cursor, ""),
            (Char('k'), true, _) => self.replace(self.cursor..self.text.len(), ""),
            (Up, ..) => self.recall(-1),
            (Down, ..) => self.recall(1),
            _ => {}
        }
    }

    fn replace(&mut self, range: Range<usize>, text: &str) {
        let text = clean(text);
        (self.cursor, self.recalled) = (range.start + text.len(), None);
        self.text.replace_range(range, &text);
    }

    fn recall(&mut self, step: isize) {
        let (place, draft) = self.recalled.take().unwrap_or_else(|| (self.history.len(), self.text.clone()));
        let place = place.saturating_add_signed(step);
        self.text.clone_from(self.history.get(place).unwrap_or(&draft));
        self.cursor = self.text.len();
        self.recalled = (place < self.history.len()).then_some((place, draft));
    }

    fn previous(&self) -> usize {
        self.text[..self.cursor].grapheme_indices(true).next_back().map_or(0, |(at, _)| at)
    }

    fn next(&self) -> usize {
        self.cursor + self.text[self.cursor..].graphemes(true).next().map_or(0, str::len)
    }

    fn word_start(&self) -> usize {
        self.text[..self.cursor].trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len()
    }

    fn word_end(&self) -> usize {
        let rest = self.text[self.cursor..].trim_start().trim_start_matches(|c: char| !c.is_whitespace());
        self.text.len() - rest.len()
    }
}
