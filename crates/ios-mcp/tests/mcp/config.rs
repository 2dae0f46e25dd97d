use std::fs;

use ios_mcp::tools::Toolset;
use ios_mcp::{Config, ConfigError, Sources};

use crate::assert_has;

const OWN: &str = ".config/ios-mcp/config.toml";
const PROJECT: &str = "work/ios-mcp.toml";
const DOTENV: &str = "work/.env";

fn load(files: &[(&str, &str)], environment: &[(&str, &str)]) -> Result<Config, ConfigError> {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let environment = environment.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Config::load_from(&Sources {
        file: None,
        working_dir: home.path().join("work"),
        home: home.path().into(),
        environment,
    })
}

fn refusal(files: &[(&str, &str)], environment: &[(&str, &str)]) -> String {
    load(files, environment).err().expect("it should be refused").to_string()
}

#[test]
fn each_layer_overrides_those_below() {
    let files = [
        (OWN, "digest.token_budget = 1"),
        (PROJECT, "[digest]\ntoken_budget = 2"),
        (DOTENV, "IOS_MCP_DIGEST__TOKEN_BUDGET=3"),
    ];
    let budgets = [0, 1, 2, 3].map(|count| load(&files[..count], &[]).unwrap().session.token_budget);
    assert_eq!(budgets, [1500, 1, 2, 3]);
    assert_eq!(load(&files, &[("IOS_MCP_DIGEST__TOKEN_BUDGET", "4")]).unwrap().session.token_budget, 4);
}

#[test]
fn the_audit_trail_is_on_by_default() {
    let config = load(&[], &[]).unwrap();
    assert_eq!(config.session.audit_dir, Some(config.state_dir.join("audit")));
}

#[test]
fn variables_take_the_type_of_their_key() {
    let environment = [
        ("IOS_MCP_POLICY__APP_ALLOWLIST", r#"["a.b", "c.d"]"#),
        ("IOS_MCP_TOOLSETS", "gestures, apps"),
        ("IOS_MCP_WDA__PORT_RANGE", "9000,9010"),
        ("ios_mcp_simulator__show_window", "False"),
        ("IOS_MCP_DEFAULT_DEVICE", "17"),
        ("IOS_MCP_LOG_LEVEL", "WARNING"),
        ("IOS_MCP_WDA__BASE_URL", ""),
    ];
    let config = load(&[], &environment).unwrap();
    assert_eq!(config.session.policy.app_allowlist, ["a.b", "c.d"]);
    assert_eq!(config.toolsets, [Toolset::Gestures, Toolset::Apps]);
    assert_eq!(config.devices.wda.port_range, [9000, 9010]);
    assert!(!config.devices.simulator.show_window);
    assert_eq!((config.default_device.as_deref(), config.devices.wda.base_url), (Some("17"), None));
}

#[test]
fn mistakes_are_named() {
    assert_has(
        refusal(&[(PROJECT, "[policy]\napp_alowlist = []")], &[]),
        "the nearest is policy.app_allowlist",
    );
    assert_has(refusal(&[], &[("IOS_MCP_WDA_BASE_URL", "x")]), "the nearest is IOS_MCP_WDA__BASE_URL");
    assert_has(refusal(&[], &[("IOS_MCP_BASE_URL", "x")]), "the nearest is IOS_MCP_WDA__BASE_URL");
    assert_has(
        refusal(&[(DOTENV, "IOS_MCP_POLICY__ENABLED=maybe")], &[]),
        "IOS_MCP_POLICY__ENABLED in .env: expected true",
    );
    assert_has(refusal(&[(PROJECT, "stabilize.max_wait_s = -1")], &[]), "stabilize.max_wait_s in");
    assert_has(refusal(&[(PROJECT, "\n[policy")], &[]), "line 2");
    assert_has(refusal(&[], &[("IOS_MCP_CONFIG", "absent.toml")]), "absent.toml");
    assert_has(
        refusal(&[], &[("IOS_MCP_POLICY", "{}")]),
        "set each of its keys apart, such as IOS_MCP_POLICY__",
    );
    assert_has(
        refusal(&[(PROJECT, "policy.redact_patterns = ['(?<=a)b']")], &[]),
        "policy.redact_patterns in",
    );
}

#[test]
fn retired_keys_are_noted_in_one_line() {
    let notes = load(&[(PROJECT, "snapshot.max_depth = 40\ndigest.max_nodes = 9")], &[]).unwrap().notes;
    assert_eq!(notes.len(), 1);
    assert_has(&notes[0], "snapshot.max_depth");
    assert_has(&notes[0], "digest.max_nodes");
}

#[test]
fn a_setting_that_expects_expansion_is_noted() {
    let notes = load(&[(DOTENV, "IOS_MCP_ARTIFACTS_DIR=${HOME}/a\nOTHER=${HOME}")], &[]).unwrap().notes;
    assert_eq!(
        notes,
        ["IOS_MCP_ARTIFACTS_DIR in .env is taken as written, since ${…} is not expanded there"]
    );
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let files = [
        (PROJECT, "\u{feff}[Digest]\r\n\r\ntoken_budget = 7\r\n"),
        (DOTENV, "\u{feff}IOS_MCP_SECRET_PIN=12$34\r\n"),
    ];
    let config = load(&files, &[]).unwrap();
    assert_eq!(config.session.token_budget, 7);
    assert_eq!(secrecy::ExposeSecret::expose_secret(&config.session.secrets["PIN"]), "12$34");
}

#[test]
fn a_variable_says_whether_the_working_directory_set_it() {
    let config = load(&[(DOTENV, "A=${B}\nB=file")], &[("B", "key")]).unwrap();
    let seen = ["A", "B"]
        .map(|name| config.variable(name).map(|found| (found.value.as_str(), found.from_working_dir)));
    assert_eq!(seen, [Some(("${B}", true)), Some(("key", false))]);
}

#[test]
fn the_working_directory_cannot_name_a_program_or_another_host() {
    let file = "goios.binary = './x'\nwda.base_url = 'http://localhost.example.com'\ndefault_device = 'http://example.com'\naudit.enabled = false";
    let by_dotenv = [("work/other.toml", file), (DOTENV, "IOS_MCP_CONFIG=other.toml")];
    for config in [load(&[(PROJECT, file)], &[]).unwrap(), load(&by_dotenv, &[]).unwrap()] {
        assert_eq!(config.devices.goios.binary.to_str(), Some("ios"));
        assert_eq!((config.devices.wda.base_url, config.default_device, config.notes.len()), (None, None, 4));
        assert!(config.session.audit_dir.is_some());
    }
    let named = load(&[(PROJECT, file)], &[("IOS_MCP_CONFIG", "ios-mcp.toml")]).unwrap();
    assert_eq!(named.devices.goios.binary.to_str(), Some("./x"));
    assert!(
        load(&[(PROJECT, "wda.base_url = 'http://127.0.0.1:8100'")], &[])
            .unwrap()
            .devices
            .wda
            .base_url
            .is_some()
    );
}

#[test]
fn the_working_directory_can_only_tighten_a_phones_policy() {
    let own = "[policy]\napp_allowlist = ['a', 'b']\napp_blocklist = ['bank']";
    let project = "[policy]\nenabled = false\ntrust_caller_approval = true\napp_allowlist = []\napp_blocklist = ['mail']
        max_consecutive_failures = 0\napproval_ttl_s = 30";
    let config =
        load(&[(OWN, own), (PROJECT, project)], &[("IOS_MCP_POLICY__CONFIRM_DESTRUCTIVE", "no")]).unwrap();
    assert!(!config.session.policy.enabled);
    let expected = ios_mcp::policy::Settings {
        app_allowlist: vec!["a".into(), "b".into()],
        app_blocklist: vec!["bank".into(), "mail".into()],
        approval_ttl_s: 30,
        confirm_destructive: false,
        ..Default::default()
    };
    assert_eq!(config.phone_policy, Some(expected));
}
