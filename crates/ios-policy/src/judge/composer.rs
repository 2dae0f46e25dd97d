//! Message boxes, known by their name or by their place.

use ios_screen::{Element, Point, Rect, Role};

use super::{Concern, Judge, because, is_prose};
use crate::Risk;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::text::{is_right_to_left, spell_out};

/// The most points between a box and the keyboard or the screen's edge: room for a toolbar, or for the tab bar.
const FOOT: f64 = 110.0;
/// A text view taller than this share of the screen holds a document, and a newline in it is a newline.
const DOCUMENT_HEIGHT: f64 = 0.25;
/// The ids of return keys that no message box has. Safari's address bar is at the foot too.
const OTHER_RETURN_KEYS: [&str; 4] = ["go", "search", "next", "join"];
/// The height of a send button, in points. It may hang under its box.
const SEND_BUTTON: f64 = 44.0;
/// A page's top bar ends within this share of the screen's height, a sheet's included.
const BAR: f64 = 0.18;
/// The middle of its last button is further from the screen's than this share of the width.
const BAR_END: f64 = 0.3;
const BESIDE_A_DRAFT: &str = "its place beside a message box";
const RIGHT_TO_LEFT_LOCALES: [&str; 4] = ["ar", "fa", "he", "ur"];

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

    pub(super) fn is_for_messages(&self, field: &Element) -> bool {
        !self.is_document_or_search(field) && self.is_message_box(field)
    }

    /// Whether it ends a run of texts, docked or with a button of its own, and is no part of a form.
    fn is_at_foot_of_conversation(&self, field: &Element) -> bool {
        let key = self.return_key_id();
        let floor = self.screen.keyboard().map_or(self.screen.bounds().bottom(), |keyboard| keyboard.rect.y);
        let is_bare = field.role == Role::TextView || (field.label.is_empty() && field.placeholder.is_none());
        let has_own_button =
            || self.directions(field).any(|direction| self.last_beside(field, direction, 0.0).is_some());
        let is_form = self
            .fields()
            .any(|other| other != field && matches!(other.role, Role::Field | Role::SecureField));
        let is_said = |e: &&Element| (is_prose(e) || e.role == Role::TextView) && e.rect.y < field.rect.y;
        matches!(field.role, Role::Field | Role::TextView)
            && (floor - field.rect.bottom() <= FOOT || (is_bare && has_own_button()))
            && !is_form
            && self.screen.dialog().is_none()
            && !OTHER_RETURN_KEYS.iter().any(|other| key.eq_ignore_ascii_case(other))
            && !is_named(field, Sense::Address)
            && !is_named(field, Sense::Entry)
            && self.screen.visible().filter(is_said).count() >= 2
    }

    /// The last control beside a message box that holds a draft sends it, whatever it is called.
    pub(super) fn beside_a_draft(&self, control: &Element) -> Vec<Concern> {
        let sends = self.drafts().any(|field| {
            self.directions(field).any(|direction| {
                let on_its_line = self.last_beside(field, direction, 0.0);
                on_its_line.or_else(|| self.last_beside(field, direction, 1.0)) == Some(control)
            })
        });
        because(BESIDE_A_DRAFT, sends.then_some(Risk::Contact))
    }

    /// On a page for writing a post or a comment, the last button of the bar publishes it, be it Add or Done.
    pub(super) fn over_a_draft(&self, control: &Element) -> Vec<Concern> {
        let bounds = self.screen.bounds();
        let title = Reading::new(self.screen.title().unwrap_or_default());
        let is_for_writing = |field: &Element| {
            let is_only_field = self.fields().count() == 1;
            let is_titled_so =
                title.has(Sense::Composer) || title.risky().any(|(_, risk, _)| risk == Risk::Contact);
            // A chat's box is at the foot, and its bar leads to the person.
            field.rect.y < bounds.height / 2.0
                && !is_named(field, Sense::Search)
                && (is_named(field, Sense::Composer)
                    || (is_titled_so && (is_only_field || field.role == Role::TextView)))
        };
        let ends_the_bar = |field: &Element| {
            let outwards = |way: f64| (control.rect.centre().x - bounds.centre().x) * way;
            control.rect.bottom() <= field.rect.y.min(bounds.height * BAR)
                && self.directions(field).any(|way| outwards(way) > bounds.width * BAR_END)
        };
        let label = Reading::new(&control.label);
        let only_keeps = label.keeps() && label.length() > 1;
        let publishes = !only_keeps
            && self
                .fields()
                .any(|field| field.value.is_some() && is_for_writing(field) && ends_the_bar(field));
        because("its place over a draft", publishes.then_some(Risk::Contact))
    }

    /// A drawn send button with no name is no element, so only its place tells of it.
    pub(super) fn unlisted_beside_a_draft(&self, point: Point) -> Vec<Concern> {
        let is_past = |field: &Element| {
            let Rect { y, width, .. } = field.rect;
            (y..=field.rect.bottom() + SEND_BUTTON / 2.0).contains(&point.y)
                && self.directions(field).any(|way| (point.x - field.rect.centre().x) * way > width / 2.0)
        };
        let is_listed = self.screen.element_at(point).is_some_and(|element| element.role.is_control());
        because(BESIDE_A_DRAFT, (!is_listed && self.drafts().any(is_past)).then_some(Risk::Contact))
    }

    fn drafts(&self) -> impl Iterator<Item = &Element> {
        self.fields().filter(|field| field.value.is_some() && self.is_for_messages(field))
    }

    /// Where a box's line may end: 1 for the right, -1 for the left. Not every app in Arabic is mirrored.
    fn directions(&self, field: &Element) -> impl Iterator<Item = f64> {
        let names = [Some(field.label.as_str()), field.placeholder.as_deref(), self.screen.title()];
        let language = self.locale.split(['_', '-']).next().unwrap_or_default();
        let may_be_mirrored =
            names.into_iter().flatten().any(is_right_to_left) || RIGHT_TO_LEFT_LOCALES.contains(&language);
        [1.0].into_iter().chain(may_be_mirrored.then_some(-1.0))
    }

    /// The control at the far end of a box's line, or within `below` of its own heights under that.
    fn last_beside(&self, field: &Element, direction: f64, below: f64) -> Option<&Element> {
        let onwards = |element: &Element| (element.rect.centre().x - field.rect.centre().x) * direction;
        let is_beside = |e: &&Element| {
            matches!(e.role, Role::Button | Role::Image | Role::Other | Role::Seen)
                && (field.rect.y..=field.rect.bottom() + e.rect.height * below).contains(&e.rect.centre().y)
                && onwards(e) > 0.0
                && !clears(e)
        };
        self.screen.visible().filter(is_beside).max_by(|a, b| onwards(a).total_cmp(&onwards(b)))
    }
}

pub(super) fn is_named(field: &Element, sense: Sense) -> bool {
    let names = [Some(&field.label), field.placeholder.as_ref(), field.id.as_ref()];
    names.into_iter().flatten().any(|name| Reading::new(&spell_out(name)).has(sense))
}

/// Whether it is a field's own Clear Text button.
pub(super) fn clears(button: &Element) -> bool {
    let label = Reading::new(&button.label);
    label.risky().any(|(verb, risk, _)| risk == Risk::Destroy && label.is_trivial(verb))
}
