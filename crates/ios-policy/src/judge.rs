//! Works out what an action may do, from the control and all that surrounds it.

mod answer;
mod composer;
mod form;
mod gesture;
mod page;
mod people;
mod prompt;
mod typing;

use ios_screen::{Element, Point, Reach, Role, Screen, has_price};

use self::people::Surroundings;
use crate::credential::is_pin_key;
use crate::intent::touched;
use crate::lexicon::Sense;
use crate::reading::{Reading, Stance, stance};
use crate::text::{spell_out, words};
use crate::wording::{self, Look};
use crate::{Intent, Risk, Settings, Signs, language, link};

/// A button with a price and more words than this is a product's card.
const PRICE_TAG: usize = 7;
/// A switch or a drawn view with more words than this describes something.
const SHORT_COMMAND: usize = 4;

/// One reason to ask.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Concern {
    pub risk: Risk,
    /// What gave it away.
    pub clue: &'static str,
}

fn because(clue: &'static str, risks: impl IntoIterator<Item = Risk>) -> Vec<Concern> {
    risks.into_iter().map(|risk| Concern { risk, clue }).collect()
}

/// Whether it may be words to read. Text in a list is a cell, and text on a canvas is only seen.
pub(crate) fn is_prose(element: &Element) -> bool {
    matches!(element.role, Role::Text | Role::Cell | Role::Other | Role::Seen) && !element.navigates
}

/// Everything that the page says in words, with the values that rows show beside their labels.
pub(crate) fn prose(screen: &Screen) -> impl Iterator<Item = &str> {
    let texts = screen.visible().filter(|element| is_prose(element));
    texts.flat_map(|e| [&e.label].into_iter().chain(&e.value).chain(&e.details)).map(String::as_str)
}

fn is_in(screen: &Screen, app: &str) -> bool {
    screen.bundle_id().is_some_and(|front| front.eq_ignore_ascii_case(app))
}

pub(crate) struct Judge<'a> {
    pub settings: &'a Settings,
    pub screen: &'a Screen,
    pub signs: Signs,
    pub locale: &'a str,
}

impl Judge<'_> {
    /// Every reason to ask, on any hardware.
    pub fn concerns(&self, intent: &Intent) -> Vec<Concern> {
        let mut concerns = self.shown(intent);
        if intent.may_commit() {
            concerns.extend(because("what the caller says it does", self.signs.stated.map(Risk::from)));
        }
        let enters_code = match *intent {
            Intent::Type { text, .. } => !text.is_empty(),
            _ => intent.target(self.screen).is_some_and(|key| is_pin_key(key, self.screen)),
        };
        if enters_code && self.authorises_a_payment() {
            concerns.extend(because("the payment that the code authorises", [Risk::Spend]));
        }
        if self.signs.submits_secret {
            concerns.extend(because("the secret in the field", [Risk::Disclose]));
        }
        let is_press = matches!(intent, Intent::Press(_) | Intent::PressAt(_));
        if self.signs.is_red
            && is_press
            && !intent.target(self.screen).is_some_and(|e| self.only_navigates(e))
        {
            concerns.extend(because("its red colour", [Risk::Destroy]));
        }
        concerns
    }

    /// Whether it is a tab, a field, the way back or the like.
    fn only_navigates(&self, element: &Element) -> bool {
        self.look(element).is_none() || stance(&element.label) == Some(Stance::Dismiss)
    }

    /// The reasons that the tree gives.
    fn shown(&self, intent: &Intent) -> Vec<Concern> {
        match *intent {
            Intent::Press(element) => self.press(element),
            Intent::PressAt(point) => self.press_at(point),
            Intent::Type { field, text } => self.typing(field, text),
            Intent::Return { field } => self.return_key(field),
            Intent::Set { element, value } if element.role.takes_text() => self.typing(Some(element), value),
            Intent::Set { element, .. } => self.touch(element),
            Intent::Swipe { from, to, .. } => self.swipe(intent.target(self.screen), from, to),
            Intent::Drag { from, to } => self.drag(from, to),
            Intent::OpenUrl(url) => because("the link", link::risks(url)),
            Intent::Siri => because("what Siri can do", [Risk::Automation]),
            Intent::Grant { .. } => because("the action", [Risk::Permission]),
            Intent::Uninstall(_) | Intent::ResetData(_) | Intent::ResetKeychain => {
                because("the action", [Risk::Destroy])
            }
            Intent::OpenApp(_) | Intent::CloseApp(_) | Intent::Install => Vec::new(),
            Intent::Scroll => self.swipe_up(),
            Intent::Leave | Intent::Device => Vec::new(),
        }
    }

    /// The finger may land on another control than the one that was named.
    fn press(&self, element: &Element) -> Vec<Concern> {
        let mut concerns = self.touch(element);
        if let Reach::Touch(point) = element.reach {
            let beneath = self.screen.element_at(point).filter(|other| *other != element);
            concerns.extend(beneath.into_iter().flat_map(|other| self.control(other)));
        }
        concerns
    }

    fn press_at(&self, point: Point) -> Vec<Concern> {
        if self.is_return_key_at(point) {
            return self.return_key(None);
        }
        let mut concerns = self.unlisted_beside_a_draft(point);
        concerns.extend(touched(self.screen, point).into_iter().flat_map(|element| self.touch(element)));
        concerns
    }

    /// What its words say, and failing that, what can be told without them.
    fn touch(&self, element: &Element) -> Vec<Concern> {
        let mut concerns = self.control(element);
        if self.only_navigates(element) {
            return concerns;
        }
        concerns.extend(self.beside_a_draft(element));
        concerns.extend(self.over_a_draft(element));
        let has_words = element.label.contains(char::is_alphabetic) || self.is_dialog_button(element);
        if has_words && !element.navigates && element.role != Role::Slider {
            concerns.extend(self.unread(element));
        }
        concerns
    }

    fn unread(&self, element: &Element) -> Vec<Concern> {
        let is_unread = !language::is_readable(element, self.screen, self.locale);
        because("its words, whose language the gate cannot read", is_unread.then_some(Risk::Unknown))
    }

    fn control(&self, element: &Element) -> Vec<Concern> {
        let Some(look) = self.look(element) else { return Vec::new() };
        let mut concerns = self.named(element, look);
        if matches!(look, Look::Button | Look::Row) {
            let message_box = self.fields().find(|field| self.is_for_messages(field));
            concerns.extend(Surroundings { control: element, screen: self.screen }.concerns(message_box));
        }
        if stance(&element.label) == Some(Stance::Dismiss) && !self.repeats_the_question(element) {
            return concerns;
        }
        if element.role == Role::Switch {
            concerns.extend(self.switch(element));
        } else {
            concerns.extend(self.answer(element));
        }
        concerns
    }

    /// `None` for what only takes the focus, picks a value or changes the page.
    fn look(&self, element: &Element) -> Option<Look> {
        match element.role {
            role if role.takes_text() => None,
            Role::Tab | Role::Icon | Role::Wheel | Role::Segments | Role::Stepper | Role::Pages => None,
            _ if element.id.as_deref() == Some("BackButton") => None,
            _ if self.is_dialog_button(element) => Some(Look::Button),
            _ if self.is_keypad_key(element) => None,
            Role::Text if self.screen.is_title(element) => None,
            Role::Text | Role::Switch | Role::Spinner | Role::Progress => Some(Look::Inert),
            _ if element.navigates => Some(Look::Disclosure),
            Role::Cell => Some(Look::Row),
            Role::Other if Reading::new(&element.label).length() > SHORT_COMMAND => Some(Look::Row),
            _ => Some(Look::Button),
        }
    }

    /// Whether it is the backspace of a keypad that the app draws: a key like the digits, and next to one.
    fn is_keypad_key(&self, element: &Element) -> bool {
        let digits = || self.screen.visible().filter(|e| matches!(e.label.as_bytes(), [b'0'..=b'9']));
        let is_neighbour = |digit: &Element| {
            let is_level = (digit.rect.y..digit.rect.bottom()).contains(&element.rect.centre().y);
            is_level && element.rect.width <= digit.rect.width * 1.5
        };
        digits().count() >= 10
            && digits().any(is_neighbour)
            && wording::of_label(element.name(), Look::Button).contains(&Risk::Destroy)
            && words(element.name()).len() <= 2
    }

    /// What the control's own label and id say.
    fn named(&self, element: &Element, look: Look) -> Vec<Concern> {
        let mut concerns = because("its label", wording::of_label(&element.label, look));
        let label = Reading::new(&element.label);
        let id = element.id.as_deref().unwrap_or_default();
        let explains_id = label.is(&[Sense::Decline, Sense::Deny, Sense::Harmless])
            || (look != Look::Button && label.has(Sense::Bin));
        if !explains_id {
            concerns.extend(because("its id", wording::of_id(id, look, !label.words.is_empty())));
        }
        if look != Look::Inert {
            concerns.extend(self.configured(&element.label));
            concerns.extend(self.configured(&spell_out(id)));
        }
        let is_price_tag = look == Look::Button
            && matches!(element.role, Role::Button | Role::Slider | Role::Seen)
            && label.length() <= PRICE_TAG
            && !label.has(Sense::Harmless)
            && !label.starts_with(Sense::Topic);
        if is_price_tag && has_price(&element.label) {
            concerns.extend(because("its price", [Risk::Spend]));
        }
        concerns
    }

    /// The operator's own phrases count wherever they stand.
    fn configured(&self, text: &str) -> Vec<Concern> {
        let lists = [
            (&self.settings.destructive_labels, Risk::Destroy),
            (&self.settings.person_labels, Risk::Contact),
        ];
        let text = words(text);
        let occurs =
            |phrase: Vec<String>| !phrase.is_empty() && text.windows(phrase.len()).any(|run| run == phrase);
        let found = lists.into_iter().filter(|(list, _)| list.iter().map(|phrase| words(phrase)).any(occurs));
        because("a phrase in the policy's settings", found.map(|(_, risk)| risk))
    }

    /// A switch sets a preference, so "Send Read Receipts" sends nothing; but some guard the phone, or act at once.
    fn switch(&self, element: &Element) -> Vec<Concern> {
        let label = Reading::new(&element.label);
        let page = Reading::new(self.screen.title().unwrap_or_default());
        let either_has = |sense| label.has(sense) || page.has(sense);
        let opens_data =
            label.is(&[Sense::Permission]) || page.is(&[Sense::Permission]) || label.has(Sense::Allow);
        let is_like_button = label.risky().any(|(hit, ..)| label.is_only(hit, &[]));
        let mut risks = wording::of_label(&element.label, Look::Button);
        risks.retain(|risk| is_like_button || (*risk == Risk::Destroy && label.length() <= SHORT_COMMAND));
        risks.extend(either_has(Sense::Guard).then_some(Risk::Security));
        risks.extend((self.is_in_settings() && opens_data).then_some(Risk::Permission));
        let mut concerns = because("what the switch controls", risks);
        concerns.extend(self.configured(&element.label));
        concerns
    }

    fn is_in_settings(&self) -> bool {
        is_in(self.screen, link::SETTINGS)
    }
}
