//! The runner process: whether it is up, its one session, and its main queue.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::watch;

use super::settings::Settings;
use crate::device::Device;
use crate::phone::lock;

#[derive(Default)]
pub(crate) struct Runner {
    /// Fair, so requests run in the order of their arrival.
    pub(super) main_queue: tokio::sync::Mutex<()>,
    pub(super) link: watch::Sender<Link>,
    state: Mutex<State>,
}

/// What a pending request watches.
#[derive(Default)]
pub(super) struct Link {
    /// Counts the runner's deaths.
    pub life: u64,
    pub up_at: Duration,
    pub session: Option<String>,
}

#[derive(Default)]
pub(super) struct State {
    pub settings: Settings,
    pub bound: Option<Bound>,
    /// Identities of the elements that the client has found, oldest first.
    pub elements: VecDeque<u64>,
    pub requests: BTreeMap<(&'static str, &'static str), u64>,
}

/// The app that a session was created for.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub app: usize,
    pub ends_with_session: bool,
}

impl Runner {
    /// Taken after the device's lock, never before it.
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(super) fn session(&self) -> Option<String> {
        self.link.borrow().session.clone()
    }

    pub fn request_counts(&self) -> BTreeMap<String, u64> {
        self.state()
            .requests
            .iter()
            .map(|((method, path), count)| (format!("{method} {path}"), *count))
            .collect()
    }

    pub fn end_session(&self, device: &mut Device) {
        let mut state = self.state();
        if let Some(bound) = state.bound.take().filter(|bound| bound.ends_with_session) {
            device.terminate(bound.app);
        }
        state.elements.clear();
        state.settings.reset_for_session();
        self.link.send_modify(|link| link.session = None);
    }

    /// Kills the runner, whose successor listens from `up_at`.
    pub fn stop_until(&self, device: &mut Device, up_at: Duration) {
        let mut state = self.state();
        *state = State { requests: std::mem::take(&mut state.requests), ..State::default() };
        device.faults.hung_until = Duration::ZERO;
        device.faults.snapshots_stalled_until = Duration::ZERO;
        self.link.send_modify(|link| *link = Link { life: link.life + 1, up_at, session: None });
    }
}
