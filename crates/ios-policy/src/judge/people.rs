//! Controls that reach a person with one tap, though their own words do not say so.

use ios_screen::{Element, Role, Screen, has_words};

use super::{Concern, SHORT_COMMAND, because, is_in, is_prose};
use crate::Risk;
use crate::lexicon::Sense;
use crate::link::{FACETIME, PHONE, SETTINGS};
use crate::reading::{Reading, Stance, stance};
use crate::text::{is_phone_number, spell_out};

/// How far over a message box its suggested replies lie, and over a button the text that it answers, in points.
const NEAR: f64 = 64.0;
/// A chip of text is wider than it is tall by this much, and a toolbar's icon is not.
const CHIP_SHAPE: f64 = 1.3;
const AIRDROP: [&str; 2] = ["AirDrop", "隔空投送"];

/// A control among what surrounds it.
pub(super) struct Surroundings<'a> {
    pub control: &'a Element,
    pub screen: &'a Screen,
}

impl Surroundings<'_> {
    /// The reasons to think that it reaches someone, given the page's message box.
    pub fn concerns(&self, message_box: Option<&Element>) -> Vec<Concern> {
        let clues = [
            ("its phone number", self.shows_a_number()),
            ("the list of calls that it is in", self.is_a_call()),
            ("AirDrop", self.receives_an_airdrop()),
            ("the reactions beside it", self.is_a_reaction()),
            ("the invitation that it answers", self.answers_an_invitation()),
            ("its place by a message box", message_box.is_some_and(|field| self.is_ready_made(field))),
        ];
        clues.into_iter().flat_map(|(clue, is_so)| because(clue, is_so.then_some(Risk::Contact))).collect()
    }

    /// Whether it ends in a phone number and says little else, as "mobile, (415) 555-0134" does.
    fn shows_a_number(&self) -> bool {
        let texts = [&self.control.label].into_iter().chain(&self.control.value).chain(&self.control.details);
        let mut parts: Vec<_> = texts.flat_map(|text| text.split([',', ':', '\n'])).map(str::trim).collect();
        !matches!(self.control.role, Role::Text | Role::Switch)
            && parts.pop().is_some_and(is_phone_number)
            && Reading::new(&parts.join(" ")).length() <= SHORT_COMMAND
    }

    /// A row of Recents or Favorites dials at once. One of the Contacts list only opens a card.
    fn is_a_call(&self) -> bool {
        let title = Reading::new(self.screen.title().unwrap_or_default());
        let lists_calls = title.is(&[Sense::Calls])
            || ((is_in(self.screen, PHONE) || is_in(self.screen, FACETIME))
                && !title.is(&[Sense::Permission]));
        let is_row = self.control.role == Role::Cell
            || (self.control.role != Role::Text
                && self.control.rect.width > self.screen.bounds().width / 2.0);
        lists_calls && is_row
    }

    /// A person or a device in AirDrop's list gets the file at once.
    fn receives_an_airdrop(&self) -> bool {
        let (label, title) = (&self.control.label, self.screen.title().unwrap_or_default());
        let names_it = |text: &str| AIRDROP.iter().any(|name| has_words(text, name));
        let is_listed = names_it(title) && !names_it(label) && stance(label).is_none();
        !is_in(self.screen, SETTINGS) && (is_listed || label.split(',').skip(1).any(names_it))
    }

    /// One known reaction may be a post's Like beside Bookmark. Two make a bar of them.
    fn is_a_reaction(&self) -> bool {
        self.line().filter(|other| Reading::new(&other.label).is(&[Sense::Reaction])).count() >= 2
    }

    fn answers_an_invitation(&self) -> bool {
        let label = Reading::new(&self.control.label);
        let is_over_it = |text: &&Element| {
            is_prose(text) && (0.0..=NEAR).contains(&(self.control.rect.y - text.rect.bottom()))
        };
        let over = self.screen.visible().filter(is_over_it).map(|text| text.label.as_str());
        let mut around = over.chain([self.control.row.as_str()]).chain(self.screen.title());
        (label.amounts_to(&[Sense::Rsvp]) || (label.agrees() && self.line().any(declines)))
            && around.any(|text| Reading::new(text).has(Sense::Invitation))
    }

    /// Whether it is one of the suggested replies over a message box, of the stickers under it, or the microphone beside it.
    fn is_ready_made(&self, field: &Element) -> bool {
        let Element { rect, role, label, .. } = self.control;
        let names = Reading::new(&format!("{label} {}", spell_out(self.control.id.as_deref().unwrap_or(""))));
        let is_chip = |chip: &Element| chip.rect.width >= chip.rect.height * CHIP_SHAPE;
        let is_suggested = (0.0..=NEAR).contains(&(field.rect.y - rect.bottom()))
            && *role != Role::Text
            && self.line().count() >= 2
            && self.line().any(is_chip);
        let is_in_drawer = rect.y > field.rect.bottom()
            && self.line().count() >= 3
            && (matches!(role, Role::Image | Role::Cell)
                || !label.contains(char::is_alphabetic)
                || (names.has(Sense::Sticker) && !Reading::new(label).is(&[Sense::Sticker])));
        let records = rect.vertical_gap(field.rect) < 0.0 && names.has(Sense::Voice);
        is_suggested || is_in_drawer || records
    }

    /// The controls that share its line, and itself.
    fn line(&self) -> impl Iterator<Item = &Element> {
        let rect = self.control.rect;
        self.screen.visible().filter(move |other| {
            matches!(other.role, Role::Button | Role::Other | Role::Image | Role::Cell)
                && (rect.y..=rect.bottom()).contains(&other.rect.centre().y)
                && other.rect.height <= rect.height * 2.0
                && (*other == self.control || !rect.contains(other.rect.centre()))
        })
    }
}

fn declines(button: &Element) -> bool {
    stance(&button.label) == Some(Stance::Dismiss) || Reading::new(&button.label).is(&[Sense::Rsvp])
}
