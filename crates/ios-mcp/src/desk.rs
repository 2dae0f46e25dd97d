//! Where questions wait for a person when the client cannot ask one. `ios-agent approve` is the other side.

use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use async_trait::async_trait;
use ios_session::{Answer, ApprovalRequest, Approver};

use crate::{Config, lock};

const QUESTION_LIFE: Duration = Duration::from_secs(600);
const ASKED: &str = "asked";
const GRANTED: &str = "granted";
const DECLINED: &str = "declined";
const HALT: &str = "halt";

/// A folder of questions that only the user can open. An answer serves the desk that asked, once.
pub struct Desk {
    dir: PathBuf,
    answer_life: Duration,
    /// Random for each desk, so that two clients that try the same action ask separate questions.
    names: RandomState,
    /// This desk's latest question. Earlier ones are about screens that have passed.
    posted: Mutex<Option<PathBuf>>,
}

/// A question that nobody has answered.
#[derive(Debug)]
pub struct Question {
    /// What to put to the person.
    pub text: String,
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
        files.into_iter().map(|file| Ok(Question { text: fs::read_to_string(&file)?, file })).collect()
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

    /// Removes what has expired, and lists the rest.
    fn sweep(&self) -> io::Result<Vec<PathBuf>> {
        private_dir(&self.dir)?;
        let mut live = Vec::new();
        for entry in fs::read_dir(&self.dir)? {
            let file = entry?.path();
            let Some(state) = file.extension() else { continue };
            let life = if state == ASKED { QUESTION_LIFE } else { self.answer_life };
            match age(&file) {
                Some(age) if age < life => live.push(file),
                // Another process may be sweeping too.
                _ => drop(fs::remove_file(file)),
            }
        }
        Ok(live)
    }

    fn collect_or_post(&self, request: &ApprovalRequest) -> io::Result<Option<Answer>> {
        let live = self.sweep()?;
        let file = self.dir.join(format!("{:016x}", self.names.hash_one(&request.key)));
        for (state, answer) in [(GRANTED, Answer::Yes), (DECLINED, Answer::No)] {
            if live.contains(&file.with_extension(state)) {
                return fs::remove_file(file.with_extension(state)).map(|()| Some(answer));
            }
        }
        self.withdraw();
        let question = lock(&self.posted).insert(file.with_extension(ASKED)).clone();
        fs::write(question, request.question.to_string()).map(|()| None)
    }

    /// Takes back this desk's question, unless it has been answered.
    pub(crate) fn withdraw(&self) {
        lock(&self.posted).take().into_iter().for_each(|question| drop(fs::remove_file(question)));
    }
}

#[async_trait]
impl Approver for Desk {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let how = match self.collect_or_post(request) {
            Ok(Some(answer)) => return answer,
            Ok(None) => {
                "Ask the user to run `ios-agent approve` in their own terminal, then repeat this action."
                    .into()
            }
            Err(error) => format!("The question could not be left in {}: {error}.", self.dir.display()),
        };
        Answer::Nobody { how }
    }
}

impl Question {
    /// Records a person's answer, which the asking client spends by repeating the action.
    ///
    /// False if the question has been withdrawn meanwhile.
    pub fn answer(self, granted: bool) -> io::Result<bool> {
        match fs::remove_file(&self.file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            removed => removed?,
        }
        fs::write(self.file.with_extension(if granted { GRANTED } else { DECLINED }), "").map(|()| true)
    }
}

fn age(file: &Path) -> Option<Duration> {
    fs::metadata(file).ok()?.modified().ok()?.elapsed().ok()
}

/// Makes a folder that only its owner can open.
pub fn private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
    fs::set_permissions(dir, fs::Permissions::from_mode(0o700))
}
