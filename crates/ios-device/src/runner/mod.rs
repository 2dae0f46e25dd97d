//! Keeps WebDriverAgent running on one device: restarts it within a budget, and rests it when idle.

mod launch;
mod ports;
pub(crate) mod readiness;
mod syslog;
pub(crate) mod tunnel;
mod xctestrun;

use std::{
    mem,
    sync::{Arc, Weak},
    time::Duration,
};

use async_trait::async_trait;
use bytes::Bytes;
use ios_wda::{Frames, HttpTransport, Transport, TransportError};
use launch::{Launch, Running};
pub(crate) use ports::Ports;
use syslog::Syslog;
use tokio::{
    sync::{Mutex, RwLock, watch},
    time::{Instant, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    DeviceError, DeviceInfo, DeviceKind, ErrorKind, Progress, Route, Settings,
    diagnosis::UNLOCK,
    error::Result,
    tools::{devicectl, go_ios::GoIos},
};

const MOST_RESTARTS: usize = 3;
const RESTART_WINDOW: Duration = Duration::from_secs(300);
/// A request gives up on a waking runner before its caller's deadline, so that it is known to be unsent.
const LONGEST_WAKE: Duration = Duration::from_secs(20);
const REOPEN: &str = "Close the session and open it again.";

/// One device's runner. As a [`Transport`] it leads to whichever process is current.
#[derive(Clone)]
pub(crate) struct Runner(Arc<Shared>);

struct Shared {
    settings: Arc<Settings>,
    device: DeviceInfo,
    state: Mutex<State>,
    /// Read-locked by each request in flight, so that a slow one is not taken for idleness.
    in_flight: RwLock<()>,
    used: watch::Sender<()>,
    closed: CancellationToken,
    syslog: Syslog,
}

struct State {
    phase: Phase,
    restarts: Vec<Instant>,
    needs_xcodebuild: bool,
}

enum Phase {
    Up(Box<Running>),
    /// Stopped on purpose; the next request starts it.
    Resting,
    /// Not running, for this reason; only `revive` tries again.
    Down(DeviceError),
}

impl State {
    async fn stop(&mut self, next: Phase) {
        if let Phase::Up(running) = mem::replace(&mut self.phase, next) {
            running.stop().await;
        }
    }

    fn transport(&mut self) -> Option<Arc<HttpTransport>> {
        let Phase::Up(running) = &mut self.phase else { return None };
        // Once the runner has gone, whatever listens on its port is someone else's.
        running.child.is_running().then(|| running.transport.clone())
    }

    fn spend_restart(&mut self) -> Result<()> {
        self.restarts.retain(|restart| restart.elapsed() < RESTART_WINDOW);
        if self.restarts.len() < MOST_RESTARTS {
            self.restarts.push(Instant::now());
            return Ok(());
        }
        let spent = format!("after {MOST_RESTARTS} restarts in {} minutes", RESTART_WINDOW.as_secs() / 60);
        Err(match &self.phase {
            Phase::Down(last) => {
                last.kind().because(format!("{last}, {spent}"), format!("{} {REOPEN}", last.remedy()))
            }
            _ => ErrorKind::RunnerCrashed.because(format!("WebDriverAgent failed again {spent}"), REOPEN),
        })
    }
}

impl Runner {
    pub async fn start(settings: Arc<Settings>, device: DeviceInfo, progress: &Progress) -> Result<Self> {
        let (used, uses) = watch::channel(());
        let state =
            Mutex::new(State { phase: Phase::Resting, restarts: Vec::new(), needs_xcodebuild: false });
        let (closed, syslog) = (CancellationToken::new(), Syslog::default());
        let runner = Self(Arc::new(Shared {
            settings,
            device,
            state,
            in_flight: RwLock::new(()),
            used,
            closed,
            syslog,
        }));
        runner.launch(&mut *runner.0.state.lock().await, true, progress).await?;

        let idle = runner.settings().wda.idle_timeout;
        if runner.device().kind == DeviceKind::Phone && !idle.is_zero() {
            tokio::spawn(rest_when_idle(Arc::downgrade(&runner.0), uses, idle));
        }
        Ok(runner)
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub fn device(&self) -> &DeviceInfo {
        &self.0.device
    }

    /// What a cabled phone has logged while its runner was up.
    pub fn syslog(&self) -> &Syslog {
        &self.0.syslog
    }

    pub async fn revive(&self) -> Result<()> {
        let _in_flight = self.0.in_flight.read().await;
        let mut state = self.0.state.lock().await;
        let planned = match &mut state.phase {
            Phase::Up(running) => {
                if running.answers(self.settings().wda.connect_timeout).await {
                    return Ok(());
                }
                running.child.was_evicted()
            }
            Phase::Resting => true,
            Phase::Down(_) => false,
        };
        self.launch(&mut state, planned, &logged()).await
    }

    pub async fn shutdown(&self) {
        self.0.closed.cancel();
        self.0.state.lock().await.stop(Phase::Down(closed())).await;
    }

    pub async fn local_ports(&self) -> Vec<u16> {
        match &self.0.state.lock().await.phase {
            Phase::Up(running) if self.device().route == Route::Simulator => {
                vec![running.ports.wda, running.ports.video]
            }
            _ => Vec::new(),
        }
    }

    /// Starts the runner. A start that was not `planned` follows a failure, and is rationed.
    async fn launch(&self, state: &mut State, planned: bool, progress: &Progress) -> Result<()> {
        let (settings, device) = (self.settings(), self.device());
        let launch = async {
            if !planned && !settings.wda.auto_heal {
                let cause = "WebDriverAgent stopped answering, and wda.auto_heal is off";
                return Err(ErrorKind::RunnerCrashed.because(cause, REOPEN));
            }
            if device.kind == DeviceKind::Phone
                && devicectl::is_locked(&settings.host, &device.id).await == Ok(true)
            {
                return Err(ErrorKind::DeviceLocked.because(format!("{:?} is locked", device.name), UNLOCK));
            }
            if !planned {
                state.spend_restart()?;
            }
            state.stop(Phase::Down(stopped())).await;
            // If xcodebuild fails too this time, the next start tries both again.
            let needs_xcodebuild = mem::take(&mut state.needs_xcodebuild);
            let started = Launch { settings, device, progress, needs_xcodebuild }.start().await;
            let mut running = started.inspect_err(|error| state.phase = Phase::Down(error.clone()))?;
            state.needs_xcodebuild = running.by_xcodebuild;
            if device.route == Route::Usb {
                running.listening = Some(self.0.syslog.listen(GoIos::new(settings, &device.id)));
            }
            state.phase = Phase::Up(Box::new(running));
            self.0.used.send_replace(());
            Ok(())
        };
        self.0.closed.run_until_cancelled(launch).await.unwrap_or_else(|| Err(closed()))
    }

    async fn wake(self) -> Result<Arc<HttpTransport>> {
        let mut state = self.0.state.lock().await;
        if matches!(state.phase, Phase::Resting) {
            self.launch(&mut state, true, &logged()).await?;
        }
        state.transport().ok_or_else(stopped)
    }

    fn current(&self) -> Option<Arc<HttpTransport>> {
        self.0.state.try_lock().ok()?.transport()
    }

    async fn current_or_woken(&self) -> Result<Arc<HttpTransport>, TransportError> {
        if let Some(transport) = self.current() {
            return Ok(transport);
        }
        // In a task of its own, so that the start goes on when this request gives up.
        let patience = LONGEST_WAKE.min(self.settings().wda.request_timeout / 2);
        match timeout(patience, tokio::spawn(self.clone().wake())).await {
            Ok(Ok(woken)) => woken.map_err(|error| TransportError::NotSent(error.to_string())),
            _ => Err(TransportError::NotSent("its runner is still starting".into())),
        }
    }
}

#[async_trait]
impl Transport for Runner {
    async fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, TransportError> {
        let _in_flight = self.0.in_flight.read().await;
        let reply = self.current_or_woken().await?.send(request).await;
        self.0.used.send_replace(());
        reply
    }

    async fn frames(&self) -> Option<Box<dyn Frames>> {
        self.current()?.frames().await
    }

    async fn addresses(&self) -> Vec<String> {
        let Some(transport) = self.0.state.lock().await.transport() else { return Vec::new() };
        transport.addresses().await
    }
}

/// Gives a phone back to its owner: while a runner is up, iOS covers the screen with a notice.
async fn rest_when_idle(runner: Weak<Shared>, mut uses: watch::Receiver<()>, idle: Duration) {
    loop {
        match timeout(idle, uses.changed()).await {
            Ok(Ok(())) => continue,
            Ok(Err(_dropped)) => return,
            Err(_idle) => {}
        }
        let Some(runner) = runner.upgrade() else { return };
        if let Ok(_no_request) = runner.in_flight.try_write()
            && let Ok(mut state) = runner.state.try_lock()
            && state.transport().is_some()
        {
            state.stop(Phase::Resting).await;
        }
    }
}

fn logged() -> Progress {
    Arc::new(|line| tracing::info!("{line}"))
}

fn stopped() -> DeviceError {
    ErrorKind::RunnerCrashed.because("its runner has stopped", "Run `ios-mcp doctor`.")
}

fn closed() -> DeviceError {
    ErrorKind::DeviceUnavailable.because("the device has been shut down", "Open it again.")
}
