//! Putting a Chat Completions reply together, whether it comes as events or as one JSON document.

use std::sync::Arc;

use serde_json::Value;

use crate::model::{Delta, ModelError, Reply, Stream, ToolCall, Usage};
use crate::provider::errors;

/// No reply comes near this, events and all. A server that passes it is looping.
const MAX_BYTES: usize = 64 << 20;
/// Mistral's chat templates, which local servers run too, take ids of just this length.
const ID_LENGTH: usize = 9;

/// What some servers need back with their own reply.
pub struct Echo {
    pub reasoning: String,
    /// Each call's `extra_content`, in which Gemini signs its reasoning.
    pub signatures: Vec<Option<Value>>,
}

/// A reply as far as it has arrived.
pub struct Reading<'a> {
    stream: Stream<'a>,
    key: Option<&'a str>,
    received: usize,
    line: Vec<u8>,
    /// The lines that are no events, which are the whole reply if the server does not stream.
    document: Vec<u8>,
    has_events: bool,
    is_done: bool,
    text: String,
    reasoning: String,
    refusal: String,
    calls: Vec<PartialCall>,
    finish_reason: Option<String>,
    usage: Option<Usage>,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: Option<String>,
    name: String,
    arguments: String,
    signature: Option<Value>,
}

impl<'a> Reading<'a> {
    /// `key` is kept out of any error.
    pub fn new(stream: Stream<'a>, key: Option<&'a str>) -> Self {
        Self {
            stream,
            key,
            received: 0,
            line: Vec::new(),
            document: Vec::new(),
            has_events: false,
            is_done: false,
            text: String::new(),
            reasoning: String::new(),
            refusal: String::new(),
            calls: Vec::new(),
            finish_reason: None,
            usage: None,
        }
    }

    /// Whether the end marker has come. The connection may stay open after it.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), ModelError> {
        self.received += bytes.len();
        if self.received > MAX_BYTES {
            return Err(ModelError::Rejected("the reply does not end (set IOS_AGENT_MAX_TOKENS)".into()));
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(())
    }

    /// The reply, if it is whole: a document, or events with a finish reason or an end marker.
    pub fn finish(mut self) -> Result<Reply, ModelError> {
        self.end_line()?;
        if !self.has_events {
            self.take_document()?;
        } else if !self.is_done && self.finish_reason.is_none() {
            return Err(errors::cut_stream());
        }
        match self.finish_reason.as_deref() {
            _ if !self.refusal.is_empty() => Err(ModelError::Declined(self.refusal)),
            Some(reason @ "content_filter") => Err(ModelError::Declined(reason.into())),
            Some(reason @ "error") => Err(errors::broken_off(reason)),
            reason => {
                let signatures = self.calls.iter().map(|call| call.signature.clone()).collect();
                Ok(Reply {
                    text: self.text,
                    calls: self.calls.into_iter().map(PartialCall::finish).collect(),
                    usage: self.usage,
                    is_truncated: matches!(reason, Some("length" | "model_length")),
                    native: Some(Arc::new(Echo { reasoning: self.reasoning, signatures })),
                })
            }
        }
    }

    fn end_line(&mut self) -> Result<(), ModelError> {
        let line = std::mem::take(&mut self.line);
        match line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
            // A line that starts with a colon only keeps the connection alive.
            None if line.starts_with(b":") => {}
            None => self.document.extend(line),
            Some(b"") => {}
            Some(b"[DONE]") => (self.has_events, self.is_done) = (true, true),
            Some(data) => {
                self.has_events = true;
                self.take(&serde_json::from_slice(data).map_err(|_| errors::cut_stream())?)?;
            }
        }
        Ok(())
    }

    fn take_document(&mut self) -> Result<(), ModelError> {
        match serde_json::from_slice::<Value>(&self.document) {
            Ok(document) if document["choices"][0].is_object() || !document["error"].is_null() => {
                self.take(&document)
            }
            Err(error) if error.is_eof() => Err(errors::cut_stream()),
            _ => Err(errors::not_a_reply(&String::from_utf8_lossy(&self.document), self.key)),
        }
    }

    fn take(&mut self, chunk: &Value) -> Result<(), ModelError> {
        if !chunk["error"].is_null() {
            return Err(errors::reported(chunk, self.key));
        }
        self.usage = usage(&chunk["usage"]).or(self.usage);
        let choice = &chunk["choices"][0];
        if let Some(reason) = filled(&choice["finish_reason"]) {
            self.finish_reason = Some(reason.into());
        }
        let part = if choice["delta"].is_object() { &choice["delta"] } else { &choice["message"] };
        if let Some(thought) = filled(&part["reasoning_content"]) {
            self.reasoning.push_str(thought);
        }
        if let Some(thought) = filled(&part["reasoning_content"]).or(filled(&part["reasoning"])) {
            (self.stream)(Delta::Reasoning(thought.into()));
        }
        let listed = part["content"].as_array().into_iter().flatten().map(|piece| &piece["text"]);
        for text in listed.chain([&part["content"]]).filter_map(filled) {
            self.text.push_str(text);
            (self.stream)(Delta::Text(text.into()));
        }
        self.refusal.extend(filled(&part["refusal"]));
        part["tool_calls"].as_array().into_iter().flatten().for_each(|piece| self.take_call(piece));
        Ok(())
    }

    fn take_call(&mut self, piece: &Value) {
        let (index, id) = (piece["index"].as_u64(), filled(&piece["id"]));
        let name = filled(&piece["function"]["name"]);
        // Some servers give no index and some give every call the same, so a name may start a call too.
        let known = self.calls.iter().rposition(|call| index.is_none() || call.index == index);
        let known = known.filter(|&at| name.is_none() || !self.calls[at].is_followed_by(id));
        let at = known.unwrap_or_else(|| {
            self.calls.push(PartialCall { index, ..PartialCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[at];
        call.id = call.id.take().or(id.map(str::to_owned));
        call.signature = call.signature.take().or(piece.get("extra_content").cloned());
        if let Some(name) = name {
            call.name = name.into();
        }
        match &piece["function"]["arguments"] {
            Value::Null => {}
            Value::String(text) => call.arguments.push_str(text),
            whole => call.arguments = whole.to_string(),
        }
    }
}

impl PartialCall {
    /// Whether a piece that has a name and this id is the next call, rather than more of this one.
    fn is_followed_by(&self, id: Option<&str>) -> bool {
        match (self.id.as_deref(), id) {
            (Some(own), Some(id)) => own != id,
            _ => !self.name.is_empty() && serde_json::from_str::<Value>(&self.arguments).is_ok(),
        }
    }

    fn finish(self) -> ToolCall {
        let new_id = || uuid::Uuid::new_v4().simple().to_string().chars().take(ID_LENGTH).collect();
        let arguments = serde_json::from_str(&self.arguments).unwrap_or(Value::String(self.arguments));
        ToolCall { id: self.id.unwrap_or_else(new_id), name: self.name, arguments }
    }
}

/// Servers write a field that has nothing to say as null, as an empty string or not at all.
fn filled(field: &Value) -> Option<&str> {
    field.as_str().filter(|text| !text.is_empty())
}

fn usage(counted: &Value) -> Option<Usage> {
    let count = |field: &Value| u32::try_from(field.as_u64()?).ok().map(u64::from);
    Some(Usage {
        input: count(&counted["prompt_tokens"])?,
        cache_read: count(&counted["prompt_tokens_details"]["cached_tokens"]).unwrap_or(0),
        cache_write: 0,
        output: count(&counted["completion_tokens"]).unwrap_or(0),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Reads a body that arrives in pieces of a few bytes.
    fn read(body: &str) -> Result<Reply, ModelError> {
        let (mut reading, mut random) = (Reading::new(&drop, Some("sk-1")), fastrand::Rng::with_seed(3));
        body.as_bytes().chunks(random.usize(2..6)).try_for_each(|bytes| reading.feed(bytes))?;
        reading.finish()
    }

    fn events(pieces: &[Value]) -> String {
        let event = |piece| json!({"choices": [{"delta": {"tool_calls": [piece]}, "finish_reason": null}]});
        pieces.iter().map(|piece| format!("data: {}\r\n\r\n", event(piece))).collect()
    }

    fn piece(index: Option<u32>, id: Option<&str>, name: Option<&str>, arguments: impl Into<Value>) -> Value {
        json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments.into()}})
    }

    #[test]
    fn every_dialect_gives_the_same_two_calls() {
        let (find, look, a, b) = (Some("find"), Some("look"), Some("a"), Some("b"));
        let (start, end, whole) = (r#"{"text":"#, r#""名"}"#, json!({"text": "名"}));
        let (first, second) = (Some(0), Some(1));
        let dialects = [
            [piece(first, a, find, start), piece(second, b, look, "{}"), piece(first, None, None, end)],
            [piece(None, a, find, start), piece(None, None, None, end), piece(None, b, look, "{}")],
            [piece(None, None, find, start), piece(None, None, find, end), piece(None, None, look, "{}")],
            [piece(first, a, find, start), piece(first, a, find, end), piece(first, b, look, "{}")],
            [
                piece(second, a, find, ""),
                piece(second, Some(""), Some(""), whole.clone()),
                piece(Some(9), b, look, json!({})),
            ],
        ];
        let endings = ["data: [DONE]\n\n", r#"data:{"choices":[{"finish_reason":"stop"}]}"#];
        let streams =
            dialects.iter().flat_map(|pieces| endings.map(|end| format!(": hi\n\n{}{end}", events(pieces))));
        let calls = [piece(None, None, find, whole.clone()), piece(None, None, look, "{}")];
        let document = json!({"choices": [{"message": {"content": null, "tool_calls": calls}}]});
        for body in streams.chain([document.to_string(), format!("{document:#}")]) {
            let calls = read(&body).unwrap().calls;
            let found: Vec<_> = calls.iter().map(|call| (call.name.as_str(), &call.arguments)).collect();
            assert_eq!(found, [("find", &whole), ("look", &json!({}))], "{body}");
            assert!(!calls[0].id.is_empty() && calls[0].id != calls[1].id, "{body}");
        }
    }

    #[test]
    fn no_beginning_of_a_reply_passes_for_the_whole() {
        let call = piece(Some(0), Some("a"), Some("look"), "{}");
        let document = json!({"choices": [{"message": {"tool_calls": [call]}}]}).to_string();
        for body in [format!("{}data: [DONE]", events(&[call])), document] {
            assert!(read(&body).is_ok());
            for length in 0..body.len() {
                assert!(read(&body[..length]).is_err(), "{}", &body[..length]);
            }
        }
    }

    #[test]
    fn what_is_no_reply_is_named_and_the_key_is_not() {
        let cases = [
            ("<html>Welcome</html>", "IOS_AGENT_BASE_URL"),
            (r#"{"error":{"message":"bad key sk-1"}}"#, "bad key [key]"),
            ("data: {\"error\":\"overloaded\"}\n\n", "overloaded"),
            (r#"{"choices":[{"message":{},"finish_reason":"error"}]}"#, "broken off"),
            (r#"{"choices":[{"message":{"refusal":"I will not"}}]}"#, "declined to go on (I will not)"),
        ];
        for (body, cause) in cases {
            let error = read(body).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
