//! What stands on a screen in place of a secret.

/// Stands for a damaged or partial copy of a secret.
pub const PART_OF_A_SECRET: &str = "[part of a secret]";
const SECRET: &str = "[secret ";

/// What is shown in place of the secret with this name.
pub fn secret_marker(name: &str) -> String {
    format!("{SECRET}{name}]")
}

/// Whether a secret has been taken out of this text.
pub fn is_masked(text: &str) -> bool {
    text.contains(SECRET) || text.contains(PART_OF_A_SECRET)
}

/// The text before the first mask and the text after the last, if there is a mask.
pub fn split_at_masks(text: &str) -> Option<(&str, &str)> {
    let markers = [SECRET, PART_OF_A_SECRET];
    let first = markers.iter().filter_map(|marker| text.find(marker)).min()?;
    let last = markers.iter().filter_map(|marker| text.rfind(marker)).max()?;
    Some((&text[..first], text[last..].split_once(']').map_or("", |(_, after)| after)))
}
