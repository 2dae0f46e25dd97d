//! Running a route's steps until the guard stops them.

use ios_screen::Screen;

use super::{Finished, Run};
use crate::batch::{StepReport, guard};
use crate::{Action, Failure, RouteReport, Step};

impl Run<'_> {
    pub async fn route(&mut self, steps: &[Step]) -> RouteReport {
        let (mut reports, mut stop, mut fault, mut first_screen) = (Vec::new(), None, None, None);
        for (index, step) in steps.iter().enumerate() {
            self.call.report(&self.shared.voice.seal(&format!(
                "step {} of {}: {step}",
                index + 1,
                steps.len()
            )));
            let mut run = Run::new(self.shared, self.rig, self.call);
            let Finished { result, played, line, .. } = run.play(step).await;
            reports.push(StepReport { summary: line, played, tier: run.aim.tier });
            let next = steps.get(index + 1);
            if next.is_some() || result.is_err() {
                let screen = run.latest();
                stop = guard(
                    played,
                    next.zip(screen).is_some_and(|(next, screen)| run.addresses_alert(next, &screen)),
                );
            }
            first_screen = first_screen.or(run.before);
            self.gestures += run.gestures;
            fault = result.err();
            if stop.is_some() {
                break;
            }
        }
        let failure = fault.map(|fault| Failure {
            screen: self.shared.voice.seal(""),
            ..self.shared.voice.failure(&fault, "")
        });
        let screen =
            if failure.is_some() { self.whole_screen() } else { self.report_screen(false, first_screen) };
        RouteReport { skipped: steps.len() - reports.len(), steps: reports, stop, failure, screen }
    }

    fn addresses_alert(&self, step: &Step, screen: &Screen) -> bool {
        match step {
            Step::Act(Action::AnswerAlert { .. }) => true,
            Step::Expect(expectation) => !expectation.target.visible_on(screen).is_empty(),
            // Only a dialog's own elements can be found while it is up.
            Step::Act(
                Action::Tap { target, .. } | Action::Type(crate::Typing { target: Some(target), .. }),
            ) => {
                target.point_on(screen).is_none()
                    && self.find(screen, target, |element| element.role.is_control()).is_ok()
            }
            Step::Act(_) => false,
        }
    }
}
