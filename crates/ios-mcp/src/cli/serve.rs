//! `ios-mcp serve`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use ios_session::{Code, Failure};
use tokio::net::{TcpListener, lookup_host};
use uuid::Uuid;

use super::{Exit, cannot, interrupted, say, warn};
use crate::server::{self, http};
use crate::{Config, Devices, ServerSettings, ServerTransport};

/// The options of `serve`.
#[derive(Debug, Default, clap::Args)]
pub struct Serve {
    /// The device to open when a client names none
    #[arg(long, short)]
    device: Option<String>,
    /// How clients connect [default: stdio]
    #[arg(long)]
    transport: Option<ServerTransport>,
    /// The address for HTTP [default: 127.0.0.1]
    #[arg(long)]
    host: Option<String>,
    /// The port for HTTP; 0 picks a free one [default: 8765]
    #[arg(long)]
    port: Option<u16>,
    /// Serve HTTP without a token, to every user of this machine
    #[arg(long, conflicts_with = "allow_remote")]
    no_auth: bool,
    /// Allow an address other than loopback. The traffic is not encrypted
    #[arg(long)]
    allow_remote: bool,
}

impl Serve {
    /// Serves until the client hangs up or a signal comes, then stops every runner.
    pub async fn run(self, config: &Config) -> Exit {
        let mut config = config.clone();
        config.default_device = self.device.clone().or(config.default_device);
        let (devices, stop) = (Devices::new(&config), interrupted());
        let served = tokio::select! {
            served = self.serve(devices.clone(), &config.server) => served,
            () = stop => Ok(()),
        };
        devices.shutdown().await;
        served.map(|()| ExitCode::SUCCESS)
    }

    async fn serve(&self, devices: Devices, settings: &ServerSettings) -> Result<(), Failure> {
        if self.transport.unwrap_or(settings.transport) == ServerTransport::Http {
            return self.serve_http(devices, settings).await;
        }
        if self.host.is_some() || self.port.is_some() || self.no_auth || self.allow_remote {
            return Err(Failure::new(
                Code::InvalidArgument,
                "those options are for HTTP",
                "Add --transport http.",
            ));
        }
        if io::stdin().is_terminal() {
            warn("Waiting for an MCP client on standard input. `ios-mcp --help` lists the other commands.");
        }
        server::serve_stdio(devices).await
    }

    async fn serve_http(&self, devices: Devices, settings: &ServerSettings) -> Result<(), Failure> {
        let (host, port) =
            (self.host.as_deref().unwrap_or(&settings.host), self.port.unwrap_or(settings.port));
        let unusable = |error| {
            let message = format!("cannot listen on {host} port {port}: {error}");
            Failure::new(Code::InvalidArgument, message, "Choose another --host or --port.")
        };
        let addresses: Vec<_> = lookup_host((host, port)).await.map_err(unusable)?.collect();
        if !self.allow_remote && !addresses.iter().all(|address| address.ip().is_loopback()) {
            let message = format!("{host} can be reached from other machines");
            return Err(Failure::new(
                Code::InvalidArgument,
                message,
                "Use 127.0.0.1, or add --allow-remote.",
            ));
        }
        let listener = TcpListener::bind(&addresses[..]).await.map_err(unusable)?;
        say(format!("http://{}{}", listener.local_addr().map_err(unusable)?, http::PATH));

        let token = (!self.no_auth).then(|| {
            settings.token.clone().filter(|token| !token.is_empty()).unwrap_or_else(|| {
                let token = Uuid::new_v4().simple().to_string();
                say(format!("Authorization: Bearer {token}"));
                token
            })
        });
        http::serve(devices, listener, token).await.map_err(cannot("serve HTTP"))
    }
}
