//! An open simulator, with the host operations of `simctl`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use async_trait::async_trait;
use ios_wda::Transport;
use serde_json::Value;
use tokio::sync::Mutex;

use super::{logs, recording::Recording};
use crate::{
    App, AppKind, Capability, CrashReport, Device, DeviceInfo, DeviceKind, ErrorKind, Host, LogQuery,
    apps::{self, Bundle, INSTALL_LIMIT, Installed},
    arguments, crash,
    error::Result,
    files,
    process::{Program, Tool},
    runner::Runner,
    tools::simctl::{self, simctl},
};

/// simctl's help leaves out `camera`, so whether it takes that is left for simctl to say.
const SERVICES: [&str; 14] = [
    "all",
    "calendar",
    "camera",
    "contacts",
    "contacts-limited",
    "location",
    "location-always",
    "media-library",
    "microphone",
    "motion",
    "photos",
    "photos-add",
    "reminders",
    "siri",
];
const TEXT_SIZES: [&str; 12] = [
    "extra-small",
    "small",
    "medium",
    "large",
    "extra-large",
    "extra-extra-large",
    "extra-extra-extra-large",
    "accessibility-medium",
    "accessibility-large",
    "accessibility-extra-large",
    "accessibility-extra-extra-large",
    "accessibility-extra-extra-extra-large",
];
const CLEAN_STATUS_BAR: &str = "override --time 9:41 --dataNetwork wifi --wifiMode active --wifiBars 3 \
    --cellularMode active --cellularBars 4 --batteryState charged --batteryLevel 100";
const PUSH_BYTES: usize = 4096;
const FACE_ENROLLED: &str = "com.apple.BiometricKit.enrollmentChanged";
const CRASH_REPORTS: &str = "Library/Logs/DiagnosticReports";

pub(super) struct Simulator {
    runner: Runner,
    recording: Mutex<Option<Recording>>,
}

impl Simulator {
    pub fn new(runner: Runner) -> Self {
        Self { runner, recording: Mutex::new(None) }
    }

    fn host(&self) -> &Host {
        &self.runner.settings().host
    }

    fn udid(&self) -> &str {
        &self.info().id
    }

    fn simctl(&self, verb: &str) -> Tool {
        simctl(self.host()).args([verb, self.udid()])
    }

    /// Without a UTF-8 locale, as under an editor or launchd, the pasteboard garbles other scripts.
    fn pasteboard(&self, verb: &str) -> Tool {
        self.simctl(verb).env("LC_ALL", "en_US.UTF-8")
    }

    async fn installed(&self, bundle_id: &str) -> Result<Installed> {
        apps::find(simctl::apps(self.host(), self.udid()).await?, bundle_id)
    }

    async fn notify(&self, words: &[&str]) -> Result<()> {
        self.simctl("spawn").arg("notifyutil").args(words).run().await
    }
}

#[async_trait]
impl Device for Simulator {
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
        let _ = tokio::join!(self.stop_video(), self.runner.shutdown());
    }

    fn supports(&self, _capability: Capability) -> Result<()> {
        Ok(())
    }

    async fn local_ports(&self) -> Vec<u16> {
        self.runner.local_ports().await
    }

    async fn list_apps(&self, kind: AppKind) -> Result<Vec<App>> {
        Ok(apps::of_kind(simctl::apps(self.host(), self.udid()).await?, kind))
    }

    async fn install(&self, app: &Path) -> Result<String> {
        let bundle = Bundle::open(self.host(), app, DeviceKind::Simulator).await?;
        self.simctl("install").arg(&bundle.path).within(INSTALL_LIMIT).run().await?;
        Ok(bundle.id)
    }

    async fn uninstall(&self, bundle_id: &str) -> Result<()> {
        apps::removable(self.installed(bundle_id).await?)?;
        self.simctl("uninstall").arg(bundle_id).run().await
    }

    /// Reinstalls the app. Emptying its data folder would leave its preferences in the system's cache.
    async fn reset_app(&self, bundle_id: &str) -> Result<()> {
        apps::removable(self.installed(bundle_id).await?)?;
        let app = self.simctl("get_app_container").args([bundle_id, "app"]).text().await?;
        let app = arguments::existing_path(Path::new(app.trim_end_matches('\n')))?;
        let mut scratch = files::scratch()?;
        let copy = scratch.path().join(app.file_name().unwrap_or_default());
        Program::stock("cp")
            .on(self.host())
            .arg("-R")
            .args([&app, &copy])
            .within(INSTALL_LIMIT)
            .run()
            .await?;

        // From here until it is installed again, the copy may be the only one.
        scratch.disable_cleanup(true);
        self.simctl("uninstall").arg(bundle_id).run().await?;
        self.install(&copy).await.map_err(|error| {
            let remedy = format!("The app is uninstalled. Install it again from {}.", copy.display());
            error.kind().because(error.to_string(), remedy)
        })?;
        scratch.disable_cleanup(false);
        Ok(())
    }

    async fn reset_keychain(&self) -> Result<()> {
        self.simctl("keychain").arg("reset").run().await
    }

    async fn set_permission(&self, bundle_id: &str, service: &str, grant: bool) -> Result<()> {
        let service = arguments::one_of("service that simctl can grant", service, &SERVICES)?;
        self.installed(bundle_id).await?;
        self.simctl("privacy").args([if grant { "grant" } else { "revoke" }, service, bundle_id]).run().await
    }

    async fn set_text_size(&self, size: &str) -> Result<()> {
        self.simctl("ui")
            .args(["content_size", arguments::one_of("text size", size, &TEXT_SIZES)?])
            .run()
            .await
    }

    async fn set_status_bar(&self, clean: bool) -> Result<()> {
        let words = if clean { CLEAN_STATUS_BAR } else { "clear" };
        self.simctl("status_bar").args(words.split_whitespace()).run().await
    }

    async fn push(&self, bundle_id: &str, payload: &Value) -> Result<()> {
        let json = payload.to_string();
        if !payload["aps"].is_object() || json.len() > PUSH_BYTES {
            return Err(ErrorKind::InvalidArgument.because(
                format!("a push payload is an object with an `aps` object, of at most {PUSH_BYTES} bytes"),
                r#"Give one such as {"aps": {"alert": "Hello"}}."#,
            ));
        }
        self.installed(bundle_id).await?;
        self.simctl("push").args([bundle_id, "-"]).input(json).run().await
    }

    async fn add_media(&self, file: &Path) -> Result<()> {
        self.simctl("addmedia").arg(arguments::existing_path(file)?).run().await
    }

    async fn match_face_id(&self, matches: bool) -> Result<()> {
        self.notify(&["-s", FACE_ENROLLED, "1"]).await?;
        self.notify(&["-p", FACE_ENROLLED]).await?;
        let outcome = if matches { "match" } else { "nomatch" };
        self.notify(&["-p", &format!("com.apple.BiometricKit_Sim.pearl.{outcome}")]).await
    }

    async fn clipboard(&self) -> Result<String> {
        self.pasteboard("pbpaste").text().await
    }

    async fn set_clipboard(&self, text: &str) -> Result<()> {
        self.pasteboard("pbcopy").input(text).run().await
    }

    async fn logs(&self, query: LogQuery, hidden: &[String]) -> Result<Vec<String>> {
        let installed = simctl::apps(self.host(), self.udid()).await?;
        let (hidden, shown): (Vec<_>, _) =
            installed.into_iter().partition(|it| hidden.contains(&it.app.bundle_id));
        let only = query.bundle_id.as_ref().map(|bundle_id| apps::find(shown, bundle_id)).transpose()?;
        logs::read(self.host(), self.udid(), &query, logs::Writers::new(only, &hidden)).await
    }

    async fn start_video(&self, file: &Path) -> Result<()> {
        let mut recording = self.recording.lock().await;
        if recording.is_some() {
            return Err(ErrorKind::InvalidArgument.because("a recording is running", "Stop it first."));
        }
        *recording = Some(Recording::start(self.host(), self.udid(), file).await?);
        Ok(())
    }

    async fn stop_video(&self) -> Result<PathBuf> {
        let recording = self.recording.lock().await.take();
        let none = || ErrorKind::InvalidArgument.because("no recording is running", "Start one first.");
        recording.ok_or_else(none)?.finish().await
    }

    async fn crash_report(&self, bundle_id: &str, since: SystemTime) -> Result<Option<CrashReport>> {
        let dirs = [self.host().home.join(CRASH_REPORTS), Path::new("/").join(CRASH_REPORTS)];
        crash::Search { bundle_id, since, simulator: Some(self.udid()) }
            .wait(&dirs, || async { Ok(()) })
            .await
    }
}
