use ios_session::{
    Action, Appearance, Button, Call, Code, DeviceAction, Effect as Seen, Orientation, PictureOptions,
};
use ios_virtual::Fault;
use ios_virtual::ui::{Effect, Row};

use crate::bench::{APP, Bench, filler};

#[tokio::test(start_paused = true)]
async fn apps_are_launched_by_name_left_and_stopped() {
    let bench = Bench::with(filler(3)).await;
    assert!(bench.ok(Action::launch("settings")).await.screen.contains("(com.apple.Preferences)"));
    assert_eq!(bench.ok(Action::launch("com.apple.Preferences")).await.effect, Seen::AlreadySo);
    assert!(bench.ok(Action::Press(Button::Home)).await.screen.contains("(com.apple.springboard)"));
    assert_eq!(bench.ok(Action::Terminate(APP.into())).await.effect, Seen::Unseen);
    assert_eq!(bench.ok(Action::Terminate(APP.into())).await.effect, Seen::AlreadySo);
    bench.fails(Action::launch("com.example.absent"), Code::AppNotFound).await;
}

#[tokio::test(start_paused = true)]
async fn a_link_that_opens_nothing_says_no_change() {
    let bench = Bench::with(filler(3)).await;
    bench.ok(Action::launch("Settings")).await;
    assert_eq!(bench.ok(Action::OpenUrl("App-prefs:root=WIFI".into())).await.effect, Seen::NoChange);
    bench.fails(Action::OpenUrl("no scheme".into()), Code::InvalidArgument).await;
}

#[tokio::test(start_paused = true)]
async fn an_app_that_exits_fails_the_step() {
    let bench =
        Bench::with([Row::button("Boom").on_tap([Effect::crash()]), Row::switch("Dark", "dark")]).await;
    bench.fails(Action::tap("Boom"), Code::AppCrashed).await;
    bench.ok(Action::launch(APP)).await;
    bench.phone.inject(Fault::CrashOnTap);
    bench.fails(Action::set("Dark", "on"), Code::AppCrashed).await;
}

#[tokio::test(start_paused = true)]
async fn in_landscape_the_picture_is_upright_and_taps_land() {
    let bench = Bench::with(filler(3)).await;
    bench.ok(Action::Device(DeviceAction::Appearance(Appearance::Dark))).await;
    bench.ok(Action::Device(DeviceAction::Orientation(Orientation::LandscapeLeft))).await;
    bench.ok(Action::tap("Row 1")).await;
    let picture =
        bench.session.screenshot(PictureOptions { annotate: true }, &Call::default()).await.unwrap();
    assert!(
        picture.width == 1568 && picture.height < 800 && picture.caption.contains("landscape"),
        "{}",
        picture.caption
    );
    assert_eq!(bench.taps(), ["Row 1"]);
    bench.fails(Action::Device(DeviceAction::ResetKeychain), Code::NotSupported).await;
}

#[tokio::test(start_paused = true)]
async fn a_label_meant_for_an_app_that_has_died_taps_no_icon() {
    let bench = Bench::with([Row::button("Settings")]).await;
    bench.phone.inject(Fault::Crash);
    bench.fails(Action::tap("Settings"), Code::AppCrashed).await;
    assert!(bench.taps().is_empty());
}
