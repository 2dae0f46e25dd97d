//! `curl`, `shasum`, `tar`, `plutil`, `unzip` and `open`.

use std::{fs, io::Cursor, path::Path};

use crate::tool::{fail, input, print, refuse, world};

/// Each source file: its name, the one line of it that is kept, and what must come before that line in a safe build.
pub(crate) const SOURCES: [(&str, &str, &str); 2] = [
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
const ARCHIVE: &str =
    "https://registry.npmjs.org/appium-xcuitest-driver/-/appium-xcuitest-driver-13.11.1.tgz";
const SHA256: &str = "e64d8b39f60962f520822e82f771d7fa5f6b641386d9696ad33c91c3e48bf030";
const FOLDER: &str = "package/node_modules/appium-webdriveragent";
/// All that the archive holds here.
const RELEASED: &str = "as released";

pub(crate) fn run(words: &[&str]) {
    let has_device_hub = world().xcode.as_str() >= "27";
    match words {
        ["curl", "--fail", "--silent", "--show-error", "--location", "--output", file, ARCHIVE] => {
            fs::write(file, if world().tampered_download { "tampered" } else { RELEASED }).unwrap();
        }
        ["shasum", "-a", "256"] if input() == RELEASED => print(format!("{SHA256}  -\n")),
        ["shasum", "-a", "256"] => print(format!("{}  -\n", "0".repeat(64))),
        ["tar", "-xzf", _, "-C", dir, "--strip-components", "3", FOLDER] => unpack(Path::new(dir)),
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

fn unpack(dir: &Path) {
    if !dir.is_dir() {
        fail(1, "tar: could not chdir");
    }
    for (name, line, _) in SOURCES {
        let file = dir.join("WebDriverAgentLib").join(name);
        let line = if world().rewritten_source.as_deref() == Some(name) { "" } else { line };
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!("{{\n  {line}\n}}\n")).unwrap();
    }
}
