//! Finds text that was escaped for a URL, JSON, XML or a debug message.
//!
//! Encoders differ in which characters they escape, so each character may be in any form.

use std::ops::Range;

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
const STARTS: [char; 4] = ['%', '\\', '&', '+'];

/// Where `needle` stands in a text that has escapes.
pub(super) fn find(text: &str, needle: &str) -> Vec<Range<usize>> {
    if !text.contains(STARTS) {
        return Vec::new();
    }
    let at = |start: usize| Some(start..text.len() - needle.chars().try_fold(&text[start..], after)?.len());
    text.char_indices().filter_map(|(start, _)| at(start)).collect()
}

/// The rest of `text`, if it starts with `c` in some form.
fn after(text: &str, c: char) -> Option<&str> {
    let escaped = text.starts_with(STARTS).then(|| {
        let named =
            NAMED.iter().filter(|(_, plain)| *plain == c).find_map(|(name, _)| text.strip_prefix(name));
        named.or_else(|| after_numeric(text, c))
    });
    escaped.flatten().or_else(|| text.strip_prefix(c))
}

fn after_numeric(text: &str, c: char) -> Option<&str> {
    let percent = || {
        c.encode_utf8(&mut [0; 4]).bytes().try_fold(text, |rest, byte| after_hex(rest, "%", 2, byte.into()))
    };
    let json = || {
        let mut units = [0; 2];
        c.encode_utf16(&mut units).iter().try_fold(text, |rest, &unit| after_hex(rest, "\\u", 4, unit.into()))
    };
    let delimited = |(open, close, radix): (&str, char, u32)| {
        let body = text.strip_prefix(open)?;
        let (digits, rest) = body.split_at(body.find(|c: char| !c.is_ascii_hexdigit())?);
        rest.strip_prefix(close).filter(|_| u32::from_str_radix(digits, radix) == Ok(c.into()))
    };
    let forms = [("&#x", ';', 16), ("&#", ';', 10), ("\\u{", '}', 16)];
    percent().or_else(json).or_else(|| forms.into_iter().find_map(delimited))
}

fn after_hex<'a>(text: &'a str, open: &str, width: usize, code: u32) -> Option<&'a str> {
    let (digits, rest) = text.strip_prefix(open)?.split_at_checked(width)?;
    (u32::from_str_radix(digits, 16) == Ok(code)).then_some(rest)
}
