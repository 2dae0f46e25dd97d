//! YAML as a tree that remembers where each node was, and keeps scalars as they were written (`007`, `1.10`).

use std::collections::HashSet;
use std::fmt;

use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError};

use super::template;
use crate::problem::{Mark, Mistake, Parsed};

const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub mark: Mark,
    pub value: Yaml,
}

#[derive(Debug, Clone)]
pub(crate) enum Yaml {
    Null,
    Scalar(Scalar),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

#[derive(Debug, Clone)]
pub(crate) struct Scalar {
    pub text: String,
    pub is_quoted: bool,
    /// Whether it holds `${…}` that has not been evaluated yet.
    pub is_pending: bool,
}

impl Node {
    pub fn scalar(&self) -> Option<&Scalar> {
        match &self.value {
            Yaml::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// A scalar's text; empty for anything else.
    pub fn text(&self) -> &str {
        self.scalar().map_or("", |scalar| &scalar.text)
    }

    /// A list's items, or else the node alone.
    pub fn into_items(self) -> Vec<Node> {
        match self.value {
            Yaml::List(items) => items,
            _ => vec![self],
        }
    }

    /// Removes a key from a map, and gives its value.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        let Yaml::Map(entries) = &mut self.value else { return None };
        let index = entries.iter().position(|(name, _)| name.text() == key)?;
        Some(entries.remove(index).1).filter(|node| !matches!(node.value, Yaml::Null))
    }

    /// Every scalar's node beneath, keys included.
    pub fn leaves(&self) -> Vec<&Node> {
        match &self.value {
            Yaml::Null => Vec::new(),
            Yaml::Scalar(_) => vec![self],
            Yaml::List(items) => items.iter().flat_map(Node::leaves).collect(),
            Yaml::Map(entries) => entries.iter().flat_map(|(k, v)| [k, v]).flat_map(Node::leaves).collect(),
        }
    }

    /// Every scalar beneath, keys included, that waits to be evaluated.
    pub fn pending(&mut self) -> Vec<&mut Scalar> {
        match &mut self.value {
            Yaml::Scalar(scalar) if scalar.is_pending => vec![scalar],
            Yaml::Null | Yaml::Scalar(_) => Vec::new(),
            Yaml::List(items) => items.iter_mut().flat_map(Node::pending).collect(),
            Yaml::Map(entries) => {
                entries.iter_mut().flat_map(|(k, v)| [k, v]).flat_map(Node::pending).collect()
            }
        }
    }
}

/// The node on one line.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let join = |parts: Vec<String>| parts.join(", ");
        match &self.value {
            Yaml::Null => Ok(()),
            Yaml::Scalar(scalar) => f.write_str(&scalar.text.replace(char::is_control, " ")),
            Yaml::List(items) => write!(f, "[{}]", join(items.iter().map(Node::to_string).collect())),
            Yaml::Map(map) => {
                write!(f, "{{{}}}", join(map.iter().map(|(k, v)| format!("{k}: {v}")).collect()))
            }
        }
    }
}

/// The documents of a file, without the empty ones.
pub(crate) fn documents(source: &str) -> Parsed<Vec<Node>> {
    let source = source.trim_start_matches('\u{feff}');
    let (mut documents, mut open) = (Vec::new(), Vec::<(Mark, Vec<Node>)>::new());
    for item in Parser::new_from_str(source) {
        let (event, span) = item.map_err(|error| explain(&error, source))?;
        let mark = mark_of(&span.start);
        let node = match event {
            Event::Scalar { value, style, .. } => Node { mark, value: scalar(&value, &style) },
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() == MAX_DEPTH => {
                return Err(mark.mistake(format!("this is nested over the limit of {MAX_DEPTH} levels")));
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push((mark, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((mark, items)) = open.pop() else { continue };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                Node { mark, value: if is_list { Yaml::List(items) } else { map(items)? } }
            }
            // Maestro's parser reads `*name` as the text `name`, so a flow that has one does not do what it says.
            Event::Alias { .. } => {
                return Err(mark.mistake(
                    "flows have no YAML aliases, as Maestro does not expand them; share values with env, and steps with runFlow",
                ));
            }
            _ => continue,
        };
        open.last_mut().map_or(&mut documents, |(_, items)| items).push(node);
    }
    documents.retain(|document| !matches!(document.value, Yaml::Null));
    Ok(documents)
}

fn mark_of(marker: &Marker) -> Mark {
    Mark { line: marker.line(), column: marker.col() + 1 }
}

fn scalar(text: &str, style: &ScalarStyle) -> Yaml {
    let is_quoted = !matches!(style, ScalarStyle::Plain { .. });
    if !is_quoted && matches!(text, "" | "~" | "null") {
        return Yaml::Null;
    }
    Yaml::Scalar(Scalar { text: text.to_owned(), is_quoted, is_pending: template::has_holes(text) })
}

fn map(items: Vec<Node>) -> Parsed<Yaml> {
    let (mut entries, mut seen, mut items) = (Vec::new(), HashSet::new(), items.into_iter());
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        if !seen.insert(key.text().to_owned()) {
            return Err(key
                .mark
                .mistake(format!("`{key}` is given twice; remove one, or start a new step with `- `")));
        }
        entries.push((key, value));
    }
    Ok(Yaml::Map(entries))
}

fn explain(error: &ScanError, source: &str) -> Mistake {
    let (mark, cause) = (mark_of(error.marker()), error.info());
    let line = source.lines().nth(mark.line.saturating_sub(1)).unwrap_or_default();
    let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
    let fix = if cause.contains("tabs") || line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if source.lines().take(mark.line).any(|line| line.contains(":\u{a0}")) {
        "replace the no-break space after a colon with a plain one"
    } else if line.starts_with("```") {
        "remove the Markdown fence"
    } else if cause.contains("escape") {
        "put text that has a backslash in single quotes"
    } else if cause.contains("quote") || value.starts_with(['"', '\'']) && !value.ends_with(&value[..1]) {
        "close the quotes"
    } else if cause.contains("bracket") || cause.contains("flow ") {
        "close the bracket, or put the value in quotes"
    } else if value.contains(": ") || value.starts_with(['*', '@', '%', '`', '[', '{', '!']) {
        "put the value in quotes"
    } else if line.starts_with("- ") && !source.lines().take(mark.line).any(|line| line.starts_with("---")) {
        "put a line of --- between the header and the commands"
    } else {
        "check the indentation, and that each command starts with `- ` and each key ends with `: `"
    };
    mark.mistake(format!("bad YAML ({cause}); {fix}"))
}
