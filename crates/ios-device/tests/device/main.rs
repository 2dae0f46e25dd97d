//! The crate against a make-believe Mac, whose runners are the virtual iPhone.

mod attached;
mod builds;
mod children;
mod discovery;
mod doctor;
mod failures;
mod host;
mod pool;
mod rig;
mod routes;
mod supervision;

#[test]
#[ignore = "the entry point of the stand-in tools"]
fn stand_in() {
    ios_stand_ins::run_tool();
}
