//! The checks of the live picture: that it keeps up, and does not hold other calls back.

use std::time::Duration;

use bytes::Bytes;
use ios_session::Failure;
use ios_session::device::wda::{Detail, Frames, Wda};
use tokio::time::{Instant, timeout};

use super::reading::median_read;
use super::{Trial, unchecked, unmet};

const FRAME_WITHIN: Duration = Duration::from_secs(3);
/// So many equal frames in a row are a picture at rest.
const STILL_FRAMES: u32 = 10;
const STILL_WITHIN: Duration = Duration::from_secs(10);
/// A picture that has rested for about this long is taken to have settled.
const MOST_LAG: Duration = Duration::from_millis(500);
/// Below this, a slower read is noise.
const SLACK: Duration = Duration::from_millis(50);

/// The stream, and its first frame.
async fn open(wda: &Wda) -> Result<(Box<dyn Frames>, Bytes), Failure> {
    let opened = async {
        let mut frames = wda.frames().await?;
        let first = frames.next().await?;
        Some((frames, first))
    };
    timeout(FRAME_WITHIN, opened).await.ok().flatten().ok_or_else(|| {
        unchecked("no frames arrive, so each action costs a read more; for a URL, set IOS_MCP_WDA__MJPEG_URL")
    })
}

/// The stream exists to save a read, so it must not cost one.
pub(super) async fn cost(wda: &Wda) -> Result<String, Failure> {
    let alone = median_read(wda, Detail::Lean).await.map_err(|failure| unchecked(failure.message))?.0;
    let (mut frames, _) = open(wda).await?;
    let beside = tokio::select! {
        read = median_read(wda, Detail::Lean) => read?.0,
        () = async { while frames.next().await.is_some() {} } => return Err(unmet("the stream broke off")),
    };
    let costs =
        format!("a read takes {} ms alone, and {} ms beside it", alone.as_millis(), beside.as_millis());
    if beside <= alone * 2 + SLACK { Ok(costs) } else { Err(unmet(costs)) }
}

async fn at_rest(frames: &mut dyn Frames, mut last: Bytes) -> Option<Bytes> {
    let mut equal = 0;
    while equal < STILL_FRAMES {
        let frame = frames.next().await?;
        equal = if frame == last { equal + 1 } else { 0 };
        last = frame;
    }
    Some(last)
}

impl Trial<'_> {
    /// A row lights up under the finger, so the screen has changed by the time that a tap is answered.
    pub(super) async fn stream_keeps_up(&mut self) -> Result<String, Failure> {
        let tap = self.aim_at_general().await?;
        let (mut frames, first) = open(&tap.wda).await?;
        let Ok(Some(still)) = timeout(STILL_WITHIN, at_rest(&mut *frames, first)).await else {
            return Err(unchecked("the frames of a still screen differ"));
        };
        let changed = async {
            while frames.next().await? == still {}
            Some(Instant::now())
        };
        let began = Instant::now();
        let answered = async { tap.send(Duration::ZERO).await.map(|()| Instant::now()) };
        let (answered, changed) = tokio::join!(answered, timeout(STILL_WITHIN, changed));
        let answered = answered?;
        self.found.costs_ms.push(("bare tap".into(), (answered - began).as_millis() as u64));
        self.general_opened().await.map_err(|_| unchecked("the tap opened no page"))?;

        let Ok(Some(changed)) = changed else { return Err(unmet("a page opened, and no frame showed it")) };
        let lag = changed.saturating_duration_since(answered);
        let seen = format!("a tap showed within {} ms of its answer", lag.as_millis());
        if lag <= MOST_LAG { Ok(seen) } else { Err(unmet(seen)) }
    }
}
