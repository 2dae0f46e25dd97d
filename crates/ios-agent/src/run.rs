//! One goal, from the first screen to the report.

mod asking;
mod calls;
mod judging;

use std::sync::Arc;

use ios_mcp::{By, Call, Code, Failure, SafeText};

use crate::claim::{Examiner, Obligations};
use crate::model::{Passage, Reply};
use crate::witness::Record;
use crate::{Agent, Claim, Control, Ending, Event, Finding, Model, Report, Source, Verdict};

const REMINDER: &str = "Nothing is checked or reported until you call act with done. Go on, or call it now.";
/// Two for each earlier goal that the judge hears of.
const EARLIER_PASSAGES: usize = 6;

/// The state of one goal.
pub(crate) struct Run<'a> {
    agent: &'a mut Agent,
    control: &'a Control,
    goal: &'a str,
    model: Arc<dyn Model>,
    obligations: Obligations,
    claim: Option<Claim>,
    /// What came of checking that claim, unless steps have run since.
    judgement: Option<(Verdict, Vec<Finding>)>,
    /// The evidence that the judge last saw, and what it found.
    ruling: Option<(Vec<Passage>, Vec<Finding>)>,
    /// What counts against the limit, which is an estimate where the cost is unknown.
    spent_usd: f64,
    was_reminded: bool,
}

/// Why the loop is left.
#[derive(Debug)]
struct End {
    ending: Ending,
    detail: Option<String>,
}

impl Ending {
    fn because(self, detail: impl ToString) -> End {
        End { ending: self, detail: Some(detail.to_string()) }
    }
}

impl From<Ending> for End {
    fn from(ending: Ending) -> Self {
        Self { ending, detail: None }
    }
}

impl<'a> Run<'a> {
    pub fn new(agent: &'a mut Agent, goal: &'a str, control: &'a Control) -> Self {
        let mut record = Record::new(goal);
        record.counters.cost_usd = agent.setup.model.price().map(|_| 0.0);
        *agent.witness.record() = record;
        if agent.setup.route_model.is_some() {
            agent.conversation.forget_reasoning();
        }
        let model = agent.setup.route_model.as_ref().unwrap_or(&agent.setup.model).clone();
        Self {
            agent,
            control,
            goal,
            model,
            obligations: Obligations::default(),
            claim: None,
            judgement: None,
            ruling: None,
            spent_usd: 0.0,
            was_reminded: false,
        }
    }

    pub async fn complete(mut self) -> Report {
        self.tell(Event::Started(self.safe(self.goal)));
        let Err(end) = self.converse().await;
        let report = self.report(end);
        self.tell(Event::Finished(report.clone().into()));
        report
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, End> {
        self.open().await?;
        loop {
            self.check_bounds()?;
            self.pass_on_messages();
            if self.agent.conversation.trim() {
                self.show_screen().await?;
            }
            let Some(reply) = self.ask().await? else { continue };
            self.agent.conversation.hear(reply.clone());
            if reply.calls.is_empty() {
                self.remind(&reply)?;
            } else {
                self.answer(&reply).await?;
            }
        }
    }

    /// Writes the first prompt, which holds the screen so that no turn is spent asking for it.
    async fn open(&mut self) -> Result<(), End> {
        let session = &self.agent.session;
        self.agent.setup.admit(session.device()).map_err(|refusal| Ending::ModelFailed.because(refusal))?;
        // A new goal lifts a halt that the last one ran into. A person's own halt stays, and ends this run.
        if session.status().halted.is_some() {
            session.resume(By::Caller).map_err(|failure| Ending::Halted.because(failure.message))?;
        }
        let secrets: Vec<_> = session.settings().secrets.keys().map(String::as_str).collect();
        let secrets =
            if secrets.is_empty() { String::new() } else { format!("\nSecrets: {}", secrets.join(", ")) };
        self.agent.conversation.note(Passage::Trusted(format!("Goal: {}{secrets}", self.goal)));
        self.show_screen().await
    }

    async fn show_screen(&mut self) -> Result<(), End> {
        let screen = self.read_screen().await?;
        self.agent.conversation.note(screen);
        Ok(())
    }

    /// The whole screen, or why it cannot be shown.
    async fn read_screen(&self) -> Result<Passage, End> {
        let session = &self.agent.session;
        let read = session.observe(&session.view(), &self.reading()).await;
        read.iter().for_each(|digest| self.tell(Event::Screen(digest.clone())));
        self.passage(read).await
    }

    /// What a read gives the model. The ledger sees the same screen, since an answer may be quoted from it.
    async fn passage(&self, read: Result<SafeText, Failure>) -> Result<Passage, End> {
        match read {
            Ok(text) => {
                self.glance().await;
                Ok(Passage::Screen(text.to_string()))
            }
            Err(failure) => self.survive(&failure).map(|()| Passage::Screen(failure.to_string())),
        }
    }

    /// Shows the ledger the screen as it stands.
    async fn glance(&self) {
        let (session, witness, call) = (&self.agent.session, &self.agent.witness, self.reading());
        witness.record().ledger.see(None);
        let note = |screen: &_| {
            witness.record().see(screen);
            Some(())
        };
        // A screen that cannot be read leaves everything as last seen.
        drop(session.inspect(std::time::Duration::ZERO, &call, note).await);
    }

    /// Ends the run at a failure that no model can mend.
    fn survive(&self, failure: &Failure) -> Result<(), End> {
        self.check_stop()?;
        let cause = format!("{}. {}", failure.message, failure.hint);
        match failure.code {
            Code::SessionHalted => Err(Ending::Halted.because(&failure.message)),
            Code::DeviceUnavailable
            | Code::DeviceNotReady
            | Code::DeviceLocked
            | Code::RunnerCrashed
            | Code::SessionLost
            | Code::SigningInvalid
            | Code::TunnelDown => Err(Ending::DeviceFailed.because(cause)),
            _ => Ok(()),
        }
    }

    fn check_stop(&self) -> Result<(), End> {
        match (self.control.aborting.is_cancelled(), self.control.is_stopping()) {
            (true, _) => Err(Ending::Aborted.into()),
            (false, true) => Err(Ending::Stopped.into()),
            (false, false) => Ok(()),
        }
    }

    fn check_bounds(&self) -> Result<(), End> {
        self.check_stop()?;
        let limits = self.agent.setup.limits;
        if self.agent.witness.record().counters.turns >= limits.turns {
            return Err(Ending::OutOfTurns.because(format!("the limit is {} (--max-steps)", limits.turns)));
        }
        self.check_money()
    }

    fn check_money(&self) -> Result<(), End> {
        let limit = self.agent.setup.limits.usd;
        if self.spent_usd > 0.0 && self.spent_usd >= limit {
            let is_estimate = self.agent.witness.record().counters.cost_usd.is_none();
            let basis = if is_estimate { ", with tokens of unknown price taken to be dear" } else { "" };
            return Err(
                Ending::OutOfMoney.because(format!("the limit is ${limit} (IOS_AGENT_MAX_USD){basis}"))
            );
        }
        Ok(())
    }

    fn pass_on_messages(&mut self) {
        for message in self.control.take_unread() {
            self.tell(Event::Steered(self.safe(&message)));
            self.agent.witness.record().hear(&message);
            // The person may have taken a part of the goal back.
            self.obligations = Obligations::default();
            self.agent.conversation.note(Passage::Trusted(format!("The user adds: {message}")));
        }
    }

    /// Prose proves nothing, so the model gets one more turn to make a claim.
    fn remind(&mut self, reply: &Reply) -> Result<(), End> {
        if !self.move_up() && std::mem::replace(&mut self.was_reminded, true) {
            let detail = match reply.text.trim() {
                _ if reply.is_truncated => {
                    Some("its reply hit the output limit (IOS_AGENT_MAX_TOKENS)".into())
                }
                "" => None,
                text => Some(format!("it said {text:?}")),
            };
            return Err(End { ending: Ending::Prose, detail });
        }
        self.agent.conversation.note(Passage::Trusted(REMINDER.into()));
        Ok(())
    }

    /// Hands over to the main model, if the route model is still at work.
    fn move_up(&mut self) -> bool {
        let main = &self.agent.setup.model;
        let moves = !Arc::ptr_eq(&self.model, main);
        if moves {
            self.model = main.clone();
            self.agent.conversation.forget_reasoning();
            self.remark(&format!("moving up to {}", self.model.name()));
        }
        moves
    }

    fn report(&mut self, End { ending, detail }: End) -> Report {
        let mut record = std::mem::take(&mut *self.agent.witness.record());
        record.ledger.see(None);
        let examiner = Examiner { session: &self.agent.session, ledger: &record.ledger };
        let (verdict, findings) =
            self.judgement.take().unwrap_or_else(|| (Verdict::Unverified, examiner.own_findings(&[])));
        let earlier = &mut self.agent.earlier;
        earlier.extend(examiner.recap());
        earlier.drain(..earlier.len().saturating_sub(EARLIER_PASSAGES));
        let claim = self.claim.take();
        let is_answered =
            verdict == Verdict::Verified && findings.iter().any(|it| it.source == Source::Answer);
        Report {
            goal: self.safe(self.goal),
            device: self.agent.session.device().to_string(),
            model: self.model.name().to_owned(),
            verdict,
            ending,
            detail: detail.map(|detail| self.line(&detail)),
            answer: claim.as_ref().filter(|_| is_answered).and_then(|claim| claim.answer.clone()),
            claim,
            findings,
            steps: record.steps,
            counters: record.counters,
        }
    }

    /// A call that only reads, and so ends at once on a stop.
    fn reading(&self) -> Call {
        Call { cancel: self.control.stopping.clone(), ..Call::default() }
    }

    fn safe(&self, text: &str) -> SafeText {
        self.agent.session.redact_reply(text)
    }

    /// A model's or a server's words, which must not be able to forge a line of the report.
    fn line(&self, text: &str) -> SafeText {
        self.safe(&ios_mcp::screen::one_line(text))
    }

    fn tell(&self, event: Event) {
        self.agent.watchers.tell(event);
    }

    fn remark(&self, note: &str) {
        self.tell(Event::Note(self.line(note)));
    }
}
