//! Claude's messages. It refuses a reply whose blocks come back in another order, and `genai` sorts them by kind.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::model::{Message, Passage, Prompt, Reply};

/// A reply's blocks, as they came.
#[derive(Default)]
pub struct Blocks(Vec<Value>);

impl Blocks {
    pub fn note(&mut self, frame: &Value) {
        if frame["type"] == "content_block_start" && frame["content_block"].is_object() {
            return self.0.push(frame["content_block"].clone());
        }
        let Some(block) = self.0.last_mut().filter(|_| frame["type"] == "content_block_delta") else {
            return;
        };
        for field in ["text", "thinking", "signature"] {
            match (&mut block.get_mut(field), frame["delta"][field].as_str()) {
                (Some(Value::String(text)), Some(piece)) => text.push_str(piece),
                (_, Some(piece)) => block[field] = piece.into(),
                (_, None) => {}
            }
        }
    }
}

/// The conversation, with a cache mark at its end for the next turn.
pub fn messages(messages: &[Message]) -> Value {
    let message = |(message, number): (&Message, usize)| {
        let (role, mut content) = match message {
            Message::Prompt(prompt) => ("user", prompt_blocks(prompt)),
            Message::Reply(reply) => ("assistant", reply_blocks(reply)),
        };
        if let Some(block) = content.last_mut().filter(|_| number == messages.len()) {
            block["cache_control"] = json!({"type": "ephemeral"});
        }
        json!({"role": role, "content": content})
    };
    messages.iter().zip(1..).map(message).collect()
}

fn prompt_blocks(prompt: &Prompt) -> Vec<Value> {
    let results = prompt.results.iter().map(|result| {
        json!({"type": "tool_result", "content": Passage::join(&result.passages), "tool_use_id": result.call_id})
    });
    let text =
        (!prompt.notes.is_empty()).then(|| json!({"type": "text", "text": Passage::join(&prompt.notes)}));
    let image = prompt.image.as_ref().map(|image| {
        let data = BASE64_STANDARD.encode(&image.bytes);
        json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": data}})
    });
    results.chain(text).chain(image).collect()
}

fn reply_blocks(reply: &Reply) -> Vec<Value> {
    // Claude refuses to be sent blank text or malformed arguments, even its own.
    let mut calls = reply.calls.iter().map(|call| {
        let input = if call.arguments.is_object() { call.arguments.clone() } else { json!({}) };
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    });
    let plain = [json!({"type": "text", "text": reply.text})];
    let native = reply.native.as_ref().and_then(|native| native.downcast_ref::<Blocks>());
    let mut blocks = Vec::new();
    for block in native.map_or(&plain[..], |blocks| &blocks.0) {
        match block["text"].as_str() {
            _ if block["type"] == "tool_use" => blocks.extend(calls.next()),
            Some(text) if text.trim().is_empty() => {}
            // Thinking that was cut short, or that another vendor's server gave, has no signature.
            _ if block["type"] == "thinking" && block["signature"].as_str().is_none_or(str::is_empty) => {}
            _ => blocks.push(block.clone()),
        }
    }
    blocks.extend(calls);
    blocks
}
