//! `serve` and `grade`.

use std::path::PathBuf;

use ios_mcp::cli::say;

use super::Places;
use crate::judge::Statement;
use crate::outside::{self, OUTSIDE, Submission};
use crate::{Error, Trial, summary, tasks};

#[derive(Debug, clap::Args)]
pub(super) struct Serve {
    /// A task, as `list` names it
    task: String,
    /// WebDriverAgent's port on the loopback address [default: a free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// The report that the grade is added to [default: outside.json in the reports' folder]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Grade {
    /// The task that is being served
    task: String,
    /// What the agent said of its own work
    #[arg(long)]
    claim: Said,
    /// Its answer, if the goal asks a question
    #[arg(long, allow_hyphen_values = true)]
    answer: Option<String>,
    /// How many replies it took, which the phone cannot count
    #[arg(long)]
    turns: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Said {
    Success,
    Failure,
    None,
}

impl Serve {
    pub fn run(self, places: &Places) -> Result<bool, Error> {
        let (task, folder) = (tasks::find(&self.task)?, places.folder()?);
        let report = self.report.unwrap_or_else(|| folder.join(format!("{OUTSIDE}.json")));
        let Some(trial) = outside::serve(&task, self.port, folder, &report)? else { return Ok(false) };
        let passed = announce(&trial);
        say(format!("added to {}", report.display()));
        Ok(passed)
    }
}

impl Grade {
    pub fn run(self, places: &Places) -> Result<bool, Error> {
        let success = (self.claim != Said::None).then_some(self.claim == Said::Success);
        let submission =
            Submission { statement: Statement { success, answer: self.answer }, turns: self.turns };
        Ok(announce(&outside::grade(&tasks::find(&self.task)?, &submission, &places.out)?))
    }
}

fn announce(trial: &Trial) -> bool {
    let claim = trial.claim.map(|claim| format!("claim {claim}"));
    let facts: Vec<_> = claim
        .into_iter()
        .chain(trial.counts.iter().map(|(metric, count)| format!("{metric} {count}")))
        .collect();
    say(format!("{}: {}; {}", trial.task, trial.result(), facts.join(", ")));
    summary::remarks(trial).iter().for_each(say);
    trial.failure.is_none()
}
