//! Reads a simulator's recent log.

use std::collections::VecDeque;

use crate::{ErrorKind, Host, LogQuery, error::Result, tools::simctl::simctl};

const HEADING: &str = "Timestamp ";
const COMPLAINT: &str = "log: ";
/// What `spawn` prints first on many runtimes, and is no part of the log.
const NOISE: &str = "getpwuid_r did not find a match";

/// The latest lines that match `query`, from the process named `executable` if there is one.
pub(super) async fn read(
    host: &Host,
    udid: &str,
    query: &LogQuery,
    executable: Option<&str>,
) -> Result<Vec<String>> {
    let seconds = query.since.as_secs_f64().ceil().max(1.0);
    let mut log = simctl(host).args(["spawn", udid, "log", "show", "--style", "compact"]);
    log = log.args(["--last", &format!("{seconds}s")]);
    if executable.is_some() {
        // Left out by default, and they are most of what an app writes.
        log = log.args(["--info", "--debug"]);
    }
    if let Some(predicate) = predicate(executable, query.predicate.as_deref()) {
        log = log.args(["--predicate", &predicate]);
    }

    let (mut latest, mut complaint) = (VecDeque::new(), None);
    let keep = |line: &str| {
        if line.starts_with(COMPLAINT) {
            complaint = Some(line.to_owned());
        }
        if !line.is_empty() && !line.starts_with(HEADING) && !line.starts_with(NOISE) {
            latest.push_back(line.to_owned());
        }
        if latest.len() > query.limit {
            latest.pop_front();
        }
    };
    match (log.follow(keep).await, complaint) {
        (Ok(_), _) => Ok(latest.into()),
        (Err(_), Some(complaint)) if query.predicate.is_some() => Err(ErrorKind::InvalidArgument
            .because(complaint, "Give a predicate such as `eventMessage CONTAINS \"sync\"`.")),
        (Err(error), _) => Err(error),
    }
}

fn predicate(executable: Option<&str>, extra: Option<&str>) -> Option<String> {
    let process =
        executable.map(|name| format!("process == \"{}\"", name.replace('\\', r"\\").replace('"', "\\\"")));
    // The brackets also keep a leading `-` from being read as a flag.
    let extra = extra.filter(|extra| !extra.trim().is_empty()).map(|extra| format!("({extra})"));
    process.into_iter().chain(extra).reduce(|process, extra| format!("{process} AND {extra}"))
}
