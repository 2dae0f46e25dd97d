//! A WebDriverAgent that someone else runs.

use std::time::Duration;

use ios_device::{Capability, DeviceKind, Settings};
use ios_stand_ins::Simulator;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket},
};

use crate::rig::*;

/// A server that gives every request the same body, or no answer.
async fn server(body: Option<&'static str>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            assert!(client.read(&mut [0; 4096]).await.unwrap() > 0);
            let Some(body) = body else { return std::future::pending().await };
            client.write_all(format!("HTTP/1.0 200 OK\r\n\r\n{body}").as_bytes()).await.unwrap();
        }
    });
    url
}

#[tokio::test]
async fn the_configured_url_is_the_default_and_runs_no_tool() {
    let mut rig = Rig::new(vec![Simulator::iphone(SIM, "Booted", true)], Vec::new());
    let phone = r#"{"value": {"os": {"version": "18.2"}, "name": "Kitchen"}}"#;
    rig.settings.wda.base_url = Some(format!(" {}/", server(Some(phone)).await).into());
    let lease = rig.pool().acquire(None, &quiet()).await.unwrap();
    assert_eq!((lease.info().kind, lease.info().name.as_str()), (DeviceKind::Phone, "Kitchen"));
    assert_fails(lease.supports(Capability::Logs), "not_supported", "attached");
    assert_fails(lease.clipboard().await, "not_supported", "attached");

    let simulator = r#"{"value": {"os": {"version": "26.1"}, "ios": {"simulatorVersion": "26.1"}}}"#;
    assert_eq!(rig.open(&server(Some(simulator)).await).await.1.info().kind, DeviceKind::Simulator);
    assert_eq!(rig.count(""), 0);
}

#[tokio::test]
async fn an_address_without_a_webdriveragent_is_refused() {
    let mut rig = Rig::new(Vec::new(), Vec::new());
    let unlistened = TcpSocket::new_v4().unwrap();
    unlistened.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let dead = format!("http://{}", unlistened.local_addr().unwrap());
    for (url, code, words) in [
        (dead.replace("http", "ftp"), "invalid_argument", "such as http://"),
        (dead, "device_unavailable", "Start WebDriverAgent"),
        (server(Some("<html>")).await, "device_unavailable", "does not answer as WebDriverAgent"),
    ] {
        assert_fails(rig.try_open(&url).await, code, words);
    }
    rig.settings.wda.connect_timeout = Duration::from_millis(50);
    let silent = server(None).await;
    assert_fails(rig.try_open(&silent).await, "device_unavailable", "did not reply");
}

#[tokio::test]
async fn spellings_of_one_address_take_one_lock() {
    let rig = Rig::new(Vec::new(), Vec::new());
    let url = server(Some(r#"{"value": {"os": {"version": "18.2"}}}"#)).await;
    let (pool, lease) = rig.open(&url.replace("//", "//ci:CANARY@")).await;
    assert_eq!(lease.info().id, url);
    for host in ["127.0.0.1", "LOCALHOST", "[::1]", "other:CANARY@localhost"] {
        let spelling = url.replace("127.0.0.1", host) + "/";
        assert!(lease.info().has_id(&spelling));
        assert_fails(rig.try_open(&spelling).await, "device_unavailable", "in use by process");
        assert_fails(pool.acquire(Some(&spelling), &quiet()).await, "device_unavailable", "another session");
    }
}

#[test]
fn settings_keep_their_keys_and_refuse_nonsense() {
    let read = |json: &str| serde_json::from_str::<Settings>(json).map_err(|error| error.to_string());
    let settings = read(r#"{"wda": {"startup_timeout_s": 2, "port_range": [9000, 9001]}}"#).unwrap();
    assert_eq!(settings.wda.startup_timeout, Duration::from_secs(2));
    assert_eq!(read(&serde_json::to_string(&settings).unwrap()), Ok(settings));
    assert!(read(r#"{"wda": {"startup_timeout_s": -1}}"#).unwrap_err().contains("seconds"));
    assert!(read(r#"{"wda": {"startup_timeout_s": 1e300}}"#).is_err());
    assert!(read(r#"{"host": {"path": "."}}"#).unwrap_err().contains("unknown field"));
}
