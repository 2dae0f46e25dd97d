//! Where to touch each element, or what has to happen first.

use super::draft::Draft;
use crate::scene::{Mask, Scene, is_right_to_left};
use crate::tree::Kind;
use crate::{Element, Point, Reach, Rect, Role};

/// A strip thinner than this is too easily missed.
const FINGER: f64 = 14.0;
const KNOB_WIDTH: f64 = 51.0;
const WHEEL_ROW: f64 = 30.0;
/// A control takes touches from a little way outside its frame.
const SLOP: f64 = 4.0;
const DIALOG_MARGIN: f64 = 48.0;
/// Places to try across a target, from its middle outwards.
const FRACTIONS: [f64; 5] = [0.5, 0.25, 0.75, 0.1, 0.9];

/// Gives each draft its reach, and drops those that nothing can bring into view.
pub(super) fn place(scene: &Scene, drafts: Vec<Draft>) -> Vec<Element> {
    let mut placed: Vec<(Element, Rect)> = drafts
        .into_iter()
        .filter_map(|draft| {
            let target = target(scene, &draft);
            let reach = reach(scene, &draft, target)?;
            let clear =
                scene.uncovered(draft.element.node, target.clipped(scene.touchable(draft.element.node)));
            Some((Element { reach, ..draft.element }, clear))
        })
        .collect();
    avoid_other_controls(scene, &mut placed);
    placed.into_iter().map(|(element, _)| element).collect()
}

/// The part of an element that responds.
fn target(scene: &Scene, draft: &Draft) -> Rect {
    let (rect, parts) = (draft.target, &draft.element.parts);
    match draft.element.role {
        Role::Switch if rect.width > KNOB_WIDTH * 2.0 => Rect {
            x: if scene.mirrored { rect.x } else { rect.right() - KNOB_WIDTH },
            width: KNOB_WIDTH,
            ..rect
        },
        // Only the start of its last line is sure to be its own words.
        Role::Link if scene.is_wrapped_link(draft.element.node) => {
            let is_mirrored = is_right_to_left(&draft.element.label).unwrap_or(scene.mirrored);
            let x = if is_mirrored { rect.right() - FINGER } else { rect.x };
            Rect::new(x, rect.bottom() - FINGER - 2.0, FINGER, FINGER)
        }
        Role::Wheel => Rect { y: rect.centre().y - WHEEL_ROW / 2.0, height: WHEEL_ROW, ..rect },
        // The middle of these is a border between two parts.
        Role::Segments | Role::Stepper => {
            parts.iter().find(|part| part.selected).or(parts.last()).map_or(rect, |part| part.rect)
        }
        _ => rect,
    }
}

fn reach(scene: &Scene, draft: &Draft, target: Rect) -> Option<Reach> {
    let index = draft.element.node;
    if scene.sideways {
        return Some(Reach::ByName);
    }
    let clear = scene.uncovered(index, target.clipped(scene.touchable(index)));
    let roomy = clear.width >= FINGER.min(target.width) && clear.height >= FINGER.min(target.height);
    if roomy && !draft.denied {
        return Some(Reach::Touch(clear.centre()));
    }
    if let Some(scroll) = scene.scroll_to(index, target) {
        return Some(scroll);
    }
    // What little shows beside a cover is the cover's to touch.
    let is_crowded = !roomy && clear != target.clipped(scene.touchable(index));
    if draft.element.seen && !clear.is_empty() && !is_crowded {
        return Some(Reach::Touch(clear.centre()));
    }
    let on_screen = target.intersection(scene.places[index].clip)?;
    let under_keyboard =
        scene.keyboard.as_ref().is_some_and(|keyboard| on_screen.centre().y >= keyboard.rect.y);
    Some(Reach::Covered { by: if under_keyboard { "the keyboard" } else { "another view" }.to_owned() })
}

/// Moves each touch off any control in front of it, such as a Buy button in the middle of a row.
fn avoid_other_controls(scene: &Scene, placed: &mut [(Element, Rect)]) {
    let is_backdrop =
        |element: &Element| scene.share(element.rect) > 0.5 || scene.node(element.node).is_backdrop();
    // Flutter gives no frame for a dialog's box, only for what is in it.
    let in_dialog = placed.iter().filter(|(e, _)| scene.dialog.is_some() && e.seen && !is_backdrop(e));
    let dialog = in_dialog.map(|(element, _)| element.rect).reduce(|a, b| a.union(b)).map(|contents| {
        // A drawer runs the whole height of its side, however few its rows.
        let is_drawer = (contents.x <= scene.bounds.x) != (contents.right() >= scene.bounds.right());
        if is_drawer { Rect { y: scene.bounds.y, height: scene.bounds.height, ..contents } } else { contents }
    });
    let mut front_first: Vec<&mut (Element, Rect)> =
        placed.iter_mut().filter(|(element, _)| matches!(element.reach, Reach::Touch(_))).collect();
    front_first.sort_by_key(|(element, _)| (is_backdrop(element), std::cmp::Reverse(element.node)));
    let mut taken = Mask::new(scene.bounds);
    let mut at_backdrops = false;
    for (element, clear) in front_first {
        if is_backdrop(element) && !std::mem::replace(&mut at_backdrops, true) {
            let panels = scene.live().map(|index| scene.node(index));
            panels
                .filter(|node| matches!(node.kind, Kind::Popover | Kind::Sheet))
                .for_each(|node| taken.paint(node.rect.grown(SLOP)));
            dialog.into_iter().for_each(|contents| taken.paint(contents.grown(DIALOG_MARGIN)));
        }
        let spot = |x: f64, y: f64| Point::new(clear.x + clear.width * x, clear.y + clear.height * y);
        let mut spots = FRACTIONS.iter().flat_map(|&y| FRACTIONS.map(|x| spot(x, y)));
        if element.parts.is_empty()
            && let Some(free) = spots.find(|&spot| !taken.is_painted(spot))
        {
            element.reach = Reach::Touch(free);
        }
        if element.role.is_control() && element.role != Role::Pages && !scene.is_wrapped_link(element.node) {
            taken.paint(scene.clear(element.node).grown(SLOP));
        }
    }
}
