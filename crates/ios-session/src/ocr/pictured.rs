//! Adding what the picture says to a screen, and waiting on a screen that only the picture shows.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use image::{DynamicImage, ImageFormat};
use ios_screen::{Rect, Screen, Unreadable};
use tokio::time::{Instant, sleep};

use super::{OcrError, Phrase};
use crate::failure::Fault;
use crate::frames::{STATUS_BAR, Still};
use crate::picture::{Layout, develop};
use crate::pipeline::Run;
use crate::settle::IN_PLACE;
use crate::sight::POLL;

/// A game's picture may never rest.
const RESTLESS_AFTER: Duration = Duration::from_secs(2);

/// What was last read from the picture.
pub(crate) struct Pictured {
    picture: Arc<Still>,
    /// In points, or why there are none.
    phrases: Result<Vec<Phrase>, OcrError>,
}

impl Pictured {
    pub fn problem(&self) -> Option<&OcrError> {
        self.phrases.as_ref().err()
    }
}

impl Run<'_> {
    /// Adds the words in the picture, if the tree has none or the caller asked for them on this page.
    pub(crate) async fn add_seen_words(&mut self, screen: Screen) -> Result<Screen, Fault> {
        let sight = &mut self.rig.sight;
        sight
            .ocr_page
            .take_if(|page| page.title() != screen.title() || page.bundle_id() != screen.bundle_id());
        // A broken snapshot is soon mended.
        let wanted =
            sight.ocr_page.is_some() || screen.unreadable().is_some_and(|why| why != Unreadable::Broken);
        if !wanted || self.shared.admit(&screen).is_err() {
            self.rig.sight.pictured = None;
            return Ok(screen);
        }
        let (png, picture) = self.still().await?;
        let earlier = self.rig.sight.pictured.take();
        let pictured = match earlier.filter(|earlier| !picture.differs_from(&earlier.picture)) {
            Some(earlier) => earlier,
            None => Pictured { phrases: self.recognise(png, screen.bounds()).await?, picture },
        };
        let rules = self.shared.voice.rules();
        let scrubbed =
            |Phrase { text, rect }: &Phrase| (rules.scrub(text).unwrap_or_else(|| text.clone()), *rect);
        let screen = screen.with_seen(pictured.phrases.iter().flatten().map(scrubbed));
        self.rig.sight.pictured = Some(pictured);
        Ok(screen)
    }

    /// Waits for the picture that was last read to change and come to rest. False if there is no such picture.
    pub(crate) async fn await_picture(&self, patience: Duration) -> Result<bool, Fault> {
        let Some(pictured) = &self.rig.sight.pictured else { return Ok(false) };
        let (mut picture, mut deadline, mut moved) =
            (pictured.picture.clone(), Instant::now() + patience, None);
        while Instant::now() < deadline {
            let (began, now) = (Instant::now(), self.still().await?.1);
            if now.differs_from(&picture) {
                let first_moved = *moved.get_or_insert(began);
                (picture, deadline) = (now, (Instant::now() + IN_PLACE).min(first_moved + RESTLESS_AFTER));
            }
            sleep(POLL * 2).await;
        }
        Ok(true)
    }

    async fn still(&self) -> Result<(bytes::Bytes, Arc<Still>), Fault> {
        let link = &self.rig.link;
        let png = bytes::Bytes::from(link.ask(|| link.wda.screenshot()).await?);
        // The same bytes need no decoding.
        let known =
            self.rig.sight.pictured.as_ref().map(|pictured| &pictured.picture).filter(|known| known.is(&png));
        match known {
            Some(known) => Ok((png, known.clone())),
            None => develop(move || Ok((png.clone(), Arc::new(Still::new(png))))).await,
        }
    }

    async fn recognise(
        &self,
        png: bytes::Bytes,
        bounds: Rect,
    ) -> Result<Result<Vec<Phrase>, OcrError>, Fault> {
        let Some(ocr) = self.shared.settings.ocr.clone() else { return Ok(Err(OcrError::Missing)) };
        self.call.report("reading the picture");
        let layout = self.oriented(Layout { bounds, max_edge: u32::MAX, ..Layout::default() }).await;
        develop(move || {
            let (pixels, scale) = layout.draw(&png)?;
            let (size, mut upright) = (pixels.dimensions(), Vec::new());
            DynamicImage::ImageRgb8(pixels).write_to(Cursor::new(&mut upright), ImageFormat::Png)?;
            let in_points = |Phrase { text, rect }| Phrase {
                text,
                rect: Rect::new(rect.x / scale, rect.y / scale, rect.width / scale, rect.height / scale),
            };
            // In portrait the status bar's clock would make every minute a change.
            let top = if layout.is_landscape() { 0.0 } else { bounds.height * f64::from(STATUS_BAR) };
            let phrases = ocr.read(&upright, size);
            Ok(phrases
                .map(|found| found.into_iter().map(in_points).filter(|p| p.rect.centre().y > top).collect()))
        })
        .await
    }
}
