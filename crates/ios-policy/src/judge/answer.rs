//! Buttons such as OK, whose effect is whatever the dialog or the page proposes.

use ios_screen::{Dialog, Element, Role};

use super::{Concern, Judge, because};
use crate::Risk;
use crate::lexicon::Sense;
use crate::reading::{Reading, Stance, stance};
use crate::text::has_price;
use crate::wording::{self, Look, Mood, is_question, of_sentence, sentences};

impl Judge<'_> {
    pub(super) fn is_dialog_button(&self, element: &Element) -> bool {
        self.screen.dialog().is_some_and(|dialog| self.buttons(dialog).any(|button| button == element))
    }

    fn buttons(&self, dialog: &Dialog) -> impl Iterator<Item = &Element> {
        dialog.buttons.iter().filter_map(|&at| self.screen.elements().get(at))
    }

    /// The concerns of pressing something that does not decline.
    pub(super) fn answer(&self, element: &Element) -> Vec<Concern> {
        if element.role == Role::Text && is_question(&element.label) {
            return Vec::new();
        }
        let label = Reading::new(&element.label);
        let grants = label.grants() && !element.navigates;
        let mut concerns =
            because("its label", (grants && element.role != Role::Text).then_some(Risk::Permission));
        if label.is(&[Sense::Aside]) || (label.starts_with(Sense::Keep) && !label.has(Sense::And)) {
            return concerns;
        }
        match self.screen.dialog() {
            Some(dialog)
                if self.is_dialog_button(element) || stance(&element.label) == Some(Stance::Accept) =>
            {
                concerns.extend(self.agreeing_to(dialog, &label));
            }
            _ if element.navigates => {}
            _ => concerns.extend(self.on_page(&label)),
        }
        concerns
    }

    pub(super) fn agreeing_to(&self, dialog: &Dialog, answer: &Reading) -> Vec<Concern> {
        const CLUE: &str = "the dialog that it answers";
        let choices: Vec<_> = self.buttons(dialog).map(|button| Reading::new(&button.label)).collect();
        let offers = |sense| choices.iter().any(|choice| choice.is(&[sense]));
        if offers(Sense::Deny) || choices.iter().any(Reading::grants) {
            // After its title a permission prompt gives the app's reasons, which are not what the button does.
            let title = sentences(&dialog.text).take(1).flat_map(of_sentence).map(|(risk, _)| risk);
            return because(CLUE, title.filter(|risk| *risk != Risk::Contact).chain([Risk::Permission]));
        }
        let acknowledges = answer.amounts_to(&[Sense::Okay, Sense::Done]);
        let faintest = match () {
            () if answer.has(Sense::Retry) => Mood::Report,
            () if acknowledges && (choices.len() == 1 || offers(Sense::Retry)) => Mood::Proposal,
            // "Deleted items cannot be restored. Continue?"
            () if is_question(&dialog.text) && offers(Sense::Decline) => Mood::Report,
            () => Mood::Statement,
        };
        let spoken = sentences(&dialog.text).flat_map(of_sentence);
        let mut concerns = because(CLUE, spoken.filter(|(_, mood)| *mood >= faintest).map(|(risk, _)| risk));
        concerns.extend(self.configured(&dialog.text));
        concerns
    }

    /// Apps draw confirmations as ordinary pages too.
    fn on_page(&self, answer: &Reading) -> Vec<Concern> {
        let title = self.screen.title().unwrap_or_default();
        let chooses_access = self.is_in_settings() && Reading::new(title).is(&[Sense::Permission]);
        if chooses_access && answer.is(&[Sense::Always]) {
            return because("the page that it is on", [Risk::Permission]);
        }
        if !answer.amounts_to(&[Sense::Okay, Sense::Proceed, Sense::Confirm])
            && !answer.starts_with(Sense::Confirm)
        {
            return Vec::new();
        }
        let texts = || self.screen.visible().filter(|e| e.role == Role::Text).map(|e| e.label.as_str());
        let proposed =
            texts().flat_map(sentences).flat_map(of_sentence).filter(|(_, mood)| *mood == Mood::Proposal);
        let mut risks: Vec<_> = proposed.map(|(risk, _)| risk).collect();
        if answer.has(Sense::Confirm) {
            risks.extend(of_sentence(title).into_iter().map(|(risk, _)| risk));
            risks.extend(texts().any(has_price).then_some(Risk::Spend));
            risks.extend(self.fields().any(super::typing::is_composer).then_some(Risk::Contact));
        } else {
            risks.extend(
                wording::of_label(title, Look::Inert).into_iter().filter(|risk| *risk == Risk::Destroy),
            );
        }
        because("the page that it confirms", risks)
    }
}
