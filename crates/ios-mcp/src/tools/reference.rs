//! Writes `docs/tools.md`.

use serde_json::json;

use super::{GROUPS, PREFIX, Param, Tool, route};

const INTRODUCTION: &str = "\
# Tools

This page is generated from the catalogue: `UPDATE_DOCS=1 cargo test -p ios-mcp reference` rewrites it.

Each tool is an MCP tool, a verb of `ios-agent do` and a command of manual mode.

- `ref` is an element's handle from a reply, such as `e7`. `target` is a label, an accessibility id or a ref. Give one of them.
- An action replies with the screen that it produced: whole if it is new, otherwise its changes.
- Every action takes `idem_key`. A repeat with the same key returns the first result and does not act again.
- Every action takes `approve`, which counts only under `policy.trust_caller_approval`. See [approvals](mcp.md#approvals).
- An unknown argument, or one that does not apply beside the others, is an `invalid_argument` error.
- Tools in a toolset reach MCP clients only if `IOS_MCP_TOOLSETS` names it, or is `all`.
";

/// The reference page for every tool, in Markdown.
pub fn reference() -> String {
    let verbs: Vec<_> = route::step_tools().map(|tool| format!("`{}`", tool.name)).collect();
    let steps = format!(
        "- A step is a tool's arguments and its name in `do`, as in `{}`. The verbs are {}.\n",
        json!({"do": "tap", "target": "Wi-Fi"}),
        verbs.join(", ")
    );
    let group = |(title, tools): &(&str, Vec<Tool>)| {
        format!("\n## {title}\n{}", tools.iter().map(entry).collect::<String>())
    };
    format!("{INTRODUCTION}{steps}{}", GROUPS.iter().map(group).collect::<String>())
}

fn entry(tool: &Tool) -> String {
    let toolset = tool.toolset.map(|toolset| format!(" Toolset: {}.", json!(toolset)).replace('"', "`"));
    let params: String = tool.own_params.iter().map(bullet).collect();
    let gap = if params.is_empty() { "" } else { "\n" };
    let (name, summary, usage) = (tool.name, tool.summary, tool.usage());
    format!(
        "\n### {PREFIX}{name}\n\n{summary}{}\n\nShell: `{usage}`\n{gap}{params}",
        toolset.unwrap_or_default()
    )
}

fn bullet(param: &Param) -> String {
    let required = if param.required { ", required" } else { "" };
    let note = if param.note.is_empty() { String::new() } else { format!(" ({})", param.note) };
    format!("- `{}`: {}{required}{note}\n", param.name, param.kind.describe())
}
