//! Dialogs that an app draws from plain views, which only their words and their order give away.

use ios_screen::{Dialog, DialogKind, Element, Role, Screen};

use super::is_prose;
use crate::lexicon::Sense;
use crate::reading::Reading;
use crate::wording::{self, Look, is_question};

const MOST_CHOICES: usize = 5;
/// A title, a message and a footnote.
const MOST_TEXTS: usize = 3;
const LONGEST_CHOICE: usize = 7;

/// The dialog that a control answers: a question or a command, then a few choices of which one is a way out.
pub(super) fn answered_by(control: &Element, screen: &Screen) -> Option<Dialog> {
    // The page beneath may still be listed, between the dialog's lines.
    let mut drawn: Vec<_> = screen.elements().iter().enumerate().filter(|(_, it)| it.is_visible()).collect();
    drawn.sort_by_key(|(_, element)| element.drawing_order());
    let at = drawn.iter().position(|(_, element)| *element == control)?;
    let before = drawn[..at].iter().rev().take(MOST_CHOICES).take_while(|(_, it)| is_choice(it)).count();
    let onwards = drawn[at..].iter().take(MOST_CHOICES + 1).take_while(|(_, it)| is_choice(it)).count();
    let choices = &drawn[at - before..at + onwards];
    if onwards == 0 || choices.len() > MOST_CHOICES || !choices.iter().any(|(_, it)| is_way_out(it)) {
        return None;
    }
    let above = drawn[..at - before].iter().rev().map(|(_, element)| *element);
    let mut texts: Vec<_> =
        above.take(MOST_TEXTS).take_while(|it| is_prose(it)).map(|it| &*it.label).collect();
    texts.reverse();
    let proposes = |text: &&str| is_question(text) || !wording::of_label(text, Look::Row).is_empty();
    let title = texts.iter().position(proposes)?;
    let buttons = choices.iter().map(|(index, _)| *index).collect();
    Some(Dialog { kind: DialogKind::Custom, text: texts[title..].join("\n"), buttons })
}

fn is_choice(element: &Element) -> bool {
    matches!(element.role, Role::Button | Role::Other)
        && !element.navigates
        && !is_question(&element.label)
        && (1..=LONGEST_CHOICE).contains(&Reading::new(&element.label).length())
}

fn is_way_out(choice: &Element) -> bool {
    let label = Reading::new(&choice.label);
    label.starts_with(Sense::Decline) || label.starts_with(Sense::Spare) || label.starts_with(Sense::Not)
}
