//! Asking a screen whether something is so. The answer is yes, no, or that this screen cannot tell.

use std::fmt;

use crate::text::{Mention, fold, is_masked, says, split_at_masks};
use crate::{DialogKind, Element, Miss, Reach, Refs, Role, Screen, Target, Tier, Unreadable};
use crate::{holds_value, locate, matching, one_line};

/// What should be true of a target.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Check {
    /// It is shown.
    Present,
    /// It is not shown. An unreadable screen never proves this.
    Absent,
    /// It holds this value, written as a caller would set it.
    Value(String),
    /// It is enabled, or disabled.
    Enabled(bool),
    /// It is selected, or not.
    Selected(bool),
    /// Exactly this many elements match.
    Count(usize),
}

/// A question about a screen, live or remembered. Only what a person can see counts.
#[derive(Debug, Clone, Copy)]
pub struct Query<'q> {
    /// What it is about. For presence, absence and counts, text may be whole words of what an element says.
    pub target: &'q Target,
    /// What should be true of that.
    pub check: &'q Check,
}

/// What a screen says to a [`Query`].
#[derive(Debug, Clone, PartialEq)]
pub enum Answer<'s> {
    /// It is so.
    Holds(Evidence<'s>),
    /// It is not so.
    Fails(Evidence<'s>),
    /// The screen shows neither.
    CannotTell(Doubt),
}

/// What an answer rests on.
#[derive(Debug, Clone, PartialEq)]
pub enum Evidence<'s> {
    /// The elements in view that match; at least one.
    Saw(Vec<&'s Element>),
    /// Nothing in view matches.
    NotShown,
    /// The words show only in a search box, or quoted from it.
    OnlySearchedFor,
    /// The words show only with a denial, as in "Not Connected".
    Denied(&'s Element),
    /// Nothing has that name, and this comes nearest.
    Nearest(&'s Element),
    /// No one element is meant.
    Missed(Miss),
}

/// Why a screen cannot answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// It has no tree to judge by.
    #[error(transparent)]
    Unreadable(Unreadable),
    /// The depth limit has cut its tree.
    #[error("the tree is deeper than the device reads")]
    CutShort,
    /// It shows little but a spinner.
    #[error("the page is still loading")]
    Loading,
    /// A system prompt is up, and the app's page is not in the tree.
    #[error("an alert covers the page")]
    UnderPrompt,
    /// The target is there, under something that will go and leave it.
    #[error("{0} only covers it")]
    Covered(Cover),
    /// The answer may lie in the part of a long text that the device did not give.
    #[error("only the start of a long text could be read")]
    LongValue,
    /// The device's `visible` flag and the frames disagree about the target.
    #[error("the device's flag and the frames disagree on whether it shows")]
    Disputed,
    /// Notification Center is open, and the app's page is not in the tree.
    #[error("Notification Center covers the page")]
    UnderCoverSheet,
    /// The words show only soon after a denial, as in "No files were deleted".
    #[error("those words follow a denial, which may be of them")]
    Denial,
    /// The answer lies inside a secret.
    #[error("a secret is on the screen, and no check may look inside it")]
    Secret,
}

/// Something that lies over a page for a while.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Cover {
    /// An alert, a sheet, a popover or an app's own dialog.
    #[error("a dialog")]
    Dialog,
    /// The keyboard.
    #[error("the keyboard")]
    Keyboard,
}

impl<'s> Answer<'s> {
    /// Whether it is so.
    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds(_))
    }

    /// The element that it is about: a control before plain text.
    pub fn subject(&self) -> Option<&'s Element> {
        match self {
            Self::Holds(Evidence::Saw(found)) | Self::Fails(Evidence::Saw(found)) => {
                found.iter().find(|element| element.role.is_control()).or(found.first()).copied()
            }
            _ => None,
        }
    }

    fn of(holds: bool, evidence: Evidence<'s>) -> Self {
        if holds { Self::Holds(evidence) } else { Self::Fails(evidence) }
    }
}

impl Query<'_> {
    /// Whether it says that something is not there, which a half-drawn screen would satisfy by accident.
    pub fn denies(&self) -> bool {
        matches!(self.check, Check::Absent | Check::Count(_))
    }

    /// Judges one screen.
    pub fn ask<'s>(&self, screen: &'s Screen) -> Answer<'s> {
        // OCR misses words, so only a tree can prove that something is not there.
        let unreadable = if self.denies() { screen.unreadable() } else { screen.wordless() };
        if let Some(why) = unreadable {
            return Answer::CannotTell(Doubt::Unreadable(why));
        }
        match self.check {
            Check::Present => self.count(screen, 1, usize::MAX),
            Check::Absent => self.count(screen, 0, 0),
            Check::Count(count) => self.count(screen, *count, *count),
            Check::Value(value) => self.test(screen, |element| holds_value(element, value)),
            Check::Enabled(enabled) => self.test(screen, |element| element.enabled == *enabled),
            Check::Selected(selected) => self.test(screen, |element| is_selected(element) == *selected),
        }
    }

    /// Whether from `least` to `most` elements match. More may be there than show, but never fewer.
    fn count<'s>(&self, screen: &'s Screen, least: usize, most: usize) -> Answer<'s> {
        let found = self.target.affirmed_on(screen);
        let holds = (least..=most).contains(&found.len());
        let is_settled = found.len() > most || (holds && !self.denies());
        let doubt = match (is_settled, self.denies()) {
            (true, _) => None,
            _ if screen.disputes(self.target) => Some(Doubt::Disputed),
            (false, true) => {
                self.what_may_hide_it(screen, found.is_empty()).or(self.secret_in_the_way(screen))
            }
            (false, false) => self.secret_in_the_way(screen),
        };
        let is_unread = !is_settled && screen.visible().any(Element::is_cut);
        let may_be_denied = !is_settled && self.target.shown_by(screen, Mention::MayDeny).len() > found.len();
        match doubt.or(is_unread.then_some(Doubt::LongValue)).or(may_be_denied.then_some(Doubt::Denial)) {
            Some(doubt) => Answer::CannotTell(doubt),
            None if found.is_empty() => Answer::of(holds, self.why_not_shown(screen)),
            None => Answer::of(holds, Evidence::Saw(found)),
        }
    }

    /// Whether the one element that the target names passes a test.
    fn test<'s>(&self, screen: &'s Screen, passes: impl Fn(&Element) -> bool) -> Answer<'s> {
        let has_state = |element: &Element| element.role.is_control() || element.value.is_some();
        let found = match locate(screen, &Refs::default(), self.target, has_state) {
            Ok(found) => found,
            Err(miss) => return Answer::Fails(Evidence::Missed(miss)),
        };
        let element = found.element;
        if found.tier.is_some_and(Tier::is_loose) && !self.is_name_before_value(element) {
            Answer::Fails(Evidence::Nearest(element))
        } else if screen.is_disputed(element) {
            Answer::CannotTell(Doubt::Disputed)
        } else if !element.is_visible() {
            Answer::Fails(Evidence::NotShown)
        } else if matches!(self.check, Check::Value(_)) && element.texts().any(is_masked) {
            Answer::CannotTell(Doubt::Secret)
        } else if matches!(self.check, Check::Value(_)) && element.is_cut() {
            Answer::CannotTell(Doubt::LongValue)
        } else {
            Answer::of(passes(element), Evidence::Saw(vec![element]))
        }
    }

    /// Whether a label such as "Wi-Fi, Home" is the target's name and then a value. Any other near match is another element.
    fn is_name_before_value(&self, element: &Element) -> bool {
        let name = element.label.split([',', ':']).next().unwrap_or_default();
        matches!(self.target, Target::Text { text, .. } if fold(name) == fold(text))
    }

    fn why_not_shown<'s>(&self, screen: &'s Screen) -> Evidence<'s> {
        match (self.target, self.target.shown_on(screen).first()) {
            (_, Some(element)) => Evidence::Denied(element),
            (Target::Text { text, role: None }, _) if !matching(screen, text).is_empty() => {
                Evidence::OnlySearchedFor
            }
            _ => Evidence::NotShown,
        }
    }

    fn what_may_hide_it(&self, screen: &Screen, none_shown: bool) -> Option<Doubt> {
        if screen.is_cut_short() {
            return Some(Doubt::CutShort);
        }
        if screen.has_cover_sheet() {
            return Some(Doubt::UnderCoverSheet);
        }
        if screen.is_busy() && !screen.is_full_page() {
            return Some(Doubt::Loading);
        }
        if !none_shown {
            return None;
        }
        let under_alert = screen.dialog().is_some_and(|dialog| dialog.kind == DialogKind::Alert);
        let cover = match self.target {
            Target::Selector(selector) => selector.cover(screen),
            Target::Text { text, .. } => cover_of(text, screen),
            _ => None,
        };
        let is_system_prompt = screen.is_springboard() || screen.visible().any(|e| e.reach == Reach::ByName);
        cover.map(Doubt::Covered).or((under_alert && is_system_prompt).then_some(Doubt::UnderPrompt))
    }

    /// The answer must not depend on the guess, so any words could be inside any secret.
    fn secret_in_the_way(&self, screen: &Screen) -> Option<Doubt> {
        let could_match = |role: Role, (start, end): (&str, &str)| match self.target {
            Target::Text { role: wanted, .. } => wanted.is_none_or(|wanted| wanted == role),
            Target::Selector(selector) => selector.could_match(start, end),
            _ => false,
        };
        let hides_a_match = |element: &Element| {
            element.texts().filter_map(split_at_masks).any(|ends| could_match(element.role, ends))
        };
        screen.visible().any(hides_a_match).then_some(Doubt::Secret)
    }
}

/// What lies over some words that are in the tree and do not show.
fn cover_of(text: &str, screen: &Screen) -> Option<Cover> {
    let text = fold(text);
    if screen.dialog().is_some() || screen.has_popover() {
        return screen.nodes().any(|node| fold(node.label).contains(&text)).then_some(Cover::Dialog);
    }
    let keyboard = screen.keyboard()?.rect;
    let mut beneath =
        screen.elements().iter().filter(|it| !it.is_visible() && keyboard.contains(it.rect.centre()));
    beneath.any(|element| element.texts().any(|said| says(said, &text))).then_some(Cover::Keyboard)
}

/// A switch or a checkbox says it by its value.
fn is_selected(element: &Element) -> bool {
    let state = element.value.as_deref().and_then(|value| value.rsplit(", ").next());
    element.selected || !element.role.takes_text() && matches!(state, Some("on" | "checked"))
}

impl fmt::Display for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let target = self.target;
        match self.check {
            Check::Present => write!(f, "expect {target}"),
            Check::Absent => write!(f, "expect no {target}"),
            Check::Value(value) => write!(f, "expect {target} to hold \"{}\"", one_line(value)),
            Check::Enabled(true) => write!(f, "expect {target} enabled"),
            Check::Enabled(false) => write!(f, "expect {target} disabled"),
            Check::Selected(true) => write!(f, "expect {target} selected"),
            Check::Selected(false) => write!(f, "expect {target} not selected"),
            Check::Count(count) => write!(f, "expect {count} of {target}"),
        }
    }
}
