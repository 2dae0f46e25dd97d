//! Rows and pages whose place in the tree misleads about what shows.

use super::{Condition, Page, Row};

impl Row {
    /// Fades the row out while `key` holds `value`. It stays in the tree, flagged hidden, and takes no touch.
    pub fn faded_when(self, key: &str, value: &str) -> Self {
        Self { faded_if: Some(Condition::Is(key.into(), value.into())), ..self }
    }
}

impl Page {
    /// Lays the page below the bar of the one before, as search results are. That one keeps its `visible` flags.
    pub fn overlay(self) -> Self {
        Self { is_overlay: true, ..self }
    }

    /// Mirrors the page, as for Arabic or Hebrew.
    pub fn right_to_left(self) -> Self {
        Self { is_mirrored: true, ..self }
    }
}
