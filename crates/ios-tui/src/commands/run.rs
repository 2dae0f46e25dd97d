//! `ios-agent "GOAL"`: the agent, in the terminal app or in plain lines.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use ios_agent::{Agent, Control, Event, Report, Setup, SetupError};
use ios_mcp::cli::{DeviceArgs, Exit, interrupted, progress, say, verdict, warn};
use ios_mcp::device::Check;
use ios_mcp::flow::{RecordError, Recorder};
use ios_mcp::screen::one_line;
use ios_mcp::{Action, Answer, ApprovalRequest, Approver, Call, Code, Config, Devices, Failure};

use super::{ask, can_ask};
use crate::app::{self, Launch};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// What to do, in your own words
    pub goal: Option<String>,
    #[command(flatten)]
    pub device: DeviceArgs,
    /// The most turns that the model gets [default: 24]
    #[arg(long, value_name = "N")]
    max_steps: Option<NonZeroU32>,
    /// Ask at this terminal before sending, paying or deleting, instead of refusing
    #[arg(long)]
    approve: bool,
    /// Write a verified run to this new file, as a flow that replays with no model
    #[arg(long, value_name = "FILE")]
    save_flow: Option<PathBuf>,
    /// Print plain lines
    #[arg(long)]
    no_tui: bool,
    /// Print the report as JSON, and the plain lines to standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: app::Options,
}

/// Asks whoever is at the terminal, if they have said that they are there.
struct Terminal {
    is_attended: bool,
}

impl Args {
    pub async fn run(self, config: &Config) -> Exit {
        self.save_flow.iter().try_for_each(|path| Recorder::check_path(path, false)).map_err(unsaved)?;
        let goal = self.goal.as_deref().filter(|goal| !goal.trim().is_empty());
        if app::can_open() && !self.no_tui && !self.json {
            let (device, flow_file, options) =
                (self.device.clone(), self.save_flow.clone(), self.options.clone());
            let launch =
                Launch { goal: goal.map(str::to_owned), device, flow_file, options, ..Launch::default() };
            return launch.run(config, || self.setup(config)).await;
        }
        self.options.refuse_pick()?;
        let goal = goal.ok_or_else(|| {
            Failure::new(Code::InvalidArgument, "no goal was given", "Try: ios-agent \"turn on bold text\"")
        })?;
        let setup = self.setup(config)?;
        let devices = Devices::new(config);
        let exit = self.carry_out(goal, setup, &devices).await;
        devices.shutdown().await;
        exit
    }

    /// The model and the limits. This comes before the device, so that a missing key costs no boot.
    pub fn setup(&self, config: &Config) -> Result<Setup, SetupError> {
        let mut setup = Setup::from_config(config)?;
        setup.limits.turns = self.max_steps.map_or(setup.limits.turns, u32::from);
        Ok(setup)
    }

    async fn carry_out(&self, goal: &str, setup: Setup, devices: &Devices) -> Exit {
        let (control, call) = (Control::default(), Call { progress: Some(progress()), ..Call::default() });
        tokio::spawn(obey_signals(control.clone(), call.clone()));
        let DeviceArgs { device, app, fresh } = &self.device;
        let session = devices.open(device.as_deref(), None, false, &call).await?;
        setup.admit(session.device())?;
        // The launch is the flow's first step, so the recorder comes before it.
        let recording = self.save_flow.as_ref().map(|path| (Recorder::attach(&session), path));
        if let Some(app) = app.clone() {
            session.act(Action::Launch { app, fresh: *fresh, options: Default::default() }, &call).await?;
        }
        let approver = Arc::new(Terminal { is_attended: self.approve });
        let mut agent = Agent::new(session.clone(), setup).with_approver(approver);
        agent.watch(narrator(if self.json { warn } else { say }));
        let report = agent.run(goal, &control).await;
        session.close().await;
        self.print(&report);
        match recording {
            Some((recorder, path)) if report.is_verified() => {
                warn(recorder.save(path, false).map_err(unsaved)?)
            }
            Some(_) => warn("no flow was saved, as the run is not verified"),
            None => {}
        }
        Ok(verdict(report.is_verified()))
    }

    fn print(&self, report: &Report) {
        if self.json { say(format!("{:#}", serde_json::json!(report))) } else { say(report) }
    }
}

fn unsaved(error: RecordError) -> Failure {
    Failure::new(Code::InvalidArgument, error.to_string(), "--save-flow takes a new .yaml file.")
}

/// `doctor`'s check of the model. Having none is no fault, since only goals need one.
pub async fn model_check(config: &Config) -> Check {
    match Setup::from_config(config) {
        Ok(setup) => setup.probe().await,
        Err(error @ SetupError::MissingKey { .. }) => {
            Check::warn("model", error.to_string(), "Only goals need a model; see docs/agent.md.")
        }
        Err(error) => Check::fail("model", error.to_string(), "Correct the variable; see docs/agent.md."),
    }
}

/// The first signal stops the run at its next step, and the second aborts it.
async fn obey_signals(control: Control, opening: Call) {
    interrupted().await;
    let again = interrupted();
    opening.cancel.cancel();
    control.stop();
    warn("stopping at the next step; interrupt again to abort");
    again.await;
    control.abort();
}

/// Prints a line for each event that has one. The model's words are marked as its own.
fn narrator(print: fn(String)) -> impl Fn(&Event) + Send {
    let words = RefCell::new(String::new());
    move |event| {
        let mut words = words.borrow_mut();
        match event {
            Event::Text(piece) => words.push_str(piece),
            Event::TurnEnded { .. } if !words.trim().is_empty() => {
                print(format!("  model: {}", one_line(&std::mem::take(&mut *words))));
            }
            Event::Retrying { cause, wait } => {
                words.clear();
                print(format!("  {cause}; trying again in {:.1} s", wait.as_secs_f64()));
            }
            Event::TurnStarted { turn, model } => print(format!("turn {turn} ({model})")),
            Event::Judging { model } => print(format!("judging ({model})")),
            Event::Step(step) => print(format!("  {}", one_line(&step.summary))),
            Event::Note(note) => print(format!("  {note}")),
            Event::ClaimRejected(findings) => {
                print("  the claim of success does not stand".into());
                findings.iter().for_each(|finding| print(format!("    {finding}")));
            }
            _ => {}
        }
    }
}

#[async_trait]
impl Approver for Terminal {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        if !self.is_attended || !can_ask() {
            return Answer::Nobody { how: "The user must run this at a terminal, with --approve.".into() };
        }
        let ApprovalRequest { question, trustable_app, .. } = request.clone();
        tokio::task::spawn_blocking(move || ask(&question, trustable_app.as_deref()))
            .await
            .unwrap_or(Answer::No)
    }
}
