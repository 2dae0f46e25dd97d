//! `ios-agent virtual`: the virtual iPhone as a WebDriverAgent on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;

use ios_mcp::cli::{Exit, cannot, interrupted, say};
use ios_mcp::virtual_phone::{Costs, Options, VirtualPhone};
use ios_mcp::{Code, Failure};
use tokio::net::TcpListener;

#[derive(clap::Args)]
pub struct Args {
    /// WebDriverAgent's port; 0 picks a free one
    #[arg(long, default_value_t = 8100)]
    port: u16,
    /// The video stream's port; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    mjpeg_port: u16,
    /// The delay that each call is given, simulated from published costs
    #[arg(long, value_enum, default_value_t = Delay::None, num_args = 0..=1, default_missing_value = "simulator")]
    costs: Delay,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Delay {
    None,
    Simulator,
    Heavy,
}

impl Args {
    pub async fn run(self) -> Exit {
        let costs = match self.costs {
            Delay::None => Costs::none(),
            Delay::Simulator => Costs::simulator(),
            Delay::Heavy => Costs::heavy(),
        };
        let (phone, stop) = (VirtualPhone::new(Options { costs, ..Options::default() }), interrupted());
        let ((wda, address), (video, video_address)) =
            (listen(self.port).await?, listen(self.mjpeg_port).await?);
        say(format!("http://{address}\nA virtual iPhone, until Ctrl-C. To attach to it:"));
        say(format!(
            "  IOS_MCP_WDA__BASE_URL=http://{address} IOS_MCP_WDA__MJPEG_URL=http://{video_address}"
        ));
        tokio::select! {
            served = phone.serve(wda, Some(video)) => served.map_err(cannot("serve"))?,
            () = stop => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}

async fn listen(port: u16) -> Result<(TcpListener, SocketAddr), Failure> {
    let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    bound.and_then(|listener| listener.local_addr().map(|address| (listener, address))).map_err(|error| {
        Failure::new(
            Code::InvalidArgument,
            format!("cannot listen on port {port}: {error}"),
            "Choose another, or 0.",
        )
    })
}
