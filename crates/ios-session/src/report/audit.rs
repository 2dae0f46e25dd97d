//! The audit trail: JSON Lines, written as things happen, readable only by their owner.

use std::collections::VecDeque;
use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ios_screen::{Check, Element, Screen, Tier, on_or_off};

use super::redaction::Redaction;
use crate::api::{AUDIT_VERSION, AuditEntry, Code, Effect, Expectation, Fault, FaultDetail, Phases, Step};
use crate::lock;

const KEPT_IN_MEMORY: usize = 200;

pub struct Audit {
    device: String,
    redaction: Arc<Redaction>,
    trail: Mutex<Trail>,
}

#[derive(Default)]
struct Trail {
    file: Option<(PathBuf, File)>,
    latest: VecDeque<AuditEntry>,
    written: u64,
    /// Why the file stopped taking entries.
    broken: Option<Fault>,
}

/// What the trail says of a step, before and after it.
pub struct Line<'a> {
    pub step: &'a Step,
    pub screen: Option<&'a Screen>,
    pub subject: Option<&'a Element>,
    pub tier: Option<Tier>,
}

impl Audit {
    pub fn open(dir: Option<&Path>, device: String, redaction: Arc<Redaction>) -> Result<Self, Fault> {
        let file = dir.map(|dir| create_private(dir).map_err(|error| unwritable(dir, &error))).transpose()?;
        Ok(Self { device, redaction, trail: Mutex::new(Trail { file, ..Trail::default() }) })
    }

    pub fn written(&self) -> u64 {
        lock(&self.trail).written
    }

    pub fn path(&self) -> Option<PathBuf> {
        lock(&self.trail).file.as_ref().map(|(path, _)| path.clone())
    }

    pub fn latest(&self) -> Vec<AuditEntry> {
        lock(&self.trail).latest.iter().cloned().collect()
    }

    /// Fails once an entry has been lost, so that no later action goes unrecorded.
    pub fn require_intact(&self) -> Result<(), Fault> {
        lock(&self.trail).broken.clone().map_or(Ok(()), Err)
    }

    /// Records something that is not a step: an approval, a halt, a refused read.
    pub fn note(&self, what: &str, fault: Option<&Fault>) {
        self.append(self.entry(what, fault));
    }

    /// Records that a step is about to change the device, in case the process does not live to say more. Only the file needs it.
    pub fn sending(&self, line: &Line) {
        self.append(AuditEntry { sending: true, ..self.step_entry(line, None) });
    }

    pub fn finished(&self, line: &Line, result: Result<Effect, &Fault>, phases: Phases) {
        self.append(AuditEntry {
            effect: result.ok(),
            phases: Some(phases),
            ..self.step_entry(line, result.err())
        });
    }

    fn step_entry(&self, &Line { step, screen, subject, tier }: &Line, fault: Option<&Fault>) -> AuditEntry {
        let is_pin = subject.zip(screen).is_some_and(|(key, screen)| ios_policy::is_pin_key(key, screen));
        let what = match step {
            _ if is_pin => "press a key of a PIN".to_owned(),
            // What a field should hold is typed text too.
            Step::Expect(Expectation { target, check: Check::Value(value), .. })
                if on_or_off(value).is_none() =>
            {
                format!("expect {target} to hold {} characters", value.chars().count())
            }
            step => step.to_string(),
        };
        // Some apps make a field's text its label.
        let name = subject.filter(|it| !is_pin && it.value.as_ref() != Some(&it.label)).map(Element::name);
        AuditEntry {
            app: screen.and_then(Screen::bundle_id).map(str::to_owned),
            element: name.map(|name| self.redaction.seal_record(name).to_string()),
            tier: tier.map(|tier| tier.to_string()),
            ..self.entry(&what, fault)
        }
    }

    fn entry(&self, what: &str, fault: Option<&Fault>) -> AuditEntry {
        // Other failures can quote what a field holds.
        let refusal = fault.filter(|fault| fault.code.is_refusal()).map(|fault| match &fault.detail {
            Some(FaultDetail::Unapproved { reason }) => reason,
            _ => &fault.message,
        });
        AuditEntry {
            device: self.device.clone(),
            what: self.redaction.seal_record(what).to_string(),
            error: fault.map(|fault| fault.code),
            refusal: refusal.map(|reason| self.redaction.seal_record(reason).to_string()),
            ..AuditEntry::default()
        }
    }

    fn append(&self, entry: AuditEntry) {
        let trail = &mut *lock(&self.trail);
        trail.written += 1;
        let time = format!("{:.3}", jiff::Timestamp::now());
        let entry = AuditEntry { v: AUDIT_VERSION, seq: trail.written, time, ..entry };
        if let Some((path, file)) = &mut trail.file {
            // One write for the whole line, so that a crash cannot leave half of it.
            let line = serde_json::to_string(&entry).map_err(io::Error::from);
            if let Err(error) = line.and_then(|line| file.write_all((line + "\n").as_bytes())) {
                trail.broken = Some(unwritable(path, &error));
            }
        }
        if entry.sending {
            return;
        }
        if trail.latest.len() == KEPT_IN_MEMORY {
            trail.latest.pop_front();
        }
        trail.latest.push_back(entry);
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Fault {
    let message = format!("the audit trail cannot be written in {}: {error}", path.display());
    Fault::new(Code::Internal, message, "Make room or choose another folder, then open a new session.")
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
