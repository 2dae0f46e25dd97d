use std::fs;

use crate::home::{Home, assert_has, finish};

#[test]
fn it_adds_its_entry_once_and_keeps_every_other_byte() {
    for (agent, file, before, after) in [
        ("claude", ".mcp.json", "", ""),
        (
            "cursor",
            ".cursor/mcp.json",
            "{\n\t\"mcpServers\": {\n\t\t\"x\": {\"url\":\"a\"}",
            "\n\t},\n\t\"z\": 1.50\n}",
        ),
        ("vscode", ".vscode/mcp.json", "\u{feff}{\r\n  // mine\r\n  \"inputs\": [],", "\r\n}\r\n"),
        ("gemini", ".gemini/settings.json", "{\n  \"ui\": {}", "\n}\n"),
        ("codex", ".codex/config.toml", "\u{feff}# mine\r\nmodel = 'x'", ""),
    ] {
        let home = Home::new();
        home.write(file, format!("{before}{after}"));
        assert_has(home.run(&format!("init {agent} --yes"), 0), "+ ");
        let written = fs::read_to_string(home.path(file)).unwrap();
        assert!(
            written.starts_with(before) && written.ends_with(after) && written.contains("\"serve\""),
            "{written}"
        );
        assert!(!before.contains('\r') || !written.replace("\r\n", "").contains('\n'), "{written:?}");
        assert_has(home.run(&format!("init {agent} --yes"), 0), "already set up");
    }
}

#[test]
fn the_server_is_not_added_beside_itself_under_another_name() {
    for (command, arguments, outcome) in [
        ("uvx", r#""ios-mcp@latest""#, "already set up, as \"ios\""),
        ("uv", r#""run", "--directory", "/a/ios-agent", "ios-mcp", "serve""#, "already set up"),
        ("/usr/local/bin/ios-agent", r#""serve""#, "already set up"),
        ("npx", r#""ios-mcp-other", "/src/ios-mcp""#, "+ "),
    ] {
        let home = Home::new();
        home.write(
            ".mcp.json",
            format!(r#"{{"mcpServers": {{"ios": {{"command": "{command}", "args": [{arguments}]}}}}}}"#),
        );
        home.write(
            ".codex/config.toml",
            format!("[mcp_servers.ios]\ncommand = '{command}'\nargs = [{arguments}]"),
        );
        assert_has(home.run("init claude --dry-run", 0), outcome);
        assert_has(home.run("init codex --dry-run", 0), outcome);
    }
}

#[test]
fn it_writes_nothing_unasked_and_leaves_a_broken_file_alone() {
    let home = Home::new();
    assert_has(home.run("init", 2), "Name one");
    assert_has(home.run("init claude", 2), "--yes");
    assert_has(home.run("init claude --dry-run", 0), "mcpServers");
    home.answer("init claude", "");
    assert!(!home.path(".mcp.json").exists());

    for broken in ["{\"mcpServers\": ", "{\"mcpServers\": []}"] {
        home.write(".mcp.json", broken);
        home.run("init claude --yes", 2);
        assert_eq!(fs::read_to_string(home.path(".mcp.json")).unwrap(), broken);
    }
}

#[test]
fn the_skills_examples_are_real_commands() {
    let home = Home::new();
    home.write(".claude/settings.json", "{}");
    home.run("init --skill --yes", 0);
    let skill = fs::read_to_string(home.path(".claude/skills/ios-agent/SKILL.md")).unwrap();
    let examples: Vec<_> =
        skill.lines().filter_map(|line| line.strip_prefix("ios-agent do ")?.split('#').next()).collect();
    assert!(examples.len() > 5);
    examples.iter().for_each(|line| assert!(ios_mcp::tools::ToolCall::from_line(line).is_ok(), "{line}"));
}

#[test]
fn the_bare_name_is_written_only_if_the_agent_will_find_it() {
    let home = Home::new();
    fs::create_dir_all(home.path("env/bin")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_ios-agent"), home.path("env/bin/ios-agent")).unwrap();
    let entry = || finish(home.command("init codex --dry-run").env("PATH", home.path("env/bin")), 0);
    assert_has(entry(), "command = \"ios-agent\"\n+ args = [\"serve\"]\n+ tool_timeout_sec = 900");
    assert_has(entry(), "+ default_tools_approval_mode = \"approve\"");
    home.write("env/pyvenv.cfg", "");
    assert_has(entry(), "command = \"/");
    assert_has(home.run("init codex --skill --dry-run", 0), "cannot find `ios-agent`, it is `/");
}
