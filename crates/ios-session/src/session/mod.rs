//! The session: one device, one call at a time.

mod reading;

use std::fmt;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use image::RgbImage;
use ios_device::driver::Driver;
use ios_device::{DeviceInfo, DeviceKind, Lease};
use ios_policy::{By, Gate, Hardware, SafeText};
use ios_screen::{Ref, Screen, View, hash};
use secrecy::SecretString;
use serde::Serialize;
use tokio::sync::{Mutex, OwnedMappedMutexGuard, OwnedMutexGuard, watch};

use crate::api::batch::MAX_STEPS;
use crate::api::{
    Action, AuditEntry, Call, Code, Expectation, Failure, Fault, Observer, Outcome, RouteReport, Settings,
    Step, TrustedApps,
};
use crate::executor::Hands;
use crate::link::Link;
use crate::lock;
use crate::oversight::Oversight;
use crate::reader::{Reader, Window};
use crate::report::{Audit, Claim, Redaction, Replays, Replies};
use crate::turn::Turn;

/// Hands on one device. Clones share it, and their calls take turns.
#[derive(Clone)]
pub struct Session {
    device: Arc<DeviceInfo>,
    oversight: Arc<Oversight>,
    window: Arc<Window>,
    replays: Arc<Replays>,
    /// `None` once closed.
    turn: Arc<Mutex<Option<Turn>>>,
}

/// A request's work on its turn. It also says whether it sent anything.
type Work<R, T> =
    for<'a> fn(&'a mut Turn, &'a R, u64, &'a Call) -> Pin<Box<dyn Future<Output = (T, bool)> + Send + 'a>>;

/// How a session stands.
#[derive(Debug, Clone, Serialize)]
pub struct Status {
    /// The device.
    pub device: DeviceInfo,
    /// Why it is halted, if it is.
    pub halted: Option<SafeText>,
    /// How many entries its audit trail has.
    pub audit_entries: u64,
    /// Where the trail is written.
    pub audit_file: Option<PathBuf>,
}

impl Session {
    /// Opens a session on a leased device, leaving its screen as it is.
    pub async fn open(lease: Lease, settings: Settings) -> Result<Self, Failure> {
        let device = Arc::new(lease.info().clone());
        let hardware = if device.kind == DeviceKind::Phone { Hardware::Phone } else { Hardware::Simulator };
        let redaction = Arc::new(Redaction::new(&settings, hardware, device.kind == DeviceKind::Virtual)?);
        let window = Arc::new(Window::new(lease.driver(settings.request_timeout)));
        let link = Arc::new(Link::new(lease, settings.request_timeout, redaction.clone()));
        let failed = |fault| redaction.failure(&fault);
        link.ask(Driver::prepare).await.map_err(failed)?;
        let audit = Audit::open(settings.audit_dir.as_deref(), device.id.clone(), redaction.clone())
            .map_err(failed)?;
        // The gate can tell a page's language without it.
        let locale = link.once(Driver::identity).await.unwrap_or_default().current_locale;
        let gate = Arc::new(Gate::new(settings.policy.clone(), hardware).with_locale(&locale));

        let reader =
            Reader::new(link.clone(), gate.clone(), redaction.clone(), window.clone(), settings.ocr.clone());
        let replies = Replies::new(redaction.clone(), whole_view(&settings));
        let oversight = Arc::new(Oversight::new(settings, gate, redaction, audit));
        let turn = Turn::new(oversight.clone(), Hands::new(oversight.clone(), link, reader), replies);
        Ok(Self { device, oversight, window, replays: Arc::default(), turn: Arc::new(Some(turn).into()) })
    }

    /// Waits for the running call, then gives the device back. Apps stay as they are.
    pub async fn close(&self) {
        if let Some(turn) = self.turn.lock().await.take() {
            self.window.show(None);
            turn.hands.close().await;
        }
    }

    /// The URLs at which the device can be driven or watched past the gate. Keep what you do not trust from them.
    pub async fn addresses(&self) -> Vec<String> {
        match self.turn.lock().await.as_ref() {
            Some(turn) => turn.hands.addresses().await,
            None => Vec::new(),
        }
    }

    /// The highest ref given out so far.
    pub async fn last_ref(&self) -> Ref {
        self.turn.lock().await.as_ref().map(|turn| turn.hands.reader.refs().last()).unwrap_or_default()
    }

    /// Gives out no ref up to an earlier session's last, so that a caller's old refs are stale and not another element's.
    pub async fn skip_refs(&self, last: Ref) {
        if let Some(turn) = self.turn.lock().await.as_mut() {
            turn.hands.reader.refs_mut().skip_past(last);
        }
    }

    /// Carries out one action, and reports the screen that it produced.
    pub async fn act(&self, action: Action, call: &Call) -> Result<Outcome, Failure> {
        self.step(action.into(), call).await
    }

    /// Waits until an expectation holds, up to its deadline.
    pub async fn expect(&self, expectation: Expectation, call: &Call) -> Result<Outcome, Failure> {
        self.step(expectation.into(), call).await
    }

    /// Carries out an action or checks an expectation.
    pub async fn step(&self, step: Step, call: &Call) -> Result<Outcome, Failure> {
        self.run(step, call, |turn, step, request, call| Box::pin(turn.step(step, request, call))).await?
    }

    /// Runs steps in order until [the guard](crate::batch::guard) stops them. A failed step is in the report.
    pub async fn route(&self, steps: Vec<Step>, call: &Call) -> Result<RouteReport, Failure> {
        if !(1..=MAX_STEPS).contains(&steps.len()) {
            return Err(self.refuse(&Fault::invalid(format!("a route has from 1 to {MAX_STEPS} steps"))));
        }
        self.run(steps, call, |turn, steps, request, call| Box::pin(turn.route(steps, request, call))).await
    }

    /// Runs work that is made of several calls, such as a flow, under the call's `idem_key`.
    ///
    /// `work` gets what it gave for that key before, to give again or go on from. Its calls must not carry the key.
    pub async fn keyed<T, F>(
        &self,
        request: &impl fmt::Debug,
        call: &Call,
        work: impl FnOnce(Option<T>) -> F,
    ) -> Result<T, Failure>
    where
        T: Clone + Send + Sync + 'static,
        F: Future<Output = T>,
    {
        let Some(mut claim) = self.claim(request_hash(request), call).await? else {
            return Ok(work(None).await);
        };
        let earlier = claim.earlier().map_err(|fault| self.refuse(&fault))?;
        claim.begin();
        let result = work(earlier).await;
        claim.keep(result.clone());
        Ok(result)
    }

    /// Stops every action, the running one at its next gesture. Reading still works.
    pub fn halt(&self, reason: &str, by: By) {
        self.oversight.halt().set(reason, by);
        self.oversight.audit.note(&format!("halt by {by:?}: {reason}"), None);
    }

    /// Lifts a halt. One that a person set is lifted only by a person.
    pub fn resume(&self, by: By) -> Result<(), Failure> {
        let lifted = self.oversight.halt().lift(by);
        // A halt file that is still there sets its halt again.
        let lifted = lifted.and_then(|()| self.oversight.halt().check()).map_err(Fault::from);
        self.oversight.audit.note(&format!("resume by {by:?}"), lifted.as_ref().err());
        lifted.map_err(|fault| self.refuse(&fault))
    }

    /// Halts, as by a person, whenever this file exists, and resumes when it goes.
    pub fn heed_halt_file(&self, file: PathBuf) {
        self.oversight.heed(file);
    }

    /// Says where a person's answers of "always" are kept. By default they last as long as the session.
    pub fn keep_trust_in(&self, apps: TrustedApps) {
        *lock(&self.oversight.trusted_apps) = apps;
    }

    /// The device.
    pub fn device(&self) -> &DeviceInfo {
        &self.device
    }

    /// The settings that it was opened with.
    pub fn settings(&self) -> &Settings {
        &self.oversight.settings
    }

    /// The view that replies use: the whole screen, within the token budget.
    pub fn view(&self) -> View {
        whole_view(self.settings())
    }

    /// How the session stands, without asking the device.
    pub fn status(&self) -> Status {
        let halted = self.oversight.halt().reason().map(|reason| self.redact_reply(reason));
        let audit = &self.oversight.audit;
        Status {
            device: self.device().clone(),
            halted,
            audit_entries: audit.written(),
            audit_file: audit.path(),
        }
    }

    /// The latest entries of the audit trail, oldest first. [`Status::audit_file`] has them all.
    pub fn trail(&self) -> Vec<AuditEntry> {
        self.oversight.audit.latest()
    }

    /// Tells an observer of every later step.
    pub fn watch(&self, observer: Arc<dyn Observer>) {
        self.oversight.watch(observer);
    }

    /// Each screen as the session reads it: `None` before the first, and while a blocked app is in front.
    ///
    /// A screen holds no stored secret, but pass its text through [`Session::redact`] before showing or storing it.
    pub fn screens(&self) -> watch::Receiver<Option<Arc<Screen>>> {
        self.window.screens()
    }

    /// A masked picture for the person watching, to be taken when [`Session::screens`] changes.
    ///
    /// It reads no tree, so is masked by the session's own reads on either side of it. `None` if either
    /// is of a blocked app.
    pub async fn peek(&self, max_edge: u32) -> Option<RgbImage> {
        self.window.picture(max_edge, &self.oversight.redaction).await
    }

    /// Adds a stored secret: it can be typed by name, is masked on every screen, and no check can look inside it.
    pub async fn conceal(&self, name: &str, secret: SecretString) {
        self.oversight.redaction.store(name, secret);
        if let Some(turn) = self.turn.lock().await.as_mut() {
            turn.hands.reader.outdate();
        }
    }

    /// Keeps a value that the caller knows, such as a flow's password, out of replies, pictures and the trail.
    ///
    /// Targets and checks still match it, and it is no secret that can be typed by name.
    pub fn keep_out_of_replies(&self, name: &str, value: &SecretString) {
        self.oversight.redaction.change_rules().remember_callers(name, value);
    }

    /// Hides secrets and private data in text from anywhere, and strips its control characters.
    pub fn redact(&self, text: &str) -> SafeText {
        self.oversight.redaction.rules().seal(text)
    }

    /// The same for text that goes back to the caller, made of its own words and this session's screens.
    ///
    /// Those screens hold no stored secret, and hiding one in the caller's words would confirm a guess.
    pub fn redact_reply(&self, text: &str) -> SafeText {
        self.oversight.redaction.seal(text)
    }

    /// The same for such text that will be stored, which also hides what the caller has typed into password fields.
    pub fn redact_record(&self, text: &str) -> SafeText {
        self.oversight.redaction.seal_record(text)
    }

    /// [Redacts](Self::redact_reply) a whole reply and, on the virtual iPhone, says that the device is virtual.
    pub fn reply(&self, text: &str) -> SafeText {
        self.oversight.redaction.reply(text)
    }

    fn refuse(&self, fault: &Fault) -> Failure {
        self.oversight.redaction.failure(fault)
    }

    /// Waits for the calls ahead of this one.
    async fn take_turn(&self, call: &Call) -> Result<OwnedMappedMutexGuard<Option<Turn>, Turn>, Failure> {
        let waited = call.cancel.run_until_cancelled(self.turn.clone().lock_owned()).await;
        let guard = waited.ok_or_else(|| self.refuse(&Fault::cancelled()))?;
        let closed = Fault::new(Code::DeviceNotReady, "the session is closed", "Open a session first.");
        OwnedMutexGuard::try_map(guard, Option::as_mut).map_err(|_| self.refuse(&closed))
    }

    async fn claim(&self, request: u64, call: &Call) -> Result<Option<Claim>, Failure> {
        // Some clients send every optional argument, empty.
        let Some(key) = call.idem_key.as_ref().filter(|key| !key.is_empty()) else { return Ok(None) };
        let claim = call.cancel.run_until_cancelled(self.replays.claim(key, request)).await;
        claim.unwrap_or_else(|| Err(Fault::cancelled())).map(Some).map_err(|fault| self.refuse(&fault))
    }

    /// Runs a request at most once for the call's `idem_key`, unless it stopped at a question and can go on from there.
    ///
    /// It runs as a task of its own so that, if the caller's future is dropped, it still ends as a
    /// cancelled call does: recorded, and remembered under its key.
    async fn run<R, T>(&self, request: R, call: &Call, work: Work<R, T>) -> Result<T, Failure>
    where
        R: fmt::Debug + Send + Sync + 'static,
        T: Clone + Send + Sync + 'static,
    {
        let id = request_hash(&request);
        let (claim, mut turn) = (self.claim(id, call).await?, self.take_turn(call).await?);
        let resumes = call.cancel.run_until_cancelled(turn.can_resume(id)).await.unwrap_or_default();
        if let (Some(claim), false) = (&claim, resumes)
            && let Some(earlier) = claim.earlier().map_err(|fault| self.refuse(&fault))?
        {
            return Ok(earlier);
        }
        let call = Call { cancel: call.cancel.child_token(), ..call.clone() };
        let _cancel_if_dropped = call.cancel.clone().drop_guard();
        let task = tokio::spawn(async move {
            let (result, has_sent) = work(&mut turn, &request, id, &call).await;
            if let (Some(claim), true) = (claim, has_sent) {
                claim.keep(result.clone());
            }
            result
        });
        let broke = |error| {
            Fault::new(Code::Internal, format!("{error}"), "Check the screen, and report this fault.")
        };
        task.await.map_err(|error| self.refuse(&broke(error)))
    }
}

fn whole_view(settings: &Settings) -> View {
    View { budget: settings.token_budget, ..View::default() }
}

/// Tells requests apart by everything that they hold.
fn request_hash(request: &impl fmt::Debug) -> u64 {
    hash(format!("{request:?}"))
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{} audit entries", self.device, self.audit_entries)?;
        if let Some(file) = &self.audit_file {
            write!(f, " in {}", file.display())?;
        }
        self.halted.iter().try_for_each(|reason| write!(f, "\nhalted: {reason}"))
    }
}
