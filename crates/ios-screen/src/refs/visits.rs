//! Telling apart pages that share a title, such as two messages, by what they say.

use std::collections::HashMap;

use crate::text::{has_time, hash, without_digits};
use crate::{Element, Role, Screen};

/// How many of a page's first texts say what it is about: a sender, a recipient, a subject.
const OPENING: usize = 6;
/// How many states of pages are remembered, after which all are forgotten.
const REMEMBERED: usize = 30_000;

/// One of the pages that share a title.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Visit {
    pub page: u64,
    pub id: u64,
    /// Whether it begins with a way to another page, and so is no card about one thing.
    pub is_menu: bool,
    /// Whether it has shown the content that says which page it is.
    is_loaded: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Visits {
    /// The visit during which a page said certain things.
    known: HashMap<u64, Visit>,
    /// The page last seen without a dialog, and the words of each of its texts.
    current: Option<(Visit, Vec<u64>)>,
    expects_change: bool,
}

impl Visits {
    pub fn expect_change(&mut self) {
        self.expects_change = true;
    }

    /// The visit that a screen belongs to. `unused` is an id that no earlier visit with refs has.
    pub fn of(&mut self, screen: &Screen, unused: u64) -> Visit {
        if screen.dialog().is_some() {
            return Visit::default();
        }
        let page = screen.page_name();
        let says_which = |e: &&Element| {
            !(screen.is_in_bar(e) || e.role == Role::Image || e.label.is_empty() || e.is_loading())
        };
        let content: Vec<&Element> = screen.elements().iter().filter(says_which).collect();
        let texts: Vec<&str> =
            content.iter().filter(|e| is_plain_text(e)).map(|e| e.label.as_str()).collect();
        let words: Vec<u64> = texts.iter().map(|text| hash(without_digits(text))).collect();

        let is_expected = std::mem::take(&mut self.expects_change);
        let mut visit = match self.current.take() {
            Some((visit, before))
                if visit.page == page && (is_expected || visit.is_menu || !is_replaced(&before, &words)) =>
            {
                visit
            }
            _ => Visit { page, id: unused, ..Visit::default() },
        };
        if let Some(opening) = content.first() {
            // A menu is known by its first row, however far it has scrolled, and any other page by all its text.
            let row = |element: &Element| hash((page, &element.label));
            let timeless = |text: &&str| if has_time(text) { hash(without_digits(text)) } else { hash(text) };
            let said =
                hash((page, timeless(&&*opening.label), texts.iter().map(timeless).collect::<Vec<_>>()));
            if !visit.is_loaded {
                let known = match opening.navigates {
                    true => content.iter().find_map(|element| self.known.get(&row(element))),
                    false => self.known.get(&said),
                };
                visit =
                    known.copied().unwrap_or(Visit { is_menu: opening.navigates, is_loaded: true, ..visit });
            }
            if self.known.len() > REMEMBERED {
                self.known.clear();
            }
            self.known.insert(if opening.navigates { row(opening) } else { said }, visit);
        }
        self.current = Some((visit, words));
        visit
    }
}

fn is_plain_text(element: &Element) -> bool {
    matches!(element.role, Role::Text | Role::Cell | Role::Other)
        && !element.navigates
        && !element.may_be_status()
}

/// Whether something that the page opened with has gone, and something new has come there. Lines that only shift are neither.
fn is_replaced(before: &[u64], after: &[u64]) -> bool {
    let opens_otherwise =
        |one: &[u64], other: &[u64]| one.iter().take(OPENING).any(|text| !other.contains(text));
    opens_otherwise(before, after) && opens_otherwise(after, before)
}
