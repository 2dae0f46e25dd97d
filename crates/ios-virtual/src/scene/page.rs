//! An app's windows: its pages with their bars, its dialog and the keyboard.

use super::node::Cover;
use super::{Font, Ink, ListState, Look, Mark, Node, Part, Target, controls, dialog, keyboard, list};
use crate::device::{Device, Installed, Process, Visit};
use crate::geometry::Rect;
use crate::ui::{Kind, Place, Row, Style, Values};

const BAR_HEIGHT: f64 = 54.0;
const TOOLBAR_HEIGHT: f64 = 58.0;

/// All that is needed to lay out one visit to a page.
pub(super) struct Context<'a> {
    pub device: &'a Device,
    pub app: &'a Installed,
    pub process: &'a Process,
    pub visit: &'a Visit,
    pub values: &'a Values,
}

pub(super) fn windows(device: &Device, app: &Installed, process: &Process) -> (Vec<Node>, Option<ListState>) {
    let screen = device.screen();
    let (mut pages, mut front_list) = (Vec::new(), None);
    for (visit, shift) in placed_visits(device, app, process) {
        let context = Context { device, app, process, visit, values: &app.values };
        let (page, list) = context.page(shift);
        if app.visit().is_some_and(|front| front.serial == visit.serial) {
            front_list = Some(list);
        }
        pages.push(page);
    }
    let content = Node { unreported: app.original.style == Style::Canvas, ..Node::other(screen).with(pages) };
    let dialog = process.dialog.iter().map(|shown| dialog::view(device, shown, screen));
    let main = Node::new("Window", screen)
        .child(Node::other(screen).child(content).wrapped(app.original.nesting.into()))
        .with(dialog);
    (std::iter::once(main).chain(keyboard::window(device, process)).collect(), front_list)
}

/// The visits that are in the view hierarchy, bottom first, each with how far it has slid out of place.
fn placed_visits<'a>(device: &Device, app: &Installed, process: &'a Process) -> Vec<(&'a Visit, f64)> {
    let transition = process.transition_at(device.clock.now);
    let mut visits: Vec<_> = process.stack.iter().collect();
    if let Some((left, forward)) = transition.and_then(|change| Some((change.left.as_ref()?, change.forward)))
    {
        visits.insert(if forward { 0 } else { visits.len() }, left);
    }
    let away = transition.map_or(0.0, |change| {
        let progress = change.motion.progress(device.clock.now);
        if change.forward { 1.0 - progress } else { progress }
    });
    let keeps_covered = transition.is_some() || app.original.style == Style::ReactNative;
    let mut full_pages = visits.iter().enumerate().rev().filter(|(_, visit)| !visit.is_sheet);
    let top_is_sheet = visits.last().is_some_and(|visit| visit.is_sheet);
    let lowest = full_pages.nth(usize::from(keeps_covered && !top_is_sheet)).map_or(0, |(index, _)| index);
    let parallax = if transition.is_some() && !top_is_sheet { -0.3 * (1.0 - away) } else { 0.0 };
    let top = visits.len().saturating_sub(1);
    let shift = |index| if index == top { away } else { parallax };
    visits.into_iter().enumerate().skip(lowest).map(|(index, visit)| (visit, shift(index))).collect()
}

impl Context<'_> {
    pub fn rows(&self, place: Place) -> impl Iterator<Item = &Row> {
        let rows = self.app.pages[self.visit.page].rows.iter();
        rows.filter(move |row| row.place == place && row.is_shown(self.values))
    }

    pub fn style(&self) -> Style {
        self.app.original.style
    }

    /// An identity for a row that lasts for this visit.
    pub fn identity(&self, row: &Row) -> u64 {
        self.visit.serial << 32 | row.uid
    }

    fn page(&self, shift: f64) -> (Node, ListState) {
        let screen = self.device.screen();
        let status_height = if self.device.landscape { 8.0 } else { 62.0 };
        let frame = match self.visit.is_sheet {
            true => Rect { y: status_height, height: screen.height - status_height, ..screen },
            false => screen,
        };
        let frame = match self.visit.is_sheet {
            true => frame.offset(0.0, (shift * frame.height).round()),
            false => frame.offset((shift * frame.width).round(), 0.0),
        };
        let bar_top = frame.y + if self.visit.is_sheet { 14.0 } else { status_height };
        let bar = Rect { y: bar_top, height: BAR_HEIGHT, ..frame };
        let keyboard = keyboard::height_shown(self.device, self.process);
        let toolbar = self.toolbar(frame, keyboard);
        let bottom = toolbar.as_ref().map_or(frame.bottom(), |toolbar| toolbar.rect.y);
        let window = Rect { y: bar.bottom(), height: bottom - bar.bottom(), ..frame };
        let covered =
            if toolbar.is_none() && self.process.shows_keyboard() { keyboard::height(screen) } else { 0.0 };
        let (list, state) = list::view(self, frame, window, covered);
        let background = match self.visit.is_sheet {
            true => Look::Fill(Ink::SHEET, 36, 0),
            false => Look::Fill(Ink::PAGE, 0, 0),
        };
        let mut page =
            Node::other(frame).identity(self.visit.serial).covering(Cover::Opaque).look(background);
        page = page.child(self.navigation_bar(bar)).child(list.wrapped(3)).with(toolbar);
        if self.style() == Style::ReactNative {
            repeat_labels(&mut page);
        }
        if self.visit.is_sheet {
            page = Node::other(screen)
                .covering(Cover::Dimming)
                .fill(Ink::rgb(0).faded(0.3 * (1.0 - shift)), 0)
                .child(page);
        }
        (page, state)
    }

    fn navigation_bar(&self, bar: Rect) -> Node {
        let title = self.app.title(self.visit);
        let heading = Node::text(bar.inset(84.0, 0.0), &title, Font::BODY.bold().centred()).traits("Header");
        let mut indent = 16.0;
        let actions = self.rows(Place::NavigationBar).map(|row| {
            let width = self.pill_width(row);
            indent += width + 8.0;
            self.pill(row, bar.trailing(indent - width - 8.0, width, 44.0))
        });
        let bar = match self.style() {
            Style::Native => Node::new("NavigationBar", bar).id(Some(&title)),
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

    fn toolbar(&self, frame: Rect, keyboard: f64) -> Option<Node> {
        let items: Vec<_> = self.rows(Place::Toolbar).collect();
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
        (super::text_width(&self.values.expand(&row.label), 17) + 24.0).max(44.0).ceil()
    }

    fn pill(&self, row: &Row, rect: Rect) -> Node {
        let label = self.values.expand(&row.label);
        let button = Node::button(rect, &label, Target::Row(row.uid, Part::Body)).id(row.id.as_deref());
        let words = Node::words(rect.inset(6.0, 0.0), &label, Font::BODY.ink(self.tint(row)).centred());
        Node {
            disabled: !row.is_enabled(self.values),
            ..button.identity(self.identity(row)).fill(Ink::CELL, 22).child(words)
        }
    }

    pub fn tint(&self, row: &Row) -> Ink {
        match (row.is_enabled(self.values), row.destructive) {
            (false, _) => Ink::FAINT,
            (true, true) => Ink::RED,
            (true, false) => Ink::BLUE,
        }
    }
}

/// Labels each nameless view with the joined labels of its children, as React Native does.
fn repeat_labels(node: &mut Node) {
    node.children.iter_mut().for_each(repeat_labels);
    if matches!(node.kind, "Other" | "ScrollView") && node.label.is_none() {
        let reported = node.children.iter().filter(|child| !child.unreported);
        let labels: Vec<_> =
            reported.filter_map(|child| child.label.as_deref()).filter(|label| !label.is_empty()).collect();
        node.label = (!labels.is_empty()).then(|| labels.join(" "));
    }
}
