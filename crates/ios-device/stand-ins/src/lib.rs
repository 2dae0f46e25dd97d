//! A make-believe Mac for tests.
//!
//! Its `xcrun`, `xcodebuild`, `ios`, `curl` and usbmuxd refuse every command line but the documented
//! ones, and run the virtual iPhone where WebDriverAgent would run. Each tool is the test binary
//! itself, started again, so that binary needs this at its root:
//!
//! ```no_run
//! #[test]
//! #[ignore = "the entry point of the stand-in tools"]
//! fn stand_in() {
//!     ios_stand_ins::run_tool();
//! }
//! ```

mod bundles;
mod devicectl;
mod go_ios;
mod mac;
mod runner;
mod simctl;
mod tool;
mod usbmuxd;
mod utilities;
mod world;
mod xcodebuild;

pub use bundles::{TEAM, profile, write_app};
pub use mac::{Call, Mac};
pub use tool::run_tool;
pub use world::{APP, Fault, Link, Phone, Simulator, World};
