//! The `wda`, `simulator` and `goios` sections of the settings, and the host that they apply to.

use std::{
    env,
    ffi::{OsStr, OsString},
    path::PathBuf,
    time::Duration,
};

use ios_wda::Address;
use serde::{Deserialize, Serialize};

/// Everything that decides how devices are found and run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The `wda` section.
    pub wda: WdaSettings,
    /// The `simulator` section.
    pub simulator: SimulatorSettings,
    /// The `goios` section.
    pub goios: GoIosSettings,
    /// Taken from the environment, never from a file.
    #[serde(skip)]
    pub host: Host,
}

/// How WebDriverAgent is built, started and reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WdaSettings {
    /// Where runners listen. Anything but loopback is refused, as WebDriverAgent has no authentication.
    pub host: String,
    /// The first and last port for runners. Each one's video uses the port 1000 higher.
    pub port_range: [u16; 2],
    /// How long an attached WebDriverAgent may take over its first answer.
    #[serde(rename = "connect_timeout_s", with = "seconds")]
    pub connect_timeout: Duration,
    /// How long one request may take.
    #[serde(rename = "request_timeout_s", with = "seconds")]
    pub request_timeout: Duration,
    /// How long a runner may take to start.
    #[serde(rename = "startup_timeout_s", with = "seconds")]
    pub startup_timeout: Duration,
    /// How long a phone's runner is kept without a request; 0 keeps it.
    #[serde(rename = "idle_timeout_s", with = "seconds")]
    pub idle_timeout: Duration,
    /// A runner that the user installed on a cabled phone. Used only if changed, and if there is no build.
    pub bundle_id: String,
    /// A WebDriverAgent that someone else runs.
    pub base_url: Option<Address>,
    /// The video stream that goes with `base_url`.
    pub mjpeg_url: Option<Address>,
    /// The folder for WebDriverAgent's source and builds.
    pub home: Option<PathBuf>,
    /// A signed runner to install on cabled phones in place of ours.
    pub runner_app_path: Option<PathBuf>,
    /// An `.xctestrun` file to run in place of ours.
    pub xctestrun_path: Option<PathBuf>,
    /// Whether a runner that died is started again.
    pub auto_heal: bool,
    /// Whether a phone may be driven over Wi-Fi, where anyone on the network can drive it too.
    pub allow_wifi: bool,
}

impl Default for WdaSettings {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port_range: [8100, 8199],
            connect_timeout: Duration::from_secs(10),
            request_timeout: Duration::from_secs(25),
            startup_timeout: Duration::from_secs(90),
            idle_timeout: Duration::from_secs(300),
            bundle_id: "com.facebook.WebDriverAgentRunner.xctrunner".into(),
            base_url: None,
            mjpeg_url: None,
            home: None,
            runner_app_path: None,
            xctestrun_path: None,
            auto_heal: true,
            allow_wifi: false,
        }
    }
}

/// How simulators are shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SimulatorSettings {
    /// Whether opening a simulator also opens its window.
    pub show_window: bool,
}

impl Default for SimulatorSettings {
    fn default() -> Self {
        Self { show_window: true }
    }
}

/// How go-ios reaches cabled phones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GoIosSettings {
    /// The go-ios program.
    pub binary: PathBuf,
    /// The host of a tunnel agent that the user runs.
    pub tunnel_api_host: String,
    /// That agent's port. Our own agents take ports above it.
    pub tunnel_api_port: u16,
    /// Whether to start a tunnel for a phone that has none.
    pub auto_start_tunnel: bool,
    /// The kind of tunnel.
    pub tunnel_mode: TunnelMode,
}

impl Default for GoIosSettings {
    fn default() -> Self {
        Self {
            binary: "ios".into(),
            tunnel_api_host: "127.0.0.1".into(),
            tunnel_api_port: 28100,
            auto_start_tunnel: true,
            tunnel_mode: TunnelMode::Userspace,
        }
    }
}

/// The kind of tunnel that go-ios makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TunnelMode {
    /// Needs no privileges, so it can be started for the user.
    Userspace,
    /// Needs root, so the user starts it.
    Kernel,
}

/// The machine that tools run on.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    /// Where tools are looked for, as in `PATH`.
    pub path: OsString,
    /// The user's home folder.
    pub home: PathBuf,
    /// usbmuxd's socket.
    pub usbmuxd: PathBuf,
}

impl Host {
    /// What children need of the environment in order to agree with us.
    pub(crate) fn variables(&self) -> [(&str, &OsStr); 2] {
        [("PATH", &self.path), ("HOME", self.home.as_os_str())]
    }

    /// Where locks, builds and pairing records are kept.
    pub(crate) fn state_dir(&self) -> PathBuf {
        self.home.join(".ios-mcp")
    }

    pub(crate) fn lock_dir(&self) -> PathBuf {
        self.state_dir().join("locks")
    }
}

impl Default for Host {
    /// This process's own `PATH`, home and `USBMUXD_SOCKET_ADDRESS`.
    fn default() -> Self {
        let usbmuxd = env::var("USBMUXD_SOCKET_ADDRESS").unwrap_or_else(|_| "/var/run/usbmuxd".into());
        Self {
            path: env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into()),
            home: env::home_dir().unwrap_or_else(env::temp_dir),
            usbmuxd: usbmuxd.trim_start_matches("unix://").into(),
        }
    }
}

mod seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    const WEEK: f64 = 7.0 * 24.0 * 3600.0;

    pub fn serialize<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(duration.as_secs_f64())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        match f64::deserialize(deserializer)? {
            seconds @ 0.0..=WEEK => Ok(Duration::from_secs_f64(seconds)),
            other => Err(D::Error::custom(format!("expected 0 to {WEEK} seconds, not {other}"))),
        }
    }
}
