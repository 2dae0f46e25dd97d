//! go-ios, which reaches cabled phones without Xcode.

use std::{ffi::OsString, path::Path};

use serde::Deserialize;

use crate::{
    ErrorKind, Settings,
    apps::{INSTALL_LIMIT, InfoPlist, Installed},
    diagnosis::{GO_IOS, PHONE},
    error::Result,
    process::{Program, Tool},
};

pub(crate) const INSTALL_GO_IOS: &str = "Run `npm install -g go-ios`, or set goios.binary to its full path.";

const PROGRAM: Program = Program {
    name: "go-ios",
    how_to_install: INSTALL_GO_IOS,
    symptoms: &[PHONE, GO_IOS],
    fails_as: ErrorKind::DeviceNotReady,
    complaints: &[],
};

fn go_ios(settings: &Settings) -> Tool {
    PROGRAM.at(&settings.host, &settings.goios.binary)
}

pub(crate) async fn version(settings: &Settings) -> Result<String> {
    #[derive(Deserialize)]
    struct Version {
        version: String,
    }
    Ok(go_ios(settings).arg("version").json::<Version>().await?.version)
}

/// A flag that carries a path, as one argument.
pub(crate) fn path_flag(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), "=".as_ref(), path.as_os_str()].into_iter().collect()
}

/// What lockdown says of a phone.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Lockdown {
    pub device_name: String,
    pub product_version: String,
}

/// go-ios, aimed at one phone and one tunnel agent.
#[derive(Clone, Copy)]
pub(crate) struct GoIos<'a> {
    pub settings: &'a Settings,
    pub udid: &'a str,
    pub agent_host: &'a str,
    pub agent_port: u16,
}

impl<'a> GoIos<'a> {
    /// With the tunnel agent that the user may be running.
    pub fn new(settings: &'a Settings, udid: &'a str) -> Self {
        let goios = &settings.goios;
        Self { settings, udid, agent_host: &goios.tunnel_api_host, agent_port: goios.tunnel_api_port }
    }

    /// Names the phone and the port always: go-ios would take the first phone, and its default port varies.
    pub fn command(self, words: &[&str]) -> Tool {
        // Older versions have no flag for the host, and need none for loopback.
        let host =
            (self.agent_host != "127.0.0.1").then(|| format!("--tunnel-info-host={}", self.agent_host));
        go_ios(self.settings)
            .args(words)
            .arg(format!("--udid={}", self.udid))
            .arg(format!("--tunnel-info-port={}", self.agent_port))
            .args(host)
    }

    pub async fn lockdown(self) -> Result<Lockdown> {
        self.command(&["info"]).json().await
    }

    pub async fn install(self, app: &Path) -> Result<()> {
        self.command(&["install"]).arg(path_flag("--path", app)).within(INSTALL_LIMIT).run().await
    }

    pub async fn uninstall(self, bundle_id: &str) -> Result<()> {
        self.command(&["uninstall", bundle_id]).run().await
    }

    pub async fn apps(self) -> Result<Vec<Installed>> {
        let apps: Vec<InfoPlist> = self.command(&["apps", "--all"]).json().await?;
        Ok(apps.into_iter().filter_map(InfoPlist::installed).collect())
    }

    /// Copies the crash reports of one executable into `dir`.
    pub async fn copy_crash_reports(self, executable: &str, dir: &Path) -> Result<()> {
        // `?` stands in for whatever else could be read as a flag or as part of the pattern.
        let name: String = executable.chars().map(|c| if c.is_alphanumeric() { c } else { '?' }).collect();
        self.command(&["crash", "cp", &format!("{name}-*.ips")]).arg(dir).run().await
    }
}
