//! An installed app, and its process while it runs.

use std::time::Duration;

use super::motion::{Glide, Loading, Motion};
use crate::Launch;
use crate::ui::{App, Dialog, Effect, Page, Row, Step, Values};

pub(crate) struct Installed {
    /// The app as it was installed, to reset to.
    pub original: App,
    pub pages: Vec<Page>,
    pub values: Values,
    pub launch: Option<Launch>,
    pub process: Option<Process>,
}

#[derive(Default)]
pub(crate) struct Process {
    pub pid: u64,
    pub stack: Vec<Visit>,
    pub transition: Option<Transition>,
    pub dialog: Option<Shown>,
    pub focus: Option<Focus>,
    pub keyboard: Motion,
    /// The value that a control last changed, and the animation that shows it.
    pub changing: Option<(String, Motion)>,
}

/// One appearance of a page.
#[derive(Clone, Default)]
pub(crate) struct Visit {
    pub serial: u64,
    pub page: usize,
    pub is_sheet: bool,
    pub scroll: Glide,
    pub loading: Loading,
    /// The row that is swiped open.
    pub revealed: Option<(u64, Motion)>,
}

pub(crate) struct Transition {
    /// The page that is no longer on the stack, if one left.
    pub left: Option<Visit>,
    pub forward: bool,
    pub motion: Motion,
}

pub(crate) struct Focus {
    pub field: Row,
    /// Characters before the caret.
    pub caret: usize,
}

/// A dialog on the screen.
#[derive(Clone)]
pub(crate) struct Shown {
    pub serial: u64,
    pub dialog: Dialog,
    /// The app whose state its buttons change.
    pub owner: usize,
    pub in_tree: bool,
    pub motion: Motion,
}

impl Installed {
    pub fn new(original: App, serial: &mut u64) -> Self {
        let (pages, values) = (original.pages.clone(), original.values.clone());
        let mut app = Self { original, pages, values, launch: None, process: None };
        if app.pages.is_empty() {
            app.pages.push(Page::new(&app.original.name));
        }
        app.adopt_rows(serial);
        app
    }

    /// Gives new rows their identity and their resting values.
    pub fn adopt_rows(&mut self, serial: &mut u64) {
        for row in self.pages.iter_mut().flat_map(|page| &mut page.rows).filter(|row| row.uid == 0) {
            *serial += 1;
            row.uid = *serial;
            row.seed(&mut self.values);
        }
    }

    pub fn page_named(&self, name: &str) -> Option<usize> {
        self.pages.iter().position(|page| page.name == name)
    }

    /// The pages after the first that a person would pass through to reach `page`.
    pub fn route_to(&self, page: usize) -> Vec<usize> {
        let parent = |&child: &usize| {
            let opens =
                |effect: &Effect| matches!(&effect.0, Step::Push(name) if *name == self.pages[child].name);
            let links = |row: &Row| row.shown_if.is_empty() && row.on_tap.iter().any(opens);
            self.pages[..child].iter().position(|page| page.rows.iter().any(links))
        };
        let mut route: Vec<_> = std::iter::successors(Some(page), parent).filter(|&page| page != 0).collect();
        route.reverse();
        route
    }

    pub fn visit(&self) -> Option<&Visit> {
        self.process.as_ref()?.stack.last()
    }

    pub fn visit_mut(&mut self) -> Option<&mut Visit> {
        self.process.as_mut()?.stack.last_mut()
    }

    pub fn row(&self, uid: u64) -> Option<&Row> {
        self.pages[self.visit()?.page].rows.iter().find(|row| row.uid == uid)
    }

    pub fn title(&self, visit: &Visit) -> String {
        self.values.expand(&self.pages[visit.page].title)
    }
}

impl Process {
    pub fn transition_at(&self, now: Duration) -> Option<&Transition> {
        self.transition.as_ref().filter(|transition| now < transition.motion.end())
    }

    pub fn shows_keyboard(&self) -> bool {
        self.focus.as_ref().is_some_and(|focus| !focus.field.input.own_keypad)
    }
}
