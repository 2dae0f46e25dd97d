//! Gives each device ports of its own.

use std::{
    fs, io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};

use tokio::net::TcpSocket;

use crate::{
    DeviceInfo, ErrorKind, Host, Route, Settings,
    error::{AtPath, Result},
    lock::Lock,
};

const VIDEO_OFFSET: u16 = 1000;
/// A tunnel agent also listens on the ports just above its own.
const TUNNEL_SPACING: u16 = 10;

/// Ports that were free, and that no other process of ours takes while this is kept.
pub(crate) struct Ports {
    pub wda: u16,
    pub video: u16,
    pub tunnel: u16,
    _lock: Lock,
}

impl Ports {
    pub fn claim(settings: &Settings, device: &DeviceInfo) -> Result<Self> {
        let [first, last] = settings.wda.port_range;
        // A phone's last port may still be taken on the phone, where we cannot look, and that would be fatal.
        let latest_file = settings.host.state_dir().join(format!("port-{}", device.id));
        let latest: Option<u16> = fs::read_to_string(&latest_file).ok().and_then(|text| text.parse().ok());
        let mut candidates: Vec<u16> = (first.max(1)..=last).collect();
        candidates.sort_by_key(|&port| Some(port) <= latest);
        for wda in candidates {
            let tunnel = (wda - first).saturating_add(1).saturating_mul(TUNNEL_SPACING);
            let others = (wda.checked_add(VIDEO_OFFSET), settings.goios.tunnel_api_port.checked_add(tunnel));
            let (Some(video), Some(tunnel)) = others else { continue };
            if let Some(mut lock) = Lock::take(&settings.host.lock_dir(), &lock_name(wda))?
                && [wda, video, tunnel].into_iter().all(is_free)
            {
                if device.route == Route::Simulator {
                    lock.note(&device.id);
                } else {
                    fs::write(&latest_file, wda.to_string()).at(&latest_file)?;
                }
                return Ok(Self { wda, video, tunnel, _lock: lock });
            }
        }
        Err(ErrorKind::DeviceNotReady.because(
            format!("no port from {first} to {last} is free"),
            "Widen wda.port_range, or wait a minute: a port stays taken for a while after its runner stops.",
        ))
    }

    /// The simulator whose runner one of our processes keeps on that port of this host.
    pub fn simulator_at(host: &Host, port: u16) -> Option<String> {
        Lock::purpose(&host.lock_dir(), &lock_name(port))
    }
}

fn lock_name(port: u16) -> String {
    format!("port-{port}")
}

/// Binds as WebDriverAgent does, without SO_REUSEADDR, which on macOS would hide a wildcard listener.
fn is_free(port: u16) -> bool {
    let bind = |socket: io::Result<TcpSocket>, ip: IpAddr| socket?.bind(SocketAddr::new(ip, port));
    // A host without IPv6 fails in other ways.
    let taken_on_v6 = bind(TcpSocket::new_v6(), Ipv6Addr::LOCALHOST.into())
        .is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse);
    !taken_on_v6 && bind(TcpSocket::new_v4(), Ipv4Addr::LOCALHOST.into()).is_ok()
}
