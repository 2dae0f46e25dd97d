//! System prompts that are on the screen but missing from the app's tree. A tap meant for the app would answer one.
//!
//! Asking for a prompt costs two snapshots or more, so it is done when there is reason to: an action moved
//! nothing, the picture moved while the tree did not, SpringBoard is listed among the active apps, or, on a
//! phone, before the first touch of each page.

use std::sync::Arc;

use ios_device::DeviceKind;
use ios_device::driver::{Alert, Driver};
use ios_screen::{SPRINGBOARD, Screen, fold};
use tokio_util::task::AbortOnDropHandle;

use crate::api::Fault;
use crate::link::Link;

pub struct Prompts {
    link: Arc<Link>,
    page: PageCheck,
}

/// Whether the page in front has been checked for a prompt.
enum PageCheck {
    Done,
    Due,
    /// Being asked while the caller thinks. Yields whether there is no prompt.
    Running(AbortOnDropHandle<bool>),
}

/// How much reason there is to ask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suspicion {
    None,
    /// The page is new, and asking is cheap enough to do before its first touch.
    NewPage,
    Strong,
}

impl Prompts {
    pub fn new(link: Arc<Link>) -> Self {
        Self { link, page: PageCheck::Done }
    }

    /// A prompt that the screen lacks. `apps` are the active ones, if the driver can list them.
    pub async fn unlisted(
        &mut self,
        screen: &Screen,
        apps: Option<&[String]>,
        suspicion: Suspicion,
    ) -> Result<Option<Alert>, Fault> {
        if screen.is_springboard() {
            self.skip_check();
            return Ok(None);
        }
        if suspicion != Suspicion::Strong && !apps.unwrap_or_default().iter().any(|app| app == SPRINGBOARD) {
            let may_be_hidden = apps.is_none() || self.link.device().info().kind == DeviceKind::Phone;
            if may_be_hidden && suspicion == Suspicion::NewPage {
                self.page = PageCheck::Due;
            }
            return Ok(None);
        }
        let alert = self.link.ask(Driver::alert).await?;
        self.page = PageCheck::Done;
        Ok(alert.filter(|alert| !is_in_tree(alert, screen)))
    }

    /// For a screen over which no prompt can hide, or on which asking would fail.
    pub fn skip_check(&mut self) {
        self.page = PageCheck::Done;
    }

    /// Starts a check that is due, so that it costs the next action nothing.
    pub fn check_meanwhile(&mut self) {
        if matches!(self.page, PageCheck::Due) {
            let driver = self.link.driver().clone();
            let asking = tokio::spawn(async move { matches!(driver.alert().await, Ok(None)) });
            self.page = PageCheck::Running(AbortOnDropHandle::new(asking));
        }
    }

    /// Whether the page is known to have had no prompt over it.
    pub async fn page_is_clear(&mut self) -> bool {
        let is_clear = match std::mem::replace(&mut self.page, PageCheck::Due) {
            PageCheck::Done => true,
            PageCheck::Due => false,
            PageCheck::Running(asking) => asking.await.unwrap_or(false),
        };
        if is_clear {
            self.page = PageCheck::Done;
        }
        is_clear
    }
}

fn is_in_tree(Alert { text, buttons }: &Alert, screen: &Screen) -> bool {
    let is_listed =
        |label: &String| screen.elements().iter().any(|element| fold(&element.label) == fold(label));
    // A prompt over the app's own alert can have the same buttons.
    let title = fold(text.lines().next().unwrap_or_default());
    let has_title =
        || screen.nodes().any(|node| [node.label, node.value].iter().any(|said| fold(said).contains(&title)));
    buttons.iter().all(is_listed) && (buttons.is_empty() || (screen.dialog().is_some() && has_title()))
}
