use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use ios_screen::{Point, Rect};
use ios_wda::{Detail, LaunchOptions, Orientation, Stroke, Transport, TransportError, Wda, WdaError};
use serde_json::{Value, json};

type Reply = Result<(u16, Value), TransportError>;

/// Sets sessions up by itself, and answers everything else from a script.
#[derive(Default)]
struct Scripted {
    replies: Mutex<VecDeque<Reply>>,
    requests: Mutex<Vec<(String, Value)>>,
}

#[async_trait]
impl Transport for Scripted {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        let path = request.uri().path().trim_start_matches("/session/S").to_owned();
        let body = serde_json::from_slice(request.body()).unwrap_or_default();
        self.requests.lock().unwrap().push((path.clone(), body));
        let scripted = match path.as_str() {
            "/session" => Some(Ok((200, json!({"sessionId": "S"})))),
            "/appium/settings" => Some(Ok((200, json!({})))),
            _ => self.replies.lock().unwrap().pop_front(),
        };
        let Some(reply) = scripted else { return std::future::pending().await };
        let (status, value) = reply?;
        Ok(http::Response::builder().status(status).body(json!({"value": value}).to_string().into()).unwrap())
    }
}

impl Scripted {
    fn paths(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|(path, _)| path.clone()).collect()
    }

    fn body(&self, index: usize) -> Value {
        self.requests.lock().unwrap()[index].1.clone()
    }
}

fn client(replies: impl IntoIterator<Item = Reply>) -> (Wda, Arc<Scripted>) {
    let transport =
        Arc::new(Scripted { replies: Mutex::new(replies.into_iter().collect()), ..Scripted::default() });
    (Wda::new(transport.clone()), transport)
}

fn error(status: u16, error: &str, message: &str) -> Reply {
    Ok((status, json!({"error": error, "message": message, "traceback": ""})))
}

async fn tap(wda: &Wda, snapshot_cost: Duration) -> Result<(), WdaError> {
    wda.touch(
        &[Stroke::at(Point::new(10.0, 20.0)).hold(Duration::from_millis(40))],
        Rect::default(),
        snapshot_cost,
    )
    .await
}

#[tokio::test(start_paused = true)]
async fn a_failed_gesture_is_sent_once_and_says_whether_it_may_have_run() {
    let cases = [
        (Some(Err(TransportError::NotSent("refused".into()))), false),
        (Some(Err(TransportError::ReplyLost("reset".into()))), true),
        (Some(error(404, "invalid session id", "Session does not exist")), false),
        (
            Some(error(
                404,
                "invalid session id",
                "Session S was deleted while this request was still pending",
            )),
            true,
        ),
        (Some(error(400, "invalid argument", "x")), false),
        (Some(error(500, "unknown error", "x")), true),
        (Some(error(500, "unknown error", "the device was not, or could not be, unlocked")), false),
        (None, true),
    ];
    for (reply, may_have_run) in cases {
        let (wda, transport) = client(reply.clone());
        assert_eq!(tap(&wda, Duration::ZERO).await.unwrap_err().may_have_run(), may_have_run, "{reply:?}");
        assert_eq!(transport.paths(), ["/session", "/appium/settings", "/actions"]);
    }
}

#[tokio::test]
async fn a_lost_session_is_replaced_with_its_settings() {
    let (wda, transport) =
        client([error(404, "invalid session id", "Session does not exist"), Ok((200, json!("<a/>")))]);
    assert!(matches!(wda.source(Detail::Lean).await, Err(WdaError::NoSession)));
    assert_eq!(wda.source(Detail::Lean).await.unwrap(), "<a/>");
    assert_eq!(transport.paths()[3..], ["/session", "/appium/settings", "/source"]);
    assert_eq!(transport.body(4)["settings"]["animationCoolOffTimeout"], 0);
}

#[tokio::test]
async fn a_tap_is_one_touch() {
    let (wda, transport) = client([Ok((200, Value::Null))]);
    tap(&wda, Duration::ZERO).await.unwrap();
    let expected = json!([
        {"type": "pointerMove", "duration": 0, "x": 10.0, "y": 20.0},
        {"type": "pointerDown"},
        {"type": "pause", "duration": 40},
        {"type": "pointerUp"},
    ]);
    assert_eq!(transport.body(2)["actions"][0]["actions"], expected);
}

#[tokio::test(start_paused = true)]
async fn dear_snapshots_are_cut_for_a_gesture_and_restored_for_the_next_read() {
    let (wda, transport) = client([Ok((200, json!(""))), Ok((200, Value::Null)), Ok((200, json!("")))]);
    wda.source(Detail::Lean).await.unwrap();
    tap(&wda, Duration::from_millis(500)).await.unwrap();
    wda.source(Detail::Lean).await.unwrap();
    assert_eq!(transport.paths()[3..], ["/appium/settings", "/actions", "/appium/settings", "/source"]);
    assert_eq!(
        transport.body(3),
        json!({"settings": {"snapshotMaxDepth": 0, "defaultActiveApplication": "auto"}})
    );
    assert_eq!(
        transport.body(5),
        json!({"settings": {"snapshotMaxDepth": 60, "defaultActiveApplication": "auto"}})
    );
}

#[tokio::test]
async fn a_shallow_touch_that_finds_no_window_on_a_second_display_goes_at_full_depth() {
    let refusal = "No non-empty application window on display 1 is available as a coordinate anchor";
    let (wda, transport) = client([error(500, "unknown error", refusal), Ok((200, Value::Null))]);
    tap(&wda, Duration::from_secs(60)).await.unwrap();
    assert_eq!(transport.paths()[2..], ["/actions", "/appium/settings", "/actions"]);
    assert_eq!(transport.body(3)["settings"]["snapshotMaxDepth"], 60);
}

#[tokio::test]
async fn an_error_does_not_carry_the_tree_that_wda_quotes() {
    let (wda, _) = client([error(404, "stale element reference", "gone\nButton, label: 'Balance 912.40'")]);
    assert!(!wda.source(Detail::Lean).await.unwrap_err().to_string().contains("912"));
}

#[tokio::test]
async fn a_rest_before_a_move_is_an_event_and_a_rest_before_the_lift_is_not() {
    let (wda, transport) = client([Ok((200, Value::Null))]);
    let (from, to, rest) = (Point::new(1.0, 2.0), Point::new(3.0, 4.0), Duration::from_millis(600));
    wda.touch(&[Stroke::at(from).hold(rest).glide(to, rest / 2).hold(rest)], Rect::default(), Duration::ZERO)
        .await
        .unwrap();
    let expected = [
        json!({"type": "pointerMove", "duration": 600, "x": 1.0, "y": 2.0}),
        json!({"type": "pointerMove", "duration": 300, "x": 3.0, "y": 4.0}),
        json!({"type": "pause", "duration": 600}),
    ];
    assert_eq!(transport.body(2)["actions"][0]["actions"].as_array().unwrap()[2..5], expected);
}

#[tokio::test(start_paused = true)]
async fn a_turn_that_wda_judged_too_early_counts_only_if_the_app_follows() {
    let facing = |z: i16| Ok((200, json!({"x": 0, "y": 0, "z": z})));
    for (later, follows) in [(270, true), (90, false), (0, false)] {
        let early = [error(500, "unknown error", "Unable To Rotate Device"), facing(0)];
        let (wda, transport) = client(early.into_iter().chain(vec![facing(later); 9]));
        assert_eq!(wda.set_orientation(Orientation::LandscapeLeft).await.is_ok(), follows);
        assert_eq!(transport.paths().iter().filter(|path| *path == "/orientation").count(), 1);
    }
}

#[tokio::test]
async fn a_launch_that_ios_refuses_is_not_taken_for_a_missing_app() {
    let launch = async |code: u8, reason: &str| {
        let message = format!(
            "Error Domain=FBSOpenApplicationServiceErrorDomain Code={code} \"The request failed.\" UserInfo={{\
             NSLocalizedFailureReason=Denied., NSUnderlyingError=0x1 {{Error Domain=FBSOpenApplicationErrorDomain \
             Code=3 \"{reason}\" UserInfo={{NSLocalizedFailureReason={reason}}}}}}}"
        );
        let (wda, _) = client([error(400, "invalid argument", &message)]);
        wda.launch("com.example.App", &LaunchOptions::default()).await.unwrap_err()
    };
    assert!(matches!(launch(4, "unknown").await, WdaError::Invalid(_)));
    assert!(matches!(launch(1, "not trusted").await, WdaError::Failed(reason) if reason == "not trusted"));
}

#[tokio::test]
async fn a_field_that_goes_while_it_is_cleared_may_have_been_edited() {
    let field = json!({"ELEMENT": "F", "rect": {"x": 0, "y": 9, "width": 90, "height": 30}});
    let (wda, _) = client([Ok((200, field)), error(404, "stale element reference", "gone")]);
    let field = wda.focused().await.unwrap().unwrap();
    assert!(wda.clear(&field).await.unwrap_err().may_have_run());
}

#[tokio::test]
async fn an_alert_button_is_pressed_by_its_own_spelling_but_never_twice() {
    let buttons = Ok((200, json!(["Ne pas autoriser", "Autoriser 1\u{a0}fois"])));
    let missed = error(400, "invalid element state", "Failed to find button with label 'Autoriser 1 fois'");
    let (wda, transport) = client([missed, buttons.clone(), Ok((200, Value::Null))]);
    wda.press_alert_button("Autoriser 1 fois").await.unwrap();
    assert_eq!(transport.body(4)["name"], "Autoriser 1\u{a0}fois");

    let (wda, transport) = client([error(500, "unknown error", "x"), buttons]);
    wda.press_alert_button("Autoriser 1 fois").await.unwrap_err();
    assert_eq!(transport.paths()[2..], ["/alert/accept"]);
}
