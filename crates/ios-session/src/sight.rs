//! Reading the screen: a lean tree first, and the device's own word where that leaves doubt.

use std::sync::Arc;
use std::time::Duration;

use ios_screen::{Element, Refs, Screen, Tree};
use ios_wda::{Detail, FULL_DEPTH, SPRINGBOARD, WdaError};
use tokio::time::{Instant, sleep_until};

use crate::Code;
use crate::failure::Fault;
use crate::frames::FrameWatch;
use crate::link::Link;
use crate::pipeline::Run;

/// The shortest time from one read to the next.
pub(crate) const POLL: Duration = Duration::from_millis(60);
/// A read this recent is as good as one made now, as between the steps of a route.
const FRESH: Duration = Duration::from_millis(50);
/// The least time that a picture takes to reach us.
pub(crate) const FRAME_LAG: Duration = Duration::from_millis(30);
/// A page that looks part-way through a slide for this long is laid out that way.
pub(crate) const LONGEST_PAUSE: Duration = Duration::from_millis(1500);
/// How long the picture may still be showing a change that the tree has already reported.
const ANIMATION_TAIL: Duration = Duration::from_millis(280);
/// How long an app whose tree brought the runner down is left unread.
const BLIND_FOR: Duration = Duration::from_secs(60);

/// What the session knows of the screen.
pub(crate) struct Sight {
    pub refs: Refs,
    pub frames: FrameWatch,
    /// Whether the picture moved when the tree last did. A protected app streams black.
    pub frames_agree: bool,
    /// The latest finished read.
    pub seen: Option<Seen>,
    /// What the caller was last told, which replies are relative to.
    pub shown: Option<Arc<Screen>>,
    /// What the latest lean read took.
    pub read_cost: Duration,
    /// The latest layout, and when it was first read.
    layout: Option<(u64, Instant)>,
    /// An app not to read, and until when.
    blind: Option<(String, Instant)>,
}

/// One lean read.
pub(crate) struct Glance {
    pub screen: Screen,
    pub began: Instant,
    /// How long its layout had been the same when it began.
    pub held: Duration,
    source: String,
    depth: u32,
}

/// A read that has its doubts resolved and its refs.
#[derive(Clone)]
pub(crate) struct Seen {
    pub screen: Arc<Screen>,
    /// The same by geometry alone, to compare later glances with.
    pub lean: Arc<Screen>,
    /// Whether it was at rest.
    pub steady: bool,
    /// Whether a gesture has been sent since.
    pub outdated: bool,
    /// Whether the device read as deep as the tree goes.
    pub is_whole: bool,
    source: Arc<str>,
    began: Instant,
    ended: Instant,
    has_unlisted_prompt: bool,
}

impl Sight {
    pub fn new(link: &Link) -> Self {
        Self {
            refs: Refs::default(),
            frames: FrameWatch::new(link.wda.clone()),
            frames_agree: false,
            seen: None,
            shown: None,
            read_cost: Duration::ZERO,
            layout: None,
            blind: None,
        }
    }

    /// Makes the next use of the screen read it.
    pub fn forget(&mut self) {
        if let Some(seen) = &mut self.seen {
            seen.outdated = true;
        }
    }

    /// Whether the picture has changed and come to rest while the tree has not, as under a prompt that it lacks.
    fn picture_moved_alone(&self, glance: &Glance) -> bool {
        self.seen.as_ref().zip(self.frames.motion()).is_some_and(|(seen, motion)| {
            *seen.source == glance.source
                && motion.moved > seen.ended + ANIMATION_TAIL
                && motion.rested > Some(seen.ended)
        })
    }

    /// The latest read, if the screen is known not to have changed since.
    pub fn still_good(&self) -> Option<&Seen> {
        let seen = self.seen.as_ref().filter(|seen| !seen.outdated)?;
        let unmoved = self.frames.motion().is_some_and(|motion| motion.moved <= seen.began + FRAME_LAG);
        (seen.ended.elapsed() <= FRESH || (unmoved && self.frames_agree)).then_some(seen)
    }
}

impl Run<'_> {
    /// The screen as it is now, read only if it may have changed.
    pub(crate) async fn current(&mut self) -> Result<Arc<Screen>, Fault> {
        match self.rig.sight.still_good() {
            Some(seen) => Ok(seen.screen.clone()),
            None => self.look().await,
        }
    }

    pub(crate) async fn look(&mut self) -> Result<Arc<Screen>, Fault> {
        let glance = self.glance().await?;
        let suspect_prompt = self.rig.sight.picture_moved_alone(&glance);
        self.confirm(glance, suspect_prompt).await
    }

    /// Reads again, but not so soon that a wait would spin.
    pub(crate) async fn look_soon(&mut self) -> Result<Arc<Screen>, Fault> {
        if let Some(seen) = &self.rig.sight.seen {
            sleep_until(seen.began + POLL).await;
        }
        self.look().await
    }

    /// Reads, and asks for a system prompt that the tree may lack.
    pub(crate) async fn look_for_prompt(&mut self) -> Result<Arc<Screen>, Fault> {
        let glance = self.glance().await?;
        self.confirm(glance, true).await
    }

    /// Reads for a caller who asked to. One who finds the same screen twice may be waiting on a prompt.
    pub(crate) async fn look_again(&mut self) -> Result<Arc<Screen>, Fault> {
        let glance = self.glance().await?;
        let nothing_new = self.rig.sight.seen.as_ref().is_none_or(|seen| *seen.source == glance.source);
        let screen = self.confirm(glance, nothing_new).await?;
        self.shared.admit(&screen)?;
        Ok(screen)
    }

    pub(crate) async fn glance(&mut self) -> Result<Glance, Fault> {
        let (source, began) = self.lean_source().await?;
        let depth = self.rig.link.wda.depth();
        self.rig.sight.read_cost = began.elapsed();
        let screen = self.screen_from(&source).await?;
        let hash = screen.layout_hash();
        let layout = self.rig.sight.layout.filter(|(known, _)| *known == hash).unwrap_or((hash, began));
        self.rig.sight.layout = Some(layout);
        Ok(Glance { screen, began, held: began - layout.1, source, depth })
    }

    /// Restarts the count of how long the layout has held, as a gesture must.
    pub(crate) fn disturb(&mut self) {
        self.rig.sight.forget();
        self.rig.sight.layout = None;
        self.shared.window.outdate();
    }

    /// Turns a glance into the screen that callers are told of.
    pub(crate) async fn confirm(
        &mut self,
        glance: Glance,
        suspect_prompt: bool,
    ) -> Result<Arc<Screen>, Fault> {
        let Glance { screen: lean, began, held, source, depth } = glance;
        let last = self.rig.sight.seen.clone();
        if lean.bundle_id() == Some(SPRINGBOARD) && self.ask_locked().await? {
            self.rig.link.recover(WdaError::Locked, &mut 0).await?;
            return Box::pin(self.look()).await;
        }
        let same = last
            .as_ref()
            .filter(|last| *last.source == source && !last.outdated && !last.has_unlisted_prompt);
        let mut screen = match same {
            Some(last) => Screen::clone(&last.screen),
            None if lean.in_doubt() => {
                let link = &self.rig.link;
                self.screen_from(&link.ask(|| link.wda.source(Detail::Visibility)).await?).await?
            }
            None => lean.clone(),
        };
        let suspect_prompt = suspect_prompt || last.is_some_and(|last| last.has_unlisted_prompt);
        let prompt = self.unlisted_prompt(&screen, suspect_prompt).await?;
        if let Some((text, buttons)) = &prompt {
            screen = screen.with_system_alert(text, buttons);
        }
        self.rig.sight.refs.assign(&mut screen);
        let screen = Arc::new(screen);
        self.shared.window.show(self.shared.admit(&screen).is_ok().then(|| screen.clone()));
        self.rig.sight.seen = Some(Seen {
            screen: screen.clone(),
            steady: held > if lean.is_mid_transition() { LONGEST_PAUSE } else { Duration::ZERO },
            is_whole: lean.tree().depth() <= depth as usize,
            lean: Arc::new(lean),
            outdated: false,
            source: source.into(),
            began,
            ended: Instant::now(),
            has_unlisted_prompt: prompt.is_some(),
        });
        Ok(screen)
    }

    /// The element as the device reported it, secrets and all. Only for comparing, never for showing.
    pub(crate) fn raw(&self, element: &Element) -> Option<Element> {
        if !self.rig.secrets.any() {
            return Some(element.clone());
        }
        let screen = Screen::new(Tree::parse(&self.rig.sight.seen.as_ref()?.source).ok()?);
        screen.elements().iter().find(|raw| raw.rect == element.rect && raw.role == element.role).cloned()
    }

    /// The lean tree, and when the request for it was made.
    ///
    /// A snapshot that keeps failing is tried shallower. An app whose tree keeps bringing the runner down
    /// is left unread for a while, as an unreadable screen that screenshots and point taps still serve.
    async fn lean_source(&mut self) -> Result<(String, Instant), Fault> {
        if let Some(source) = self.stand_in_source().await? {
            return Ok((source, Instant::now()));
        }
        let link = &self.rig.link;
        let (mut depth, mut failures, mut crashes) = (FULL_DEPTH, 0, 0);
        while crashes < 2 {
            link.wda.set_depth(depth);
            let read = async {
                link.wda.prepare().await?;
                let began = Instant::now();
                link.wda.source(Detail::Lean).await.map(|source| (source, began))
            };
            let error = match read.await {
                Ok(read) => return Ok(read),
                Err(error) => error,
            };
            crashes += u32::from(matches!(error, WdaError::ReplyLost(_)));
            if matches!(error, WdaError::Stale(_)) && failures > 0 {
                depth = depth * 2 / 3;
            }
            link.recover(error, &mut failures).await?;
        }
        link.wda.set_depth(0);
        self.rig.sight.blind = Some((link.ask(|| link.wda.front_app()).await?, Instant::now() + BLIND_FOR));
        Box::pin(self.lean_source()).await
    }

    /// A tree with nothing but its root, while the app in front is not to be read.
    async fn stand_in_source(&mut self) -> Result<Option<String>, Fault> {
        let Some((app, until)) = &self.rig.sight.blind else { return Ok(None) };
        let link = &self.rig.link;
        if Instant::now() >= *until || !link.ask(|| link.wda.active_apps()).await?.contains(app) {
            self.rig.sight.blind = None;
            return Ok(None);
        }
        let rect = link.ask(|| link.wda.window_rect()).await?;
        Ok(Some(serde_json::json!({"type": "Application", "rect": rect}).to_string()))
    }

    async fn screen_from(&self, source: &str) -> Result<Screen, Fault> {
        let unreadable =
            |error| Fault::new(Code::ScreenUnreadable, format!("{error}"), "Wait a moment and look again.");
        let mut tree = Tree::parse(source).map_err(unreadable)?;
        if tree.bundle_id().is_none() {
            let link = &self.rig.link;
            tree.set_bundle_id(link.ask(|| link.wda.front_app()).await?);
        }
        if self.rig.secrets.any() {
            let rules = self.shared.voice.rules();
            tree.rewrite_text(|text, is_field_value| rules.scrub(text, is_field_value));
        }
        Ok(Screen::new(tree))
    }

    async fn ask_locked(&self) -> Result<bool, Fault> {
        let link = &self.rig.link;
        link.ask(|| link.wda.is_locked()).await
    }

    /// A system prompt that is up but missing from the app's tree.
    ///
    /// Asking costs two snapshots, so unless there is other reason to, that waits for SpringBoard to be
    /// listed among the active apps, which costs none.
    async fn unlisted_prompt(
        &self,
        screen: &Screen,
        suspected: bool,
    ) -> Result<Option<(String, Vec<String>)>, Fault> {
        let link = &self.rig.link;
        if screen.bundle_id() == Some(SPRINGBOARD) || link.wda.depth() == 0 {
            return Ok(None);
        }
        if !suspected && !link.ask(|| link.wda.active_apps()).await?.iter().any(|app| app == SPRINGBOARD) {
            return Ok(None);
        }
        let in_tree = |label: &String| {
            screen.visible().any(|element| ios_screen::fold(&element.label) == ios_screen::fold(label))
        };
        let alert = link.ask(|| link.wda.alert()).await?;
        Ok(alert.filter(|(_, buttons)| {
            !(buttons.iter().all(in_tree) && (screen.dialog().is_some() || buttons.is_empty()))
        }))
    }
}
