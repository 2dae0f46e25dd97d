//! What the return key does.

use ios_screen::{Element, Point, Role};

use super::{Concern, Judge, because};
use crate::Risk;
use crate::intent::RETURNS;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::text::spell_out;
use crate::wording::{self, Look};

const TABS: [char; 2] = ['\t', '\u{e004}'];
const PRESSED_BY_RETURN: &str = "the button that return may press";

impl Judge<'_> {
    pub(super) fn typing(&self, field: Option<&Element>, text: &str) -> Vec<Concern> {
        let Some(last_return) = text.rfind(RETURNS) else { return Vec::new() };
        let before = &text[..last_return];
        // A tab moves on to a field that cannot be foreseen, as does return in a form.
        let is_document = field.is_some_and(|field| field.role == Role::TextView);
        let moves_on = before.contains(TABS) || (before.contains(RETURNS) && !is_document);
        let mut concerns = self.return_key(field);
        if moves_on {
            concerns.extend(self.fields().flat_map(|field| self.submitting(field)));
        }
        concerns
    }

    pub(super) fn return_key(&self, field: Option<&Element>) -> Vec<Concern> {
        let key = self.screen.keyboard().and_then(|keyboard| keyboard.return_key.as_ref());
        let (label, id) = key.map_or(("", ""), |key| (&key.label, key.id.as_deref().unwrap_or_default()));
        // The field may have scrolled out of the tree, under a hardware keyboard or one that is stuck below the screen.
        let is_blind = key.is_none() && field.is_none() && self.screen.dialog().is_none();
        let is_unread = is_blind || self.screen.has_failed();
        let mut concerns = because("a return key that cannot be read", is_unread.then_some(Risk::Contact));
        for name in [label, &spell_out(id)] {
            concerns.extend(because("the return key's label", wording::of_label(name, Look::Button)));
            concerns.extend(self.configured(name));
        }
        let searches = [label, id].iter().any(|name| Reading::new(name).is(&[Sense::Search]));
        if !searches {
            // Return presses an alert's preferred button, and the tree does not say which that is.
            let answers = self.screen.visible().filter(|button| self.is_dialog_button(button));
            let risks = answers.flat_map(|button| self.control(button)).map(|concern| concern.risk);
            concerns.extend(because(PRESSED_BY_RETURN, risks));
            let fields = field.map_or_else(|| self.fields().collect(), |field| vec![field]);
            let only_moves_on = id.eq_ignore_ascii_case("next");
            concerns.extend(fields.into_iter().filter(|_| !only_moves_on).flat_map(|f| self.submitting(f)));
        }
        concerns
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Element> {
        self.screen.visible().filter(|element| element.role.takes_text())
    }

    /// What an app may do on return in this field, whatever the key says.
    fn submitting(&self, field: &Element) -> Vec<Concern> {
        if self.is_document_or_search(field) {
            return Vec::new();
        }
        let mut concerns = because("the message field", self.is_message_box(field).then_some(Risk::Contact));
        concerns.extend(self.unread(field));
        concerns.extend(because(PRESSED_BY_RETURN, self.submitted(field)));
        concerns
    }

    pub(super) fn return_key_id(&self) -> &str {
        self.screen
            .keyboard()
            .and_then(|keyboard| keyboard.return_key.as_ref()?.id.as_deref())
            .unwrap_or_default()
    }

    pub(super) fn is_return_key_at(&self, point: Point) -> bool {
        self.screen.keyboard().and_then(|k| k.return_key.as_ref()).is_some_and(|key| key.rect.contains(point))
    }
}
