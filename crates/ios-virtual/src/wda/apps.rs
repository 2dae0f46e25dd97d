//! Launching, ending and listing apps.

use std::time::Duration;

use serde_json::{Value, json};

use super::call::{Call, number, spend};
use super::reply::{Code, DONE, Reply};
use crate::Launch;
use crate::apps::SPRINGBOARD;
use crate::scene::{DOCK_SERVICE, SPRINGBOARD_PID, Scene};

pub(super) async fn start(call: &Call, bundle: &str, options: &Value) -> Reply {
    let launch = Launch {
        arguments: serde_json::from_value(options["arguments"].clone()).unwrap_or_default(),
        environment: serde_json::from_value(options["environment"].clone()).unwrap_or_default(),
    };
    let cold =
        call.phone.look(|device| device.find(bundle).is_some_and(|app| device.apps[app].process.is_none()));
    spend(if cold { call.costs().launch } else { call.costs().event }).await;
    let launched = call.phone.change(|device| {
        device.faults.snapshots_stalled_until = Duration::ZERO;
        device.launch(bundle, launch)
    });
    launched.map_err(|error| error.opening(bundle))?;
    if number(&options["shouldWaitForQuiescence"]) != Some(0.0) {
        call.idle().await;
    }
    DONE
}

pub(super) async fn launch(call: Call) -> Reply {
    start(&call, call.text("bundleId")?, &call.body).await
}

pub(super) async fn home_screen(call: Call) -> Reply {
    start(&call, SPRINGBOARD, &Value::Null).await
}

pub(super) async fn terminate(call: Call) -> Reply {
    let bundle = call.text("bundleId")?;
    let app = call.phone.look(|device| device.find(bundle));
    // Ending the bound app on purpose unbinds it, so that later calls do not take it for a crash.
    call.state().bound.take_if(|bound| Some(bound.app) == app);
    Ok(app.is_some_and(|app| call.phone.change(|device| device.terminate(app))).into())
}

pub(super) async fn app_state(call: Call) -> Reply {
    let bundle = call.text("bundleId")?;
    let state = call.phone.look(|device| match device.find(bundle) {
        _ if device.foreground() == bundle || bundle == SPRINGBOARD => 4,
        Some(app) if device.apps[app].process.is_some() => 2,
        _ => 1,
    });
    Ok(state.into())
}

/// SpringBoard is active beside the app while it shows a banner or an alert, even one that the tree omits.
pub(super) async fn list_apps(call: Call) -> Reply {
    Ok(call.phone.look(|device| {
        let app = device.process().map(|process| (process.pid, device.foreground()));
        let shows_system = app.is_none() || !device.system_alerts.is_empty() || device.banner.is_some();
        let left = device.lingering();
        let others = [
            shows_system.then_some((SPRINGBOARD_PID, SPRINGBOARD)),
            left.as_ref().map(|scene| (scene.pid, scene.bundle.as_str())),
            device.shows_dock_service().then_some((SPRINGBOARD_PID + 1, DOCK_SERVICE)),
        ];
        app.into_iter()
            .chain(others.into_iter().flatten())
            .map(|(pid, bundle)| json!({ "pid": pid, "bundleId": bundle }))
            .collect()
    }))
}

pub(super) async fn active_app(call: Call) -> Reply {
    let named = call.named_app();
    let scene = call.phone.look(|device| Scene::as_read(device, &named));
    let Launch { arguments, environment } = call.phone.last_launch(&scene.bundle).unwrap_or_default();
    let process = json!({ "args": arguments, "env": environment });
    Ok(json!({ "pid": scene.pid, "bundleId": scene.bundle, "name": "", "processArguments": process }))
}

pub(super) async fn open_url(call: Call) -> Reply {
    let url = call.text("url")?;
    spend(call.costs().event).await;
    call.phone
        .change(|device| device.open_url(url))
        .map_err(|error| error.opening(url).coded(Code::Unknown))?;
    DONE
}
