//! Fetches the pinned WebDriverAgent, and patches it.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{patches, version_dir};
use crate::{
    ErrorKind, Host, Progress,
    error::{AtPath, Result},
    files::remove_if_present,
    process::Program,
};

/// The version of WebDriverAgent that `prepare-wda` builds.
pub const WDA_VERSION: &str = "17.3.2";
/// Appium's driver, which bundles that version's source.
const ARCHIVE: &str = "appium-xcuitest-driver-13.11.1.tgz";
const ARCHIVE_SHA256: &str = "e64d8b39f60962f520822e82f771d7fa5f6b641386d9696ad33c91c3e48bf030";
const REGISTRY: &str = "https://registry.npmjs.org/appium-xcuitest-driver/-";
const FOLDER_IN_ARCHIVE: &str = "package/node_modules/appium-webdriveragent";
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(600);

/// The patched source. It gets its final name only when complete, so a folder of that name is sound.
pub(super) async fn fetch(host: &Host, cache: &Path, progress: &Progress) -> Result<PathBuf> {
    let dir = version_dir(cache);
    let (source, partial) = (dir.join("source"), dir.join("source.partial"));
    if source.exists() {
        return Ok(source);
    }
    remove_if_present(&partial)?;
    fs::create_dir_all(&partial).at(&partial)?;
    let archive = cache.join(ARCHIVE);
    if !is_as_released(host, &archive).await? {
        progress(&format!("Downloading WebDriverAgent {WDA_VERSION}"));
        download(host, &archive).await?;
    }
    let tar = Program::stock("tar").on(host).arg("-xzf").arg(&archive).arg("-C").arg(&partial);
    tar.args(["--strip-components", "3", FOLDER_IN_ARCHIVE]).run().await?;
    patches::apply(&partial)?;
    fs::rename(&partial, &source).at(&source)?;
    Ok(source)
}

async fn download(host: &Host, archive: &Path) -> Result<()> {
    let url = format!("{REGISTRY}/{ARCHIVE}");
    let curl = Program::stock("curl").on(host).args(["--fail", "--silent", "--show-error", "--location"]);
    let cause = match curl.arg("--output").arg(archive).arg(&url).within(DOWNLOAD_LIMIT).run().await {
        Ok(()) if is_as_released(host, archive).await? => return Ok(()),
        Ok(()) => format!("the download is not {ARCHIVE} as released: its SHA-256 differs"),
        Err(error) => format!("WebDriverAgent's source could not be downloaded ({error})"),
    };
    let remedy = format!("Check the network and any proxy, or save {url} as {}.", archive.display());
    Err(ErrorKind::ToolchainMissing.because(cause, remedy))
}

async fn is_as_released(host: &Host, archive: &Path) -> Result<bool> {
    let Ok(bytes) = fs::read(archive) else { return Ok(false) };
    let digest = Program::stock("shasum").on(host).args(["-a", "256"]).input(bytes).text().await?;
    Ok(digest.starts_with(ARCHIVE_SHA256))
}
