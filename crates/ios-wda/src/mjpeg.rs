//! WebDriverAgent's MJPEG stream. Its multipart delimiter is malformed, so frames are cut by length.

use std::io;

use async_trait::async_trait;
use bytes::Bytes;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::http_transport::Port;
use crate::{Frames, Socket};

const MAX_FRAME_BYTES: usize = 16 << 20;
const MAX_HEADER_BYTES: u64 = 4096;

pub(crate) struct Mjpeg(BufReader<Box<dyn Socket>>);

impl Mjpeg {
    pub(crate) async fn open(Port { dial, uri, authorization }: &Port) -> io::Result<Self> {
        let mut request =
            format!("GET {} HTTP/1.0\r\nHost: {}\r\n", uri.path(), uri.host().unwrap_or_default());
        if let Some(Ok(value)) = authorization.as_ref().map(|value| value.to_str()) {
            request += &format!("Authorization: {value}\r\n");
        }
        let mut stream = dial.dial().await?;
        stream.write_all((request + "\r\n").as_bytes()).await?;
        Ok(Self(BufReader::new(stream)))
    }

    async fn next_length(&mut self) -> Option<usize> {
        let mut headers = (&mut self.0).take(MAX_HEADER_BYTES).lines();
        let mut length = None;
        loop {
            let line = headers.next_line().await.ok()??;
            match line.split_once(':') {
                Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                    length = value.trim().parse().ok();
                }
                None if line.is_empty() && length.is_some() => return length,
                _ => {}
            }
        }
    }
}

#[async_trait]
impl Frames for Mjpeg {
    async fn next(&mut self) -> Option<Bytes> {
        let mut frame = vec![0; self.next_length().await.filter(|&length| length <= MAX_FRAME_BYTES)?];
        self.0.read_exact(&mut frame).await.ok()?;
        Some(frame.into())
    }
}
