//! What is in view and what takes a touch, in apps whose trees mislead.

use ios_session::{Action, Call, Check, Code, Expectation, Failure, Outcome};
use ios_virtual::ui::{App, Dialog, Effect, Page, Row, Style};

use crate::bench::{APP, Bench, Setup, app, filler, ms, think};

async fn check(bench: &Bench, text: &str, check: Check) -> Result<Outcome, Failure> {
    think().await;
    let expectation = Expectation::new(text, check).within(ms(300));
    bench.session.expect(expectation, &Call::default()).await
}

async fn refuses(bench: &Bench, text: &str) {
    let taps = bench.taps();
    assert!(bench.call(Action::tap(text), &Call::default()).await.is_err());
    assert_eq!(bench.taps(), taps);
    assert!(!bench.observe().await.contains(text));
}

#[tokio::test(start_paused = true)]
async fn a_page_that_keeps_its_flags_under_search_results_is_not_tapped() {
    let results = Page::new("Results").overlay().rows(["Jazz", "Folk"].map(Row::button));
    let home = app([Row::link("Search", "Results")].into_iter().chain(filler(20))).page(results);
    let bench = Bench::open(home, Setup::default()).await;
    bench.ok(Action::tap("Search")).await;
    refuses(&bench, "Row 0").await;
    refuses(&bench, "Row 6").await;
    assert!(check(&bench, "Row 6", Check::Absent).await.unwrap_err().cannot_tell);
    bench.ok(Action::tap("Folk")).await;
    assert_eq!(bench.taps(), ["Search", "Folk"]);
}

#[tokio::test(start_paused = true)]
async fn a_web_page_under_another_is_not_offered() {
    let links = [Row::link("Library", "Library"), Row::link("Oboe", "Library")];
    let web = app(links).style(Style::Web).page(Page::new("Library").rows(filler(3)));
    let bench = Bench::open(web, Setup::default()).await;
    bench.ok(Action::tap("Library")).await;
    refuses(&bench, "Oboe").await;
    check(&bench, "Oboe", Check::Absent).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_link_that_wraps_is_tapped_on_its_words() {
    let web = app([Row::link("house rules", "Rules").detail("Before you book, read the")]).style(Style::Web);
    let bench = Bench::open(web.page(Page::new("Rules").rows(filler(3))), Setup::default()).await;
    bench.ok(Action::tap("house rules")).await;
    assert_eq!(bench.phone.page_title().as_deref(), Some("Rules"));
}

#[tokio::test(start_paused = true)]
async fn a_faded_control_shows_only_once_it_is_back() {
    let rows =
        [Row::text("Episode One"), Row::button("Pause"), Row::button("Skip Intro").faded_when("faded", "1")];
    let bench =
        Bench::open(app(rows).value("faded", "1"), Setup { pictures: true, ..Setup::default() }).await;
    think().await;
    assert!(!check(&bench, "Skip Intro", Check::Present).await.unwrap_err().cannot_tell);
    check(&bench, "Skip Intro", Check::Absent).await.unwrap();
    refuses(&bench, "Skip Intro").await;
    bench.phone.set_value(APP, "faded", "0");
    check(&bench, "Skip Intro", Check::Present).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_wrong_flag_does_not_prove_absence() {
    let rows = [Row::text("Overdrawn").flagged_hidden()].into_iter().chain(filler(20));
    let page = Page::new("Account").rows(rows).floating_bar([Row::button("Filter")]);
    let bench = Bench::open(App::new(APP, "Bank").page(page), Setup::default()).await;
    assert!(check(&bench, "Overdrawn", Check::Absent).await.unwrap_err().cannot_tell);
}

#[tokio::test(start_paused = true)]
async fn a_right_to_left_page_has_its_knobs_on_the_left() {
    for style in [Style::Native, Style::Flutter] {
        let page = Page::new("التنبيهات").right_to_left().row(Row::switch("الصوت", "sound"));
        let bench =
            Bench::open(app([Row::link("Alerts", "التنبيهات")]).style(style).page(page), Setup::default())
                .await;
        bench.ok(Action::tap("Alerts")).await;
        bench.ok(Action::tap("الصوت")).await;
        assert_eq!(bench.value("sound"), "1");
    }
}

#[tokio::test(start_paused = true)]
async fn a_flutter_app_is_driven_by_the_names_that_a_person_sees() {
    let ask =
        Effect::show(Dialog::alert("Show old trips?").cancel().button("Show", [Effect::set("old", "1")]));
    let rows = [Row::link("Lisbon", "Trips").detail("3 nights"), Row::field("Note", "note")];
    let home = Page::new("Trips")
        .rows(rows)
        .rows(filler(12))
        .toolbar([Row::button("Map"), Row::button("Past").on_tap([ask])]);
    let bench = Bench::open(App::new(APP, "Go").style(Style::Flutter).page(home), Setup::default()).await;
    let screen = bench.observe().await;
    assert!(screen.starts_with("Trips (") && screen.contains("tab Past\nmore below"), "{screen}");
    check(&bench, "Lisbon", Check::Enabled(true)).await.unwrap();
    bench.ok(Action::tap("Row 10")).await;
    assert!(bench.ok(Action::tap("Past")).await.screen.contains("dialog:"));
    bench.fails(Action::tap("Map"), Code::ElementNotFound).await;
    bench.ok(Action::tap("Show")).await;
    assert_eq!(
        (bench.taps(), bench.value("old")),
        (["Row 10", "Past", "Show"].map(String::from).to_vec(), "1".into())
    );
}
