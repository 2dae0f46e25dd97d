//! Golden flows: fixed tool calls, made as an MCP client would make them, with no model.

mod apps;
mod flows;

use std::sync::Arc;

use ios_mcp::device::DeviceKind;
use ios_mcp::tools::ToolCall;
use ios_mcp::virtual_phone::VirtualPhone;
use ios_mcp::{Call, Code, Config, Devices, Reply, Session, Toolbox, open_virtual};
use serde::Deserialize;

pub use apps::phone;
pub(crate) use apps::vcards;
pub use flows::flows;

use crate::meter::{Meter, tokens};
use crate::report::Miss;
use crate::{Cause, Clock, Conditions, Error, Metric, Trial, blame};

/// A fixed series of tool calls, and what each must give.
#[derive(Debug, Clone)]
pub struct Flow {
    /// Its name in commands and reports.
    pub id: &'static str,
    lines: Vec<Line>,
}

/// A call as manual mode takes it. `{text}` stands for the ref that was last shown beside that text.
#[derive(Debug, Clone, Copy)]
enum Line {
    Do(&'static str),
    Shows(&'static str, &'static str),
    Fails(&'static str, Code),
}

impl Flow {
    /// Runs on a virtual iPhone of its own.
    pub fn on_virtual(&self, conditions: &Conditions) -> Result<Trial, Error> {
        Clock::Paused.run(async {
            let phone = phone(conditions);
            let session = open_virtual(&phone, conditions.settings.clone()).await?;
            // A halt that someone has set for their own devices must not reach this one.
            let config = Config { state_dir: ".artifacts/evals/state".into(), ..Config::default() };
            Ok(self.run(Devices::new(&config), session, Some(&phone)).await)
        })
    }

    async fn run(&self, devices: Devices, session: Session, phone: Option<&VirtualPhone>) -> Trial {
        let meter = Meter::start(self.id, &[], &session);
        let mut client =
            Client { toolbox: Toolbox::with_session(devices, session), meter, replies: Vec::new() };
        let mut failure = None;
        for line in &self.lines {
            if let Err((cause, problem)) = client.send(*line).await {
                failure = Some(Miss { cause, problems: vec![format!("`{}` {problem}", line.call())] });
                break;
            }
        }
        let trial = Trial { failure, ..client.meter.finish(phone) };
        client.toolbox.close().await;
        trial
    }
}

/// Runs flows on a simulator, each in a session of its own, and says which simulator it was.
pub fn on_device(flows: &[Flow], device: &str, config: &Config) -> Result<(String, Vec<Trial>), Error> {
    Clock::Real.run(async {
        let devices = Devices::new(config);
        let ran = tokio::select! {
            ran = each_in_turn(flows, device, &devices) => ran,
            () = ios_mcp::cli::interrupted() => Err(std::io::Error::from(std::io::ErrorKind::Interrupted).into()),
        };
        devices.shutdown().await;
        ran
    })
}

async fn each_in_turn(
    flows: &[Flow],
    device: &str,
    devices: &Devices,
) -> Result<(String, Vec<Trial>), Error> {
    let call = Call { progress: Some(ios_mcp::cli::progress()), ..Call::default() };
    let (mut name, mut trials) = (device.to_owned(), Vec::new());
    for flow in flows {
        let session = devices.open(Some(device), None, false, &call).await?;
        if session.device().kind == DeviceKind::Phone {
            session.close().await;
            return Err(Error::Usage(
                "golden flows change settings and add a contact, so they run only on simulators".into(),
            ));
        }
        name.clone_from(&session.device().name);
        call.progress.iter().for_each(|progress| progress(flow.id));
        trials.push(flow.run(devices.clone(), session, None).await);
    }
    Ok((name, trials))
}

impl Line {
    fn call(self) -> &'static str {
        let (Self::Do(call) | Self::Shows(call, _) | Self::Fails(call, _)) = self;
        call
    }

    fn check(self, reply: &Reply) -> Result<(), (Cause, String)> {
        let code = [&reply.json["code"], &reply.json["failure"]["code"]]
            .into_iter()
            .find_map(|code| Code::deserialize(code).ok());
        let said = reply.text.lines().next().unwrap_or_default();
        match (self, reply.is_error) {
            (Self::Fails(_, wanted), _) if code == Some(wanted) => Ok(()),
            (Self::Fails(_, wanted), _) => {
                Err((blame::for_result(Err(wanted)), format!("gave {said:?}, not {wanted}")))
            }
            (_, true) => Err((
                code.map_or(Cause::Device, |code| blame::for_result(Err(code))),
                format!("gave {said:?}"),
            )),
            _ if reply.json["effect"] == "no_change" => Err((Cause::Device, "moved nothing".into())),
            (Self::Shows(_, text), _) if !reply.text.contains(text) => {
                Err((Cause::Perception, format!("did not show {text:?}")))
            }
            _ => Ok(()),
        }
    }
}

/// Knows only what the replies have told it, as a model would.
struct Client {
    toolbox: Toolbox,
    meter: Arc<Meter>,
    replies: Vec<String>,
}

impl Client {
    async fn send(&mut self, line: Line) -> Result<(), (Cause, String)> {
        let typed =
            self.with_ref(line.call()).ok_or((Cause::Perception, "names text that had no ref".into()))?;
        let call = Call { approver: Some(self.meter.clone()), ..Call::default() };
        self.meter.transcribe(&format!("> {typed}"));
        let reply = match ToolCall::from_line(&typed) {
            Ok(ToolCall { tool, arguments }) => self.toolbox.run(tool.name, arguments, &call).await,
            Err(failure) => failure.into(),
        };
        self.meter.transcribe(&reply.text);
        self.meter.add(Metric::Tokens, tokens(&reply.text));
        self.replies.push(reply.text.clone());
        line.check(&reply)
    }

    fn with_ref(&self, call: &str) -> Option<String> {
        let Some((before, rest)) = call.split_once('{') else { return Some(call.into()) };
        let (text, after) = rest.split_once('}')?;
        let is_ref = |word: &&str| word.strip_prefix('e').is_some_and(|number| number.parse::<u32>().is_ok());
        // An element's line starts with its ref, or with a mark of change and then its ref.
        let element_lines = self.replies.iter().rev().flat_map(|reply| reply.lines().skip(1));
        let reference = element_lines
            .filter(|line| line.contains(text))
            .find_map(|line| line.split(' ').take(2).find(is_ref))?;
        Some(format!("{before}{reference}{after}"))
    }
}
