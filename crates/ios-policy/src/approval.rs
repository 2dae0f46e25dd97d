//! Questions for a person, their approvals, and the permit that acting needs.

use std::fmt;
use std::time::Instant;

use ios_screen::{Element, Screen, has_price, one_line};

use crate::binding::{Binding, binding};
use crate::judge::{Concern, is_prose, prose};
use crate::{Intent, Refusal, Risk};

/// How many of a page's prices a question quotes.
const MOST_AMOUNTS: usize = 3;
/// The most texts of a page that a question quotes whole.
const SHORT_PAGE: usize = 6;

/// Leave to make one gesture, on the screen that it was judged on. Only the gate makes one.
#[derive(Debug)]
#[must_use]
pub struct Permit<'g, G> {
    gesture: &'g G,
    screen: u64,
}

impl<'g, G> Permit<'g, G> {
    pub(crate) fn new(gesture: &'g G, screen: &Screen) -> Self {
        Self { gesture, screen: screen.layout_hash() }
    }

    /// Gives up the permit for its gesture, if `latest` is still the screen that was judged.
    pub fn spend(self, latest: &Screen) -> Result<&'g G, Refusal> {
        if latest.layout_hash() == self.screen { Ok(self.gesture) } else { Err(Refusal::ScreenChanged) }
    }
}

/// What a person must be asked. It quotes the screen, so redact it before showing it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Question {
    /// The action, such as `tap Send`.
    pub action: String,
    /// The app in front.
    pub app: String,
    /// Why it is asked.
    pub reason: String,
    /// The gravest thing that the action may do.
    pub risk: Risk,
    /// The dialog, draft or row that the action concerns; may be empty.
    pub context: String,
    binding: Binding,
}

impl Question {
    pub(crate) fn new(intent: &Intent, screen: &Screen, concern: Concern) -> Self {
        let name = Some(screen.app_name().trim()).filter(|name| !name.is_empty());
        Self {
            action: intent.describe(screen),
            app: one_line(name.or(screen.bundle_id()).unwrap_or("the app in front")),
            reason: format!("Going by {}, this may {}", concern.clue, concern.risk),
            risk: concern.risk,
            context: if intent.is_in_app() { context(intent, screen, concern.risk) } else { String::new() },
            binding: binding(intent, screen),
        }
    }

    /// The same question in the words of the same screen with its secrets masked.
    #[must_use]
    pub fn masked(self, intent: &Intent, screen: &Screen) -> Self {
        let concern = Concern { risk: self.risk, clue: "" };
        Self { reason: self.reason, binding: self.binding, ..Self::new(intent, screen, concern) }
    }

    /// Names this action on this screen's content. A retry has the same key until either changes.
    pub fn key(&self) -> String {
        format!("{:012x}", self.binding.digest >> 16)
    }

    /// Records that a person said yes.
    pub fn approve(self, now: Instant) -> Approval {
        Approval { binding: self.binding, given: now }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Allow the agent to {} in {}? {}.", self.action, self.app, self.reason)?;
        if !self.context.is_empty() {
            write!(f, " The screen says: “{}”", self.context)?;
        }
        Ok(())
    }
}

/// A person's yes to one question. [`Gate::redeem`](crate::Gate::redeem) spends it.
#[derive(Debug)]
#[must_use]
pub struct Approval {
    pub(crate) binding: Binding,
    pub(crate) given: Instant,
}

fn context(intent: &Intent, screen: &Screen, risk: Risk) -> String {
    if let Some(dialog) = screen.dialog().filter(|dialog| !dialog.text.is_empty()) {
        return one_line(&dialog.text);
    }
    let row = intent.target(screen).and_then(|target| subject(target, screen));
    let is_news = |text: &&str| risk == Risk::Spend && Some(*text) != row && Some(*text) != screen.title();
    let mut amounts: Vec<_> = prose(screen).filter(is_news).collect();
    // A short page is quoted whole, since it says who is paid. A long bill ends with its total.
    if amounts.len() > SHORT_PAGE || !amounts.iter().any(|text| has_price(text)) {
        amounts.retain(|text| has_price(text));
        amounts.drain(..amounts.len().saturating_sub(MOST_AMOUNTS));
    }
    // With no price in view, what is being bought is the next best thing.
    let is_bill = risk == Risk::Spend && amounts.is_empty();
    let values = screen.visible().filter(|e| is_bill && is_prose(e)).filter_map(|e| e.value.as_deref());
    let is_sent = |e: &&Element| e.role.takes_text() && matches!(risk, Risk::Contact | Risk::Spend);
    let drafts = screen.visible().filter(is_sent).filter_map(|field| field.value.as_deref());
    let parts: Vec<_> = screen
        .title()
        .or(screen.title_beneath())
        .into_iter()
        .chain(row)
        .chain(amounts)
        .chain(values.take(MOST_AMOUNTS))
        .chain(drafts)
        .filter(|s| !s.is_empty())
        .collect();
    one_line(&parts.join(" / "))
}

/// What a control acts on: its row, or else the text before it if it has a twin.
fn subject<'a>(target: &'a Element, screen: &'a Screen) -> Option<&'a str> {
    if !target.row.is_empty() && target.row != target.label {
        return Some(&target.row);
    }
    let has_twin = screen.visible().any(|other| other != target && other.name() == target.name());
    let before = screen.visible().take_while(|other| *other != target);
    before.filter(|e| has_twin && is_prose(e) && e.label != target.label).last().map(|e| e.label.as_str())
}
