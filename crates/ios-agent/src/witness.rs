//! Sees each step as the session ends it, for the ledger and for the watchers.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use ios_mcp::screen::{self, Screen};
use ios_mcp::session::{Effect, Observer, StepEvent};
use ios_mcp::{CancellationToken, Code, Session, Step};

use crate::claim::Ledger;
use crate::event::Watchers;
use crate::{Control, Counters, Event, StepRecord, lock};

/// One agent's observer of its session.
pub(crate) struct Witness {
    session: Session,
    watchers: Watchers,
    record: Mutex<Record>,
}

/// What has been seen of the current goal.
#[derive(Default)]
pub(crate) struct Record {
    pub ledger: Ledger,
    pub steps: Vec<StepRecord>,
    pub counters: Counters,
    pub phase: Phase,
    /// The hash of the latest screen, and the actions that have moved nothing on it.
    screen: u64,
    dead: Vec<String>,
    /// Actions that a person declined, or that nobody could approve.
    declined: Vec<String>,
}

/// Whose steps the session is running.
#[derive(Default)]
pub(crate) enum Phase {
    /// Not this agent's.
    #[default]
    Idle,
    /// The model's route, which `cancel` ends between two steps if `control` asks.
    Route { control: Control, cancel: CancellationToken },
    /// A claim's checks.
    Checks,
}

/// The session keeps its observers for good, and must not keep the agent or itself alive through them.
struct WhileAlive(Weak<Witness>);

impl Observer for WhileAlive {
    fn step(&self, event: &StepEvent<'_>) {
        self.0.upgrade().inspect(|witness| witness.step(event));
    }

    fn wait_before(&self, step: &Step) -> Duration {
        self.0.upgrade().map_or(Duration::ZERO, |witness| witness.wait_before(step))
    }
}

impl Witness {
    pub fn attach(session: &Session, watchers: Watchers) -> Arc<Self> {
        let witness = Arc::new(Self { session: session.clone(), watchers, record: Mutex::default() });
        session.watch(Arc::new(WhileAlive(Arc::downgrade(&witness))));
        witness
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        lock(&self.record)
    }

    /// Changes the counters, and tells the watchers.
    pub fn count(&self, change: impl FnOnce(&mut Counters)) {
        let counters = {
            let counters = &mut self.record().counters;
            change(counters);
            *counters
        };
        self.watchers.tell(Event::Counters(counters));
    }

    fn step(&self, event: &StepEvent<'_>) {
        let Some(step) = self.record().note(event) else { return };
        let is_action = step.is_action;
        self.watchers.tell(Event::Step(step));
        event.after.inspect(|screen| self.show(screen));
        if is_action {
            self.count(|counters| counters.actions += 1);
        }
    }

    /// Ends the route here if a person has interrupted, and otherwise lets a new value last before it is left.
    fn wait_before(&self, step: &Step) -> Duration {
        let record = self.record();
        let Phase::Route { control, cancel } = &record.phase else { return Duration::ZERO };
        if control.interrupts() {
            cancel.cancel();
        }
        record.ledger.wait_before(step)
    }

    /// Renders the screen that the session has read anyway, so watching costs no request.
    fn show(&self, screen: &Screen) {
        let digest =
            screen::digest(screen, &self.session.view(), &|text| self.session.redact_reply(text).to_string());
        self.watchers.tell(Event::Screen(self.session.reply(&digest)));
    }
}

impl Record {
    pub fn new(goal: &str) -> Self {
        Self { ledger: Ledger::new(goal), ..Self::default() }
    }

    /// Takes in a screen that was read between steps.
    pub fn see(&mut self, screen: &Screen) {
        self.ledger.see(Some(screen));
        self.move_on_to(screen);
    }

    fn move_on_to(&mut self, screen: &Screen) {
        if std::mem::replace(&mut self.screen, screen.content_hash()) != self.screen {
            self.dead.clear();
        }
    }

    /// Takes in a step, and gives it back if it is one of the model's that ran.
    fn note(&mut self, event: &StepEvent<'_>) -> Option<StepRecord> {
        if matches!(self.phase, Phase::Idle) || event.played.result == Err(Code::Cancelled) {
            return None;
        }
        self.ledger.record(event);
        event.after.inspect(|screen| self.move_on_to(screen));
        if matches!(self.phase, Phase::Checks) {
            return None;
        }
        match event.played.result {
            Ok(Effect::NoChange) | Err(Code::ValueMismatch | Code::OutcomeUnknown) => {
                self.dead.push(key(event.step))
            }
            Err(Code::ActionRejectedByPolicy | Code::ActionRequiresApproval) => {
                self.declined.push(key(event.step))
            }
            Ok(Effect::NewScreen | Effect::Changed) => self.dead.clear(),
            _ => {}
        }
        let is_action = matches!(event.step, Step::Act(_));
        let step =
            StepRecord { summary: event.summary.clone(), is_action, played: event.played, tier: event.tier };
        self.steps.push(step.clone());
        Some(step)
    }

    /// Why a route must not run, if it repeats what has already come to nothing.
    pub fn objection(&self, route: &[Step]) -> Option<String> {
        let first_action = route.iter().find(|step| matches!(step, Step::Act(_)));
        if let Some(step) = first_action.filter(|step| self.dead.contains(&key(step))) {
            return Some(format!("`{step}` has been tried on this screen and showed no effect"));
        }
        let declined = route.iter().find(|step| self.declined.contains(&key(step)));
        declined.map(|step| format!("`{step}` has been refused"))
    }

    /// A person has spoken, and may have changed their mind.
    pub fn hear(&mut self, message: &str) {
        self.declined.clear();
        self.ledger.amend_goal(message);
    }
}

fn key(step: &Step) -> String {
    format!("{step:?}")
}
