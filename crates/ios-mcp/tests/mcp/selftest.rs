//! The integration suite: always on the virtual iPhone, on a simulator where one is booted, and on a phone only
//! with `IOS_MCP_ALLOW_DEVICE=1`.

use ios_mcp::device::{CheckStatus, DeviceKind};
use ios_mcp::session::Settings;
use ios_mcp::virtual_phone::{Costs, Fault, Options, VirtualPhone};
use ios_mcp::{Call, Config, Devices, SelfTest, lease_virtual, selftest};

async fn run(phone: &VirtualPhone) -> SelfTest {
    selftest(lease_virtual(phone).await.unwrap(), Settings::default(), &Call::default()).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn the_virtual_iphone_passes_and_is_left_as_it_was() {
    let phone = VirtualPhone::new(Options { costs: Costs::simulator(), ..Options::default() });
    phone.set_value(crate::SETTINGS, "bold_text", "1");
    let found = run(&phone).await;
    assert!(found.report.checks.iter().all(|check| check.status == CheckStatus::Pass), "{found}");
    assert!(found.costs_ms[1].1 > found.costs_ms[0].1 * 3, "{found}");
    assert!(phone.events().iter().any(|event| event.tapped() == Some("Bold Text")));
    assert_eq!(phone.value(crate::SETTINGS, "bold_text").as_deref(), Some("1"));
}

#[tokio::test(start_paused = true)]
async fn each_injected_fault_fails_its_own_check() {
    for (fault, name) in [
        (Fault::DeadControl("Bold Text".into()), "switch"),
        (Fault::DeadControl("Accessibility".into()), "taps"),
        (Fault::DropKeys(1000), "typing"),
        (Fault::IgnoreGesture, "scrolling"),
    ] {
        let phone = VirtualPhone::new(Options::default());
        phone.inject(fault);
        let found = run(&phone).await;
        let failed = found.report.checks.iter().filter(|check| check.status == CheckStatus::Fail);
        assert_eq!(failed.map(|check| check.name.as_str()).collect::<Vec<_>>(), [name], "{found}");
    }
}

#[tokio::test]
async fn real_devices_pass_where_there_are_any() {
    let allows_phones = std::env::var("IOS_MCP_ALLOW_DEVICE").is_ok_and(|allowed| allowed == "1");
    if !cfg!(target_os = "macos") && !allows_phones {
        return;
    }
    let (devices, call) = (Devices::new(&Config::load().unwrap()), Call::default());
    for device in devices.list().await.devices {
        let is_wanted = if device.kind == DeviceKind::Phone {
            allows_phones
        } else {
            device.kind == DeviceKind::Simulator
        };
        if is_wanted && device.booted && device.blocker.is_none() {
            let found = devices.selftest(Some(&device.id), &call).await.unwrap();
            assert!(found.report.passed(), "{found}");
        }
    }
    devices.shutdown().await;
}
