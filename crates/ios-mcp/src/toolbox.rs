//! Runs tools by name for one client, and keeps that client's session.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use ios_session::device::DeviceInfo;
use ios_session::screen::Ref;
use ios_session::{By, Call, Failure, Session};
use serde_json::Value;

use crate::tools::{self, Context};
use crate::{Desk, Devices, Reply, lock};

/// Every tool, on one client's device. Clones share the session.
#[derive(Clone)]
pub struct Toolbox(Arc<Shared>);

struct Shared {
    devices: Devices,
    desk: Arc<Desk>,
    state: Mutex<State>,
    /// Held while a device opens or closes. `state` is never held that long, so a halt does not wait.
    changing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    session: Option<Session>,
    /// The steps of the latest session, which can still be saved once it is closed.
    #[cfg(feature = "flows")]
    recorder: Option<Arc<ios_flow::Recorder>>,
    /// The device last asked for. If it failed to open, later calls must not fall to another.
    wanted: Option<String>,
    /// The highest ref that a closed session gave this client.
    last_ref: Ref,
    /// The caller's own halt, which outlasts the session.
    halt: Option<String>,
}

impl Toolbox {
    /// A toolbox with no device open.
    pub fn new(devices: Devices) -> Self {
        let desk = Arc::new(Desk::new(devices.config()));
        Self(Arc::new(Shared { devices, desk, state: Mutex::default(), changing: Default::default() }))
    }

    /// A toolbox on a session that is already open.
    pub fn with_session(devices: Devices, session: Session) -> Self {
        let toolbox = Self::new(devices);
        toolbox.adopt(session);
        toolbox
    }

    /// Runs a tool. If the call has no approver, questions wait at the [`Desk`].
    pub async fn run(&self, tool: &str, arguments: Value, call: &Call) -> Reply {
        self.try_run(tool, arguments, call.clone()).await.unwrap_or_else(Reply::from)
    }

    /// The session, if one is open.
    pub fn current(&self) -> Option<Session> {
        self.state().session.clone()
    }

    /// Where that session's pictures are written.
    pub fn artifacts_dir(&self) -> PathBuf {
        self.devices().config().artifacts_dir_for(self.current().as_ref().map(Session::device))
    }

    /// The open session, or a new one on the default device.
    pub async fn session(&self, call: &Call) -> Result<Session, Failure> {
        if let Some(session) = self.current() {
            return Ok(session);
        }
        let wanted = self.state().wanted.clone();
        self.open(wanted.as_deref(), call).await
    }

    /// The id of the open device, or else the name that was last asked for.
    pub fn wanted(&self) -> Option<String> {
        let state = self.state();
        state.session.as_ref().map(|session| session.device().id.clone()).or(state.wanted.clone())
    }

    /// Makes this the device that the next call opens, in place of the default.
    pub fn want(&self, device: &str) {
        self.state().wanted = Some(device.to_owned());
    }

    /// Releases the device, and says which it was.
    pub async fn close(&self) -> Option<DeviceInfo> {
        let _changing = self.0.changing.lock().await;
        self.state().wanted = None;
        self.release().await
    }

    /// Whether it is as new: no session, no device asked for, and no halt.
    pub fn is_blank(&self) -> bool {
        matches!(*self.state(), State { session: None, wanted: None, halt: None, .. })
    }

    /// Where its devices come from.
    pub fn devices(&self) -> &Devices {
        &self.0.devices
    }

    #[cfg(feature = "flows")]
    pub(crate) fn recorder(&self) -> Option<Arc<ios_flow::Recorder>> {
        self.state().recorder.clone()
    }

    pub(crate) fn desk(&self) -> &Arc<Desk> {
        &self.0.desk
    }

    /// Opens a device. If it is the one already open, or none is named, the session goes on with its refs.
    pub(crate) async fn open(&self, device: Option<&str>, call: &Call) -> Result<Session, Failure> {
        let _changing = self.0.changing.lock().await;
        let is_same = |session: &Session| {
            device.is_none_or(|device| session.device().has_id(device) || session.device().name == device)
        };
        if let Some(session) = self.current().filter(is_same) {
            return Ok(session);
        }
        self.state().wanted = device.map(str::to_owned);
        self.release().await;
        let session = self.0.devices.open(device, None, false, call).await?;
        let last_ref = self.state().last_ref;
        session.skip_refs(last_ref).await;
        self.adopt(session.clone());
        Ok(session)
    }

    pub(crate) fn halt(&self, reason: String) {
        let mut state = self.state();
        if let Some(session) = &state.session {
            session.halt(&reason, By::Caller);
        }
        state.halt = Some(reason);
    }

    pub(crate) fn resume(&self) -> Result<(), Failure> {
        let mut state = self.state();
        state.session.iter().try_for_each(|session| session.resume(By::Caller))?;
        state.halt = None;
        Ok(())
    }

    /// Our own words as a reply from the open device, which says so if it is virtual.
    pub(crate) fn sign(&self, text: &str) -> String {
        self.current().map_or_else(|| text.to_owned(), |session| session.reply(text).to_string())
    }

    async fn try_run(&self, tool: &str, arguments: Value, mut call: Call) -> Result<Reply, Failure> {
        call.approver.get_or_insert_with(|| self.desk().clone());
        tools::find(tool)?.prepare(arguments, Context { toolbox: self.clone(), call })?.await
    }

    fn adopt(&self, session: Session) {
        let mut state = self.state();
        if let Some(reason) = &state.halt {
            session.halt(reason, By::Caller);
        }
        #[cfg(feature = "flows")]
        state.recorder.replace(Arc::new(ios_flow::Recorder::attach(&session)));
        session.heed_halt_file(self.desk().halt_file());
        session.keep_trust_in(self.desk().trusted_apps());
        state.session = Some(session);
    }

    async fn release(&self) -> Option<DeviceInfo> {
        let session = self.state().session.take()?;
        let last_ref = session.last_ref().await;
        self.state().last_ref = last_ref;
        if session.status().halted.is_none() {
            // A person's resuming has lifted the caller's halt too.
            self.state().halt = None;
        }
        session.close().await;
        self.desk().withdraw();
        Some(session.device().clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }
}
