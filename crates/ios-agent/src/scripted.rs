//! A model that follows a script, for tests and oracles.

use std::sync::Mutex;

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::model::{Delta, Model, ModelError, Reply, Request, Stream, ToolCall};
use crate::{Price, judge, lock};

type Script = Box<dyn FnMut(Request<'_>) -> Result<Reply, ModelError> + Send>;

/// A [`Model`] whose replies come from a list or a function. It spends no time.
pub struct Scripted {
    script: Mutex<Script>,
    judgement: Option<Reply>,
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
        Self { script: Mutex::new(Box::new(script)), judgement: None, price: None }
    }

    /// Gives this reply whenever it is asked as the judge. Otherwise the script is asked, as for any turn.
    pub fn with_judge(self, judgement: Reply) -> Self {
        Self { judgement: Some(judgement), ..self }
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
        let reply = match &self.judgement {
            Some(judgement) if request.is_for_judge() => judgement.clone(),
            _ => lock(&self.script)(request)?,
        };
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

    /// A judge's reply that finds the whole goal met.
    pub fn met() -> Self {
        Self::call(judge::TOOL, json!({"parts": [{"part": "the goal", "status": "met"}], "unasked": []}))
    }

    /// A judge's reply that finds this part of the goal unmet.
    pub fn unmet(part: &str) -> Self {
        Self::call(judge::TOOL, json!({"parts": [{"part": part, "status": "unmet"}], "unasked": []}))
    }

    /// A reply that only talks.
    pub fn say(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
