//! Checks what we assume of WebDriverAgent against a device, in stock Settings, and measures its costs.

mod acting;
mod reading;

use std::fmt;

use ios_session::device::wda::Wda;
use ios_session::device::{Check, CheckStatus, DeviceInfo, Lease, Report, check_ports};
use ios_session::{Action, Call, Code, Failure, LaunchOptions, Session, Settings};
use serde::Serialize;

const SETTINGS_APP: &str = "com.apple.Preferences";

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
}

/// One run's session, its own client for reads that the session would not make, and its findings.
struct Trial<'a> {
    session: Session,
    wda: Wda,
    call: &'a Call,
    checks: Vec<Check>,
    costs_ms: Vec<(String, u64)>,
}

/// Runs the checks. Bold Text is switched and switched back; Settings is restarted in English, and closed at the end.
pub async fn selftest(lease: Lease, settings: Settings, call: &Call) -> Result<SelfTest, Failure> {
    let DeviceInfo { kind, route, .. } = *lease.info();
    let (ports, wda) = (check_ports(&*lease).await, Wda::new(lease.transport()));
    let session = Session::open(lease, settings).await?;
    let versions = wda.status().await.map(|status| {
        format!(
            "iOS {}, WebDriverAgent {}",
            status.os_version,
            status.wda_version.as_deref().unwrap_or("unknown")
        )
    });
    let device = format!("{kind} ({route:?}), {}", versions.unwrap_or_else(|error| error.to_string()));

    let call = &Call { scripted: true, ..call.clone() };
    let mut trial = Trial { session, wda, call, checks: vec![ports], costs_ms: Vec::new() };
    trial.run().await;
    trial.session.close().await;
    Ok(SelfTest { device, report: Report { checks: trial.checks }, costs_ms: trial.costs_ms })
}

/// Fails a check with what was seen.
fn unmet(seen: impl Into<String>) -> Failure {
    Failure::new(Code::ExpectationFailed, seen, "")
}

impl Trial<'_> {
    async fn run(&mut self) {
        let launched = self.restart_settings().await.map(|()| "Settings came to the front".into());
        if !self.note("launch", launched) {
            return;
        }
        let outcome = self.lean_reads_agree().await;
        self.note("lean reads", outcome);
        let outcome = self.screenshot_fits().await;
        self.note("screenshot", outcome);
        self.video_streams().await;
        let outcome = self.scrolls_stop().await;
        self.note("scrolling", outcome);
        let outcome = self.taps_land().await;
        if self.note("taps", outcome) {
            let outcome = self.switch_reads_back().await;
            self.note("switch", outcome);
        }
        let outcome = self.typing_reads_back().await;
        self.note("typing", outcome);
        let closed = self.session.act(Action::Terminate(SETTINGS_APP.into()), self.call).await;
        self.note("terminate", closed.map(|_| "Settings was closed".into()));
    }

    async fn restart_settings(&self) -> Result<(), Failure> {
        // The checks name rows by their English labels.
        let arguments = ["-AppleLanguages", "(en)", "-AppleLocale", "en_US"].map(String::from).into();
        let options = LaunchOptions { arguments, ..LaunchOptions::default() };
        self.session
            .act(Action::Launch { app: SETTINGS_APP.into(), fresh: true, options }, self.call)
            .await
            .map(drop)
    }

    /// Records a check, and says whether it passed.
    fn note(&mut self, name: &str, outcome: Result<String, Failure>) -> bool {
        let check = match outcome {
            Ok(detail) => Check::pass(name, detail),
            Err(Failure { code, message, .. }) => {
                Check::fail(name, format!("{code}: {message}"), "Send us this report.")
            }
        };
        self.call.progress.iter().for_each(|progress| progress(&format!("checked {name}")));
        let passed = check.status == CheckStatus::Pass;
        self.checks.push(check);
        passed
    }
}

impl fmt::Display for SelfTest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n\n{}\n", self.device, self.report)?;
        self.costs_ms.iter().try_for_each(|(what, ms)| write!(f, "\n{ms:>6} ms  {what}"))
    }
}
