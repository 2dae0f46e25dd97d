//! Elements as data, redacted.

use ios_policy::SafeText;
use ios_screen::{Rect, Ref, Role};
use serde::Serialize;

/// One element, for a program to read.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ElementInfo {
    /// Its ref.
    #[serde(rename = "ref")]
    pub reference: Ref,
    /// What kind of thing it is.
    pub role: Role,
    /// What it says, or else a field's placeholder; may be empty.
    pub label: SafeText,
    /// Its accessibility identifier, unless that only repeats the label.
    pub id: Option<SafeText>,
    /// What it holds.
    pub value: Option<SafeText>,
    /// Where it is, in points.
    pub frame: Rect,
    /// How it stands.
    pub state: ElementState,
}

/// An element's flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct ElementState {
    /// Whether it responds.
    pub enabled: bool,
    /// Whether it is the chosen one of its group.
    pub selected: bool,
}

/// A screen, in words and as data.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Observation {
    /// What a model reads.
    pub screen: SafeText,
    /// The elements in view.
    pub elements: Vec<ElementInfo>,
}
