//! Relates each element to the text around it, which is what tells one Delete button from the next.

use std::collections::{BTreeSet, HashMap};

use super::{MAX_ROW_TEXTS, is_row_sized};
use crate::scene::Scene;
use crate::text::{has_amount, hash};
use crate::tree::Kind;
use crate::{Element, Role};

/// A longer text is prose and no name. It is left out whole, since a cut could defeat redaction.
const LONGEST_NAME: usize = 400;
/// How far above a field its caption may be.
const CAPTION_GAP: f64 = 24.0;

pub(super) fn relate(scene: &Scene, elements: &mut [Element], containers: &mut [Element]) {
    let names = names_by_group(scene, elements);
    let neighbours = nearest_texts(scene, elements);
    for (position, neighbour) in neighbours.into_iter().enumerate() {
        let (element, neighbour) = (&elements[position], neighbour.map(|other| &elements[other]));
        let others = |group: usize| {
            let others: Vec<usize> = names.get(&group)?.iter().copied().filter(|&i| i != position).collect();
            (!others.is_empty()).then_some(others)
        };
        let mut row: Vec<&Element> = groups(scene, element.node)
            .find_map(others)
            .into_iter()
            .flatten()
            .map(|i| &elements[i])
            .collect();
        let beside = neighbour.filter(|text| text.rect.vertical_gap(element.rect) < 0.0);
        if row.is_empty() && element.role.is_control() && scene.places[element.node].bar.is_none() {
            row.extend(beside.filter(|text| text.role != Role::Cell));
        }
        // A text is named by what comes before it in its row; the first is its own name.
        let anchor = row.first().filter(|first| element.role.is_control() || first.node < element.node);
        let anchor = anchor.filter(|_| element.role != Role::Cell).map(|first| first.label.clone());
        let around = row.iter().copied().chain(neighbour).flat_map(Element::texts);
        let amounts = around.filter(|text| has_amount(text)).collect::<BTreeSet<_>>();
        let amounts = (!amounts.is_empty()).then(|| hash(amounts));
        let row = row_text(row.into_iter(), &element.details);
        let caption =
            neighbour.filter(|text| is_caption(scene, text, element)).map(|text| text.label.clone());
        let neighbour = neighbour.map_or(0, |text| hash(&text.label));

        let element = &mut elements[position];
        (element.row, element.anchor, element.neighbour) = (row, anchor.unwrap_or_default(), neighbour);
        element.amounts = amounts;
        element.inner_texts.extend(caption);
        element.inner_texts.extend(element.parts.iter().map(|part| part.label.clone()));
    }
    for container in containers {
        let inside = names.get(&container.node).into_iter().flatten().map(|&i| &elements[i]);
        container.row = row_text(inside, &[]);
    }
}

fn is_name(element: &Element) -> bool {
    (matches!(element.role, Role::Text | Role::Other | Role::Cell)
        || element.navigates && element.role != Role::Tab)
        && (1..=LONGEST_NAME).contains(&element.label.len())
}

/// The node and its ancestors, for as long as they could be one row or card.
fn groups(scene: &Scene, index: usize) -> impl Iterator<Item = usize> {
    let place = scene.places[index];
    scene.tree.lineage(index).take_while(move |&group| {
        let node = scene.node(group);
        let small = is_row_sized(scene, node.rect) && !node.scrolls();
        place.bar.is_none() && place.cell.map_or(small && node.kind != Kind::Alert, |cell| group >= cell)
    })
}

/// The first few naming elements inside each group.
fn names_by_group(scene: &Scene, elements: &[Element]) -> HashMap<usize, Vec<usize>> {
    let mut names: HashMap<usize, Vec<usize>> = HashMap::new();
    for (position, element) in elements.iter().enumerate().filter(|(_, element)| is_name(element)) {
        for group in groups(scene, element.node) {
            let inside = names.entry(group).or_default();
            if inside.len() == MAX_ROW_TEXTS {
                break;
            }
            inside.push(position);
        }
    }
    names
}

/// For each element, the nearer of the texts read before and after it; the earlier on a tie.
fn nearest_texts(scene: &Scene, elements: &[Element]) -> Vec<Option<usize>> {
    let texts: Vec<usize> = (0..elements.len()).filter(|&i| is_name(&elements[i])).collect();
    let nearest = |(position, element): (usize, &Element)| {
        let before = texts[..texts.partition_point(|&i| i < position)].last();
        let after = texts.get(texts.partition_point(|&i| i <= position));
        let distance = |&i: &usize| elements[i].rect.vertical_gap(element.rect);
        match (before, after) {
            (Some(before), Some(after)) if distance(after) + 4.0 < distance(before) => Some(*after),
            (Some(&before), Some(&after))
                if distance(&after) < 0.0
                    && is_named_by_the_next(scene, elements, [before, position, after]) =>
            {
                Some(after)
            }
            _ => before.or(after).copied(),
        }
    };
    elements.iter().enumerate().map(nearest).collect()
}

/// Whether a control between two texts goes with the later, as in `[5] hours [30] minutes`: by the view that
/// holds both, or else because their line starts with a control.
fn is_named_by_the_next(scene: &Scene, elements: &[Element], [before, at, after]: [usize; 3]) -> bool {
    const LONGEST_LINE: usize = 32;
    let control = &elements[at];
    if !control.role.is_captioned() {
        return false;
    }
    let shared = |text: usize| {
        scene.tree.lineage(control.node).find(|&view| scene.tree.subtree(view).contains(&elements[text].node))
    };
    let line = elements[..=at]
        .iter()
        .rev()
        .take(LONGEST_LINE)
        .take_while(|it| it.rect.vertical_gap(control.rect) < 0.0);
    shared(after) > shared(before)
        || (shared(after) == shared(before) && line.last().is_some_and(|first| first.role.is_captioned()))
}

/// Whether a text is what a person would call a control that has no label.
fn is_caption(scene: &Scene, text: &Element, control: &Element) -> bool {
    let gap = text.rect.vertical_gap(control.rect);
    let above = control.role.takes_text() && text.rect.y < control.rect.y && gap <= CAPTION_GAP;
    let own_row = text.role == Role::Cell
        && !text.navigates
        && text.details.is_empty()
        && control.placeholder.is_none();
    control.role.is_captioned()
        && control.label.is_empty()
        && scene.is_in_bar(text.node) == scene.is_in_bar(control.node)
        && (text.role == Role::Text && gap < 0.0 || (text.role == Role::Text || own_row) && above)
}

fn row_text<'a>(names: impl Iterator<Item = &'a Element>, own: &'a [String]) -> String {
    let texts = names.flat_map(|name| [&name.label].into_iter().chain(&name.details)).chain(own);
    texts.filter(|text| text.len() <= LONGEST_NAME).map(String::as_str).collect::<Vec<_>>().join(", ")
}
