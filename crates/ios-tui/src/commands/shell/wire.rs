//! What a command and its background process say to each other: one JSON value a line.

use std::path::PathBuf;
use std::{env, fs, io};

use ios_mcp::{Config, Guards, Reply};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

/// The background process speaks first. Until it has, nothing was asked of it, so connecting again is safe.
///
/// This and [`Opening::Stop`] must keep their shape, so that a newer build can replace an older one.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Greeting {
    pub build: String,
    pub settings: u64,
    #[serde(default)]
    pub guards: Guards,
}

impl Greeting {
    pub fn ours(config: &Config) -> io::Result<Self> {
        let program = fs::metadata(env::current_exe()?)?;
        let build = format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified()?);
        Ok(Self { build, settings: super::settings_hash(config), guards: config.guards.clone() })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Opening {
    Run(Request),
    Stop,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    /// Run until one fails. The reply is that of the last to run.
    pub orders: Vec<Order>,
    /// What `artifacts_dir` is relative to.
    pub working_dir: PathBuf,
    /// Whether the command has a terminal, and will answer [`Event::Ask`] with an [`Answer`](ios_mcp::Answer).
    pub can_ask: bool,
}

impl Request {
    pub fn has(&self, tool: &str) -> bool {
        self.orders.iter().any(|order| order.tool == tool)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Order {
    pub tool: String,
    pub arguments: Value,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Event {
    Progress(String),
    Note(String),
    Ask { question: String, trustable_app: Option<String> },
    Done(Reply),
}

pub(super) struct Connection {
    reader: Lines<BufReader<OwnedReadHalf>>,
    writer: OwnedWriteHalf,
}

impl Connection {
    pub fn new(stream: UnixStream) -> Self {
        let (reader, writer) = stream.into_split();
        Self { reader: BufReader::new(reader).lines(), writer }
    }

    pub async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.writer.write_all((serde_json::to_string(message)? + "\n").as_bytes()).await
    }

    /// Can be cancelled without losing a message.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let line = self.reader.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(serde_json::from_str(&line)?)
    }

    /// Waits for the other side to hang up. A background process that is stopping does so by exiting.
    pub async fn closed(mut self) {
        while self.receive::<Value>().await.is_ok() {}
    }
}
