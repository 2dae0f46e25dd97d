//! The screen at one instant. One tree of views yields the page source, the picture and the touch map,
//! so the three cannot disagree by accident.

mod bars;
mod cells;
mod controls;
mod dialog;
mod dragged;
mod fields;
mod flutter;
mod font;
mod keyboard;
mod layout;
mod list;
mod look;
mod node;
mod overlays;
mod page;
mod springboard;
mod web;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

pub(crate) use controls::slider_thumb;
pub(crate) use dragged::furthest;
pub(crate) use font::{Align, Font, text_width};
pub(crate) use keyboard::keyboard_top;
pub(crate) use layout::Layouts;
pub(crate) use look::{Ink, Look, Mark};
use node::{Cover, Extent};
pub(crate) use node::{Node, Part, Target};
pub(crate) use overlays::DOCK_SERVICE;

use crate::apps::SPRINGBOARD;
use crate::device::Device;
use crate::geometry::{PORTRAIT, Point, Rect};

pub(crate) const SPRINGBOARD_PID: u64 = 57;

pub(crate) struct Scene {
    pub root: Node,
    pub extent: Extent,
    pub bundle: String,
    pub pid: u64,
    pub list: Option<ListState>,
    /// Bottom to top.
    pub layers: Vec<Layer>,
    pub dark: bool,
    pub bold: bool,
    /// Top to bottom.
    zones: Vec<Zone>,
    still_hash: u64,
}

/// Where the front list is scrolled to.
#[derive(Clone, Copy)]
pub(crate) struct ListState {
    pub offset: f64,
    pub furthest: f64,
}

/// One thing to draw.
pub(crate) struct Layer {
    pub rect: Rect,
    pub clip: Rect,
    pub look: Look,
}

/// One thing to touch.
#[derive(Clone)]
pub(crate) struct Zone {
    pub rect: Rect,
    pub target: Target,
    pub label: Option<String>,
    reach: Rect,
}

impl Scene {
    pub fn of(device: &Device) -> Self {
        let (root, list) = compose(device);
        let mut root = root.child(springboard::status_bar(device));
        let mut flattener = Flattener::default();
        let in_springboard = device.app().is_none() || device.system_alerts.iter().any(|alert| alert.in_tree);
        let pid = device.process().filter(|_| !in_springboard).map_or(SPRINGBOARD_PID, |process| process.pid);
        flattener.visit(&mut root, device.screen(), hash(&pid));
        let Flattener { mut layers, zones, .. } = flattener;
        layers.reverse();
        let (dark, bold) = (device.is_dark(), device.setting("bold_text") == "1");
        let drawn = layers
            .iter()
            .map(|layer| (layer.rect.pixels(), layer.clip.intersection(layer.rect).pixels(), &layer.look));
        let still_hash = hash(&(drawn.collect::<Vec<_>>(), dark, bold));
        let bundle = if in_springboard { SPRINGBOARD } else { device.foreground() }.to_owned();
        let name = device.app().filter(|_| !in_springboard).map_or(" ", |app| &app.original.name);
        let root = root.label(name);
        Self { extent: root.extent(), root, bundle, pid, list, layers, dark, bold, zones, still_hash }
    }

    /// The tree as a snapshot with these limits has it. It cannot be drawn or touched.
    pub fn limited(&self, depth: usize, children: usize) -> Self {
        let mut root = self.root.clone();
        root.prune(depth, children);
        Self {
            extent: root.extent(),
            root,
            bundle: self.bundle.clone(),
            layers: Vec::new(),
            zones: Vec::new(),
            ..*self
        }
    }

    pub fn picture_hash(&self, now: Duration) -> u64 {
        let frames = self.layers.iter().filter_map(|layer| layer.look.frame(now));
        frames.fold(self.still_hash, |sum, frame| hash(&(sum, frame)))
    }

    pub fn has_spinner(&self) -> bool {
        self.layers.iter().any(|layer| matches!(layer.look, Look::Spinner))
    }

    /// What lies under a point, topmost first, as far as the first wall.
    pub fn zones_at(&self, point: Point) -> Vec<Zone> {
        let under = self.zones.iter().filter(|zone| zone.reach.contains(point));
        let mut reached = Vec::new();
        for zone in under {
            reached.push(zone.clone());
            if matches!(zone.target, Target::Wall | Target::OutsideSheet) {
                break;
            }
        }
        reached
    }

    pub fn place_of_answer(&self, button: usize) -> Option<Point> {
        self.zones.iter().find(|zone| zone.target == Target::Answer(button)).map(|zone| zone.rect.centre())
    }

    pub fn element(&self, identity: u64) -> Option<&Node> {
        self.root.walk().find(|node| node.identity == identity)
    }
}

fn compose(device: &Device) -> (Node, Option<ListState>) {
    let screen = device.screen();
    let (mut windows, list) = match (device.app(), device.process()) {
        (Some(app), Some(process)) => page::windows(device, app, process),
        _ => (vec![springboard::window(device)], None),
    };
    let fade = 1.0 - device.fade.progress(device.clock.now);
    windows.extend((fade > 0.0).then(|| Node::shape(screen, Ink::GREY.faded(0.01 + fade * 0.5), 0)));
    let over_app = |window| Node { unreported: device.app().is_some(), ..window };
    windows.extend(overlays::windows(device).into_iter().map(over_app));
    if let Some(alert) = device.system_alerts.last() {
        let over_app = alert.in_tree && device.app().is_some();
        windows.iter_mut().for_each(|window| window.unreported |= over_app);
        let window = |screen| Node::new("Window", screen).child(dialog::view(device, alert, screen));
        if alert.in_tree && device.landscape {
            // SpringBoard stays upright, so it reports its alert where it would be in portrait.
            let mut reported = window(PORTRAIT);
            reported.each_mut(&|node| (node.look, node.target) = (None, None));
            windows.extend([window(screen).unreported(), reported]);
        } else {
            windows.push(Node { unreported: !alert.in_tree, ..window(screen) });
        }
    }
    (Node::new("Application", screen).with(windows), list)
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Walks the views from the top down, taking out what is drawn and touched and leaving the reported tree.
#[derive(Default)]
struct Flattener {
    layers: Vec<Layer>,
    zones: Vec<Zone>,
    covers: Vec<(Rect, Cover, bool)>,
}

impl Flattener {
    fn visit(&mut self, node: &mut Node, clip: Rect, place: u64) {
        node.identity = if node.identity == 0 { place } else { hash(&node.identity) };
        let shown = node.rect.intersection(clip);
        let mut reported_covers =
            self.covers.iter().filter(|(.., reported)| *reported).map(|(rect, ..)| rect);
        node.visible = !shown.is_empty() && !reported_covers.clone().any(|cover| cover.encloses(shown));
        node.visible |= node.ignores_covers && !shown.is_empty();
        node.visible &= !node.is_flagged_hidden;
        let centre = node.rect.centre();
        node.hittable = shown.contains(centre) && !reported_covers.any(|cover| cover.contains(centre));
        let painted_over =
            self.covers.iter().any(|(rect, cover, _)| *cover == Cover::Opaque && rect.encloses(shown));

        let inner = node.clip.map_or(clip, |own| own.intersection(clip));
        let covers_before = self.covers.len();
        for (index, child) in node.children.iter_mut().enumerate().rev() {
            let place = (node.identity ^ index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
            self.visit(child, inner, place);
        }
        node.children.retain(|child| !child.unreported);
        if shown.is_empty() {
            return;
        }
        self.layers.extend(node.look.take().filter(|_| !painted_over).map(|look| Layer {
            rect: node.rect,
            clip,
            look,
        }));
        if let Some((target, label)) = node.target.clone().filter(|_| !node.disabled) {
            self.zones.push(Zone { rect: node.rect, target, label, reach: shown.intersection(inner) });
        }
        self.covers.extend(node.cover.map(|cover| (shown, cover, true)));
        // What accessibility does not know of hides nothing from it.
        self.covers[covers_before..].iter_mut().for_each(|(.., reported)| *reported &= !node.unreported);
    }
}
