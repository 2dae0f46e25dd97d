//! The session over a driver that is not WebDriverAgent's own.

use std::sync::Arc;

use async_trait::async_trait;
use ios_session::device::driver::*;
use ios_session::screen::Rect;
use ios_session::{Action, Code, Effect};
use ios_virtual::Fault;
use ios_virtual::ui::{Dialog, Page, Row};

use crate::bench::{Bench, Setup, app};

/// A driver with no live picture and no list of the apps on the screen, as behind a hub.
struct Bare(WdaDriver);

#[async_trait]
impl Driver for Bare {
    async fn frames(&self) -> Option<Box<dyn Frames>> {
        None
    }

    async fn active_apps(&self) -> Result<Option<Vec<String>>, DriverError> {
        Ok(None)
    }

    fn requests(&self) -> u64 {
        self.0.requests()
    }

    fn set_depth(&self, depth: u32) {
        self.0.set_depth(depth);
    }

    async fn prepare(&self) -> Result<(), DriverError> {
        self.0.prepare().await
    }

    async fn close(&self) -> Result<(), DriverError> {
        self.0.close().await
    }

    async fn source(&self, detail: Detail) -> Result<String, DriverError> {
        self.0.source(detail).await
    }

    async fn screenshot(&self) -> Result<Vec<u8>, DriverError> {
        self.0.screenshot().await
    }

    async fn window(&self) -> Result<Rect, DriverError> {
        self.0.window().await
    }

    async fn orientation(&self) -> Result<Orientation, DriverError> {
        self.0.orientation().await
    }

    async fn focused(&self) -> Result<Option<RemoteElement>, DriverError> {
        self.0.focused().await
    }

    async fn controls(&self, kind: Adjustable) -> Result<Vec<RemoteElement>, DriverError> {
        self.0.controls(kind).await
    }

    async fn alert(&self) -> Result<Option<Alert>, DriverError> {
        self.0.alert().await
    }

    async fn accessibility_audit(&self) -> Result<Vec<AuditIssue>, DriverError> {
        self.0.accessibility_audit().await
    }

    async fn front_app(&self) -> Result<String, DriverError> {
        self.0.front_app().await
    }

    async fn is_running(&self, bundle_id: &str) -> Result<bool, DriverError> {
        self.0.is_running(bundle_id).await
    }

    async fn identity(&self) -> Result<DeviceIdentity, DriverError> {
        self.0.identity().await
    }

    async fn is_locked(&self) -> Result<bool, DriverError> {
        self.0.is_locked().await
    }

    async fn unlock(&self) -> Result<(), DriverError> {
        self.0.unlock().await
    }

    async fn clipboard(&self) -> Result<String, DriverError> {
        self.0.clipboard().await
    }

    async fn send(&self, input: &Input<'_>) -> Result<(), DriverError> {
        self.0.send(input).await
    }
}

#[tokio::test(start_paused = true)]
async fn a_driver_that_can_do_less_still_acts_and_still_finds_a_hidden_prompt() {
    let form = Page::new("Form").rows([Row::field("Name", "name"), Row::switch("Bold", "bold")]);
    let setup = Setup { driver: |wda| Arc::new(Bare(wda)), ..Setup::default() };
    let bench = Bench::open(app([Row::link("Form", "Form")]).page(form), setup).await;
    assert_eq!(bench.ok(Action::tap("Form")).await.effect, Effect::NewScreen);
    bench.phone.inject(Fault::HiddenAlert(Dialog::alert("Low Battery").cancel()));
    bench.observe().await;
    assert!(
        bench.fails(Action::set("Bold", "on"), Code::ElementNotFound).await.screen.contains("Low Battery")
    );
    bench.ok(Action::tap("Cancel")).await;
    bench.ok(Action::set("Bold", "on")).await;
    bench.ok(Action::type_into("Name", "Ada")).await;
    assert_eq!([bench.value("bold"), bench.value("name")], ["1", "Ada"]);
}
