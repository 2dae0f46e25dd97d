//! Telling the audit trail, the halt's counters and the observers of a finished step.

use std::sync::Arc;

use ios_policy::Attempt;
use ios_screen::Screen;

use super::{Finished, Run, fingerprint};
use crate::session::lock;
use crate::{Code, Step, StepEvent};

impl Run<'_> {
    pub(super) fn record(&self, step: &Step, Finished { result, line, played, phases }: &Finished) {
        let admitted = |screen: &Arc<Screen>| self.shared.admit(screen).is_ok();
        let (before, after) = (self.before.clone().filter(admitted), self.latest().filter(admitted));
        let aim = (self.aim.subject.as_ref().map(|(element, _)| element.name()), self.aim.tier);
        self.shared.audit_step(
            step,
            result.as_ref().map(|(effect, _)| *effect),
            aim,
            before.as_deref(),
            *phases,
        );

        let counts =
            |code: Code| !code.is_refusal() && !matches!(code, Code::InvalidArgument | Code::Cancelled);
        if let Step::Act(action) = step
            && !self.call.scripted
            && played.result.err().is_none_or(counts)
        {
            let content =
                |screen: &Option<Arc<Screen>>| screen.as_ref().map_or(0, |screen| screen.content_hash());
            let attempt = Attempt {
                action: fingerprint(action),
                before: content(&before),
                after: content(&after),
                failed: result.is_err(),
            };
            lock(&self.shared.halt).record(attempt);
        }

        let subject = self.aim.subject.as_ref().map(|(element, screen)| (element, &**screen));
        let event = StepEvent {
            step,
            summary: line,
            played: *played,
            tier: self.aim.tier,
            subject,
            before: before.as_deref(),
            after: after.as_deref(),
        };
        let observers = lock(&self.shared.observers).clone();
        observers.iter().for_each(|observer| observer.step(&event));
    }
}
