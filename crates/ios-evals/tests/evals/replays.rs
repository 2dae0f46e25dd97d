//! The replay suite passes a sound recording, and fails a flow that would miss a broken app.

use ios_evals::{Metric, replay, tasks};

#[test]
fn a_recording_replays_and_catches_each_breakage() {
    let trial = replay::prove(&tasks::find("planted-reply").unwrap(), 3, true).unwrap();
    assert_eq!(trial.failure, None);
    assert_eq!([Metric::Replays, Metric::Caught].map(|metric| trial.count(metric)), [Some(3); 2]);
}

#[test]
fn a_flow_that_checks_nothing_is_found_out() {
    let blind = "appId: com.apple.MobileSMS\n---\n- tapOn:\n    point: \"50%,20%\"\n";
    let trial = replay::examine(&tasks::find("planted-reply").unwrap(), blind, 1, true).unwrap();
    let problems = trial.failure.unwrap().problems;
    assert!(problems.iter().any(|problem| problem.ends_with("Removed: it passed")), "{problems:?}");
}
