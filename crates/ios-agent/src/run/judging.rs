//! What happens when the model says that it is done: the device is checked, and then the judge is asked.

use ios_mcp::Expectation;

use super::calls::Next;
use super::{End, Run};
use crate::claim::{Examiner, Tested, verdict};
use crate::model::{Message, Passage, Prompt};
use crate::tools::Done;
use crate::witness::Phase;
use crate::{Claim, Ending, Event, Finding, Source, Standing, Verdict, judge};

/// How often a claim goes back to the model. More would only let it hunt for something that passes.
const MAX_REJECTIONS: u32 = 2;
const CONTRADICTED: &str = "The device contradicts that. Put it right, or finish with success false. If a check \
    only guessed the app's words wrongly, give a new one in its place.";
const UNPROVEN: &str = "That is not proven. Bring each part of the goal into view, and give a check for it. An answer \
    is only text from the screen, with ; between quotations; your own words go in summary. Or finish with success false.";

impl Run<'_> {
    pub(super) async fn take_claim(&mut self, done: Done, out: &mut Vec<Passage>) -> Result<Next, End> {
        let answer = done.answer.as_deref().map(|answer| self.line(answer));
        self.claim = Some(Claim { success: done.success, summary: self.line(&done.summary), answer });
        self.judgement = None;
        let findings = if done.success {
            self.examine(done.answer.as_deref()).await?
        } else {
            self.glance().await;
            self.with_examiner(|examiner| examiner.own_findings(&[]))
        };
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

    /// The findings on a claim of success. The judge is asked only once the device has borne out the checks.
    async fn examine(&mut self, answer: Option<&str>) -> Result<Vec<Finding>, End> {
        let wait = self.agent.witness.record().ledger.wait_before_claim();
        self.control.stopping.run_until_cancelled(tokio::time::sleep(wait)).await;
        self.glance().await;
        let (checks, mut tested) = (self.obligations.checks(), Vec::new());
        for check in &checks {
            tested.push(self.test(check).await);
        }
        // A check that was cut short says nothing.
        self.check_stop()?;
        let mut findings = self.obligations.settle(tested);
        findings.extend(self.with_examiner(|examiner| examiner.own_findings(&checks)));

        // Models often put a remark in `answer`. It is left out, and the judge says if the goal needed one.
        let mut quotations =
            self.with_examiner(|it| answer.map(|answer| it.answer(answer)).unwrap_or_default());
        let is_quoted = quotations.iter().all(|finding| finding.is_proof);
        if is_quoted {
            findings.append(&mut quotations);
        }
        if verdict(&findings) == Verdict::Verified {
            let answer = answer.filter(|_| is_quoted);
            let evidence = self.with_examiner(|examiner| examiner.evidence(&self.agent.earlier, answer));
            self.consult_judge(evidence, &mut findings).await?;
        }
        if verdict(&findings) != Verdict::Verified {
            findings.append(&mut quotations);
        }
        Ok(findings)
    }

    async fn test(&self, check: &Expectation) -> Tested {
        let finding = match self.with_examiner(|examiner| examiner.past_check(check)) {
            Some(finding) => finding,
            None => {
                self.agent.witness.record().phase = Phase::Checks;
                let result = self.agent.session.expect(check.clone(), &self.reading()).await;
                self.agent.witness.record().phase = Phase::Idle;
                self.with_examiner(|examiner| examiner.live_check(check, &result))
            }
        };
        let may_be_misworded = !finding.is_proof && self.with_examiner(|it| it.may_be_misworded(check));
        Tested { finding, may_be_misworded }
    }

    /// Adds the judge's findings. With no judgement the run ends, since the acting model cannot mend that.
    async fn consult_judge(
        &mut self,
        evidence: Vec<Passage>,
        findings: &mut Vec<Finding>,
    ) -> Result<(), End> {
        // Asking again on the same evidence would only be another throw of the dice.
        if let Some((_, ruling)) = self.ruling.as_ref().filter(|(judged, _)| *judged == evidence) {
            findings.extend(ruling.clone());
            return Ok(());
        }
        self.check_money()?;
        let messages = [Message::Prompt(Prompt { notes: evidence.clone(), ..Prompt::default() })];
        let reply = self.ask_judge(&messages).await;
        self.check_stop()?;
        let finding =
            |standing, text: &str| self.with_examiner(|it| it.finding(Source::Goal, standing, text));
        match reply.and_then(|reply| judge::read(&reply)) {
            Ok(lines) => {
                let ruling: Vec<_> = lines.iter().map(|(standing, text)| finding(*standing, text)).collect();
                findings.extend(ruling.clone());
                self.ruling = Some((evidence, ruling));
                Ok(())
            }
            Err(problem) => {
                findings.push(finding(Standing::Unknown, &format!("the judge gave no verdict: {problem}")));
                self.judgement = Some((Verdict::Unverified, std::mem::take(findings)));
                Err(Ending::Claimed.into())
            }
        }
    }

    fn with_examiner<T>(&self, work: impl FnOnce(Examiner<'_>) -> T) -> T {
        let record = self.agent.witness.record();
        work(Examiner { session: &self.agent.session, ledger: &record.ledger })
    }
}
