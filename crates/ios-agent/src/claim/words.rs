//! Comparing the words of a goal, a screen and an answer.

use ios_mcp::screen::{fold, has_words};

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
    !wanted.is_empty() && ((0..words.len()).any(starts_at) || has_words(text, name))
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
}
