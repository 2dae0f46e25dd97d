//! One step's hands on the device: authorise, spend the permit, send, settle, record.

mod banner;
mod consent;
mod gesture;
mod host_tool;
mod picture_before;
mod progress;
mod rest;
mod settle;
mod warnings;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ios_device::driver::{DriverError, Input, Trouble};
use ios_policy::{Attempt, Intent, Stated};
use ios_screen::{Element, Screen, Tier, hash};
use tokio::time::{Instant, sleep_until};

use self::consent::Consent;
use self::gesture::Means;
pub use self::gesture::{Gesture, touch_point};
pub use self::host_tool::needs;
use self::picture_before::PictureBefore;
pub use self::progress::Found;
use self::progress::Progress;
pub use self::rest::Watch;
use self::settle::Settling;
use self::warnings::Warnings;
use crate::api::{
    Action, Button, Call, Code, Done, Effect, Fault, FaultDetail, Note, Phase, Phases, Step, Stopwatch,
};
use crate::link::{Link, Setbacks};
use crate::oversight::Oversight;
use crate::reader::{Freshness, Keys, Queries, Reader, Reading};
use crate::report::{Line, Redaction};
use crate::wait::{SNAPSHOT_MENDS, TARGET_APPEARS, TRANSITION, Wait};

/// What executors work with, one step after another.
pub struct Hands {
    oversight: Arc<Oversight>,
    link: Arc<Link>,
    pub reader: Reader,
    /// No touch is sent before this, since a transition would swallow it.
    touch_after: Instant,
    /// Typing that stopped at a return key: a hash of the request and its field, and the line that the key leads to.
    stopped_typing: Option<(u64, usize)>,
    warnings: Warnings,
}

/// Carries out one step. Nothing else changes the device.
pub struct Executor<'a> {
    hands: &'a mut Hands,
    call: &'a Call,
    step: &'a Step,
    /// What the caller says that the step does, until a gesture has been judged by it.
    stated: Option<Stated>,
    /// The screen that the caller was last told of.
    told: Option<Arc<Screen>>,
    progress: Progress,
    /// The picture before the action, to catch a change that the tree does not show.
    picture: Option<PictureBefore>,
    stopwatch: Stopwatch,
    requests_before: u64,
    started: SystemTime,
    sent_at: Instant,
}

/// What the device said to a gesture that may have run.
pub enum Sent {
    /// It was done, or the reply was lost and the screen must say.
    Accepted,
    /// A host tool did it, and made this: a bundle id or a file.
    Made(String),
    /// iOS gave this reason for not opening an app or a link, or for not turning.
    Refused(DriverError),
}

/// What a finished step leaves, besides its result.
pub struct Trace {
    pub subject: Option<Found>,
    pub tier: Option<Tier>,
    /// The screens before and after it, unless they are a blocked app's.
    pub before: Option<Arc<Screen>>,
    pub after: Option<Arc<Screen>>,
    /// The screen before any of its gestures.
    pub started_on: Option<Arc<Screen>>,
    pub has_sent: bool,
    pub phases: Phases,
}

impl Hands {
    pub fn new(oversight: Arc<Oversight>, link: Arc<Link>, reader: Reader) -> Self {
        Self {
            oversight,
            link,
            reader,
            touch_after: Instant::now(),
            stopped_typing: None,
            warnings: Warnings::default(),
        }
    }

    pub async fn addresses(&self) -> Vec<String> {
        self.link.driver().addresses().await
    }

    pub async fn close(self) {
        self.link.close().await;
    }
}

impl<'a> Executor<'a> {
    pub fn new(
        hands: &'a mut Hands,
        call: &'a Call,
        step: &'a Step,
        stated: Option<Stated>,
        told: Option<Arc<Screen>>,
    ) -> Self {
        Self {
            requests_before: hands.link.driver().requests(),
            hands,
            call,
            step,
            stated,
            told,
            progress: Progress::default(),
            picture: None,
            stopwatch: Stopwatch::start(),
            started: SystemTime::now(),
            sent_at: Instant::now(),
        }
    }

    /// Reads the screen that an action starts on, be it a blocked app's.
    pub async fn begin(&mut self, action: &Action) -> Result<(), Fault> {
        self.hands.oversight.may_act()?;
        let reader = &mut self.hands.reader;
        let earlier = reader.current().map(|reading| reading.screen.clone());
        let leaves = matches!(action, Action::Launch { .. } | Action::Press(Button::Home));
        let mut screen =
            reader.read(if leaves { Freshness::InPassing } else { Freshness::ToTouch }).await?.screen;
        // A snapshot that failed hides what a point or a key would press, and the next often works.
        let mut wait = Wait::up_to(SNAPSHOT_MENDS + reader.read_cost() * 2);
        while action.is_in_app()
            && screen.has_failed()
            && !reader.is_leaving_app_unread()
            && let Some(next) = reader.read_again(&mut wait, "a failed snapshot").await?
        {
            screen = next.screen;
        }
        reader.expect_keys(None);
        if let Some(text) = action.text() {
            self.hands.oversight.redaction.change_rules().note_typed(text);
        }
        self.progress.earlier = earlier.filter(|earlier| !Arc::ptr_eq(earlier, &screen));
        self.progress.before = Some(screen.clone());
        self.picture = PictureBefore::take(&self.hands.reader, action, &screen).await;
        // A label meant for an app that has died since could match an icon of the home screen.
        self.check_departed_app(action.is_in_app()).await
    }

    /// Reads the screen, and refuses a blocked app's.
    pub async fn read(&mut self, freshness: Freshness) -> Result<Reading, Fault> {
        let reading = self.hands.reader.read(freshness).await?;
        self.progress.before.get_or_insert_with(|| reading.screen.clone());
        self.admit(&reading.screen).map(|()| reading)
    }

    /// The screen to act on.
    pub async fn screen(&mut self) -> Result<Arc<Screen>, Fault> {
        Ok(self.read(Freshness::ToTouch).await?.screen)
    }

    /// Logs what was seen and reads again, unless the wait is over.
    pub async fn read_again(&mut self, wait: &mut Wait, saw: &str) -> Result<Option<Reading>, Fault> {
        self.stopwatch.enter(Phase::Resolve);
        let Some(reading) = self.hands.reader.read_again(wait, saw).await? else { return Ok(None) };
        self.admit(&reading.screen).map(|()| Some(reading))
    }

    /// Sends a gesture, waits for what it does, and gives the screen that it produced.
    pub async fn perform(&mut self, gesture: Gesture<'_>, watch: Watch<'_>) -> Result<Arc<Screen>, Fault> {
        self.send(gesture).await?;
        self.settle(watch).await
    }

    /// Has a gesture authorised on the latest screen, and sends it once.
    ///
    /// If its reply is lost this still succeeds, so that the screen can say what happened, but nothing more is sent.
    pub async fn send(&mut self, masked: Gesture<'_>) -> Result<Sent, Fault> {
        if let Some(error) = &self.progress.lost {
            return Err(Fault::new(Code::OutcomeUnknown, "the action stopped part-way", error.to_string()));
        }
        self.stopwatch.enter(Phase::Authorise);
        banner::require_clear(&masked, &mut self.hands.reader).await?;
        let judged = self.last_reading()?;
        let gesture = masked.on(|element| judged.unmasked(element));
        let consent = Consent {
            oversight: &self.hands.oversight,
            call: self.call,
            step: self.step,
            stated: self.hands.warnings.about(&masked, self.step, &judged.screen, &mut self.stated),
        };
        let permit = consent.permit(&gesture, &masked, &judged, &mut self.hands.reader).await?;
        if matches!(gesture.means, Means::Fingers(_) | Means::Driver(Input::DoubleTap(_))) {
            sleep_until(self.hands.touch_after).await;
        }
        // One may have come while a person was deciding.
        banner::require_clear(&masked, &mut self.hands.reader).await?;
        let gesture = permit.spend(&self.last_reading()?.truth)?;
        self.note_sending()?;
        let sent = self.deliver(&gesture.means).await;
        self.hands.reader.gesture_ended();
        self.progress.has_acted |= !gesture.is_preparation && matches!(sent, Ok(Sent::Accepted));
        sent
    }

    /// Waits for what the last gesture did, and gives the screen that it produced.
    pub async fn settle(&mut self, watch: Watch<'_>) -> Result<Arc<Screen>, Fault> {
        self.stopwatch.enter(Phase::Settle);
        let (before, max_wait) = (&self.last_reading()?, self.hands.oversight.settings.max_wait);
        let settling = Settling {
            reader: &mut self.hands.reader,
            call: self.call,
            before,
            sent_at: self.sent_at,
            max_wait,
        };
        let (after, settled) = settling.run(watch).await?;
        self.progress.settled = settled;
        if !after.lean.same_page(&before.lean) {
            self.hands.touch_after = self.hands.reader.acted_at() + TRANSITION;
        }
        self.stopwatch.enter(Phase::Verify);
        self.check_departed_app(!watch.leaves_app).await?;
        Ok(after.screen)
    }

    /// Gets ready to begin again after a gesture that provably never ran. False if that is not the fault, or not safe.
    pub async fn recover(&mut self, fault: &Fault, setbacks: &mut Setbacks) -> Result<bool, Fault> {
        if matches!(fault.detail, Some(FaultDetail::Passed)) && !self.progress.has_typed {
            return Ok(!std::mem::replace(&mut self.progress.has_begun_again, true));
        }
        let mends = |error: &&DriverError| {
            matches!(error.trouble, Trouble::NoSession | Trouble::Unreachable | Trouble::Locked)
        };
        match fault.never_sent().filter(mends) {
            // Whatever came before that gesture only scrolled, focused or adjusted.
            Some(error) if !self.progress.has_typed => {
                self.hands.link.recover(error.clone(), setbacks).await.map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Says what the screens show a finished action to have done.
    pub async fn conclude(&mut self, mut done: Done) -> Result<(Done, Effect), Fault> {
        let after = self.current();
        let mut effect = self.progress.effect(&mut done, after.as_deref(), self.redaction());
        if effect == Effect::NoChange
            && self.progress.gestures == 1
            && let Some(picture) = &self.picture
            && picture.has_changed(&self.hands.reader).await
        {
            effect = Effect::Changed;
            done.notes.push(Note::OnlyPictureChanged);
        }
        self.progress.require_known(&mut done, effect)?;
        done.notes.extend(self.progress.settled.unfinished.take());
        if let (Some(after), true) = (after, self.has_sent()) {
            self.admit(&after).map_err(|fault| fault.after(format_args!("{} was done, but ", self.step)))?;
        }
        Ok((done, effect))
    }

    /// Adds to an action's fault what the caller must know of gestures already sent.
    pub async fn qualify(&mut self, mut fault: Fault) -> Fault {
        // The last gesture may still be taking effect, and the next action starts from what is read here.
        let mut is_unseen = self.progress.has_acted
            && (matches!(fault.detail, Some(FaultDetail::DeviceFailed | FaultDetail::NeverSent(_)))
                || fault.code == Code::DeviceLocked);
        if self.has_sent() && self.current().is_none() {
            match self.settle(Watch::ANYTHING).await {
                Err(crash) if crash.code == Code::AppCrashed => fault = crash,
                result => is_unseen |= result.is_err(),
            }
        }
        if matches!(
            fault.code,
            Code::ValueMismatch | Code::TextMismatch | Code::AlertNotHandled | Code::Timeout
        ) {
            fault.waited = fault.waited.or(self.progress.settled.log.take());
        }
        match (&self.progress.lost, &self.progress.subject) {
            (_, Some(Found { element, .. })) if fault.code == Code::AppCrashed && self.has_sent() => {
                fault.after(format_args!("{} was touched, and ", self.redaction().name(element)))
            }
            _ if fault.code == Code::AppCrashed => fault,
            (Some(error), _) => Fault::unknown_outcome(format!("{error}; {}", fault.message)),
            _ if is_unseen => {
                Fault::unknown_outcome(format!("the action was sent, but then {}", fault.message))
            }
            _ => fault,
        }
    }

    /// Tells the audit trail and the halt's counters how the step ended.
    pub fn record(self, result: Result<Effect, &Fault>) -> Trace {
        let admitted = |screen: Option<Arc<Screen>>| screen.filter(|screen| self.admit(screen).is_ok());
        let (before, after) = (admitted(self.progress.before.clone()), admitted(self.current()));
        let started_on = admitted(self.progress.started_on.clone()).or(before.clone());
        let phases = self.stopwatch.phases(self.hands.link.driver().requests() - self.requests_before);
        self.hands.oversight.audit.finished(&self.audit_line(), result, phases);

        let counts = |fault: &Fault| {
            !fault.code.is_refusal() && !matches!(fault.code, Code::InvalidArgument | Code::Cancelled)
        };
        if let Step::Act(action) = self.step
            && !self.call.scripted
            && result.err().is_none_or(counts)
        {
            let [before, after] =
                [&before, &after].map(|screen| screen.as_ref().map_or(0, |it| it.content_hash()));
            let attempt =
                Attempt { action: hash(format!("{action:?}")), before, after, failed: result.is_err() };
            self.hands.oversight.halt().record(attempt);
        }
        self.hands.reader.idle();
        let Progress { subject, tier, gestures, .. } = self.progress;
        Trace { subject, tier, before, after, started_on, has_sent: gestures > 0, phases }
    }

    /// Names the element that the step is about.
    pub fn set_subject(&mut self, found: Found, tier: Option<Tier>) {
        (self.progress.subject, self.progress.tier) = (Some(found), tier);
    }

    pub fn has_subject(&self) -> bool {
        self.progress.subject.is_some()
    }

    /// Measures the step's effect from this screen, since what came before only prepared it.
    pub fn measure_from(&mut self, screen: Arc<Screen>) {
        if self.progress.before.as_ref().is_some_and(|before| before.differs_from(&screen)) {
            self.picture = None;
        }
        self.progress.before = Some(screen);
    }

    /// Says what is about to be typed, so that the fields that take it are treated accordingly.
    pub fn expect_keys(&mut self, keys: Option<Keys>) {
        self.hands.reader.expect_keys(keys);
    }

    /// Where the last typing stopped at a return key, for the same request to go on from.
    pub fn stopped_typing(&mut self) -> &mut Option<(u64, usize)> {
        &mut self.hands.stopped_typing
    }

    /// Fails, once, if an app that has left the front has exited. `is_unexpected` is whether that would be news.
    pub async fn check_departed_app(&mut self, is_unexpected: bool) -> Result<(), Fault> {
        match self.hands.reader.take_departed() {
            Some(app) if is_unexpected => self.require_running(&app).await,
            _ => Ok(()),
        }
    }

    pub async fn require_running(&self, app: &str) -> Result<(), Fault> {
        self.queries().require_running(app, self.started).await
    }

    /// Refuses a blocked app's screen.
    pub fn admit(&self, screen: &Screen) -> Result<(), Fault> {
        self.hands.oversight.admit(screen)
    }

    /// Refuses a blocked app.
    pub fn admit_app(&self, bundle_id: &str) -> Result<(), Fault> {
        Ok(self.hands.oversight.gate.may_enter(bundle_id)?)
    }

    /// Whether this would be risky on the latest screen, even if the settings let it through unasked.
    pub fn is_risky(&self, intent: Intent) -> bool {
        let Some(reading) = self.hands.reader.last() else { return true };
        self.hands.oversight.gate.is_risky(&intent.map(|element| reading.unmasked(element)), &reading.truth)
    }

    /// What a field of the latest screen really holds. It is for comparing, never for showing.
    pub fn true_value(&self, field: &Element) -> String {
        let last = self.hands.reader.last();
        let field =
            last.and_then(|last| Some(last.unmasked(last.screen.get(field.reference)?))).unwrap_or(field);
        field.value.clone().unwrap_or_default()
    }

    pub fn reader(&self) -> &Reader {
        &self.hands.reader
    }

    pub fn queries(&self) -> Queries<'_> {
        self.hands.reader.queries()
    }

    pub fn redaction(&self) -> &Redaction {
        &self.hands.oversight.redaction
    }

    /// The latest screen, unless a gesture has been sent since.
    pub fn current(&self) -> Option<Arc<Screen>> {
        self.hands.reader.current().map(|reading| reading.screen.clone())
    }

    /// The screen that the step's effect is measured from.
    pub fn before(&self) -> Option<&Screen> {
        self.progress.before.as_deref()
    }

    /// The last read before this step, if the step has made its own.
    pub fn earlier(&self) -> Option<Arc<Screen>> {
        self.progress.earlier.clone()
    }

    pub fn told(&self) -> Option<&Screen> {
        self.told.as_deref()
    }

    /// How long a target may take to appear.
    pub fn patience(&self) -> Duration {
        self.call.patience.unwrap_or(TARGET_APPEARS)
    }

    pub fn report_progress(&self, line: &str) {
        self.call.report(line);
    }

    pub fn has_sent(&self) -> bool {
        self.progress.gestures > 0
    }

    pub fn reply_was_lost(&self) -> bool {
        self.progress.lost.is_some()
    }

    /// Whether the screen differs from the one that the last gesture was sent on.
    pub fn last_gesture_showed(&self) -> bool {
        self.progress
            .sent_on
            .as_ref()
            .zip(self.current())
            .is_none_or(|(before, after)| before.differs_from(&after))
    }

    fn last_reading(&self) -> Result<Reading, Fault> {
        let unread = || Fault::new(Code::Internal, "no screen has been read", "Report this fault.");
        self.hands.reader.last().cloned().ok_or_else(unread)
    }

    /// The last checks before the device is changed, and the record that it is about to be.
    fn note_sending(&mut self) -> Result<(), Fault> {
        self.hands.oversight.may_act()?;
        self.progress.sent_on = self.current();
        if !self.has_sent() {
            self.progress.started_on = self.current();
            // What changed while the target was awaited is not this action's doing.
            if let Some(screen) = self.current() {
                self.measure_from(screen);
            }
            self.hands.oversight.audit.sending(&self.audit_line());
            self.hands.oversight.audit.require_intact()?;
        }
        self.stopwatch.enter(Phase::Perform);
        self.hands.reader.gesture_begins();
        self.progress.gestures += 1;
        self.sent_at = Instant::now();
        Ok(())
    }

    async fn deliver(&mut self, means: &Means<'_>) -> Result<Sent, Fault> {
        let input = match means {
            Means::HostTool(action) => {
                return Ok(host_tool::run(self.hands.link.device(), action)
                    .await?
                    .map_or(Sent::Accepted, Sent::Made));
            }
            Means::Fingers(fingers) => {
                let (window, read_cost) =
                    (self.last_reading()?.screen.bounds(), self.hands.reader.read_cost());
                Input::Touch { fingers: fingers.clone(), window, read_cost }
            }
            Means::Driver(input) => input.clone(),
        };
        if let (Input::Launch(app, _), true) = (&input, self.queries().is_phone()) {
            self.hands.reader.expect_app(app);
        }
        match self.hands.link.once(|driver| driver.send(&input)).await {
            Err(error) if !error.may_have_run() => {
                self.progress.gestures -= 1;
                return Err(Fault::from(error.clone()).with(FaultDetail::NeverSent(error)));
            }
            Err(error)
                if error.trouble == Trouble::Failed
                    && matches!(input, Input::Launch(..) | Input::OpenUrl(_) | Input::Orientation(_)) =>
            {
                return Ok(Sent::Refused(error));
            }
            reply => self.progress.lost = reply.err(),
        }
        self.progress.has_typed |= matches!(input, Input::Keys { .. });
        Ok(Sent::Accepted)
    }

    fn audit_line(&self) -> Line<'_> {
        let Progress { subject, tier, before, .. } = &self.progress;
        let screen = before.as_deref().filter(|screen| self.admit(screen).is_ok());
        Line { step: self.step, screen, subject: subject.as_ref().map(|found| &found.element), tier: *tier }
    }
}
