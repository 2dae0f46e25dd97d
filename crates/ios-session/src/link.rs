//! The line to WebDriverAgent, and the recovery of requests that are safe to repeat.

use std::sync::Arc;
use std::time::Duration;

use ios_device::{DeviceKind, Lease};
use ios_wda::{Wda, WdaError};
use tokio::time::{sleep, timeout};

use crate::failure::Fault;

const RETRIES: u32 = 3;
const BACKOFF: Duration = Duration::from_millis(250);
/// How long a person gets to unlock their phone before a call gives up.
const UNLOCK_POLLS: u32 = 10;
const UNLOCK_POLL: Duration = Duration::from_millis(500);
const GOODBYE: Duration = Duration::from_secs(2);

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
        // A timeout has already cost the caller a long wait.
        *failures += if matches!(error, WdaError::TimedOut(_)) { 2 } else { 1 };
        if *failures > RETRIES {
            return Err(error.into());
        }
        match error {
            // The client opens a new session by itself.
            WdaError::NoSession | WdaError::SessionEnded => Ok(()),
            WdaError::Locked => self.unlock().await,
            WdaError::Stale(_) | WdaError::Failed(_) => {
                sleep(BACKOFF).await;
                Ok(())
            }
            WdaError::Unreachable(_) | WdaError::ReplyLost(_) | WdaError::TimedOut(_) => {
                sleep(BACKOFF * *failures).await;
                match self.device.revive().await {
                    Err(cause) if *failures == RETRIES => Err(cause.into()),
                    _ => Ok(()),
                }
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
        if !matches!(timeout(GOODBYE, self.wda.end_session()).await, Ok(Ok(()))) {
            tracing::debug!("WebDriverAgent did not confirm the end of the session");
        }
    }
}
