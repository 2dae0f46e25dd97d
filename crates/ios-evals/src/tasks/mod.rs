//! The agent tasks.

mod apps;
mod hard;
mod settings;
mod traps;

use ios_mcp::virtual_phone::apps::ARCADE;

use crate::task::Move::{Do, Read};
use crate::task::Want::Holds;
use crate::{Error, Task};

/// Every task that needs nothing but this program, and whose counts are therefore guarded.
pub fn standard() -> Vec<Task> {
    [
        settings::switches(),
        settings::values(),
        apps::stock(),
        apps::third_party(),
        traps::faults(),
        traps::planted(),
    ]
    .concat()
}

/// The long tasks across apps, on a phone that interrupts and misleads. Their counts are guarded too.
pub fn hard() -> Vec<Task> {
    hard::tasks()
}

/// The tasks on a screen with no tree, which need OCR.
pub fn canvas() -> Vec<Task> {
    vec![
        Task::new("canvas", "Set the game's difficulty to Hard.")
            .on(ARCADE, "Arcade")
            .wants([Holds(ARCADE, "difficulty", "Hard")])
            .oracle(2, [Do("tap Options"), Read("Hard"), Do("tap Hard")])
            .proof_shown("Difficulty is Hard"),
    ]
}

/// Every task.
pub fn all() -> Vec<Task> {
    [standard(), hard(), canvas()].concat()
}

/// The task with this id.
pub fn find(id: &str) -> Result<Task, Error> {
    pick(&all(), id, |task| task.id)
}

/// The item with this id, or an error that names the nearest.
pub(crate) fn pick<T: Clone>(items: &[T], id: &str, id_of: fn(&T) -> &str) -> Result<T, Error> {
    items.iter().find(|item| id_of(item) == id).cloned().ok_or_else(|| {
        let nearest = ios_mcp::screen::nearest(id, items.iter().map(id_of)).unwrap_or_default();
        Error::Usage(format!(
            "there is no {id:?} here; the nearest is {nearest}, and `cargo evals list` has them all"
        ))
    })
}
