//! A tool call in flight: its progress, its questions and its cancellation.
//!
//! Where the protocol makes the client repeat a call to bring a person's answer, the call is parked meanwhile and
//! then goes on from where it stood, so the earlier steps of a route never run twice.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ios_session::{Call, CancellationToken, Code, Failure};
use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ProgressNotificationParam,
};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::Instant;
use tokio_util::sync::DropGuard;
use uuid::Uuid;

use super::Request;
use super::elicit::{Asking, Relay};
use super::envelope::{is_stateless, meta};
use crate::{Desk, Reply, lock};

/// Longer than a question waits, so that a late answer still gets the report of what ran.
const PARKED_LIFE: Duration = Duration::from_secs(600);
/// A wait reports at each poll. Its line is repeated only this often, which still renews a client's timeout.
const REPEAT_AFTER: Duration = Duration::from_secs(1);

pub(super) struct Running {
    task: JoinHandle<Reply>,
    progress: watch::Receiver<String>,
    questions: mpsc::Receiver<Asking>,
    /// The question that the client has yet to answer.
    unanswered: Option<Asking>,
    cancel: CancellationToken,
    _cancel_if_dropped: DropGuard,
}

impl Running {
    pub fn start<F>(desk: Arc<Desk>, work: impl FnOnce(Call) -> F) -> Self
    where
        F: Future<Output = Reply> + Send + 'static,
    {
        let (report, progress) = watch::channel(String::new());
        let (relay, questions) = Relay::new(desk);
        let cancel = CancellationToken::new();
        let call = Call {
            cancel: cancel.clone(),
            progress: Some(Arc::new(move |line| drop(report.send_replace(line.to_owned())))),
            approver: Some(Arc::new(relay)),
            ..Call::default()
        };
        let _cancel_if_dropped = cancel.clone().drop_guard();
        Self {
            task: tokio::spawn(work(call)),
            progress,
            questions,
            unanswered: None,
            cancel,
            _cancel_if_dropped,
        }
    }

    /// Serves the call until it ends, or until it must be parked.
    pub async fn drive(
        mut self,
        params: CallToolRequestParams,
        request: &Request,
        parked: &Parked,
    ) -> CallToolResponse {
        let (mut reports, mut last_line, mut last_sent) = (0.0, String::new(), Instant::now());
        loop {
            match self.unanswered.take().filter(|asking| asking.can_be_put(request)) {
                Some(asking) if is_stateless(request) => return parked.park(self, asking, params, request),
                Some(asking) => asking.put(request).await,
                None => {}
            }
            tokio::select! {
                biased;
                () = request.ct.cancelled(), if !self.cancel.is_cancelled() => self.cancel.cancel(),
                ended = &mut self.task => return result(ended.unwrap_or_else(|error| {
                    Failure::new(Code::Internal, error.to_string(), "Check the screen, and report this fault.").into()
                }), request),
                Some(asking) = self.questions.recv() => self.unanswered = Some(asking),
                Ok(()) = self.progress.changed() => {
                    let line = self.progress.borrow_and_update().clone();
                    if line != last_line || last_sent.elapsed() >= REPEAT_AFTER {
                        (reports, last_line, last_sent) = (reports + 1.0, line.clone(), Instant::now());
                        notify(request, reports, line).await;
                    }
                }
            }
        }
    }
}

async fn notify(request: &Request, count: f64, line: String) {
    let Some(token) = request.meta.get_progress_token() else { return };
    if let Err(error) =
        request.peer.notify_progress(ProgressNotificationParam::new(token, count).with_message(line)).await
    {
        tracing::debug!(%error, "progress was not delivered");
    }
}

pub(super) fn result(reply: Reply, request: &Request) -> CallToolResponse {
    let image = reply.image.map(|jpeg| ContentBlock::image(BASE64_STANDARD.encode(jpeg), "image/jpeg"));
    let content = [ContentBlock::text(reply.text)].into_iter().chain(image).collect();
    let mut result =
        if reply.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.meta = meta(request);
    result.into()
}

/// Calls that wait for an answer, each behind a handle that works once and only for the same call.
#[derive(Clone, Default)]
pub(super) struct Parked(Arc<Mutex<HashMap<String, (CallToolRequestParams, Running)>>>);

impl Parked {
    /// The call that `params` goes on with, if it is a repeat.
    pub fn resume(&self, params: &CallToolRequestParams) -> Result<Option<Running>, ErrorData> {
        let Some(handle) = &params.request_state else { return Ok(None) };
        let mut calls = lock(&self.0);
        let is_same = calls
            .get(handle)
            .is_some_and(|(first, _)| first.name == params.name && first.arguments == params.arguments);
        let Some((_, mut running)) = is_same.then(|| calls.remove(handle)).flatten() else {
            let message = "requestState is spent, expired or from another call; look at the screen before calling afresh";
            return Err(ErrorData::invalid_params(message, None));
        };
        running.unanswered =
            running.unanswered.and_then(|asking| asking.answer_from(params.input_responses.as_ref()));
        Ok(Some(running))
    }

    fn park(
        &self,
        running: Running,
        asking: Asking,
        params: CallToolRequestParams,
        request: &Request,
    ) -> CallToolResponse {
        let handle = Uuid::new_v4().to_string();
        let mut result = asking.input_required(handle.clone());
        result.meta = meta(request);
        lock(&self.0).insert(handle.clone(), (params, Running { unanswered: Some(asking), ..running }));
        let calls = self.0.clone();
        tokio::spawn(async move {
            tokio::time::sleep(PARKED_LIFE).await;
            lock(&calls).remove(&handle);
        });
        result.into()
    }
}
