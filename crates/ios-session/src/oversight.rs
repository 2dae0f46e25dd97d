//! What watches over a session. A call in progress never holds it, so a halt does not wait for one.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use ios_policy::{By, Gate, Halt};
use ios_screen::Screen;

use crate::api::{Fault, Observer, Settings, Step, StepEvent, TrustedApps};
use crate::lock;
use crate::report::{Audit, Redaction};

const HALTED_FROM_OUTSIDE: &str = "stopped with `ios-agent approve --halt`";

pub struct Oversight {
    pub settings: Settings,
    pub gate: Arc<Gate>,
    pub redaction: Arc<Redaction>,
    pub audit: Audit,
    pub trusted_apps: Mutex<TrustedApps>,
    halt: Mutex<Halt>,
    /// The file by which a person halts every session, and whether it was there at the last look.
    halt_file: Mutex<Option<(PathBuf, bool)>>,
    observers: Mutex<Vec<Arc<dyn Observer>>>,
}

impl Oversight {
    pub fn new(settings: Settings, gate: Arc<Gate>, redaction: Arc<Redaction>, audit: Audit) -> Self {
        let (halt, halt_file, observers) =
            (Mutex::new(Halt::new(&settings.policy)), Mutex::default(), Mutex::default());
        let trusted_apps = Mutex::new(TrustedApps::InMemory(Vec::new()));
        Self { settings, gate, redaction, audit, trusted_apps, halt, halt_file, observers }
    }

    /// Refuses a blocked app's screen.
    pub fn admit(&self, screen: &Screen) -> Result<(), Fault> {
        Ok(self.gate.may_enter(screen.bundle_id().unwrap_or_default())?)
    }

    /// Refuses to act while halted, or once the audit trail has failed.
    pub fn may_act(&self) -> Result<(), Fault> {
        self.audit.require_intact()?;
        Ok(self.halt().check()?)
    }

    pub fn heed(&self, halt_file: PathBuf) {
        let mut heeded = lock(&self.halt_file);
        if heeded.as_ref().is_none_or(|(file, _)| *file != halt_file) {
            *heeded = Some((halt_file, false));
        }
    }

    /// The halt, brought up to date with its file. This is the one place that looks there.
    pub fn halt(&self) -> MutexGuard<'_, Halt> {
        let mut halt = lock(&self.halt);
        if let Some((file, was_there)) = &mut *lock(&self.halt_file) {
            let is_there = file.exists();
            if is_there {
                halt.set(HALTED_FROM_OUTSIDE, By::Person);
            }
            match (std::mem::replace(was_there, is_there), is_there) {
                (false, true) => self.audit.note(&format!("halt by Person: {HALTED_FROM_OUTSIDE}"), None),
                (true, false) => {
                    self.audit.note("resume by Person", halt.lift(By::Person).err().map(Fault::from).as_ref())
                }
                _ => {}
            }
        }
        halt
    }

    pub fn watch(&self, observer: Arc<dyn Observer>) {
        lock(&self.observers).push(observer);
    }

    pub fn wait_before(&self, step: &Step) -> Option<Duration> {
        let observers = lock(&self.observers).clone();
        observers.iter().map(|observer| observer.wait_before(step)).max().filter(|wait| !wait.is_zero())
    }

    pub fn tell_observers(&self, event: &StepEvent) {
        // Copied, since an observer may call the session.
        let observers = lock(&self.observers).clone();
        for observer in observers {
            observer.step(event);
        }
    }
}
