//! Ollama's own format. It cuts a prompt at 4,000 tokens in silence unless asked for more, and `genai` cannot ask.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::completions::tool;
use super::{Provider, errors};
use crate::model::{Delta, Message, ModelError, Passage, Reply, Request, Stream, ToolCall, Usage};

/// Room for a long run's conversation, or for the most that a judge is shown, and for the reply.
const CONTEXT_TOKENS: u32 = 32_768;

impl Provider {
    pub(super) async fn ask_ollama(
        &self,
        request: Request<'_>,
        key: Option<&str>,
        stream: Stream<'_>,
    ) -> Result<Reply, ModelError> {
        let mut response = self.post("api/chat", &self.ollama_body(request), key).await?;
        let (mut reply, mut unread) = (Reply::default(), Vec::new());
        let lost = |error: reqwest::Error| errors::lost_connection(&error.without_url(), key);
        while let Some(bytes) = response.chunk().await.map_err(lost)? {
            unread.extend(bytes);
            let mut frames = serde_json::Deserializer::from_slice(&unread).into_iter::<Value>();
            for frame in frames.by_ref() {
                match frame {
                    Ok(frame) if !frame["error"].is_null() => return Err(errors::reported(&frame, key)),
                    Ok(frame) if read(&frame, &mut reply, stream) => return Ok(reply),
                    Err(error) if !error.is_eof() => {
                        return Err(errors::not_a_reply(&String::from_utf8_lossy(&unread), key));
                    }
                    _ => {}
                }
            }
            let used = frames.byte_offset();
            unread.drain(..used);
        }
        Err(errors::cut_stream())
    }

    fn ollama_body(&self, request: Request<'_>) -> Map<String, Value> {
        let (tuning, mut extra) = (&self.tuning, self.tuning.extra.clone());
        let mut options = json!({"num_ctx": CONTEXT_TOKENS, "num_predict": tuning.max_tokens, "temperature": tuning.temperature});
        if let Value::Object(options) = &mut options {
            options.extend(
                extra.shift_remove("options").and_then(|it| it.as_object().cloned()).unwrap_or_default(),
            );
            options.retain(|_, value| !value.is_null());
        }
        let think = if tuning.effort == Some("none") { json!(false) } else { json!(tuning.effort) };
        let fields = [
            ("model", json!(self.name)),
            ("stream", json!(true)),
            ("options", options),
            ("tools", request.tools.iter().map(tool).collect()),
            ("messages", messages(request).into()),
            ("think", think),
        ];
        let mut body: Map<_, _> =
            fields.into_iter().map(|(name, value)| (name.into(), value)).chain(extra).collect();
        body.retain(|_, value| !value.is_null());
        body
    }
}

/// Adds a frame to the reply, and says whether it was the last.
fn read(frame: &Value, reply: &mut Reply, stream: Stream<'_>) -> bool {
    let message = &frame["message"];
    let piece = |field: &str| message[field].as_str().filter(|text| !text.is_empty());
    piece("thinking").inspect(|&text| stream(Delta::Reasoning(text.into())));
    reply.text.extend(piece("content").inspect(|&text| stream(Delta::Text(text.into()))));
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        let name = call["function"]["name"].as_str().unwrap_or_default();
        // Ollama pairs a result with its call by the tool's name.
        reply.calls.push(ToolCall {
            id: name.into(),
            name: name.into(),
            arguments: call["function"]["arguments"].clone(),
        });
    }
    reply.is_truncated = frame["done_reason"] == "length";
    let output = frame["eval_count"].as_u64().unwrap_or(0);
    reply.usage =
        frame["prompt_eval_count"].as_u64().map(|input| Usage { input, output, ..Usage::default() });
    frame["done"] == true
}

fn messages(request: Request<'_>) -> Vec<Value> {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    for message in request.messages {
        match message {
            Message::Prompt(prompt) => {
                messages.extend(prompt.results.iter().map(|result| {
                    json!({"role": "tool", "tool_name": result.call_id, "content": Passage::join(&result.passages)})
                }));
                let images =
                    Vec::from_iter(prompt.image.iter().map(|image| BASE64_STANDARD.encode(&image.bytes)));
                if !prompt.notes.is_empty() || !images.is_empty() {
                    messages.push(
                        json!({"role": "user", "content": Passage::join(&prompt.notes), "images": images}),
                    );
                }
            }
            Message::Reply(reply) => {
                let calls = reply.calls.iter().map(|call| {
                    let arguments = call.arguments.as_object().cloned().unwrap_or_default();
                    json!({"function": {"name": call.name, "arguments": arguments}})
                });
                messages.push(
                    json!({"role": "assistant", "content": reply.text, "tool_calls": Vec::from_iter(calls)}),
                );
            }
        }
    }
    messages
}
