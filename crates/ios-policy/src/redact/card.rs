//! Finds payment card numbers.

use std::ops::{Range, RangeInclusive};

use super::Mask;

pub(super) const MARKER: &str = "[card ending ";
const LENGTHS: RangeInclusive<usize> = 13..=19;
/// The zero of each script whose digits iOS can show.
const ZEROS: [u32; 18] = [
    0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20, 0x1040,
    0x17e0, 0x1810, 0xff10,
];

/// Digits with nothing between them.
struct Group {
    place: Range<usize>,
    digits: Vec<u32>,
}

pub(super) fn masks(text: &str) -> Vec<Mask> {
    if text.chars().filter_map(digit).nth(LENGTHS.start() - 1).is_none() {
        return Vec::new();
    }
    let groups = groups(text);
    let mut masks = Vec::new();
    for run in groups.chunk_by(|a, b| is_separator(&text[a.place.end..b.place.start])) {
        // A number spelled out for VoiceOver has any grouping, but then it stands alone.
        if let Some(mask) = card(run) {
            masks.push(mask);
            continue;
        }
        // Otherwise a date or a quantity may stand on either side. Every reading is hidden, as any may be the card.
        let candidates =
            (0..run.len()).flat_map(|start| (1..=5).filter_map(move |n| run.get(start..start + n)));
        masks.extend(candidates.filter(|groups| is_grouped_as_printed(groups)).filter_map(card));
    }
    masks
}

fn digit(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    ZEROS.iter().find_map(|zero| u32::from(c).checked_sub(*zero).filter(|value| *value < 10))
}

fn groups(text: &str) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (at, c) in text.char_indices() {
        let Some(value) = digit(c) else { continue };
        let end = at + c.len_utf8();
        match groups.last_mut() {
            Some(group) if group.place.end == at => {
                group.place.end = end;
                group.digits.push(value);
            }
            _ => groups.push(Group { place: at..end, digits: vec![value] }),
        }
    }
    groups
}

fn is_separator(gap: &str) -> bool {
    let separates = |c: char| {
        c.is_whitespace() || matches!(c, '-' | '.' | '·' | '•' | '－' | '\u{200b}'..='\u{2015}' | '\u{2212}')
    };
    // VoiceOver pauses at a comma.
    gap == ", " || gap.chars().count() <= 3 && gap.chars().all(separates)
}

fn is_grouped_as_printed(groups: &[Group]) -> bool {
    groups.iter().rev().skip(1).all(|group| group.digits.len() >= 4)
}

fn card(groups: &[Group]) -> Option<Mask> {
    let digits: Vec<u32> = groups.iter().flat_map(|g| &g.digits).copied().take(LENGTHS.end() + 1).collect();
    // No payment network starts below 21, as timestamps, years and many phone numbers do.
    if !LENGTHS.contains(&digits.len()) || digits[..2] < [2, 1][..] || !passes_luhn(&digits) {
        return None;
    }
    let ending: String = digits[digits.len() - 4..].iter().map(u32::to_string).collect();
    Some((groups.first()?.place.start..groups.last()?.place.end, format!("{MARKER}{ending}]")))
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.map(|n| n / 10 + n % 10).sum::<u32>().is_multiple_of(10)
}
