//! One call's run through the pipeline, from the screen before a step to the record of it.

mod reply;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::SystemTime;

use ios_policy::{Attempt, SafeText};
use ios_screen::{DialogKind, Screen};
use ios_wda::{SPRINGBOARD, WdaError};
use tokio::time::Instant;

use crate::batch::{Played, StepReport, guard};
use crate::failure::Fault;
use crate::frames::Still;
use crate::outcome::Done;
use crate::phases::Stopwatch;
use crate::resolve::Aim;
use crate::session::{Rig, Shared, lock};
use crate::{Action, Call, Code, Effect, Failure, Outcome, Phases, RouteReport, Step, StepEvent};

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
    /// Whether anything has reached the device.
    pub has_sent: bool,
    /// Whether keys have, after which the step cannot start over.
    pub has_typed: bool,
    /// When the last gesture was sent, and when it was answered.
    pub sending_since: Instant,
    pub sent_at: Instant,
    /// Why the last gesture's reply never came.
    pub lost: Option<WdaError>,
    /// Why the last gesture provably never ran.
    pub unsent: Option<WdaError>,
    /// Why the screen was reported before it came to rest.
    pub unfinished: Option<&'static str>,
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
        let now = Instant::now();
        Self {
            shared,
            rig,
            call,
            stopwatch: Stopwatch::start(),
            aim: Aim::default(),
            before: None,
            earlier: None,
            has_sent: false,
            has_typed: false,
            sending_since: now,
            sent_at: now,
            lost: None,
            unsent: None,
            unfinished: None,
            started: SystemTime::now(),
        }
    }

    pub async fn single(&mut self, step: &Step) -> Result<Outcome, Failure> {
        let Finished { result, phases, .. } = self.play(step).await;
        let (effect, summary) = result.map_err(|fault| self.failure(&fault))?;
        let screen = self.report_screen(effect == Effect::NoChange, self.before.clone());
        Ok(Outcome { summary: self.shared.voice.seal(&summary), effect, tier: self.aim.tier, screen, phases })
    }

    pub async fn route(&mut self, steps: &[Step]) -> RouteReport {
        let (mut reports, mut stop, mut fault, mut first_screen) = (Vec::new(), None, None, None);
        for (index, step) in steps.iter().enumerate() {
            self.call.report(&self.shared.voice.seal(&format!(
                "step {} of {}: {step}",
                index + 1,
                steps.len()
            )));
            let mut run = Run::new(self.shared, self.rig, self.call);
            let Finished { result, played, line, .. } = run.play(step).await;
            reports.push(StepReport { summary: line, played, tier: run.aim.tier });
            let next = steps.get(index + 1);
            if next.is_some() || result.is_err() {
                let screen = run.latest();
                stop = guard(
                    played,
                    next.zip(screen).is_some_and(|(next, screen)| run.addresses_alert(next, &screen)),
                );
            }
            first_screen = first_screen.or(run.before);
            self.has_sent |= run.has_sent;
            fault = result.err();
            if stop.is_some() {
                break;
            }
        }
        let failure = fault.map(|fault| Failure {
            screen: self.shared.voice.seal(""),
            ..self.shared.voice.failure(&fault, "")
        });
        let screen =
            if failure.is_some() { self.whole_screen() } else { self.report_screen(false, first_screen) };
        RouteReport { skipped: steps.len() - reports.len(), steps: reports, stop, failure, screen }
    }

    /// Reads the screen that a step starts on.
    pub async fn begin(&mut self) -> Result<Arc<Screen>, Fault> {
        self.earlier = self.latest();
        let screen = self.current().await?;
        self.before = Some(screen.clone());
        Ok(screen)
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
            Err(if self.has_sent {
                Fault::unknown_outcome("the call was cancelled after it acted")
            } else {
                cancelled()
            })
        });
        let stopwatch = std::mem::replace(&mut self.stopwatch, Stopwatch::start());
        let phases = stopwatch.finish(self.rig.link.wda.requests() - requests);
        let alert_before = self.before.as_deref().and_then(alert_text);
        let after = self.latest();
        let played = Played {
            result: result.as_ref().map(|(effect, _)| *effect).map_err(|fault| fault.code),
            raised_alert: after
                .as_deref()
                .and_then(alert_text)
                .is_some_and(|text| Some(text) != alert_before),
            addressed_alert: alert_before.is_some() && result.is_ok(),
        };
        let line = match &result {
            Ok((Effect::NoChange, summary)) => format!("{summary}: no change"),
            Ok((_, summary)) => summary.clone(),
            Err(fault) => format!("{}: {}. {}", fault.code, fault.message, fault.hint),
        };
        let finished = Finished { result, line: self.shared.voice.seal(line.trim_end()), played, phases };
        self.record(step, &finished);
        finished
    }

    async fn act(&mut self, action: &Action) -> Result<(Effect, String), Fault> {
        action.validate()?;
        self.shared.may_act()?;
        let mut failures = 0;
        let (picture, result) = loop {
            let screen = self.begin().await?;
            let picture = self.picture_to_compare(action, &screen).await;
            let result = self.carry_out(action).await;
            match self.unsent.take() {
                // Whatever came before that gesture only scrolled, focused or adjusted, so it is safe to resolve again.
                Some(error @ (WdaError::NoSession | WdaError::Unreachable(_) | WdaError::Locked))
                    if !self.has_typed =>
                {
                    self.rig.link.recover(error, &mut failures).await?;
                }
                _ => break (picture, result),
            }
        };
        match result {
            Ok(done) => self.conclude(done, picture).await,
            Err(fault) => Err(self.qualify(fault).await),
        }
    }

    /// Says what the screens show a finished action to have done.
    async fn conclude(
        &mut self,
        done: Done,
        picture: Option<reply::Snapshot>,
    ) -> Result<(Effect, String), Fault> {
        let Done { mut summary, effect } = done;
        let seen = self
            .before
            .clone()
            .zip(self.latest())
            .map_or(Effect::Unseen, |(before, after)| compare(&before, &after));
        let mut effect = effect.unwrap_or(seen);
        if effect == Effect::NoChange
            && let Some(before) = picture
            && let Some(after) = self.picture_like(&before).await
            && Still::new(after).differs_from(&Still::new(before.image))
        {
            effect = Effect::Changed;
            summary += "; the picture changed but the tree did not";
        }
        if let Some(error) = &self.lost {
            if matches!(effect, Effect::NoChange | Effect::Unseen) {
                return Err(Fault::unknown_outcome(format!(
                    "{error}, and the screen shows nothing of the action"
                )));
            }
            summary += "; the device's reply was lost, so this is judged from the screen";
        }
        if let Some(note) = self.unfinished {
            summary += &format!("; {note}");
        }
        if let Some(Err(fault)) =
            self.latest().filter(|_| self.has_sent).map(|screen| self.shared.admit(&screen))
        {
            return Err(Fault { message: format!("{summary}, but {}", fault.message), ..fault });
        }
        Ok((effect, summary))
    }

    /// Adds to a fault what the caller must know of gestures already sent.
    async fn qualify(&mut self, fault: Fault) -> Fault {
        let unseen = self.has_sent && self.latest().is_none() && self.look().await.is_err();
        match &self.lost {
            Some(error) if fault.code != Code::AppCrashed => {
                Fault::unknown_outcome(format!("{error}; {}", fault.message))
            }
            None if unseen => {
                Fault::unknown_outcome(format!("the action was sent, but then {}", fault.message))
            }
            _ => fault,
        }
    }

    /// Fails if the app that was in front has exited.
    pub async fn require_alive(&mut self, before: &Screen, after: &Screen) -> Result<(), Fault> {
        match before.bundle_id().filter(|&app| app != SPRINGBOARD && Some(app) != after.bundle_id()) {
            Some(app) => self.require_running(app).await,
            None => Ok(()),
        }
    }

    /// Fails, with its crash report where there is one, if an app has no process.
    pub async fn require_running(&mut self, app: &str) -> Result<(), Fault> {
        // System services that show sheets of their own come and go.
        let transient = app.starts_with("com.apple.") && (app.ends_with("Service") || app.ends_with("UI"));
        if transient || self.is_running(app).await? {
            return Ok(());
        }
        let report = self.rig.link.device.crash_report(app, self.started).await.ok().flatten();
        let lines = report.map(|report| report.to_string()).unwrap_or_default();
        let cause: String = lines.lines().map(|line| format!("\n> {}", ios_screen::one_line(line))).collect();
        Err(Fault::new(
            Code::AppCrashed,
            format!("{app} exited during the step{cause}"),
            "Read its logs, then launch it again.",
        ))
    }

    pub async fn is_running(&self, app: &str) -> Result<bool, Fault> {
        let link = &self.rig.link;
        link.ask(|| link.wda.is_running(app)).await
    }

    fn addresses_alert(&self, step: &Step, screen: &Screen) -> bool {
        match step {
            Step::Act(Action::AnswerAlert { .. }) | Step::Expect(_) => true,
            // Only a dialog's own elements can be found while it is up.
            Step::Act(
                Action::Tap { target, .. } | Action::Type(crate::Typing { target: Some(target), .. }),
            ) => {
                target.point_on(screen).is_none()
                    && self.find(screen, target, |element| element.role.is_control()).is_ok()
            }
            Step::Act(_) => false,
        }
    }

    fn record(&self, step: &Step, Finished { result, line, played, phases }: &Finished) {
        let admitted = |screen: &Arc<Screen>| self.shared.admit(screen).is_ok();
        let (before, after) = (self.before.clone().filter(admitted), self.latest().filter(admitted));
        let aim = (self.aim.subject.as_ref().map(|(element, _)| element.name()), self.aim.tier);
        self.shared.audit_step(
            step,
            result.as_ref().map(|(effect, _)| *effect),
            aim,
            before.as_deref(),
            *phases,
        );

        let counts =
            |code: Code| !code.is_refusal() && !matches!(code, Code::InvalidArgument | Code::Cancelled);
        if let Step::Act(action) = step
            && !self.call.scripted
            && played.result.err().is_none_or(counts)
        {
            let content =
                |screen: &Option<Arc<Screen>>| screen.as_ref().map_or(0, |screen| screen.content_hash());
            let attempt = Attempt {
                action: fingerprint(action),
                before: content(&before),
                after: content(&after),
                failed: result.is_err(),
            };
            lock(&self.shared.halt).record(attempt);
        }

        let subject = self.aim.subject.as_ref().map(|(element, screen)| (element, &**screen));
        let event = StepEvent {
            step,
            summary: line,
            played: *played,
            tier: self.aim.tier,
            subject,
            before: before.as_deref(),
            after: after.as_deref(),
        };
        let observers = lock(&self.shared.observers).clone();
        observers.iter().for_each(|observer| observer.step(&event));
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

fn compare(before: &Screen, after: &Screen) -> Effect {
    if before.content_hash() == after.content_hash() {
        Effect::NoChange
    } else if after.same_page(before) {
        Effect::Changed
    } else {
        Effect::NewScreen
    }
}
