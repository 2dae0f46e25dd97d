//! The evals' own tests: that they can fail, and fail for the right reason.

mod commands;
mod gathering;
mod grading;
mod guard;
mod replays;
mod rig;
mod serving;
