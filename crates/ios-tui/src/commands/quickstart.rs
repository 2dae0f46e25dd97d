//! `ios-agent quickstart`: from nothing to a simulator that can be driven.

use ios_mcp::cli::{DeviceArgs, Exit, progress, say, verdict};
use ios_mcp::device::{self, Repair};
use ios_mcp::{Call, Config, Devices, Failure};

use super::{confirm, manual};
use crate::app;

#[derive(clap::Args)]
pub struct Args {
    /// Make the repairs without asking: create a simulator, build WebDriverAgent
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    device: DeviceArgs,
}

impl Args {
    pub async fn run(mut self, config: &Config) -> Exit {
        if self.device.device.is_none() {
            self.device.device = self.prepare(config).await?;
        }
        let Some(name) = &self.device.device else { return Ok(verdict(false)) };
        let name = ios_mcp::device::shown_selector(name);
        if app::can_open() {
            return manual::open(self.device, app::Options::default(), config).await;
        }

        let (devices, call) = (Devices::new(config), Call { progress: Some(progress()), ..Call::default() });
        let shown = self.show(&devices, &call).await;
        devices.shutdown().await;
        shown?;
        say(format!(
            "\nReady. Drive it with `ios-agent manual --device {name:?}`, or connect a coding agent with `ios-agent init`."
        ));
        Ok(verdict(true))
    }

    /// The simulator that is ready, or else the virtual iPhone if the user wants it.
    async fn prepare(&self, config: &Config) -> Result<Option<String>, Failure> {
        let consent = |repair: Repair| self.yes || confirm(&format!("{repair}?"));
        let outcome = device::quickstart(&config.devices, &consent, &progress()).await?;
        say(&outcome.report);
        if let Some(device) = outcome.device {
            return Ok(Some(device.id));
        }
        say(if outcome.report.checks.iter().any(|check| check.repair.is_some()) {
            "\nNo simulator is ready yet. `ios-agent quickstart --yes` makes the repairs."
        } else {
            "\nNo simulator is ready. One needs a Mac with Xcode and an iOS runtime."
        });
        say("The virtual iPhone runs anywhere: `ios-agent quickstart --device virtual`.");
        Ok(confirm("Open the virtual iPhone now?").then(|| "virtual".into()))
    }

    async fn show(&self, devices: &Devices, call: &Call) -> Result<(), Failure> {
        let session = self.device.open(devices, call).await?;
        say(format!("\nopened {}\n{}", session.device(), session.observe(&session.view(), call).await?));
        Ok(())
    }
}
