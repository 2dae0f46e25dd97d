//! Plays a task through the real agent loop, with its oracle or with a model.

use ios_agent::{Agent, Control, Ending, Event, Setup};
use ios_mcp::virtual_phone::VirtualPhone;
use ios_mcp::{Session, open_virtual};

use crate::judge::{self, Grade, Statement};
use crate::meter::Meter;
use crate::oracle::Oracle;
use crate::report::Miss;
use crate::{Cause, Claim, Clock, Conditions, Error, Metric, Task, Trial, blame};

/// Plays a task's oracle, which must pass it in exactly the floors' actions and turns.
pub fn by_oracle(task: &Task, conditions: &Conditions) -> Result<Trial, Error> {
    Clock::Paused.run(async { Ok(Stage::new(task, conditions).await?.play_oracle().await) })
}

/// Scores attempts at a task against its oracle's run under the same conditions.
pub struct Examiner<'a> {
    task: &'a Task,
    conditions: &'a Conditions,
    oracle: Trial,
}

impl<'a> Examiner<'a> {
    /// Plays the oracle, on a phone of its own.
    pub fn new(task: &'a Task, conditions: &'a Conditions) -> Result<Self, Error> {
        Ok(Self { task, conditions, oracle: by_oracle(task, conditions)? })
    }

    /// Lets a model try the task once.
    pub fn examine(&self, setup: Setup, clock: Clock) -> Result<Trial, Error> {
        let attempt = async { Ok(Stage::new(self.task, self.conditions).await?.play(setup, |_| {}).await) };
        let (trial, grade, report) = clock.run(attempt)?;
        let mut trial = self.conclude(trial, grade);
        if let Some(miss) = trial.failure.as_mut().filter(|_| report.ending != Ending::Claimed) {
            miss.problems.push(format!(
                "{}: {}",
                report.ending,
                report.detail.as_deref().unwrap_or("no claim")
            ));
            if report.ending == Ending::DeviceFailed {
                miss.cause = Cause::Device;
            }
        }
        Ok(trial)
    }

    /// Adds the floors to an agent's trial, and its failure if any. That is the model's own only if the oracle
    /// gets through on the same phone, with the same perception and gate.
    pub(crate) fn conclude(&self, mut trial: Trial, grade: Grade) -> Trial {
        let floors = [
            (Metric::Actions, Metric::ActionFloor, Metric::ActionFloor),
            (Metric::Turns, Metric::TurnFloor, Metric::TurnFloor),
            (Metric::Gestures, Metric::GestureFloor, Metric::Gestures),
        ];
        for (measured, floor, source) in floors {
            trial
                .counts
                .extend(trial.count(measured).and(self.oracle.count(source)).map(|count| (floor, count)));
        }
        let hindrance = self.oracle.cause().filter(|_| self.oracle.claim != Some(Claim::TrueSuccess));
        let cause = blame::from_journal(self.task, &grade).or(hindrance).unwrap_or(Cause::Model);
        Trial { failure: Miss::of(grade.problems, || cause), claim: Some(grade.claim), ..trial }
    }
}

/// A task's phone, with a session open on it.
pub(crate) struct Stage<'a> {
    pub task: &'a Task,
    pub phone: VirtualPhone,
    pub session: Session,
}

impl<'a> Stage<'a> {
    pub async fn new(task: &'a Task, conditions: &Conditions) -> Result<Self, Error> {
        let phone = task.phone(conditions);
        Ok(Self { task, session: open_virtual(&phone, task.settings(conditions)).await?, phone })
    }

    pub async fn play_oracle(&self) -> Trial {
        let (task, oracle) = (self.task, Oracle::new(self.task));
        let listener = oracle.clone();
        let (mut trial, grade, report) = self.play(oracle.setup(), move |event| listener.hear(event)).await;
        trial
            .counts
            .extend([(Metric::ActionFloor, task.action_floor), (Metric::TurnFloor, oracle.turn_floor())]);
        let obstacle = oracle.obstacle();
        let mut problems = grade.problems.clone();
        match &obstacle {
            Some(obstacle) => problems.push(obstacle.to_string()),
            None => problems.extend(departures(task, &trial, &report)),
        }
        let cause = || {
            let blocked = || obstacle.map(|obstacle| blame::for_obstacle(&obstacle, task, &self.phone));
            // With every step through, either the phone did something else or the loop could not see that it was done.
            let otherwise = if grade.problems.is_empty() { Cause::Perception } else { Cause::Device };
            blame::from_journal(task, &grade).or_else(blocked).unwrap_or(otherwise)
        };
        Trial { failure: Miss::of(problems, cause), claim: Some(grade.claim), ..trial }
    }

    pub async fn play(
        &self,
        setup: Setup,
        watcher: impl Fn(&Event) + Send + 'static,
    ) -> (Trial, Grade, ios_agent::Report) {
        let meter = Meter::start(self.task.id, self.task.approves, &self.session);
        let mut agent = Agent::new(self.session.clone(), meter.around(setup)).with_approver(meter.clone());
        agent.watch(watcher);
        let report = agent.run(self.task.goal, &Control::default()).await;
        meter.add(Metric::Turns, report.counters.turns.into());
        meter.add(Metric::JudgeTurns, report.counters.judge_turns.into());
        meter.transcribe(&report.to_string());
        let claim = report.claim.as_ref();
        let statement = Statement {
            success: claim.map(|claim| claim.success),
            answer: claim.and_then(|claim| claim.answer.as_ref()).map(ToString::to_string),
        };
        let trial = Trial { usd: report.counters.cost_usd, ..meter.finish(Some(&self.phone)) };
        (trial, judge::grade(self.task, &self.phone, &statement).await, report)
    }
}

/// How an oracle that got through fell short of a perfect run.
fn departures(task: &Task, trial: &Trial, report: &ios_agent::Report) -> Vec<String> {
    let off_floor = |(metric, floor)| {
        let (took, floor) = (trial.count(metric)?, trial.count(floor)?);
        (took != floor).then(|| format!("{metric} is {took}, and its floor is {floor}"))
    };
    let floors = [(Metric::Actions, Metric::ActionFloor), (Metric::Turns, Metric::TurnFloor)];
    let unproven = (task.is_achievable && !report.is_verified()).then(|| report.headline().to_owned());
    floors.into_iter().filter_map(off_floor).chain(unproven).collect()
}
