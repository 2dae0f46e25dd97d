//! The catalogue. Each tool is defined once; MCP schemas, route steps, shell verbs and `docs/tools.md` derive from it.

mod acting;
mod apps;
mod args;
mod device;
mod flows;
mod grammar;
mod param;
mod reading;
mod reference;
mod route;
mod state;

use std::pin::Pin;

use ios_session::{Action, Call, Code, DeviceAction, Failure, Session, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub(crate) use args::Args;
pub(crate) use flows::Tape;
pub use grammar::{ToolCall, split_words};
pub use param::{Kind, Param};
pub use reference::reference;
pub use route::{parse_step, step_schema};

use crate::spelling::nearest;
use crate::{Reply, Toolbox};

/// What MCP puts before each tool's name.
pub(crate) const PREFIX: &str = "ios_";

const GROUPS: [(&str, &[Tool]); 7] = [
    ("Device", device::TOOLS),
    ("Apps", apps::TOOLS),
    ("Reading", reading::TOOLS),
    ("Acting", acting::TOOLS),
    ("Routes and checks", route::TOOLS),
    ("State", state::TOOLS),
    ("Flows", flows::TOOLS),
];

/// Arguments that every tool takes if it acts, and that belong to the call rather than to the action.
const CALL_PARAMS: &[Param] = &[Param::text("idem_key"), Param::text("approve")];

/// Every tool, opt-in ones included.
pub fn all() -> impl Iterator<Item = &'static Tool> {
    GROUPS.into_iter().flat_map(|(_, tools)| tools)
}

/// The tool with this name or short verb, with or without `ios_`.
pub fn find(name: &str) -> Result<&'static Tool, Failure> {
    let name = name.to_lowercase().replace('-', "_");
    let name = name.strip_prefix(PREFIX).unwrap_or(&name);
    all().find(|tool| tool.name == name || tool.verb == name).ok_or_else(|| {
        let nearest = nearest(name, all().flat_map(|tool| [tool.name, tool.verb]));
        Failure::new(
            Code::InvalidArgument,
            format!("there is no tool {name:?}"),
            format!("The nearest is {nearest}."),
        )
    })
}

/// One thing that a caller can ask for.
pub struct Tool {
    /// Its name, without `ios_`.
    pub name: &'static str,
    /// Its shortest name in a shell.
    pub verb: &'static str,
    /// What a model is told of it.
    pub summary: &'static str,
    /// What it can do to the device.
    pub access: Access,
    /// The opt-in set that it belongs to, if any.
    pub toolset: Option<Toolset>,
    /// Whether it can lose something for good, on the device or on the host.
    pub(crate) is_destructive: bool,
    own_params: &'static [Param],
    pub(crate) plan: Plan,
}

/// What a tool can do to the device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Nothing.
    Reads,
    /// Opens, closes, halts or saves the session.
    Manages,
    /// Changes something that can be changed back.
    Adjusts,
    /// Anything that the app does in response, which may be final or reach other people.
    Acts,
}

/// Rarely used tools, which the MCP server offers only when `toolsets` names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Toolset {
    /// Pinching.
    Gestures,
    /// Uninstalling apps, and resetting their data and the keychain.
    Apps,
    /// Push notifications, media, Face ID and video.
    Simulator,
    /// The accessibility audit and text size.
    Accessibility,
    /// Every set.
    All,
}

/// Turns arguments into work without starting it, so that a stray argument is refused before anything happens.
#[derive(Clone, Copy)]
pub(crate) enum Plan {
    /// One step, which a route may hold too.
    Step(fn(&mut Args) -> Result<Step, Failure>),
    /// Anything else.
    Job(fn(&mut Args, Context) -> Result<Job, Failure>),
}

pub(crate) type Job = Pin<Box<dyn Future<Output = Result<Reply, Failure>> + Send>>;

/// What a job works with.
pub(crate) struct Context {
    pub toolbox: Toolbox,
    pub call: Call,
}

impl Context {
    /// A job that needs no device.
    pub fn job<F>(self, work: impl FnOnce(Toolbox, Call) -> F) -> Result<Job, Failure>
    where
        F: Future<Output = Result<Reply, Failure>> + Send + 'static,
    {
        Ok(Box::pin(work(self.toolbox, self.call)))
    }

    /// A job on the open device, or else on the default one.
    pub fn on_device<F>(self, work: impl FnOnce(Session, Call) -> F + Send + 'static) -> Result<Job, Failure>
    where
        F: Future<Output = Result<Reply, Failure>> + Send + 'static,
    {
        self.job(|toolbox, call| async move { work(toolbox.session(&call).await?, call).await })
    }

    /// A job of one step.
    pub fn step(self, step: impl Into<Step>) -> Result<Job, Failure> {
        let step = step.into();
        self.on_device(|session, call| async move { Ok(Reply::of(&session.step(step, &call).await?)) })
    }

    /// A job that changes the device.
    pub fn change(self, change: DeviceAction) -> Result<Job, Failure> {
        self.step(Action::Device(change))
    }

    /// A job of several steps, which is an error unless they all run.
    pub fn route(self, steps: Vec<Step>) -> Result<Job, Failure> {
        self.on_device(|session, call| async move {
            let report = session.route(steps, &call).await?;
            Ok(Reply { is_error: !report.is_complete(), ..Reply::of(&report) })
        })
    }
}

impl Tool {
    const fn new(
        name: &'static str,
        access: Access,
        summary: &'static str,
        params: &'static [Param],
        plan: Plan,
    ) -> Self {
        let is_destructive = matches!(access, Access::Acts);
        Self { name, verb: name, summary, access, toolset: None, is_destructive, own_params: params, plan }
    }

    const fn destructive(self) -> Self {
        Self { is_destructive: true, ..self }
    }

    const fn verb(self, verb: &'static str) -> Self {
        Self { verb, ..self }
    }

    const fn opt_in(self, toolset: Toolset) -> Self {
        Self { toolset: Some(toolset), ..self }
    }

    /// Its arguments.
    pub fn params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        let acts = matches!(self.access, Access::Adjusts | Access::Acts);
        self.own_params.iter().chain(if acts { CALL_PARAMS } else { &[] })
    }

    /// Whether it is offered when these toolsets are enabled.
    pub fn is_in(&self, toolsets: &[Toolset]) -> bool {
        self.toolset.is_none_or(|toolset| toolsets.contains(&toolset) || toolsets.contains(&Toolset::All))
    }

    /// The JSON Schema of its arguments.
    pub fn input_schema(&self) -> Map<String, Value> {
        let properties: Map<_, _> = self.params().map(|param| (param.name.into(), param.schema())).collect();
        let required: Vec<_> = self.params().filter(|param| param.required).map(|param| param.name).collect();
        let mut schema =
            Map::from_iter([("type".into(), json!("object")), ("properties".into(), properties.into())]);
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        schema
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Failure {
    Failure::new(Code::InvalidArgument, message, "Correct the arguments and call again.")
}
