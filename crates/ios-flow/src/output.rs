//! Tells an earlier output, which a new one may replace, from any other file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::file;
use crate::report::PAGE_POLICY;

/// A flow's header may be long.
const HEAD_BYTES: u64 = 1 << 20;

/// A kind of file that is written.
#[derive(Debug, Clone, Copy)]
pub enum Output {
    /// JUnit XML.
    Junit,
    /// Our HTML report.
    Page,
    /// A flow.
    Flow,
    /// A PNG or a JPEG.
    Picture,
    /// An MP4 or a QuickTime movie.
    Video,
}

impl Output {
    /// Fails if writing to `path` would destroy anything but an output of this kind.
    pub fn may_replace(self, path: &Path) -> io::Result<()> {
        let head = head(path)?;
        let text = String::from_utf8_lossy(&head);
        let text = text.trim_start_matches('\u{feff}');
        let has_line =
            |start: &str| text.lines().any(|line| line.trim_start_matches([' ', '"']).starts_with(start));
        let (is_one, name) = match self {
            Self::Junit => (text.starts_with('<') && text.contains("<testsuite"), "a JUnit report"),
            Self::Page => (text.contains(PAGE_POLICY) && text.contains("<main><h1>"), "a report of ours"),
            Self::Flow => (has_line("appId") && has_line("---"), "a flow"),
            Self::Picture => (head.starts_with(b"\x89PNG") || head.starts_with(b"\xff\xd8\xff"), "a picture"),
            Self::Video => (head.get(4..8) == Some(b"ftyp"), "a video"),
        };
        if is_one || head.is_empty() { Ok(()) } else { Err(in_the_way(name)) }
    }
}

/// The start of the file that a write to `path` would replace; empty if there is none.
pub(crate) fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    if path.is_file() && !file::is_stream(path) {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok(head)
}

pub(crate) fn in_the_way(expected: &str) -> io::Error {
    io::Error::new(io::ErrorKind::AlreadyExists, format!("it would replace a file that is not {expected}"))
}
