//! Getting a permit: from the gate, or through it from a person.

use std::sync::Arc;

use ios_policy::{Intent, Permit, Question, Refusal, Signs, Verdict};
use ios_screen::{Element, Screen};
use tokio::time::{Instant, timeout};

use crate::failure::Fault;
use crate::phases::Phase;
use crate::pipeline::Run;
use crate::session::lock;
use crate::{Answer, ApprovalRequest, Code};

/// How long a person has to answer.
const ANSWER_WITHIN: std::time::Duration = std::time::Duration::from_secs(600);

impl Run<'_> {
    pub(crate) async fn authorise(
        &mut self,
        intent: &Intent<'_>,
        screen: &Arc<Screen>,
    ) -> Result<Permit, Fault> {
        self.stopwatch.enter(Phase::Authorise);
        let verdict = self.shared.gate.authorise(intent, screen, &lock(&self.shared.halt), Signs::default());
        let question = match verdict {
            Verdict::Go(permit) => return Ok(permit),
            Verdict::Refuse(refusal) => return Err(refusal.into()),
            Verdict::Ask(question) => question,
        };
        self.ask(&question).await?;
        let approval = question.approve(Instant::now().into_std());

        // The person answered about the screen that they were told of, and that took time.
        let fresh = self.look_for_prompt().await?;
        let unmoved = |element: &Element| {
            fresh.layout_hash() == screen.layout_hash()
                || fresh.get(element.reference).is_some_and(|now| now.reach == element.reach)
        };
        if !aimed_at(intent).into_iter().flatten().all(unmoved) {
            return Err(Refusal::ScreenChanged.into());
        }
        let halt = lock(&self.shared.halt);
        Ok(self.shared.gate.redeem(approval, intent, &fresh, &halt, Instant::now().into_std())?)
    }

    pub(crate) fn would_ask(&self, intent: &Intent<'_>, screen: &Screen) -> bool {
        matches!(
            self.shared.gate.authorise(intent, screen, &lock(&self.shared.halt), Signs::default()),
            Verdict::Ask(_)
        )
    }

    async fn ask(&self, question: &Question) -> Result<(), Fault> {
        let say = |text: &str| self.shared.voice.seal(&ios_screen::one_line(text));
        let request = ApprovalRequest {
            key: question.key(),
            action: say(&question.action),
            app: say(&question.app),
            reason: say(&question.reason),
            context: say(&question.context),
            question: say(&question.to_string()),
        };
        let trusts_caller = self.shared.settings.policy.trust_caller_approval;
        if trusts_caller && self.call.approve.as_deref() == Some(&request.key) {
            self.shared.note(&format!("approved by the caller: {}", request.question), None);
            return Ok(());
        }
        self.call.report("waiting for a person's approval");
        let nobody = |how: &str| Answer::Nobody { how: how.to_owned() };
        let answer = match &self.call.approver {
            Some(approver) => timeout(ANSWER_WITHIN, approver.ask(&request))
                .await
                .unwrap_or_else(|_| nobody("Nobody answered. Call again when a person is there.")),
            None => nobody("Give the call an approver that asks a person."),
        };
        let stopped = format!("{} in {}: {}", request.action, request.app, request.reason);
        match answer {
            Answer::Yes => {
                self.shared.note(&format!("approved by a person: {}", request.question), None);
                Ok(())
            }
            Answer::No => Err(Fault::new(
                Code::ActionRejectedByPolicy,
                format!("a person declined {stopped}"),
                "It was not done. Do not look for another way to do it.",
            )),
            Answer::Nobody { mut how } => {
                if trusts_caller {
                    how = format!(
                        "Ask the user, and only if they agree call again with approve={}.",
                        request.key
                    );
                }
                let message = format!("a person must approve {stopped}");
                Err(Fault::new(Code::ActionRequiresApproval, message, format!("It was not done. {how}")))
            }
        }
    }
}

/// The elements whose positions the gesture will use.
fn aimed_at<'a>(intent: &Intent<'a>) -> [Option<&'a Element>; 2] {
    match *intent {
        Intent::Press(element) | Intent::Set { element, .. } => [Some(element), None],
        Intent::Swipe { element, .. } => [element, None],
        Intent::Drag { from, to } => [Some(from), Some(to)],
        _ => [None, None],
    }
}
