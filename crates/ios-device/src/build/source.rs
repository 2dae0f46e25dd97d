//! Fetches the pinned WebDriverAgent, and patches it.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{patches, version_dir};
use crate::{
    ErrorKind, Host, Progress,
    diagnosis::{GIT, TOOLCHAIN},
    error::{AtPath, Result},
    files::remove_if_present,
    process::Program,
};

/// The version of WebDriverAgent that `prepare-wda` builds.
pub const WDA_VERSION: &str = "16.12.7";
const REPOSITORY: &str = "https://github.com/appium/WebDriverAgent.git";
const CLONE_LIMIT: Duration = Duration::from_secs(600);

const PROGRAM: Program = Program {
    name: "git",
    how_to_install: "Install git; it comes with Xcode.",
    symptoms: &[TOOLCHAIN, GIT],
    fails_as: ErrorKind::ToolchainMissing,
};

/// The patched source. It gets its final name only when complete, so a folder of that name is sound.
pub(super) async fn fetch(host: &Host, cache: &Path, progress: &Progress) -> Result<PathBuf> {
    let dir = version_dir(cache);
    let (source, partial) = (dir.join("source"), dir.join("source.partial"));
    if source.exists() {
        return Ok(source);
    }
    progress(&format!("Downloading WebDriverAgent {WDA_VERSION}"));
    fs::create_dir_all(&dir).at(&dir)?;
    remove_if_present(&partial)?;
    PROGRAM
        .on(host)
        .args(["clone", "--config", "core.autocrlf=false", "--depth", "1", "--branch"])
        .args([&format!("v{WDA_VERSION}"), REPOSITORY])
        .arg(&partial)
        .env("GIT_TERMINAL_PROMPT", "0")
        .within(CLONE_LIMIT)
        .run()
        .await?;
    let manifest = partial.join("package.json");
    let manifest: serde_json::Value = PROGRAM.parse(&fs::read(&manifest).at(&manifest)?)?;
    if manifest["version"] != WDA_VERSION {
        return Err(patches::not_as_released("it has another version"));
    }
    patches::apply(&partial)?;
    fs::rename(&partial, &source).at(&source)?;
    Ok(source)
}
