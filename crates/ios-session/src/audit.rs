//! The audit trail: JSON Lines, written as things happen, readable only by their owner.

use std::collections::VecDeque;
use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ios_screen::{Screen, Tier};
use serde::{Deserialize, Serialize};

use crate::failure::Fault;
use crate::session::{Shared, lock};
use crate::{Code, Effect, Phases, Step};

/// The format of an [`AuditEntry`].
pub const AUDIT_VERSION: u32 = 1;
const KEPT_IN_MEMORY: usize = 200;

/// One line of the trail. Its text is redacted, and typed text is given only by its length.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    /// [`AUDIT_VERSION`].
    pub v: u32,
    /// Its place in the session, from 1.
    pub seq: u64,
    /// When it was written, in RFC 3339.
    pub time: String,
    /// The device's id.
    pub device: String,
    /// What was asked, or what happened.
    pub what: String,
    /// The app that was in front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    /// The label of the element acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// How that element was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<String>,
    /// What a step that succeeded did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// Why it failed or was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Code>,
    /// The question that stopped a refused step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// Where a step's time went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phases: Option<Phases>,
}

#[derive(Default)]
pub(crate) struct Audit {
    file: Option<(PathBuf, File)>,
    latest: VecDeque<AuditEntry>,
    written: u64,
    /// Why the file stopped taking entries.
    broken: Option<Fault>,
}

fn unwritable(path: &Path, error: &io::Error) -> Fault {
    let message = format!("the audit trail cannot be written in {}: {error}", path.display());
    Fault::new(Code::Internal, message, "Make room or choose another folder, then open a new session.")
}

impl Audit {
    pub fn open(dir: Option<&Path>) -> Result<Self, Fault> {
        let file = dir.map(|dir| create_private(dir).map_err(|error| unwritable(dir, &error))).transpose()?;
        Ok(Self { file, ..Self::default() })
    }

    pub fn len(&self) -> u64 {
        self.written
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|(path, _)| path.clone())
    }

    pub fn latest(&self) -> Vec<AuditEntry> {
        self.latest.iter().cloned().collect()
    }

    /// Fails once an entry has been lost, so that no later action goes unrecorded.
    pub fn require_intact(&self) -> Result<(), Fault> {
        self.broken.clone().map_or(Ok(()), Err)
    }

    fn append(&mut self, entry: AuditEntry) {
        self.written += 1;
        let time = format!("{:.3}", jiff::Timestamp::now());
        let entry = AuditEntry { v: AUDIT_VERSION, seq: self.written, time, ..entry };
        if let Some((path, file)) = &mut self.file {
            // One write for the whole line, so that a crash cannot leave half of it.
            let line = serde_json::to_string(&entry).map_err(io::Error::from);
            if let Err(error) = line.and_then(|line| file.write_all((line + "\n").as_bytes())) {
                self.broken = Some(unwritable(path, &error));
            }
        }
        if self.latest.len() == KEPT_IN_MEMORY {
            self.latest.pop_front();
        }
        self.latest.push_back(entry);
    }
}

fn create_private(dir: &Path) -> io::Result<(PathBuf, File)> {
    let (mut folder, mut file) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    folder.recursive(true).create(dir)?;
    let (started, unique) =
        (jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ"), uuid::Uuid::new_v4().as_fields().0);
    let path = dir.join(format!("{started}-{unique:08x}.jsonl"));
    file.append(true).create_new(true).open(&path).map(|file| (path, file))
}

impl Shared {
    /// Records something that is not a step: an approval, a halt, a refused read.
    pub fn note(&self, what: &str, fault: Option<&Fault>) {
        let entry = self.entry(what, fault);
        lock(&self.audit).append(entry);
    }

    pub fn audit_step(
        &self,
        step: &Step,
        result: Result<Effect, &Fault>,
        aim: (Option<&str>, Option<Tier>),
        before: Option<&Screen>,
        phases: Phases,
    ) {
        let entry = AuditEntry {
            app: before.and_then(Screen::bundle_id).map(str::to_owned),
            element: aim.0.map(|label| self.voice.seal(label).to_string()),
            tier: aim.1.map(|tier| tier.to_string()),
            effect: result.ok(),
            phases: Some(phases),
            ..self.entry(&step.to_string(), result.err())
        };
        lock(&self.audit).append(entry);
    }

    fn entry(&self, what: &str, fault: Option<&Fault>) -> AuditEntry {
        // Other failures can quote what a field holds.
        let refusal = fault.filter(|fault| fault.code.is_refusal());
        AuditEntry {
            device: self.info.id.clone(),
            what: self.voice.seal(what).to_string(),
            error: fault.map(|fault| fault.code),
            refusal: refusal.map(|fault| self.voice.seal(&fault.message).to_string()),
            ..AuditEntry::default()
        }
    }
}
