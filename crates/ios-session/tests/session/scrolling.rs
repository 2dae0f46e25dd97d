use ios_session::{Action, Code, Direction, Effect as Seen, Scrolling};
use ios_virtual::Fault;
use ios_virtual::ui::Row;

use crate::bench::{APP, Bench, filler};

fn scroll(direction: Direction, until: Option<&str>, max_scrolls: u32) -> Action {
    Action::Scroll(Scrolling { direction, within: None, until: until.map(Into::into), max_scrolls })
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
