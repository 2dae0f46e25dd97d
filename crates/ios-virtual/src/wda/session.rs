//! The runner's status, and its session.

use serde_json::{Map, Value, json};

use super::apps::start;
use super::attributes::uuid;
use super::call::{Call, number};
use super::reply::{Code, DONE, Failure, Reply};
use super::runner::Bound;

pub(super) const DEVICE_NAME: &str = "Virtual iPhone";
const IOS_VERSION: &str = "26.0";

pub(super) async fn status(_: Call) -> Reply {
    Ok(json!({
        "ready": true,
        "state": "success",
        "message": "WebDriverAgent is ready to accept commands",
        "device": "iphone",
        "virtual": true,
        "name": DEVICE_NAME,
        "os": { "name": "iOS", "version": IOS_VERSION, "sdkVersion": IOS_VERSION, "testmanagerdVersion": 65535 },
        "ios": { "ip": "127.0.0.1", "simulatorVersion": IOS_VERSION },
        "build": {
            "version": "16.12.7",
            "time": "Jan  9 2026 09:41:00",
            "productBundleIdentifier": "com.facebook.WebDriverAgentRunner",
        },
    }))
}

pub(super) async fn health(_: Call) -> Reply {
    Ok("<!DOCTYPE html><html><title>Health Check</title><body><p>I-AM-ALIVE</p></body></html>".into())
}

pub(super) async fn shutdown(call: Call) -> Reply {
    call.phone.inject(crate::Fault::KillRunner);
    Ok("Shutting down".into())
}

pub(super) async fn create(call: Call) -> Reply {
    let runner = &call.phone.0.runner;
    call.phone.change(|device| runner.end_session(device));
    let capabilities = capabilities(&call.body["capabilities"])?;
    for key in ["waitForIdleTimeout", "maxTypingFrequency", "accessibilityDeadline"] {
        capabilities.get(key).inspect(|value| call.state().settings.update(key, value));
    }
    let is_on = |key| number(&capabilities[key]).is_none_or(|flag| flag != 0.0);
    if let Some(bundle) = capabilities["bundleId"].as_str() {
        let app = call.phone.look(|device| device.find(bundle));
        if let Some(app) = app.filter(|_| is_on("forceAppLaunch")) {
            call.phone.change(|device| device.terminate(app));
        }
        start(&call, bundle, &capabilities)
            .await
            .map_err(|failure| failure.coded(Code::SessionNotCreated))?;
        call.state().bound = app.map(|app| Bound { app, ends_with_session: is_on("shouldTerminateApp") });
    }
    if let Some(url) = capabilities["initialUrl"].as_str() {
        let opened = call.phone.change(|device| device.open_url(url));
        opened.map_err(|error| error.opening(url).coded(Code::SessionNotCreated))?;
    }
    let serial = call.phone.look(|device| device.next_serial());
    runner.link.send_modify(|link| link.session = Some(uuid(serial)));
    describe(call).await
}

/// `alwaysMatch` with the first of `firstMatch`, less any `appium:` prefixes.
fn capabilities(given: &Value) -> Result<Value, Failure> {
    if !given.is_object() {
        return Err(Code::SessionNotCreated.because("'capabilities' is mandatory to create a new session"));
    }
    let entries =
        [&given["alwaysMatch"], &given["firstMatch"][0]].into_iter().filter_map(Value::as_object).flatten();
    let plain = entries.map(|(key, value)| (key.trim_start_matches("appium:").to_owned(), value.clone()));
    Ok(plain.collect::<Map<_, _>>().into())
}

pub(super) async fn describe(call: Call) -> Reply {
    let capabilities = json!({ "device": "iphone", "sdkVersion": IOS_VERSION });
    Ok(json!({ "sessionId": call.phone.0.runner.session(), "capabilities": capabilities }))
}

pub(super) async fn delete(call: Call) -> Reply {
    call.phone.change(|device| call.phone.0.runner.end_session(device));
    DONE
}
