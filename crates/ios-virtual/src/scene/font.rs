//! Text styles, and how much room text takes.

use super::Ink;
use crate::geometry::Rect;

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Font {
    pub size: u8,
    pub ink: Ink,
    pub bold: bool,
    pub align: Align,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Align {
    Leading,
    Centre,
    Trailing,
}

impl Font {
    pub const BODY: Self = Self::sized(17);

    pub const fn sized(size: u8) -> Self {
        Self { size, ink: Ink::LABEL, bold: false, align: Align::Leading }
    }

    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub fn trailing(self) -> Self {
        Self { align: Align::Trailing, ..self }
    }

    pub fn line_height(self) -> f64 {
        (f64::from(self.size) * 1.25).round()
    }

    pub fn height_of(self, lines: &str) -> f64 {
        self.line_height() * lines.lines().count() as f64
    }

    /// The part of `room` that one line of `text` takes up.
    pub fn fit(self, text: &str, room: Rect) -> Rect {
        let width = (text_width(text, self.size) * if self.bold { 1.12 } else { 1.0 }).ceil().min(room.width);
        match self.align {
            Align::Leading => room.leading(0.0, width, self.line_height()),
            Align::Centre => room.centred(width, self.line_height()),
            Align::Trailing => room.trailing(0.0, width, self.line_height()),
        }
    }

    /// Breaks text into lines of at most `width`, between words or between ideographs.
    pub fn wrap(self, text: &str, width: f64) -> String {
        let (mut wrapped, mut used) = (String::new(), 0.0);
        for word in text.split_inclusive(|letter: char| letter.is_whitespace() || is_wide(letter)) {
            let needed = text_width(word, self.size);
            if used > 0.0 && used + needed > width {
                wrapped.truncate(wrapped.trim_end().len());
                wrapped.push('\n');
                used = 0.0;
            }
            wrapped.push_str(word);
            used = if word.ends_with('\n') { 0.0 } else { used + needed };
        }
        wrapped
    }
}

fn is_wide(letter: char) -> bool {
    letter >= '\u{2e80}'
}

/// An estimate, so that layout needs no font. The painter squeezes text that runs over.
pub(crate) fn text_width(text: &str, size: u8) -> f64 {
    let ems = |letter| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '\'' | '’' => 0.27,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.35,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.84,
        'A'..='Z' | '&' => 0.63,
        _ if is_wide(letter) => 1.0,
        _ => 0.555,
    };
    text.chars().map(ems).sum::<f64>() * f64::from(size)
}
