use std::fs;

use ios_mcp::virtual_phone::ui::{Effect, Row};
use ios_mcp::{Call, Config, Devices, Reply, Sources, Toolbox};
use serde_json::{Value, json};

use super::{APP, Bench};
use crate::assert_has;

struct Client {
    bench: Bench,
    toolbox: Toolbox,
}

impl Client {
    /// Its operator allows the folder `project` and the variable `SHARED`.
    async fn new() -> Self {
        let rows = [
            Row::button("More").on_tap([Effect::add("count", 1)]),
            Row::button("Delete Account").on_tap([Effect::set("deleted", "1")]),
            Row::text("Count {count}"),
            Row::text("4242 4242 4242 4242"),
        ];
        let bench = Bench::showing(rows).await;
        let project = bench.path("project").display().to_string();
        let environment = [
            ("IOS_MCP_FLOWS__FOLDERS", project.as_str()),
            ("IOS_MCP_FLOWS__VARIABLES", "SHARED"),
            ("IOS_MCP_ARTIFACTS_DIR", project.as_str()),
            ("SHARED", "yes"),
            ("MAESTRO_PRIVATE", "no"),
        ];
        let environment = environment.map(|(name, value)| (name.into(), value.into())).into();
        bench.write("ios-mcp.toml", "[flows]\nhosts = ['127.0.0.1']\ntrusted_phones = ['mine']");
        let sources =
            Sources { file: None, working_dir: bench.path(""), home: bench.path("home"), environment };
        let config = Config::load_from(&sources).unwrap();
        assert!(
            config.flows.hosts.is_empty() && config.flows.trusted_phones.is_empty(),
            "a project's file widens nothing"
        );
        Self { toolbox: Toolbox::with_session(Devices::new(&config), bench.session.clone()), bench }
    }

    async fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.toolbox.run(tool, arguments, &Call::default()).await
    }

    fn approve(&self) {
        let desk = ios_mcp::Desk::new(self.toolbox.devices().config());
        desk.questions().unwrap().pop().unwrap().answer(true).unwrap();
    }

    async fn run(&self, commands: &str) -> Reply {
        self.call("ios_run_flow", json!({"yaml": yaml(commands)})).await
    }
}

fn yaml(commands: &str) -> String {
    format!("appId: {APP}\n---\n{commands}")
}

#[tokio::test(start_paused = true)]
async fn a_saved_flow_runs_and_is_never_replaced_unasked() {
    let client = Client::new().await;
    let path = client.bench.path("project/flows/more.yaml");
    assert_has(client.call("ios_save_flow", json!({"path": path})).await.text, "nothing to save");
    client.call("ios_tap", json!({"target": "More"})).await;
    assert_has(client.call("ios_save_flow", json!({"path": path})).await.text, "saved 3 steps");
    let reply = client.call("ios_run_flow", json!({"path": path})).await;
    assert!(!reply.is_error && reply.text.contains("virtual"), "{}", reply.text);
    assert_eq!(client.bench.value("count"), "2");

    fs::write(&path, "appId: mine\n---\n- back").unwrap();
    assert_has(client.call("ios_save_flow", json!({"path": path})).await.text, "exists");
    assert_eq!(fs::read_to_string(&path).unwrap(), "appId: mine\n---\n- back");
    assert!(!client.call("ios_save_flow", json!({"path": path, "overwrite": true})).await.is_error);
    assert_has(fs::read_to_string(&path).unwrap(), "tapOn");

    fs::write(&path, "on: push").unwrap();
    assert_has(
        client.call("ios_save_flow", json!({"path": path, "overwrite": true})).await.text,
        "not a flow",
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "on: push");
}

#[tokio::test(start_paused = true)]
async fn the_gate_applies_and_a_flow_goes_on_after_approval() {
    let client = Client::new().await;
    let commands = "- tapOn: More\n- tapOn: Delete Account";
    let reply = client.run(commands).await;
    assert_eq!((&reply.json["code"], &reply.json["from"]), (&json!("action_requires_approval"), &json!("4")));
    assert_eq!(client.bench.value("deleted"), "");
    client.approve();
    let reply = client.call("ios_run_flow", json!({"yaml": yaml(commands), "from": "4"})).await;
    assert_eq!([client.bench.value("count"), client.bench.value("deleted")], ["1", "1"], "{}", reply.text);
}

#[tokio::test(start_paused = true)]
async fn a_repeated_key_does_not_run_the_flow_again() {
    let client = Client::new().await;
    let run =
        async |commands| client.call("ios_run_flow", json!({"yaml": yaml(commands), "idem_key": "k"})).await;
    assert_eq!(run("- tapOn: More").await, run("- tapOn: More").await);
    assert!(run("- back").await.is_error);
    assert_eq!(client.bench.value("count"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_repeated_key_goes_on_from_the_flows_question() {
    let client = Client::new().await;
    let arguments = json!({"yaml": yaml("- tapOn: More\n- tapOn: Delete Account"), "idem_key": "k"});
    assert!(client.call("ios_run_flow", arguments.clone()).await.is_error);
    client.approve();
    for _ in 0..2 {
        let reply = client.call("ios_run_flow", arguments.clone()).await;
        assert!(!reply.is_error, "{}", reply.text);
    }
    assert_eq!([client.bench.value("count"), client.bench.value("deleted")], ["1", "1"]);
}

#[tokio::test(start_paused = true)]
async fn a_clients_flow_reaches_only_what_the_operator_lists() {
    let client = Client::new().await;
    let reply = client.run("- assertTrue: ${SHARED === 'yes' && !MAESTRO_PRIVATE}").await;
    assert!(!reply.is_error, "{}", reply.text);
    let outside = client.bench.write("outside.yaml", &yaml("- back"));
    for reply in [
        client.call("ios_run_flow", json!({"path": outside})).await,
        client.call("ios_save_flow", json!({"path": outside, "overwrite": true})).await,
        client.run(&format!("- runFlow: {}", outside.display())).await,
        client.run(&format!("- startRecording: {}", client.bench.path("project/video").display())).await,
    ] {
        assert_has(reply.text, "outside the folders");
    }
    assert_has(client.run("- copyTextFrom: .*4242").await.text, "private data");
}
