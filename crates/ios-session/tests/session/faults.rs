use std::time::Duration;

use ios_session::device::DeviceKind;
use ios_session::screen::Point;
use ios_session::{Action, Call, Check, Code, Effect as Seen, Expectation, Note};
use ios_virtual::ui::{Effect, Row};
use ios_virtual::{Broken, Costs, Fault, Options};
use serde_json::json;

use crate::bench::{APP, Bench, Setup, app, filler, ms, think};

fn counter() -> [Row; 3] {
    [
        Row::button("Add One").on_tap([Effect::add("count", 1)]),
        Row::text("Items: {count}"),
        Row::button("Idle"),
    ]
}

fn keyed(key: &str) -> Call {
    Call { idem_key: Some(key.into()), ..Call::default() }
}

#[tokio::test(start_paused = true)]
async fn a_gesture_whose_reply_is_lost_succeeds_only_if_its_result_is_read_back() {
    for fault in [Fault::LoseReply, Fault::EvictDuringGesture] {
        let bench = Bench::with(counter().into_iter().chain([Row::switch("Bold", "bold")])).await;
        bench.phone.inject(fault.clone());
        let failure = bench.fails(Action::tap("Add One"), Code::OutcomeUnknown).await;
        assert!(failure.screen.contains("Items: 1"), "{failure}");
        bench.phone.inject(fault.clone());
        bench.fails(Action::tap("Idle"), Code::OutcomeUnknown).await;
        bench.phone.inject(fault);
        assert_eq!(bench.ok(Action::set("Bold", "on")).await.notes, [Note::ReplyLost]);
        assert_eq!(bench.taps(), ["Add One", "Idle", "Bold"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_shows_no_change_does_not_vouch_for_the_last_read() {
    let options = Options { costs: Costs::heavy(), ..Options::default() };
    let rows = [Row::button("Delete All").when("late", "1"), Row::button("Open")];
    let setup = Setup { options, ..Setup::default() };
    let bench = Bench::open(app(rows.into_iter().chain(filler(200))), setup).await;
    bench.observe().await;
    bench.freeze_stream(true);
    bench.phone.set_value(APP, "late", "1");
    bench.ok(Action::tap("Open")).await;
    assert_eq!(bench.taps(), ["Open"]);
}

#[tokio::test(start_paused = true)]
async fn a_gesture_that_provably_never_ran_is_sent_again() {
    for fault in [Fault::EvictSession, Fault::RestartRunner(ms(900)), Fault::Lock, Fault::Hang(ms(9000))] {
        let bench = Bench::with(counter()).await;
        bench.ok(Action::tap("Add One")).await;
        bench.phone.inject(fault.clone());
        assert_eq!(bench.ok(Action::tap("Add One")).await.effect, Seen::Changed, "{fault:?}");
        assert_eq!(bench.value("count"), "2", "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_cannot_be_recovered_fails_within_a_bound_and_sends_nothing() {
    for (fault, code) in [
        (Fault::KillRunner, Code::RunnerCrashed),
        (Fault::LockWithPasscode, Code::DeviceLocked),
        (Fault::Hang(Duration::from_secs(3600)), Code::Timeout),
    ] {
        let bench = Bench::open(app(counter()), Setup { kind: DeviceKind::Phone, ..Setup::default() }).await;
        bench.phone.inject(fault);
        let began = tokio::time::Instant::now();
        bench.fails(Action::tap("Add One"), code).await;
        assert!(began.elapsed() < Duration::from_secs(70) && bench.taps().is_empty(), "{code}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_old_tree_or_a_failed_snapshot_after_a_tap_is_not_no_change() {
    let bench = Bench::with(counter()).await;
    bench.phone.inject(Fault::StaleTree(2));
    assert!(bench.ok(Action::tap("Add One")).await.screen.contains("Items: 1"));
    bench.phone.inject(Fault::BrokenSnapshot(Broken::Error, 2));
    assert!(bench.ok(Action::tap("Add One")).await.screen.contains("Items: 2"));
}

#[tokio::test(start_paused = true)]
async fn an_app_whose_tree_kills_the_runner_is_left_unread_but_can_be_tapped() {
    let bench = Bench::open(app(counter()), Setup { revives: true, ..Setup::default() }).await;
    let find = |screen: &ios_session::screen::Screen| {
        screen.visible().find(|e| e.label == "Add One").map(|e| e.rect.centre())
    };
    let button: Point = bench.session.inspect(Duration::ZERO, &Call::default(), find).await.unwrap().unwrap();
    bench.phone.inject(Fault::FatalTree(APP.into()));
    assert!(bench.observe().await.contains("unreadable"));
    assert_eq!(bench.ok(Action::tap(button)).await.effect, Seen::Changed);
    assert_eq!(bench.value("count"), "1");
}

#[tokio::test(start_paused = true)]
async fn one_key_acts_once_even_in_parallel_and_only_for_its_own_arguments() {
    let (bench, call) = (Bench::with(counter()).await, keyed("k"));
    let (first, second) =
        tokio::join!(bench.call(Action::tap("Add One"), &call), bench.call(Action::tap("Add One"), &call));
    assert_eq!(first.unwrap(), second.unwrap());
    assert_eq!(bench.call(Action::tap("Idle"), &call).await.unwrap_err().code, Code::InvalidArgument);
    assert_eq!(bench.taps(), ["Add One"]);
}

#[tokio::test(start_paused = true)]
async fn a_call_dropped_after_its_gesture_is_not_repeated_under_its_key() {
    let (bench, call) = (Bench::with(counter()).await, keyed("k"));
    think().await;
    assert!(tokio::time::timeout(ms(150), bench.session.act(Action::tap("Add One"), &call)).await.is_err());
    assert_eq!(bench.call(Action::tap("Add One"), &call).await.unwrap_err().code, Code::OutcomeUnknown);
    assert_eq!(bench.value("count"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_call_cancelled_in_time_sends_nothing_and_a_closed_session_refuses() {
    let (bench, call) = (Bench::with(counter()).await, Call::default());
    call.cancel.cancel();
    assert_eq!(bench.call(Action::tap("Add One"), &call).await.unwrap_err().code, Code::Cancelled);
    bench.session.close().await;
    bench.fails(Action::tap("Add One"), Code::DeviceNotReady).await;
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_snapshot_that_fails_at_full_depth_is_taken_shallower() {
    let (bench, mut depth) = (Bench::with(counter()).await, 60);
    bench.meddle(move |phone, path, body| {
        depth = body["settings"]["snapshotMaxDepth"].as_u64().unwrap_or(depth);
        if path.ends_with("/source") && depth > 30 {
            phone.inject(Fault::BrokenSnapshot(Broken::Error, 1));
        }
        None
    });
    assert!(bench.observe().await.contains("Add One"));
}

#[tokio::test(start_paused = true)]
async fn a_tree_that_is_cut_short_says_so_and_proves_no_absence() {
    let mut cut_short = 0;
    for nesting in 44..58 {
        let bench = Bench::open(app(counter()).nested(nesting), Setup::default()).await;
        let screen = bench.observe().await;
        let is_cut_short = screen.contains("deeper content is missing");
        let absence = bench.session.expect(Expectation::new("Error", Check::Absent), &Call::default()).await;
        assert!(is_cut_short || screen.contains("Add One"), "{screen}");
        assert_eq!(absence.is_ok(), !is_cut_short, "{screen}");
        cut_short += usize::from(is_cut_short);
    }
    assert!((1..14).contains(&cut_short));
}

#[tokio::test(start_paused = true)]
async fn a_session_or_runner_lost_between_the_read_and_the_touch_costs_no_second_touch() {
    for fault in [Fault::EvictSession, Fault::RestartRunner(ms(900))] {
        let bench = Bench::with(counter()).await;
        bench.inject_before("/actions", fault.clone());
        assert_eq!(bench.ok(Action::tap("Add One")).await.effect, Seen::Changed, "{fault:?}");
        assert_eq!(bench.value("count"), "1", "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_runner_that_dies_after_the_touch_leaves_the_outcome_unknown() {
    let (bench, mut has_touched) = (Bench::with(counter()).await, false);
    bench.meddle(move |phone, path, _| {
        if has_touched {
            phone.inject(Fault::KillRunner);
        }
        has_touched |= path.ends_with("/actions");
        None
    });
    bench.fails(Action::tap("Add One"), Code::OutcomeUnknown).await;
    assert_eq!(bench.value("count"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_tree_that_breaks_off_is_read_once_more() {
    let bench = Bench::with(counter()).await;
    bench.answer("/source", 1, json!("<XCUIElementTypeApplication>"));
    bench.ok(Action::tap("Add One")).await;
    bench.answer("/source", usize::MAX, json!("<XCUIElementTypeApplication>"));
    bench.fails(Action::tap("Add One"), Code::ScreenUnreadable).await;
    assert_eq!(bench.value("count"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_tree_past_a_limit_is_left_unread_for_a_minute() {
    let bench = Bench::with(counter()).await;
    bench.answer("/source", 1, json!("<XCUIElementTypeOther>".repeat(600)));
    assert!(bench.fails(Action::tap("Add One"), Code::ScreenUnreadable).await.message.contains("512"));
    let screen = bench.observe().await;
    assert!(screen.contains("left unread") && !screen.contains("deeper content"), "{screen}");
    tokio::time::sleep(Duration::from_secs(60)).await;
    assert!(bench.observe().await.contains("Add One"));
}

#[tokio::test(start_paused = true)]
async fn an_action_that_stops_part_way_still_waits_for_the_screen_that_it_led_to() {
    let bench = Bench::with([Row::field("Name", "name")]).await;
    bench.phone.inject(Fault::LoseReply);
    bench.phone.inject(Fault::StaleTree(2));
    let failure = bench.fails(Action::type_into("Name", "Ada"), Code::OutcomeUnknown).await;
    assert!(failure.screen.contains("keyboard up"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn a_tap_after_which_the_device_is_away_for_a_while_is_never_a_plain_failure() {
    for seconds in [3, 5, 7, 9, 12, 20] {
        let bench = Bench::with(counter()).await;
        let mut fault = Some(Fault::RestartRunner(Duration::from_secs(seconds)));
        bench.meddle(move |phone, _, _| {
            let has_tapped = phone.value(APP, "count").is_some_and(|count| count == "1");
            fault.take_if(|_| has_tapped).into_iter().for_each(|fault| phone.inject(fault));
            None
        });
        let result = bench.call(Action::tap("Add One"), &Call::default()).await;
        assert!(
            result.as_ref().err().is_none_or(|it| it.code == Code::OutcomeUnknown),
            "{seconds}: {result:?}"
        );
        assert_eq!(bench.value("count"), "1");
    }
}

#[tokio::test(start_paused = true)]
async fn an_empty_key_is_no_key() {
    let bench = Bench::with(counter()).await;
    for _ in 0..2 {
        bench.call(Action::tap("Add One"), &keyed("")).await.unwrap();
    }
    assert_eq!(bench.value("count"), "2");
}
