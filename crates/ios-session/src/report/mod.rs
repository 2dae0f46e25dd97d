//! What leaves a session: its wording, redaction, audit trail and remembered results.

mod audit;
mod redaction;
mod replays;
mod replies;
mod values_set;
pub mod wording;

pub use audit::{Audit, Line};
pub use redaction::{Redaction, may_guess_at_card};
pub use replays::{Claim, Replays};
pub use replies::{Replies, Shown};
pub use values_set::ValuesSet;
