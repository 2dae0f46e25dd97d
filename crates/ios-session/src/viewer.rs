//! Watching a session without taking its turn or adding to what it does.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;
use ios_screen::Screen;
use ios_wda::{Transport, Wda};
use tokio::sync::watch;

use crate::Session;
use crate::picture::{Layout, develop};

/// How long a picture waits for the read that vouches for it.
const NEXT_READ_WITHIN: Duration = Duration::from_secs(5);

/// What onlookers are shown.
pub(crate) struct Window {
    /// A client of its own, so that its requests count for nothing in the session.
    camera: Wda,
    screens: watch::Sender<Option<Arc<Screen>>>,
    /// Whether no gesture has been sent since the latest screen was read.
    is_current: watch::Sender<bool>,
}

impl Window {
    pub fn new(transport: Arc<dyn Transport>) -> Self {
        Self {
            camera: Wda::new(transport),
            screens: watch::Sender::default(),
            is_current: watch::Sender::default(),
        }
    }

    /// Publishes a read; `None` for a screen that may not be shown.
    pub fn show(&self, screen: Option<Arc<Screen>>) {
        self.screens.send_replace(screen);
        self.is_current.send_replace(true);
    }

    pub fn outdate(&self) {
        self.is_current.send_replace(false);
    }
}

impl Session {
    /// Each screen as the session reads it: `None` before the first, and while a blocked app is in front.
    ///
    /// A screen holds no secret, but pass its text through [`Session::redact`] before showing or storing it.
    pub fn screens(&self) -> watch::Receiver<Option<Arc<Screen>>> {
        self.shared.window.screens.subscribe()
    }

    /// A masked picture for the person watching, to be taken when [`Session::screens`] changes.
    ///
    /// It reads no tree, so is masked by the session's own reads on either side of it. `None` if either
    /// is of a blocked app.
    pub async fn peek(&self, max_edge: u32) -> Option<RgbImage> {
        let window = &self.shared.window;
        let before = window.screens.borrow().clone()?;
        let png = window.camera.screenshot().await.ok()?;
        let mut is_current = window.is_current.subscribe();
        tokio::time::timeout(NEXT_READ_WITHIN, is_current.wait_for(|&current| current)).await.ok()?.ok()?;
        let after = window.screens.borrow().clone()?;
        let layout = Layout::masking([&before, &after], &self.shared.voice, max_edge);
        develop(move || layout.draw(&png)).await.ok().map(|(pixels, _)| pixels)
    }
}
