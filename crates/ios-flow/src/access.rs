//! What a flow may reach outside the device.

use std::io;
use std::path::{Path, PathBuf};

use ios_session::device::is_inside;
use reqwest::Url;

pub(crate) const SCRIPT_EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];
pub(crate) const MAX_SOURCE_BYTES: usize = 1 << 20;

/// The files and hosts that a flow may use. The default allows none, and no value lets a script reach a device or upload a secret.
#[derive(Debug, Clone)]
pub enum Access {
    /// Any file and host, for a person who starts a flow. A script still uploads only its project's files.
    Everything,
    /// Only what an operator has listed.
    Only {
        /// Folders whose flows, scripts and pictures may be read.
        folders: Vec<PathBuf>,
        /// What scripts may call, each as `host` or `host:port`.
        hosts: Vec<String>,
    },
}

impl Default for Access {
    fn default() -> Self {
        Self::Only { folders: Vec::new(), hosts: Vec::new() }
    }
}

impl Access {
    /// Refuses a path that leads, by `..` or a link, outside the allowed folders. It need not exist.
    pub fn admit(&self, path: &Path) -> io::Result<()> {
        if !self.is_limited() || self.folders().iter().any(|folder| is_inside(path, folder)) {
            return Ok(());
        }
        Err(denied("it is outside the folders that the operator allows in flows.folders"))
    }

    /// Reads a flow or a script. Its name must say that it is one, or `.env` would run as a script and set its variables.
    pub(crate) fn read_source(&self, path: &Path, extensions: &[&str]) -> io::Result<String> {
        self.admit(path)?;
        let is_checked = self.is_limited() || extensions == SCRIPT_EXTENSIONS;
        if is_checked && !has_extension(&path.canonicalize()?, extensions) {
            return Err(denied(&format!("its name must end in .{}", extensions.join(" or ."))));
        }
        let bytes = self.read(path, MAX_SOURCE_BYTES)?;
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
    }

    pub(crate) fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        self.admit(path)?;
        match path.metadata()? {
            found if !found.is_file() => Err(io::Error::other("it is not a file")),
            found if found.len() > max_bytes as u64 => Err(io::Error::other(too_large(max_bytes))),
            _ => std::fs::read(path),
        }
    }

    pub(crate) fn admit_url(&self, url: &Url) -> io::Result<()> {
        let Self::Only { hosts, .. } = self else { return Ok(()) };
        let host = url.host_str().unwrap_or_default();
        let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
        if hosts
            .iter()
            .any(|allowed| allowed.eq_ignore_ascii_case(host) || allowed.eq_ignore_ascii_case(&with_port))
        {
            return Ok(());
        }
        Err(denied(&format!("the operator has not allowed {with_port} in flows.hosts")))
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        match self {
            Self::Everything => &[],
            Self::Only { folders, .. } => folders,
        }
    }

    pub(crate) fn is_limited(&self) -> bool {
        matches!(self, Self::Only { .. })
    }

    /// The same limits, with `folder` as the only folder.
    pub(crate) fn narrowed_to(&self, folder: &Path) -> Self {
        match self {
            Self::Everything => Self::Everything,
            Self::Only { hosts, .. } => Self::Only { folders: vec![folder.to_owned()], hosts: hosts.clone() },
        }
    }
}

pub(crate) fn too_large(max_bytes: usize) -> String {
    format!("it is over the limit of {} MB", max_bytes >> 20)
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub(crate) fn denied(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, why)
}
