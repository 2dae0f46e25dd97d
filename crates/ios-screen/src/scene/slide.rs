//! Whether a page or a sheet is on its way in or out.

use super::{Scene, Status};
use crate::DialogKind;
use crate::tree::Kind;

/// No drawer or covered page rests with the page displaced by less than this share of the screen's width.
const NEARLY_HOME: f64 = 0.2;

impl Scene {
    pub(crate) fn is_sliding(&self) -> bool {
        match self.dialog {
            Some((sheet, DialogKind::Sheet)) => self.overhangs(sheet),
            _ => self.has_displaced_page(),
        }
    }

    /// A page that is far out counts only if nothing else shows. Beside an open drawer something does.
    fn has_displaced_page(&self) -> bool {
        let (mut displaced, mut others, mut skip_to) = (false, false, 0);
        for (index, (node, place)) in self.tree.nodes.iter().zip(&self.places).enumerate() {
            // A page that has only just begun to slide is still astray.
            let in_front = matches!(place.status, Status::Live | Status::Astray);
            if index < skip_to || !in_front || place.input {
                continue;
            }
            let across = node.rect.x - self.bounds.x;
            if self.is_page(index) && (across.abs() >= 1.0 || self.is_rising(index)) {
                skip_to = node.end;
                let speaks = self.tree.nodes[index..node.end].iter().any(|inner| inner.speaks());
                let arriving = (1.0..self.bounds.width * NEARLY_HOME).contains(&across);
                if speaks && (arriving || across == 0.0 && self.is_sheet(index)) {
                    return true;
                }
                displaced |= speaks;
            } else {
                others |= place.leaf && place.bar.is_none() && self.is_seen(index);
            }
        }
        displaced && !others
    }

    fn is_page(&self, index: usize) -> bool {
        let node = self.node(index);
        self.places[index].scroller.is_none()
            && node.end > index + 1
            && (node.rect.width - self.bounds.width).abs() <= 1.0
            && node.rect.height >= self.bounds.height * 0.6
    }

    /// A sheet keeps its height as it rises, so it hangs below the screen until it has arrived.
    fn is_rising(&self, page: usize) -> bool {
        let has_bar = || self.tree.subtree(page).any(|inner| self.node(inner).kind == Kind::NavigationBar);
        self.node(page).rect.y > self.bounds.y && self.overhangs(page) && (self.is_sheet(page) || has_bar())
    }

    fn overhangs(&self, index: usize) -> bool {
        self.node(index).rect.bottom() > self.bounds.bottom() + 1.0
    }

    /// Whether a page is a little shorter than the screen, in a backdrop that is drawn over another view.
    fn is_sheet(&self, page: usize) -> bool {
        let node = self.node(page);
        let is_backdrop = |view: usize| {
            self.node(view).rect == self.bounds
                && self.node(view).parent.is_some_and(|parent| view > parent + 1)
        };
        (self.bounds.height * 0.85..self.bounds.height).contains(&node.rect.height)
            && node.parent.is_some_and(is_backdrop)
    }
}
