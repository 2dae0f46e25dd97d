//! The screen as a model reads it, with what has changed marked.

use std::collections::HashMap;

use ios_mcp::screen::Ref;

use crate::app::message::{Control, Sight};
use crate::app::text::clean;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Same,
    Added,
    Changed,
}

#[derive(Debug)]
pub struct Digest {
    pub header: String,
    pub lines: Vec<(Mark, String)>,
    /// How many elements have left the page.
    pub gone: usize,
    pub controls: Vec<Control>,
    /// The first line in view, once the person has scrolled.
    pub top: Option<usize>,
}

impl Digest {
    /// Marks are against the last different reading of the same page. A new page has none.
    pub fn after(earlier: Option<Self>, Sight { digest, controls }: Sight) -> Self {
        let digest = clean(&digest);
        let (header, body) = digest.split_once('\n').unwrap_or((&digest, ""));
        let lines = body.lines().map(|line| (Mark::Same, line.to_owned())).collect();
        let mut now = Self { header: header.to_owned(), lines, gone: 0, controls, top: None };
        match earlier.filter(|earlier| earlier.header == header) {
            Some(earlier) if earlier.texts().eq(now.texts()) => return earlier,
            Some(earlier) => now.mark(&earlier),
            None => {}
        }
        now
    }

    /// The first line that is marked.
    pub fn first_change(&self) -> Option<usize> {
        self.lines.iter().position(|(mark, _)| *mark != Mark::Same)
    }

    pub fn scroll(&mut self, lines: isize) {
        let top = self.top.unwrap_or_default().saturating_add_signed(lines);
        self.top = Some(top.min(self.lines.len().saturating_sub(1)));
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| line.as_str())
    }

    fn mark(&mut self, earlier: &Self) {
        let mut old: HashMap<_, _> =
            earlier.texts().map(|line| (reference(line).unwrap_or(line), line)).collect();
        for (mark, line) in &mut self.lines {
            *mark = match old.remove(reference(line).unwrap_or(line)) {
                Some(was) if was == line => Mark::Same,
                Some(_) => Mark::Changed,
                None => Mark::Added,
            };
        }
        self.gone = old.into_values().filter_map(reference).count();
    }
}

/// The ref that an element's line starts with.
pub fn reference(line: &str) -> Option<&str> {
    line.split(' ').next().filter(|word| word.parse::<Ref>().is_ok())
}
