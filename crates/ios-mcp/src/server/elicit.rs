//! Puts the gate's questions to the client's user, in either style of elicitation.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use ios_session::{Answer, ApprovalRequest, Approver};
use rmcp::model::{
    BooleanSchema, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationSchema, EnumSchema, InputRequest, InputRequiredResult, InputResponses,
    PrimitiveSchemaDefinition, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use serde::Deserialize;
use tokio::sync::{mpsc, oneshot};

use super::Request;
use crate::Desk;

const ANSWER_WAIT: Duration = Duration::from_secs(120);
/// The name of the question, and of the field that answers it. Some clients accept a form with no field without showing it.
const FIELD: &str = "approve";
/// A choice and not a second box, so that a client which ticks every box grants no more than once.
const SCOPE: &str = "scope";
const ONCE: &str = "this once";
const ALWAYS: &str = "always in this app";
/// Some clients decline every form without showing it, and that looks the same as a person's no.
const DECLINED: &str = "The client declined the question, perhaps without showing it. If the user said no, do not look for another way. If they were not asked:";

/// Hands questions to whichever request is serving the call. Those that no person is known to have answered go to the desk.
pub(super) struct Relay {
    questions: mpsc::Sender<Asking>,
    desk: Arc<Desk>,
}

impl Relay {
    pub fn new(desk: Arc<Desk>) -> (Self, mpsc::Receiver<Asking>) {
        let (questions, receiver) = mpsc::channel(1);
        (Self { questions, desk }, receiver)
    }

    async fn relay(&self, question: ApprovalRequest) -> Option<Answer> {
        let (answer, answered) = oneshot::channel();
        self.questions.send(Asking { question, answer }).await.ok()?;
        answered.await.ok()
    }
}

#[async_trait]
impl Approver for Relay {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        if let Some(answer) = self.desk.collect(request) {
            return answer;
        }
        // A yes at the desk must not wait there for an action that a form has settled.
        self.desk.withdraw();
        let cause = match tokio::time::timeout(ANSWER_WAIT, self.relay(request.clone())).await {
            Ok(Some(Answer::Nobody { how })) => how,
            Ok(Some(answer)) => return answer,
            Ok(None) => return Answer::Nobody { how: self.desk.leave(request) },
            Err(_) => "Nobody answered in time.".into(),
        };
        Answer::Nobody { how: format!("{cause} {}", self.desk.leave(request)) }
    }
}

pub(super) struct Asking {
    question: ApprovalRequest,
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
        let approve = BooleanSchema::new().title("Allow this");
        let mut fields = vec![(FIELD.to_owned(), PrimitiveSchemaDefinition::Boolean(approve))];
        if let Some(app) = &self.question.trustable_app {
            let scope = EnumSchema::builder(vec![ONCE.into(), ALWAYS.into()]).title("For how long");
            let scope = scope.description(format!("Always ends the questions in {app}, on simulators only"));
            fields.push((SCOPE.to_owned(), PrimitiveSchemaDefinition::Enum(scope.build())));
        }
        ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: self.question.question.to_string(),
            requested_schema: ElicitationSchema::new(fields.into_iter().collect())
                .with_required(vec![FIELD.into()]),
        }
    }

    fn settle(self, result: &ElicitResult) {
        let content = result.content.clone().unwrap_or_default();
        let answer = match (&result.action, content[FIELD].as_bool()) {
            (ElicitationAction::Accept, Some(true)) if content[SCOPE] == ALWAYS => Answer::Always,
            (ElicitationAction::Accept, Some(true)) => Answer::Yes,
            (ElicitationAction::Accept, Some(false)) => Answer::No,
            // Nobody chose, as when a client has no screen to show the form on.
            (ElicitationAction::Cancel, _) => return,
            _ => Answer::Nobody { how: DECLINED.into() },
        };
        // A call that has stopped waiting reports that for itself.
        drop(self.answer.send(answer));
    }
}
