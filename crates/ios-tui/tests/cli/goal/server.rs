//! A local HTTP server that plays prepared responses, and keeps the requests.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use serde_json::{Value, json};

use super::wire::Wire;

pub struct Server {
    pub url: String,
    pub requests: Receiver<Request>,
}

pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub at: Instant,
}

#[derive(Clone)]
pub enum Response {
    /// Pieces of a body that ends with the connection, so that a cut looks like a proper end.
    Stream(Vec<Vec<u8>>),
    /// A status, a header line, and a JSON body.
    Status(u16, String, Value),
    /// Nothing, until the client leaves.
    Silence,
}

impl Server {
    /// Gives these responses in order, and then the last one again. Past them, a judge's request gets a pass and is not kept.
    pub fn start(responses: impl IntoIterator<Item = Response>) -> Self {
        let (listener, responses) = (TcpListener::bind("127.0.0.1:0").unwrap(), Vec::from_iter(responses));
        let (url, (sender, requests)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
        std::thread::spawn(move || {
            for (index, stream) in listener.incoming().map(Result::unwrap).enumerate() {
                let request = read(&stream);
                if index >= responses.len() && request.body.to_string().contains(r#""name":"verdict""#) {
                    drop(write(stream, &Wire::at(&request.path).reply("verdict", met())));
                    continue;
                }
                sender.send(request).unwrap();
                drop(write(stream, &responses[index.min(responses.len() - 1)]));
            }
        });
        Self { url, requests }
    }

    pub fn seen(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }
}

pub fn met() -> Value {
    json!({"parts": [{"part": "all", "status": "met"}], "unasked": []})
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let pairs = head[1..].iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = pairs.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let body = serde_json::from_reader(reader.take(headers["content-length"].parse().unwrap())).unwrap();
    Request { path: head[0].split(' ').nth(1).unwrap().into(), headers, body, at: Instant::now() }
}

fn write(mut stream: TcpStream, response: &Response) -> std::io::Result<()> {
    match response {
        Response::Stream(pieces) => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")?;
            pieces.iter().try_for_each(|piece| stream.write_all(piece))
        }
        Response::Status(status, header, body) => {
            write!(stream, "HTTP/1.1 {status} Status\r\n{header}\r\nconnection: close\r\n\r\n{body}")
        }
        Response::Silence => stream.read(&mut [0]).map(drop),
    }
}
