use std::fs;

use ios_mcp::tools::Toolset;
use ios_mcp::{Config, ConfigError, Sources};

use crate::assert_has;

pub const OWN: &str = ".config/ios-mcp/config.toml";
pub const PROJECT: &str = "work/ios-mcp.toml";
pub const DOTENV: &str = "work/.env";

pub fn load(files: &[(&str, &str)], environment: &[(&str, &str)]) -> Result<Config, ConfigError> {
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

pub fn refusal(files: &[(&str, &str)], environment: &[(&str, &str)]) -> String {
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

/// Every key that the Python ios-mcp sets by default, bar its lists of apps and words.
const PYTHON_DEFAULTS: &str = "artifacts_dir='.artifacts' log_level='INFO' snapshot.max_depth=50 snapshot.max_children=64
    snapshot.custom_snapshot_timeout_s=5.0 snapshot.wait_for_idle_timeout_s=2.0 snapshot.use_first_match=true
    digest.token_budget=1500 digest.max_nodes=120 digest.collapse_repeats_after=3 digest.include_coordinates=true
    digest.min_element_size_px=4 screenshot.max_edge_px=1568 stabilize.min_delay_s=0.15 stabilize.poll_interval_s=0.2
    stabilize.max_wait_s=20.0 stabilize.stable_samples=2 stabilize.signal='tree' stabilize.quiet_s=0.6
    stabilize.frame_timeout_s=3.0 policy.enabled=true policy.app_allowlist=[] policy.confirm_destructive=true
    policy.confirm_reaching_a_person=true policy.max_consecutive_failures=5 policy.loop_detection_window=6
    wda.host='127.0.0.1' wda.port_range=[8100,8199] wda.connect_timeout_s=10.0 wda.request_timeout_s=60.0
    wda.startup_timeout_s=90.0 wda.bundle_id='com.facebook.WebDriverAgentRunner.xctrunner' wda.auto_heal=true
    simulator.show_window=true goios.binary='ios' goios.tunnel_api_host='127.0.0.1' goios.tunnel_api_port=28100
    goios.auto_start_tunnel=true goios.tunnel_mode='userspace' server.transport='stdio' server.host='127.0.0.1'
    server.port=8765";

#[test]
fn the_python_defaults_load_without_a_note() {
    let variable = |line: &str| {
        let (key, value) = line.split_once('=').unwrap();
        format!("IOS_MCP_{}={}\n", key.replace('.', "__").to_uppercase(), value.replace("true", "True"))
    };
    let dotenv: String = PYTHON_DEFAULTS.split_whitespace().map(variable).collect();
    for file in [(PROJECT, PYTHON_DEFAULTS.replace(' ', "\n").as_str()), (DOTENV, &dotenv)] {
        assert_eq!(load(&[file], &[]).unwrap().notes, [""; 0]);
    }
}

#[test]
fn the_working_directory_cannot_put_back_a_default_that_the_user_changed() {
    let config = load(&[(OWN, "goios.binary = 'mine'"), (PROJECT, "goios.binary = 'ios'")], &[]).unwrap();
    assert_eq!((config.devices.goios.binary.to_str(), config.notes.len()), (Some("mine"), 1));
}

#[test]
fn a_tilde_in_a_path_is_the_home_folder() {
    let file = "audit.dir = '~/a'\nflows.folders = ['~', '~b']\ndefault_device = '~/c'";
    let config = load(&[("mine.toml", file)], &[("IOS_MCP_CONFIG", "~/mine.toml")]).unwrap();
    let home = config.devices.host.home;
    assert_eq!(config.session.audit_dir, Some(home.join("a")));
    assert_eq!(config.flows.folders, [home, "~b".into()]);
    assert_eq!(config.default_device.as_deref(), Some("~/c"));
}

#[test]
fn the_flag_takes_pythons_log_levels() {
    for level in ["DEBUG", "WARNING", "CRITICAL"] {
        ios_mcp::cli::command().try_get_matches_from(["ios-mcp", "--log-level", level]).unwrap();
    }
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
fn another_programs_keys_are_layered_typed_and_checked_as_ours_are() {
    #[derive(Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Other {
        is_on: bool,
        limit: u32,
        name: Option<String>,
    }
    let other =
        |dotenv, environment| load(&[(DOTENV, dotenv)], environment).unwrap().settings::<Other>("IOS_OTHER_");
    let read = other(
        "IOS_OTHER_IS_ON=yes\nIOS_OTHER_LIMIT=1",
        &[("ios_other_limit", "2"), ("IOS_OTHER_NAME", " 7 ")],
    );
    assert_eq!(read, Ok(Other { is_on: true, limit: 2, name: Some("7".into()) }));
    assert_has(other("IOS_OTHER_LIMT=1", &[]).unwrap_err(), "the nearest is IOS_OTHER_LIMIT");
    assert_has(other("IOS_OTHER_LIMIT=x", &[]).unwrap_err(), "IOS_OTHER_LIMIT in .env: expected a number");
    assert_has(other("IOS_OTHER_DIGEST__MAX_NODES=1", &[]).unwrap_err(), "is not a setting");
}
