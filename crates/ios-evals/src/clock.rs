//! The two clocks that a trial can run on.

use tokio::runtime::Builder;

use crate::Error;

/// What a trial's time is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// It moves only when everything waits, so counts depend on neither speed nor load.
    Paused,
    /// It is the host's, as a model or a device outside this process needs.
    Real,
}

impl Clock {
    /// Runs work on a runtime of its own, so that no trial's timers reach the next.
    pub(crate) fn run<T>(self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        Builder::new_current_thread().enable_all().start_paused(self == Self::Paused).build()?.block_on(work)
    }
}
