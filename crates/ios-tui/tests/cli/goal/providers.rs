//! Each provider's wire format, through a cut stream, a rate limit and three turns.

use serde_json::{Value, json};

use super::server::{Request, Response, Server, met};
use super::wire::{INPUT, OUTPUT, REDACTED, SENTENCE, SIGNATURE, THOUGHT, Wire};
use super::{KEY, bold_route, goal, report};
use crate::home::{Home, assert_has, finish};

const BEARER: (&str, &str) = ("authorization", "Bearer ");
const CHAT_FIELDS: &str = "model stream tools messages stream_options";
const GEMINI_FIELDS: &str = "generationConfig systemInstruction tools contents";

struct Case {
    provider: &'static str,
    model: &'static str,
    wire: Wire,
    /// The variable that holds the key, and the header that carries it.
    key: Option<(&'static str, (&'static str, &'static str))>,
    path: &'static str,
    /// Every field of the request, in order. Any other might be rejected.
    fields: &'static str,
    /// What shows that the screenshot was sent in this format.
    image: &'static str,
}

impl Case {
    /// Runs the goal, checks what all formats share, and gives the conversation of the last request.
    fn run(&self) -> Vec<Value> {
        let Self { wire, .. } = *self;
        let poison = json!({"steps": [{"do": "set_value", "target": "Airplane Mode", "value": "on"}]});
        let server = Server::start([
            wire.cut("act", poison),
            Response::Status(429, "retry-after: 0".into(), json!({"error": {"message": "Slow down"}})),
            wire.reply("find", json!({"text": "Accessibility"})),
            wire.reply("screenshot", json!({})),
            wire.reply("act", bold_route()),
        ]);
        let home = Home::new();
        let mut command = goal(&home, self.provider, &server, "--json");
        command.env("IOS_AGENT_MODEL", self.model).envs(self.key.map(|(variable, _)| (variable, KEY)));
        command.env("IOS_MCP_SCREENSHOT__MAX_EDGE_PX", "200");
        let (report, lines) = report(&mut command, 0);
        assert!(
            lines.contains("cut") && lines.contains("HTTP 429: Slow down") && !lines.contains("Airplane"),
            "{lines}"
        );
        assert_eq!(lines.matches(SENTENCE).count(), 3, "{lines}");
        let count = |path| report["counters"].pointer(path).and_then(Value::as_u64).unwrap();
        assert_eq!(
            ["/turns", "/judge_turns", "/retries", "/usage/input", "/usage/output"].map(count),
            [3, 1, 2, 4 * INPUT, 4 * OUTPUT]
        );

        let requests = server.seen();
        requests.iter().for_each(|request| self.check(request));
        let conversation = |request: &Request| {
            ["messages", "contents", "input"]
                .iter()
                .find_map(|field| request.body[field].as_array().cloned())
                .unwrap()
        };
        assert_eq!(requests[0].body, requests[2].body);
        let (before, last) = (conversation(&requests[3]), conversation(&requests[4]));
        assert_eq!(
            json!(last[..before.len()]).to_string(),
            json!(before).to_string().replace(CACHE_MARK, "")
        );
        assert_has(last.last().unwrap().to_string(), self.image);
        last
    }

    fn check(&self, request: &Request) {
        let fields: Vec<_> = request.body.as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!((request.path.as_str(), fields.join(" ").as_str()), (self.path, self.fields));
        assert!(self.wire != Wire::Responses || request.body["tools"][0]["strict"] == false);
        if let Some((_, (header, prefix))) = self.key {
            assert_eq!(request.headers[header], format!("{prefix}{KEY}"));
        }
    }
}

const CACHE_MARK: &str = r#","cache_control":{"type":"ephemeral"}"#;
const OPENAI: Case = Case {
    provider: "openai",
    model: "local",
    wire: Wire::Chat,
    key: Some(("OPENAI_API_KEY", BEARER)),
    path: "/v1/chat/completions",
    fields: CHAT_FIELDS,
    image: r#""image_url":{"url":"data:image/jpeg;base64,"#,
};
const ANTHROPIC: Case = Case {
    provider: "anthropic",
    model: "claude-opus-5",
    wire: Wire::Anthropic,
    key: Some(("ANTHROPIC_API_KEY", ("x-api-key", ""))),
    path: "/v1/messages",
    fields: "model stream system tools messages thinking output_config max_tokens",
    image: r#""type":"base64","media_type":"image/jpeg""#,
};
const GEMINI: Case = Case {
    provider: "google_genai",
    model: "gemini-3-flash",
    wire: Wire::Gemini,
    key: Some(("GEMINI_API_KEY", ("x-goog-api-key", ""))),
    path: "/models/gemini-3-flash:streamGenerateContent?alt=sse",
    fields: GEMINI_FIELDS,
    image: r#""inline_data":{"mime_type":"image/jpeg""#,
};
const VERTEX_KEY: Option<(&str, (&str, &str))> = Some(("VERTEX_ACCESS_TOKEN", BEARER));

fn roles(conversation: &[Value]) -> String {
    conversation.iter().filter_map(|message| message["role"].as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn anthropic_gets_its_thinking_back_intact_and_a_cache_mark() {
    let conversation = ANTHROPIC.run();
    assert_eq!(roles(&conversation), "user assistant user assistant user");
    assert_eq!(
        conversation[1]["content"][0],
        json!({"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE})
    );
    assert_eq!(conversation[1]["content"][1], json!({"type": "redacted_thinking", "data": REDACTED}));
    assert_eq!(conversation[4]["content"][0]["type"], "tool_result");
    assert_has(conversation[4].to_string(), CACHE_MARK);
}

#[test]
fn chat_completions() {
    assert_eq!(roles(&OPENAI.run()), "system user assistant tool assistant tool user");
}

#[test]
fn a_server_that_does_not_stream_is_asked_once_a_turn_and_gets_its_reasoning_back() {
    let plain = |name: &str, arguments: Value| {
        let call = json!({"function": {"name": name, "arguments": arguments}, "extra_content": SIGNATURE});
        let message = json!({"reasoning_content": THOUGHT, "tool_calls": [call]});
        Response::Status(
            200,
            "content-type: application/json".into(),
            json!({"choices": [{"message": message}]}),
        )
    };
    for (given, path) in [("", "/v1"), ("/v1/", "/v1"), ("/api/chat/completions", "/api")] {
        let (home, server) = (
            Home::new(),
            Server::start([plain("look", json!({})), plain("act", bold_route()), plain("verdict", met())]),
        );
        let mut command = goal(&home, "openai", &server, "");
        let output = finish(command.env("IOS_AGENT_BASE_URL", format!("{}{given}", server.url)), 0);
        assert_has(output, "2 turns, 3 actions, tokens unknown");
        let [_, request, _] = &server.seen()[..] else { panic!("not three requests") };
        assert_eq!(request.path, format!("{path}/chat/completions"));
        assert!(!request.headers.contains_key("authorization"));
        let (reply, result) = (&request.body["messages"][2], &request.body["messages"][3]);
        assert_eq!(reply["reasoning_content"], THOUGHT);
        assert_eq!(reply["tool_calls"][0]["extra_content"], SIGNATURE);
        assert_eq!(reply["tool_calls"][0]["id"], result["tool_call_id"]);
    }
}

#[test]
fn responses_gets_its_encrypted_reasoning_back() {
    let fields = "store model stream reasoning include tools input prompt_cache_key";
    let (provider, path, image) = ("openai_responses", "/v1/responses", r#""type":"input_image""#);
    let conversation =
        Case { provider, model: "gpt-5", wire: Wire::Responses, path, fields, image, ..OPENAI }.run();
    assert_eq!(conversation[2]["encrypted_content"], SIGNATURE);
}

#[test]
fn azure_is_spoken_to_in_responses() {
    let fields = "store model stream reasoning include tools input prompt_cache_key";
    let (key, path) = (Some(("AZURE_OPENAI_API_KEY", BEARER)), "/openai/v1/responses");
    let image = r#""type":"input_image""#;
    let conversation =
        Case { provider: "azure_openai", wire: Wire::Responses, key, path, fields, image, ..OPENAI }.run();
    assert_eq!(conversation[2]["encrypted_content"], SIGNATURE);
}

#[test]
fn groq_is_not_sent_its_reasoning() {
    let (key, fields) = (Some(("GROQ_API_KEY", BEARER)), "model stream tools messages");
    let conversation =
        Case { provider: "groq", wire: Wire::Groq, key, fields, path: "/chat/completions", ..OPENAI }.run();
    assert!(!json!(conversation).to_string().contains(THOUGHT));
}

#[test]
fn mistral_is_not_asked_for_usage_and_never_hears_the_user_after_a_tool() {
    let (key, fields) = (Some(("MISTRAL_API_KEY", BEARER)), "model stream tools messages");
    let conversation =
        Case { provider: "mistralai", model: "mistral-medium", wire: Wire::Mistral, key, fields, ..OPENAI }
            .run();
    assert_eq!(roles(&conversation), "system user assistant tool assistant tool assistant user");
}

#[test]
fn gemini_gets_its_signature_back_on_the_call() {
    let conversation = GEMINI.run();
    let call = conversation[1]["parts"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&call["functionCall"]["name"], &call["thoughtSignature"]),
        (&json!("find"), &json!(SIGNATURE))
    );
    assert_eq!(conversation[2]["parts"][0]["functionResponse"]["name"], "find");
}

#[test]
fn vertex_serves_gemini_and_claude() {
    let (provider, key) = ("google_vertexai", VERTEX_KEY);
    let path = "/publishers/google/models/gemini-3-flash:streamGenerateContent?alt=sse";
    assert_has(Case { provider, key, path, ..GEMINI }.run()[1].to_string(), SIGNATURE);
    let path = "/publishers/anthropic/models/claude-opus-5:streamRawPredict";
    let fields = "anthropic_version stream system tools messages max_tokens";
    assert_has(Case { provider, key, path, fields, ..ANTHROPIC }.run()[1].to_string(), SIGNATURE);
}

#[test]
fn bedrock_gets_turns_that_alternate() {
    let case = Case {
        provider: "bedrock_converse",
        model: "anthropic.claude-v1:0",
        wire: Wire::Bedrock,
        key: Some(("AWS_BEARER_TOKEN_BEDROCK", BEARER)),
        path: "/model/anthropic.claude-v1%3A0/converse-stream",
        fields: "system toolConfig messages inferenceConfig",
        image: r#""image":{"format":"jpeg""#,
    };
    let conversation = case.run();
    assert_eq!(roles(&conversation), "user assistant user assistant user");
    let reasoning = json!({"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": SIGNATURE}}});
    assert_eq!(conversation[1]["content"][0], reasoning);
}

#[test]
fn ollama_needs_no_key() {
    let (path, fields, image) = ("/api/chat", "model stream options tools messages", r#""images":[""#);
    let conversation =
        Case { provider: "ollama", wire: Wire::Ollama, key: None, path, fields, image, ..OPENAI }.run();
    assert_eq!(roles(&conversation), "system user assistant tool assistant tool user");
}

#[test]
fn a_refusal_in_any_format_ends_the_run_and_its_call_is_not_made() {
    let refusal = |wire: Wire, reason| wire.ended_by(Some(reason), "act", bold_route());
    let blocked = format!("data: {}\n\n", json!({"promptFeedback": {"blockReason": "SAFETY"}}));
    let filtered = json!({"id": "r", "model": "m", "status": "incomplete", "incomplete_details": {"reason": "content_filter"}});
    let responses = |frame| Response::Stream(vec![Wire::Responses.encode(&frame)]);
    let cases = [
        ("anthropic", refusal(Wire::Anthropic, "refusal")),
        ("openai", refusal(Wire::Chat, "content_filter")),
        ("gemini", refusal(Wire::Gemini, "SAFETY")),
        ("gemini", refusal(Wire::Gemini, "MODEL_ARMOR")),
        ("gemini", Response::Stream(vec![blocked.into()])),
        ("openai_responses", responses(json!({"type": "response.refusal.done", "refusal": "I will not"}))),
        ("openai_responses", responses(json!({"type": "response.incomplete", "response": filtered}))),
        ("bedrock", refusal(Wire::Bedrock, "guardrail_intervened")),
    ];
    for (provider, response) in cases {
        let output = finish(&mut goal(&Home::new(), provider, &Server::start([response]), ""), 1);
        assert!(output.contains("the model refused") && output.contains("0 actions"), "{output}");
    }
}

#[test]
fn malformed_arguments_go_back_in_a_form_that_the_provider_accepts() {
    let wire = Wire::Anthropic;
    let server = Server::start([wire.reply("act", json!("{\"steps\": [")), wire.reply("act", bold_route())]);
    finish(&mut goal(&Home::new(), "anthropic", &server, ""), 0);
    let messages = &server.seen()[1].body["messages"];
    assert_eq!(messages[1]["content"][3]["input"], json!({}));
    assert_has(messages[2].to_string(), "not a valid JSON object");
}

#[test]
fn a_reply_that_the_provider_breaks_off_is_asked_for_again_and_not_acted_on() {
    let poison = json!({"steps": ["set 'Airplane Mode' on"]});
    let broken = |wire: Wire, reason| (wire, wire.ended_by(Some(reason), "act", poison.clone()), reason);
    let crash = Response::Stream(vec![Wire::Ollama.encode(&json!({"error": "out of memory"}))]);
    let cases = [
        ("openai", broken(Wire::Chat, "error")),
        ("mistral", broken(Wire::Mistral, "error")),
        ("gemini", broken(Wire::Gemini, "MALFORMED_FUNCTION_CALL")),
        ("bedrock", broken(Wire::Bedrock, "malformed_tool_use")),
        ("ollama", (Wire::Ollama, crash, "out of memory")),
    ];
    for (provider, (wire, response, cause)) in cases {
        let server = Server::start([response, wire.reply("act", bold_route())]);
        let output = finish(&mut goal(&Home::new(), provider, &server, ""), 0);
        assert!(output.contains(cause) && !output.contains("Airplane"), "{output}");
    }
}

/// The first request to a model, under these `IOS_AGENT_` variables.
fn first_request(provider: &str, model: &str, variables: &str) -> Request {
    let (home, server) =
        (Home::new(), Server::start([Response::Status(400, "server: test".into(), json!({}))]));
    let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
    let variables = pairs.chain([("MODEL", model)]).map(|(name, value)| (format!("IOS_AGENT_{name}"), value));
    finish(goal(&home, provider, &server, "").envs(variables), 1);
    server.seen().remove(0)
}

#[test]
fn each_parameter_that_is_set_arrives_in_the_provider_s_own_terms() {
    let (haiku, on_bedrock) = ("claude-haiku-4-5", "us.anthropic.claude-haiku-4-5-20251001-v1:0");
    let budget = |tokens: u32| json!({"type": "enabled", "budget_tokens": tokens});
    let all = r#"EFFORT=low TEMPERATURE=0.5 MAX_TOKENS=900 EXTRA={"seed":7}"#;
    let chat = json!({"/reasoning_effort": "low", "/temperature": 0.5, "/max_tokens": 900, "/seed": 7});
    let gemini = json!({"thinkingConfig": {"thinkingLevel": "LOW", "includeThoughts": true}, "temperature": 0.5, "maxOutputTokens": 900});
    let cases = [
        ("openai", "local", all, chat.clone()),
        ("groq", "local", all, chat.clone()),
        ("mistral", "local", all, chat),
        ("gemini", "gemini-3-flash", all, json!({"/generationConfig": gemini, "/seed": 7})),
        (
            "openai_responses",
            "gpt-5.2",
            "EFFORT=none TEMPERATURE=0.5",
            json!({"/reasoning": {"effort": "none"}, "/temperature": 0.5}),
        ),
        ("openai_responses", "ft:gpt-4.1:a", "", json!({"/reasoning": null, "/include": null})),
        ("anthropic", "claude-opus-5", "EFFORT=max", json!({"/output_config/effort": "max"})),
        ("anthropic", haiku, "EFFORT=low", json!({"/thinking": budget(1_024), "/max_tokens": 16_000})),
        ("anthropic", haiku, "", json!({"/thinking": budget(8_000), "/max_tokens": 16_000})),
        ("anthropic", haiku, "EFFORT=high", json!({"/thinking": budget(24_000), "/max_tokens": 32_000})),
        (
            "anthropic",
            "qwen3-max",
            "TEMPERATURE=0.5",
            json!({"/model": "qwen3-max", "/temperature": 0.5, "/thinking": null}),
        ),
        (
            "bedrock",
            on_bedrock,
            "EFFORT=high",
            json!({"/additionalModelRequestFields/thinking": budget(24_000), "/inferenceConfig/maxTokens": 32_000}),
        ),
        ("ollama", "local", r#"EXTRA={"options":{"num_ctx":9}}"#, json!({"/options": {"num_ctx": 9}})),
        (
            "anthropic",
            "claude-opus-5-6",
            "",
            json!({"/thinking/type": "adaptive", "/output_config/effort": "medium"}),
        ),
        ("bedrock", "us.anthropic.claude-opus-5", "", json!({"/inferenceConfig/maxTokens": 16_000})),
        (
            "ollama",
            "local",
            "EFFORT=none MAX_TOKENS=900",
            json!({"/think": false, "/options/num_predict": 900, "/options/num_ctx": 32_768}),
        ),
    ];
    for (provider, model, variables, expected) in cases {
        let body = first_request(provider, model, variables).body;
        for (path, value) in expected.as_object().unwrap() {
            assert_eq!(body.pointer(path).unwrap_or(&Value::Null), value, "{provider} {model} {path}");
        }
    }
    assert_eq!(first_request("ollama", "local", "API_KEY=k").headers["authorization"], "Bearer k");
}
