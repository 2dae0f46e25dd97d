//! Reading words from the picture, and waiting on a screen that only the picture shows.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use image::{DynamicImage, ImageFormat};
use ios_device::driver::{Driver, Orientation};
use ios_screen::{Rect, Screen, Unreadable};
use tokio::time::Instant;

use crate::api::Fault;
use crate::link::Link;
use crate::ocr::{Ocr, OcrError, Phrase};
use crate::picture::{Layout, STATUS_BAR, Still, develop};
use crate::wait::{PICTURE_NEVER_RESTS, POLL, QUIET, Wait};

type Phrases = Result<Vec<Phrase>, OcrError>;

pub struct PictureWords {
    link: Arc<Link>,
    ocr: Option<Arc<dyn Ocr>>,
    /// The page whose picture the caller asked to have read.
    wanted_on: Option<Arc<Screen>>,
    /// The picture at the latest read, if it was needed, and its phrases in points or why there are none.
    latest: Option<(Arc<Still>, Phrases)>,
}

impl PictureWords {
    pub fn new(link: Arc<Link>, ocr: Option<Arc<dyn Ocr>>) -> Self {
        Self { link, ocr, wanted_on: None, latest: None }
    }

    pub fn want_on(&mut self, page: Arc<Screen>) {
        self.wanted_on = Some(page);
    }

    /// Whether the latest read needed the picture.
    pub fn are_in_use(&self) -> bool {
        self.latest.is_some()
    }

    pub fn problem(&self) -> Option<&OcrError> {
        self.latest.as_ref()?.1.as_ref().err()
    }

    /// The phrases in the picture, if the tree has no words or the caller asked for them on this page.
    pub async fn read(&mut self, screen: &Screen, may_look: bool) -> Result<&[Phrase], Fault> {
        self.wanted_on
            .take_if(|page| page.title() != screen.title() || page.bundle_id() != screen.bundle_id());
        // A broken snapshot is soon mended.
        let is_wanted =
            self.wanted_on.is_some() || screen.unreadable().is_some_and(|why| why != Unreadable::Broken);
        if !(is_wanted && may_look) {
            self.latest = None;
            return Ok(&[]);
        }
        let (png, picture) = self.take_picture().await?;
        if self.latest.as_ref().is_none_or(|(earlier, _)| picture.differs_from(earlier)) {
            self.latest = Some((picture, self.recognise(png, screen.bounds()).await?));
        }
        Ok(self.latest.as_ref().and_then(|(_, phrases)| phrases.as_deref().ok()).unwrap_or_default())
    }

    /// Waits for the picture that was last read to change and come to rest. False if there is no such picture.
    pub async fn wait_for_rest(&self, patience: Duration) -> Result<bool, Fault> {
        let Some((picture, _)) = &self.latest else { return Ok(false) };
        let (mut picture, mut first_moved, mut wait) = (picture.clone(), None, Wait::up_to(patience));
        while !wait.is_over() {
            let (began, now) = (Instant::now(), self.take_picture().await?.1);
            if now.differs_from(&picture) {
                picture = now;
                wait.end_at(
                    (Instant::now() + QUIET).min(*first_moved.get_or_insert(began) + PICTURE_NEVER_RESTS),
                );
            }
            wait.again_after("the picture", POLL * 2).await;
        }
        Ok(true)
    }

    async fn take_picture(&self) -> Result<(Bytes, Arc<Still>), Fault> {
        let png = Bytes::from(self.link.ask(Driver::screenshot).await?);
        match &self.latest {
            // The same bytes need no decoding.
            Some((known, _)) if known.is(&png) => Ok((png, known.clone())),
            _ => develop(move || Ok((png.clone(), Arc::new(Still::new(png))))).await,
        }
    }

    async fn recognise(&self, png: Bytes, bounds: Rect) -> Result<Result<Vec<Phrase>, OcrError>, Fault> {
        let Some(ocr) = self.ocr.clone() else { return Ok(Err(OcrError::Missing)) };
        let layout = oriented(&self.link, Layout { bounds, max_edge: u32::MAX, ..Layout::default() }).await;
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

/// Asks which way a landscape device is turned, in case its picture comes sideways.
pub async fn oriented(link: &Link, layout: Layout) -> Layout {
    let turned_clockwise =
        layout.is_landscape() && link.once(Driver::orientation).await == Ok(Orientation::LandscapeRight);
    Layout { turned_clockwise, ..layout }
}
