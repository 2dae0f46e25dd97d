//! What the loop needs of a language model.

use std::any::Any;
use std::ops::AddAssign;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use crate::Price;

/// A language model that can call tools.
#[async_trait]
pub trait Model: Send + Sync {
    /// The name that reports show.
    fn name(&self) -> &str;

    /// Who serves it, as OpenTelemetry names providers.
    fn provider(&self) -> &str {
        "custom"
    }

    /// What its tokens cost, if that is known.
    fn price(&self) -> Option<Price> {
        None
    }

    /// Makes one attempt at the next reply, passing on its text as it arrives. The loop does the retrying.
    async fn reply(&self, request: Request<'_>, stream: Stream<'_>) -> Result<Reply, ModelError>;
}

/// Takes the pieces of a reply as they arrive.
pub type Stream<'a> = &'a (dyn Fn(Delta) + Sync);

/// A piece of a reply.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delta {
    /// The model's reasoning.
    Reasoning(String),
    /// What it says.
    Text(String),
}

/// Everything that a model reads for one turn.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    /// The system prompt: the agent's or the judge's, neither of which ever changes.
    pub system: &'a str,
    /// The tools that go with it.
    pub tools: &'a [ToolSpec],
    /// The conversation: prompts and replies in turn, ending with a prompt.
    pub messages: &'a [Message],
}

/// A tool, as a model is told of it.
#[derive(Debug, Clone, Serialize)]
pub struct ToolSpec {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

/// One side's turn in the conversation.
#[derive(Debug, Clone)]
pub enum Message {
    /// What the model is told.
    Prompt(Prompt),
    /// What it replied.
    Reply(Reply),
}

/// What the model is told between two replies.
#[derive(Debug, Clone, Default)]
pub struct Prompt {
    /// One result for each call of the reply before.
    pub results: Vec<ToolResult>,
    /// What follows them: a goal, a person's message, a screen.
    pub notes: Vec<Passage>,
    /// A screenshot that was asked for.
    pub image: Option<Image>,
}

/// The result of one tool call.
#[derive(Debug, Clone)]
pub struct ToolResult {
    /// The id of the call.
    pub call_id: String,
    /// What came of it.
    pub passages: Vec<Passage>,
}

/// A piece of a prompt, kept apart by where it came from. Its `Display` is what the model reads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Passage {
    /// Words of the user or of this program.
    Trusted(String),
    /// Results that may quote the screen.
    Device(String),
    /// A screen, which is dropped once it is old.
    Screen(String),
}

/// An encoded picture.
#[derive(Debug, Clone)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: &'static str,
    /// The file's bytes.
    pub bytes: Vec<u8>,
}

/// A model's whole reply.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    /// What it said.
    pub text: String,
    /// The tools that it called, in order.
    pub calls: Vec<ToolCall>,
    /// Its tokens, if the server counted them.
    pub usage: Option<Usage>,
    /// Whether it hit the output limit, and so may lack its end.
    pub is_truncated: bool,
    /// The reply as its provider wants it back, with any signed reasoning.
    pub native: Option<Arc<dyn Any + Send + Sync>>,
}

/// A model's call of a tool.
#[derive(Debug, Clone)]
pub struct ToolCall {
    /// Pairs it with its result.
    pub id: String,
    /// The tool, which may not exist.
    pub name: String,
    /// Its arguments; a string if they were not valid JSON.
    pub arguments: Value,
}

/// Tokens, as the provider counted them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Usage {
    /// All tokens read, cached ones included.
    pub input: u64,
    /// Those of the input that came from the cache.
    pub cache_read: u64,
    /// Those of the input that were written to the cache.
    pub cache_write: u64,
    /// All tokens written, reasoning included.
    pub output: u64,
}

/// Why a model gave no reply.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// A rate limit, an outage or a cut stream: trying again may work.
    #[error("{cause}")]
    Transient {
        /// What happened.
        cause: String,
        /// How long the server asked to be left alone.
        retry_after: Option<Duration>,
    },
    /// The request itself is at fault: its key, its model or a parameter.
    #[error("{0}")]
    Rejected(String),
    /// The model or its provider's filter declined.
    #[error("the model declined to go on ({0})")]
    Declined(String),
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input += other.input;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.output += other.output;
    }
}

impl Passage {
    /// The passages as the one text that a model reads.
    pub fn join(passages: &[Self]) -> String {
        passages.iter().map(Self::to_string).collect::<Vec<_>>().join("\n")
    }
}

impl std::fmt::Display for Passage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Trusted(text) => f.write_str(text),
            // A full-width bracket cannot close the fence, and labels written with it still match.
            Self::Device(text) | Self::Screen(text) => {
                write!(f, "<device>\n{}\n</device>", text.replace('<', "＜"))
            }
        }
    }
}

impl Prompt {
    /// All of its text, results first.
    pub fn text(&self) -> String {
        let results = self.results.iter().flat_map(|result| &result.passages);
        Passage::join(&results.chain(&self.notes).cloned().collect::<Vec<_>>())
    }
}
