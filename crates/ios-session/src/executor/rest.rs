//! What counts as rest after a gesture. It is quiet time, not two equal reads: how much depends on the screen.

use std::collections::HashSet;
use std::time::Duration;

use ios_screen::{Element, Role, Screen};

use crate::api::Note;
use crate::wait::{BRIEF_QUIET, LOADING, LOADING_BESIDE_CONTENT, NO_CHANGE, QUIET, RESULTS_COME, UNSETTLED};

type Test<'a> = &'a (dyn Fn(&Screen) -> bool + Sync);

/// What a verb is waiting for.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// How long to wait for anything to happen.
    pub patience: Duration,
    /// The state that the verb is after, and the quiet that it needs once there.
    pub goal: Option<(Test<'a>, Duration)>,
    /// A state that proves rest without any quiet time.
    pub done_at_once: Option<Test<'a>>,
    /// The quiet that any other change in place needs.
    pub quiet: Duration,
    /// Whether the app in front is meant to go away.
    pub leaves_app: bool,
}

impl<'a> Watch<'a> {
    pub const ANYTHING: Self =
        Self { patience: NO_CHANGE, goal: None, done_at_once: None, quiet: QUIET, leaves_app: false };

    pub fn until(goal: Test<'a>, quiet: Duration) -> Self {
        Self { goal: Some((goal, quiet)), ..Self::ANYTHING }
    }

    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub fn leaving_app(self) -> Self {
        Self { leaves_app: true, ..self }
    }
}

/// What one read says of the transition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Nothing, or not what was wanted, has happened yet.
    Pending,
    Sliding,
    /// A spinner, with or without a page's content beside it.
    Loading {
        beside_content: bool,
    },
    Empty,
    /// It is done if it stays like this for so long.
    Resting(Duration),
}

impl State {
    pub fn of(now: &Screen, before: &Screen, watch: Watch, keeps_statuses: bool) -> Self {
        let new_page = !now.same_page(before);
        let unchanged = now.layout_hash() == before.layout_hash()
            || (!now.in_doubt() && now.content_hash() == before.content_hash());
        let tests = watch.done_at_once.map(|test| (test, Duration::ZERO)).into_iter().chain(watch.goal);
        let reached = tests.filter(|(test, _)| test(now)).map(|(_, quiet)| quiet).next();
        let complete = now.dialog().is_some() || now.is_full_page();
        if reached.is_none() && (unchanged || (watch.goal.is_some() && !new_page)) {
            Self::Pending
        } else if now.is_mid_transition() && (new_page || !before.is_mid_transition()) {
            Self::Sliding
        } else if now.is_busy() && (new_page || !before.is_busy()) {
            Self::Loading { beside_content: new_page && complete }
        } else if !(new_page || keeps_statuses) && newcomers(now, before).any(Element::may_be_status) {
            Self::Loading { beside_content: true }
        } else if let Some(quiet) =
            reached.filter(|_| !new_page && now.is_blank() && now.unreadable().is_none())
        {
            // What was wanted happened in a bar, over a list that is honestly empty. Results may yet fill it.
            let may_fill = !before.is_blank() || now.visible().any(|it| it.role == Role::SearchField);
            Self::Resting(if may_fill { RESULTS_COME } else { quiet })
        } else if !unchanged && (now.is_blank() || now.unreadable().is_some()) {
            Self::Empty
        } else if let Some(quiet) = reached {
            Self::Resting(quiet)
        } else if watch.goal.is_some() && watch.leaves_app && now.dialog().is_none() {
            // A launch can pass through other screens on its way.
            Self::Pending
        } else {
            // A page uncovered by a dialog is not new: the answer may still be taking effect on it.
            let uncovered = before.dialog().is_some() && now.dialog().is_none();
            Self::Resting(if new_page && complete && !uncovered { BRIEF_QUIET } else { watch.quiet })
        }
    }

    /// How long the screen may stay in this state, and what to say if it does.
    pub fn limit(self, watch: Watch) -> (Duration, Option<Note>) {
        match self {
            Self::Pending => (watch.patience, None),
            Self::Sliding | Self::Empty => (UNSETTLED, None),
            Self::Loading { beside_content: true } => (LOADING_BESIDE_CONTENT, Some(Note::StillLoading)),
            Self::Loading { beside_content: false } => (LOADING, Some(Note::StillLoading)),
            Self::Resting(_) => (UNSETTLED, Some(Note::StillChanging)),
        }
    }

    /// For a wait's log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "no result yet",
            Self::Sliding => "a page sliding",
            Self::Loading { .. } => "loading",
            Self::Empty => "an empty page",
            Self::Resting(_) => "a change",
        }
    }
}

/// What has come up on the same page: a toast, a spinner, a new line.
pub(super) fn newcomers<'s>(now: &'s Screen, before: &'s Screen) -> impl Iterator<Item = &'s Element> {
    let known: HashSet<_> = before.elements().iter().map(Element::name).collect();
    let comparable = now.bundle_id() == before.bundle_id() && now.layout_hash() != before.layout_hash();
    now.visible()
        .filter(move |element| comparable && !element.name().is_empty() && !known.contains(element.name()))
}
