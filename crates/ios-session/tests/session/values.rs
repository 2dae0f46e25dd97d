use ios_session::{Action, Code, Effect as Seen};
use ios_virtual::ui::{Dialog, Effect, Row, Style, Wheel};
use ios_virtual::{EventKind, Fault};

use tokio::time::Instant;

use crate::bench::{APP, Bench, Setup, app, ms};

/// Every value that the phone's controls have passed through.
fn passed(bench: &Bench) -> Vec<String> {
    let changes = bench.phone.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Changed { value, .. } => Some(value),
        _ => None,
    });
    changes.collect()
}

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

#[tokio::test(start_paused = true)]
async fn a_slider_is_set_by_what_it_reads_without_touching_its_ends() {
    for (min, max, step, unit, wanted) in [
        (50.0, 150.0, 10.0, "%", "80%"),
        (50.0, 150.0, 10.0, "%", "130%"),
        (12.0, 32.0, 1.0, " pt", "17 pt"),
        (-20.0, 20.0, 5.0, "°", "-5°"),
        (1950.0, 2020.0, 1.0, "", "1999"),
    ] {
        let bench = Bench::with([Row::slider("Level", "level").scale(min, max, step, unit)]).await;
        let outcome = bench.ok(Action::set("Level", wanted)).await;
        assert_eq!(outcome.value.as_deref(), Some(wanted));
        assert!(passed(&bench).iter().all(|position| position != "0" && position != "100"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_slider_that_lacks_the_value_is_put_back() {
    let bench = Bench::with([Row::slider("Scaling", "scale").scale(50.0, 150.0, 10.0, "%")]).await;
    for wanted in ["20%", "300%", "125%"] {
        let failure = bench.fails(Action::set("Scaling", wanted), Code::ValueMismatch).await;
        assert!(failure.message.contains("reads \"100%\""), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_slider_that_the_app_draws_is_dragged_by_its_thumb() {
    for (traits, style) in [("Adjustable", Style::Native), ("", Style::ReactNative)] {
        let player = app([Row::slider("Playback", "at").custom(traits)]).style(style);
        let bench = Bench::open(player, Setup::default()).await;
        for wanted in [80, 84, 60] {
            bench.ok(Action::set("Playback", format!("{wanted}%"))).await;
            assert!(bench.value("at").parse::<i32>().unwrap().abs_diff(wanted) <= 3);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_wheel_of_days_goes_the_short_way_and_comes_back() {
    let bench = Bench::with([Row::wheels([Wheel::days("day")]).id("day")]).await;
    for (wanted, reads, most_taps) in [
        ("Sun, Apr 12", "Sun, Apr 12", 5),
        ("3 May", "Sun, May 3", 14),
        ("April 17", "Fri, Apr 17", 10),
        ("today", "Today", 24),
    ] {
        bench.phone.take_events();
        bench.ok(Action::set("day", wanted)).await;
        assert_eq!(bench.value("day"), reads);
        assert!(bench.taps().len() <= most_taps, "{wanted}: {:?}", passed(&bench));
    }
    bench.fails(Action::set("day", "Someday"), Code::ValueMismatch).await;
    assert_eq!(bench.value("day"), "Today");
}

#[tokio::test(start_paused = true)]
async fn a_row_that_a_wheel_lacks_is_refused_quickly() {
    let minutes = |step| Wheel::new("at", (0..60).step_by(step).map(|minute| format!("{minute:02} minutes")));
    for (wheel, start, wanted) in [
        (minutes(1).wrapping(), "10 minutes", "75"),
        (minutes(1).wrapping(), "10 minutes", "soon"),
        (minutes(5).wrapping(), "35 minutes", "7"),
        (minutes(5).wrapping(), "05 minutes", "7"),
        (minutes(5).only_by_hand(), "10 minutes", "22"),
        (Wheel::new("at", (0..200).map(|index| format!("Land{index}"))), "Land90", "Atlantis"),
    ] {
        let bench = Bench::with([Row::wheels([wheel]).id("at")]).await;
        bench.phone.set_value(APP, "at", start);
        let began = Instant::now();
        bench.fails(Action::set("at", wanted), Code::ValueMismatch).await;
        assert!(began.elapsed() < ms(6000), "{wanted}: {:?}", began.elapsed());
        assert_eq!(bench.value("at"), start);
    }
}

#[tokio::test(start_paused = true)]
async fn a_wheel_that_counts_down_or_changes_its_unit_is_turned_by_hand() {
    let years: Vec<String> = (1980..2020).rev().map(|year| year.to_string()).collect();
    let spans = ["15 minutes", "30 minutes", "1 hour", "2 hours", "Never"].map(String::from).to_vec();
    let clock = [12, 1, 2, 3, 4, 5, 6].map(|hour| hour.to_string()).to_vec();
    for (rows, stops) in [(years, [20, 3, 39]), (spans, [3, 1, 4]), (clock, [5, 2, 6])] {
        let bench = Bench::with([Row::wheels([Wheel::new("at", &rows).only_by_hand()]).id("at")]).await;
        for stop in stops {
            bench.ok(Action::set("at", &rows[stop])).await;
            assert_eq!(bench.value("at"), rows[stop]);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_title_is_found_with_its_padding_or_its_capital() {
    let rows = (0..60).map(|minute| format!("{minute:02} minutes")).chain(["Never".into()]);
    let bench = Bench::with([Row::wheels([Wheel::new("at", rows)]).id("at")]).await;
    for (wanted, reads) in [("5", "05 minutes"), ("never", "Never")] {
        bench.phone.set_value(APP, "at", "36 minutes");
        bench.ok(Action::set("at", wanted)).await;
        assert_eq!(bench.value("at"), reads);
    }
    assert_eq!(bench.taps().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_slider_is_set_in_the_unit_that_was_given() {
    let bench = Bench::with([Row::slider("Timer", "timer").scale(0.0, 240.0, 15.0, " min")]).await;
    assert_eq!(bench.ok(Action::set("Timer", "1 hr 15 min")).await.value.as_deref(), Some("75 min"));
    for wanted in ["75 hours", "75 km", "75 lux"] {
        let failure = bench.fails(Action::set("Timer", wanted), Code::ValueMismatch).await;
        assert!(failure.message.contains("reads \"75 min\""), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_bare_number_is_not_a_row_with_a_fraction() {
    let sizes = Wheel::new("size", ["9", "9 1/2", "10", "10 1/2"]);
    let bench = Bench::with([Row::wheels([sizes]).id("size")]).await;
    for wanted in ["9 1/2", "9", "10 1/2", "10"] {
        bench.ok(Action::set("size", wanted)).await;
        assert_eq!(bench.value("size"), wanted);
    }
}
