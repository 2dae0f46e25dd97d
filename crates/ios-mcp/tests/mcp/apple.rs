//! The binary on a make-believe Mac: building a runner, driving it, and clearing up after a kill.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ios_stand_ins::{APP, Link, Mac, Phone, Simulator, TEAM, World, write_app};
use serde_json::{Value, json};

use crate::{SETTINGS, assert_has, stateless_meta, text};

const BINARY: &str = env!("CARGO_BIN_EXE_ios-mcp");
const CHILDREN: [&str; 3] = ["test-without-building", "runwda", "tunnel start"];

struct Server(Child);

impl Server {
    fn call(&mut self, tool: &str, arguments: Value) -> String {
        let params = json!({"name": tool, "arguments": arguments, "_meta": stateless_meta(&json!({}))});
        let request = json!({"jsonrpc": "2.0", "id": tool, "method": "tools/call", "params": params});
        writeln!(self.0.stdin.as_ref().unwrap(), "{request}").unwrap();
        let lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        let mut messages = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let reply = messages.find(|message| message["id"] == tool).unwrap();
        assert_ne!(reply["result"]["isError"], true, "{reply}");
        text(&reply).to_owned()
    }
}

/// SIGKILL.
impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn children(mac: &Mac) -> usize {
    mac.survivors().iter().filter(|process| CHILDREN.iter().any(|child| process.contains(child))).count()
}

fn tap_then_kill(world: World, platform: &str, expected_children: usize) {
    let mac = Mac::new(world);
    let command = || {
        let mut command = mac.command(BINARY);
        command.env("IOS_MCP_WDA__ALLOW_WIFI", "true");
        command
    };
    let prepared = command().args(["prepare-wda", platform]).output().unwrap();
    assert!(prepared.status.success(), "{prepared:?}");

    let mut server = Server(command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let opened = server.call("ios_open_session", json!({"device": "Mine", "app": SETTINGS}));
    assert!(!opened.contains("Display & Text Size"), "{opened}");
    assert_has(server.call("ios_tap", json!({"target": "Accessibility"})), "Display & Text Size");
    assert_eq!(children(&mac), expected_children);

    drop(server);
    sleep(Duration::from_secs(1));
    assert_eq!(children(&mac), 0, "{:?}", mac.survivors());
    // A watchdog leaves last, once it has told the simulator to end the runner.
    let deadline = Instant::now() + Duration::from_secs(120);
    while !mac.survivors().is_empty() {
        assert!(Instant::now() < deadline, "{:?}", mac.survivors());
        sleep(Duration::from_millis(50));
    }
}

fn with_phone(link: Link) -> World {
    World { phones: vec![Phone::ready("PHONE-1", "Mine", link)], ..World::default() }
}

#[test]
fn a_simulator_is_tapped_and_sigkill_leaves_no_child() {
    let simulators = vec![Simulator::iphone("SIM-1", "Mine", false)];
    tap_then_kill(World { simulators, ..World::default() }, "simulator", 1);
}

#[test]
fn a_cabled_phone_is_tapped_and_sigkill_leaves_no_child() {
    tap_then_kill(with_phone(Link::Usb), "device", 2);
}

#[test]
fn a_wireless_phone_is_tapped_and_sigkill_leaves_no_child() {
    tap_then_kill(with_phone(Link::Wifi), "device", 1);
}

/// What the command printed, on both streams.
#[track_caller]
fn run(mac: &Mac, line: &str, exit: i32) -> String {
    let output = mac.command(BINARY).args(line.split(' ')).output().unwrap();
    assert_eq!(output.status.code(), Some(exit), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn prepare_wda_signs_as_its_flags_and_dotenv_say_and_gives_the_remedy_when_it_cannot() {
    let mac = Mac::new(with_phone(Link::Usb));
    assert_has(run(&mac, "prepare-wda --team ZZ99YY88XX", 2), "prepare-wda device");
    fs::write(mac.home().join(".env"), "TEAM_ID=ZZ99YY88XX\nWDA_BUNDLE_ID=com.example.Runner\n").unwrap();
    assert_has(run(&mac, "prepare-wda device", 1), "Xcode > Settings > Accounts");

    let by_flag = format!("prepare-wda device --team {TEAM}");
    assert_has(run(&mac, &by_flag, 0), &format!("Signed by team {TEAM}"));
    assert_has(run(&mac, &by_flag, 0), "was already built");
    assert_eq!(mac.calls(&format!("{TEAM} PRODUCT_BUNDLE_IDENTIFIER=com.example.Runner")).len(), 1);
}

#[test]
fn reset_lists_an_abandoned_runner_and_stops_it_only_when_told_to() {
    let mac =
        Mac::new(World { simulators: vec![Simulator::iphone("SIM-1", "Mine", true)], ..World::default() });
    run(&mac, "prepare-wda", 0);
    let mut server =
        Server(mac.command(BINARY).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    server.call("ios_open_session", json!({}));
    let runner = mac.calls("test-without-building").remove(0);
    assert_has(run(&mac, "reset --yes", 0), &format!("left {}, in use", runner.pid));

    // The watchdog, which would otherwise end the runner with its owner.
    assert!(
        Command::new("sh").args(["-c", &format!("kill -KILL {}", runner.group)]).status().unwrap().success()
    );
    drop(server);
    assert!(!run(&mac, "reset --yes --device SIM-2", 0).contains("SIM-1"));
    let listed: Value = serde_json::from_str(&run(&mac, "reset --json", 0)).unwrap();
    let stopped = run(&mac, "reset --yes --device sim-1", 0);
    assert_eq!(listed["processes"][0]["verdict"], "abandoned");
    assert_has(stopped, &format!("stopped {}: the runner of SIM-1", runner.pid));
    assert_eq!(children(&mac), 0);
}

#[test]
fn each_tool_of_a_developers_day_reaches_the_simulator() {
    let mac =
        Mac::new(World { simulators: vec![Simulator::iphone("SIM-1", "Mine", true)], ..World::default() });
    run(&mac, "prepare-wda", 0);
    let mut command = mac.command(BINARY);
    command.env("IOS_MCP_TOOLSETS", "all").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = Server(command.spawn().unwrap());
    server.call("ios_open_session", json!({}));
    let [app, photo, video] = ["New.app", "photo.png", "run.mp4"].map(|name| mac.home().join(name));
    write_app(&app, "com.example.New", "iPhoneSimulator");
    fs::write(&photo, "").unwrap();

    for (tool, arguments, simctl) in [
        ("install_app", json!({"path": app}), "install SIM-1"),
        ("uninstall_app", json!({"bundle_id": "com.example.New"}), "uninstall SIM-1 com.example.New"),
        ("reset_app", json!({"bundle_id": APP}), "uninstall SIM-1 com.example.Shop"),
        ("reset_keychain", json!({}), "keychain SIM-1 reset"),
        ("set_permission", json!({"bundle_id": APP, "service": "photos", "grant": false}), "revoke photos"),
        ("set_device_state", json!({"clean_status_bar": true}), "status_bar SIM-1 override"),
        ("set_text_size", json!({"size": "large"}), "content_size large"),
        ("push", json!({"bundle_id": APP, "payload": {"aps": {"alert": "Hi"}}}), "push SIM-1"),
        ("add_media", json!({"path": photo}), "addmedia SIM-1"),
        ("face_id", json!({"matches": false}), "pearl.nomatch"),
        ("clipboard", json!({"action": "set", "text": "a note"}), "pbcopy SIM-1"),
        ("start_video", json!({"path": video}), "recordVideo"),
    ] {
        server.call(&format!("ios_{tool}"), arguments);
        assert_eq!(mac.calls(simctl).len(), 1, "{tool}");
    }
    assert_has(server.call("ios_clipboard", json!({})), "> a note");
    assert_has(server.call("ios_stop_video", json!({})), "run.mp4");
    assert!(video.exists());
}

#[test]
fn doctor_judges_a_named_phone_and_warns_a_service_of_the_local_network() {
    let mac = Mac::new(with_phone(Link::Wifi));
    assert_has(run(&mac, "doctor --device virtual", 0), "ok");
    assert_has(run(&mac, "doctor --device mine", 1), "Privacy & Security > Local Network");
}
