//! Adds the server to an agent's file, keeping its comments, layout and line endings.
//!
//! Each editor gives `None` if the entry is there already, and an error if the file is not understood.

use jsonc_parser::cst::CstRootNode;
use jsonc_parser::{ParseOptions, json};

const NAME: &str = "ios-mcp";
/// Codex gives up on a call after as little as a minute, which a simulator's first start or a question outlasts.
const CODEX_TOOL_TIMEOUT_S: u32 = 900;

pub(super) fn add_to_json(old: &str, section: &str, program: &str) -> Result<Option<String>, String> {
    let body = old.trim_start_matches('\u{feff}');
    let root = CstRootNode::parse(body, &ParseOptions::default()).map_err(|error| error.to_string())?;
    let servers = root.object_value_or_create().and_then(|top| top.object_value_or_create(section));
    let servers = servers.ok_or_else(|| format!("{section} is not an object"))?;
    if servers.get(NAME).is_some() {
        return Ok(None);
    }
    servers.append(NAME, json!({"type": "stdio", "command": program, "args": ["serve"]}));
    Ok(Some(format!("{}{root}", &old[..old.len() - body.len()])))
}

pub(super) fn add_to_toml(old: &str, program: &str) -> Result<Option<String>, String> {
    let parse = |text: &str| text.parse::<toml::Table>().map_err(|error| error.message().to_owned());
    if parse(old)?.get("mcp_servers").is_some_and(|servers| servers.get(NAME).is_some()) {
        return Ok(None);
    }
    let gap = if old.is_empty() {
        ""
    } else if old.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let entry = format!(
        "{gap}[mcp_servers.{NAME}]\ncommand = {}\nargs = [\"serve\"]\ntool_timeout_sec = {CODEX_TOOL_TIMEOUT_S}\n",
        toml::Value::from(program)
    );
    let new = old.to_owned() + &if old.contains("\r\n") { entry.replace('\n', "\r\n") } else { entry };
    parse(&new).map(|_| Some(new))
}

/// The lines that go and the lines that come, for a change in one place.
pub(super) fn difference(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let marked = |mark: char, lines: &[&str]| -> Vec<String> {
        lines[head..lines.len() - tail].iter().map(|line| format!("{mark} {line}")).collect()
    };
    [marked('-', &old), marked('+', &new)].concat().join("\n")
}
