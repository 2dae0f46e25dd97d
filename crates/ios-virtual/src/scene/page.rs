//! An app's windows: its pages, its dialog and the keyboard.

use super::node::Cover;
use super::{Ink, ListState, Look, Node, dialog, flutter, keyboard, list, web};
use crate::device::{Device, Installed, Process, Visit};
use crate::geometry::Rect;
use crate::ui::{Page, Row, Style, Values};

const BAR_HEIGHT: f64 = 54.0;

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
    let (mut pages, mut front_list, mut semantics) = (Vec::<Node>::new(), None, None);
    for (visit, shift) in placed_visits(device, app, process) {
        let context = Context { device, app, process, visit, values: &app.values };
        let (page, list, window) = context.page(shift);
        if app.pages[visit.page].is_overlay && app.original.style != Style::Web {
            pages.iter_mut().for_each(|page| page.each_mut(&|node| node.ignores_covers = true));
        }
        if app.visit().is_some_and(|front| front.serial == visit.serial) {
            front_list = Some(list);
            let sheet = page.children.first().filter(|_| visit.is_sheet);
            semantics = (app.original.style == Style::Flutter)
                .then(|| flutter::page(sheet.unwrap_or(&page), window, screen));
        }
        pages.push(page);
    }
    let mut content =
        Node { unreported: app.original.style == Style::Canvas, ..Node::other(screen).with(pages) };
    let mut dialog = process.dialog.as_ref().map(|shown| dialog::view(device, shown, screen));
    if let Some(page) = semantics {
        let reported = dialog.as_ref().map_or(page, |dialog| flutter::dialog(dialog, screen));
        content = flutter::view(content.with(dialog.take()), reported, screen);
    }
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
    let is_overlay = visits.last().is_some_and(|visit| app.pages[visit.page].is_overlay);
    let keeps_covered =
        transition.is_some() || is_overlay || matches!(app.original.style, Style::ReactNative | Style::Web);
    let mut full_pages = visits.iter().enumerate().rev().filter(|(_, visit)| !visit.is_sheet);
    let top_is_sheet = visits.last().is_some_and(|visit| visit.is_sheet);
    let lowest = full_pages.nth(usize::from(keeps_covered && !top_is_sheet)).map_or(0, |(index, _)| index);
    let parallax = if transition.is_some() && !top_is_sheet { -0.3 * (1.0 - away) } else { 0.0 };
    let top = visits.len().saturating_sub(1);
    let shift = |index| if index == top { away } else { parallax };
    visits.into_iter().enumerate().skip(lowest).map(|(index, visit)| (visit, shift(index))).collect()
}

impl Context<'_> {
    pub fn style(&self) -> Style {
        self.app.original.style
    }

    /// An identity for a row that lasts for this visit.
    pub fn identity(&self, row: &Row) -> u64 {
        self.visit.serial << 32 | row.uid
    }

    /// Also gives the part of the page that its list shows through.
    fn page(&self, shift: f64) -> (Node, ListState, Rect) {
        let screen = self.device.screen();
        let status_height = if self.device.landscape { 8.0 } else { 62.0 };
        let sheet = Rect { y: status_height, height: screen.height - status_height, ..screen };
        let frame = match self.visit.is_sheet {
            true => sheet.offset(0.0, (shift * sheet.height).round()),
            false => screen.offset((shift * screen.width).round(), 0.0),
        };
        let bar_top = frame.y + if self.visit.is_sheet { 14.0 } else { status_height };
        let bar = Rect { y: bar_top, height: BAR_HEIGHT, ..frame };
        let keyboard = keyboard::height_shown(self.device, self.process);
        let toolbar = self.toolbar(frame, keyboard);
        let bottom = toolbar.as_ref().map_or(frame.bottom(), |toolbar| toolbar.rect.y);
        let window = Rect { y: bar.bottom(), height: bottom - bar.bottom(), ..frame };
        let covered =
            if toolbar.is_none() && self.process.shows_keyboard() { keyboard::height(screen) } else { 0.0 };
        let Page { is_overlay, is_mirrored, .. } = self.app.pages[self.visit.page];
        let frame =
            if is_overlay { Rect { y: window.y, height: frame.bottom() - window.y, ..frame } } else { frame };
        let (list, state) = list::view(self, frame, window, covered);
        let list = if self.style() == Style::Web { web::view(list) } else { list };
        let background = match self.visit.is_sheet {
            true => Look::Fill(Ink::SHEET, 36, 0),
            false => Look::Fill(Ink::PAGE, 0, 0),
        };
        let mut page =
            Node::other(frame).identity(self.visit.serial).covering(Cover::Opaque).look(background);
        page = page
            .with((!is_overlay).then(|| self.navigation_bar(bar)))
            .child(list.wrapped(3))
            .with(toolbar)
            .with(self.floating(frame));
        if is_mirrored {
            page.each_mut(&|node| node.rect.x = frame.x + frame.right() - node.rect.right());
        }
        if self.style() == Style::ReactNative {
            repeat_labels(&mut page);
        }
        if self.visit.is_sheet {
            page = Node::other(screen)
                .covering(Cover::Dimming)
                .fill(Ink::rgb(0).faded(0.3 * (1.0 - shift)), 0)
                .child(page);
        }
        (page, state, window)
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
