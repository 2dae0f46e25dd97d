//! Runs the host's tools. Arguments never pass through a shell, and no child outlives this process.

mod daemon;
pub(crate) mod registry;
mod tool;
mod watchdog;

pub(crate) use daemon::Daemon;
pub(crate) use tool::{Program, Tool};
pub(crate) use watchdog::Ending;
