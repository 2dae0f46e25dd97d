//! Changes that are made by the tools of the device's Mac.

use ios_device::{Capability, Device, DeviceError};

use crate::api::DeviceAction;

/// What a device must support for this, unless its driver does it.
pub fn needs(action: &DeviceAction) -> Option<Capability> {
    Some(match action {
        DeviceAction::Install(_) => Capability::Install,
        DeviceAction::Uninstall(_) => Capability::Uninstall,
        DeviceAction::ResetApp(_) => Capability::ResetApp,
        DeviceAction::ResetKeychain => Capability::ResetKeychain,
        DeviceAction::Permission { .. } => Capability::Permissions,
        DeviceAction::CleanStatusBar(_) => Capability::StatusBar,
        DeviceAction::TextSize(_) => Capability::TextSize,
        DeviceAction::Push { .. } => Capability::Push,
        DeviceAction::AddMedia(_) => Capability::Media,
        DeviceAction::FaceId(_) => Capability::FaceId,
        DeviceAction::StartVideo(_) | DeviceAction::StopVideo => Capability::Video,
        DeviceAction::Clipboard(_)
        | DeviceAction::Orientation(_)
        | DeviceAction::Appearance(_)
        | DeviceAction::Location { .. } => {
            return None;
        }
    })
}

/// Makes the change. Gives the bundle id that was installed, or the file that was saved.
pub(super) async fn run(device: &dyn Device, action: &DeviceAction) -> Result<Option<String>, DeviceError> {
    match action {
        DeviceAction::Install(path) => return device.install(path).await.map(Some),
        DeviceAction::StopVideo => return Ok(Some(device.stop_video().await?.display().to_string())),
        DeviceAction::Uninstall(bundle_id) => device.uninstall(bundle_id).await?,
        DeviceAction::ResetApp(bundle_id) => device.reset_app(bundle_id).await?,
        DeviceAction::ResetKeychain => device.reset_keychain().await?,
        DeviceAction::Permission { bundle_id, service, grant } => {
            device.set_permission(bundle_id, service, *grant).await?
        }
        DeviceAction::Clipboard(text) => device.set_clipboard(text).await?,
        DeviceAction::CleanStatusBar(clean) => device.set_status_bar(*clean).await?,
        DeviceAction::TextSize(size) => device.set_text_size(size).await?,
        DeviceAction::Push { bundle_id, payload } => device.push(bundle_id, payload).await?,
        DeviceAction::AddMedia(path) => device.add_media(path).await?,
        DeviceAction::FaceId(matches) => device.match_face_id(*matches).await?,
        DeviceAction::StartVideo(path) => device.start_video(path).await?,
        DeviceAction::Orientation(_) | DeviceAction::Appearance(_) | DeviceAction::Location { .. } => {}
    }
    Ok(None)
}
