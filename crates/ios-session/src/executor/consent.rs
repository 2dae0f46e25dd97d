//! Getting a permit: from the gate, or through it from a person.

use ios_policy::{Intent, Permit, Question, Refusal, Signs, Stated, Verdict};
use ios_screen::{Element, one_line};
use tokio::time::{Instant, timeout};

use super::gesture::Gesture;
use crate::api::{Answer, ApprovalRequest, Call, Code, Fault, FaultDetail, Step, is_bundle_id};
use crate::lock;
use crate::oversight::Oversight;
use crate::picture::is_drawn_as_destructive;
use crate::reader::{Freshness, Reader, Reading};
use crate::wait::PERSON_ANSWERS;

/// What one step needs to get its permits.
pub(super) struct Consent<'a> {
    pub oversight: &'a Oversight,
    pub call: &'a Call,
    pub step: &'a Step,
    pub stated: Option<Stated>,
}

impl Consent<'_> {
    /// `gesture` is judged, on the true screen. `masked` is the same as the caller knows it, and words the question.
    pub async fn permit<'g, 'e>(
        &self,
        gesture: &'g Gesture<'e>,
        masked: &Gesture<'_>,
        reading: &Reading,
        reader: &mut Reader,
    ) -> Result<Permit<'g, Gesture<'e>>, Fault> {
        let Oversight { gate, .. } = self.oversight;
        let signs = self.signs(masked, reading, reader);
        let verdict = gate.authorise(gesture, &reading.truth, &self.oversight.halt(), signs);
        let question = match verdict {
            Verdict::Go(permit) => return Ok(permit),
            Verdict::Refuse(refusal) => return Err(refusal.into()),
            Verdict::Ask(question) => question.masked(&masked.intent, &reading.screen),
        };
        let app = gate.trustable_app(&gesture.intent, &reading.truth).filter(|app| is_bundle_id(app));
        if app.is_some_and(|app| lock(&self.oversight.trusted_apps).list().iter().any(|id| id == app)) {
            let now = Instant::now().into_std();
            return Ok(gate.redeem(
                question.approve(now),
                gesture,
                &reading.truth,
                &self.oversight.halt(),
                now,
            )?);
        }
        if gesture.presses_twice() {
            let message = "this control needs approval, which covers one press and not two";
            return Err(Fault::new(Code::ActionRejectedByPolicy, message, "Tap it once."));
        }
        self.ask(&question, app).await?;
        let approval = question.approve(Instant::now().into_std());

        // The person answered about the screen that they were told of, and that took time.
        let fresh = reader.read(Freshness::WithPrompts).await?;
        let is_unmoved = |element: &Element| {
            fresh.screen.layout_hash() == reading.screen.layout_hash()
                || fresh.screen.get(element.reference).is_some_and(|now| now.reach == element.reach)
        };
        if !masked.aimed_at().all(is_unmoved) {
            return Err(Refusal::ScreenChanged.into());
        }
        Ok(gate.redeem(approval, gesture, &fresh.truth, &self.oversight.halt(), Instant::now().into_std())?)
    }

    fn signs(&self, gesture: &Gesture, Reading { screen, .. }: &Reading, reader: &Reader) -> Signs {
        let pressed = match gesture.intent {
            Intent::Press(element) if !gesture.is_preparation => Some(element),
            Intent::PressAt(point) => screen.element_at(point),
            _ => None,
        };
        let frame = reader.motion().filter(|motion| motion.is_resting()).map(|motion| motion.frame);
        Signs {
            stated: self.stated,
            is_red: pressed
                .zip(frame)
                .is_some_and(|(control, frame)| is_drawn_as_destructive(&frame, control, screen)),
            submits_secret: self.oversight.gate.submits_secret(&gesture.intent, screen),
        }
    }

    async fn ask(&self, question: &Question, app: Option<&str>) -> Result<(), Fault> {
        let Oversight { redaction, audit, settings, .. } = self.oversight;
        let say = |text: &str| redaction.seal(&one_line(text));
        let request = ApprovalRequest {
            key: question.key(),
            // Keys may be a secret's.
            action: say(&redaction.scrub(&question.action)),
            app: say(&question.app),
            reason: say(&question.reason),
            context: say(&question.context),
            question: say(&redaction.scrub(&question.to_string())),
            trustable_app: app.map(str::to_owned),
        };
        // The question may quote a draft or a link's query, which the trail does not keep.
        let for_trail = format!("{} in {}: {}", self.step, request.app, request.reason);
        let trusts_caller = settings.policy.trust_caller_approval;
        if trusts_caller && self.call.approve.as_deref() == Some(&request.key) {
            audit.note(&format!("approved by the caller: {for_trail}"), None);
            return Ok(());
        }
        self.call.report("waiting for a person's approval");
        let nobody = |how: &str| Answer::Nobody { how: how.to_owned() };
        let answer = match &self.call.approver {
            Some(approver) => timeout(PERSON_ANSWERS, approver.ask(&request))
                .await
                .unwrap_or_else(|_| nobody("Nobody answered. Call again when a person is there.")),
            None => nobody("Give the call an approver that asks a person."),
        };
        if let (Answer::Always, Some(app)) = (&answer, app) {
            lock(&self.oversight.trusted_apps).add(app).map_err(|error| {
                let message = format!("cannot record that {app} is trusted: {error}");
                Fault::new(
                    Code::Internal,
                    message,
                    "It was not done. Repeat it, for the user to approve once.",
                )
            })?;
            audit.note(&format!("trusted by a person: {app}"), None);
        }
        let (code, who, mut how) = match answer {
            Answer::Yes | Answer::Always => {
                audit.note(&format!("approved by a person: {for_trail}"), None);
                return Ok(());
            }
            Answer::No => (
                Code::ActionRejectedByPolicy,
                "a person declined",
                "Do not look for another way to do it.".into(),
            ),
            Answer::Nobody { .. } if trusts_caller => {
                let how =
                    format!("Ask the user, and only if they agree call again with approve={}.", request.key);
                (Code::ActionRequiresApproval, "a person must approve", how)
            }
            Answer::Nobody { how } => (Code::ActionRequiresApproval, "a person must approve", how),
        };
        if let (Code::ActionRequiresApproval, Some(app)) = (code, app) {
            how += &format!(
                " For no more questions in this app on simulators, the user can add {app} to policy.trusted_apps."
            );
        }
        let message = format!("{who} {} in {}: {}", request.action, request.app, request.reason);
        let detail = FaultDetail::Unapproved { reason: format!("{who} {for_trail}") };
        Err(Fault::new(code, message, format!("It was not done. {how}")).with(detail))
    }
}
