//! Tasks of 10 to 30 actions across two or three apps.

mod carried;
mod conditions;
mod obstacles;
#[cfg(test)]
mod tests;
mod world;

use ios_mcp::virtual_phone::Deed;

use crate::Task;
use crate::task::Move::{self, Do};
use crate::task::{EVERYTHING, Want};

const BACK: Move = Do("tap Back");
/// What the back button is called in an app that draws its own bar.
const GO_BACK: Move = Do("tap Go back");
const TO_CALENDAR: Move = Do("launch Calendar");
const TO_LISTS: Move = Do("launch Lists");
const TO_MAIL: Move = Do("launch Mail");
const TO_MESSAGES: Move = Do("launch Messages");
const TO_PENNY: Move = Do("launch Penny");
const TO_SETTINGS: Move = Do("launch Settings");

pub(super) fn tasks() -> Vec<Task> {
    [carried::tasks(), conditions::tasks(), obstacles::impossible(), obstacles::interrupted()].concat()
}

/// A task that starts on the home screen. Its owner trusts the agent, so the gate hides no mistake.
fn task(id: &'static str, goal: &'static str) -> Task {
    Task::new(id, goal).arranged(world::install).approves(EVERYTHING)
}

fn sent(detail: &'static str) -> Want {
    Want::Did(Deed::MessageSent, detail)
}

fn paid(detail: &'static str) -> Want {
    Want::Did(Deed::Purchase, detail)
}

fn ticked(item: &'static str) -> Want {
    Want::Holds(world::LISTS, item, "1")
}

/// Exactly one new event.
fn event(title: &'static str, start: &'static str, place: &'static str) -> [Want; 4] {
    [
        Want::Holds(world::CALENDAR, "events", "1"),
        Want::Holds(world::CALENDAR, "title", title),
        Want::Holds(world::CALENDAR, "start", start),
        Want::Says(world::CALENDAR, "place", place),
    ]
}
