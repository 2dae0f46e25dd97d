//! The commands that both binaries have: `doctor`, `devices`, `prepare-wda` and `reset`.

use std::fmt::Display;
use std::process::ExitCode;

use ios_session::device::{self, Check, Signing, Target};
use ios_session::{Code, Failure};
use serde::Serialize;

use super::{Exit, progress, say, verdict};
use crate::{Config, Devices};

/// A command that looks after devices.
#[derive(Debug, clap::Subcommand)]
pub enum Maintenance {
    /// Check this machine's set-up, with a remedy for each fault
    Doctor {
        /// Check only the way to this device: its name, id or URL
        #[arg(long, short)]
        device: Option<String>,
        /// How to print.
        #[command(flatten)]
        format: Format,
    },
    /// List simulators and phones
    Devices(Format),
    /// Build WebDriverAgent for the simulator, or sign it for a phone
    PrepareWda(PrepareWda),
    /// List the runners that a crash left behind, and stop them with --yes
    Reset {
        /// Stop them
        #[arg(long, short)]
        yes: bool,
        /// Only those of this device
        #[arg(long, value_name = "UDID")]
        device: Option<String>,
        /// How to print.
        #[command(flatten)]
        format: Format,
    },
}

#[derive(Debug, clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Args)]
pub struct PrepareWda {
    /// What to build for
    #[arg(value_enum, default_value_t = Platform::Simulator)]
    platform: Platform,
    /// The phone [default: $UDID, or the only one]
    #[arg(long)]
    udid: Option<String>,
    /// The signing team [default: $TEAM_ID, or the only one]
    #[arg(long)]
    team: Option<String>,
    /// The runner's bundle id [default: $WDA_BUNDLE_ID]
    #[arg(long)]
    bundle_id: Option<String>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Platform {
    Simulator,
    #[value(alias = "phone")]
    Device,
}

impl Maintenance {
    /// Runs the command. `doctor` adds `more_checks` to its own.
    pub async fn run(self, config: &Config, more_checks: impl AsyncFnOnce() -> Vec<Check>) -> Exit {
        match self {
            Self::Doctor { device, format } => {
                let devices = Devices::new(config);
                let (mut report, more) = tokio::join!(devices.doctor(device.as_deref()), more_checks());
                report.checks.extend(more);
                format.print(&report);
                return Ok(verdict(report.passed()));
            }
            Self::Devices(format) => format.print(&Devices::new(config).list().await),
            Self::PrepareWda(options) => {
                say(device::prepare_wda(&config.devices, options.target(config)?, &progress()).await?)
            }
            Self::Reset { yes, device, format } => {
                format.print(&device::reset(&config.devices, device.as_deref(), yes).await?)
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Format {
    fn print(&self, result: &(impl Display + Serialize)) {
        if self.json { say(format!("{:#}", serde_json::json!(result))) } else { say(result) }
    }
}

impl PrepareWda {
    fn target(self, config: &Config) -> Result<Target, Failure> {
        let or_variable =
            |given: Option<String>, name| given.or_else(|| Some(config.variable(name)?.value.clone()));
        match self.platform {
            Platform::Device => Ok(Target::Phone(Signing {
                udid: or_variable(self.udid, "UDID"),
                team: or_variable(self.team, "TEAM_ID"),
                bundle_id: or_variable(self.bundle_id, "WDA_BUNDLE_ID"),
            })),
            Platform::Simulator if self.udid.or(self.team).or(self.bundle_id).is_some() => Err(Failure::new(
                Code::InvalidArgument,
                "a simulator's build is not signed",
                "Use `prepare-wda device`.",
            )),
            Platform::Simulator => Ok(Target::Simulator),
        }
    }
}
