//! `ios-agent selftest`: our assumptions, checked against a device.

use ios_mcp::cli::{Exit, progress, say, verdict};
use ios_mcp::{Call, Config, Devices};

#[derive(clap::Args)]
pub struct Args {
    /// A device's name or id, a WebDriverAgent's URL, or `virtual` [default: a booted simulator]
    #[arg(long, short)]
    device: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self, config: &Config) -> Exit {
        let (devices, call) = (Devices::new(config), Call { progress: Some(progress()), ..Call::default() });
        let found = devices.selftest(self.device.as_deref(), &call).await;
        devices.shutdown().await;
        let found = found?;
        if self.json {
            say(serde_json::json!(found))
        } else {
            say(&found)
        }
        Ok(verdict(found.report.passed()))
    }
}
