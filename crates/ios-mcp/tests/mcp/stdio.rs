//! The binary on standard input and output, spoken to in plain JSON-RPC.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpListener;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::Instant;

use ios_mcp::{Config, Desk};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{LEGACY, RISKY_URL, SETTINGS, assert_has, hello, ios_mcp, stateless_meta, text};

struct Client {
    server: Child,
    output: Lines<BufReader<ChildStdout>>,
    meta: Value,
    sent: u64,
    home: TempDir,
}

impl Client {
    fn start(meta: Value) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = ios_mcp(home.path());
        command.env("IOS_MCP_DEFAULT_DEVICE", "virtual").env("IOS_MCP_TOOLSETS", "gestures");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(server.stdout.take().unwrap()).lines(), server, meta, sent: 0, home }
    }

    fn legacy(capabilities: Value) -> Self {
        let mut client = Self::start(json!({"progressToken": "p"}));
        client.request("initialize", hello(LEGACY, &capabilities));
        client.write(json!({"method": "notifications/initialized"}));
        client
    }

    fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn send(&mut self, method: &str, mut params: Value) -> u64 {
        self.sent += 1;
        params["_meta"] = self.meta.clone();
        self.write(json!({"id": self.sent, "method": method, "params": params}));
        self.sent
    }

    fn read(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.output.by_ref().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).find(wanted).unwrap()
    }

    /// The next reply, or request of the server's.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.read(|message| message.get("id").is_some())
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Answers the form that a call raised, and gives the call's reply.
    fn fill(&mut self, form: &Value, result: Value) -> Value {
        assert_eq!(form["method"], "elicitation/create", "{form}");
        self.write(json!({"id": form["id"], "result": result}));
        self.read(|message| message.get("id").is_some())
    }

    fn launches_sent(&mut self) -> usize {
        let trail = self.call("ios_export_trace", json!({}));
        text(&trail).lines().filter(|line| line.contains("launch")).count()
    }

    fn desk(&self) -> Desk {
        Desk::new(&Config { state_dir: self.home.path().join(".ios-mcp"), ..Config::default() })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

#[test]
fn it_lists_tools_with_honest_hints_and_refuses_the_rest() {
    let mut client = Client::legacy(json!({}));
    let listed = client.request("tools/list", json!({}));
    let hints = |name: &str| {
        let tool = listed["result"]["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name)?;
        Some(["readOnlyHint", "destructiveHint"].map(|hint| tool["annotations"][hint] == true))
    };
    let seen = ["ios_observe", "ios_tap", "ios_pinch", "ios_reset_app"].map(hints);
    assert_eq!(seen, [Some([true, false]), Some([false, true]), Some([false, false]), None]);
    assert_eq!(["ios_save_flow", "ios_open_session"].map(hints), [Some([false, true]); 2]);
    assert_has(&client.call("ios_reset_app", json!({}))["error"], "IOS_MCP_TOOLSETS");
    assert_has(&client.call("TAP", json!({}))["error"], "the nearest is ios_tap");
    assert_has(&client.call("ios_open", json!({}))["error"], "the nearest is ios_open_");
    let wrong = client.call("ios_tap", json!({"taget": "A"}));
    assert_eq!(wrong["result"]["isError"], true);
    assert_has(text(&wrong), "It takes ref, target,");
}

#[test]
fn it_serves_pictures_resources_and_the_prompt() {
    let mut client = Client::legacy(json!({}));
    let early = client.request("resources/read", json!({"uri": "ios://session/screenshot"}));
    assert_has(&early["error"], "no session is open");
    assert_has(text(&client.call("ios_open_session", json!({"app": SETTINGS}))), "Accessibility");
    assert_has(&client.call("ios_screenshot", json!({}))["result"]["content"][1]["data"], "\"/9j/");
    let listed = client.request("resources/list", json!({}));
    let resources = listed["result"]["resources"].as_array().unwrap();
    assert_eq!(resources.len(), 5);
    for resource in resources {
        let read = client.request("resources/read", json!({"uri": resource["uri"]}));
        assert_eq!(read["result"]["contents"][0]["mimeType"], resource["mimeType"], "{read}");
    }
    assert_has(client.request("prompts/get", json!({"name": "ios_operator"})), "ios_expect");
}

const LISTS: [&str; 4] = ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

#[test]
fn a_faulty_request_gets_the_code_that_its_revision_gives() {
    let stateless = Client::start(stateless_meta(&json!({})));
    for (mut client, no_resource) in [(Client::legacy(json!({})), -32002), (stateless, -32602)] {
        let faults = [
            ("resources/read", json!({"uri": "ios://other"}), no_resource),
            ("resources/read", json!({"uri": "ios://capabilities"}), no_resource),
            ("resources/read", json!({}), -32602),
            ("prompts/get", json!({}), -32602),
            ("prompts/get", json!({"name": "other"}), -32602),
            ("tools/call", json!({}), -32602),
            ("other", json!({}), -32601),
        ];
        for (method, params, code) in
            faults.into_iter().chain(LISTS.map(|list| (list, json!({"cursor": "x"}), -32602)))
        {
            assert_eq!(client.request(method, params.clone())["error"]["code"], code, "{method} {params}");
        }
    }
}

#[test]
fn where_there_is_no_handshake_every_result_names_the_server() {
    let mut client = Client::start(stateless_meta(&json!({"elicitation": {}})));
    let others = [
        ("resources/read", json!({"uri": "ios://session"})),
        ("prompts/get", json!({"name": "ios_operator"})),
        ("tools/call", json!({"name": "ios_session_status"})),
        ("tools/call", json!({"name": "ios_open_url", "arguments": {"url": RISKY_URL}})),
    ];
    for (method, params) in LISTS.map(|list| (list, json!({}))).into_iter().chain(others) {
        let result = &client.request(method, params)["result"];
        assert_eq!(result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "ios-mcp", "{method}");
        assert!(result["resultType"].is_string(), "{method}");
    }
}

#[test]
fn a_wait_repeats_its_progress_at_most_once_a_second() {
    let (mut client, began) = (Client::legacy(json!({})), Instant::now());
    client.call("ios_observe", json!({}));
    client
        .send("tools/call", json!({"name": "ios_wait_for", "arguments": {"text": "Never", "timeout_s": 1}}));
    let reports = (0..).take_while(|_| client.read(|_| true).get("id").is_none()).count() as u64;
    assert!((1..=began.elapsed().as_secs() + 1).contains(&reports), "{reports}");
}

#[test]
fn a_long_call_reports_progress_lets_a_halt_pass_and_can_be_cancelled() {
    let mut client = Client::legacy(json!({}));
    let id = client.send(
        "tools/call",
        json!({"name": "ios_wait_for", "arguments": {"text": "Never", "timeout_s": 600}}),
    );
    client.read(|message| message["params"]["message"].as_str().is_some_and(|line| line.contains("waiting")));
    assert_has(text(&client.call("ios_halt", json!({}))), "halted");
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    let id = client.send("tools/call", json!({"name": "ios_observe"}));
    assert_has(text(&client.read(|message| message["id"] == id)), "Settings");
}

#[test]
fn only_a_ticked_form_approves() {
    let mut client = Client::legacy(json!({"elicitation": {}}));
    for (answer, outcome) in [
        (json!({"result": {"action": "decline"}}), "ios-agent approve"),
        (json!({"result": {"action": "accept", "content": {}}}), "ios-agent approve"),
        (json!({"result": {"action": "accept", "content": {"approve": false}}}), "action_rejected_by_policy"),
        (json!({"result": {"action": "cancel"}}), "ios-agent approve"),
        (json!({"error": {"code": -32601, "message": "no"}}), "ios-agent approve"),
        (json!({"result": {"action": "accept", "content": {"approve": true}}}), "Call 5550100"),
    ] {
        let (question, mut answer) = (client.call("ios_open_url", json!({"url": RISKY_URL})), answer);
        assert_eq!(question["method"], "elicitation/create", "{question}");
        answer["id"] = question["id"].clone();
        client.write(answer);
        assert_has(text(&client.read(|message| message.get("id").is_some())), outcome);
    }
}

#[test]
fn a_declined_route_goes_on_from_its_question_once_a_person_approves_at_the_desk() {
    let mut client = Client::legacy(json!({"elicitation": {}}));
    let route =
        json!({"steps": [format!("launch {SETTINGS}"), format!("open_url {RISKY_URL}")], "idem_key": "k"});
    let form = client.call("ios_steps", route.clone());
    assert_has(text(&client.fill(&form, json!({"action": "decline"}))), "action_requires_approval");
    let [question] = client.desk().questions().unwrap().try_into().unwrap();
    assert!(question.answer(true).unwrap());

    assert_has(text(&client.call("ios_steps", route)), "Call 5550100");
    assert_eq!(client.launches_sent(), 1);
}

#[test]
fn a_question_dies_with_a_killed_server() {
    let mut client = Client::legacy(json!({}));
    client.call("ios_open_url", json!({"url": RISKY_URL}));
    let [question] = client.desk().questions().unwrap().try_into().unwrap();
    client.server.kill().and_then(|()| client.server.wait()).unwrap();
    assert!(!question.answer(true).unwrap() && client.desk().questions().unwrap().is_empty());
}

#[test]
fn only_choosing_always_in_the_form_trusts_an_app() {
    let mut client = Client::legacy(json!({"elicitation": {}}));
    client.call("ios_open_session", json!({"app": SETTINGS}));
    for (content, trusted) in [
        (json!({"approve": false, "scope": "always in this app"}), vec![]),
        (json!({"approve": true, "scope": true}), vec![]),
        (json!({"approve": true, "scope": "always in this app"}), vec![SETTINGS]),
    ] {
        client.call("ios_launch_app", json!({"bundle_id": SETTINGS, "fresh": true}));
        let form = client.call("ios_tap", json!({"target": "General", "effect": "deletes"}));
        assert_has(&form["params"]["requestedSchema"], "always in this app");
        client.fill(&form, json!({"action": "accept", "content": content}));
        assert_eq!(client.desk().trusted_apps().list(), trusted);
    }
    let unasked = client.call("ios_tap", json!({"target": "About", "effect": "deletes"}));
    assert_eq!(unasked["result"]["isError"], false, "{unasked}");
}

#[test]
fn a_cancelled_call_withdraws_its_form() {
    let mut client = Client::legacy(json!({"elicitation": {}}));
    let question = client.call("ios_open_url", json!({"url": RISKY_URL}));
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": client.sent}}));
    let withdrawal = client.read(|message| message["method"] == "notifications/cancelled");
    assert_eq!(withdrawal["params"]["requestId"], question["id"]);
}

#[test]
fn a_repeated_call_goes_on_from_its_question() {
    let mut client = Client::start(stateless_meta(&json!({"elicitation": {}})));
    let steps = json!([format!("launch {SETTINGS}"), format!("open_url {RISKY_URL}")]);
    let mut call = json!({"name": "ios_steps", "arguments": {"steps": steps}});
    let yes = json!({"approve": {"action": "accept", "content": {"approve": true}}});

    call["inputResponses"] = yes;
    let asked = client.request("tools/call", call.clone());
    assert_eq!(
        asked["result"]["resultType"], "input_required",
        "an answer given in advance counts for nothing"
    );
    call["requestState"] = asked["result"]["requestState"].clone();
    let mut other = call.clone();
    other["arguments"]["steps"] = json!(["open_url tel:911"]);
    assert_has(&client.request("tools/call", other)["error"], "another call");

    let done = client.request("tools/call", call.clone());
    assert_eq!(done["result"]["isError"], false, "{done}");
    assert_has(&client.request("tools/call", call)["error"], "spent");
    assert_eq!(client.launches_sent(), 1);
}

/// A server of our own that answers every request with `body`.
fn impostor(body: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 8192]);
            let _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    url
}

#[test]
fn a_bad_address_is_a_typed_error_and_the_server_goes_on() {
    let dead = format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let treeless = r#"{"value": {"os": {"version": "26.0"}, "sessionId": "s"}, "sessionId": "s"}"#;
    let mut client = Client::legacy(json!({}));
    for url in [dead, impostor("<html>hello</html>"), impostor(treeless), "http://".into()] {
        let reply = client.call("ios_open_session", json!({"device": url}));
        let (code, rest) = text(&reply).split_once(": ").unwrap();
        assert!(
            serde_json::from_value::<ios_mcp::Code>(code.into())
                .is_ok_and(|code| code != ios_mcp::Code::Internal),
            "{reply}"
        );
        assert!(reply["result"]["isError"] == true && rest.lines().count() >= 2, "{reply}");
    }
    assert_has(
        text(&client.call("ios_open_session", json!({"device": "virtual"}))),
        "opened Virtual iPhone (virtual)\n",
    );
}

#[test]
fn it_exits_cleanly_when_the_client_hangs_up_or_signals() {
    let (mut left, mut signalled) = (Client::legacy(json!({})), Client::legacy(json!({})));
    left.call("ios_observe", json!({}));
    drop(left.server.stdin.take());
    let _input = signalled.server.stdin.take();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", signalled.server.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(left.server.wait().unwrap().success() && signalled.server.wait().unwrap().success());
}

#[test]
fn listings_are_json_on_request_and_bad_settings_exit_2() {
    let home = tempfile::tempdir().unwrap();
    for (command, field) in [("devices", "devices"), ("doctor", "checks")] {
        let output = ios_mcp(home.path()).args([command, "--json"]).output().unwrap();
        assert!(serde_json::from_slice::<Value>(&output.stdout).unwrap()[field].is_array(), "{command}");
    }
    let output = ios_mcp(home.path()).env("IOS_MCP_TOOLSET", "all").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_has(String::from_utf8_lossy(&output.stderr), "IOS_MCP_TOOLSETS");
}

#[test]
fn the_argument_that_gemini_cli_adds_is_ignored() {
    let reply = Client::legacy(json!({})).call("ios_observe", json!({"wait_for_previous": true}));
    assert_has(text(&reply), "Home Screen");
}
