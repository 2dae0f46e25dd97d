//! Whose screen it is. The tree that the device gives is not always of what is shown, or of what takes a touch.

use std::sync::Arc;

use ios_device::driver::Driver;
use ios_screen::{Rect, SPRINGBOARD, Screen, one_line};

use super::reading::Draft;
use super::source::{Source, Sources};
use crate::api::Fault;
use crate::link::Link;
use crate::wait::{APP_SWITCH, POLL, Wait};

/// On an iPad this has the home screen's place, and nothing in it.
const DOCK: &str = "com.apple.DocumentManager.DockFolderViewService";
/// A snapshot that failed does not show that Notification Center has closed.
const SHADE_TRIES: u32 = 3;
const BANNER: &str = "NotificationShortLookView";
/// The share of the screen's height within which the system's strips lie, and how far they reach below their contents.
const STRIP: f64 = 0.3;
const STRIP_MARGIN: f64 = 24.0;

/// A notification that lies over the app.
#[derive(Clone)]
pub struct Banner {
    pub text: String,
    /// Where a touch would not reach what the tree shows.
    pub rect: Rect,
}

pub struct Front {
    link: Arc<Link>,
    is_shade_open: bool,
    /// An app that is being launched, and is read by name while the old one lingers.
    arriving: Option<String>,
    /// The app that was read and those beside it, when they last stayed so for longer than a switch takes.
    steady: (String, Vec<String>),
}

impl Front {
    pub fn new(link: Arc<Link>) -> Self {
        Self { link, is_shade_open: false, arriving: None, steady: Default::default() }
    }

    /// The tree of what is in front. Until the next read, the driver's calls go to that app.
    pub async fn read(&mut self, sources: &mut Sources) -> Result<(Source, Option<Banner>), Fault> {
        if self.is_shade_open
            && let Some(shade) = self.find_shade(sources).await?
        {
            return Ok((shade, None));
        }
        if let Some(app) = &self.arriving {
            let apps = self.apps().await?.unwrap_or_default();
            if !apps.contains(app) || apps.iter().all(|other| other == app || !is_ordinary(other)) {
                self.arriving = None;
            }
        }
        // An app that stayed named would hide every system prompt.
        self.link.driver().name_app(self.arriving.as_deref());
        let source = sources.lean().await?;
        match source.tree.bundle_id() {
            Some(DOCK) => {
                let is_empty = Screen::new(source.tree.clone()).is_blank();
                Ok((if is_empty { self.read_named(SPRINGBOARD, sources).await? } else { source }, None))
            }
            Some(SPRINGBOARD) => self.beneath_banner(source, sources).await,
            _ => Ok((source, None)),
        }
    }

    /// Reads this app by name from now on, until the one that it replaces has gone.
    ///
    /// On a phone, a question put to the app that is being suspended takes a minute.
    pub fn expect_app(&mut self, bundle_id: &str) {
        self.link.driver().name_app(Some(bundle_id));
        self.arriving = Some(bundle_id.to_owned());
    }

    /// Every app on the screen, if the driver can list them.
    pub async fn apps(&self) -> Result<Option<Vec<String>>, Fault> {
        self.link.ask(Driver::active_apps).await
    }

    /// Waits until a switch of apps is over. False if the draft was not read during one.
    pub async fn wait_out_switch(&mut self, draft: &Draft, apps: Option<&[String]>) -> Result<bool, Fault> {
        let (Some(apps), Some(read)) = (apps, draft.screen.bundle_id().filter(|app| is_ordinary(app))) else {
            return Ok(false);
        };
        // SpringBoard is also listed for its prompts, so it is waited for only before a read that could hang.
        let counts_home = draft.screen.in_doubt() && draft.banner.is_none();
        let rivals = |apps: &[String]| {
            let is_rival =
                |app: &&String| *app != read && (is_ordinary(app) || counts_home && *app == SPRINGBOARD);
            apps.iter().filter(is_rival).cloned().collect::<Vec<_>>()
        };
        let mut apps = apps.to_vec();
        let is_expected =
            self.arriving.as_deref() == Some(read) || self.steady == (read.to_owned(), rivals(&apps));
        if rivals(&apps).is_empty() || is_expected {
            return Ok(false);
        }
        let mut wait = Wait::up_to(APP_SWITCH);
        while apps.iter().any(|app| app == read) && !rivals(&apps).is_empty() {
            if !wait.again_after("two apps", POLL).await {
                self.steady = (read.to_owned(), rivals(&apps));
                break;
            }
            apps = self.apps().await?.unwrap_or_default();
        }
        Ok(true)
    }

    /// SpringBoard's tree, if Notification Center is open. The app's own tree does not show that.
    pub async fn find_shade(&mut self, sources: &mut Sources) -> Result<Option<Source>, Fault> {
        let mut tries = if self.is_shade_open { SHADE_TRIES } else { 1 };
        let (source, screen) = loop {
            let source = self.read_named(SPRINGBOARD, sources).await?;
            let screen = Screen::new(source.tree.clone());
            tries -= 1;
            if tries == 0 || !screen.has_failed() {
                break (source, screen);
            }
        };
        self.is_shade_open = screen.has_cover_sheet();
        if !self.is_shade_open {
            self.link.driver().name_app(None);
        }
        Ok(self.is_shade_open.then_some(source))
    }

    /// A banner makes SpringBoard the app that is read, while the app beneath is still shown and takes touches.
    async fn beneath_banner(
        &mut self,
        source: Source,
        sources: &mut Sources,
    ) -> Result<(Source, Option<Banner>), Fault> {
        let screen = Screen::new(source.tree.clone());
        // It stays open when an app is launched beneath it.
        self.is_shade_open = screen.has_cover_sheet();
        let Some(banner) = banner_on(&screen) else { return Ok((source, None)) };
        let apps = self.apps().await?.unwrap_or_else(|| apps_of_cards(&screen));
        let Some(app) = apps.iter().find(|app| is_ordinary(app)) else { return Ok((source, None)) };
        let source = self.read_named(app, sources).await?;
        // If the driver will not read that app, nothing says what a touch would meet.
        let rect = if source.tree.bundle_id() == Some(app) { banner.rect } else { screen.bounds() };
        Ok((source, Some(Banner { rect, ..banner })))
    }

    async fn read_named(&self, app: &str, sources: &mut Sources) -> Result<Source, Fault> {
        self.link.driver().name_app(Some(app));
        sources.lean().await
    }
}

/// Whether it is an app of its own, and not the system or a service that shows sheets over others.
pub fn is_ordinary(app: &str) -> bool {
    let is_service = app.starts_with("com.apple.") && (app.ends_with("Service") || app.ends_with("UI"));
    app != SPRINGBOARD && !is_service
}

/// A phone that was locked before its runner started does not say so. Its tree is then only empty scroll views.
pub fn looks_locked(screen: &Screen) -> bool {
    screen.is_springboard() && screen.elements().is_empty() && screen.scroll_area(None).is_some()
}

fn banner_on(screen: &Screen) -> Option<Banner> {
    if screen.dialog().is_some() || screen.has_cover_sheet() {
        return None;
    }
    let Some((index, banner)) = screen.nodes().enumerate().find(|(_, node)| node.id == BANNER) else {
        return strip_on(screen);
    };
    let mut labels = screen.nodes().take(banner.end).skip(index).map(|node| node.label);
    let text = match labels.next() {
        Some("") | None => labels.filter(|label| !label.is_empty()).collect::<Vec<_>>().join(", "),
        Some(own) => own.to_owned(),
    };
    Some(Banner { text: one_line(&text), rect: banner.rect })
}

/// Whatever else SpringBoard shows only at the top of an app, such as a call or an open Dynamic Island.
fn strip_on(screen: &Screen) -> Option<Banner> {
    let bounds = screen.bounds();
    let shown: Vec<_> = screen.visible().filter(|it| it.rect != bounds).collect();
    let contents = shown.iter().map(|it| it.rect).reduce(|a, b| a.union(b))?;
    let text = shown.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
    let is_strip = contents.bottom() < bounds.height * STRIP && !apps_of_cards(screen).is_empty();
    is_strip.then(|| Banner {
        text: one_line(&text),
        rect: Rect { height: contents.bottom() + STRIP_MARGIN, ..bounds },
    })
}

/// The app switcher's cards are named `card:BUNDLE:sceneID:…`.
fn apps_of_cards(screen: &Screen) -> Vec<String> {
    let apps = screen.nodes().filter_map(|node| node.id.strip_prefix("card:")?.split(':').next());
    apps.map(str::to_owned).collect()
}
