//! Gives each device ports of its own.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};

use tokio::net::TcpSocket;

use crate::{ErrorKind, Settings, error::Result, lock::Lock};

const VIDEO_OFFSET: u16 = 1000;
/// A tunnel agent also listens on the ports just above its own.
const TUNNEL_SPACING: u16 = 10;

/// Ports that were free, and that no other process of ours takes while this is kept.
pub(super) struct Ports {
    pub wda: u16,
    pub video: u16,
    pub tunnel: u16,
    _lock: Lock,
}

impl Ports {
    pub fn claim(settings: &Settings) -> Result<Self> {
        let [first, last] = settings.wda.port_range;
        for wda in first.max(1)..=last {
            let tunnel = (wda - first).saturating_add(1).saturating_mul(TUNNEL_SPACING);
            let others = (wda.checked_add(VIDEO_OFFSET), settings.goios.tunnel_api_port.checked_add(tunnel));
            let (Some(video), Some(tunnel)) = others else { break };
            if let Some(lock) = Lock::take(&settings.host.lock_dir(), &format!("port-{wda}"))?
                && [wda, video, tunnel].into_iter().all(is_free)
            {
                return Ok(Self { wda, video, tunnel, _lock: lock });
            }
        }
        Err(ErrorKind::DeviceNotReady.because(
            format!("no port from {first} to {last} is free"),
            "Widen wda.port_range, or wait a minute: a port stays taken for a while after its runner stops.",
        ))
    }
}

/// Binds as WebDriverAgent does, without SO_REUSEADDR, which on macOS would hide a wildcard listener.
fn is_free(port: u16) -> bool {
    let bind = |socket: io::Result<TcpSocket>, ip: IpAddr| socket?.bind(SocketAddr::new(ip, port));
    // A host without IPv6 fails in other ways.
    let taken_on_v6 = bind(TcpSocket::new_v6(), Ipv6Addr::LOCALHOST.into())
        .is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse);
    !taken_on_v6 && bind(TcpSocket::new_v4(), Ipv4Addr::LOCALHOST.into()).is_ok()
}
