//! JavaScript as Maestro runs it, on QuickJS: no files, no processes, and `http` only where allowed.

mod check;
mod fence;
mod http;
mod interpreter;
mod upload;
mod worker;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ios_session::CancellationToken;
use serde::{Deserialize, Serialize};

pub(crate) use self::check::Checker;
pub(crate) use self::upload::Project;
pub use self::worker::isolate_scripts;
use self::worker::{FromWorker, ToWorker, Worker};
use crate::Access;

const MAX_TIME: Duration = Duration::from_secs(5);
/// How long a script that is late is given to notice, which keeps `output` for the flow's closing hook.
const GRACE: Duration = Duration::from_millis(500);
/// What one step or one `env` may take from scripts, and again from variables.
pub(crate) const MAX_VALUE_BYTES: usize = 256 << 10;

/// Why a script gave no value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub(crate) enum ScriptError {
    #[error("the script ran past the limit of 5 s")]
    TooSlow,
    #[error("the script went past the limit of 64 MB")]
    TooLarge,
    #[error("the values of the scripts here are past the limit of 256 kB")]
    TooLong,
    #[error("the script threw {0}")]
    Threw(String),
    #[error("the script's engine stopped: {0}")]
    Stopped(String),
}

/// One evaluation.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub source: String,
    pub variables: BTreeMap<String, String>,
    pub copied_text: Option<String>,
    /// What an upload's path is relative to.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The URLs of the devices, which it must not reach.
    #[serde(skip)]
    pub devices: Vec<String>,
}

/// What an evaluation gave and left.
#[derive(Serialize, Deserialize)]
pub(crate) struct Evaluated {
    pub value: Result<String, ScriptError>,
    pub copied_text: Option<String>,
    pub log: Vec<String>,
    /// The texts in `output` whose names say that they are secret.
    pub secrets: Vec<(String, String)>,
}

impl Evaluated {
    pub fn failed(error: ScriptError) -> Self {
        Self { value: Err(error), copied_text: None, log: Vec::new(), secrets: Vec::new() }
    }
}

/// The scripts of one run of a flow, which share `output`. Dropping it stops them.
pub(crate) struct Engine {
    supervisor: Arc<Mutex<Supervisor>>,
    /// The bytes of the values given since the allowance was renewed.
    given: AtomicUsize,
}

impl Engine {
    pub fn new(access: &Access, project: &Project, cancel: &CancellationToken) -> Result<Self, ScriptError> {
        let worker = Worker::start().map_err(|error| ScriptError::Stopped(error.to_string()))?;
        let supervisor =
            Supervisor { worker, http: http::Client::new(access, project, cancel), cancel: cancel.clone() };
        Ok(Self { supervisor: Arc::new(Mutex::new(supervisor)), given: AtomicUsize::new(0) })
    }

    /// `None` if the script would not stop. It still holds the engine, which must be dropped.
    pub async fn evaluate(&self, job: Job) -> Option<Evaluated> {
        let supervisor = self.supervisor.clone();
        let run = move || supervisor.lock().unwrap_or_else(PoisonError::into_inner).run(job);
        let mut evaluated = match tokio::task::spawn_blocking(run).await.ok()? {
            Ok(evaluated) => evaluated?,
            Err(error) => Evaluated::failed(ScriptError::Stopped(error.to_string())),
        };
        let bytes = evaluated.value.as_ref().map_or(0, String::len);
        if self.given.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_VALUE_BYTES && bytes > 0 {
            evaluated.value = Err(ScriptError::TooLong);
        }
        Some(evaluated)
    }

    pub fn renew_allowance(&self) {
        self.given.store(0, Ordering::Relaxed);
    }
}

/// Times a worker, and makes its requests, so that what a script may reach is decided on this side.
struct Supervisor {
    worker: Worker,
    http: http::Client,
    cancel: CancellationToken,
}

impl Supervisor {
    fn run(&mut self, job: Job) -> io::Result<Option<Evaluated>> {
        let folder = job.folder.clone();
        self.http.fence.surround(&job.devices);
        self.worker.send(&ToWorker::Run(job))?;
        // Real time, not tokio's: a script that spins must stop on a paused clock too.
        let (started, mut waited) = (Instant::now(), Duration::ZERO);
        while !self.cancel.is_cancelled() && started.elapsed() < MAX_TIME + GRACE + waited {
            match self.worker.poll()? {
                Some(FromWorker::Done(evaluated)) => return Ok(Some(evaluated)),
                Some(FromWorker::Request(request)) => {
                    let asked = Instant::now();
                    let response = self.http.send(&request, &folder, waited);
                    self.worker.send(&ToWorker::Response(response))?;
                    waited += asked.elapsed();
                }
                None => {}
            }
        }
        Ok(None)
    }
}

/// Whether an expression is only a variable's name.
pub(crate) fn is_name(source: &str) -> bool {
    source.chars().all(|c| c.is_alphanumeric() || c == '_')
}
