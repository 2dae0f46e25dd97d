//! Waiting for the screen to come to rest after a gesture.

use std::time::Duration;

use ios_screen::{Screen, hash};
use tokio::time::Instant;

use super::rest::{State, Watch, newcomers};
use crate::api::{Call, Fault, Note, WaitLog};
use crate::reader::{Draft, Reader, Reading};
use crate::wait::{BRIEF_QUIET, FRAME_LAG, FRAME_POLL, LONGEST_ANIMATION, POLL, QUIET, Wait};

/// What a wait saw besides the screen that it ended on.
#[derive(Default)]
pub(super) struct Settled {
    /// Why it ended before the screen came to rest.
    pub unfinished: Option<Note>,
    /// The first thing that came up on the way.
    pub passing: Option<String>,
    /// How often the content changed while the layout held, as only running times make it.
    pub ticks: u32,
    pub log: Option<Box<WaitLog<String>>>,
}

/// One wait for rest.
pub(super) struct Settling<'a> {
    pub reader: &'a mut Reader,
    pub call: &'a Call,
    /// The screen that the gesture was sent on.
    pub before: &'a Reading,
    pub sent_at: Instant,
    pub max_wait: Duration,
}

impl Settling<'_> {
    pub async fn run(mut self, mut watch: Watch<'_>) -> Result<(Reading, Settled), Fault> {
        // Where the picture shows what the tree does not, the tree has had its time once the picture rests.
        if self.reader.wait_for_picture(watch.patience).await? {
            watch.patience = Duration::ZERO;
        }
        let (mut wait, mut settled) = (Wait::up_to(self.max_wait), Settled::default());
        loop {
            let (draft, is_steady) = self.until_rest(watch, &mut wait, &mut settled).await?;
            let (app, layout) = (draft.screen.bundle_id().map(str::to_owned), draft.screen.layout_hash());
            let moved_nothing = layout == self.before.lean.layout_hash();
            let reading = self.reader.finish(draft, moved_nothing && !watch.patience.is_zero()).await?;
            // What rested may have been an app on its way out.
            if reading.lean.bundle_id() == app.as_deref() || self.sent_at.elapsed() > self.max_wait {
                if is_steady {
                    self.reader.mark_steady();
                }
                return Ok((reading, Settled { log: wait.into_log(), ..settled }));
            }
            settled = Settled::default();
        }
    }

    /// The last draft, and whether the screen was seen to stay where it is.
    async fn until_rest(
        &mut self,
        watch: Watch<'_>,
        wait: &mut Wait,
        settled: &mut Settled,
    ) -> Result<(Draft, bool), Fault> {
        let (started, before) = (Instant::now(), &*self.before.lean);
        let (mut entered, mut sliding_rows, mut content) = ((State::Pending, started), None, 0);
        if self.reader.reads_are_slow() && !self.before.is_playing {
            self.let_animation_end().await;
        }
        loop {
            let draft = self.reader.draft().await?;
            let now = &draft.screen;
            if settled.passing.is_none() {
                settled.passing = newcomers(now, before).next().map(|new| new.name().to_owned());
            }
            let last_content = std::mem::replace(&mut content, now.content_hash());
            settled.ticks += u32::from(content != last_content && !draft.held.is_zero());
            let state = match State::of(now, before, watch, self.call.keeps_statuses) {
                // Something came and went, and that was the answer.
                State::Pending if settled.passing.is_some() && watch.goal.is_none() => State::Resting(QUIET),
                state => state,
            };
            if state != entered.0 {
                entered = (state, draft.began);
            }
            // A page that was whole while it slid in has nothing left to show once it lands.
            if state == State::Resting(BRIEF_QUIET) && sliding_rows.is_some_and(|rows| rows == rows_hash(now))
            {
                return Ok((draft, false));
            }
            sliding_rows = (state == State::Sliding).then(|| rows_hash(now));

            let mut next_read = draft.began + POLL;
            if let State::Resting(quiet) = state {
                if draft.held >= quiet || self.picture_rests(&draft, quiet).await {
                    return Ok((draft, true));
                }
                // A read that straddled the end of the quiet time would need another after it.
                let due = draft.began + (quiet - draft.held);
                if due < next_read.max(Instant::now()) + self.reader.read_cost() {
                    next_read = due;
                }
            }
            if matches!(state, State::Loading { .. }) {
                self.call.report("waiting for the screen to load");
            }
            // The read that ends a wait must have begun after its limit, however long reads take.
            let (limit, unfinished) = state.limit(watch);
            wait.end_at((started + self.max_wait).min(entered.1 + limit) + draft.began.elapsed());
            if !wait.again(state.name(), next_read).await {
                settled.unfinished = unfinished;
                let is_steady = !draft.held.is_zero();
                return Ok((draft, is_steady));
            }
        }
    }

    /// Lets the gesture's animation play out, so that a slow read is not spent on the middle of it.
    async fn let_animation_end(&self) {
        let mut wait = Wait::up_to(LONGEST_ANIMATION);
        self.reader.queries().prepare().await;
        while self.reader.motion().is_some_and(|motion| motion.moved <= self.sent_at || !motion.is_resting())
            && wait.again_after("an animation", FRAME_POLL).await
        {}
    }

    /// Whether the picture shows the draft's screen resting for `quiet`. Waits for that if a read would take longer.
    async fn picture_rests(&self, draft: &Draft, quiet: Duration) -> bool {
        let mut wait = Wait::up_to(self.max_wait);
        // A picture that has moved since the gesture shows that the stream follows the screen.
        while let Some(motion) = self.reader.motion()
            && motion.moved > self.sent_at
            && motion.moved <= draft.began + FRAME_LAG
        {
            // Only frames that show the screen after the read began can speak for that read.
            let enough = (motion.moved + quiet).max(draft.began + FRAME_LAG + BRIEF_QUIET);
            if motion.arrived >= enough {
                return true;
            }
            if enough - motion.arrived > self.reader.read_cost()
                || !wait.again_after("rest", FRAME_POLL).await
            {
                break;
            }
        }
        false
    }
}

/// The same while a page only moves sideways.
fn rows_hash(screen: &Screen) -> u64 {
    hash(screen.nodes().map(|node| (node.label, node.value, node.rect.y.to_bits())).collect::<Vec<_>>())
}
