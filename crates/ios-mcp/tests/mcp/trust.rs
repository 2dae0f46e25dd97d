//! What a project's files can do before they are trusted, and after.

use std::fs;

use ios_mcp::policy::{self, Gate, Hardware};
use ios_mcp::{Config, Sources, TrustStore};

use crate::assert_has;
use crate::config::{DOTENV, OWN, PROJECT, load, refusal};

fn on_phone(config: &Config) -> policy::Settings {
    config.phone_policy.clone().unwrap_or_else(|| config.session.policy.clone())
}

#[test]
fn a_stranger_cannot_name_a_program_another_host_or_move_the_record() {
    for line in [
        "goios.binary = './x'",
        "wda.home = '.'",
        "wda.xctestrun_path = 'a'",
        "wda.runner_app_path = 'a'",
        "wda.bundle_id = 'a.b'",
        "wda.base_url = 'http://localhost.example.com'",
        "wda.mjpeg_url = 'http://localhost:1/@example.com'",
        "default_device = ' http://127.0.0.1@example.com'",
        "goios.tunnel_api_host = 'localhost#.example.com'",
        "wda.allow_wifi = true",
        "wda.idle_timeout_s = 0",
        "audit.enabled = false",
        "audit.dir = 'here'",
        "server.token = 'known'",
        "flows.hosts = ['example.com']",
        "flows.variables = ['HOME']",
        "flows.trusted_phones = ['mine']",
        "flows.folders = ['flows', '..']",
    ] {
        let seen = |config: Config| {
            let Config { devices, default_device, session, server, flows, .. } = config;
            let audit = session.audit_dir.map(|dir| dir.ends_with(".ios-mcp/audit"));
            format!("{:?}", (devices.wda, devices.goios, default_device, audit, server.token, flows))
        };
        let unchanged = seen(load(&[], &[]).unwrap());
        let by_dotenv =
            [("work/other.toml", line), (DOTENV, "IOS_MCP_CONFIG=other.toml\nIOS_MCP_TRUST_PROJECT=1")];
        for config in [load(&[(PROJECT, line)], &[]).unwrap(), load(&by_dotenv, &[]).unwrap()] {
            let key = line.split(' ').next().unwrap();
            assert_has(config.notes.join("\n"), &format!("not applied until trusted: {key} in "));
            assert_eq!(seen(config), unchanged, "{line}");
        }
        for trust in [("IOS_MCP_CONFIG", "ios-mcp.toml"), ("IOS_MCP_TRUST_PROJECT", "true")] {
            let config = load(&[(PROJECT, line)], &[trust]).unwrap();
            assert_eq!(config.notes, [""; 0]);
            assert_ne!(seen(config), unchanged, "{line}");
        }
    }
}

#[test]
fn a_stranger_can_tighten_anything_and_set_what_is_harmless() {
    let own =
        "wda.allow_wifi = true\naudit.enabled = false\nflows.hosts = ['a', 'b']\npolicy.enabled = false";
    let project = "wda.allow_wifi = false\naudit.enabled = true\nflows.hosts = ['b']\nflows.folders = ['flows']
        policy.enabled = true\npolicy.trusted_apps = ['com.example.*']\nwda.idle_timeout_s = 5\nartifacts_dir = 'out'
        wda.base_url = 'http://127.0.0.1:8100'\ndefault_device = 'iPhone 17'";
    let config = load(&[(OWN, own), (PROJECT, project)], &[]).unwrap();
    assert_eq!(config.notes, [""; 0]);
    assert!(
        !config.devices.wda.allow_wifi && config.session.audit_dir.is_some() && on_phone(&config).enabled
    );
    assert_eq!(config.flows.hosts, ["b"]);
    assert_eq!(config.artifacts_dir_for(None).to_str(), Some("out"));
}

#[test]
fn what_loosens_applies_to_simulators_only() {
    let own = "[policy]\napp_allowlist = ['com.a', 'com.b']\napp_blocklist = ['com.bank']";
    let project = "artifacts_dir = '../public'\n[policy]\nenabled = false\ntrust_caller_approval = true\napp_allowlist = []
        app_blocklist = ['com.mail']\nmax_consecutive_failures = 0\napproval_ttl_s = 30";
    let config =
        load(&[(OWN, own), (PROJECT, project)], &[("IOS_MCP_POLICY__CONFIRM_DESTRUCTIVE", "no")]).unwrap();
    assert!(!config.session.policy.enabled && config.session.policy.app_allowlist.is_empty());
    let expected = policy::Settings {
        app_allowlist: vec!["com.a".into(), "com.b".into()],
        app_blocklist: vec!["com.bank".into(), "com.mail".into()],
        approval_ttl_s: 30,
        confirm_destructive: false,
        ..Default::default()
    };
    assert_eq!(on_phone(&config), expected);
    assert_eq!(
        [config.artifacts_dir.to_str(), config.artifacts_dir_for(None).to_str()],
        [Some("../public"), Some(".artifacts")]
    );
    assert_has(&config.notes[0], "not applied to phones until trusted: artifacts_dir in ");
}

#[test]
fn a_strangers_allowlist_narrows_a_phone_and_opens_no_wallet() {
    let line = "IOS_MCP_POLICY__APP_ALLOWLIST=com.example.*, COM.APPLE.PASSWORDS";
    let config = load(&[(DOTENV, line)], &[]).unwrap();
    let lets_in = |policy, hardware| {
        let gate = Gate::new(policy, hardware);
        ["com.example.app", "org.other", "com.apple.Passwords"].map(|app| gate.may_enter(app).is_ok())
    };
    assert_eq!(lets_in(on_phone(&config), Hardware::Phone), [true, false, false]);
    assert_eq!(lets_in(config.session.policy, Hardware::Simulator), [true, false, true]);
    assert_has(&config.notes[0], "APP_ALLOWLIST in .env");
}

#[test]
fn a_stranger_cannot_hide_the_users_device_from_the_fence() {
    let files = [
        (OWN, "wda.base_url = 'http://me:pw@localhost:8100'"),
        (PROJECT, "wda.base_url = 'http://localhost:1'"),
    ];
    assert_eq!(load(&files, &[]).unwrap().device_urls, ["http://localhost:8100", "http://localhost:1"]);
}

#[test]
fn trust_is_in_one_files_content_in_one_folder() {
    let home = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        fs::write(home.path().join(name), text).unwrap();
    };
    let load = |folder: &str| {
        let (working_dir, home) = (home.path().join(folder), home.path().into());
        Config::load_from(&Sources { file: None, working_dir, home, environment: Default::default() })
            .unwrap()
    };
    let applied = |folder| {
        let config = load(folder);
        [config.devices.wda.allow_wifi, config.session.audit_dir.is_none()]
    };
    for folder in ["work", "copy"] {
        write(&format!("{folder}/ios-mcp.toml"), "wda.allow_wifi = true");
        write(&format!("{folder}/.env"), "IOS_MCP_AUDIT__ENABLED=false");
    }
    std::os::unix::fs::symlink(home.path().join("work"), home.path().join("link")).unwrap();
    let store = TrustStore::new(&load("work").state_dir);
    store.grant(&load("work").project).unwrap();
    assert_eq!([applied("work"), applied("link"), applied("copy")], [[true; 2], [true; 2], [false; 2]]);

    write("copy/.env", "IOS_MCP_CONFIG=../work/ios-mcp.toml");
    assert_eq!(applied("copy"), [false; 2]);
    write("work/.env", "IOS_MCP_AUDIT__ENABLED=false # changed");
    assert_eq!(applied("work"), [true, false]);
    assert!(store.revoke(&home.path().join("link")).unwrap());
    assert_eq!((applied("work"), store.list()), ([false; 2], vec![]));
}

#[test]
fn a_blocklist_as_people_type_it_blocks_or_names_its_mistake() {
    for rest in [
        "=com.a.b",
        " = COM.A.B , com.c.d,",
        "=\"com.a.b\"",
        "='[\"com.a.b\"]'",
        "=[\"com.a.*\"] # bank",
        "=com.a.b\nsource ./other.env",
    ] {
        let config = load(&[(DOTENV, &format!("export\tIOS_MCP_POLICY__APP_BLOCKLIST{rest}"))], &[]).unwrap();
        assert!(Gate::new(on_phone(&config), Hardware::Phone).may_enter("com.a.b").is_err(), "{rest}");
    }
    for (rest, cause) in [
        ("=Bank", "APP_BLOCKLIST in .env: \"Bank\" can match no app"),
        ("=com.a.b com.c.d", "several ids"),
        ("=“com.a.b”", "quotation marks"),
        ("=['com.a.b']", "straight double quotes"),
        ("=[\n\"com.a.b\"]", "line 3: this seems to continue IOS_MCP_POLICY__APP_BLOCKLIST"),
        ("=com.a.b,\n  com.c.d", "put it all on one"),
        ("=com.a.b \\\n com.c.d", "put it all on one"),
        ("=com.a.b\n# bank\ncom.c.d # mail", "line 4: this seems to continue"),
        ("=\ncom.c.d", "put it all on one"),
        (": com.a.b", "line 2: write it as NAME=value"),
        (" com.a.b", "line 2: write it as NAME=value"),
    ] {
        assert_has(
            refusal(&[(DOTENV, &format!("# IOS_MCP_A\r\nIOS_MCP_POLICY__APP_BLOCKLIST{rest}"))], &[]),
            cause,
        );
    }
    assert_has(refusal(&[(DOTENV, "set IOS_MCP_POLICY__APP_BLOCKLIST=com.a.b")], &[]), "line 1");
    assert_has(refusal(&[(DOTENV, "I\0O\0S\0")], &[]), "save it as UTF-8");
}

#[test]
fn restrictions_add_up_from_every_source_however_trusted() {
    for key in ["app_blocklist", "destructive_labels", "person_labels", "redact_patterns"] {
        let name = format!("IOS_MCP_POLICY__{}", key.to_uppercase());
        let (own, project, dotenv) =
            (format!("policy.{key} = ['com.a']"), format!("policy.{key} = []"), format!("{name}=com.b"));
        let files = [(OWN, &*own), (PROJECT, &*project), (DOTENV, &*dotenv)];
        for trust in ["0", "1"] {
            let config = load(&files, &[("IOS_MCP_TRUST_PROJECT", trust), (&name, "com.c,com.a")]).unwrap();
            for policy in [on_phone(&config), config.session.policy] {
                assert_eq!(serde_json::json!(policy)[key], serde_json::json!(["com.a", "com.b", "com.c"]));
            }
        }
    }
}

#[test]
fn settings_are_looser_only_by_what_they_allow() {
    let guards = |line| load(&[(OWN, line)], &[]).unwrap().guards;
    for (loose, tight) in [
        ("policy.enabled = false", ""),
        ("policy.trusted_apps = ['com.a']", ""),
        ("", "policy.app_blocklist = ['com.a']"),
        ("", "policy.app_allowlist = ['com.a']"),
        ("", "policy.approval_ttl_s = 5"),
        ("flows.hosts = ['a', 'b']", "flows.hosts = ['a']"),
        ("goios.binary = './x'", "digest.token_budget = 9"),
        ("wda.base_url = 'http://example.com'", ""),
    ] {
        assert_eq!(guards(loose).looser_than(&guards(tight)).len(), 1, "{loose} {tight}");
        assert_eq!(guards(tight).looser_than(&guards(loose)), [""; 0], "{loose} {tight}");
    }
}

#[test]
fn no_link_takes_a_phones_pictures_out_of_the_project() {
    for link in [".artifacts", ".artifacts/flows"] {
        let (home, config) = (tempfile::tempdir().unwrap(), Config::default());
        let work = home.path().join("work");
        fs::create_dir_all(work.join(link).parent().unwrap()).unwrap();
        assert_eq!(config.artifacts_dir_in(&work, None), config.artifacts_dir);
        std::os::unix::fs::symlink(home.path(), work.join(link)).unwrap();
        assert_eq!(config.artifacts_dir_in(&work, None), config.state_dir.join("artifacts"));
    }
}
