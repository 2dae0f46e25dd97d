//! Runs the binary in a home folder of its own, with no other settings.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use ios_mcp::tools::split_words;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use tempfile::TempDir;

pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        // macOS's own temporary folder is too deep for a socket's path.
        Self(tempfile::tempdir_in("/tmp").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_ios-agent"), line)
    }

    pub fn command_of(&self, program: impl AsRef<OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.0.path()).env("PATH", "").current_dir(self.0.path());
        command.args(split_words(line).unwrap()).stdin(Stdio::null());
        command
    }

    /// What the command printed, on both streams.
    #[track_caller]
    pub fn run(&self, line: &str, exit: i32) -> String {
        finish(&mut self.command(line), exit)
    }

    /// Runs a command on a terminal, answers its first question, and gives all that it printed.
    pub fn answer(&self, line: &str, answer: &str) -> String {
        let mut terminal = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        grantpt(&terminal).and_then(|()| unlockpt(&terminal)).unwrap();
        let name = ptsname(&terminal, Vec::new()).unwrap();
        let end = || File::options().read(true).write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
        let child = self.command(line).stdin(end()).stderr(end()).stdout(Stdio::piped()).spawn().unwrap();
        let mut shown = Vec::new();
        while !shown.ends_with(b"[y/N] ") {
            let mut byte = [0];
            terminal.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        writeln!(terminal, "{answer}").unwrap();
        shown.extend(child.wait_with_output().unwrap().stdout);
        String::from_utf8(shown).unwrap()
    }
}

#[track_caller]
pub fn finish(command: &mut Command, exit: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(exit), "{command:?}\n{text}");
    text
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in:\n{}", text.as_ref());
}
