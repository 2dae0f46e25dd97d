//! A WebDriverAgent that someone else runs. It needs no tool, on any system.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use async_trait::async_trait;
use ios_wda::{Address, HttpTransport, Transport, Wda, WdaError};

use crate::{
    Device, DeviceError, DeviceInfo, DeviceKind, DeviceSource, ErrorKind, Progress, Route, WdaSettings,
    error::Result,
};

/// The device at `wda.base_url`, and any that is selected by an `http://` URL.
#[derive(Clone, Debug)]
pub struct Attached {
    base_url: Option<Address>,
    mjpeg_url: Option<Address>,
    /// The address last selected under each id, since an id leaves the credentials out.
    selected: Arc<Mutex<HashMap<String, Address>>>,
    timeout: Duration,
}

impl Attached {
    /// Connects to nothing yet.
    pub fn new(settings: &WdaSettings) -> Self {
        let set = |url: &Option<Address>| url.clone().filter(|url| !url.is_empty());
        Self {
            base_url: set(&settings.base_url),
            mjpeg_url: set(&settings.mjpeg_url),
            selected: Arc::default(),
            timeout: settings.connect_timeout,
        }
    }

    fn selected(&self) -> MutexGuard<'_, HashMap<String, Address>> {
        self.selected.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn select(&self, url: Address) -> DeviceInfo {
        let info = unprobed(&url);
        self.selected().insert(info.id.clone(), url);
        info
    }

    async fn attach(&self, url: &Address) -> Result<AttachedDevice> {
        // However the configured device is spelt, it has its video, and its credentials unless others are given.
        let configured = self.base_url.as_ref().filter(|base_url| base_url.canonical() == url.canonical());
        let commands = match configured {
            Some(base_url) if base_url.has_credentials() && !url.has_credentials() => base_url,
            _ => url,
        };
        let transport = HttpTransport::at(commands, configured.and(self.mjpeg_url.as_ref()))
            .map_err(|error| unusable(url, error))?;
        let transport: Arc<dyn Transport> = Arc::new(transport);
        let wda = Wda::new(transport.clone()).with_timeout(self.timeout);
        let status = wda.status().await.map_err(|error| unusable(url, error))?;
        // Only the name depends on this, and a busy runner is no reason to refuse the device.
        let identity = wda.device_info().await.unwrap_or_default();

        let mut info = DeviceInfo { os_version: status.os_version, booted: true, ..unprobed(url) };
        if status.is_simulator || identity.is_simulator {
            info.kind = DeviceKind::Simulator;
        }
        if !identity.name.is_empty() {
            info.name = identity.name;
        }
        Ok(AttachedDevice { info, transport, wda })
    }
}

#[async_trait]
impl DeviceSource for Attached {
    async fn list(&self) -> Result<Vec<DeviceInfo>> {
        let Some(url) = &self.base_url else { return Ok(Vec::new()) };
        Ok(vec![match self.attach(url).await {
            Ok(device) => device.info,
            Err(error) => DeviceInfo { blocker: Some(error.into()), ..unprobed(url) },
        }])
    }

    async fn connect(&self, info: &DeviceInfo, _progress: &Progress) -> Result<Arc<dyn Device>> {
        let url = self.selected().get(&info.id).cloned().unwrap_or_else(|| info.id.as_str().into());
        Ok(Arc::new(self.attach(&url).await?))
    }

    fn resolve(&self, selector: &str) -> Option<DeviceInfo> {
        selector.contains("://").then(|| self.select(selector.into()))
    }

    fn configured(&self) -> Option<DeviceInfo> {
        self.base_url.clone().map(|url| self.select(url))
    }
}

struct AttachedDevice {
    info: DeviceInfo,
    transport: Arc<dyn Transport>,
    wda: Wda,
}

#[async_trait]
impl Device for AttachedDevice {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn transport(&self) -> Arc<dyn Transport> {
        self.transport.clone()
    }

    async fn revive(&self) -> Result<()> {
        self.wda.status().await.map(drop).map_err(|error| {
            ErrorKind::RunnerCrashed.because(
                error.to_string(),
                format!("Restart the WebDriverAgent at {}; it was not started here.", self.info.id),
            )
        })
    }

    async fn shutdown(&self) {}
}

/// Until it says otherwise, whatever answers at a URL is treated with the care due to a phone.
fn unprobed(url: &Address) -> DeviceInfo {
    DeviceInfo {
        id: url.to_string(),
        name: "WebDriverAgent".into(),
        kind: DeviceKind::Phone,
        os_version: String::new(),
        route: Route::Attached,
        booted: false,
        blocker: None,
    }
}

fn unusable(url: &Address, error: WdaError) -> DeviceError {
    let check = "Start WebDriverAgent there, or correct wda.base_url (IOS_MCP_WDA__BASE_URL).";
    match error {
        WdaError::BadUrl(_) => ErrorKind::InvalidArgument
            .because(error.to_string(), "Correct the address, in `--device`, wda.base_url or wda.mjpeg_url. It takes no query, and a password's / \\ ? and # must be percent-encoded."),
        WdaError::Unreachable(_) | WdaError::ReplyLost(_) => {
            ErrorKind::DeviceUnavailable.because(error.to_string(), check)
        }
        _ => ErrorKind::DeviceUnavailable.because(format!("cannot attach to {url}: {error}"), check),
    }
}
