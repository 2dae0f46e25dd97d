//! What scrolls or floats apart from a page's list: carousels, menus and the app's own bars.

use super::node::Cover;
use super::page::Context;
use super::{Font, Ink, Node, Part, Target};
use crate::geometry::Rect;
use crate::ui::{Kind, Place, Row};

pub(super) const CAROUSEL_HEIGHT: f64 = 170.0;
const CARD: f64 = 150.0;
const CHOICE: f64 = 43.0;
const PANEL: Rect = Rect::new(76.0, 130.0, 250.0, 334.0);

/// How far a carousel or a menu can scroll.
pub(crate) fn furthest(row: &Row, screen: Rect) -> f64 {
    match &row.kind {
        Kind::Carousel(cards) => CARD * cards.len() as f64 + 20.0 - screen.width,
        Kind::Menu(choices) => CHOICE * choices.len() as f64 - PANEL.height,
        _ => 0.0,
    }
    .max(0.0)
}

fn item(row: &Row, index: usize, label: &str, rect: Rect) -> Node {
    let button = Node::button(rect, label, Target::Row(row.uid, Part::Item(index)));
    button.fill(Ink::CELL, 12).child(Node::words(rect, label, Font::BODY.centred()))
}

impl Context<'_> {
    /// With an identifier it is a scroll view with every card, and otherwise a collection of those in view.
    pub fn carousel(&self, row: &Row, slot: Rect, cards: &[String]) -> Node {
        let width = self.device.screen().width;
        let frame = slot.centred(width, slot.height - 16.0);
        let origin = 16.0 - self.values.number(&row.drag_key());
        let cards = cards.iter().enumerate().map(|(index, card)| {
            item(row, index, card, frame.leading(origin + CARD * index as f64, CARD - 12.0, frame.height))
        });
        let is_kept = |card: &Node| row.id.is_some() || !card.rect.intersection(frame).is_empty();
        let kind = if row.id.is_some() { "ScrollView" } else { "CollectionView" };
        let view = Node::new(kind, frame).id(row.id.as_deref()).clipped(frame);
        Node::other(frame).child(view.takes(Target::Row(row.uid, Part::Body)).with(cards.filter(is_kept)))
    }

    /// What lies over the page's list.
    pub fn floating(&self, frame: Rect) -> Vec<Node> {
        let (mut menus, mut buttons) = (Vec::new(), Vec::new());
        for row in self.bar_rows(Place::Floating) {
            match &row.kind {
                Kind::Menu(choices) => menus.push(self.menu(row, frame, choices)),
                _ => buttons.push(row),
            }
        }
        let rect = Rect { y: frame.bottom() - 110.0, height: 80.0, ..frame }.centred(280.0, 80.0);
        let pills = buttons.iter().enumerate();
        let pills =
            pills.map(|(index, row)| self.pill(row, rect.column(index, buttons.len()).inset(8.0, 14.0)));
        let bar = Node::other(rect).covering(Cover::Opaque).fill(Ink::RAISED, 32).with(pills);
        (!buttons.is_empty()).then_some(bar).into_iter().chain(menus).collect()
    }

    fn menu(&self, row: &Row, frame: Rect, choices: &[String]) -> Node {
        let panel = PANEL.offset(frame.x, frame.y);
        let origin = panel.y - self.values.number(&row.drag_key());
        let cells = choices.iter().enumerate().map(|(index, choice)| {
            let rect = Rect { y: origin + CHOICE * index as f64, height: CHOICE, ..panel };
            Node::new("Cell", rect).child(item(row, index, choice, rect))
        });
        let list = Node::new("CollectionView", Rect { height: CHOICE * choices.len() as f64, ..panel });
        let panel = Node::other(panel).covering(Cover::Opaque).fill(Ink::RAISED, 12).clipped(panel);
        let outside = Node::other(frame).covering(Cover::Dimming).takes(Target::Row(row.uid, Part::Clear));
        outside.child(panel.child(list.with(cells)))
    }
}
