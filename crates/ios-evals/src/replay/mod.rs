//! Records a task from its oracle as a flow, and shows that the flow passes and fails when it should.

mod breakage;

use std::path::Path;

use ios_mcp::flow::{self, Access, Flow, FlowFailure, Recorder, RunOptions};
use ios_mcp::virtual_phone::Timing;
use ios_mcp::{Call, Code, Failure};

use self::breakage::{Breakage, Starts, Touch};
use crate::judge::{self, Statement};
use crate::meter::{Meter, journal};
use crate::play::Stage;
use crate::report::Miss;
use crate::task::Want;
use crate::{Cause, Clock, Conditions, Error, Metric, Task, Trial, blame};

/// Replays a task's recording under so many seeds of random timing and then, if `breaks`, with each control
/// that it touches removed, relabelled and dead.
pub fn prove(task: &Task, seeds: u64, breaks: bool) -> Result<Trial, Error> {
    let began = std::time::Instant::now();
    let (recorded, yaml) = Clock::Paused.run(record(task))?;
    let mut trial = Trial {
        task: recorded.task,
        failure: recorded.failure,
        transcript: yaml.clone(),
        ..Trial::default()
    };
    if trial.failure.is_none() {
        trial = examine(task, &yaml, seeds, breaks)?;
    }
    Ok(Trial { ms: began.elapsed().as_millis() as u64, ..trial })
}

/// The same, for a flow that is already written.
pub fn examine(task: &Task, yaml: &str, seeds: u64, breaks: bool) -> Result<Trial, Error> {
    let flow =
        Flow::parse(yaml, Path::new(task.id), &Access::default()).map_err(|error| unusable(task, &error))?;
    // A replay is held to the result alone: it rightly leaves out a dead link, and survives a renamed field.
    let mut task = task.clone();
    task.wants.retain(|want| !matches!(want, Want::Opened(_) | Want::TypedIn(_)));
    let replay = |conditions: Conditions| Clock::Paused.run(Replay::of(&task, &flow, &conditions));
    let clean = replay(Conditions::default())?;
    let counts = [(Metric::Replays, 0), (Metric::Caught, 0)].into();
    let mut trial = Trial { task: task.id.into(), counts, transcript: yaml.into(), ..Trial::default() };
    for seed in 0..seeds {
        let run = replay(Conditions { timing: Timing::random(seed), ..Conditions::default() })?;
        score(&mut trial, Metric::Replays, &format!("seed {seed}"), &run, run.should_pass(&clean));
    }
    for touch in clean.first_touches.iter().filter(|_| breaks) {
        for breakage in [Breakage::Removed, Breakage::Relabelled, Breakage::Dead] {
            let run =
                replay(Conditions { faults: vec![breakage.fault(&touch.label)], ..Conditions::default() })?;
            // A flow that goes by ids is right to survive a new label, and only rows can be removed or relabelled.
            if breakage == Breakage::Dead || run.should_pass(&clean).is_err() {
                let result = run.should_fail_at(&breakage.right_lines(touch, yaml));
                score(&mut trial, Metric::Caught, &format!("{:?} {breakage:?}", touch.label), &run, result);
            }
        }
    }
    Ok(trial)
}

async fn record(task: &Task) -> Result<(Trial, String), Error> {
    let stage = Stage::new(task, &Conditions::default()).await?;
    let recorder = Recorder::attach(&stage.session);
    let trial = stage.play_oracle().await;
    Ok((trial, recorder.recording(None).map_err(|error| unusable(task, &error))?.yaml))
}

fn unusable(task: &Task, cause: &dyn std::error::Error) -> Error {
    Failure::new(Code::Internal, format!("{} gave no usable flow: {cause}", task.id), "Fix the recorder.")
        .into()
}

type Finding = Result<(), (Cause, String)>;

fn score(trial: &mut Trial, metric: Metric, case: &str, run: &Replay, finding: Finding) {
    match finding {
        Ok(()) => *trial.counts.entry(metric).or_default() += 1,
        Err((cause, problem)) => {
            trial.transcript += &format!("-- {case}: {problem}\n{}", run.journal);
            trial
                .failure
                .get_or_insert(Miss { cause, problems: Vec::new() })
                .problems
                .push(format!("{case}: {problem}"));
        }
    }
}

/// What came of one run of a flow.
struct Replay {
    failure: Option<FlowFailure>,
    /// What the device says is wrong.
    problems: Vec<String>,
    last_page: Option<String>,
    first_touches: Vec<Touch>,
    journal: String,
}

impl Replay {
    async fn of(task: &Task, flow: &Flow, conditions: &Conditions) -> Result<Self, Error> {
        let Stage { phone, session, .. } = Stage::new(task, conditions).await?;
        let starts = Starts::default();
        let call = Call {
            approver: Some(Meter::start(task.id, task.approves, &session)),
            progress: Some(starts.listener(task, &phone)),
            ..Call::default()
        };
        let env = task.variable.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let report = flow::run(flow, &session, &RunOptions { call, env, ..RunOptions::default() }).await;
        // A flow gives no answer, so it is held only to the state of the device.
        let statement = Statement { success: None, answer: task.answer.map(Into::into) };
        Ok(Self {
            failure: report.failure().cloned(),
            problems: judge::grade(task, &phone, &statement).await.problems,
            last_page: phone.page_title(),
            first_touches: starts.first_touches(&phone),
            journal: journal(&phone),
        })
    }

    fn should_pass(&self, clean: &Self) -> Finding {
        match (&self.failure, self.problems.first()) {
            (Some(failure), _) => Err((blame::for_result(Err(failure.cause.code)), failed(failure))),
            (None, Some(problem)) => Err((Cause::Perception, format!("it passed, though {problem}"))),
            _ if self.last_page != clean.last_page => {
                Err((Cause::Perception, "it passed on another page".into()))
            }
            _ => Ok(()),
        }
    }

    fn should_fail_at(&self, lines: &[usize]) -> Finding {
        match &self.failure {
            Some(failure) if lines.contains(&failure.place().line) => Ok(()),
            Some(failure) => {
                Err((Cause::Perception, format!("the right lines are {lines:?}, and {}", failed(failure))))
            }
            None => Err((Cause::Perception, "it passed".into())),
        }
    }
}

fn failed(failure: &FlowFailure) -> String {
    format!(
        "it failed at line {} with {}: {}",
        failure.place().line,
        failure.cause.code,
        failure.cause.message
    )
}
