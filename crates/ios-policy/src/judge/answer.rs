//! Buttons such as OK, whose effect is whatever the dialog or the page proposes.

use ios_screen::{Dialog, DialogKind, Element, Role};

use super::{Concern, Judge, because, prompt};
use crate::Risk;
use crate::lexicon::Sense;
use crate::reading::{Reading, Stance, stance};
use crate::wording::{Mood, is_question, of_sentence, sentences};

const DIALOG: &str = "the dialog that it answers";

impl Judge<'_> {
    pub(super) fn is_dialog_button(&self, element: &Element) -> bool {
        self.screen.dialog().is_some_and(|dialog| self.buttons(dialog).any(|button| button == element))
    }

    fn buttons(&self, dialog: &Dialog) -> impl Iterator<Item = &Element> {
        dialog.buttons.iter().filter_map(|&at| self.screen.elements().get(at))
    }

    /// Whether a word that usually declines is the verb here: Close, under "Close your account?" and beside Cancel;
    /// or Cancel, whose one alternative is Keep Editing.
    pub(super) fn repeats_the_question(&self, element: &Element) -> bool {
        let Some(dialog) = self.screen.dialog() else { return false };
        let is_way_out = |button: &Element| {
            stance(&button.label) == Some(Stance::Dismiss)
                || Reading::new(&button.label).starts_with(Sense::Spare)
        };
        let label = Reading::new(&element.label);
        let others: Vec<_> = self.buttons(dialog).filter(|button| *button != element).collect();
        let is_beside_keep =
            matches!(others[..], [other] if Reading::new(&other.label).starts_with(Sense::Spare));
        let is_the_verb = sentences(&dialog.text).take(1).any(|title| Reading::new(title).has_verb(&label));
        (is_beside_keep && !label.starts_with(Sense::Spare))
            || (is_the_verb && others.into_iter().any(is_way_out))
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
        if label.is(&[Sense::Aside]) {
            return concerns;
        }
        if label.keeps() {
            concerns.extend(self.despite_a_warning(element, &label));
            if self.screen.dialog().is_none() {
                concerns.extend(self.taking_an_offer(element, &label));
                concerns.extend(self.accepting_a_charge(element));
            }
            return concerns;
        }
        match self.screen.dialog() {
            Some(dialog)
                if self.is_dialog_button(element) || stance(&element.label) == Some(Stance::Accept) =>
            {
                concerns.extend(self.agreeing_to(dialog, &label));
            }
            _ if element.navigates => {}
            _ => {
                concerns.extend(self.on_page(element, &label));
                if let Some(dialog) = prompt::answered_by(element, self.screen) {
                    concerns.extend(self.agreeing_to(&dialog, &label));
                }
            }
        }
        concerns
    }

    /// Open or Save does what a dialog proposes if there is no other way to agree.
    fn despite_a_warning(&self, button: &Element, label: &Reading) -> Vec<Concern> {
        let Some(dialog) = self.screen.dialog() else { return Vec::new() };
        let others: Vec<_> = self.buttons(dialog).filter(|other| *other != button).collect();
        let is_only_action =
            matches!(others[..], [other] if Reading::new(&other.label).is(&[Sense::Decline]));
        if !is_only_action || label.has(Sense::Spare) {
            return Vec::new();
        }
        let spoken = sentences(&dialog.text).flat_map(of_sentence);
        because(DIALOG, spoken.filter(|(_, mood)| *mood == Mood::Proposal).map(|(risk, _)| risk))
    }

    pub(super) fn agreeing_to(&self, dialog: &Dialog, answer: &Reading) -> Vec<Concern> {
        let choices: Vec<_> = self.buttons(dialog).map(|button| Reading::new(&button.label)).collect();
        let offers = |sense| choices.iter().any(|choice| choice.is(&[sense]));
        let requests = |title: &str| Reading::new(title).has(Sense::Request);
        let is_request = choices.len() > 1 && sentences(&dialog.text).take(1).any(requests);
        if offers(Sense::Deny) || choices.iter().any(Reading::grants) {
            // After its title a permission prompt gives the app's reasons, which are not what the button does.
            let title = sentences(&dialog.text).take(1).flat_map(of_sentence).map(|(risk, _)| risk);
            return because(DIALOG, title.filter(|risk| *risk != Risk::Contact).chain([Risk::Permission]));
        }
        if dialog.kind == DialogKind::Sheet && answer.is(&[Sense::Channel]) {
            return because("its label", [Risk::Contact]);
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
        let mut concerns =
            because(DIALOG, spoken.filter(|(_, mood)| *mood >= faintest).map(|(risk, _)| risk));
        concerns.extend(self.configured(&dialog.text));
        concerns.extend(because(DIALOG, is_request.then_some(Risk::Permission)));
        if concerns.is_empty() && choices.len() > 1 {
            concerns.extend(doubt(&dialog.text));
            concerns.extend(because(
                "the dialog's shape",
                is_last_chance(dialog, &choices).then_some(Risk::Destroy),
            ));
        }
        concerns
    }
}

/// Whether a dialog is laid out as iOS confirms a loss, whatever its verb: the one alternative
/// is to keep something, or a sheet explains its only action.
fn is_last_chance(dialog: &Dialog, choices: &[Reading]) -> bool {
    let spares = |choice: &Reading| choice.starts_with(Sense::Spare);
    let actions = choices.iter().filter(|choice| !spares(choice) && !choice.is(&[Sense::Decline])).count();
    let explains = is_question(&dialog.text) || dialog.text.ends_with(['.', '。']);
    actions == 1 && (choices.iter().any(spares) || (dialog.kind == DialogKind::Sheet && explains))
}

/// Apps ask "Are you sure?" before what is hard to undo, so that is enough when the verb is unknown.
pub(super) fn doubt(text: &str) -> Vec<Concern> {
    because(
        "the app's asking whether you are sure",
        Reading::new(text).has(Sense::Doubt).then_some(Risk::Destroy),
    )
}
