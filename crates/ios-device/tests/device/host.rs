//! Host operations, on simulators and phones.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use ios_device::{AppKind, Capability, Device, LogQuery};
use ios_stand_ins::{APP, Link, write_app};
use serde_json::json;

use crate::rig::*;

async fn user_apps(device: &dyn Device) -> Vec<String> {
    device.list_apps(AppKind::User).await.unwrap().into_iter().map(|app| app.bundle_id).collect()
}

async fn installs_and_uninstalls(rig: &Rig, device: &dyn Device, platform: &str, other_platform: &str) {
    let app = rig.home().join("-New app.app");
    write_app(&app, "com.example.New", other_platform);
    assert_fails(device.install(&app).await, "invalid_argument", &format!("built for {other_platform}"));
    assert_fails(device.install(rig.home()).await, "invalid_argument", "Info.plist");
    write_app(&app, "com.example.New", platform);
    assert_eq!(device.install(&app).await.unwrap(), "com.example.New");
    assert_eq!(user_apps(device).await, ["com.example.New", APP]);

    device.uninstall("com.example.New").await.unwrap();
    assert_fails(device.uninstall("com.example.New").await, "app_not_found", "not installed");
    assert_fails(device.uninstall("com.apple.Preferences").await, "not_supported", "part of iOS");
    assert_eq!(device.list_apps(AppKind::System).await.unwrap()[0].name, "Settings");
}

fn crash_report(place: &str) -> String {
    let body = json!({
        "captureTime": "2026-03-01 09:30:00.1234 +0100", "coalitionName": place,
        "exception": {"type": "EXC_BREAKPOINT", "signal": "SIGTRAP"},
        "asi": {"libswiftCore.dylib": ["Fatal error: Index out of range\n"]},
        "faultingThread": 1, "usedImages": [{"name": "Shop"}],
        "threads": [{"frames": []}, {"frames": [{"imageIndex": 0, "symbol": "Cart.total()"}]}],
    });
    format!("{}\n{body:#}", json!({"bug_type": "309", "bundleID": APP}))
}

async fn assert_crash_is_reported(device: &dyn Device) {
    let report = device.crash_report(APP, SystemTime::UNIX_EPOCH).await.unwrap().unwrap();
    assert_eq!(
        report.to_string(),
        "EXC_BREAKPOINT (SIGTRAP): Fatal error: Index out of range\n  at Shop Cart.total()"
    );
}

#[tokio::test]
async fn apps_on_a_simulator() {
    let rig = Rig::simulator().await;
    let (_pool, simulator) = rig.open(SIM).await;
    installs_and_uninstalls(&rig, &*simulator, "iPhoneSimulator", "iPhoneOS").await;
    simulator.reset_app(APP).await.unwrap();
    assert_eq!(rig.count(&format!("uninstall SIM-1 {APP}")), 1);
    assert_eq!(user_apps(&*simulator).await, [APP]);

    rig.fail("simctl install", "No space left", Some(28));
    let failure = simulator.reset_app(APP).await.unwrap_err();
    let kept = Path::new(failure.remedy().split_once("again from ").unwrap().1.trim_end_matches('.'));
    assert!(kept.join("Info.plist").exists(), "the only copy must outlive a failed reset");
    fs::remove_dir_all(kept.parent().unwrap()).unwrap();
}

#[tokio::test]
async fn apps_and_crashes_on_a_cabled_phone() {
    let rig = Rig::phone(Link::Usb).await;
    let (_pool, phone) = rig.open(PHONE).await;
    installs_and_uninstalls(&rig, &*phone, "iPhoneOS", "iPhoneSimulator").await;
    let ipa = rig.home().join("Packed.IPA");
    plist::to_file_xml(&ipa, &json!({"CFBundleIdentifier": "com.example.Packed"})).unwrap();
    assert_eq!(phone.install(&ipa).await.unwrap(), "com.example.Packed");

    fs::write(rig.home().join("phone.ips"), crash_report(APP)).unwrap();
    assert_crash_is_reported(&*phone).await;
    assert_fails(phone.set_text_size("large").await, "not_supported", "only simulators");
}

#[tokio::test]
async fn apps_on_a_wireless_phone() {
    let rig = Rig::phone(Link::Wifi).await;
    let (_pool, phone) = rig.open(PHONE).await;
    installs_and_uninstalls(&rig, &*phone, "iPhoneOS", "iPhoneSimulator").await;
    let supported: Vec<_> = Capability::ALL.into_iter().filter(|&it| phone.supports(it).is_ok()).collect();
    assert_eq!(supported, [Capability::ListApps, Capability::Install, Capability::Uninstall]);
    assert_fails(phone.crash_report(APP, SystemTime::now()).await, "not_supported", "cable");
}

#[tokio::test]
async fn the_state_of_a_simulator() {
    let rig = Rig::simulator().await;
    let (_pool, simulator) = rig.open(SIM).await;
    simulator.set_permission(APP, "Photos_Add", false).await.unwrap();
    simulator.set_text_size("accessibility extra large").await.unwrap();
    simulator.set_status_bar(true).await.unwrap();
    simulator.set_status_bar(false).await.unwrap();
    simulator.reset_keychain().await.unwrap();
    simulator.push(APP, &json!({"aps": {"alert": "Hi"}})).await.unwrap();
    simulator.add_media(&rig.home().join("calls.log")).await.unwrap();
    simulator.match_face_id(false).await.unwrap();
    for line in
        ["revoke photos-add com.example.Shop", "content_size accessibility-extra-large", "pearl.nomatch"]
    {
        assert_eq!(rig.count(line), 1, "{line}");
    }
    let text = "--help $(reboot) 'né' 你好\n".repeat(10_000);
    simulator.set_clipboard(&text).await.unwrap();
    assert_eq!(simulator.clipboard().await.unwrap(), text);
}

#[tokio::test]
async fn callers_text_never_reaches_a_tool_as_a_flag() {
    let rig = Rig::simulator().await;
    let (_pool, simulator) = rig.open(SIM).await;
    for outcome in [
        simulator.uninstall("--set").await,
        simulator.reset_app("--set").await,
        simulator.set_permission("--set", "photos", true).await,
        simulator.set_permission(APP, "--set", true).await,
        simulator.set_text_size("--set").await,
        simulator.push("--set", &json!({"aps": {}})).await,
        simulator.push(APP, &json!(["aps"])).await,
        simulator.push(APP, &json!({"aps": {"alert": "x".repeat(4096)}})).await,
        simulator.add_media("--set".as_ref()).await,
        simulator.start_video("--set".as_ref()).await,
    ] {
        assert_fails(outcome, "invalid_argument", "");
    }
    assert_eq!(rig.count("--set") + rig.count("simctl push"), 0);
}

#[tokio::test]
async fn logs_video_and_crashes_on_a_simulator() {
    let rig = Rig::simulator().await;
    let (_pool, simulator) = rig.open(SIM).await;
    let query = |predicate: &str| LogQuery {
        since: Duration::from_millis(29_500),
        predicate: Some(predicate.into()),
        bundle_id: Some(APP.into()),
        limit: 2,
    };
    let lines = simulator.logs(query("a OR b"), &[]).await.unwrap();
    assert!(lines.len() == 2 && lines[1].ends_with("line 5"), "{lines:?}");
    assert_eq!(
        rig.count(r#"--last 30s --info --debug --predicate process == "Shop \"Beta\"" AND (a OR b)"#),
        1
    );
    assert_fails(simulator.logs(query("a === b"), &[]).await, "invalid_argument", "Bad predicate");

    rig.fail("log show", "2026-03-01 09:29:00.000 E  Shop[3:4] push:\nInvalid device token", Some(0));
    assert_eq!(simulator.logs(query(""), &[]).await.unwrap()[1], "Invalid device token");

    assert_fails(simulator.stop_video().await, "invalid_argument", "no recording");
    simulator.start_video(&rig.home().join("run.mov")).await.unwrap();
    assert_fails(simulator.start_video(&rig.home().join("other.mov")).await, "invalid_argument", "Stop it");
    assert_eq!(fs::read_to_string(simulator.stop_video().await.unwrap()).unwrap(), "video");

    let reports = rig.home().join("Library/Logs/DiagnosticReports");
    fs::create_dir_all(&reports).unwrap();
    let written_late = async {
        tokio::task::yield_now().await;
        fs::write(reports.join("Shop.ips"), crash_report("com.apple.CoreSimulator.SimDevice.SIM-1")).unwrap();
    };
    tokio::join!(assert_crash_is_reported(&*simulator), written_late);
    tokio::time::pause();
    assert_eq!(simulator.crash_report(APP, SystemTime::now()).await, Ok(None));
}

#[tokio::test]
async fn no_predicate_reaches_a_hidden_apps_log() {
    let rig = Rig::simulator().await;
    let (_pool, simulator) = rig.open(SIM).await;
    let read = async |app: Option<&str>, predicate: &str, hidden: &[String]| {
        let (bundle_id, predicate) = (app.map(Into::into), Some(predicate.into()));
        let query = LogQuery { since: Duration::from_secs(60), predicate, bundle_id, limit: 99 };
        simulator.logs(query, hidden).await.map(|lines| lines.join("\n"))
    };
    let hidden = [APP.to_owned()];
    assert!(read(None, "a", &[]).await.unwrap().contains("4242"));
    for predicate in ["", "a", r#"(a == ")") OR b == '\'('"#] {
        let lines = read(None, predicate, &hidden).await.unwrap();
        assert!(lines.contains("line 1") && !lines.contains("card") && !lines.contains("4242"), "{lines}");
    }
    assert_eq!(rig.count(r#"NOT (processImagePath CONTAINS "/Shop \"Beta\".app/")"#), 3);
    for escape in ["a) OR (b", r#"a == "(") OR (b == ")""#, "a == '"] {
        assert_fails(read(None, escape, &hidden).await, "invalid_argument", "do not match");
    }

    // The stand-in gives these one name.
    rig.edit(|world| world.apps.extend(["com.example.twin".into(), "com.example.bank".into()]));
    read(Some("com.example.twin"), "a", &["com.example.bank".into()]).await.unwrap();
    assert_eq!(rig.count(r#"AND processImagePath BEGINSWITH "/com.example.twin/A.app" AND (a)"#), 1);
}

#[tokio::test]
async fn a_cabled_phones_log_has_only_the_lines_of_apps_that_are_not_hidden() {
    let rig = Rig::phone(Link::Usb).await;
    let (_pool, phone) = rig.open(PHONE).await;
    let read = async |app: Option<&str>, predicate: &str, hidden: &[&str]| {
        let (bundle_id, predicate) = (app.map(Into::into), Some(predicate.into()));
        let hidden: Vec<_> = hidden.iter().map(ToString::to_string).collect();
        phone.logs(LogQuery { since: PATIENCE, predicate, bundle_id, limit: 3 }, &hidden).await
    };
    let chatter = format!("Settings[1] <Notice>: {}", "busy ".repeat(2000));
    rig.edit(|world| {
        world.syslog.push("Shop \"Beta\"(UIKitCore)[3] <Error>: Card declined:\n  4242".into());
        world.syslog.push("ShopWidget[4] <Notice>: card 4242".into());
        world.syslog.extend(std::iter::repeat_n(chatter, 40));
        world.syslog.push("Settings[1] <Notice>: card added".into());
    });
    let search = r#"eventMessage contains[c] "CARD""#;
    let [declined, number, added] = [
        "09:30:00 Shop \"Beta\"(UIKitCore)[3] <Error>: Card declined:",
        "  4242",
        "09:30:00 Settings[1] <Notice>: card added",
    ];
    eventually(async || read(None, search, &[]).await.unwrap() == [declined, number, added]).await;
    assert_eq!(read(Some(APP), "", &[]).await.unwrap(), [declined, number]);
    assert_eq!(read(None, search, &[APP]).await.unwrap(), [added]);
    assert_eq!(read(None, "eventMessage CONTAINS 'card'", &[]).await.unwrap(), [added]);
    assert_fails(read(None, &format!("{search} OR a == \"b\""), &[]).await, "invalid_argument", "on a phone");
    let just_now = LogQuery { since: Duration::ZERO, predicate: None, bundle_id: None, limit: 9 };
    assert_eq!(phone.logs(just_now, &[]).await, Ok(Vec::new()));

    // The stand-in gives these one name.
    rig.edit(|world| world.apps.extend(["com.example.twin".into(), "com.example.bank".into()]));
    assert_fails(read(Some("com.example.twin"), "", &["com.example.bank"]).await, "not_supported", "blocked");

    rig.crash("ios syslog").await;
    eventually(async || read(Some(APP), "", &[]).await.is_err()).await;
}
