//! Starts WebDriverAgent once, by the device's route.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use bytes::Bytes;
use ios_wda::{HttpTransport, Transport, Wda, WdaError};
use tokio::time::timeout;
use tokio_util::sync::DropGuard;

use super::{
    ports::Ports,
    readiness::{Stage, poll},
    tunnel::{self, Tunnel},
    xctestrun,
};
use crate::{
    DeviceInfo, DeviceKind, ErrorKind, Progress, Route, Settings,
    apps::Bundle,
    arguments,
    build::{Build, Platform, Profile, phone_runner},
    diagnosis::{LOCAL_NETWORK, RUNNER_ABSENT},
    error::Result,
    files,
    process::{
        Daemon, Ending,
        registry::{self, Role},
    },
    tools::{
        go_ios::GoIos,
        simctl,
        usbmux::PhonePort,
        xcode::{Xcode, xcodebuild},
    },
};

const LOOPBACK: &str = "127.0.0.1";
const PROBE_LIMIT: Duration = Duration::from_secs(5);
const GOODBYE_LIMIT: Duration = Duration::from_secs(1);

/// A runner that has answered, with everything that it needs.
pub(super) struct Running {
    pub child: Daemon,
    pub transport: Arc<HttpTransport>,
    pub ports: Ports,
    /// Keeps a phone's log coming for as long as the runner is up.
    pub listening: Option<DropGuard>,
    pub by_xcodebuild: bool,
    tunnel: Option<Daemon>,
}

impl Running {
    /// Whether it still takes commands. `/status` would answer even with its queue stuck.
    pub async fn answers(&mut self, limit: Duration) -> bool {
        let wda = Wda::new(self.transport.clone()).with_timeout(limit);
        self.child.is_running() && matches!(wda.is_locked().await, Ok(_) | Err(WdaError::Locked))
    }

    pub async fn stop(mut self) {
        // Our child only talks to the runner, which might otherwise stay up on the device.
        if self.child.is_running()
            && let Ok(request) = http::Request::get("/wda/shutdown").body(Bytes::new())
        {
            let _ = timeout(GOODBYE_LIMIT, self.transport.send(request)).await;
        }
        self.child.stop().await;
        if let Some(tunnel) = self.tunnel {
            tunnel.stop().await;
        }
    }
}

pub(super) struct Launch<'a> {
    pub settings: &'a Settings,
    pub device: &'a DeviceInfo,
    pub progress: &'a Progress,
    /// Whether xcodebuild had to start it last time. go-ios can take a whole deadline to fail again.
    pub needs_xcodebuild: bool,
}

impl Launch<'_> {
    pub async fn start(&self) -> Result<Running> {
        if ![LOOPBACK, "localhost"].contains(&self.settings.wda.host.as_str()) {
            return Err(ErrorKind::InvalidArgument.because(
                "wda.host must be loopback, because WebDriverAgent has no authentication",
                "Remove wda.host. To use a WebDriverAgent on another host, set wda.base_url.",
            ));
        }
        registry::evict(&self.settings.host, &self.device.id).await?;
        match self.device.route {
            Route::Simulator => self.with_xcodebuild(self.xctestrun(Platform::Simulator).await?).await,
            Route::Usb if !self.needs_xcodebuild => self.on_cable().await,
            _ => self.with_xcodebuild(self.xctestrun(Platform::Phone).await?).await,
        }
    }

    /// go-ios starts a runner in a fraction of xcodebuild's time, but not on every phone.
    async fn on_cable(&self) -> Result<Running> {
        let app = self.signed_runner().await?;
        let first = match self.with_go_ios(app).await {
            Ok(running) => return Ok(running),
            Err(error) => error,
        };
        let is_the_phones = matches!(first.kind(), ErrorKind::DeviceLocked | ErrorKind::DeviceUnavailable);
        if is_the_phones || self.settings.wda.runner_app_path.is_some() {
            return Err(first);
        }
        let Ok(xctestrun) = self.xctestrun(Platform::Phone).await else { return Err(first) };
        (self.progress)(&format!("Using xcodebuild, since {first}"));
        self.with_xcodebuild(xctestrun).await.map_err(|second| {
            let cause = format!("{second}; go-ios was tried first: {first}");
            second.kind().because(cause, format!("{} For go-ios: {}", second.remedy(), first.remedy()))
        })
    }

    async fn with_xcodebuild(&self, original: PathBuf) -> Result<Running> {
        let (host, udid, route) = (&self.settings.host, self.device.id.as_str(), self.device.route);
        let on_simulator = route == Route::Simulator;
        if on_simulator {
            simctl::boot(host, udid, self.progress).await?;
        }
        let ports = Ports::claim(self.settings, self.device)?;
        // An empty address means every interface, which Wi-Fi needs.
        let variables = variables(if route == Route::Wifi { "" } else { LOOPBACK }, &ports);
        let run = xctestrun::copy_for(&original, udid, &variables)?;
        // A simulator's runner is no descendant of xcodebuild, so no signal of ours reaches it.
        let farewell = match run.bundle_id.filter(|_| on_simulator) {
            Some(runner) => ["xcrun", "simctl", "terminate", udid, &runner].map(String::from).to_vec(),
            None => Vec::new(),
        };
        // Left to itself, xcodebuild keeps the log of every run in Xcode's DerivedData.
        let results = host.state_dir().join("runs").join(udid);
        files::remove_if_present(&results)?;

        let stage = self.begin();
        let child = xcodebuild(host).args(["test-without-building", "-xctestrun"]).arg(run.file);
        let child = child.args(["-destination", &format!("id={udid}"), "-derivedDataPath"]).arg(results);
        let mut child = child.spawn(Ending::Terminate, &farewell)?.recorded(host, Role::Runner, udid).await?;
        let answered = match route {
            Route::Wifi => answering_on_wifi(&stage, &mut child, &ports).await,
            Route::Usb => answering(&stage, &mut child, self.over_usb(&ports)).await,
            _ => answering(&stage, &mut child, over_tcp(LOOPBACK, &ports)?).await,
        };
        let (child, transport) = child.keep_if(answered).await?;
        Ok(Running { child, transport, ports, listening: None, by_xcodebuild: true, tunnel: None })
    }

    async fn xctestrun(&self, platform: Platform) -> Result<PathBuf> {
        if let Some(path) = &self.settings.wda.xctestrun_path {
            return arguments::existing_path(path);
        }
        let build = Build::find(self.settings, &Xcode::selected(&self.settings.host).await?, platform)?;
        Profile::of_app(&build.app).map_or(Ok(()), |profile| profile.check(&self.device.id))?;
        Ok(build.xctestrun)
    }

    async fn with_go_ios(&self, app: Option<Bundle>) -> Result<Running> {
        let tunnel = Tunnel::of(self.settings, self.device).await?;
        let ports = Ports::claim(self.settings, self.device)?;
        let mut go_ios = GoIos::new(self.settings, &self.device.id);
        let tunnel = match tunnel {
            Tunnel::NotNeeded | Tunnel::Running => None,
            Tunnel::StartedOnDemand => {
                go_ios = GoIos { agent_host: LOOPBACK, agent_port: ports.tunnel, ..go_ios };
                Some(tunnel::start(go_ios, self.progress).await?)
            }
        };
        match self.install_and_run(go_ios, app.as_ref(), &ports).await {
            Ok((child, transport)) => {
                Ok(Running { child, transport, ports, listening: None, by_xcodebuild: false, tunnel })
            }
            Err(error) => {
                if let Some(tunnel) = tunnel {
                    tunnel.stop().await;
                }
                Err(error)
            }
        }
    }

    async fn signed_runner(&self) -> Result<Option<Bundle>> {
        let host = &self.settings.host;
        let Some(app) = phone_runner(self.settings, &Xcode::selected(host).await)? else { return Ok(None) };
        Profile::of_app(&app).map_or(Ok(()), |profile| profile.check(&self.device.id))?;
        Bundle::open(host, &app, DeviceKind::Phone).await.map(Some)
    }

    fn over_usb(&self, ports: &Ports) -> HttpTransport {
        let (socket, udid) = (&self.settings.host.usbmuxd, &self.device.id);
        let port = |port| Arc::new(PhonePort { socket: socket.clone(), udid: udid.clone(), port });
        HttpTransport::dialling(port(ports.wda), port(ports.video))
    }

    /// Installs the runner when this build is new to the phone, or has been deleted from it.
    async fn install_and_run(
        &self,
        go_ios: GoIos<'_>,
        app: Option<&Bundle>,
        ports: &Ports,
    ) -> Result<(Daemon, Arc<HttpTransport>)> {
        let bundle_id = app.map_or(&self.settings.wda.bundle_id, |app| &app.id);
        let (receipt, stamp) =
            (self.settings.host.state_dir().join(format!("installed-{}", go_ios.udid)), app.map(stamp));
        let mut install = fs::read_to_string(&receipt).ok() != stamp;
        loop {
            if let Some(app) = app.filter(|_| install) {
                (self.progress)("Installing WebDriverAgent");
                go_ios.install(&app.path).await?;
                // Without a receipt it is only installed again.
                let _ = fs::write(&receipt, stamp.as_deref().unwrap_or_default());
            }
            let stage = self.begin();
            let mut child = self.run_wda(go_ios, bundle_id, ports).await?;
            let answered = answering(&stage, &mut child, self.over_usb(ports)).await;
            if install || app.is_none() || !child.diagnosis().shows(RUNNER_ABSENT) {
                return child.keep_if(answered).await;
            }
            child.stop().await;
            install = true;
        }
    }

    async fn run_wda(&self, go_ios: GoIos<'_>, bundle_id: &str, ports: &Ports) -> Result<Daemon> {
        let bundle_id = arguments::bundle_id(bundle_id)?;
        let child = go_ios
            .command(&["runwda", "--xctestconfig=WebDriverAgentRunner.xctest", "--log-output=-"])
            .args([format!("--bundleid={bundle_id}"), format!("--testrunnerbundleid={bundle_id}")])
            .args(variables(LOOPBACK, ports).map(|(name, value)| format!("--env={name}={value}")));
        child.spawn(Ending::Terminate, &[])?.recorded(&self.settings.host, Role::Runner, go_ios.udid).await
    }

    fn begin(&self) -> Stage {
        (self.progress)("Starting WebDriverAgent");
        let limit = self.settings.wda.startup_timeout;
        Stage::new("WebDriverAgent", ErrorKind::RunnerCrashed, ErrorKind::Timeout, limit)
    }
}

fn variables(address: &str, Ports { wda, video, .. }: &Ports) -> [(&'static str, String); 3] {
    [("USE_IP", address.into()), ("USE_PORT", wda.to_string()), ("MJPEG_SERVER_PORT", video.to_string())]
}

/// Changes whenever the app is signed again.
fn stamp(app: &Bundle) -> String {
    let signed = [app.path.join("_CodeSignature/CodeResources"), app.path.clone()];
    format!("{:?} {:?}", app.path, signed.map(|path| path.metadata().and_then(|it| it.modified()).ok()))
}

async fn answering_on_wifi(stage: &Stage, child: &mut Daemon, ports: &Ports) -> Result<Arc<HttpTransport>> {
    let announced = |line: &str| {
        let (address, _) = line.split_once("ServerURLHere->http://")?.1.split_once("<-ServerURLHere")?;
        Some(address.rsplit_once(':')?.0.to_owned())
    };
    let address = stage.until_line(child, announced).await?;
    // What WebDriverAgent announces when it finds no Wi-Fi address.
    if address == LOOPBACK {
        return Err(ErrorKind::DeviceUnavailable
            .because("the phone has no Wi-Fi address", "Join it to this Mac's network, or use a cable."));
    }
    match answering(stage, child, over_tcp(&address, ports)?).await {
        Err(error) if error.kind() == ErrorKind::Timeout => Err(ErrorKind::DeviceUnavailable.because(
            format!("WebDriverAgent started at {address}, but this process cannot reach it"),
            format!("macOS may be denying it the local network, or a VPN may be in the way. {LOCAL_NETWORK}"),
        )),
        answered => answered,
    }
}

fn over_tcp(address: &str, ports: &Ports) -> Result<HttpTransport> {
    let url = |port| format!("http://{address}:{port}");
    HttpTransport::new(&url(ports.wda), Some(&url(ports.video)))
        .map_err(|error| ErrorKind::DeviceUnavailable.because(error.to_string(), "Use a cable."))
}

async fn answering(
    stage: &Stage,
    child: &mut Daemon,
    transport: HttpTransport,
) -> Result<Arc<HttpTransport>> {
    let transport = Arc::new(transport);
    let wda = Wda::new(transport.clone()).with_timeout(PROBE_LIMIT);
    stage.until(child, poll(|| async { wda.status().await.is_ok() })).await?;
    Ok(transport)
}
