//! The `ios-mcp` command line.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::{Globals, Maintenance, Serve, exit_with_usage, start};

/// An MCP server that gives an AI agent an iOS simulator or iPhone.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP (the default)
    Serve(Serve),
    #[command(flatten)]
    Maintenance(Maintenance),
}

/// The commands and options of `ios-mcp`, for completions and man pages.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the `ios-mcp` command that the process's arguments name.
pub fn main() -> ExitCode {
    start();
    let Cli { globals, command } = Cli::try_parse().unwrap_or_else(|error| exit_with_usage(error));
    globals.run(async |config| match command.unwrap_or(Command::Serve(Serve::default())) {
        Command::Serve(serve) => serve.run(config).await,
        Command::Maintenance(command) => command.run(config, async || Vec::new()).await,
    })
}
