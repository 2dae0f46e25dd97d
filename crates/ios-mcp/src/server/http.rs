//! Streamable HTTP. Whoever can reach it can drive a phone, so it is closed by default.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header, request::Parts};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::Server;
use super::calls::Parked;
use super::clients::{Clients, IDLE_LIFE};
use crate::{Devices, Toolbox};

pub(crate) const PATH: &str = "/mcp";
/// Room for the largest flow file, escaped as JSON.
const MAX_BODY_BYTES: usize = 2 << 20;

/// Serves any number of clients, each with a session of its own. With no token, anyone who can connect is served.
pub(crate) async fn serve(devices: Devices, listener: TcpListener, token: Option<String>) -> io::Result<()> {
    let (clients, parked) = (Some(Clients::new(devices.clone())), Parked::default());
    let server = move || {
        Ok(Server {
            toolbox: Toolbox::new(devices.clone()),
            parked: parked.clone(),
            clients: clients.clone(),
        })
    };
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(IDLE_LIFE);
    let service = StreamableHttpService::new(server, Arc::new(sessions), guards(listener.local_addr()?));

    let mut router = Router::new().route_service(PATH, service);
    if let Some(token) = token {
        router = router.layer(middleware::from_fn_with_state(Arc::from(token), authenticate));
    }
    // A reply is several small writes, which Nagle's algorithm would hold back.
    axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), router).await
}

fn guards(address: SocketAddr) -> StreamableHttpServerConfig {
    let hosts = [format!("localhost:{}", address.port()), address.to_string()];
    let config = StreamableHttpServerConfig::default()
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .with_allowed_origins(hosts.iter().map(|host| format!("http://{host}")));
    if address.ip().is_loopback() {
        config.with_allowed_hosts(["localhost".into(), address.ip().to_string()])
    } else {
        // The names that lead here are unknown. A rebound page still lacks the token, and fails the Origin check.
        config.disable_allowed_hosts()
    }
}

async fn authenticate(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    match credentials {
        Some((scheme, given))
            if scheme.eq_ignore_ascii_case("bearer") && given.as_bytes().ct_eq(token.as_bytes()).into() =>
        {
            next.run(request).await
        }
        _ => {
            let remedy =
                "Send `Authorization: Bearer TOKEN`, with server.token or the token printed at start-up.\n";
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], remedy).into_response()
        }
    }
}

pub(super) fn has_session(request: &super::Request) -> bool {
    request.extensions.get::<Parts>().is_some_and(|parts| parts.headers.contains_key("mcp-session-id"))
}
