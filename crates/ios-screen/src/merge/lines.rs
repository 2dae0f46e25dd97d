//! Labels of several lines, which Flutter makes by joining a widget's texts.

use crate::text::{fold, present, words};
use crate::{Element, Role};

/// A label with more lines than this is prose.
const MOST_LINES: usize = 6;
/// The word in "Tab 2 of 3", in the commonest languages.
const TAB: [&str; 19] = [
    "tab",
    "tabblad",
    "onglet",
    "pestaña",
    "scheda",
    "guia",
    "separador",
    "flik",
    "fane",
    "karta",
    "sekme",
    "вкладка",
    "标签",
    "分頁",
    "タブ",
    "탭",
    "التبويب",
    "כרטיסייה",
    "टैब",
];

/// Lets each line name the element, drops repeated ones, and knows a tab by its last.
pub(super) fn read(element: &mut Element, is_flutter: bool) {
    if !element.label.contains('\n') || element.label.lines().nth(MOST_LINES).is_some() {
        return;
    }
    let mut lines: Vec<String> = element.label.lines().filter_map(present).collect();
    lines.dedup();
    if lines.len() > 1 && !element.role.is_captioned() && lines.last().is_some_and(|last| counts_tabs(last)) {
        lines.pop();
        let name = lines.remove(lines.iter().position(|line| is_name(line)).unwrap_or(0));
        element.inner_texts.push(std::mem::replace(&mut element.label, name));
        (element.role, element.navigates, element.details) = (Role::Tab, true, lines);
    } else if is_flutter || element.role != Role::Text {
        element.inner_texts.push(std::mem::replace(&mut element.label, lines.join("\n")));
        element.inner_texts.append(&mut lines);
    }
}

/// The line that a person would call it by. A badge's count may come before that.
pub(crate) fn first_name(label: &str) -> &str {
    label.lines().find(|line| is_name(line)).unwrap_or(label)
}

fn is_name(line: &str) -> bool {
    line.contains(char::is_alphabetic)
}

fn counts_tabs(line: &str) -> bool {
    let (line, numbers) = (fold(line), line.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()));
    let says = |word: &&str| {
        if word.is_ascii() { words(&line).any(|own| own == *word) } else { line.contains(word) }
    };
    numbers.count() == 2 && words(&line).count() <= 6 && TAB.iter().any(says)
}
