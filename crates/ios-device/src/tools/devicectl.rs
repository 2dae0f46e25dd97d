//! `xcrun devicectl`, in the JSON of Xcode 15 to 26 and in that of Xcode 27.

use std::{ffi::OsStr, fs, path::Path, time::Duration};

use serde::Deserialize;
use serde_json::Value;

use super::xcode::INSTALL_XCODE;
use crate::{
    App, AppKind, ErrorKind, Host, Route,
    apps::{INSTALL_LIMIT, Installed},
    diagnosis::{PHONE, TOOLCHAIN},
    error::{AtPath, Result},
    files,
    process::Program,
};

const PROGRAM: Program = Program {
    name: "devicectl",
    how_to_install: INSTALL_XCODE,
    symptoms: &[TOOLCHAIN, PHONE],
    fails_as: ErrorKind::DeviceNotReady,
    complaints: &["ERROR: "],
};

const QUERY_LIMIT: Duration = Duration::from_secs(30);

/// A physical iOS device that this Mac knows.
pub(crate) struct Paired {
    pub udid: String,
    pub name: String,
    pub os_version: String,
    /// `None` when it is out of reach.
    pub route: Option<Route>,
    pub trusted: bool,
    pub developer_mode_off: bool,
}

/// Runs a command and returns its `result`. Every Xcode can write that to a file; not all to a pipe.
async fn result(host: &Host, command: &[&str], operand: Option<&OsStr>, limit: Duration) -> Result<Value> {
    let scratch = files::scratch()?;
    let file = scratch.path().join("result.json");
    let tool = PROGRAM.at(host, "xcrun").arg("devicectl").args(command);
    tool.args(["--quiet", "--json-output"]).arg(&file).args(operand).within(limit).run().await?;
    let mut envelope: Value = PROGRAM.parse(&fs::read(&file).at(&file)?)?;
    Ok(envelope.get_mut("result").map(Value::take).unwrap_or_default())
}

pub(crate) async fn phones(host: &Host) -> Result<Vec<Paired>> {
    let list = result(host, &["list", "devices"], None, QUERY_LIMIT).await?;
    let devices = list["devices"].as_array().ok_or_else(|| PROGRAM.unreadable("it lists no devices"))?;
    Ok(devices.iter().filter_map(paired).collect())
}

fn paired(device: &Value) -> Option<Paired> {
    let field = |new: &str, old: &str| device["properties"].pointer(new).or_else(|| device.pointer(old));
    let text = |new, old| field(new, old).and_then(Value::as_str);
    if text("/hardware/platform", "/hardwareProperties/platform") != Some("iOS")
        || text("/hardware/reality", "/hardwareProperties/reality") == Some("simulated")
    {
        return None;
    }
    // An idle phone within reach is `disconnected`.
    let in_reach = text("/connection/state", "/connectionProperties/tunnelState") != Some("unavailable");
    let route = match text("/connection/transportType", "/connectionProperties/transportType") {
        Some("wired") if in_reach => Some(Route::Usb),
        Some("localNetwork") if in_reach => Some(Route::Wifi),
        _ => None,
    };
    let developer_mode = field("/state/developerModeStatus", "/deviceProperties/developerModeStatus");
    let os_version = text("/software/osVersionNumber/stringValue", "/deviceProperties/osVersionNumber");
    Some(Paired {
        udid: text("/hardware/udid", "/hardwareProperties/udid")?.into(),
        name: text("/state/name", "/deviceProperties/name").unwrap_or("iPhone").trim().into(),
        os_version: os_version.unwrap_or_default().into(),
        route,
        trusted: text("/connection/pairingState", "/connectionProperties/pairingState") == Some("paired"),
        developer_mode_off: developer_mode.is_some_and(|it| it == "disabled" || it.get("disabled").is_some()),
    })
}

/// Whether the phone is locked. Asking needs Xcode's own connection to it, and iOS 17.
pub(crate) async fn is_locked(host: &Host, udid: &str) -> Result<bool> {
    let state = result(host, &["device", "info", "lockState", "--device", udid], None, QUERY_LIMIT).await?;
    Ok(state["passcodeRequired"] == true)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AppEntry {
    bundle_identifier: String,
    name: Option<String>,
    version: Option<String>,
    #[serde(default)]
    built_by_developer: bool,
}

pub(crate) async fn apps(host: &Host, udid: &str) -> Result<Vec<Installed>> {
    let command = ["device", "info", "apps", "--device", udid, "--include-all-apps"];
    let list = result(host, &command, None, QUERY_LIMIT).await?;
    let entries = Vec::<AppEntry>::deserialize(&list["apps"]).map_err(|error| PROGRAM.unreadable(error))?;
    let installed = |entry: AppEntry| {
        // `removable` would not do: Mail and Notes can be removed too.
        let apples = entry.bundle_identifier.starts_with("com.apple.") && !entry.built_by_developer;
        let app = App {
            name: entry.name.unwrap_or_else(|| entry.bundle_identifier.clone()),
            bundle_id: entry.bundle_identifier,
            version: entry.version.unwrap_or_default(),
            kind: if apples { AppKind::System } else { AppKind::User },
        };
        Installed { app, executable: None, path: None }
    };
    Ok(entries.into_iter().map(installed).collect())
}

pub(crate) async fn install(host: &Host, udid: &str, app: &Path) -> Result<()> {
    let command = ["device", "install", "app", "--device", udid];
    result(host, &command, Some(app.as_os_str()), INSTALL_LIMIT).await.map(drop)
}

pub(crate) async fn uninstall(host: &Host, udid: &str, bundle_id: &str) -> Result<()> {
    let command = ["device", "uninstall", "app", "--device", udid];
    result(host, &command, Some(bundle_id.as_ref()), INSTALL_LIMIT).await.map(drop)
}
