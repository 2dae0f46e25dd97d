//! WebDriverAgent's source and builds, cached by Xcode version.

mod patches;
mod prepare;
mod profile;
mod signing;
mod source;

use std::path::{Path, PathBuf};

pub use prepare::{Prepared, Target, prepare_wda};
pub(crate) use profile::Profile;
pub use signing::Signing;
pub use source::WDA_VERSION;

use crate::{
    ErrorKind, Settings, WdaSettings, arguments,
    error::{AtPath, Result},
    files,
    tools::xcode::Xcode,
};

/// Present once a build has finished, since an interrupted one leaves products too.
const FINISHED: &str = "finished";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Platform {
    Simulator,
    Phone,
}

impl Platform {
    fn sdk(self) -> &'static str {
        match self {
            Self::Simulator => "iphonesimulator",
            Self::Phone => "iphoneos",
        }
    }

    /// The argument of `prepare-wda`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Simulator => "simulator",
            Self::Phone => "device",
        }
    }
}

/// A finished build.
pub(crate) struct Build {
    pub xctestrun: PathBuf,
    pub app: PathBuf,
}

impl Build {
    pub fn find(settings: &Settings, xcode: &Xcode, platform: Platform) -> Result<Self> {
        let dir = derived_data(settings, xcode, platform)?;
        dir.join(FINISHED).exists().then(|| Self::products(&dir, platform)).flatten().ok_or_else(|| {
            let word = platform.word();
            ErrorKind::ToolchainMissing.because(
                format!("WebDriverAgent has no {word} build for Xcode {}", xcode.version),
                format!("Run `ios-mcp prepare-wda {word}`."),
            )
        })
    }

    fn products(derived_data: &Path, platform: Platform) -> Option<Self> {
        let dir = derived_data.join("Build/Products");
        let prefix = format!("WebDriverAgentRunner_{}", platform.sdk());
        let named = |path: &PathBuf| {
            files::has_extension(path, "xctestrun")
                && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
        };
        let app = dir.join(format!("Debug-{}/WebDriverAgentRunner-Runner.app", platform.sdk()));
        let xctestrun = files::children(&dir).into_iter().find(named)?;
        app.is_dir().then_some(Self { xctestrun, app })
    }
}

/// The runner for a phone; `None` stands for one that the user installed and named in `wda.bundle_id`.
///
/// A runner that merely happens to be installed is never started: it would obey web pages.
pub(crate) fn phone_runner(settings: &Settings, xcode: &Result<Xcode>) -> Result<Option<PathBuf>> {
    if let Some(app) = &settings.wda.runner_app_path {
        return arguments::existing_path(app).map(Some);
    }
    match xcode.as_ref().map_err(Clone::clone).and_then(|xcode| Build::find(settings, xcode, Platform::Phone))
    {
        Ok(build) => Ok(Some(build.app)),
        Err(_) if settings.wda.bundle_id != WdaSettings::default().bundle_id => Ok(None),
        Err(error) => Err(error),
    }
}

fn cache_dir(settings: &Settings) -> Result<PathBuf> {
    let home = settings.wda.home.clone().unwrap_or_else(|| settings.host.state_dir().join("wda"));
    std::path::absolute(&home).at(&home)
}

fn version_dir(cache: &Path) -> PathBuf {
    cache.join(format!("{WDA_VERSION}-{}", patches::REVISION))
}

fn derived_data(settings: &Settings, xcode: &Xcode, platform: Platform) -> Result<PathBuf> {
    Ok(version_dir(&cache_dir(settings)?).join(format!("xcode-{}-{}", xcode.build, platform.sdk())))
}
