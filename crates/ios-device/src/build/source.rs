//! Fetches the pinned WebDriverAgent, and keeps its video stream off the network.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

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

// Upstream binds only the HTTP server to USE_IP, and shows the screen to the whole network.
const SERVER: &str = "WebDriverAgentLib/Routing/FBWebServer.m";
const ANCHOR: &str = "  self.mjpegServer.socket = self.screenshotsBroadcaster;\n";
const PATCH: &str =
    "  self.screenshotsBroadcaster.interface = FBConfiguration.sharedInstance.bindingIPAddress;\n";

/// The patched source. It gets its final name only when complete, so a folder of that name is sound.
pub(super) async fn fetch(host: &Host, cache: &Path, progress: &Progress) -> Result<PathBuf> {
    let dir = cache.join(WDA_VERSION);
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
    patch(&partial)?;
    fs::rename(&partial, &source).at(&source)?;
    Ok(source)
}

fn patch(source: &Path) -> Result<()> {
    let (manifest, server) = (source.join("package.json"), source.join(SERVER));
    let manifest: serde_json::Value = PROGRAM.parse(&fs::read(&manifest).at(&manifest)?)?;
    let text = fs::read_to_string(&server).at(&server)?;
    if manifest["version"] != WDA_VERSION || text.matches(ANCHOR).count() != 1 {
        return Err(ErrorKind::ToolchainMissing.because(
            format!("the download is not WebDriverAgent {WDA_VERSION} as released"),
            "Check that git does not redirect github.com (`git config --get-regexp insteadof`).",
        ));
    }
    fs::write(&server, text.replace(ANCHOR, &[PATCH, ANCHOR].concat())).at(&server)
}
