//! `reset`: lists what a crash left running, and stops only what is provably ours.

use std::fmt;

use serde::Serialize;

use crate::{
    Settings,
    error::Result,
    process::registry::{self, Process},
};

/// What became of a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Ours and without an owner; it was stopped.
    Stopped,
    /// Ours and without an owner; only a listing was asked for.
    Abandoned,
    /// Ours, and the process that started it is still running.
    InUse,
    /// It looks like a runner or a tunnel, but nothing proves that we started it.
    NotOurs,
}

/// A runner, tunnel or recorder on this host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Leftover {
    /// Its process id.
    pub pid: i32,
    /// What it is.
    pub description: String,
    /// What became of it.
    pub verdict: Verdict,
}

/// The answer to `reset`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Leftovers {
    /// Ours first, then others that may be in the way.
    pub processes: Vec<Leftover>,
}

impl fmt::Display for Leftovers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |Leftover { pid, description, verdict }: &Leftover| match verdict {
            Verdict::Stopped => format!("stopped {pid}: {description}"),
            Verdict::Abandoned => format!("would stop {pid}: {description}"),
            Verdict::InUse => format!("left {pid}, in use: {description}"),
            Verdict::NotOurs => format!("left {pid}, not started by ios-mcp: {description}"),
        };
        match self.processes.as_slice() {
            [] => f.write_str("Nothing was left running."),
            processes => f.write_str(&processes.iter().map(line).collect::<Vec<_>>().join("\n")),
        }
    }
}

/// Lists runners, tunnels and recorders, of every device or of the one with this id.
///
/// With `stop`, ends those that we started and whose owner has gone.
pub async fn reset(settings: &Settings, device: Option<&str>, stop: bool) -> Result<Leftovers> {
    let host = &settings.host;
    // Records first: a child that is recorded later must not be taken for one that has gone.
    let records = registry::records(host);
    let running = registry::processes(host).await?;
    let our_groups: Vec<_> =
        records.iter().filter(|record| record.is_running(&running)).map(|record| record.group).collect();
    let mut processes = Vec::new();
    for record in
        records.into_iter().filter(|record| device.is_none_or(|id| record.device.eq_ignore_ascii_case(id)))
    {
        let owner = record.living_owner(&running);
        if record.is_running(&running) {
            let (verdict, held) = match owner {
                Some(owner) => (Verdict::InUse, format!(", held by process {owner}")),
                None => (if stop { Verdict::Stopped } else { Verdict::Abandoned }, String::new()),
            };
            let description = format!("the {} of {}{held}", record.role, record.device);
            processes.push(Leftover { pid: record.child, description, verdict });
        }
        if stop && owner.is_none() {
            record.stop(host).await?;
        }
    }
    let others = running.iter().filter(|process| !our_groups.contains(&process.identity.group));
    processes.extend(others.filter_map(lookalike));
    Ok(Leftovers { processes })
}

/// Describes a stranger without its command line, which may hold someone's secrets.
fn lookalike(process: &Process) -> Option<Leftover> {
    let has = |text| process.command.contains(text);
    let description = if has("xcodebuild ") && has("test-without-building") {
        "xcodebuild, running tests"
    } else if has("ios runwda") {
        "go-ios, running WebDriverAgent"
    } else if has("ios tunnel start") {
        "a go-ios tunnel"
    } else if has("simctl io ") && has("recordVideo") {
        "a simulator recording"
    } else {
        return None;
    };
    Some(Leftover { pid: process.identity.pid, description: description.into(), verdict: Verdict::NotOurs })
}
