//! What surrounds one call: who can approve it, how it is cancelled, where progress goes.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use ios_device::Progress;
use ios_policy::{SafeText, Stated};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

/// The circumstances of a call. By default nobody can approve it.
#[derive(Clone, Default)]
pub struct Call {
    /// Ends the call at its next wait. A gesture already sent still runs.
    pub cancel: CancellationToken,
    /// Told what a long call is doing.
    pub progress: Option<Progress>,
    /// Puts the gate's questions to a person.
    pub approver: Option<Arc<dyn Approver>>,
    /// The key of a question that the caller says is approved. Counts only under `policy.trust_caller_approval`.
    pub approve: Option<String>,
    /// Makes a repeat of this call return the first one's result without acting again.
    pub idem_key: Option<String>,
    /// What the caller says that each step does, in order. It can only add a question.
    pub effects: Vec<Option<Stated>>,
    /// How long a target may take to appear and become usable; one second if `None`.
    pub patience: Option<Duration>,
    /// Keeps these actions out of the count of failures and loops, for a script that repeats on purpose.
    pub scripted: bool,
    /// Replies while a status such as "Downloading…" shows, for a script whose next step may check that text.
    pub keeps_statuses: bool,
}

impl Call {
    pub(crate) fn report(&self, progress: &str) {
        if let Some(report) = &self.progress {
            report(progress);
        }
    }
}

/// Reaches a person. An implementation must never answer [`Answer::Yes`] or [`Answer::Always`] in a model's name.
#[async_trait]
pub trait Approver: Send + Sync {
    /// Asks whether one action may go ahead.
    async fn ask(&self, request: &ApprovalRequest) -> Answer;
}

/// One action that the gate has stopped.
#[derive(Debug, Clone, Serialize)]
pub struct ApprovalRequest {
    /// The same for the same action on the same screen, and for nothing else.
    pub key: String,
    /// What will be done, such as `tap Send`.
    pub action: SafeText,
    /// In which app.
    pub app: SafeText,
    /// Why it was stopped.
    pub reason: SafeText,
    /// The text of the dialog or row that the control is in; may be empty.
    pub context: SafeText,
    /// All of that as one question.
    pub question: SafeText,
    /// The bundle id that [`Answer::Always`] would trust. On a phone there is none.
    pub trustable_app: Option<String>,
}

/// What came of asking.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// A person agreed.
    Yes,
    /// A person agreed, and wants no more questions in [that app](ApprovalRequest::trustable_app). With none, it is `Yes`.
    Always,
    /// A person declined.
    No,
    /// No person could be asked.
    Nobody {
        /// How a person can approve it.
        how: String,
    },
}
