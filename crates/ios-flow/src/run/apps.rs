//! Launching apps, and the device around them: permissions, media and location.

use std::path::Path;
use std::time::Duration;

use ios_session::device::Capability;
use ios_session::{Action, DeviceAction, Failure, LaunchOptions};

use super::Runner;
use crate::syntax::beside;
use crate::syntax::command::Launch;
use crate::syntax::fields::Named;
use crate::syntax::words::{Grant, Location};

const EARTH_RADIUS_METRES: f64 = 6_371_000.0;
const LONGEST_LEG: Duration = Duration::from_secs(24 * 3600);
const MAX_STOPS_A_LEG: f64 = 50.0;

/// The `simctl privacy` service for one of Maestro's permissions; `None` where Apple's tools have none.
fn service(permission: &str, grant: Grant) -> Option<&str> {
    Some(match (permission, grant) {
        ("location", Grant::Always) => "location-always",
        ("photos", Grant::Limited) => "photos-add",
        ("medialibrary", _) => "media-library",
        ("notifications" | "faceid" | "homekit" | "health" | "speech" | "bluetooth" | "usertracking", _) => {
            return None;
        }
        // Android's are spelt as Java constants.
        _ if permission.contains('.') => return None,
        _ => permission,
    })
}

impl Runner<'_> {
    pub(super) async fn app_or_own(&mut self, app: Option<String>, file: &Path) -> Result<String, Failure> {
        match app {
            Some(app) => Ok(app),
            None => {
                self.make_room([self.app.as_str()])?;
                self.fill(&self.app.clone(), file).await
            }
        }
    }

    pub(super) async fn launch(&mut self, launch: Launch, file: &Path) -> Result<(), Failure> {
        let app = self.app_or_own(launch.app, file).await?;
        if launch.clear_keychain {
            self.change(DeviceAction::ResetKeychain).await?;
        }
        if launch.clear_state {
            self.change(DeviceAction::ResetApp(app.clone())).await?;
        }
        match launch.permissions {
            Some(permissions) => self.permit(&app, &permissions).await?,
            // Maestro grants everything unasked. That is for a person's own runs, and simctl may stop the app to do it.
            None if launch.restart && !self.options.access.is_limited() && self.can_permit().await? => {
                self.permit(&app, &Named(vec![("all".into(), Grant::Allow)])).await?;
            }
            None => {}
        }
        let options = LaunchOptions { arguments: launch.arguments, ..LaunchOptions::default() };
        self.just(Action::Launch { app, fresh: launch.restart, options }).await
    }

    async fn can_permit(&self) -> Result<bool, Failure> {
        let capabilities = self.session.capabilities(&self.call).await?;
        Ok(capabilities
            .iter()
            .any(|(capability, lack)| *capability == Capability::Permissions && lack.is_none()))
    }

    pub(super) async fn permit(&mut self, app: &str, permissions: &Named<Grant>) -> Result<(), Failure> {
        let mut wanted: Vec<_> =
            permissions.0.iter().map(|(name, grant)| (name.to_lowercase(), *grant)).collect();
        wanted.retain(|(_, grant)| *grant != Grant::Unset);
        // `all` is the ground that the others make exceptions to.
        wanted.sort_by_key(|(name, _)| name != "all");
        let can_permit = self.can_permit().await?;
        for (name, grant) in wanted {
            match service(&name, grant).filter(|_| can_permit) {
                Some(service) => {
                    let (bundle_id, service) = (app.to_owned(), service.to_owned());
                    self.change(DeviceAction::Permission { bundle_id, service, grant: grant != Grant::Deny })
                        .await?;
                }
                None => self.warn(&format!(
                    "the permission `{name}` cannot be set on this device; answer its prompt"
                )),
            }
        }
        Ok(())
    }

    pub(super) async fn add_media(&mut self, names: &[String], file: &Path) -> Result<(), Failure> {
        for path in names.iter().map(|name| beside(file, name)) {
            self.options.access.admit(&path).map_err(|error| self.file_failure(&path, &error))?;
            self.change(DeviceAction::AddMedia(path)).await?;
        }
        Ok(())
    }

    /// Moves through the points at `speed` metres a second.
    pub(super) async fn travel(&mut self, points: &[Location], speed: f64) -> Result<(), Failure> {
        if let Some(&start) = points.first() {
            self.go_to(start).await?;
        }
        for (&from, &to) in points.iter().zip(points.iter().skip(1)) {
            let seconds = (metres_between(from, to) / speed).min(LONGEST_LEG.as_secs_f64());
            let stops = seconds.ceil().clamp(1.0, MAX_STOPS_A_LEG) as u32;
            for stop in 1..=stops {
                self.pause(Duration::from_secs_f64(seconds) / stops).await?;
                let part = |from: f64, to: f64| from + (to - from) * f64::from(stop) / f64::from(stops);
                let (latitude, longitude) =
                    (part(from.latitude, to.latitude), part(from.longitude, to.longitude));
                self.go_to(Location { latitude, longitude }).await?;
            }
        }
        Ok(())
    }

    async fn go_to(&mut self, Location { latitude, longitude }: Location) -> Result<(), Failure> {
        self.change(DeviceAction::Location { latitude, longitude }).await
    }
}

/// The haversine formula.
fn metres_between(from: Location, to: Location) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let widths = from.latitude.to_radians().cos() * to.latitude.to_radians().cos();
    let chord = haversine(to.latitude - from.latitude) + widths * haversine(to.longitude - from.longitude);
    2.0 * EARTH_RADIUS_METRES * chord.clamp(0.0, 1.0).sqrt().asin()
}
