//! `trend show`, `trend append` and `trend check`.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use ios_mcp::cli::say;
use ios_mcp::screen::one_line;

use super::Places;
use super::run::{Run, Suite};
use crate::outside::OUTSIDE;
use crate::{Error, Report, compare, history, summary, trend};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Trend {
    /// Print each suite's runs as a table with sparklines
    Show {
        /// Only this suite
        #[arg(long)]
        suite: Option<String>,
    },
    /// Add a run to the history
    Append {
        /// The run's report
        report: PathBuf,
        /// The series to add it to [default: the report's own]
        #[arg(long, value_parser = NonEmptyStringValueParser::new())]
        suite: Option<String>,
        /// What drove it: the model, its client and the server. Needed for an outside agent's grades
        #[arg(long, value_parser = NonEmptyStringValueParser::new())]
        driver: Option<String>,
    },
    /// Run agent-oracle, agent-hard, golden-flows and wrong-runs, and fail if any count differs from their last lines
    Check {
        /// Only this one of them
        #[arg(long)]
        suite: Option<Suite>,
    },
}

impl Trend {
    pub fn run(self, places: &Places) -> Result<bool, Error> {
        match self {
            Self::Show { suite } => show(places, suite.as_deref()).map(|()| true),
            Self::Append { report, suite, driver } => append(places, &report, suite, driver).map(|()| true),
            Self::Check { suite: Some(suite) } if !Suite::GUARDED.contains(&suite) => {
                Err(Error::Usage(format!("{} is not guarded; use `cargo evals run`", suite.name())))
            }
            Self::Check { suite: only } => {
                let runs = history::read(&places.history)?;
                let mut suites =
                    Suite::GUARDED.into_iter().filter(|&suite| only.is_none_or(|only| only == suite));
                suites.try_fold(true, |held, suite| Ok(check(places, suite, &runs)? && held))
            }
        }
    }
}

fn show(places: &Places, suite: Option<&str>) -> Result<(), Error> {
    let runs = history::read(&places.history)?;
    let all = history::by_suite(&runs);
    let chosen = all.iter().filter(|runs| suite.is_none_or(|suite| runs[0].suite == suite));
    let tables: Vec<_> =
        chosen.map(|runs| format!("{}\n{}", one_line(&runs[0].suite), trend::show(runs))).collect();
    if tables.is_empty() {
        let known: Vec<_> = all.iter().map(|runs| &runs[0].suite).collect();
        return Err(Error::Usage(format!(
            "{} has no such runs; its suites are {known:?}",
            places.history.display()
        )));
    }
    say(tables.join("\n\n"));
    Ok(())
}

fn append(places: &Places, path: &Path, suite: Option<String>, driver: Option<String>) -> Result<(), Error> {
    let report = Report::load(path)?;
    let suite = suite.unwrap_or_else(|| report.suite.clone());
    let refuse = |why: String| Err(Error::Usage(format!("{}: {why}", path.display())));
    if Suite::GUARDED.map(Suite::name).contains(&suite) {
        if report.suite != suite {
            return refuse(format!(
                "it is a run of {}; CI checks {suite}, so choose another --suite",
                report.suite
            ));
        }
        if report.passed() < report.trials.len() {
            return refuse(format!("it has failures, and {suite} must pass; fix them first"));
        }
    }
    let driver = driver.unwrap_or_else(|| report.driver.clone());
    if driver == OUTSIDE {
        return refuse("say what drove it, with --driver \"MODEL, CLIENT, SERVER\"".into());
    }
    let report = Report { suite, driver, ..report };
    history::append(&places.history, &report)?;
    summary::totals(&report).iter().for_each(say);
    say(format!("added to {} as {}", places.history.display(), report.suite));
    Ok(())
}

fn check(places: &Places, suite: Suite, runs: &[Report]) -> Result<bool, Error> {
    let (fresh, path) = Run::whole(suite).measure(places)?;
    let name = &fresh.suite;
    let recorded = runs.iter().rfind(|run| run.suite == *name);
    let mut lines = match recorded {
        Some(recorded) => {
            [compare::differences(recorded, &fresh), compare::drifts(recorded, &fresh)].concat()
        }
        None => vec![format!("{} has no run of it", places.history.display())],
    };
    let failed = fresh.trials.iter().filter(|trial| trial.failure.is_some());
    lines.extend(failed.flat_map(summary::remarks));
    if let Some(recorded) = recorded.filter(|_| lines.is_empty()) {
        let (now, then) = (fresh.seconds(), recorded.seconds());
        say(format!(
            "{name}: {} trials match the history ({now:.1} s; {then:.1} s when recorded)",
            fresh.trials.len()
        ));
        return Ok(true);
    }
    say(format!("{name} differs from the history:\n  {}", lines.join("\n  ")));
    let (report, transcript) = (path.display(), path.with_extension("txt"));
    say(format!("{} has the transcript. If the change is meant, record it:", transcript.display()));
    say(format!("  cargo evals trend append {report} --suite {name}"));
    Ok(false)
}
