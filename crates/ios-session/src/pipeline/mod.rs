//! One call's run through the pipeline, from the screen before a step to the record of it.

mod record;
mod reply;
mod route;
mod verdict;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::SystemTime;

use ios_policy::SafeText;
use ios_screen::{DialogKind, Screen};
use ios_wda::WdaError;
use tokio::time::Instant;

use crate::batch::Played;
use crate::failure::Fault;
use crate::phases::Stopwatch;
use crate::resolve::Aim;
use crate::session::{Rig, Shared};
use crate::settle::Sightings;
use crate::{Action, Call, Code, Effect, Failure, Outcome, Phases, Step};

const SNAPSHOT_RETRIES: u32 = 3;

/// One call's hold on the device, and what its current step has done so far.
pub(crate) struct Run<'a> {
    pub shared: &'a Shared,
    pub rig: &'a mut Rig,
    pub call: &'a Call,
    pub stopwatch: Stopwatch,
    pub aim: Aim,
    /// The screen that the step started on.
    pub before: Option<Arc<Screen>>,
    /// The read before that one, to tell what is moving.
    pub earlier: Option<Arc<Screen>>,
    /// How many gestures may have reached the device.
    pub gestures: u32,
    /// The screen that the last one was sent on.
    pub sent_on: Option<Arc<Screen>>,
    /// Whether keys have reached it, after which the step cannot start over.
    pub has_typed: bool,
    /// When the last gesture was sent.
    pub sending_since: Instant,
    /// Why the last gesture's reply never came.
    pub lost: Option<WdaError>,
    /// Why the last gesture provably never ran.
    pub unsent: Option<WdaError>,
    /// What the last wait saw.
    pub sightings: Sightings,
    started: SystemTime,
}

/// A step that has run and been recorded.
struct Finished {
    result: Result<(Effect, String), Fault>,
    line: SafeText,
    played: Played,
    phases: Phases,
}

pub(crate) fn cancelled() -> Fault {
    Fault::new(Code::Cancelled, "the call was cancelled", "Nothing was sent to the device.")
}

impl<'a> Run<'a> {
    pub fn new(shared: &'a Shared, rig: &'a mut Rig, call: &'a Call) -> Self {
        rig.sight.frames.wake();
        Self {
            shared,
            rig,
            call,
            stopwatch: Stopwatch::start(),
            aim: Aim::default(),
            before: None,
            earlier: None,
            gestures: 0,
            sent_on: None,
            has_typed: false,
            sending_since: Instant::now(),
            lost: None,
            unsent: None,
            sightings: Sightings::default(),
            started: SystemTime::now(),
        }
    }

    pub async fn single(&mut self, step: &Step) -> Result<Outcome, Failure> {
        let Finished { result, phases, .. } = self.play(step).await;
        let (effect, summary) = result.map_err(|fault| self.failure(&fault))?;
        let screen = self.report_screen(effect == Effect::NoChange, self.before.clone());
        Ok(Outcome { summary: self.shared.voice.seal(&summary), effect, tier: self.aim.tier, screen, phases })
    }

    /// Reads the screen that an action starts on.
    async fn begin(&mut self, action: &Action) -> Result<Arc<Screen>, Fault> {
        let earlier = self.latest();
        let mut screen = self.current().await?;
        // A snapshot that failed hides what a point or a key would press, and the next often works.
        for _ in 0..SNAPSHOT_RETRIES {
            if !action.is_in_app() || self.rig.sight.blind.is_some() || !screen.has_failed() {
                break;
            }
            screen = self.look_soon().await?;
        }
        self.rig.secrets.being_typed = None;
        self.before = Some(screen.clone());
        self.earlier = earlier.filter(|earlier| !Arc::ptr_eq(earlier, &screen));
        // A label meant for an app that has died since could match an icon of the home screen.
        self.rig.sight.departed.take_if(|_| !action.is_in_app());
        self.require_alive().await?;
        Ok(screen)
    }

    pub fn has_sent(&self) -> bool {
        self.gestures > 0
    }

    /// The latest screen read, unless a gesture has been sent since.
    pub fn latest(&self) -> Option<Arc<Screen>> {
        self.rig.sight.seen.as_ref().filter(|seen| !seen.outdated).map(|seen| seen.screen.clone())
    }

    async fn play(&mut self, step: &Step) -> Finished {
        let requests = self.rig.link.wda.requests();
        let cancel = self.call.cancel.clone();
        let work = async {
            match step {
                Step::Act(action) => self.act(action).await,
                Step::Expect(expectation) => {
                    self.expect(expectation).await.map(|done| (Effect::AlreadySo, done.summary))
                }
            }
        };
        let result = cancel.run_until_cancelled(work).await.unwrap_or_else(|| {
            Err(if self.has_sent() {
                Fault::unknown_outcome("the call was cancelled after it acted")
            } else {
                cancelled()
            })
        });
        let stopwatch = std::mem::replace(&mut self.stopwatch, Stopwatch::start());
        let phases = stopwatch.finish(self.rig.link.wda.requests() - requests);
        let alert_before = self.before.as_deref().and_then(alert_text);
        let after = self.latest();
        // A check leaves an alert standing, so the step after it has to answer for that alert as well.
        let is_check = matches!(step, Step::Expect(_));
        let played = Played {
            result: result.as_ref().map(|(effect, _)| *effect).map_err(|fault| fault.code),
            raised_alert: after
                .as_deref()
                .and_then(alert_text)
                .is_some_and(|text| is_check || Some(text) != alert_before),
            addressed_alert: alert_before.is_some() && result.is_ok() && self.aim.subject.is_some(),
        };
        let line = match &result {
            Ok((Effect::NoChange, summary)) => format!("{}: no change", self.with_label(summary)),
            Ok((_, summary)) => self.with_label(summary),
            // The hint must not run on from a quoted line, such as a crash's last frame.
            Err(Fault { code, message, hint }) if message.contains('\n') => {
                format!("{code}: {message}\n{hint}")
            }
            Err(Fault { code, message, hint }) => format!("{code}: {message}. {hint}"),
        };
        let finished = Finished { result, line: self.shared.voice.seal(line.trim_end()), played, phases };
        self.record(step, &finished);
        self.check_page_meanwhile();
        finished
    }

    async fn act(&mut self, action: &Action) -> Result<(Effect, String), Fault> {
        action.validate()?;
        self.shared.may_act()?;
        let mut failures = 0;
        let (picture, result) = loop {
            let screen = self.begin(action).await?;
            let picture = self.picture_to_compare(action, &screen).await;
            let result = self.carry_out(action).await;
            match self.unsent.take() {
                // Whatever came before that gesture only scrolled, focused or adjusted, so it is safe to resolve again.
                Some(error @ (WdaError::NoSession | WdaError::Unreachable(_) | WdaError::Locked))
                    if !self.has_typed =>
                {
                    self.rig.link.recover(error, &mut failures).await?;
                }
                _ => {
                    break (
                        picture.filter(|_| {
                            self.before.as_ref().is_some_and(|at| !verdict::differs(at, &screen))
                        }),
                        result,
                    );
                }
            }
        };
        match result {
            Ok(done) => self.conclude(done, picture).await,
            Err(fault) => Err(self.qualify(fault).await),
        }
    }
}

/// Tells requests apart by everything that they hold.
pub(crate) fn fingerprint(request: &impl std::fmt::Debug) -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{request:?}").hash(&mut hasher);
    hasher.finish()
}

fn alert_text(screen: &Screen) -> Option<&str> {
    screen.dialog().filter(|dialog| dialog.kind == DialogKind::Alert).map(|dialog| dialog.text.as_str())
}
