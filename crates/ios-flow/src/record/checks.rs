//! The assertions that prove a step did its work.

use std::collections::HashSet;

use ios_session::screen::{Element, Role, Screen};
use ios_session::{Effect, StepEvent};

use super::draft::Draft;
use super::name::{Name, by_id, by_text};
use super::naming::{Namer, has_back_button_place};
use super::translate::{is_home, is_system_prompt};
use crate::selector::State;

/// Longer text is content, which changes.
const LONGEST_SIGN: usize = 60;
/// A second sign stands by in case the first turns out to be private.
const SIGNS_KEPT: usize = 2;
/// Trying an element as a sign takes a pass over the tree, so a crowded screen must not try them all.
const SIGNS_TRIED: usize = 100;

/// The check that a step has led to another page. A system prompt is shown only once, so is no sign.
pub(super) fn arrival(event: &StepEvent) -> Option<Draft> {
    let (before, after) = event.before.zip(event.after)?;
    let has_no_signs = is_system_prompt(after) || is_home(after) || after.unreadable().is_some();
    if event.played.result != Ok(Effect::NewScreen) || has_no_signs {
        return None;
    }
    difference(before, after)
}

/// The check that a tap on an element with these names has changed the page that it was on.
pub(super) fn change(event: &StepEvent, names: &[Name]) -> Option<Draft> {
    let (before, after) = event.before.zip(event.after)?;
    // A keyboard hides things, and a spinner means that the result is yet to come.
    let is_unsettled = before.keyboard().is_some() != after.keyboard().is_some() || after.is_busy();
    if event.played.result != Ok(Effect::Changed) || is_unsettled {
        return None;
    }
    let chosen = gained(Namer::of(after).in_state(names, State::Selected, true), before, after);
    if chosen.is_empty() { difference(before, after) } else { Some(Draft::on("assertVisible", &chosen)) }
}

/// A check that holds after and did not before: by something that came, or else by something that went.
fn difference(before: &Screen, after: &Screen) -> Option<Draft> {
    // A number is likely to be another on the next run, so it proves most by going.
    let lasting =
        signs(after, before).filter(|name| !name.texts.concat().contains(|c: char| c.is_ascii_digit()));
    let came = if before.bundle_id() == after.bundle_id() {
        gained(lasting, before, after)
    } else {
        // An app's icon bears the name of its first page, which is no reason to pass that name over.
        let after = Namer::of(after);
        lasting.filter(|name| !after.shown(name).is_empty()).take(SIGNS_KEPT).collect()
    };
    let (command, names) = if came.is_empty() {
        let now = Namer::of(after);
        ("assertNotVisible", gained(signs(before, after).filter(|name| now.lacks(name)), after, before))
    } else {
        ("assertVisible", came)
    };
    if names.is_empty() { None } else { Some(Draft::on(command, &names)) }
}

/// The first names that select something on `to` and nothing on `from`.
pub(super) fn gained(names: impl IntoIterator<Item = Name>, from: &Screen, to: &Screen) -> Vec<Name> {
    let (from, to) = (Namer::of(from), Namer::of(to));
    names
        .into_iter()
        .filter(|name| from.shown(name).is_empty() && !to.shown(name).is_empty())
        .take(SIGNS_KEPT)
        .collect()
}

/// What could tell a page from the other, best first. Every page has a back button, so that is not among them.
fn signs<'s>(screen: &'s Screen, other: &'s Screen) -> impl Iterator<Item = Name> + 's {
    let words = |element: &'s Element| (&element.label, &element.value, &element.placeholder);
    let (namer, shared) = (Namer::of(screen), other.visible().map(words).collect::<HashSet<_>>());
    // A navigation bar's id is its title, which tells it from the button that led to it.
    let titles = screen.title().into_iter().flat_map(|title| [by_text(title), by_id(title)]);
    let mut content: Vec<_> = screen
        .visible()
        .filter(|element| element.role != Role::Spinner && !has_back_button_place(element, screen))
        .filter(|element| !shared.contains(&words(element)))
        .collect();
    // A replay does not scroll to the same point. A new page is known by what stays in place, and a change by what is nearest the middle.
    if let Some(area) = screen.scroll_area(None).filter(|area| area.more_above) {
        let off_centre = |element: &Element| (element.rect.centre().y - area.window.centre().y).abs();
        content.retain(|element| screen.same_page(other) || area.window.intersection(element.rect).is_none());
        content.sort_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
    }
    let captions = content.into_iter().take(SIGNS_TRIED).flat_map(move |element| {
        let value = element.value.as_deref().filter(|_| !element.role.is_control() || element.navigates);
        namer.caption(element).into_iter().chain([element.label.as_str()]).chain(value).map(by_text)
    });
    titles.chain(captions).filter(|name| (1..=LONGEST_SIGN).contains(&name.texts.concat().len()))
}

#[cfg(test)]
mod tests {
    use ios_session::screen::Tree;

    use super::*;

    fn seats_and(last: &str) -> Screen {
        let button = |(place, label): (usize, &str)| {
            let (x, y) = (place % 10 * 40, 120 + place / 10 * 40);
            format!(r#"<XCUIElementTypeButton label="{label}" x="{x}" y="{y}" width="30" height="30"/>"#)
        };
        let buttons: String =
            std::iter::repeat_n("Seat", SIGNS_TRIED + 9).chain([last]).enumerate().map(button).collect();
        let window = r#"<XCUIElementTypeWindow x="0" y="0" width="402" height="874">"#;
        Screen::new(Tree::parse(&format!("{window}{buttons}</XCUIElementTypeWindow>")).unwrap())
    }

    #[test]
    fn what_both_screens_show_is_not_tried_as_a_sign() {
        let (before, after) = (seats_and("Free"), seats_and("Taken"));
        let texts: HashSet<_> = signs(&after, &before).flat_map(|name| name.texts).collect();
        assert_eq!(texts, HashSet::from(["Taken".to_owned()]));
    }
}
