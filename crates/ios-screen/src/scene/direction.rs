//! Whether a page is laid out from right to left.

use super::Scene;

impl Scene {
    /// Its back button says so. Without one, the script of most of its words does.
    pub(super) fn is_mirrored(&self) -> bool {
        let nodes = self.live().filter(|&index| self.places[index].leaf).map(|index| self.node(index));
        if let Some(back) = self.live().rfind(|&index| self.node(index).id == "BackButton") {
            let bar = self.node(back).parent.map_or(self.bounds, |bar| self.node(bar).rect);
            return self.node(back).rect.x > bar.centre().x;
        }
        let votes = nodes.filter_map(|node| is_right_to_left(&node.label));
        votes.map(|is_so| if is_so { 1 } else { -1 }).sum::<i32>() > 0
    }
}

/// By its first letter, if it has one.
pub(crate) fn is_right_to_left(text: &str) -> Option<bool> {
    let first = text.chars().find(|c| c.is_alphabetic())?;
    Some(matches!(first, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'))
}
