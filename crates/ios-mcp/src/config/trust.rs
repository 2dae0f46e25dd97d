//! Which projects' files a person has trusted. Trust is in a file's content, so a changed file is a stranger's again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::private_dir;

/// How to lift whatever is held back from a project's files.
pub const HOW_TO_TRUST: &str = "If you have read the project's files, run `ios-agent trust` in its folder; in CI, set IOS_MCP_TRUST_PROJECT=1";

/// The settings files of one working directory, as they were when read.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Project {
    /// The folder, with no link in its path.
    pub folder: PathBuf,
    /// The SHA-256 of each file, by its name in the folder.
    pub files: BTreeMap<String, String>,
}

impl Project {
    pub(super) fn in_folder(folder: &Path) -> Self {
        Self { folder: real(folder), files: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, name: &str, text: &str) {
        self.files.insert(name.to_owned(), sha256(text.as_bytes()));
    }
}

/// The projects that the user trusts, one file each.
pub struct TrustStore {
    dir: PathBuf,
}

impl TrustStore {
    /// The store in [`Config::state_dir`](super::Config::state_dir).
    pub fn new(state_dir: &Path) -> Self {
        Self { dir: state_dir.join("trust") }
    }

    /// Trusts these files, in place of whatever was trusted in their folder.
    pub fn grant(&self, project: &Project) -> io::Result<()> {
        private_dir(&self.dir)?;
        fs::write(self.record(&project.folder), serde_json::to_vec(project)?)
    }

    /// Stops trusting a folder's files, and says whether any were.
    pub fn revoke(&self, folder: &Path) -> io::Result<bool> {
        match fs::remove_file(self.record(&real(folder))) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true),
        }
    }

    /// Every trusted project, by folder.
    pub fn list(&self) -> Vec<Project> {
        let records = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        let mut projects: Vec<_> = records.filter_map(|record| read(&record.path())).collect();
        projects.sort_by(|a, b| a.folder.cmp(&b.folder));
        projects
    }

    /// Whether one of a project's files is as it was when trusted.
    pub fn trusts(&self, project: &Project, name: &str) -> bool {
        let trusted = read(&self.record(&project.folder)).unwrap_or_default();
        trusted.files.get(name).is_some_and(|hash| project.files.get(name) == Some(hash))
    }

    fn record(&self, folder: &Path) -> PathBuf {
        self.dir.join(sha256(folder.as_os_str().as_encoded_bytes()) + ".json")
    }
}

/// A record that cannot be read trusts nothing.
fn read(record: &Path) -> Option<Project> {
    serde_json::from_slice(&fs::read(record).ok()?).ok()
}

fn real(folder: &Path) -> PathBuf {
    ios_session::device::real_path(&Path::new(".").join(folder)).unwrap_or_else(|| folder.to_owned())
}

fn sha256(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
