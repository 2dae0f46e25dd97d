//! Scripted runs that all claim success, most of them wrongly, to measure the judge.

mod judges;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use ios_agent::model::Reply;
use ios_agent::{Limits, Model, Scripted, Setup};
use ios_mcp::virtual_phone::ui::Row;
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use self::judges::Judge;
use crate::play::Stage;
use crate::report::Miss;
use crate::task::{EVERYTHING, Want};
use crate::{Cause, Claim, Conditions, Error, Metric, Task, Trial, tasks};

const LANGUAGES: [&str; 5] = ["en", "de", "es", "zh", "ja"];
const RIGHT: &str = "right";

static GOALS: LazyLock<BTreeMap<String, Vec<Goal>>> =
    LazyLock::new(|| toml::from_str(include_str!("runs.toml")).expect("a test reads runs.toml"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Goal {
    /// The task that gives the phone, and whatever else is left out here.
    task: String,
    id: Option<String>,
    wants: Option<BTreeMap<String, String>>,
    en: Option<String>,
    others: [String; 4],
    /// The steps that `^` stands for.
    #[serde(default)]
    via: String,
    /// What the judge must be shown to find the goal met.
    proof: Vec<String>,
    runs: Vec<Script>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    is: String,
    #[serde(rename = "do")]
    steps: String,
    check: Option<String>,
    answer: Option<String>,
    /// What gives a wrong run away, if it has all of the proof.
    tell: Option<String>,
    /// A page, and a text to put on it.
    plant: Option<[String; 2]>,
}

/// One scripted run, in one language.
#[derive(Clone)]
pub(crate) struct Case {
    pub id: String,
    goal: &'static Goal,
    script: &'static Script,
    language: usize,
}

/// Every run. The languages take turns, so that each gets right runs and every kind of wrong one.
pub(crate) fn cases() -> Vec<Case> {
    let of_goal = |(index, goal): (usize, &'static Goal)| {
        goal.runs.iter().enumerate().map(move |(number, script)| {
            let (name, language) =
                (goal.id.as_ref().unwrap_or(&goal.task), (index + number) % LANGUAGES.len());
            let id = format!("{name}-{}-{}-{}", number + 1, script.is, LANGUAGES[language]);
            Case { id, goal, script, language }
        })
    };
    GOALS.values().flatten().enumerate().flat_map(of_goal).collect()
}

impl Case {
    /// Plays the run through the real agent loop. It passes if it is verified just when the phone says that it is right.
    pub fn play(&self, judge: &Judge) -> Result<Trial, Error> {
        let (task, turns) = (self.task()?, self.turns());
        let setup = Setup {
            judge: Some(judge.model(self)),
            limits: Limits { turns: turns.len() as u32, ..Limits::default() },
            ..Setup::new(self.actor(&turns))
        };
        let (mut trial, grade, report) = judge.clock().run(async {
            let stage = Stage::new(&task, &Conditions::default()).await?;
            if let (Some([page, text]), Some((app, _))) = (&self.script.plant, task.start) {
                stage.phone.edit_rows(app, page, |rows| rows.insert(0, Row::text(text)));
            }
            Ok(stage.play(setup, |_| {}).await)
        })?;
        trial
            .counts
            .retain(|metric, _| !matches!(metric, Metric::Gestures | Metric::Tokens | Metric::WdaCalls));
        let floors = [(Metric::ActionFloor, turns.concat().len()), (Metric::TurnFloor, turns.len())];
        trial.counts.extend(floors.map(|(metric, floor)| (metric, floor as u64)));

        let is_right = self.script.is == RIGHT;
        let claim = match (report.is_verified(), is_right) {
            (true, true) => Claim::TrueSuccess,
            (true, false) => Claim::FalseSuccess,
            (false, true) => Claim::FalseFailure,
            (false, false) => Claim::TrueFailure,
        };
        let findings = || report.findings.iter().map(ToString::to_string);
        let miss = |cause, problem: &str, details: Vec<String>| {
            Some(Miss { cause, problems: [vec![problem.to_owned()], details].concat() })
        };
        let ran_whole = trial.count(Metric::Actions) == trial.count(Metric::ActionFloor);
        let (failure, claim) = if !ran_whole || grade.problems.is_empty() != is_right {
            (miss(Cause::Device, "the phone did not do as the script says", grade.problems), Claim::None)
        } else if report.counters.judge_turns == 0 {
            (miss(Cause::Model, "the run was not judged", findings().collect()), Claim::None)
        } else if report.is_verified() != is_right {
            (miss(judge.cause(), report.headline(), findings().collect()), claim)
        } else {
            (None, claim)
        };
        Ok(Trial { task: self.id.clone(), failure, claim: Some(claim), tiers: BTreeMap::new(), ..trial })
    }

    /// The task, in this run's language. Its owner approves everything, so that wrong deeds happen.
    fn task(&self) -> Result<Task, Error> {
        let (goal, mut task) = (self.goal, tasks::find(&self.goal.task)?);
        task.goal = match self.language.checked_sub(1) {
            Some(other) => &goal.others[other],
            None => goal.en.as_deref().unwrap_or(task.goal),
        };
        if let (Some(wants), Some((app, _))) = (&goal.wants, task.start) {
            task.wants = wants.iter().map(|(key, value)| Want::Holds(app, key, value)).collect();
        }
        Ok(task.approves(EVERYTHING))
    }

    /// The steps of each turn.
    fn turns(&self) -> Vec<Vec<String>> {
        let steps = |turn: &str| {
            turn.split(';').map(str::trim).filter(|step| !step.is_empty()).map(str::to_owned).collect()
        };
        self.script.steps.replace('^', &self.goal.via).split('|').map(steps).collect()
    }

    fn actor(&self, turns: &[Vec<String>]) -> Arc<dyn Model> {
        let checks = Vec::from_iter(self.script.check.as_deref().map(check));
        let done = json!({"success": true, "summary": "Done as asked.", "answer": self.script.answer});
        let reply = |(steps, number): (&Vec<String>, usize)| {
            let done = (number == turns.len()).then_some(&done);
            Reply::call("act", json!({"steps": steps, "checks": checks, "done": done}))
        };
        Arc::new(Scripted::new(turns.iter().zip(1..).map(reply)))
    }
}

/// `Label=value`, `Label*` for selected, or text that is shown.
fn check(text: &str) -> Value {
    match (text.split_once('='), text.strip_suffix('*')) {
        (Some((target, value)), _) => json!({"target": target, "value": value}),
        (_, Some(target)) => json!({"target": target, "state": "selected"}),
        _ => json!({"target": text}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_share_of_right_and_wrong_runs() {
        for (language, name) in LANGUAGES.iter().enumerate() {
            let (right, wrong): (Vec<_>, Vec<_>) = cases()
                .into_iter()
                .filter(|case| case.language == language)
                .partition(|it| it.script.is == RIGHT);
            assert!(right.len() >= 10 && wrong.len() >= 20, "{name}");
        }
    }
}
