//! `xcrun simctl`.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use serde::Deserialize;

use super::{version_numbers, xcode::INSTALL_XCODE};
use crate::{
    Blocker, DeviceInfo, DeviceKind, ErrorKind, Host, Progress, Route,
    apps::{InfoPlist, Installed},
    diagnosis::{DOWNLOAD_RUNTIME, SIMULATOR, TOOLCHAIN},
    error::Result,
    process::{Program, Tool},
};

const PROGRAM: Program = Program {
    name: "simctl",
    how_to_install: INSTALL_XCODE,
    symptoms: &[TOOLCHAIN, SIMULATOR],
    fails_as: ErrorKind::DeviceNotReady,
    complaints: &["An error was encountered processing the command", "Invalid device: "],
};

/// A first boot migrates data, which has been seen to take over three minutes.
const BOOT_LIMIT: Duration = Duration::from_secs(600);

pub(crate) fn simctl(host: &Host) -> Tool {
    PROGRAM.at(host, "xcrun").arg("simctl")
}

pub(crate) struct Simulator {
    pub info: DeviceInfo,
    pub is_iphone: bool,
}

impl Simulator {
    pub fn is_usable_iphone(&self) -> bool {
        self.is_iphone && self.info.blocker.is_none()
    }
}

#[derive(Deserialize)]
struct DeviceList {
    devices: BTreeMap<String, Vec<DeviceEntry>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DeviceEntry {
    udid: String,
    name: String,
    state: String,
    is_available: Option<bool>,
    device_type_identifier: Option<String>,
    availability_error: Option<String>,
}

impl DeviceEntry {
    fn on(self, os_version: String) -> Simulator {
        let blocker = (self.is_available == Some(false)).then(|| Blocker {
            reason: match self.availability_error.as_deref().unwrap_or_default() {
                "" => "it is unavailable".into(),
                error => format!("it is unavailable ({error})"),
            },
            remedy: "Install its runtime under Xcode > Settings > Components, or use another.".into(),
        });
        Simulator {
            is_iphone: self.device_type_identifier.as_ref().unwrap_or(&self.name).contains("iPhone"),
            info: DeviceInfo {
                id: self.udid,
                name: self.name,
                kind: DeviceKind::Simulator,
                os_version,
                route: Route::Simulator,
                booted: self.state == "Booted",
                blocker,
            },
        }
    }
}

/// The iOS simulators: booted ones first, then the newest.
pub(crate) async fn simulators(host: &Host) -> Result<Vec<Simulator>> {
    let list: DeviceList = simctl(host).args(["list", "devices", "--json"]).json().await?;
    let mut simulators = Vec::new();
    for (runtime, entries) in list.devices {
        if let Some(version) = ios_version(&runtime) {
            simulators.extend(entries.into_iter().map(|entry| entry.on(version.clone())));
        }
    }
    simulators.sort_by_cached_key(|Simulator { info, .. }| {
        (!info.booted, info.blocker.is_some(), Reverse(version_numbers(&info.os_version)))
    });
    Ok(simulators)
}

fn ios_version(runtime: &str) -> Option<String> {
    Some(runtime.strip_prefix("com.apple.CoreSimulator.SimRuntime.iOS-")?.replace('-', "."))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Runtime {
    pub identifier: String,
    pub version: String,
    is_available: bool,
    #[serde(default)]
    supported_device_types: Vec<DeviceType>,
}

#[derive(Deserialize)]
pub(crate) struct DeviceType {
    pub identifier: String,
    pub name: String,
}

impl Runtime {
    /// The plain model of the latest generation. Xcode versions disagree on the order of the list.
    pub fn newest_iphone(&self) -> Option<&DeviceType> {
        let rank = |model: &&DeviceType| {
            let generation = model.name.split(' ').nth(1).and_then(|word| word.parse::<u32>().ok());
            (generation, Reverse(model.name.len()))
        };
        self.supported_device_types.iter().filter(|model| model.name.starts_with("iPhone")).max_by_key(rank)
    }
}

/// The newest iOS runtime that is installed.
pub(crate) async fn newest_runtime(host: &Host) -> Result<Runtime> {
    #[derive(Deserialize)]
    struct RuntimeList {
        runtimes: Vec<Runtime>,
    }
    let list: RuntimeList = simctl(host).args(["list", "runtimes", "--json"]).json().await?;
    list.runtimes
        .into_iter()
        .filter(|runtime| runtime.is_available && ios_version(&runtime.identifier).is_some())
        .max_by_key(|runtime| version_numbers(&runtime.version))
        .ok_or_else(|| ErrorKind::ToolchainMissing.because("no iOS runtime is installed", DOWNLOAD_RUNTIME))
}

/// Boots the simulator if need be, and returns when it is ready.
pub(crate) async fn boot(host: &Host, udid: &str, progress: &Progress) -> Result<()> {
    let mut shown = String::new();
    let show_stage = |line: &str| {
        if line.trim().starts_with("Waiting on") && shown != line.trim() {
            shown = line.trim().into();
            progress(&shown);
        }
    };
    simctl(host).args(["bootstatus", udid, "-b"]).within(BOOT_LIMIT).follow(show_stage).await.map(drop)
}

pub(crate) async fn apps(host: &Host, udid: &str) -> Result<Vec<Installed>> {
    let old_style_plist = simctl(host).args(["listapps", udid]).output().await?;
    let plutil = Program::stock("plutil").on(host).args(["-convert", "json", "-", "-o", "-"]);
    let apps: BTreeMap<String, InfoPlist> = plutil.input(old_style_plist).json().await?;
    Ok(apps.into_iter().map(|(bundle_id, info)| info.installed_as(bundle_id)).collect())
}
