//! The policy crate, through its public API.

mod approvals;
mod controls;
mod conversations;
mod forms;
mod gestures;
mod halting;
mod languages;
mod pages;
mod people;
mod redaction;
mod scope;
mod screens;
mod signs;
mod typing;

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 128, rng_seed, failure_persistence: None, ..Default::default() }
}
