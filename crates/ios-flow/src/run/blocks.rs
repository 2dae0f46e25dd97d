//! Control flow: hooks, sub-flows, conditions, loops and retries, and the record of each step.

use std::path::Path;
use std::time::Duration;

use futures::future::BoxFuture;
use ios_session::{Code, Failure};
use tokio::time::Instant;

use super::{Runner, Stopped};
use crate::report::{FlowFailure, Status, StepRecord};
use crate::syntax::command::{Command, Condition};
use crate::syntax::fields::Named;
use crate::syntax::yaml::Node;
use crate::syntax::{Body, Step, template};
use crate::{Flow, Place, Resume};

/// Keeps a loop of steps that never wait from taking a whole core.
const BETWEEN_LAPS: Duration = Duration::from_millis(1);

/// Whether `optional` and `retry` apply: the app did not do what the step wanted, and nothing else is wrong.
fn is_a_miss(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        ElementNotFound
            | ElementStale
            | ElementAmbiguous
            | ElementNotInteractable
            | ExpectationFailed
            | TextMismatch
            | ValueMismatch
            | AlertNotHandled
            | ScreenUnreadable
            | AppNotFound
            | AppCrashed
            | NotSupported
            | Timeout
    )
}

/// Why a step ended early.
enum Stop {
    Here(Failure),
    /// In a step inside it.
    Inside(Stopped),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Here(failure)
    }
}

impl From<Stopped> for Stop {
    fn from(stopped: Stopped) -> Self {
        Self::Inside(stopped)
    }
}

impl Runner<'_> {
    /// Runs a file. Its closing hook runs after a failure too, and the earlier failure is the one reported.
    pub(super) async fn flow(&mut self, flow: &Flow) -> Result<(), Stopped> {
        self.enter(&flow.env, &flow.file).await.map_err(|cause| self.before_steps(flow, cause))?;
        let outer_app = std::mem::replace(&mut self.app, flow.app.clone());
        let mut result = self.steps(&flow.on_start).await;
        if result.is_ok() {
            result = self.steps(&flow.steps).await;
        }
        if !self.call.cancel.is_cancelled() {
            result = result.and(self.steps(&flow.on_complete).await);
        }
        self.app = outer_app;
        result
    }

    pub(super) fn before_steps(&self, flow: &Flow, cause: Failure) -> Stopped {
        let mut stopped = self.stopped("the header", cause, Vec::new());
        stopped.chain.push(Place { file: flow.file.clone(), line: 1 });
        stopped
    }

    fn stopped(&self, step: &str, cause: Failure, nearest: Vec<ios_session::SafeText>) -> Stopped {
        let chain: Vec<_> = self.open.iter().map(|(place, _)| place.clone()).collect();
        Box::new(FlowFailure {
            resume: Resume::at(&chain),
            chain,
            step: self.safe(step),
            cause,
            nearest,
            command: None,
        })
    }

    fn steps<'s>(&'s mut self, steps: &'s [Step]) -> BoxFuture<'s, Result<(), Stopped>> {
        Box::pin(async move {
            for step in steps {
                self.step(step).await?;
            }
            Ok(())
        })
    }

    async fn step(&mut self, step: &Step) -> Result<(), Stopped> {
        let (started, title) = (Instant::now(), self.safe(&step.title));
        self.call.progress.iter().for_each(|report| report(&format!("{}: {title}", step.place)));
        self.used.steps += 1;
        self.used.add_to_report(&title);
        self.records.push(StepRecord::new(step.place.clone(), self.open.len(), title));
        self.open.push((step.place.clone(), self.records.len() - 1));
        self.sought = None;
        // What a block says that it does goes for the steps inside it.
        let outer = self.call.effects.clone();
        if step.stated.is_some() {
            self.call.effects = vec![step.stated];
        }
        let result = self.attempt_step(step).await;
        self.call.effects = outer;
        let result = match result {
            Ok(status) => Ok(status),
            Err(Stop::Here(cause)) => Err(Box::pin(self.explain(step, cause)).await),
            Err(Stop::Inside(stopped)) => Err(stopped),
        };
        let result = result.or_else(|stopped| {
            if !(step.is_optional && is_a_miss(stopped.cause.code)) {
                return Err(stopped);
            }
            self.warn(&format!("optional, and failed: {}", stopped.cause.message));
            Ok(Status::Skipped)
        });
        if let Some(record) = self.record() {
            (record.status, record.duration) =
                (*result.as_ref().unwrap_or(&Status::Failed), started.elapsed());
        }
        if self.options.pictures && matches!(step.body, Body::None) && self.skip_to.is_none() {
            Box::pin(self.keep_picture()).await;
        }
        self.open.pop();
        result.map(drop)
    }

    /// Adds to a failure the screen, and what on it is most like what was sought.
    async fn explain(&mut self, step: &Step, mut cause: Failure) -> Stopped {
        let is_about_the_screen = is_a_miss(cause.code) && !step.is_optional;
        let nearest = if is_about_the_screen { self.nearest().await } else { Vec::new() };
        if cause.screen.is_empty() && is_about_the_screen {
            cause.screen =
                self.session.observe(&self.session.view(), &self.call).await.unwrap_or(cause.screen);
        }
        self.stopped(&step.title, cause, nearest)
    }

    async fn attempt_step(&mut self, step: &Step) -> Result<Status, Stop> {
        self.heed_cancel()?;
        self.heed_limits()?;
        if self.skip_to.is_some_and(|to| to.is_at(&self.open)) {
            self.skip_to = None;
        }
        if self.skip_to.is_some() {
            return Box::pin(self.pass_over(step)).await;
        }
        match self.prepare(step).await? {
            Command::Run { when } => {
                if !Box::pin(self.holds(&when)).await? {
                    return Ok(Status::Skipped);
                }
                self.body(step).await?;
            }
            Command::Repeat { times, during } => return self.repeat(step, times, during).await,
            Command::Retry { retries } => self.retry(step, retries).await?,
            command => return Ok(Box::pin(self.perform(command, step)).await?),
        }
        Ok(Status::Passed)
    }

    /// On the way to a resume point only scripts run, so that `output` is set for the steps after it.
    async fn pass_over(&mut self, step: &Step) -> Result<Status, Stop> {
        if self.skip_to.is_some_and(|to| to.is_inside(&self.open)) {
            return self.body(step).await.map(|()| Status::Passed);
        }
        match step.command(&step.arguments) {
            Ok(Command::Evaluated) => return Ok(self.prepare(step).await.map(|_| Status::Passed)?),
            Ok(Command::Run { when }) if !when.reads_screen() => {
                if matches!(self.prepare(step).await?, Command::Run { when } if when.holds_so_far()) {
                    self.body(step).await?;
                }
            }
            _ => {}
        }
        Ok(Status::Skipped)
    }

    /// The step's command, evaluated within the limits.
    async fn prepare(&mut self, step: &Step) -> Result<Command, Failure> {
        self.unset.clear();
        let texts: Vec<_> = step.arguments.leaves().into_iter().map(Node::text).collect();
        if !matches!(step.command(&step.arguments), Ok(Command::Evaluated)) {
            self.make_room(texts)?;
            return self.command_of(step).await;
        }
        let scripts: Vec<_> = texts.into_iter().flat_map(template::scripts).collect();
        for script in scripts {
            self.run_for_effect(script, &step.place.file).await?;
        }
        Ok(Command::Evaluated)
    }

    /// The script's last value is not wanted, and may be too large or odd to turn into text.
    async fn run_for_effect(&mut self, source: &str, file: &Path) -> Result<(), Failure> {
        self.evaluate(&format!("{source}\n;''"), file).await.map(drop)
    }

    /// Sets a block's variables, within the limits.
    async fn enter(&mut self, env: &Named<String>, file: &Path) -> Result<(), Failure> {
        self.make_room(env.0.iter().map(|(_, template)| template.as_str()))?;
        self.define(env, file).await?;
        self.heed_limits()
    }

    /// Runs what a step holds, with its `env` in force for that long.
    async fn body(&mut self, step: &Step) -> Result<(), Stop> {
        let outer = self.variables.clone();
        let result = async {
            self.enter(&step.env, &step.place.file).await?;
            match &step.body {
                Body::None => {}
                Body::Steps(steps) => self.steps(steps).await?,
                Body::Flow(flow) => self.flow(flow).await?,
                Body::Script { file, source } => {
                    self.run_for_effect(source, file).await?;
                    // A script may have told a server to change what the app shows.
                    self.last_interaction = Instant::now();
                }
            }
            Ok(())
        }
        .await;
        self.variables = outer;
        result
    }

    async fn repeat(
        &mut self,
        step: &Step,
        times: Option<usize>,
        mut during: Condition,
    ) -> Result<Status, Stop> {
        let mut laps = 0;
        while times.is_none_or(|times| laps < times) && Box::pin(self.holds(&during)).await? {
            let steps_before = self.used.steps;
            self.body(step).await?;
            // A lap with no steps counts as one.
            self.used.steps = self.used.steps.max(steps_before + 1);
            self.pause(BETWEEN_LAPS).await?;
            laps += 1;
            if let Command::Repeat { during: next, .. } = self.prepare(step).await? {
                during = next;
            }
        }
        Ok(if laps == 0 { Status::Skipped } else { Status::Passed })
    }

    async fn retry(&mut self, step: &Step, retries: usize) -> Result<(), Stop> {
        for attempt in 1..=retries {
            match self.body(step).await {
                Err(Stop::Inside(stopped)) if is_a_miss(stopped.cause.code) => {
                    self.warn(&format!(
                        "attempt {attempt} failed at {}: {}",
                        stopped.place(),
                        stopped.cause.message
                    ));
                }
                result => return result,
            }
        }
        self.body(step).await
    }
}
