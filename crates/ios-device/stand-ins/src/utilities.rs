//! `git`, `plutil`, `unzip` and `open`.

use std::{fs, io::Cursor, path::Path};

use crate::tool::{fail, input, print, refuse, world};

pub(crate) const SERVER_SOURCE: &str = "WebDriverAgentLib/Routing/FBWebServer.m";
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
    let server = dir.join(SERVER_SOURCE);
    fs::create_dir_all(server.parent().unwrap()).unwrap();
    fs::write(server, "{\n  self.mjpegServer.socket = self.screenshotsBroadcaster;\n}\n").unwrap();
    fs::write(dir.join("package.json"), r#"{"version": "16.12.7"}"#).unwrap();
}
