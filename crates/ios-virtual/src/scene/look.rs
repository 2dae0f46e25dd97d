//! What a node looks like.

use std::time::Duration;

use super::Font;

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

impl Look {
    /// Which of its pictures a look that moves by itself shows.
    pub fn frame(&self, now: Duration) -> Option<u64> {
        let millis = now.as_millis() as u64;
        match self {
            Self::Caret => Some(millis / 530 % 2),
            Self::Spinner => Some(millis / 100 % 8),
            Self::Video => Some(millis / 33 % 120),
            _ => None,
        }
    }
}
