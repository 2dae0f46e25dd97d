//! Places where the tree has words and the picture has nothing, as when a control has faded out.

use std::sync::Arc;

use bytes::Bytes;
use ios_screen::{Screen, hash};

use super::{Reader, Reading};
use crate::api::Fault;
use crate::picture::{Still, develop};

impl Reader {
    /// Names the texts and buttons that the live picture does not show. Some are clear by design, so it is only a doubt.
    pub(super) fn blanks(&self, screen: &Screen) -> Option<u64> {
        let still =
            self.motion().filter(|motion| motion.is_resting() && motion.moved >= self.acted_at)?.still?;
        let (blank, drawn): (Vec<_>, Vec<_>) =
            screen.lettered().partition(|element| still.is_blank(element.rect.grown(-2.0), screen.bounds()));
        // With more missing than drawn, it is a picture of another page, or of an app that forbids them.
        if blank.is_empty() || blank.len() > drawn.len() {
            return None;
        }
        Some(hash((screen.bundle_id(), blank.iter().map(|element| &element.label).collect::<Vec<_>>())))
    }

    /// Lets a screenshot decide for the device, where that calls hidden what the frames say is in view.
    pub async fn settle_disputes(&self, reading: &mut Reading) -> Result<(), Fault> {
        let png = Bytes::from(self.queries().screenshot().await?);
        let still = develop(move || Ok(Still::new(png))).await?;
        let bounds = reading.screen.bounds();
        // An app that forbids screenshots gives blank ones.
        if reading.screen.visible().any(|element| !still.is_blank(element.rect, bounds)) {
            Arc::make_mut(&mut reading.screen)
                .settle_disputes(|frame| still.is_blank(frame.grown(1.0), bounds));
        }
        Ok(())
    }
}
