//! Watching a session without taking its turn or adding to what it does.

use std::sync::Arc;

use image::RgbImage;
use ios_device::driver::Driver;
use ios_screen::Screen;
use tokio::sync::watch;

use crate::picture::{Layout, develop};
use crate::report::Redaction;
use crate::wait::NEXT_READ;

/// What onlookers are shown.
pub struct Window {
    /// A driver of its own, so that its requests count for nothing in the session.
    camera: Arc<dyn Driver>,
    screens: watch::Sender<Option<Arc<Screen>>>,
    /// Whether no gesture has been sent since the latest screen was read.
    is_current: watch::Sender<bool>,
}

impl Window {
    pub fn new(camera: Arc<dyn Driver>) -> Self {
        Self { camera, screens: watch::Sender::default(), is_current: watch::Sender::default() }
    }

    /// Publishes a read; `None` for a screen that may not be shown.
    pub fn show(&self, screen: Option<Arc<Screen>>) {
        self.screens.send_replace(screen);
        self.is_current.send_replace(true);
    }

    pub fn outdate(&self) {
        self.is_current.send_replace(false);
    }

    pub fn screens(&self) -> watch::Receiver<Option<Arc<Screen>>> {
        self.screens.subscribe()
    }

    /// A picture, masked by the session's own reads on either side of it.
    pub async fn picture(&self, max_edge: u32, redaction: &Redaction) -> Option<RgbImage> {
        let before = self.screens.borrow().clone()?;
        let png = self.camera.screenshot().await.ok()?;
        let mut is_current = self.is_current.subscribe();
        tokio::time::timeout(NEXT_READ, is_current.wait_for(|&current| current)).await.ok()?.ok()?;
        let after = self.screens.borrow().clone()?;
        let layout = Layout::masking([&before, &after], &redaction.rules(), max_edge);
        develop(move || layout.draw(&png)).await.ok().map(|(pixels, _)| pixels)
    }
}
