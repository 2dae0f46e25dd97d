//! Alerts and action sheets, the system's before the app's.

use super::call::{Call, spend};
use super::gestures::{joined, type_keys};
use super::reply::{Code, DONE, Failure, Reply};
use crate::ui::{Dialog, Style};
use crate::{EventKind, Gesture};

/// Searches SpringBoard and then the app, at the price of both.
async fn showing(call: &Call) -> Result<Dialog, Failure> {
    call.snapshot().await?;
    call.snapshot().await?;
    let dialog = call.phone.look(|device| {
        // A dialog that Flutter draws is no alert to XCTest.
        let is_drawn = device.app().is_some_and(|app| app.original.style == Style::Flutter);
        let shown = if is_drawn { device.system_alerts.last() } else { device.dialog() };
        shown.map(|shown| shown.dialog.clone())
    });
    dialog.ok_or_else(|| {
        Code::NoSuchAlert.because("An attempt was made to operate on a modal dialog when one was not open")
    })
}

pub(super) async fn text(call: Call) -> Reply {
    let Dialog { title, message, .. } = showing(&call).await?;
    Ok([title, message].into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n").into())
}

pub(super) async fn buttons(call: Call) -> Reply {
    Ok(showing(&call).await?.buttons.into_iter().map(|(label, _)| label).collect())
}

pub(super) async fn type_text(call: Call) -> Reply {
    let text = joined(&call.body["value"])
        .ok_or_else(|| Code::InvalidArgument.because("Missing 'value' parameter"))?;
    showing(&call)
        .await?
        .input
        .ok_or_else(|| Code::Unsupported.because("The alert contains no input fields"))?;
    type_keys(&call, &text).await;
    DONE
}

/// Accepting takes an alert's last button and a sheet's first, whatever they say. Dismissing takes the other end.
pub(super) fn positional(dialog: &Dialog, accept: bool) -> Option<usize> {
    let last = dialog.buttons.len().checked_sub(1)?;
    Some(if accept == dialog.is_sheet { 0 } else { last })
}

async fn answer(call: Call, accept: bool) -> Reply {
    let dialog = showing(&call).await?;
    let name = call.body["name"].as_str();
    let button = match name {
        Some(name) => dialog.buttons.iter().position(|(label, _)| label == name),
        None => positional(&dialog, accept),
    };
    let missing = format!(
        "Failed to find button with label '{}' for alert: {}",
        name.unwrap_or_default(),
        dialog.title
    );
    let button = button.ok_or_else(|| Code::InvalidElementState.because(missing))?;
    spend(call.costs().event).await;
    call.phone.change(|device| {
        let point = device.scene().place_of_answer(button).unwrap_or_default();
        let control = Some(dialog.buttons[button].0.clone());
        device.note(EventKind::Touch { gesture: Gesture::Tap, point: (point.x, point.y), control });
        device.answer(button)
    });
    call.idle().await;
    DONE
}

pub(super) async fn accept(call: Call) -> Reply {
    answer(call, true).await
}

pub(super) async fn dismiss(call: Call) -> Reply {
    answer(call, false).await
}
