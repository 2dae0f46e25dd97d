//! Flows on the virtual iPhone, judged by the phone's own state.

mod commands;
mod limits;
mod reach;
mod recording;
mod reports;
mod scripts;
mod tools;
mod walks;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use ios_mcp::flow::{self, Access, Flow, FlowFailure, FlowReport, RunOptions};
use ios_mcp::virtual_phone::ui::{App, Page, Row};
use ios_mcp::virtual_phone::{Options, VirtualPhone};
use ios_mcp::{Answer, ApprovalRequest, Approver, Call, Session, open_virtual};
use tempfile::TempDir;

const APP: &str = "com.example.test";

struct Consent;

#[async_trait]
impl Approver for Consent {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        Answer::Yes
    }
}

struct Bench {
    phone: VirtualPhone,
    session: Session,
    folder: TempDir,
    options: RunOptions,
}

impl Bench {
    async fn on(options: Options) -> Self {
        let (phone, folder) = (VirtualPhone::new(options), tempfile::tempdir().unwrap());
        let session = open_virtual(&phone, Default::default()).await.unwrap();
        let options = RunOptions {
            call: Call { approver: Some(Arc::new(Consent)), ..Call::default() },
            access: Access::Everything,
            output_dir: folder.path().into(),
            ..RunOptions::default()
        };
        Self { phone, session, folder, options }
    }

    async fn new() -> Self {
        Self::on(Options::default()).await
    }

    /// A phone that shows one page of these rows.
    async fn showing(rows: impl IntoIterator<Item = Row>) -> Self {
        let bench = Self::new().await;
        bench.phone.install(App::new(APP, "Test").page(Page::new("Page").rows(rows)));
        bench.phone.open(APP);
        bench
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    async fn play(&self, yaml: &str) -> FlowReport {
        let flow = Flow::load(&self.write("flow.yaml", yaml), &Access::Everything);
        flow::run(&flow.unwrap_or_else(|error| panic!("{error}\n{yaml}")), &self.session, &self.options).await
    }

    /// Plays commands, the first of which is on line 3.
    async fn run(&self, commands: &str) -> FlowReport {
        self.play(&format!("appId: {APP}\n---\n{}", commands.trim_start())).await
    }

    async fn passes(&self, commands: &str) -> FlowReport {
        let report = self.run(commands).await;
        assert!(report.passed(), "{report}");
        report
    }

    async fn fails(&self, commands: &str) -> FlowFailure {
        let report = self.run(commands).await;
        report.failure().unwrap_or_else(|| panic!("{commands}\n{report}")).clone()
    }

    fn value(&self, key: &str) -> String {
        self.phone.value(APP, key).unwrap_or_default()
    }
}
