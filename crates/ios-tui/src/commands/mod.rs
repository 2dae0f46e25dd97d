//! One module for each command.

pub mod approve;
pub mod demo;
pub mod digest;
pub mod init;
pub mod manual;
pub mod quickstart;
pub mod run;
pub mod selftest;
pub mod shell;
pub mod test;
pub mod trust;
pub mod virtual_phone;

use std::io::{self, IsTerminal};

use ios_mcp::Answer;

/// Whether there is a terminal to put a question on.
fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks at the terminal. Anything but yes is no, and so is having no terminal.
fn confirm(question: &str) -> bool {
    ask(question, None) == Answer::Yes
}

/// The same for one of the gate's questions, with "always" if there is an app that can be trusted.
fn ask(question: &str, trustable_app: Option<&str>) -> Answer {
    let offer = trustable_app.map(|app| format!(" (`always` ends the questions in {app} on simulators.)"));
    let mut answer = String::new();
    let is_answered = can_ask()
        // Keys pressed before the question appeared are not an answer to it.
        && rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush).is_ok()
        && ios_mcp::cli::prompt(format_args!("{question}{} [y/N] ", offer.unwrap_or_default())).is_ok()
        && io::stdin().read_line(&mut answer).is_ok();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" if is_answered => Answer::Yes,
        "always" if is_answered && trustable_app.is_some() => Answer::Always,
        _ => Answer::No,
    }
}
