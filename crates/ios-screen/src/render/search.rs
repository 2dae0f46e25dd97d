//! Reading text in full, and searching the tree for what a digest leaves out.

use std::collections::{HashMap, HashSet};

use super::Redact;
use super::line::{Pen, frame};
use crate::scene::Status;
use crate::text::{contains, fold};
use crate::tree::Kind;
use crate::{Element, Reach, Screen};

/// The uncut lines of the visible elements, or of one element and all inside it.
pub fn full_text(screen: &Screen, within: Option<&Element>, redact: Redact) -> String {
    let pen = Pen { redact, length: usize::MAX };
    let chosen: Vec<&Element> = match within.map(|element| screen.get(element.reference).unwrap_or(element)) {
        None => screen.visible().collect(),
        Some(outer) => {
            let end = screen.tree().nodes.get(outer.node).filter(|_| outer.is_in_tree()).map_or(0, |n| n.end);
            let inside =
                screen.elements().iter().filter(|element| (outer.node + 1..end).contains(&element.node));
            [outer].into_iter().chain(inside).collect()
        }
    };
    chosen.into_iter().map(|element| pen.element(element, false)).collect::<Vec<_>>().join("\n")
}

/// Searches every node, and says of each hit whether it can be seen and which ref it has.
pub fn find(screen: &Screen, text: &str, limit: usize, redact: Redact) -> String {
    let (pen, wanted) = (Pen::new(redact), fold(text));
    // Against redacted text, or a search could spell out what redaction hides.
    let says = |text: &str| !text.is_empty() && contains(&fold(&pen.clean(text)), &wanted);
    let is_hit =
        |e: &&Element| e.texts().chain(e.ids()).chain(e.inner_texts.iter().map(String::as_str)).any(says);
    let mut elements: Vec<&Element> = screen.all.iter().filter(is_hit).collect();
    elements.sort_by_key(|element| !element.is_visible());
    let strays = stray_hits(screen, &elements, says);

    let total = elements.len() + strays.len();
    let with_refs = elements.iter().map(|e| pen.element(e, true) + &frame(e) + whereabouts(e));
    let without =
        strays.iter().map(|&(index, text)| format!("no ref: {} [{}]", pen.text(text), state(screen, index)));
    let mut lines: Vec<String> = with_refs.chain(without).take(limit).collect();
    if total == 0 {
        lines.push(match screen.unreadable() {
            Some(reason) => format!("no match, but the screen is unreadable: {reason}"),
            None => "no match in the tree; rows far off screen are not in it".to_owned(),
        });
    } else if total > limit {
        lines.push(format!("{} more; narrow the text or raise limit", total - limit));
    }
    lines.join("\n")
}

/// The nodes that match and are part of no element that does, each text once.
fn stray_hits<'a>(
    screen: &'a Screen,
    found: &[&Element],
    says: impl Fn(&str) -> bool,
) -> Vec<(usize, &'a str)> {
    let nodes = &screen.tree().nodes;
    let found: HashMap<usize, &Element> =
        found.iter().filter(|e| e.is_in_tree()).map(|e| (e.node, *e)).collect();
    let known: HashSet<&str> =
        found.values().flat_map(|element| element.texts().chain(element.ids())).collect();
    let mut printed = HashSet::new();
    let mut hits = Vec::new();
    // From the leaves up, so that a wrapper which repeats a hit below it can be left out.
    let mut next_hit = usize::MAX;
    for (index, node) in nodes.iter().enumerate().rev() {
        let value = if node.kind == Kind::SecureField { "" } else { &node.value };
        let Some(text) =
            [&node.label, value, &node.id, &node.placeholder].into_iter().find(|text| says(text))
        else {
            continue;
        };
        let listed =
            || known.contains(text) || screen.tree().lineage(index).any(|outer| found.contains_key(&outer));
        if next_hit >= node.end && !(screen.scene.is_live(index) && listed()) && printed.insert(text) {
            hits.push((index, text));
        }
        next_hit = index;
    }
    hits.reverse();
    hits
}

fn whereabouts(element: &Element) -> &'static str {
    match element.reach {
        _ if element.is_visible() => "",
        Reach::Scroll { by, .. } if by.y < 0.0 => " [off screen, below]",
        Reach::Scroll { by, .. } if by.y > 0.0 => " [off screen, above]",
        Reach::Scroll { .. } => " [off screen, to the side]",
        _ => " [hidden]",
    }
}

fn state(screen: &Screen, index: usize) -> &'static str {
    let scene = &screen.scene;
    match scene.places[index].status {
        Status::Chrome => "system",
        Status::Covered => "hidden",
        _ if !scene.in_view(index) => "off screen",
        _ if scene.is_seen(index) && screen.dialog().is_none() => "not listed",
        _ => "hidden",
    }
}
