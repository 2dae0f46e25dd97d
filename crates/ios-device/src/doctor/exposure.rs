//! Whether a runner can be reached from beyond this host.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::Duration,
};

use futures::future::join_all;
use tokio::{net::TcpStream, time::timeout};

use super::Check;
use crate::{Device, Route};

const NAME: &str = "ports";
/// These lead to this host too, so only a listener that takes every address answers on them.
const OTHER_ADDRESSES: [IpAddr; 2] =
    [IpAddr::V6(Ipv6Addr::LOCALHOST), IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2))];
/// macOS gives 127.0.0.2 to no interface, and says nothing.
const ANSWER_LIMIT: Duration = Duration::from_secs(1);

/// Checks that the ports opened for `device` listen on 127.0.0.1 alone. Nothing is sent off this host.
pub async fn check_ports(device: &dyn Device) -> Check {
    if device.info().route == Route::Wifi {
        return Check::warn(NAME, "over Wi-Fi, anyone on the network can drive the phone", "Use a cable.");
    }
    let ports = device.local_ports().await;
    if ports.is_empty() {
        return Check::pass(NAME, "none is open on this host for the device");
    }
    for &port in &ports {
        if join_all(OTHER_ADDRESSES.map(|address| answers(address, port))).await.contains(&true) {
            return Check::fail(
                NAME,
                format!("port {port} listens on every address, and WebDriverAgent has no authentication"),
                "Unset wda.xctestrun_path and run `ios-mcp prepare-wda`, whose build stays on loopback.",
            );
        }
    }
    let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
    Check::pass(NAME, format!("{} answer on no address but 127.0.0.1", ports.join(" and ")))
}

async fn answers(address: IpAddr, port: u16) -> bool {
    matches!(timeout(ANSWER_LIMIT, TcpStream::connect((address, port))).await, Ok(Ok(_)))
}
