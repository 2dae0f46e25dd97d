//! The tunnel that go-ios needs to start a test on iOS 17 and later.

use std::{fs, os::unix::fs::DirBuilderExt, time::Duration};

use bytes::Bytes;
use ios_wda::{HttpTransport, Transport};
use tokio::time::timeout;

use super::readiness::{Stage, poll};
use crate::{
    DeviceInfo, ErrorKind, Progress, Settings, TunnelMode,
    error::{AtPath, Result},
    process::{Daemon, Ending, registry::Role},
    tools::{
        go_ios::{self, GoIos, path_flag},
        version_numbers,
    },
};

/// The first go-ios that can start a test on iOS 14 to 16.
const FIRST_FOR_OLD_PHONES: [u32; 3] = [1, 3, 0];
const FIRST_WITH_ROOTLESS_TUNNEL: [u32; 3] = [17, 4, 1];
const ANSWER_LIMIT: Duration = Duration::from_secs(3);

/// Where a phone's tunnel comes from.
pub(crate) enum Tunnel {
    NotNeeded,
    /// The user's own agent has one.
    Running,
    StartedOnDemand,
}

impl Tunnel {
    /// Fails if go-ios is known to be unable to start this phone's runner.
    pub async fn of(settings: &Settings, phone: &DeviceInfo) -> Result<Self> {
        let goios = &settings.goios;
        let version = go_ios::version(settings).await?;
        if phone.is_before_ios_17() {
            if is_before(&version, &FIRST_FOR_OLD_PHONES) {
                let cause = format!("go-ios {version} is too old for iOS {}", phone.os_version);
                return Err(ErrorKind::ToolchainMissing.because(cause, "Run `npm install -g go-ios`."));
            }
            return Ok(Self::NotNeeded);
        }
        if is_up(GoIos::new(settings, &phone.id)).await {
            return Ok(Self::Running);
        }
        let forbidden = "the settings forbid starting one";
        let (why, command) = match goios.tunnel_mode {
            _ if is_before(&phone.os_version, &FIRST_WITH_ROOTLESS_TUNNEL) => {
                ("before iOS 17.4.1 only root can start one", "sudo ios tunnel start")
            }
            TunnelMode::Userspace if goios.auto_start_tunnel => return Ok(Self::StartedOnDemand),
            TunnelMode::Userspace => (forbidden, "ios tunnel start --userspace"),
            TunnelMode::Kernel => (forbidden, "sudo ios tunnel start"),
        };
        Err(ErrorKind::TunnelDown.because(
            format!("there is no tunnel to {:?}, and {why}", phone.name),
            format!("Run `{command} --tunnel-info-port={}`, and leave it running.", goios.tunnel_api_port),
        ))
    }
}

/// A version that has no number, such as go-ios's `local-build`, is taken to be new.
fn is_before(version: &str, first: &[u32]) -> bool {
    let numbers = version_numbers(version);
    !numbers.is_empty() && numbers.as_slice() < first
}

/// Starts an agent for this phone alone, so that no other process comes to depend on our child.
pub(super) async fn start(go_ios: GoIos<'_>, progress: &Progress) -> Result<Daemon> {
    progress("Starting a tunnel; tap Trust if the phone asks");
    let Settings { host, wda, .. } = go_ios.settings;
    // go-ios would otherwise write its keys into the working directory.
    let pairing = host.state_dir().join("pairing");
    fs::DirBuilder::new().mode(0o700).recursive(true).create(&pairing).at(&pairing)?;

    let agent =
        go_ios.command(&["tunnel", "start", "--userspace"]).arg(path_flag("--pair-record-path", &pairing));
    let mut agent = agent.spawn(Ending::Terminate, &[])?.recorded(host, Role::Tunnel, go_ios.udid).await?;
    let stage = Stage::new("the tunnel", ErrorKind::TunnelDown, ErrorKind::TunnelDown, wda.startup_timeout);
    let ready = stage.until(&mut agent, poll(|| is_up(go_ios))).await;
    agent.keep_if(ready).await.map(|(agent, ())| agent)
}

async fn is_up(go_ios: GoIos<'_>) -> bool {
    let agent = HttpTransport::new(&format!("http://{}:{}", go_ios.agent_host, go_ios.agent_port), None);
    let request = http::Request::get(format!("/tunnel/{}", go_ios.udid)).body(Bytes::new());
    let (Ok(agent), Ok(request)) = (agent, request) else { return false };
    // Older agents answer 200 with an empty record for a phone that they do not know.
    let names_phone = |body: &Bytes| String::from_utf8_lossy(body).contains(go_ios.udid);
    matches!(timeout(ANSWER_LIMIT, agent.send(request)).await,
        Ok(Ok(reply)) if reply.status().is_success() && names_phone(reply.body()))
}
