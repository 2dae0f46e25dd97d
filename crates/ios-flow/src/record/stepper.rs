//! A stepper's change as taps, which Maestro can replay.

use ios_session::screen::{Element, Role, Screen};

use super::checks::gained;
use super::draft::{Draft, until_visible};
use super::expectation::holding;
use super::name::{Name, by_id, by_relation, by_text};
use super::naming::Namer;
use super::value::Map;
use crate::selector::Relation;

/// Taps until the count shows, and checks it. `None` unless the counts are whole and something shows the new one.
pub(super) fn taps(
    (was, before): (&Element, &Screen),
    (now, after): (&Element, &Screen),
) -> Option<Vec<Draft>> {
    let ((from, _), (to, caption)) = (count(was)?, count(now)?);
    let button = was.parts.get(usize::from(to > from)).filter(|_| was.role == Role::Stepper)?;
    // It is tapped at every count, so its name must not hold one.
    let later = names(&button.label, now, after);
    let button = names(&button.label, was, before).into_iter().find(|name| later.contains(name))?;
    let own = now.id.as_deref().map(|id| by_id(id).and(by_text(caption)));
    // A bare number could be another stepper's.
    let worded = [now.row.as_str(), caption].into_iter().filter(|text| text.contains(char::is_alphabetic));
    let namer = Namer::of(after);
    let scoped = holding(now, &to.to_string(), None, &namer.names(now), &namer);
    let signs = own.into_iter().chain(worded.map(by_text)).chain(scoped);
    let reached = gained(signs, before, after).into_iter().next()?;
    // The limit keeps an app that answers late from being tapped past the count.
    let laps = until_visible(&reached, to.abs_diff(from), "tapOn", Map::from(&button));
    Some(vec![Draft::Either("repeat", vec![laps]), Draft::on("assertVisible", &[reached])])
}

/// The names of a stepper's button: its label if no other has that, else by the stepper, else by its place.
fn names(label: &str, stepper: &Element, screen: &Screen) -> Vec<Name> {
    let namer = Namer::of(screen);
    let within =
        namer.names(stepper).into_iter().map(|own| by_text(label).and(by_relation(Relation::ChildOf, own)));
    let names = [by_text(label)].into_iter().chain(within).filter(|name| namer.shown(name).len() == 1);
    names.chain(namer.names_of_part(label, stepper)).collect()
}

/// The whole number that a stepper holds, and the text that says it.
fn count(stepper: &Element) -> Option<(i32, &str)> {
    let mut texts = stepper.value.iter().chain([&stepper.label, &stepper.row]);
    let text = texts.find(|text| text.contains(|c: char| c.is_ascii_digit()))?;
    Some((text.split_whitespace().find_map(|word| word.parse().ok())?, text))
}
