//! Watches the device's live picture, which says when the screen moved without costing a tree read.
//!
//! A stream can lag or freeze unnoticed. So frames may shorten a wait or raise a doubt, and never stand in for
//! the read that a touch is aimed by.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use ios_device::driver::Driver;
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::lock;
use crate::picture::Still;
use crate::wait::{PICTURE_REST, STREAM_IDLE, STREAM_STALLED};

/// What the stream has shown.
#[derive(Clone)]
pub struct Motion {
    /// When the picture last moved.
    pub moved: Instant,
    /// When the latest frame came.
    pub arrived: Instant,
    /// When it was last at rest, which a video never is.
    pub rested: Option<Instant>,
    /// The picture as of `moved`.
    pub frame: Bytes,
    /// The same, decoded.
    pub(super) still: Option<Arc<Still>>,
}

impl Motion {
    pub fn still_for(&self) -> Duration {
        self.arrived - self.moved
    }

    pub fn is_resting(&self) -> bool {
        self.still_for() >= PICTURE_REST
    }
}

struct Latest {
    motion: Option<Motion>,
    wanted: Instant,
}

pub struct FrameWatch {
    driver: Arc<dyn Driver>,
    latest: Arc<Mutex<Latest>>,
    task: Option<AbortOnDropHandle<()>>,
}

impl FrameWatch {
    pub fn new(driver: Arc<dyn Driver>) -> Self {
        Self {
            driver,
            latest: Arc::new(Mutex::new(Latest { motion: None, wanted: Instant::now() })),
            task: None,
        }
    }

    /// Starts the stream, or keeps it from going idle.
    pub fn wake(&mut self) {
        lock(&self.latest).wanted = Instant::now();
        if self.task.as_ref().is_none_or(AbortOnDropHandle::is_finished) {
            self.task =
                Some(AbortOnDropHandle::new(tokio::spawn(follow(self.driver.clone(), self.latest.clone()))));
        }
    }

    /// What the stream shows now, if it is running.
    pub fn motion(&self) -> Option<Motion> {
        lock(&self.latest).motion.clone().filter(|motion| motion.arrived.elapsed() <= STREAM_STALLED)
    }
}

async fn follow(driver: Arc<dyn Driver>, latest: Arc<Mutex<Latest>>) {
    let Some(mut frames) = driver.frames().await else { return };
    let (mut last_frame, mut rest) = (Bytes::new(), None::<Arc<Still>>);
    while let Ok(Some(frame)) = timeout(STREAM_IDLE, frames.next()).await {
        let arrived = Instant::now();
        // Compared with the picture at rest, not the last frame, so that a slow fade adds up.
        let changed = (frame != last_frame).then(|| Arc::new(Still::new(frame.clone())));
        let moved_to = changed.filter(|still| rest.as_ref().is_none_or(|rest| still.differs_from(rest)));
        last_frame = frame;
        rest = moved_to.clone().or(rest);

        let mut latest = lock(&latest);
        let rested = latest.motion.as_ref().and_then(|motion| motion.rested);
        match &mut latest.motion {
            // Anything may have come and gone during a stall.
            Some(motion) if moved_to.is_none() && arrived - motion.arrived <= STREAM_STALLED => {
                motion.arrived = arrived;
                motion.rested = motion.is_resting().then_some(arrived).or(rested);
            }
            motion => {
                *motion = Some(Motion {
                    moved: arrived,
                    arrived,
                    rested,
                    frame: last_frame.clone(),
                    still: rest.clone(),
                })
            }
        }
        if latest.wanted.elapsed() > STREAM_IDLE {
            return;
        }
    }
}
