//! The `cargo evals` command.

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    ios_evals::cli::Cli::parse().run()
}
