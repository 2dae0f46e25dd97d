//! The line to the device's driver, and the recovery of calls that are safe to repeat.

use std::sync::Arc;
use std::time::Duration;

use ios_device::driver::{Driver, DriverError, Trouble};
use ios_device::{Device, DeviceKind, ErrorKind, Lease};
use tokio::time::{Instant, sleep, timeout};

use crate::api::Fault;
use crate::report::Redaction;
use crate::wait::{BACKOFF, PERSON_UNLOCKS, RUNNER_ANSWERS, UNLOCK_POLL, Wait};

/// What one call's failures may add up to, each weighed by how long it took to find and to mend.
const PATIENCE: u32 = 12;
const SESSION_WEIGHT: u32 = 1;
const FAULT_WEIGHT: u32 = 3;
const TIMEOUT_WEIGHT: u32 = 7;

pub struct Link {
    device: Lease,
    driver: Arc<dyn Driver>,
    redaction: Arc<Redaction>,
}

/// How much has gone wrong with one call so far.
#[derive(Default)]
pub struct Setbacks(u32);

impl Setbacks {
    pub fn any(&self) -> bool {
        self.0 > 0
    }
}

pub fn locked() -> Fault {
    DriverError { trouble: Trouble::Locked, message: "the device is locked".into() }.into()
}

impl Link {
    pub fn new(device: Lease, request_timeout: Duration, redaction: Arc<Redaction>) -> Self {
        Self { driver: device.driver(request_timeout), device, redaction }
    }

    pub fn device(&self) -> &dyn Device {
        &*self.device
    }

    pub fn driver(&self) -> &Arc<dyn Driver> {
        &self.driver
    }

    /// Makes a call once. An error's message may quote the screen or the keys, so it is scrubbed.
    pub async fn once<'a, T, F>(&'a self, call: impl FnOnce(&'a dyn Driver) -> F) -> Result<T, DriverError>
    where
        F: Future<Output = Result<T, DriverError>>,
    {
        let reply = call(&*self.driver).await;
        reply.map_err(|error| DriverError { message: self.redaction.scrub(&error.message), ..error })
    }

    /// Makes a call that changes nothing, again if need be.
    pub async fn ask<'a, T, F>(&'a self, call: impl Fn(&'a dyn Driver) -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, DriverError>>,
    {
        let mut setbacks = Setbacks::default();
        loop {
            match self.once(&call).await {
                Ok(reply) => return Ok(reply),
                Err(error) => self.recover(error, &mut setbacks).await?,
            }
        }
    }

    /// Gets ready to try again after `error`, or gives up.
    pub async fn recover(&self, error: DriverError, Setbacks(weight): &mut Setbacks) -> Result<(), Fault> {
        *weight += match error.trouble {
            Trouble::NoSession | Trouble::SessionEnded => SESSION_WEIGHT,
            Trouble::TimedOut => TIMEOUT_WEIGHT,
            _ => FAULT_WEIGHT,
        };
        if *weight > PATIENCE {
            return Err(error.into());
        }
        let backoff = BACKOFF * weight.pow(2) / FAULT_WEIGHT;
        match error.trouble {
            // The driver opens a new session by itself.
            Trouble::NoSession | Trouble::SessionEnded => Ok(()),
            Trouble::Locked => self.unlock().await,
            Trouble::NoSnapshot | Trouble::Failed => {
                sleep(backoff).await;
                Ok(())
            }
            Trouble::Unreachable | Trouble::ReplyLost | Trouble::TimedOut => {
                sleep(backoff).await;
                let began = Instant::now();
                let Err(cause) = self.device.revive().await else { return Ok(()) };
                // A runner that is just not back yet says so at once. Waiting mends nothing else.
                let may_return =
                    matches!(cause.kind(), ErrorKind::RunnerCrashed | ErrorKind::DeviceUnavailable);
                let is_worth_a_retry =
                    may_return && began.elapsed() < RUNNER_ANSWERS && *weight + FAULT_WEIGHT <= PATIENCE;
                if is_worth_a_retry { Ok(()) } else { Err(cause.into()) }
            }
            Trouble::BadAddress | Trouble::Garbled | Trouble::Missing | Trouble::Rejected => {
                Err(error.into())
            }
        }
    }

    /// Unlocks a simulator. A phone is its owner's to unlock, so that is only waited for.
    pub async fn unlock(&self) -> Result<(), Fault> {
        if self.device.info().kind != DeviceKind::Phone && self.driver.unlock().await.is_ok() {
            return Ok(());
        }
        let mut wait = Wait::up_to(PERSON_UNLOCKS);
        while wait.again_after("locked", UNLOCK_POLL).await {
            if !self.once(Driver::is_locked).await? {
                return Ok(());
            }
        }
        Err(wait.fail(locked()))
    }

    pub async fn close(&self) {
        // A runner that does not answer has no session worth ending.
        if !matches!(timeout(RUNNER_ANSWERS, self.driver.close()).await, Ok(Ok(()))) {
            tracing::debug!("the driver did not confirm the end of the session");
        }
    }
}
