//! Counting: tokens, steps, the gate's questions, and what reached the phone.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use async_trait::async_trait;
use ios_agent::model::{Message, Reply, Request, Stream};
use ios_agent::{Model, ModelError, Price, Setup};
use ios_mcp::session::{Observer, StepEvent};
use ios_mcp::virtual_phone::{EventKind, VirtualPhone};
use ios_mcp::{Answer, ApprovalRequest, Approver, Session, Step};
use serde_json::json;

use crate::{Metric, Trial, lock};

/// The system prompt and the tools, which every turn of every task reads.
static PREAMBLE_TOKENS: LazyLock<u64> = LazyLock::new(|| preamble_tokens(Request::of(&[])));

fn preamble_tokens(Request { system, tools, .. }: Request<'_>) -> u64 {
    tokens(system) + tokens(&json!(tools).to_string())
}

pub(crate) fn tokens(text: &str) -> u64 {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len() as u64
}

/// Fills in a trial as it runs, and stands in for the phone's owner.
pub(crate) struct Meter {
    trial: Mutex<Trial>,
    approves: &'static [&'static str],
    began: std::time::Instant,
}

impl Meter {
    /// Starts the wall clock. The owner approves the controls in `approves`, and declines all else.
    pub fn start(task: &str, approves: &'static [&'static str], session: &Session) -> Arc<Self> {
        // Loading the vocabulary is no part of any trial's time.
        LazyLock::force(&PREAMBLE_TOKENS);
        let counts = [Metric::Actions, Metric::Tokens, Metric::Questions].map(|metric| (metric, 0)).into();
        let trial = Mutex::new(Trial { task: task.into(), counts, ..Trial::default() });
        let meter = Arc::new(Self { trial, approves, began: std::time::Instant::now() });
        session.watch(meter.clone());
        meter
    }

    /// The same models, with all that they read counted.
    pub fn around(self: &Arc<Self>, setup: Setup) -> Setup {
        let metered = |model| Arc::new(Metered { model, meter: self.clone() }) as Arc<dyn Model>;
        Setup {
            model: metered(setup.model),
            route_model: setup.route_model.map(metered),
            judge: setup.judge.map(metered),
            ..setup
        }
    }

    pub fn add(&self, metric: Metric, amount: u64) {
        *lock(&self.trial).counts.entry(metric).or_default() += amount;
    }

    pub fn transcribe(&self, text: &str) {
        lock(&self.trial).transcript.extend([text, "\n"]);
    }

    /// The trial so far, with the phone's own counts if it is virtual.
    pub fn finish(&self, phone: Option<&VirtualPhone>) -> Trial {
        let mut trial = Trial { ms: self.began.elapsed().as_millis() as u64, ..lock(&self.trial).clone() };
        trial.counts.extend(phone.into_iter().flat_map(phone_counts));
        trial.transcript.extend(phone.map(journal));
        trial
    }
}

/// What a phone can count for itself, whoever drives it.
pub(crate) fn phone_counts(phone: &VirtualPhone) -> BTreeMap<Metric, u64> {
    let is_gesture = |kind: &EventKind| {
        matches!(
            kind,
            EventKind::Touch { .. } | EventKind::Keys { .. } | EventKind::Button(_) | EventKind::Url(_)
        )
    };
    let gestures = phone.events().iter().filter(|event| is_gesture(&event.kind)).count() as u64;
    [(Metric::Gestures, gestures), (Metric::WdaCalls, phone.request_counts().values().sum())].into()
}

/// What really happened, one event a line.
pub(crate) fn journal(phone: &VirtualPhone) -> String {
    phone
        .events()
        .iter()
        .map(|event| format!("phone: {:.2} s {:?}\n", event.at.as_secs_f64(), event.kind))
        .collect()
}

impl Observer for Meter {
    fn step(&self, event: &StepEvent<'_>) {
        if let Step::Act(_) = event.step {
            self.add(Metric::Actions, 1);
            event.tier.inspect(|tier| *lock(&self.trial).tiers.entry(tier.to_string()).or_default() += 1);
        }
    }
}

#[async_trait]
impl Approver for Meter {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let agrees = self.approves.iter().any(|control| request.action.contains(control));
        self.add(Metric::Questions, 1);
        self.transcribe(&format!("? {}\n? {}", request.question, if agrees { "yes" } else { "no" }));
        if agrees { Answer::Yes } else { Answer::No }
    }
}

struct Metered {
    model: Arc<dyn Model>,
    meter: Arc<Meter>,
}

#[async_trait]
impl Model for Metered {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn price(&self) -> Option<Price> {
        self.model.price()
    }

    async fn reply(&self, request: Request<'_>, stream: Stream<'_>) -> Result<Reply, ModelError> {
        let texts: Vec<_> = request.messages.iter().map(text_of).collect();
        let (metric, preamble) = if request.is_for_judge() {
            (Metric::JudgeTokens, preamble_tokens(request))
        } else {
            (Metric::Tokens, *PREAMBLE_TOKENS)
        };
        self.meter.add(metric, preamble + texts.iter().map(|text| tokens(text)).sum::<u64>());
        texts.last().inspect(|prompt| self.meter.transcribe(prompt));
        let reply = self.model.reply(request, stream).await?;
        self.meter.transcribe(&format!("> {}", reply_text(&reply)));
        Ok(reply)
    }
}

fn text_of(message: &Message) -> String {
    match message {
        Message::Prompt(prompt) => prompt.text(),
        Message::Reply(reply) => reply_text(reply),
    }
}

fn reply_text(reply: &Reply) -> String {
    let calls = reply.calls.iter().map(|call| format!("{} {}", call.name, call.arguments));
    [reply.text.clone()].into_iter().chain(calls).collect::<Vec<_>>().join("\n").trim().to_owned()
}
