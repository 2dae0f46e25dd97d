//! `quickstart`: from a Mac with Xcode to a simulator that can be opened.

use std::fmt;

use serde::Serialize;

use crate::{
    Attached, CheckStatus, DeviceInfo, DeviceSource, Progress, Report, Settings, Target, create_simulator,
    doctor,
    error::Result,
    prepare_wda,
    tools::simctl::{self, Simulator},
};

/// A repair that needs no password and no large download. It displays as an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    /// Creating an iPhone simulator.
    CreateSimulator,
    /// Building WebDriverAgent for simulators.
    BuildWda,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CreateSimulator => "Create an iPhone simulator",
            Self::BuildWda => "Download and build WebDriverAgent (a few minutes)",
        })
    }
}

/// The answer to `quickstart`.
#[derive(Clone, Debug)]
pub struct Quickstart {
    /// The doctor's findings, after the repairs.
    pub report: Report,
    /// The repairs that were made.
    pub repaired: Vec<Repair>,
    /// The device to acquire, which boots it and opens its window. `None` if none is ready.
    pub device: Option<DeviceInfo>,
}

/// Runs the doctor, makes each repair that `consent` allows, and chooses the device to open.
pub async fn quickstart(
    settings: &Settings,
    consent: &(dyn Fn(Repair) -> bool + Sync),
    progress: &Progress,
) -> Result<Quickstart> {
    progress("Checking this computer");
    let mut report = doctor(settings).await;
    if let Some(attached) = Attached::new(&settings.wda).list().await?.pop() {
        let device = attached.blocker.is_none().then_some(attached);
        return Ok(Quickstart { report, repaired: Vec::new(), device });
    }

    let mut repaired = Vec::new();
    for repair in report.checks.iter().filter_map(|check| check.repair) {
        if !consent(repair) {
            continue;
        }
        match repair {
            Repair::CreateSimulator => progress(&format!("Created {}", create_simulator(settings).await?)),
            Repair::BuildWda => {
                progress(&prepare_wda(settings, Target::Simulator, progress).await?.to_string())
            }
        }
        repaired.push(repair);
    }
    if !repaired.is_empty() {
        report = doctor(settings).await;
    }

    let built =
        report.checks.iter().any(|it| it.name == doctor::SIMULATOR_RUNNER && it.status == CheckStatus::Pass);
    let simulators = if built { simctl::simulators(&settings.host).await? } else { Vec::new() };
    let device = simulators.into_iter().find(Simulator::is_usable_iphone).map(|simulator| simulator.info);
    Ok(Quickstart { report, repaired, device })
}
