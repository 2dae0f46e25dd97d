//! A page's navigation bar and toolbar.

use super::page::Context;
use super::{Font, Ink, Mark, Node, Part, Target, controls, text_width};
use crate::geometry::Rect;
use crate::ui::{Kind, Place, Row, Style};

const TOOLBAR_HEIGHT: f64 = 58.0;

impl Context<'_> {
    pub fn navigation_bar(&self, bar: Rect) -> Node {
        let title = self.app.title(self.visit);
        let heading = Node::text(bar.inset(84.0, 0.0), &title, Font::BODY.bold().centred()).traits("Header");
        let mut indent = 16.0;
        let actions = self.bar_rows(Place::NavigationBar).into_iter().map(|row| {
            let width = self.pill_width(row);
            indent += width + 8.0;
            self.pill(row, bar.trailing(indent - width - 8.0, width, 44.0))
        });
        let bar = match self.style() {
            Style::Native | Style::Web => Node::new("NavigationBar", bar).id(Some(&title)),
            _ => Node::other(bar),
        };
        let back = self.back_button(bar.rect.leading(16.0, 44.0, 44.0));
        bar.with(back).child(heading).with(actions)
    }

    fn back_button(&self, rect: Rect) -> Option<Node> {
        let beneath = self.process.stack.iter().rfind(|other| other.serial < self.visit.serial)?;
        let (label, id, mark) = match (self.visit.is_sheet, self.style()) {
            (true, _) => ("Close".into(), None, Mark::Cross),
            (false, Style::Native) => (self.app.title(beneath), Some("BackButton"), Mark::Back),
            (false, _) => ("Go back".into(), None, Mark::Back),
        };
        let button = Node::button(rect, &label, Target::Back).id(id).fill(Ink::CELL, 22);
        Some(button.child(Node::mark(rect.centred(16.0, 16.0), mark, Ink::LABEL)))
    }

    pub fn toolbar(&self, frame: Rect, keyboard: f64) -> Option<Node> {
        let items = self.bar_rows(Place::Toolbar);
        let top = frame.bottom() - TOOLBAR_HEIGHT - keyboard.max(28.0);
        let bar = Rect { y: top, height: TOOLBAR_HEIGHT, ..frame };
        let has_field = items.iter().any(|row| row.kind == Kind::Field);
        let is_fixed = |row: &Row| has_field && row.kind != Kind::Field;
        let fixed: Vec<_> =
            items.iter().filter(|row| is_fixed(row)).map(|row| self.pill_width(row) + 8.0).collect();
        let flexible =
            (bar.width - 32.0 - fixed.iter().sum::<f64>()) / (items.len() - fixed.len()) as f64 - 8.0;
        let mut indent = 20.0;
        let views = items.iter().map(|row| {
            let width = if is_fixed(row) { self.pill_width(row) } else { flexible };
            let rect = bar.leading(indent, width, 44.0);
            indent += width + 8.0;
            match row.kind {
                Kind::Field => Node::other(rect).fill(Ink::CELL, 22).child(controls::field(
                    self,
                    row,
                    rect.inset(14.0, 3.0),
                )),
                _ => self.pill(row, rect),
            }
        });
        let area = Rect { height: frame.bottom() - top, ..bar };
        (!items.is_empty())
            .then(|| Node::new("Toolbar", area).id(Some("Toolbar")).takes(Target::Wall).with(views))
    }

    fn pill_width(&self, row: &Row) -> f64 {
        (text_width(&self.values.expand(&row.label), 17) + 24.0).max(44.0).ceil()
    }

    pub fn pill(&self, row: &Row, rect: Rect) -> Node {
        let label = self.values.expand(&row.label);
        let button = Node::button(rect, &label, Target::Row(row.uid, Part::Body)).id(row.id.as_deref());
        let words = Node::words(rect.inset(6.0, 0.0), &label, Font::BODY.ink(self.tint(row)).centred());
        Node {
            disabled: !row.is_enabled(self.values),
            ..button.identity(self.identity(row)).fill(Ink::CELL, 22).child(words)
        }
    }
}
