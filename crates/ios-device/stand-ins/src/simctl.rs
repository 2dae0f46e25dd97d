//! `xcrun simctl`.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tokio::signal::unix::{SignalKind, signal};

use crate::{
    Simulator,
    bundles::{bundle_id, installed, write_app},
    tool::{block_on, edit, fail, home, input, print, refuse, world},
};

const RUNTIME: &str = "com.apple.CoreSimulator.SimRuntime.iOS-26-1";
const DEVICE_TYPE: &str = "com.apple.CoreSimulator.SimDeviceType.";
const MODELS: [&str; 5] =
    ["iPhone 17 Pro", "iPhone 17", "iPhone 8", "iPhone SE (3rd generation)", "iPad Air"];
const STATUS_BAR: &str = "--time 9:41 --dataNetwork wifi --wifiMode active --wifiBars 3 --cellularMode active \
    --cellularBars 4 --batteryState charged --batteryLevel 100";

pub(crate) fn run(words: &[&str]) {
    match words {
        ["list", "devices", "--json"] => print(devices()),
        ["list", "runtimes", "--json"] => print(runtimes()),
        ["create", name, device_type, RUNTIME] => create(name, device_type),
        [verb, udid, rest @ ..] => match (world().simulator(udid), *verb, rest) {
            (None, ..) => fail(148, format!("Invalid device: {udid}")),
            (Some(_), "bootstatus", ["-b"]) => boot(udid),
            (Some(Simulator { booted: false, .. }), ..) => {
                fail(149, "Unable to lookup in current state: Shutdown")
            }
            (Some(_), ..) => on_booted(verb, rest),
        },
        _ => refuse(words),
    }
}

fn devices() -> Value {
    let entry = |simulator: &Simulator| {
        json!({
            "udid": simulator.udid, "name": simulator.name, "isAvailable": true,
            "state": if simulator.booted { "Booted" } else { "Shutdown" },
            "deviceTypeIdentifier": format!("{DEVICE_TYPE}{}", simulator.model),
        })
    };
    json!({"devices": {
        "com.apple.CoreSimulator.SimRuntime.watchOS-26-1": [
            {"udid": "WATCH", "name": "Apple Watch", "state": "Booted", "isAvailable": true}],
        "com.apple.CoreSimulator.SimRuntime.iOS-15-0": [
            {"udid": "RETIRED", "name": "iPhone 8", "state": "Shutdown", "isAvailable": false,
             "availabilityError": "runtime profile not found"}],
        "com.apple.CoreSimulator.SimRuntime.iOS-18-0": [],
        RUNTIME: world().simulators.iter().map(entry).collect::<Vec<_>>(),
    }})
}

fn runtimes() -> Value {
    let types = MODELS
        .map(|name| json!({"name": name, "identifier": DEVICE_TYPE.to_owned() + &name.replace(' ', "-")}));
    json!({"runtimes": [
        {"identifier": "com.apple.CoreSimulator.SimRuntime.tvOS-27-0", "version": "27.0", "isAvailable": true},
        {"identifier": RUNTIME, "version": "26.1", "isAvailable": world().has_runtime, "supportedDeviceTypes": types},
    ]})
}

fn create(name: &str, device_type: &str) {
    let Some(model) = device_type.strip_prefix(DEVICE_TYPE) else { fail(161, "Invalid device type") };
    let simulator = Simulator { model: model.into(), ..Simulator::iphone("CREATED", name, false) };
    edit(|world| world.simulators.push(simulator));
    print("CREATED\n");
}

fn boot(udid: &str) {
    if edit(|world| std::mem::replace(&mut world.simulator(udid).unwrap().booted, true)) {
        return print("Device already booted, nothing to do.\n");
    }
    print("\tWaiting on Data Migration\n\tWaiting on Data Migration\n\tWaiting on System App\n");
    print("Status=4294967295, isTerminal=YES, Elapsed=00:04.\n\tFinished\n");
}

fn on_booted(verb: &str, rest: &[&str]) {
    match (verb, rest) {
        ("listapps", []) => list_apps(),
        ("install", [app]) => install(app),
        ("uninstall", [id]) => edit(|world| world.apps.retain(|app| app != id)),
        ("get_app_container", [id, "app"]) => {
            let app = home().join("Containers/Shop.app");
            write_app(&app, id, "iPhoneSimulator");
            print(format!("{}\n", app.display()));
        }
        ("pbcopy", []) => {
            let text = input();
            edit(|world| world.clipboard = text);
        }
        ("pbpaste", []) => print(world().clipboard),
        ("push", [_, "-"]) if input().contains("\"aps\"") => {}
        ("addmedia", [file]) if Path::new(file).is_absolute() => {}
        ("status_bar", ["override", flags @ ..]) if flags.join(" ") == STATUS_BAR => {}
        ("io", ["recordVideo", "--codec", "h264", "--force", file]) => record(file),
        ("spawn", ["log", "show", "--style", "compact", "--last", _, flags @ ..]) => log(flags),
        ("spawn", ["notifyutil", "-s", _, "1"] | ["notifyutil", "-p", _])
        | ("terminate", [_])
        | ("keychain", ["reset"])
        | ("privacy", ["grant" | "revoke", _, _])
        | ("ui", ["content_size", _])
        | ("status_bar", ["clear"]) => {}
        _ => refuse(&[&[verb], rest].concat()),
    }
}

fn list_apps() {
    let entry = |(id, kind, name)| {
        format!(
            "{id:?} = {{ ApplicationType = {kind}; CFBundleName = {name:?}; CFBundleExecutable = {name:?}; Path = \"/{id}/A.app\"; }};\n"
        )
    };
    print(format!("{{\n{}}}\n", installed().into_iter().map(entry).collect::<String>()));
}

fn install(app: &str) {
    match bundle_id(app) {
        Some(id) => edit(|world| world.apps.push(id)),
        None => fail(2, "Simulator device failed to install the application."),
    }
}

/// Like the real recorder, it writes a playable file only when interrupted.
fn record(file: &str) {
    block_on(async {
        let mut interrupted = signal(SignalKind::interrupt()).unwrap();
        eprintln!("Recording started");
        interrupted.recv().await;
    });
    fs::write(file, "video").unwrap();
}

fn log(flags: &[&str]) {
    match flags.strip_prefix(&["--info", "--debug"]).unwrap_or(flags) {
        ["--predicate", predicate] if predicate.contains("===") => fail(64, "log: Bad predicate"),
        [] | ["--predicate", _] => {
            print("Timestamp               Ty Process[PID:TID]\n");
            print("2026-03-01 09:29:00.000 E  Shop \"Beta\"[3:4] card declined:\n  4242\n");
            print(
                (1..=5)
                    .map(|number| format!("2026-03-01 09:30:00.000 Df Shop[1:2] line {number}\n"))
                    .collect::<String>(),
            );
        }
        _ => refuse(flags),
    }
}
