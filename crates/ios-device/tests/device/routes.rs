//! From nothing built and nothing running to a tap that is seen to land, by each route.

use ios_device::{AppKind, Capability, CheckStatus, Repair, Route, Signing, Target, check_ports, quickstart};
use ios_stand_ins::{APP, Link, Phone, Simulator};

use crate::rig::*;

#[tokio::test]
async fn quickstart_takes_a_bare_xcode_to_a_tap_on_a_simulator() {
    let rig = Rig::new(Vec::new(), Vec::new());
    let (progress, lines) = recorder();
    let started = quickstart(&rig.settings, &|_| true, &progress).await.unwrap();
    assert_eq!(started.repaired, [Repair::CreateSimulator, Repair::BuildWda]);
    assert!(started.report.passed(), "{}", started.report);
    let device = started.device.unwrap();
    assert_eq!(device.to_string(), "iPhone 17 (simulator, iOS 26.1, shut down) CREATED");

    let pool = rig.pool();
    let lease = pool.acquire(Some(&device.id), &progress).await.unwrap();
    tap_general(&*lease).await;
    assert!(lease.transport().frames().await.unwrap().next().await.is_some());
    assert_eq!(check_ports(&*lease).await.status, CheckStatus::Pass);
    assert_eq!(rig.count("open -a Simulator"), 1);
    let shown = lines.lock().unwrap().join("\n");
    assert!(shown.contains("Compiled 50 files") && shown.matches("Data Migration").count() == 1, "{shown}");

    pool.shutdown().await;
    rig.all_gone().await;
    assert_eq!(rig.count("terminate CREATED com.facebook.WebDriverAgentRunner.xctrunner"), 1);
}

#[tokio::test]
async fn xcode_27_opens_device_hub_and_has_its_own_build() {
    let rig = Rig::simulator().await;
    rig.edit(|world| world.xcode = "27.0".into());
    assert_fails(rig.try_open(SIM).await, "toolchain_missing", "ios-mcp prepare-wda simulator");
    rig.prepare(Target::Simulator).await;
    let (_pool, lease) = rig.open(SIM).await;
    tap_general(&*lease).await;
    assert_eq!((rig.count("curl"), rig.count("open devices://device/open?id=SIM-1")), (1, 1));
}

#[tokio::test]
async fn a_cabled_phone_is_reached_through_a_tunnel_and_usbmuxd() {
    let rig = Rig::phone(Link::Usb).await;
    let (pool, lease) = rig.open("test's iphone").await;
    assert_eq!(lease.info().route, Route::Usb);
    tap_general(&*lease).await;
    assert!(lease.transport().frames().await.unwrap().next().await.is_some());
    assert!(lease.local_ports().await.is_empty());
    let [first, last] = rig.port_range();
    for port in (first..=last).flat_map(|port| [port, port + 1000]) {
        std::net::TcpListener::bind(("127.0.0.1", port)).expect("nothing listens for a cabled phone");
    }
    assert_eq!(check_ports(&*lease).await.status, CheckStatus::Pass);
    assert_eq!((rig.count("tunnel start"), rig.count("ios forward")), (1, 0));
    pool.shutdown().await;
    rig.all_gone().await;
}

#[tokio::test]
async fn the_runner_is_installed_only_when_the_phone_lacks_this_build() {
    let rig = Rig::phone(Link::Usb).await;
    for (deleted, installs) in [(false, 1), (false, 1), (true, 2)] {
        if deleted {
            rig.change_phone(|phone| phone.runner = None);
        }
        rig.open(PHONE).await.0.shutdown().await;
        assert_eq!(rig.count("ios install"), installs);
    }
}

#[tokio::test]
async fn a_runner_that_we_did_not_build_is_started_only_when_named() {
    let mut rig = Rig::new(Vec::new(), vec![Phone::ready(PHONE, "Phone", Link::Usb)]);
    rig.change_phone(|phone| phone.runner = Some(rig.settings.wda.bundle_id.clone()));
    assert_fails(rig.try_open(PHONE).await, "toolchain_missing", "prepare-wda device");
    assert_eq!(rig.count("runwda"), 0);

    rig.settings.wda.bundle_id = "com.example.Mine.xctrunner".into();
    rig.change_phone(|phone| phone.runner = Some(rig.settings.wda.bundle_id.clone()));
    rig.open(PHONE).await;
    assert_eq!(rig.count("ios install"), 0);
}

#[tokio::test]
async fn a_phone_before_ios_17_needs_no_tunnel() {
    let phone = Phone { os_version: "16.7".into(), ..Phone::ready(PHONE, "Old", Link::Usb) };
    let rig = Rig::new(Vec::new(), vec![phone]);
    rig.prepare(Target::Phone(Signing::default())).await;
    let (_pool, lease) = rig.open("Old").await;
    tap_general(&*lease).await;
    assert_eq!(rig.count("tunnel start"), 0);
}

#[tokio::test]
async fn the_users_own_tunnel_is_used_and_left_running() {
    let mut rig = Rig::phone(Link::Usb).await;
    rig.settings.goios.auto_start_tunnel = false;
    let mut agent = tokio::process::Command::from(rig.command("ios"));
    agent.args(["tunnel", "start", "--userspace", "--pair-record-path=.", &format!("--udid={PHONE}")]);
    agent.arg(format!("--tunnel-info-port={}", rig.tunnel_port())).stderr(std::process::Stdio::null());
    let mut agent = agent.kill_on_drop(true).spawn().unwrap();
    eventually(async || tokio::net::TcpStream::connect(("127.0.0.1", rig.tunnel_port())).await.is_ok()).await;
    rig.open(PHONE).await.0.shutdown().await;
    assert_eq!((rig.count("tunnel start"), rig.count("runwda")), (1, 1));
    assert!(agent.try_wait().unwrap().is_none());
}

#[tokio::test]
async fn xcodebuild_starts_a_cabled_phone_where_go_ios_is_known_not_to() {
    for (go_ios, ios, why) in [
        (None, "26.1", "is not installed"),
        (None, "16.7", "is not installed"),
        (Some("v1.2.1"), "16.7", "too old"),
        (Some("1.3.2"), "17.4", "only root"),
    ] {
        let mut rig = Rig::phone(Link::Usb).await;
        rig.change_phone(|phone| phone.os_version = ios.into());
        match go_ios {
            Some(version) => rig.edit(|world| world.go_ios = version.into()),
            None => rig.settings.goios.binary = rig.home().join("no-ios"),
        }
        let (progress, lines) = recorder();
        let phone = rig.pool().acquire(Some("Test’s iPhone"), &progress).await.unwrap();
        tap_general(&*phone).await;
        assert!(lines.lock().unwrap().concat().contains(why), "{lines:?}");
        assert_eq!(
            (rig.count("test-without-building"), rig.count("runwda") + rig.count("tunnel start")),
            (1, 0)
        );
        assert_eq!(phone.supports(Capability::Logs).is_ok(), go_ios.is_some());
        match phone.list_apps(AppKind::User).await {
            refused if (go_ios, ios) == (None, "16.7") => {
                assert_fails(refused, "not_supported", "install -g")
            }
            apps => assert_eq!(apps.unwrap()[0].bundle_id, APP),
        }
    }
}

#[tokio::test]
async fn xcodebuild_takes_over_when_go_ios_fails_and_keeps_the_phone() {
    let rig = Rig::phone(Link::Usb).await;
    rig.fail("runwda", "the device was not, or could not be, unlocked", Some(1));
    assert_fails(rig.try_open(PHONE).await, "device_locked", "Unlock");
    assert_eq!(rig.count("test-without-building"), 0);

    rig.fail("runwda", "failed requesting channel", Some(1));
    let (_pool, phone) = rig.open(PHONE).await;
    eventually(async || !rig.survivors().concat().contains("tunnel start")).await;
    rig.crash("test-without-building").await;
    phone.revive().await.unwrap();
    tap_general(&*phone).await;
    assert_eq!((rig.count("runwda"), rig.count("test-without-building")), (2, 2));
}

#[tokio::test]
async fn wifi_is_used_only_when_asked_for() {
    let mut rig = Rig::phone(Link::Wifi).await;
    let (_pool, lease) = rig.open(PHONE).await;
    assert_eq!(lease.info().route, Route::Wifi);
    tap_general(&*lease).await;
    assert_eq!(check_ports(&*lease).await.status, CheckStatus::Warn);

    rig.settings.wda.allow_wifi = false;
    assert_fails(rig.try_open(PHONE).await, "device_not_ready", "ALLOW_WIFI");
}

#[tokio::test]
async fn devices_opened_at_once_do_not_cross() {
    let simulators = vec![Simulator::iphone(SIM, "One", false), Simulator::iphone("SIM-2", "Two", false)];
    let rig = Rig::new(simulators, vec![Phone::ready(PHONE, "Three", Link::Usb)]);
    rig.prepare(Target::Simulator).await;
    rig.prepare(Target::Phone(Signing::default())).await;
    let (pool, progress) = (rig.pool(), quiet());
    let open = async |name| pool.acquire(Some(name), &progress).await.unwrap();
    let (one, two, three) = tokio::join!(open("One"), open("Two"), open("Three"));

    tap_general(&*two).await;
    assert!(!shows(&*one, ABOUT).await && !shows(&*three, ABOUT).await);
    tap_general(&*three).await;
    assert!(!shows(&*one, ABOUT).await);
    two.shutdown().await;
    tap_general(&*one).await;
    assert!(shows(&*three, ABOUT).await);
}

#[tokio::test]
async fn a_port_that_someone_else_holds_is_passed_over() {
    let rig = Rig::simulator().await;
    let [first, _] = rig.port_range();
    let _stranger = std::net::TcpListener::bind(("127.0.0.1", first)).unwrap();
    let (_pool, lease) = rig.open(SIM).await;
    assert!(!lease.local_ports().await.contains(&first));
}

#[tokio::test]
async fn when_both_ways_to_start_a_phone_fail_both_are_told() {
    let mut rig = Rig::phone(Link::Usb).await;
    rig.settings.goios.binary = rig.home().join("no-ios");
    rig.fail("test-without-building", "error:Device is busy (Connecting to Phone)", Some(70));
    let failed = rig.try_open(PHONE).await.map(drop);
    assert_fails(failed.clone(), "tunnel_down", "VPN");
    assert_fails(failed, "tunnel_down", "npm install -g go-ios");
}
