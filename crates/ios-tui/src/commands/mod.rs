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
pub mod virtual_phone;

use std::io::{self, IsTerminal};

/// Whether there is a terminal to put a question on.
fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks at the terminal. Anything but yes is no, and so is having no terminal.
fn confirm(question: &str) -> bool {
    let mut answer = String::new();
    can_ask()
        // Keys pressed before the question appeared are not an answer to it.
        && rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush).is_ok()
        && ios_mcp::cli::prompt(format_args!("{question} [y/N] ")).is_ok()
        && io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
