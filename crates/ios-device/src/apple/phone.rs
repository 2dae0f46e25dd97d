//! An open phone. Its host operations go through go-ios on a cable, and devicectl on Wi-Fi.

use std::{path::Path, sync::Arc, time::SystemTime};

use async_trait::async_trait;
use ios_wda::Transport;

use crate::{
    App, AppKind, Capability, CrashReport, Device, DeviceInfo, DeviceKind, Host, Route,
    apps::{self, Bundle, Installed},
    crash,
    error::Result,
    files,
    runner::Runner,
    tools::{devicectl, go_ios::GoIos},
};

pub(super) struct Phone {
    runner: Runner,
}

impl Phone {
    pub fn new(runner: Runner) -> Self {
        Self { runner }
    }

    fn host(&self) -> &Host {
        &self.runner.settings().host
    }

    fn cable(&self) -> Option<GoIos<'_>> {
        (self.info().route == Route::Usb).then(|| GoIos::new(self.runner.settings(), &self.info().id))
    }

    async fn apps(&self) -> Result<Vec<Installed>> {
        match self.cable() {
            Some(go_ios) => go_ios.apps().await,
            None => devicectl::apps(self.host(), &self.info().id).await,
        }
    }
}

#[async_trait]
impl Device for Phone {
    fn info(&self) -> &DeviceInfo {
        self.runner.device()
    }

    fn transport(&self) -> Arc<dyn Transport> {
        Arc::new(self.runner.clone())
    }

    async fn revive(&self) -> Result<()> {
        self.runner.revive().await
    }

    async fn shutdown(&self) {
        self.runner.shutdown().await;
    }

    fn supports(&self, capability: Capability) -> Result<()> {
        match capability {
            Capability::ListApps | Capability::Install | Capability::Uninstall => Ok(()),
            Capability::CrashReports if self.cable().is_some() => Ok(()),
            _ => Err(capability.missing_on(self.info())),
        }
    }

    async fn local_ports(&self) -> Vec<u16> {
        self.runner.local_ports().await
    }

    async fn list_apps(&self, kind: AppKind) -> Result<Vec<App>> {
        Ok(apps::of_kind(self.apps().await?, kind))
    }

    async fn install(&self, app: &Path) -> Result<String> {
        let bundle = Bundle::open(self.host(), app, DeviceKind::Phone).await?;
        match self.cable() {
            Some(go_ios) => go_ios.install(&bundle.path).await?,
            None => devicectl::install(self.host(), &self.info().id, &bundle.path).await?,
        }
        Ok(bundle.id)
    }

    async fn uninstall(&self, bundle_id: &str) -> Result<()> {
        apps::removable(apps::find(self.apps().await?, bundle_id)?)?;
        match self.cable() {
            Some(go_ios) => go_ios.uninstall(bundle_id).await,
            None => devicectl::uninstall(self.host(), &self.info().id, bundle_id).await,
        }
    }

    async fn crash_report(&self, bundle_id: &str, since: SystemTime) -> Result<Option<CrashReport>> {
        let go_ios = self.cable().ok_or_else(|| Capability::CrashReports.missing_on(self.info()))?;
        let process = apps::find(self.apps().await?, bundle_id)?.process_name();
        let scratch = files::scratch()?;
        let search = crash::Search { bundle_id, since, simulator: None };
        search.wait(&[scratch.path().into()], || go_ios.copy_crash_reports(&process, scratch.path())).await
    }
}
