//! A step's stated effect. It is written in the step's `label`, which Maestro only prints.

use ios_session::Stated;
use serde_json::json;

const MARK: &str = "effect:";

pub(crate) fn label(stated: Stated) -> String {
    format!("{MARK} {}", json!(stated).as_str().unwrap_or_default())
}

/// The effect that a label states, whatever else it says.
pub(super) fn stated_in(label: &str) -> Option<Stated> {
    label.to_lowercase().split(MARK).skip(1).find_map(|rest| {
        let word = rest.trim_start().split(|c: char| !c.is_alphabetic() && c != '_').next()?;
        serde_json::from_value(word.into()).ok()
    })
}
