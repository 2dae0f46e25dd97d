//! The device as a whole: screen, buttons, lock, pasteboard and location.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::attributes::{rect_json, type_name, uuid};
use super::call::{Call, spend};
use super::reply::{Code, DONE, Reply};
use super::session::DEVICE_NAME;
use crate::apps::SETTINGS;
use crate::geometry::{PORTRAIT, Rect, SCALE};
use crate::scene::Node;
use crate::{Deed, EventKind};

const STALL_AFTER_HOME: Duration = Duration::from_secs(61);

fn size(rect: Rect) -> Value {
    json!({ "width": rect.width as i64, "height": rect.height as i64 })
}

pub(super) async fn screenshot(call: Call) -> Reply {
    let (phone, cost) = (call.phone.clone(), call.costs().screenshot);
    let drawing = tokio::task::spawn_blocking(move || STANDARD.encode(phone.screenshot_png()));
    let (encoded, ()) = tokio::join!(drawing, spend(cost));
    encoded.map(Into::into).map_err(|error| Code::NoScreenshot.because(error.to_string()))
}

pub(super) async fn window_size(call: Call) -> Reply {
    Ok(size(call.snapshot().await?.root.rect))
}

pub(super) async fn window_rect(call: Call) -> Reply {
    Ok(rect_json(call.snapshot().await?.root.rect))
}

pub(super) async fn screen(call: Call) -> Reply {
    let screen = call.snapshot().await?.root.rect;
    let status_bar = size(Rect { height: if screen == PORTRAIT { 54.0 } else { 0.0 }, ..screen });
    Ok(
        json!({ "screenSize": size(screen), "statusBarSize": status_bar, "scale": SCALE as u8, "displayId": 1 }),
    )
}

pub(super) async fn screens(_: Call) -> Reply {
    let bounds = rect_json(Rect::new(0.0, 0.0, PORTRAIT.width * SCALE, PORTRAIT.height * SCALE));
    Ok(json!([{ "displayId": 1, "isMain": true, "scale": SCALE as u8, "bounds": bounds, "traits": 0 }]))
}

pub(super) async fn orientation(call: Call) -> Reply {
    Ok(if call.phone.look(|device| device.landscape) { "LANDSCAPE" } else { "PORTRAIT" }.into())
}

pub(super) async fn rotation(call: Call) -> Reply {
    Ok(json!({ "x": 0, "y": 0, "z": if call.phone.look(|device| device.landscape) { 270 } else { 0 } }))
}

pub(super) async fn rotate(call: Call) -> Reply {
    let landscape = match call.text("orientation")?.to_uppercase().as_str() {
        "PORTRAIT" => Some(false),
        "LANDSCAPE" | "UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT" => Some(true),
        _ => None,
    };
    if !landscape.is_some_and(|landscape| call.phone.change(|device| device.rotate(landscape))) {
        return Err(Code::Unknown.because("Unable To Rotate Device"));
    }
    call.cool_off().await;
    DONE
}

pub(super) async fn press_button(call: Call) -> Reply {
    let name = call.text("name")?.to_lowercase();
    if !["home", "action"].contains(&name.as_str()) {
        let message = format!(
            "The button '{name}' is not supported. The device under test only supports the following buttons: (home, action)"
        );
        return Err(Code::Unknown.because(message));
    }
    spend(call.costs().event).await;
    call.phone.change(|device| {
        device.note(EventKind::Button(name.clone()));
        if name == "home" && !device.locked {
            device.bring_forward(None);
            if std::mem::take(&mut device.faults.stall_after_home) {
                device.faults.snapshots_stalled_until = device.clock.now + STALL_AFTER_HOME;
            }
        }
    });
    DONE
}

pub(super) async fn lock(call: Call) -> Reply {
    call.phone.change(|device| device.lock());
    DONE
}

pub(super) async fn unlock(call: Call) -> Reply {
    if call.phone.is_locked() {
        spend(Duration::from_secs(2)).await;
        call.phone.change(|device| device.unlock());
    }
    if call.phone.is_locked() {
        spend(Duration::from_secs(5)).await;
        return Err(Code::Unknown.because("Timed out while waiting until the screen gets unlocked"));
    }
    DONE
}

pub(super) async fn locked(call: Call) -> Reply {
    Ok(call.phone.look(|device| device.locked && !device.faults.lock_is_unseen).into())
}

pub(super) async fn set_pasteboard(call: Call) -> Reply {
    let encoded: String = call.text("content")?.split_whitespace().collect();
    let content = STANDARD
        .decode(encoded)
        .map_err(|_| Code::InvalidArgument.because("Cannot decode the pasteboard content from base64"))?;
    if reaches_pasteboard(&call) {
        call.phone.look(|device| device.pasteboard = content);
    }
    DONE
}

fn reaches_pasteboard(call: &Call) -> bool {
    call.phone.look(|device| !device.faults.phone_clipboard || device.foreground().ends_with(".xctrunner"))
}

/// WebDriverAgent expects a paste prompt here, and accepts whichever system alert it finds.
pub(super) async fn pasteboard(call: Call) -> Reply {
    if !reaches_pasteboard(&call) {
        return Ok("".into());
    }
    let content = call.phone.change(|device| {
        let alert = device.system_alerts.last().filter(|_| !device.pasteboard.is_empty());
        if let Some(button) = alert.and_then(|alert| super::alerts::positional(&alert.dialog, true)) {
            device.answer(button);
        }
        device.pasteboard.clone()
    });
    if !content.is_empty() && !call.costs().event.is_zero() {
        spend(Duration::from_secs(2)).await;
    }
    Ok(STANDARD.encode(content).into())
}

pub(super) async fn location(call: Call) -> Reply {
    let (latitude, longitude) = call.phone.look(|device| device.location).unzip();
    Ok(json!({ "latitude": latitude, "longitude": longitude, "altitude": latitude.map(|_| 0) }))
}

pub(super) async fn set_location(call: Call) -> Reply {
    let place = call.number("latitude").zip(call.number("longitude"));
    let place =
        place.ok_or_else(|| Code::InvalidArgument.because("Both latitude and longitude must be provided"))?;
    call.phone.look(|device| device.location = Some(place));
    DONE
}

pub(super) async fn clear_location(call: Call) -> Reply {
    call.phone.look(|device| device.location = None);
    DONE
}

pub(super) async fn set_appearance(call: Call) -> Reply {
    let appearance = match call.text("name")?.to_lowercase().as_str() {
        "light" => "Light",
        "dark" => "Dark",
        _ => {
            return Err(Code::InvalidArgument.because("The appearance name must be either 'light' or 'dark'"));
        }
    };
    call.phone.set_value(SETTINGS, "appearance", appearance);
    DONE
}

pub(super) async fn device_info(call: Call) -> Reply {
    let style = if call.phone.look(|device| device.is_dark()) { "dark" } else { "light" };
    Ok(json!({
        "name": DEVICE_NAME, "model": "iPhone", "uuid": uuid(0), "currentLocale": "en_US", "timeZone": "Etc/UTC",
        "userInterfaceStyle": style, "userInterfaceIdiom": 0, "isSimulator": true, "thermalState": 0, "virtual": true,
    }))
}

pub(super) async fn battery(_: Call) -> Reply {
    Ok(json!({ "level": 1, "state": 3 }))
}

pub(super) async fn siri(call: Call) -> Reply {
    let detail = call.text("text")?.to_owned();
    call.phone.look(|device| device.note(EventKind::Did { deed: Deed::Siri, detail }));
    DONE
}

/// Finds one kind of issue: a control that has no description.
pub(super) async fn audit(call: Call) -> Reply {
    let scene = call.snapshot().await?;
    let is_mute =
        |node: &&Node| node.visible && node.id.is_some() && node.label.is_none() && node.target.is_some();
    let issues = scene.root.walk().filter(is_mute).filter(|node| node.kind == "Other").map(|node| {
        json!({
            "auditType": "XCUIAccessibilityAuditTypeSufficientElementDescription",
            "compactDescription": "Element has no description",
            "detailedDescription": "This element is missing useful accessibility information.",
            "element": format!("\"{}\" {}", node.name().unwrap_or_default(), node.kind),
            "elementDescription": format!("{}, identifier: '{}'", node.kind, node.name().unwrap_or_default()),
            "elementAttributes": { "type": type_name(node), "name": node.name(), "rect": rect_json(node.rect) },
        })
    });
    Ok(issues.collect())
}
