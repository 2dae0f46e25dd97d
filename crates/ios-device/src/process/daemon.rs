//! A child that runs until it is stopped.

use std::{path::PathBuf, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    net::unix::pipe,
    process::Child,
    time::timeout,
};

use super::{
    Ending, Program,
    registry::{self, Role},
    watchdog::{self, Watchdog},
};
use crate::{Host, diagnosis::Diagnosis, error::Result};

/// Longer lines are handed over in pieces.
const LINE_BYTES: u64 = 64 << 10;
/// A grandchild may keep the pipe open, so after the child exits only silence ends its output.
const SILENCE_AFTER_EXIT: Duration = Duration::from_secs(1);

/// A running child. Dropping it ends the child in the background.
pub(crate) struct Daemon {
    watchdog: Watchdog,
    child: Child,
    ending: Ending,
    output: Option<BufReader<pipe::Receiver>>,
    line: Vec<u8>,
    diagnosis: Diagnosis,
    record: Option<PathBuf>,
}

impl Daemon {
    pub(super) fn new(
        program: Program,
        watchdog: Watchdog,
        child: Child,
        output: pipe::Receiver,
        ending: Ending,
    ) -> Self {
        let (output, diagnosis) = (Some(BufReader::new(output)), Diagnosis::new(program));
        Self { watchdog, child, ending, output, line: Vec::new(), diagnosis, record: None }
    }

    /// Writes the child down, so that a later process can prove that it is ours.
    pub async fn recorded(mut self, host: &Host, role: Role, device: &str) -> Result<Self> {
        if let (Some(group), Ok(child)) = (self.watchdog.group(), watchdog::pid(&self.child)) {
            self.record = Some(registry::record(host, role, device, self.ending, group, child).await?);
        }
        Ok(self)
    }

    /// The next line of output, or `None` at its end. Safe to cancel.
    pub async fn next_line(&mut self) -> Option<String> {
        let mut output = self.output.as_mut()?.take(LINE_BYTES);
        let read = output.read_until(b'\n', &mut self.line);
        tokio::pin!(read);
        tokio::select! {
            biased;
            _ = &mut read => {}
            _ = self.child.wait() => drop(timeout(SILENCE_AFTER_EXIT, read).await),
        }
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
        self.diagnosis.read(&line);
        (!bytes.is_empty()).then_some(line)
    }

    /// What the output so far says went wrong.
    pub fn diagnosis(&self) -> &Diagnosis {
        &self.diagnosis
    }

    /// Leaves the child running if its start went well, and stops it otherwise.
    pub async fn keep_if<T>(mut self, started: Result<T>) -> Result<(Self, T)> {
        self.discard_output();
        match started {
            Ok(found) => Ok((self, found)),
            Err(error) => {
                self.stop().await;
                Err(error)
            }
        }
    }

    /// Throws further output away, since a child blocks on a full pipe.
    fn discard_output(&mut self) {
        if let Some(mut output) = self.output.take() {
            tokio::spawn(async move { tokio::io::copy_buf(&mut output, &mut tokio::io::sink()).await });
        }
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Whether the device's next owner stopped this child.
    pub fn was_evicted(&self) -> bool {
        self.record.as_ref().is_some_and(|record| !record.exists())
    }

    pub(super) async fn succeeded(&mut self) -> bool {
        self.child.wait().await.is_ok_and(|status| status.success())
    }

    /// Clears up after a child that has exited.
    pub(super) fn finish(self) -> Diagnosis {
        self.watchdog.kill();
        self.diagnosis
    }

    /// Ends the child and waits for it. Returns whether it exited by itself, rather than being killed.
    pub async fn stop(mut self) -> bool {
        self.discard_output();
        self.watchdog.end(&mut self.child).await;
        if let Some(record) = &self.record {
            let _ = std::fs::remove_file(record);
        }
        matches!(self.child.try_wait(), Ok(Some(status)) if status.code().is_some())
    }
}
