//! Where a step's time goes.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use tracing::Span;

/// Milliseconds spent in each phase of the pipeline, and the requests made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phases {
    /// Finding the target and waiting until it is usable.
    pub resolve_ms: u64,
    /// The gate, a person's answer included.
    pub authorise_ms: u64,
    /// Gestures.
    pub perform_ms: u64,
    /// Waiting for the screen to come to rest.
    pub settle_ms: u64,
    /// Reading the result back.
    pub verify_ms: u64,
    /// Requests to WebDriverAgent.
    pub wda_calls: u64,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Phase {
    Resolve,
    Authorise,
    Perform,
    Settle,
    Verify,
}

/// Charges time to the current phase, and keeps a trace span open for it.
pub(crate) struct Stopwatch {
    spent: [Duration; 5],
    phase: Phase,
    since: Instant,
    span: Span,
}

impl Stopwatch {
    pub fn start() -> Self {
        let phase = Phase::Resolve;
        Self { spent: Default::default(), phase, since: Instant::now(), span: span_for(phase) }
    }

    pub fn enter(&mut self, phase: Phase) {
        let now = Instant::now();
        self.spent[self.phase as usize] += now - self.since;
        (self.phase, self.since, self.span) = (phase, now, span_for(phase));
    }

    pub fn phases(&self, wda_calls: u64) -> Phases {
        let mut spent = self.spent;
        spent[self.phase as usize] += self.since.elapsed();
        let [resolve_ms, authorise_ms, perform_ms, settle_ms, verify_ms] =
            spent.map(|spent| spent.as_millis() as u64);
        Phases { resolve_ms, authorise_ms, perform_ms, settle_ms, verify_ms, wda_calls }
    }
}

fn span_for(phase: Phase) -> Span {
    tracing::debug_span!("phase", ?phase)
}
