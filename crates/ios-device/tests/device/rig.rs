//! What the tests share.

use std::{
    fmt::Debug,
    ops::Deref,
    sync::{Arc, Mutex},
    time::Duration,
};

use ios_device::{
    Apple, Attached, Device, DeviceError, Host, Lease, Pool, PoolOptions, Progress, Settings, Signing,
    Target, prepare_wda,
};
use ios_screen::Point;
use ios_stand_ins::{Link, Mac, Phone, Simulator, World};
use ios_wda::{Detail, LaunchOptions, Stroke, Wda};
use rustix::process::{Pid, Signal, kill_process};
use tokio::time::{sleep, timeout};

pub const SIM: &str = "SIM-1";
pub const PHONE: &str = "00008140-000A";
/// Never reached unless a test is about to fail, however busy the machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Rig {
    mac: Mac,
    pub settings: Settings,
}

impl Deref for Rig {
    type Target = Mac;

    fn deref(&self) -> &Mac {
        &self.mac
    }
}

impl Rig {
    pub fn new(simulators: Vec<Simulator>, phones: Vec<Phone>) -> Self {
        let mac = Mac::new(World { simulators, phones, ..World::default() });
        let host = Host { path: mac.path(), home: mac.home().into(), usbmuxd: mac.usbmuxd() };
        Self { settings: settings(host, mac.port_range(), mac.tunnel_port()), mac }
    }

    /// A booted simulator, with WebDriverAgent built.
    pub async fn simulator() -> Self {
        let rig = Self::new(vec![Simulator::iphone(SIM, "iPhone 17", true)], Vec::new());
        rig.prepare(Target::Simulator).await;
        rig
    }

    /// A phone, with WebDriverAgent signed for it.
    pub async fn phone(link: Link) -> Self {
        let mut rig = Self::new(Vec::new(), vec![Phone::ready(PHONE, "Test’s iPhone", link)]);
        rig.settings.wda.allow_wifi = link == Link::Wifi;
        rig.prepare(Target::Phone(Signing::default())).await;
        rig
    }

    pub async fn prepare(&self, target: Target) {
        prepare_wda(&self.settings, target, &quiet()).await.unwrap();
    }

    pub fn pool(&self) -> Pool {
        pool(&self.settings)
    }

    pub async fn open(&self, device: &str) -> (Pool, Lease) {
        let pool = self.pool();
        let lease = pool.acquire(Some(device), &quiet()).await.unwrap();
        (pool, lease)
    }

    pub async fn try_open(&self, device: &str) -> Result<Lease, DeviceError> {
        self.pool().acquire(Some(device), &quiet()).await
    }

    pub fn count(&self, text: &str) -> usize {
        self.calls(text).len()
    }

    pub fn change_phone(&self, change: impl FnOnce(&mut Phone)) {
        self.edit(|world| change(world.phone(PHONE).unwrap()));
    }

    /// Kills the latest tool whose command line contains `text`, and waits until it has gone.
    pub async fn crash(&self, text: &str) {
        kill(self.calls(text).last().unwrap().pid as i32);
        eventually(async || !self.survivors().iter().any(|process| process.contains(text))).await;
    }

    pub async fn all_gone(&self) {
        eventually(async || self.survivors().is_empty()).await;
    }
}

pub fn settings(host: Host, port_range: [u16; 2], tunnel_port: u16) -> Settings {
    let mut settings = Settings { host, ..Settings::default() };
    settings.wda.port_range = port_range;
    settings.wda.connect_timeout = PATIENCE;
    settings.goios.tunnel_api_port = tunnel_port;
    settings
}

pub fn pool(settings: &Settings) -> Pool {
    let options = PoolOptions { lock_dir: settings.host.home.join("leases") };
    Pool::new(vec![Arc::new(Apple::new(settings)), Arc::new(Attached::new(&settings.wda))], options)
}

pub fn quiet() -> Progress {
    Arc::new(|_| {})
}

pub fn recorder() -> (Progress, Arc<Mutex<Vec<String>>>) {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let kept = lines.clone();
    (Arc::new(move |line| kept.lock().unwrap().push(line.to_owned())), lines)
}

pub fn kill(pid: i32) {
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
}

pub async fn eventually(mut condition: impl AsyncFnMut() -> bool) {
    let poll = async {
        while !condition().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(PATIENCE, poll).await.expect("the condition never held");
}

#[track_caller]
pub fn assert_fails<T: Debug>(outcome: Result<T, DeviceError>, code: &str, words: &str) {
    let error = outcome.unwrap_err();
    let said = format!("{error}. {}", error.remedy());
    assert!(
        serde_json::json!(error.kind()) == code && said.contains(words),
        "expected {code} with {words:?}, got {error:?}"
    );
}

pub async fn shows(device: &dyn Device, text: &str) -> bool {
    Wda::new(device.transport()).source(Detail::Lean).await.unwrap().contains(text)
}

/// Opens Settings, taps General, and sees the page that it leads to.
pub async fn tap_general(device: &dyn Device) {
    let wda = Wda::new(device.transport());
    wda.launch("com.apple.Preferences", &LaunchOptions::default()).await.unwrap();
    let (mut row, mut before) = (None, None);
    eventually(async || {
        before = std::mem::replace(&mut row, middle_of("General", &wda.source(Detail::Lean).await.unwrap()));
        row.is_some() && row == before
    })
    .await;
    assert!(!shows(device, ABOUT).await);
    Wda::new(device.transport())
        .touch(
            &[Stroke::at(row.unwrap()).hold(Duration::from_millis(50))],
            Default::default(),
            Duration::ZERO,
        )
        .await
        .unwrap();
    eventually(async || shows(device, ABOUT).await).await;
}

/// A row that only the General page has.
pub const ABOUT: &str = "label=\"About\"";

fn middle_of(label: &str, xml: &str) -> Option<Point> {
    let element = xml.split('<').find(|element| element.contains(&format!(" label=\"{label}\"")))?;
    let number =
        |name: &str| element.split_once(&format!(" {name}=\""))?.1.split('"').next()?.parse::<f64>().ok();
    Some(Point { x: number("x")? + number("width")? / 2.0, y: number("y")? + number("height")? / 2.0 })
}
