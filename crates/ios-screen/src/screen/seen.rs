//! Lines of text that were read from a picture, where the tree lacks them.

use std::collections::HashSet;

use super::Screen;
use crate::scene::sort_into_lines;
use crate::text::{fold, present, words};
use crate::{Element, Reach, Rect, Role};

impl Screen {
    /// Adds lines read from a picture as [`Role::Seen`] elements. Do this before giving out refs.
    ///
    /// Lines are left out if the tree says them at that place, or they are on the keyboard or beside a dialog.
    pub fn with_seen(mut self, lines: impl IntoIterator<Item = (String, Rect)>) -> Screen {
        let mut lines: Vec<(String, Rect)> = lines
            .into_iter()
            .filter_map(|(text, rect)| Some((present(text.trim())?, rect)))
            .filter(|(text, rect)| self.takes_touch(*rect) && !self.says_at(text, *rect))
            .collect();
        sort_into_lines(&mut lines, self.scene.mirrored);
        let mut position = 0;
        for (index, (_, rect)) in lines.iter().enumerate() {
            let follows = |element: &Element| element.is_visible() && is_read_after(element.rect, *rect);
            position += self.elements()[position..].iter().take_while(|element| !follows(element)).count();
            self.insert(position, element(&lines, index));
            position += 1;
        }
        self.numbered()
    }

    /// Adds a notification that lies over the app, and is not in its tree.
    pub fn with_banner(self, text: String, rect: Rect) -> Screen {
        Screen { banner: Some(rect), ..self.with_seen([(text, rect)]) }
    }

    /// The elements that were read from a picture.
    pub(crate) fn pictured(&self) -> impl Iterator<Item = &Element> {
        self.beside_the_tree().filter(|element| Some(element.rect) != self.banner)
    }

    pub(crate) fn banner(&self) -> Option<&Element> {
        self.beside_the_tree().find(|element| Some(element.rect) == self.banner)
    }

    pub(super) fn beside_the_tree(&self) -> impl Iterator<Item = &Element> {
        self.elements().iter().filter(|element| element.role == Role::Seen)
    }

    fn takes_touch(&self, rect: Rect) -> bool {
        let front = self.scene.dialog.map_or(self.bounds(), |(dialog, _)| self.scene.node(dialog).rect);
        !(self.prompted || self.scene.sideways || rect.is_empty())
            && front.contains(rect.centre())
            && self.keyboard().is_none_or(|keyboard| !keyboard.rect.contains(rect.centre()))
    }

    /// A picture's line may run across several elements, and may gain or lose spaces and marks.
    fn says_at(&self, text: &str, rect: Rect) -> bool {
        let there = self.visible().filter(|element| element.rect.intersection(rect).is_some());
        let said: Vec<String> = there.flat_map(Element::texts).map(fold).collect();
        let (text, letters) = (fold(text), |text| words(text).collect::<String>());
        if words(&text).next().is_none() {
            return said.contains(&text);
        }
        let known: HashSet<&str> = said.iter().flat_map(|text| words(text)).collect();
        words(&text).all(|word| known.contains(word))
            || said.iter().any(|said| letters(said) == letters(&text))
    }

    fn insert(&mut self, position: usize, element: Element) {
        self.all.insert(position, element);
        self.listed += 1;
        let buttons = self.dialog.iter_mut().flat_map(|dialog| &mut dialog.buttons);
        buttons.filter(|button| **button >= position).for_each(|button| *button += 1);
    }
}

fn is_read_after(later: Rect, line: Rect) -> bool {
    later.y >= line.centre().y || later.vertical_gap(line) < 0.0 && later.x >= line.centre().x
}

/// It belongs to the tree's root, and its row is the line beside it.
fn element(lines: &[(String, Rect)], index: usize) -> Element {
    let (label, rect) = lines[index].clone();
    let adjacent = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| lines.get(other));
    let mut beside = adjacent.filter(|(_, other)| other.vertical_gap(rect) < 0.0);
    let row = beside.next().map(|(text, _)| text.clone()).unwrap_or_default();
    Element {
        role: Role::Seen,
        label,
        enabled: true,
        rect,
        reach: Reach::Touch(rect.centre()),
        anchor: row.clone(),
        row,
        seen: true,
        ..Element::default()
    }
}
