//! The line to WebDriverAgent, and the recovery of requests that are safe to repeat.

use std::sync::Arc;
use std::time::Duration;

use ios_device::{DeviceKind, ErrorKind, Lease};
use ios_wda::{Wda, WdaError};
use tokio::time::{Instant, sleep, timeout};

use crate::failure::Fault;

/// What one request's failures may add up to, each weighed by how long it took to find and to mend.
const PATIENCE: u32 = 12;
const SESSION_WEIGHT: u32 = 1;
const FAULT_WEIGHT: u32 = 3;
const TIMEOUT_WEIGHT: u32 = 7;
const BACKOFF: Duration = Duration::from_millis(50);
/// How long a person gets to unlock their phone before a call gives up.
const UNLOCK_POLLS: u32 = 10;
const UNLOCK_POLL: Duration = Duration::from_millis(500);
/// How long an answer takes from a runner that is up, or known to be down.
const PROMPT_ANSWER: Duration = Duration::from_secs(2);

pub(crate) struct Link {
    pub device: Lease,
    pub wda: Arc<Wda>,
}

impl Link {
    pub fn new(device: Lease, request_timeout: Duration) -> Self {
        let wda = Arc::new(Wda::new(device.transport()).with_timeout(request_timeout));
        Self { device, wda }
    }

    /// Makes a request that changes nothing, again if need be.
    pub async fn ask<T, F>(&self, request: impl Fn() -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, WdaError>>,
    {
        let mut failures = 0;
        loop {
            match request().await {
                Ok(reply) => return Ok(reply),
                Err(error) => self.recover(error, &mut failures).await?,
            }
        }
    }

    /// Gets ready to try again after `error`, or gives up. `failures` counts towards the bound.
    pub async fn recover(&self, error: WdaError, failures: &mut u32) -> Result<(), Fault> {
        *failures += match error {
            WdaError::NoSession | WdaError::SessionEnded => SESSION_WEIGHT,
            WdaError::TimedOut(_) => TIMEOUT_WEIGHT,
            _ => FAULT_WEIGHT,
        };
        if *failures > PATIENCE {
            return Err(error.into());
        }
        let backoff = BACKOFF * failures.pow(2) / FAULT_WEIGHT;
        match error {
            // The client opens a new session by itself.
            WdaError::NoSession | WdaError::SessionEnded => Ok(()),
            WdaError::Locked => self.unlock().await,
            WdaError::Stale(_) | WdaError::Failed(_) => {
                sleep(backoff).await;
                Ok(())
            }
            WdaError::Unreachable(_) | WdaError::ReplyLost(_) | WdaError::TimedOut(_) => {
                sleep(backoff).await;
                let began = Instant::now();
                let Err(cause) = self.device.revive().await else { return Ok(()) };
                // A runner that is just not back yet says so at once. Waiting mends nothing else.
                let may_return =
                    matches!(cause.kind(), ErrorKind::RunnerCrashed | ErrorKind::DeviceUnavailable);
                let is_worth_a_retry =
                    may_return && began.elapsed() < PROMPT_ANSWER && *failures + FAULT_WEIGHT <= PATIENCE;
                if is_worth_a_retry { Ok(()) } else { Err(cause.into()) }
            }
            WdaError::BadUrl(_) | WdaError::NotWda(_) | WdaError::Missing(_) | WdaError::Invalid(_) => {
                Err(error.into())
            }
        }
    }

    /// Unlocks a simulator. A phone is its owner's to unlock, so that is only waited for.
    async fn unlock(&self) -> Result<(), Fault> {
        if self.device.info().kind != DeviceKind::Phone && self.wda.unlock().await.is_ok() {
            return Ok(());
        }
        for _ in 0..UNLOCK_POLLS {
            sleep(UNLOCK_POLL).await;
            if !self.wda.is_locked().await? {
                return Ok(());
            }
        }
        Err(WdaError::Locked.into())
    }

    pub async fn close(self) {
        // A runner that does not answer has no session worth ending.
        if !matches!(timeout(PROMPT_ANSWER, self.wda.end_session()).await, Ok(Ok(()))) {
            tracing::debug!("WebDriverAgent did not confirm the end of the session");
        }
    }
}
