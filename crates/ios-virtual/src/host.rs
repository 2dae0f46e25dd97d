//! What a tool on the host, such as `simctl`, would do for a simulator.

use std::collections::BTreeMap;

use crate::VirtualPhone;

/// What `all` stands for, as in `simctl privacy`.
const SERVICES: [&str; 8] =
    ["calendar", "contacts", "location", "media-library", "microphone", "motion", "photos", "reminders"];

/// An app on the phone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstalledApp {
    /// Its bundle id.
    pub bundle: String,
    /// The name under its icon.
    pub name: String,
    /// Whether it is one of Apple's.
    pub system: bool,
}

/// What an app's process was started with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Its environment.
    pub environment: BTreeMap<String, String>,
}

/// A crash report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash {
    /// The app that crashed.
    pub bundle: String,
    /// The exception and its reason.
    pub exception: String,
    /// The top frames, innermost first.
    pub frames: Vec<String>,
}

impl VirtualPhone {
    /// Every app, in home screen order.
    pub fn installed_apps(&self) -> Vec<InstalledApp> {
        self.look(|device| {
            let apps = device.apps.iter().map(|app| InstalledApp {
                bundle: app.original.bundle.clone(),
                name: app.original.name.clone(),
                system: app.original.bundle.starts_with("com.apple."),
            });
            apps.collect()
        })
    }

    /// Ends an app and returns it to a fresh install. False if it is not installed.
    pub fn reset_app(&self, bundle: &str) -> bool {
        self.change(|device| {
            device.find(bundle).map(|index| device.install(device.apps[index].original.clone()))
        })
        .is_some()
    }

    /// Grants or denies a permission such as `location` or `all`, or with `None` lets the app ask again.
    /// False if the app is not installed.
    pub fn set_permission(&self, bundle: &str, service: &str, granted: Option<bool>) -> bool {
        let state = granted.map_or("", |granted| if granted { "granted" } else { "denied" });
        let services = if service == "all" { &SERVICES[..] } else { &[service] };
        services.iter().all(|service| self.set_value(bundle, &format!("permission.{service}"), state))
    }

    /// The last 500 lines that apps logged, oldest first, each as `SECONDS App: message`.
    pub fn log_lines(&self) -> Vec<String> {
        self.look(|device| device.log.iter().cloned().collect())
    }

    /// The latest crash of any app.
    pub fn last_crash(&self) -> Option<Crash> {
        self.look(|device| device.last_crash.clone())
    }

    /// What an app received when it last started.
    pub fn last_launch(&self, bundle: &str) -> Option<Launch> {
        self.look(|device| device.apps[device.find(bundle)?].launch.clone())
    }
}
