//! The state that a test and its stand-in tools share, in a file under the home folder.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::Path,
};

use serde::{Deserialize, Serialize};

/// The one user app that every device starts with. Its process is named `Shop "Beta"`.
pub const APP: &str = "com.example.Shop";

/// What the Mac has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    /// Xcode's version, which decides the shape of devicectl's JSON.
    pub xcode: String,
    /// Whether an iOS runtime is installed.
    pub has_runtime: bool,
    /// The iOS simulators.
    pub simulators: Vec<Simulator>,
    /// The phones.
    pub phones: Vec<Phone>,
    /// The user apps, alike on every device.
    pub apps: Vec<String>,
    /// The simulators' clipboard.
    pub clipboard: String,
    /// When the profile of a new build expires.
    pub profile_expires: String,
    /// A file of WebDriverAgent that is unpacked with other contents than were released.
    pub rewritten_source: Option<String>,
    /// Whether the download of WebDriverAgent has been tampered with.
    pub tampered_download: bool,
    /// go-ios's version.
    pub go_ios: String,
    /// What the phones' log says, a message each.
    pub syslog: Vec<String>,
    /// Failures to act out.
    pub faults: Vec<Fault>,
}

/// A simulator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Simulator {
    /// Its id.
    pub udid: String,
    /// Its name.
    pub name: String,
    /// The end of its device type, such as `iPhone-17`.
    pub model: String,
    /// Whether it is running.
    pub booted: bool,
}

/// How a phone is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Link {
    /// By cable.
    Usb,
    /// Over the network.
    Wifi,
    /// Not at all.
    Absent,
}

/// A phone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phone {
    /// Its id.
    pub udid: String,
    /// Its name.
    pub name: String,
    /// Its iOS version. Before 17, devicectl cannot reach it and it needs no tunnel.
    pub os_version: String,
    /// How it is connected.
    pub link: Link,
    /// Whether it is locked.
    pub locked: bool,
    /// Whether it trusts the Mac.
    pub paired: bool,
    /// Whether Developer Mode is on.
    pub developer_mode: bool,
    /// The id of the runner that is installed.
    pub runner: Option<String>,
    /// For each port that is open on the phone, the port of this host that serves it.
    pub ports: BTreeMap<u16, u16>,
}

/// A failure of every command line that contains `when`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// Part of the command line.
    pub when: String,
    /// What the tool prints.
    pub output: String,
    /// Its exit status; with none it hangs, deaf to SIGTERM.
    pub status: Option<i32>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            xcode: "26.1".into(),
            has_runtime: true,
            simulators: Vec::new(),
            phones: Vec::new(),
            apps: vec![APP.into()],
            clipboard: String::new(),
            profile_expires: "2099-01-01T00:00:00Z".into(),
            rewritten_source: None,
            tampered_download: false,
            go_ios: "v1.3.2".into(),
            syslog: Vec::new(),
            faults: Vec::new(),
        }
    }
}

impl Simulator {
    /// An iPhone 17.
    pub fn iphone(udid: &str, name: &str, booted: bool) -> Self {
        Self { udid: udid.into(), name: name.into(), model: "iPhone-17".into(), booted }
    }
}

impl Phone {
    /// A phone on iOS 26 that is ready for development.
    pub fn ready(udid: &str, name: &str, link: Link) -> Self {
        Self {
            udid: udid.into(),
            name: name.into(),
            os_version: "26.1".into(),
            link,
            locked: false,
            paired: true,
            developer_mode: true,
            runner: None,
            ports: BTreeMap::new(),
        }
    }

    pub(crate) fn is_modern(&self) -> bool {
        self.os_version.as_str() >= "17"
    }
}

impl World {
    /// Reads the world, and writes back what `change` makes of it, while no other process does.
    pub(crate) fn edit<T>(home: &Path, change: impl FnOnce(&mut Self) -> T) -> T {
        let lock = File::create(home.join("world.lock")).unwrap();
        lock.lock().unwrap();
        let (file, draft) = (home.join("world.json"), home.join("world.draft"));
        let mut world =
            fs::read(&file).map(|json| serde_json::from_slice(&json).unwrap()).unwrap_or_default();
        let outcome = change(&mut world);
        // Renamed into place, since a tool may be killed at any moment.
        fs::write(&draft, serde_json::to_vec(&world).unwrap()).unwrap();
        fs::rename(draft, file).unwrap();
        lock.unlock().unwrap();
        outcome
    }

    pub(crate) fn read(home: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(home.join("world.json")).ok()?).ok()
    }

    /// The phone with that id.
    pub fn phone(&mut self, udid: &str) -> Option<&mut Phone> {
        self.phones.iter_mut().find(|phone| phone.udid == udid)
    }

    /// The simulator with that id.
    pub fn simulator(&mut self, udid: &str) -> Option<&mut Simulator> {
        self.simulators.iter_mut().find(|simulator| simulator.udid == udid)
    }
}
