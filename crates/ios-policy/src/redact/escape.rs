//! Reads text that was escaped for a URL, JSON, XML or a debug message.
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
/// What each kind of escape starts with.
const STARTS: [char; 4] = ['%', '\\', '&', '+'];

/// A text with some kinds of escape undone.
#[derive(Default)]
pub(super) struct Reading {
    pub text: String,
    /// Where each byte came from, and then the end.
    origins: Vec<usize>,
}

impl Reading {
    fn new(written: &str, kinds: &[char]) -> Self {
        let (mut reading, mut rest) = (Self::default(), written);
        while let Some(first) = rest.chars().next() {
            let escaped = if kinds.contains(&first) { unescape(rest) } else { None };
            let (c, after) = escaped.unwrap_or((first, &rest[first.len_utf8()..]));
            reading.text.push(c);
            reading.origins.resize(reading.text.len(), written.len() - rest.len());
            rest = after;
        }
        reading.origins.push(written.len());
        reading
    }

    /// Where a stretch of this text was written.
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        self.origins[range.start]..self.origins[range.end]
    }
}

/// One reading for each choice among the kinds of escape in a text, since what looks like one may be a secret's own characters.
pub(super) fn readings(text: &str) -> impl Iterator<Item = Reading> {
    let is_used = |kind: &char| text.match_indices(*kind).any(|(at, _)| unescape(&text[at..]).is_some());
    let used: Vec<_> = STARTS.into_iter().filter(is_used).collect();
    (1..1 << used.len()).map(move |choice: u8| {
        let chosen = (0..used.len()).filter(|bit| choice >> bit & 1 == 1).map(|bit| used[bit]);
        Reading::new(text, &chosen.collect::<Vec<_>>())
    })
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
