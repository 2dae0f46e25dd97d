//! The keys by which an element is known again, surest first.
//!
//! Where nothing tells an element from a look-alike it gets a new ref. A stale ref costs a turn; one that
//! has slid costs a wrong tap.

use std::collections::HashMap;

use super::visits::Visit;
use crate::text::{has_time, hash, without_digits};
use crate::tree::Kind;
use crate::{Element, Role, Screen, Tier};

/// The tier that each key stands for.
pub(super) const TIERS: [Tier; 6] =
    [Tier::Exact, Tier::Exact, Tier::LabelRole, Tier::Id, Tier::LabelRole, Tier::Proximity];

pub(super) type Keys = [Option<u64>; TIERS.len()];

pub(super) fn keys(screen: &Screen, visit: Visit) -> Vec<Keys> {
    let app = hash((screen.app(), screen.dialog_text()));
    let stems: Vec<Option<u64>> =
        screen.all.iter().map(|e| e.id.as_deref().map(|id| hash(without_digits(id)))).collect();
    let stem_counts = counts(stems.iter().flatten().copied());
    let looks = |element: &Element| hash((element.role, element.name()));
    let look_counts = counts(screen.all.iter().map(looks));
    let mut keys: Vec<Keys> = Vec::with_capacity(stems.len());
    for (element, stem) in screen.all.iter().zip(stems) {
        let scope = match element.role {
            Role::Tab => hash((app, element.role)),
            role if screen.title_over(element) != screen.title() => {
                hash((app, role, screen.title_over(element)))
            }
            // Where it leads says what it is, whatever the menu now begins with.
            role if element.navigates && visit.is_menu || element.goes_back => hash((app, role, visit.page)),
            role => hash((app, role, visit.page, visit.id)),
        };
        let steps = is_of_stepper(screen, element);
        let bound = look_counts[&looks(element)] == 1 && !steps && acts_on_numbers(screen, element);
        let scope = hash((scope, element.amounts.filter(|_| bound)));
        let in_list = screen.scene.places[element.node].scroller.is_some() && !steps;
        let series = stem.filter(|stem| stem_counts[stem] > 1);
        keys.push(by_content(element, scope, in_list || bound && !has_time(&element.anchor), series));
    }
    add_positions(screen, &mut keys);
    keys
}

/// Whether a button may act on the numbers beside it, so that Pay beside another amount is another button.
fn acts_on_numbers(screen: &Screen, element: &Element) -> bool {
    matches!(element.role, Role::Button | Role::Seen) && !element.navigates && !screen.is_in_bar(element)
}

/// A stepper's work is to change the number beside it.
fn is_of_stepper(screen: &Screen, element: &Element) -> bool {
    screen.tree().lineage(element.node).any(|node| screen.scene.node(node).kind == Kind::Stepper)
}

/// `series` is the id without its digits, if other elements share that.
fn by_content(element: &Element, scope: u64, numbers_matter: bool, series: Option<u64>) -> Keys {
    let Element { role, label, id, anchor, .. } = element;
    let name = if label.is_empty() { element.name() } else { label };
    let (named, row) = (hash((scope, name)), hash(anchor));
    let whole = hash((named, id, row));
    // The text beside a wheel usually shows the wheel's value.
    let beside = hash((whole, if *role == Role::Wheel { 0 } else { element.neighbour }));

    // Ids such as `row3` go with the position, and pass to the next row when the list shifts.
    let renumbered = series.filter(|_| !label.is_empty()).map(|stem| hash(("renumbered", named, row, stem)));

    // Cells are recycled with their ids, so a row must also keep its first words: "Wi-Fi, Off", "Wi-Fi, On".
    let is_row = *role == Role::Cell || element.navigates && *role != Role::Tab;
    let subject = if is_row { label.split([',', '，', '、']).next() } else { None };
    let positional =
        |id: &&String| id.ends_with(char::is_numeric) && (*role != Role::Text || series.is_some());
    let relabelled =
        id.as_ref().filter(|id| is_row || !positional(id)).map(|id| hash(("id", scope, id, row, subject)));

    // A warning may appear beside a field, and a number may change beside a slider.
    let around = match role.takes_text() && !name.is_empty() {
        true if !numbers_matter || id.is_some() => Some(String::new()),
        _ => (!numbers_matter).then(|| without_digits(anchor)),
    };
    let recounted = around.map(|around| hash(("recounted", named, id, around)));

    [Some(whole), Some(beside), renumbered, relabelled, recounted, None]
}

/// Elements that nothing else tells apart are known by their place, while their number stays the same.
fn add_positions(screen: &Screen, keys: &mut [Keys]) {
    let totals = counts(keys.iter().filter_map(|keys| keys[1]));
    let mut met: HashMap<u64, usize> = HashMap::new();
    for (element, [_, sure, .., position]) in screen.all.iter().zip(keys) {
        let Some(beside) = *sure else { continue };
        let ordinal = met.entry(beside).or_default();
        *ordinal += 1;
        // A grid is recycled as it scrolls, so there the third cell is not always the same one.
        let recycled = screen.scene.places[element.node].cell.is_some()
            && matches!(element.role, Role::Cell | Role::Button | Role::Image | Role::Other);
        let place = (recycled || element.role == Role::Seen).then(|| element.rect.coarse());
        *position = Some(hash((beside, totals[&beside], *ordinal, place)));
        // A wheel's place in its picker is what it is, and no guess.
        if element.role == Role::Wheel {
            *sure = position.take();
        }
    }
}

fn counts(keys: impl Iterator<Item = u64>) -> HashMap<u64, usize> {
    let mut counts = HashMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}
