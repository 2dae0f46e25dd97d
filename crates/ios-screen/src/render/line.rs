//! One element on one line, with screen text kept apart from our own marks.

use super::Redact;
use crate::text::{USUAL_LENGTH, one_line, words};
use crate::{Element, Rect, Ref, Role};

/// Prints screen text: redacted, on one line, cut to length, and quoted if it could pass for our marks.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub redact: Redact<'a>,
    pub length: usize,
}

impl<'a> Pen<'a> {
    pub(super) fn new(redact: Redact<'a>) -> Self {
        Self { redact, length: USUAL_LENGTH }
    }

    /// Redacts on both sides of cleaning, which can both join a secret up and alter one.
    pub(super) fn clean(&self, text: &str) -> String {
        let redacted = (self.redact)(text);
        let clean = one_line(&redacted);
        if clean == redacted { clean } else { one_line(&(self.redact)(&clean)) }
    }

    pub(super) fn text(&self, text: &str) -> String {
        let text = self.cut(text);
        if could_mislead(&text) { quote(&text) } else { text }
    }

    pub(super) fn cut(&self, text: &str) -> String {
        let mut text = self.clean(text);
        if let Some((end, _)) = text.char_indices().nth(self.length) {
            text.truncate(end);
            text.push('…');
        }
        text
    }

    /// `with_id` adds the id to an element that has a label.
    pub(super) fn element(&self, element: &Element, with_id: bool) -> String {
        let mut line = format!("{} {}", element.reference, element.role);
        let mut add = |mark: &str, text: &str| line.extend([mark, &self.text(text)]);
        let Element { label, role, .. } = element;
        let hint = element.placeholder.as_ref().filter(|hint| *hint != label);
        let name = Some(label).filter(|label| !label.is_empty()).or(hint);
        if let Some(name) = name {
            add(" ", name);
        }
        if let Some(id) = element.id.as_ref().filter(|_| with_id || name.is_none()) {
            add(" #", id);
        }
        if let Some(value) = element.value.as_ref().filter(|value| *role != Role::TextView || *value != label)
        {
            add(" =", value);
        }
        let hint = hint.filter(|_| !label.is_empty() && element.value.is_none());
        for detail in hint.into_iter().chain(&element.details) {
            add(" | ", detail);
        }
        let empty = role.takes_text() && *role != Role::TextView && element.value.is_none();
        let disabled = !element.enabled && role.is_control();
        let back = element.goes_back && !label.eq_ignore_ascii_case("back");
        let states = [
            (back, " [back]"),
            // A cell may be mere text, so its arrow is all that says it can be tapped.
            (*role == Role::Cell && element.navigates, " [opens]"),
            (empty, " [empty]"),
            (element.selected, " [selected]"),
            (disabled, " [disabled]"),
        ];
        line.extend(states.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)));
        line
    }
}

/// An element as a digest lists it, such as `e22 switch Bold Text =off`.
pub fn line(element: &Element, redact: Redact) -> String {
    Pen::new(redact).element(element, false)
}

/// An element's frame as a line's last mark.
pub(super) fn frame(element: &Element) -> String {
    let Rect { x, y, width, height } = element.rect;
    format!(" [{x:.0},{y:.0} {width:.0}x{height:.0}]")
}

/// Whether the text holds one of a line's own marks, or a ref.
pub(super) fn could_mislead(text: &str) -> bool {
    text.split(' ').any(|word| word.starts_with(['"', '=', '#', '[', '|']))
        || words(text).any(|word| word.parse::<Ref>().is_ok())
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
