use std::sync::Arc;

use ios_wda::{Address, HttpTransport, Wda};
use tokio::io::AsyncReadExt;
use tokio::net::TcpListener;

#[test]
fn no_form_of_an_address_shows_its_password_however_it_is_mistyped() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mut pick = |parts: &[&'static str]| parts[random.usize(..parts.len())];
        let marks = ["", "@", ":", "/", "?", "#", "%40", "%", " ", "\\", "://", "é", "8100"];
        let text = [
            pick(&["http://", "HTTP://", " https://", "http:/", "http//", "ws://", ""]),
            pick(&["ci:", ":", "me@example.com:"]),
            pick(&marks),
            "CANARY",
            pick(&marks),
            "CANARY@",
            pick(&["localhost:8100", "[::1]", "a b", "", "mac.local:99999/wda/"]),
            pick(&["", "?key=CANARY", "#CANARY"]),
        ]
        .concat();
        let address = Address::from(text.as_str());
        let error = HttpTransport::new(&text, None).err().map(|error| format!("{error} {error:?}"));
        let json = serde_json::to_string(&address).unwrap();
        let shown = format!("{address} {address:?} {json} {} {error:?}", address.canonical());
        assert!(!shown.to_lowercase().contains("canary"), "{text} shows as {shown}");
    }
}

#[test]
fn an_address_whose_host_is_ambiguous_is_refused() {
    for mark in ['/', '\\', '?', '#'] {
        assert!(HttpTransport::new(&format!("http://127.0.0.1:8100{mark}@example.com"), None).is_err());
    }
}

#[test]
fn spellings_of_one_address_agree_and_other_addresses_do_not() {
    let groups = [
        "http://localhost:8100 HTTP://LocalHost:8100/ http://127.0.0.1:8100 http://[::1]:8100// http://127.1:08100 \
         http://ci:pw@localhost.:8100 http://[::ffff:127.0.0.1]:8100 http://0.0.0.0:8100 http://[0::0:1]:8100",
        "http://localhost http://127.0.0.1:80/",
        "http://localhost:8101",
        "http://127.0.0.2:8100",
        "http://mac.local/one http://MAC.local.:80/two/../one/",
        "http://mac.local/two",
    ];
    let spellings: Vec<_> = (0..)
        .zip(groups)
        .flat_map(|(group, texts)| texts.split_whitespace().map(move |text| (group, Address::from(text))))
        .collect();
    for (group, one) in &spellings {
        for (other_group, other) in &spellings {
            assert_eq!(one.canonical() == other.canonical(), group == other_group, "{one} and {other}");
        }
    }
}

#[tokio::test]
async fn credentials_reach_both_servers_as_basic_authentication() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://ci:p%2Fw@{}", listener.local_addr().unwrap());
    let wda = Wda::new(Arc::new(HttpTransport::new(&url, Some(&url)).unwrap()));
    let hear = async || {
        let mut request = [0; 4096];
        let length = listener.accept().await.unwrap().0.read(&mut request).await.unwrap();
        String::from_utf8_lossy(&request[..length]).into_owned()
    };
    for request in [tokio::join!(hear(), wda.status()).0, tokio::join!(hear(), wda.frames()).0] {
        assert!(request.contains("uthorization: Basic Y2k6cC93\r\n"), "{request}");
    }
}
