//! `ios-agent approve`: a person answers for clients that cannot ask, or halts them all.

use std::process::ExitCode;

use ios_mcp::cli::{Exit, cannot, say};
use ios_mcp::{Code, Config, Desk, Failure};

use super::{can_ask, confirm};

#[derive(clap::Args)]
pub struct Args {
    /// Stop every action of every client, until a person resumes
    #[arg(long)]
    halt: bool,
    /// Lift that halt
    #[arg(long, conflicts_with = "halt")]
    resume: bool,
}

impl Args {
    pub fn run(self, config: &Config) -> Exit {
        let desk = Desk::new(config);
        if !self.halt && !can_ask() {
            let message = "only a person can approve or resume, and this is not an interactive terminal";
            return Err(Failure::new(
                Code::InvalidArgument,
                message,
                "Ask the user to run it in their own terminal.",
            ));
        }
        if self.halt || (desk.is_halted() && confirm("Every client is halted. Let them go on?")) {
            desk.set_halted(self.halt).map_err(cannot("change the halt"))?;
        }
        match (desk.is_halted(), self.resume) {
            (true, _) => say("Halted. `ios-agent approve --resume` lifts it."),
            (false, true) => say("Nothing is halted."),
            (false, false) => answer_all(&desk)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn answer_all(desk: &Desk) -> Result<(), Failure> {
    let questions = desk.questions().map_err(cannot("read the questions"))?;
    if questions.is_empty() {
        say("Nothing is waiting for approval.");
    }
    for question in questions {
        let granted = confirm(&question.text);
        say(match (question.answer(granted).map_err(cannot("record the answer"))?, granted) {
            (true, true) => "Approved once. Tell the agent to repeat the action.",
            (true, false) => "Declined.",
            (false, _) => "The agent has moved on, so nothing was approved.",
        });
    }
    Ok(())
}
