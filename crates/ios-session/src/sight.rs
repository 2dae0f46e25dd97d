//! Reading the screen: a lean tree first, and the device's own word where that leaves doubt.

use std::sync::Arc;
use std::time::Duration;

use ios_screen::{Element, Refs, Screen, Tree, TreeError};
use ios_wda::{Detail, SPRINGBOARD, WdaError};
use tokio::time::{Instant, sleep, sleep_until};

use crate::Code;
use crate::failure::Fault;
use crate::frames::FrameWatch;
use crate::link::Link;
use crate::ocr::Pictured;
use crate::pipeline::Run;
use crate::prompt::PageCheck;
use crate::source::Blind;

/// The shortest time from one read to the next.
pub(crate) const POLL: Duration = Duration::from_millis(60);
const SLOWEST_POLL: Duration = Duration::from_millis(250);
/// A read this recent is as good as one made now, as between the steps of a route.
const FRESH: Duration = Duration::from_millis(50);
/// The least time that a picture takes to reach us.
pub(crate) const FRAME_LAG: Duration = Duration::from_millis(30);
pub(crate) const FRAME_POLL: Duration = Duration::from_millis(10);
/// A page that looks part-way through a slide for this long is laid out that way.
pub(crate) const LONGEST_PAUSE: Duration = Duration::from_millis(1500);
/// How long the picture may still be showing a change that the tree has already reported.
const ANIMATION_TAIL: Duration = Duration::from_millis(280);
/// A picture that moves for longer than this after a gesture is moving by itself.
pub(crate) const LONGEST_ANIMATION: Duration = Duration::from_millis(600);
/// A video that holds for this long has stopped, and not merely dropped a frame.
const VIDEO_STOPPED: Duration = Duration::from_millis(300);
/// Where a read costs more than this, the picture is trusted to save one.
const DEAR_READ: Duration = Duration::from_millis(200);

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
    /// The last app to have been in front, through any system prompt over it.
    app: Option<String>,
    /// An app that has left the front, until someone has asked whether it exited.
    pub departed: Option<String>,
    pub blind: Option<Blind>,
    pub page_check: PageCheck,
    /// The page whose picture the caller asked to have read.
    pub ocr_page: Option<Arc<Screen>>,
    /// What the picture said at the latest read, if it was asked.
    pub pictured: Option<Pictured>,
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
    /// Whether the picture was moving by itself, as a video does.
    pub is_playing: bool,
    source: Arc<str>,
    began: Instant,
    ended: Instant,
    has_unlisted_prompt: bool,
    /// Whether the same source would give the same screen.
    is_from_the_tree: bool,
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
            app: None,
            departed: None,
            blind: None,
            page_check: PageCheck::Done,
            ocr_page: None,
            pictured: None,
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
                && if seen.is_playing {
                    motion.still_for() >= VIDEO_STOPPED
                } else {
                    motion.rested > Some(seen.ended)
                }
        })
    }

    /// Whether the picture moves after any animation of the last gesture, or did so on this page and has not stopped.
    fn is_playing(&self, screen: &Screen, acted_at: Instant) -> bool {
        let was_playing =
            self.seen.as_ref().is_some_and(|seen| seen.is_playing && seen.screen.same_page(screen));
        self.frames.motion().is_some_and(|motion| {
            motion.still_for() < VIDEO_STOPPED && (was_playing || motion.moved > acted_at + LONGEST_ANIMATION)
        })
    }

    fn follow_app(&mut self, screen: &Screen) {
        let front = screen.bundle_id().filter(|&app| app != SPRINGBOARD);
        if front != self.app.as_deref() && (front.is_some() || screen.dialog().is_none()) {
            self.departed =
                std::mem::replace(&mut self.app, front.map(str::to_owned)).or(self.departed.take());
        }
    }

    pub fn reads_are_dear(&self) -> bool {
        self.read_cost > DEAR_READ
    }

    /// The latest read, if it has only just been made.
    pub fn fresh(&self) -> Option<Arc<Screen>> {
        let seen = self.seen.as_ref().filter(|seen| !seen.outdated && seen.ended.elapsed() <= FRESH)?;
        Some(seen.screen.clone())
    }

    /// The latest read, if reading again would be dear and the picture, up to this moment, has not moved since.
    async fn vouched_for(&mut self) -> Option<Arc<Screen>> {
        let is_worth_it = self.frames_agree && self.reads_are_dear();
        let seen = self.seen.as_mut().filter(|seen| is_worth_it && !seen.outdated)?;
        let asked = Instant::now();
        loop {
            let motion = self.frames.motion().filter(|motion| motion.moved <= seen.began + FRAME_LAG)?;
            if motion.arrived >= asked + FRAME_LAG * 2 {
                seen.ended = Instant::now();
                return Some(seen.screen.clone());
            }
            sleep(FRAME_POLL).await;
        }
    }
}

impl Run<'_> {
    /// The screen to act on, read unless it is known not to have changed.
    pub(crate) async fn current(&mut self) -> Result<Arc<Screen>, Fault> {
        if !self.page_is_clear().await {
            return self.look_for_prompt().await;
        }
        if let Some(screen) = self.rig.sight.fresh() {
            return Ok(screen);
        }
        match self.rig.sight.vouched_for().await {
            Some(screen) => Ok(screen),
            None => self.look().await,
        }
    }

    /// The screen to judge by. The picture does not show all that the tree says, so it is no evidence here.
    pub(crate) async fn recent(&mut self) -> Result<Arc<Screen>, Fault> {
        match self.rig.sight.fresh() {
            Some(screen) => Ok(screen),
            None => self.look().await,
        }
    }

    pub(crate) async fn look(&mut self) -> Result<Arc<Screen>, Fault> {
        let glance = self.glance().await?;
        let suspect_prompt = self.rig.sight.picture_moved_alone(&glance);
        self.confirm(glance, suspect_prompt).await
    }

    /// Reads again, but not so soon that a wait would spin, and less often the longer the screen has stood still.
    pub(crate) async fn look_soon(&mut self) -> Result<Arc<Screen>, Fault> {
        if let Some(seen) = &self.rig.sight.seen {
            let still_for = self.rig.sight.layout.map_or(Duration::ZERO, |(_, since)| since.elapsed());
            sleep_until(seen.began + (still_for / 10).clamp(POLL, SLOWEST_POLL)).await;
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
        self.rig.sight.departed = None;
        self.shared.admit(&screen)?;
        Ok(screen)
    }

    pub(crate) async fn glance(&mut self) -> Result<Glance, Fault> {
        // A reply that was cut short is as good as a failed one.
        match self.glance_once().await {
            Err(fault) if fault.code == Code::ScreenUnreadable && self.rig.sight.blind.is_none() => {
                self.glance_once().await
            }
            glance => glance,
        }
    }

    async fn glance_once(&mut self) -> Result<Glance, Fault> {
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
        let same =
            last.as_ref().filter(|last| *last.source == source && !last.outdated && last.is_from_the_tree);
        let mut screen = match same {
            Some(last) => Screen::clone(&last.screen),
            None if lean.in_doubt() => {
                let link = &self.rig.link;
                let source = link.ask(|| link.wda.source(Detail::Visibility)).await?;
                self.screen_from(&source).await?
            }
            None => lean.clone(),
        };
        let suspect_prompt = suspect_prompt || last.is_some_and(|last| last.has_unlisted_prompt);
        let prompt = self.unlisted_prompt(&screen, suspect_prompt).await?;
        if let Some((text, buttons)) = &prompt {
            screen = screen.with_system_alert(text, buttons);
        }
        let mut screen = self.add_seen_words(screen).await?;
        self.rig.sight.follow_app(&screen);
        self.rig.sight.refs.assign(&mut screen);
        let screen = Arc::new(screen);
        self.shared.window.show(self.shared.admit(&screen).is_ok().then(|| screen.clone()));
        let is_playing = self.rig.sight.is_playing(&screen, self.rig.acted_at);
        self.rig.sight.seen = Some(Seen {
            is_playing,
            screen: screen.clone(),
            steady: held > if lean.is_mid_transition() { LONGEST_PAUSE } else { Duration::ZERO },
            is_whole: !lean.tree().reaches(depth),
            lean: Arc::new(lean),
            outdated: false,
            source: source.into(),
            began,
            ended: Instant::now(),
            has_unlisted_prompt: prompt.is_some(),
            is_from_the_tree: prompt.is_none() && self.rig.sight.pictured.is_none(),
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

    async fn screen_from(&mut self, source: &str) -> Result<Screen, Fault> {
        let mut tree = match Tree::parse(source) {
            Ok(tree) => tree,
            Err(error @ (TreeError::TooLarge | TreeError::TooManyNodes | TreeError::TooDeep)) => {
                self.go_blind(error.to_string()).await?;
                return Err(Fault::new(Code::ScreenUnreadable, error.to_string(), "Tap by position."));
            }
            Err(error) => return Err(Fault::new(Code::ScreenUnreadable, error.to_string(), "Look again.")),
        };
        if tree.bundle_id().is_none() {
            let link = &self.rig.link;
            tree.set_bundle_id(link.ask(|| link.wda.front_app()).await?);
        }
        self.rig.secrets.scrub(&mut tree, &self.shared.voice.rules());
        Ok(Screen::new(tree))
    }

    async fn ask_locked(&self) -> Result<bool, Fault> {
        let link = &self.rig.link;
        link.ask(|| link.wda.is_locked()).await
    }
}
