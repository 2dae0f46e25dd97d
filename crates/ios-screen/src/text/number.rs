//! Numbers in labels and values.

/// The first number in a text. A comma counts as a decimal mark.
pub fn number_in(text: &str) -> Option<f64> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let digits = text[start..].split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
    let number: f64 = digits.trim_end_matches(['.', ',']).replace(',', ".").parse().ok()?;
    Some(if text[..start].ends_with(['-', '−']) { -number } else { number })
}

/// The first amount in a control's reading: `$1,200` is 1200, and a playing time such as `1:30` is in seconds.
pub fn quantity_in(text: &str) -> Option<f64> {
    let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let digits = rest.split(|c: char| !c.is_ascii_digit() && !".,:".contains(c)).next()?;
    let digits = digits.trim_end_matches(['.', ',', ':']);
    let mut groups = digits.split('.').next()?.split(',').skip(1);
    let is_grouped = !digits.starts_with('0') && groups.all(|group| group.len() == 3);
    let digits = digits.replace(',', if is_grouped { "" } else { "." });
    let amount = digits.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
    Some(if before.ends_with(['-', '−']) { -amount } else { amount })
}

/// A share from 0 to 1: `40%`, `40` and `0.4` all mean the same.
pub fn fraction_in(text: &str) -> Option<f64> {
    let number = number_in(text)?;
    let fraction = if text.contains('%') || number > 1.0 { number / 100.0 } else { number };
    (0.0..=1.0).contains(&fraction).then_some(fraction)
}
