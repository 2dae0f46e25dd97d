//! One thing that a person sees or can use.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::text::{Waiting, waiting};
use crate::{Point, Rect, Ref, Tier};

/// What kind of thing an element is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Role {
    /// A button.
    Button,
    /// Text that is only read.
    Text,
    /// A one-line text field.
    Field,
    /// A password field.
    SecureField,
    /// A search field.
    SearchField,
    /// Text of many lines, which may be editable.
    TextView,
    /// A switch, toggle or checkbox.
    Switch,
    /// A slider.
    Slider,
    /// A stepper; its buttons are its parts.
    Stepper,
    /// A segmented control; its segments are its parts.
    Segments,
    /// One wheel of a picker.
    Wheel,
    /// A row of a list.
    Cell,
    /// A link.
    Link,
    /// An app on the home screen.
    Icon,
    /// A picture.
    Image,
    /// A button of the tab bar.
    Tab,
    /// An activity indicator.
    Spinner,
    /// A progress bar.
    Progress,
    /// The dots of a paged view.
    Pages,
    /// Words read from a picture of the screen, which may or may not respond.
    Seen,
    /// Anything else, such as a control that the app draws itself.
    #[default]
    Other,
}

/// Each role's printed name, then the other names that it is known by.
const ROLE_NAMES: [(Role, &[&str]); 21] = [
    (Role::Button, &["button", "btn", "key"]),
    (Role::Text, &["text", "statictext", "label", "heading"]),
    (Role::Field, &["field", "textfield", "input", "textbox"]),
    (Role::SecureField, &["password", "secure", "securefield", "securetextfield"]),
    (Role::SearchField, &["search", "searchfield", "searchbox"]),
    (Role::TextView, &["textview", "textarea"]),
    (Role::Switch, &["switch", "toggle", "checkbox"]),
    (Role::Slider, &["slider"]),
    (Role::Stepper, &["stepper"]),
    (Role::Segments, &["segments", "segment", "segmented", "segmentedcontrol"]),
    (Role::Wheel, &["wheel", "picker", "pickerwheel"]),
    (Role::Cell, &["cell", "row"]),
    (Role::Link, &["link"]),
    (Role::Icon, &["icon", "app"]),
    (Role::Image, &["image", "img"]),
    (Role::Tab, &["tab"]),
    (Role::Spinner, &["spinner", "activityindicator"]),
    (Role::Progress, &["progress", "progressindicator"]),
    (Role::Pages, &["pages", "pageindicator"]),
    (Role::Seen, &["seen"]),
    (Role::Other, &["item", "other"]),
];

impl Role {
    /// Whether text can be typed into it.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Field | Self::SecureField | Self::SearchField | Self::TextView)
    }

    /// Whether the tree says that it responds to a touch. Other roles may respond too.
    pub fn is_control(self) -> bool {
        !matches!(self, Self::Text | Self::Image | Self::Spinner | Self::Progress | Self::Other)
    }

    /// Whether it holds a value, and so is often named by a text beside it.
    pub(crate) fn is_captioned(self) -> bool {
        self.takes_text() || matches!(self, Self::Switch | Self::Slider | Self::Stepper)
    }

    /// The short name that a digest prints.
    pub fn as_str(self) -> &'static str {
        ROLE_NAMES.iter().find(|(role, _)| *role == self).map_or("item", |(_, names)| names[0])
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A word that names no role.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown role {0:?}; use one of: {names}", names = ROLE_NAMES.map(|(_, names)| names[0]).join(", "))]
pub struct UnknownRole(String);

impl FromStr for Role {
    type Err = UnknownRole;

    fn from_str(text: &str) -> Result<Self, UnknownRole> {
        let word = text.to_lowercase().replace([' ', '_', '-'], "");
        let word = word.trim_start_matches("xcuielementtype");
        let found = ROLE_NAMES.iter().find(|(_, names)| names.contains(&word));
        found.map(|(role, _)| *role).ok_or_else(|| UnknownRole(text.to_owned()))
    }
}

/// How a finger gets to an element.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Reach {
    /// Touch here: on the part that responds, clear of bars and the keyboard.
    Touch(Point),
    /// It is out of view until its container is scrolled.
    Scroll {
        /// The finger's travel that brings it clear; negative `y` is upwards.
        by: Point,
        /// Where the finger may travel.
        window: Rect,
    },
    /// Something lies over it that scrolling does not move.
    Covered {
        /// What lies over it, in our own words and never the screen's.
        by: String,
    },
    /// An alert's button with no position to trust: press it by its label.
    #[default]
    ByName,
}

/// A segment of a segmented control, or a button of a stepper.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// What it says.
    pub label: String,
    /// Where it is.
    pub rect: Rect,
    /// Whether it is the chosen one.
    pub selected: bool,
    /// Whether it responds.
    pub enabled: bool,
}

/// One thing that a person sees or can use, however many nodes report it. Its text is untrusted.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    /// Its name in a digest; stable once [`Refs::assign`](crate::Refs::assign) has run.
    pub reference: Ref,
    /// What kind of thing it is.
    pub role: Role,
    /// What it says; may be empty.
    pub label: String,
    /// Its accessibility identifier, unless that only repeats the label.
    pub id: Option<String>,
    /// What it holds: `None` for a field that shows its placeholder, `on` or `off` for a switch.
    pub value: Option<String>,
    /// The value as the device reported it.
    pub raw_value: Option<String>,
    /// What a field shows while empty.
    pub placeholder: Option<String>,
    /// Whether it responds.
    pub enabled: bool,
    /// Whether it is the chosen one of its group.
    pub selected: bool,
    /// Its whole frame, which may be partly out of view.
    pub rect: Rect,
    /// How a finger gets to it.
    pub reach: Reach,
    /// The text of the row or card that it sits in; may be empty.
    pub row: String,
    /// Whether it looks like a way to another page: a disclosure row, a tab or a back button.
    pub navigates: bool,
    /// A stepper's buttons or a segmented control's segments, left to right.
    pub parts: Vec<Part>,
    /// Further text shown inside it that its label and value do not say.
    pub details: Vec<String>,
    /// Whether it is a navigation bar's back button.
    pub(crate) goes_back: bool,
    /// The tree node that it stands for.
    pub(crate) node: usize,
    /// A sliver at the edge of a list is seen, and still has to be scrolled before it is touched.
    pub(crate) seen: bool,
    /// Whether the text that names it has scrolled away, though a later one may still show.
    pub(crate) label_out_of_view: bool,
    /// The texts of the nodes merged into it, and its caption, by which it can also be located.
    pub(crate) inner_texts: Vec<String>,
    /// The ids of the nodes merged into it.
    pub(crate) inner_ids: Vec<String>,
    /// The nodes merged into it.
    pub(crate) inner_nodes: Vec<usize>,
    /// The text that names its row.
    pub(crate) anchor: String,
    /// A hash of the nearest text.
    pub(crate) neighbour: u64,
    /// A hash of the sums of money in its row and in the nearest text, if any.
    pub(crate) amounts: Option<u64>,
    /// How it was matched to its ref in this reading.
    pub(crate) recognised: Tier,
}

impl Element {
    /// Its place in the tree, where what is drawn later comes later.
    pub fn drawing_order(&self) -> usize {
        self.node
    }

    /// Its label, else its id, else its placeholder; may be empty.
    pub fn name(&self) -> &str {
        let label = Some(self.label.as_str()).filter(|label| !label.is_empty());
        label.or(self.id.as_deref()).or(self.placeholder.as_deref()).unwrap_or_default()
    }

    /// What a person would call it: as [`name`](Self::name), but a field's placeholder comes before its id.
    pub fn display_name(&self) -> &str {
        self.placeholder.as_deref().filter(|_| self.label.is_empty()).unwrap_or(self.name())
    }

    /// Whether a person can see it now.
    pub fn is_visible(&self) -> bool {
        self.seen
    }

    /// Whether it is a spinner, or a text that stands in for one.
    pub(crate) fn is_loading(&self) -> bool {
        self.role == Role::Spinner || self.waiting() == Some(Waiting::Surely)
    }

    /// Whether it may be a status such as "Checking…", which is worth waiting out if it has only just come up.
    pub fn may_be_status(&self) -> bool {
        self.waiting().is_some()
    }

    fn waiting(&self) -> Option<Waiting> {
        let is_text = matches!(self.role, Role::Text | Role::Other | Role::Cell | Role::Seen);
        if is_text && !self.navigates { waiting(&self.label) } else { None }
    }

    /// Whether the device gave only the start of its value.
    pub fn is_cut(&self) -> bool {
        self.texts().any(|text| text.ends_with(crate::REST_UNREAD))
    }

    /// Whether a node of the tree stands behind it, with a frame to trust.
    pub(crate) fn is_in_tree(&self) -> bool {
        self.reach != Reach::ByName && self.role != Role::Seen
    }

    /// Its id, and those of the nodes merged into it.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.id.iter().chain(&self.inner_ids).map(String::as_str)
    }

    /// Its label, value, placeholder and details.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts =
            [&self.label].into_iter().chain(&self.value).chain(&self.placeholder).chain(&self.details);
        texts.map(String::as_str).filter(|text| !text.is_empty())
    }
}
