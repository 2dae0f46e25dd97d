//! What happens when the model says that it is done.

use ios_mcp::Expectation;

use super::calls::Next;
use super::{End, Run};
use crate::claim::{Judge, verdict};
use crate::model::Passage;
use crate::tools::Done;
use crate::witness::Phase;
use crate::{Claim, Ending, Event, Finding, Verdict};

/// How often a claim goes back to the model. More would only let it hunt for something that passes.
const MAX_REJECTIONS: u32 = 2;
const CONTRADICTED: &str = "The device contradicts that. Put it right, or finish with success false.";
const UNPROVEN: &str = "That is not proven. Check the value of a switch or field that the goal names, or what your \
    steps changed. An answer is only text from the screen, with ; between quotations; your own words go in summary. \
    Or finish with success false.";

impl Run<'_> {
    pub(super) async fn judge(&mut self, done: Done, out: &mut Vec<Passage>) -> Result<Next, End> {
        let answer = done.answer.as_deref().map(|answer| self.line(answer));
        self.claim = Some(Claim { success: done.success, summary: self.line(&done.summary), answer });
        self.judgement = None;
        let findings = self.examine(&done).await;
        // A check that was cut short says nothing.
        self.check_stop()?;
        let verdict = if done.success { verdict(&findings) } else { Verdict::Failed };
        self.judgement = Some((verdict, findings.clone()));
        let rejections = self.agent.witness.record().counters.rejected_claims;
        let advice = match verdict {
            Verdict::Failed if self.move_up() => "Check whether there is another way before giving up.",
            Verdict::Contradicted if rejections < MAX_REJECTIONS => CONTRADICTED,
            Verdict::Unverified if rejections < MAX_REJECTIONS => UNPROVEN,
            _ => {
                out.push(Passage::Trusted(format!("Finished: {verdict:?}.")));
                return Err(Ending::Claimed.into());
            }
        };
        let lines: Vec<_> = findings.iter().map(Finding::to_string).collect();
        out.extend((!lines.is_empty()).then(|| Passage::Device(lines.join("\n"))));
        out.push(Passage::Trusted(advice.into()));
        if done.success {
            self.tell(Event::ClaimRejected(findings));
            self.agent.witness.count(|counters| counters.rejected_claims += 1);
            let screen = self.read_screen().await?;
            if !out.contains(&screen) {
                out.push(screen);
            }
        }
        Ok(Next::Skip)
    }

    async fn examine(&self, done: &Done) -> Vec<Finding> {
        self.glance().await;
        let checks = if done.success { done.checks.as_slice() } else { &[] };
        let mut findings = Vec::new();
        for check in checks {
            findings.push(self.check(check).await);
        }
        self.with_judge(|judge| {
            findings
                .extend(done.answer.iter().filter(|_| done.success).flat_map(|answer| judge.answer(answer)));
            findings.extend(judge.own_findings(checks));
            if done.success && verdict(&findings) == Verdict::Verified {
                let weighed: Vec<_> = checks.iter().zip(findings.iter().map(|it| it.is_proof)).collect();
                findings.extend(judge.against_goal(&weighed, done.answer.as_deref()));
            }
        });
        findings
    }

    async fn check(&self, check: &Expectation) -> Finding {
        if let Some(finding) = self.with_judge(|judge| judge.past_check(check)) {
            return finding;
        }
        self.agent.witness.record().phase = Phase::Checks;
        let result = self.agent.session.expect(check.clone(), &self.reading()).await;
        self.agent.witness.record().phase = Phase::Idle;
        self.with_judge(|judge| judge.live_check(check, &result))
    }

    fn with_judge<T>(&self, work: impl FnOnce(Judge<'_>) -> T) -> T {
        let record = self.agent.witness.record();
        work(Judge { session: &self.agent.session, ledger: &record.ledger })
    }
}
