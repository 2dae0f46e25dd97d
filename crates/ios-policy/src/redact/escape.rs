//! Reads text that was escaped for a URL, JSON, XML or a debug message.
//!
//! Encoders differ in which characters they escape, so each character may be in any form.

const NAMED: [(&str, char); 13] = [
    ("&amp;", '&'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&quot;", '"'),
    ("&apos;", '\''),
    ("\\\"", '"'),
    ("\\'", '\''),
    ("\\\\", '\\'),
    ("\\/", '/'),
    ("\\n", '\n'),
    ("\\r", '\r'),
    ("\\t", '\t'),
    ("+", ' '),
];
pub(super) const STARTS: [char; 4] = ['%', '\\', '&', '+'];

/// The characters that a text may start with, each with the rest: what an escape stands for, and the first as it is.
pub(super) fn readings(text: &str) -> impl Iterator<Item = (char, &str)> {
    let escaped = text.starts_with(STARTS).then(|| unescape(text)).flatten();
    let mut chars = text.chars();
    let plain = chars.next().filter(|first| escaped.is_none_or(|(c, _)| c != *first));
    escaped.into_iter().chain(plain.map(|first| (first, chars.as_str())))
}

fn unescape(text: &str) -> Option<(char, &str)> {
    let named = NAMED.iter().find_map(|(name, c)| Some((*c, text.strip_prefix(name)?)));
    let percent = || {
        let mut bytes = Vec::new();
        hex_units(text, "%", 2).take(4).find_map(|(byte, rest)| {
            bytes.push(byte as u8);
            Some((str::from_utf8(&bytes).ok()?.chars().next()?, rest))
        })
    };
    let json = || {
        let units = || hex_units(text, "\\u", 4);
        let c = char::decode_utf16(units().map(|(unit, _)| unit)).next()?.ok()?;
        Some((c, units().nth(c.len_utf16() - 1)?.1))
    };
    let delimited = |(open, close, radix): (&str, char, u32)| {
        let body = text.strip_prefix(open)?;
        let (digits, rest) = body.split_at(body.find(|c: char| !c.is_ascii_hexdigit())?);
        Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, rest.strip_prefix(close)?))
    };
    let forms = [("&#x", ';', 16), ("&#", ';', 10), ("\\u{", '}', 16)];
    named.or_else(percent).or_else(json).or_else(|| forms.into_iter().find_map(delimited))
}

/// The numbers of a run such as `%C3%A9`, each with the text after it.
fn hex_units<'a>(mut text: &'a str, open: &str, width: usize) -> impl Iterator<Item = (u16, &'a str)> {
    std::iter::from_fn(move || {
        let (digits, rest) = text.strip_prefix(open)?.split_at_checked(width)?;
        text = rest;
        Some((u16::from_str_radix(digits, 16).ok()?, rest))
    })
}
