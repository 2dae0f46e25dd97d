//! Comparing the words of a goal, a screen and an answer.

use ios_mcp::screen::fold;

/// Only the letters and digits, so that `wifi` is `Wi-Fi`.
pub fn letters(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The words long enough to mean something. Two letters are a word only outside ASCII.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(letters).filter(|word| word.len() >= 3)
}

/// Whether most of `name` is in the goal.
pub fn names(goal: &str, name: &str) -> bool {
    let goal = letters(goal);
    let (found, missing): (Vec<_>, Vec<_>) = words(name).partition(|word| goal.contains(word));
    found.concat().len() > missing.concat().len()
}

/// Whether `text` has all of `name`, in whole words, however they are spaced or hyphenated.
pub fn says(text: &str, name: &str) -> bool {
    let (folded, wanted) = (fold(text), letters(name));
    let words: Vec<_> = folded.split(|c: char| !c.is_alphanumeric()).collect();
    let starts_at = |start: usize| {
        let mut rest = wanted.as_str();
        let mut left =
            words[start..].iter().map_while(|word| rest.strip_prefix(word).inspect(|it| rest = it));
        left.any(str::is_empty)
    };
    !wanted.is_empty() && ((0..words.len()).any(starts_at) || quotes(text, name))
}

/// Whether any word of `text` is in the goal, singular or plural.
pub fn touches(goal: &str, text: &str) -> bool {
    let goal = letters(goal);
    words(text)
        .any(|word| goal.contains(word.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(&word)))
}

pub fn has_question_mark(goal: &str) -> bool {
    goal.contains(['?', '？', '؟'])
}

/// Whether `text` holds `quotation` whole: `18` is not in `18.2`, nor `5` in `-5`, nor `on` in `only`.
pub fn quotes(text: &str, quotation: &str) -> bool {
    let (text, quotation) = (fold(text), fold(quotation));
    let (Some(first), Some(last)) = (quotation.chars().next(), quotation.chars().next_back()) else {
        return false;
    };
    text.match_indices(&quotation).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + quotation.len()..]);
        let is_negated = first.is_numeric() && before.ends_with('-');
        !is_negated && !runs_on(first, before.chars().rev()) && !runs_on(last, after.chars())
    })
}

/// Whether the word or number that ends in `edge` goes on into `beyond`.
fn runs_on(edge: char, mut beyond: impl Iterator<Item = char>) -> bool {
    // Scripts without letter case are often written without spaces, so they show no edges.
    let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
    match beyond.next() {
        Some('.' | ',' | ':') if edge.is_numeric() => beyond.next().is_some_and(char::is_numeric),
        Some(next) => (edge.is_numeric() && next.is_numeric()) || (is_cased(edge) && is_cased(next)),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_names_what_it_mostly_contains() {
        for (goal, name) in
            [("turn off wifi", "Wi‑Fi"), ("airplane on", "Airplane Mode"), ("打开粗体文本", "粗体文本")]
        {
            assert!(names(goal, name), "{name}");
        }
        for name in ["Larger Text", "Display & Text Size", "On", ""] {
            assert!(!names("turn on bold text", name), "{name}");
        }
    }

    #[test]
    fn a_goal_says_only_what_it_has_whole() {
        for (goal, name) in
            [("wifi aus", "Wi‑Fi"), ("on 646 555 0142.", "6465550142"), ("打开粗体文本", "粗体文本")]
        {
            assert!(says(goal, name), "{name}");
        }
        for (goal, name) in
            [("rename it", "Name"), ("join Home", "Home 5G"), ("invoice 104", "Invoice 10"), ("a", "")]
        {
            assert!(!says(goal, name), "{name}");
        }
    }

    #[test]
    fn a_quotation_is_whole_words_and_whole_numbers() {
        for (text, quotation) in
            [("iOS Version, 18.2", "18.2"), ("Total: 5.", "5"), ("128GB", "128"), ("名称小明", "小明")]
        {
            assert!(quotes(text, quotation), "{text}");
        }
        let broken =
            [("18.2", "18"), ("18.2", "2"), ("−5°", "5°"), ("1,250", "250"), ("only", "on"), ("a", " ")];
        for (text, quotation) in broken {
            assert!(!quotes(text, quotation), "{text}");
        }
    }

    #[test]
    fn any_text_quotes_itself_and_no_piece_of_it_panics() {
        let alphabet: Vec<char> = "aZ9 .,:-−ß名ﬁİ\u{200b}'".chars().collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2_000 {
            let chars: Vec<_> =
                (0..random.usize(1..12)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let text = String::from_iter(&chars);
            assert_eq!(quotes(&text, &text), !fold(&text).is_empty(), "{text:?}");
            let piece = String::from_iter(&chars[random.usize(..chars.len())..]);
            assert!(!quotes(&text, &piece) || fold(&text).contains(&fold(&piece)));
        }
    }
}
