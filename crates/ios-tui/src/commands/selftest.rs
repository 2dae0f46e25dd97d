//! `ios-agent selftest`: our assumptions, checked against a device.

use std::fs;
use std::path::{Path, PathBuf};

use ios_mcp::cli::{Exit, progress, say, verdict};
use ios_mcp::session::{Code, Failure};
use ios_mcp::{Call, Config, Devices};

#[derive(clap::Args)]
pub struct Args {
    /// A device's name or id, a WebDriverAgent's URL, or `virtual` [default: a booted simulator]
    #[arg(long, short)]
    device: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Save the trees that the checks saw, redacted, in this folder
    #[arg(long, value_name = "DIR")]
    save_trees: Option<PathBuf>,
}

impl Args {
    pub async fn run(self, config: &Config) -> Exit {
        if let Some(dir) = &self.save_trees {
            fs::create_dir_all(dir).map_err(|error| unwritable(dir, error))?;
        }
        let (devices, call) = (Devices::new(config), Call { progress: Some(progress()), ..Call::default() });
        let found = devices.selftest(self.device.as_deref(), &call).await;
        devices.shutdown().await;
        let found = found?;
        if self.json {
            say(serde_json::json!(found))
        } else {
            say(&found)
        }
        if let Some(dir) = &self.save_trees {
            for (name, source) in &found.trees {
                let file = dir.join(name.to_lowercase().replace('\'', "").replace(' ', "-") + ".xml");
                fs::write(&file, source).map_err(|error| unwritable(&file, error))?;
            }
        }
        Ok(verdict(found.report.passed()))
    }
}

fn unwritable(path: &Path, error: std::io::Error) -> Failure {
    let cause = format!("cannot write {}: {error}", path.display());
    Failure::new(Code::InvalidArgument, cause, "Give `--save-trees` another folder.")
}
