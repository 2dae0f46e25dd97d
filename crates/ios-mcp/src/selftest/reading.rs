//! The checks that only look.

use std::collections::BTreeSet;
use std::time::Duration;

use ios_session::device::Check;
use ios_session::device::wda::Detail;
use ios_session::screen::{Screen, Tree};
use ios_session::{Failure, PictureOptions};
use tokio::time::{Instant, timeout};

use super::{Trial, unmet};

const READS: usize = 3;
const FIRST_FRAME_WITHIN: Duration = Duration::from_secs(3);

impl Trial<'_> {
    /// Compares what geometry says is visible with what the device says.
    ///
    /// These reads take WebDriverAgent's one session, so the checks after them also prove that a lost one is replaced.
    pub(super) async fn lean_reads_agree(&mut self) -> Result<String, Failure> {
        let lean = self.timed_read(Detail::Lean, "lean read").await?;
        let full = self.timed_read(Detail::Visibility, "read with visibility").await?;
        let labels = |screen: &Screen| screen.visible().map(|element| element.name().to_owned()).collect();
        let (by_geometry, by_device): (BTreeSet<_>, BTreeSet<_>) = (labels(&lean), labels(&full));
        let differing = by_geometry.symmetric_difference(&by_device).count();
        // The row that a bar cuts through, at either end, may fall either way.
        match (by_device.len(), differing) {
            (0, _) => Err(unmet("the device shows no element")),
            (all, 0..=2) => Ok(format!("geometry and the device differ on {differing} of {all} elements")),
            (_, _) if lean.in_doubt() => Ok("geometry is in doubt here, so the device is asked".into()),
            (all, _) => {
                Err(unmet(format!("geometry and the device differ on {differing} of {all} elements")))
            }
        }
    }

    async fn timed_read(&mut self, detail: Detail, name: &str) -> Result<Screen, Failure> {
        let (mut times, mut source) = (Vec::new(), String::new());
        for _ in 0..READS {
            let began = Instant::now();
            source = self.wda.source(detail).await.map_err(|error| unmet(error.to_string()))?;
            times.push(began.elapsed().as_millis() as u64);
        }
        let tree = Tree::parse(&source).map_err(|error| unmet(error.to_string()))?;
        times.sort_unstable();
        self.costs_ms.push((format!("{name}, {} nodes", tree.node_count()), times[READS / 2]));
        Ok(Screen::new(tree))
    }

    pub(super) async fn screenshot_fits(&mut self) -> Result<String, Failure> {
        let bounds = self.session.inspect(Duration::ZERO, self.call, |screen| Some(screen.bounds())).await?;
        let (bounds, began) = (bounds.unwrap_or_default(), Instant::now());
        let picture = self.session.screenshot(PictureOptions::default(), self.call).await?;
        self.costs_ms.push(("screenshot, masked and fitted".into(), began.elapsed().as_millis() as u64));
        let sizes =
            format!("{}x{} px for {}x{} points", picture.width, picture.height, bounds.width, bounds.height);
        let stretch = f64::from(picture.width) * bounds.height / (f64::from(picture.height) * bounds.width);
        if (0.98..=1.02).contains(&stretch) { Ok(sizes) } else { Err(unmet(sizes)) }
    }

    pub(super) async fn video_streams(&mut self) {
        let first_frame = async { self.wda.frames().await?.next().await };
        self.checks.push(match timeout(FIRST_FRAME_WITHIN, first_frame).await {
            Ok(Some(_)) => Check::pass("video", "frames arrive"),
            _ => Check::warn(
                "video",
                "no frames, so each action costs a read more",
                "Set IOS_MCP_WDA__MJPEG_URL.",
            ),
        });
    }
}
