use ios_policy::{Attempt, By, Halt, Hardware, Intent, Refusal, Settings, Signs, Verdict};

use crate::screens::{gate, page, running};

fn step(action: u64, before: u64, after: u64) -> Attempt {
    Attempt { action, before, after, failed: false }
}

/// After how many of 200 attempts the session halts.
fn halts_after(settings: &Settings, attempt: impl Fn(u64) -> Attempt) -> Option<u64> {
    let mut halt = Halt::new(settings);
    (1..=200).find(|n| {
        halt.record(attempt(n - 1));
        halt.reason().is_some()
    })
}

#[test]
fn failures_halt_only_in_a_row() {
    let settings = Settings::default();
    assert_eq!(halts_after(&settings, |n| Attempt { failed: true, ..step(n, 0, 0) }), Some(5));
    assert_eq!(halts_after(&settings, |n| Attempt { failed: n % 5 != 0, ..step(n, 0, 0) }), None);
}

#[test]
fn loops_halt_after_six_laps() {
    for lap in 1..=6 {
        let round = |n| step(n % lap, n % lap, (n + 1) % lap);
        assert_eq!(halts_after(&Settings::default(), round), Some(6 * lap));
    }
}

#[test]
fn honest_repetition_does_not_halt() {
    let counting = |n| step(7, n, n + 1);
    let browsing = |n: u64| if n.is_multiple_of(2) { step(n, 0, n + 1) } else { step(1, n, 0) };
    let toggling_between_work = |n| if n % 10 < 8 { step(1, n % 2, (n + 1) % 2) } else { step(n, n, n + 1) };
    assert_eq!(halts_after(&Settings::default(), counting), None);
    assert_eq!(halts_after(&Settings::default(), browsing), None);
    assert_eq!(halts_after(&Settings::default(), toggling_between_work), None);
}

#[test]
fn zero_turns_a_limit_off() {
    let settings = Settings { max_consecutive_failures: 0, loop_detection_window: 0, ..Settings::default() };
    assert_eq!(halts_after(&settings, |_| Attempt { failed: true, ..step(0, 0, 0) }), None);
}

#[test]
fn resuming_starts_afresh() {
    let mut halt = running();
    (0..6).for_each(|_| halt.record(step(0, 0, 0)));
    assert!(halt.reason().is_some());
    halt.lift(By::Caller).unwrap();
    halt.record(step(0, 0, 0));
    assert_eq!(halt.reason(), None);
}

#[test]
fn a_persons_halt_stops_everything_until_a_person_lifts_it() {
    let mut halt = running();
    halt.set("hands off", By::Person);
    halt.set("mine now", By::Caller);
    assert!(halt.lift(By::Caller).is_err());
    assert_eq!(halt.reason(), Some("hands off"));
    for intent in [Intent::Leave, Intent::Scroll, Intent::Device, Intent::OpenUrl("example://"), Intent::Siri]
    {
        let verdict = gate(Hardware::Simulator).authorise(&intent, &page().screen(), &halt, Signs::default());
        assert!(matches!(verdict, Verdict::Refuse(Refusal::Halted { .. })), "{intent:?}");
    }
    halt.lift(By::Person).unwrap();
    assert_eq!(halt.reason(), None);
}
