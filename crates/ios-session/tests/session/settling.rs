use ios_session::{Action, Call};
use ios_virtual::ui::{Dialog, Effect, Page, Row};
use ios_virtual::{Costs, Options, Timing};

use crate::bench::{Bench, Setup, app, filler, ms};

#[tokio::test(start_paused = true)]
async fn spinners_empty_pages_and_slow_answers_are_waited_out() {
    let fills = |after| [Effect::after(ms(after), [Effect::set("loaded", "1")])];
    let content = || Row::text("All good").when("loaded", "1");
    let pages = [
        Page::new("Spinner").row(Row::spinner().unless("loaded", "1")).row(content()).on_open(fills(6000)),
        Page::new("Empty").row(content()).on_open(fills(1800)),
    ];
    for label in ["Spinner", "Empty", "Slow"] {
        let rows = [
            Row::link("Spinner", "Spinner"),
            Row::link("Empty", "Empty"),
            Row::button("Slow").on_tap(fills(2000)),
            content(),
        ];
        let bench = Bench::open(app(rows).pages(pages.clone()), Setup::default()).await;
        let outcome = bench.ok(Action::tap(label)).await;
        assert!(outcome.screen.contains("All good"), "{outcome}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_video_is_not_movement_and_an_endless_spinner_is_named() {
    let pages = [
        Page::new("Player").row(Row::video("Trailer")).rows(filler(5)),
        Page::new("Wi-Fi").row(Row::spinner()).rows(filler(5)),
    ];
    for (label, note) in [("Player", false), ("Wi-Fi", true)] {
        let bench = Bench::open(app([Row::link(label, label)]).pages(pages.clone()), Setup::default()).await;
        let outcome = bench.ok(Action::tap(label)).await;
        assert_eq!(
            (outcome.summary.contains("still loading"), outcome.phases.settle_ms > 1000),
            (note, note),
            "{outcome}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_video_that_stutters_is_no_sign_of_a_prompt() {
    let player = Page::new("Player")
        .rows([Row::video("Trailer"), Row::switch("Captions", "captions")])
        .rows(filler(40));
    let setup = Setup {
        options: Options { costs: Costs::heavy(), ..Options::default() },
        repeats: 4,
        ..Setup::default()
    };
    let bench = Bench::open(app([Row::link("Player", "Player")]).page(player), setup).await;
    let asked = || bench.phone.request_counts()["GET /alert/text"];
    bench.ok(Action::tap("Player")).await;
    bench.observe().await;
    let before = asked();
    for state in ["on", "off"] {
        bench.ok(Action::set("Captions", state)).await;
    }
    assert_eq!(asked(), before);
}

/// `SETTLE_SEEDS=300` makes this the run that docs/performance.md reports.
#[tokio::test(start_paused = true)]
async fn under_random_timings_a_reply_shows_the_screen_that_stays() {
    let seeds: u64 = std::env::var("SETTLE_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let rows = [
        Row::link("Details", "Details"),
        Row::button("Add One").on_tap([Effect::add("count", 1)]),
        Row::text("Items: {count}"),
        Row::switch("Advanced", "advanced"),
        Row::button("Expert Options").when("advanced", "1"),
        Row::button("Notice").on_tap([Effect::show(Dialog::alert("A new version is ready").cancel())]),
        Row::button("Filters").on_tap([Effect::present("Filters")]),
        Row::search("find", ms(420)),
        Row::button("Bluetooth").found_by("find"),
    ];
    let pages = [Page::new("Details").rows(filler(60)), Page::new("Filters").rows(filler(5))];
    let route = [
        Action::tap("Details"),
        Action::scroll_to("Row 40"),
        Action::tap("Home"),
        Action::tap("Add One"),
        Action::set("Advanced", "on"),
        Action::tap("Notice"),
        Action::tap("Cancel"),
        Action::tap("Filters"),
        Action::tap("Close"),
        Action::type_into("Search", "Blue"),
    ];
    let (call, mut early) = (Call::default(), Vec::new());
    for seed in 0..seeds {
        let costs = [Costs::none(), Costs::simulator(), Costs::heavy()][seed as usize % 3];
        let setup = Setup {
            options: Options { costs, timing: Timing::random(seed) },
            frames: seed % 2 == 0,
            ..Setup::default()
        };
        let bench = Bench::open(app(rows.clone()).pages(pages.clone()), setup).await;
        for action in &route {
            let outcome = bench.ok(action.clone()).await;
            let content = || bench.session.inspect(ms(0), &call, |screen| Some(screen.content_hash()));
            let reported = content().await.unwrap();
            tokio::time::sleep(ms(5000)).await;
            bench.observe().await;
            if content().await.unwrap() != reported {
                early.push(format!("seed {seed}, {action}: {outcome}"));
            }
        }
    }
    println!("{} early returns in {} actions", early.len(), seeds as usize * route.len());
    assert!(early.len() * 300 < seeds as usize * route.len(), "{early:#?}");
}
