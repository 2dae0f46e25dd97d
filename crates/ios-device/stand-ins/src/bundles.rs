//! Apps and provisioning profiles, as far as their files go.

use std::{fs, path::Path};

use plist::Value;
use serde_json::json;

use crate::{APP, tool::world};

/// The one team that Xcode is signed in to.
pub const TEAM: &str = "AB12CD34EF";

/// Writes an app for `platform`, which is `iPhoneSimulator` or `iPhoneOS`.
pub fn write_app(app: &Path, bundle_id: &str, platform: &str) {
    fs::create_dir_all(app).unwrap();
    let info = json!({"CFBundleIdentifier": bundle_id, "CFBundleSupportedPlatforms": [platform]});
    plist::to_file_binary(app.join("Info.plist"), &info).unwrap();
}

/// A provisioning profile: a plist amid bytes that are not text.
pub fn profile(team: &str, expires: &str, devices: &[&str]) -> Vec<u8> {
    let devices: String = devices.iter().map(|udid| format!("<string>{udid}</string>")).collect();
    let plist = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>
        <key>ExpirationDate</key><date>{expires}</date>
        <key>ProvisionedDevices</key><array>{devices}</array>
        <key>TeamIdentifier</key><array><string>{team}</string></array>
        <key>TeamName</key><string>Team {team}</string></dict></plist>"#
    );
    [b"\x30\x82\xff\x00", plist.as_bytes(), b"\xa0\x82\xfe"].concat()
}

/// The id of the app at an absolute path.
pub(crate) fn bundle_id(app: &str) -> Option<String> {
    let path = Some(Path::new(app)).filter(|path| path.is_absolute())?;
    let info = Value::from_file(if path.is_dir() { path.join("Info.plist") } else { path.into() }).ok()?;
    Some(info.as_dictionary()?.get("CFBundleIdentifier")?.as_string()?.into())
}

/// The id, type and name of each installed app.
pub(crate) fn installed() -> Vec<(String, &'static str, &'static str)> {
    let user = world().apps.into_iter().map(|id| {
        let name = if id == APP { "Shop \"Beta\"" } else { "Other" };
        (id, "User", name)
    });
    user.chain([("com.apple.Preferences".into(), "System", "Settings")]).collect()
}
