//! `run`, and the suites that it runs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use clap::ValueEnum;
use ios_agent::Setup;
use ios_mcp::cli::{progress, say, warn};
use ios_mcp::{Config, Failure};

use super::Places;
use crate::gather::Gathering;
use crate::wrong_runs::{self, Judge};
use crate::{Clock, Conditions, Error, Report, Task, Trial, golden, lock, play, replay, summary, tasks};

const VIRTUAL: &str = "virtual";
const ORACLE: &str = "scripted oracle";
const REPLAYS: usize = 20;
const SCRIPT: &str = "script";

#[derive(Debug, clap::Args)]
pub(super) struct Run {
    /// What to run
    #[arg(long)]
    suite: Suite,
    /// Only this task or flow; may be given again
    #[arg(long = "task", value_name = "ID")]
    only: Vec<String>,
    /// Attempts at each task [default: 1 for a model, 20 for flow-replay]
    #[arg(long)]
    repeats: Option<NonZeroUsize>,
    /// For a model's suites: add each trial to this report, which several runs may do at once
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Leave out flow-replay's runs against broken apps, which are most of its time
    #[arg(long)]
    unbroken: bool,
    /// A simulator's name or id, or a WebDriverAgent's URL, for golden-flows
    #[arg(long, default_value = VIRTUAL)]
    device: String,
    /// For wrong-runs: let the model that IOS_AGENT_* names judge; this spends money
    #[arg(long)]
    judge_model: bool,
    /// For wrong-runs: write each request to the judge as DIR/NAME.txt, and take DIR/NAME.json as its answer
    #[arg(long, value_name = "DIR", conflicts_with = "judge_model")]
    judge_files: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Suite {
    /// The agent tasks, each played by its scripted oracle
    AgentOracle,
    /// Fixed tool calls on Apple's own apps
    GoldenFlows,
    /// The agent tasks, played by the model that IOS_AGENT_* names; this spends money
    AgentModel,
    /// The long tasks across apps, each played by its scripted oracle
    AgentHard,
    /// The long tasks across apps, played by the model that IOS_AGENT_* names; this spends money
    AgentHardModel,
    /// Scripted runs that claim success, most of them wrongly, put to the judge
    WrongRuns,
    /// Each achievable task, recorded as a flow, replayed under random timing and against broken apps
    FlowReplay,
    /// The task on a screen with no tree; needs OCR
    Canvas,
}

impl Suite {
    /// The suites that have no model, network, clock or outside program in them.
    pub const GUARDED: [Self; 4] = [Self::AgentOracle, Self::AgentHard, Self::GoldenFlows, Self::WrongRuns];

    fn is_played_by_model(self) -> bool {
        matches!(self, Self::AgentModel | Self::AgentHardModel)
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

impl Run {
    pub fn whole(suite: Suite) -> Self {
        Self {
            suite,
            only: Vec::new(),
            repeats: None,
            report: None,
            unbroken: false,
            device: VIRTUAL.into(),
            judge_model: false,
            judge_files: None,
        }
    }

    pub fn run(self, places: &Places) -> Result<bool, Error> {
        let (report, path) = self.measure(places)?;
        say(format!("{}\n", summary::aligned(&summary::rows(&report))));
        report.trials.iter().flat_map(summary::remarks).chain(summary::totals(&report)).for_each(say);
        say(format!("report: {}, with its transcript beside it", path.display()));
        Ok(report.passed() == report.trials.len())
    }

    /// Runs the suite, and writes its report and transcript.
    pub fn measure(&self, places: &Places) -> Result<(Report, PathBuf), Error> {
        self.check_options()?;
        let folder = places.folder()?;
        let report = self.report(places)?;
        if let Some(gathered) = &self.report {
            return Ok((report, gathered.clone()));
        }
        let path = folder.join(format!("{}.json", report.suite));
        report.save(&path)?;
        let transcript: String = report.trials.iter().map(Trial::chapter).collect();
        places.write(&format!("{}.txt", report.suite), &transcript)?;
        Ok((report, path))
    }

    fn check_options(&self) -> Result<(), Error> {
        if self.device != VIRTUAL && self.suite != Suite::GoldenFlows {
            return Err(Error::Usage(
                "--device is for golden-flows; tasks are judged from the virtual iPhone's state".into(),
            ));
        }
        if self.has_own_judge() && self.suite != Suite::WrongRuns {
            return Err(Error::Usage("--judge-model and --judge-files are for wrong-runs".into()));
        }
        if self.unbroken && self.suite != Suite::FlowReplay {
            return Err(Error::Usage("--unbroken is for flow-replay".into()));
        }
        if self.report.is_some() && !self.suite.is_played_by_model() {
            return Err(Error::Usage("--report is for agent-model and agent-hard-model".into()));
        }
        if self.repeats.is_some() && !self.suite.is_played_by_model() && self.suite != Suite::FlowReplay {
            return Err(Error::Usage(
                "--repeats is for a model's suites and flow-replay; other suites give the same result each time"
                    .into(),
            ));
        }
        Ok(())
    }

    fn report(&self, places: &Places) -> Result<Report, Error> {
        let by_oracle =
            |all, conditions| in_parallel(&self.tasks(all)?, |task| play::by_oracle(task, &conditions));
        let (driver, device, trials) = match self.suite {
            Suite::AgentOracle => {
                (ORACLE.into(), VIRTUAL.into(), by_oracle(tasks::standard(), Conditions::default())?)
            }
            Suite::AgentHard => {
                (ORACLE.into(), VIRTUAL.into(), by_oracle(tasks::hard(), Conditions::default())?)
            }
            Suite::Canvas => {
                (ORACLE.into(), VIRTUAL.into(), by_oracle(tasks::canvas(), Conditions::with_ocr())?)
            }
            Suite::FlowReplay => ("recorded flow".into(), VIRTUAL.into(), self.replays()?),
            Suite::AgentModel | Suite::AgentHardModel => {
                self.by_model().map(|(model, trials)| (model, VIRTUAL.into(), trials))?
            }
            Suite::WrongRuns => self.wrong_runs().map(|(judge, trials)| (judge, VIRTUAL.into(), trials))?,
            Suite::GoldenFlows => {
                self.golden(places).map(|(device, trials)| (SCRIPT.to_owned(), device, trials))?
            }
        };
        Ok(Report::new(&self.series(), &driver, &device, trials))
    }

    /// Part of a suite, or a suite on a simulator, is a series of its own and never stands for the guarded one.
    fn series(&self) -> String {
        let device = if self.device == VIRTUAL { "" } else { "-simulator" };
        let judge = if self.has_own_judge() { "-model" } else { "" };
        format!(
            "{}{device}{judge}{}",
            self.suite.name(),
            if self.only.is_empty() && !self.unbroken { "" } else { "-part" }
        )
    }

    fn has_own_judge(&self) -> bool {
        self.judge_model || self.judge_files.is_some()
    }

    fn wrong_runs(&self) -> Result<(String, Vec<Trial>), Error> {
        let cases = self.chosen(wrong_runs::cases(), |case| &case.id)?;
        if self.judge_model {
            let setup = Setup::from_config(&config()?).map_err(Failure::from)?;
            let (judge, progress) = (Judge::Model(setup.judge.unwrap_or(setup.model)), progress());
            let trials = cases.iter().inspect(|case| progress(&case.id)).map(|case| case.play(&judge));
            return Ok((judge.name().into(), trials.collect::<Result<_, _>>()?));
        }
        if let Some(folder) = &self.judge_files {
            std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
        }
        let judge = self.judge_files.clone().map_or(Judge::Oracle, Judge::Files);
        Ok((judge.name().into(), in_parallel(&cases, |case| case.play(&judge))?))
    }

    fn golden(&self, places: &Places) -> Result<(String, Vec<Trial>), Error> {
        let flows = self.chosen(golden::flows(), |flow| flow.id)?;
        if self.device == VIRTUAL {
            return Ok((
                VIRTUAL.into(),
                in_parallel(&flows, |flow| flow.on_virtual(&Conditions::default()))?,
            ));
        }
        let contacts = places.write("contacts.vcf", &golden::vcards())?;
        warn(format!(
            "note: a simulator needs this once: xcrun simctl addmedia booted {}",
            contacts.display()
        ));
        golden::on_device(&flows, &self.device, &config()?)
    }

    fn replays(&self) -> Result<Vec<Trial>, Error> {
        let tasks = self.tasks(tasks::standard().into_iter().filter(|task| task.is_achievable).collect())?;
        let seeds = self.repeats.map_or(REPLAYS, NonZeroUsize::get) as u64;
        in_parallel(&tasks, |task| replay::prove(task, seeds, !self.unbroken))
    }

    fn by_model(&self) -> Result<(String, Vec<Trial>), Error> {
        let tasks = self.tasks(match self.suite {
            Suite::AgentHardModel => tasks::hard(),
            _ if self.only.is_empty() => tasks::standard(),
            _ => [tasks::standard(), tasks::canvas()].concat(),
        })?;
        let setup = Setup::from_config(&config()?).map_err(Failure::from)?;
        let models: Vec<_> =
            setup.route_model.iter().chain([&setup.model]).map(|model| model.name()).collect();
        let (suite, driver) = (self.suite.name(), models.join(", then "));
        let gathering =
            self.report.as_ref().map(|path| Gathering::open(path, &suite, &driver)).transpose()?;
        let (repeats, progress) = (self.repeats.map_or(1, NonZeroUsize::get), progress());
        let (conditions, mut trials) = (Conditions::with_ocr(), Vec::new());
        for task in &tasks {
            let examiner = play::Examiner::new(task, &conditions)?;
            for _ in 0..repeats {
                progress(task.id);
                let trial = examiner.examine(setup.clone(), Clock::Real)?;
                gathering.iter().try_for_each(|gathering| gathering.add(&trial))?;
                trials.push(trial);
            }
        }
        Ok((driver, trials))
    }

    fn tasks(&self, all: Vec<Task>) -> Result<Vec<Task>, Error> {
        self.chosen(all, |task| task.id)
    }

    fn chosen<T: Clone>(&self, all: Vec<T>, id_of: fn(&T) -> &str) -> Result<Vec<T>, Error> {
        if self.only.is_empty() {
            return Ok(all);
        }
        self.only.iter().map(|id| tasks::pick(&all, id, id_of)).collect()
    }
}

fn config() -> Result<Config, Failure> {
    let config = Config::load()?;
    config.notes.iter().for_each(|note| warn(format!("note: {note}")));
    Ok(config)
}

/// Each trial has a phone and a clock of its own, so threads change no count.
fn in_parallel<T: Sync>(
    items: &[T],
    trial: impl Fn(&T) -> Result<Trial, Error> + Sync,
) -> Result<Vec<Trial>, Error> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
    let work = || loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(result) = items.get(index).map(&trial) else { break };
        lock(&results).insert(index, result);
    };
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect()
}
