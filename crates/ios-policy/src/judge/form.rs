//! Which button goes with a field, and what submitting the field does.

use ios_screen::{Element, Role, is_masked};

use super::composer::{clears, is_named};
use super::page::is_candidate;
use super::{Judge, is_prose};
use crate::intent::touched;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::wording::of_sentence;
use crate::{Intent, Risk};

/// A narrow button further under a field than this, in points, is no part of its form.
const FORM_DEPTH: f64 = 200.0;

impl Judge<'_> {
    /// The risks of the buttons that return in this field may stand for.
    pub(super) fn submitted(&self, field: &Element) -> Vec<Risk> {
        let risks_of = |button| self.control(button).into_iter().map(|concern| concern.risk);
        let reaches_out = |risk: &Risk| matches!(risk, Risk::Contact | Risk::Spend);
        let mut risks: Vec<_> = self.buttons_beside(field).flat_map(risks_of).filter(reaches_out).collect();
        if field.role == Role::TextView {
            return risks;
        }
        if let Some(button) = self.button_under(field) {
            let confirms =
                |risk: &Risk| matches!(risk, Risk::Destroy | Risk::SignOut) && self.confirms(field, button);
            risks.extend(risks_of(button).filter(|risk| reaches_out(risk) || confirms(risk)));
        }
        // The button may be in the bar, or nowhere.
        if self.fields().last() == Some(field) && self.screen.dialog().is_none() {
            risks.extend(self.purpose());
        }
        risks
    }

    /// Whether the field is there to confirm a loss. An editor's last field is above Delete too, and return there only ends the typing.
    fn confirms(&self, field: &Element, button: &Element) -> bool {
        let speaks_of_loss = |text| of_sentence(text).iter().any(|(risk, _)| *risk == Risk::Destroy);
        let names = [&field.label].into_iter().chain(&field.placeholder).map(String::as_str);
        let is_explained = self.sentences().chain(names).any(speaks_of_loss);
        let is_between = |other: &Element| {
            other.role == Role::Button
                && other.rect.y >= field.rect.bottom()
                && other.rect.bottom() <= button.rect.y
        };
        let signs_in = self.screen.title().is_some_and(|title| Reading::new(title).has(Sense::SignIn));
        let submits = field.role == Role::SecureField || self.return_key_id().eq_ignore_ascii_case("go");
        !signs_in && (is_explained || (submits && !self.screen.elements().iter().any(is_between)))
    }

    fn buttons_beside<'s>(&'s self, field: &'s Element) -> impl Iterator<Item = &'s Element> {
        let is_level =
            |button: &Element| (field.rect.y..=field.rect.bottom()).contains(&button.rect.centre().y);
        self.screen.visible().filter(move |e| is_button(e) && is_level(e))
    }

    /// The first button under a form's last field that could submit it. The keyboard may hide it.
    fn button_under(&self, field: &Element) -> Option<&Element> {
        let depth = |element: &Element| element.rect.centre().y - field.rect.bottom();
        let submits = |e: &Element| {
            let signs_in = Reading::new(&e.label).has(Sense::SignIn) && !e.label.contains('?');
            is_button(e)
                && (is_candidate(e) || signs_in || !self.control(e).is_empty())
                && (self.is_wide(e) || (depth(e) <= FORM_DEPTH && !e.label.is_empty()))
        };
        let under =
            self.screen.elements().iter().filter(|e| depth(e) > 0.0 && (e.role.takes_text() || submits(e)));
        under.min_by(|a, b| depth(a).total_cmp(&depth(b))).filter(|first| !first.role.takes_text())
    }

    /// Whether it submits a field that shows a stored secret. The screen must be the masked one.
    pub(crate) fn submits_secret(&self, intent: &Intent) -> bool {
        let holds_secret = |field: &&Element| field.value.as_deref().is_some_and(is_masked);
        let mut fields = self.fields().filter(holds_secret);
        let pressed = match *intent {
            Intent::Return { field: Some(field) } => return holds_secret(&field),
            Intent::Return { field: None } => return fields.next().is_some(),
            Intent::PressAt(point) if self.is_return_key_at(point) => return fields.next().is_some(),
            Intent::PressAt(point) => touched(self.screen, point),
            Intent::Press(element) => vec![element],
            _ => return false,
        };
        fields.any(|field| pressed.iter().any(|control| self.discloses(control, field)))
    }

    fn discloses(&self, control: &Element, field: &Element) -> bool {
        if self.only_navigates(control) || clears(control) {
            return false;
        }
        let label = Reading::new(&control.label);
        let searches = field.role == Role::SearchField || is_named(field, Sense::Search);
        let goes_anywhere = is_named(field, Sense::Address) || self.is_message_box(field);
        let signs_in = label.has(Sense::SignIn) || self.fields().any(|other| other.role == Role::SecureField);
        if !searches && (is_named(field, Sense::Credential) || (signs_in && !goes_anywhere)) {
            return false;
        }
        let is_suggestion = is_masked(&control.label) && (searches || goes_anywhere || !is_prose(control));
        // A form's Save may be anywhere, and under any name.
        let saves = !searches && (is_button(control) || label.agrees() || label.keeps());
        is_suggestion
            || saves
            || label.is(&[Sense::Search])
            || self.buttons_beside(field).any(|button| button == control)
            || self.button_under(field) == Some(control)
    }
}

fn is_button(element: &Element) -> bool {
    matches!(element.role, Role::Button | Role::Seen) && !element.navigates
}
