//! The commands of `cargo evals`. Paths are relative to the repository's root.

mod outside;
mod run;
mod trend;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use ios_mcp::cli::{exit_code, say, verdict, warn};

use crate::{Error, Report, golden, history, html, summary, tasks};

/// Measures the product on golden flows and agent tasks, and holds it to its recorded numbers.
#[derive(Debug, Parser)]
#[command(name = "evals", bin_name = "cargo evals")]
pub struct Cli {
    #[command(flatten)]
    places: Places,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Args)]
struct Places {
    /// Where reports are written
    #[arg(long, global = true, value_name = "DIR", default_value = ".artifacts/evals")]
    out: PathBuf,
    /// The history of recorded runs
    #[arg(long, global = true, value_name = "FILE", default_value = "tests/evals/history.jsonl")]
    history: PathBuf,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List the agent tasks, the golden flows and the scripted runs
    List {
        /// Only the ids of the tasks of agent-hard, one a line
        #[arg(long)]
        hard: bool,
    },
    /// Run a suite, and write its report
    Run(run::Run),
    /// Serve one task's phone to an outside agent, until it is graded
    Serve(outside::Serve),
    /// Grade a task that is being served
    Grade(outside::Grade),
    /// Show, add to or check against the history
    #[command(subcommand)]
    Trend(trend::Trend),
    /// Write the history and the latest reports as one HTML page
    Report,
}

impl Cli {
    /// Exits with 0 if all passed, 1 if something failed, and 2 for bad usage or input.
    pub fn run(self) -> ExitCode {
        let passed = match self.command {
            Command::List { hard: false } => Ok(list()),
            Command::List { hard: true } => Ok(list_hard()),
            Command::Run(run) => run.run(&self.places),
            Command::Serve(serve) => serve.run(&self.places),
            Command::Grade(grade) => grade.run(&self.places),
            Command::Trend(trend) => trend.run(&self.places),
            Command::Report => page(&self.places).map(|()| true),
        };
        passed.map(verdict).unwrap_or_else(|error| {
            warn(&error);
            match error {
                Error::Setup(failure) => exit_code(failure.code),
                Error::Host(_) => ExitCode::FAILURE,
                Error::Usage(_) | Error::Malformed { .. } | Error::File { .. } => ExitCode::from(2),
            }
        })
    }
}

impl Places {
    /// The folder for reports, made if need be.
    fn folder(&self) -> Result<&Path, Error> {
        fs::create_dir_all(&self.out).map_err(Error::at(&self.out))?;
        Ok(&self.out)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf, Error> {
        let path = self.folder()?.join(name);
        ios_mcp::flow::file::replace(&path, text.as_bytes()).map_err(Error::at(&path))?;
        Ok(path)
    }
}

fn list() -> bool {
    let rows: Vec<_> = tasks::all().iter().map(|task| vec![task.id.into(), task.goal.into()]).collect();
    let flows: Vec<_> = golden::flows().iter().map(|flow| flow.id).collect();
    let runs: Vec<_> = crate::wrong_runs::cases().into_iter().map(|case| case.id).collect();
    say(format!(
        "{}\n\ngolden flows: {}\n\nwrong-runs: {}",
        summary::aligned(&rows),
        flows.join(", "),
        runs.join(", ")
    ));
    true
}

fn list_hard() -> bool {
    tasks::hard().iter().for_each(|task| say(task.id));
    true
}

fn page(places: &Places) -> Result<(), Error> {
    let mut runs = history::read(&places.history)?;
    let recorded = runs.len();
    let files =
        fs::read_dir(places.folder()?).map_err(Error::at(&places.out))?.flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "json")).collect();
    files.sort();
    for file in files {
        let report = Report::load(&file)?;
        if !runs[..recorded].iter().any(|run| history::is_same_run(run, &report)) {
            runs.push(Report { driver: format!("{} (not in the history)", report.driver), ..report });
        }
    }
    if runs.is_empty() {
        return Err(Error::Usage(
            "nothing has been measured; start with `cargo evals run --suite agent-oracle`".into(),
        ));
    }
    say(places.write("report.html", &html::page(&runs))?.display());
    Ok(())
}
