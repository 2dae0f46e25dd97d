//! Ties a child's life to ours, even when we are killed.
//!
//! macOS has no parent-death signal. Instead each child joins the process group of a small shell
//! that reads a pipe from us, and ends the group when that pipe closes.

use std::{
    io::{self, PipeWriter, Write},
    process::Stdio,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};
use tokio::process::{Child, Command};

use crate::Host;

const SCRIPT: &str = r#"trap '' HUP INT TERM
PATH=$PATH:/bin:/usr/bin signal=$1 tenths=$2
shift 2
read -r child
read -r _
kill -s "$signal" 0
"$@" &
while [ "$tenths" -gt 0 ] && kill -0 "$child"; do sleep 0.1; tenths=$((tenths - 1)); done
wait
kill -s KILL 0"#;

/// How long a farewell command may hold up an orderly stop.
const FAREWELL_LIMIT: Duration = Duration::from_secs(10);

/// How a child is asked to stop, before it is killed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Ending {
    Terminate,
    /// A recorder needs SIGINT and time: killed, it leaves a broken file and blocks later recordings.
    Interrupt,
}

impl Ending {
    pub fn signal(self) -> (Signal, &'static str) {
        match self {
            Self::Terminate => (Signal::TERM, "TERM"),
            Self::Interrupt => (Signal::INT, "INT"),
        }
    }

    pub fn grace(self) -> Duration {
        match self {
            Self::Terminate => Duration::from_millis(500),
            Self::Interrupt => Duration::from_secs(20),
        }
    }
}

/// The leader of one child's process group. Dropping it ends the group.
pub(super) struct Watchdog {
    shell: Child,
    lifeline: Option<PipeWriter>,
    ending: Ending,
}

impl Watchdog {
    /// Spawns `command` under a watchdog, which runs `farewell` as it ends the group.
    pub fn spawn(
        host: &Host,
        command: &mut Command,
        ending: Ending,
        farewell: &[String],
    ) -> io::Result<(Self, Child)> {
        // macOS sets close-on-exec in a second step, so a concurrent spawn could inherit the lifeline.
        static SPAWNING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);

        let (reader, mut lifeline) = io::pipe()?;
        let tenths = (ending.grace().as_millis() / 100).to_string();
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "ios-mcp-watchdog", ending.signal().1, &tenths])
            .args(farewell)
            .envs(host.variables())
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        // The watchdog comes first, so that the child is never without one.
        let child = command.process_group(pid(&shell)?).spawn()?;
        writeln!(lifeline, "{}", pid(&child)?)?;
        Ok((Self { shell, lifeline: Some(lifeline), ending }, child))
    }

    /// The group's id. Until the shell is reaped, no other group can have it.
    pub fn group(&self) -> Option<i32> {
        pid(&self.shell).ok()
    }

    /// Kills the group at once, with no farewell.
    pub fn kill(&self) {
        if let Some(group) = self.group().and_then(Pid::from_raw) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// Ends the group as our own death would, and waits for that.
    pub async fn end(&mut self, child: &mut Child) {
        self.lifeline = None;
        let gone = async { tokio::join!(child.wait(), self.shell.wait()) };
        if tokio::time::timeout(self.ending.grace() + FAREWELL_LIMIT, gone).await.is_err() {
            self.kill();
        }
    }
}

pub(super) fn pid(child: &Child) -> io::Result<i32> {
    child.id().and_then(|id| id.try_into().ok()).ok_or_else(|| io::ErrorKind::BrokenPipe.into())
}
