//! XCTest's own gestures, each between two waits for idle, and typing.

use std::time::Duration;

use serde_json::Value;

use super::call::{Call, seconds, spend};
use super::reply::{Code, DONE, Failure, Reply};
use crate::Gesture;
use crate::device::Stroke;
use crate::geometry::Point;
use crate::ui::Style;

const TAP: Duration = Duration::from_millis(50);
/// Points a second at which XCTest drags unless told otherwise.
const DRAG_SPEED: f64 = 500.0;

/// Plays a stroke in real time. A drag acts while the finger moves, and a tap when it lifts.
pub(super) async fn play(call: &Call, stroke: &Stroke) {
    let length = stroke.up.saturating_sub(stroke.down);
    let (before, after) =
        if stroke.gesture() == Gesture::Drag { (Duration::ZERO, length) } else { (length, Duration::ZERO) };
    spend(before).await;
    call.phone.change(|device| device.touch(stroke));
    spend(after).await;
}

async fn perform(call: &Call, strokes: &[Stroke]) -> Reply {
    call.idle().await;
    spend(call.costs().event).await;
    for stroke in strokes {
        play(call, stroke).await;
    }
    call.idle().await;
    DONE
}

pub(super) async fn tap_at(call: &Call, point: Point) {
    _ = perform(call, &[Stroke::press(point, TAP)]).await;
}

/// An offset from the element's corner, or with none its centre.
async fn aim(call: &Call) -> Result<Point, Failure> {
    let rect = call.element().await?.rect;
    match (call.number("x"), call.number("y")) {
        (Some(x), Some(y)) => Ok(rect.origin().offset(x, y)),
        (None, None) => Ok(rect.centre()),
        _ => Err(Code::InvalidArgument.because("Both x and y coordinates must be provided")),
    }
}

pub(super) async fn tap(call: Call) -> Reply {
    perform(&call, &[Stroke::press(aim(&call).await?, TAP)]).await
}

pub(super) async fn double_tap(call: Call) -> Reply {
    let tap = Stroke::press(aim(&call).await?, TAP);
    // XCTest leaves no gap that React Native can see.
    let is_one_press =
        call.phone.look(|device| device.app().is_some_and(|app| app.original.style == Style::ReactNative));
    perform(&call, &vec![tap; if is_one_press { 1 } else { 2 }]).await
}

pub(super) async fn hold(call: Call) -> Reply {
    perform(&call, &[Stroke::press(aim(&call).await?, call.seconds("duration"))]).await
}

fn straight(from: Point, to: Point, hold: Duration, speed: f64) -> Stroke {
    let mut stroke = Stroke::new(from, Duration::ZERO);
    stroke.move_to(to, hold, seconds(from.distance(to) / speed.max(1.0)));
    stroke
}

async fn ends(call: &Call) -> Result<[Point; 2], Failure> {
    let origin = call.element().await?.rect.origin();
    let ends = [call.point("fromX", "fromY"), call.point("toX", "toY")];
    Ok(ends.map(Option::unwrap_or_default).map(|point| origin.offset(point.x, point.y)))
}

pub(super) async fn drag(call: Call) -> Reply {
    let [from, to] = ends(&call).await?;
    perform(&call, &[straight(from, to, call.seconds("duration"), DRAG_SPEED)]).await
}

pub(super) async fn drag_with_velocity(call: Call) -> Reply {
    let [from, to] = ends(&call).await?;
    let mut stroke =
        straight(from, to, call.seconds("pressDuration"), call.number("velocity").unwrap_or(DRAG_SPEED));
    let hold = call.seconds("holdDuration");
    if !hold.is_zero() {
        // Unlike a pause in `/actions`, this hold goes on reporting the finger, which stops a fling.
        stroke.move_to(to.offset(0.01, 0.0), stroke.up, hold);
    }
    perform(&call, &[stroke]).await
}

pub(super) async fn swipe(call: Call) -> Reply {
    let (across, down) = match call.text("direction")?.to_lowercase().as_str() {
        "up" => (0.0, -1.0),
        "down" => (0.0, 1.0),
        "left" => (-1.0, 0.0),
        "right" => (1.0, 0.0),
        other => return Err(Code::InvalidArgument.because(format!("Unsupported swipe direction '{other}'"))),
    };
    let (rect, from) = (call.element().await?.rect, aim(&call).await?);
    let to = from.offset(across * rect.width * 0.35, down * rect.height * 0.25);
    perform(&call, &[straight(from, to, Duration::ZERO, call.number("velocity").unwrap_or(1000.0))]).await
}

pub(super) async fn pinch(call: Call) -> Reply {
    let scale = call.number("scale").filter(|scale| *scale > 0.0);
    let scale = scale.ok_or_else(|| Code::Unknown.because("scale must be greater than zero"))?;
    let centre = call.element().await?.rect.centre();
    perform(&call, &[]).await?;
    call.phone.change(|device| device.pinch(centre, scale));
    DONE
}

/// Text given as a string, or as an array of strings.
pub(super) fn joined(value: &Value) -> Option<String> {
    match value {
        Value::Array(parts) => parts.iter().map(Value::as_str).collect(),
        other => other.as_str().map(Into::into),
    }
}

pub(super) async fn type_keys(call: &Call, text: &str) {
    let usual = call.state().settings.number("maxTypingFrequency");
    let frequency = call.number("frequency").filter(|frequency| *frequency >= 1.0).unwrap_or(usual).max(1.0);
    spend(call.costs().event + seconds(text.chars().count() as f64 / frequency)).await;
    call.phone.change(|device| device.type_text(text));
}

pub(super) async fn keys(call: Call) -> Reply {
    let text = joined(&call.body["value"]).filter(|_| call.body["value"].is_array());
    type_keys(&call, &text.ok_or_else(|| Code::Unknown.because("'value' must be an array of strings"))?)
        .await;
    DONE
}

/// An iPhone's keyboard has no key to hide it, so this works only if a named key ends editing.
pub(super) async fn dismiss_keyboard(call: Call) -> Reply {
    let scene = call.snapshot().await?;
    let Some(keyboard) = scene.root.walk().find(|node| node.kind == "Keyboard") else { return DONE };
    let names = call.body["keyNames"].as_array().map(Vec::as_slice).unwrap_or_default();
    let is_named =
        |text: &Option<String>| text.as_ref().is_some_and(|text| names.iter().any(|name| name == text));
    if let Some(key) = keyboard.walk().find(|key| is_named(&key.id) || is_named(&key.label)) {
        tap_at(&call, key.rect.centre()).await;
    }
    if call.phone.look(|device| device.process().is_some_and(|process| process.shows_keyboard())) {
        spend(Duration::from_secs(3)).await;
        let message = "Did not know how to dismiss the keyboard. \
                       Try to dismiss it in the way supported by your application under test.";
        return Err(Code::InvalidElementState.because(message));
    }
    DONE
}
