//! `ios-agent approve`: a person answers for clients that cannot ask, or halts them all.

use std::process::ExitCode;

use ios_mcp::cli::{Exit, cannot, say};
use ios_mcp::{Answer, Code, Config, Desk, Failure};

use super::{ask, can_ask, confirm};

#[derive(clap::Args)]
pub struct Args {
    /// Stop every action of every client, until a person resumes
    #[arg(long)]
    halt: bool,
    /// Lift that halt
    #[arg(long, conflicts_with = "halt")]
    resume: bool,
    /// Take back every answer of "always", so that those apps are asked about again
    #[arg(long, conflicts_with_all = ["halt", "resume"])]
    forget: bool,
}

impl Args {
    pub fn run(self, config: &Config) -> Exit {
        let desk = Desk::new(config);
        if self.forget {
            let apps = desk.trusted_apps().list();
            desk.forget_trusted_apps().map_err(cannot("forget the trusted apps"))?;
            say(if apps.is_empty() {
                "No app was trusted.".into()
            } else {
                format!("Forgot {}.", apps.join(", "))
            });
            return Ok(ExitCode::SUCCESS);
        }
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
        let (recorded, outcome) = match ask(&question.text, question.trustable_app.as_deref()) {
            Answer::Yes => (question.answer(true), "Approved once. Tell the agent to repeat the action."),
            Answer::Always => (
                question.answer_always(),
                "Approved in this app until `ios-agent approve --forget`. Tell the agent to repeat the action.",
            ),
            _ => (question.answer(false), "Declined."),
        };
        let is_in_time = recorded.map_err(cannot("record the answer"))?;
        say(if is_in_time { outcome } else { "The agent has moved on, so nothing was approved." });
    }
    Ok(())
}
