//! The one way to poll, and how long everything is waited for.
//!
//! A cancelled call's future is dropped, so every wait ends at once. A wait is stepped by its caller and does not
//! take a closure, since the compiler cannot yet prove an async closure's future to be `Send`.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use crate::api::{Fault, Seen, WaitLog};

/// How many different things a log keeps.
const LOGGED: usize = 6;

/// A deadline, and a log of what was seen on the way to it.
pub(crate) struct Wait {
    began: Instant,
    deadline: Instant,
    saw: Vec<Seen<String>>,
}

impl Wait {
    pub fn up_to(limit: Duration) -> Self {
        let began = Instant::now();
        Self { began, deadline: began + limit, saw: Vec::new() }
    }

    /// Moves the deadline, for a wait whose limit depends on what it sees.
    pub fn end_at(&mut self, deadline: Instant) {
        self.deadline = deadline;
    }

    pub fn is_over(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Logs what a try saw. Then sleeps until the next try is due, or gives false if time is up.
    pub async fn again(&mut self, saw: &str, due: Instant) -> bool {
        self.log(saw);
        if self.is_over() {
            return false;
        }
        sleep_until(due).await;
        true
    }

    /// The same at a steady pace.
    pub async fn again_after(&mut self, saw: &str, pause: Duration) -> bool {
        self.again(saw, Instant::now() + pause).await
    }

    pub fn log(&mut self, saw: &str) {
        match self.saw.last_mut() {
            Some(last) if last.what == saw => last.times += 1,
            _ => self.saw.push(Seen { what: saw.to_owned(), times: 1 }),
        }
        if self.saw.len() > LOGGED {
            self.saw.remove(0);
        }
    }

    /// What was seen, unless there was only one try.
    pub fn into_log(self) -> Option<Box<WaitLog<String>>> {
        let tries: u32 = self.saw.iter().map(|seen| seen.times).sum();
        let seconds = (self.began.elapsed().as_secs_f64() * 10.0).round() / 10.0;
        (tries > 1).then(|| Box::new(WaitLog { seconds, saw: self.saw }))
    }

    /// Ends the wait in a fault, which gets its log.
    pub fn fail(self, fault: Fault) -> Fault {
        Fault { waited: self.into_log(), ..fault }
    }
}

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

// Reading

/// The shortest time from one read to the next.
pub const POLL: Duration = ms(60);
/// The longest, on a screen that has long stood still.
pub const SLOWEST_POLL: Duration = ms(250);
/// A read this recent is as good as one made now, as between the steps of a route.
pub const FRESH: Duration = ms(50);
/// Where a read costs more than this, waits lean on the live picture.
pub const SLOW_READ: Duration = ms(200);
/// How long an app whose tree cannot be had is left unread.
pub const LEFT_UNREAD: Duration = ms(60_000);
/// How long a failed snapshot is taken again before an action goes on without one.
pub const SNAPSHOT_MENDS: Duration = ms(180);

/// The most that a read with `visible` may be expected to take. The device serves nothing else meanwhile.
pub const VISIBILITY: Duration = ms(10_000);
/// The same for a very large tree, where estimates are worst.
pub const VISIBILITY_OF_LARGE_TREE: Duration = ms(2000);
/// The same for a screen that is about to be left.
pub const VISIBILITY_IN_PASSING: Duration = ms(300);
/// How long two apps may both be active while one replaces the other.
pub const APP_SWITCH: Duration = ms(1500);

// The live picture

/// The least time that a frame takes to reach us.
pub const FRAME_LAG: Duration = ms(30);
pub const FRAME_POLL: Duration = ms(10);
/// A picture that has not moved for a couple of frames is at rest.
pub const PICTURE_REST: Duration = ms(90);
/// A picture that has rested for less than a caret's blink may be moving by itself.
pub const PICTURE_SETTLED: Duration = ms(600);
/// A stream that has sent nothing for this long says nothing about now.
pub const STREAM_STALLED: Duration = ms(200);
/// Streaming costs the device power, so it stops when the session has been idle this long.
pub const STREAM_IDLE: Duration = ms(60_000);
/// How long the picture may still be showing a change that the tree has already reported.
pub const ANIMATION_TAIL: Duration = ms(280);
/// A picture that moves for longer than this after a gesture is moving by itself.
pub const LONGEST_ANIMATION: Duration = ms(600);
/// A video that holds for this long has stopped, and not merely dropped a frame.
pub const VIDEO_STOPPED: Duration = ms(300);
/// A game's picture may never rest.
pub const PICTURE_NEVER_RESTS: Duration = ms(2000);
/// How long an onlooker's picture waits for the read that says what to mask in it.
pub const NEXT_READ: Duration = ms(5000);

// Settling

/// How long a gesture is watched before it is said to have changed nothing.
pub const NO_CHANGE: Duration = ms(2500);
/// The quiet that a change in place needs: Settings search holds still for 0.42 s before its results.
pub const QUIET: Duration = ms(450);
/// The quiet that a complete new page or a value read back needs.
pub const BRIEF_QUIET: Duration = ms(50);
/// The quiet that a list needs when a search has emptied it.
pub const RESULTS_COME: Duration = ms(1200);
/// UIKit ignores touches while a transition runs, even if the tree already shows its end.
pub const TRANSITION: Duration = ms(350);
/// A page that looks part-way through a slide for this long is laid out that way.
pub const LONGEST_PAUSE: Duration = ms(1500);
/// How long a screen may go on sliding, changing or being empty.
pub const UNSETTLED: Duration = ms(3000);
/// How long a spinner may be all that shows.
pub const LOADING: Duration = ms(15_000);
/// Some pages, such as Wi-Fi settings, spin for ever beside their content.
pub const LOADING_BESIDE_CONTENT: Duration = ms(4000);

// What an action is after

/// For a target or an alert to come up and be usable, unless the call says otherwise.
pub const TARGET_APPEARS: Duration = ms(1000);
pub const FOCUS_ARRIVES: Duration = ms(1200);
/// For keys to show where they may never, or where the ones before did so at once.
pub const KEYS_SHOW: Duration = ms(1200);
pub const KEYBOARD_LEAVES: Duration = ms(700);
/// A list that has not moved by now is at its end.
pub const LIST_MOVES: Duration = ms(600);
/// A wheel is UIKit's own, so it turns without waiting for the app.
pub const WHEEL_TURNS: Duration = ms(700);
/// For a list that is loading at its end to get its next page.
pub const NEXT_PAGE: Duration = ms(10_000);
pub const BANNER_LEAVES: Duration = ms(10_000);
/// The app in front may change a little this long before a link's own app arrives.
pub const LINK_ARRIVES: Duration = ms(1000);
pub const APP_COMES_FORWARD: Duration = ms(5000);
/// For a push, a face or a text size to show.
pub const DEVICE_CHANGE_SHOWS: Duration = ms(900);
/// The most that an expectation may ask for.
pub const LONGEST_EXPECTATION: Duration = ms(600_000);

// People and runners

pub const PERSON_ANSWERS: Duration = ms(600_000);
pub const PERSON_UNLOCKS: Duration = ms(5000);
pub const UNLOCK_POLL: Duration = ms(500);
/// How long an answer takes from a runner that is up, or known to be down.
pub const RUNNER_ANSWERS: Duration = ms(2000);
/// The unit of the pause before a failed read is made again.
pub const BACKOFF: Duration = ms(50);
