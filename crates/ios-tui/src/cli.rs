//! The command line.

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use ios_mcp::Config;
use ios_mcp::cli::{Exit, Globals, Maintenance, Serve};

use crate::commands::{
    approve, demo, digest, init, manual, quickstart, run, selftest, shell, test, trust, virtual_phone,
};

/// Drives an iOS simulator or iPhone, and reports only what it saw happen.
#[derive(Parser)]
#[command(name = "ios-agent", version, after_help = "New here? `ios-agent demo` needs no Mac and no model.")]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(flatten)]
    bare: run::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Carry out a goal; the same as `ios-agent "GOAL"`
    Run(run::Args),
    /// Drive a device by hand, with no model
    Manual(manual::Args),
    /// Watch a short scripted task on the virtual iPhone
    Demo,
    /// Go from nothing to a simulator that can be driven
    Quickstart(quickstart::Args),
    /// Run one tool, keeping the device open between commands
    Do(shell::Args),
    /// Run flows in Maestro's YAML, with no model
    Test(test::Args),
    /// Check what we assume of WebDriverAgent against a device, and measure its costs
    Selftest(selftest::Args),
    /// Set up a coding agent in this project
    Init(init::Args),
    /// Answer the questions of a client that cannot ask them, or halt every client
    Approve(approve::Args),
    /// Let this project's .env and ios-mcp.toml do all that your own settings can
    Trust(trust::Args),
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

/// The commands and options of `ios-agent`, for completions and man pages.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ios_mcp::cli::start();
    let Cli { globals, bare, command } =
        Cli::parse_checked().unwrap_or_else(|error| ios_mcp::cli::exit_with_usage(error));
    let command = command.unwrap_or(Command::Run(bare));
    globals.run(async |config| command.run(&globals, config).await)
}

impl Cli {
    /// Refuses what would otherwise be misread: a goal's option ahead of a command, or a misspelt command as a goal.
    fn parse_checked() -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches()?;
        let cli = Self::from_arg_matches(&matches)?;
        let is_one_word = |goal: &&str| !goal.is_empty() && goal.bytes().all(|byte| byte.is_ascii_graphic());
        let problem = match cli.bare.goal.as_deref().filter(is_one_word) {
            _ if cli.command.is_some() && has_goal_arguments(&matches) => {
                "put options after the command".into()
            }
            Some(word) => {
                format!("'{word}' is not a command; for a goal of one word, use `ios-agent run {word}`")
            }
            None => return Ok(cli),
        };
        Err(Self::command().error(ErrorKind::InvalidSubcommand, problem))
    }
}

fn has_goal_arguments(matches: &ArgMatches) -> bool {
    let is_given =
        |arg: &clap::Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    run::Args::augment_args(clap::Command::new("run")).get_arguments().any(is_given)
}

impl Command {
    async fn run(self, globals: &Globals, config: &Config) -> Exit {
        match self {
            Self::Run(args) => args.run(config).await,
            Self::Manual(args) => args.run(config).await,
            Self::Demo => demo::run().await,
            Self::Quickstart(args) => args.run(config).await,
            Self::Do(args) => args.run(globals, config).await,
            Self::Test(args) => args.run(config).await,
            Self::Selftest(args) => args.run(config).await,
            Self::Init(args) => args.run(),
            Self::Approve(args) => args.run(config),
            Self::Trust(args) => args.run(config),
            Self::Digest(args) => args.run(config),
            Self::Virtual(args) => args.run().await,
            Self::Serve(args) => args.run(config).await,
            Self::Maintenance(command) => {
                command.run(config, async || vec![run::model_check(config).await]).await
            }
            Self::Background(args) => args.run(config).await,
        }
    }
}
