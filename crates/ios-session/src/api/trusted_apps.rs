//! The apps in which a person has answered "always".

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

/// Apps in which nothing more is asked on a simulator.
#[derive(Debug, Clone)]
pub enum TrustedApps {
    /// Kept for one session.
    InMemory(Vec<String>),
    /// Kept in a file of bundle ids, one a line. It is read at each question, so every session follows it at once.
    InFile(PathBuf),
}

impl TrustedApps {
    /// Their bundle ids. A file that cannot be read trusts nothing.
    pub fn list(&self) -> Vec<String> {
        match self {
            Self::InMemory(apps) => apps.clone(),
            Self::InFile(file) => {
                let text = fs::read_to_string(file).unwrap_or_default();
                text.trim_start_matches('\u{feff}').split_whitespace().map(str::to_owned).collect()
            }
        }
    }

    /// Records a person's answer.
    pub fn add(&mut self, bundle_id: &str) -> io::Result<()> {
        match self {
            Self::InMemory(apps) => apps.push(bundle_id.to_owned()),
            Self::InFile(file) => {
                file.parent().map_or(Ok(()), fs::create_dir_all)?;
                // An editor may have left the last line open.
                let line = format!("\n{bundle_id}");
                fs::File::options().create(true).append(true).open(file)?.write_all(line.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// Whether it has the form of a bundle id. A device supplies it, and it is shown to a person and stored.
pub(crate) fn is_bundle_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c))
}
