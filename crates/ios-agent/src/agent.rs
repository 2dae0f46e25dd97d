//! The agent: one conversation on one session.

use std::sync::Arc;

use ios_mcp::{Approver, Config, Session};

use crate::conversation::Conversation;
use crate::event::Watchers;
use crate::model::Passage;
use crate::run::Run;
use crate::telemetry::Exporter;
use crate::witness::Witness;
use crate::{Control, Event, Report, Setup, SetupError};

/// Carries out goals on a session. Each goal sees the ones before it.
pub struct Agent {
    pub(crate) session: Session,
    pub(crate) setup: Setup,
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) watchers: Watchers,
    pub(crate) witness: Arc<Witness>,
    pub(crate) conversation: Conversation,
    /// What the judge is told of the last few goals.
    pub(crate) earlier: Vec<Passage>,
    exporter: Option<Exporter>,
}

/// Carries out one goal with the model that the environment names. Nobody is asked, so gated actions are refused.
pub async fn run_goal(session: &Session, goal: &str) -> Result<Report, SetupError> {
    let setup = Setup::from_config(&Config::load()?)?;
    Ok(Agent::new(session.clone(), setup).run(goal, &Control::default()).await)
}

impl Agent {
    /// An agent with no approver, whose gated actions are therefore refused.
    pub fn new(session: Session, setup: Setup) -> Self {
        let watchers = Watchers::default();
        let witness = Witness::attach(&session, watchers.clone());
        if let Some(desk) = &setup.desk {
            session.heed_halt_file(desk.halt_file());
        }
        let exporter = setup
            .admit(session.device())
            .ok()
            .and(setup.collector.clone())
            .map(|collector| Exporter::new(collector, setup.model.provider()));
        exporter.iter().for_each(|exporter| watchers.add(Box::new(exporter.watcher())));
        Self {
            session,
            setup,
            approver: None,
            watchers,
            witness,
            conversation: Conversation::default(),
            earlier: Vec::new(),
            exporter,
        }
    }

    /// Puts gated actions to a person.
    pub fn with_approver(self, approver: Arc<dyn Approver>) -> Self {
        Self { approver: Some(approver), ..self }
    }

    /// Tells `watcher` of every later event. The run waits for it, so it should only pass them on.
    pub fn watch(&self, watcher: impl Fn(&Event) + Send + 'static) {
        self.watchers.add(Box::new(watcher));
    }

    /// Carries out a goal. However it ends, there is a report; to end it early use `control`, not a drop.
    pub async fn run(&mut self, goal: &str, control: &Control) -> Report {
        let report = Run::new(self, goal, control).complete().await;
        if let Some(exporter) = &self.exporter
            && let Err(cause) = exporter.export().await
        {
            self.watchers.tell(Event::Note(self.session.redact(&format!("the trace was not sent: {cause}"))));
        }
        report
    }
}
