//! `doctor`: checks each way to a device, and changes nothing.

mod exposure;
mod report;

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

pub use exposure::check_ports;
use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
pub use report::{Check, CheckStatus, Report};

use crate::{
    Attached, DeviceInfo, DeviceSource, ErrorKind, Pool, Progress, Repair, Route, Settings, WDA_VERSION,
    apple, arguments,
    build::{Build, Platform, Profile, phone_runner},
    diagnosis::{LOCAL_NETWORK, UNLOCK, VPN},
    error::Result,
    runner::tunnel::Tunnel,
    select::TRY_VIRTUAL,
    tools::{
        devicectl,
        simctl::{self, Runtime, Simulator},
        xcode::Xcode,
    },
};

pub(crate) const SIMULATOR_RUNNER: &str = "simulator runner";
const ATTACHED: &str = "attached WebDriverAgent";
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
    let iphone = simulators.map(|all| all.into_iter().find(Simulator::is_usable_iphone).map(|it| it.info));
    let mut ways = vec![check_simulator(settings, &xcode, runtime, iphone)];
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

/// Checks the way to one device of `pool`, named as for [`Pool::acquire`]. No other device makes up for a failure.
pub async fn doctor_for(settings: &Settings, pool: &Pool, selector: &str) -> Report {
    let (source, device) = match pool.named(selector.trim()).await {
        Ok(found) => found,
        Err(error) => return Report { checks: vec![Check::of("device", Err(error))] },
    };
    let host = &settings.host;
    let checks = match device.route {
        Route::InProcess => vec![check_device("device", &device)],
        Route::Attached => {
            let quiet: Progress = Arc::new(|_| {});
            vec![Check::of(ATTACHED, source.connect(&device, &quiet).await.map(|it| it.info().brief()))]
        }
        Route::Simulator => {
            let (xcode, runtime) = tokio::join!(Xcode::selected(host), simctl::newest_runtime(host));
            check_simulator(settings, &xcode, runtime, Ok(Some(device)))
        }
        Route::Usb | Route::Wifi => check_phone(settings, &Xcode::selected(host).await, &device).await,
    };
    Report { checks }
}

async fn check_attached(settings: &Settings) -> Option<Check> {
    let device = Attached::new(&settings.wda).list().await.ok()?.pop()?;
    Some(check_device(ATTACHED, &device))
}

fn check_device(name: &str, device: &DeviceInfo) -> Check {
    let line = device.brief();
    match &device.blocker {
        Some(blocker) => Check::fail(name, format!("{line}: {}", blocker.reason), &blocker.remedy),
        None => Check::pass(name, line),
    }
}

fn check_simulator(
    settings: &Settings,
    xcode: &Result<Xcode>,
    runtime: Result<Runtime>,
    simulator: Result<Option<DeviceInfo>>,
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
        checks.push(match simulator {
            Ok(Some(simulator)) => check_device("simulator", &simulator),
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
    let mut needs_xcodebuild = true;
    if phone.route == Route::Usb {
        let go_ios = check_go_ios(settings, xcode, phone).await;
        needs_xcodebuild = go_ios.status != CheckStatus::Pass;
        checks.push(go_ios);
    } else if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
        let detail =
            "this is not run from a terminal, so macOS 15 or later may deny it the phone, without asking";
        checks.push(Check::warn("local network", detail, LOCAL_NETWORK));
    }
    if phone.blocker.is_none() && !phone.is_before_ios_17() && !phone.os_version.is_empty() {
        let mut connection = check_connection(settings, phone).await;
        if connection.status == CheckStatus::Fail && !needs_xcodebuild {
            connection.status = CheckStatus::Warn;
        }
        checks.push(connection);
    }
    checks.push(
        check_signing(settings, xcode, phone).unwrap_or_else(|error| Check::of(PHONE_RUNNER, Err(error))),
    );
    checks
}

async fn check_go_ios(settings: &Settings, xcode: &Result<Xcode>, phone: &DeviceInfo) -> Check {
    let name = "go-ios";
    let has_fallback = xcode.is_ok() && settings.wda.runner_app_path.is_none();
    match Tunnel::of(settings, phone).await {
        Ok(Tunnel::NotNeeded) => Check::pass(name, "needs no tunnel before iOS 17"),
        Ok(Tunnel::Running) => Check::pass(name, "its tunnel is running"),
        Ok(Tunnel::StartedOnDemand) => Check::pass(name, "a tunnel starts when the phone is opened"),
        Err(error) if has_fallback => {
            Check::warn(name, format!("{error}, so the slower xcodebuild starts the runner"), error.remedy())
        }
        Err(error) => Check::of(name, Err(error)),
    }
}

/// Listing a phone needs no connection to it, so this asks it something.
async fn check_connection(settings: &Settings, phone: &DeviceInfo) -> Check {
    let name = "Xcode's connection";
    match devicectl::is_locked(&settings.host, &phone.id).await {
        Ok(false) => Check::pass(name, "the phone answers"),
        Ok(true) => Check::warn(name, "the phone answers, and is locked", UNLOCK),
        Err(error) if error.kind() == ErrorKind::Timeout => {
            Check::fail(name, format!("it has stalled: {error}"), VPN)
        }
        Err(error) => Check::of(name, Err(error)),
    }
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
