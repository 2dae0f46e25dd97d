//! One call's use of the device: its steps, and the reply that they make.

use std::sync::Arc;

use ios_policy::{SafeText, Stated};
use ios_screen::{DialogKind, Screen};

use crate::api::batch::{Played, StepReport, guard};
use crate::api::{
    Action, Call, Done, Effect, Failure, Fault, Observation, Outcome, RouteReport, Step, StepEvent, Typing,
    Verb,
};
use crate::executor::{Executor, Hands, Trace};
use crate::oversight::Oversight;
use crate::reader::{Freshness, Reading};
use crate::report::{Replies, Shown, ValuesSet, wording};
use crate::verbs;

/// All that one call at a time may use.
pub struct Turn {
    oversight: Arc<Oversight>,
    pub hands: Hands,
    pub replies: Replies,
    paused: Option<Paused>,
}

/// The latest request that acted, if it stopped at one of the gate's questions.
struct Paused {
    request: u64,
    screen: Arc<Screen>,
    /// The steps before the question.
    done: Vec<StepReport>,
}

/// A step that has run and been recorded.
struct Finished {
    result: Result<Outcome, Failure>,
    report: StepReport,
    trace: Trace,
}

impl Turn {
    pub fn new(oversight: Arc<Oversight>, hands: Hands, replies: Replies) -> Self {
        Self { oversight, hands, replies, paused: None }
    }

    /// Whether this request stopped at a question, on the page that is still in front.
    pub async fn can_resume(&mut self, request: u64) -> bool {
        let Some(paused) = self.paused.as_ref().filter(|paused| paused.request == request) else {
            return false;
        };
        let is_there = self
            .hands
            .reader
            .read(Freshness::Recent)
            .await
            .is_ok_and(|now| now.screen.same_page(&paused.screen));
        if !is_there {
            self.paused = None;
        }
        is_there
    }

    /// Runs one step. Also says whether it sent anything.
    pub async fn step(&mut self, step: &Step, request: u64, call: &Call) -> (Result<Outcome, Failure>, bool) {
        let Finished { result, trace, .. } =
            self.play(step, call.effects.first().copied().flatten(), call).await;
        self.pause_if_asked(request, result.as_ref().err(), &[]);
        let result = match result {
            Ok(outcome) => {
                let shown = self.shown(self.hands.reader.current());
                let no_change = outcome.effect == Effect::NoChange;
                let Observation { screen, elements } =
                    self.replies.news(shown, trace.started_on.as_deref(), no_change);
                Ok(Outcome { screen, elements, ..outcome })
            }
            Err(failure) => Err(self.with_screen(failure)),
        };
        (result, trace.has_sent)
    }

    /// Runs steps until the guard stops them, from where the same route was paused. Also says whether it sent anything.
    pub async fn route(&mut self, steps: &[Step], request: u64, call: &Call) -> (RouteReport, bool) {
        let resumed = self.paused.take_if(|paused| paused.request == request);
        let mut reports = resumed.map(|paused| paused.done).unwrap_or_default();
        let (mut stop, mut failure, mut first_screen, mut has_sent) = (None, None, None, !reports.is_empty());
        let mut values = ValuesSet::default();
        for (index, step) in steps.iter().enumerate().skip(reports.len()) {
            call.report(&self.oversight.redaction.seal(&format!(
                "step {} of {}: {step}",
                index + 1,
                steps.len()
            )));
            let Finished { result, report, trace } =
                self.play(step, call.effects.get(index).copied().flatten(), call).await;
            if let Some(after) = &trace.after {
                let redaction = &self.oversight.redaction;
                for (set_by, now) in values.undone(index, step, &report, after) {
                    let line = &mut reports[set_by].summary;
                    *line = redaction.seal(&wording::undone(line, now, redaction));
                }
            }
            let next = steps.get(index + 1);
            if next.is_some() || result.is_err() {
                let is_addressed =
                    next.zip(trace.after).is_some_and(|(next, screen)| self.addresses_alert(next, &screen));
                stop = guard(report.played, is_addressed);
            }
            failure = result.err();
            self.pause_if_asked(request, failure.as_ref(), &reports);
            reports.push(report);
            first_screen = first_screen.or(trace.started_on);
            has_sent |= trace.has_sent;
            if stop.is_some() {
                break;
            }
        }
        let Observation { screen, elements } = match failure {
            Some(_) => self.whole_screen(),
            None => {
                self.replies.news(self.shown(self.hands.reader.current()), first_screen.as_deref(), false)
            }
        };
        (
            RouteReport {
                skipped: steps.len() - reports.len(),
                steps: reports,
                stop,
                failure,
                screen,
                elements,
            },
            has_sent,
        )
    }

    /// Reads the screen for a caller, unless it is a blocked app's.
    pub async fn read(&mut self, freshness: Freshness) -> Result<Reading, Fault> {
        let reading = self.hands.reader.read(freshness).await?;
        if freshness == Freshness::Requested {
            // The caller sees for itself what is in front now.
            self.hands.reader.take_departed();
        }
        self.oversight.admit(&reading.screen).map(|()| reading)
    }

    /// Records that a read failed, and words it.
    pub fn read_failed(&mut self, what: &str, fault: &Fault) -> Failure {
        self.oversight.audit.note(what, Some(fault));
        let failure = self.oversight.redaction.failure(fault);
        self.with_screen(failure)
    }

    async fn play(&mut self, step: &Step, stated: Option<Stated>, call: &Call) -> Finished {
        while let Some(wait) = self.oversight.wait_before(step)
            && call.cancel.run_until_cancelled(tokio::time::sleep(wait)).await.is_some()
        {
            // The step reads too, and reports a screen that cannot be read.
            drop(self.hands.reader.read(Freshness::Now).await);
        }
        let mut executor = Executor::new(&mut self.hands, call, step, stated, self.replies.told());
        let result = match call.cancel.run_until_cancelled(verbs::run(&mut executor, step)).await {
            Some(result) => result,
            None if executor.has_sent() => {
                Err(Fault::unknown_outcome("the call was cancelled after it acted"))
            }
            None => Err(Fault::cancelled()),
        };
        let trace = executor.record(result.as_ref().map(|(_, effect)| *effect));
        if trace.has_sent {
            self.paused = None;
        }
        let result = match result {
            Ok((done, effect)) => Ok(self.outcome(done, effect, &trace)),
            Err(fault) => Err(fault.redacted(&self.oversight.redaction.rules())),
        };
        let report = StepReport {
            summary: self.oversight.redaction.seal(&wording::step_line(result.as_ref())),
            played: played(step, &result, &trace),
            subject: result.as_ref().ok().and_then(|outcome| outcome.subject.clone()),
            tier: trace.tier,
            page: result.as_ref().ok().and_then(|outcome| outcome.page.clone()),
        };
        self.oversight.tell_observers(&StepEvent {
            step,
            stated,
            summary: &report.summary,
            played: report.played,
            tier: trace.tier,
            subject: trace.subject.as_ref().map(|found| (&found.element, &*found.screen)),
            before: trace.before.as_deref(),
            after: trace.after.as_deref(),
        });
        Finished { result, report, trace }
    }

    /// The outcome, with no screen yet.
    fn outcome(&mut self, done: Done, effect: Effect, trace: &Trace) -> Outcome {
        if matches!(done.verb, Verb::Launch | Verb::Restart) {
            // The caller is starting somewhere, so gets the whole screen.
            self.replies.start_afresh();
        }
        let redaction = &self.oversight.redaction;
        let subject = done.subject.as_ref().or(trace.subject.as_ref().map(|found| &found.element));
        let page = if effect == Effect::NewScreen {
            trace.after.as_deref().and_then(wording::page_name)
        } else {
            None
        };
        let outcome = Outcome {
            verb: done.verb,
            subject: subject.map(|element| redaction.element(element)),
            tier: trace.tier,
            value: done.value.map(|value| redaction.seal(&value)),
            effect,
            page: page.map(|page| redaction.seal(page)),
            notes: done.notes,
            summary: SafeText::default(),
            screen: SafeText::default(),
            elements: Vec::new(),
            phases: trace.phases,
        };
        Outcome { summary: redaction.seal(&wording::summary(&outcome, redaction)), ..outcome }
    }

    fn pause_if_asked(&mut self, request: u64, failure: Option<&Failure>, done: &[StepReport]) {
        let was_asked = failure.is_some_and(|failure| failure.code.is_unapproved());
        if let (true, Some(reading)) = (was_asked, self.hands.reader.current()) {
            self.paused = Some(Paused { request, screen: reading.screen.clone(), done: done.to_vec() });
        }
    }

    fn addresses_alert(&self, step: &Step, screen: &Screen) -> bool {
        match step {
            Step::Act(Action::AnswerAlert { .. }) => true,
            Step::Expect(expectation) => !expectation.target.shown_on(screen).is_empty(),
            // Only a dialog's own elements can be found while it is up.
            Step::Act(Action::Tap { target, .. } | Action::Type(Typing { target: Some(target), .. })) => {
                let refs = self.hands.reader.refs();
                target.point_on(screen).is_none()
                    && ios_screen::locate(screen, refs, target, |it| it.role.is_control()).is_ok()
            }
            Step::Act(_) => false,
        }
    }

    fn with_screen(&mut self, failure: Failure) -> Failure {
        let Observation { screen, elements } = self.whole_screen();
        Failure { screen, elements, ..failure }
    }

    /// The screen, if this call has just read it. One from an earlier call may no longer be true.
    fn whole_screen(&mut self) -> Observation {
        self.replies.whole(self.shown(self.hands.reader.fresh()))
    }

    fn shown(&self, reading: Option<&Reading>) -> Option<Shown> {
        reading.filter(|reading| self.oversight.admit(&reading.screen).is_ok()).map(Reading::shown)
    }
}

fn played(step: &Step, result: &Result<Outcome, Failure>, trace: &Trace) -> Played {
    let [before, after] = [&trace.before, &trace.after].map(|screen| {
        let dialog = screen.as_deref().and_then(Screen::dialog);
        dialog.filter(|dialog| dialog.kind == DialogKind::Alert).map(|dialog| &dialog.text)
    });
    Played {
        result: result.as_ref().map(|outcome| outcome.effect).map_err(|failure| failure.code),
        // A check leaves an alert standing, so the step after it has to answer for that alert as well.
        raised_alert: after.is_some() && (matches!(step, Step::Expect(_)) || after != before),
        addressed_alert: before.is_some() && result.is_ok() && trace.subject.is_some(),
    }
}
