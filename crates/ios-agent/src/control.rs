//! The handle that stops, aborts or steers a run.

use std::sync::{Arc, Mutex};

use ios_mcp::CancellationToken;

use crate::lock;

/// A hand on one run. Clones share it; make a new one for each goal.
#[derive(Debug, Clone, Default)]
pub struct Control {
    pub(crate) stopping: CancellationToken,
    pub(crate) aborting: CancellationToken,
    messages: Arc<Mutex<Vec<String>>>,
}

impl Control {
    /// Lets the step under way finish, then ends the run with a full report.
    pub fn stop(&self) {
        self.stopping.cancel();
    }

    /// Ends the run without waiting for the step under way. A gesture already sent still happens.
    pub fn abort(&self) {
        self.aborting.cancel();
        self.stopping.cancel();
    }

    /// Whether the run has been told to stop or abort.
    pub(crate) fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    /// Gives the model a person's message. Steps that it planned before reading it do not run.
    pub fn steer(&self, message: impl Into<String>) {
        lock(&self.messages).push(message.into());
    }

    /// Takes the messages that the model has not been given. After a run, these came too late for it.
    pub fn take_unread(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.messages))
    }

    /// Whether a person wants the model's plan put down.
    pub(crate) fn interrupts(&self) -> bool {
        self.is_stopping() || !lock(&self.messages).is_empty()
    }
}
