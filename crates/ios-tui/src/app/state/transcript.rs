//! What has been said and done, kept wrapped so that a frame costs only the rows that it shows.

use std::ops::Range;

use crate::app::text::{clean, offset_at, wrap};

/// Columns before a row's text, for its mark.
pub const GUTTER: u16 = 2;

/// What a line is, which decides its mark and style.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Title,
    /// Something that could be typed.
    Example,
    /// What the person typed.
    Input,
    Reasoning,
    Speech,
    /// A step that worked.
    Done,
    /// A step that moved nothing, or something else to look at twice.
    Doubt,
    Failed,
    /// Plain text.
    Output,
    /// An aside.
    Note,
    /// A report's first line.
    Verdict(Tone),
    /// Its other lines.
    Report(Tone),
    /// Its last.
    Cost(Tone),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Unsure,
    Bad,
}

#[derive(Debug)]
struct Line {
    kind: Kind,
    text: String,
    /// Whether it starts its passage, and so carries the mark.
    leads: bool,
}

/// One row as it is drawn.
pub struct Row<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub leads: bool,
    /// The part of `text` that is selected.
    pub selected: Range<usize>,
}

/// A line, and an offset in it.
type Spot = (usize, usize);

#[derive(Debug, Default)]
pub struct Transcript {
    lines: Vec<Line>,
    rows: Vec<(usize, Range<usize>)>,
    width: usize,
    /// The kind of the last line, while it may still grow.
    streaming: Option<Kind>,
    /// The first row in view, unless the view follows the end.
    top: Option<usize>,
    /// Where a drag began, and where it is.
    selection: Option<(Spot, Spot)>,
    /// How many lines have been handed to the terminal's own scrollback.
    printed: usize,
}

impl Transcript {
    /// Adds a passage.
    pub fn push(&mut self, kind: Kind, text: &str) {
        self.end_stream();
        for (index, line) in clean(text).lines().enumerate() {
            // What follows a failure's first line is advice, and no cause for alarm.
            self.add(if kind == Kind::Failed && index > 0 { Kind::Output } else { kind }, line, index == 0);
        }
    }

    /// Leaves one blank line.
    pub fn gap(&mut self) {
        self.end_stream();
        if !self.ends_blank() {
            self.add(Kind::Output, "", false);
        }
    }

    pub fn ends_blank(&self) -> bool {
        self.lines.last().is_some_and(|line| line.text.is_empty())
    }

    /// Adds a piece of a passage that is still being written.
    pub fn stream(&mut self, kind: Kind, piece: &str) {
        let piece = clean(piece);
        let mut piece = piece.as_str();
        if self.streaming != Some(kind) {
            piece = piece.trim_start();
            if piece.is_empty() {
                return;
            }
            self.gap();
            self.add(kind, "", true);
            self.streaming = Some(kind);
        }
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                self.add(kind, "", false);
            }
            self.extend_last(part);
        }
    }

    /// Ends the passage being written, with a blank line.
    pub fn end_stream(&mut self) {
        if self.streaming.take().is_some() {
            self.gap();
        }
    }

    /// Wraps to a new width, keeping the same line at the top.
    pub fn fit(&mut self, width: u16) {
        let width = usize::from(width.saturating_sub(GUTTER)).max(1);
        if width != self.width {
            let top_line = self.top.and_then(|top| self.rows.get(top)).map(|(line, _)| *line);
            self.width = width;
            self.rows.clear();
            (0..self.lines.len()).for_each(|line| self.wrap_from(line, 0));
            self.top = top_line.map(|line| self.first_row(line));
        }
    }

    /// The rows that a pane of this height shows.
    pub fn window(&self, height: usize) -> Range<usize> {
        let last_top = self.rows.len().saturating_sub(height);
        let top = self.top.map_or(last_top, |top| top.min(last_top));
        top..self.rows.len().min(top + height)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn rows(&self, range: Range<usize>) -> impl Iterator<Item = Row<'_>> {
        self.rows[range].iter().map(|(index, range)| {
            let Line { kind, text, leads } = &self.lines[*index];
            let within = |spot: Spot| spot.clamp((*index, range.start), (*index, range.end)).1 - range.start;
            let selected = self.selected().map_or(0..0, |(from, to)| within(from)..within(to));
            Row { kind: *kind, text: &text[range.clone()], leads: *leads && range.start == 0, selected }
        })
    }

    /// Moves the view. At the end, it follows new lines again.
    pub fn scroll(&mut self, rows: isize, height: usize) {
        let top = self.window(height).start.saturating_add_signed(rows);
        self.top = (top < self.rows.len().saturating_sub(height)).then_some(top);
    }

    pub fn follow(&mut self) {
        self.top = None;
    }

    /// Starts a selection at a row and a column of its text, or drags the end of one there.
    pub fn select(&mut self, row: usize, column: usize, starts: bool) {
        let Some((line, range)) = self.rows.get(row).or(self.rows.last()) else { return };
        let column = if row < self.rows.len() { column } else { usize::MAX };
        let spot = (*line, range.start + offset_at(&self.lines[*line].text[range.clone()], column));
        self.selection =
            if starts { Some((spot, spot)) } else { self.selection.map(|(from, _)| (from, spot)) };
    }

    pub fn deselect(&mut self) {
        self.selection = None;
    }

    /// The selected text, as it was before wrapping.
    pub fn selected_text(&self) -> Option<String> {
        let (from, to) = self.selected()?;
        let part = |index: usize| {
            let text = &self.lines[index].text;
            &text[if index == from.0 { from.1 } else { 0 }..if index == to.0 { to.1 } else { text.len() }]
        };
        Some((from.0..=to.0).map(part).collect::<Vec<_>>().join("\n"))
    }

    /// The rows that can no longer change, and have not been taken before.
    pub fn take_settled(&mut self) -> Range<usize> {
        let start = self.unsettled().start;
        self.printed = self.lines.len() - usize::from(self.streaming.is_some());
        start..self.unsettled().start
    }

    /// The rows that have not been taken.
    pub fn unsettled(&self) -> Range<usize> {
        self.first_row(self.printed)..self.rows.len()
    }

    fn selected(&self) -> Option<(Spot, Spot)> {
        self.selection.filter(|(from, to)| from != to).map(|(from, to)| (from.min(to), from.max(to)))
    }

    fn first_row(&self, line: usize) -> usize {
        self.rows.partition_point(|(index, _)| *index < line)
    }

    fn add(&mut self, kind: Kind, text: &str, leads: bool) {
        self.lines.push(Line { kind, text: text.to_owned(), leads });
        self.wrap_from(self.lines.len() - 1, 0);
    }

    /// Only the last row is wrapped again, so a long paragraph streams in linear time.
    fn extend_last(&mut self, text: &str) {
        if let Some((line, range)) = self.rows.pop() {
            self.lines[line].text.push_str(text);
            self.wrap_from(line, range.start);
        }
    }

    fn wrap_from(&mut self, line: usize, start: usize) {
        let rows = wrap(&self.lines[line].text[start..], self.width);
        self.rows.extend(rows.into_iter().map(|row| (line, start + row.start..start + row.end)));
    }
}
