//! The phone over TCP: WebDriverAgent's HTTP port and its MJPEG port.

use std::io;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::geometry::SCALE;
use crate::{Dropped, VirtualPhone};

const LARGEST_BODY: usize = 32 << 20;
const STREAM_HEAD: &str = "HTTP/1.0 200 OK\r\nServer: WDA MJPEG Server\r\nConnection: close\r\n\
    Cache-Control: no-cache, private\r\n\
    Content-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n";

impl VirtualPhone {
    /// Serves until a listener fails or this future is dropped, which closes every connection.
    ///
    /// While the runner is down, connections are closed unanswered.
    pub async fn serve(&self, wda: TcpListener, mjpeg: Option<TcpListener>) -> io::Result<()> {
        let mut connections = JoinSet::new();
        loop {
            let viewer = async { Some(mjpeg.as_ref()?.accept().await) };
            tokio::select! {
                client = wda.accept() => drop(connections.spawn(self.clone().converse(client?.0))),
                Some(viewer) = viewer => drop(connections.spawn(self.clone().stream(viewer?.0))),
                // One client's broken connection is no failure of the server.
                Some(_) = connections.join_next() => {}
            }
        }
    }

    async fn converse(self, client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let service = service_fn(|request| self.respond(request));
        http1::Builder::new()
            .title_case_headers(true)
            .serve_connection(TokioIo::new(client), service)
            .await
            .map_err(io::Error::other)
    }

    async fn respond(&self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Dropped> {
        let (head, body) = request.into_parts();
        if head.headers.contains_key(header::TRANSFER_ENCODING) {
            return Ok(refusal("Transfer-Encoding is not supported"));
        }
        match Limited::new(body, LARGEST_BODY).collect().await {
            Ok(body) => Ok(self.handle(Request::from_parts(head, body.to_bytes())).await?.map(Full::new)),
            Err(_) => Ok(refusal("The request body exceeds the configured size limit")),
        }
    }

    /// Any bytes from the viewer start the stream. Unchanged frames are sent too.
    async fn stream(self, mut viewer: TcpStream) -> io::Result<()> {
        if viewer.read(&mut [0; 1024]).await? == 0 || !self.is_listening() {
            return Ok(());
        }
        viewer.set_nodelay(true)?;
        viewer.write_all(STREAM_HEAD.as_bytes()).await?;
        let (mut drawn, mut frame) = (None, Vec::new());
        while self.is_listening() {
            let (rate, quality, share) = self.stream_settings();
            let next = tokio::time::sleep(Duration::from_secs_f64(1.0 / rate));
            let wanted = Some((self.picture_hash(), quality, share));
            if drawn != wanted {
                let phone = self.clone();
                (drawn, frame) =
                    (wanted, tokio::task::spawn_blocking(move || phone.frame(quality, share)).await??);
            }
            viewer.write_all(&frame).await?;
            next.await;
        }
        Ok(())
    }

    fn frame(&self, quality: u8, share: f64) -> io::Result<Vec<u8>> {
        let picture = self.picture(None, SCALE * share).ok_or(io::ErrorKind::InvalidInput)?;
        let jpeg = picture.jpeg(quality).map_err(io::Error::other)?;
        let head =
            format!("--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
        Ok([head.as_bytes(), &jpeg, b"\r\n\r\n"].concat())
    }
}

fn refusal(message: &str) -> Response<Full<Bytes>> {
    let error =
        serde_json::json!({ "value": { "error": "invalid argument", "message": message, "traceback": "" } });
    let mut response = Response::new(Full::from(error.to_string()));
    *response.status_mut() = StatusCode::BAD_REQUEST;
    response.headers_mut().insert(header::CONNECTION, header::HeaderValue::from_static("close"));
    response
}
