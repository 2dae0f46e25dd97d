//! Verified actions on one iPhone, through one pipeline.
//!
//! Every [`Action`] goes the same way: resolve its target, wait until that is usable, authorise, perform,
//! settle, verify, record. A [`Session`] serialises calls, and all text leaves it as [`SafeText`].

mod action;
mod audit;
mod authorise;
pub mod batch;
mod call;
mod expect;
mod failure;
mod frames;
mod gesture;
mod link;
mod ocr;
mod outcome;
mod phases;
mod picture;
mod pipeline;
mod prompt;
mod reading;
mod replays;
mod resolve;
mod secrets;
mod session;
mod settings;
mod settle;
mod sight;
mod source;
mod target;
mod verbs;
mod viewer;
mod voice;

pub use action::{
    Action, Button, DeviceAction, Direction, MAX_TYPED_CHARS, Scrolling, TapStyle, Text, Typing,
};
pub use audit::{AUDIT_VERSION, AuditEntry};
pub use batch::{RouteReport, Step};
pub use call::{Answer, ApprovalRequest, Approver, Call};
pub use expect::{Check, Expectation};
pub use failure::{Code, Failure};
pub use ios_policy::{By, SafeText};
pub use ios_wda::{Appearance, LaunchOptions, Orientation};
pub use ocr::{Ocr, OcrError, Phrase, SystemOcr};
pub use outcome::{Effect, Observer, Outcome, StepEvent};
pub use phases::Phases;
pub use picture::{Layout as PictureLayout, Picture, PictureOptions};
pub use session::{Session, Status};
pub use settings::Settings;
pub use target::{Selector, Target};
pub use tokio_util::sync::CancellationToken;
pub use verbs::holds_value;
pub use {ios_device as device, ios_policy as policy, ios_screen as screen, ios_wda as wda};
