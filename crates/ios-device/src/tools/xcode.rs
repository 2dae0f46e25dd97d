//! `xcodebuild`, and the selected Xcode.

use std::time::Duration;

use super::version_numbers;
use crate::{
    ErrorKind, Host,
    diagnosis::{PHONE, TOOLCHAIN, XCODEBUILD},
    error::Result,
    process::{Program, Tool},
};

pub(crate) const INSTALL_XCODE: &str = "Simulators and iPhones need a Mac with Xcode. Elsewhere, set \
    IOS_MCP_WDA__BASE_URL to a WebDriverAgent that a Mac runs.";

const PROGRAM: Program = Program {
    name: "xcodebuild",
    how_to_install: INSTALL_XCODE,
    symptoms: &[TOOLCHAIN, PHONE, XCODEBUILD],
    fails_as: ErrorKind::ToolchainMissing,
    complaints: &[],
};

/// The first Xcode with Device Hub in place of Simulator.
const DEVICE_HUB: u32 = 27;

pub(crate) fn xcodebuild(host: &Host) -> Tool {
    // Into a pipe it would otherwise hold its output back.
    PROGRAM.on(host).env("NSUnbufferedIO", "YES")
}

pub(crate) struct Xcode {
    pub version: String,
    pub build: String,
}

impl Xcode {
    pub async fn selected(host: &Host) -> Result<Self> {
        let text = xcodebuild(host).arg("-version").within(Duration::from_secs(30)).text().await?;
        let after = |prefix| text.lines().find_map(|line| Some(line.strip_prefix(prefix)?.trim().to_owned()));
        match (after("Xcode "), after("Build version ")) {
            (Some(version), Some(build)) => Ok(Self { version, build }),
            _ => Err(PROGRAM.unreadable("it names no version")),
        }
    }

    /// Brings up the window of a booted simulator.
    pub async fn show_window(&self, host: &Host, udid: &str) -> Result<()> {
        let open = Program::stock("open").on(host);
        if version_numbers(&self.version) >= vec![DEVICE_HUB] {
            open.arg(format!("devices://device/open?id={udid}")).run().await
        } else {
            open.args(["-a", "Simulator"]).run().await
        }
    }
}
