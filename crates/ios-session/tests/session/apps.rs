use ios_session::device::DeviceKind;
use ios_session::screen::Rect;
use ios_session::{
    Action, Appearance, Button, Call, Code, DeviceAction, Effect as Seen, LaunchOptions, Orientation,
    PictureLayout, PictureOptions,
};
use ios_virtual::Fault;
use ios_virtual::ui::{Effect, Row};
use serde_json::{Value, json};

use crate::bench::{APP, Bench, Setup, app, filler};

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
    assert!(
        bench.fails(Action::tap("Boom"), Code::AppCrashed).await.message.contains("\"Boom\" was touched")
    );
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
    let picture = bench
        .session
        .screenshot(PictureOptions { annotate: true, full_size: false }, &Call::default())
        .await
        .unwrap();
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

#[tokio::test(start_paused = true)]
async fn a_running_app_is_restarted_to_get_its_arguments_and_environment() {
    let bench = Bench::with(filler(3)).await;
    let options = LaunchOptions {
        arguments: vec!["-demo".into(), "a b".into()],
        environment: [("API".into(), "test".into())].into(),
    };
    bench.ok(Action::Launch { app: APP.into(), fresh: false, options: options.clone() }).await;
    let received = bench.phone.last_launch(APP).unwrap();
    assert_eq!((received.arguments, received.environment), (options.arguments, options.environment));
}

#[test]
fn a_sideways_picture_is_turned_to_match_the_tree() {
    // With the device turned anticlockwise, the interface's top left is the panel's top right.
    for (turned_clockwise, corner) in [(false, (39, 0)), (true, (0, 79))] {
        let near_corner = |x: u32, y: u32| x.abs_diff(corner.0) < 16 && y.abs_diff(corner.1) < 16;
        let panel =
            image::GrayImage::from_fn(40, 80, |x, y| image::Luma([if near_corner(x, y) { 0 } else { 255 }]));
        let mut png = Vec::new();
        panel.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
        let bounds = Rect::new(0.0, 0.0, 80.0, 40.0);
        let (jpeg, width, height) =
            PictureLayout { bounds, turned_clockwise, max_edge: 80, ..Default::default() }
                .render(&png)
                .unwrap();
        let upright = image::load_from_memory(&jpeg).unwrap().into_luma8();
        assert!(
            (width, height) == (80, 40)
                && upright.get_pixel(4, 4).0[0] < 60
                && upright.get_pixel(75, 35).0[0] > 200
        );
    }
}

#[tokio::test(start_paused = true)]
async fn what_the_device_accepts_and_does_not_do_is_a_failure() {
    let bench = Bench::with(filler(3)).await;
    bench.answer("/wda/apps/terminate", 1, json!(true));
    bench.fails(Action::Terminate(APP.into()), Code::WdaError).await;
    bench.ok(Action::launch("Settings")).await;
    bench.answer("/wda/apps/launch", 1, Value::Null);
    bench.fails(Action::launch(APP), Code::Timeout).await;
    for (route, action) in [
        ("/wda/setPasteboard", DeviceAction::Clipboard("a note".into())),
        ("/orientation", DeviceAction::Orientation(Orientation::LandscapeRight)),
        ("/wda/device/appearance", DeviceAction::Appearance(Appearance::Dark)),
    ] {
        bench.ok(Action::launch(APP)).await;
        bench.answer(route, 1, Value::Null);
        bench.fails(Action::Device(action.clone()), Code::ValueMismatch).await;
        bench.ok(Action::Device(action)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_launch_that_ios_refuses_gives_its_reason() {
    let bench = Bench::with(filler(3)).await;
    let message = "Error Domain=FBSOpenApplicationErrorDomain Code=3 {NSLocalizedFailureReason=not trusted}";
    bench.answer("/wda/apps/launch", 1, json!({"error": "invalid argument", "message": message}));
    let failure = bench.call(Action::launch("Settings"), &Call::default()).await.unwrap_err();
    assert!(failure.message.contains("not trusted") && failure.code == Code::WdaError, "{failure}");
}

#[tokio::test(start_paused = true)]
async fn only_a_phone_has_volume_buttons() {
    Bench::with(filler(3)).await.fails(Action::Press(Button::VolumeUp), Code::NotSupported).await;
    let bench = Bench::open(app(filler(3)), Setup { kind: DeviceKind::Phone, ..Setup::default() }).await;
    // The virtual iPhone is a simulator, and would refuse.
    bench.meddle(|_, path, body| {
        (path.ends_with("/wda/pressButton") && body["name"] == "volumeDown").then_some(Value::Null)
    });
    assert_eq!(bench.ok(Action::Press(Button::VolumeDown)).await.effect, Seen::Unseen);
}
