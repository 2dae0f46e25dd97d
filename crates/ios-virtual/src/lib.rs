//! A virtual iPhone that speaks WebDriverAgent's protocol, in process or over HTTP.
//!
//! All of its time is tokio's, so on a paused runtime its animations and costs take none. It keeps
//! a journal of what really happened, which lets a test judge a client by the device's own state.
//!
//! ```
//! use ios_virtual::{Options, VirtualPhone, apps};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let phone = VirtualPhone::new(Options::default());
//! phone.open_page(apps::SETTINGS, "Display & Text Size");
//! let source = phone.handle(http::Request::get("/source").body(Default::default())?).await?;
//! assert!(str::from_utf8(source.body())?.contains("Bold Text"));
//! assert_eq!(phone.value(apps::SETTINGS, "bold_text").as_deref(), Some("0"));
//! # Ok(())
//! # }
//! ```

pub mod apps;
mod device;
mod fault;
mod geometry;
mod host;
mod journal;
mod options;
mod paint;
mod phone;
mod scene;
mod serve;
pub mod ui;
mod wda;

pub use fault::{Broken, Fault};
pub use host::{Crash, InstalledApp, Launch};
pub use journal::{Deed, Event, EventKind, Gesture};
pub use options::{Costs, Options, Timing};
pub use phone::VirtualPhone;
pub use wda::Dropped;
