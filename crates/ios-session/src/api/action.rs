//! Everything that a caller can ask the device to do.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use ios_device::driver::{Appearance, LaunchOptions, Orientation};
use ios_screen::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::failure::Fault;

/// The most characters that one action types.
pub const MAX_TYPED_CHARS: usize = 10_000;
const MAX_HOLD: Duration = Duration::from_secs(60);
const MAX_SCROLLS: u32 = 1000;

/// One thing to do. Its `Display` never holds typed text, so it is safe for a log.
#[derive(Debug, Clone)]
pub enum Action {
    /// Touches an element or a point.
    Tap {
        /// What to touch.
        target: Target,
        /// How.
        style: TapStyle,
    },
    /// Types, and reads the field back.
    Type(Typing),
    /// Deletes this many characters from the end of the focused field.
    Erase(usize),
    /// Sets a switch, slider, stepper, segmented control, wheel or field, and reads it back.
    SetValue {
        /// The control.
        target: Target,
        /// `on`, `40%`, `3`, a segment's label, a wheel's row, or text.
        value: String,
    },
    /// Scrolls by a screenful, or until something shows.
    Scroll(Scrolling),
    /// Flicks a finger.
    Swipe {
        /// The way the finger moves.
        direction: Direction,
        /// What to swipe; the screen if `None`.
        target: Option<Target>,
    },
    /// Moves a finger from one place to another. On an element it first holds, to pick it up.
    Drag {
        /// Where it lands.
        from: Target,
        /// Where it lifts.
        to: Target,
        /// How long the move takes.
        duration: Duration,
    },
    /// Zooms with two fingers.
    Pinch {
        /// Above 1 zooms in, below 1 out.
        scale: f64,
        /// What to pinch; the screen if `None`.
        target: Option<Target>,
    },
    /// Presses a hardware button or a key.
    Press(Button),
    /// Answers the alert or sheet in front.
    AnswerAlert {
        /// Whether to agree or decline, judged by what the buttons say.
        accept: bool,
        /// The button's label, which overrides `accept`.
        button: Option<String>,
    },
    /// Brings an app to the front.
    Launch {
        /// Its bundle id or its name.
        app: String,
        /// Restarts it if it is running. Any options imply this.
        fresh: bool,
        /// Arguments and environment.
        options: LaunchOptions,
    },
    /// Stops the app with this bundle id.
    Terminate(String),
    /// Opens a URL.
    OpenUrl(String),
    /// Changes the device rather than touching its screen.
    Device(DeviceAction),
}

/// How to touch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TapStyle {
    /// Once.
    #[default]
    Single,
    /// Twice.
    Double,
    /// Held for this long.
    Long(Duration),
    /// So many times on one spot, without waiting for the screen to rest in between.
    Repeated {
        /// How many taps.
        times: u32,
        /// The least time from one to the next.
        delay: Duration,
    },
}

/// What to type, and where.
#[derive(Debug, Clone)]
pub struct Typing {
    /// The text. A newline presses return.
    pub text: Text,
    /// The field; the focused one if `None`.
    pub target: Option<Target>,
    /// Empties the field first.
    pub clear_first: bool,
    /// Presses return afterwards.
    pub submit: bool,
}

/// Text to type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Text {
    /// The text itself.
    Plain(String),
    /// The name of a secret.
    Secret(String),
}

/// Where to scroll, and how far.
#[derive(Debug, Clone)]
pub struct Scrolling {
    /// The side whose content should come into view.
    pub direction: Direction,
    /// An element of the area to scroll; the main area if `None`.
    pub within: Option<Target>,
    /// Keeps going until this shows; one screenful if `None`.
    pub until: Option<Target>,
    /// How many screenfuls to try for `until`.
    pub max_scrolls: u32,
}

/// A way across the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "docs on the variants would be sent to models in every schema")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// A hardware button or a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "docs on the variants would be sent to models in every schema")]
pub enum Button {
    Home,
    VolumeUp,
    VolumeDown,
    Siri,
    Enter,
    Tab,
    Delete,
    Space,
    #[serde(rename = "dismiss_keyboard")]
    DismissKeyboard,
}

/// A change to the device or to what is installed on it. Apps are named by bundle id.
#[derive(Debug, Clone, PartialEq)]
pub enum DeviceAction {
    /// Installs the app at this path.
    Install(PathBuf),
    /// Removes an app.
    Uninstall(String),
    /// Deletes an app's data.
    ResetApp(String),
    /// Empties the keychain.
    ResetKeychain,
    /// Grants or revokes a permission.
    Permission {
        /// The app.
        bundle_id: String,
        /// Such as `photos` or `location`.
        service: String,
        /// Whether to grant it.
        grant: bool,
    },
    /// Writes the clipboard.
    Clipboard(String),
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
    /// Shows a fixed, clean status bar, or the real one again.
    CleanStatusBar(bool),
    /// Sets the Dynamic Type size, such as `extra-large`.
    TextSize(String),
    /// Delivers a push notification.
    Push {
        /// The app.
        bundle_id: String,
        /// The APNs payload.
        payload: serde_json::Value,
    },
    /// Adds a picture or video to the photo library.
    AddMedia(PathBuf),
    /// Presents a matching face, or one that does not match.
    FaceId(bool),
    /// Starts recording the screen to a file.
    StartVideo(PathBuf),
    /// Ends the recording.
    StopVideo,
}

impl Action {
    /// A single tap.
    pub fn tap(target: impl Into<Target>) -> Self {
        Self::Tap { target: target.into(), style: TapStyle::Single }
    }

    /// Types text into a field, after what it holds.
    pub fn type_into(target: impl Into<Target>, text: impl Into<String>) -> Self {
        let text = Text::Plain(text.into());
        Self::Type(Typing { text, target: Some(target.into()), clear_first: false, submit: false })
    }

    /// Sets a control.
    pub fn set(target: impl Into<Target>, value: impl Into<String>) -> Self {
        Self::SetValue { target: target.into(), value: value.into() }
    }

    /// Scrolls the main area down until something shows.
    pub fn scroll_to(until: impl Into<Target>) -> Self {
        Self::Scroll(Scrolling {
            direction: Direction::Down,
            within: None,
            until: Some(until.into()),
            max_scrolls: 50,
        })
    }

    /// Brings an app to the front, by bundle id or name.
    pub fn launch(app: impl Into<String>) -> Self {
        Self::Launch { app: app.into(), fresh: false, options: LaunchOptions::default() }
    }

    /// Whether it is aimed at what the app in front shows.
    pub(crate) fn is_in_app(&self) -> bool {
        !matches!(
            self,
            Self::Launch { .. }
                | Self::Terminate(_)
                | Self::OpenUrl(_)
                | Self::Device(_)
                | Self::Press(Button::Home)
        )
    }

    /// The caller's own text that it puts on the device.
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Type(Typing { text: Text::Plain(text), .. })
            | Self::SetValue { value: text, .. }
            | Self::OpenUrl(text)
            | Self::Device(DeviceAction::Clipboard(text)) => Some(text),
            _ => None,
        }
    }

    /// Refuses what no device could do, before anything is read or sent.
    pub(crate) fn validate(&self) -> Result<(), Fault> {
        let problem = match self {
            Self::Type(Typing { text: Text::Plain(text), .. }) | Self::SetValue { value: text, .. }
                if text.chars().count() > MAX_TYPED_CHARS =>
            {
                format!("the text is over the limit of {MAX_TYPED_CHARS} characters")
            }
            Self::Erase(count) if *count > MAX_TYPED_CHARS => {
                format!("at most {MAX_TYPED_CHARS} characters can be erased")
            }
            Self::Tap { style: TapStyle::Long(duration), .. } | Self::Drag { duration, .. }
                if *duration > MAX_HOLD =>
            {
                format!("a touch lasts at most {} s", MAX_HOLD.as_secs())
            }
            Self::Tap { style: TapStyle::Repeated { times: 0, .. }, .. } => {
                "a tap is made at least once".into()
            }
            Self::Scroll(scrolling) if !(1..=MAX_SCROLLS).contains(&scrolling.max_scrolls) => {
                format!("max_scrolls must be from 1 to {MAX_SCROLLS}")
            }
            Self::Pinch { scale, .. } if !(0.1..=10.0).contains(scale) || *scale == 1.0 => {
                "scale must be from 0.1 to 10, and not 1".into()
            }
            Self::OpenUrl(link) if url::Url::parse(link).is_err() => {
                "the URL needs a scheme, as in https://example.com or myapp://home".into()
            }
            Self::Device(DeviceAction::Location { latitude, longitude })
                if !(-90.0..=90.0).contains(latitude) || !(-180.0..=180.0).contains(longitude) =>
            {
                "latitude must be within ±90 and longitude within ±180".into()
            }
            _ => return Ok(()),
        };
        Err(Fault::invalid(problem))
    }
}

/// A link without its credentials, its query, which often carries a token, or a path that holds one.
fn public_part(link: &str) -> String {
    let link = match url::Url::parse(link) {
        Ok(url) if url.username().is_empty() && url.password().is_none() => link.to_owned(),
        Ok(url) => format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..]),
        Err(_) => link.rsplit('@').next().unwrap_or_default().to_owned(),
    };
    let link = link.split(['?', '#']).next().unwrap_or_default();
    match url::Url::parse(link) {
        Ok(url) if ios_policy::has_credentials(link) => format!("{}/…", &url[..url::Position::BeforePath]),
        _ => link.to_owned(),
    }
}

/// Prints a unit variant under its wire name.
fn wire_name(value: &impl Serialize, f: &mut fmt::Formatter) -> fmt::Result {
    value.serialize(f)
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        wire_name(self, f)
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        wire_name(self, f)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clause = |word: &str, target: &Option<Target>| {
            target.as_ref().map(|target| format!(" {word} {target}")).unwrap_or_default()
        };
        match self {
            Self::Tap { target, style: TapStyle::Single } => write!(f, "tap {target}"),
            Self::Tap { target, style: TapStyle::Double } => write!(f, "double-tap {target}"),
            Self::Tap { target, style: TapStyle::Repeated { times, .. } } => {
                write!(f, "tap {target} {times} times")
            }
            Self::Tap { target, style: TapStyle::Long(_) } => write!(f, "long-press {target}"),
            Self::Type(Typing { text: Text::Plain(text), target, .. }) => {
                write!(f, "type {} characters{}", text.chars().count(), clause("into", target))
            }
            Self::Type(Typing { text: Text::Secret(name), target, .. }) => {
                write!(f, "type the secret {name:?}{}", clause("into", target))
            }
            Self::Erase(count) => write!(f, "erase {count} characters"),
            Self::SetValue { target, .. } => write!(f, "set {target}"),
            Self::Scroll(Scrolling { direction, within, until, .. }) => {
                write!(f, "scroll {direction}{}{}", clause("in", within), clause("until", until))
            }
            Self::Swipe { direction, target } => write!(f, "swipe {direction}{}", clause("on", target)),
            Self::Drag { from, to, .. } => write!(f, "drag {from} to {to}"),
            Self::Pinch { scale, target } => write!(f, "pinch by {scale}{}", clause("on", target)),
            Self::Press(button) => write!(f, "press {button}"),
            Self::AnswerAlert { button: Some(button), .. } => write!(f, "answer the alert with {button:?}"),
            Self::AnswerAlert { accept: true, .. } => write!(f, "accept the alert"),
            Self::AnswerAlert { accept: false, .. } => write!(f, "dismiss the alert"),
            Self::Launch { app, .. } => write!(f, "launch {app:?}"),
            Self::Terminate(bundle_id) => write!(f, "terminate {bundle_id:?}"),
            Self::OpenUrl(link) => write!(f, "open {:?}", public_part(link)),
            Self::Device(action) => action.fmt(f),
        }
    }
}

impl fmt::Display for DeviceAction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Install(path) => write!(f, "install {path:?}"),
            Self::Uninstall(bundle_id) => write!(f, "uninstall {bundle_id:?}"),
            Self::ResetApp(bundle_id) => write!(f, "reset the data of {bundle_id:?}"),
            Self::ResetKeychain => write!(f, "reset the keychain"),
            Self::Permission { bundle_id, service, grant } => {
                write!(f, "{} {service:?} for {bundle_id:?}", if *grant { "grant" } else { "revoke" })
            }
            Self::Clipboard(_) => write!(f, "set the clipboard"),
            Self::Orientation(orientation) => write!(f, "turn to {orientation:?}"),
            Self::Appearance(appearance) => write!(f, "switch to {appearance:?} mode"),
            Self::Location { latitude, longitude } => {
                write!(f, "set the location to {latitude}, {longitude}")
            }
            Self::CleanStatusBar(true) => write!(f, "clean the status bar"),
            Self::CleanStatusBar(false) => write!(f, "restore the status bar"),
            Self::TextSize(size) => write!(f, "set the text size to {size:?}"),
            Self::Push { bundle_id, .. } => write!(f, "push a notification to {bundle_id:?}"),
            Self::AddMedia(path) => write!(f, "add {path:?} to Photos"),
            Self::FaceId(true) => write!(f, "present a matching face"),
            Self::FaceId(false) => write!(f, "present a face that does not match"),
            Self::StartVideo(path) => write!(f, "start recording to {path:?}"),
            Self::StopVideo => write!(f, "stop recording"),
        }
    }
}
