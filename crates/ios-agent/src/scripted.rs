//! A model that follows a script, for tests and oracles.

use std::sync::Mutex;

use async_trait::async_trait;
use serde_json::Value;

use crate::model::{Delta, Model, ModelError, Reply, Request, Stream, ToolCall};
use crate::{Price, lock};

type Script = Box<dyn FnMut(Request<'_>) -> Result<Reply, ModelError> + Send>;

/// A [`Model`] whose replies come from a list or a function. It spends no time.
pub struct Scripted {
    script: Mutex<Script>,
    price: Option<Price>,
}

impl Scripted {
    /// Gives these replies in order, and fails if asked for more.
    pub fn new(replies: impl IntoIterator<Item = Reply>) -> Self {
        let mut replies = Vec::from_iter(replies).into_iter();
        Self::from_fn(move |_| {
            replies.next().ok_or_else(|| ModelError::Rejected("the script has ended".into()))
        })
    }

    /// Works out each reply from the request.
    pub fn from_fn(script: impl FnMut(Request<'_>) -> Result<Reply, ModelError> + Send + 'static) -> Self {
        Self { script: Mutex::new(Box::new(script)), price: None }
    }

    /// Charges this price for the usage that its replies state.
    pub fn priced(self, price: Price) -> Self {
        Self { price: Some(price), ..self }
    }
}

#[async_trait]
impl Model for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn price(&self) -> Option<Price> {
        self.price
    }

    async fn reply(&self, request: Request<'_>, stream: Stream<'_>) -> Result<Reply, ModelError> {
        let reply = lock(&self.script)(request)?;
        if !reply.text.is_empty() {
            stream(Delta::Text(reply.text.clone()));
        }
        Ok(reply)
    }
}

impl Reply {
    /// A reply that calls one tool.
    pub fn call(tool: &str, arguments: Value) -> Self {
        Self { calls: vec![ToolCall { id: "call".into(), name: tool.into(), arguments }], ..Self::default() }
    }

    /// A reply that only talks.
    pub fn say(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
