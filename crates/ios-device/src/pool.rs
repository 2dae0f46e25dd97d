//! Hands each device to one owner at a time, and keeps its runner warm between owners.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures::future::join_all;
use serde::Serialize;

use crate::{
    Device, DeviceError, DeviceInfo, DeviceKind, DeviceSource, ErrorKind, Host, Progress, Route,
    error::Result, lock::Lock, select,
};

/// How a [`Pool`] shares devices with other processes.
#[derive(Clone, Debug)]
pub struct PoolOptions {
    /// Processes that share this folder never hold the same device.
    pub lock_dir: PathBuf,
}

impl Default for PoolOptions {
    fn default() -> Self {
        Self { lock_dir: Host::default().lock_dir() }
    }
}

/// The devices of several sources.
pub struct Pool {
    sources: Vec<Arc<dyn DeviceSource>>,
    options: PoolOptions,
    shared: Shared,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    leased: HashSet<String>,
    warm: HashMap<String, Arc<dyn Device>>,
    closed: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

type Found<'a> = (&'a dyn DeviceSource, DeviceInfo);

impl Pool {
    /// A pool over `sources`. Nothing is run or read until it is asked for a device.
    pub fn new(sources: Vec<Arc<dyn DeviceSource>>, options: PoolOptions) -> Self {
        Self { sources, options, shared: Shared::default() }
    }

    /// Every device of every source. A source that fails does not hide the others.
    pub async fn list(&self) -> Listing {
        let (found, problems) = self.gather(|source| source.list()).await;
        Listing { devices: found.into_iter().map(|(_, info)| info).collect(), problems }
    }

    /// Opens the device with that id or name. With none, it is the attached URL or a booted iPhone simulator.
    pub async fn acquire(&self, selector: Option<&str>, progress: &Progress) -> Result<Lease> {
        let candidates = match selector.map(str::trim).filter(|selector| !selector.is_empty()) {
            Some(selector) => vec![self.named(selector).await?],
            None => self.unnamed().await?,
        };
        let mut refusal = select::no_default(&[]);
        for (source, info) in candidates {
            match self.claim(&info) {
                Ok(claim) => {
                    return Ok(Lease { device: self.open(source, &info, progress).await?, _claim: claim });
                }
                Err(error) => refusal = error,
            }
        }
        Err(refusal)
    }

    /// Stops every runner, leased or not. The pool opens nothing afterwards.
    pub async fn shutdown(&self) {
        let devices = {
            let mut state = self.shared.lock();
            state.closed = true;
            std::mem::take(&mut state.warm)
        };
        join_all(devices.values().map(|device| device.shutdown())).await;
    }

    async fn named(&self, selector: &str) -> Result<Found<'_>> {
        if let Some(found) = self.known(|source| source.resolve(selector)) {
            return Ok(found);
        }
        let (mut found, problems) = self.gather(|source| source.list()).await;
        let devices: Vec<_> = found.iter().map(|(_, info)| info).collect();
        let index = select::by_name(selector, &devices, &problems)?;
        Ok(found.swap_remove(index))
    }

    async fn unnamed(&self) -> Result<Vec<Found<'_>>> {
        if let Some(found) = self.known(|source| source.configured()) {
            return Ok(vec![found]);
        }
        let (mut found, problems) = self.gather(|source| source.defaults()).await;
        found.retain(|(_, info)| info.kind == DeviceKind::Simulator);
        if found.is_empty() { Err(select::no_default(&problems)) } else { Ok(found) }
    }

    fn known(&self, ask: impl Fn(&dyn DeviceSource) -> Option<DeviceInfo>) -> Option<Found<'_>> {
        self.sources.iter().find_map(|source| Some((&**source, ask(&**source)?)))
    }

    async fn gather<'a, F>(
        &'a self,
        ask: impl Fn(&'a dyn DeviceSource) -> F,
    ) -> (Vec<Found<'a>>, Vec<DeviceError>)
    where
        F: Future<Output = Result<Vec<DeviceInfo>>>,
    {
        let questions: Vec<F> = self.sources.iter().map(|source| ask(&**source)).collect();
        let answers = join_all(questions).await;
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for (source, answer) in self.sources.iter().zip(answers) {
            match answer {
                Ok(devices) => found.extend(devices.into_iter().map(|info| (&**source, info))),
                Err(problem) => problems.push(problem),
            }
        }
        (found, problems)
    }

    fn claim(&self, info: &DeviceInfo) -> Result<Claim> {
        if let Some(blocker) = &info.blocker {
            let cause = format!("cannot open {:?}: {}", info.name, blocker.reason);
            let unreachable = info.kind == DeviceKind::Phone && !info.booted;
            let kind = if unreachable { ErrorKind::DeviceUnavailable } else { ErrorKind::DeviceNotReady };
            return Err(kind.because(cause, &blocker.remedy));
        }
        let in_use = |by: &str| {
            ErrorKind::DeviceUnavailable.because(
                format!("{:?} is in use by {by}", info.name),
                "Close the session that has it, or choose another device.",
            )
        };
        if !self.shared.lock().leased.insert(info.key()) {
            return Err(in_use("another session of this process"));
        }
        let mut claim = Claim { key: info.key(), shared: self.shared.clone(), lock: None };
        if info.route != Route::InProcess {
            let (dir, name) = (&self.options.lock_dir, format!("device-{}", claim.key));
            claim.lock = Some(Lock::take(dir, &name)?.ok_or_else(|| match Lock::holder(dir, &name) {
                Some(pid) => in_use(&format!("process {pid}")),
                None => in_use("another process"),
            })?);
        }
        Ok(claim)
    }

    async fn open(
        &self,
        source: &dyn DeviceSource,
        info: &DeviceInfo,
        progress: &Progress,
    ) -> Result<Arc<dyn Device>> {
        let warm = self.while_open(|state| state.warm.get(&info.id).cloned())?;
        if let Some(device) = warm {
            // A URL may lead to another device by now, and a phone may have left its cable.
            let same = info.route != Route::Attached && device.info().route == info.route;
            if same && device.revive().await.is_ok() {
                return Ok(device);
            }
            self.shared.lock().warm.remove(&info.id);
            device.shutdown().await;
        }
        let device = source.connect(info, progress).await?;
        if let Err(closed) = self.while_open(|state| state.warm.insert(info.id.clone(), device.clone())) {
            device.shutdown().await;
            return Err(closed);
        }
        Ok(device)
    }

    fn while_open<T>(&self, work: impl FnOnce(&mut State) -> T) -> Result<T> {
        let mut state = self.shared.lock();
        if state.closed {
            return Err(ErrorKind::DeviceUnavailable.because("the pool has shut down", "Start again."));
        }
        Ok(work(&mut state))
    }
}

struct Claim {
    key: String,
    shared: Shared,
    lock: Option<Lock>,
}

impl Drop for Claim {
    fn drop(&mut self) {
        // The file first, so that the next owner in this process finds it free.
        self.lock = None;
        self.shared.lock().leased.remove(&self.key);
    }
}

/// Sole use of a device, in this process and among processes, until dropped.
pub struct Lease {
    device: Arc<dyn Device>,
    _claim: Claim,
}

impl Deref for Lease {
    type Target = dyn Device;

    fn deref(&self) -> &Self::Target {
        &*self.device
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lease").field(self.info()).finish()
    }
}

/// The answer to `devices`.
#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    /// The devices found.
    pub devices: Vec<DeviceInfo>,
    /// Why a source could not be asked.
    pub problems: Vec<DeviceError>,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = self.devices.iter().map(ToString::to_string).collect();
        if lines.is_empty() {
            lines.push("No devices.".into());
        }
        lines.extend(
            self.problems.iter().map(|problem| format!("Not listed: {problem}. {}", problem.remedy())),
        );
        f.write_str(&lines.join("\n"))
    }
}
