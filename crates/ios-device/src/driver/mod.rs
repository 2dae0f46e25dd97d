//! The seam between a session and whatever reads and touches a device.

mod error;
mod wda;

use std::time::Duration;

use async_trait::async_trait;
use ios_screen::{Point, Rect};
pub use ios_wda::{
    Appearance, AuditIssue, Detail, DeviceIdentity, FULL_DEPTH, Frames, HardwareButton, LaunchOptions,
    Orientation, RemoteElement, Stroke,
};

pub use self::error::{DriverError, Trouble};
pub use self::wda::WdaDriver;

type Result<T> = std::result::Result<T, DriverError>;

/// Reads and touches one device. It retries nothing: each [`DriverError`] says whether the call may have run.
#[async_trait]
pub trait Driver: Send + Sync {
    /// Makes sure of a session that is ready to read.
    async fn prepare(&self) -> Result<()>;

    /// Ends that session. The app in front keeps running.
    async fn close(&self) -> Result<()>;

    /// How many requests have been made.
    fn requests(&self) -> u64;

    /// Sets how many levels later reads have, for an app whose full snapshots fail. At first it is [`FULL_DEPTH`].
    fn set_depth(&self, depth: u32);

    /// Has later calls go to this app while it is on the screen, or with `None` to whichever the device finds.
    ///
    /// While an app is named, system prompts are missing from its tree. A driver that cannot do this ignores it.
    fn name_app(&self, _bundle_id: Option<&str>) {}

    /// The accessibility tree of the app in front, as XML.
    async fn source(&self, detail: Detail) -> Result<String>;

    /// A PNG of the screen.
    async fn screenshot(&self) -> Result<Vec<u8>>;

    /// The live picture, if this driver has one.
    async fn frames(&self) -> Option<Box<dyn Frames>>;

    /// The URLs at which another program could drive or watch the device, without credentials.
    async fn addresses(&self) -> Vec<String> {
        Vec::new()
    }

    /// The frame of the app in front.
    async fn window(&self) -> Result<Rect>;

    /// Which way up the interface is.
    async fn orientation(&self) -> Result<Orientation>;

    /// The element that has keyboard focus.
    async fn focused(&self) -> Result<Option<RemoteElement>>;

    /// Every control of one kind, for [`Input::Adjust`].
    async fn controls(&self, kind: Adjustable) -> Result<Vec<RemoteElement>>;

    /// The elements with this frame that have a value. A driver that cannot give whole values finds none.
    async fn valued_at(&self, _frame: Rect) -> Result<Vec<RemoteElement>> {
        Ok(Vec::new())
    }

    /// An element's whole value, which the tree may have cut.
    async fn value_of(&self, _element: &RemoteElement) -> Result<Option<String>> {
        Ok(None)
    }

    /// The alert in front, the system's included.
    async fn alert(&self) -> Result<Option<Alert>>;

    /// What XCTest's accessibility audit finds in the app in front.
    async fn accessibility_audit(&self) -> Result<Vec<AuditIssue>>;

    /// The app that reads and gestures go to.
    async fn front_app(&self) -> Result<String>;

    /// Every app on the screen, if this driver can list them.
    async fn active_apps(&self) -> Result<Option<Vec<String>>>;

    /// Whether an app has a process, in front or not.
    async fn is_running(&self, bundle_id: &str) -> Result<bool>;

    /// The device's name, locale and appearance.
    async fn identity(&self) -> Result<DeviceIdentity>;

    /// Whether the lock screen is up.
    async fn is_locked(&self) -> Result<bool>;

    /// Unlocks a device that has no passcode.
    async fn unlock(&self) -> Result<()>;

    /// The clipboard's text. Reading it accepts any system alert that is up.
    async fn clipboard(&self) -> Result<String>;

    /// Changes the device, once.
    async fn send(&self, input: &Input<'_>) -> Result<()>;
}

/// Everything that a driver can do to a device.
#[derive(Clone)]
pub enum Input<'a> {
    /// One stroke for each finger, all from the same instant.
    Touch {
        /// The strokes.
        fingers: Vec<Stroke>,
        /// The frame of the app that they are for. On an iPad it may be a window, or scaled.
        window: Rect,
        /// What a read of this screen takes. XCTest makes one for each point, unless the driver spares it.
        read_cost: Duration,
    },
    /// Two taps.
    DoubleTap(Point),
    /// Keys, for whatever has focus.
    Keys {
        /// What to type.
        text: &'a str,
        /// How fast.
        per_second: u32,
    },
    /// Empties a field.
    Clear(&'a RemoteElement),
    /// Turns a wheel to the row with this title, or moves a slider to a position from 0 to 1.
    Adjust(&'a RemoteElement, &'a str),
    /// Presses the alert's button with this label.
    AlertButton(&'a str),
    /// Presses a button on the side of a phone.
    Hardware(HardwareButton),
    /// Shows the home screen.
    Home,
    /// Brings up Siri.
    Siri,
    /// Starts an app, or brings it forward.
    Launch(&'a str, &'a LaunchOptions),
    /// Stops an app.
    Terminate(&'a str),
    /// Opens a link.
    OpenUrl(&'a str),
    /// Turns the device.
    Orientation(Orientation),
    /// Switches between light and dark mode.
    Appearance(Appearance),
    /// Simulates a location.
    Location {
        /// Degrees north.
        latitude: f64,
        /// Degrees east.
        longitude: f64,
    },
    /// Writes the clipboard.
    Clipboard(&'a str),
}

/// A control that XCTest can set by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adjustable {
    /// A slider.
    Slider,
    /// One wheel of a picker.
    Wheel,
}

/// An alert, as the device words it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alert {
    /// Its title and message, one to a line.
    pub text: String,
    /// Its buttons' labels.
    pub buttons: Vec<String>,
}
