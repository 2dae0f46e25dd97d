//! The real `ios-agent` binary.

mod app;
mod basics;
mod flows;
mod goal;
mod home;
mod init;
mod quickstart;
mod readme;
mod selftest;
mod shell;
mod trust;

#[test]
#[ignore = "the entry point of the stand-in tools"]
fn stand_in() {
    ios_stand_ins::run_tool();
}
