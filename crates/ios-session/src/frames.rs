//! Watches the device's live picture, which says when the screen moved without costing a tree read.
//!
//! Frames only ever save a read or a wait. Where there are none, or they never rest, reads do the work.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use image::GrayImage;
use ios_wda::Wda;
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::session::lock;

/// Streaming costs the device power, so it stops when the session has been idle this long.
const IDLE: Duration = Duration::from_secs(60);
/// A stream that has sent nothing for this long has stalled, and says nothing about now.
const STALLED: Duration = Duration::from_millis(200);

/// A picture that has not moved for a couple of frames is at rest.
const REST: Duration = Duration::from_millis(90);

/// What the stream has shown.
#[derive(Clone)]
pub(crate) struct Motion {
    /// When the picture last moved.
    pub moved: Instant,
    /// When the latest frame came.
    pub arrived: Instant,
    /// When it was last at rest, which a video never is.
    pub rested: Option<Instant>,
    /// The picture as of `moved`.
    pub frame: Bytes,
}

impl Motion {
    pub fn still_for(&self) -> Duration {
        self.arrived - self.moved
    }

    pub fn is_resting(&self) -> bool {
        self.still_for() >= REST
    }
}

struct Board {
    motion: Option<Motion>,
    wanted: Instant,
}

pub(crate) struct FrameWatch {
    wda: Arc<Wda>,
    board: Arc<Mutex<Board>>,
    task: Option<AbortOnDropHandle<()>>,
}

impl FrameWatch {
    pub fn new(wda: Arc<Wda>) -> Self {
        Self { wda, board: Arc::new(Mutex::new(Board { motion: None, wanted: Instant::now() })), task: None }
    }

    /// Starts the stream, or keeps it from going idle.
    pub fn wake(&mut self) {
        lock(&self.board).wanted = Instant::now();
        if self.task.as_ref().is_none_or(AbortOnDropHandle::is_finished) {
            self.task =
                Some(AbortOnDropHandle::new(tokio::spawn(follow(self.wda.clone(), self.board.clone()))));
        }
    }

    /// What the stream shows now, if it is running.
    pub fn motion(&self) -> Option<Motion> {
        lock(&self.board).motion.clone().filter(|motion| motion.arrived.elapsed() <= STALLED)
    }
}

async fn follow(wda: Arc<Wda>, board: Arc<Mutex<Board>>) {
    let Some(mut frames) = wda.frames().await else { return };
    let (mut latest, mut rest) = (Bytes::new(), None::<Still>);
    while let Ok(Some(frame)) = timeout(IDLE, frames.next()).await {
        let arrived = Instant::now();
        // Compared with the picture at rest, not the last frame, so that a slow fade adds up.
        let changed = (frame != latest).then(|| Still::new(frame.clone()));
        let moved_to = changed.filter(|still| rest.as_ref().is_none_or(|rest| still.differs_from(rest)));
        latest = frame;

        let mut board = lock(&board);
        let rested = board.motion.as_ref().and_then(|motion| motion.rested);
        match &mut board.motion {
            // Anything may have come and gone during a stall.
            Some(motion) if moved_to.is_none() && arrived - motion.arrived <= STALLED => {
                motion.arrived = arrived;
                motion.rested = motion.is_resting().then_some(arrived).or(rested);
            }
            motion => *motion = Some(Motion { moved: arrived, arrived, rested, frame: latest.clone() }),
        }
        rest = moved_to.or(rest);
        if board.wanted.elapsed() > IDLE {
            return;
        }
    }
}

/// One picture, decoded for comparison.
pub(crate) struct Still {
    encoded: Bytes,
    pixels: Option<GrayImage>,
}

/// The share of the height taken by the status bar, whose clock is not movement.
pub(crate) const STATUS_BAR: f32 = 0.06;
/// A difference in brightness that compression does not produce.
const SHARP: u8 = 48;
/// A difference that counts only over a wide area, such as a dimming.
const FAINT: u8 = 8;
/// A caret's largest share of the width and of the height.
const CARET: (f32, f32) = (0.012, 0.05);

impl Still {
    pub fn new(encoded: Bytes) -> Self {
        Self { pixels: image::load_from_memory(&encoded).ok().map(|image| image.into_luma8()), encoded }
    }

    pub fn is(&self, encoded: &Bytes) -> bool {
        self.encoded == encoded
    }

    /// Whether more than the clock or a caret has changed.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (&self.pixels, &other.pixels) {
            (Some(a), Some(b)) if a.dimensions() == b.dimensions() => pixels_differ(a, b),
            _ => self.encoded != other.encoded,
        }
    }
}

fn pixels_differ(a: &GrayImage, b: &GrayImage) -> bool {
    let (width, height) = (a.width() as usize, a.height() as usize);
    let rows = a.chunks(width.max(1)).zip(b.chunks(width.max(1))).enumerate();
    let (mut faint, mut top, mut left, mut right) = (0, usize::MAX, usize::MAX, 0);
    for (y, (a, b)) in rows.skip((height as f32 * STATUS_BAR) as usize).filter(|(_, (a, b))| a != b) {
        for (x, difference) in a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).enumerate() {
            faint += usize::from(difference > FAINT);
            if difference > SHARP {
                (top, left, right) = (top.min(y), left.min(x), right.max(x));
                if (right - left) as f32 > width as f32 * CARET.0
                    || (y - top) as f32 > height as f32 * CARET.1
                {
                    return true;
                }
            }
        }
    }
    faint * 500 > width * height
}

#[cfg(test)]
mod tests {
    use image::Luma;

    use super::*;

    fn page_with(x: u32, y: u32, width: u32, height: u32, shade: u8) -> GrayImage {
        let inside = |px, py| (x..x + width).contains(&px) && (y..y + height).contains(&py);
        GrayImage::from_fn(400, 870, |px, py| Luma([if inside(px, py) { shade } else { 240 }]))
    }

    #[test]
    fn carets_and_the_clock_are_not_movement_but_a_digit_and_a_dimming_are() {
        let page = page_with(0, 0, 0, 0, 0);
        assert!(!pixels_differ(&page, &page_with(200, 300, 2, 22, 30)), "a caret");
        assert!(!pixels_differ(&page, &page_with(40, 20, 50, 14, 0)), "the clock");
        assert!(pixels_differ(&page, &page_with(200, 300, 8, 12, 30)), "a digit");
        assert!(pixels_differ(&page, &page_with(0, 0, 400, 870, 220)), "a dimming");
    }
}
