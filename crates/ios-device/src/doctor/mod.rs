//! `doctor`: checks each way to a device, and changes nothing.

mod exposure;
mod report;

pub use exposure::check_ports;
use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
pub use report::{Check, CheckStatus, Report};

use crate::{
    Attached, DeviceInfo, DeviceSource, Repair, Route, Settings, WDA_VERSION, apple, arguments,
    build::{Build, Platform, Profile, phone_runner},
    error::Result,
    runner::tunnel::Tunnel,
    select::TRY_VIRTUAL,
    tools::{
        go_ios,
        simctl::{self, Runtime, Simulator},
        xcode::Xcode,
    },
};

pub(crate) const SIMULATOR_RUNNER: &str = "simulator runner";
const PHONE_RUNNER: &str = "phone runner";
const EXPIRY_NOTICE: SignedDuration = SignedDuration::from_hours(48);

/// Checks the attached URL, Xcode, simulators and phones.
///
/// One working way to a device is enough: the failures of the others are then only warnings.
pub async fn doctor(settings: &Settings) -> Report {
    let host = &settings.host;
    let (attached, xcode, runtime, simulators, phones) = tokio::join!(
        check_attached(settings),
        Xcode::selected(host),
        simctl::newest_runtime(host),
        simctl::simulators(host),
        apple::phones(settings),
    );
    let mut ways = vec![check_simulators(settings, &xcode, runtime, simulators)];
    let mut notes = Vec::new();
    match phones {
        Ok(phones) => {
            let checks = phones.iter().map(|phone| check_phone(settings, &xcode, phone));
            ways.extend(join_all(checks.collect::<Vec<_>>()).await);
        }
        Err(error) if xcode.is_ok() => notes.push(Check::warn("phones", error.to_string(), error.remedy())),
        Err(_) => {}
    }

    let works = |checks: &Vec<Check>| checks.iter().all(|check| check.status != CheckStatus::Fail);
    // A configured URL is what gets opened, so nothing makes up for it and nothing else is needed.
    let excused = attached.is_some() || ways.iter().any(works);
    let mut checks: Vec<Check> = ways.into_iter().flatten().chain(notes).collect();
    for check in checks.iter_mut().filter(|check| excused && check.status == CheckStatus::Fail) {
        check.status = CheckStatus::Warn;
    }
    Report { checks: attached.into_iter().chain(checks).collect() }
}

async fn check_attached(settings: &Settings) -> Option<Check> {
    let device = Attached::new(&settings.wda).list().await.ok()?.pop()?;
    Some(check_device("attached WebDriverAgent", &device))
}

fn check_device(name: &str, device: &DeviceInfo) -> Check {
    let line = device.brief();
    match &device.blocker {
        Some(blocker) => Check::fail(name, format!("{line}: {}", blocker.reason), &blocker.remedy),
        None => Check::pass(name, line),
    }
}

fn check_simulators(
    settings: &Settings,
    xcode: &Result<Xcode>,
    runtime: Result<Runtime>,
    simulators: Result<Vec<Simulator>>,
) -> Vec<Check> {
    let xcode = match xcode {
        Ok(xcode) => xcode,
        Err(error) => {
            let remedy = format!("{} {}", error.remedy(), TRY_VIRTUAL);
            return vec![Check::fail("Xcode", error.to_string(), remedy)];
        }
    };
    let mut checks = vec![Check::pass("Xcode", format!("{} ({})", xcode.version, xcode.build))];
    let has_runtime = runtime.is_ok();
    checks.push(Check::of("runtime", runtime.map(|runtime| format!("iOS {}", runtime.version))));
    if has_runtime {
        checks.push(match simulators.map(|all| all.into_iter().find(Simulator::is_usable_iphone)) {
            Ok(Some(iphone)) => check_device("simulator", &iphone.info),
            Ok(None) => {
                Check::fail("simulator", "there is no iPhone simulator", "Run `ios-agent quickstart`.")
                    .repaired_by(Repair::CreateSimulator)
            }
            Err(error) => Check::of("simulator", Err(error)),
        });
        let name = SIMULATOR_RUNNER;
        checks.push(match &settings.wda.xctestrun_path {
            Some(path) => Check::of(name, arguments::existing_path(path).map(|it| it.display().to_string())),
            None => {
                let build = Build::find(settings, xcode, Platform::Simulator);
                Check::of(name, build.map(|_| format!("WebDriverAgent {WDA_VERSION}")))
                    .repaired_by(Repair::BuildWda)
            }
        });
    }
    checks
}

async fn check_phone(settings: &Settings, xcode: &Result<Xcode>, phone: &DeviceInfo) -> Vec<Check> {
    let mut checks = vec![check_device("phone", phone)];
    if !phone.booted {
        return checks;
    }
    if phone.route == Route::Usb {
        let (version, tunnel) = tokio::join!(go_ios::version(settings), Tunnel::of(settings, phone));
        let tunnel = tunnel.map(|tunnel| match tunnel {
            Tunnel::NotNeeded => "not needed before iOS 17".into(),
            Tunnel::Running => "running".into(),
            Tunnel::StartedOnDemand => "not running; one starts when the phone is opened".into(),
        });
        checks.extend([Check::of("go-ios", version), Check::of("tunnel", tunnel)]);
    }
    checks.push(
        check_signing(settings, xcode, phone).unwrap_or_else(|error| Check::of(PHONE_RUNNER, Err(error))),
    );
    checks
}

fn check_signing(settings: &Settings, xcode: &Result<Xcode>, phone: &DeviceInfo) -> Result<Check> {
    let name = PHONE_RUNNER;
    let Some(app) = phone_runner(settings, xcode)? else {
        return Ok(Check::pass(name, format!("{}, from wda.bundle_id; not checked", settings.wda.bundle_id)));
    };
    let remedy = "Run `ios-mcp prepare-wda device`.";
    let Some(profile) = Profile::of_app(&app) else {
        return Ok(Check::warn(name, format!("{} has no readable profile", app.display()), remedy));
    };
    profile.check(&phone.id)?;
    let detail = format!("signed until {}", profile.expires().strftime("%F %R UTC"));
    Ok(if Timestamp::now().duration_until(profile.expires()) < EXPIRY_NOTICE {
        Check::warn(name, detail, "When it has expired, run `ios-mcp prepare-wda device`.")
    } else {
        Check::pass(name, detail)
    })
}
