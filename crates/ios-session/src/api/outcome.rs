//! What a step that succeeded reports.

use std::fmt;

use ios_policy::SafeText;
use ios_screen::{Element, Tier};
use serde::{Deserialize, Serialize};

use super::element::ElementInfo;
use super::phases::Phases;

/// What a step was seen to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Another page, app or alert is showing.
    NewScreen,
    /// The same page shows something else.
    Changed,
    /// The gesture was sent, and nothing moved.
    NoChange,
    /// Nothing had to be done, or an expectation held.
    AlreadySo,
    /// The device reported it done, and it is not of a kind that a screen shows.
    Unseen,
}

/// What a step did. Each says what [`Outcome::value`] then holds, if anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// The point, where one was given.
    Tap,
    /// As for a tap.
    DoubleTap,
    /// As for a tap.
    LongPress,
    /// What the field reads.
    Type,
    /// Emptied a field.
    Clear,
    /// How many characters.
    Erase,
    /// What the control reads.
    Set,
    /// The direction.
    Scroll,
    /// The direction.
    Swipe,
    /// From where to where.
    Drag,
    /// The scale that the fingers reached.
    Pinch,
    /// The button or key.
    Press,
    /// Put the keyboard away.
    DismissKeyboard,
    /// Went to the home screen.
    GoHome,
    /// Pressed an alert's button.
    AnswerAlert,
    /// The app's name.
    Launch,
    /// The app's name.
    Restart,
    /// The bundle id.
    Terminate,
    /// Sent a link.
    OpenUrl,
    /// The change to the device.
    Change,
    /// The evidence.
    Check,
}

/// Something more that a caller should know of a step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "detail")]
pub enum Note {
    /// Typed text could not be read back, for this reason.
    NotReadBack(&'static str),
    /// Return was pressed after the text.
    PressedReturn,
    /// Focus selected what the field held, so the text took its place.
    Replaced(SafeText),
    /// The tapped field has the keyboard.
    HasKeyboard,
    /// This showed and went again.
    ShowedBriefly(SafeText),
    /// The element's words stayed, and it or its icon took this id.
    NewId(SafeText),
    /// The picture changed, and the tree did not.
    OnlyPictureChanged,
    /// The device's reply was lost, and the result was read back from the screen.
    ReplyLost,
    /// The wait ended on a spinner.
    StillLoading,
    /// The wait ended before the screen came to rest.
    StillChanging,
}

/// A step that succeeded. Its `Display` is the reply that a model reads.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// What was done.
    pub verb: Verb,
    /// The element that it was done to, as it was beforehand.
    pub subject: Option<ElementInfo>,
    /// How that was found.
    pub tier: Option<Tier>,
    /// What the [`Verb`] says.
    pub value: Option<SafeText>,
    /// What came of it.
    pub effect: Effect,
    /// The page or dialog that it led to, if another came up.
    pub page: Option<SafeText>,
    /// What else to know.
    pub notes: Vec<Note>,
    /// All of that, in one line.
    pub summary: SafeText,
    /// A new screen whole, or what changed since the last reply; may be empty.
    pub screen: SafeText,
    /// The elements in view afterwards.
    pub elements: Vec<ElementInfo>,
    /// Where the time went.
    pub phases: Phases,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.summary, self.screen).trim_end())
    }
}

/// What a verb knows of its own success.
#[derive(Debug)]
pub(crate) struct Done {
    pub verb: Verb,
    /// The control that was used, where the caller named its row or its caption.
    pub subject: Option<Element>,
    /// Not redacted yet.
    pub value: Option<String>,
    /// `None` leaves it to a comparison of the screens.
    pub effect: Option<Effect>,
    /// Whether the verb saw the very result that it was after. Any other change may have another cause.
    pub is_read_back: bool,
    pub notes: Vec<Note>,
}

impl Done {
    pub fn new(verb: Verb) -> Self {
        Self { verb, subject: None, value: None, effect: None, is_read_back: false, notes: Vec::new() }
    }

    pub fn value(self, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }

    pub fn effect(self, effect: Effect) -> Self {
        Self { effect: Some(effect), ..self }
    }

    pub fn read_back(self) -> Self {
        Self { is_read_back: true, ..self }
    }

    pub fn note(mut self, note: Note) -> Self {
        self.notes.push(note);
        self
    }
}
