//! `prepare-wda`: builds the runner, unless a usable build is cached.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Serialize;

use super::{
    Build, FINISHED, Platform, Profile, Signing, WDA_VERSION, cache_dir, derived_data, signing::Signer,
    source,
};
use crate::{
    ErrorKind, Progress, Settings,
    error::{AtPath, Result},
    files::remove_if_present,
    lock::Lock,
    tools::xcode::{Xcode, xcodebuild},
};

const BUILD_LIMIT: Duration = Duration::from_secs(30 * 60);
const FILES_PER_REPORT: u32 = 25;

/// What to build the runner for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Every simulator.
    Simulator,
    /// A physical phone.
    Phone(Signing),
}

/// The answer to `prepare-wda`.
#[derive(Clone, Debug, Serialize)]
pub struct Prepared {
    /// WebDriverAgent's version.
    pub wda_version: &'static str,
    /// The Xcode that built it.
    pub xcode_version: String,
    /// Whether the build was there already.
    pub cached: bool,
    /// The runner.
    pub app: PathBuf,
    /// The file that `xcodebuild test-without-building` runs.
    pub xctestrun: PathBuf,
    /// The team that signed it, for a phone.
    pub team: Option<String>,
    /// When its profile expires, for a phone, in RFC 3339.
    pub expires: Option<String>,
}

impl fmt::Display for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.cached { "was already built" } else { "is built" };
        write!(f, "WebDriverAgent {} {how} with Xcode {}: ", self.wda_version, self.xcode_version)?;
        write!(f, "{}", self.app.display())?;
        if let (Some(team), Some(expires)) = (&self.team, &self.expires) {
            write!(f, "\nSigned by team {team} until {expires}. If the phone asks, trust the developer ")?;
            write!(f, "under Settings > General > VPN & Device Management.")?;
        }
        Ok(())
    }
}

/// Downloads and builds WebDriverAgent for `target`, unless a usable build is cached.
pub async fn prepare_wda(settings: &Settings, target: Target, progress: &Progress) -> Result<Prepared> {
    let xcode = Xcode::selected(&settings.host).await?;
    let cache = cache_dir(settings)?;
    let Some(_only_builder) = Lock::take(&cache, "prepare")? else {
        return Err(
            ErrorKind::DeviceNotReady.because("WebDriverAgent is being built already", "Wait for that.")
        );
    };
    let (platform, phone) = match &target {
        Target::Simulator => (Platform::Simulator, None),
        Target::Phone(signing) => {
            let udid = signing.phone(settings).await?.id;
            (Platform::Phone, Some(Phone { udid, signer: signing.signer(&settings.host, &cache)? }))
        }
    };
    let dir = derived_data(settings, &xcode, platform)?;
    let usable = |build: &Build| phone.as_ref().is_none_or(|phone| phone.accepts(build, &dir));
    let cached = Build::find(settings, &xcode, platform).is_ok_and(|build| usable(&build));
    if !cached {
        let source = source::fetch(&settings.host, &cache, progress).await?;
        compile(settings, &source, &dir, phone.as_ref(), platform, progress).await?;
        if let Some(Phone { signer, .. }) = &phone {
            signer.remember(&cache).and_then(|()| signer.remember(&dir))?;
        }
        fs::write(dir.join(FINISHED), "").at(&dir)?;
    }
    let Build { xctestrun, app } = Build::find(settings, &xcode, platform)?;
    Ok(Prepared {
        wda_version: WDA_VERSION,
        xcode_version: xcode.version,
        cached,
        team: phone.map(|phone| phone.signer.team),
        expires: Profile::of_app(&app).map(|profile| profile.expires().to_string()),
        app,
        xctestrun,
    })
}

struct Phone {
    udid: String,
    signer: Signer,
}

impl Phone {
    fn accepts(&self, build: &Build, dir: &Path) -> bool {
        Signer::remembered(dir).as_ref() == Some(&self.signer)
            && Profile::of_app(&build.app).is_some_and(|profile| profile.check(&self.udid).is_ok())
    }

    /// A generic destination would not register the phone with the team.
    fn arguments(&self) -> Vec<String> {
        vec![
            format!("id={}", self.udid),
            "-allowProvisioningUpdates".into(),
            "-allowProvisioningDeviceRegistration".into(),
            "CODE_SIGN_STYLE=Automatic".into(),
            format!("DEVELOPMENT_TEAM={}", self.signer.team),
            format!("PRODUCT_BUNDLE_IDENTIFIER={}", self.signer.bundle_id),
        ]
    }
}

async fn compile(
    settings: &Settings,
    source: &Path,
    dir: &Path,
    phone: Option<&Phone>,
    platform: Platform,
    progress: &Progress,
) -> Result<()> {
    progress("Building WebDriverAgent, which takes a few minutes");
    // Xcode would keep an old profile in products that it finds up to date.
    remove_if_present(dir)?;
    let simulator = || vec!["generic/platform=iOS Simulator".into(), "CODE_SIGNING_ALLOWED=NO".into()];
    let mut compiled = 0;
    let count_files = |line: &str| {
        if line.starts_with("CompileC ") {
            compiled += 1;
            if compiled % FILES_PER_REPORT == 0 {
                progress(&format!("Compiled {compiled} files"));
            }
        }
    };
    let diagnosis = xcodebuild(&settings.host)
        .args(["build-for-testing", "-project"])
        .arg(source.join("WebDriverAgent.xcodeproj"))
        .args(["-scheme", "WebDriverAgentRunner", "-derivedDataPath"])
        .arg(dir)
        .arg("-destination")
        .args(phone.map_or_else(simulator, Phone::arguments))
        .args(["GCC_TREAT_WARNINGS_AS_ERRORS=0", "COMPILER_INDEX_STORE_ENABLE=NO"])
        .within(BUILD_LIMIT)
        .follow(count_files)
        .await?;
    // xcodebuild can exit 0 after a failure.
    let built = Build::products(dir, platform).map(drop);
    built.ok_or_else(|| diagnosis.or(ErrorKind::ToolchainMissing, "xcodebuild produced no runner"))
}
