use std::sync::Arc;

use ios_wda::{HttpTransport, Transport, Wda, WdaError};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};

/// A server that reads one request, writes these bytes and hangs up.
async fn answering(reply: &'static [u8]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
        stream.write_all(reply).await.unwrap();
    });
    url
}

async fn status_error(url: &str) -> WdaError {
    Wda::new(Arc::new(HttpTransport::new(url, None).unwrap())).status().await.unwrap_err()
}

#[test]
fn only_a_plain_http_address_is_accepted() {
    for url in ["", "localhost:8100", "https://localhost:8100", "http://a b", "http://localhost?x"] {
        assert!(matches!(HttpTransport::new(url, None), Err(WdaError::BadUrl(_))), "{url}");
    }
    assert!(HttpTransport::new(" http://127.0.0.1:8100/ ", None).is_ok());
}

#[tokio::test]
async fn a_closed_port_was_never_reached() {
    let reserved = TcpSocket::new_v4().unwrap();
    reserved.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", reserved.local_addr().unwrap());
    assert!(matches!(status_error(&url).await, WdaError::Unreachable(_)));
}

#[tokio::test]
async fn a_hangup_is_a_lost_reply() {
    for reply in [&b""[..], b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"] {
        assert!(matches!(status_error(&answering(reply).await).await, WdaError::ReplyLost(_)));
    }
}

#[tokio::test]
async fn another_kind_of_server_is_named_as_such() {
    for reply in [
        &b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>"[..],
        b"HTTP/1.1 404 Not Found\r\nContent-Length: 2\r\n\r\n{}",
        b"HTTP/1.1 200 OK\r\nContent-Length: 12\r\n\r\n{\"value\":{}}",
    ] {
        assert!(matches!(status_error(&answering(reply).await).await, WdaError::NotWda(_)));
    }
}

#[tokio::test]
async fn frames_are_cut_by_length_whatever_they_hold() {
    let url = answering(
        b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n\
          --BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: 5\r\n\r\n\xff\r\n\r\n\r\n\r\n\
          --BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: 2\r\n\r\nab\r\n\r\n",
    )
    .await;
    let mut frames = HttpTransport::new(&url, Some(&url)).unwrap().frames().await.unwrap();
    assert_eq!(frames.next().await.unwrap(), &b"\xff\r\n\r\n"[..]);
    assert_eq!(frames.next().await.unwrap(), "ab");
    assert_eq!(frames.next().await, None);
}
