//! The session: one device, one call at a time.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ios_device::{DeviceInfo, DeviceKind, Lease};
use ios_policy::{By, Gate, Halt, Hardware, SafeText};
use ios_screen::Ref;
use secrecy::SecretString;
use serde::Serialize;
use tokio::sync::OwnedMappedMutexGuard;
use tokio::time::Instant;

use crate::audit::Audit;
use crate::batch::MAX_STEPS;
use crate::failure::Fault;
use crate::link::Link;
use crate::pipeline::Run;
use crate::replays::Replays;
use crate::secrets::Secrets;
use crate::sight::Sight;
use crate::verbs::StoppedReturn;
use crate::viewer::Window;
use crate::voice::Voice;
use crate::{
    Action, AuditEntry, Call, Code, Expectation, Failure, Observer, Outcome, RouteReport, Settings, Step,
};

/// Hands on one device. Clones share it, and their calls take turns.
#[derive(Clone)]
pub struct Session {
    pub(crate) shared: Arc<Shared>,
    /// `None` once closed.
    rig: Arc<tokio::sync::Mutex<Option<Rig>>>,
}

/// What can be reached while a call is running, so that a halt never waits for one.
pub(crate) struct Shared {
    pub info: DeviceInfo,
    pub settings: Settings,
    pub gate: Gate,
    pub voice: Voice,
    pub window: Window,
    pub halt: Mutex<Halt>,
    pub audit: Mutex<Audit>,
    pub observers: Mutex<Vec<Arc<dyn Observer>>>,
}

/// What one call at a time may use.
pub(crate) struct Rig {
    pub link: Link,
    pub sight: Sight,
    pub secrets: Secrets,
    /// No touch is sent before this, since a transition would swallow it.
    pub touch_after: Instant,
    /// When the latest gesture was answered.
    pub acted_at: Instant,
    pub stopped_return: Option<StoppedReturn>,
    replays: Replays,
}

pub(crate) type Turn = OwnedMappedMutexGuard<Option<Rig>, Rig>;

/// The data behind these locks stays valid if a holder panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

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
        let info = lease.info().clone();
        let hardware = if info.kind == DeviceKind::Phone { Hardware::Phone } else { Hardware::Simulator };
        let voice = Voice::new(&settings.policy, hardware, info.kind == DeviceKind::Virtual)?;
        settings.secrets.iter().for_each(|(name, secret)| voice.remember(name, secret));
        let window = Window::new(lease.transport());
        let link = Link::new(lease, settings.request_timeout);
        let audit =
            link.ask(|| link.wda.prepare()).await.and_then(|()| Audit::open(settings.audit_dir.as_deref()));
        let audit = audit.map_err(|fault| voice.failure(&fault, ""))?;
        let locale = link.wda.device_info().await.unwrap_or_default().current_locale;
        let rig = Rig {
            sight: Sight::new(&link),
            link,
            secrets: Secrets::new(&settings.secrets),
            touch_after: Instant::now(),
            acted_at: Instant::now(),
            stopped_return: None,
            replays: Replays::default(),
        };
        let shared = Shared {
            info,
            gate: Gate::new(settings.policy.clone(), hardware).with_locale(&locale),
            halt: Mutex::new(Halt::new(&settings.policy)),
            settings,
            voice,
            window,
            audit: Mutex::new(audit),
            observers: Mutex::default(),
        };
        Ok(Self { shared: Arc::new(shared), rig: Arc::new(Some(rig).into()) })
    }

    /// Waits for the running call, then gives the device back. Apps stay as they are.
    pub async fn close(&self) {
        if let Some(rig) = self.rig.lock().await.take() {
            self.shared.window.show(None);
            rig.link.close().await;
        }
    }

    /// The highest ref given out so far.
    pub async fn last_ref(&self) -> Ref {
        self.rig.lock().await.as_ref().map(|rig| rig.sight.refs.last()).unwrap_or_default()
    }

    /// Gives out no ref up to an earlier session's last, so that a caller's old refs are stale and not another element's.
    pub async fn skip_refs(&self, last: Ref) {
        self.rig.lock().await.iter_mut().for_each(|rig| rig.sight.refs.skip_past(last));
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
        self.once(step, call, |mut run, step| {
            Box::pin(async move { (run.single(&step).await, run.has_sent()) })
        })
        .await?
    }

    /// Runs steps in order until [the guard](crate::batch::guard) stops them. A failed step is in the report.
    pub async fn route(&self, steps: Vec<Step>, call: &Call) -> Result<RouteReport, Failure> {
        if !(1..=MAX_STEPS).contains(&steps.len()) {
            return Err(self.refuse(&Fault::invalid(format!("a route has from 1 to {MAX_STEPS} steps"))));
        }
        self.once(steps, call, |mut run, steps| {
            Box::pin(async move { (run.route(&steps).await, run.has_sent()) })
        })
        .await
    }

    /// Stops every action, the running one at its next gesture. Reading still works.
    pub fn halt(&self, reason: &str, by: By) {
        lock(&self.shared.halt).set(reason, by);
        self.shared.note(&format!("halt by {by:?}: {reason}"), None);
    }

    /// Lifts a halt. One that a person set is lifted only by a person.
    pub fn resume(&self, by: By) -> Result<(), Failure> {
        let lifted = lock(&self.shared.halt).lift(by).map_err(Fault::from);
        self.shared.note(&format!("resume by {by:?}"), lifted.as_ref().err());
        lifted.map_err(|fault| self.refuse(&fault))
    }

    /// The device.
    pub fn device(&self) -> &DeviceInfo {
        &self.shared.info
    }

    /// The settings that it was opened with.
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// How the session stands, without asking the device.
    pub fn status(&self) -> Status {
        let halted = lock(&self.shared.halt).reason().map(|reason| self.redact(reason));
        let audit = lock(&self.shared.audit);
        Status { device: self.device().clone(), halted, audit_entries: audit.len(), audit_file: audit.path() }
    }

    /// The latest entries of the audit trail, oldest first. [`Status::audit_file`] has them all.
    pub fn trail(&self) -> Vec<AuditEntry> {
        lock(&self.shared.audit).latest()
    }

    /// Tells an observer of every later step.
    pub fn watch(&self, observer: Arc<dyn Observer>) {
        lock(&self.shared.observers).push(observer);
    }

    /// Adds a secret that can be typed by name, and hides it from now on.
    pub async fn conceal(&self, name: &str, secret: SecretString) {
        self.shared.voice.remember(name, &secret);
        if let Some(rig) = self.rig.lock().await.as_mut() {
            rig.secrets.insert(name, secret);
            rig.sight.forget();
        }
    }

    /// Hides secrets and private data in text, and strips its control characters.
    pub fn redact(&self, text: &str) -> SafeText {
        self.shared.voice.seal(text)
    }

    /// [Redacts](Self::redact) a whole reply and, on the virtual iPhone, says that the device is virtual.
    pub fn reply(&self, text: &str) -> SafeText {
        self.shared.voice.reply(text)
    }

    pub(crate) fn refuse(&self, fault: &Fault) -> Failure {
        self.shared.voice.failure(fault, "")
    }

    /// Waits for the calls ahead of this one.
    pub(crate) async fn turn(&self, call: &Call) -> Result<Turn, Failure> {
        let waited = call.cancel.run_until_cancelled(self.rig.clone().lock_owned()).await;
        let guard = waited.ok_or_else(|| self.refuse(&crate::pipeline::cancelled()))?;
        let closed = Fault::new(Code::DeviceNotReady, "the session is closed", "Open a session first.");
        tokio::sync::OwnedMutexGuard::try_map(guard, Option::as_mut).map_err(|_| self.refuse(&closed))
    }

    /// Runs `work` at most once for the call's `idem_key`. `work` says whether it sent anything.
    ///
    /// It runs as a task of its own so that, if the caller's future is dropped, it still ends as a
    /// cancelled call does: recorded, and remembered under its key.
    async fn once<R, T>(&self, request: R, call: &Call, work: Work<R, T>) -> Result<T, Failure>
    where
        R: fmt::Debug + Send + 'static,
        T: Clone + Send + Sync + 'static,
    {
        let mut rig = self.turn(call).await?;
        let ticket = call.idem_key.as_deref().map(|key| Replays::ticket(key, &request));
        if let Some(ticket) = &ticket
            && let Some(earlier) = rig.replays.recall(ticket).map_err(|fault| self.refuse(&fault))?
        {
            return Ok(earlier);
        }
        let (shared, call) =
            (self.shared.clone(), Call { cancel: call.cancel.child_token(), ..call.clone() });
        let _cancel_if_dropped = call.cancel.clone().drop_guard();
        let task = tokio::spawn(async move {
            let (result, has_sent) = work(Run::new(&shared, &mut rig, &call), request).await;
            if let Some(ticket) = ticket.filter(|_| has_sent) {
                rig.replays.keep(ticket, result.clone());
            }
            result
        });
        let broke = |error| {
            Fault::new(Code::Internal, format!("{error}"), "Check the screen, and report this fault.")
        };
        task.await.map_err(|error| self.refuse(&broke(error)))
    }
}

type Work<R, T> = for<'a> fn(Run<'a>, R) -> std::pin::Pin<Box<dyn Future<Output = (T, bool)> + Send + 'a>>;

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{} audit entries", self.device, self.audit_entries)?;
        if let Some(file) = &self.audit_file {
            write!(f, " in {}", file.display())?;
        }
        self.halted.iter().try_for_each(|reason| write!(f, "\nhalted: {reason}"))
    }
}
