//! What a reply says of the screen, given what the caller has been told already.

use std::sync::Arc;

use ios_screen::{Screen, View};

use super::redaction::Redaction;
use crate::api::Observation;

/// A screen that the caller may be told of.
#[derive(Clone)]
pub struct Shown {
    pub screen: Arc<Screen>,
    /// What its digest lacks, and why.
    pub caveats: Vec<String>,
}

/// Words screens for one caller.
pub struct Replies {
    redaction: Arc<Redaction>,
    view: View,
    /// The screen of the last reply.
    told: Option<Arc<Screen>>,
}

impl Replies {
    pub fn new(redaction: Arc<Redaction>, view: View) -> Self {
        Self { redaction, view, told: None }
    }

    pub fn told(&self) -> Option<Arc<Screen>> {
        self.told.clone()
    }

    /// Makes the next reply give the whole screen.
    pub fn start_afresh(&mut self) {
        self.told = None;
    }

    /// The screen in a view of the caller's own. A filtered view is not all of it, so it does not count as told.
    pub fn in_view(&mut self, shown: Shown, view: &View) -> Observation {
        if view.query.is_none() && view.region.is_none() {
            self.told = Some(shown.screen.clone());
        }
        let elements = view.select(&shown.screen, &self.redaction.cleaner());
        Observation {
            screen: self.redaction.reply(&self.digest(&shown, view)),
            elements: elements.into_iter().map(|element| self.redaction.element(element)).collect(),
        }
    }

    /// The whole screen, if it is known.
    pub fn whole(&mut self, shown: Option<Shown>) -> Observation {
        if shown.is_some() {
            self.start_afresh();
        }
        self.news(shown, None, false)
    }

    /// What the caller has not been told yet. `before` is the screen that the call started on.
    pub fn news(&mut self, shown: Option<Shown>, before: Option<&Screen>, no_change: bool) -> Observation {
        let Some(shown) = shown else {
            return Observation { screen: self.redaction.reply(""), elements: Vec::new() };
        };
        let (after, mut lines) = (&shown.screen, Vec::new());
        let told = self.told.replace(after.clone());
        if no_change {
            lines.push("no change".to_owned());
        }
        if told.as_ref().zip(before).is_some_and(|(told, before)| told.differs_from(before)) {
            lines.push("the screen had changed since the last reply".to_owned());
        }
        lines.extend(match told {
            Some(told) if after.same_page(&told) => {
                ios_screen::changes(&told, after, &self.view, &self.redaction.cleaner())
            }
            _ => Some(self.digest(&shown, &self.view)),
        });
        Observation {
            screen: self.redaction.reply(&lines.join("\n")),
            elements: after.visible().map(|element| self.redaction.element(element)).collect(),
        }
    }

    fn digest(&self, shown: &Shown, view: &View) -> String {
        let digest = ios_screen::digest(&shown.screen, view, &self.redaction.cleaner());
        [&[digest], &shown.caveats[..]].concat().join("\n")
    }
}
