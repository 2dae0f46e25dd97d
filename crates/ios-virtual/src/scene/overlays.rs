//! What SpringBoard draws over an app, and which app's tree WebDriverAgent then gives.

use std::sync::Arc;

use super::{Font, Ink, Node, SPRINGBOARD_PID, Scene, Target};
use crate::apps::SPRINGBOARD;
use crate::device::Device;
use crate::geometry::Rect;

pub(crate) const DOCK_SERVICE: &str = "com.apple.DocumentManager.DockFolderViewService";
/// It covers the point by which WebDriverAgent chooses between active apps.
const BANNER: Rect = Rect::new(8.0, 58.0, 386.0, 67.0);

/// SpringBoard's windows for Notification Center and a banner.
pub(super) fn windows(device: &Device) -> Vec<Node> {
    let screen = device.screen();
    let shade = device.is_shade_open.then(|| {
        let sheet = Node::other(screen).fill(Ink::GREY, 0).control(Target::Wall, "Notification Center");
        let note = notification(Rect { y: 300.0, ..BANNER }, "Calendar, Dentist at three");
        Node::new("Window", screen).id(Some("SBCoverSheetWindow")).with([sheet, note])
    });
    let banner =
        device.banner.as_ref().map(|text| Node::new("Window", screen).child(notification(BANNER, text)));
    shade.into_iter().chain(banner).collect()
}

fn notification(rect: Rect, text: &str) -> Node {
    let words = Node::words(rect.inset(16.0, 22.0), text, Font::BODY);
    let view = Node::other(rect).id(Some("NotificationShortLookView")).label(text);
    view.fill(Ink::WHITE, 20).control(Target::Wall, text).child(words)
}

impl Scene {
    /// The tree of the app that WebDriverAgent takes for the active one. `named` is `defaultActiveApplication`.
    pub fn as_read(device: &mut Device, named: &str) -> Arc<Self> {
        let scene = device.scene();
        let is_front = scene.bundle == named;
        match device.lingering() {
            Some(left) if !is_front => left,
            _ if scene.bundle != SPRINGBOARD
                && (named == SPRINGBOARD || device.banner.is_some() && !is_front) =>
            {
                let card = Node::other(device.screen())
                    .id(Some(&format!("card:{0}:sceneID:{0}-default", scene.bundle)));
                let switcher =
                    device.banner.as_ref().map(|_| Node::new("Window", device.screen()).child(card));
                scene.with_root(SPRINGBOARD, switcher.into_iter().chain(windows(device)).collect())
            }
            _ if scene.bundle == SPRINGBOARD && device.shows_dock_service() && !is_front => {
                scene.with_root(DOCK_SERVICE, Vec::new())
            }
            _ if device.locked && device.faults.lock_is_unseen => {
                let bare = || Node::new("ScrollView", device.screen());
                scene
                    .with_root(SPRINGBOARD, vec![Node::new("Window", device.screen()).with([bare(), bare()])])
            }
            _ => scene,
        }
    }

    /// Another process's tree. It cannot be drawn or touched.
    fn with_root(&self, bundle: &str, windows: Vec<Node>) -> Arc<Self> {
        let mut root = Node::new("Application", self.root.rect).label(" ").with(windows);
        root.each_mut(&|node| {
            node.visible = true;
            node.children.retain(|child| !child.unreported);
        });
        let (extent, bundle) = (root.extent(), bundle.to_owned());
        Arc::new(Self {
            extent,
            root,
            bundle,
            pid: SPRINGBOARD_PID,
            layers: Vec::new(),
            zones: Vec::new(),
            ..*self
        })
    }
}
