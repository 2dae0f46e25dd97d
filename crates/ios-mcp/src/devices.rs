//! Opens sessions on simulators, phones, attached runners and the virtual iPhone.

use std::sync::Arc;

use ios_session::device::{
    Apple, Attached, DeviceKind, DeviceSource, Lease, Listing, Pool, PoolOptions, Report, doctor, doctor_for,
};
use ios_session::{Action, Call, Code, Failure, LaunchOptions, Session, Settings};

use crate::{Config, Desk, SelfTest, selftest};

/// Every device that this machine can reach. Clones share them.
#[derive(Clone)]
pub struct Devices {
    config: Arc<Config>,
    pool: Arc<Pool>,
}

impl Devices {
    /// Runs nothing until a device is listed or opened.
    pub fn new(config: &Config) -> Self {
        let sources: Vec<Arc<dyn DeviceSource>> = vec![
            Arc::new(Attached::new(&config.devices.wda)),
            Arc::new(Apple::new(&config.devices)),
            #[cfg(feature = "virtual")]
            Arc::new(crate::virtual_device::VirtualSource::default()),
        ];
        let pool = Pool::new(sources, PoolOptions { lock_dir: config.state_dir.join("locks") });
        Self { config: Arc::new(config.clone()), pool: Arc::new(pool) }
    }

    /// The settings in force.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The devices, with whatever blocks each.
    pub async fn list(&self) -> Listing {
        self.pool.list().await
    }

    /// Checks the way to one device, or with no name every way.
    pub async fn doctor(&self, device: Option<&str>) -> Report {
        match device {
            Some(device) => doctor_for(&self.config.devices, &self.pool, device).await,
            None => doctor(&self.config.devices).await,
        }
    }

    /// Opens a device by name, id or URL, and launches `app` if given, restarting it if `fresh`.
    ///
    /// With no name it is the configured device or a booted simulator, never a phone or the virtual iPhone.
    pub async fn open(
        &self,
        device: Option<&str>,
        app: Option<&str>,
        fresh: bool,
        call: &Call,
    ) -> Result<Session, Failure> {
        let opened = call.cancel.run_until_cancelled(self.connect(device, call)).await;
        let cancelled = || {
            Failure::new(
                Code::Cancelled,
                "cancelled while the device was opening",
                "Open it again; it goes on starting meanwhile.",
            )
        };
        let session = opened.ok_or_else(cancelled)??;
        if let Err(failure) = launch(&session, app, fresh, call).await {
            session.close().await;
            return Err(failure);
        }
        Ok(session)
    }

    /// Stops every runner that was started. Nothing can be opened afterwards.
    pub async fn shutdown(&self) {
        self.pool.shutdown().await;
    }

    /// Runs the [`selftest`] on a device, named as for [`Devices::open`].
    pub async fn selftest(&self, device: Option<&str>, call: &Call) -> Result<SelfTest, Failure> {
        let (lease, settings) = self.lease(device, call).await?;
        selftest(lease, settings, call).await
    }

    async fn connect(&self, device: Option<&str>, call: &Call) -> Result<Session, Failure> {
        let (lease, settings) = self.lease(device, call).await?;
        let session = Session::open(lease, settings).await?;
        let desk = Desk::new(&self.config);
        session.heed_halt_file(desk.halt_file());
        session.keep_trust_in(desk.trusted_apps());
        Ok(session)
    }

    /// A device, and the settings for its kind.
    async fn lease(&self, device: Option<&str>, call: &Call) -> Result<(Lease, Settings), Failure> {
        let progress = call.progress.clone().unwrap_or_else(|| Arc::new(|_| {}));
        let lease = self.pool.acquire(device.or(self.config.default_device.as_deref()), &progress).await?;
        let mut settings = self.config.session.clone();
        if let (DeviceKind::Phone, Some(policy)) = (lease.info().kind, &self.config.phone_policy) {
            settings.policy = policy.clone();
        }
        Ok((lease, settings))
    }
}

pub(crate) async fn launch(
    session: &Session,
    app: Option<&str>,
    fresh: bool,
    call: &Call,
) -> Result<(), Failure> {
    let Some(app) = app else { return Ok(()) };
    session
        .act(Action::Launch { app: app.into(), fresh, options: LaunchOptions::default() }, call)
        .await
        .map(drop)
}
