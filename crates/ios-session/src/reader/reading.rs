//! One read of the screen, before and after its doubts are resolved.

use std::sync::Arc;
use std::time::Duration;

use ios_screen::{Element, Rect, Role, Screen, Tree, is_masked};
use tokio::time::Instant;

use super::front::Banner;
use crate::report::Shown;

/// One tree, judged by geometry alone. It has no refs.
pub struct Draft {
    /// With its stored secrets masked.
    pub screen: Screen,
    /// When it was asked for.
    pub began: Instant,
    /// How long its layout had been the same by then.
    pub held: Duration,
    pub(super) ended: Instant,
    pub(super) source: Arc<str>,
    /// The tree with its secrets, if it had any.
    pub(super) unmasked: Option<Tree>,
    pub(super) banner: Option<Banner>,
}

/// A finished read.
#[derive(Clone)]
pub struct Reading {
    /// With its stored secrets masked. Targets and checks are matched on this, so that none can test a guess.
    pub screen: Arc<Screen>,
    /// As the device gave it. The gate and read-backs judge this, and it never leaves the session.
    pub truth: Arc<Screen>,
    /// Its draft, to compare later drafts with.
    pub lean: Arc<Screen>,
    /// Whether it was at rest.
    pub is_steady: bool,
    /// Whether the picture was moving by itself, as a video does.
    pub is_playing: bool,
    /// The page source that `screen` was made from, secrets and all.
    pub source: Arc<str>,
    /// Where a notification lies over the app.
    pub banner: Option<Rect>,
    /// The apps that a picture would show besides the screen's own, as around a system prompt.
    pub apps_behind: Vec<String>,
    pub(super) lean_source: Arc<str>,
    pub(super) caveats: Vec<String>,
    pub(super) began: Instant,
    pub(super) ended: Instant,
    /// Whether it was finished straight from its tree, and not after a wait on the live picture.
    pub(super) is_undelayed: bool,
    pub(super) has_unlisted_prompt: bool,
    /// Whether the same source would give the same screen.
    pub(super) is_from_the_tree: bool,
}

impl Reading {
    /// One of its elements, secrets and all.
    pub fn unmasked<'a>(&'a self, element: &'a Element) -> &'a Element {
        if Arc::ptr_eq(&self.screen, &self.truth) {
            return element;
        }
        // One text of a row is judged by its own words, and not by the row's.
        let is_its_row = |twin: &&Element| {
            twin.role == Role::Cell && element.role != Role::Cell && !is_masked(&element.label)
        };
        let twin = self.truth.twin_of(element, &self.screen).filter(|twin| !is_its_row(twin));
        twin.filter(|twin| twin.rect == element.rect || twin.rect.intersection(element.rect).is_some())
            .unwrap_or(element)
    }

    pub fn shown(&self) -> Shown {
        Shown { screen: self.screen.clone(), caveats: self.caveats.clone() }
    }
}
