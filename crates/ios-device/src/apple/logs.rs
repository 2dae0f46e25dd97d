//! Reads a device's recent log, without the lines of hidden apps.

use std::collections::VecDeque;

use crate::{
    DeviceError, ErrorKind, Host, LogQuery,
    apps::{self, Installed},
    error::Result,
    runner::Runner,
    tools::simctl::simctl,
};

const HEADING: &str = "Timestamp ";
const COMPLAINT: &str = "log: ";
/// What `spawn` prints first on many runtimes, and is no part of the log.
const NOISE: &str = "getpwuid_r did not find a match";

/// The processes whose lines may be read.
pub(super) struct Writers {
    /// What `log` is to require of each line.
    conditions: Vec<String>,
    hidden_names: Vec<String>,
}

impl Writers {
    /// One app, or else everything but the `hidden` apps and their extensions.
    pub fn new(only: Option<Installed>, hidden: &[Installed]) -> Self {
        let mut hidden_names: Vec<_> = hidden.iter().map(Installed::process_name).collect();
        let Some(app) = only else {
            let outside =
                |name| format!("NOT (processImagePath CONTAINS {})", quoted(&format!("/{name}.app/")));
            return Self { conditions: hidden_names.iter().map(outside).collect(), hidden_names };
        };
        let name = app.process_name();
        let mut conditions = vec![format!("process == {}", quoted(&name))];
        // Apps can share a name: Flutter calls each of its own Runner.
        if let (true, Some(path)) = (hidden_names.contains(&name), &app.path) {
            conditions.push(format!("processImagePath BEGINSWITH {}", quoted(path)));
            hidden_names.retain(|hidden| *hidden != name);
        }
        Self { conditions, hidden_names }
    }
}

/// The latest lines of `writers` that match `query`.
pub(super) async fn read(host: &Host, udid: &str, query: &LogQuery, writers: Writers) -> Result<Vec<String>> {
    let Writers { mut conditions, hidden_names } = writers;
    if let Some(extra) = query.predicate.as_ref().filter(|extra| !extra.trim().is_empty()) {
        if !is_balanced(extra) {
            return Err(bad_predicate("the predicate's brackets or quotes do not match".into()));
        }
        // The brackets also keep a leading `-` from being read as a flag.
        conditions.push(format!("({extra})"));
    }
    let seconds = query.since.as_secs_f64().ceil().max(1.0);
    let mut log = simctl(host).args(["spawn", udid, "log", "show", "--style", "compact"]);
    log = log.args(["--last", &format!("{seconds}s")]);
    if query.bundle_id.is_some() {
        // Left out by default, and they are most of what an app writes.
        log = log.args(["--info", "--debug"]);
    }
    if !conditions.is_empty() {
        log = log.args(["--predicate", &conditions.join(" AND ")]);
    }

    let (mut latest, mut complaint, mut is_hidden) = (VecDeque::new(), None, false);
    let keep = |line: &str| {
        // Checked again here, so that hiding does not rest on how `log` reads the caller's predicate.
        if let Some(process) = writer(line) {
            is_hidden = hidden_names.iter().any(|name| name == process);
        }
        if is_hidden {
            return;
        }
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
        (Err(_), Some(complaint)) if query.predicate.is_some() => Err(bad_predicate(complaint)),
        (Err(error), _) => Err(error),
    }
}

/// The latest lines that apps wrote on a phone.
///
/// A phone's log names a process but not its path, so an extension cannot be traced to its app, nor namesakes told
/// apart. Lines are therefore given only under a name that belongs to a `shown` app and to no `hidden` one.
pub(super) fn of_phone(
    runner: &Runner,
    query: &LogQuery,
    shown: Vec<Installed>,
    hidden: &[Installed],
) -> Result<Vec<String>> {
    let search = Search::new(query.predicate.as_deref().unwrap_or_default())?;
    let mut processes: Vec<_> = match &query.bundle_id {
        Some(bundle_id) => vec![apps::find(shown, bundle_id)?.process_name()],
        None => shown.iter().map(Installed::process_name).collect(),
    };
    processes.retain(|name| hidden.iter().all(|app| app.process_name() != *name));
    if let (Some(bundle_id), []) = (&query.bundle_id, processes.as_slice()) {
        return Err(ErrorKind::NotSupported.because(
            format!("{bundle_id} logs under the same process name as a blocked app"),
            "Use a simulator, or rename the app's executable.",
        ));
    }
    let mut messages = runner.syslog().messages(&processes, query.since)?;
    messages.retain(|message| search.matches(message));
    let lines: Vec<_> = messages.iter().flat_map(|message| message.lines()).collect();
    Ok(lines[lines.len().saturating_sub(query.limit)..].iter().map(|&line| line.to_owned()).collect())
}

/// The one predicate that works without Apple's `log`.
struct Search {
    text: String,
    in_any_case: bool,
}

impl Search {
    fn new(predicate: &str) -> Result<Self> {
        if predicate.trim().is_empty() {
            return Ok(Self { text: String::new(), in_any_case: false });
        }
        Self::parse(predicate.trim()).ok_or_else(|| {
            bad_predicate("on a phone, a predicate is one `eventMessage CONTAINS` or `CONTAINS[c]`".into())
        })
    }

    fn parse(predicate: &str) -> Option<Self> {
        let (test, literal) = predicate.split_at(predicate.find(['"', '\''])?);
        let in_any_case = match test.to_lowercase().replace(' ', "").as_str() {
            "eventmessagecontains" => false,
            "eventmessagecontains[c]" => true,
            _ => return None,
        };
        let text: String = match literal.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            Some(text) if !text.contains('\'') => text.into(),
            _ => serde_json::from_str(literal).ok()?,
        };
        Some(Self { text: if in_any_case { text.to_lowercase() } else { text }, in_any_case })
    }

    fn matches(&self, message: &str) -> bool {
        let said = message.split_once(">: ").map_or(message, |(_heading, said)| said);
        if self.in_any_case { said.to_lowercase().contains(&self.text) } else { said.contains(&self.text) }
    }
}

/// The process in `DATE TIME TYPE PROCESS[PID:TID] …`. A message's further lines name none.
fn writer(line: &str) -> Option<&str> {
    let (date, rest) = line.split_once(' ')?;
    date.parse::<jiff::civil::Date>().ok()?;
    let (_time, rest) = rest.split_once(' ')?;
    let (_type, rest) = rest.trim_start().split_once(' ')?;
    Some(rest.split_once('[')?.0.trim())
}

/// Whether it stays inside the brackets put round it, as `a) OR (b` would not.
fn is_balanced(predicate: &str) -> bool {
    let (mut depth, mut quote, mut chars) = (0, None, predicate.chars());
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(_), '\\') => _ = chars.next(),
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '(') => depth += 1,
            (None, ')') if depth == 0 => return false,
            (None, ')') => depth -= 1,
            _ => {}
        }
    }
    depth == 0 && quote.is_none()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

fn bad_predicate(cause: String) -> DeviceError {
    ErrorKind::InvalidArgument.because(cause, "Give a predicate such as `eventMessage CONTAINS \"sync\"`.")
}
