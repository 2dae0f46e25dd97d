//! The library's front door, and the real `ios-mcp` binary.

mod apple;
mod catalogue;
mod config;
mod flows;
mod grammar;
mod http;
mod layering;
mod selftest;
mod stdio;
mod toolbox;
mod trust;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// Opening this link calls someone, so the gate asks first.
const RISKY_URL: &str = "tel:5550100";
const SETTINGS: &str = "com.apple.Preferences";
const LEGACY: &str = "2025-06-18";
const STATELESS: &str = "2026-07-28";

/// The binary, in a home of its own and with no other settings.
fn ios_mcp(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ios-mcp"));
    command.env_clear().env("HOME", home).env("PATH", "").current_dir(home);
    command
}

fn hello(version: &str, capabilities: &Value) -> Value {
    json!({"protocolVersion": version, "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}})
}

/// What every request carries where there is no handshake.
fn stateless_meta(capabilities: &Value) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": STATELESS,
        "io.modelcontextprotocol/clientCapabilities": capabilities,
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    })
}

fn text(message: &Value) -> &str {
    message["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {message}"))
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
#[ignore = "the entry point of the stand-in tools"]
fn stand_in() {
    ios_stand_ins::run_tool();
}
