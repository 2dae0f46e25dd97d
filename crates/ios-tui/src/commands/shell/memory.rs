//! What outlives a background process, so that the next acts on the same device and repeats no gesture.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ios_mcp::cli::cannot;
use ios_mcp::device::shown_selector;
use ios_mcp::flow::file;
use ios_mcp::screen::hash;
use ios_mcp::{Code, Config, Failure, Toolbox};
use serde::{Deserialize, Serialize};

/// As many as a session keeps.
const KEYS_KEPT: usize = 1024;

/// A file beside the socket, from a device's opening until `close`.
pub(super) struct Memory {
    file: PathBuf,
    record: Record,
    /// The keys that earlier processes used. Their results went with them.
    orphaned_keys: Vec<u64>,
    /// Whether the device is an earlier process's, and has not been opened again.
    is_inherited: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// With no credentials.
    device: Option<String>,
    /// The default in the settings when that device was opened.
    default: Option<String>,
    keys: VecDeque<u64>,
}

impl Memory {
    /// Reads what the last process left, and points `toolbox` at its device.
    pub fn recall(socket: &Path, toolbox: &Toolbox) -> io::Result<Self> {
        let file = socket.with_extension("json");
        let record: Record = match fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map_err(|_| io::Error::other(format!("{} is damaged; delete it", file.display())))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Record::default(),
            Err(error) => return Err(error),
        };
        if let Some(device) = &record.device {
            // The setting has the credentials.
            let default = toolbox.devices().config().default_device.as_ref();
            toolbox.want(default.filter(|name| shown_selector(name) == *device).unwrap_or(device));
        }
        let (orphaned_keys, is_inherited) = (record.keys.clone().into(), record.device.is_some());
        Ok(Self { file, record, orphaned_keys, is_inherited })
    }

    /// Whether the settings name another default than they did when the device was opened.
    pub fn default_has_changed(&self, config: &Config) -> bool {
        self.record.default != default_of(config)
    }

    pub fn is_inherited(&self) -> bool {
        self.is_inherited
    }

    /// Says that the session is not the one that was opened.
    pub fn notice(&self) -> Option<String> {
        let device = self.record.device.as_ref().filter(|_| self.is_inherited)?;
        Some(format!(
            "note: the background process had ended, so {device} is opened again when needed, with new refs; `do close` lets it go"
        ))
    }

    /// Writes a key down before its call runs, or refuses one that an earlier process used.
    pub fn spend_key(&mut self, key: &str) -> Result<(), Failure> {
        let key = hash(key);
        if self.orphaned_keys.contains(&key) {
            let message =
                "this idem_key was used before the background process ended, and its result is lost";
            let hint =
                "Nothing was sent now. Look at the screen, and use a new key if the action is still needed.";
            return Err(Failure::new(Code::OutcomeUnknown, message, hint));
        }
        if self.record.keys.len() == KEYS_KEPT {
            self.record.keys.pop_front();
        }
        self.record.keys.push_back(key);
        self.save()
    }

    /// Follows the toolbox to the device that it now has or wants.
    pub fn follow(&mut self, toolbox: &Toolbox) -> Result<(), Failure> {
        let device = toolbox.wanted().as_deref().map(shown_selector);
        self.is_inherited &= toolbox.current().is_none();
        if device == self.record.device {
            return Ok(());
        }
        self.record =
            Record { device, default: default_of(toolbox.devices().config()), keys: VecDeque::new() };
        self.orphaned_keys.clear();
        self.is_inherited = false;
        self.save()
    }

    fn save(&self) -> Result<(), Failure> {
        let saved = match self.record.device {
            Some(_) => serde_json::to_vec(&self.record)
                .map_err(io::Error::from)
                .and_then(|json| file::replace(&self.file, &json)),
            None if self.file.exists() => fs::remove_file(&self.file),
            None => Ok(()),
        };
        saved.map_err(cannot(format!("write {}", self.file.display())))
    }
}

fn default_of(config: &Config) -> Option<String> {
    let url = config.devices.wda.base_url.as_ref();
    config.default_device.as_deref().map(shown_selector).or(url.map(ToString::to_string))
}
