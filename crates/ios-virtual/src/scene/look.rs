//! What a node looks like, and how wide its text runs.

use crate::geometry::Rect;

/// A colour as `0xRRGGBBAA`, in light mode and in dark.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(crate) struct Ink(pub u32, pub u32);

impl Ink {
    pub const LABEL: Self = Self(0x000000ff, 0xffffffff);
    pub const GREY: Self = Self(0x808086ff, 0x98989fff);
    pub const FAINT: Self = Self(0xc4c4c7ff, 0x5a5a5fff);
    pub const PAGE: Self = Self(0xf2f2f7ff, 0x000000ff);
    pub const SHEET: Self = Self(0xf2f2f7ff, 0x111113ff);
    pub const CELL: Self = Self(0xffffffff, 0x1c1c1eff);
    pub const WELL: Self = Self(0xe3e3e8ff, 0x39393dff);
    pub const RAISED: Self = Self(0xffffffff, 0x636366ff);
    pub const DIALOG: Self = Self(0xf7f7f9ff, 0x262628ff);
    pub const KEYBOARD: Self = Self(0xd9dbe1ff, 0x242426ff);
    pub const BLUE: Self = Self(0x007affff, 0x0a84ffff);
    pub const GREEN: Self = Self(0x34c759ff, 0x30d158ff);
    pub const RED: Self = Self(0xff3b30ff, 0xff453aff);
    pub const WHITE: Self = Self::rgb(0xffffff);

    pub const fn rgb(colour: u32) -> Self {
        Self(colour << 8 | 0xff, colour << 8 | 0xff)
    }

    pub fn faded(self, opacity: f64) -> Self {
        let fade = |colour: u32| colour & !0xff | (opacity.clamp(0.0, 1.0) * 255.0) as u32;
        Self(fade(self.0), fade(self.1))
    }
}

#[derive(Clone, Debug, Hash)]
pub(crate) enum Look {
    /// Radii of the top corners and of the bottom ones.
    Fill(Ink, u8, u8),
    /// Lines are already broken.
    Text(String, Font),
    Mark(Mark, Ink),
    Wallpaper,
    Caret,
    Spinner,
    Video,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Mark {
    Forward,
    Back,
    Tick,
    Magnifier,
    Cross,
}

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
