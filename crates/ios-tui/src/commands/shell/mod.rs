//! `ios-agent do`: every tool as a shell command. A background process keeps the session between commands.

mod background;
mod client;
mod memory;
mod wire;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use ios_mcp::cli::{DeviceArgs, Exit, Globals, cannot, exit_code, say, warn};
use ios_mcp::tools::{self, Kind, Tool, ToolCall};
use ios_mcp::{Code, Config, Failure, Reply};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::background::Background;
use self::wire::{Order, Request};

#[derive(clap::Args)]
#[command(after_help = "`ios-agent do help` lists the verbs.")]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Use this session in place of the working tree's own
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
    #[command(flatten)]
    device: DeviceArgs,
    /// A verb and its arguments, such as: tap "Bold Text"
    #[arg(trailing_var_arg = true, value_name = "VERB")]
    words: Vec<String>,
}

impl Args {
    pub async fn run(mut self, globals: &Globals, config: &Config) -> Exit {
        let wants_help = self.lift_options();
        match &self.words[..] {
            [] => explain_all(),
            [word] if word == "help" => explain_all(),
            [word, verb] if word == "help" => explain(tools::find(verb)?),
            [verb, ..] if wants_help => explain(tools::find(verb)?),
            _ => return Ok(self.print(self.call(globals, config).await.unwrap_or_else(Reply::from))),
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Takes this command's own options from among the verb's. Says whether `--help` was one.
    fn lift_options(&mut self) -> bool {
        let (mut words, mut wants_help) = (std::mem::take(&mut self.words).into_iter().peekable(), false);
        while let Some(word) = words.next_if(|word| word != "--") {
            let (name, inline) =
                word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
            let is_complete = inline.is_some() || words.peek().is_some();
            let mut value = || inline.map(str::to_owned).or_else(|| words.next());
            match (name, inline) {
                ("--json", None) => self.json = true,
                ("--help", None) => wants_help = true,
                ("--session", _) if is_complete => self.session = value(),
                ("--device", _) if is_complete => self.device.device = value(),
                ("--app", _) if is_complete => self.device.app = value(),
                _ => self.words.push(word),
            }
        }
        self.words.extend(words);
        wants_help
    }

    async fn call(&self, globals: &Globals, config: &Config) -> Result<Reply, Failure> {
        let request = Request {
            orders: self.orders()?,
            working_dir: std::env::current_dir().map_err(cannot("find the working directory"))?,
            can_ask: super::can_ask(),
        };
        client::send(&request, &self.socket(config)?, globals, config).await
    }

    /// The verb, after opening the device if the options name one.
    fn orders(&self) -> Result<Vec<Order>, Failure> {
        let DeviceArgs { device, app, fresh } = &self.device;
        let named = [("device", device), ("app", app)].into_iter();
        let options = named.filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        let options: Vec<_> = options.chain(fresh.then(|| "--fresh".into())).collect();
        let (verb, rest) = self.words.split_at(1);
        let commands = match tools::find(&verb[0])?.name {
            _ if options.is_empty() => vec![self.words.clone()],
            "open_session" | "close_session" => vec![[verb, &options, rest].concat()],
            _ => vec![[&["open".into()], &options[..]].concat(), self.words.clone()],
        };
        commands.iter().map(|words| order(ToolCall::from_words(words)?)).collect()
    }

    fn socket(&self, config: &Config) -> Result<PathBuf, Failure> {
        let here = std::env::current_dir().map_err(cannot("find the working directory"))?;
        let tree = here.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(&here);
        let name = self.session.as_ref().map_or(tree.as_os_str().as_encoded_bytes(), |name| name.as_bytes());
        // FNV-1a, since the next version must find this one's socket and std's hash may change.
        let hash = name.iter().fold(0xcbf2_9ce4_8422_2325, |hash: u64, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Ok(config.state_dir.join(format!("do/{hash:016x}")))
    }

    fn print(&self, Reply { text, is_error, mut json, .. }: Reply) -> ExitCode {
        let code = Code::deserialize(&json["code"]).map_or(ExitCode::FAILURE, exit_code);
        if self.json {
            (json["ok"], json["text"]) = (json!(!is_error), json!(text));
            say(json);
        } else if is_error {
            warn(text);
        } else {
            say(text);
        }
        if is_error { code } else { ExitCode::SUCCESS }
    }
}

/// The background process has another working directory, so paths are made absolute here.
fn order(ToolCall { tool, mut arguments }: ToolCall) -> Result<Order, Failure> {
    for param in tool.params().filter(|param| param.kind == Kind::Path) {
        if let Some(Value::String(file)) = arguments.get_mut(param.name) {
            *file = path::absolute(&*file).map_err(cannot("find the file"))?.display().to_string();
        }
    }
    Ok(Order { tool: tool.name.into(), arguments })
}

const LEGEND: &str = "
A TARGET is a ref such as e7, a label or an id. In a screen, `item` is something that the app draws itself, and `seen`
is text read from the picture. A word in brackets after a ref, such as (text-exact), says how its label was matched.
What sends, pays or deletes is refused until a person has run `ios-agent approve`.";

fn explain_all() {
    tools::all().for_each(explain);
    say(LEGEND);
}

fn explain(tool: &Tool) {
    say(format!("{}\n    {}", tool.usage(), tool.summary));
    for param in tool.params().filter(|param| !["idem_key", "approve"].contains(&param.name)) {
        match param.kind {
            Kind::List(Kind::Step) => {
                say("    Each step is one quoted command: steps 'tap General' 'set \"Bold Text\" on'")
            }
            Kind::Choice(words) => say(format!("    {}: {}", param.name, words.join(", "))),
            _ if !param.note.is_empty() => {
                say(format!("    {}: {}", param.name.replace('_', "-"), param.note))
            }
            _ => {}
        }
    }
}

/// The same for two processes of one build that would treat a device alike.
fn settings_hash(config: &Config) -> u64 {
    let Config { default_device, artifacts_dir, devices, session, phone_policy, flows, variables, .. } =
        config;
    let mut hasher = DefaultHasher::new();
    // Not the host, whose PATH differs from shell to shell.
    let devices = (default_device, &devices.wda, &devices.simulator, &devices.goios);
    format!("{:?}", (devices, artifacts_dir, &config.phone_artifacts_dir, session, phone_policy, flows))
        .hash(&mut hasher);
    // `Debug` leaves passwords and the secrets' values out.
    (&devices.1.base_url, &devices.1.mjpeg_url).hash(&mut hasher);
    let used = variables
        .iter()
        .filter(|(name, _)| name.starts_with("IOS_MCP_SECRET_") || flows.variables.contains(name));
    used.for_each(|(_, variable)| variable.value.hash(&mut hasher));
    hasher.finish()
}
