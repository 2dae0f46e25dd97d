//! Keeps a script's requests from the devices' ports, where a tap would pass no gate.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Mutex, MutexGuard, PoisonError};

use reqwest::Url;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::access::denied;

/// WebDriverAgent serves its video whether or not we were told where: by default here, and a forward often 1000 above its own port.
const VIDEO_PORT: u16 = 9100;
const USUAL_PORTS: std::ops::Range<u16> = 8100..8200;

#[derive(Default)]
pub(super) struct Fence(Mutex<State>);

#[derive(Default)]
struct State {
    devices: Vec<Url>,
    /// What each checked name led to. The connection goes there, or a name could lead elsewhere when asked again.
    checked: HashMap<String, Vec<SocketAddr>>,
}

impl Fence {
    pub fn surround(&self, devices: &[String]) {
        self.state().devices = devices.iter().filter_map(|device| Url::parse(device).ok()).collect();
    }

    /// Refuses a URL that leads to a device's port, however it is spelt. Only then can it block on a look-up.
    pub fn admit(&self, url: &Url) -> io::Result<()> {
        let Some(port) = url.port_or_known_default() else { return Ok(()) };
        let mut devices = self.state().devices.clone();
        devices.retain(|device| listens_on(device, port));
        if devices.is_empty() {
            return Ok(());
        }
        let targets = addresses(url);
        let theirs: Vec<_> = devices.iter().flat_map(addresses).collect();
        // A device has more addresses than the one we know: a simulator has this machine's, and a cabled phone one on Wi-Fi.
        let may_be_theirs = |ip: &IpAddr| match url.port() {
            _ if theirs.contains(ip) => true,
            Some(_) => is_this_machine(ip) || is_nearby(ip),
            None => is_this_machine(ip) && theirs.iter().any(is_this_machine),
        };
        if targets.iter().any(may_be_theirs) || devices.iter().any(|device| device.host() == url.host()) {
            return Err(denied(&format!(
                "port {port} there is a device's, which a script never reaches; use a flow's own commands"
            )));
        }
        if let Some(name) = url.domain() {
            self.state()
                .checked
                .insert(name.to_owned(), targets.into_iter().map(|ip| (ip, 0).into()).collect());
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Resolve for Fence {
    fn resolve(&self, name: Name) -> Resolving {
        let checked = self.state().checked.get(name.as_str()).cloned();
        Box::pin(async move {
            let found = match checked {
                Some(found) => found,
                None => tokio::net::lookup_host((name.as_str(), 0)).await?.collect(),
            };
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

fn listens_on(device: &Url, port: u16) -> bool {
    let own = device.port_or_known_default().unwrap_or_default();
    port == own || port == VIDEO_PORT || (USUAL_PORTS.contains(&own) && port == own + 1000)
}

fn addresses(url: &Url) -> Vec<IpAddr> {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    // A proxy may take these for itself, though our own resolver does not know them.
    let is_loopback = host.trim_end_matches('.').rsplit('.').next() == Some("localhost");
    let found = (if is_loopback { "127.0.0.1" } else { host }, 0).to_socket_addrs();
    found.into_iter().flatten().map(|address| address.ip().to_canonical()).collect()
}

/// Only an address of this machine can be bound. Nothing is sent.
fn is_this_machine(ip: &IpAddr) -> bool {
    ip.is_loopback() || ip.is_unspecified() || UdpSocket::bind((*ip, 0)).is_ok()
}

fn is_nearby(ip: &IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing here is looked up or connected to.
    #[test]
    fn only_a_devices_ports_are_fenced() {
        let fence = Fence::default();
        fence.surround(&["http://127.0.0.1:8101/".into(), "https://192.0.2.7/wd".into(), "iPhone 17".into()]);
        let is_open = |url: &str| fence.admit(&Url::parse(url).unwrap()).is_ok();
        for host in
            ["LOCALHOST.", "a.localhost", "127.1", "0x7f000002", "0", "[::1]", "[::ffff:7f00:1]", "10.0.0.9"]
        {
            for port in [8101, 9100, 9101] {
                assert!(!is_open(&format!("http://u:p@{host}:{port}/status")), "{host}:{port}");
            }
            assert!(
                is_open(&format!("http://{host}:8102/")) && is_open(&format!("https://{host}/")),
                "{host}"
            );
        }
        assert!(!is_open("http://192.0.2.7:443/") && !is_open("https://[::ffff:192.0.2.7]/"));
        assert!(
            is_open("http://192.0.2.8:8101/")
                && is_open("https://192.0.2.8/")
                && is_open("http://192.0.2.7/")
        );
    }
}
