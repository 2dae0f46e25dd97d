//! `${…}` inside a flow's strings.

use std::sync::LazyLock;

use regex::Regex;

/// As in Maestro, an expression runs to the last `}` before the next `$`, and a backslash escapes it.
static HOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\\?)\$\{([^$]*)\}").expect("a valid pattern"));

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Piece<'t> {
    Text(&'t str),
    Script(&'t str),
}

pub(crate) fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for hole in HOLE.captures_iter(template) {
        let (whole, [backslash, script]) = hole.extract();
        let range = hole.get_match().range();
        pieces.push(Piece::Text(&template[done..range.start]));
        pieces.push(if backslash.is_empty() {
            Piece::Script(script.trim())
        } else {
            Piece::Text(&whole[1..])
        });
        done = range.end;
    }
    pieces.push(Piece::Text(&template[done..]));
    pieces.retain(|piece| !matches!(piece, Piece::Text("") | Piece::Script("")));
    pieces
}

pub(crate) fn scripts(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| match piece {
        Piece::Script(script) => Some(script),
        Piece::Text(_) => None,
    })
}

pub(crate) fn has_holes(text: &str) -> bool {
    text.contains("${") && HOLE.is_match(text)
}

/// Whether a `${` that is not escaped is left as text, for want of a `}` before the next `$`.
pub(crate) fn has_broken_hole(text: &str) -> bool {
    let is_broken = |rest: &str| rest.match_indices("${").any(|(at, _)| !rest[..at].ends_with('\\'));
    text.contains("${") && HOLE.split(text).any(is_broken)
}

/// The template that stands for exactly this text.
pub(crate) fn escape(text: &str) -> String {
    HOLE.replace_all(text, r"\$0").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_may_hold_braces() {
        let found = pieces(r"a ${f({x: 1})} \${b} ${ c }");
        let text = Piece::Text;
        assert_eq!(
            found,
            [text("a "), Piece::Script("f({x: 1})"), text(" "), text("${b}"), text(" "), Piece::Script("c")]
        );
    }

    #[test]
    fn escaped_text_runs_nothing_and_reads_back_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String =
                (0..random.usize(..10)).filter_map(|_| random.choice(["$", "${", "}", "\\", "é"])).collect();
            let template = escape(&text);
            let read = pieces(&template).into_iter().map(|piece| match piece {
                Piece::Text(text) => text,
                Piece::Script(script) => panic!("{text:?} ran {script:?}"),
            });
            assert_eq!(read.collect::<String>(), text);
        }
    }
}
