//! A goal-directed iPhone agent whose claims are checked against the device.
//!
//! [`run_goal`] uses the model that the environment names. An [`Agent`] takes any [`Model`], can be watched,
//! stopped and steered, and keeps its context from one goal to the next.
//!
//! ```
//! use std::sync::Arc;
//!
//! use ios_agent::model::Reply;
//! use ios_agent::{Agent, Control, Scripted, Setup};
//! use ios_mcp::{Call, Config, Devices};
//! use serde_json::json;
//!
//! # #[tokio::main(flavor = "current_thread", start_paused = true)]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let mut config = Config::default();
//! # config.session.audit_dir = None;
//! let session = Devices::new(&config).open(Some("virtual"), Some("Settings"), false, &Call::default()).await?;
//! let model = Scripted::new([Reply::call("act", json!({
//!     "steps": [
//!         {"do": "tap", "target": "Accessibility"},
//!         {"do": "tap", "target": "Display & Text Size"},
//!         {"do": "set_value", "target": "Bold Text", "value": "on"},
//!     ],
//!     "done": {"success": true, "summary": "It is on.", "checks": [{"target": "Bold Text", "value": "on"}]},
//! }))])
//! .with_judge(Reply::met());
//! let mut agent = Agent::new(session, Setup::new(Arc::new(model)));
//! let report = agent.run("turn on bold text", &Control::default()).await;
//! assert!(report.is_verified(), "{report}");
//! # Ok(()) }
//! ```

mod agent;
mod claim;
mod control;
mod conversation;
mod event;
mod judge;
pub mod model;
mod price;
mod provider;
mod report;
mod run;
mod scripted;
mod settings;
mod setup;
mod telemetry;
mod tools;
mod witness;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use agent::{Agent, run_goal};
pub use control::Control;
pub use event::Event;
pub use model::{Model, ModelError, Usage};
pub use price::Price;
pub use report::{Claim, Counters, Ending, Finding, Report, Source, Standing, StepRecord, Verdict};
pub use scripted::Scripted;
pub use setup::{Limits, Setup, SetupError};
pub use telemetry::Collector;

/// The data behind this crate's locks stays valid if a holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
