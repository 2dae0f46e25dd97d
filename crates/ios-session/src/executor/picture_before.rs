//! The picture before an action, to catch a change that the tree does not show.

use bytes::Bytes;
use ios_screen::Screen;

use crate::api::Action;
use crate::picture::Still;
use crate::reader::Reader;
use crate::wait::PICTURE_SETTLED;

pub(super) enum PictureBefore {
    Frame(Bytes),
    Screenshot(Bytes),
}

impl PictureBefore {
    /// A frame is free. A screenshot is worth taking only where the tree is expected to miss the effect.
    pub async fn take(reader: &Reader, action: &Action, screen: &Screen) -> Option<Self> {
        if screen.unreadable().is_some() || matches!(action, Action::Pinch { .. }) {
            screenshot(reader).await.map(Self::Screenshot)
        } else {
            resting_frame(reader).map(Self::Frame)
        }
    }

    /// Compares it with the picture now, from the same source.
    pub async fn has_changed(&self, reader: &Reader) -> bool {
        let (before, after) = match self {
            Self::Frame(before) => (before, resting_frame(reader)),
            Self::Screenshot(before) => (before, screenshot(reader).await),
        };
        after.is_some_and(|after| Still::new(after).differs_from(&Still::new(before.clone())))
    }
}

async fn screenshot(reader: &Reader) -> Option<Bytes> {
    reader.queries().screenshot().await.ok().map(Bytes::from)
}

fn resting_frame(reader: &Reader) -> Option<Bytes> {
    reader.motion().filter(|motion| motion.still_for() >= PICTURE_SETTLED).map(|motion| motion.frame)
}
