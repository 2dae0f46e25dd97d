//! Writes what a session did as a flow.

mod checks;
mod draft;
mod expectation;
mod log;
mod name;
mod naming;
mod scrolls;
mod stepper;
mod translate;
mod value;
mod wording;
mod yaml;

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ios_session::{Observer, Session, StepEvent};

use self::draft::{Draft, Finisher};
use self::log::{Log, Opening};
use self::value::{Map, Value};
use self::yaml::Line;
use crate::access::has_extension;
use crate::report::count;
use crate::syntax::FLOW_EXTENSIONS;
use crate::{Output, file};

/// Why a flow was not written.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// No step has worked in an app yet.
    #[error("there is nothing to save; do something in an app first")]
    Empty,
    /// The name is not a flow's.
    #[error("{} would not be found as a flow; end its name in .yaml", .0.display())]
    NotYaml(PathBuf),
    /// The file is there, and replacing it was not asked for.
    #[error("{} exists; choose another name, or ask to overwrite it", .0.display())]
    Exists(PathBuf),
    /// The file could not be written.
    #[error("cannot write {}: {cause}; choose another path", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

/// A recorded flow.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recording {
    /// The file's text. It holds nothing that the session would redact.
    pub yaml: String,
    /// How many commands it has.
    pub steps: usize,
    /// The variables that stand for secrets. An unset `SECRET_X` is the replaying session's secret `X`.
    pub variables: Vec<String>,
    /// What was left out, or may not replay.
    pub notes: Vec<String>,
}

/// A recording in a file. Its `Display` is what to tell the person who asked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Saved {
    /// The file.
    pub path: PathBuf,
    /// What is in it.
    pub recording: Recording,
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Recording { steps, variables, notes, .. } = &self.recording;
        write!(f, "saved {} to {}", count(*steps, "step"), self.path.display())?;
        variables
            .iter()
            .try_for_each(|name| write!(f, "\nto replay, set IOS_MCP_{name} or pass -e {name}=…"))?;
        notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

/// Watches a session, and gives the steps that worked as a flow. Clones share the record.
#[derive(Clone)]
pub struct Recorder {
    session: Session,
    watcher: Arc<Watcher>,
}

/// Apart from the recorder, since a session that held its own recorder would never be dropped.
#[derive(Default)]
struct Watcher(Mutex<Log>);

impl Watcher {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Watcher {
    fn step(&self, event: &StepEvent<'_>) {
        self.log().add(event);
    }
}

impl Recorder {
    /// Records every later step of the session.
    pub fn attach(session: &Session) -> Self {
        let watcher = Arc::new(Watcher::default());
        session.watch(watcher.clone());
        Self { session: session.clone(), watcher }
    }

    /// Forgets the steps so far.
    pub fn clear(&self) {
        *self.watcher.log() = Log::default();
    }

    /// The flow so far, with `name` in its header if given.
    pub fn recording(&self, name: Option<&str>) -> Result<Recording, RecordError> {
        let log = self.watcher.log();
        let opening = log.opening.as_ref().ok_or(RecordError::Empty)?;
        let redact = |text: &str| self.session.redact_record(text).to_string();
        let mut finisher = Finisher { redact: &redact, variables: Default::default(), notes: Vec::new() };
        if opening.is_deep {
            finisher.notes.push(
                "recording seems to have begun past the app's first page, so the flow does not restart it"
                    .into(),
            );
        }
        let mut lines = vec![finisher.finish(&launch(opening, log.met_prompt))];
        lines.extend(log.drafts().map(|draft| finisher.finish(draft)));
        lines.dedup_by(|a, b| a == b && matches!(a, Line::Command("assertVisible" | "assertNotVisible", _)));

        let mut variables: Vec<_> = finisher.variables.into_values().collect();
        variables.sort();
        Ok(Recording {
            yaml: yaml::flow(&opening.app, name.map(redact).as_deref(), &lines),
            steps: lines.iter().filter(|line| matches!(line, Line::Command(..))).count(),
            variables,
            notes: finisher.notes,
        })
    }

    /// Says whether [`Self::save`] would refuse this path, so that a long run need not end in that.
    pub fn check_path(path: &Path, overwrite: bool) -> Result<(), RecordError> {
        if !has_extension(path, FLOW_EXTENSIONS) {
            return Err(RecordError::NotYaml(path.to_owned()));
        }
        if !overwrite && path.symlink_metadata().is_ok() {
            return Err(RecordError::Exists(path.to_owned()));
        }
        Output::Flow
            .may_replace(path)
            .map_err(|cause| RecordError::Unwritable { path: path.to_owned(), cause })
    }

    /// Writes the flow so far. A file that is there is replaced only if `overwrite`, and only if it is a flow.
    pub fn save(&self, path: &Path, overwrite: bool) -> Result<Saved, RecordError> {
        Self::check_path(path, overwrite)?;
        let recording = self.recording(None)?;
        let write = if overwrite { file::replace } else { file::create };
        write(path, recording.yaml.as_bytes())
            .map_err(|cause| RecordError::Unwritable { path: path.to_owned(), cause })?;
        Ok(Saved { path: path.to_owned(), recording })
    }
}

fn launch(opening: &Opening, met_prompt: bool) -> Draft {
    if !opening.launches {
        return Draft::Fixed("pressKey", Value::Word("Home"));
    }
    let mut keys = Map::default();
    if opening.is_deep {
        keys = keys.with("stopApp", Value::Flag(false));
    }
    // Maestro would otherwise grant every permission, and the recorded prompt would not come.
    if met_prompt {
        keys = keys.with("permissions", Map::of("all", Value::Word("unset")));
    }
    Draft::Launch { keys, options: opening.options.clone() }
}
