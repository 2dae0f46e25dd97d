//! Changes to the device itself, through its driver or the tools of its Mac.

use std::time::Duration;

use ios_device::Capability;
use ios_device::driver::{Appearance, Orientation};
use ios_screen::Screen;

use crate::api::{Code, DeviceAction, Done, Effect, Fault, Verb};
use crate::executor::{Executor, Gesture, Sent, Watch, needs};
use crate::reader::Freshness;
use crate::wait::{DEVICE_CHANGE_SHOWS, QUIET};

pub async fn change(executor: &mut Executor<'_>, action: &DeviceAction) -> Result<Done, Fault> {
    // First, so that nobody is asked to approve what cannot be done.
    if let Some(capability) = needs(action) {
        executor.queries().supports(capability)?;
    }
    if let DeviceAction::Permission { bundle_id, .. } | DeviceAction::Push { bundle_id, .. } = action {
        executor.admit_app(bundle_id)?;
    }
    let host_has_clipboard = executor.queries().supports(Capability::Clipboard).is_ok();
    if let (DeviceAction::Clipboard(_), Some(screen)) = (action, executor.current()) {
        executor.queries().require_clipboard(&screen)?;
    }
    let mut done = match executor.send(Gesture::change(action, host_has_clipboard)).await? {
        Sent::Refused(_) => return Err(refused(executor, action).await),
        Sent::Made(thing) => Done::new(Verb::Change).value(format!("{action}, as {thing}")),
        _ => Done::new(Verb::Change).value(action),
    };

    let turned = |screen: &Screen| is_turned(screen, action);
    let watch = match action {
        DeviceAction::Orientation(_) => Watch::until(&turned, QUIET),
        DeviceAction::Push { .. } | DeviceAction::FaceId(_) | DeviceAction::TextSize(_) => {
            Watch::ANYTHING.with_patience(DEVICE_CHANGE_SHOWS)
        }
        _ => Watch::ANYTHING.with_patience(Duration::ZERO),
    };
    let after = executor.settle(watch.leaving_app()).await?;
    match read_back(executor, action, &after).await? {
        Some(true) => done = done.read_back(),
        Some(false) => return Err(refused(executor, action).await),
        None => {}
    }
    let is_unseen = executor.before().is_some_and(|before| before.content_hash() == after.content_hash());
    Ok(if is_unseen { done.effect(Effect::Unseen) } else { done })
}

/// The fault of a change that did not take. A turn stays requested, and would open the next app sideways.
async fn refused(executor: &mut Executor<'_>, action: &DeviceAction) -> Fault {
    let mut message = format!("the device did not {action}");
    if matches!(action, DeviceAction::Orientation(_)) && !turn_back(executor).await.unwrap_or(false) {
        message += ", and may be left turned";
    }
    Fault::new(Code::ValueMismatch, message, "The app may not support it.")
}

async fn turn_back(executor: &mut Executor<'_>) -> Result<bool, Fault> {
    let back = DeviceAction::Orientation(executor.queries().orientation().await?);
    let sent = executor.send(Gesture::change(&back, false)).await?;
    executor.settle(Watch::ANYTHING.with_patience(Duration::ZERO).leaving_app()).await?;
    Ok(matches!(sent, Sent::Accepted))
}

/// Whether the change took, where that can be read.
async fn read_back(
    executor: &mut Executor<'_>,
    action: &DeviceAction,
    after: &Screen,
) -> Result<Option<bool>, Fault> {
    Ok(match action {
        DeviceAction::Orientation(_) => Some(is_turned(after, action)),
        DeviceAction::Appearance(appearance) => {
            Some(executor.queries().is_dark().await? == (*appearance == Appearance::Dark))
        }
        DeviceAction::Clipboard(text) if after.dialog().is_none() => {
            let screen = executor.read(Freshness::WithPrompts).await?.screen;
            Some(executor.queries().clipboard(&screen).await? == *text)
        }
        _ => None,
    })
}

fn is_turned(screen: &Screen, action: &DeviceAction) -> bool {
    let to_landscape =
        matches!(action, DeviceAction::Orientation(Orientation::LandscapeLeft | Orientation::LandscapeRight));
    (screen.bounds().width > screen.bounds().height) == to_landscape
}
