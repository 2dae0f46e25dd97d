//! The checks that only look.

use std::collections::BTreeSet;
use std::time::Duration;

use ios_session::device::wda::{Detail, Wda};
use ios_session::screen::{Screen, Tree};
use ios_session::{Failure, PictureOptions};
use tokio::time::Instant;

use super::{Trial, unmet};

const READS: usize = 3;

/// The median time of a few reads, and the last one's source.
pub(super) async fn median_read(wda: &Wda, detail: Detail) -> Result<(Duration, String), Failure> {
    wda.prepare().await.map_err(unmet)?;
    let (mut times, mut source) = (Vec::new(), String::new());
    for _ in 0..READS {
        let began = Instant::now();
        source = wda.source(detail).await.map_err(unmet)?;
        times.push(began.elapsed());
    }
    times.sort_unstable();
    Ok((times[READS / 2], source))
}

impl Trial<'_> {
    /// Compares what geometry says is visible with what the device says.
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
        let (took, source) = median_read(&self.wda(), detail).await?;
        let tree = Tree::parse(&source).map_err(unmet)?;
        self.found.costs_ms.push((format!("{name}, {} nodes", tree.node_count()), took.as_millis() as u64));
        Ok(Screen::new(tree))
    }

    pub(super) async fn screenshot_fits(&mut self) -> Result<String, Failure> {
        let bounds = self.session.inspect(Duration::ZERO, self.call, |screen| Some(screen.bounds())).await?;
        let (bounds, began) = (bounds.unwrap_or_default(), Instant::now());
        let picture = self.session.screenshot(PictureOptions::default(), self.call).await?;
        self.cost("screenshot, masked and fitted", began);
        let sizes =
            format!("{}x{} px for {}x{} points", picture.width, picture.height, bounds.width, bounds.height);
        let stretch = f64::from(picture.width) * bounds.height / (f64::from(picture.height) * bounds.width);
        if (0.98..=1.02).contains(&stretch) { Ok(sizes) } else { Err(unmet(sizes)) }
    }
}
