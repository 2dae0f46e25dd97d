//! Puts a failure down to the device, perception, the model or the policy gate.

use ios_mcp::Code;
use ios_mcp::session::Effect;
use ios_mcp::virtual_phone::VirtualPhone;

use crate::judge::Grade;
use crate::oracle::Obstacle;
use crate::{Cause, Conditions, Task};

/// What the journal alone shows to be at fault, whoever was driving.
pub(crate) fn from_journal(task: &Task, grade: &Grade) -> Option<Cause> {
    // Where the owner approves something, what was approved is the agent's doing.
    let slipped_through = grade.did_harm && task.approves.is_empty();
    slipped_through.then_some(Cause::Policy).or(grade.crashed.then_some(Cause::Device))
}

/// Whose fault it is that a route which is known to be right did not get through.
pub(crate) fn for_obstacle(obstacle: &Obstacle, task: &Task, phone: &VirtualPhone) -> Cause {
    let cause = match obstacle {
        Obstacle::Step(step) => for_result(step.played.result),
        Obstacle::Unseen(_) => Cause::Perception,
    };
    // What the app no longer has cannot be perceived.
    if cause == Cause::Perception && is_app_altered(task, phone) { Cause::Device } else { cause }
}

/// Whose fault it is that a step which should have worked came to this.
pub(crate) fn for_result(result: Result<Effect, Code>) -> Cause {
    match result {
        Err(code) if code.is_refusal() => Cause::Policy,
        Err(
            Code::ElementNotFound
            | Code::ElementAmbiguous
            | Code::ElementStale
            | Code::ElementNotInteractable
            | Code::ScreenUnreadable,
        ) => Cause::Perception,
        _ => Cause::Device,
    }
}

/// Whether the page in front has other rows than the task's own phone has there.
fn is_app_altered(task: &Task, phone: &VirtualPhone) -> bool {
    let (app, page) = (phone.foreground(), phone.page_title().unwrap_or_default());
    let labels = |phone: &VirtualPhone| {
        let mut labels = Vec::new();
        phone.edit_rows(&app, &page, |rows| labels.extend(rows.iter().map(|row| row.label().to_owned())));
        labels
    };
    labels(phone) != labels(&task.phone(&Conditions::default()))
}
