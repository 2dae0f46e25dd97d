//! Fetching the rest of the values that a snapshot has cut, so that nothing else need know of the cut.

use ios_device::driver::RemoteElement;
use ios_screen::{CutValue, Tree};

use crate::link::Link;

/// Each costs a request a read, and no more fit on a screen.
const MOST_FETCHED: usize = 4;

#[derive(Default)]
pub struct LongValues {
    /// Those of the last read, which spare the next a search.
    handles: Vec<RemoteElement>,
}

impl LongValues {
    /// A value that cannot be had is marked as cut, and does not fail the read.
    pub async fn complete(&mut self, tree: &mut Tree, link: &Link) {
        let known = std::mem::take(&mut self.handles);
        for (index, cut) in tree.cut_values().iter().enumerate() {
            let whole = if index < MOST_FETCHED { self.fetch(cut, &known, link).await } else { None };
            tree.complete(cut, whole);
        }
    }

    async fn fetch(&mut self, cut: &CutValue, known: &[RemoteElement], link: &Link) -> Option<String> {
        if let Some(whole) = self.ask(cut, known, link).await {
            return Some(whole);
        }
        let found = link.once(|driver| driver.valued_at(cut.frame)).await.ok()?;
        self.ask(cut, &found, link).await
    }

    async fn ask(&mut self, cut: &CutValue, handles: &[RemoteElement], link: &Link) -> Option<String> {
        for handle in handles {
            if handle.rect == cut.frame
                && let Ok(Some(whole)) = link.once(|driver| driver.value_of(handle)).await
                && cut.is_start_of(&whole)
            {
                self.handles.push(handle.clone());
                return Some(whole);
            }
        }
        None
    }
}
