//! An open phone. Its host operations go through go-ios on a cable, and otherwise through devicectl.

use std::{path::Path, sync::Arc, time::SystemTime};

use async_trait::async_trait;
use ios_wda::Transport;

use super::logs;
use crate::{
    App, AppKind, Capability, CrashReport, Device, DeviceInfo, DeviceKind, ErrorKind, Host, LogQuery, Route,
    apps::{self, Bundle, Installed},
    crash,
    error::Result,
    files,
    runner::Runner,
    tools::{
        devicectl,
        go_ios::{GoIos, INSTALL_GO_IOS},
    },
};

pub(super) struct Phone {
    runner: Runner,
    has_go_ios: bool,
}

impl Phone {
    pub fn new(runner: Runner, has_go_ios: bool) -> Self {
        Self { runner, has_go_ios }
    }

    fn host(&self) -> &Host {
        &self.runner.settings().host
    }

    fn cable(&self) -> Option<GoIos<'_>> {
        let usable = self.has_go_ios && self.info().route == Route::Usb;
        if usable { Some(GoIos::new(self.runner.settings(), &self.info().id)) } else { None }
    }

    async fn apps(&self) -> Result<Vec<Installed>> {
        self.supports(Capability::ListApps)?;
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
        let needs_go_ios = match capability {
            Capability::ListApps | Capability::Install | Capability::Uninstall => {
                // devicectl does not reach these, nor say their version.
                self.info().is_before_ios_17() || self.info().os_version.is_empty()
            }
            Capability::CrashReports | Capability::Logs if self.info().route == Route::Usb => true,
            _ => return Err(capability.missing_on(self.info())),
        };
        if needs_go_ios && !self.has_go_ios {
            let cause = format!("this phone has no support for {capability} without go-ios");
            return Err(ErrorKind::NotSupported.because(cause, INSTALL_GO_IOS));
        }
        Ok(())
    }

    async fn local_ports(&self) -> Vec<u16> {
        self.runner.local_ports().await
    }

    async fn list_apps(&self, kind: AppKind) -> Result<Vec<App>> {
        Ok(apps::of_kind(self.apps().await?, kind))
    }

    async fn install(&self, app: &Path) -> Result<String> {
        self.supports(Capability::Install)?;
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

    async fn logs(&self, query: LogQuery, hidden: &[String]) -> Result<Vec<String>> {
        self.supports(Capability::Logs)?;
        let (hidden, shown): (Vec<_>, _) =
            self.apps().await?.into_iter().partition(|it| hidden.contains(&it.app.bundle_id));
        logs::of_phone(&self.runner, &query, shown, &hidden)
    }

    async fn crash_report(&self, bundle_id: &str, since: SystemTime) -> Result<Option<CrashReport>> {
        self.supports(Capability::CrashReports)?;
        let go_ios = self.cable().ok_or_else(|| Capability::CrashReports.missing_on(self.info()))?;
        let process = apps::find(self.apps().await?, bundle_id)?.process_name();
        let scratch = files::scratch()?;
        let search = crash::Search { bundle_id, since, simulator: None };
        search.wait(&[scratch.path().into()], || go_ios.copy_crash_reports(&process, scratch.path())).await
    }
}
