use ios_session::batch::{Stop, simulate_turns};
use ios_session::{Action, Answer, Call, Check, Code, Expectation, RouteReport, Step};
use ios_virtual::ui::{Dialog, Effect, Page, Row};

use crate::bench::{Bench, Person, Setup, app, filler, ms};

async fn run(steps: impl IntoIterator<Item = Step>) -> (Bench, RouteReport) {
    let notice = Effect::show(Dialog::alert("A new version is ready").button("Later", []));
    let home = [
        Row::link("Display", "Display"),
        Row::button("Idle"),
        Row::button("News").on_tap([notice]),
        Row::button("Sign Out"),
    ];
    let display = Page::new("Display").row(Row::switch("Bold", "bold")).rows(filler(5));
    let bench = Bench::open(app(home).page(display), Setup::default()).await;
    let report = bench.session.route(steps.into_iter().collect(), &Call::default()).await.unwrap();
    (bench, report)
}

fn tap(label: &str) -> Step {
    Action::tap(label).into()
}

#[tokio::test(start_paused = true)]
async fn a_route_gives_one_line_a_step_and_carries_on_past_a_switch_that_was_right() {
    let check = Expectation::new("Bold", Check::Value("on".into()));
    let (bench, report) = run([
        tap("Display"),
        Action::set("Bold", "off").into(),
        Action::set("Bold", "on").into(),
        check.into(),
    ])
    .await;
    assert!(report.is_complete() && bench.value("bold") == "1", "{report}");
    let text = report.to_string();
    assert!(
        text.lines().nth(3).unwrap().starts_with("4. saw")
            && text.lines().nth(4).unwrap().starts_with("Display ("),
        "{text}"
    );
    assert_eq!(simulate_turns(&report.steps.iter().map(|step| step.played).collect::<Vec<_>>()), 1);
}

#[tokio::test(start_paused = true)]
async fn a_route_stops_for_each_reason_and_says_what_did_not_run() {
    for (first, stop) in [
        ("Nowhere", Stop::Failed),
        ("Sign Out", Stop::Refused),
        ("Idle", Stop::NoChange),
        ("News", Stop::UnexpectedAlert),
    ] {
        let (bench, report) = run([tap(first), tap("Display"), tap("Bold")]).await;
        assert_eq!((report.stop, report.skipped), (Some(stop), 2), "{report}");
        assert!(
            report.to_string().contains("steps 2 to 3 did not run")
                && !bench.taps().contains(&"Display".into())
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_alert_that_the_next_step_answers_is_expected() {
    let (_, report) = run([tap("News"), tap("Later"), tap("Display")]).await;
    assert!(report.is_complete(), "{report}");
    assert_eq!(simulate_turns(&report.steps.iter().map(|step| step.played).collect::<Vec<_>>()), 1);
}

#[tokio::test(start_paused = true)]
async fn a_route_past_the_limit_is_refused_whole() {
    let bench = Bench::with(filler(1)).await;
    assert_eq!(
        bench.session.route(vec![tap("Row 0"); 51], &Call::default()).await.unwrap_err().code,
        Code::InvalidArgument
    );
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_check_does_not_carry_a_route_past_an_alert() {
    let (_, unrelated) =
        run([tap("News"), Expectation::new("Error", Check::Absent).into(), tap("Display")]).await;
    assert_eq!((unrelated.stop, unrelated.skipped), (Some(Stop::UnexpectedAlert), 2));
    let (_, unanswered) =
        run([tap("News"), Expectation::new("new version", Check::Present).into(), tap("Display")]).await;
    assert_eq!((unanswered.stop, unanswered.skipped), (Some(Stop::UnexpectedAlert), 1));
}

#[tokio::test(start_paused = true)]
async fn a_route_repeated_after_its_question_goes_on_from_there_with_or_without_a_key() {
    for idem_key in [None, Some("k".to_owned())] {
        let add = Row::button("Add One").on_tap([Effect::add("count", 1)]);
        let leave = Row::button("Sign Out").on_tap([Effect::add("count", 10)]);
        let bench = Bench::with([add, Row::text("Items: {count}"), leave]).await;
        let route = || vec![tap("Add One"), tap("Sign Out")];
        let unattended = Call { idem_key: idem_key.clone(), ..Call::default() };
        assert_eq!(bench.session.route(route(), &unattended).await.unwrap().stop, Some(Stop::Refused));
        let attended = Call { idem_key, ..Person::saying([Answer::Yes]).call() };
        let report = bench.session.route(route(), &attended).await.unwrap();
        assert!(report.is_complete() && report.steps.len() == 2, "{report}");
        assert_eq!(bench.taps(), ["Add One", "Sign Out"]);
    }
}

#[tokio::test(start_paused = true)]
async fn each_line_names_what_was_touched_and_the_page_reached() {
    let (_, report) = run([tap("Display"), Action::set("Bold", "on").into()]).await;
    let lines: Vec<_> = report.steps.iter().map(|step| step.summary.to_string()).collect();
    assert_eq!(lines, [r#"tapped button "Display"; now on "Display""#, r#"set switch "Bold" to on"#]);
}

#[tokio::test(start_paused = true)]
async fn a_value_that_the_app_turns_back_during_a_route_is_reported() {
    let undone = [Effect::set("locked", "0"), Effect::set("failed", "1")];
    let bench = Bench::with([
        Row::switch("Lights", "lights"),
        Row::switch("Lock", "locked").on_tap([Effect::after(ms(1500), undone)]),
        Row::text("No answer").when("failed", "1"),
    ])
    .await;
    let steps = vec![
        Action::set("Lights", "on").into(),
        Action::set("Lights", "off").into(),
        Action::set("Lock", "on").into(),
        Expectation::new("No answer", Check::Present).into(),
    ];
    let report = bench.session.route(steps, &Call::default()).await.unwrap();
    let says_so = report.steps.iter().map(|step| step.summary.contains("it later read \"off\""));
    assert_eq!(says_so.collect::<Vec<_>>(), [false, false, true, false], "{report}");
    assert_eq!(report.to_string().matches("later").count(), 1, "{report}");
}
