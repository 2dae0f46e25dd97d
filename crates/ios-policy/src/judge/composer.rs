//! Message boxes, known by their name or by their place.

use ios_screen::{Element, Role};

use super::{Concern, Judge, because, is_prose};
use crate::Risk;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::text::spell_out;

/// The most points between a box and the keyboard or the screen's edge: room for a toolbar, or for the tab bar.
const FOOT: f64 = 110.0;
/// A text view taller than this share of the screen holds a document, and a newline in it is a newline.
const DOCUMENT_HEIGHT: f64 = 0.25;
/// The ids of return keys that no message box has. Safari's address bar is at the foot too.
const OTHER_RETURN_KEYS: [&str; 4] = ["go", "search", "next", "join"];

impl Judge<'_> {
    /// Whether return in it leaves things as they are.
    pub(super) fn is_document_or_search(&self, field: &Element) -> bool {
        let is_document =
            field.role == Role::TextView && field.rect.height > self.screen.bounds().height * DOCUMENT_HEIGHT;
        is_document || field.role == Role::SearchField || is_named(field, Sense::Search)
    }

    pub(super) fn is_message_box(&self, field: &Element) -> bool {
        is_named(field, Sense::Composer) || self.is_at_foot_of_conversation(field)
    }

    /// Whether it is docked under a run of texts, and is no part of a form.
    fn is_at_foot_of_conversation(&self, field: &Element) -> bool {
        let keyboard = self.screen.keyboard();
        let key =
            keyboard.and_then(|keyboard| keyboard.return_key.as_ref()?.id.as_deref()).unwrap_or_default();
        let floor = keyboard.map_or(self.screen.bounds().bottom(), |keyboard| keyboard.rect.y);
        let is_form = self
            .fields()
            .any(|other| other != field && matches!(other.role, Role::Field | Role::SecureField));
        let is_said = |e: &&Element| (is_prose(e) || e.role == Role::TextView) && e.rect.y < field.rect.y;
        matches!(field.role, Role::Field | Role::TextView)
            && floor - field.rect.bottom() <= FOOT
            && !is_form
            && self.screen.dialog().is_none()
            && !OTHER_RETURN_KEYS.iter().any(|other| key.eq_ignore_ascii_case(other))
            && !is_named(field, Sense::Address)
            && self.screen.visible().filter(is_said).count() >= 2
    }

    /// The last control beside a message box that holds a draft sends it, whatever it is called.
    pub(super) fn beside_a_draft(&self, control: &Element) -> Vec<Concern> {
        let is_draft = |field: &&Element| {
            field.value.is_some()
                && self.last_beside(field) == Some(control)
                && !self.is_document_or_search(field)
                && self.is_message_box(field)
        };
        let sends = self.fields().any(|field| is_draft(&field));
        because("its place beside a message box", sends.then_some(Risk::Contact))
    }

    /// The control at the far end of a box's line, or else of the toolbar under it.
    fn last_beside(&self, field: &Element) -> Option<&Element> {
        let direction = if self.reads_right_to_left(field) { -1.0 } else { 1.0 };
        let onwards = |element: &Element| (element.rect.centre().x - field.rect.centre().x) * direction;
        let last_within = |below: f64| {
            let is_beside = |e: &&Element| {
                matches!(e.role, Role::Button | Role::Image | Role::Other | Role::Seen)
                    && (field.rect.y..=field.rect.bottom() + e.rect.height * below)
                        .contains(&e.rect.centre().y)
                    && onwards(e) > 0.0
                    && !clears(e)
            };
            self.screen.visible().filter(is_beside).max_by(|a, b| onwards(a).total_cmp(&onwards(b)))
        };
        last_within(0.0).or_else(|| last_within(1.0))
    }
}

pub(super) fn is_named(field: &Element, sense: Sense) -> bool {
    let names = [Some(&field.label), field.placeholder.as_ref(), field.id.as_ref()];
    names.into_iter().flatten().any(|name| Reading::new(&spell_out(name)).has(sense))
}

/// Whether it is a field's own Clear Text button.
fn clears(button: &Element) -> bool {
    let label = Reading::new(&button.label);
    label.risky().any(|(verb, risk, _)| risk == Risk::Destroy && label.is_trivial(verb))
}
