//! System prompts that are on the screen but missing from the app's tree. A tap meant for the app would answer one.
//!
//! Asking for a prompt costs two snapshots or more, so it is done when there is reason to: an action moved
//! nothing, the picture moved while the tree did not, SpringBoard is listed among the active apps, or, on a
//! phone, before the first touch of each page.

use ios_device::DeviceKind;
use ios_screen::{Screen, fold};
use ios_wda::SPRINGBOARD;
use tokio_util::task::AbortOnDropHandle;

use crate::failure::Fault;
use crate::pipeline::Run;

/// Whether the page in front has been checked for a prompt.
pub(crate) enum PageCheck {
    Done,
    Due,
    /// Being asked while the caller thinks. Yields whether there is no prompt.
    Running(AbortOnDropHandle<bool>),
}

impl Run<'_> {
    /// The text and buttons of a prompt that the screen lacks.
    pub(crate) async fn unlisted_prompt(
        &mut self,
        screen: &Screen,
        suspected: bool,
    ) -> Result<Option<(String, Vec<String>)>, Fault> {
        let link = &self.rig.link;
        let sight = &mut self.rig.sight;
        if screen.bundle_id() == Some(SPRINGBOARD) || link.wda.depth() == 0 {
            sight.page_check = PageCheck::Done;
            return Ok(None);
        }
        if !suspected && !link.ask(|| link.wda.active_apps()).await?.iter().any(|app| app == SPRINGBOARD) {
            let is_new_page = sight.seen.as_ref().is_none_or(|seen| !seen.screen.same_page(screen));
            if is_new_page && self.shared.info.kind == DeviceKind::Phone && !sight.reads_are_dear() {
                sight.page_check = PageCheck::Due;
            }
            return Ok(None);
        }
        let alert = link.ask(|| link.wda.alert()).await?;
        sight.page_check = PageCheck::Done;
        let in_tree =
            |label: &String| screen.elements().iter().any(|element| fold(&element.label) == fold(label));
        // A prompt over the app's own alert can have the same buttons.
        let is_told = |text: &str| {
            let title = fold(text.lines().next().unwrap_or_default());
            screen.nodes().any(|node| [node.label, node.value].iter().any(|said| fold(said).contains(&title)))
        };
        Ok(alert.filter(|(text, buttons)| {
            !(buttons.iter().all(in_tree)
                && (buttons.is_empty() || (screen.dialog().is_some() && is_told(text))))
        }))
    }

    /// Starts a check that is due, so that it costs the next action nothing.
    pub(crate) fn check_page_meanwhile(&mut self) {
        if matches!(self.rig.sight.page_check, PageCheck::Due) {
            let wda = self.rig.link.wda.clone();
            let asking = tokio::spawn(async move { matches!(wda.alert().await, Ok(None)) });
            self.rig.sight.page_check = PageCheck::Running(AbortOnDropHandle::new(asking));
        }
    }

    /// Whether the page is known to have had no prompt over it.
    pub(crate) async fn page_is_clear(&mut self) -> bool {
        let is_clear = match std::mem::replace(&mut self.rig.sight.page_check, PageCheck::Due) {
            PageCheck::Done => true,
            PageCheck::Due => false,
            PageCheck::Running(asking) => asking.await.unwrap_or(false),
        };
        if is_clear {
            self.rig.sight.page_check = PageCheck::Done;
        }
        is_clear
    }
}
