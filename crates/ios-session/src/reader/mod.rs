//! What is on the screen, and how sure that is: a lean tree first, and the device's own word where that leaves doubt.

mod blanks;
mod frames;
mod front;
mod long_values;
mod picture_words;
mod prompt;
mod queries;
mod reading;
mod secrets;
mod source;
mod window;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use ios_device::driver::{Alert, Driver};
use ios_policy::Gate;
use ios_screen::{Refs, Screen, Tree};
use tokio::time::Instant;

use self::frames::{FrameWatch, Motion};
use self::front::{Banner, Front, is_ordinary, looks_locked};
use self::picture_words::PictureWords;
use self::prompt::{Prompts, Suspicion};
pub use self::queries::Queries;
pub use self::reading::{Draft, Reading};
pub use self::secrets::Keys;
use self::secrets::SecretPlaces;
use self::source::{Source, Sources};
pub use self::window::Window;
use crate::api::Fault;
use crate::link::{Link, locked};
use crate::ocr::{Ocr, Phrase};
use crate::report::Redaction;
use crate::wait::{
    ANIMATION_TAIL, FRESH, LONGEST_ANIMATION, LONGEST_PAUSE, POLL, SLOW_READ, SLOWEST_POLL, VIDEO_STOPPED,
    VISIBILITY, VISIBILITY_IN_PASSING, VISIBILITY_OF_LARGE_TREE, Wait,
};

/// On a phone, `visible` has taken over a minute for a tree of a few thousand nodes.
const LARGE_TREE: usize = 1000;

/// How sure a read must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// One that has only just been made will do.
    Recent,
    /// The same, on a page that has been checked for a system prompt.
    ToTouch,
    /// Made now.
    Now,
    /// Made now, for a caller who asked. One who finds the same screen twice may be waiting on a prompt.
    Requested,
    /// Made now, asking the device for a system prompt.
    WithPrompts,
    /// Of a screen that is about to be left, so not worth a slow read.
    InPassing,
}

pub struct Reader {
    link: Arc<Link>,
    gate: Arc<Gate>,
    redaction: Arc<Redaction>,
    window: Arc<Window>,
    sources: Sources,
    front: Front,
    frames: FrameWatch,
    prompts: Prompts,
    words: PictureWords,
    secrets: SecretPlaces,
    refs: Refs,
    /// The empty views over content that the device has said hide nothing.
    clear_veils: HashSet<u64>,
    last: Option<Reading>,
    /// Whether the screen may have changed since `last`.
    is_outdated: bool,
    /// When the latest gesture was answered.
    acted_at: Instant,
    /// Until when the picture's movement is accounted for: by a gesture, a change in the tree, or a look for what is over it.
    explained_until: Instant,
    /// What the latest lean read took.
    read_cost: Duration,
    /// The latest layout, and when it was first read.
    layout: Option<(u64, Instant)>,
    /// The last app to have been in front, through any system prompt over it.
    app: Option<String>,
    /// An app that has left the front, until someone has asked whether it exited.
    departed: Option<String>,
}

impl Reader {
    pub fn new(
        link: Arc<Link>,
        gate: Arc<Gate>,
        redaction: Arc<Redaction>,
        window: Arc<Window>,
        ocr: Option<Arc<dyn Ocr>>,
    ) -> Self {
        Self {
            sources: Sources::new(link.clone()),
            front: Front::new(link.clone()),
            frames: FrameWatch::new(link.driver().clone()),
            prompts: Prompts::new(link.clone()),
            words: PictureWords::new(link.clone(), ocr),
            link,
            gate,
            redaction,
            window,
            secrets: SecretPlaces::default(),
            refs: Refs::default(),
            clear_veils: HashSet::new(),
            last: None,
            is_outdated: false,
            acted_at: Instant::now(),
            explained_until: Instant::now(),
            read_cost: Duration::ZERO,
            layout: None,
            app: None,
            departed: None,
        }
    }

    pub async fn read(&mut self, mut freshness: Freshness) -> Result<Reading, Fault> {
        self.frames.wake();
        if freshness == Freshness::ToTouch {
            let is_clear = self.prompts.page_is_clear().await;
            freshness = if is_clear { Freshness::Recent } else { Freshness::WithPrompts };
        }
        if matches!(freshness, Freshness::Recent | Freshness::InPassing)
            && let Some(reading) = self.fresh().filter(|reading| reading.is_undelayed)
        {
            return Ok(reading.clone());
        }
        let draft = self.draft().await?;
        let is_same = self.last.as_ref().is_none_or(|last| last.lean_source == draft.source);
        let suspects_prompt = match freshness {
            Freshness::WithPrompts => true,
            Freshness::Requested => is_same,
            Freshness::InPassing => return self.finish_within(draft, false, VISIBILITY_IN_PASSING).await,
            _ => is_same && self.picture_moved_alone(),
        };
        self.finish(draft, suspects_prompt).await
    }

    /// Logs what the last read showed and, unless the wait is over, reads again.
    ///
    /// Reads come less often the longer the screen has stood still.
    pub async fn read_again(&mut self, wait: &mut Wait, saw: &str) -> Result<Option<Reading>, Fault> {
        let still_for = self.layout.map_or(Duration::ZERO, |(_, since)| since.elapsed());
        let began = self.last.as_ref().map_or_else(Instant::now, |last| last.began);
        if !wait.again(saw, began + (still_for / 10).clamp(POLL, SLOWEST_POLL)).await {
            return Ok(None);
        }
        self.read(Freshness::Now).await.map(Some)
    }

    /// The first half of a read, which is all that settling needs until it ends.
    pub async fn draft(&mut self) -> Result<Draft, Fault> {
        let (Source { text, mut tree, began }, banner) = self.front.read(&mut self.sources).await?;
        self.read_cost = began.elapsed();
        let unmasked = self.secrets.scrub(&mut tree, &self.redaction);
        let screen = self.screen_from(tree);
        let hash = screen.layout_hash();
        let (_, since) =
            *self.layout.insert(self.layout.filter(|(known, _)| *known == hash).unwrap_or((hash, began)));
        Ok(Draft {
            screen,
            began,
            held: began - since,
            ended: Instant::now(),
            source: text,
            unmasked,
            banner,
        })
    }

    /// The second half: resolves doubts, adds what the tree lacks, and gives out refs.
    pub async fn finish(&mut self, draft: Draft, suspects_prompt: bool) -> Result<Reading, Fault> {
        let is_large = draft.screen.tree().node_count() >= LARGE_TREE;
        let allowance = if is_large { VISIBILITY_OF_LARGE_TREE } else { VISIBILITY };
        self.finish_within(draft, suspects_prompt, allowance).await
    }

    /// `allowance` is the most that a read with `visible` may be expected to take.
    async fn finish_within(
        &mut self,
        mut draft: Draft,
        suspects_prompt: bool,
        allowance: Duration,
    ) -> Result<Reading, Fault> {
        let is_undelayed = draft.ended.elapsed() <= FRESH;
        let mut apps = self.front.apps().await?;
        if self.front.wait_out_switch(&draft, apps.as_deref()).await?
            || suspects_prompt && self.finds_shade_over(&draft).await?
        {
            draft = self.draft().await?;
            apps = self.front.apps().await?;
        }
        if draft.screen.is_springboard() && self.link.ask(Driver::is_locked).await? {
            self.link.unlock().await?;
            return Box::pin(self.read(Freshness::Now)).await;
        }
        if looks_locked(&draft.screen) {
            return Err(locked());
        }
        let (mut screen, mut truth, source) = self.resolve_doubt(&draft, allowance).await?;
        let is_in_doubt = screen.in_doubt() && Arc::ptr_eq(&source, &draft.source);

        let prompt = self
            .unlisted_prompt(truth.as_ref().unwrap_or(&screen), &screen, apps.as_deref(), suspects_prompt)
            .await?;
        self.follow_app(&screen);
        let mut apps_behind = apps.unwrap_or_else(|| self.app.iter().cloned().collect());
        apps_behind.retain(|app| is_ordinary(app) && screen.bundle_id() != Some(app));
        let may_enter = |app: &str| self.gate.may_enter(app).is_ok();
        let may_picture =
            may_enter(screen.bundle_id().unwrap_or_default()) && apps_behind.iter().all(|app| may_enter(app));
        if let Some(Alert { text, buttons }) = &prompt {
            let masked: Vec<_> = buttons.iter().map(|label| self.redaction.scrub(label)).collect();
            truth = Some(truth.unwrap_or_else(|| screen.clone()).with_system_alert(text, buttons));
            screen = screen.with_system_alert(&self.redaction.scrub(text), &masked);
        }
        let phrases = self.words.read(&screen, may_picture).await?.to_vec();
        if !phrases.is_empty() {
            let lines = || phrases.iter().map(|Phrase { text, rect }| (text.clone(), *rect));
            truth = Some(truth.unwrap_or_else(|| screen.clone()).with_seen(lines()));
            screen = screen.with_seen(lines().map(|(text, rect)| (self.redaction.scrub(&text), rect)));
        }
        if let Some(Banner { text, rect }) = &draft.banner {
            truth = Some(truth.unwrap_or_else(|| screen.clone()).with_banner(text.clone(), *rect));
            screen = screen.with_banner(self.redaction.scrub(text), *rect);
        }

        self.refs.assign(&mut screen);
        let screen = Arc::new(screen);
        self.window.show(may_picture.then(|| screen.clone()));
        let reading = Reading {
            truth: truth.map_or_else(|| screen.clone(), Arc::new),
            is_steady: draft.held
                > if draft.screen.is_mid_transition() { LONGEST_PAUSE } else { Duration::ZERO },
            is_playing: self.is_playing(&screen),
            caveats: self.caveats(&screen, is_in_doubt, draft.banner.is_some()),
            banner: draft.banner.as_ref().map(|banner| banner.rect),
            apps_behind,
            screen,
            lean: Arc::new(draft.screen),
            source,
            lean_source: draft.source,
            began: draft.began,
            ended: Instant::now(),
            is_undelayed: is_undelayed && !(is_in_doubt && allowance == VISIBILITY_IN_PASSING),
            has_unlisted_prompt: prompt.is_some(),
            is_from_the_tree: prompt.is_none()
                && !self.words.are_in_use()
                && !is_in_doubt
                && draft.banner.is_none(),
        };
        if self.current().is_none_or(|last| last.lean_source != reading.lean_source) {
            self.explained_until = reading.ended + ANIMATION_TAIL;
        } else if suspects_prompt {
            self.explained_until = self.explained_until.max(reading.began);
        }
        self.is_outdated = false;
        Ok(self.last.insert(reading).clone())
    }

    /// The latest read, even if a gesture has been sent since.
    pub fn last(&self) -> Option<&Reading> {
        self.last.as_ref()
    }

    /// The latest read, unless a gesture has been sent since.
    pub fn current(&self) -> Option<&Reading> {
        if self.is_outdated { None } else { self.last() }
    }

    /// The latest read, if it has only just been made.
    pub fn fresh(&self) -> Option<&Reading> {
        self.current().filter(|reading| reading.ended.elapsed() <= FRESH)
    }

    /// Notes that settling saw the latest read's screen come to rest.
    pub fn mark_steady(&mut self) {
        if let Some(last) = &mut self.last {
            last.is_steady = true;
        }
    }

    /// Makes the next use of the screen read it.
    pub fn outdate(&mut self) {
        self.is_outdated = true;
    }

    pub fn gesture_begins(&mut self) {
        (self.is_outdated, self.layout) = (true, None);
        self.window.outdate();
        self.refs.expect_change();
    }

    pub fn gesture_ended(&mut self) {
        self.acted_at = Instant::now();
    }

    pub fn acted_at(&self) -> Instant {
        self.acted_at
    }

    /// Says what is about to be typed, so that the fields that take it are treated accordingly.
    pub fn expect_keys(&mut self, keys: Option<Keys>) {
        self.secrets.expect(keys);
    }

    /// Says which app is about to be launched.
    pub fn expect_app(&mut self, bundle_id: &str) {
        self.front.expect_app(bundle_id);
    }

    /// Has the picture's words read too, until this page is left.
    pub fn use_ocr(&mut self, page: Arc<Screen>) {
        self.words.want_on(page);
        self.outdate();
    }

    /// Waits for a picture that shows what the tree does not to change and rest. False if the tree shows it all.
    pub async fn wait_for_picture(&self, patience: Duration) -> Result<bool, Fault> {
        self.words.wait_for_rest(patience).await
    }

    /// Uses the time until the next call.
    pub fn idle(&mut self) {
        self.prompts.check_meanwhile();
    }

    /// An app that has left the front since this was last asked.
    pub fn take_departed(&mut self) -> Option<String> {
        self.departed.take()
    }

    /// Whether the app in front is being left unread, so that its screen is only a frame.
    pub fn is_leaving_app_unread(&self) -> bool {
        self.sources.why_unread().is_some()
    }

    pub fn motion(&self) -> Option<Motion> {
        self.frames.motion()
    }

    pub fn read_cost(&self) -> Duration {
        self.read_cost
    }

    pub fn reads_are_slow(&self) -> bool {
        self.read_cost > SLOW_READ
    }

    pub fn refs(&self) -> &Refs {
        &self.refs
    }

    pub fn refs_mut(&mut self) -> &mut Refs {
        &mut self.refs
    }

    /// What else can be asked of the device.
    pub fn queries(&self) -> Queries<'_> {
        Queries::new(&self.link, &self.redaction)
    }

    /// The masked screen, the true one if that differs, and their source.
    async fn resolve_doubt(
        &mut self,
        draft: &Draft,
        allowance: Duration,
    ) -> Result<(Screen, Option<Screen>, Arc<str>), Fault> {
        let blanks = self.blanks(&draft.screen).filter(|blanks| !self.clear_veils.contains(blanks));
        if let Some(last) =
            self.current().filter(|last| last.lean_source == draft.source && last.is_from_the_tree)
            && blanks.is_none()
            && !last.screen.may_fade()
            && last.lean.tree() == draft.screen.tree()
        {
            let truth = draft.unmasked.is_some().then(|| Screen::clone(&last.truth));
            return Ok((Screen::clone(&last.screen), truth, last.source.clone()));
        }
        let truth = draft.unmasked.clone().map(|tree| self.screen_from(tree));
        let lean = truth.as_ref().unwrap_or(&draft.screen);
        let veil = lean.veil().filter(|veil| !self.clear_veils.contains(veil)).or(blanks);
        let is_too_slow =
            self.sources.estimate_visibility(lean.tree().node_count(), self.read_cost) > allowance;
        if !lean.in_doubt() && veil.is_none() || is_too_slow {
            return Ok((draft.screen.clone(), truth, draft.source.clone()));
        }
        let Source { text, mut tree, .. } = self.sources.with_visibility().await?;
        let unmasked = self.secrets.scrub(&mut tree, &self.redaction);
        let screen = self.screen_from(tree);
        if screen.visible().count() >= draft.screen.visible().count() {
            self.clear_veils.extend(veil);
        }
        Ok((screen, unmasked.map(|tree| self.screen_from(tree)), text))
    }

    fn screen_from(&self, tree: Tree) -> Screen {
        match self.sources.depth() {
            Some(depth) => Screen::new(tree).read_to_depth(depth),
            None => Screen::new(tree),
        }
    }

    async fn unlisted_prompt(
        &mut self,
        truth: &Screen,
        screen: &Screen,
        apps: Option<&[String]>,
        is_suspected: bool,
    ) -> Result<Option<Alert>, Fault> {
        if self.is_leaving_app_unread() {
            self.prompts.skip_check();
            return Ok(None);
        }
        let last = self.last.as_ref();
        let suspicion = if is_suspected || last.is_some_and(|last| last.has_unlisted_prompt) {
            Suspicion::Strong
        } else if !self.reads_are_slow() && last.is_none_or(|last| !last.screen.same_page(screen)) {
            Suspicion::NewPage
        } else {
            Suspicion::None
        };
        self.prompts.unlisted(truth, apps, suspicion).await
    }

    /// Looks for Notification Center, unless the live picture shows that nothing has come since the last read.
    async fn finds_shade_over(&mut self, draft: &Draft) -> Result<bool, Fault> {
        let is_unmoved = self.current().is_some()
            && self.motion().is_some_and(|motion| motion.moved <= self.explained_until);
        if is_unmoved
            || draft.screen.is_springboard()
            || draft.banner.is_some()
            || self.is_leaving_app_unread()
        {
            return Ok(false);
        }
        Ok(self.front.find_shade(&mut self.sources).await?.is_some())
    }

    fn caveats(&self, screen: &Screen, is_in_doubt: bool, has_banner: bool) -> Vec<String> {
        let caveats = [
            is_in_doubt.then(|| "judged by frames alone: asking what is covered would take too long".into()),
            has_banner.then(|| "a notification is showing at the top".into()),
            screen
                .has_cover_sheet()
                .then(|| "Notification Center or the lock screen is in front; home closes it".into()),
            self.sources.why_unread().map(|why| format!("left unread for a minute: {why}")),
            screen.is_cut_short().then(|| "deeper content is missing: the device reads no further".into()),
            self.words.problem().map(|problem| format!("{problem}; tap by x and y")),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// Whether the picture has changed and come to rest with no reason in the tree, as under a prompt that the tree lacks.
    fn picture_moved_alone(&self) -> bool {
        let (Some(last), Some(motion)) = (&self.last, self.motion()) else { return false };
        let has_rested = if last.is_playing {
            motion.still_for() >= VIDEO_STOPPED
        } else {
            motion.rested > Some(self.explained_until)
        };
        motion.moved > self.explained_until && has_rested
    }

    /// Whether the picture moves after any animation of the last gesture, or did so on this page and has not stopped.
    fn is_playing(&self, screen: &Screen) -> bool {
        let was_playing =
            self.last.as_ref().is_some_and(|last| last.is_playing && last.screen.same_page(screen));
        self.motion().is_some_and(|motion| {
            motion.still_for() < VIDEO_STOPPED
                && (was_playing || motion.moved > self.acted_at + LONGEST_ANIMATION)
        })
    }

    fn follow_app(&mut self, screen: &Screen) {
        let front = if screen.is_springboard() { None } else { screen.bundle_id() };
        if front != self.app.as_deref() && (front.is_some() || screen.dialog().is_none()) {
            self.departed =
                std::mem::replace(&mut self.app, front.map(str::to_owned)).or(self.departed.take());
        }
    }
}
