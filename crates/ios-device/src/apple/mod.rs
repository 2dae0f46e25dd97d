//! The simulators and phones that this Mac's tools can reach.

mod discovery;
mod logs;
mod phone;
mod recording;
mod simulator;

use std::sync::Arc;

use async_trait::async_trait;
pub(crate) use discovery::phones;

use crate::{
    Device, DeviceInfo, DeviceKind, DeviceSource, ErrorKind, Progress, Route, Settings,
    diagnosis::DOWNLOAD_RUNTIME,
    error::Result,
    runner::{Ports, Runner},
    tools::{
        go_ios,
        simctl::{self, simctl},
        xcode::Xcode,
    },
};

/// Xcode's simulators, and phones on USB or Wi-Fi.
#[derive(Clone, Debug)]
pub struct Apple {
    settings: Arc<Settings>,
}

impl Apple {
    /// Runs no tool yet.
    pub fn new(settings: &Settings) -> Self {
        Self { settings: Arc::new(settings.clone()) }
    }
}

#[async_trait]
impl DeviceSource for Apple {
    async fn list(&self) -> Result<Vec<DeviceInfo>> {
        let (simulators, phones) =
            tokio::join!(simctl::simulators(&self.settings.host), phones(&self.settings));
        // An Xcode without devicectl still has simulators. The doctor reports what is passed over here.
        let mut devices =
            phones.inspect_err(|error| tracing::debug!(%error, "no phones")).unwrap_or_default();
        match simulators {
            Ok(simulators) => devices.extend(simulators.into_iter().map(|simulator| simulator.info)),
            Err(error) if devices.is_empty() => return Err(error),
            Err(error) => tracing::debug!(%error, "no simulators"),
        }
        devices.sort_by_key(|device| !device.booted);
        Ok(devices)
    }

    async fn defaults(&self) -> Result<Vec<DeviceInfo>> {
        let simulators = simctl::simulators(&self.settings.host).await?.into_iter();
        Ok(simulators.filter(|it| it.is_usable_iphone() && it.info.booted).map(|it| it.info).collect())
    }

    fn behind(&self, other: &DeviceInfo) -> Option<String> {
        let port = other.key().strip_prefix("http://localhost:")?.parse().ok()?;
        Ports::simulator_at(&self.settings.host, port)
    }

    async fn connect(&self, info: &DeviceInfo, progress: &Progress) -> Result<Arc<dyn Device>> {
        if !info.booted {
            progress(&format!("Booting {}", info.name));
        }
        let booted = DeviceInfo { booted: true, ..info.clone() };
        let runner = Runner::start(self.settings.clone(), booted, progress).await?;
        if info.route != Route::Simulator {
            let has_go_ios = go_ios::version(&self.settings).await.is_ok();
            return Ok(Arc::new(phone::Phone::new(runner, has_go_ios)));
        }
        // A simulator works without its window, as over SSH.
        if self.settings.simulator.show_window
            && let Err(error) = show_window(&self.settings, info).await
        {
            progress(&format!("The simulator's window did not open: {error}"));
        }
        Ok(Arc::new(simulator::Simulator::new(runner)))
    }
}

/// Opens a simulator's window: in Simulator, or in Device Hub from Xcode 27.
async fn show_window(settings: &Settings, simulator: &DeviceInfo) -> Result<()> {
    Xcode::selected(&settings.host).await?.show_window(&settings.host, &simulator.id).await
}

/// Creates the newest iPhone of the newest runtime, shut down.
pub async fn create_simulator(settings: &Settings) -> Result<DeviceInfo> {
    let runtime = simctl::newest_runtime(&settings.host).await?;
    let model = runtime.newest_iphone().ok_or_else(|| {
        let cause = format!("the iOS {} runtime offers no iPhone", runtime.version);
        ErrorKind::ToolchainMissing.because(cause, DOWNLOAD_RUNTIME)
    })?;
    let create = simctl(&settings.host).args(["create", &model.name, &model.identifier, &runtime.identifier]);
    Ok(DeviceInfo {
        id: create.text().await?.trim().into(),
        name: model.name.clone(),
        kind: DeviceKind::Simulator,
        os_version: runtime.version.clone(),
        route: Route::Simulator,
        booted: false,
        blocker: None,
    })
}
