//! Getting one reply from the model: retries, and what it cost.

use std::time::Duration;

use super::{End, Run};
use crate::model::{Delta, Reply, Request};
use crate::{Ending, Event, ModelError};

const MAX_RETRIES: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more than this is out of quota rather than busy.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

impl Run<'_> {
    /// The model's next reply; `None` if the route model failed and the main one takes over.
    pub(super) async fn ask(&mut self) -> Result<Option<Reply>, End> {
        let turn = self.agent.witness.record().counters.turns + 1;
        self.tell(Event::TurnStarted { turn, model: self.model.name().to_owned() });
        let result = self.control.stopping.run_until_cancelled(self.ask_until_answered()).await;
        self.tell(Event::TurnEnded { usage: result.as_ref().and_then(|result| result.as_ref().ok()?.usage) });
        match result {
            None => self.check_stop().map(|()| None),
            Some(Ok(reply)) => {
                self.charge(&reply);
                Ok(Some(reply))
            }
            Some(Err(error)) if self.move_up() => {
                self.remark(&format!("the route model failed: {error}"));
                Ok(None)
            }
            Some(Err(ModelError::Declined(reason))) => Err(Ending::ModelDeclined.because(reason)),
            Some(Err(error)) => Err(Ending::ModelFailed.because(error)),
        }
    }

    /// Nothing of a reply is acted on until it is whole, so asking again is always safe.
    async fn ask_until_answered(&self) -> Result<Reply, ModelError> {
        let stream = |delta| match delta {
            Delta::Reasoning(text) => self.tell(Event::Reasoning(self.safe(&text))),
            Delta::Text(text) => self.tell(Event::Text(self.safe(&text))),
        };
        let mut retries = 0;
        loop {
            let result = self.model.reply(Request::of(self.agent.conversation.messages()), &stream).await;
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

    fn charge(&mut self, reply: &Reply) {
        let cost = self.model.price().zip(reply.usage).map(|(price, usage)| price.of(usage));
        self.spent_usd += cost.unwrap_or(0.0);
        self.agent.witness.count(|counters| {
            let so_far = if counters.turns == 0 { Some(0.0) } else { counters.cost_usd };
            counters.cost_usd = so_far.zip(cost).map(|(so_far, cost)| so_far + cost);
            counters.turns += 1;
            counters.usage += reply.usage.unwrap_or_default();
        });
    }
}
