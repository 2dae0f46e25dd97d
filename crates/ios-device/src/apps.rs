//! Installed apps, and built ones that are about to be.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;

use crate::{App, AppKind, DeviceKind, ErrorKind, Host, arguments, error::Result, files, process::Program};

pub(crate) const INSTALL_LIMIT: Duration = Duration::from_secs(300);

/// An app on a device.
pub(crate) struct Installed {
    pub app: App,
    /// The name of its process, where the tool reports it.
    pub executable: Option<String>,
    /// Its bundle on a simulator, where the tool reports it.
    pub path: Option<String>,
}

impl Installed {
    pub fn process_name(&self) -> String {
        self.executable.as_ref().unwrap_or(&self.app.name).clone()
    }
}

/// The keys that simctl and go-ios report of an app, and that its own `Info.plist` holds.
#[derive(Deserialize)]
pub(crate) struct InfoPlist {
    #[serde(rename = "CFBundleIdentifier")]
    bundle_id: Option<String>,
    #[serde(rename = "CFBundleDisplayName")]
    display_name: Option<String>,
    #[serde(rename = "CFBundleName")]
    name: Option<String>,
    #[serde(rename = "CFBundleShortVersionString")]
    version: Option<String>,
    #[serde(rename = "CFBundleExecutable")]
    executable: Option<String>,
    #[serde(rename = "Path")]
    path: Option<String>,
    #[serde(rename = "ApplicationType")]
    application_type: Option<String>,
    #[serde(rename = "CFBundleSupportedPlatforms", default)]
    platforms: Vec<String>,
}

impl InfoPlist {
    pub fn installed(mut self) -> Option<Installed> {
        let bundle_id = self.bundle_id.take()?;
        Some(self.installed_as(bundle_id))
    }

    pub fn installed_as(self, bundle_id: String) -> Installed {
        let name = [self.display_name, self.name].into_iter().flatten().find(|name| !name.is_empty());
        let app = App {
            name: name.unwrap_or_else(|| bundle_id.clone()),
            bundle_id,
            version: self.version.unwrap_or_default(),
            kind: if self.application_type.as_deref() == Some("User") {
                AppKind::User
            } else {
                AppKind::System
            },
        };
        Installed { app, executable: self.executable, path: self.path }
    }
}

/// The apps of one kind, by name.
pub(crate) fn of_kind(installed: Vec<Installed>, kind: AppKind) -> Vec<App> {
    let mut apps: Vec<App> = installed.into_iter().map(|installed| installed.app).collect();
    apps.retain(|app| kind == AppKind::All || app.kind == kind);
    apps.sort_by_cached_key(|app| app.name.to_lowercase());
    apps
}

/// The app with that id. Several tools report success for an app that is not there.
pub(crate) fn find(installed: Vec<Installed>, bundle_id: &str) -> Result<Installed> {
    let bundle_id = arguments::bundle_id(bundle_id)?;
    installed.into_iter().find(|installed| installed.app.bundle_id == bundle_id).ok_or_else(|| {
        ErrorKind::AppNotFound
            .because(format!("{bundle_id} is not installed"), "List the apps to find its id.")
    })
}

/// Refuses an app that is part of iOS.
pub(crate) fn removable(installed: Installed) -> Result<()> {
    match installed.app {
        App { kind: AppKind::User, .. } => Ok(()),
        App { bundle_id, .. } => Err(ErrorKind::NotSupported.because(
            format!("{bundle_id} is part of iOS"),
            "Only an installed app can be removed or reset.",
        )),
    }
}

/// A built `.app` or `.ipa` that suits a device.
pub(crate) struct Bundle {
    pub path: PathBuf,
    pub id: String,
}

impl Bundle {
    pub async fn open(host: &Host, path: &Path, device: DeviceKind) -> Result<Self> {
        let path = arguments::existing_path(path)?;
        let (platform, remedy) = match device {
            DeviceKind::Phone => ("iPhoneOS", "Give an .app or .ipa that was built and signed for a device."),
            _ => ("iPhoneSimulator", "Give an .app that was built for the simulator."),
        };
        let refuse =
            |why: &str| ErrorKind::InvalidArgument.because(format!("{} {why}", path.display()), remedy);
        let plist = if device == DeviceKind::Phone && files::has_extension(&path, "ipa") {
            // The exclusion leaves out apps within the app.
            let members = ["Payload/*.app/Info.plist", "-x", "Payload/*/*/*"];
            Program::stock("unzip").on(host).arg("-p").arg(&path).args(members).output().await.ok()
        } else {
            fs::read(path.join("Info.plist")).ok()
        };
        let info = plist.and_then(|bytes| plist::from_bytes::<InfoPlist>(&bytes).ok());
        let Some(InfoPlist { bundle_id: Some(id), platforms, .. }) = info else {
            return Err(refuse("is not an app with a readable Info.plist"));
        };
        if !platforms.is_empty() && !platforms.iter().any(|supported| supported == platform) {
            return Err(refuse(&format!("was built for {}", platforms.join(" and ").escape_debug())));
        }
        Ok(Self { path, id })
    }
}
