//! One reply in each provider's streaming format: reasoning, a sentence, and a tool call in two pieces.

use serde_json::{Value, json};

use super::server::Response;

pub const THOUGHT: &str = "The switch is under Accessibility.";
pub const SIGNATURE: &str = "c2lnbmVk";
pub const REDACTED: &str = "aGlkZGVu";
pub const SENTENCE: &str = "On my way.";
/// Every reply reads this many tokens, of which `CACHED` come from the cache, and writes `OUTPUT`.
pub const INPUT: u64 = 900;
pub const OUTPUT: u64 = 40;
const CACHED: u64 = 600;
const CALL_ID: &str = "a1B2c3D4e";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    Anthropic,
    Chat,
    Groq,
    Mistral,
    Responses,
    Gemini,
    Bedrock,
    Ollama,
}

/// Claude's blocks, each given whole in its first frame.
pub fn claude_says(blocks: &[Value], end: Value) -> Response {
    let mut frames = vec![json!({"type": "message_start", "message": {"usage": {"input_tokens": INPUT}}})];
    for (index, block) in blocks.iter().enumerate() {
        frames.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        frames.push(json!({"type": "content_block_stop", "index": index}));
    }
    frames.extend([json!({"type": "message_delta", "delta": end}), json!({"type": "message_stop"})]);
    Response::Stream(frames.iter().map(|frame| Wire::Anthropic.encode(frame)).collect())
}

/// The frames of a reply's content, and those that end it.
type Frames = (Vec<Value>, Vec<Value>);

impl Wire {
    pub fn at(path: &str) -> Self {
        let marks = [
            ("/completions", Self::Chat),
            ("/responses", Self::Responses),
            ("GenerateContent", Self::Gemini),
            ("/converse", Self::Bedrock),
            ("/api/chat", Self::Ollama),
        ];
        marks.into_iter().find(|(mark, _)| path.contains(mark)).map_or(Self::Anthropic, |(_, wire)| wire)
    }

    pub fn reply(self, tool: &str, arguments: Value) -> Response {
        self.ended_by(None, tool, arguments)
    }

    /// A reply with a stop reason other than the usual one.
    pub fn ended_by(self, reason: Option<&str>, tool: &str, arguments: Value) -> Response {
        let (content, end) = self.frames(reason, tool, &arguments);
        let done =
            matches!(self, Self::Chat | Self::Groq | Self::Mistral).then(|| b"data: [DONE]\n\n".to_vec());
        Response::Stream(content.iter().chain(&end).map(|frame| self.encode(frame)).chain(done).collect())
    }

    /// A reply whose tool call is whole, but whose end never comes.
    pub fn cut(self, tool: &str, arguments: Value) -> Response {
        Response::Stream(
            self.frames(None, tool, &arguments).0.iter().map(|frame| self.encode(frame)).collect(),
        )
    }

    fn frames(self, reason: Option<&str>, tool: &str, arguments: &Value) -> Frames {
        let text = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
        let halves = text.split_at(text.len() / 2).into();
        match self {
            Self::Anthropic => anthropic(reason.unwrap_or("tool_use"), tool, halves),
            Self::Chat | Self::Groq | Self::Mistral => {
                chat(self, reason.unwrap_or("tool_calls"), tool, halves)
            }
            Self::Responses => responses(tool, halves),
            Self::Gemini => gemini(reason.unwrap_or("STOP"), tool, arguments),
            Self::Bedrock => bedrock(reason.unwrap_or("tool_use"), tool, halves),
            Self::Ollama => ollama(tool, arguments),
        }
    }

    pub fn encode(self, frame: &Value) -> Vec<u8> {
        match self {
            Self::Anthropic | Self::Responses => {
                format!("event: {}\ndata: {frame}\n\n", frame["type"].as_str().unwrap()).into()
            }
            Self::Chat | Self::Groq | Self::Mistral => format!("data: {frame}\n\n").into(),
            Self::Gemini => format!("data: {frame}\r\n\r\n").into(),
            Self::Ollama => format!("{frame}\n").into(),
            Self::Bedrock => event_stream(frame),
        }
    }
}

fn anthropic(reason: &str, tool: &str, halves: [&str; 2]) -> Frames {
    let usage =
        json!({"input_tokens": INPUT - CACHED, "cache_read_input_tokens": CACHED, "output_tokens": 1});
    let message = json!({"id": "msg", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage});
    let thinking = [
        json!({"type": "thinking_delta", "thinking": THOUGHT}),
        json!({"type": "signature_delta", "signature": SIGNATURE}),
    ];
    let input = halves.map(|half| json!({"type": "input_json_delta", "partial_json": half}));
    let blocks = [
        (json!({"type": "thinking", "thinking": "", "signature": ""}), thinking.to_vec()),
        (json!({"type": "redacted_thinking", "data": REDACTED}), vec![]),
        (json!({"type": "text", "text": ""}), vec![json!({"type": "text_delta", "text": SENTENCE})]),
        (json!({"type": "tool_use", "id": CALL_ID, "name": tool, "input": {}}), input.to_vec()),
    ];
    let mut content = vec![json!({"type": "message_start", "message": message}), json!({"type": "ping"})];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        content.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        content.extend(
            deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})),
        );
        content.push(json!({"type": "content_block_stop", "index": index}));
    }
    let end = json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": OUTPUT}});
    (content, vec![end, json!({"type": "message_stop"})])
}

fn chat(wire: Wire, reason: &str, tool: &str, [first, second]: [&str; 2]) -> Frames {
    let chunk = |choices| json!({"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": choices});
    let delta = |delta| chunk(json!([{"index": 0, "delta": delta, "finish_reason": null}]));
    let call = |arguments| json!({"index": 0, "id": CALL_ID, "type": "function", "function": {"name": tool, "arguments": arguments}});
    let mut content = vec![delta(json!({"role": "assistant", "content": SENTENCE}))];
    if wire == Wire::Chat {
        content.push(delta(json!({"tool_calls": [call(first)]})));
        content.push(delta(json!({"tool_calls": [{"index": 0, "function": {"arguments": second}}]})));
    } else {
        content.extend((wire == Wire::Groq).then(|| delta(json!({"reasoning": THOUGHT}))));
        content.push(delta(json!({"tool_calls": [call(&format!("{first}{second}"))]})));
    }
    let usage = json!({"prompt_tokens": INPUT, "completion_tokens": OUTPUT, "total_tokens": INPUT + OUTPUT});
    let mut end = vec![chunk(json!([{"index": 0, "delta": {}, "finish_reason": reason}]))];
    end.extend((wire == Wire::Chat).then(|| chunk(json!([]))));
    let (field, usage) =
        if wire == Wire::Groq { ("x_groq", json!({"usage": usage})) } else { ("usage", usage) };
    end.last_mut().unwrap()[field] = usage;
    (content, end)
}

fn responses(tool: &str, halves: [&str; 2]) -> Frames {
    let reasoning = json!({"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": SIGNATURE});
    let call = |arguments: &str| json!({"type": "function_call", "id": "fc", "call_id": CALL_ID, "name": tool, "arguments": arguments});
    let piece = |half| json!({"type": "response.function_call_arguments.delta", "item_id": "fc", "output_index": 2, "delta": half});
    let mut content = vec![
        json!({"type": "response.output_item.done", "output_index": 0, "item": reasoning}),
        json!({"type": "response.output_text.delta", "item_id": "msg", "output_index": 1, "content_index": 0, "delta": SENTENCE, "logprobs": []}),
        json!({"type": "response.output_item.added", "output_index": 2, "item": call("")}),
        piece(halves[0]),
        piece(halves[1]),
        json!({"type": "response.output_item.done", "output_index": 2, "item": call(&halves.concat())}),
    ];
    let usage = json!({
        "input_tokens": INPUT, "input_tokens_details": {"cached_tokens": CACHED, "cache_write_tokens": 0},
        "output_tokens": OUTPUT, "output_tokens_details": {"reasoning_tokens": 9}, "total_tokens": INPUT + OUTPUT,
    });
    let response = json!({
        "id": "r", "object": "response", "created_at": 1, "status": "completed", "model": "m", "usage": usage,
        "output": [reasoning, call(&halves.concat())], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [],
    });
    content.push(json!({"type": "response.completed", "response": response}));
    content.iter_mut().zip(0..).for_each(|(frame, number)| frame["sequence_number"] = json!(number));
    let end = content.split_off(content.len() - 1);
    (content, end)
}

fn gemini(reason: &str, tool: &str, arguments: &Value) -> Frames {
    let chunk = |part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "index": 0}]});
    let call = json!({"functionCall": {"name": tool, "args": arguments}, "thoughtSignature": SIGNATURE});
    let mut end = chunk(json!({"text": ""}));
    end["candidates"][0]["finishReason"] = json!(reason);
    end["usageMetadata"] =
        json!({"promptTokenCount": INPUT, "candidatesTokenCount": OUTPUT - 9, "thoughtsTokenCount": 9});
    (
        [json!({"text": THOUGHT, "thought": true}), json!({"text": SENTENCE}), call].map(chunk).into(),
        vec![end],
    )
}

fn bedrock(reason: &str, tool: &str, halves: [&str; 2]) -> Frames {
    let delta = |index: u8, delta| json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}});
    let stop = |index: u8| json!({"contentBlockStop": {"contentBlockIndex": index}});
    let content = vec![
        json!({"messageStart": {"role": "assistant"}}),
        delta(0, json!({"reasoningContent": {"text": THOUGHT}})),
        delta(0, json!({"reasoningContent": {"signature": SIGNATURE}})),
        stop(0),
        delta(1, json!({"text": SENTENCE})),
        stop(1),
        json!({"contentBlockStart": {"contentBlockIndex": 2, "start": {"toolUse": {"toolUseId": CALL_ID, "name": tool}}}}),
        delta(2, json!({"toolUse": {"input": halves[0]}})),
        delta(2, json!({"toolUse": {"input": halves[1]}})),
        stop(2),
    ];
    let usage = json!({"inputTokens": INPUT - CACHED, "cacheReadInputTokens": CACHED, "outputTokens": OUTPUT, "totalTokens": INPUT + OUTPUT});
    let metadata = json!({"metadata": {"usage": usage, "metrics": {"latencyMs": 1}}});
    (content, vec![json!({"messageStop": {"stopReason": reason}}), metadata])
}

fn ollama(tool: &str, arguments: &Value) -> Frames {
    let line = |field: &str, value| json!({"model": "m", "message": {"role": "assistant", field: value}, "done": false});
    let call = json!([{"function": {"name": tool, "arguments": arguments}}]);
    let end = json!({
        "model": "m", "message": {"role": "assistant", "content": ""}, "done": true, "done_reason": "stop",
        "prompt_eval_count": INPUT, "eval_count": OUTPUT,
    });
    (
        vec![line("thinking", json!(THOUGHT)), line("content", json!(SENTENCE)), line("tool_calls", call)],
        vec![end],
    )
}

/// AWS's binary framing: two lengths and their checksum, string headers, the payload, and a checksum of it all.
fn event_stream(frame: &Value) -> Vec<u8> {
    let (event, payload) = frame.as_object().unwrap().iter().next().unwrap();
    let (mut headers, payload) = (Vec::new(), payload.to_string());
    for (name, value) in
        [(":event-type", event.as_str()), (":content-type", "application/json"), (":message-type", "event")]
    {
        headers.extend(
            [&[name.len() as u8], name.as_bytes(), &[7, 0, value.len() as u8], value.as_bytes()].concat(),
        );
    }
    let sealed = |bytes: Vec<u8>| [bytes.as_slice(), &crc32fast::hash(&bytes).to_be_bytes()].concat();
    let lengths =
        [16 + headers.len() + payload.len(), headers.len()].map(|length| (length as u32).to_be_bytes());
    sealed([sealed(lengths.concat()), headers, payload.into()].concat())
}
