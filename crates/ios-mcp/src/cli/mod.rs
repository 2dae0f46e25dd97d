//! What the `ios-mcp` and `ios-agent` commands share: start-up, output, exit codes and the device commands.

mod maintenance;
mod output;
mod program;
mod serve;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use ios_session::device::Progress;
use ios_session::{Call, Code, Failure, Session};
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub use maintenance::Maintenance;
pub use output::{exit_with_usage, prompt, say, warn};
pub use program::{command, main};
pub use serve::Serve;

pub use crate::reply::cannot;
use crate::{Config, Devices, Sources};

/// How a command ends. A failure is printed, and exits with [`exit_code`].
pub type Exit = Result<ExitCode, Failure>;

/// The options that every command takes.
#[derive(Debug, clap::Args)]
pub struct Globals {
    /// Read this file in place of ./ios-mcp.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print diagnostics from this level up: error, warn, info, debug or trace
    #[arg(long, global = true, value_name = "LEVEL", value_parser = crate::config::log_level)]
    log_level: Option<tracing::Level>,
}

/// The options of a command that opens a device.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct DeviceArgs {
    /// A device's name or id, a WebDriverAgent's URL, or `virtual` [default: a booted simulator]
    #[arg(long, short)]
    pub device: Option<String>,
    /// Launch this app first, by bundle id or name
    #[arg(long, short)]
    pub app: Option<String>,
    /// Restart the app if it is running
    #[arg(long, requires = "app")]
    pub fresh: bool,
}

impl DeviceArgs {
    /// Opens the device, and launches the app.
    pub async fn open(&self, devices: &Devices, call: &Call) -> Result<Session, Failure> {
        devices.open(self.device.as_deref(), self.app.as_deref(), self.fresh, call).await
    }
}

impl Globals {
    /// Loads the settings, runs a command with them, and prints its failure.
    pub fn run(&self, command: impl AsyncFnOnce(&Config) -> Exit) -> ExitCode {
        self.try_run(command).unwrap_or_else(|failure| {
            warn(&failure);
            exit_code(failure.code)
        })
    }

    fn try_run(&self, command: impl AsyncFnOnce(&Config) -> Exit) -> Exit {
        let config = Config::load_from(&Sources { file: self.config.clone(), ..Sources::default() })?;
        config.notes.iter().for_each(|note| warn(format!("note: {note}")));
        let level = self.log_level.unwrap_or(config.log_level);
        // Libraries log whole requests and replies, which may hold keys, tokens and typed text.
        let ours = Targets::new().with_target("ios_", level);
        tracing_subscriber::registry()
            .with(tracing_subscriber::fmt::layer().with_writer(|| output::Log))
            .with(ours)
            .init();

        // The device does the slow work, so more threads would only cost memory.
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let runtime = runtime.map_err(cannot("start"))?;
        let exit = runtime.block_on(command(&config));
        // A read of standard input cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_background();
        exit
    }
}

/// What each program does before it reads its arguments.
pub fn start() {
    #[cfg(feature = "flows")]
    ios_flow::isolate_scripts();
    output::print_panics();
}

/// 2 for bad usage or input, and 1 for any other failure.
pub fn exit_code(code: Code) -> ExitCode {
    ExitCode::from(if code == Code::InvalidArgument { 2 } else { 1 })
}

/// 0 if the work succeeded, and otherwise 1.
pub fn verdict(succeeded: bool) -> ExitCode {
    ExitCode::from(u8::from(!succeeded))
}

/// Shows what slow work is doing, if a person is watching.
pub fn progress() -> Progress {
    let is_watched = io::stderr().is_terminal();
    Arc::new(move |line| {
        if is_watched {
            warn(line);
        }
    })
}

/// Ends when the process is asked to stop. It listens from the moment it is called.
pub fn interrupted() -> impl Future<Output = ()> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let mut signals: Vec<_> = kinds.into_iter().flat_map(signal).collect();
    std::future::poll_fn(move |context| {
        let is_raised = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if is_raised { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    })
}
