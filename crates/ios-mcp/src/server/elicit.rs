//! Puts the gate's questions to the client's user, in either style of elicitation.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use ios_session::{Answer, ApprovalRequest, Approver};
use rmcp::model::{
    BooleanSchema, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationSchema, InputRequest, InputRequiredResult, InputResponses, PrimitiveSchemaDefinition,
    ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use serde::Deserialize;
use tokio::sync::{mpsc, oneshot};

use super::Request;
use crate::Desk;

const ANSWER_WAIT: Duration = Duration::from_secs(120);
/// The name of the question, and of its one field. Some clients accept a form with no field without showing it.
const FIELD: &str = "approve";

/// Hands questions to whichever request is serving the call. Those that it drops go to the desk.
pub(super) struct Relay {
    questions: mpsc::Sender<Asking>,
    desk: Arc<Desk>,
}

impl Relay {
    pub fn new(desk: Arc<Desk>) -> (Self, mpsc::Receiver<Asking>) {
        let (questions, receiver) = mpsc::channel(1);
        (Self { questions, desk }, receiver)
    }

    async fn relay(&self, question: String) -> Option<Answer> {
        let (answer, answered) = oneshot::channel();
        self.questions.send(Asking { question, answer }).await.ok()?;
        answered.await.ok()
    }
}

#[async_trait]
impl Approver for Relay {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        match tokio::time::timeout(ANSWER_WAIT, self.relay(request.question.to_string())).await {
            Ok(Some(answer)) => answer,
            Ok(None) => self.desk.ask(request).await,
            Err(_) => {
                Answer::Nobody { how: "Nobody answered in time. Repeat the action to ask again.".into() }
            }
        }
    }
}

pub(super) struct Asking {
    question: String,
    answer: oneshot::Sender<Answer>,
}

impl Asking {
    pub fn can_be_put(&self, request: &Request) -> bool {
        let elicitation = request.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        !self.answer.is_closed() && elicitation.is_some_and(|elicitation| elicitation.supports_form())
    }

    /// Asks with a request of the server's own, which it withdraws once an answer would count for nothing.
    pub async fn put(mut self, request: &Request) {
        let question = ServerRequest::ElicitRequest(ElicitRequest::new(self.form()));
        let sent = request.peer.send_cancellable_request(question, PeerRequestOptions::no_options()).await;
        let Ok(mut asked) = sent else { return };
        tokio::select! {
            reply = &mut asked.rx => return match reply {
                Ok(Ok(ClientResult::ElicitResult(result))) => self.settle(&result),
                _ => tracing::warn!("the client could not ask its user"),
            },
            () = request.ct.cancelled() => drop(self.answer.send(Answer::Nobody { how: "The call was cancelled.".into() })),
            () = self.answer.closed() => {}
        }
        drop(asked.cancel(Some("the call has stopped waiting".into())).await);
    }

    /// Asks by having the client repeat the call.
    pub fn input_required(&self, handle: String) -> InputRequiredResult {
        let question = InputRequest::Elicitation(ElicitRequest::new(self.form()));
        InputRequiredResult::new(Some([(FIELD.to_owned(), question)].into()), Some(handle))
    }

    /// Takes the answer from a repeated call, or gives the question back if that holds none.
    pub fn answer_from(self, responses: Option<&InputResponses>) -> Option<Self> {
        let response = responses.and_then(|responses| ElicitResult::deserialize(responses.get(FIELD)?).ok());
        let Some(result) = response else { return Some(self) };
        self.settle(&result);
        None
    }

    fn form(&self) -> ElicitRequestParams {
        let field = PrimitiveSchemaDefinition::Boolean(BooleanSchema::new().title("Allow this once"));
        let requested_schema =
            ElicitationSchema::new([(FIELD.to_owned(), field)].into()).with_required(vec![FIELD.into()]);
        ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: self.question.clone(),
            requested_schema,
        }
    }

    fn settle(self, result: &ElicitResult) {
        let is_ticked = result.content.as_ref().is_some_and(|content| content[FIELD] == true);
        let answer = match result.action {
            ElicitationAction::Accept if is_ticked => Answer::Yes,
            // Nobody chose, as when a client has no screen to show the form on, so it goes to the desk.
            ElicitationAction::Cancel => return,
            _ => Answer::No,
        };
        // A call that has stopped waiting reports that for itself.
        drop(self.answer.send(answer));
    }
}
