//! The doctor's findings, and quickstart's offers.

use std::sync::Arc;

use async_trait::async_trait;
use ios_device::{
    Check, CheckStatus, Device, DeviceError, DeviceInfo, Lease, Report, check_ports, doctor, doctor_for,
    quickstart,
};
use ios_stand_ins::{Link, Phone};
use ios_wda::Transport;

use crate::rig::*;

fn problems(report: &Report) -> Vec<(&str, CheckStatus)> {
    let problems = report.checks.iter().filter(|check| check.status != CheckStatus::Pass);
    assert!(problems.clone().all(|check| check.remedy.is_some()), "{report}");
    problems.map(|Check { name, status, .. }| (name.as_str(), *status)).collect()
}

#[tokio::test]
async fn without_a_mac_the_virtual_iphone_is_offered() {
    let mut rig = Rig::new(Vec::new(), Vec::new());
    rig.settings.host.path = rig.home().join("nothing").into();
    let started = quickstart(&rig.settings, &|repair| panic!("offered {repair}"), &quiet()).await.unwrap();
    let json = serde_json::to_value(&started.report).unwrap();
    assert_eq!((&json["passed"], started.device), (&false.into(), None));
    let remedy = json["checks"][0]["remedy"].as_str().unwrap();
    assert!(remedy.contains("need a Mac") && remedy.contains("--device virtual"), "{remedy}");
}

#[tokio::test]
async fn nothing_is_repaired_without_consent_or_a_runtime() {
    let rig = Rig::new(Vec::new(), Vec::new());
    let declined = quickstart(&rig.settings, &|_| false, &quiet()).await.unwrap();
    assert_eq!(
        problems(&declined.report),
        [("simulator", CheckStatus::Fail), ("simulator runner", CheckStatus::Fail)]
    );

    rig.edit(|world| world.has_runtime = false);
    let report = quickstart(&rig.settings, &|_| true, &quiet()).await.unwrap().report;
    assert_eq!(problems(&report), [("runtime", CheckStatus::Fail)]);
    assert_eq!(rig.count("simctl create") + rig.count("curl"), 0);
}

#[tokio::test]
async fn a_working_simulator_makes_a_phones_troubles_warnings() {
    let mut rig = Rig::simulator().await;
    assert_eq!(problems(&doctor(&rig.settings).await), []);
    rig.edit(|world| {
        world.phones.push(Phone { developer_mode: false, ..Phone::ready(PHONE, "P", Link::Usb) })
    });
    rig.settings.goios.auto_start_tunnel = false;
    let report = doctor(&rig.settings).await;
    assert_eq!(problems(&report), ["phone", "go-ios", "phone runner"].map(|name| (name, CheckStatus::Warn)));
    assert!(report.passed() && report.to_string().contains("Developer Mode is off"));
}

#[tokio::test]
async fn a_profile_is_flagged_before_it_expires_and_after() {
    for (hours, status) in [(24, CheckStatus::Warn), (-1, CheckStatus::Fail)] {
        let rig = Rig::new(Vec::new(), vec![Phone::ready(PHONE, "Phone", Link::Usb)]);
        let expires = jiff::Timestamp::now().checked_add(jiff::SignedDuration::from_hours(hours)).unwrap();
        rig.edit(|world| world.profile_expires = expires.strftime("%FT%TZ").to_string());
        rig.prepare(ios_device::Target::Phone(Default::default())).await;
        assert_eq!(problems(&doctor(&rig.settings).await).last(), Some(&("phone runner", status)));
    }
}

#[tokio::test]
async fn a_named_device_is_judged_alone() {
    let rig = Rig::simulator().await;
    rig.edit(|world| world.phones.push(Phone::ready(PHONE, "Unsigned", Link::Usb)));
    let (pool, simulator) = rig.open(SIM).await;
    let url = format!("http://127.0.0.1:{}", simulator.local_ports().await[0]);
    let examine = async |name: &str| doctor_for(&rig.settings, &pool, name).await;
    assert_eq!(problems(&examine("iphone 17").await), []);
    assert_eq!(problems(&examine(&url).await), []);
    assert_eq!(problems(&examine("Unsigned").await), [("phone runner", CheckStatus::Fail)]);
    assert_eq!(problems(&examine("RETIRED").await), [("simulator", CheckStatus::Fail)]);
    assert_eq!(problems(&examine("Nobody's").await), [("device", CheckStatus::Fail)]);
}

#[tokio::test]
async fn a_vpns_stall_is_a_failure_only_where_xcodebuild_is_needed() {
    let mut rig = Rig::phone(Link::Usb).await;
    rig.fail("lockState", "ERROR: The connection was invalidated.", Some(1));
    let report = doctor_for(&rig.settings, &rig.pool(), PHONE).await;
    assert_eq!(problems(&report), [("Xcode's connection", CheckStatus::Warn)]);
    assert!(report.to_string().contains("fe80::/10"), "{report}");

    rig.settings.goios.binary = rig.home().join("no-ios");
    let report = doctor_for(&rig.settings, &rig.pool(), PHONE).await;
    assert_eq!(problems(&report), [("go-ios", CheckStatus::Warn), ("Xcode's connection", CheckStatus::Fail)]);
}

/// A simulator that claims one more port than it has.
struct Leaky(Lease, u16);

#[async_trait]
impl Device for Leaky {
    fn info(&self) -> &DeviceInfo {
        self.0.info()
    }

    fn transport(&self) -> Arc<dyn Transport> {
        self.0.transport()
    }

    async fn revive(&self) -> Result<(), DeviceError> {
        self.0.revive().await
    }

    async fn shutdown(&self) {}

    async fn local_ports(&self) -> Vec<u16> {
        [self.0.local_ports().await, vec![self.1]].concat()
    }
}

#[tokio::test]
async fn a_port_that_answers_on_a_second_address_fails_the_check() {
    let rig = Rig::simulator().await;
    let port = rig.port_range()[1];
    let _listener = std::net::TcpListener::bind(("::1", port))
        .or_else(|_| std::net::TcpListener::bind(("127.0.0.2", port)))
        .unwrap();
    let check = check_ports(&Leaky(rig.open(SIM).await.1, port)).await;
    assert!(check.status == CheckStatus::Fail && check.detail.contains(&port.to_string()), "{check}");
}
