//! Changes to the device itself, through WebDriverAgent or the tools of its Mac.

use std::time::Duration;

use ios_device::Capability;
use ios_policy::{Intent, Permit};
use ios_screen::Screen;
use ios_wda::{Appearance, Orientation};

use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::settle::{IN_PLACE, Watch};
use crate::{Code, DeviceAction, Effect};

impl DeviceAction {
    fn intent(&self) -> Intent<'_> {
        match self {
            Self::Install(_) => Intent::Install,
            Self::Uninstall(bundle_id) => Intent::Uninstall(bundle_id),
            Self::ResetApp(bundle_id) => Intent::ResetData(bundle_id),
            Self::ResetKeychain => Intent::ResetKeychain,
            Self::Permission { bundle_id, service, grant: true } => Intent::Grant { bundle_id, service },
            _ => Intent::Device,
        }
    }

    /// What the device must support, so that nobody is asked to approve what cannot be done.
    fn needs(&self) -> Option<Capability> {
        Some(match self {
            Self::Install(_) => Capability::Install,
            Self::Uninstall(_) => Capability::Uninstall,
            Self::ResetApp(_) => Capability::ResetApp,
            Self::ResetKeychain => Capability::ResetKeychain,
            Self::Permission { .. } => Capability::Permissions,
            Self::CleanStatusBar(_) => Capability::StatusBar,
            Self::TextSize(_) => Capability::TextSize,
            Self::Push { .. } => Capability::Push,
            Self::AddMedia(_) => Capability::Media,
            Self::FaceId(_) => Capability::FaceId,
            Self::StartVideo(_) | Self::StopVideo => Capability::Video,
            Self::Clipboard(_) | Self::Orientation(_) | Self::Appearance(_) | Self::Location { .. } => {
                return None;
            }
        })
    }

    /// How long the screen is given to show it.
    fn patience(&self) -> Duration {
        match self {
            Self::Push { .. } | Self::FaceId(_) | Self::TextSize(_) => IN_PLACE * 2,
            _ => Duration::ZERO,
        }
    }
}

impl Run<'_> {
    pub(super) async fn change_device(&mut self, action: &DeviceAction) -> Result<Done, Fault> {
        action.needs().map_or(Ok(()), |capability| self.rig.link.device.supports(capability))?;
        if let DeviceAction::Permission { bundle_id, .. } | DeviceAction::Push { bundle_id, .. } = action {
            self.shared.gate.may_enter(bundle_id)?;
        }
        let before = self.current().await?;
        let permit = self.authorise(&action.intent(), &before).await?;
        let detail = self.apply(&permit, action).await?;

        let wants_landscape = matches!(
            action,
            DeviceAction::Orientation(Orientation::LandscapeLeft | Orientation::LandscapeRight)
        );
        let turned = |screen: &Screen| (screen.bounds().width > screen.bounds().height) == wants_landscape;
        let watch = match action {
            DeviceAction::Orientation(_) => Watch::until(&turned, IN_PLACE),
            _ => Watch::ANYTHING.with_patience(action.patience()),
        };
        let after = self.settle(watch.leaving_app()).await?;
        let took = match action {
            DeviceAction::Orientation(_) => turned(&after),
            DeviceAction::Appearance(appearance) => {
                let link = &self.rig.link;
                let is_dark = link.ask(|| link.wda.device_info()).await?.user_interface_style == "dark";
                is_dark == (*appearance == Appearance::Dark)
            }
            // A phone takes it only while the runner is in front, and says nothing otherwise.
            DeviceAction::Clipboard(text) if after.dialog().is_none() => self.clipboard().await? == *text,
            _ => true,
        };
        if !took {
            return Err(Fault::new(
                Code::ValueMismatch,
                format!("the device did not {action}"),
                "The app may not support it.",
            ));
        }
        let summary = format!("done: {action}{detail}");
        Ok(if after.content_hash() == before.content_hash() {
            Done::with(Effect::Unseen, summary)
        } else {
            Done::new(summary)
        })
    }

    /// Makes the change, and gives anything that the reply should add.
    async fn apply(&mut self, permit: &Permit, action: &DeviceAction) -> Result<String, Fault> {
        let has_clipboard = self.rig.link.device.supports(Capability::Clipboard).is_ok();
        let gesture = match *action {
            DeviceAction::Orientation(orientation) => Gesture::Orientation(orientation),
            DeviceAction::Appearance(appearance) => Gesture::Appearance(appearance),
            DeviceAction::Location { latitude, longitude } => Gesture::Location { latitude, longitude },
            DeviceAction::Clipboard(ref text) if !has_clipboard => Gesture::Pasteboard(text),
            _ => return self.use_host_tool(permit, action).await,
        };
        self.perform(permit, gesture).await.map(|()| String::new())
    }

    async fn use_host_tool(&mut self, permit: &Permit, action: &DeviceAction) -> Result<String, Fault> {
        self.commit(permit)?;
        let device = &self.rig.link.device;
        match action {
            DeviceAction::Install(path) => return Ok(format!(", as {}", device.install(path).await?)),
            DeviceAction::StopVideo => {
                return Ok(format!(", saved as {}", device.stop_video().await?.display()));
            }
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
        Ok(String::new())
    }
}
