//! What a user's first real call depends on: their SDK's variables, their cloud sign-in, and newer models' rules.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use super::server::{Response, Server};
use super::wire::{Wire, claude_says};
use super::{KEY, ON_SETTINGS, chat, goal};
use crate::home::{Home, assert_has, finish};

fn refusal() -> Response {
    Response::Status(400, "server: test".into(), json!({"error": {"message": "not this"}}))
}

/// A goal under these variables, in which `URL` and `HOST` stand for the server's.
fn under(home: &Home, server: &Server, provider: &str, model: &str, variables: &str) -> Command {
    let variables = variables.replace("=URL", &format!("={}", server.url));
    let variables = variables.replace("=HOST", &server.url.replace("http://", "="));
    let mut command = home.command(&format!("--no-tui {ON_SETTINGS} 'turn on bold text'"));
    command.envs([
        ("IOS_AGENT_PROVIDER", provider),
        ("IOS_AGENT_MODEL", model),
        ("PATH", home.path("bin").to_str().unwrap()),
    ]);
    command.envs(variables.split(' ').filter_map(|pair| pair.split_once('=')));
    command
}

fn install(home: &Home, program: &str, script: &str) {
    home.write(&format!("bin/{program}"), format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(home.path(&format!("bin/{program}")), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn each_sdk_s_variables_choose_the_address_and_the_model_chooses_the_format() {
    let (bearer, openai) = ("authorization: Bearer k", "OPENAI_API_KEY=k OPENAI_BASE_URL=URL/v1");
    let cases = [
        (
            "anthropic",
            "m",
            "ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL=URL/gate",
            "/gate/v1/messages",
            "x-api-key: k",
        ),
        ("anthropic", "m", "ANTHROPIC_AUTH_TOKEN=k ANTHROPIC_BASE_URL=URL/", "/v1/messages", bearer),
        ("openai", "gpt-5.2", openai, "/v1/chat/completions", bearer),
        ("openai", "gpt-oss-20b", openai, "/v1/chat/completions", bearer),
        ("openai", "gpt-5.6-mini", openai, "/v1/responses", bearer),
        ("openai", "openai/gpt-6", openai, "/v1/responses", bearer),
        (
            "azure",
            "m",
            "AZURE_OPENAI_API_KEY=k AZURE_OPENAI_ENDPOINT=URL/a/chat/completions",
            "/a/chat/completions",
            bearer,
        ),
        ("groq", "m", "GROQ_API_KEY=k GROQ_BASE_URL=URL", "/openai/v1/chat/completions", bearer),
        ("ollama", "m", "OLLAMA_API_KEY=k OLLAMA_HOST=HOST", "/api/chat", bearer),
        (
            "gemini",
            "gemini-4",
            "GEMINI_API_KEY=k GOOGLE_GEMINI_BASE_URL=URL",
            "/v1beta/models/gemini-4:",
            "x-goog-api-key: k",
        ),
    ];
    for (provider, model, variables, path, header) in cases {
        let server = Server::start([refusal()]);
        finish(&mut under(&Home::new(), &server, provider, model, variables), 1);
        let (request, (name, value)) = (server.seen().remove(0), header.split_once(": ").unwrap());
        assert!(request.path.starts_with(path), "{model} {variables}: {}", request.path);
        let keys =
            request.headers.iter().filter(|(name, _)| name.ends_with("key") || *name == "authorization");
        assert_eq!(Vec::from_iter(keys), [(&name.into(), &value.into())], "{variables}");
    }
}

#[test]
fn a_cloud_s_own_program_gives_the_key_and_a_stranger_s_file_cannot_redirect_it() {
    let aws = r#"[ "$AWS_PROFILE" = work ] || exit 9
case "$*" in "configure get region") echo eu-west-1;; "configure export-credentials --format process")
echo '{"Version": 1, "AccessKeyId": "AKID", "SecretAccessKey": "s"}';; esac"#;
    let gcloud = r#"[ "$*" = "auth application-default print-access-token" ] && echo ya29.made-up"#;
    let cases = [
        (
            "bedrock",
            "aws",
            aws,
            "AWS_PROFILE=work",
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
            "/model/",
            "bedrock-api-key-",
        ),
        (
            "vertex",
            "gcloud",
            gcloud,
            "GOOGLE_CLOUD_PROJECT=p",
            "GOOGLE_VERTEX_BASE_URL",
            "/v1/projects/p/",
            "ya29.",
        ),
    ];
    for (provider, program, script, variable, address, path, key) in cases {
        let (home, server) = (Home::new(), Server::start([refusal()]));
        let run =
            |variables: &str, exit| finish(&mut under(&home, &server, provider, "gemini-4", variables), exit);
        let variables = format!("{variable} {address}=URL");
        assert_has(run(&variables, 2), "no key");
        install(&home, program, "echo Signed out >&2; exit 1");
        assert_has(run(&variables, 1), "gave no key (Signed out)");
        install(&home, program, script);
        run(&variables, 1);
        home.write(".env", format!("{address}={}", server.url));
        assert_has(run(variable, 2), "may not steer");
        let [request] = &server.seen()[..] else { panic!("not one request") };
        assert!(request.path.starts_with(path), "{}", request.path);
        assert!(request.headers["authorization"].starts_with(&format!("Bearer {key}")));
    }
}

#[test]
fn claude_gets_its_blocks_back_in_their_order_or_no_thinking_at_all() {
    let thought = |text| json!({"type": "thinking", "thinking": text, "signature": text});
    let call = |id| json!({"type": "tool_use", "id": id, "name": "look", "input": {}});
    let blocks = [thought("one"), call("a"), thought("two"), call("b")];
    for (provider, expected) in [("anthropic", json!(blocks)), ("vertex", json!([call("a"), call("b")]))] {
        let server = Server::start([claude_says(&blocks, json!({"stop_reason": "tool_use"})), refusal()]);
        finish(goal(&Home::new(), provider, &server, "").env("IOS_AGENT_MODEL", "claude-opus-5-6"), 1);
        assert_eq!(server.seen()[1].body["messages"][1]["content"], expected, "{provider}");
    }
}

#[test]
fn claude_s_reason_for_a_refusal_is_shown() {
    let end =
        json!({"stop_reason": "refusal", "stop_details": {"type": "refusal", "explanation": "Not safe."}});
    let server = Server::start([claude_says(&[], end)]);
    assert_has(finish(&mut goal(&Home::new(), "anthropic", &server, ""), 1), "refused: Not safe.");
}

#[test]
fn every_gemini_since_3_gets_a_thinking_level_and_signed_calls() {
    let part = json!({"functionCall": {"name": "look", "args": {}}});
    let unsigned =
        json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]});
    for (model, is_recent) in
        [("gemini-4-pro", true), ("gemini-flash-latest", true), ("gemini-2.5-pro", false)]
    {
        let server = Server::start([Response::Stream(vec![Wire::Gemini.encode(&unsigned)]), refusal()]);
        let variables = [("IOS_AGENT_MODEL", model), ("IOS_AGENT_EFFORT", "low"), ("GEMINI_API_KEY", KEY)];
        finish(goal(&Home::new(), "gemini", &server, "").envs(variables), 1);
        let request = server.seen().remove(1);
        let has = |path| request.body.pointer(path).is_some();
        assert_has(&request.path, model);
        assert_eq!(has("/generationConfig/thinkingConfig/thinkingLevel"), is_recent, "{model}");
        assert_eq!(has("/contents/1/parts/0/thoughtSignature"), is_recent, "{model}");
    }
}

#[test]
fn a_model_that_refuses_a_screenshot_goes_on_without_it() {
    let give_up = chat(json!({"done": {"success": false, "summary": "Still here."}}));
    let server = Server::start([Wire::Chat.reply("screenshot", json!({})), refusal(), give_up]);
    assert_has(finish(&mut goal(&Home::new(), "openai", &server, ""), 1), "Still here.");
    let has_image: Vec<_> =
        server.seen().iter().map(|it| it.body.to_string().contains("image_url")).collect();
    assert_eq!(has_image, [false, true, false]);
}

#[test]
fn a_failed_turn_s_span_names_its_provider_and_error_at_the_usual_endpoint() {
    let collector = Server::start([Response::Status(200, "server: test".into(), json!({}))]);
    let (home, server) = (Home::new(), Server::start([refusal()]));
    finish(goal(&home, "groq", &server, "").env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url), 1);
    let request = collector.seen().remove(0);
    let turn: &Value = &request.body["resourceSpans"][0]["scopeSpans"][0]["spans"][0];
    assert_eq!((request.path.as_str(), &turn["status"]["code"]), ("/v1/traces", &json!(2)));
    for (key, value) in [("gen_ai.provider.name", "groq"), ("error.type", "rejected")] {
        assert_has(turn.to_string(), &json!({"key": key, "value": {"stringValue": value}}).to_string());
    }
}
