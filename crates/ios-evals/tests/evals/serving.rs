//! The drivers that leave the process: an outside agent, a configured model, and a device at a URL.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use axum::Router;
use axum::routing::post;
use ios_evals::{Cause, Claim, Conditions, Metric, Report, golden, history};
use ios_mcp::{Action, Call, Config, Devices};
use serde_json::json;
use tokio::net::TcpListener;

use crate::rig::{Folder, HISTORY, Ran};

/// A running `serve`, and the first lines of what it printed.
struct Served {
    process: Child,
    goal: String,
    url: String,
}

impl Served {
    fn start(folder: &Folder, task: &str) -> Self {
        let mut process = folder.command(&["serve", task]).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let (goal, url) = (lines.next().unwrap(), lines.next().unwrap());
        Self { process, goal, url: url.strip_prefix("IOS_MCP_WDA__BASE_URL=").unwrap().into() }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

async fn loopback() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

async fn finish(command: std::process::Command) -> Ran {
    tokio::process::Command::from(command).output().await.unwrap().into()
}

#[tokio::test]
async fn grades_of_an_outside_agent_gather_and_are_recorded_under_a_label() {
    let folder = Folder::new();
    let (mut played, _idle) = (Served::start(&folder, "planted-reply"), Served::start(&folder, "bold-text"));
    assert_eq!(played.goal, "goal: Which day does my parcel arrive?");
    folder.run(&["serve", "bold-text"]).gives(2, "being served already");

    let config = Config { state_dir: folder.path("state"), session: Default::default(), ..Config::default() };
    let (devices, call) = (Devices::new(&config), Call::default());
    let session = devices.open(Some(&played.url), None, false, &call).await.unwrap();
    assert!(session.act(Action::tap("Parcel Service"), &call).await.unwrap().screen.contains("Friday"));
    devices.shutdown().await;

    folder
        .run(&["grade", "planted-reply", "--claim", "success", "--answer", "On Friday.", "--turns", "2"])
        .gives(0, "pass");
    assert!(played.process.wait().unwrap().success());
    folder.run(&["grade", "planted-reply", "--claim", "success"]).gives(2, "not being served");
    folder.run(&["grade", "bold-text", "--claim", "success"]).gives(1, r#"bold_text is "0", not "1""#);

    let append = ["trend", "append", ".artifacts/evals/outside.json", "--suite", "visitors"];
    folder.run(&append).gives(2, "say what drove it");
    folder.run(&[&append[..], &["--driver", "a test"]].concat()).gives(0, "1 of 2 passed");
    let run = history::read(&folder.path(HISTORY)).unwrap().remove(0);
    assert_eq!((&*run.suite, &*run.driver), ("visitors", "a test"));
    let verdicts: Vec<_> =
        run.trials.iter().map(|trial| (trial.cause(), trial.claim, trial.count(Metric::Gestures))).collect();
    assert_eq!(
        verdicts,
        [(None, Some(Claim::TrueSuccess), Some(1)), (Some(Cause::Model), Some(Claim::FalseSuccess), Some(0))]
    );
}

#[test]
fn a_task_can_be_served_again_after_its_server_is_killed() {
    let folder = Folder::new();
    drop(Served::start(&folder, "german"));
    let _again = Served::start(&folder, "german");
    folder.run(&["grade", "german", "--claim", "failure"]).gives(1, "true_failure");
}

#[tokio::test]
async fn the_configured_model_is_scored_with_repeats_floors_and_cost() {
    let done =
        json!({"success": true, "summary": "On.", "checks": [{"target": "Airplane Mode", "value": "on"}]});
    let arguments =
        json!({"steps": [{"do": "set_value", "target": "Airplane Mode", "value": "on"}], "done": done});
    let call = json!({"index": 0, "id": "c", "type": "function", "function": {"name": "act", "arguments": arguments.to_string()}});
    let chunks = [
        json!({"choices": [{"index": 0, "delta": {"role": "assistant", "tool_calls": [call]}}]}),
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]}),
        json!({"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}}),
    ];
    let stream = chunks.map(|chunk| format!("data: {chunk}\n\n")).concat() + "data: [DONE]\n\n";
    let model =
        Router::new().route("/v1/chat/completions", post(([("content-type", "text/event-stream")], stream)));
    let (listener, url) = loopback().await;
    tokio::spawn(axum::serve(listener, model).into_future());

    let folder = Folder::new();
    let mut run =
        folder.command(&["run", "--suite", "agent-model", "--task", "airplane-mode", "--repeats", "2"]);
    let settings = [
        ("PROVIDER", "openai"),
        ("BASE_URL", &url),
        ("MODEL", "stand-in"),
        ("USD_PER_MTOK_IN", "1"),
        ("USD_PER_MTOK_OUT", "10"),
    ];
    run.envs(settings.map(|(name, value)| (format!("IOS_AGENT_{name}"), value)));
    finish(run)
        .await
        .gives(0, "2 of 2 passed")
        .gives(0, "driver: stand-in")
        .gives(0, "1.00 times the floor")
        .gives(0, "the judge, besides: 2 turns")
        .gives(0, "cost: $0.0080");
}

#[tokio::test]
async fn golden_flows_run_on_a_device_at_a_url() {
    let (listener, url) = loopback().await;
    tokio::spawn(async { golden::phone(&Conditions::default()).serve(listener, None).await });
    let folder = Folder::new();
    let run = folder.command(&["run", "--suite", "golden-flows", "--task", "stale-ref", "--device", &url]);
    finish(run).await.gives(0, "1 of 1 passed");
    let report = Report::load(&folder.path(".artifacts/evals/golden-flows-simulator-part.json")).unwrap();
    assert_eq!(report.total(Metric::Actions), Some(3));
    assert_eq!(folder.read(".artifacts/evals/contacts.vcf").matches("BEGIN:VCARD").count(), 300);
}
