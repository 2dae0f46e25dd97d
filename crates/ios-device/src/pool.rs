//! Hands each device to one owner at a time, and keeps its runner warm between owners.

use std::{
    collections::HashMap,
    fmt,
    ops::Deref,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures::future::{self, BoxFuture, FutureExt, join_all};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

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
    closed: CancellationToken,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Each owner, by where it hears of progress.
    leased: HashMap<String, Progress>,
    opening: HashMap<String, Opening>,
    warm: HashMap<String, Arc<dyn Device>>,
}

/// A start that goes on when its caller gives up, since it can outlast any client's patience.
struct Opening {
    opened: future::Shared<BoxFuture<'static, Result<Arc<dyn Device>>>>,
    /// Keeps other processes off the device while it has no owner here.
    lock: Option<Arc<Lock>>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The warm device if it is still good, and otherwise a new one, which is kept warm.
    async fn connect(&self, source: &dyn DeviceSource, info: &DeviceInfo) -> Result<Arc<dyn Device>> {
        let warm = self.lock().warm.get(&info.id).cloned();
        if let Some(device) = warm {
            // A URL may lead to another device by now, and a phone may have left its cable.
            let same = info.route != Route::Attached && device.info().route == info.route;
            if same && device.revive().await.is_ok() {
                return Ok(device);
            }
            device.shutdown().await;
            self.lock().warm.remove(&info.id);
        }
        let device = source.connect(info, &self.progress_of(info.key())).await?;
        self.lock().warm.insert(info.id.clone(), device.clone());
        Ok(device)
    }

    /// Tells whoever is waiting for the device at the time.
    fn progress_of(&self, key: String) -> Progress {
        let shared = self.clone();
        Arc::new(move |line| {
            let owner = shared.lock().leased.get(&key).cloned();
            if let Some(progress) = owner {
                progress(line);
            }
        })
    }
}

type Found<'a> = (&'a Arc<dyn DeviceSource>, DeviceInfo);

impl Pool {
    /// A pool over `sources`. Nothing is run or read until it is asked for a device.
    pub fn new(sources: Vec<Arc<dyn DeviceSource>>, options: PoolOptions) -> Self {
        Self { sources, options, shared: Shared::default(), closed: CancellationToken::new() }
    }

    /// Every device of every source. A source that fails does not hide the others.
    pub async fn list(&self) -> Listing {
        let (found, problems) = self.gather(|source| source.list()).await;
        Listing { devices: found.into_iter().map(|(_, info)| info).collect(), problems }
    }

    /// Opens the device with that id or name. With none, it is the attached URL or a booted iPhone simulator.
    ///
    /// If this future is dropped the device goes on opening, and the next call for it joins in.
    pub async fn acquire(&self, selector: Option<&str>, progress: &Progress) -> Result<Lease> {
        let candidates = match selector.map(str::trim).filter(|selector| !selector.is_empty()) {
            Some(selector) => vec![self.named(selector).await?],
            None => self.unnamed().await?,
        };
        let mut refusal = select::no_default(&[]);
        for (source, info) in candidates {
            match self.claim(&info, progress) {
                Ok(claim) => {
                    return Ok(Lease { device: self.open(source, info, &claim).await?, _claim: claim });
                }
                Err(error) => refusal = error,
            }
        }
        Err(refusal)
    }

    /// Stops every runner, leased or not. The pool opens nothing afterwards.
    pub async fn shutdown(&self) {
        self.closed.cancel();
        let opening: Vec<_> = self.shared.lock().opening.values().map(|it| it.opened.clone()).collect();
        join_all(opening).await;
        let devices = std::mem::take(&mut self.shared.lock().warm);
        join_all(devices.values().map(|device| device.shutdown())).await;
    }

    pub(crate) async fn named(&self, selector: &str) -> Result<Found<'_>> {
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
        self.sources.iter().find_map(|source| Some((source, ask(&**source)?)))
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
                Ok(devices) => found.extend(devices.into_iter().map(|info| (source, info))),
                Err(problem) => problems.push(problem),
            }
        }
        (found, problems)
    }

    fn claim(&self, info: &DeviceInfo, progress: &Progress) -> Result<Claim> {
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
        let key = self.sources.iter().find_map(|source| source.behind(info)).unwrap_or_else(|| info.key());
        let mut state = self.shared.lock();
        if state.leased.contains_key(&key) {
            return Err(in_use("another session of this process"));
        }
        let mut lock = state.opening.get(&key).and_then(|opening| opening.lock.clone());
        if lock.is_none() && info.route != Route::InProcess {
            let (dir, name) = (&self.options.lock_dir, format!("device-{key}"));
            let taken = Lock::take(dir, &name)?.ok_or_else(|| match Lock::holder(dir, &name) {
                Some(pid) => in_use(&format!("process {pid}")),
                None => in_use("another process"),
            })?;
            lock = Some(Arc::new(taken));
        }
        state.leased.insert(key.clone(), progress.clone());
        Ok(Claim { key, shared: self.shared.clone(), lock })
    }

    /// Starts to open the device, or joins a start that an earlier caller left.
    async fn open(
        &self,
        source: &Arc<dyn DeviceSource>,
        info: DeviceInfo,
        claim: &Claim,
    ) -> Result<Arc<dyn Device>> {
        let key = info.key();
        let start = || {
            let (source, shared, closed) = (source.clone(), self.shared.clone(), self.closed.clone());
            let task = tokio::spawn(async move {
                let opened = closed.run_until_cancelled(shared.connect(&*source, &info)).await;
                shared.lock().opening.remove(&info.key());
                opened.unwrap_or_else(|| Err(has_shut_down()))
            });
            let opened = task.map(|ended| {
                ended.unwrap_or_else(|error| {
                    Err(ErrorKind::Internal.because(error.to_string(), "Report this."))
                })
            });
            Opening { opened: opened.boxed().shared(), lock: claim.lock.clone() }
        };
        let opened = self.shared.lock().opening.entry(key).or_insert_with(start).opened.clone();
        opened.await
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.closed.cancel();
    }
}

fn has_shut_down() -> DeviceError {
    ErrorKind::DeviceUnavailable.because("the pool has shut down", "Start again.")
}

struct Claim {
    key: String,
    shared: Shared,
    lock: Option<Arc<Lock>>,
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
