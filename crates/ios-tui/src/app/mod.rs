//! The terminal app.
//!
//! [`App::update`] is a pure function from messages to effects, and a [`Canvas`] draws the state, so any
//! state can be shown with no device, model or terminal. The host carries the effects out.

mod canvas;
mod host;
mod layout;
mod message;
mod picture;
mod run;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod view;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

pub use canvas::Canvas;
pub(crate) use host::file_picture;
use ios_mcp::cli::DeviceArgs;
use ios_mcp::{Code, Failure};
pub use message::{Control, Effect, Job, Message, Sight};
pub use picture::{Picture, Protocol};
pub use state::{App, Mode};

/// The app's own flags.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Terminal app")]
pub struct Options {
    /// Choose the device from a list
    #[arg(long, conflicts_with = "device")]
    pub pick: bool,
    /// Write into the terminal's scrollback, instead of taking the whole window
    #[arg(long)]
    pub inline: bool,
    /// Show each of the model's replies once it is whole
    #[arg(long)]
    pub no_stream: bool,
    /// How to draw the phone [default: what the terminal supports]
    #[arg(long, value_name = "HOW")]
    pub picture: Option<Protocol>,
}

impl Options {
    /// Plain lines have no picker, and must not open some other device in its place.
    pub(crate) fn refuse_pick(&self) -> Result<(), Failure> {
        let hint = "Give `--device` a name from `ios-agent devices`.";
        if self.pick {
            Err(Failure::new(Code::InvalidArgument, "--pick needs the terminal app", hint))
        } else {
            Ok(())
        }
    }
}

/// How the app starts.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    /// Who drives at first.
    pub mode: Mode,
    /// The device and app to open.
    pub device: DeviceArgs,
    /// A goal to start on.
    pub goal: Option<String>,
    /// Where to save the first goal as a flow, if it is verified.
    pub flow_file: Option<PathBuf>,
    /// The flags.
    pub options: Options,
    /// Whether `NO_COLOR` is set.
    pub is_colourless: bool,
}

/// Whether there is a person at a terminal that can show the app.
pub(crate) fn can_open() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The arguments of the tool that opens this device and app.
pub(crate) fn opening(DeviceArgs { device, app, fresh }: &DeviceArgs) -> serde_json::Value {
    let named = [("device", device), ("app", app)].into_iter();
    let named = named.filter_map(|(name, value)| Some((name, value.as_deref()?.into())));
    named.chain(fresh.then_some(("fresh", serde_json::Value::Bool(true)))).collect()
}
