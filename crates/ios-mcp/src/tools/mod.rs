//! The catalogue. Each tool is defined once; MCP schemas, route steps, shell verbs and `docs/tools.md` derive from it.

mod acting;
mod apps;
mod args;
mod device;
mod element;
mod field;
#[cfg(feature = "flows")]
mod flows;
mod grammar;
mod param;
mod reading;
mod reference;
mod route;
mod state;

use std::pin::Pin;
use std::sync::LazyLock;

use ios_session::screen::nearest;
use ios_session::{Action, Call, Code, DeviceAction, Failure, Session, Stated, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use grammar::{ToolCall, split_words};
pub use param::{Kind, Param};
pub use reference::reference;
pub use route::{parse_step, parse_step_with_effect, step_schema};

use self::args::Args;
use self::element::{Element, ElementWithRole};
use self::field::{Conditional, Field, arguments, choice, fields};
use crate::{Reply, Toolbox};

/// What MCP puts before each tool's name.
pub(crate) const PREFIX: &str = "ios_";

static GROUPS: LazyLock<Vec<(&str, Vec<Tool>)>> = LazyLock::new(|| {
    vec![
        ("Device", device::tools()),
        ("Apps", apps::tools()),
        ("Reading", reading::tools()),
        ("Acting", acting::tools()),
        ("Routes and checks", route::tools()),
        ("State", state::tools()),
        #[cfg(feature = "flows")]
        ("Flows", flows::tools()),
    ]
});

arguments! {
    /// What every tool takes if it acts. These two belong to a whole call, so a step of a route refuses them.
    struct Common { #[rare] idem_key: Conditional<Option<String>>, #[rare] approve: Conditional<Option<String>> }
    /// What a step takes if an app may answer it with anything.
    struct Stating { effect: Option<Stated> }
}

choice! { Stated { "sends" => Sends, "pays" => Pays, "deletes" => Deletes, "signs_out" => SignsOut } }

static COMMON_PARAMS: LazyLock<Vec<Param>> = LazyLock::new(|| Common::params(""));
static STATING_PARAMS: LazyLock<Vec<Param>> = LazyLock::new(|| Stating::params(""));

/// Every tool, opt-in ones included.
pub fn all() -> impl Iterator<Item = &'static Tool> {
    GROUPS.iter().flat_map(|(_, tools)| tools)
}

/// The tool with this name or short verb, with or without `ios_`.
pub fn find(name: &str) -> Result<&'static Tool, Failure> {
    let name = name.to_lowercase().replace('-', "_");
    let name = name.strip_prefix(PREFIX).unwrap_or(&name);
    all().find(|tool| tool.name == name || tool.verb == name).ok_or_else(|| {
        let nearest = nearest(name, all().flat_map(|tool| [tool.name, tool.verb])).unwrap_or_default();
        let hint = format!("The nearest is {nearest}.");
        Failure::new(Code::InvalidArgument, format!("there is no tool {name:?}"), hint)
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
    pub is_destructive: bool,
    own_params: &'static [Param],
    plan: Plan,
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
    /// The page source, the accessibility audit and text size.
    Accessibility,
    /// Every set.
    All,
}

/// Turns arguments into work without starting it, so that a stray argument is refused before anything happens.
enum Plan {
    /// One step, which a route may hold too.
    Step(Box<PlanStep>),
    /// Anything else.
    Job(Box<PlanJob>),
}

type PlanStep = dyn Fn(&Args) -> Result<Step, Failure> + Send + Sync;
type PlanJob = dyn Fn(&Args, Context) -> Result<Job, Failure> + Send + Sync;
type Job = Pin<Box<dyn Future<Output = Result<Reply, Failure>> + Send>>;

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

/// A tool's name, access and summary. Its plan completes it, and the struct that the plan takes gives its arguments.
struct Unplanned(&'static str, Access, &'static str);

fn tool(name: &'static str, access: Access, summary: &'static str) -> Unplanned {
    Unplanned(name, access, summary)
}

impl Unplanned {
    fn step<A: Field + 'static>(self, plan: fn(A) -> Result<Step, Failure>) -> Tool {
        self.planned::<A>(Plan::Step(Box::new(move |args| plan(A::read("", args)?))))
    }

    fn job<A: Field + 'static>(self, plan: fn(A, Context) -> Result<Job, Failure>) -> Tool {
        self.planned::<A>(Plan::Job(Box::new(move |args, context| plan(A::read("", args)?, context))))
    }

    fn planned<A: Field>(self, plan: Plan) -> Tool {
        let Self(name, access, summary) = self;
        // Each tool is made once, for `GROUPS`.
        let (own_params, is_destructive) = (A::params("").leak(), access == Access::Acts);
        Tool { name, verb: name, summary, access, toolset: None, is_destructive, own_params, plan }
    }
}

impl Tool {
    fn destructive(self) -> Self {
        Self { is_destructive: true, ..self }
    }

    fn verb(self, verb: &'static str) -> Self {
        Self { verb, ..self }
    }

    fn opt_in(self, toolset: Toolset) -> Self {
        Self { toolset: Some(toolset), ..self }
    }

    /// Checks a call's arguments, and gives the work that they ask for.
    pub(crate) fn prepare(&'static self, arguments: Value, mut context: Context) -> Result<Job, Failure> {
        let args = Args::check(self, arguments)?;
        let Common { idem_key, approve } = Common::read("", &args)?;
        context.call.idem_key = idem_key.get()?.or(context.call.idem_key);
        context.call.approve = approve.get()?.or(context.call.approve);
        let is_open = context.toolbox.current().is_some();
        let job = match &self.plan {
            Plan::Step(plan) => {
                context.call.effects = vec![Stating::read("", &args)?.effect];
                context.step(plan(&args)?)
            }
            Plan::Job(plan) => plan(&args, context),
        }?;
        args.finish()?;
        if args.names_ref.get() && !is_open {
            let message = "no session is open, and a ref means nothing outside the session that gave it";
            let hint = "Open the device, and take a ref from its screen.";
            return Err(Failure::new(Code::ElementStale, message, hint));
        }
        Ok(job)
    }

    /// Its arguments.
    pub fn params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        let acts = matches!(self.access, Access::Adjusts | Access::Acts);
        let is_stating = self.access == Access::Acts && matches!(self.plan, Plan::Step(_));
        let stating = if is_stating { STATING_PARAMS.as_slice() } else { &[] };
        self.own_params.iter().chain(stating).chain(if acts { COMMON_PARAMS.as_slice() } else { &[] })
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
