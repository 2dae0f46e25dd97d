//! Waits for a child to become ready, while reading its output for the reason that it will not.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::{DeviceError, ErrorKind, error::Result, process::Daemon};

const POLL: Duration = Duration::from_millis(100);
/// The first sign of failure is often followed by a more exact one.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Returns once `probe` succeeds.
pub(super) async fn poll<F: Future<Output = bool>>(probe: impl Fn() -> F) {
    while !probe().await {
        sleep(POLL).await;
    }
}

/// The start of one child, under one deadline.
pub(crate) struct Stage {
    what: &'static str,
    on_exit: ErrorKind,
    on_timeout: ErrorKind,
    limit: Duration,
    deadline: Instant,
}

impl Stage {
    pub fn new(what: &'static str, on_exit: ErrorKind, on_timeout: ErrorKind, limit: Duration) -> Self {
        Self { what, on_exit, on_timeout, limit, deadline: Instant::now() + limit }
    }

    /// Waits for a line in which `find` finds something.
    pub async fn until_line<T>(&self, child: &mut Daemon, find: impl Fn(&str) -> Option<T>) -> Result<T> {
        let found = timeout_at(self.deadline, async {
            while let Some(line) = child.next_line().await {
                if let Some(found) = find(&line) {
                    return Some(found);
                }
                if child.diagnosis().known().is_some() {
                    let _ = timeout(LAST_WORDS, async { while child.next_line().await.is_some() {} }).await;
                    break;
                }
            }
            None
        });
        match found.await {
            Ok(Some(found)) => Ok(found),
            Ok(None) => {
                Err(child.diagnosis().or(self.on_exit, &format!("{} exited as it started", self.what)))
            }
            Err(_) => Err(self.too_slow(child)),
        }
    }

    /// Waits for `ready`.
    pub async fn until(&self, child: &mut Daemon, ready: impl Future<Output = ()>) -> Result<()> {
        tokio::select! {
            () = ready => Ok(()),
            failure = self.until_line(child, |_| None) => failure,
        }
    }

    fn too_slow(&self, child: &Daemon) -> DeviceError {
        let what = format!("{} was not ready within {} s", self.what, self.limit.as_secs_f64());
        child.diagnosis().or(self.on_timeout, &what)
    }
}
