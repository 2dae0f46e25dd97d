//! Finds simulators and iPhones, and keeps WebDriverAgent running on them.
//!
//! A [`Pool`] gathers the devices of several [`DeviceSource`]s and leases each to one owner at a time.

mod attached;
mod capability;
mod device;
mod error;
mod info;
mod lock;
mod pool;
mod select;
mod settings;

pub use attached::Attached;
pub use capability::Capability;
pub use device::{App, AppKind, CrashReport, Device, DeviceSource, LogQuery, Progress};
pub use error::{DeviceError, ErrorKind};
pub use info::{Blocker, DeviceInfo, DeviceKind, Route};
pub use pool::{Lease, Listing, Pool, PoolOptions};
pub use settings::{GoIosSettings, Host, Settings, SimulatorSettings, TunnelMode, WdaSettings};
