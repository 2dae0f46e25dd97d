//! The `evals` binary in a folder of its own, and made-up reports.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use ios_evals::{Metric, Report, Trial};
use tempfile::TempDir;

pub const HISTORY: &str = "tests/evals/history.jsonl";

pub struct Folder(TempDir);

/// A finished command's exit code, and all that it printed.
pub struct Ran {
    pub code: Option<i32>,
    pub text: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn gives(self, code: i32, text: &str) -> Self {
        assert!(self.code == Some(code) && self.text.contains(text), "exit {:?}:\n{}", self.code, self.text);
        self
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// No variable of the developer's, such as a provider's key, reaches it.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evals"));
        command.args(arguments).current_dir(&self.0).env_clear().env("HOME", self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A run of one task, made on that day of a month.
pub fn report(suite: &str, day: u32, tokens: u64) -> Report {
    let trial =
        Trial { task: "bold-text".into(), counts: [(Metric::Tokens, tokens)].into(), ..Trial::default() };
    let time = format!("2030-01-{day:02}T00:00:00Z");
    Report {
        v: 1,
        suite: suite.into(),
        time,
        commit: None,
        driver: "script".into(),
        device: "virtual".into(),
        trials: vec![trial],
    }
}

pub fn line(report: &Report) -> String {
    serde_json::to_string(report).unwrap() + "\n"
}
