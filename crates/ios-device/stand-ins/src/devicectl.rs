//! `xcrun devicectl`.

use std::fs;

use serde_json::{Value, json};

use crate::{
    Link, Phone,
    bundles::{bundle_id, installed},
    tool::{edit, fail, refuse, world},
};

pub(crate) fn run(words: &[&str]) {
    let Some(split) = words.iter().position(|word| *word == "--quiet") else { refuse(words) };
    let (command, ["--quiet", "--json-output", file, operands @ ..]) = words.split_at(split) else {
        refuse(words)
    };
    let result = match (command, operands) {
        (["list", "devices"], []) => json!({"devices": devices()}),
        (["device", "info", "lockState", "--device", udid], []) => {
            json!({"passcodeRequired": reach(udid).locked})
        }
        (["device", "info", "apps", "--device", udid, "--include-all-apps"], []) => {
            reach(udid);
            let entry = |(id, _, name)| json!({"bundleIdentifier": id, "name": name, "version": "1.0"});
            json!({"apps": installed().into_iter().map(entry).collect::<Vec<_>>()})
        }
        (["device", "install", "app", "--device", udid], [app]) => {
            reach(udid);
            let id = bundle_id(app).unwrap_or_else(|| refuse(words));
            edit(|world| world.apps.push(id));
            json!({})
        }
        (["device", "uninstall", "app", "--device", udid], [id]) => {
            reach(udid);
            edit(|world| world.apps.retain(|app| app != id));
            json!({})
        }
        _ => refuse(words),
    };
    fs::write(file, json!({"info": {"outcome": "success"}, "result": result}).to_string()).unwrap();
}

fn reach(udid: &str) -> Phone {
    let phone = world().phone(udid).filter(|phone| transport(phone).is_some()).cloned();
    phone.unwrap_or_else(|| fail(1, "ERROR: The specified device was not found."))
}

fn transport(phone: &Phone) -> Option<&'static str> {
    match phone.link {
        Link::Usb if phone.is_modern() => Some("wired"),
        Link::Wifi if phone.is_modern() => Some("localNetwork"),
        _ => None,
    }
}

fn devices() -> Vec<Value> {
    let world = world();
    let new_shape = world.xcode.as_str() >= "27";
    let mut devices: Vec<_> =
        world.phones.iter().map(|phone| entry(phone, "iOS", "physical", new_shape)).collect();
    devices.push(entry(&Phone::ready("WATCH", "Watch", Link::Wifi), "watchOS", "physical", new_shape));
    if new_shape {
        let simulators = world.simulators.iter().map(|it| Phone::ready(&it.udid, &it.name, Link::Usb));
        devices.extend(simulators.map(|simulator| entry(&simulator, "iOS", "simulated", true)));
    }
    devices
}

fn entry(phone: &Phone, platform: &str, reality: &str, new_shape: bool) -> Value {
    let hardware = json!({"udid": phone.udid, "platform": platform, "reality": reality});
    let pairing = if phone.paired { "paired" } else { "unpaired" };
    let mode = if phone.developer_mode { "enabled" } else { "disabled" };
    let (transport, name, version) = (transport(phone), &phone.name, &phone.os_version);
    let state = if transport.is_some() { "disconnected" } else { "unavailable" };
    if new_shape {
        return json!({"identifier": "NOT-THE-UDID", "properties": {
            "hardware": hardware,
            "state": {"name": name, "developerModeStatus": {mode: {}}},
            "software": {"osVersionNumber": {"stringValue": version}},
            "connection": {"pairingState": pairing, "transportType": transport, "state": state},
        }});
    }
    json!({
        "identifier": "NOT-THE-UDID",
        "hardwareProperties": hardware,
        "deviceProperties": {"name": name, "developerModeStatus": mode, "osVersionNumber": version},
        "connectionProperties": {"pairingState": pairing, "transportType": transport, "tunnelState": state},
    })
}
