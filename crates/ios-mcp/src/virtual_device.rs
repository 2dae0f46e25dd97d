//! The virtual iPhone as a device: reached in process, through the same WebDriverAgent client as a real one.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use bytes::Bytes;
use ios_session::device::wda::{Frames, Transport, TransportError};
use ios_session::device::{
    App, AppKind, Capability, CrashReport, Device, DeviceError, DeviceInfo, DeviceKind, DeviceSource,
    ErrorKind, Lease, LogQuery, Pool, PoolOptions, Progress, Route,
};
use ios_session::{Failure, Session, Settings};
use ios_virtual::{Dropped, Fault, Options, VirtualPhone};
use tokio::time::Instant;

const NAME: &str = "virtual";
/// Each is kept until the process ends, so their number is bounded.
const MOST_PHONES: u8 = 64;
const FRAME_INTERVAL: Duration = Duration::from_millis(50);

type Result<T, E = DeviceError> = std::result::Result<T, E>;

/// Opens a session on a virtual iPhone that the caller keeps, to set it up and to see what really happened on it.
pub async fn open_virtual(phone: &VirtualPhone, settings: Settings) -> Result<Session, Failure> {
    Session::open(lease_virtual(phone).await?, settings).await
}

/// The same phone as a device, with no session on it yet.
pub async fn lease_virtual(phone: &VirtualPhone) -> Result<Lease> {
    let pool = Pool::new(vec![Arc::new(VirtualSource { held: Some(phone.clone()) })], PoolOptions::default());
    let quiet: Progress = Arc::new(|_| {});
    pool.acquire(Some(NAME), &quiet).await
}

/// `virtual`, `virtual-2` and so on. It offers no default, so each is opened only by name.
#[derive(Default)]
pub(crate) struct VirtualSource {
    held: Option<VirtualPhone>,
}

#[async_trait]
impl DeviceSource for VirtualSource {
    async fn list(&self) -> Result<Vec<DeviceInfo>> {
        Ok(self.resolve(NAME).into_iter().collect())
    }

    async fn connect(&self, info: &DeviceInfo, _: &Progress) -> Result<Arc<dyn Device>> {
        let phone = self.held.clone().unwrap_or_else(|| VirtualPhone::new(Options::default()));
        Ok(Arc::new(VirtualDevice { info: info.clone(), phone, connected: Instant::now() }))
    }

    fn resolve(&self, selector: &str) -> Option<DeviceInfo> {
        let id = selector.to_lowercase();
        let suffix = id.strip_prefix(NAME)?;
        let is_ours = suffix.is_empty() || (0..=MOST_PHONES).any(|number| suffix == format!("-{number}"));
        is_ours.then(|| DeviceInfo {
            name: format!("Virtual iPhone{}", suffix.replace('-', " ")),
            id: id.clone(),
            kind: DeviceKind::Virtual,
            os_version: String::new(),
            route: Route::InProcess,
            booted: true,
            blocker: None,
        })
    }
}

struct VirtualDevice {
    info: DeviceInfo,
    phone: VirtualPhone,
    connected: Instant,
}

#[async_trait]
impl Device for VirtualDevice {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn transport(&self) -> Arc<dyn Transport> {
        Arc::new(InProcess(self.phone.clone()))
    }

    async fn revive(&self) -> Result<()> {
        let mut status = http::Request::new(Bytes::new());
        *status.uri_mut() = http::Uri::from_static("/status");
        if self.phone.handle(status).await.is_err() {
            self.phone.inject(Fault::RestartRunner(Duration::ZERO));
        }
        Ok(())
    }

    async fn shutdown(&self) {}

    fn supports(&self, capability: Capability) -> Result<()> {
        use Capability::{CrashReports, ListApps, Logs, Permissions, Push, ResetApp};
        match capability {
            ListApps | ResetApp | Permissions | Push | Logs | CrashReports => Ok(()),
            _ => Err(capability.missing_on(&self.info)),
        }
    }

    async fn list_apps(&self, wanted: AppKind) -> Result<Vec<App>> {
        let apps = self.phone.installed_apps().into_iter().map(|app| App {
            bundle_id: app.bundle,
            name: app.name,
            version: String::new(),
            kind: if app.system { AppKind::System } else { AppKind::User },
        });
        Ok(apps.filter(|app| wanted == AppKind::All || app.kind == wanted).collect())
    }

    async fn reset_app(&self, bundle_id: &str) -> Result<()> {
        require_installed(self.phone.reset_app(bundle_id), bundle_id)
    }

    async fn set_permission(&self, bundle_id: &str, service: &str, grant: bool) -> Result<()> {
        require_installed(self.phone.set_permission(bundle_id, service, Some(grant)), bundle_id)
    }

    /// As on iOS, the app in front gets no banner.
    async fn push(&self, bundle_id: &str, payload: &serde_json::Value) -> Result<()> {
        require_installed(self.phone.installed_apps().iter().any(|app| app.bundle == bundle_id), bundle_id)?;
        let Some(aps) = payload["aps"].as_object() else {
            let remedy = r#"Give one such as {"aps": {"alert": "Hello"}}."#;
            return Err(ErrorKind::InvalidArgument.because("a push payload has an `aps` object", remedy));
        };
        let alert = aps.get("alert").unwrap_or_default();
        let text = [alert, &alert["body"], &alert["title"]].into_iter().find_map(|text| text.as_str());
        if let Some(text) = text
            && self.phone.foreground() != bundle_id
        {
            self.phone.inject(Fault::Banner(text.into()));
        }
        Ok(())
    }

    /// A predicate is plain text here, which a line must contain.
    async fn logs(&self, query: LogQuery, hidden: &[String]) -> Result<Vec<String>> {
        let apps = self.phone.installed_apps();
        let earliest = self.connected.elapsed().saturating_sub(query.since).as_secs_f64();
        let is_wanted = |line: &str| {
            let (seconds, rest) = line.split_once(' ')?;
            let (name, _) = rest.split_once(": ")?;
            let is_of = |bundle: &String| apps.iter().any(|app| app.bundle == *bundle && app.name == name);
            let matches =
                query.bundle_id.iter().all(is_of) && query.predicate.iter().all(|text| line.contains(text));
            Some(matches && !hidden.iter().any(is_of) && seconds.parse::<f64>().ok()? >= earliest)
        };
        let mut lines = self.phone.log_lines();
        lines.retain(|line| is_wanted(line) == Some(true));
        Ok(lines.split_off(lines.len().saturating_sub(query.limit)))
    }

    async fn crash_report(&self, bundle_id: &str, _: SystemTime) -> Result<Option<CrashReport>> {
        let crash = self.phone.last_crash().filter(|crash| crash.bundle == bundle_id);
        Ok(crash.map(|crash| CrashReport { exception: crash.exception, frames: crash.frames }))
    }
}

fn require_installed(is_installed: bool, bundle_id: &str) -> Result<()> {
    let missing = || {
        ErrorKind::AppNotFound.because(format!("{bundle_id:?} is not installed"), "List the apps for its id.")
    };
    is_installed.then_some(()).ok_or_else(missing)
}

struct InProcess(VirtualPhone);

#[async_trait]
impl Transport for InProcess {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        self.0.handle(request).await.map_err(|dropped| match dropped {
            Dropped::Refused => TransportError::NotSent(dropped.to_string()),
            Dropped::Reset => TransportError::ReplyLost(dropped.to_string()),
        })
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        Some(Box::new(Self(self.0.clone())))
    }
}

#[async_trait]
impl Frames for InProcess {
    /// Frames are only compared, so a hash of the picture serves and nothing is drawn.
    async fn next(&mut self) -> Option<Bytes> {
        tokio::time::sleep(FRAME_INTERVAL).await;
        Some(Bytes::copy_from_slice(&self.0.picture_hash().to_le_bytes()))
    }
}
