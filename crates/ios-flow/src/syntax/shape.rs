//! The outline of a file and of a step: header and commands, name and arguments.

use super::fields::FromNode;
use super::yaml::{self, Node, Yaml};
use crate::access::{MAX_SOURCE_BYTES, too_large};
use crate::problem::{Mark, Parsed};

const MAX_TITLE_CHARS: usize = 160;

/// The keys of a step that are not evaluated with its command.
pub(super) struct Parts {
    pub file: Option<Node>,
    pub commands: Option<Node>,
    pub env: Option<Node>,
}

impl Parts {
    pub fn take(name: &Node, arguments: &mut Node) -> Self {
        let keys = body_keys(name);
        let is_bare_file = keys.contains(&"file") && arguments.scalar().is_some();
        let empty = Node { mark: arguments.mark, value: Yaml::Null };
        let bare_file = is_bare_file.then(|| std::mem::replace(arguments, empty));
        let mut take = |key| keys.contains(&key).then(|| arguments.take(key)).flatten();
        Self { file: bare_file.or(take("file")), commands: take("commands"), env: take("env") }
    }
}

pub(super) fn body_keys(name: &Node) -> &'static [&'static str] {
    match name.text() {
        "runFlow" | "retry" => &["file", "commands", "env"],
        "runScript" => &["file", "env"],
        "repeat" => &["commands"],
        _ => &[],
    }
}

pub(super) fn split(source: &str) -> Parsed<(Node, Vec<Node>)> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Mark::START.mistake(too_large(MAX_SOURCE_BYTES)));
    }
    let mut documents = yaml::documents(source)?.into_iter();
    let Some(header @ Node { value: Yaml::Map(_), .. }) = documents.next() else {
        return Err(Mark::START
            .mistake("a flow starts with `appId: com.example.app`, a line of ---, then its commands"));
    };
    match (documents.next(), documents.next()) {
        (Some(Node { value: Yaml::List(commands), .. }), None) if !commands.is_empty() => {
            Ok((header, commands))
        }
        (_, Some(third)) => Err(third.mark.mistake("a flow has one line of ---; remove the one above this")),
        (Some(other), None) => Err(other.mark.mistake("expected a list of commands; start each with `- `")),
        (None, None) => Err(header
            .mark
            .mistake("there are no commands; put a line of --- after the header, then list them")),
    }
}

pub(super) fn name_and_arguments(node: Node) -> Parsed<(Node, Node)> {
    let nothing = Node { mark: node.mark, value: Yaml::Null };
    let entries = match node.value {
        Yaml::Scalar(_) => return Ok((node, nothing)),
        Yaml::Map(entries) => entries,
        Yaml::Null | Yaml::List(_) => Vec::new(),
    };
    let mut entries = entries.into_iter();
    match (entries.next(), entries.next()) {
        (Some((name, _)), Some((second, _))) => Err(second.mark.mistake(format!(
            "`{second}` is level with `{name}`; indent it by two more spaces, or start a new step with `- `"
        ))),
        (Some((name, value)), None) if name.text() == "action" && value.scalar().is_some() => {
            Ok((value, nothing))
        }
        (Some((name, Node { value: Yaml::Null, .. })), None) => Ok((name, nothing)),
        (Some(entry), None) => Ok(entry),
        (None, _) => Err(node.mark.mistake("expected a command, such as `- tapOn: Next`")),
    }
}

/// `optional` counts on the command, or on the selector that the command looks for.
pub(super) fn take_optional(arguments: &mut Node) -> Parsed<bool> {
    let mut flags = vec![arguments.take("optional")];
    if let Yaml::Map(entries) = &mut arguments.value {
        let selectors = entries
            .iter_mut()
            .filter(|(key, _)| matches!(key.text(), "visible" | "notVisible" | "element" | "from"));
        flags.extend(selectors.map(|(_, selector)| selector.take("optional")));
    }
    flags.into_iter().flatten().try_fold(false, |so_far, flag| match flag.scalar() {
        Some(scalar) if scalar.is_pending => {
            Err(flag.mark.mistake("`optional` cannot be an expression; use `when`"))
        }
        _ => Ok(bool::from_node(&flag)? || so_far),
    })
}

pub(super) fn title(name: &Node, arguments: &Node, file: Option<&Node>) -> String {
    let parts = [Some(name), file, Some(arguments)].into_iter().flatten().map(Node::to_string);
    let title = parts.filter(|part| !matches!(part.as_str(), "" | "{}")).collect::<Vec<_>>().join(" ");
    title.char_indices().nth(MAX_TITLE_CHARS).map_or(title.clone(), |(end, _)| format!("{}…", &title[..end]))
}
