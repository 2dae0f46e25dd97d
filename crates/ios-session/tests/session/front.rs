//! Whose screen it is, when the tree's root is not the app that is shown or takes the touch.

use std::time::Duration;

use ios_session::device::DeviceKind;
use ios_session::screen::{Point, Screen};
use ios_session::{Action, Button, Call, Check, Code, Expectation};
use ios_virtual::ui::{App, Dialog, Effect, Page, Row};
use ios_virtual::{Costs, Fault, Options};
use serde_json::json;
use tokio::time::Instant;

use crate::bench::{APP, Bench, Setup, app, filler, ms, think};

const WALLET: &str = "com.apple.Passbook";
const MAPS: &str = "com.example.maps";

fn banner() -> Fault {
    Fault::Banner("Messages, Running late".into())
}

fn on_a_phone() -> Setup {
    let options = Options { costs: Costs::phone(), ..Options::default() };
    Setup { options, kind: DeviceKind::Phone, ..Setup::default() }
}

async fn centre_of(bench: &Bench, label: &str) -> Point {
    let find = |screen: &Screen| screen.visible().find(|it| it.label == label).map(|it| it.rect.centre());
    bench.session.inspect(Duration::ZERO, &Call::default(), find).await.unwrap().unwrap()
}

/// A page of so many rows, with a button over one of them, which leaves its frames in doubt.
fn page_in_doubt(rows: usize) -> String {
    let button = |label: &str, y| {
        format!(r#"<XCUIElementTypeButton label="{label}" x="0" y="{y}" width="402" height="50"/>"#)
    };
    (0..rows)
        .map(|row| button(&format!("Episode {row}"), 100 + 50 * row))
        .chain([button("Player", 700)])
        .collect()
}

#[tokio::test(start_paused = true)]
async fn a_banner_or_a_prompt_does_not_unblock_the_app_beneath() {
    for cover in [banner(), Fault::SystemAlert(Dialog::alert("Low Battery").cancel())] {
        let bench = Bench::with(filler(3)).await;
        bench.phone.open(WALLET);
        bench.phone.inject(cover.clone());
        think().await;
        let picture = bench.session.capture(&Call::default()).await.map(drop);
        assert_eq!(picture.unwrap_err().code, Code::AppNotAllowed, "{cover:?}");
        assert!(bench.session.peek(400).await.is_none(), "{cover:?}");
        if matches!(cover, Fault::Banner(_)) {
            bench.fails(Action::tap(Point::new(200.0, 190.0)), Code::AppNotAllowed).await;
            assert!(bench.taps().is_empty());
        }
    }
}

#[tokio::test(start_paused = true)]
async fn under_a_banner_the_gate_and_checks_judge_the_app() {
    let bench = Bench::with([Row::text("Payment failed"), Row::button("Delete Account")]).await;
    let delete = centre_of(&bench, "Delete Account").await;
    bench.phone.inject(banner());
    let failure = bench.fails(Action::tap(delete), Code::ActionRequiresApproval).await;
    assert!(failure.screen.contains("Running late") && bench.taps().is_empty(), "{failure}");
    let check = async |text, check| {
        bench.session.expect(Expectation::new(text, check).within(ms(0)), &Call::default()).await
    };
    assert!(check("Payment failed", Check::Absent).await.is_err());
    check("Running late", Check::Present).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_touch_waits_for_a_banner_that_covers_it_and_a_later_prompt_is_still_seen() {
    let places = Page::new("Places").rows(filler(8));
    let bench = Bench::open(app([Row::link("Places", "Places")]).page(places), Setup::default()).await;
    bench.phone.inject(banner());
    let began = Instant::now();
    bench.ok(Action::tap("Places")).await;
    assert!(began.elapsed() < ms(3000), "a row that it does not cover needs no wait");
    bench.ok(Action::tap("Back")).await;
    assert_eq!(bench.taps(), ["Places", "Home"]);
    bench.phone.inject(Fault::SystemAlert(Dialog::alert("Low Battery").cancel()));
    assert!(bench.observe().await.contains("Low Battery"));
}

#[tokio::test(start_paused = true)]
async fn a_banner_can_be_tapped_by_its_words() {
    let bench = Bench::with(filler(3)).await;
    bench.phone.inject(banner());
    let screen = bench.observe().await;
    assert!(screen.contains("is a notification") && !screen.contains("picture"), "{screen}");
    bench.ok(Action::tap("Messages, Running late")).await;
    assert_eq!(bench.taps(), ["Messages, Running late"]);
}

#[tokio::test(start_paused = true)]
async fn no_tap_lands_on_notification_center_and_home_closes_it() {
    let bench = Bench::with(filler(8)).await;
    think().await;
    bench.phone.inject(Fault::NotificationCenter);
    let failure = bench.fails(Action::tap("Row 4"), Code::ElementNotFound).await;
    assert!(failure.screen.contains("Notification Center") && bench.taps().is_empty(), "{failure}");
    assert!(bench.ok(Action::Press(Button::Home)).await.screen.contains("Settings"));
    bench.ok(Action::launch(APP)).await;
    bench.ok(Action::tap("Row 4")).await;
    assert_eq!(bench.taps(), ["Row 4"]);
}

#[tokio::test(start_paused = true)]
async fn notification_center_is_noticed_during_a_wait_and_proves_nothing_absent() {
    let bench = Bench::with([Row::text("Upload failed")]).await;
    let (absence, call) =
        (Expectation::new("Upload failed", Check::Absent).within(ms(3000)), Call::default());
    let opening = async {
        tokio::time::sleep(ms(1000)).await;
        bench.phone.inject(Fault::NotificationCenter);
    };
    let failure = tokio::join!(bench.session.expect(absence, &call), opening).0.unwrap_err();
    assert!(failure.cannot_tell && failure.message.contains("Notification Center"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn an_ipads_home_screen_is_read_and_an_app_is_launched_by_its_icon() {
    let bench = Bench::with(filler(8)).await;
    bench.phone.inject(Fault::DockService);
    assert!(bench.ok(Action::Press(Button::Home)).await.screen.contains("Example"));
    assert!(bench.ok(Action::launch("example")).await.screen.contains("Row 3"));
    bench.fails(Action::launch("Exam"), Code::AppNotFound).await;
    assert_eq!(bench.taps(), ["Example"]);
}

#[tokio::test(start_paused = true)]
async fn a_touch_in_an_ipads_window_is_counted_from_the_app() {
    let (sent, received) = std::sync::mpsc::channel();
    let bench = Bench::open_meddled(app(filler(3)), Setup::default(), move |_, path, body| match path {
        _ if path.ends_with("/device/info") => Some(json!({"userInterfaceIdiom": 1})),
        _ if path.ends_with("/wda/screen") => Some(json!({"screenSize": {"width": 1024, "height": 1366}})),
        _ if path.ends_with("/actions") => {
            sent.send(body["actions"][0]["actions"][0].clone()).unwrap();
            None
        }
        _ => None,
    })
    .await;
    bench.ok(Action::tap("Row 1")).await;
    assert!(received.recv().unwrap()["origin"]["ELEMENT"].is_string());
    assert_eq!(bench.taps(), ["Row 1"]);
}

#[tokio::test(start_paused = true)]
async fn a_phone_that_was_locked_beforehand_is_called_locked() {
    let bench = Bench::open(app(filler(3)), on_a_phone()).await;
    bench.phone.inject(Fault::LockUnseen);
    bench.fails(Action::tap(Point::new(200.0, 300.0)), Code::DeviceLocked).await;
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_tap_that_leaves_the_app_is_answered_with_the_new_one() {
    let leave = [Effect::set("opened", "1"), Effect::after(ms(450), [Effect::open_url("geo:bakery")])];
    let rows = [Row::button("Directions").on_tap(leave), Row::text("Opened {opened}")];
    let bench = Bench::open(app(rows), on_a_phone()).await;
    bench.phone.install(App::new(MAPS, "Maps").scheme("geo").page(Page::new("Route").rows(filler(8))));
    let began = Instant::now();
    let outcome = bench.ok(Action::tap("Directions")).await;
    assert!(outcome.screen.contains(MAPS) && began.elapsed() < ms(5000), "{outcome}");
    assert!(bench.ok(Action::launch(APP)).await.screen.contains("Directions"));
    bench.phone.inject(Fault::SystemAlert(Dialog::alert("Low Battery").cancel()));
    assert!(bench.observe().await.contains("Low Battery"));
}

#[tokio::test(start_paused = true)]
async fn a_link_is_answered_with_the_app_that_it_opens_late() {
    let bench = Bench::with([Row::text("State {state}")]).await;
    bench.phone.install(App::new(MAPS, "Maps").page(Page::new("Route").rows(filler(8))));
    bench.meddle(|phone, path, _| {
        path.ends_with("/url").then(|| {
            let phone = phone.clone();
            tokio::spawn(async move {
                tokio::time::sleep(ms(400)).await;
                phone.set_value(APP, "state", "leaving");
                tokio::time::sleep(ms(900)).await;
                phone.open(MAPS);
            });
            json!(null)
        })
    });
    assert!(bench.ok(Action::OpenUrl("https://example.com".into())).await.screen.contains(MAPS));
}

#[tokio::test(start_paused = true)]
async fn visibility_is_not_asked_of_a_huge_tree_nor_before_leaving() {
    for (rows, action, is_asked) in [
        (30, None, true),
        (3000, None, false),
        (300, None, true),
        (300, Some(Action::Press(Button::Home)), false),
    ] {
        let (bench, (asked, reads)) = (Bench::open(app([]), on_a_phone()).await, std::sync::mpsc::channel());
        bench.show_source(move |with_visibility| {
            asked.send(with_visibility).unwrap();
            page_in_doubt(rows)
        });
        match action {
            // Only the read before it counts, since this page never goes.
            Some(action) => drop(tokio::time::timeout(ms(1500), bench.call(action, &Call::default())).await),
            None => assert_eq!(bench.observe().await.contains("frames alone"), !is_asked, "{rows}"),
        }
        assert_eq!(reads.try_iter().any(|with_visibility| with_visibility), is_asked, "{rows}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_open_dynamic_island_does_not_hide_the_app_beneath_it() {
    let bench = Bench::with([ios_virtual::ui::Row::text("Hello")]).await;
    let mut is_named = false;
    bench.meddle(move |_, path, body| {
        if let Some(app) = body["settings"]["defaultActiveApplication"].as_str() {
            is_named = app == crate::bench::APP;
        }
        const FRAME: &str = r#"x="0" y="0" width="402" height="874""#;
        let island = format!(
            r#"<XCUIElementTypeApplication bundleId="com.apple.springboard" {FRAME}><XCUIElementTypeWindow {FRAME}>
            <XCUIElementTypeOther name="card:com.example.app:sceneID:default" {FRAME}/>
            <XCUIElementTypeButton label="Stop" x="320" y="55" width="60" height="55"/>
            </XCUIElementTypeWindow></XCUIElementTypeApplication>"#
        );
        (path.ends_with("/source") && !is_named).then(|| island.into())
    });
    let screen = bench.observe().await;
    assert!(screen.contains("Hello") && screen.contains("seen Stop"), "{screen}");
}
