//! Finds email addresses.

use super::Mask;
use crate::text::is_unspaced;

pub(super) const MARKER: &str = "[email]";
/// What follows the scale in an image's name, as in `logo@2x.png`.
const IMAGES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

pub(super) fn masks(text: &str) -> impl Iterator<Item = Mask> {
    text.match_indices('@').filter_map(|(at, _)| {
        let start = text[..at].trim_end_matches(|c| is_letter(c) || "._%+-'".contains(c)).len();
        let tail = &text[at + 1..];
        let beyond = tail.trim_start_matches(|c| is_letter(c) || ".-".contains(c));
        let domain = tail[..tail.len() - beyond.len()].trim_end_matches(['.', '-']);
        let (_, ending) = domain.rsplit_once('.')?;
        let is_address = start < at && ending.starts_with(char::is_alphabetic) && !IMAGES.contains(&ending);
        is_address.then(|| (start..at + 1 + domain.len(), MARKER.to_owned()))
    })
}

/// In scripts without spaces the sentence runs right up to the address.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}
