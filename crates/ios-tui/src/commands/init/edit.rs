//! Adds the server to an agent's file, keeping its comments, layout and line endings.
//!
//! Each editor gives an error if the file is not understood.

use jsonc_parser::cst::CstRootNode;
use jsonc_parser::{ParseOptions, json};

const NAME: &str = "ios-mcp";
/// Codex gives up on a call after as little as a minute, which a simulator's first start or a question outlasts.
const CODEX_TOOL_TIMEOUT_S: u32 = 900;
/// Codex would ask before every tap, or refuse it where nobody can be asked. The gate still asks before what matters.
const CODEX_APPROVAL: &str = "default_tools_approval_mode = \"approve\"";

pub(super) enum Edit {
    /// The file's new text.
    Write(String),
    /// The name of the entry or skill that is there already.
    Present(String),
}

pub(super) fn add_to_json(old: &str, section: &str, program: &str) -> Result<Edit, String> {
    let body = old.trim_start_matches('\u{feff}');
    let root = CstRootNode::parse(body, &ParseOptions::default()).map_err(|error| error.to_string())?;
    let servers = root.object_value_or_create().and_then(|top| top.object_value_or_create(section));
    let servers = servers.ok_or_else(|| format!("{section} is not an object"))?;
    let mut entries = servers
        .properties()
        .into_iter()
        .filter_map(|entry| Some((entry.name()?.decoded_value().ok()?, entry.value()?.to_string())));
    if let Some((name, _)) = entries.find(|(name, entry)| is_ours(name, entry)) {
        return Ok(Edit::Present(name));
    }
    servers.append(NAME, json!({"type": "stdio", "command": program, "args": ["serve"]}));
    Ok(Edit::Write(format!("{}{root}", &old[..old.len() - body.len()])))
}

pub(super) fn add_to_toml(old: &str, program: &str) -> Result<Edit, String> {
    let parse = |text: &str| text.parse::<toml::Table>().map_err(|error| error.message().to_owned());
    let table = parse(old)?;
    let mut entries = table.get("mcp_servers").and_then(toml::Value::as_table).into_iter().flatten();
    if let Some((name, _)) = entries.find(|(name, entry)| is_ours(name, &entry.to_string())) {
        return Ok(Edit::Present(name.clone()));
    }
    let gap = if old.is_empty() {
        ""
    } else if old.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let entry = format!(
        "{gap}[mcp_servers.{NAME}]\ncommand = {}\nargs = [\"serve\"]\ntool_timeout_sec = {CODEX_TOOL_TIMEOUT_S}\n{CODEX_APPROVAL}\n",
        toml::Value::from(program)
    );
    let new = old.to_owned() + &if old.contains("\r\n") { entry.replace('\n', "\r\n") } else { entry };
    parse(&new).map(|_| Edit::Write(new))
}

/// Whether an entry starts this server, under whatever name. A second one would offer every tool twice.
fn is_ours(name: &str, entry: &str) -> bool {
    // `uvx ios-mcp@latest` and `/usr/local/bin/ios-mcp` name the same program.
    let words =
        entry.split(['"', '\'']).filter_map(|word| word.rsplit("/bin/").next()?.split(['@', '=']).next());
    let has = |wanted: &str| words.clone().any(|word| word == wanted);
    name == NAME || has(NAME) || (has("ios-agent") && has("serve"))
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
