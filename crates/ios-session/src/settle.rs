//! Waiting for the screen to come to rest after a gesture.
//!
//! Rest is quiet time, not two equal reads: how much depends on what the screen looks like.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use ios_screen::{Element, Role, Screen};
use tokio::time::{Instant, sleep, sleep_until};

use crate::failure::Fault;
use crate::phases::Phase;
use crate::pipeline::Run;
use crate::sight::{FRAME_LAG, FRAME_POLL, Glance, LONGEST_ANIMATION, LONGEST_PAUSE, POLL, Seen};

/// How long a gesture is watched before it is said to have changed nothing.
pub(crate) const PATIENCE: Duration = Duration::from_millis(2500);
/// The quiet that a change in place needs: Settings search holds still for 0.42 s before its results.
pub(crate) const IN_PLACE: Duration = Duration::from_millis(450);
/// The quiet that a complete new page or a value read back needs.
pub(crate) const BRIEF: Duration = Duration::from_millis(50);
/// A page with fewer elements than this, its title and back button included, may be the start of one.
pub(crate) const COMPLETE_PAGE: usize = 7;
/// UIKit ignores touches while a transition runs, even if the tree already shows its end.
const TRANSITION: Duration = Duration::from_millis(350);

type Test<'a> = &'a (dyn Fn(&Screen) -> bool + Sync);

/// What a verb is waiting for.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    /// How long to wait for anything to happen.
    pub patience: Duration,
    /// The state that the verb is after, and the quiet that it needs once there.
    pub goal: Option<(Test<'a>, Duration)>,
    /// A state that proves rest without any quiet time.
    pub done_at_once: Option<Test<'a>>,
    /// Whether the app in front is meant to go away.
    pub leaves_app: bool,
}

impl<'a> Watch<'a> {
    pub const ANYTHING: Self = Self { patience: PATIENCE, goal: None, done_at_once: None, leaves_app: false };

    pub fn until(goal: Test<'a>, quiet: Duration) -> Self {
        Self { goal: Some((goal, quiet)), ..Self::ANYTHING }
    }

    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub fn leaving_app(self) -> Self {
        Self { leaves_app: true, ..self }
    }
}

/// What one read says of the transition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    /// Nothing, or not what was wanted, has happened yet.
    Pending,
    Sliding,
    /// A spinner, with or without a page's content beside it.
    Loading {
        beside_content: bool,
    },
    Empty,
    /// It is done if it stays like this for so long.
    Resting(Duration),
}

impl State {
    fn of(now: &Screen, before: &Screen, watch: Watch) -> Self {
        let new_page = !now.same_page(before);
        let unchanged = now.layout_hash() == before.layout_hash()
            || (!now.in_doubt() && now.content_hash() == before.content_hash());
        let tests = watch.done_at_once.map(|test| (test, Duration::ZERO)).into_iter().chain(watch.goal);
        let reached = tests.filter(|(test, _)| test(now)).map(|(_, quiet)| quiet).next();
        let complete = now.dialog().is_some() || now.visible().count() >= COMPLETE_PAGE;
        if reached.is_none() && (unchanged || (watch.goal.is_some() && !new_page)) {
            Self::Pending
        } else if now.is_mid_transition() && (new_page || !before.is_mid_transition()) {
            Self::Sliding
        } else if now.is_busy() && (new_page || !before.is_busy()) {
            Self::Loading { beside_content: new_page && complete }
        } else if !new_page && newcomers(now, before).any(says_wait) {
            Self::Loading { beside_content: true }
        } else if !unchanged && (now.is_blank() || now.unreadable().is_some()) {
            Self::Empty
        } else if let Some(quiet) = reached {
            Self::Resting(quiet)
        } else if watch.goal.is_some() && watch.leaves_app && now.dialog().is_none() {
            // A launch can pass through other screens on its way.
            Self::Pending
        } else {
            // A page uncovered by a dialog is not new: the answer may still be taking effect on it.
            let uncovered = before.dialog().is_some() && now.dialog().is_none();
            Self::Resting(if new_page && complete && !uncovered { BRIEF } else { IN_PLACE })
        }
    }

    /// How long the screen may stay in this state, and what to say if it does.
    fn limit(self, watch: Watch) -> (Duration, Option<&'static str>) {
        match self {
            Self::Pending => (watch.patience, None),
            Self::Sliding => (LONGEST_PAUSE * 2, None),
            // Some pages, such as Wi-Fi settings, spin for ever.
            Self::Loading { beside_content: true } => (Duration::from_secs(4), Some("still loading")),
            Self::Loading { beside_content: false } => (Duration::from_secs(15), Some("still loading")),
            Self::Empty => (Duration::from_secs(3), None),
            Self::Resting(_) => (Duration::from_secs(3), Some("still changing")),
        }
    }
}

/// How a wait ended.
struct Rest {
    glance: Glance,
    /// Whether the screen was seen to stay where it is.
    steady: bool,
}

/// What a wait saw besides the screen that it ended on.
#[derive(Default)]
pub(crate) struct Sightings {
    /// Why it ended before the screen came to rest.
    pub unfinished: Option<&'static str>,
    /// The first thing that came up on the way.
    pub passing: Option<String>,
    /// How often the content changed while the layout held, as only running times make it.
    pub ticks: u32,
}

/// What has come up on the same page: a toast, a spinner, a new line.
fn newcomers<'s>(now: &'s Screen, before: &'s Screen) -> impl Iterator<Item = &'s Element> {
    let known: HashSet<_> = before.elements().iter().map(Element::name).collect();
    let comparable = now.bundle_id() == before.bundle_id() && now.layout_hash() != before.layout_hash();
    now.visible()
        .filter(move |element| comparable && !element.name().is_empty() && !known.contains(element.name()))
}

/// A status such as "Checking…", in any language.
fn says_wait(element: &Element) -> bool {
    let is_status =
        matches!(element.role, Role::Text | Role::Cell | Role::Other) && element.label.chars().count() <= 40;
    is_status && (element.label.ends_with('…') || element.label.ends_with("..."))
}

/// The same while a page only moves sideways.
fn rows_hash(screen: &Screen) -> u64 {
    let mut hasher = DefaultHasher::new();
    screen.nodes().for_each(|node| (node.label, node.value, node.rect.y.to_bits()).hash(&mut hasher));
    hasher.finish()
}

impl Run<'_> {
    /// Waits for what the last gesture did, and gives the screen that it produced.
    pub(crate) async fn settle(&mut self, watch: Watch<'_>) -> Result<Arc<Screen>, Fault> {
        self.stopwatch.enter(Phase::Settle);
        let Some(before) = self.rig.sight.seen.clone() else { return self.look().await };
        // Where the picture shows what the tree does not, the tree has had its time once the picture rests.
        let watch = if self.await_picture(watch.patience).await? {
            watch.with_patience(Duration::ZERO)
        } else {
            watch
        };
        let Rest { glance, steady } = self.watch_until_rest(&before, watch).await?;
        let changed = glance.screen.layout_hash() != before.lean.layout_hash();
        if changed {
            self.rig.sight.frames_agree = self.picture_moved();
        }
        if !glance.screen.same_page(&before.lean) {
            self.rig.touch_after = self.rig.acted_at + TRANSITION;
        }
        let screen = self.confirm(glance, !changed && !watch.patience.is_zero()).await?;
        if let Some(seen) = &mut self.rig.sight.seen {
            seen.steady |= steady;
        }
        self.stopwatch.enter(Phase::Verify);
        self.rig.sight.departed.take_if(|_| watch.leaves_app);
        self.require_alive().await?;
        Ok(screen)
    }

    async fn watch_until_rest(&mut self, before: &Seen, watch: Watch<'_>) -> Result<Rest, Fault> {
        let started = Instant::now();
        let deadline = started + self.shared.settings.max_wait;
        let (mut entered, mut sliding_rows, mut content) = ((State::Pending, started), None, 0);
        self.sightings = Sightings::default();
        if self.rig.sight.reads_are_dear() && !before.is_playing {
            self.await_resting_picture(started + LONGEST_ANIMATION).await;
        }
        loop {
            let glance = self.glance().await?;
            let now = &glance.screen;
            let Sightings { passing, ticks, .. } = &mut self.sightings;
            if passing.is_none() {
                *passing = newcomers(now, &before.lean).next().map(|new| new.name().to_owned());
            }
            let last_content = std::mem::replace(&mut content, now.content_hash());
            *ticks += u32::from(content != last_content && !glance.held.is_zero());
            let state = match State::of(now, &before.lean, watch) {
                // Something came and went, and that was the answer.
                State::Pending if passing.is_some() && watch.goal.is_none() => State::Resting(IN_PLACE),
                state => state,
            };
            if state != entered.0 {
                entered = (state, glance.began);
            }
            // A page that was whole while it slid in has nothing left to show once it lands.
            if state == State::Resting(BRIEF) && sliding_rows.is_some_and(|rows| rows == rows_hash(now)) {
                return Ok(Rest { glance, steady: false });
            }
            sliding_rows = (state == State::Sliding).then(|| rows_hash(now));

            let mut next_read = glance.began + POLL;
            if let State::Resting(quiet) = state {
                if glance.held >= quiet || self.picture_rests(&glance, quiet).await {
                    return Ok(Rest { glance, steady: true });
                }
                // A read that straddled the end of the quiet time would need another after it.
                let due = glance.began + (quiet - glance.held);
                if due < next_read.max(Instant::now()) + self.rig.sight.read_cost {
                    next_read = due;
                }
            }
            let (limit, unfinished) = state.limit(watch);
            if glance.began >= deadline.min(entered.1 + limit) {
                self.sightings.unfinished = unfinished;
                return Ok(Rest { steady: !glance.held.is_zero(), glance });
            }
            if matches!(state, State::Loading { .. }) {
                self.call.report("waiting for the screen to load");
            }
            sleep_until(next_read).await;
        }
    }

    /// Whether the picture has moved since the gesture was sent, which shows that the stream follows the screen.
    fn picture_moved(&self) -> bool {
        self.rig.sight.frames.motion().is_some_and(|motion| motion.moved > self.sending_since)
    }

    /// Lets the gesture's animation play out, so that a dear read is not spent on the middle of it.
    async fn await_resting_picture(&self, deadline: Instant) {
        // The gesture may have left the depth cut; restoring it now overlaps the animation. The read retries it.
        let _ = self.rig.link.wda.prepare().await;
        while let Some(motion) = self.rig.sight.frames.motion()
            && !(self.picture_moved() && motion.is_resting())
            && Instant::now() < deadline
        {
            sleep(FRAME_POLL).await;
        }
    }

    /// Whether the picture shows the glance's screen resting for `quiet`. Waits for that if a read would take longer.
    async fn picture_rests(&self, glance: &Glance, quiet: Duration) -> bool {
        while let Some(motion) = self.rig.sight.frames.motion()
            && self.picture_moved()
            && motion.moved <= glance.began + FRAME_LAG
        {
            // Only frames that show the screen after the read began can speak for that read.
            let enough = (motion.moved + quiet).max(glance.began + FRAME_LAG + BRIEF);
            if motion.arrived >= enough {
                return true;
            }
            if enough - motion.arrived > self.rig.sight.read_cost {
                break;
            }
            sleep(FRAME_POLL).await;
        }
        false
    }
}
