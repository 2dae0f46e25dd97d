//! Buttons whose effect is whatever their page is for, since apps draw confirmations as ordinary pages too.

use ios_screen::{Element, Role, has_price, only};

use super::answer::doubt;
use super::composer::is_named;
use super::{Concern, Judge, SHORT_COMMAND, because, prose};
use crate::Risk;
use crate::credential::is_pin_key;
use crate::lexicon::{Form, Sense};
use crate::reading::{Reading, Stance, stance};
use crate::wording::{self, Look, Mood, is_question, of_sentence, sentences};

/// A page's main button spans this share of the screen's shorter side, as do two that share a line.
const WIDE: f64 = 0.4;
/// A button with more words than this is a row or a card.
const LONGEST_BUTTON: usize = 7;
const PAGE: &str = "the page that it confirms";

impl Judge<'_> {
    pub(super) fn on_page(&self, element: &Element, answer: &Reading) -> Vec<Concern> {
        let chooses_access = self.is_in_settings() && Reading::new(self.title()).is(&[Sense::Permission]);
        if chooses_access && answer.is(&[Sense::Always]) {
            return because("the page that it is on", [Risk::Permission]);
        }
        let mut concerns = self.taking_an_offer(element, answer);
        concerns.extend(self.repeating_a_heading(element, answer));
        concerns.extend(self.sending_to_the_chosen(element, answer));
        concerns.extend(self.accepting_a_charge(element));
        if answer.has(Sense::Retry) {
            concerns.extend(because("what it tries again", self.sentences().flat_map(failed)));
        }
        if answer.agrees() {
            concerns.extend(self.agreeing(answer));
        } else if answer.is(&[Sense::Done]) {
            // Done also closes a receipt.
            let is_over = Reading::new(self.title()).has(Sense::Topic)
                || self.sentences().any(|text| of_sentence(text).contains(&(Risk::Spend, Mood::Report)));
            let pays = self.is_titled_for_paying() || (self.is_checkout() && !is_over);
            concerns.extend(because(PAGE, pays.then_some(Risk::Spend)));
        } else if self.main_button() == Some(element) {
            concerns.extend(because(PAGE, self.purpose()));
        }
        concerns
    }

    /// Start Ride or Choose Economy beside a price, and a tip given as a percentage.
    pub(super) fn taking_an_offer(&self, button: &Element, label: &Reading) -> Vec<Concern> {
        let takes = label.has(Sense::Take)
            && !label.has(Sense::Retry)
            && is_candidate(button)
            && self.is_wide(button)
            && self.texts().any(has_price);
        let asks_for_money = |text| {
            wording::of_label(text, Look::Row).contains(&Risk::Spend) && Reading::new(text).length() > 2
        };
        let tips = button.label.contains('%')
            && matches!(&label.words[..], [number] if number.starts_with(char::is_numeric))
            && button.role != Role::Text
            && (self.shows_tender() || self.is_checkout() || self.sentences().any(asks_for_money));
        because("the offer that it takes", (takes || tips).then_some(Risk::Spend))
    }

    /// Done, on a page titled Send To or Forward where someone is ticked.
    fn sending_to_the_chosen(&self, button: &Element, label: &Reading) -> Vec<Concern> {
        let is_ticked = |row: &Element| row.selected && !matches!(row.role, Role::Tab | Role::Segments);
        let finishes = [Sense::Okay, Sense::Done, Sense::Proceed].into_iter().any(|sense| label.has(sense));
        let sends = of_sentence(self.title()).iter().any(|(risk, _)| *risk == Risk::Contact)
            && self.screen.visible().any(is_ticked)
            && (finishes || self.main_button() == Some(button));
        because(PAGE, sends.then_some(Risk::Contact))
    }

    /// The one wide button of a page that says what will be charged, be it Add or Save.
    pub(super) fn accepting_a_charge(&self, button: &Element) -> Vec<Concern> {
        let states_it = |text| has_price(text) && of_sentence(text).contains(&(Risk::Spend, Mood::Proposal));
        let is_offered = |it: &&Element| {
            it.role == Role::Button
                && !it.navigates
                && self.is_wide(it)
                && stance(&it.label) != Some(Stance::Dismiss)
        };
        let accepts =
            self.sentences().any(states_it) && only(self.screen.visible().filter(is_offered)) == Some(button);
        because("the charge that its page states", accepts.then_some(Risk::Spend))
    }

    /// Add, under the heading "Add Cash".
    fn repeating_a_heading(&self, button: &Element, label: &Reading) -> Vec<Concern> {
        if button.role == Role::Text || label.words.is_empty() || !self.is_wide(button) {
            return Vec::new();
        }
        let headings =
            self.sentences().chain([self.title()]).filter(|text| Reading::new(text).has_verb(label));
        because(PAGE, headings.flat_map(|text| wording::of_label(text, Look::Row)))
    }

    fn agreeing(&self, answer: &Reading) -> Vec<Concern> {
        let texts = || prose(self.screen);
        let shows_price = texts().any(has_price);
        let mut risks = self.purpose();
        let spoken = self.sentences().flat_map(of_sentence);
        risks.extend(spoken.filter(|(_, mood)| *mood == Mood::Proposal).map(|(risk, _)| risk));
        let charges = self.shows_tender() || self.texts().any(speaks_of_paying);
        let pays =
            self.is_titled_for_paying() || (self.texts().any(has_price) && charges && !self.is_receipt());
        risks.extend(pays.then_some(Risk::Spend));
        risks.extend(self.is_titled_for_deleting().then_some(Risk::Destroy));
        if answer.has(Sense::Confirm) {
            risks.extend(of_sentence(self.title()).into_iter().map(|(risk, _)| risk));
            risks.extend(texts().flat_map(|text| wording::of_label(text, Look::Row)));
            risks.extend(shows_price.then_some(Risk::Spend));
            risks
                .extend(self.fields().any(|field| is_named(field, Sense::Composer)).then_some(Risk::Contact));
        }
        if risks.is_empty() {
            return texts().filter(|text| is_question(text)).flat_map(doubt).collect();
        }
        because(PAGE, risks)
    }

    /// What the page is plainly there to do, so that its main button does it under any name.
    pub(super) fn purpose(&self) -> Vec<Risk> {
        let mut risks =
            Vec::from_iter((self.is_checkout() || self.authorises_a_payment()).then_some(Risk::Spend));
        // Beside Delete Account, the warning is about that button and no other.
        let deletes = |button: &Element| {
            let is_button = is_candidate(button) || button.navigates;
            is_button && wording::of_label(&button.label, Look::Button).contains(&Risk::Destroy)
        };
        let wants_password = self.fields().any(|field| field.role == Role::SecureField);
        let warns = |text: &str| {
            let text = Reading::new(text);
            let destroys = text.risky().any(|(hit, risk, form)| {
                risk == Risk::Destroy
                    && matches!(form, Form::Verb | Form::Warning)
                    && !text.is_negated(hit)
                    && !text.is_about(hit)
            });
            destroys && text.length() > SHORT_COMMAND && (wants_password || text.has(Sense::Account))
        };
        let is_warned = || self.sentences().any(warns) && !self.screen.visible().any(deletes);
        risks.extend((self.is_titled_for_deleting() || is_warned()).then_some(Risk::Destroy));
        risks
    }

    /// Whether it shows a sum that is yet to be paid or sent. A numbered order is an old one.
    fn is_checkout(&self) -> bool {
        if !self.texts().any(has_price) || self.is_receipt() {
            return false;
        }
        let title = Reading::new(self.title());
        let sends = title.risky().any(|(_, risk, form)| (risk, form) == (Risk::Contact, Form::Verb));
        let is_bill = || self.shows_tender() && self.texts().any(|text| Reading::new(text).has(Sense::Total));
        sends || (self.is_titled_for_paying() && !self.title().contains(char::is_numeric)) || is_bill()
    }

    /// Whether it shows a sum and asks for nothing but a PIN or a code, whose last digit may pay it.
    pub(super) fn authorises_a_payment(&self) -> bool {
        let asks = |text: &str| {
            let text = Reading::new(text);
            (text.has(Sense::Password) || text.has(Sense::Code)) && !text.has(Sense::Browse)
        };
        let is_for_it = |field: &Element| {
            field.role == Role::SecureField
                || field.name().is_empty()
                || is_named(field, Sense::Password)
                || is_named(field, Sense::Code)
                || Reading::new(field.name()).is(&[Sense::Credential])
        };
        let signs_in = || self.fields().count() == 2 || Reading::new(self.title()).is(&[Sense::SignIn]);
        self.texts().any(has_price)
            && (self.fields().next().is_some()
                || self.screen.visible().any(|key| is_pin_key(key, self.screen)))
            && self.fields().all(is_for_it)
            && (asks(self.title()) || self.texts().any(asks) || self.fields().any(|field| asks(field.name())))
            && !signs_in()
    }

    fn is_receipt(&self) -> bool {
        Reading::new(self.title()).has(Sense::Notice)
    }

    fn is_titled_for_paying(&self) -> bool {
        of_sentence(self.title()).contains(&(Risk::Spend, Mood::Statement))
            && prose(self.screen).any(has_price)
    }

    fn is_titled_for_deleting(&self) -> bool {
        wording::of_label(self.title(), Look::Inert).contains(&Risk::Destroy)
    }

    /// Whether it names a way to pay, or shows the end of a card's number.
    fn shows_tender(&self) -> bool {
        let is_card = |text: &str| {
            let ends = ["••", "**", "··", "∙∙", "●●"].into_iter().filter_map(|dots| text.rsplit_once(dots));
            ends.map(|(_, end)| end.trim_start().chars().take_while(char::is_ascii_digit).count())
                .any(|n| n == 4)
        };
        self.texts().any(|text| is_card(text) || Reading::new(text).has(Sense::Tender))
    }

    /// The lowest button that could be the page's own; a wide one before a narrow, and a true one before a drawn.
    fn main_button(&self) -> Option<&Element> {
        let rank = |button: &Element| (button.role != Role::Other, self.is_wide(button));
        let buttons = self.screen.visible().filter(|button| {
            let is_worded = button.label.contains(char::is_alphabetic) && button.role != Role::Other;
            is_candidate(button) && (is_worded || self.is_wide(button))
        });
        buttons.max_by(|a, b| rank(a).cmp(&rank(b)).then(a.rect.y.total_cmp(&b.rect.y)))
    }

    pub(super) fn is_wide(&self, button: &Element) -> bool {
        let bounds = self.screen.bounds();
        button.rect.width >= bounds.width.min(bounds.height) * WIDE
    }

    fn title(&self) -> &str {
        self.screen.title().unwrap_or_default()
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = &str> {
        prose(self.screen).flat_map(sentences)
    }

    /// The words of controls too, since the way to pay is often a row to tap.
    fn texts(&self) -> impl Iterator<Item = &str> {
        let texts =
            self.screen.visible().flat_map(|e| [&e.label].into_iter().chain(&e.value).chain(&e.details));
        texts.map(String::as_str)
    }
}

/// Whether it is a button that neither declines nor plainly leads elsewhere.
pub(super) fn is_candidate(button: &Element) -> bool {
    if !matches!(button.role, Role::Button | Role::Slider | Role::Seen | Role::Other) || button.navigates {
        return false;
    }
    let label = Reading::new(&button.label);
    let browses =
        label.has(Sense::Browse) && !label.has(Sense::Confirm) && !label.starts_with(Sense::Proceed);
    let leads_elsewhere = browses
        || label.is(&[Sense::Aside, Sense::Harmless])
        || (label.keeps() && !label.has(Sense::Take))
        || is_question(&button.label);
    label.length() <= LONGEST_BUTTON && !leads_elsewhere && stance(&button.label) != Some(Stance::Dismiss)
}

/// Whether it gives a rate, as "$9.99/month" does, or a paywall's terms, as "Renews yearly" does.
fn speaks_of_paying(text: &str) -> bool {
    let terms = |(_, risk, form)| risk == Risk::Spend && form != Form::Noun && form != Form::Alone;
    (has_price(text) && text.contains('/')) || Reading::new(text).risky().any(terms)
}

/// The deeds that a sentence says have failed: "Not Delivered" and "Payment failed", but not "Could not load posts".
fn failed(sentence: &str) -> Vec<Risk> {
    let text = Reading::new(sentence);
    let deeds = text.risky().filter(|&(hit, _, form)| {
        text.is_negated(hit)
            || text.is_next(hit, Sense::Notice)
            || (form == Form::Verb && text.has(Sense::Notice))
    });
    deeds.map(|(_, risk, _)| risk).chain(text.has(Sense::Unsent).then_some(Risk::Contact)).collect()
}
