//! Finds simulators and iPhones, and keeps WebDriverAgent running on them.
//!
//! A [`Pool`] gathers the devices of several [`DeviceSource`]s, such as [`Attached`] and [`Apple`], and
//! leases each to one owner at a time. [`doctor`](fn@doctor), [`prepare_wda`], [`quickstart`](fn@quickstart)
//! and [`reset`](fn@reset) are the commands of those names.

mod apple;
mod apps;
mod arguments;
mod attached;
mod build;
mod capability;
mod crash;
mod device;
mod diagnosis;
mod doctor;
pub mod driver;
mod error;
mod files;
mod info;
mod lock;
mod pool;
mod process;
mod quickstart;
mod reset;
mod runner;
mod select;
mod settings;
mod tools;

pub use apple::{Apple, create_simulator};
pub use attached::Attached;
pub use build::{Prepared, Signing, Target, WDA_VERSION, prepare_wda};
pub use capability::Capability;
pub use device::{App, AppKind, CrashReport, Device, DeviceSource, LogQuery, Progress};
pub use doctor::{Check, CheckStatus, Report, check_ports, doctor, doctor_for};
pub use error::{DeviceError, ErrorKind};
pub use files::{is_inside, real_path};
pub use info::{Blocker, DeviceInfo, DeviceKind, Route};
pub use ios_wda as wda;
pub use pool::{Lease, Listing, Pool, PoolOptions};
pub use quickstart::{Quickstart, Repair, quickstart};
pub use reset::{Leftover, Leftovers, Verdict, reset};
pub use select::shown_selector;
pub use settings::{GoIosSettings, Host, Settings, SimulatorSettings, TunnelMode, WdaSettings};
