//! The selftest: always on the virtual iPhone, and on a real device only when asked.

use ios_mcp::device::CheckStatus;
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
    ] {
        let phone = VirtualPhone::new(Options::default());
        phone.inject(fault);
        let found = run(&phone).await;
        let failed = found.report.checks.iter().filter(|check| check.status == CheckStatus::Fail);
        assert_eq!(failed.map(|check| check.name.as_str()).collect::<Vec<_>>(), [name], "{found}");
    }
}

#[tokio::test]
#[ignore = "drives a real device"]
async fn the_default_device_passes() {
    // `--ignored` alone is not asking for this.
    assert_eq!(std::env::var("IOS_MCP_ALLOW_DEVICE").as_deref(), Ok("1"), "set IOS_MCP_ALLOW_DEVICE=1");
    let devices = Devices::new(&Config::load().unwrap());
    let found = devices.selftest(None, &Call::default()).await;
    devices.shutdown().await;
    let found = found.unwrap();
    assert!(found.report.passed(), "{found}");
}
