//! Hosted and local models, through one client library.

mod completions;
mod errors;
mod messages;
mod settings;
mod vendors;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, ChatStreamEvent, ReasoningEffort, StreamEnd};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use secrecy::ExposeSecret;
use serde_json::json;

pub(crate) use errors::with_causes;
pub(crate) use settings::Connection;

use crate::model::{Delta, Model, ModelError, Reply, Request, Stream};
use crate::{Price, SetupError, lock};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A local server can be silent for minutes while it loads a model or reads a prompt.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);
const ANTHROPIC_MAX_TOKENS: u32 = 16_000;
/// Sent to a server that was given no key, since the client library always sends one.
const NO_KEY: &str = "none";

/// One model at one provider.
pub(crate) struct Provider {
    http: reqwest::Client,
    client: Client,
    connection: Connection,
    name: String,
    price: Option<Price>,
}

/// An HTTP client that follows no redirect, which would carry a key to wherever it pointed.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
pub(crate) fn http_client() -> Result<reqwest::Client, SetupError> {
    // This fails only if a provider is installed already, which serves as well.
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    let built = builder.connect_timeout(CONNECT_TIMEOUT).read_timeout(SILENCE_TIMEOUT).build();
    built.map_err(|error| SetupError::Client(with_causes(&error)))
}

impl Provider {
    pub fn new(connection: Connection, name: String, price: Option<Price>) -> Result<Self, SetupError> {
        let http = http_client()?;
        let client = Client::builder().with_reqwest(http.clone()).build();
        let client = client.map_err(|error| SetupError::Client(error.to_string()))?;
        let price =
            price.or_else(|| connection.is_anthropic_itself().then(|| Price::at_anthropic(&name)).flatten());
        Ok(Self { http, client, connection, name, price })
    }

    fn key(&self) -> Option<&str> {
        self.connection.key.as_ref().map(ExposeSecret::expose_secret)
    }

    fn target(&self) -> ServiceTarget {
        ServiceTarget {
            endpoint: Endpoint::from_owned(self.connection.base_url.to_string()),
            auth: AuthData::from_single(self.key().unwrap_or(NO_KEY)),
            model: ModelIden::new(self.connection.adapter, self.name.clone()),
        }
    }

    fn speaks_anthropic(&self) -> bool {
        let adapter = self.connection.adapter;
        adapter == AdapterKind::Anthropic
            || (adapter == AdapterKind::Vertex && self.name.starts_with("claude"))
    }

    /// Nothing optional is sent unless it was set: each provider rejects something that another needs.
    fn options(&self) -> ChatOptions {
        let Connection { adapter, max_tokens, temperature, .. } = self.connection;
        let mut extra = serde_json::Map::new();
        let mut options = ChatOptions {
            capture_usage: Some(true),
            capture_content: Some(true),
            capture_tool_calls: Some(true),
            capture_reasoning_content: Some(true),
            max_tokens: max_tokens.or(self.speaks_anthropic().then_some(ANTHROPIC_MAX_TOKENS)),
            reasoning_effort: self.effort(),
            temperature,
            ..ChatOptions::default()
        };
        if adapter == AdapterKind::OpenAIResp {
            // Older models reject reasoning, and unverified organisations its summaries.
            let reasons = !self.name.starts_with("gpt-4");
            options.capture_reasoning_content = Some(reasons);
            options.prompt_cache_key = Some(env!("CARGO_PKG_NAME").into());
            let effort =
                self.connection.effort.as_ref().map(|effort| json!({ "effort": effort.to_string() }));
            extra.extend(reasons.then(|| ("reasoning".into(), effort.unwrap_or(json!({})))));
        }
        extra.extend(self.connection.extra.clone());
        options.with_extra_body(extra.into())
    }

    fn effort(&self) -> Option<ReasoningEffort> {
        let Connection { adapter, max_tokens, temperature, .. } = self.connection;
        self.connection.effort.clone().or(match adapter {
            // Thinking is rejected beside a temperature, or an output limit below its budget.
            AdapterKind::Anthropic => {
                let has_room = max_tokens.is_none_or(|limit| limit >= ANTHROPIC_MAX_TOKENS);
                (temperature.is_none() && has_room).then_some(ReasoningEffort::Medium)
            }
            // A budget is not sent in this format. It stops the library from cutting `mistral-medium` in two.
            AdapterKind::OpenAIResp | AdapterKind::Groq | AdapterKind::Mistral => {
                Some(ReasoningEffort::Budget(0))
            }
            _ => None,
        })
    }

    /// Reads a reply to its end; `None` if the stream stops short of one.
    async fn stream(&self, request: ChatRequest, stream: Stream<'_>) -> genai::Result<Option<StreamEnd>> {
        let (mut options, volunteered) = (self.options(), Arc::new(Mutex::new(None)));
        if matches!(self.connection.adapter, AdapterKind::Mistral | AdapterKind::Groq) {
            // These two send their usage unasked, and Mistral rejects the parameter that asks for it.
            let slot = volunteered.clone();
            options = options.with_capture_usage(false).with_raw_frame_fn(move |_, frame| {
                if let Some(usage) = frame.json().as_ref().and_then(messages::usage_in) {
                    *lock(&slot) = Some(usage);
                }
            });
        }
        let mut events = self.client.exec_chat_stream(self.target(), request, Some(&options)).await?.stream;
        while let Some(event) = events.next().await {
            match event? {
                ChatStreamEvent::Chunk(chunk) => stream(Delta::Text(chunk.content)),
                ChatStreamEvent::ReasoningChunk(chunk) => stream(Delta::Reasoning(chunk.content)),
                ChatStreamEvent::End(end) => {
                    let captured_usage = end.captured_usage.or_else(|| lock(&volunteered).take());
                    return Ok(Some(StreamEnd { captured_usage, ..end }));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

#[async_trait]
impl Model for Provider {
    fn name(&self) -> &str {
        &self.name
    }

    fn price(&self) -> Option<Price> {
        self.price
    }

    async fn reply(&self, request: Request<'_>, stream: Stream<'_>) -> Result<Reply, ModelError> {
        let adapter = self.connection.adapter;
        if adapter == AdapterKind::OpenAI {
            return self.complete(request, stream).await;
        }
        let request = messages::request(request, adapter, self.speaks_anthropic());
        let end = self.stream(request, stream).await.map_err(|error| errors::classify(&error, self.key()))?;
        messages::reply(end.ok_or_else(errors::cut_stream)?, adapter)
    }
}
