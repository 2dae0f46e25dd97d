//! A record on disk of each long-lived child, which proves later that a process is ours.
//!
//! Process ids are reused, so a process is identified by its id together with its start time.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::process::{Pid, Signal, getpid, kill_process_group};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Ending, Program};
use crate::{
    Host,
    error::{AtPath, Result},
    files,
};

const POLL: Duration = Duration::from_millis(100);

/// What a child is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Runner,
    Tunnel,
    Recorder,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Runner => "runner",
            Self::Tunnel => "tunnel",
            Self::Recorder => "recorder",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub pid: i32,
    pub group: i32,
    started: String,
}

/// A line of `ps`.
pub(crate) struct Process {
    pub identity: Identity,
    pub command: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub role: Role,
    pub device: String,
    pub group: i32,
    pub child: i32,
    ending: Ending,
    owner: Option<Identity>,
    members: Vec<Identity>,
}

impl Record {
    /// Whether the group still holds a process that we started, which makes the whole group ours.
    pub fn is_running(&self, processes: &[Process]) -> bool {
        processes.iter().any(|process| self.members.contains(&process.identity))
    }

    /// The process that started the child, if it is still there.
    pub fn living_owner(&self, processes: &[Process]) -> Option<i32> {
        let owner = self.owner.as_ref()?;
        let same = |other: &Identity| other.pid == owner.pid && other.started == owner.started;
        processes.iter().any(|process| same(&process.identity)).then_some(owner.pid)
    }

    /// Deletes the record, and stops the group if it is still ours.
    pub async fn stop(&self, host: &Host) -> Result<()> {
        let _ = fs::remove_file(file(&dir(host), self.group));
        let deadline = Instant::now() + self.ending.grace();
        let mut asked = false;
        loop {
            let processes = processes(host).await?;
            if !self.is_running(&processes) {
                return Ok(());
            }
            let busy =
                processes.iter().any(|p| p.identity.pid == self.child && p.identity.group == self.group);
            if !busy || (asked && Instant::now() >= deadline) {
                self.signal(Signal::KILL);
                return Ok(());
            }
            if !std::mem::replace(&mut asked, true) {
                self.signal(self.ending.signal().0);
            }
            sleep(POLL).await;
        }
    }

    fn signal(&self, signal: Signal) {
        // To kill(2), group 1 would mean every process.
        if let Some(group) = Some(self.group).filter(|&group| group > 1).and_then(Pid::from_raw) {
            let _ = kill_process_group(group, signal);
        }
    }
}

pub(super) async fn record(
    host: &Host,
    role: Role,
    device: &str,
    ending: Ending,
    group: i32,
    child: i32,
) -> Result<PathBuf> {
    let running: Vec<_> = processes(host).await?.into_iter().map(|process| process.identity).collect();
    let owner = running.iter().find(|identity| identity.pid == getpid().as_raw_pid()).cloned();
    let members = running.into_iter().filter(|identity| identity.group == group).collect();
    let record = Record { role, device: device.into(), group, child, ending, owner, members };

    let dir = dir(host);
    fs::create_dir_all(&dir).at(&dir)?;
    let path = file(&dir, group);
    serde_json::to_vec(&record).map_err(Into::into).and_then(|json| fs::write(&path, json)).at(&path)?;
    Ok(path)
}

/// Every readable record, of this process and of others.
pub(crate) fn records(host: &Host) -> Vec<Record> {
    let read = |path: PathBuf| serde_json::from_slice::<Record>(&fs::read(path).ok()?).ok();
    let consistent = |record: &Record| record.members.iter().all(|member| member.group == record.group);
    files::children(&dir(host)).into_iter().filter_map(read).filter(consistent).collect()
}

/// Stops the runner and tunnel that an earlier owner of the device kept warm or left behind.
pub(crate) async fn evict(host: &Host, device: &str) -> Result<()> {
    for record in records(host) {
        if record.device == device && record.role != Role::Recorder {
            record.stop(host).await?;
        }
    }
    Ok(())
}

/// The host's living processes.
pub(crate) async fn processes(host: &Host) -> Result<Vec<Process>> {
    let columns = ["pid=", "pgid=", "stat=", "lstart=", "command="].into_iter().flat_map(|name| ["-o", name]);
    let ps = Program::stock("ps").on(host).args(["-A", "-ww"]).args(columns);
    Ok(ps.env("LC_ALL", "C").env("TZ", "UTC").text().await?.lines().filter_map(parse_process).collect())
}

fn parse_process(line: &str) -> Option<Process> {
    let mut words = line.split_whitespace();
    let (pid, group) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let zombie = words.next()?.starts_with('Z');
    let started = words.by_ref().take(5).collect::<Vec<_>>().join(" ");
    let command = words.collect::<Vec<_>>().join(" ");
    (!zombie).then_some(Process { identity: Identity { pid, group, started }, command })
}

fn dir(host: &Host) -> PathBuf {
    host.state_dir().join("children")
}

fn file(dir: &Path, group: i32) -> PathBuf {
    dir.join(format!("{group}.json"))
}
