use ios_session::{Action, Call, Check, Code, Direction, Expectation, Scrolling};
use ios_virtual::Fault;
use ios_virtual::ui::{Dialog, Effect, Row, Style};

use crate::bench::{APP, Bench, Setup, app, filler, ms, think};

async fn check(bench: &Bench, target: &str, check: Check, within: u64) -> Result<(), Code> {
    let expectation = Expectation::new(target, check).within(ms(within));
    bench.session.expect(expectation, &Call::default()).await.map(drop).map_err(|failure| failure.code)
}

#[tokio::test(start_paused = true)]
async fn each_check_holds_and_its_opposite_fails() {
    let rows = [
        Row::switch("Bold", "bold"),
        Row::value("Version", "26.5"),
        Row::button("Next").disabled_when("ready", ""),
    ];
    let bench = Bench::with(rows.into_iter().chain(filler(3))).await;
    for (target, holds, fails) in [
        ("bold", Check::Present, Check::Absent),
        ("Italic", Check::Absent, Check::Present),
        ("Bold", Check::Value("off".into()), Check::Value("on".into())),
        ("Version", Check::Value("26.5".into()), Check::Value("26".into())),
        ("Next", Check::Enabled(false), Check::Enabled(true)),
        ("Row", Check::Count(3), Check::Count(2)),
    ] {
        assert_eq!(check(&bench, target, holds, 0).await, Ok(()), "{target}");
        assert_eq!(check(&bench, target, fails, 100).await, Err(Code::ExpectationFailed), "{target}");
    }
    assert!(bench.session.status().halted.is_none());
}

#[tokio::test(start_paused = true)]
async fn a_wait_lasts_to_its_deadline() {
    let bench = Bench::with([
        Row::button("Track").on_tap([Effect::after(ms(6000), [Effect::append(Row::text("Shipped"))])])
    ])
    .await;
    bench.ok(Action::tap("Track")).await;
    assert_eq!(check(&bench, "Shipped", Check::Present, 1000).await, Err(Code::ExpectationFailed));
    assert_eq!(check(&bench, "Shipped", Check::Present, 9000).await, Ok(()));
}

#[tokio::test(start_paused = true)]
async fn an_unreadable_screen_never_proves_absence() {
    let bench = Bench::open(app([Row::button("Play")]).style(Style::Canvas), Setup::default()).await;
    for denial in [Check::Absent, Check::Count(0)] {
        assert_eq!(check(&bench, "Game Over", denial, 200).await, Err(Code::ScreenUnreadable));
    }
}

#[tokio::test(start_paused = true)]
async fn a_spinner_an_alert_or_a_crash_proves_no_absence_and_a_near_name_no_value() {
    let loading = Bench::with([Row::spinner()]).await;
    assert_eq!(check(&loading, "Error", Check::Absent, 200).await, Err(Code::ExpectationFailed));

    let bench = Bench::with([Row::text("Uploading"), Row::switch("Wi-Fi Assist", "assist")]).await;
    assert_eq!(check(&bench, "Wi-Fi", Check::Value("off".into()), 0).await, Err(Code::ExpectationFailed));
    bench.phone.inject(Fault::SystemAlert(Dialog::alert("Low Battery").cancel()));
    think().await;
    assert_eq!(check(&bench, "Uploading", Check::Absent, 200).await, Err(Code::ExpectationFailed));
    bench.ok(Action::tap("Cancel")).await;
    bench.phone.inject(Fault::Crash);
    think().await;
    assert_eq!(check(&bench, "Uploading", Check::Absent, 200).await, Err(Code::AppCrashed));
}

#[tokio::test(start_paused = true)]
async fn what_was_searched_for_is_found_only_in_the_results() {
    let bench = Bench::with([
        Row::search("query", ms(0)),
        Row::button("Ada Byron").found_by("query"),
        Row::text("No Results for “Bob”").when("query", "Bob"),
    ])
    .await;
    bench.ok(Action::set("Search", "Bob")).await;
    assert_eq!(check(&bench, "Bob", Check::Present, 0).await, Err(Code::ExpectationFailed));
    assert_eq!(check(&bench, "Bob", Check::Absent, 0).await, Ok(()));
    assert_eq!(check(&bench, "No Results", Check::Present, 0).await, Ok(()));
    assert_eq!(check(&bench, "Search", Check::Value("Bob".into()), 0).await, Ok(()));
    bench.ok(Action::set("Search", "Ada")).await;
    assert_eq!(check(&bench, "Ada", Check::Count(1), 0).await, Ok(()));
}

#[tokio::test(start_paused = true)]
async fn text_under_a_blank_cover_is_not_shown_and_a_clear_one_is_asked_about_once() {
    for is_clear in [false, true] {
        let (bench, (asked, reads)) = (Bench::with([]).await, std::sync::mpsc::channel());
        bench.show_source(move |with_visibility| {
            asked.send(with_visibility).unwrap();
            let flag = if with_visibility { format!(r#"visible="{is_clear}""#) } else { String::new() };
            format!(
                r#"<XCUIElementTypeStaticText label="Order confirmed" {flag} x="20" y="300" width="300" height="30"/>
                   <XCUIElementTypeOther x="0" y="0" width="402" height="874"/>"#
            )
        });
        think().await;
        assert_eq!(check(&bench, "Order confirmed", Check::Present, 200).await.is_ok(), is_clear);
        if is_clear {
            bench.ok(Action::tap("Order confirmed")).await;
            assert_eq!(reads.try_iter().filter(|with_visibility| *with_visibility).count(), 1);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_wait_says_what_it_saw_with_repeats_folded() {
    let status = Effect::after(ms(3500), [Effect::set("status", "Not Connected")]);
    let bench = Bench::with([Row::button("Pair").on_tap([status]), Row::text("Status: {status}")]).await;
    bench.ok(Action::tap("Pair")).await;
    let expectation = Expectation::new("Connected", Check::Present).within(ms(3000));
    let log = bench.session.expect(expectation, &Call::default()).await.unwrap_err().waited.unwrap();
    let [missing, denied] = &log.saw[..] else { panic!("{log}") };
    assert!(missing.what.contains("is not shown") && denied.what.contains("Not Connected"), "{log}");
    assert!(missing.times > 1 && denied.times > 1 && log.seconds >= 3.0, "{log}");
}

#[tokio::test(start_paused = true)]
async fn a_ref_is_absent_only_when_its_element_has_gone() {
    let rows = [Row::text("Total ${total}"), Row::button("Checkout").unless("paid", "1")];
    let bench = Bench::open(app(rows).value("total", "10"), Setup::default()).await;
    let checkout = bench.reference("Checkout").await.to_string();
    assert_eq!(check(&bench, "e999", Check::Absent, 0).await, Err(Code::ElementStale));
    bench.phone.set_value(APP, "total", "12");
    think().await;
    assert!(check(&bench, &checkout, Check::Absent, 0).await.is_err());
    bench.phone.set_value(APP, "paid", "1");
    think().await;
    assert_eq!(check(&bench, &checkout, Check::Absent, 0).await, Ok(()));
}

#[tokio::test(start_paused = true)]
async fn a_scroll_does_not_stop_at_a_denial_of_what_it_seeks() {
    let bench = Bench::with(
        [Row::text("Not Connected")].into_iter().chain(filler(30)).chain([Row::text("Connected")]),
    )
    .await;
    let until = Scrolling {
        direction: Direction::Down,
        within: None,
        until: Some("Connected".into()),
        max_scrolls: 9,
    };
    assert_eq!(&*bench.ok(Action::Scroll(until)).await.subject.unwrap().label, "Connected");
}
