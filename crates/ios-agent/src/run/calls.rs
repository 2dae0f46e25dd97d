//! Carrying out the model's tool calls.

use std::time::Duration;

use ios_mcp::session::batch::guard;
use ios_mcp::session::{PictureOptions, RouteReport, Stated};
use ios_mcp::{Call, Code, Failure, Step, Target};

use super::{End, Run};
use crate::model::{Image, Passage, Reply, ToolCall, ToolResult};
use crate::tools::{Act, Command};
use crate::witness::Phase;
use crate::{Ending, Event};

const FIND_LIMIT: usize = 20;
/// How long a step may go on after a stop. A gesture fits in it; a long wait or an open question does not.
const STOP_GRACE: Duration = Duration::from_secs(5);

/// Whether the calls that follow in the same reply may run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Go,
    /// The model planned them without knowing what has just happened.
    Skip,
}

impl Run<'_> {
    /// Gives every call a result, even when the run ends midway, so that a later goal can go on from here.
    pub(super) async fn answer(&mut self, reply: &Reply) -> Result<(), End> {
        let mut next = Ok(Next::Go);
        for call in &reply.calls {
            let mut passages = Vec::new();
            if self.control.interrupts() {
                passages.push(Passage::Trusted("Not run: the user interrupted.".into()));
            } else if !matches!(next, Ok(Next::Go)) {
                passages.push(Passage::Trusted("Not run: an earlier call stopped it.".into()));
            } else if reply.is_truncated {
                next = Ok(self.send_back("the reply was cut at the output limit; send less", &mut passages));
            } else {
                next = self.carry_out(call, &mut passages).await;
            }
            if let (Err(end), true) = (&next, passages.is_empty()) {
                passages.push(Passage::Trusted(format!("The run ended: {}.", end.ending)));
            }
            let result = ToolResult { call_id: call.id.clone(), passages };
            self.agent.conversation.tell(|prompt| prompt.results.push(result));
        }
        if next? == Next::Skip && !self.control.interrupts() {
            self.move_up();
        }
        Ok(())
    }

    async fn carry_out(&mut self, call: &ToolCall, out: &mut Vec<Passage>) -> Result<Next, End> {
        let (session, reading) = (self.agent.session.clone(), self.reading());
        let passage = match Command::parse(call) {
            Err(problem) => return Ok(self.send_back(&problem, out)),
            Ok(Command::Act(act)) => return self.act(act, out).await,
            Ok(Command::Find(text)) => {
                self.remark(&format!("find {text:?}"));
                self.passage(session.find(&text, FIND_LIMIT, &reading).await).await?
            }
            Ok(Command::Look(None)) => {
                self.remark("look");
                self.read_screen().await?
            }
            Ok(Command::Look(Some(target))) => {
                self.remark(&format!("read {target:?}"));
                let text = session.read_text(Some(&Target::from(target.as_str())), &reading).await;
                text.iter().for_each(|text| self.agent.witness.record().ledger.read(text));
                self.passage(text).await?
            }
            Ok(Command::Screenshot) => {
                self.remark("screenshot");
                let picture = session.screenshot(PictureOptions::default(), &reading).await;
                let caption = picture.map(|picture| {
                    let image = Image { media_type: "image/jpeg", bytes: picture.jpeg };
                    self.agent.conversation.tell(|prompt| prompt.image = Some(image));
                    picture.caption
                });
                self.passage(caption).await?
            }
        };
        out.push(passage);
        Ok(Next::Go)
    }

    /// Returns a call to the model as an error that it can mend.
    fn send_back(&self, problem: &str, out: &mut Vec<Passage>) -> Next {
        self.remark(&format!("sent back: {problem}"));
        self.agent.witness.count(|counters| counters.bad_calls += 1);
        out.push(Passage::Trusted(format!("Error, nothing was run: {problem}")));
        Next::Skip
    }

    async fn act(
        &mut self,
        Act { steps, effects, checks, done }: Act,
        out: &mut Vec<Passage>,
    ) -> Result<Next, End> {
        let objection = self.agent.witness.record().objection(&steps);
        if let Some(objection) = objection {
            return Ok(self.send_back(&format!("{objection}. Find another way, or report the failure."), out));
        }
        self.obligations.add(checks);
        let next = if steps.is_empty() { Next::Go } else { self.follow(steps, effects, out).await? };
        match done {
            Some(done) if next == Next::Go && !self.control.interrupts() => self.take_claim(done, out).await,
            Some(_) => {
                out.push(Passage::Trusted("done was not taken: read this first.".into()));
                Ok(Next::Skip)
            }
            None => Ok(next),
        }
    }

    /// Runs a route. One that would cross the limit of actions does not start, so that none is left half done.
    async fn follow(
        &mut self,
        steps: Vec<Step>,
        effects: Vec<Option<Stated>>,
        out: &mut Vec<Passage>,
    ) -> Result<Next, End> {
        let (limit, used) = (self.agent.setup.limits.actions, self.agent.witness.record().counters.actions);
        if steps.iter().filter(|step| matches!(step, Step::Act(_))).count()
            > limit.saturating_sub(used) as usize
        {
            return Err(Ending::OutOfActions.because(format!("the limit is {limit} (IOS_AGENT_MAX_ACTIONS)")));
        }
        self.judgement = None;
        self.tell(Event::Planned(steps.iter().map(|step| self.safe(&step.to_string())).collect()));
        let mut report = match self.route(steps, effects).await {
            Ok(report) => report,
            Err(failure) => return self.survive(&failure).map(|()| self.send_back(&failure.summary(), out)),
        };
        let screen = std::mem::replace(&mut report.screen, self.safe(""));
        out.push(Passage::Device(report.to_string()));
        out.extend((!screen.is_empty()).then(|| Passage::Screen(screen.to_string())));
        let last = report.steps.last().map(|step| step.played);
        match report.skipped + usize::from(last.is_some_and(|played| played.result == Err(Code::Cancelled))) {
            0 => {}
            1 => self.remark("1 step did not run"),
            skipped => self.remark(&format!("{skipped} steps did not run")),
        }
        report.failure.iter().try_for_each(|failure| self.survive(failure))?;
        // The claim counts as one more step, and one that answers no alert.
        Ok(if last.and_then(|played| guard(played, false)).is_some() { Next::Skip } else { Next::Go })
    }

    async fn route(&self, steps: Vec<Step>, effects: Vec<Option<Stated>>) -> Result<RouteReport, Failure> {
        let Self { agent, control, .. } = self;
        let cancel = control.aborting.child_token();
        let call =
            Call { cancel: cancel.clone(), approver: agent.approver.clone(), effects, ..Call::default() };
        agent.witness.record().phase = Phase::Route { control: Clone::clone(control), cancel };
        let cut_short = async {
            control.stopping.cancelled().await;
            tokio::time::sleep(STOP_GRACE).await;
            call.cancel.cancel();
            std::future::pending().await
        };
        let report = tokio::select! {
            report = agent.session.route(steps, &call) => report,
            never = cut_short => never,
        };
        agent.witness.record().phase = Phase::Idle;
        report
    }
}
