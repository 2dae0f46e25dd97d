//! Text as a terminal measures it.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Drops whatever could command the terminal or reorder a line. Line feeds stay.
pub fn clean(text: &str) -> String {
    let steers = |c: char| {
        (c.is_control() && c != '\n') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace('\t', " ").replace(steers, "")
}

/// Where each row of `text` lies when it is broken at `width` columns, between words if it can be.
///
/// The rows cover the text, apart from line feeds. A space at a break stays on the earlier row.
pub fn wrap(text: &str, width: usize) -> Vec<Range<usize>> {
    let (mut rows, mut start, mut used) = (Vec::new(), 0, 0);
    // The start of the last word, and the columns used before it.
    let mut word = None;
    for (at, grapheme) in text.grapheme_indices(true) {
        if grapheme == "\n" {
            rows.push(start..at);
            (start, used, word) = (at + 1, 0, None);
            continue;
        }
        let columns = grapheme.width();
        while grapheme != " " && used + columns > width && at > start {
            let (end, before) = word.take().unwrap_or((at, used));
            rows.push(start..end);
            (start, used) = (end, used - before);
        }
        used += columns;
        if grapheme == " " {
            word = Some((at + 1, used));
        }
    }
    rows.push(start..text.len());
    rows
}

/// The offset of the character that covers `column`, or the end.
pub fn offset_at(text: &str, column: usize) -> usize {
    let mut used = 0;
    let covering = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += grapheme.width();
        used > column
    });
    covering.map_or(text.len(), |(at, _)| at)
}

/// `text` on one line of at most `width` columns.
pub fn shorten(text: &str, width: usize) -> String {
    let line = clean(text).replace('\n', " ");
    match width {
        _ if line.width() <= width => line,
        0 => String::new(),
        _ => format!("{}…", &line[..offset_at(&line, width - 1)]),
    }
}

/// `text` with a capital first letter.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_fit_and_lose_nothing() {
        let pieces =
            ["a", "word", " ", "  ", "設定", "👩‍👩‍👧", "שלום", "e\u{301}", "\n", "unbreakable_identifier"];
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let text: String =
                (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let width = random.usize(2..20);
            let rows: Vec<_> = wrap(&text, width).into_iter().map(|row| &text[row]).collect();
            assert!(rows.iter().all(|row| row.trim_end().width() <= width), "{rows:?} at {width}");
            assert_eq!(rows.concat(), text.replace('\n', ""));
            assert!(shorten(&text, width).width() <= width);
        }
    }

    #[test]
    fn rows_break_between_words() {
        assert_eq!(wrap("turn on bold text", 8), [0..8, 8..13, 13..17]);
    }
}
