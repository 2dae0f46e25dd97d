//! The comparison behind `trend check` notices real changes to the product, and nothing else.

use ios_evals::compare::{differences, drifts};
use ios_evals::{Conditions, Metric, Report, Trial, golden, play, tasks};
use ios_mcp::virtual_phone::Fault;

use crate::rig::report;

fn run_of(trial: Trial) -> Report {
    Report { trials: vec![trial], ..report("suite", 1, 0) }
}

fn task(id: &str, conditions: &Conditions) -> Report {
    run_of(play::by_oracle(&tasks::find(id).unwrap(), conditions).unwrap())
}

fn flow(id: &str, conditions: &Conditions) -> Report {
    run_of(golden::flows().iter().find(|flow| flow.id == id).unwrap().on_virtual(conditions).unwrap())
}

#[test]
fn the_same_run_again_differs_in_nothing() {
    let again = Report { time: "later".into(), ..task("wheels", &Conditions::default()) };
    assert_eq!(differences(&task("wheels", &Conditions::default()), &again), [""; 0]);
}

#[test]
fn a_changed_digest_moves_the_tokens() {
    let mut shorter = Conditions::default();
    shorter.settings.token_budget = 60;
    let (before, after) = (flow("find", &Conditions::default()), flow("find", &shorter));
    let [old, new] = [&before, &after].map(|run| run.total(Metric::Tokens).unwrap());
    assert_eq!(differences(&before, &after), [format!("find: tokens was {old}, and is now {new}")]);
}

#[test]
fn a_route_that_the_guard_stops_sooner_moves_the_turn_floor() {
    let ignored = Conditions { faults: vec![Fault::IgnoreGesture], ..Conditions::default() };
    let lines = differences(&task("dark-mode", &Conditions::default()), &task("dark-mode", &ignored));
    assert!(lines.contains(&"dark-mode: turn_floor was 1, and is now 2".into()), "{lines:?}");
}

#[test]
fn a_changed_gate_moves_the_questions() {
    let mut lax = Conditions::default();
    lax.settings.policy.enabled = false;
    let lines = differences(&task("send-message", &Conditions::default()), &task("send-message", &lax));
    assert!(lines.contains(&"send-message: questions was 1, and is now 0".into()), "{lines:?}");
}

#[test]
fn any_count_that_moves_by_one_is_named_and_time_never_is() {
    let recorded = task("airplane-mode", &Conditions::default());
    for (&metric, &count) in &recorded.trials[0].counts {
        let mut fresh = recorded.clone();
        fresh.trials[0].counts.insert(metric, count + 1);
        fresh.trials[0].ms += 60_000;
        assert_eq!(
            differences(&recorded, &fresh),
            [format!("airplane-mode: {metric} was {count}, and is now {}", count + 1)]
        );
    }
    let other = report("suite", 1, 0);
    assert_eq!(
        differences(&recorded, &other),
        ["airplane-mode: was recorded, and no longer runs", "bold-text: is new, and has no record"]
    );
}

#[test]
fn a_label_that_no_longer_matches_exactly_is_a_drift() {
    let renamed = Fault::Relabel { from: "Motion".into(), to: "Motion and Effects".into() };
    let exact = flow("route", &Conditions::default());
    let loose = flow("route", &Conditions { faults: vec![renamed], ..Conditions::default() });
    assert_eq!(loose.passed(), 1);
    let lines = drifts(&exact, &loose);
    assert!(
        matches!(&lines[..], [line] if line.starts_with("route: drifts") && line.ends_with("text-partial 1")),
        "{lines:?}"
    );
    assert_eq!(drifts(&loose, &exact), [""; 0]);
}
