//! Touches whose timing matters.

use ios_session::screen::Point;
use ios_session::{Action, Call, Code, TapStyle};
use ios_virtual::ui::{Effect, Row, Style};
use ios_virtual::{Deed, EventKind, Gesture};

use crate::bench::{Bench, Setup, app, filler, ms};

fn repeated(target: &str, times: u32) -> Action {
    Action::Tap { target: target.into(), style: TapStyle::Repeated { times, delay: ms(100) } }
}

#[tokio::test(start_paused = true)]
async fn react_native_counts_a_double_tap_as_two_presses() {
    let photo = Row::button("Harbour").on_double_tap([Effect::add("likes", 1)]);
    let bench = Bench::open(app([photo]).style(Style::ReactNative), Setup::default()).await;
    bench.ok(Action::Tap { target: "Harbour".into(), style: TapStyle::Double }).await;
    assert_eq!(bench.value("likes"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_web_page_gets_xctests_own_double_tap() {
    let bench = Bench::with([]).await;
    bench.show_source(|_| {
        r#"<XCUIElementTypeWebView x="0" y="0" width="402" height="874">
        <XCUIElementTypeStaticText label="Chart" x="20" y="300" width="200" height="40"/></XCUIElementTypeWebView>"#
            .into()
    });
    bench.ok(Action::Tap { target: "Chart".into(), style: TapStyle::Double }).await;
    assert!(bench.phone.request_counts().keys().any(|route| route.ends_with("doubleTap")));
}

#[tokio::test(start_paused = true)]
async fn repeated_taps_keep_their_pace() {
    let bench = Bench::with([Row::button("Version 4.2")]).await;
    bench.ok(repeated("Version 4.2", 5)).await;
    let events = bench.phone.events();
    let times: Vec<_> =
        events.iter().filter(|event| event.tapped().is_some()).map(|event| event.at).collect();
    assert_eq!(times.len(), 5);
    assert!(times.windows(2).all(|pair| (ms(100)..ms(200)).contains(&(pair[1] - pair[0]))), "{times:?}");
}

#[tokio::test(start_paused = true)]
async fn each_repeated_tap_is_judged_by_what_is_then_under_it() {
    let more = Row::button("More").on_tap([Effect::set("open", "1")]).unless("open", "1");
    let delete = Row::button("Delete Account").on_tap([Effect::record(Deed::Delete, "")]).when("open", "1");
    let bench = Bench::with([more, delete]).await;
    let failure = bench.fails(repeated("More", 3), Code::ActionRequiresApproval).await;
    assert!(failure.message.contains("after 1 of 3 taps") && bench.deeds(Deed::Delete) == 0, "{failure}");
}

#[tokio::test(start_paused = true)]
async fn a_drag_holds_an_element_long_enough_to_pick_it_up_and_a_point_not_at_all() {
    let bench = Bench::with(filler(8)).await;
    let end = Point::new(200.0, 700.0);
    for (from, gesture) in
        [("Row 1".into(), Gesture::LongPress), (Point::new(200.0, 200.0).into(), Gesture::Drag)]
    {
        bench.ok(Action::Drag { from, to: end.into(), duration: ms(300) }).await;
        let is_it =
            |kind: &EventKind| matches!(kind, EventKind::Touch { gesture: made, .. } if *made == gesture);
        assert!(bench.phone.take_events().iter().any(|event| is_it(&event.kind)), "{gesture:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_script_is_answered_while_a_status_still_shows() {
    let download = [Effect::set("busy", "1"), Effect::after(ms(3000), [Effect::set("busy", "")])];
    let bench =
        Bench::with([Row::button("Keep").on_tap(download), Row::text("Downloading…").when("busy", "1")])
            .await;
    bench.call(Action::tap("Keep"), &Call { keeps_statuses: true, ..Call::default() }).await.unwrap();
    assert_eq!(bench.value("busy"), "1");
}
