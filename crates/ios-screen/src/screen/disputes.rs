//! What is left out of a screen without being proved absent.

use super::Screen;
use crate::text::{fold, whole_words};
use crate::{Element, Rect, Role, Target};

impl Screen {
    /// Whether what shows may change while the tree, without its flags, stays the same.
    pub fn may_fade(&self) -> bool {
        let is_faded = |element: &Element| {
            self.is_disputed(element)
                && !element.label.is_empty()
                && self.scene.node(element.node).visible == Some(false)
        };
        self.elements().iter().any(is_faded) || self.scene.has_controls_that_may_fade()
    }

    /// The texts and named buttons that are wholly in view, and so should have something drawn in their frames.
    pub fn lettered(&self) -> impl Iterator<Item = &Element> {
        self.visible().filter(|element| {
            matches!(element.role, Role::Text | Role::Button)
                && element.is_in_tree()
                && element.label.contains(char::is_alphanumeric)
                && self.scene.clear(element.node) == element.rect
        })
    }

    /// Takes as not drawn each node that is flagged hidden in plain view, if a picture is blank in its frame.
    pub fn settle_disputes(&mut self, is_blank: impl Fn(Rect) -> bool) {
        for index in 0..self.scene.places.len() {
            if self.scene.places[index].disputed && is_blank(self.scene.clear(index)) {
                self.scene.places[index].disputed &= self.scene.node(index).visible != Some(false);
            }
        }
    }

    /// Whether the device's flag and the frames disagree about something that the target describes.
    pub(crate) fn disputes(&self, target: &Target) -> bool {
        let mut disputed = (0..self.scene.places.len()).filter(|&index| self.scene.places[index].disputed);
        match target {
            _ if self.prompted => false,
            Target::Text { text, .. } => {
                let wanted = fold(text);
                let says = |said: &String| whole_words(&fold(said), &wanted).next().is_some();
                disputed.map(|index| self.scene.node(index)).any(|node| {
                    node.id == *text || [&node.label, &node.value, &node.placeholder].into_iter().any(says)
                })
            }
            Target::Ref(reference) => self.get(*reference).is_some_and(|element| self.is_disputed(element)),
            Target::Selector(selector) => {
                disputed.next().is_some() && selector.select(self).iter().any(|found| self.is_disputed(found))
            }
            Target::Point(_) | Target::Fraction(_) => false,
        }
    }

    pub(crate) fn is_disputed(&self, element: &Element) -> bool {
        let mut nodes = element.inner_nodes.iter().chain([&element.node]);
        !element.is_visible() && nodes.any(|&node| self.scene.places[node].disputed)
    }
}
