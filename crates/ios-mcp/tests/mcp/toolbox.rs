use std::os::unix::fs::PermissionsExt;

use ios_mcp::tools::{self, Kind, ToolCall};
use ios_mcp::{Call, Config, Desk, Devices, Reply, Toolbox};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::{RISKY_URL, SETTINGS, assert_has};

struct Bench {
    toolbox: Toolbox,
    desk: Desk,
    home: TempDir,
}

impl Bench {
    fn with(change: impl FnOnce(&mut Config)) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut config =
            Config { state_dir: home.path().into(), session: Default::default(), ..Config::default() };
        config.default_device = Some("virtual".into());
        (config.devices.host.home, config.devices.host.path) = (home.path().into(), "".into());
        config.devices.host.usbmuxd = home.path().join("usbmuxd");
        change(&mut config);
        Self { toolbox: Toolbox::new(Devices::new(&config)), desk: Desk::new(&config), home }
    }

    fn new() -> Self {
        Self::with(|_| {})
    }

    async fn run(&self, line: &str) -> Reply {
        let ToolCall { tool, arguments } = ToolCall::from_line(line).unwrap();
        self.toolbox.run(tool.name, arguments, &Call::default()).await
    }

    async fn ok(&self, line: &str) -> String {
        let reply = self.run(line).await;
        assert!(!reply.is_error, "{line}: {}", reply.text);
        reply.text
    }

    async fn fails(&self, line: &str, code: &str) {
        let reply = self.run(line).await;
        assert!(reply.is_error && reply.json["code"] == code, "{line}: {}", reply.text);
    }

    fn answer(&self, granted: bool) {
        let [question] = self.desk.questions().unwrap().try_into().unwrap();
        question.answer(granted).unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_route_runs_and_a_broken_one_runs_nothing() {
    let bench = Bench::new();
    assert_has(bench.ok(&format!("open --app {SETTINGS}")).await, "Accessibility");
    bench.fails("steps 'tap Accessibility' 'tap'", "invalid_argument").await;
    bench.ok(r#"steps 'tap Accessibility' 'tap "Display & Text Size"' 'set "Bold Text" on'"#).await;
    bench.ok("expect 'Bold Text' --value on").await;
    assert!(bench.run("steps 'tap Teleport'").await.is_error);
}

#[tokio::test(start_paused = true)]
async fn every_tool_takes_its_required_arguments_and_says_that_the_device_is_virtual() {
    let sample = |kind| match kind {
        Kind::Choice(words) => json!(words[0]),
        Kind::Number => json!(2),
        Kind::Object => json!({"aps": {}}),
        Kind::List(_) => json!(["scroll"]),
        _ => json!("a:b"),
    };
    let needs_more = ["tap", "drag", "set_value", "expect", "set_device_state"];
    for tool in tools::all().filter(|tool| {
        tool.name != "doctor" && !tool.name.ends_with("_flow") && !needs_more.contains(&tool.name)
    }) {
        let bench = Bench::new();
        bench.ok("open").await;
        let required = tool.params().filter(|param| param.required);
        let arguments: Map<_, _> = required.map(|param| (param.name.into(), sample(param.kind))).collect();
        let reply = bench.toolbox.run(tool.name, Value::Object(arguments), &Call::default()).await;
        assert!(reply.text.contains("virtual"), "{}: {}", tool.name, reply.text);
    }
}

#[tokio::test]
async fn the_virtual_iphone_is_never_chosen_silently() {
    let bench = Bench::with(|config| config.default_device = None);
    let reply = bench.run("observe").await;
    assert!(reply.is_error && bench.toolbox.current().is_none(), "{}", reply.text);
}

#[tokio::test]
async fn after_a_device_fails_to_open_calls_do_not_fall_to_the_default() {
    let bench = Bench::new();
    bench.fails("open nonesuch", "device_unavailable").await;
    bench.fails("observe", "device_unavailable").await;
    bench.ok("open").await;
}

#[tokio::test(start_paused = true)]
async fn a_ref_never_opens_a_device() {
    let bench = Bench::new();
    bench.fails("tap e1", "element_stale").await;
    bench.fails("steps 'tap e1'", "element_stale").await;
}

#[tokio::test(start_paused = true)]
async fn a_halt_outlasts_the_session_and_a_persons_needs_a_person() {
    let (bench, launch) = (Bench::new(), format!("launch {SETTINGS}"));
    bench.ok("halt").await;
    bench.fails(&launch, "session_halted").await;
    bench.ok("close").await;
    bench.fails(&format!("open --app {SETTINGS}"), "session_halted").await;
    bench.ok("resume").await;

    bench.desk.set_halted(true).unwrap();
    bench.fails("resume", "session_halted").await;
    bench.ok("close").await;
    bench.fails(&launch, "session_halted").await;
    bench.desk.set_halted(false).unwrap();
    bench.ok(&launch).await;
}

#[tokio::test(start_paused = true)]
async fn a_persons_halt_stops_a_running_route() {
    let bench = Bench::new();
    bench.ok(&format!("launch {SETTINGS}")).await;
    let halt = async {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        bench.desk.set_halted(true).unwrap();
    };
    let (reply, ()) =
        tokio::join!(bench.run("steps 'tap Accessibility' 'tap \"Display & Text Size\"'"), halt);
    assert_has(reply.text, "session_halted");
}

#[tokio::test(start_paused = true)]
async fn an_approval_at_the_desk_serves_the_client_that_asked_once() {
    let (mut bench, call) = (Bench::new(), format!("open_url {RISKY_URL}"));
    bench.fails(&format!("{call} --approve yes"), "action_requires_approval").await;
    assert_eq!(bench.home.path().join("approvals").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    bench.answer(false);
    bench.fails(&call, "action_rejected_by_policy").await;
    bench.fails(&call, "action_requires_approval").await;
    bench.answer(true);

    let other = Toolbox::new(Devices::new(bench.toolbox.devices().config()));
    let asker = std::mem::replace(&mut bench.toolbox, other);
    bench.fails(&call, "action_requires_approval").await;
    bench.toolbox = asker;
    bench.ok(&call).await;
    bench.ok("press home").await;
    bench.fails(&call, "action_requires_approval").await;
}

#[tokio::test(start_paused = true)]
async fn an_approval_at_the_desk_expires() {
    let (bench, call) = (Bench::new(), format!("open_url {RISKY_URL}"));
    bench.fails(&call, "action_requires_approval").await;
    bench.answer(true);
    for entry in bench.home.path().join("approvals").read_dir().unwrap() {
        let earlier = std::time::SystemTime::now() - std::time::Duration::from_secs(121);
        std::fs::File::open(entry.unwrap().path()).unwrap().set_modified(earlier).unwrap();
    }
    bench.fails(&call, "action_requires_approval").await;
}

#[tokio::test(start_paused = true)]
async fn a_ref_of_a_closed_session_names_nothing_in_the_next() {
    let bench = Bench::new();
    let first = bench.ok("open").await;
    let icon = first.lines().find(|line| line.contains(" icon ")).unwrap().split(' ').next().unwrap();
    bench.ok("close").await;
    bench.ok("open").await;
    assert_has(bench.run(&format!("tap {icon}")).await.text, "element_stale");
}

#[tokio::test(start_paused = true)]
async fn a_full_size_screenshot_is_a_file_and_never_sent_to_the_model() {
    let reply = Bench::new().run("screenshot").await;
    assert!(reply.image.is_some() && reply.json["height"] == 1568, "{}", reply.text);
    let bench = Bench::new();
    let reply = bench.run("screenshot --full-size").await;
    assert!(reply.image.is_none() && reply.json["height"] == 2622, "{}", reply.text);
    assert!(std::fs::read(reply.text.lines().next().unwrap()).unwrap().starts_with(&[0xff, 0xd8]));
}

#[tokio::test(start_paused = true)]
async fn the_desk_holds_only_an_open_sessions_latest_question() {
    let bench = Bench::new();
    let questions = || bench.desk.questions().unwrap();
    for number in ["5550100", "5550199"] {
        bench.fails(&format!("open_url tel:{number}"), "action_requires_approval").await;
    }
    let [latest] = <[_; 1]>::try_from(questions()).unwrap();
    assert_has(&latest.text, "5550199");
    bench.ok("close").await;
    assert!(questions().is_empty() && !latest.answer(true).unwrap());
}

#[tokio::test(start_paused = true)]
async fn no_filter_reaches_a_blocked_apps_log() {
    let lists: [fn(&mut Config); 3] = [
        |_| {},
        |config| config.session.policy.app_blocklist = vec!["COM.APPLE.PREF*".into()],
        |config| config.session.policy.app_allowlist = vec!["com.example.other".into()],
    ];
    for (index, list) in lists.into_iter().enumerate() {
        let bench = Bench::with(list);
        bench.run("tap Settings").await;
        for predicate in ["Settings", "pid", "' '"] {
            let lines = bench.ok(&format!("logs --predicate {predicate}")).await;
            assert_eq!(lines.contains("Settings: launched"), index == 0, "{lines}");
        }
    }
}
