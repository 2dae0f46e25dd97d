//! A model's runs of single tasks, made side by side, gather into one report.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Stdio;

use ios_evals::{Cause, Metric, history};
use serde_json::json;

use crate::rig::{Folder, HISTORY, Ran};

/// The address of a Chat Completions server whose model gives up at once.
fn quitter() -> String {
    let arguments = json!({"done": {"success": false, "summary": "Too hard."}});
    let call = json!({"id": "1", "type": "function", "function": {"name": "act", "arguments": arguments}});
    let choice =
        json!({"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"});
    let body = json!({"choices": [choice]}).to_string();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/v1", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<_> =
                (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
            let head = "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: application/json";
            write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    });
    address
}

#[test]
fn runs_side_by_side_make_one_line_of_the_history() {
    let (folder, address) = (Folder::new(), quitter());
    let start = |suite, task, model| {
        let mut command =
            folder.command(&["run", "--suite", suite, "--task", task, "--report", "new/hard.json"]);
        command.envs([
            ("IOS_AGENT_PROVIDER", "openai"),
            ("IOS_AGENT_MODEL", model),
            ("IOS_AGENT_BASE_URL", &address),
        ]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let finish = |child: std::process::Child| Ran::from(child.wait_with_output().unwrap());
    let tasks = ["dry-trip", "top-up"];
    for child in tasks.map(|task| start("agent-hard-model", task, "quitter")) {
        finish(child).gives(1, "1 true failure");
    }
    finish(start("agent-hard-model", "top-up", "another")).gives(2, "is a run by quitter");
    finish(start("agent-model", "german", "quitter")).gives(2, "another suite");
    finish(start("agent-hard-model", "german", "quitter")).gives(2, "there is no \"german\"");
    folder.run(&["run", "--suite", "agent-hard", "--report", "new/hard.json"]).gives(2, "--report is for");

    folder.run(&["trend", "append", "new/hard.json"]).gives(0, "as agent-hard-model");
    let trials = history::read(&folder.path(HISTORY)).unwrap().pop().unwrap().trials;
    assert_eq!(trials.len(), tasks.len());
    for task in tasks {
        let trial = trials.iter().find(|trial| trial.task == task).unwrap();
        assert_eq!((trial.cause(), trial.count(Metric::TurnFloor)), (Some(Cause::Model), Some(5)));
        assert!(folder.read("new/hard.txt").contains(&format!("== {task}: FAIL (model)")));
    }
}
