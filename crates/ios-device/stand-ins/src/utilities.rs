//! `git`, `plutil`, `unzip` and `open`.

use std::{fs, io::Cursor, path::Path};

use crate::tool::{fail, input, print, refuse, world};

/// Each source file: its name, the one line of it that is kept, and what must come before that line in a safe build.
pub(crate) const SOURCES: [(&str, &str, &str); 3] = [
    (
        "Routing/FBWebServer.m",
        "self.mjpegServer.socket = self.screenshotsBroadcaster;",
        "screenshotsBroadcaster.interface = ",
    ),
    (
        "Routing/FBHTTPServer.m",
        "FBPendingHTTPRequestHeader *pending = [FBPendingHTTPRequestHeader new];",
        "origin:",
    ),
    (
        "Utilities/FBMjpegServer.m",
        r#"[FBLogger log:@"Starting screenshots broadcast for the client"];"#,
        "origin:",
    ),
];
const CLONE: &str = "clone --config core.autocrlf=false --depth 1 --branch v16.12.7 \
    https://github.com/appium/WebDriverAgent.git";

pub(crate) fn run(words: &[&str]) {
    let has_device_hub = world().xcode.as_str() >= "27";
    match words {
        ["git", arguments @ .., dir] if arguments.join(" ") == CLONE => clone(Path::new(dir)),
        ["plutil", "-convert", "json", "-", "-o", "-"] => {
            print(serde_json::to_string(&plist::Value::from_reader(Cursor::new(input())).unwrap()).unwrap());
        }
        // An archive here is nothing but its Info.plist.
        ["unzip", "-p", archive, "Payload/*.app/Info.plist", "-x", "Payload/*/*/*"] => {
            print(fs::read_to_string(archive).unwrap());
        }
        ["open", "-a", "Simulator"] if has_device_hub => {
            fail(1, "Unable to find application named 'Simulator'")
        }
        ["open", "-a", "Simulator"] => {}
        ["open", url] if has_device_hub && url.starts_with("devices://device/open?id=") => {}
        _ => refuse(words),
    }
}

fn clone(dir: &Path) {
    if dir.exists() {
        fail(128, "fatal: destination path already exists and is not an empty directory.");
    }
    for (name, line, _) in SOURCES {
        let file = dir.join("WebDriverAgentLib").join(name);
        let line = if world().rewritten_source.as_deref() == Some(name) { "" } else { line };
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!("{{\n  {line}\n}}\n")).unwrap();
    }
    fs::write(dir.join("package.json"), r#"{"version": "16.12.7"}"#).unwrap();
}
