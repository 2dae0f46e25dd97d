//! Pictures, and both ports over TCP.

use ios_virtual::Fault;
use ios_virtual::apps::SETTINGS;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::client::Client;

#[tokio::test(start_paused = true)]
async fn a_screenshot_is_upright_and_follows_dark_mode() {
    let client = Client::on(SETTINGS, "Zoom").await;
    let picture = || image::load_from_memory(&client.phone.screenshot_png()).unwrap().into_rgba8();
    let light = picture();
    assert_eq!((light.dimensions(), light.get_pixel(600, 1500).0), ((1206, 2622), [0xf2, 0xf2, 0xf7, 0xff]));
    client.phone.set_value(SETTINGS, "appearance", "Dark");
    client.post("/orientation", json!({ "orientation": "LANDSCAPE" })).await;
    client.settle().await;
    let dark = picture();
    assert_eq!((dark.dimensions(), dark.get_pixel(600, 900).0), ((2622, 1206), [0, 0, 0, 0xff]));
}

#[tokio::test]
async fn both_ports_answer_until_the_runner_dies() {
    let client = Client::on(SETTINGS, "Zoom").await;
    client.post("/appium/settings", json!({ "settings": { "mjpegScalingFactor": 10 } })).await;
    let (wda, mjpeg) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let (wda_address, mjpeg_address) = (wda.local_addr().unwrap(), mjpeg.local_addr().unwrap());
    let phone = client.phone.clone();
    tokio::spawn(async move { phone.serve(wda, Some(mjpeg)).await });
    let ask = async |address, request: &str| {
        let mut connection = TcpStream::connect(address).await.unwrap();
        connection.write_all(request.as_bytes()).await.unwrap();
        BufReader::new(connection)
    };
    let exchange = async |request: &str| {
        let mut reply = String::new();
        _ = ask(wda_address, request).await.read_to_string(&mut reply).await;
        reply
    };
    let health = "GET /health HTTP/1.1\r\nConnection: close\r\n\r\n";
    assert!(exchange(health).await.contains("I-AM-ALIVE"));
    assert!(
        exchange("POST /session HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n")
            .await
            .starts_with("HTTP/1.1 400")
    );

    let (mut stream, mut line) = (ask(mjpeg_address, "\n").await, String::new());
    while !line.starts_with("Content-Length") {
        line.clear();
        assert_ne!(stream.read_line(&mut line).await.unwrap(), 0);
    }
    let mut frame = vec![0; 2 + line[15..].trim().parse::<usize>().unwrap()];
    stream.read_exact(&mut frame).await.unwrap();
    assert_eq!(image::load_from_memory(&frame[2..]).unwrap().width(), 121);

    client.phone.inject(Fault::KillRunner);
    assert_eq!(exchange(health).await, "");
}
