//! Folds into a control or a row the texts, pictures and inner controls that it is made of.

use super::describe::{is_checkmark, is_chevron};
use super::draft::Draft;
use super::{MAX_ROW_TEXTS, is_row_sized};
use crate::Role;
use crate::scene::Scene;
use crate::text::{USUAL_LENGTH, fold, whole_words};

/// Returns the pieces that stay elements of their own.
pub(super) fn fold_into(scene: &Scene, owner: &mut Draft, pieces: Vec<Draft>) -> Vec<Draft> {
    let is_row = reads_as_one_line(scene, owner, &pieces);
    let labelled = !owner.folded.is_empty();
    let has_words = labelled || pieces.iter().any(|piece| !piece.folded.is_empty());
    let shows_text = pieces.iter().any(|piece| piece.is_text() && piece.element.seen);
    if is_row && !labelled && pieces.iter().any(Draft::is_text) {
        // The row is its text, so it is in view only when some of that is.
        owner.element.seen &=
            owner.element.role != Role::Cell && pieces.iter().any(|piece| is_text_in_view(scene, piece));
    }
    let mut texts = pieces.iter().filter(|piece| piece.is_text()).map(|piece| piece.element.rect);
    let name = texts.next().filter(|_| owner.element.role == Role::Cell && !labelled);
    // Any text of a row may take a touch for itself, so the row is touched on its name if another is in the middle.
    if let Some(name) = name.filter(|_| texts.any(|other| other.contains(owner.target.centre()))) {
        owner.target = name;
    }
    // A text beside the name is no repeat of it, as the quantity of "Shampoo 2 in 1" is not.
    let stands_apart =
        |piece: &Draft| name.is_some_and(|name| name.intersection(piece.element.rect).is_none());
    let (mut kept, mut pictures) = (Vec::new(), Vec::new());
    for mut piece in pieces {
        let node = scene.node(piece.element.node);
        if has_words && (is_chevron(node) || is_checkmark(node)) {
            owner.element.navigates |= is_chevron(node);
            owner.element.selected |= is_checkmark(node);
            owner.stand_for(piece.element);
        } else if is_decoration(scene, owner, labelled, &piece) {
            pictures.push(piece);
        } else if owner.is_repeated_by(&piece) {
            if piece.element.role == Role::Switch {
                owner.target = piece.target;
                owner.element.value = owner.element.value.take().or(piece.element.value.take());
            }
            // A disabled button's wrapper says that it is enabled.
            owner.element.enabled &= piece.element.enabled || piece.element.role != owner.element.role;
            owner.absorb(piece);
        } else if piece.is_text() && already_says(owner, &piece) && !stands_apart(&piece) {
            owner.absorb(piece);
        } else if is_row && shows_text && piece.denied && is_text_in_view(scene, &piece) {
            // A badge or a spare label that is not drawn must not name its row.
            owner.stand_for(piece.element);
        } else if piece.is_text() && is_row && (owner.folded.is_empty() || piece.element.id.is_none()) {
            take_text(scene, owner, piece);
        } else {
            kept.push(piece);
        }
    }
    for picture in pictures {
        take_picture(owner, picture, kept.is_empty());
    }
    kept
}

/// Names each control of a group, such as its radio buttons, if the group's label has one line for each.
pub(super) fn share_out_names(group: &Draft, pieces: &mut [Draft]) -> bool {
    let is_nameless = |piece: &Draft| piece.element.role.is_control() && piece.folded.is_empty();
    let names = group.element.label.lines();
    let fits = group.is_text()
        && group.element.id.is_none()
        && pieces.len() > 1
        && names.clone().count() == pieces.len()
        && pieces.iter().all(is_nameless);
    if fits {
        let mut in_order: Vec<&mut Draft> = pieces.iter_mut().collect();
        in_order.sort_by_key(|piece| piece.element.node);
        for (piece, name) in in_order.into_iter().zip(names) {
            (piece.element.label, piece.folded) = (name.to_owned(), fold(name));
        }
    }
    fits
}

fn is_text_in_view(scene: &Scene, piece: &Draft) -> bool {
    piece.is_text() && scene.in_view(piece.element.node)
}

/// Whether the texts inside make one line. A later one with an id is one that a test will want to read.
fn reads_as_one_line(scene: &Scene, owner: &Draft, pieces: &[Draft]) -> bool {
    let texts = || pieces.iter().filter(|piece| piece.is_text());
    matches!(
        owner.element.role,
        Role::Cell | Role::Button | Role::Tab | Role::Link | Role::Icon | Role::Switch
    ) && is_row_sized(scene, owner.element.rect)
        && texts().count() <= MAX_ROW_TEXTS
        && !(owner.folded.is_empty() && texts().skip(1).any(|text| text.element.id.is_some()))
}

fn is_decoration(scene: &Scene, owner: &Draft, labelled: bool, piece: &Draft) -> bool {
    match (owner.element.role, piece.element.role) {
        // A row with no label of its own may say part of what it is with a picture.
        (Role::Cell, Role::Image) => labelled || piece.folded.is_empty(),
        (Role::Other, Role::Image) => is_row_sized(scene, owner.element.rect),
        (_, Role::Image) => true,
        (Role::Button | Role::Tab | Role::Icon, Role::Other) => piece.folded.is_empty(),
        _ => false,
    }
}

/// A text that a long label says only past the point where a digest cuts it is not said.
fn already_says(owner: &Draft, text: &Draft) -> bool {
    let value = owner.element.value.as_deref().map(fold).unwrap_or_default();
    let says = |whole: &str| {
        whole_words(whole, &text.folded)
            .next()
            .is_some_and(|(before, _)| before.chars().count() < USUAL_LENGTH * 3 / 4)
    };
    (says(&owner.folded) || says(&value)) && text.element.value.iter().all(|theirs| fold(theirs) == value)
}

/// A row's first text is its label, and the others are its details.
fn take_text(scene: &Scene, owner: &mut Draft, mut text: Draft) {
    let value = text.element.value.take();
    if owner.element.label.is_empty() {
        owner.element.value = owner.element.value.take().or(value);
        owner.element.label_out_of_view = !scene.in_view(text.element.node);
    } else if text.element.seen {
        owner.element.details.extend([text.element.label.clone()].into_iter().chain(value));
    }
    owner.absorb(text);
}

/// A picture names a control that has no other name.
fn take_picture(owner: &mut Draft, mut picture: Draft, alone: bool) {
    let own = &mut owner.element;
    if own.label.is_empty() && alone && !own.role.takes_text() {
        (own.label, owner.folded) = (std::mem::take(&mut picture.element.label), picture.folded);
        own.id = own.id.take().or_else(|| picture.element.id.take());
    }
    owner.stand_for(picture.element);
}

/// Gives a cell up to the control that it only houses. Returns the cell if there is none.
pub(super) fn yield_to_control(mut cell: Draft, pieces: &mut [Draft]) -> Option<Draft> {
    let only_control = pieces.iter().filter(|piece| piece.element.role.is_control()).count() == 1;
    let Some(control) = pieces.iter_mut().find(|piece| piece.is_housed_by(&cell, only_control)) else {
        return Some(cell);
    };
    if control.element.role == Role::Button {
        control.element.value = control.element.value.take().or(cell.element.value.take());
    }
    // The blank margin of a cell does not make what is in it seen.
    cell.element.seen &= !cell.folded.is_empty();
    control.absorb(cell);
    None
}
