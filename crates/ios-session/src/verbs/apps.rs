//! Launching and stopping apps, and opening links.

use std::time::Duration;

use ios_device::AppKind;
use ios_policy::{Intent, Permit};
use ios_screen::{Screen, fold};
use ios_wda::{LaunchOptions, WdaError};

use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::settle::{IN_PLACE, Watch};
use crate::{Code, Effect};

const IN_FRONT_WITHIN: Duration = Duration::from_secs(5);

/// Apple's own apps by their English names, for a device that cannot list its apps.
const STOCK_APPS: [(&str, &str); 20] = [
    ("App Store", "com.apple.AppStore"),
    ("Calculator", "com.apple.calculator"),
    ("Calendar", "com.apple.mobilecal"),
    ("Camera", "com.apple.camera"),
    ("Clock", "com.apple.mobiletimer"),
    ("Contacts", "com.apple.MobileAddressBook"),
    ("Files", "com.apple.DocumentsApp"),
    ("Health", "com.apple.Health"),
    ("Mail", "com.apple.mobilemail"),
    ("Maps", "com.apple.Maps"),
    ("Messages", "com.apple.MobileSMS"),
    ("Music", "com.apple.Music"),
    ("Notes", "com.apple.mobilenotes"),
    ("Phone", "com.apple.mobilephone"),
    ("Photos", "com.apple.mobileslideshow"),
    ("Reminders", "com.apple.reminders"),
    ("Safari", "com.apple.mobilesafari"),
    ("Settings", "com.apple.Preferences"),
    ("Wallet", "com.apple.Passbook"),
    ("Weather", "com.apple.weather"),
];

fn not_installed(app: &str) -> Fault {
    Fault::new(
        Code::AppNotFound,
        format!("no installed app is {app:?}"),
        "List the apps, or tap its icon on the home screen.",
    )
}

impl Run<'_> {
    pub(super) async fn launch(
        &mut self,
        app: &str,
        fresh: bool,
        options: &LaunchOptions,
    ) -> Result<Done, Fault> {
        let bundle_id = &self.bundle_id_of(app).await?;
        let before = self.current().await?;
        let permit = self.authorise(&Intent::OpenApp(bundle_id), &before).await?;
        // A running app would only be brought forward, and never see its arguments.
        let restart = fresh || *options != LaunchOptions::default();
        if restart {
            self.stop(&permit, bundle_id).await?;
        }
        let launched = self.perform(&permit, Gesture::Launch(bundle_id, options)).await;
        if matches!(self.unsent, Some(WdaError::Invalid(_))) {
            return Err(not_installed(app));
        }
        launched?;
        if let Some(refusal) = self.refusal()
            && !self.is_running(bundle_id).await?
        {
            return Err(Fault {
                hint: "Check that the app is trusted, and that it starts by hand.".into(),
                ..refusal.into()
            });
        }

        let in_front =
            |screen: &Screen| screen.bundle_id().is_some_and(|front| front.eq_ignore_ascii_case(bundle_id));
        let after = self
            .settle(Watch::until(&in_front, IN_PLACE).with_patience(IN_FRONT_WITHIN).leaving_app())
            .await?;
        if !in_front(&after) {
            self.require_running(bundle_id).await?;
            if after.dialog().is_none() {
                return Err(Fault::new(
                    Code::Timeout,
                    format!("{bundle_id} did not come to the front"),
                    "Launch it afresh.",
                ));
            }
        }
        // The caller is starting somewhere, so gets the whole screen.
        self.rig.sight.shown = None;
        Ok(match (restart, after.content_hash() == before.content_hash()) {
            (true, _) => Done::with(Effect::NewScreen, "restarted the app"),
            (false, true) if in_front(&after) => Done::with(Effect::AlreadySo, "already in front"),
            (false, _) => Done::new("launched the app"),
        })
    }

    async fn bundle_id_of(&self, app: &str) -> Result<String, Fault> {
        let app = app.trim();
        if app.split('.').count() > 2 && !app.contains(' ') {
            return Ok(app.to_owned());
        }
        let stock =
            || STOCK_APPS.iter().map(|&(name, bundle_id)| (name.to_owned(), bundle_id.to_owned())).collect();
        let listed = self.rig.link.device.list_apps(AppKind::All).await;
        let apps: Vec<_> = listed
            .map_or_else(|_| stock(), |apps| apps.into_iter().map(|app| (app.name, app.bundle_id)).collect());
        let named: Vec<_> =
            apps.into_iter().filter(|(name, _)| fold(name) == fold(app)).map(|(_, id)| id).collect();
        match named.as_slice() {
            [only] => Ok(only.clone()),
            [] if app.contains('.') => Ok(app.to_owned()),
            [] => Err(not_installed(app)),
            several => Err(Fault::invalid(format!("several apps are named {app:?}: {}", several.join(", ")))),
        }
    }

    pub(super) async fn terminate(&mut self, app: &str) -> Result<Done, Fault> {
        let bundle_id = &self.bundle_id_of(app).await?;
        let before = self.current().await?;
        let permit = self.authorise(&Intent::CloseApp(bundle_id), &before).await?;
        if !self.is_running(bundle_id).await? {
            return Ok(Done::with(Effect::AlreadySo, format!("{bundle_id} is not running")));
        }
        self.stop(&permit, bundle_id).await?;
        let gone = |screen: &Screen| screen.bundle_id() != Some(bundle_id);
        self.settle(Watch::until(&gone, IN_PLACE).leaving_app()).await?;
        Ok(Done::with(
            if gone(&before) { Effect::Unseen } else { Effect::NewScreen },
            format!("terminated {bundle_id}"),
        ))
    }

    /// iOS's reason for not opening an app or a link. That is an answer, so the reply was not lost.
    fn refusal(&mut self) -> Option<WdaError> {
        self.lost.take_if(|error| matches!(error, WdaError::Failed(_)))
    }

    async fn stop(&mut self, permit: &Permit, bundle_id: &str) -> Result<(), Fault> {
        self.perform(permit, Gesture::Terminate(bundle_id)).await?;
        if self.is_running(bundle_id).await? {
            return Err(Fault::new(Code::WdaError, format!("{bundle_id} is still running"), "Try again."));
        }
        Ok(())
    }

    pub(super) async fn open_url(&mut self, url: &str) -> Result<Done, Fault> {
        let before = self.current().await?;
        let permit = self.authorise(&Intent::OpenUrl(url), &before).await?;
        self.perform(&permit, Gesture::OpenUrl(url)).await?;
        let refused = self.refusal();
        let after = self.settle(Watch::ANYTHING).await?;
        if let Some(error) = refused.filter(|_| after.content_hash() == before.content_hash()) {
            return Err(Fault {
                hint: "Check that an installed app handles this kind of link.".into(),
                ..error.into()
            });
        }
        Ok(Done::new("sent the link"))
    }
}
