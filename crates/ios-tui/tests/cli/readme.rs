//! The README's commands do what it says.

use std::path::Path;

use ios_mcp::tools::split_words;

use crate::home::Home;

const README: &str = include_str!("../../../../README.md");
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Each line of code, fenced or inline, without its comment. Backticks come in odd runs, so every other piece is code.
fn code() -> impl Iterator<Item = String> {
    let lines = README.split('`').skip(1).step_by(2).flat_map(str::lines);
    lines.map(|line| line.split(" #").next().unwrap().trim().replace("cargo run --release --", "ios-agent"))
}

fn arguments_of(program: &str) -> Vec<String> {
    let found: Vec<_> =
        code().filter_map(|line| Some(line.strip_prefix(program)?.strip_prefix(' ')?.to_owned())).collect();
    assert!(!found.is_empty(), "the README never runs {program}");
    found
}

#[test]
fn commands_that_need_no_mac_or_model_succeed_in_order() {
    let home = Home::new();
    // One flow is enough here; `.ci/checks/flow-examples.sh` runs them all.
    home.write("examples/flows/bold-text.yaml", include_str!("../../../../examples/flows/bold-text.yaml"));
    let runs_here =
        |line: &String| line == "demo" || line.starts_with("do ") || line.contains("--device virtual");
    let lines: Vec<_> = arguments_of("ios-agent").into_iter().filter(runs_here).collect();
    let outputs: Vec<_> = lines.iter().map(|line| home.command(line).output().unwrap()).collect();
    home.command("do close").output().unwrap();

    assert!(lines.len() >= 5, "{lines:?}");
    for (line, output) in lines.iter().zip(outputs) {
        assert!(output.status.success(), "ios-agent {line}\n{output:?}");
    }
}

#[test]
fn every_command_and_option_exists() {
    for command in [ios_tui::command(), ios_mcp::cli::command()] {
        for line in arguments_of(command.get_name()) {
            let words = split_words(&line).unwrap();
            let matches = command.clone().no_binary_name(true).try_get_matches_from(&words);
            let matches = matches.unwrap_or_else(|error| panic!("{line}\n{error}"));
            // A word that is no command would parse as a goal.
            assert!(matches.subcommand().is_some() || line.starts_with('"'), "{line}");
        }
    }
}

#[test]
fn what_it_installs_has_a_binary() {
    for folder in arguments_of("cargo install --locked --path") {
        assert!(Path::new(ROOT).join(&folder).join("src/main.rs").exists(), "{folder}");
    }
}
