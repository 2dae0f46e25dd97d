//! Where the panes lie. Drawing, wrapping and the mouse all go by this.

use ratatui::layout::{Constraint, Layout, Margin, Rect, Size};

/// From this width the transcript, the digest and the picture all fit.
const ROOM_FOR_THREE: u16 = 110;
/// Below this width there is only the transcript.
const ROOM_FOR_TWO: u16 = 70;
const TALLEST_PHONE: u16 = 46;

/// What is wanted beside the transcript.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Beside {
    /// Nothing.
    Nothing,
    /// The digest.
    Digest,
    /// The digest, and the picture if there is room for both.
    DigestFirst,
    /// The picture, and the digest if there is room for both.
    PictureFirst,
}

/// The parts of the window. One that is not shown is empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Panes {
    pub transcript: Rect,
    pub digest: Rect,
    /// The picture with its frame. It takes the whole height, so nothing ever covers or resizes it.
    pub phone: Rect,
    /// The input and its menu, or a dialog.
    pub bottom: Rect,
    pub status: Rect,
}

impl Panes {
    pub fn new(size: Size, beside: Beside, bottom_height: u16) -> Self {
        let (has_digest, has_phone) = match beside {
            _ if size.width < ROOM_FOR_TWO => (false, false),
            Beside::Nothing => (false, false),
            Beside::Digest => (true, false),
            _ if size.width >= ROOM_FOR_THREE => (true, true),
            Beside::DigestFirst => (true, false),
            Beside::PictureFirst => (false, true),
        };
        let rest_and = |length| [Constraint::Fill(1), Constraint::Length(length)];
        let [main, status] = Layout::vertical(rest_and(1)).areas(Rect::from((Default::default(), size)));
        let phone_width = if has_phone { phone_width(main) } else { 0 };
        let [left, phone] = Layout::horizontal(rest_and(phone_width)).areas(main);
        let [top, bottom] = Layout::vertical(rest_and(bottom_height)).areas(left);
        let digest_width = if has_digest { (left.width / 5 * 2).min(56) } else { 0 };
        let [transcript, digest] = Layout::horizontal(rest_and(digest_width)).areas(top);
        let [_, phone] = Layout::horizontal([Constraint::Length(1), Constraint::Fill(1)]).areas(phone);
        Self { transcript: transcript.inner(Margin::new(1, 0)), digest, phone, bottom, status }
    }

    /// The most that the picture may take.
    pub fn picture(&self) -> Size {
        Size::new(self.phone.width.saturating_sub(2), self.phone.height.min(TALLEST_PHONE).saturating_sub(2))
    }
}

/// An iPhone and a cell are both about half as wide as they are tall. The frame and the margin take three.
fn phone_width(main: Rect) -> u16 {
    (main.height.min(TALLEST_PHONE).saturating_sub(2) + 3).min(main.width / 10 * 3)
}

/// Whether all three panes fit.
pub fn is_wide(size: Size) -> bool {
    size.width >= ROOM_FOR_THREE
}
