//! What callers give a session and get from it: plain data.

mod action;
mod audit_entry;
pub mod batch;
mod call;
mod code;
mod element;
mod failure;
mod observer;
mod outcome;
mod phases;
mod settings;
mod step;
mod trusted_apps;

pub use action::{
    Action, Button, DeviceAction, Direction, MAX_TYPED_CHARS, Scrolling, TapStyle, Text, Typing,
};
pub use audit_entry::{AUDIT_VERSION, AuditEntry};
pub use batch::RouteReport;
pub use call::{Answer, ApprovalRequest, Approver, Call};
pub use code::Code;
pub use element::{ElementInfo, ElementState, Observation};
pub use failure::{Failure, Seen, WaitLog};
pub(crate) use failure::{Fault, FaultDetail};
pub use observer::{Observer, StepEvent};
pub(crate) use outcome::Done;
pub use outcome::{Effect, Note, Outcome, Verb};
pub use phases::Phases;
pub(crate) use phases::{Phase, Stopwatch};
pub use settings::Settings;
pub use step::{Expectation, Step};
pub use trusted_apps::TrustedApps;
pub(crate) use trusted_apps::is_bundle_id;
