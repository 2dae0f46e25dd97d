//! Numbers in labels and values.

/// The first number in a text. A comma counts as a decimal mark.
pub fn number_in(text: &str) -> Option<f64> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let digits = text[start..].split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
    let number: f64 = digits.trim_end_matches(['.', ',']).replace(',', ".").parse().ok()?;
    Some(if text[..start].ends_with(['-', '−']) { -number } else { number })
}

/// A share from 0 to 1: `40%`, `40` and `0.4` all mean the same.
pub fn fraction_in(text: &str) -> Option<f64> {
    let number = number_in(text)?;
    let fraction = if text.contains('%') || number > 1.0 { number / 100.0 } else { number };
    (0.0..=1.0).contains(&fraction).then_some(fraction)
}
