//! Listing devices, and choosing among them.

use ios_stand_ins::{Link, Phone, Simulator};

use crate::rig::*;

#[tokio::test]
async fn every_xcode_gives_the_same_merged_list() {
    let phones = vec![
        Phone::ready("A", "Cabled", Link::Usb),
        Phone::ready("B", "Wireless", Link::Wifi),
        Phone::ready("C", "Away", Link::Absent),
        Phone { paired: false, ..Phone::ready("D", "New", Link::Usb) },
        Phone { developer_mode: false, ..Phone::ready("E", "Plain\nphone", Link::Usb) },
        Phone { os_version: "16.7".into(), ..Phone::ready("F", "Old", Link::Usb) },
    ];
    let rig =
        Rig::new(vec![Simulator::iphone("S", "Off", false), Simulator::iphone("T", "On", true)], phones);
    let expected = [
        "Cabled (phone, iOS 26.1, USB) A",
        "Wireless (phone, iOS 26.1, Wi-Fi) B: it is on Wi-Fi only, where anyone on the network could drive it",
        "New (phone, iOS 26.1, USB) D: it does not trust this computer",
        "Plain phone (phone, iOS 26.1, USB) E: Developer Mode is off",
        "Old (phone, iOS 16.7, USB) F",
        "On (simulator, iOS 26.1, booted) T",
        "Away (phone, iOS 26.1) C: it is not connected",
        "Off (simulator, iOS 26.1, shut down) S",
        "iPhone 8 (simulator, iOS 15.0, shut down) RETIRED: it is unavailable (runtime profile not found)",
    ];
    for xcode in ["16.4", "27.0"] {
        rig.edit(|world| world.xcode = xcode.into());
        let listing = rig.pool().list().await.to_string();
        let without_remedies: Vec<_> = listing.lines().filter_map(|line| line.split(". ").next()).collect();
        assert_eq!(without_remedies, expected);
    }
}

#[tokio::test]
async fn one_broken_tool_does_not_hide_the_other_devices() {
    let rig =
        Rig::new(vec![Simulator::iphone(SIM, "Sim", true)], vec![Phone::ready(PHONE, "Cabled", Link::Usb)]);
    for (broken, still_listed) in [("devicectl", [PHONE, SIM].as_slice()), ("xcrun", &[PHONE])] {
        rig.fail(broken, "unable to find utility", Some(72));
        let devices = rig.pool().list().await.devices;
        let booted: Vec<_> = devices.iter().filter(|device| device.booted).map(|device| &device.id).collect();
        assert_eq!(booted, still_listed);
    }
}

#[tokio::test]
async fn the_default_is_a_booted_iphone_simulator_and_never_a_phone() {
    let rig = Rig::simulator().await;
    rig.edit(|world| {
        let ipad = Simulator { model: "iPad-Air".into(), ..Simulator::iphone("PAD", "Not an iPhone", true) };
        world.simulators = vec![ipad, Simulator::iphone(SIM, "Renamed", false)];
        world.phones.push(Phone::ready(PHONE, "iPhone", Link::Usb));
    });
    assert_fails(rig.pool().acquire(None, &quiet()).await, "device_unavailable", "`--device virtual`");
    rig.edit(|world| world.simulators[1].booted = true);
    assert_eq!(rig.pool().acquire(None, &quiet()).await.unwrap().info().id, SIM);
}

#[tokio::test]
async fn a_name_is_never_guessed_at() {
    let rig = Rig::simulator().await;
    rig.edit(|world| world.simulators.insert(0, Simulator::iphone("TWIN", "iPhone 17", false)));
    assert_eq!(rig.open(" IPHONE  17 ").await.1.info().id, SIM);
    assert_fails(rig.try_open("iPhone 1").await, "device_unavailable", "Choose from: iPhone 17");

    rig.edit(|world| world.phones.push(Phone::ready(PHONE, "iPhone 17", Link::Absent)));
    assert_fails(rig.try_open("iPhone 17").await, "invalid_argument", "3 devices");
}
