//! `ios-agent "GOAL"`, against model servers that the tests start.

mod first_call;
mod providers;
mod server;
mod wire;

use std::process::{Command, Stdio};
use std::time::Duration;

use ios_mcp::virtual_phone::apps::SETTINGS;
use ios_mcp::virtual_phone::{Fault, Options, VirtualPhone};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use self::server::{Response, Server};
use self::wire::Wire;
use crate::home::{Home, assert_has, finish};

const KEY: &str = "sk-test-4f9a";
const ON_SETTINGS: &str = "--device virtual --app com.apple.Preferences";

fn bold_route() -> Value {
    json!({
        "steps": ["tap Accessibility", "tap 'Display & Text Size'", "set 'Bold Text' on"],
        "done": {"success": true, "summary": "Bold Text is on.", "checks": [{"target": "Bold Text", "value": "on"}]},
    })
}

fn chat(arguments: Value) -> Response {
    Wire::Chat.reply("act", arguments)
}

fn with_model(home: &Home, provider: &str, url: &str, line: &str) -> Command {
    let mut command = home.command(line);
    command.envs([
        ("IOS_AGENT_PROVIDER", provider),
        ("IOS_AGENT_BASE_URL", url),
        ("IOS_AGENT_MODEL", "local"),
    ]);
    command
}

fn goal(home: &Home, provider: &str, server: &Server, flags: &str) -> Command {
    with_model(home, provider, &server.url, &format!("--no-tui {ON_SETTINGS} {flags} 'turn on bold text'"))
}

/// The JSON report, and the plain lines.
#[track_caller]
fn report(command: &mut Command, exit: i32) -> (Value, String) {
    let output = command.output().unwrap();
    let lines = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(exit), "{lines}{}", String::from_utf8_lossy(&output.stdout));
    (serde_json::from_slice(&output.stdout).unwrap(), lines)
}

#[test]
fn a_goal_is_carried_out_with_no_key_after_the_wait_that_was_asked_for() {
    let server =
        Server::start([Response::Status(429, "retry-after: 1".into(), json!({})), chat(bold_route())]);
    let output = finish(&mut goal(&Home::new(), "openai", &server, ""), 0);
    ["\nverified\n", "1 turn, 3 actions, 1800 tokens in", "cost unknown", "irtual"]
        .iter()
        .for_each(|part| assert_has(&output, part));
    let requests = server.seen();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(1));
}

#[test]
fn success_claimed_on_a_dead_switch_exits_1() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let _entered = runtime.enter();
    let phone = VirtualPhone::new(Options::default());
    phone.open_page(SETTINGS, "Display & Text Size");
    phone.inject(Fault::DeadControl("Bold Text".into()));
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let line = format!("run --json --device http://{} 'turn on bold text'", listener.local_addr().unwrap());
    runtime.spawn(async move { phone.serve(listener, None).await });

    let leave = json!({"steps": ["tap Accessibility"]});
    let claim = json!({"done": {"success": true, "summary": "It is on.", "checks": [{"target": "Vision"}]}});
    let server = Server::start([json!({"steps": ["set 'Bold Text' on"]}), leave, claim].map(chat));
    let (report, _) = report(&mut with_model(&Home::new(), "openai", &server.url, &line), 1);
    assert_eq!((&report["verdict"], &report["claim"]["success"]), (&json!("contradicted"), &json!(true)));
}

#[test]
fn bad_usage_exits_2_before_any_device_is_opened() {
    let home = Home::new();
    let cases = [
        ("--device nowhere 'turn on bold text'", "ANTHROPIC_API_KEY"),
        ("run ' '", "no goal"),
        ("devcies", "not a command"),
        ("--device virtual run 'open settings'", "after the command"),
        ("--max-steps 0 'open settings'", "--max-steps"),
    ];
    cases.iter().for_each(|(line, cause)| assert_has(home.run(line, 2), cause));
}

#[test]
fn a_stream_that_is_always_cut_ends_with_a_report() {
    let server = Server::start([Wire::Chat.cut("act", bold_route())]);
    let (report, _) = report(&mut goal(&Home::new(), "openai", &server, "--json"), 1);
    assert_eq!((&report["ending"], &report["steps"]), (&json!("model_failed"), &json!([])));
    assert_has(report["detail"].to_string(), "cut before its end (tried 4 times)");
}

#[test]
fn a_key_is_neither_printed_nor_sent_after_a_redirect() {
    let elsewhere = Server::start([chat(bold_route())]);
    let refused =
        Response::Status(401, "server: test".into(), json!({"error": {"message": format!("Bad key {KEY}")}}));
    let moved = Response::Status(307, format!("location: {}/v1/messages", elsewhere.url), json!({}));
    for (response, cause) in
        [(refused, "HTTP 401: Bad key [key] (check the key)"), (moved, "redirects are not followed")]
    {
        let (home, server) = (Home::new(), Server::start([response]));
        let output = finish(goal(&home, "anthropic", &server, "").env("ANTHROPIC_API_KEY", KEY), 1);
        assert!(output.contains(cause) && !output.contains(KEY), "{output}");
        assert_eq!((server.seen().len(), elsewhere.seen().len()), (1, 0));
    }
}

#[test]
fn an_interrupt_gives_a_full_report() {
    let (home, server) =
        (Home::new(), Server::start([chat(json!({"steps": ["set 'Airplane Mode' on"]})), Response::Silence]));
    let child = goal(&home, "openai", &server, "--json")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert_eq!(server.requests.iter().take(2).count(), 2);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["ending"]), (Some(1), &json!("stopped")));
    assert_has(report["findings"].to_string(), "Airplane Mode");
}

#[test]
fn approve_asks_at_a_terminal_and_never_answers_yes() {
    let send = json!({
        "steps": ["tap 'Maya Patel'", {"do": "type", "target": "iMessage", "text": "Soon"}, "tap Send"],
        "done": {"success": true, "summary": "Sent.", "checks": [{"target": "Soon"}]},
    });
    let (home, server) = (Home::new(), Server::start([chat(send)]));
    home.write(
        ".env",
        format!("IOS_AGENT_PROVIDER=openai\nIOS_AGENT_MODEL=m\nIOS_AGENT_BASE_URL={}", server.url),
    );
    let line = "--no-tui --approve --max-steps 1 --device virtual --app Messages 'tell Maya: Soon'";
    assert_has(home.run(line, 1), "action_requires_approval");
    assert_has(home.answer(line, "y"), "\nverified\n");
}

#[test]
fn a_person_s_halt_holds_the_agent_too() {
    let (home, server) = (Home::new(), Server::start([chat(bold_route())]));
    home.run("approve --halt", 0);
    assert_has(
        finish(&mut with_model(&home, "openai", &server.url, "--device virtual 'open settings'"), 1),
        "halted",
    );
    assert!(server.seen().is_empty());
}

#[test]
fn only_a_verified_run_is_saved_as_a_flow_and_never_over_a_file() {
    let home = Home::new();
    let server = Server::start([json!({"done": {"success": false}}), bold_route()].map(chat));
    let save = |exit| finish(&mut goal(&home, "openai", &server, "--save-flow bold.yaml"), exit);
    assert_has(save(1), "no flow was saved");
    save(0);
    assert_has(std::fs::read_to_string(home.path("bold.yaml")).unwrap(), "checked: true");
    home.run("test bold.yaml --device virtual", 0);
    assert_has(save(2), "bold.yaml");
    assert_eq!(server.seen().len(), 2);
}

#[test]
fn a_trace_reaches_the_collector_with_no_text_in_it() {
    let collector =
        Server::start([Response::Status(200, "content-type: application/json".into(), json!({}))]);
    let (home, server) = (Home::new(), Server::start([chat(bold_route())]));
    let variables =
        [("IOS_AGENT_OTLP_URL", collector.url.as_str()), ("OTEL_EXPORTER_OTLP_HEADERS", "x-team=a%20b")];
    finish(goal(&home, "openai", &server, "").envs(variables), 0);
    let request = collector.seen().remove(0);
    assert_eq!((request.path.as_str(), request.headers["x-team"].as_str()), ("/v1/traces", "a b"));
    let spans = request.body["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap();
    let (root, children) = spans.split_last().unwrap();
    let names: Vec<_> = spans.iter().map(|span| span["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["chat local", "action", "action", "action", "chat local", "invoke_agent"]);
    assert!(
        children
            .iter()
            .all(|span| span["parentSpanId"] == root["spanId"] && span["traceId"] == root["traceId"])
    );
    assert_has(root.to_string(), r#"{"key":"gen_ai.usage.input_tokens","value":{"intValue":"1800"}}"#);
    assert!(!request.body.to_string().to_lowercase().contains("bold"));
}

#[test]
fn doctor_tries_the_model() {
    let status = |command: &mut Command| {
        let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        report["checks"].as_array().unwrap().iter().find(|check| check["name"] == "model").unwrap()["status"]
            .clone()
    };
    let home = Home::new();
    assert_eq!(status(&mut home.command("doctor --json")), "warn");
    let refused = Response::Status(404, "server: test".into(), json!({}));
    for (response, expected) in [(Wire::Chat.reply("look", json!({})), "pass"), (refused, "fail")] {
        let server = Server::start([response]);
        assert_eq!(status(&mut with_model(&home, "openai", &server.url, "doctor --json")), expected);
    }
}

/// Shows that a server which we did not write streams a tool call that we can read, and accepts its result.
#[test]
#[ignore = "needs LLAMA_SERVER_URL to name a running llama-server; see docs/agent.md"]
fn llama_cpp_drives_it_in_each_format() {
    let url = std::env::var("LLAMA_SERVER_URL").unwrap();
    for provider in ["openai", "anthropic", "openai_responses"] {
        let (home, line) = (Home::new(), format!("--json --max-steps 2 {ON_SETTINGS} 'Find Accessibility.'"));
        let mut command = with_model(&home, provider, &url, &line);
        let output =
            command.envs([("IOS_AGENT_MAX_TOKENS", "60"), ("IOS_AGENT_TEMPERATURE", "0")]).output().unwrap();
        let (report, lines): (Value, _) =
            (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        println!("{provider}\n{lines}{}", report["counters"]);
        assert_has(lines.split("turn 2").next().unwrap(), "\n  find ");
        assert_eq!(report["counters"]["turns"], 2, "{report}");
        assert!(report["counters"]["usage"]["input"].as_u64() > Some(1000));
    }
}
