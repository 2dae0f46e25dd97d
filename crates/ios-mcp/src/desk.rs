//! Where questions wait for a person when the client cannot ask one. `ios-agent approve` is the other side.

use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use async_trait::async_trait;
use ios_session::{Answer, ApprovalRequest, Approver, TrustedApps};
use serde::{Deserialize, Serialize};

use crate::{Config, lock};

const QUESTION_LIFE: Duration = Duration::from_secs(600);
const ASKED: &str = "asked";
const GRANTED: &str = "granted";
const DECLINED: &str = "declined";
const HALT: &str = "halt";
const TRUSTED_APPS: &str = "trusted-apps";

/// A folder of questions that only the user can open. An answer serves the desk that asked, once.
pub struct Desk {
    dir: PathBuf,
    answer_life: Duration,
    /// Random for each desk, so that two clients that try the same action ask separate questions.
    names: RandomState,
    /// This desk's latest question. Earlier ones are about screens that have passed.
    posted: Mutex<Option<Posted>>,
}

/// A question's file, locked for as long as its asker waits. The system frees the lock however that process ends.
struct Posted {
    file: PathBuf,
    _lock: File,
}

impl Drop for Posted {
    fn drop(&mut self) {
        // It has gone already if it was answered.
        drop(fs::remove_file(&self.file));
    }
}

/// A question that nobody has answered.
#[derive(Debug, Serialize, Deserialize)]
pub struct Question {
    /// What to put to the person.
    pub text: String,
    /// The bundle id that [`Question::answer_always`] would trust. On a phone there is none.
    pub trustable_app: Option<String>,
    #[serde(skip)]
    file: PathBuf,
}

impl Desk {
    /// The desk in the user's state folder.
    pub fn new(config: &Config) -> Self {
        let policy = config.phone_policy.as_ref().unwrap_or(&config.session.policy);
        let answer_life = Duration::from_secs(policy.approval_ttl_s);
        Self {
            dir: config.state_dir.join("approvals"),
            answer_life,
            names: RandomState::new(),
            posted: Mutex::default(),
        }
    }

    /// The questions of every client, oldest first.
    pub fn questions(&self) -> io::Result<Vec<Question>> {
        let mut files = self.sweep()?;
        files.retain(|file| file.extension().is_some_and(|state| state == ASKED));
        files.sort_by_cached_key(|file| std::cmp::Reverse(age(file)));
        // One may be withdrawn while they are read.
        let read = |file: PathBuf| {
            let question: Question = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            Some(Question { file, ..question })
        };
        Ok(files.into_iter().filter_map(read).collect())
    }

    /// Halts every client of this user, or lets them go on.
    pub fn set_halted(&self, halted: bool) -> io::Result<()> {
        private_dir(&self.dir)?;
        match (halted, self.is_halted()) {
            (true, _) => fs::write(self.halt_file(), ""),
            (false, true) => fs::remove_file(self.halt_file()),
            (false, false) => Ok(()),
        }
    }

    /// Whether a person has halted every client.
    pub fn is_halted(&self) -> bool {
        self.halt_file().exists()
    }

    /// The file that stands for that halt, for [`Session::heed_halt_file`](ios_session::Session::heed_halt_file).
    pub fn halt_file(&self) -> PathBuf {
        self.dir.join(HALT)
    }

    /// The apps in which a person has answered "always", for [`Session::keep_trust_in`](ios_session::Session::keep_trust_in).
    pub fn trusted_apps(&self) -> TrustedApps {
        TrustedApps::InFile(self.dir.join(TRUSTED_APPS))
    }

    /// Takes those answers back, for running sessions too.
    pub fn forget_trusted_apps(&self) -> io::Result<()> {
        private_dir(&self.dir).and_then(|()| fs::write(self.dir.join(TRUSTED_APPS), ""))
    }

    /// Removes what has expired or lost its asker, and lists the rest.
    fn sweep(&self) -> io::Result<Vec<PathBuf>> {
        private_dir(&self.dir)?;
        let mut live = Vec::new();
        for entry in fs::read_dir(&self.dir)? {
            let file = entry?.path();
            let Some(state) = file.extension() else { continue };
            let life = if state == ASKED { QUESTION_LIFE } else { self.answer_life };
            match age(&file) {
                Some(age) if age < life && (state != ASKED || has_asker(&file)) => live.push(file),
                // Another process may be sweeping too.
                _ => drop(fs::remove_file(file)),
            }
        }
        Ok(live)
    }

    fn file_for(&self, request: &ApprovalRequest) -> PathBuf {
        self.dir.join(format!("{:016x}", self.names.hash_one(&request.key)))
    }

    /// Spends a person's answer to this question, if there is one.
    pub(crate) fn collect(&self, request: &ApprovalRequest) -> Option<Answer> {
        let live = self.sweep().ok()?;
        [(GRANTED, Answer::Yes), (DECLINED, Answer::No)].into_iter().find_map(|(state, answer)| {
            let file = self.file_for(request).with_extension(state);
            if live.contains(&file) && fs::remove_file(file).is_ok() { Some(answer) } else { None }
        })
    }

    /// Leaves the question in place of this desk's last, and says how a person can answer it.
    pub(crate) fn leave(&self, request: &ApprovalRequest) -> String {
        match self.post(request) {
            Ok(()) => {
                "Ask the user to run `ios-agent approve` in their own terminal, then repeat this action."
                    .into()
            }
            Err(error) => format!("The question could not be left in {}: {error}.", self.dir.display()),
        }
    }

    fn post(&self, request: &ApprovalRequest) -> io::Result<()> {
        let mut posted = lock(&self.posted);
        *posted = None;
        private_dir(&self.dir)?;
        // It is whole and locked before it has a name that a sweep looks at.
        let (draft, trustable_app) = (self.file_for(request), request.trustable_app.clone());
        let question =
            Question { text: request.question.to_string(), trustable_app, file: draft.with_extension(ASKED) };
        fs::write(&draft, serde_json::to_vec(&question)?)?;
        let held = File::open(&draft)?;
        held.lock()?;
        fs::rename(draft, &question.file)?;
        *posted = Some(Posted { file: question.file, _lock: held });
        Ok(())
    }

    /// Takes back this desk's question, unless it has been answered.
    pub(crate) fn withdraw(&self) {
        *lock(&self.posted) = None;
    }
}

#[async_trait]
impl Approver for Desk {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        self.collect(request).unwrap_or_else(|| Answer::Nobody { how: self.leave(request) })
    }
}

impl Question {
    /// Records a person's answer, which the asking client spends by repeating the action.
    ///
    /// False if the question has been withdrawn meanwhile, or its asker has gone.
    pub fn answer(&self, granted: bool) -> io::Result<bool> {
        if !has_asker(&self.file) {
            return Ok(false);
        }
        match fs::remove_file(&self.file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            removed => removed?,
        }
        fs::write(self.file.with_extension(if granted { GRANTED } else { DECLINED }), "").map(|()| true)
    }

    /// Records a yes that holds for every action in this app on simulators. Where there is no such app, it holds once.
    pub fn answer_always(&self) -> io::Result<bool> {
        match &self.trustable_app {
            Some(app) if has_asker(&self.file) => {
                TrustedApps::InFile(self.file.with_file_name(TRUSTED_APPS)).add(app)?;
                // No yes is left behind, which would outlive the trust if that were taken back.
                drop(fs::remove_file(&self.file));
                Ok(true)
            }
            _ => self.answer(true),
        }
    }
}

fn has_asker(question: &Path) -> bool {
    File::open(question).is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

fn age(file: &Path) -> Option<Duration> {
    fs::metadata(file).ok()?.modified().ok()?.elapsed().ok()
}

/// Makes a folder that only its owner can open.
pub fn private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
    fs::set_permissions(dir, fs::Permissions::from_mode(0o700))
}
