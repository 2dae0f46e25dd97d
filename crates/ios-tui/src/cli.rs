//! The command line.

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use ios_mcp::Config;
use ios_mcp::cli::{Exit, Globals, Maintenance, Serve};

use crate::commands::{approve, demo, digest, init, quickstart, shell, virtual_phone};

/// Drives an iOS simulator or iPhone, and reports only what it saw happen.
#[derive(Parser)]
#[command(name = "ios-agent", version, after_help = "New here? `ios-agent demo` needs no Mac and no model.")]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch a short scripted task on the virtual iPhone
    Demo,
    /// Go from nothing to a simulator that can be driven
    Quickstart(quickstart::Args),
    /// Run one tool, keeping the device open between commands
    Do(shell::Args),
    /// Set up a coding agent in this project
    Init(init::Args),
    /// Answer the questions of a client that cannot ask them, or halt every client
    Approve(approve::Args),
    /// Print what a model would read of a saved page source
    Digest(digest::Args),
    /// Serve the virtual iPhone as a WebDriverAgent, for other clients
    Virtual(virtual_phone::Args),
    /// Serve MCP, as `ios-mcp` does
    Serve(Serve),
    #[command(flatten)]
    Maintenance(Maintenance),
    #[command(hide = true)]
    Background(shell::Background),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let Cli { globals, command } = Cli::parse();
    globals.run(async |config| command.run(&globals, config).await)
}

impl Command {
    async fn run(self, globals: &Globals, config: &Config) -> Exit {
        match self {
            Self::Demo => demo::run().await,
            Self::Quickstart(args) => args.run(config).await,
            Self::Do(args) => args.run(globals, config).await,
            Self::Init(args) => args.run(),
            Self::Approve(args) => args.run(config),
            Self::Digest(args) => args.run(config),
            Self::Virtual(args) => args.run().await,
            Self::Serve(args) => args.run(config).await,
            Self::Maintenance(command) => command.run(config, async || Vec::new()).await,
            Self::Background(args) => args.run(config).await,
        }
    }
}
