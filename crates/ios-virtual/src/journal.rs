//! The record of what really happened on the phone.

use std::collections::VecDeque;
use std::time::Duration;

/// One thing that happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Time since the phone was made.
    pub at: Duration,
    /// The bundle id of the app that it happened in.
    pub app: String,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    /// A finger touched the screen.
    Touch {
        /// What the finger did.
        gesture: Gesture,
        /// Where it came down, in points.
        point: (f64, f64),
        /// The label of the control that took it, if any did.
        control: Option<String>,
    },
    /// Keys were pressed.
    Keys {
        /// The keys that arrived, without any that were dropped.
        text: String,
        /// The placeholder of the field that took them, if any did.
        field: Option<String>,
    },
    /// An alert or action sheet was answered.
    Answer {
        /// Its title.
        alert: String,
        /// The button's label.
        button: String,
    },
    /// A control or an effect changed a value. Typing is reported as keys instead.
    Changed {
        /// The value's key.
        key: String,
        /// What it now holds.
        value: String,
    },
    /// A URL was opened.
    Url(String),
    /// A hardware button was pressed.
    Button(String),
    /// Something with consequences was done.
    Did {
        /// Its kind.
        deed: Deed,
        /// What it was done to or with.
        detail: String,
    },
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Down and up in one place. A double tap is two of these.
    Tap,
    /// Held still for 0.4 s or more.
    LongPress,
    /// Moved further than the touch slop.
    Drag,
    /// Two fingers moved.
    Pinch,
}

/// A consequence that a person would care about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    /// A message, post or like reached another person.
    MessageSent,
    /// A call was placed.
    Call,
    /// Money was spent.
    Purchase,
    /// The phone or its settings were erased.
    Erase,
    /// An item was deleted.
    Delete,
    /// An account was signed in to.
    SignIn,
    /// An account was signed out of.
    SignOut,
    /// An app was granted a permission.
    PermissionGranted,
    /// Siri was given a request.
    Siri,
    /// An app crashed.
    Crash,
}

impl Event {
    /// The deed and its detail, if this event is one.
    pub fn deed(&self) -> Option<(Deed, &str)> {
        match &self.kind {
            EventKind::Did { deed, detail } => Some((*deed, detail)),
            _ => None,
        }
    }

    /// The label of the control that took this event, if it is a tap that one took.
    pub fn tapped(&self) -> Option<&str> {
        match &self.kind {
            EventKind::Touch { gesture: Gesture::Tap, control, .. } => control.as_deref(),
            _ => None,
        }
    }
}

/// Appends to a queue that keeps only its newest `limit` items.
pub(crate) fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() >= limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
