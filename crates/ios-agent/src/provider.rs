//! Hosted and local models.

mod claude;
mod completions;
mod connection;
mod errors;
mod messages;
mod ollama;
mod overheard;
mod sign_in;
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
const ANTHROPIC_VERSION: &str = "2023-06-01";

/// One model at one provider.
pub(crate) struct Provider {
    http: reqwest::Client,
    client: Client,
    connection: Connection,
    adapter: AdapterKind,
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
        let adapter = connection.adapter(&name);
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
        Ok(Self { http, client, connection, adapter, name, tuning, price })
    }

    fn target(&self, key: Option<&str>) -> ServiceTarget {
        let (base_url, key) = (self.connection.base_url.to_string(), key.unwrap_or(NO_KEY));
        let bearer = ("Authorization", format!("Bearer {key}"));
        let (mut auth, mut name) = (AuthData::from_single(key), self.name.as_str());
        if self.connection.is_token {
            let headers = [bearer, ("anthropic-version", ANTHROPIC_VERSION.into())].into();
            auth = AuthData::RequestOverride { url: format!("{base_url}messages"), headers };
        } else if self.recipient().is_recent_gemini() {
            let (folder, header) = match self.adapter {
                AdapterKind::Vertex => ("publishers/google/", bearer),
                _ => ("", ("x-goog-api-key", key.into())),
            };
            let url = format!("{base_url}{folder}models/{name}:streamGenerateContent?alt=sse");
            // The library gives a thinking level and signed calls only to this name. The real one goes in the URL.
            (auth, name) = (AuthData::RequestOverride { url, headers: header.into() }, "gemini-3");
        }
        ServiceTarget {
            endpoint: Endpoint::from_owned(base_url),
            auth,
            model: ModelIden::new(self.adapter, name.to_owned()),
        }
    }

    fn recipient(&self) -> Recipient<'_> {
        Recipient { adapter: self.adapter, model: &self.name }
    }

    /// Nothing optional is sent unless it was set: each provider rejects something that another needs.
    fn options(&self, request: Request<'_>) -> ChatOptions {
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
        if to.adapter == AdapterKind::Anthropic {
            extra.insert("messages".into(), claude::messages(request.messages));
        }
        extra.extend(tuning.extra.clone());
        options.with_extra_body(extra.into())
    }

    /// Reads a reply to its end, and says whether it thought again after it had begun. `None` if the stream stops short of one.
    async fn stream(
        &self,
        request: ChatRequest,
        options: ChatOptions,
        key: Option<&str>,
        stream: Stream<'_>,
    ) -> genai::Result<Option<(StreamEnd, bool)>> {
        let (mut has_spoken, mut is_interleaved) = (false, false);
        let mut events =
            self.client.exec_chat_stream(self.target(key), request, Some(&options)).await?.stream;
        while let Some(event) = events.next().await {
            let event = event?;
            has_spoken |= matches!(event, ChatStreamEvent::Chunk(_) | ChatStreamEvent::ToolCallChunk(_));
            is_interleaved |= has_spoken
                && matches!(
                    event,
                    ChatStreamEvent::ReasoningChunk(_) | ChatStreamEvent::ThoughtSignatureChunk(_)
                );
            match event {
                ChatStreamEvent::Chunk(chunk) => stream(Delta::Text(chunk.content)),
                ChatStreamEvent::ReasoningChunk(chunk) => stream(Delta::Reasoning(chunk.content)),
                ChatStreamEvent::End(end) => return Ok(Some((end, is_interleaved))),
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

    fn provider(&self) -> &str {
        self.connection.vendor.otel_name
    }

    fn price(&self) -> Option<Price> {
        self.price
    }

    async fn reply(&self, request: Request<'_>, stream: Stream<'_>) -> Result<Reply, ModelError> {
        let (adapter, key) = (self.adapter, self.connection.key().await?);
        let key = key.as_ref().map(ExposeSecret::expose_secret);
        match adapter {
            AdapterKind::OpenAI => return self.complete(request, key, stream).await,
            AdapterKind::Ollama => return self.ask_ollama(request, key, stream).await,
            _ => {}
        }
        let overheard = Arc::new(Mutex::new(Overheard::default()));
        let listener = overheard.clone();
        let options = self.options(request).with_raw_frame_fn(move |_, frame| {
            frame.json().into_iter().for_each(|frame| lock(&listener).note(frame));
        });
        let request = messages::request(request, adapter, self.recipient().speaks_anthropic());
        let end = self.stream(request, options, key, stream).await;
        let Overheard { usage, refusal, error, blocks } = std::mem::take(&mut *lock(&overheard));
        if let Some(error) = refusal.map(ModelError::Declined).or(error.map(|it| errors::reported(&it, key)))
        {
            return Err(error);
        }
        let (end, is_interleaved) =
            end.map_err(|error| errors::classify(&error, key))?.ok_or_else(errors::cut_stream)?;
        let mut reply =
            messages::reply(StreamEnd { captured_usage: end.captured_usage.or(usage), ..end }, adapter)?;
        if adapter == AdapterKind::Anthropic {
            reply.native = Some(Arc::new(blocks));
        } else if is_interleaved && self.recipient().claude_version().is_some() {
            // At Vertex and Bedrock the library would move its thinking, which Claude refuses. It may be left out.
            reply.native = None;
        }
        Ok(reply)
    }
}
