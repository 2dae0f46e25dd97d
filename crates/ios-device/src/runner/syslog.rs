//! A phone's recent log. The phone gives only a live stream, so the latest lines are kept here, in memory.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde::Deserialize;
use tokio::time::Instant;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{ErrorKind, error::Result, process::Ending, tools::go_ios::GoIos};

/// Each process has its own allowance, so that iOS's chatter does not push an app's lines out.
const BYTES_PER_PROCESS: usize = 256 << 10;

#[derive(Clone, Default)]
pub(crate) struct Syslog(Arc<Mutex<Heard>>);

#[derive(Default)]
struct Heard {
    by_process: HashMap<String, Messages>,
    count: u64,
    has_broken_off: bool,
}

#[derive(Default)]
struct Messages {
    latest: VecDeque<Message>,
    bytes: usize,
}

struct Message {
    number: u64,
    arrived: Instant,
    text: String,
}

impl Syslog {
    /// Listens until the guard is dropped.
    pub(super) fn listen(&self, go_ios: GoIos<'_>) -> DropGuard {
        let (syslog, stop) = (self.clone(), CancellationToken::new());
        let child = go_ios.command(&["syslog"]).spawn(Ending::Terminate, &[]);
        syslog.heard().has_broken_off = false;
        tokio::spawn(stop.clone().run_until_cancelled_owned(async move {
            if let Ok(mut child) = child {
                while let Some(line) = child.next_line().await {
                    syslog.heard().keep(&line);
                }
            }
            syslog.heard().has_broken_off = true;
        }));
        stop.drop_guard()
    }

    /// What these processes wrote lately, oldest first.
    pub fn messages(&self, processes: &[String], since: Duration) -> Result<Vec<String>> {
        let heard = self.heard();
        if heard.has_broken_off {
            // Its last words are not quoted, as they could be any app's.
            return Err(ErrorKind::DeviceNotReady.because(
                "go-ios has stopped giving the phone's log",
                "Run `ios syslog` to see why. Replugging the phone starts it again.",
            ));
        }
        let written = heard.by_process.iter().filter(|(process, _)| processes.contains(process));
        let mut messages: Vec<_> = written.flat_map(|(_, messages)| &messages.latest).collect();
        messages.retain(|message| message.arrived.elapsed() <= since);
        messages.sort_by_key(|message| message.number);
        Ok(messages.into_iter().map(|message| message.text.clone()).collect())
    }

    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Heard {
    fn keep(&mut self, line: &str) {
        #[derive(Deserialize)]
        struct Line {
            msg: String,
        }
        let Ok(Line { msg }) = serde_json::from_str(line) else { return };
        let Some((process, text)) = parse(&msg) else { return };
        self.count += 1;
        let messages = self.by_process.entry(process.to_owned()).or_default();
        messages.bytes += text.len();
        messages.latest.push_back(Message { number: self.count, arrived: Instant::now(), text });
        while messages.bytes > BYTES_PER_PROCESS
            && let Some(oldest) = messages.latest.pop_front()
        {
            messages.bytes -= oldest.text.len();
        }
    }
}

/// The process in `MONTH DAY TIME PHONE PROCESS(LIBRARY)[PID] <LEVEL>: …`, and the message without the phone's name.
fn parse(message: &str) -> Option<(&str, String)> {
    let (_month, rest) = message.split_once(' ')?;
    let (_day, rest) = rest.trim_start().split_once(' ')?;
    let (time, rest) = rest.split_once(' ')?;
    time.parse::<jiff::civil::Time>().ok()?;
    let (_phone, rest) = rest.split_once(' ')?;
    let (writer, _) = rest.split_once('[')?;
    let process = match writer.rsplit_once('(') {
        // After a space, the brackets are part of the app's name.
        Some((process, _library)) if !process.ends_with(' ') => process,
        _ => writer,
    };
    Some((process, format!("{time} {rest}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_filed_under_its_process_whatever_it_says() {
        for (message, process) in [
            ("Dec 24 09:30:00 Phone Shop (Beta)[3] <Notice>: hi", Some("Shop (Beta)")),
            ("Dec 24 09:30:00 Phone Shop (Beta)(CFNetwork)[3] <Notice>: hi", Some("Shop (Beta)")),
            (
                "Dec  4 09:30:00 Phone Bank[3] <Notice>: a\nDec  4 09:30:00 Phone Shop[4] <Notice>: b",
                Some("Bank"),
            ),
            ("go-ios agent is not running [x]", None),
        ] {
            assert_eq!(parse(message).map(|(process, _)| process), process);
        }
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let said: String = (0..rng.usize(..20))
                .filter_map(|_| rng.choice(['[', ']', '(', ')', ' ', 'é', '\n', ':', '1']))
                .collect();
            assert_eq!(parse(&format!("Dec 24 09:30:00 Phone Bank[3] {said}")).unwrap().0, "Bank");
        }
    }
}
