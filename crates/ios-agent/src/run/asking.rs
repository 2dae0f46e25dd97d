//! Getting one reply from the model: retries, and what it cost.

use std::time::Duration;

use super::{End, Run};
use crate::model::{Delta, Message, Reply, Request, Stream};
use crate::{Ending, Event, Model, ModelError, Price, Usage};

const MAX_RETRIES: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more than this is out of quota rather than busy.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const BYTES_PER_TOKEN: u64 = 4;

impl Run<'_> {
    /// The model's next reply; `None` if it failed, and asking another way may work.
    pub(super) async fn ask(&mut self) -> Result<Option<Reply>, End> {
        let turn = self.agent.witness.record().counters.turns + 1;
        self.tell(Event::TurnStarted { turn, model: self.model.name().to_owned() });
        let stream = |delta| match delta {
            Delta::Reasoning(text) => self.tell(Event::Reasoning(self.safe(&text))),
            Delta::Text(text) => self.tell(Event::Text(self.safe(&text))),
        };
        let request = Request::of(self.agent.conversation.messages());
        let result = self.take_turn(&*self.model, request, &stream).await;
        match result {
            None => self.check_stop().map(|()| None),
            Some(Ok(reply)) => {
                self.spent_usd += self.charge(&*self.model, request, &reply);
                Ok(Some(reply))
            }
            // No provider says beforehand whether a model takes pictures, and each words its refusal differently.
            Some(Err(error))
                if !matches!(error, ModelError::Declined(_)) && self.agent.conversation.withdraw_image() =>
            {
                self.remark(&format!("going on without the screenshot: {error}"));
                Ok(None)
            }
            Some(Err(error)) if self.move_up() => {
                self.remark(&format!("the route model failed: {error}"));
                Ok(None)
            }
            Some(Err(ModelError::Declined(reason))) => Err(Ending::ModelDeclined.because(reason)),
            Some(Err(error)) => Err(Ending::ModelFailed.because(error)),
        }
    }

    /// The judge's reply, or why there is none.
    pub(super) async fn ask_judge(&mut self, messages: &[Message]) -> Result<Reply, String> {
        let setup = &self.agent.setup;
        let (judge, request) =
            (&**setup.judge.as_ref().unwrap_or(&setup.model), Request::for_judge(messages));
        self.tell(Event::Judging { model: judge.name().to_owned() });
        let result = self.take_turn(judge, request, &|_| {}).await.ok_or("the run was stopped")?;
        let reply = result.map_err(|error| error.to_string())?;
        self.spent_usd += self.charge(judge, request, &reply);
        Ok(reply)
    }

    /// `None` if the run is stopped first.
    async fn take_turn(
        &self,
        model: &dyn Model,
        request: Request<'_>,
        stream: Stream<'_>,
    ) -> Option<Result<Reply, ModelError>> {
        let asking = self.ask_until_answered(model, request, stream);
        let result = self.control.stopping.run_until_cancelled(asking).await;
        if let Some(Err(error)) = &result {
            self.tell(Event::TurnFailed(match error {
                ModelError::Transient { .. } => "unavailable",
                ModelError::Rejected(_) => "rejected",
                ModelError::Declined(_) => "declined",
            }));
        }
        self.tell(Event::TurnEnded { usage: result.as_ref().and_then(|result| result.as_ref().ok()?.usage) });
        result
    }

    /// Nothing of a reply is acted on until it is whole, so asking again is always safe.
    async fn ask_until_answered(
        &self,
        model: &dyn Model,
        request: Request<'_>,
        stream: Stream<'_>,
    ) -> Result<Reply, ModelError> {
        let mut retries = 0;
        loop {
            let result = model.reply(request, stream).await;
            let Err(ModelError::Transient { cause, retry_after }) = result else { return result };
            let wait = retry_after.unwrap_or(FIRST_WAIT * 2u32.pow(retries));
            let given_up =
                |why| Err(ModelError::Transient { cause: format!("{cause} ({why})"), retry_after });
            if wait > LONGEST_WAIT {
                return given_up(format!("the server asks for a wait of {} s", wait.as_secs()));
            }
            if retries == MAX_RETRIES {
                return given_up(format!("tried {} times", retries + 1));
            }
            retries += 1;
            self.tell(Event::Retrying { cause: self.line(&cause), wait });
            self.agent.witness.count(|counters| counters.retries += 1);
            tokio::time::sleep(wait).await;
        }
    }

    /// Counts a reply, and gives what it takes from the limit.
    fn charge(&self, model: &dyn Model, request: Request<'_>, reply: &Reply) -> f64 {
        let cost = model.price().zip(reply.usage).map(|(price, usage)| price.of(usage));
        self.agent.witness.count(|counters| {
            let so_far = if counters.turns == 0 { Some(0.0) } else { counters.cost_usd };
            counters.cost_usd = so_far.zip(cost).map(|(so_far, cost)| so_far + cost);
            *if request.is_for_judge() { &mut counters.judge_turns } else { &mut counters.turns } += 1;
            counters.usage += reply.usage.unwrap_or_default();
        });
        let usage = reply.usage.unwrap_or_else(|| estimate(request, reply));
        model.price().unwrap_or(Price::UNKNOWN).of(usage)
    }
}

/// The tokens of a turn that its server did not count.
fn estimate(request: Request<'_>, reply: &Reply) -> Usage {
    let said = |reply: &Reply| {
        reply.text.len() + reply.calls.iter().map(|call| call.arguments.to_string().len()).sum::<usize>()
    };
    let bytes = request.messages.iter().map(|message| match message {
        Message::Prompt(prompt) => prompt.text().len(),
        Message::Reply(reply) => said(reply),
    });
    let [input, output] = [request.system.len() + bytes.sum::<usize>(), said(reply)];
    Usage {
        input: input as u64 / BYTES_PER_TOKEN,
        output: output as u64 / BYTES_PER_TOKEN,
        ..Usage::default()
    }
}
