//! The conversation in the client library's terms, and its reply in ours.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use genai::adapter::AdapterKind;
use genai::chat::{
    self, CacheControl, ChatMessage, ChatRequest, ContentPart, MessageContent, StopReason, StreamEnd, Tool,
    ToolResponse,
};
use serde_json::json;

use super::errors::{broken_off, cut_stream};
use crate::model::{Message, ModelError, Passage, Prompt, Reply, Request, ToolCall, Usage};

/// Bedrock's and Vertex's words for a refusal, which the library leaves unread.
const FILTERED: [&str; 5] =
    ["content_filtered", "guardrail_intervened", "ESCALATION", "PUP_LIMITED_DISABLED", "MODEL_ARMOR"];

pub fn request(request: Request<'_>, adapter: AdapterKind, marks_cache: bool) -> ChatRequest {
    let mut messages = vec![ChatMessage::system(request.system)];
    for message in request.messages {
        match message {
            Message::Prompt(prompt) => messages.extend(prompt_messages(prompt, adapter)),
            Message::Reply(reply) => messages.push(ChatMessage::assistant(reply_content(reply))),
        }
    }
    if marks_cache {
        // The first mark serves every run; the last one serves this run's next turn.
        for index in [0, messages.len() - 1] {
            messages[index].options = Some(CacheControl::Ephemeral.into());
        }
    }
    let tools = request.tools.iter().map(|tool| Tool {
        // Left unsaid, Responses makes the schema strict, and with it every optional field required.
        strict: (adapter == AdapterKind::OpenAIResp).then_some(false),
        ..Tool::new(tool.name).with_description(&tool.description).with_schema(tool.parameters.clone())
    });
    ChatRequest::new(messages).with_tools(tools)
}

fn prompt_messages(prompt: &Prompt, adapter: AdapterKind) -> Vec<ChatMessage> {
    let results = prompt.results.iter().map(|result| {
        ContentPart::ToolResponse(ToolResponse::new(&result.call_id, Passage::join(&result.passages)))
    });
    let text = (!prompt.notes.is_empty()).then(|| ContentPart::from_text(Passage::join(&prompt.notes)));
    let image = prompt.image.as_ref().map(|image| {
        ContentPart::from_binary_base64(image.media_type, BASE64_STANDARD.encode(&image.bytes), None)
    });
    let rest: Vec<_> = text.into_iter().chain(image).collect();
    if matches!(adapter, AdapterKind::Anthropic | AdapterKind::BedrockApi) {
        // Results are the user's turn here, and turns must alternate.
        return vec![ChatMessage::user(MessageContent::from_parts(Vec::from_iter(results.chain(rest))))];
    }
    let mut messages: Vec<_> = results.map(|result| ChatMessage::tool(vec![result])).collect();
    if !rest.is_empty() {
        if adapter == AdapterKind::Mistral && !messages.is_empty() {
            // Mistral refuses a user's message straight after a tool's.
            messages.push(ChatMessage::assistant("Noted."));
        }
        messages.push(ChatMessage::user(rest));
    }
    messages
}

fn reply_content(reply: &Reply) -> MessageContent {
    let native = reply.native.as_ref().and_then(|native| native.downcast_ref::<Vec<ContentPart>>()).cloned();
    let mut parts = native.unwrap_or_else(|| {
        let calls = reply.calls.iter().map(|call| {
            ContentPart::ToolCall(chat::ToolCall {
                call_id: call.id.clone(),
                fn_name: call.name.clone(),
                fn_arguments: call.arguments.clone(),
                thought_signatures: None,
            })
        });
        [ContentPart::from_text(&reply.text)].into_iter().chain(calls).collect()
    });
    // Providers refuse to be sent blank text or malformed arguments, even their own.
    parts.retain(|part| part.as_text().is_none_or(|text| !text.trim().is_empty()));
    for part in &mut parts {
        if let ContentPart::ToolCall(call) = part
            && !call.fn_arguments.is_object()
        {
            call.fn_arguments = json!({});
        }
    }
    MessageContent::from_parts(parts)
}

pub fn reply(end: StreamEnd, adapter: AdapterKind) -> Result<Reply, ModelError> {
    let is_truncated = match &end.captured_stop_reason {
        Some(StopReason::ContentFilter(reason)) => return Err(ModelError::Declined(reason.clone())),
        Some(reason) if FILTERED.contains(&reason.raw()) => {
            return Err(ModelError::Declined(reason.to_string()));
        }
        Some(StopReason::Other(reason)) => return Err(broken_off(reason)),
        Some(reason) => reason.is_max_tokens(),
        // The library takes a closed connection for an end.
        None => return Err(cut_stream()),
    };
    let mut content = end.captured_content.unwrap_or_default();
    // Mistral needs its unsigned reasoning back; Groq rejects it.
    if adapter == AdapterKind::Mistral {
        content.extend(end.captured_reasoning_content.map(ContentPart::ReasoningContent));
    }
    let calls = content.tool_calls().into_iter().map(|call| ToolCall {
        id: call.call_id.clone(),
        name: call.fn_name.clone(),
        arguments: call.fn_arguments.clone(),
    });
    Ok(Reply {
        text: content.texts().concat(),
        calls: calls.collect(),
        usage: end.captured_usage.and_then(|counted| usage(counted, adapter)),
        is_truncated,
        native: Some(Arc::new(content.into_parts())),
    })
}

fn usage(counted: chat::Usage, adapter: AdapterKind) -> Option<Usage> {
    let tokens = |count: Option<i32>| count.and_then(|count| u64::try_from(count).ok());
    let details = counted.prompt_tokens_details.unwrap_or_default();
    let cache_read = tokens(details.cached_tokens).unwrap_or(0);
    let cache_write = tokens(details.cache_creation_tokens).unwrap_or(0);
    let uncounted = if adapter == AdapterKind::BedrockApi { cache_read + cache_write } else { 0 };
    let output = tokens(counted.completion_tokens).unwrap_or(0);
    Some(Usage { input: tokens(counted.prompt_tokens)? + uncounted, cache_read, cache_write, output })
}
