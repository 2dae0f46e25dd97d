use ios_session::screen::{Point, Tier};
use ios_session::{Action, Code, Direction, Effect as Seen, TapStyle, Target};
use ios_virtual::Fault;
use ios_virtual::ui::{Effect, Page, Row};

use crate::bench::{APP, Bench, Setup, app, filler, ms};

#[tokio::test(start_paused = true)]
async fn a_tap_returns_the_page_that_it_opened() {
    let app = app([Row::link("Don’t Miss", "Offers")]).page(Page::new("Offers").rows(filler(6)));
    let bench = Bench::open(app, Setup::default()).await;
    let outcome = bench.ok(Action::tap("don't  miss")).await;
    assert_eq!((outcome.effect, outcome.tier), (Seen::NewScreen, Some(Tier::TextExact)));
    assert!(
        outcome.screen.starts_with("Offers (com.example.app)") && outcome.screen.contains("Row 5"),
        "{outcome}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_change_in_place_comes_as_its_changes() {
    let rows = [Row::button("Add One").on_tap([Effect::add("count", 1)]), Row::text("Items: {count}")];
    let bench = Bench::with(rows.into_iter().chain(filler(8))).await;
    let outcome = bench.ok(Action::tap("Add One")).await;
    assert_eq!(outcome.effect, Seen::Changed);
    assert!(outcome.screen.contains("Items: 1") && !outcome.screen.contains("Row 3"), "{outcome}");
}

#[tokio::test(start_paused = true)]
async fn a_tap_that_moves_nothing_says_so_and_a_later_change_comes_with_the_next_reply() {
    let late = Effect::after(ms(2900), [Effect::append(Row::text("Arrived late"))]);
    let bench = Bench::with([Row::button("Refresh").on_tap([late]), Row::button("Idle")]).await;
    let first = bench.ok(Action::tap("Refresh")).await;
    assert_eq!((first.effect, &*first.screen), (Seen::NoChange, "no change"));
    tokio::time::sleep(ms(1000)).await;
    let second = bench.ok(Action::tap("Idle")).await;
    assert_eq!(second.effect, Seen::NoChange);
    assert!(
        second.screen.contains("since the last reply") && second.screen.contains("Arrived late"),
        "{second}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_ref_follows_its_row_and_dies_with_it() {
    let rows = [Row::button("Fresh").when("fresh", "1")].into_iter().chain(filler(6));
    let bench = Bench::with(rows).await;
    let (third, fourth) = (bench.reference("Row 3").await, bench.reference("Row 4").await);
    bench.phone.set_value(APP, "fresh", "1");
    bench.ok(Action::tap(third)).await;
    bench.phone.inject(Fault::RemoveControl("Row 4".into()));
    let failure = bench.fails(Action::tap(fourth), Code::ElementStale).await;
    assert!(failure.screen.contains("Row 5"), "{failure}");
    assert_eq!(bench.taps(), ["Row 3"]);
}

#[tokio::test(start_paused = true)]
async fn near_misses_twins_and_disabled_controls_are_refused() {
    let rows = ["Invoice 101", "Edit", "Edit", "Delete Account"].map(Row::button);
    let bench = Bench::with(rows.into_iter().chain([Row::button("Next").disabled_when("ready", "")])).await;
    assert!(
        bench.fails(Action::tap("Invoice 107"), Code::ElementNotFound).await.hint.contains("Invoice 101")
    );
    bench.fails(Action::tap("Edit"), Code::ElementAmbiguous).await;
    bench.fails(Action::tap("Delete Acount"), Code::ElementNotFound).await;
    bench.fails(Action::tap("Next"), Code::ElementNotInteractable).await;
    bench.fails(Action::tap(" "), Code::InvalidArgument).await;
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_target_is_waited_for() {
    let bench = Bench::with([
        Row::button("Load")
            .on_tap([Effect::set("busy", "1"), Effect::after(ms(1600), [Effect::set("ready", "1")])]),
        Row::text("{busy}"),
        Row::button("Next").disabled_when("ready", ""),
    ])
    .await;
    bench.ok(Action::tap("Load")).await;
    bench.ok(Action::tap("Next")).await;
    assert_eq!(bench.taps(), ["Load", "Next"]);
}

#[tokio::test(start_paused = true)]
async fn a_row_under_the_keyboard_is_scrolled_clear() {
    let bench = Bench::with([Row::field("Name", "name")].into_iter().chain(filler(30))).await;
    let low = bench.reference("Row 10").await;
    bench.ok(Action::type_into("Name", "Ada")).await;
    bench.ok(Action::tap(low)).await;
    assert_eq!((bench.taps().last().unwrap().as_str(), bench.value("name").as_str()), ("Row 10", "Ada"));
}

#[tokio::test(start_paused = true)]
async fn the_page_beneath_a_sheet_is_neither_offered_nor_tapped() {
    let rows = [Row::button("Filters").on_tap([Effect::present("Sheet")]), Row::button("Archive")];
    let bench = Bench::open(
        app(rows).page(Page::new("Sheet").row(Row::switch("Unread", "unread"))),
        Setup::default(),
    )
    .await;
    let outcome = bench.ok(Action::tap("Filters")).await;
    assert!(outcome.screen.contains("Unread") && !outcome.screen.contains("Archive"), "{outcome}");
    bench.fails(Action::tap("Archive"), Code::ElementNotFound).await;
}

#[tokio::test(start_paused = true)]
async fn long_presses_double_taps_pinches_and_points_reach_the_device() {
    let held = Row::button("Photo").on_hold([Effect::set("held", "1")]);
    let bench = Bench::with([held, Row::map("Map", "zoom"), Row::text("{held}")]).await;
    bench.ok(Action::Tap { target: "Photo".into(), style: TapStyle::Long(ms(800)) }).await;
    bench.ok(Action::Tap { target: "Map".into(), style: TapStyle::Double }).await;
    assert_eq!((bench.value("held").as_str(), bench.value("zoom").as_str()), ("1", "200"));
    let pinched = bench.ok(Action::Pinch { scale: 0.5, target: Some("Map".into()) }).await;
    assert_eq!((pinched.effect, bench.value("zoom").as_str()), (Seen::Changed, "100"));
    bench.fails(Action::tap(Point::new(9000.0, 10.0)), Code::InvalidArgument).await;
}

#[tokio::test(start_paused = true)]
async fn a_swipe_moves_the_content_with_the_finger() {
    let bench = Bench::with(filler(80)).await;
    let outcome = bench.ok(Action::Swipe { direction: Direction::Up, target: None }).await;
    assert_eq!(outcome.effect, Seen::Changed);
    assert!(!bench.observe().await.contains("Row 0\n"));
    let (from, to) = (Target::Fraction(Point::new(0.5, 0.3)), Target::Fraction(Point::new(0.5, 0.6)));
    assert_eq!(bench.ok(Action::Drag { from, to, duration: ms(900) }).await.effect, Seen::Changed);
}

#[tokio::test(start_paused = true)]
async fn something_that_shows_and_goes_is_not_no_change() {
    let toast = [Effect::set("toast", "1"), Effect::after(ms(300), [Effect::set("toast", "")])];
    let bench =
        Bench::with([Row::button("Copy").on_tap(toast), Row::text("Copied").when("toast", "1")]).await;
    let outcome = bench.ok(Action::tap("Copy")).await;
    assert!(outcome.effect == Seen::Changed && outcome.summary.contains("\"Copied\" showed"), "{outcome}");
}

#[tokio::test(start_paused = true)]
async fn a_running_time_is_no_effect_of_a_tap_but_a_time_that_was_set_is() {
    let ticks = (10..40)
        .map(|second| Effect::after(ms(second * 1000 - 9000), [Effect::set("time", format!("0:{second}"))]));
    let rows = [
        Row::button("Later").on_tap([Effect::set("time", "7:30")]),
        Row::button("Play").on_tap(ticks),
        Row::button("Idle"),
        Row::text("{time}"),
    ];
    let bench = Bench::open(app(rows).value("time", "0:00"), Setup::default()).await;
    assert_eq!(bench.ok(Action::tap("Later")).await.effect, Seen::Changed);
    bench.ok(Action::tap("Play")).await;
    assert_eq!(bench.ok(Action::tap("Idle")).await.effect, Seen::NoChange);
}

#[tokio::test(start_paused = true)]
async fn a_ref_whose_button_now_says_something_else_is_refused_once() {
    let bench =
        Bench::open(app([Row::button("{verb}").id("primary")]).value("verb", "Start"), Setup::default())
            .await;
    let button = bench.reference("Start").await;
    bench.phone.set_value(APP, "verb", "Stop");
    bench.fails(Action::tap(button), Code::ElementStale).await;
    bench.ok(Action::tap("Stop")).await;
    assert_eq!(bench.taps(), ["Stop"]);
}

#[tokio::test(start_paused = true)]
async fn a_drag_needs_both_ends_in_view_and_asks_before_the_bin() {
    let bench = Bench::with(
        [Row::button("Report"), Row::button("Folder"), Row::button("Trash")].into_iter().chain(filler(14)),
    )
    .await;
    let drag = |to: Target| Action::Drag { from: "Report".into(), to, duration: ms(300) };
    bench.fails(drag("Row 13".into()), Code::ElementNotInteractable).await;
    bench.fails(drag(Point::new(200.0, 5000.0).into()), Code::InvalidArgument).await;
    bench.fails(drag("Trash".into()), Code::ActionRequiresApproval).await;
    assert!(bench.phone.events().is_empty());
    bench.ok(drag("Folder".into())).await;
    assert!(bench.phone.events().len() == 1 && bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_result_behind_a_search_bar_that_rides_on_the_keyboard_is_scrolled_clear() {
    let bench = Bench::with([]).await;
    bench.ok(Action::launch("Contacts")).await;
    bench.ok(Action::type_into("Search", "Walker")).await;
    let outcome = bench.ok(Action::tap("Omar Walker")).await;
    assert_eq!(bench.taps().last().unwrap(), "Omar Walker", "{outcome}");
    assert!(!outcome.screen.contains("since the last reply"), "{outcome}");
}

#[tokio::test(start_paused = true)]
async fn a_tap_that_changes_only_an_icon_is_a_change() {
    let bench = Bench::with([]).await;
    let phone = bench.phone.clone();
    bench.show_source(move |_| {
        let has_tapped = phone.request_counts().keys().any(|route| route.ends_with("actions"));
        let id = if has_tapped { "heart.fill" } else { "heart" };
        format!(r#"<XCUIElementTypeButton name="{id}" label="Keep" x="20" y="200" width="90" height="44"/>"#)
    });
    let outcome = bench.ok(Action::tap("Keep")).await;
    assert!(outcome.summary.ends_with("it now has the id \"heart.fill\""), "{outcome}");
}
