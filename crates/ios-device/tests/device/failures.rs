//! Each known failure of the tools leads to its code and its remedy.

use std::time::Duration;

use ios_device::{Signing, Target, create_simulator, prepare_wda};
use ios_stand_ins::{APP, Link, Phone, write_app};

use crate::rig::*;

/// What the tool prints, the code, and part of what the user is told.
type Case = (&'static str, &'static str, &'static str);

#[tokio::test]
async fn of_signing() {
    const CASES: [Case; 8] = [
        (
            "error: No Account for Team \"X\"\nerror: No profiles for 'a' were found",
            "signing_invalid",
            "Sign in",
        ),
        (
            "error: No profiles for 'a' were found\nThe id cannot be registered to your development team",
            "signing_invalid",
            "WDA_BUNDLE_ID",
        ),
        (
            "error: Your team has no devices from which to generate a profile",
            "signing_invalid",
            "Connect and unlock",
        ),
        ("error: No profiles for 'a' were found", "signing_invalid", "Check TEAM_ID"),
        ("Runner.app: errSecInternalComponent", "signing_invalid", "unlock-keychain"),
        (
            "error: Signing certificate is invalid. It may have been revoked or expired.",
            "signing_invalid",
            "Manage Certificates",
        ),
        (
            "xcodebuild: error: missing value for key 'id' of option 'Destination'",
            "device_unavailable",
            "ios-mcp devices",
        ),
        ("a.m:1:1: error: expected ';'\n** TEST BUILD FAILED **", "toolchain_missing", "expected ';'"),
    ];
    let rig = Rig::new(Vec::new(), vec![Phone::ready(PHONE, "Phone", Link::Usb)]);
    for (output, code, words) in CASES {
        rig.fail("build-for-testing", output, Some(65));
        assert_fails(
            prepare_wda(&rig.settings, Target::Phone(Signing::default()), &quiet()).await,
            code,
            words,
        );
    }
}

#[tokio::test]
async fn of_the_toolchain() {
    let mut rig = Rig::new(Vec::new(), Vec::new());
    let cases = [
        ("-version", "xcode-select: error: tool 'xcodebuild' requires Xcode, but…", 1, "xcode-select -s"),
        ("-version", "You have not agreed to the Xcode license agreements.", 69, "-license"),
        ("curl", "curl: (6) Could not resolve host: x", 6, "network"),
        ("build-for-testing", "Error Domain=IDEFoundation Code=1 \"Odd\"", 0, "no runner: Error Domain"),
    ];
    for (when, output, status, words) in cases {
        rig.fail(when, output, Some(status));
        assert_fails(
            prepare_wda(&rig.settings, Target::Simulator, &quiet()).await,
            "toolchain_missing",
            words,
        );
    }
    for output in ["Incompatible device", "Invalid runtime: x", "Invalid device type: x"] {
        rig.fail("simctl create", output, Some(147));
        assert_fails(create_simulator(&rig.settings).await, "toolchain_missing", "-downloadPlatform");
    }
    rig.fail("simctl", "xcrun: error: unable to find utility \"simctl\"", Some(72));
    assert_fails(rig.pool().acquire(None, &quiet()).await, "toolchain_missing", "xcode-select -s");

    rig.settings.host.path = rig.home().join("nothing").into();
    assert_fails(rig.pool().acquire(None, &quiet()).await, "toolchain_missing", "`--device virtual`");
}

async fn assert_starts_fail(rig: &Rig, when: &str, status: Option<i32>, cases: &[Case]) {
    for (output, code, words) in cases {
        rig.fail(when, output, status);
        assert_fails(rig.try_open(PHONE).await, code, words);
    }
    rig.all_gone().await;
}

#[tokio::test]
async fn of_xcodebuild_on_a_phone() {
    let rig = Rig::phone(Link::Wifi).await;
    let cases = [
        (
            "ApplicationVerificationFailed\n0xe8008011 (This provisioning profile has expired.)",
            "signing_invalid",
            "profile has expired",
        ),
        (
            "Provisioning profile \"iOS Team Provisioning Profile: a\" has expired.",
            "signing_invalid",
            "prepare-wda device",
        ),
        (
            "invalid code signature, inadequate entitlements or its profile has not been explicitly trusted",
            "signing_invalid",
            "Device Management",
        ),
        ("the Developer App Certificate is not trusted", "signing_invalid", "Device Management"),
        ("ApplicationVerificationFailed", "signing_invalid", "Sign the app again"),
        ("Timed out while enabling automation mode", "device_not_ready", "Enable UI Automation"),
        ("the device was not, or could not be, unlocked", "device_locked", "Unlock"),
        ("The file “WebDriverAgentRunner-Runner.app” couldn’t be opened", "toolchain_missing", "prepare-wda"),
        ("Underlying error: Lost connection to DTServiceHub", "runner_crashed", "restart the device"),
        ("Unable to find a destination\nerror:Device is busy (Connecting to Phone)", "tunnel_down", "VPN"),
        ("The connection was invalidated", "tunnel_down", "fd00::/8"),
    ];
    assert_starts_fail(&rig, "test-without-building", Some(65), &cases).await;
    assert_starts_fail(
        &rig,
        "test-without-building",
        Some(0),
        &[("Error Domain=X Code=6", "runner_crashed", "Code=6")],
    )
    .await;
}

#[tokio::test]
async fn of_an_xcodebuild_that_keeps_waiting() {
    let mut rig = Rig::phone(Link::Wifi).await;
    let cases = [
        (
            "Error Domain=com.apple.dt.deviceprep Code=-3 \"Unlock Phone to Continue\"",
            "device_locked",
            "Unlock",
        ),
        ("ServerURLHere->http://127.0.0.1:8100<-ServerURLHere", "device_unavailable", "no Wi-Fi address"),
    ];
    assert_starts_fail(&rig, "test-without-building", None, &cases).await;
    rig.settings.wda.startup_timeout = Duration::from_millis(200);
    assert_starts_fail(&rig, "test-without-building", None, &[("Waiting", "timeout", "within 0.2 s")]).await;

    rig.settings.wda.startup_timeout = Duration::from_secs(4);
    let unreachable =
        ("ServerURLHere->http://localhost:1<-ServerURLHere", "device_unavailable", "Local Network");
    assert_starts_fail(&rig, "test-without-building", None, &[unreachable]).await;
}

#[tokio::test]
async fn of_go_ios() {
    let mut rig = Rig::phone(Link::Usb).await;
    // xcodebuild cannot stand in for go-ios with a runner of the user's own.
    let own = rig.home().join("Own.app");
    write_app(&own, "com.example.Own.xctrunner", "iPhoneOS");
    rig.settings.wda.runner_app_path = Some(own);
    rig.change_phone(|phone| phone.os_version = "16.7".into());
    let cases = [
        ("no iOS devices are attached to this host", "device_unavailable", "cable"),
        ("Device 'U' not found. Is it attached to the machine?", "device_unavailable", "cable"),
        (
            "Failed running WDA: cannot create a tunnel connection to testmanagerd",
            "tunnel_down",
            "ios image auto",
        ),
        ("Failed running WDA: cannot get test app information", "toolchain_missing", "prepare-wda device"),
        ("Failed running WDA: cannot start test runner", "signing_invalid", "Device Management"),
        (
            "cannot start test runner: the device was not, or could not be, unlocked",
            "device_locked",
            "Unlock",
        ),
        ("WDA process ended unexpectedly", "runner_crashed", "unlocked"),
    ];
    assert_starts_fail(&rig, "runwda", Some(1), &cases).await;
    rig.change_phone(|phone| phone.os_version = "26.1".into());
    assert_starts_fail(&rig, "tunnel start", Some(1), &[("pairing failed", "tunnel_down", "pairing failed")])
        .await;

    rig.settings.goios.binary = rig.home().join("no-ios");
    assert_fails(rig.try_open(PHONE).await, "toolchain_missing", "npm install -g go-ios");
}

#[tokio::test]
async fn of_simctl() {
    let rig = Rig::simulator().await;
    let (_pool, simulator) = rig.open(SIM).await;
    let cases = [
        ("Invalid device: SIM-1", "device_unavailable", "ios-mcp devices"),
        ("No devices are booted.", "device_not_ready", "boots it"),
        ("Unable to lookup in current state: Shutdown", "device_not_ready", "boots it"),
        (
            "Simulator device failed to install the application.",
            "invalid_argument",
            "built for the simulator",
        ),
        ("Invalid argument", "invalid_argument", "Correct"),
        ("failed to install the application.\nOperation timed out", "timeout", "few seconds"),
    ];
    for (output, code, words) in cases {
        rig.fail("keychain", output, Some(1));
        assert_fails(simulator.reset_keychain().await, code, words);
    }
    let refusal = "An error was encountered processing the command (domain=X, code=1):\nFailed to set access";
    rig.fail("privacy", refusal, Some(0));
    assert_fails(
        simulator.set_permission(APP, "photos", true).await,
        "device_not_ready",
        "Failed to set access",
    );
    assert_fails(simulator.set_permission("com.example.Absent", "photos", true).await, "app_not_found", "");
    rig.fail("privacy", "objc[1]: Class A is implemented in both B and C", Some(0));
    simulator.set_permission(APP, "photos", true).await.unwrap();
    rig.fail("bootstatus", refusal, Some(0));
    rig.crash("test-without-building").await;
    assert_fails(simulator.revive().await, "device_not_ready", "Failed to set access");

    rig.fail("recordVideo", "Host recording is already in progress", Some(16));
    assert_fails(simulator.start_video(&rig.home().join("a.mp4")).await, "device_not_ready", "ios-mcp reset");
}

#[tokio::test]
async fn of_settings_that_would_expose_the_runner() {
    let mut rig = Rig::simulator().await;
    rig.settings.wda.host = "0.0.0.0".into();
    assert_fails(rig.pool().acquire(None, &quiet()).await, "invalid_argument", "loopback");
    assert_eq!(rig.count("test-without-building"), 0);
}
