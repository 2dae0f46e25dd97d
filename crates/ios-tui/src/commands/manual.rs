//! `ios-agent manual`: driving by hand, in the app or from lines on standard input.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use async_trait::async_trait;
use ios_agent::Setup;
use ios_mcp::cli::{DeviceArgs, Exit, cannot, exit_code, interrupted, progress, say, verdict, warn};
use ios_mcp::tools::{self, ToolCall};
use ios_mcp::{Answer, ApprovalRequest, Approver, Call, Code, Config, Devices, Toolbox};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::app::{self, Launch, Mode, Options, file_picture};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    options: Options,
}

/// Standard input holds commands, so it cannot also hold a person's consent.
struct Unattended;

#[async_trait]
impl Approver for Unattended {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        Answer::Nobody { how: "Run `ios-agent manual` at a terminal, where it can ask.".into() }
    }
}

impl Args {
    pub async fn run(self, config: &Config) -> Exit {
        if app::can_open() {
            return open(self.device, self.options, config).await;
        }
        self.options.refuse_pick()?;
        let toolbox = Toolbox::new(Devices::new(config));
        let exit = tokio::select! {
            exit = follow_lines(&self.device, &toolbox) => exit,
            () = interrupted() => Ok(verdict(false)),
        };
        toolbox.close().await;
        toolbox.devices().shutdown().await;
        exit
    }
}

/// Opens the app in manual mode.
pub async fn open(device: DeviceArgs, options: Options, config: &Config) -> Exit {
    let launch = Launch { mode: Mode::Manual, device, options, ..Launch::default() };
    launch.run(config, || Setup::from_config(config)).await
}

/// Runs a verb a line. A script stops at its first failure, since its later lines count on that one.
async fn follow_lines(device: &DeviceArgs, toolbox: &Toolbox) -> Exit {
    let call = Call {
        progress: Some(progress()),
        approver: Some(Arc::new(Unattended)),
        scripted: true,
        ..Call::default()
    };
    let run = async |tool, arguments| {
        let reply = file_picture(toolbox.run(tool, arguments, &call).await, &toolbox.artifacts_dir());
        let code = Code::deserialize(&reply.json["code"]).map_or(verdict(false), exit_code);
        (if reply.is_error { warn } else { say })(reply.text);
        reply.is_error.then_some(code)
    };
    if let Some(code) = run("open_session", app::opening(device)).await {
        return Ok(code);
    }
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await.map_err(cannot("read standard input"))? {
        let line = line.trim_start_matches('\u{feff}').trim();
        let failure = match line.trim_start_matches('/').to_lowercase().as_str() {
            "quit" | "exit" => break,
            "help" => {
                tools::all().for_each(|tool| say(tool.usage()));
                None
            }
            _ if line.is_empty() || line.starts_with('#') => None,
            _ => match ToolCall::from_line(line) {
                Ok(ToolCall { tool, arguments }) => run(tool.name, arguments).await,
                Err(failure) => {
                    warn(&failure);
                    Some(exit_code(failure.code))
                }
            },
        };
        if let Some(code) = failure.filter(|_| !io::stdin().is_terminal()) {
            return Ok(code);
        }
    }
    Ok(verdict(true))
}
