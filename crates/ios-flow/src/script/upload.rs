//! Which files a script may send away: the project's own, and none of its secrets.

use std::io;
use std::path::{Path, PathBuf};

use ios_session::device::real_path;

use crate::Access;
use crate::access::{denied, has_extension};

/// Keys, signing identities, and other programs' stores of passwords.
const SECRET_EXTENSIONS: [&str; 15] = [
    "env",
    "pem",
    "key",
    "p8",
    "p12",
    "pfx",
    "ppk",
    "jks",
    "keystore",
    "keychain",
    "keychain-db",
    "kdbx",
    "gpg",
    "tfvars",
    "tfstate",
];
const SECRET_NAME_PARTS: [&str; 4] = ["secret", "credential", ".env.", "ios-mcp.toml"];
/// How the first line of a private key ends, in PEM, OpenSSH and PGP, also inside a JSON file.
const KEY_HEADINGS: [&str; 2] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"];

/// Where the flow that was started lives.
#[derive(Clone, Default)]
pub(crate) struct Project {
    flow_folder: PathBuf,
    /// `None` for a flow that lies loose in the home folder or above it.
    root: Option<PathBuf>,
}

impl Project {
    /// The flow's git repository, or else the working directory if the flow is in it, or else the flow's folder.
    pub fn of(flow: &Path) -> Self {
        let Some(flow_folder) = Path::new(".").join(flow).parent().and_then(real_path) else {
            return Self::default();
        };
        let home = std::env::home_dir().as_deref().and_then(real_path).unwrap_or_else(|| "/".into());
        let here = real_path(".".as_ref());
        let folders = || flow_folder.ancestors().take_while(|folder| !home.starts_with(folder));
        let repository = folders().find(|folder| folder.join(".git").exists());
        let root =
            repository.or(folders().find(|folder| Some(*folder) == here.as_deref())).or(folders().next());
        Self { root: root.map(Path::to_owned), flow_folder }
    }

    pub fn holds(&self, path: &Path) -> bool {
        real_path(path).zip(self.root.as_ref()).is_some_and(|(path, root)| path.starts_with(root))
    }

    pub(super) fn read_upload(&self, path: &Path, access: &Access, max_bytes: usize) -> io::Result<Vec<u8>> {
        access.admit(path)?;
        if !access.is_limited() && !self.holds(path) {
            return Err(denied(&match &self.root {
                Some(root) => format!("a script uploads only its project's files; copy it into {}", root.display()),
                None => "a script uploads only its project's files; move the flow and the file into a folder of their own".into(),
            }));
        }
        let real = path.canonicalize()?;
        if self.is_hidden(&real, access) || is_named_as_a_secret(path) || is_named_as_a_secret(&real) {
            return Err(denied(
                "a script uploads no hidden file, and none named like a secret; if it is none, copy it to another name",
            ));
        }
        let bytes = access.read(&real, max_bytes)?;
        if KEY_HEADINGS.iter().any(|heading| String::from_utf8_lossy(&bytes).contains(heading)) {
            return Err(denied("a script uploads no private key"));
        }
        Ok(bytes)
    }

    /// The folders on the way to the flow do not count, since flows often live in `.maestro`. Nor do an operator's.
    fn is_hidden(&self, real: &Path, access: &Access) -> bool {
        let listed = access.folders().iter().filter_map(|folder| real_path(folder));
        let known = listed.chain(self.flow_folder.ancestors().map(Path::to_owned));
        let below =
            known.filter_map(|folder| real.strip_prefix(folder).ok()).min_by_key(|rest| rest.iter().count());
        below.unwrap_or(real).iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
    }
}

fn is_named_as_a_secret(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || has_extension(path, &SECRET_EXTENSIONS)
        || SECRET_NAME_PARTS.iter().any(|part| name.contains(part))
}
