//! Chat Completions at an address of the user's choice.
//!
//! `genai` 0.7 drops a tool call that has no index or whose arguments are an object, a reply that is not streamed or
//! lacks `[DONE]`, and Gemini's signatures. Compatible servers send all of these, so this one format is spoken here.

mod reading;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::ACCEPT;
use serde_json::{Map, Value, json};

use self::reading::{Echo, Reading};
use super::{Provider, errors};
use crate::model::{Message, ModelError, Passage, Prompt, Reply, Request, Stream, ToolSpec};

impl Provider {
    pub(super) async fn complete(
        &self,
        request: Request<'_>,
        key: Option<&str>,
        stream: Stream<'_>,
    ) -> Result<Reply, ModelError> {
        let lost = |error: reqwest::Error| errors::lost_connection(&error.without_url(), key);
        let mut response = self.post("chat/completions", &self.body(request), key).await?;
        let mut reading = Reading::new(stream, key);
        while !reading.is_done()
            && let Some(bytes) = response.chunk().await.map_err(lost)?
        {
            reading.feed(&bytes)?;
        }
        reading.finish()
    }

    pub(super) async fn post(
        &self,
        path: &str,
        body: &Map<String, Value>,
        key: Option<&str>,
    ) -> Result<reqwest::Response, ModelError> {
        let mut url = self.connection.base_url.clone();
        url.set_path(&format!("{}{path}", url.path()));
        let post = self.http.post(url).header(ACCEPT, "text/event-stream, application/json");
        let sent = key.into_iter().fold(post, reqwest::RequestBuilder::bearer_auth).json(body).send().await;
        let response = sent.map_err(|error| errors::lost_connection(&error.without_url(), key))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Err(errors::http(status, &headers, &response.text().await.unwrap_or_default(), key))
    }

    fn body(&self, request: Request<'_>) -> Map<String, Value> {
        let tuning = &self.tuning;
        // OpenAI's reasoning models reject `max_tokens`, which is the only name that many other servers know.
        let limit =
            if self.recipient().is_openai_reasoner() { "max_completion_tokens" } else { "max_tokens" };
        let fields = [
            ("model", json!(self.name)),
            ("stream", json!(true)),
            ("tools", request.tools.iter().map(tool).collect()),
            ("messages", messages(request).into()),
            ("stream_options", json!({"include_usage": true})),
            (limit, json!(tuning.max_tokens)),
            ("temperature", json!(tuning.temperature)),
            ("reasoning_effort", json!(tuning.effort)),
        ];
        let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value));
        let mut body: Map<_, _> = fields.chain(tuning.extra.clone()).collect();
        body.retain(|_, value| !value.is_null());
        body
    }
}

pub fn tool(spec: &ToolSpec) -> Value {
    json!({"type": "function", "function": spec})
}

fn messages(request: Request<'_>) -> Vec<Value> {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    for message in request.messages {
        match message {
            Message::Prompt(prompt) => messages.extend(prompt_messages(prompt)),
            Message::Reply(reply) => messages.push(reply_message(reply)),
        }
    }
    messages
}

fn prompt_messages(prompt: &Prompt) -> impl Iterator<Item = Value> {
    let results = prompt.results.iter().map(|result| {
        json!({"role": "tool", "tool_call_id": result.call_id, "content": Passage::join(&result.passages)})
    });
    let text = (!prompt.notes.is_empty()).then(|| Passage::join(&prompt.notes));
    let content = match &prompt.image {
        None => text.map(Value::from),
        Some(image) => {
            let url = format!("data:{};base64,{}", image.media_type, BASE64_STANDARD.encode(&image.bytes));
            let text = text.map(|text| json!({"type": "text", "text": text}));
            Some(text.into_iter().chain([json!({"type": "image_url", "image_url": {"url": url}})]).collect())
        }
    };
    results.chain(content.map(|content| json!({"role": "user", "content": content})))
}

fn reply_message(reply: &Reply) -> Value {
    let mut message = json!({"role": "assistant", "content": reply.text});
    let echo = reply.native.as_ref().and_then(|native| native.downcast_ref::<Echo>());
    if let Some(echo) = echo.filter(|echo| !echo.reasoning.is_empty()) {
        message["reasoning_content"] = json!(echo.reasoning);
    }
    let calls = reply.calls.iter().enumerate().map(|(index, call)| {
        // Servers refuse to be sent malformed arguments, even their own.
        let arguments = if call.arguments.is_object() { call.arguments.to_string() } else { "{}".into() };
        let function = json!({"name": call.name, "arguments": arguments});
        let mut call = json!({"id": call.id, "type": "function", "function": function});
        if let Some(signature) = echo.and_then(|echo| echo.signatures.get(index)?.as_ref()) {
            call["extra_content"] = signature.clone();
        }
        call
    });
    if !reply.calls.is_empty() {
        message["tool_calls"] = calls.collect();
    }
    message
}
