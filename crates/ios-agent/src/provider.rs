//! Hosted and local models.

mod completions;
mod connection;
mod errors;
mod messages;
mod overheard;
mod tuning;
mod vendors;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, ChatStreamEvent, StreamEnd};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use secrecy::ExposeSecret;
use serde_json::json;

pub(crate) use connection::Connection;
pub(crate) use errors::with_causes;

use self::overheard::Overheard;
use self::tuning::{Recipient, Tuning};
use crate::model::{Delta, Model, ModelError, Reply, Request, Stream};
use crate::settings::{Settings, unusable};
use crate::{Price, SetupError, lock};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A local server can be silent for minutes while it loads a model or reads a prompt.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);
/// Sent to a server that was given no key, since the client library always sends one.
const NO_KEY: &str = "none";

/// One model at one provider.
pub(crate) struct Provider {
    http: reqwest::Client,
    client: Client,
    connection: Connection,
    name: String,
    tuning: Tuning,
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
    pub fn new(
        settings: &Settings,
        connection: Connection,
        name: String,
        price: Option<Price>,
    ) -> Result<Self, SetupError> {
        let adapter = connection.adapter;
        if adapter == AdapterKind::Vertex && !["gemini", "claude-"].iter().any(|it| name.starts_with(it)) {
            return Err(unusable(
                &format!("{name:?}"),
                "is not served here; on Vertex, choose Gemini or Claude",
            ));
        }
        let tuning = Tuning::read(settings, Recipient { adapter, model: &name })?;
        let http = http_client()?;
        let client = Client::builder().with_reqwest(http.clone()).build();
        let client = client.map_err(|error| SetupError::Client(error.to_string()))?;
        let price =
            price.or_else(|| connection.is_anthropic_itself().then(|| Price::at_anthropic(&name)).flatten());
        Ok(Self { http, client, connection, name, tuning, price })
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

    fn recipient(&self) -> Recipient<'_> {
        Recipient { adapter: self.connection.adapter, model: &self.name }
    }

    /// Nothing optional is sent unless it was set: each provider rejects something that another needs.
    fn options(&self) -> ChatOptions {
        let (to, tuning) = (self.recipient(), &self.tuning);
        let mut extra = serde_json::Map::new();
        let mut options = ChatOptions {
            // These two send their usage unasked, and Mistral rejects the parameter that asks for it.
            capture_usage: Some(!matches!(to.adapter, AdapterKind::Mistral | AdapterKind::Groq)),
            capture_content: Some(true),
            capture_tool_calls: Some(true),
            capture_reasoning_content: Some(true),
            max_tokens: tuning.max_tokens,
            reasoning_effort: tuning.library_effort(to),
            temperature: tuning.temperature,
            ..ChatOptions::default()
        };
        if to.adapter == AdapterKind::OpenAIResp {
            options.capture_reasoning_content = Some(!to.predates_reasoning());
            options.prompt_cache_key = Some(env!("CARGO_PKG_NAME").into());
            // The library's own `reasoning` asks for summaries, which unverified organisations are refused.
            let reasoning = tuning.effort.map_or(json!({}), |effort| json!({ "effort": effort }));
            extra.extend((!to.predates_reasoning()).then(|| ("reasoning".into(), reasoning)));
        }
        if let (AdapterKind::Ollama, Some(key)) = (to.adapter, self.key()) {
            // The library sends Ollama no key, and a hosted one needs it.
            options = options.with_extra_headers(("Authorization", format!("Bearer {key}")));
        }
        extra.extend(tuning.extra.clone());
        options.with_extra_body(extra.into())
    }

    /// Reads a reply to its end; `None` if the stream stops short of one.
    async fn stream(
        &self,
        request: ChatRequest,
        options: ChatOptions,
        stream: Stream<'_>,
    ) -> genai::Result<Option<StreamEnd>> {
        let mut events = self.client.exec_chat_stream(self.target(), request, Some(&options)).await?.stream;
        while let Some(event) = events.next().await {
            match event? {
                ChatStreamEvent::Chunk(chunk) => stream(Delta::Text(chunk.content)),
                ChatStreamEvent::ReasoningChunk(chunk) => stream(Delta::Reasoning(chunk.content)),
                ChatStreamEvent::End(end) => return Ok(Some(end)),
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
        let request = messages::request(request, adapter, self.recipient().speaks_anthropic());
        let overheard = Arc::new(Mutex::new(Overheard::default()));
        let listener = overheard.clone();
        let options = self.options().with_raw_frame_fn(move |_, frame| {
            frame.json().into_iter().for_each(|frame| lock(&listener).note(frame));
        });
        let end = self.stream(request, options, stream).await;
        let Overheard { usage, refusal, error } = std::mem::take(&mut *lock(&overheard));
        if let Some(error) =
            refusal.map(ModelError::Declined).or(error.map(|it| errors::reported(&it, self.key())))
        {
            return Err(error);
        }
        let end =
            end.map_err(|error| errors::classify(&error, self.key()))?.ok_or_else(errors::cut_stream)?;
        messages::reply(StreamEnd { captured_usage: end.captured_usage.or(usage), ..end }, adapter)
    }
}
