//! What an approval is tied to.

use std::hash::{DefaultHasher, Hash, Hasher};

use ios_screen::{Clock, Element, Role, Screen, has_price};

use crate::Intent;
use crate::judge::is_prose;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::text::spell_out;

/// An action and all that the screen says, but not where things lie.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Binding {
    /// Of everything but the clocks.
    pub digest: u64,
    clocks: Vec<Clock>,
}

impl Binding {
    /// Whether nothing has changed since, except by the passing of time.
    pub fn holds_for(&self, later: &Self) -> bool {
        self.digest == later.digest
            && self.clocks.len() == later.clocks.len()
            && self.clocks.iter().zip(&later.clocks).all(|(then, now)| then.may_run_to(*now))
    }
}

pub(crate) fn binding(intent: &Intent, screen: &Screen) -> Binding {
    let mut hasher = DefaultHasher::new();
    let mut clocks = Vec::new();
    intent.describe(screen).hash(&mut hasher);
    if let Intent::Type { text, .. } | Intent::OpenUrl(text) = intent {
        text.hash(&mut hasher);
    }
    if !intent.is_in_app() {
        return Binding { digest: hasher.finish(), clocks };
    }
    // A title that is one of the page's texts is hashed with them.
    let title = screen.title().filter(|title| screen.elements().iter().all(|e| e.label != *title));
    (screen.bundle_id(), title.map(steady), screen.dialog().map(|dialog| &dialog.text)).hash(&mut hasher);
    let target = intent.target(screen);
    let destination = if let Intent::Drag { to, .. } = intent { Some(*to) } else { None };
    target.map(|e| (e.role, &e.label, &e.id, steady(&e.row))).hash(&mut hasher);
    for element in screen.elements() {
        // Marking the target tells one row's Delete from the next one's. It may be from an earlier reading.
        let is_same = |marked: &Element| (marked.role, marked.rect) == (element.role, element.rect);
        let marks = [target, destination].map(|marked| marked.is_some_and(is_same));
        let is_marked = marks.contains(&true);
        if !is_marked && let Some(clock) = clock(element, screen) {
            clocks.push(clock);
        } else if is_marked || !matches!(element.role, Role::Progress | Role::Spinner) {
            let Element { role, label, id, value, selected, details, .. } = element;
            (marks, role, id, selected).hash(&mut hasher);
            let texts = [label].into_iter().chain(value).chain(details);
            let is_read = is_prose(element) || element.navigates;
            texts
                .map(|text| if is_read { steady(text) } else { text.clone() })
                .collect::<Vec<_>>()
                .hash(&mut hasher);
        }
    }
    Binding { digest: hasher.finish(), clocks }
}

/// A text without its age, so that "Seen 1 min ago" and "Seen 2 min ago" are the same.
fn steady(text: &str) -> String {
    let reading = Reading::new(&spell_out(text));
    reading.ageless().filter(|_| !has_price(text)).map_or_else(|| text.to_owned(), |words| words.join(" "))
}

/// The clock or countdown that the element is, if any.
fn clock(element: &Element, screen: &Screen) -> Option<Clock> {
    if !is_prose(element) || element.selected || !element.details.is_empty() || element.value.is_some() {
        return None;
    }
    Clock::read(&element.label, || {
        let label = Reading::new(&element.label);
        let is_scrubber = |other: &Element| {
            matches!(other.role, Role::Slider | Role::Progress)
                && other.rect.vertical_gap(element.rect) <= element.rect.height
        };
        let is_bare = !element.label.contains(char::is_alphabetic);
        label.has(Sense::Ticking) || (is_bare && screen.visible().any(is_scrubber))
    })
}
