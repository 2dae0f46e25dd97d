//! Checks what we assume of WebDriverAgent against a device, in stock apps, and measures its costs.

mod acting;
mod reading;
mod stream;
mod system;

use std::fmt;
use std::sync::Arc;

use ios_session::device::wda::{Transport, Wda};
use ios_session::device::{Check, CheckStatus, DeviceInfo, DeviceKind, Lease, Report, check_ports};
use ios_session::{Action, Call, Code, Failure, LaunchOptions, Session, Settings};
use serde::Serialize;
use tokio::time::Instant;

const SETTINGS_APP: &str = "com.apple.Preferences";
const CONTACTS_APP: &str = "com.apple.MobileAddressBook";

/// What [`selftest`] found. Its `Display` is a report to send, and holds no screen text of the owner's.
#[derive(Debug, Serialize)]
pub struct SelfTest {
    /// The kind of device, its route and its iOS; not its name or id.
    pub device: String,
    /// Each assumption.
    #[serde(flatten)]
    pub report: Report,
    /// What each kind of call took, in milliseconds.
    pub costs_ms: Vec<(String, u64)>,
    /// The page source that each check saw, redacted. These do hold screen text, and are no part of the report.
    #[serde(skip)]
    pub trees: Vec<(String, String)>,
}

/// One run's session, its own way to the device for calls that the session would not make, and its findings.
struct Trial<'a> {
    session: Session,
    transport: Arc<dyn Transport>,
    call: &'a Call,
    found: SelfTest,
}

/// Runs the checks. Bold Text is switched and switched back, and a new contact is begun and discarded.
///
/// Settings and Contacts are restarted in English, and closed at the end.
pub async fn selftest(lease: Lease, settings: Settings, call: &Call) -> Result<SelfTest, Failure> {
    let DeviceInfo { kind, route, .. } = *lease.info();
    let (ports, transport) = (check_ports(&*lease).await, lease.transport());
    let wda = Wda::new(transport.clone());
    let versions = wda.status().await.map(|status| {
        format!(
            "iOS {}, WebDriverAgent {}",
            status.os_version,
            status.wda_version.as_deref().unwrap_or("unknown")
        )
    });
    let device = format!("{kind} ({route:?}), {}", versions.unwrap_or_else(|error| error.to_string()));
    // Before there is a session, which keeps a stream of its own open.
    let stream_cost = check("the stream's cost", stream::cost(&wda).await);

    let report = Report { checks: vec![ports, stream_cost] };
    let found = SelfTest { device, report, costs_ms: Vec::new(), trees: Vec::new() };
    let call = &Call { scripted: true, ..call.clone() };
    let mut trial = Trial { session: Session::open(lease, settings).await?, transport, call, found };
    trial.run().await;
    trial.session.close().await;
    Ok(trial.found)
}

/// Fails a check with what was seen.
fn unmet(seen: impl ToString) -> Failure {
    Failure::new(Code::ExpectationFailed, seen.to_string(), "")
}

/// Ends a check whose conditions could not be brought about, which says nothing of the fact.
fn unchecked(why: impl ToString) -> Failure {
    Failure::new(Code::NotSupported, why.to_string(), "")
}

fn check(name: &str, outcome: Result<String, Failure>) -> Check {
    match outcome {
        Ok(detail) => Check::pass(name, detail),
        Err(Failure { code: Code::NotSupported, message, .. }) => {
            Check::warn(name, format!("not checked: {message}"), "Nothing is known to be wrong.")
        }
        Err(Failure { code, message, .. }) => {
            Check::fail(name, format!("{code}: {message}"), "Send us this report.")
        }
    }
}

impl Trial<'_> {
    async fn run(&mut self) {
        let launched = self.restart(SETTINGS_APP).await.map(|()| "Settings came to the front".into());
        if !self.note("launch", launched).await {
            return;
        }
        let outcome = self.lean_reads_agree().await;
        self.note("lean reads", outcome).await;
        let outcome = self.screenshot_fits().await;
        self.note("screenshot", outcome).await;
        let outcome = self.scrolls_stop().await;
        self.note("scrolling", outcome).await;
        let outcome = self.taps_land().await;
        if self.note("taps", outcome).await {
            let outcome = self.switch_reads_back().await;
            self.note("switch", outcome).await;
        }
        let outcome = self.shallow_tap_lands().await;
        self.note("tap at depth 0", outcome).await;
        let outcome = self.stream_keeps_up().await;
        self.note("the stream's lag", outcome).await;
        let outcome = self.typing_reads_back().await;
        if self.note("typing", outcome).await {
            let outcome = self.long_value_reads_whole().await;
            self.note("long value", outcome).await;
        }
        let outcome = self.home_is_read().await;
        self.note("Home", outcome).await;
        let outcome = self.switches_are_followed().await;
        self.note("app switch", outcome).await;
        let outcome = self.alert_is_answered().await;
        self.note("alert", outcome).await;
        let outcome = self.banner_is_seen_through().await;
        self.note("banner", outcome).await;
        let closed = self.session.act(Action::Terminate(SETTINGS_APP.into()), self.call).await;
        self.record("terminate", closed.map(|_| "Settings was closed".into()));
    }

    /// A new client. It takes WebDriverAgent's one session, so what follows also proves that a lost one is replaced.
    fn wda(&self) -> Wda {
        Wda::new(self.transport.clone())
    }

    async fn restart(&self, app: &str) -> Result<(), Failure> {
        // The checks name rows by their English labels.
        let arguments = ["-AppleLanguages", "(en)", "-AppleLocale", "en_US"].map(String::from).into();
        let options = LaunchOptions { arguments, ..LaunchOptions::default() };
        self.session.act(Action::Launch { app: app.into(), fresh: true, options }, self.call).await.map(drop)
    }

    fn cost(&mut self, name: &str, began: Instant) {
        self.found.costs_ms.push((name.into(), began.elapsed().as_millis() as u64));
    }

    /// Keeps the tree as it is now. Of a phone's apps, Settings alone says little enough about its owner.
    async fn keep_tree(&mut self, name: &str) {
        let Ok(source) = self.session.page_source(self.call).await else { return };
        let screen = self.session.screens().borrow().clone();
        let is_settings = screen.is_some_and(|screen| screen.bundle_id() == Some(SETTINGS_APP));
        if is_settings || self.session.device().kind != DeviceKind::Phone {
            self.found.trees.push((name.into(), source.to_string()));
        }
    }

    /// Records a check with the tree that it ended on, and says whether it passed.
    async fn note(&mut self, name: &str, outcome: Result<String, Failure>) -> bool {
        self.keep_tree(name).await;
        self.record(name, outcome) == CheckStatus::Pass
    }

    fn record(&mut self, name: &str, outcome: Result<String, Failure>) -> CheckStatus {
        self.call.progress.iter().for_each(|progress| progress(&format!("checked {name}")));
        let check = check(name, outcome);
        let status = check.status;
        self.found.report.checks.push(check);
        status
    }
}

impl fmt::Display for SelfTest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n\n{}\n", self.device, self.report)?;
        self.costs_ms.iter().try_for_each(|(what, ms)| write!(f, "\n{ms:>6} ms  {what}"))
    }
}
