use ios_session::{Action, Code, Direction, Effect as Seen, Scrolling};
use ios_virtual::ui::{App, Effect, Page, Row};
use ios_virtual::{Fault, VirtualPhone};

use crate::bench::{APP, Bench, Setup, filler, ms};

fn scroll(direction: Direction, until: Option<&str>, max_scrolls: u32) -> Action {
    Action::Scroll(Scrolling { direction, within: None, until: until.map(Into::into), max_scrolls })
}

async fn on_page(page: Page) -> Bench {
    Bench::open(App::new(APP, "Example").page(page), Setup::default()).await
}

fn named(name: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |index| format!("{name} {index}"))
}

/// Rows that appear this long after the list is dragged to its end, behind a spinner that is flagged hidden.
fn paged(delay: u64) -> Page {
    let load = [Effect::set("page", "loading"), Effect::after(ms(delay), [Effect::set("page", "2")])];
    (Page::new("Feed").rows(filler(20)).row(Row::spinner().flagged_hidden().when("page", "loading")))
        .rows(named("Older", 20).map(|label| Row::button(label).when("page", "2")))
        .on_end([Effect::branch("page", "", load, [])])
}

#[tokio::test(start_paused = true)]
async fn screenfuls_skip_no_row_and_stop_at_the_end() {
    let bench = Bench::with(filler(70)).await;
    let mut seen = bench.observe().await + "\n";
    while bench.ok(scroll(Direction::Down, None, 1)).await.effect != Seen::NoChange {
        seen += &(bench.observe().await + "\n");
    }
    assert!((0..70).all(|row| seen.contains(&format!(" Row {row}\n"))), "{seen}");
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn until_finds_its_row_in_either_direction() {
    let bench = Bench::with(filler(300)).await;
    bench.ok(Action::scroll_to("Row 120")).await;
    assert_eq!(bench.ok(Action::scroll_to("Row 120")).await.effect, Seen::AlreadySo);
    bench.ok(Action::tap("Row 120")).await;
    bench.ok(scroll(Direction::Up, Some("Row 12"), 20)).await;
    bench.ok(Action::tap("Row 12")).await;
    assert_eq!(bench.taps(), ["Row 120", "Row 12"]);
}

#[tokio::test(start_paused = true)]
async fn the_end_of_the_list_and_the_end_of_the_budget_are_told_apart() {
    let bench = Bench::with(filler(60)).await;
    assert!(
        bench
            .fails(scroll(Direction::Down, Some("Teleport"), 1), Code::ElementNotFound)
            .await
            .hint
            .contains("goes on")
    );
    assert!(
        bench
            .fails(Action::scroll_to("Teleport"), Code::ElementNotFound)
            .await
            .message
            .contains("end of the list")
    );
}

#[tokio::test(start_paused = true)]
async fn a_scroll_leaves_the_controls_under_the_finger_alone() {
    let bench = Bench::with((0..40).map(|index| Row::slider(format!("Level {index}"), "level"))).await;
    bench.ok(Action::scroll_to("Level 39")).await;
    assert_eq!(bench.value("level"), "50");
}

#[tokio::test(start_paused = true)]
async fn one_swallowed_drag_is_not_the_end_and_a_search_box_is_not_the_row() {
    let bench = Bench::with([Row::field("Find", "find")].into_iter().chain(filler(60))).await;
    bench.phone.set_value(APP, "find", "Row 50");
    bench.phone.inject(Fault::IgnoreGesture);
    assert_eq!(bench.ok(Action::scroll_to("Row 50")).await.effect, Seen::Changed);
}

#[tokio::test(start_paused = true)]
async fn a_list_that_runs_on_past_the_finger_hides_no_row() {
    for row in [16, 19, 22, 45, 70] {
        let bench = Bench::with(filler(100)).await;
        bench.meddle(|_, _, body| {
            let moves = body.pointer_mut("/actions/0/actions")?.as_array_mut()?;
            let start = moves[0]["y"].as_f64()?;
            for y in moves.iter_mut().filter_map(|step| step.get_mut("y")) {
                *y = (start + (y.as_f64()? - start) * 1.6).into();
            }
            None
        });
        bench.ok(Action::scroll_to(format!("Row {row}").as_str())).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_drag_whose_reply_is_lost_proves_no_end_of_the_list() {
    let bench = Bench::with(filler(3)).await;
    bench.phone.inject(Fault::LoseReply);
    bench.fails(Action::scroll_to("Row 50"), Code::OutcomeUnknown).await;
}

#[tokio::test(start_paused = true)]
async fn a_scroll_does_not_start_on_a_map() {
    for above in 0..12 {
        let rows = filler(above).chain([Row::map("Area", "map")]).chain(named("Review", 30).map(Row::button));
        let bench = Bench::with(rows).await;
        bench.ok(Action::scroll_to("Review 29")).await;
        bench.ok(scroll(Direction::Up, Some("Area"), 20)).await;
        assert_eq!(bench.value("map.dragged"), "", "under {above} rows");
    }
}

#[tokio::test(start_paused = true)]
async fn a_drag_that_an_unknown_view_takes_is_made_again_beside_it() {
    let chart = Row::map("Prices", "chart").custom("");
    let bench = Bench::with(filler(8).chain([chart]).chain(named("Trade", 30).map(Row::button))).await;
    assert_eq!(bench.ok(scroll(Direction::Down, None, 1)).await.effect, Seen::Changed);
    assert_eq!(bench.value("chart.dragged"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_list_that_goes_on_and_will_not_move_has_not_ended() {
    let bench = Bench::with(filler(60)).await;
    bench.answer("/actions", usize::MAX, serde_json::Value::Null);
    let failure = bench.fails(Action::scroll_to("Row 50"), Code::ElementNotFound).await;
    assert!(failure.message.contains("though it goes on"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn every_row_is_reached_past_a_floating_bar() {
    for row in [12, 13, 14, 30] {
        let tabs = ["Home", "Search", "You"].map(Row::button);
        let bench = on_page(Page::new("Library").rows(filler(50)).floating_bar(tabs)).await;
        let label = format!("Row {row}");
        if row == 30 {
            bench.ok(Action::scroll_to(label.as_str())).await;
        }
        bench.ok(Action::tap(label.as_str())).await;
        assert_eq!(bench.taps(), [label]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_menu_taller_than_its_panel_is_scrolled_inside_it() {
    let bench = Bench::with(filler(30).chain([Row::menu("sort", named("Choice", 20))])).await;
    assert!(!bench.observe().await.contains("Choice 12"));
    bench.ok(scroll(Direction::Down, None, 1)).await;
    bench.ok(Action::scroll_to("Choice 19")).await;
    bench.ok(Action::tap("Choice 2")).await;
    assert_eq!(bench.value("sort"), "Choice 2");
}

#[tokio::test(start_paused = true)]
async fn only_the_carousel_that_holds_the_card_is_moved() {
    let genres = ["Drama", "Comedy", "Nature", "Sport", "Crime"];
    for wanted in ["Drama", "Crime"] {
        let bench = Bench::with(genres.map(|genre| Row::carousel(genre, named(genre, 10)).id(genre))).await;
        let card = format!("{wanted} 7");
        let outcome = bench.ok(Action::scroll_to(card.as_str())).await;
        assert!(outcome.summary.contains("scrolled right to"), "{outcome}");
        let mut moved = genres.iter().filter(|genre| !bench.value(&format!("{genre}.dragged")).is_empty());
        assert_eq!((moved.next(), moved.next()), (Some(&wanted), None));
    }
}

#[tokio::test(start_paused = true)]
async fn carousels_that_hold_only_what_shows_are_searched_in_turn_or_named_by_their_heading() {
    let shelf = |name: &str| [Row::header(format!("{name} list")), Row::carousel(name, named(name, 10))];
    let bench = Bench::with(["Send money", "Offer", "Bill"].into_iter().flat_map(shelf)).await;
    let within = Some("Bill list".into());
    bench
        .ok(Action::Scroll(Scrolling { direction: Direction::Right, within, until: None, max_scrolls: 1 }))
        .await;
    assert!(bench.value("Offer.dragged").is_empty() && !bench.value("Bill.dragged").is_empty());
    bench.ok(scroll(Direction::Right, Some("Send money 8"), 20)).await;
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_search_upwards_refreshes_once_at_most_and_never_from_the_top() {
    for screenfuls in 0..4 {
        let bench = on_page(Page::new("Inbox").rows(filler(40)).on_pull([Effect::add("pulls", 1)])).await;
        for _ in 0..screenfuls {
            bench.ok(scroll(Direction::Down, None, 1)).await;
        }
        for _ in 0..2 {
            let failure = bench.fails(scroll(Direction::Up, Some("Parcel"), 9), Code::ElementNotFound).await;
            assert!(failure.message.contains("end of the list"), "{failure}");
        }
        assert_eq!(bench.ok(scroll(Direction::Up, None, 1)).await.effect, Seen::NoChange);
        assert!(bench.value("pulls").parse().unwrap_or(0) <= screenfuls.min(1), "{}", bench.value("pulls"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_next_page_is_waited_for_and_one_that_never_comes_is_not_the_end() {
    on_page(paged(5000)).await.ok(Action::scroll_to("Older 15")).await;
    let bench = on_page(paged(600_000)).await;
    let failure = bench.fails(Action::scroll_to("Older 15"), Code::ElementNotFound).await;
    assert!(failure.message.contains("still loading"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn an_inverted_chat_has_more_above_and_loads_its_history_there() {
    let bench = on_page(paged(3000).inverted()).await;
    let screen = bench.observe().await;
    assert!(screen.contains("more above") && !screen.contains("more below"), "{screen}");
    let failure = bench.fails(Action::scroll_to("Older 15"), Code::ElementNotFound).await;
    assert!(failure.message.contains("end of the list"), "{failure}");
    bench.ok(scroll(Direction::Up, Some("Older 15"), 20)).await;
}

#[tokio::test(start_paused = true)]
async fn a_carousel_below_the_fold_is_reached_by_its_heading() {
    for above in 12..15 {
        let shelf = [Row::header("Top films"), Row::carousel("film", named("Film", 10))];
        let bench = Bench::with(filler(above).chain(shelf).chain(named("Note", 9).map(Row::button))).await;
        let (within, until) = (Some("Top films".into()), Some("Film 8".into()));
        bench
            .ok(Action::Scroll(Scrolling { direction: Direction::Right, within, until, max_scrolls: 9 }))
            .await;
    }
}

#[tokio::test(start_paused = true)]
async fn pins_that_move_on_a_panned_view_are_no_scroll() {
    let bench = Bench::with([]).await;
    let phone = bench.phone.clone();
    bench.show_source(move |_| {
        let button = |label: &str, x: u32, y: u32| {
            format!(r#"<XCUIElementTypeButton label="{label}" x="{x}" y="{y}" width="40" height="40"/>"#)
        };
        let has_panned = phone.request_counts().keys().any(|route| route.ends_with("actions"));
        let pins: String = (0..3).map(|pin| button(&format!("Pin {pin}"), 90 * pin, if has_panned { 600 } else { 700 })).collect();
        let map = format!(r#"<XCUIElementTypeOther x="0" y="500" width="402" height="370">{pins}</XCUIElementTypeOther>"#);
        let rows = button("Hours", 0, 200) + &map + &button("Reviews", 0, 1200);
        format!(r#"<XCUIElementTypeScrollView x="0" y="0" width="402" height="874">{rows}</XCUIElementTypeScrollView>"#)
    });
    assert_eq!(bench.ok(scroll(Direction::Down, None, 1)).await.effect, Seen::NoChange);
}

/// A page whose tree depends on how many drags it has had.
async fn dragged(tree: fn(usize) -> String) -> (Bench, impl Fn() -> usize) {
    let bench = Bench::with([]).await;
    let drags = |phone: VirtualPhone| {
        move || {
            phone
                .request_counts()
                .iter()
                .filter(|(route, _)| route.ends_with("actions"))
                .map(|(_, n)| *n as usize)
                .sum()
        }
    };
    let (count, seen) = (drags(bench.phone.clone()), drags(bench.phone.clone()));
    bench.show_source(move |_| tree(count()));
    (bench, seen)
}

#[tokio::test(start_paused = true)]
async fn a_paged_feed_moves_one_page_a_scroll() {
    let (bench, drags) = dragged(|page| {
        const FRAME: &str = r#"x="0" y="0" width="402" height="874""#;
        let post = format!(
            r#"<XCUIElementTypeStaticText label="Story {page}" x="16" y="700" width="200" height="20"/>
            <XCUIElementTypeButton label="Like" x="350" y="500" width="44" height="44"/>"#
        );
        format!("<XCUIElementTypeCollectionView {FRAME}><XCUIElementTypeCell {FRAME}>{post}</XCUIElementTypeCell></XCUIElementTypeCollectionView>")
    })
    .await;
    assert_eq!((bench.ok(scroll(Direction::Down, None, 1)).await.effect, drags()), (Seen::Changed, 1));
    assert_eq!((bench.ok(scroll(Direction::Up, None, 1)).await.effect, drags()), (Seen::Changed, 2));
}

#[tokio::test(start_paused = true)]
async fn a_long_text_is_known_to_move_and_to_end_by_its_scroll_bar() {
    let (bench, drags) = dragged(|drags| {
        format!(
            r#"<XCUIElementTypeTextView value="Terms" x="0" y="106" width="402" height="660">
            <XCUIElementTypeOther label="Vertical scroll bar, 5 pages" value="{}%" x="369" y="106" width="30" height="660"/>
            </XCUIElementTypeTextView>"#,
            drags.min(4) * 25
        )
    })
    .await;
    assert_eq!(bench.ok(scroll(Direction::Down, None, 1)).await.effect, Seen::Changed);
    let failure = bench.fails(scroll(Direction::Down, Some("Accept"), 9), Code::ElementNotFound).await;
    assert!(failure.message.contains("the end") && drags() >= 4, "{failure}");
}

#[tokio::test(start_paused = true)]
async fn a_longer_name_in_view_does_not_stand_for_the_exact_one_further_on() {
    let rows = [Row::button("South Sudan")].into_iter().chain(filler(15)).chain([Row::button("Sudan")]);
    let outcome = Bench::with(rows).await.ok(scroll(Direction::Down, Some("Sudan"), 5)).await;
    assert_eq!(&*outcome.summary, "scrolled down to button \"Sudan\"");
}
