//! Golden flows and agent tasks, judged from the device's state, and the history that CI holds them to.
//!
//! `docs/evals.md` describes the commands and every metric.

mod blame;
pub mod cli;
mod clock;
pub mod compare;
mod error;
mod gather;
pub mod golden;
pub mod history;
mod html;
mod judge;
mod meter;
mod oracle;
mod outside;
pub mod play;
pub mod replay;
mod report;
mod summary;
mod task;
pub mod tasks;
mod trend;
mod wrong_runs;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use clock::Clock;
pub use error::Error;
pub use report::{Cause, Claim, Metric, Report, Trial};
pub use task::{Conditions, Task};

/// The data behind this crate's locks stays valid if a holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
