//! The phone as a WebDriverAgent client sees it, on a paused clock.

mod apps;
mod client;
mod faults;
mod protocol;
mod timing;
mod touches;
mod wire;
