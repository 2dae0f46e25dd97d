//! Hands on an iPhone: a library, and an MCP server built on it.
//!
//! [`Devices`] opens a [`Session`], which acts and reports what it saw happen.
//!
//! ```
//! use ios_mcp::{Action, Call, Check, Config, Devices, Expectation};
//!
//! # #[tokio::main(flavor = "current_thread", start_paused = true)]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let config = Config::default();
//! # let config = Config { session: Default::default(), ..config };
//! let (devices, call) = (Devices::new(&config), Call::default());
//! let phone = devices.open(Some("virtual"), Some("com.apple.Preferences"), false, &call).await?;
//! println!("{}", phone.act(Action::tap("Accessibility"), &call).await?);
//! phone.expect(Expectation::new("Display & Text Size", Check::Present), &call).await?;
//! devices.shutdown().await;
//! # Ok(()) }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read the user's settings | [`Config::load`] |
//! | Cancel a call, follow its progress, or let a person approve a risky action | [`Call`], [`Approver`] |
//! | Run the same things by name, with JSON arguments | [`Toolbox`], [`tools`] |
//! | Test against a phone whose true state you can read | [`open_virtual`], [`virtual_phone`] |
//! | Record and replay flows | [`flow`] |
//!
//! The common types are here at the root. The rest are in [`session`], [`screen`], [`policy`], [`device`] and [`wda`].
//!
//! The Cargo features `server`, `flows` and `virtual` are on by default. The rest of the library needs none of them.

// For this project's two binaries, and no part of the library.
#[cfg(feature = "server")]
#[doc(hidden)]
pub mod cli;
mod config;
mod desk;
mod devices;
mod reply;
mod selftest;
#[cfg(feature = "server")]
mod server;
mod toolbox;
pub mod tools;
#[cfg(feature = "virtual")]
mod virtual_device;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{
    Config, ConfigError, FlowSettings, Guards, HOW_TO_TRUST, Project, ServerSettings, ServerTransport,
    Sources, TrustStore, Variable,
};
#[doc(hidden)]
pub use desk::private_dir;
pub use desk::{Desk, Question};
pub use devices::Devices;
#[cfg(feature = "flows")]
pub use ios_flow as flow;
pub use ios_session as session;
pub use ios_session::device::wda;
pub use ios_session::{
    Action, Answer, ApprovalRequest, Approver, By, Call, CancellationToken, Check, Code, Expectation,
    Failure, Outcome, SafeText, Session, Step, Target, device, policy, screen,
};
pub use reply::Reply;
pub use selftest::{SelfTest, selftest};
pub use toolbox::Toolbox;
#[cfg(feature = "virtual")]
pub use {ios_virtual as virtual_phone, virtual_device::lease_virtual, virtual_device::open_virtual};

/// The data behind this crate's locks stays valid if a holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
