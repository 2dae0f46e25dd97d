//! Parses, runs, records and reports flows in Maestro's YAML, with no model.
//!
//! A [`Flow`] is one checked file, and [`run`] plays it on a session. A [`Suite`] is the flows that some paths
//! name, played on any number of devices. A [`Recorder`] writes what a session did as a flow.

mod access;
// Shared with this project's binaries, and no part of the library.
#[doc(hidden)]
pub mod file;
mod output;
mod problem;
mod record;
mod report;
mod run;
mod script;
mod selector;
mod suite;
mod syntax;

pub use access::Access;
#[doc(hidden)]
pub use output::Output;
pub use problem::{LoadError, Place, Problem};
pub use record::{RecordError, Recorder, Recording, Saved};
pub use report::{Attempt, FlowFailure, FlowReport, Status, StepRecord, SuiteReport, Verdict};
pub use run::{Resume, RunOptions, run};
pub use script::isolate_scripts;
pub use suite::{Lane, Selection, Shard, Suite};
pub use syntax::Flow;
