//! Runs a flow on a session.

mod apps;
mod blocks;
mod conditions;
mod likeness;
mod limits;
mod lookup;
mod perform;
mod pictures;
mod random;
mod resume;
mod typing;
mod variables;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use ios_session::screen::one_line;
use ios_session::{Call, Code, Failure, SafeText, Session};
use tokio::time::Instant;

use self::limits::{LONGEST_LINE, Used};
pub(crate) use self::lookup::REQUIRED_WAIT;
pub use self::resume::Resume;
pub(crate) use self::typing::is_redacted;
pub(crate) use self::variables::SECRET_PREFIX;
use crate::report::{Attempt, FlowFailure, FlowReport, StepRecord};
use crate::script::{Engine, Project};
use crate::selector::Lookup;
use crate::{Access, Flow, Place};

/// How to run flows. By default nothing can be approved, and no file or host can be reached.
#[derive(Clone, Default)]
pub struct RunOptions {
    /// Variables. As in Maestro, a flow's own `env` overrides them.
    pub env: BTreeMap<String, String>,
    /// Who approves risky steps, where progress goes, and how the run is cancelled.
    pub call: Call,
    /// What the flow may reach. Under limits it writes only inside `output_dir`.
    pub access: Access,
    /// The URLs of other devices, which scripts are kept from as they are from the session's own.
    pub other_devices: Vec<String>,
    /// Where screenshots, videos and diff pictures go.
    pub output_dir: PathBuf,
    /// Keeps a picture of each step, for the HTML report.
    pub pictures: bool,
    /// Makes `assertScreenshot` write its baseline, and compare nothing.
    pub update_baselines: bool,
    /// How many more times to run a flow that fails.
    pub retries: u32,
    /// The step to start at, on the screen as it is.
    pub from: Option<Resume>,
}

/// Runs a flow, and again while it fails and has retries left.
pub async fn run(flow: &Flow, session: &Session, options: &RunOptions) -> FlowReport {
    let mut report = FlowReport::of(flow, Some(session.device().clone()));
    loop {
        let attempt = Runner::new(session, options, Project::of(&flow.file)).attempt(flow).await;
        let is_worth_repeating =
            attempt.failure.as_ref().is_some_and(|failure| may_pass_next_time(failure.cause.code));
        report.attempts.push(attempt);
        if !is_worth_repeating || report.attempts.len() > options.retries as usize {
            report.redact_again(session);
            return report;
        }
    }
}

/// A refusal would only be asked again, and an action of unknown outcome is never sent twice.
fn may_pass_next_time(code: Code) -> bool {
    !code.is_refusal()
        && !matches!(code, Code::Cancelled | Code::OutcomeUnknown | Code::NotSupported | Code::SecretNotFound)
}

type Stopped = Box<FlowFailure>;

/// The state of one attempt.
struct Runner<'a> {
    session: &'a Session,
    options: &'a RunOptions,
    project: Project,
    call: Call,
    variables: BTreeMap<String, String>,
    concealed: HashSet<String>,
    /// The expressions of the current step that were `undefined`.
    unset: Vec<String>,
    engine: Option<Engine>,
    copied_text: Option<String>,
    /// The `appId` of the file that is running, as written.
    app: String,
    /// The open steps, outermost first, each with its index in `records`.
    open: Vec<(Place, usize)>,
    records: Vec<StepRecord>,
    used: Used,
    /// What the current step last looked for.
    sought: Option<Arc<Lookup>>,
    /// What the last action tapped, if it stayed on the page.
    tapped: Option<Arc<Lookup>>,
    /// Lookups count their time from here, so that several share one wait.
    last_interaction: Instant,
    /// The step that has yet to be reached, when resuming.
    skip_to: Option<&'a Resume>,
    is_recording: bool,
}

impl<'a> Runner<'a> {
    fn new(session: &'a Session, options: &'a RunOptions, project: Project) -> Self {
        let call = &options.call;
        Self {
            session,
            options,
            project,
            call: Call {
                scripted: true,
                keeps_statuses: true,
                idem_key: None,
                cancel: call.cancel.child_token(),
                ..call.clone()
            },
            variables: BTreeMap::new(),
            concealed: HashSet::new(),
            unset: Vec::new(),
            engine: None,
            copied_text: None,
            app: String::new(),
            open: Vec::new(),
            records: Vec::new(),
            used: Used::default(),
            sought: None,
            tapped: None,
            last_interaction: Instant::now(),
            skip_to: options.from.as_ref(),
            is_recording: false,
        }
    }

    async fn attempt(mut self, flow: &Flow) -> Attempt {
        // A script runs elsewhere, and must end if this future is dropped.
        let _stop_scripts = self.call.cancel.clone().drop_guard();
        let started = Instant::now();
        let stem = flow.file.file_stem().unwrap_or_default().to_string_lossy();
        let built_in = [
            ("MAESTRO_FILENAME", &*stem),
            ("MAESTRO_DEVICE_UDID", &self.session.device().id),
            ("MAESTRO_SHARD_ID", "1"),
            ("MAESTRO_SHARD_INDEX", "0"),
        ];
        let mut given = built_in.into_iter().chain(self.options.env.iter().map(|(k, v)| (&**k, &**v)));
        let ready = given.try_for_each(|(name, value)| self.set(name, value.to_owned()));
        let mut result = match ready.and_then(|()| self.check_outputs(flow)) {
            Ok(()) => self.flow(flow).await,
            Err(cause) => Err(self.before_steps(flow, cause)),
        };
        if let Some(from) = self.skip_to.filter(|_| result.is_ok()) {
            let cause = self.failure(
                Code::InvalidArgument,
                &format!("no step is at {from}"),
                "Give the lines that the failure named.",
            );
            result = Err(self.before_steps(flow, cause));
        }
        self.end_recording().await;
        let failure = result
            .err()
            .map(|failure| FlowFailure { command: self.resume_command(flow, &failure), ..*failure });
        Attempt { steps: self.records, failure, duration: started.elapsed() }
    }

    /// A failure of our own, as safe to show as the session's.
    fn failure(&self, code: Code, message: &str, hint: &str) -> Failure {
        Failure { message: self.safe(message), hint: self.safe(hint), ..Failure::new(code, "", "") }
    }

    /// One redacted line. It is never cut, since half a secret might not be recognised.
    fn safe(&self, text: &str) -> SafeText {
        if text.len() > LONGEST_LINE {
            return self.session.redact(&format!("({} bytes, too long to show)", text.len()));
        }
        self.session.redact_reply(&one_line(&self.session.redact_reply(text)))
    }

    fn heed_cancel(&self) -> Result<(), Failure> {
        if self.call.cancel.is_cancelled() {
            return Err(self.failure(Code::Cancelled, "the run was cancelled", "Run it again."));
        }
        Ok(())
    }

    async fn pause(&self, duration: std::time::Duration) -> Result<(), Failure> {
        self.call.cancel.run_until_cancelled(tokio::time::sleep(duration)).await;
        self.heed_cancel()
    }

    fn record(&mut self) -> Option<&mut StepRecord> {
        self.records.get_mut(self.open.last()?.1)
    }

    fn note(&mut self, text: &str) {
        let text = self.safe(text);
        self.used.add_to_report(&text);
        if let Some(record) = self.record() {
            record.notes.push(text);
        }
    }

    fn warn(&mut self, text: &str) {
        let text = self.safe(text);
        self.used.add_to_report(&text);
        if let Some(record) = self.record()
            && !record.warnings.contains(&text)
        {
            record.warnings.push(text);
        }
    }
}
