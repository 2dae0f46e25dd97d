//! What could be typed next: commands, and in manual mode verbs, options, refs and labels.

use ios_mcp::screen::fold;
use ios_mcp::tools::{self, Access, Kind, Param, Tool, split_words};

use super::slash::COMMANDS;
use crate::app::message::Control;

/// No command is this long, and a paste must not be searched on every key.
const LONGEST_LINE: usize = 300;

#[derive(Debug, Default)]
pub struct Menu {
    pub items: Vec<Item>,
    pub selected: Option<usize>,
}

#[derive(Debug)]
pub struct Item {
    pub name: String,
    pub detail: String,
    /// The whole line once this is chosen.
    pub line: String,
}

impl Menu {
    /// The commands that match what follows the slash, best first and selected.
    pub fn of_commands(typed: &str) -> Self {
        let items = matching(typed, COMMANDS.iter(), |command| command.name).map(|command| Item {
            name: format!("/{} {}", command.name, command.argument),
            detail: command.summary.into(),
            line: format!("/{} ", command.name),
        });
        let items: Vec<_> = items.collect();
        Self { selected: (!items.is_empty()).then_some(0), items }
    }

    /// Nothing is selected, so that enter sends exactly what was typed.
    pub fn of_verbs(line: &str, controls: &[Control]) -> Self {
        let items = match line.split_once(' ') {
            _ if line.is_empty() || line.len() > LONGEST_LINE || line.contains('\n') => None,
            None => Some(verbs(line)),
            Some((verb, _)) => {
                tools::find(verb).ok().and_then(|tool| arguments(tool, line, verb.len() + 1, controls))
            }
        };
        Self { items: items.unwrap_or_default(), selected: None }
    }
}

/// Those with a word that starts with `typed`, or in other scripts that hold it. First words come first.
fn matching<'a, T>(
    typed: &str,
    all: impl Iterator<Item = &'a T>,
    name: impl Fn(&'a T) -> &'a str,
) -> impl Iterator<Item = &'a T>
where
    T: 'a,
{
    let typed = fold(typed);
    let start = |name: String| {
        let starts_word = |&at: &usize| !name[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        name.match_indices(&typed).map(|(at, _)| at).find(starts_word)
    };
    let mut found: Vec<_> = all.filter_map(|item| Some((start(fold(name(item)))? > 0, item))).collect();
    found.sort_by_key(|(is_inside, _)| *is_inside);
    found.into_iter().map(|(_, item)| item)
}

fn verbs(typed: &str) -> Vec<Item> {
    let mut tools: Vec<_> =
        tools::all().filter(|tool| tool.verb.starts_with(&typed.to_lowercase())).collect();
    let takes_target = |tool: &Tool| tool.params().any(is_target);
    tools.sort_by_key(|tool| (tool.verb != typed, !takes_target(tool), tool.access != Access::Acts));
    let item = |tool: &Tool| Item {
        name: tool.verb.into(),
        detail: tool.summary.into(),
        line: format!("{} ", tool.verb),
    };
    tools.into_iter().map(item).collect()
}

/// Completes the last argument. The first begins at `first`.
fn arguments(tool: &Tool, line: &str, first: usize, controls: &[Control]) -> Option<Vec<Item>> {
    // The last word begins after the last space that is not inside quotes.
    let mut starts = line.rmatch_indices(' ').map(|(at, _)| at + 1);
    let (start, before) = starts.find_map(|start| Some((start, split_words(&line[..start]).ok()?)))?;
    if let Some(typed) = line[start..].strip_prefix("--") {
        return Some(options(tool, &line[..start], typed));
    }
    let positional: Vec<_> = tool.params().filter(|param| param.positional).collect();
    let (param, start) = match positional[..] {
        _ if before.iter().any(|word| word.starts_with("--")) => return None,
        // A lone argument needs no quotes, so its spaces do not end it.
        [only] => (only, first),
        _ => (*positional.get(before.len().checked_sub(1)?)?, start),
    };
    let (head, typed) = (&line[..start], line[start..].trim_start_matches(['"', '\'']));
    match param.kind {
        Kind::Choice(words) => Some(choices(words, head, typed)),
        _ => is_target(param).then(|| targets(controls, head, typed)),
    }
}

fn is_target(param: &Param) -> bool {
    matches!(param.name, "target" | "from_ref" | "to_ref")
}

fn options(tool: &Tool, head: &str, typed: &str) -> Vec<Item> {
    let (usage, named) =
        (tool.usage(), tool.params().map(|param| (param.name.replace('_', "-"), param.note)));
    let offered = named.filter(|(name, _)| name.starts_with(typed) && usage.contains(&format!("[--{name}")));
    let item = |(name, note): (String, &str)| Item {
        name: format!("--{name}"),
        detail: note.into(),
        line: format!("{head}--{name} "),
    };
    offered.map(item).collect()
}

fn choices(words: &[&str], head: &str, typed: &str) -> Vec<Item> {
    let item =
        |word: &&str| Item { name: (*word).into(), detail: String::new(), line: format!("{head}{word} ") };
    matching(typed, words.iter(), |word| word).map(item).collect()
}

fn targets(controls: &[Control], head: &str, typed: &str) -> Vec<Item> {
    let is_ref = typed.strip_prefix('e').is_some_and(|number| number.parse::<u32>().is_ok());
    let item = |Control { reference, role, label }: &Control| {
        let is_unique = controls.iter().filter(|other| other.label == *label).count() == 1;
        // A label that the grammar would read as something else is given by its ref.
        let is_plain = label.starts_with(char::is_alphanumeric)
            && !label.contains(['"', '\\'])
            && label.parse::<ios_mcp::screen::Ref>().is_err();
        let target = match label {
            _ if is_ref || !is_unique || !is_plain => reference.clone(),
            label if label.contains(' ') => format!("\"{label}\""),
            label => label.clone(),
        };
        Item { name: label.clone(), detail: format!("{reference} {role}"), line: format!("{head}{target} ") }
    };
    matching(typed, controls.iter(), |control| if is_ref { &control.reference } else { &control.label })
        .map(item)
        .collect()
}
