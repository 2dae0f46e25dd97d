//! What the app writes to disk.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ios_mcp::cli::cannot;
use ios_mcp::flow::{RecordError, Recorder};
use ios_mcp::{Reply, Session};

/// The whole trail if the session writes one, and otherwise the entries that it remembers.
pub fn save_audit(session: &Session, folder: &Path) -> Result<String, String> {
    let write = || -> io::Result<(usize, PathBuf)> {
        let lines = match session.status().audit_file {
            Some(file) => fs::read_to_string(file)?,
            None => session.trail().iter().map(|entry| format!("{}\n", serde_json::json!(entry))).collect(),
        };
        Ok((lines.lines().count(), keep(lines.as_bytes(), folder, "audit-", ".jsonl")?))
    };
    let (saved, file) =
        write().map_err(|error| format!("Cannot save the audit trail in {}: {error}", folder.display()))?;
    Ok(format!("Saved {saved} of {} audit entries to {}", session.status().audit_entries, file.display()))
}

pub fn save_flow(recorder: &Recorder, file: &Path, overwrite: bool) -> Result<String, String> {
    recorder.save(file, overwrite).map(|saved| saved.to_string()).map_err(|error| match error {
        RecordError::Exists(_) => {
            format!("{} exists. Name another file, or add --overwrite.", file.display())
        }
        error => error.to_string(),
    })
}

/// Moves a reply's screenshot to a new file, which the reply then names.
pub fn file_picture(mut reply: Reply, folder: &Path) -> Reply {
    match reply.image.take().map(|jpeg| keep(&jpeg, folder, "screen-", ".jpg")) {
        Some(Err(error)) => return cannot(format!("write to {}", folder.display()))(error).into(),
        Some(Ok(file)) => {
            reply.text = format!("{}\n{}", file.display(), reply.text);
            reply.json["file"] = file.display().to_string().into();
        }
        None => {}
    }
    reply
}

/// Writes a new file that only the user can read.
fn keep(bytes: &[u8], folder: &Path, prefix: &str, suffix: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile_in(folder)?;
    file.write_all(bytes)?;
    let (_, path) = file.keep()?;
    Ok(folder.join(path.file_name().unwrap_or_default()))
}
