use ios_session::{Action, Code, Effect as Seen};
use ios_virtual::Fault;
use ios_virtual::ui::{Dialog, Effect, Row, Wheel};

use crate::bench::Bench;

#[tokio::test(start_paused = true)]
async fn a_switch_is_set_once_and_read_back() {
    let bench = Bench::with([Row::switch("Bold Text", "bold")]).await;
    assert_eq!(bench.ok(Action::set("Bold Text", "on")).await.effect, Seen::Changed);
    assert_eq!(bench.ok(Action::set("Bold Text", "TRUE")).await.effect, Seen::AlreadySo);
    bench.fails(Action::set("Bold Text", "maybe"), Code::InvalidArgument).await;
    assert_eq!((bench.value("bold").as_str(), bench.taps().len()), ("1", 1));
}

#[tokio::test(start_paused = true)]
async fn a_switch_that_does_not_move_or_cannot_be_read_back_is_a_failure() {
    let asks = Row::switch("Sync", "sync").on_tap([Effect::show(Dialog::alert("Use mobile data?").cancel())]);
    let bench = Bench::with([Row::switch("Airplane Mode", "airplane"), asks]).await;
    bench.phone.inject(Fault::DeadControl("Airplane Mode".into()));
    bench.fails(Action::set("Airplane Mode", "on"), Code::ValueMismatch).await;
    assert!(
        bench.fails(Action::set("Sync", "on"), Code::ValueMismatch).await.screen.contains("Use mobile data?")
    );
    assert_eq!(bench.taps().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn sliders_steppers_and_segments_are_set() {
    let rows = [
        Row::slider("Brightness", "light"),
        Row::stepper("Quantity", "count", 1, 5),
        Row::segments("size", ["Small", "Large"]).id("size"),
    ];
    let bench = Bench::with(rows).await;
    bench.ok(Action::set("Brightness", "80%")).await;
    bench.ok(Action::set("Quantity", "4")).await;
    bench.ok(Action::set("Quantity", "3")).await;
    bench.ok(Action::set("size", "large")).await;
    assert!((77..=83).contains(&bench.value("light").parse().unwrap()));
    assert_eq!([bench.value("count"), bench.value("size")], ["3", "Large"]);
    bench.fails(Action::set("Quantity", "9"), Code::ValueMismatch).await;
    assert!(bench.fails(Action::set("size", "Huge"), Code::InvalidArgument).await.message.contains("Small"));
}

#[tokio::test(start_paused = true)]
async fn a_wheel_turns_to_a_phrase_or_a_bare_number_and_returns_if_it_has_neither() {
    let hours = Wheel::new("hour", (1..=12).map(|hour| format!("{hour} o’clock"))).wrapping();
    let bench =
        Bench::with([Row::wheels([hours, Wheel::new("meal", ["Breakfast", "Lunch", "Dinner"])])]).await;
    let (hour, meal) = (bench.reference("o’clock").await, bench.reference("Breakfast").await);
    bench.ok(Action::set(hour, "9 o'clock")).await;
    assert_eq!(bench.value("hour"), "9 o’clock");
    bench.ok(Action::set(hour, "4")).await;
    bench.ok(Action::set(meal, "dinner")).await;
    bench.fails(Action::set(hour, "17"), Code::ValueMismatch).await;
    bench.fails(Action::set(meal, "Tea"), Code::ValueMismatch).await;
    assert_eq!([bench.value("hour"), bench.value("meal")], ["4 o’clock", "Dinner"]);
}
