//! The selftest: always on the virtual iPhone, and on a real device only when asked.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use ios_mcp::device::{
    App, AppKind, Capability, CheckStatus, Device, DeviceError, DeviceInfo, DeviceKind, DeviceSource, Lease,
    Pool, PoolOptions, Progress,
};
use ios_mcp::session::Settings;
use ios_mcp::virtual_phone::{Costs, Fault, Options, VirtualPhone};
use ios_mcp::wda::{Frames, Transport, TransportError};
use ios_mcp::{Call, Config, Devices, SelfTest, lease_virtual, selftest};
use serde_json::{Value, json};
use tokio::time::sleep;

fn with_status(found: &SelfTest, status: CheckStatus) -> Vec<&str> {
    found
        .report
        .checks
        .iter()
        .filter(|check| check.status == status)
        .map(|check| check.name.as_str())
        .collect()
}

async fn run(phone: &VirtualPhone) -> SelfTest {
    selftest(lease_virtual(phone).await.unwrap(), Settings::default(), &Call::default()).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn the_virtual_iphone_passes_and_is_left_as_it_was() {
    for costs in [Costs::simulator(), Costs::phone()] {
        let phone = VirtualPhone::new(Options { costs, ..Options::default() });
        phone.set_value(crate::SETTINGS, "bold_text", "1");
        let found = run(&phone).await;
        assert!(found.report.checks.iter().all(|check| check.status == CheckStatus::Pass), "{found}");
        assert!(found.costs_ms[1].1 > found.costs_ms[0].1 * 3, "{found}");
        assert!(phone.events().iter().any(|event| event.tapped() == Some("Bold Text")));
        assert_eq!(phone.value(crate::SETTINGS, "bold_text").as_deref(), Some("1"));
        assert_eq!(phone.value("com.apple.MobileAddressBook", "added.Test"), None);
    }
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
        assert_eq!(with_status(&found, CheckStatus::Fail), [name], "{found}");
    }
}

/// A way in which a device could differ from what we assume.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Quirk {
    DeafAtDepthZero,
    LaggingStream,
    FrozenStream,
    CostlyStream,
    ValuesCutEverywhere,
    HomeStalls,
    SwitchStalls,
    AlertIgnoresItsRoute,
    NamedAppIgnored,
    IsAPhone,
}

/// The virtual iPhone with a quirk, as its own source and transport.
#[derive(Clone)]
struct Quirky {
    inner: Arc<Lease>,
    info: DeviceInfo,
    quirk: Quirk,
    /// Whether what sets the quirk off has happened.
    is_set_off: Arc<AtomicBool>,
}

async fn run_with(quirk: Quirk, phone: &VirtualPhone) -> SelfTest {
    let inner = Arc::new(lease_virtual(phone).await.unwrap());
    let kind = if quirk == Quirk::IsAPhone { DeviceKind::Phone } else { DeviceKind::Virtual };
    let info = DeviceInfo { kind, ..inner.info().clone() };
    let source = Arc::new(Quirky { inner, info, quirk, is_set_off: Arc::default() });
    let quiet: Progress = Arc::new(|_| {});
    let lease =
        Pool::new(vec![source], PoolOptions::default()).acquire(Some("virtual"), &quiet).await.unwrap();
    selftest(lease, Settings::default(), &Call::default()).await.unwrap()
}

#[async_trait]
impl DeviceSource for Quirky {
    async fn list(&self) -> Result<Vec<DeviceInfo>, DeviceError> {
        Ok(vec![self.info.clone()])
    }

    async fn connect(&self, _: &DeviceInfo, _: &Progress) -> Result<Arc<dyn Device>, DeviceError> {
        Ok(Arc::new(self.clone()))
    }
}

#[async_trait]
impl Device for Quirky {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn transport(&self) -> Arc<dyn Transport> {
        Arc::new(self.clone())
    }

    async fn revive(&self) -> Result<(), DeviceError> {
        Ok(())
    }

    async fn shutdown(&self) {}

    fn supports(&self, capability: Capability) -> Result<(), DeviceError> {
        if self.quirk == Quirk::IsAPhone {
            Err(capability.missing_on(&self.info))
        } else {
            self.inner.supports(capability)
        }
    }

    async fn list_apps(&self, kind: AppKind) -> Result<Vec<App>, DeviceError> {
        self.inner.list_apps(kind).await
    }

    async fn push(&self, bundle_id: &str, payload: &Value) -> Result<(), DeviceError> {
        self.is_set_off.store(true, Relaxed);
        self.inner.push(bundle_id, payload).await
    }
}

#[async_trait]
impl Transport for Quirky {
    async fn send(&self, mut request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        let reply = |value: Value| Ok(http::Response::new(json!({"value": value}).to_string().into()));
        let body: Value = serde_json::from_slice(request.body()).unwrap_or_default();
        let (route, is_set_off) =
            (request.uri().path().rsplit('/').next().unwrap(), self.is_set_off.load(Relaxed));
        match (self.quirk, route) {
            (Quirk::DeafAtDepthZero, "settings") => {
                self.is_set_off.store(body["settings"]["snapshotMaxDepth"] == 0, Relaxed);
            }
            (Quirk::DeafAtDepthZero, "actions") if is_set_off => return reply(Value::Null),
            (Quirk::CostlyStream, "source") if is_set_off => sleep(Duration::from_millis(80)).await,
            (Quirk::ValuesCutEverywhere, "value") => return reply("a".repeat(512).into()),
            (Quirk::HomeStalls, "homescreen") => sleep(Duration::from_secs(22)).await,
            (Quirk::SwitchStalls, "launch") if body["arguments"] == json!([]) => {
                sleep(Duration::from_secs(22)).await
            }
            (Quirk::AlertIgnoresItsRoute, "accept") => return reply(Value::Null),
            (Quirk::NamedAppIgnored, "settings") if is_set_off => {
                *request.body_mut() = json!({"settings": {}}).to_string().into();
            }
            _ => {}
        }
        self.inner.transport().send(request).await
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        self.is_set_off.fetch_or(self.quirk == Quirk::CostlyStream, Relaxed);
        let mut frames = self.inner.transport().frames().await?;
        let frames_behind = match self.quirk {
            Quirk::LaggingStream => 30,
            Quirk::FrozenStream => 100_000,
            _ => return Some(frames),
        };
        let late = vec![frames.next().await?; frames_behind].into();
        Some(Box::new(Late(frames, late)))
    }
}

struct Late(Box<dyn Frames>, VecDeque<Bytes>);

#[async_trait]
impl Frames for Late {
    async fn next(&mut self) -> Option<Bytes> {
        self.1.push_back(self.0.next().await?);
        self.1.pop_front()
    }
}

#[tokio::test(start_paused = true)]
async fn each_broken_assumption_fails_its_own_check() {
    for (quirk, name) in [
        (Quirk::DeafAtDepthZero, "tap at depth 0"),
        (Quirk::LaggingStream, "the stream's lag"),
        (Quirk::FrozenStream, "the stream's lag"),
        (Quirk::CostlyStream, "the stream's cost"),
        (Quirk::ValuesCutEverywhere, "long value"),
        (Quirk::HomeStalls, "Home"),
        (Quirk::SwitchStalls, "app switch"),
        (Quirk::AlertIgnoresItsRoute, "alert"),
        (Quirk::NamedAppIgnored, "banner"),
    ] {
        let found = run_with(quirk, &VirtualPhone::new(Options::default())).await;
        assert_eq!(with_status(&found, CheckStatus::Fail), [name], "{quirk:?}: {found}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_phones_trees_are_redacted_and_of_settings_alone() {
    let phone = VirtualPhone::new(Options::default());
    phone.set_value(crate::SETTINGS, "network", "4242 4242 4242 4242");
    let found = run_with(Quirk::IsAPhone, &phone).await;
    assert_eq!(with_status(&found, CheckStatus::Warn), ["banner"], "{found}");
    assert!(found.report.passed() && found.trees.iter().any(|(_, tree)| tree.contains("Wi-Fi")), "{found}");
    for (name, tree) in &found.trees {
        assert!(
            !tree.contains("4242 4242") && !tree.contains("Abbott") && !tree.contains("Wallet"),
            "{name}"
        );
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
