//! Puts the gate's questions to the person at the app.

use async_trait::async_trait;
use ios_mcp::{Answer, ApprovalRequest, Approver};
use tokio::sync::broadcast;

use super::Outbox;
use crate::app::message::Message;

pub struct Person {
    outbox: Outbox,
    /// Each answer, with its question's key.
    answers: broadcast::Sender<(String, Answer)>,
}

/// Takes the question down however the wait for it ends.
struct Asking<'a>(&'a Outbox);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.0.send(Message::Withdrawn);
    }
}

impl Person {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, answers: broadcast::Sender::new(1) }
    }

    /// An answer to a question that is no longer open is lost, and never kept for the next.
    pub fn answer(&self, key: String, answer: Answer) {
        drop(self.answers.send((key, answer)));
    }
}

#[async_trait]
impl Approver for Person {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let (mut answers, _asking) = (self.answers.subscribe(), Asking(&self.outbox));
        self.outbox.send(Message::Asked(request.clone()));
        match answers.recv().await {
            Ok((key, answer)) if key == request.key => answer,
            _ => Answer::No,
        }
    }
}
