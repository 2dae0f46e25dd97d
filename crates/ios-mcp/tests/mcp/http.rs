//! The binary over Streamable HTTP, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{RISKY_URL, SETTINGS, STATELESS, assert_has, hello, ios_mcp, stateless_meta, text};

const REVISIONS: [&str; 5] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", STATELESS];

type Headers = Vec<(&'static str, String)>;

struct Server {
    process: Child,
    address: String,
    authorization: String,
    _home: TempDir,
}

impl Server {
    fn start() -> Self {
        let home = tempfile::tempdir().unwrap();
        let arguments = ["serve", "--transport", "http", "--port", "0"];
        let mut process = ios_mcp(home.path()).args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let address = lines.next().unwrap().replace("http://", "").replace("/mcp", "");
        Self {
            process,
            address,
            authorization: lines.next().unwrap().replace("Authorization: ", ""),
            _home: home,
        }
    }

    /// The whole response. HTTP/1.0 keeps it unchunked, and a header given here replaces the usual one.
    fn send(&self, method: &str, given: &Headers, body: &str) -> String {
        let mut headers = vec![
            ("host", self.address.clone()),
            ("authorization", self.authorization.clone()),
            ("accept", "application/json, text/event-stream".into()),
            ("content-type", "application/json".into()),
            ("content-length", body.len().to_string()),
        ];
        headers.retain(|(name, _)| given.iter().all(|(other, _)| other != name));
        let head: String =
            headers.iter().chain(given).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        // A refusal may close the connection before the body is written or after the reply is.
        let _ = stream.write_all(format!("{method} /mcp HTTP/1.0\r\n{head}\r\n{body}").as_bytes());
        let _ = stream.read_to_string(&mut response);
        response
    }

    fn post(&self, given: &Headers, body: &str) -> String {
        self.send("POST", given, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn message(id: Option<u64>, method: &str, params: Value) -> String {
    let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
    id.into_iter().for_each(|id| message["id"] = id.into());
    message.to_string()
}

struct Client<'a> {
    server: &'a Server,
    headers: Headers,
    is_stateless: bool,
    handle: Option<String>,
    sent: u64,
}

impl<'a> Client<'a> {
    fn new(server: &'a Server, revision: &str) -> Self {
        let mut headers = vec![("mcp-protocol-version", revision.to_owned())];
        if revision != STATELESS {
            let response = server.post(&vec![], &message(Some(0), "initialize", hello(revision, &json!({}))));
            let id =
                response.lines().find_map(|line| line.strip_prefix("mcp-session-id: ")).expect(&response);
            headers.push(("mcp-session-id", id.into()));
            server.post(&headers, &message(None, "notifications/initialized", json!({})));
        }
        Self { server, headers, is_stateless: revision == STATELESS, handle: None, sent: 0 }
    }

    fn request(&mut self, mut params: Value) -> Value {
        let mut headers = self.headers.clone();
        if self.is_stateless {
            params["_meta"] = stateless_meta(&json!({"elicitation": {}}));
            headers.extend([
                ("mcp-method", "tools/call".into()),
                ("mcp-name", params["name"].as_str().unwrap().into()),
            ]);
        }
        self.handle.iter().for_each(|handle| params["arguments"]["session"] = json!(handle));
        self.sent += 1;
        let response = self.server.post(&headers, &message(Some(self.sent), "tools/call", params));
        let body = response.lines().find(|line| line.contains("jsonrpc")).expect(&response);
        let reply: Value = serde_json::from_str(body.trim_start_matches("data: ")).unwrap();
        assert_eq!(reply["id"], self.sent);
        reply
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.request(json!({"name": format!("ios_{tool}"), "arguments": arguments}));
        if let Some(rest) = text(&reply).strip_prefix("session=") {
            self.handle = rest.split(' ').next().map(str::to_owned);
        }
        if reply["result"]["isError"] == true { Err(text(&reply).into()) } else { Ok(text(&reply).into()) }
    }
}

#[test]
fn strangers_and_oversized_bodies_are_refused() {
    let (server, hello) = (Server::start(), message(Some(0), "initialize", hello(REVISIONS[3], &json!({}))));
    let status =
        |name, value: &str, body: &str| server.post(&vec![(name, value.into())], body)[9..12].to_owned();
    assert_eq!(status("origin", &format!("http://{}", server.address), &hello), "200");
    assert_eq!(status("authorization", "", &hello), "401");
    assert_eq!(status("authorization", "Bearer wrong", &hello), "401");
    assert_eq!(status("origin", "http://example.com", &hello), "403");
    assert_eq!(status("origin", "http://localhost:1", &hello), "403");
    assert_eq!(status("host", "example.com", &hello), "403");
    assert_eq!(status("x-test", "1", &" ".repeat((2 << 20) + 1)), "413");
}

#[test]
fn it_listens_beyond_loopback_only_when_told_to_and_never_without_a_token() {
    let home = tempfile::tempdir().unwrap();
    for options in [&["--no-auth"][..], &[], &["--no-auth", "--allow-remote"]] {
        let mut command = ios_mcp(home.path());
        let output = command
            .args(["serve", "--transport", "http", "--host", "0.0.0.0"])
            .args(options)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_has(String::from_utf8_lossy(&output.stderr), "--allow-remote");
    }
}

#[test]
fn a_template_leads_a_client_with_a_handle_to_its_own_screen() {
    let server = Server::start();
    let mut client = Client::new(&server, STATELESS);
    client.call("open_session", json!({"device": "virtual", "app": SETTINGS})).unwrap();
    let ask = |method: &str, uri: Option<&str>| {
        let mut headers = [client.headers.clone(), vec![("mcp-method", method.into())]].concat();
        headers.extend(uri.map(|uri| ("mcp-name", uri.into())));
        server.post(
            &headers,
            &message(Some(9), method, json!({"uri": uri, "_meta": stateless_meta(&json!({}))})),
        )
    };
    assert_has(ask("resources/templates/list", None), "ios://session/screen{?session}");
    let uri = format!("ios://session/screen?session={}", client.handle.as_ref().unwrap());
    assert_has(ask("resources/read", Some(&uri)), "Accessibility");
}

#[test]
fn no_client_reaches_anothers_device_or_question() {
    let server = Server::start();
    let mut owner = Client::new(&server, STATELESS);
    owner.call("open_session", json!({"device": "virtual"})).unwrap();
    let mut call = json!({"name": "ios_open_url", "arguments": {"url": RISKY_URL}});
    call["requestState"] = owner.request(call.clone())["result"]["requestState"].clone();
    call["inputResponses"] = json!({"approve": {"action": "accept", "content": {"approve": true}}});

    for revision in REVISIONS {
        let mut other = Client::new(&server, revision);
        assert_has(other.call("open_session", json!({"device": "virtual"})).unwrap_err(), "in use");
        other.call("observe", json!({})).unwrap_err();
        assert_has(&other.request(call.clone())["error"], "another call");
    }
    assert_eq!(owner.request(call)["result"]["isError"], false);
}

#[test]
fn a_client_that_ends_its_session_frees_its_device() {
    let (server, device) = (Server::start(), json!({"device": "virtual"}));
    let (mut first, mut second) = (Client::new(&server, REVISIONS[3]), Client::new(&server, STATELESS));
    first.call("open_session", device.clone()).unwrap();
    server.send("DELETE", &first.headers, "");
    let is_freed = (0..100).any(|_| {
        thread::sleep(Duration::from_millis(50));
        second.call("open_session", device.clone()).is_ok()
    });
    assert!(is_freed);
}

/// Takes turns on a device that others want too, and checks that it reads back only its own words.
fn take_turns(mut client: Client, name: usize, device: &str, until: Instant) -> usize {
    let mut turns = 0;
    while turns == 0 || Instant::now() < until {
        if let Err(refusal) = client.call("open_session", json!({"device": device})) {
            assert_has(refusal, "in use");
            thread::sleep(Duration::from_millis(200));
            continue;
        }
        let words = format!("client {name} turn {turns}.");
        client.call("clipboard", json!({"action": "set", "text": words})).unwrap();
        client.call("launch_app", json!({"bundle_id": SETTINGS, "fresh": true})).unwrap();
        assert_has(client.call("tap", json!({"target": "Accessibility"})).unwrap(), "Display & Text Size");
        assert_has(client.call("clipboard", json!({})).unwrap(), &words);
        assert_has(client.call("close_session", json!({})).unwrap(), device);
        turns += 1;
        thread::sleep(Duration::from_millis(250));
    }
    turns
}

fn crowd(clients: usize, devices: usize, duration: Duration) {
    let (server, until) = (&Server::start(), Instant::now() + duration);
    let turns: usize = thread::scope(|scope| {
        let play = |name: usize| {
            let device = format!("virtual-{}", 2 + name % devices);
            scope.spawn(move || {
                take_turns(Client::new(server, REVISIONS[name % REVISIONS.len()]), name, &device, until)
            })
        };
        (0..clients).map(play).collect::<Vec<_>>().into_iter().map(|client| client.join().unwrap()).sum()
    });
    println!("{clients} clients took {turns} turns on {devices} devices");
}

#[test]
fn clients_of_every_revision_work_at_once() {
    crowd(5, 4, Duration::ZERO);
}

#[test]
#[ignore = "takes a minute"]
fn thirty_two_clients_share_eight_devices() {
    crowd(32, 8, Duration::from_secs(60));
}
