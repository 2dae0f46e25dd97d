//! A WebDriverAgent that someone else runs. It needs no tool, on any system.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use ios_wda::{HttpTransport, Transport, Wda, WdaError};

use crate::{
    Device, DeviceError, DeviceInfo, DeviceKind, DeviceSource, ErrorKind, Progress, Route, WdaSettings,
    error::Result,
};

/// The device at `wda.base_url`, and any that is selected by an `http://` URL.
#[derive(Clone, Debug)]
pub struct Attached {
    base_url: Option<String>,
    mjpeg_url: Option<String>,
    timeout: Duration,
}

impl Attached {
    /// Connects to nothing yet.
    pub fn new(settings: &WdaSettings) -> Self {
        let set = |url: &Option<String>| url.as_deref().map(tidy).filter(|url| !url.is_empty());
        Self {
            base_url: set(&settings.base_url),
            mjpeg_url: set(&settings.mjpeg_url),
            timeout: settings.connect_timeout,
        }
    }

    async fn attach(&self, url: &str) -> Result<AttachedDevice> {
        let mjpeg_url = self.mjpeg_url.as_deref().filter(|_| self.base_url.as_deref() == Some(url));
        let transport = HttpTransport::new(url, mjpeg_url).map_err(|error| unusable(url, error))?;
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
        Ok(Arc::new(self.attach(&info.id).await?))
    }

    fn resolve(&self, selector: &str) -> Option<DeviceInfo> {
        selector.contains("://").then(|| unprobed(&tidy(selector)))
    }

    fn configured(&self) -> Option<DeviceInfo> {
        self.base_url.as_deref().map(unprobed)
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

fn tidy(url: &str) -> String {
    url.trim().trim_end_matches('/').to_owned()
}

/// Until it says otherwise, whatever answers at a URL is treated with the care due to a phone.
fn unprobed(url: &str) -> DeviceInfo {
    DeviceInfo {
        id: url.into(),
        name: "WebDriverAgent".into(),
        kind: DeviceKind::Phone,
        os_version: String::new(),
        route: Route::Attached,
        booted: false,
        blocker: None,
    }
}

fn unusable(url: &str, error: WdaError) -> DeviceError {
    let check = "Start WebDriverAgent there, or correct wda.base_url (IOS_MCP_WDA__BASE_URL).";
    match error {
        WdaError::BadUrl(_) => ErrorKind::InvalidArgument
            .because(error.to_string(), "Correct the address, in `--device`, wda.base_url or wda.mjpeg_url."),
        WdaError::Unreachable(_) | WdaError::ReplyLost(_) => {
            ErrorKind::DeviceUnavailable.because(error.to_string(), check)
        }
        _ => ErrorKind::DeviceUnavailable.because(format!("cannot attach to {url}: {error}"), check),
    }
}
