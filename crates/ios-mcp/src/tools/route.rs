//! Several steps in one call, and the checks that go between them.

use std::time::Duration;

use ios_session::{Check, Code, Expectation, Failure, Stated, Step, Target};
use serde_json::{Map, Value, json};

use super::Access::{Acts, Reads};
use super::{
    Args, Conditional, Context, ElementWithRole, Field, Job, Kind, Plan, Stating, Tool, ToolCall, arguments,
    choice, fields, invalid, tool,
};

/// The key that holds a step's verb.
const VERB: &str = "do";
/// The verbs that the schema of a step spends tokens on. The others work too.
const USUAL_VERBS: &[&str] = &[
    "tap",
    "type",
    "type_secret",
    "set_value",
    "scroll",
    "swipe",
    "press_button",
    "handle_alert",
    "launch_app",
    "open_url",
    "expect",
];

arguments! {
    struct Steps { steps: Vec<(Step, Option<Stated>)> }
    struct Expect {
        element: ElementWithRole,
        absent: Conditional<bool>,
        value: Option<String>,
        #[rare] state: Option<Check>,
        #[rare] count: Option<usize>,
        timeout_s: Option<Duration>,
    }
    struct WaitFor { text: String, timeout_s: Option<Duration>, absent: bool }
}

fields! { Vec<(Step, Option<Stated>)>: Kind::List(&Kind::Step) => read_steps; }
choice! { Check {
    "enabled" => Enabled(true), "disabled" => Enabled(false), "selected" => Selected(true), "unselected" => Selected(false),
} }

pub(super) fn tools() -> Vec<Tool> {
    let summary = "Run a route in one call; returns a line a step and the last screen. Stops at a failure, an \
        unexpected alert or no change. Name targets on later screens by label.";
    vec![
        tool("steps", Acts, summary).job(steps),
        tool(
            "expect",
            Reads,
            "Assert that an element is shown, or is absent, or has a value, state or count.",
        )
        .step(expect),
        tool("wait_for", Reads, "Wait for text to show, or to go (default 10 s).")
            .step(wait_for)
            .verb("wait"),
    ]
}

/// Reads a step: `{"do": "tap", "target": "Wi-Fi"}`, or a line such as `"tap Wi-Fi"`.
pub fn parse_step(step: Value) -> Result<Step, Failure> {
    parse_step_with_effect(step).map(|(step, _)| step)
}

/// The same, with the step's `effect`, for [`Call::effects`](ios_session::Call::effects).
pub fn parse_step_with_effect(step: Value) -> Result<(Step, Option<Stated>), Failure> {
    read_step(step).map(|(step, _)| step)
}

/// The JSON Schema of a step, kept short because a model pays for it on every turn.
pub fn step_schema() -> Value {
    let listed = || USUAL_VERBS.iter().filter_map(|verb| step_tools().find(|tool| tool.name == *verb));
    let common = |tool: &Tool| tool.params().filter(|param| !param.rare);
    let signature = |tool: &Tool| {
        let names: Vec<_> =
            tool.own_params.iter().filter(|param| !param.rare).map(|param| param.name).collect();
        format!("{}({})", tool.name, names.join(","))
    };
    let signatures: Vec<_> = listed().map(signature).collect();
    let mut properties =
        Map::from_iter([(VERB.into(), json!({"type": "string", "description": signatures.join(" ")}))]);
    properties.extend(listed().flat_map(common).map(|param| (param.name.into(), param.kind.schema())));
    json!({"type": "object", "properties": properties, "required": [VERB]})
}

pub(super) fn step_tools() -> impl Iterator<Item = &'static Tool> {
    super::all().filter(|tool| matches!(tool.plan, Plan::Step(_)) && tool.toolset.is_none())
}

/// The step, and whether it names a ref.
fn read_step(step: Value) -> Result<((Step, Option<Stated>), bool), Failure> {
    let ToolCall { tool, arguments } = match step {
        Value::String(line) => ToolCall::from_line(&line)?,
        Value::Object(mut arguments) => match arguments.shift_remove(VERB) {
            Some(Value::String(verb)) => ToolCall { tool: super::find(&verb)?, arguments: arguments.into() },
            _ => return Err(not_a_step(format!("a step needs its verb in {VERB:?}"))),
        },
        _ => return Err(not_a_step("a step is a JSON object".into())),
    };
    let (Plan::Step(plan), None) = (&tool.plan, tool.toolset) else {
        return Err(not_a_step(format!("{} cannot be a step", tool.name)));
    };
    let args = Args::check(tool, arguments)?;
    let step = (plan(&args)?, Stating::read("", &args)?.effect);
    args.finish().map(|()| (step, args.names_ref.get()))
}

fn not_a_step(message: String) -> Failure {
    let verbs: Vec<_> = step_tools().map(|tool| tool.name).collect();
    Failure::new(Code::InvalidArgument, message, format!("The verbs are {}.", verbs.join(", ")))
}

fn steps(Steps { steps }: Steps, mut context: Context) -> Result<Job, Failure> {
    let (steps, effects) = steps.into_iter().unzip();
    context.call.effects = effects;
    context.route(steps)
}

fn read_steps(args: &Args, name: &str) -> Result<Vec<(Step, Option<Stated>)>, Failure> {
    let mut route = Vec::new();
    for (step, number) in args.take::<Vec<Value>>(name)?.into_iter().zip(1..) {
        let (step, names_ref) = read_step(step).map_err(|Failure { code, message, hint, .. }| {
            Failure::new(code, format!("step {number}: {message}; no step was run"), hint.to_string())
        })?;
        args.names_ref.update(|earlier| earlier || names_ref);
        route.push(step);
    }
    Ok(route)
}

fn presence(absent: bool) -> Check {
    if absent { Check::Absent } else { Check::Present }
}

fn wait_for(args: WaitFor) -> Result<Step, Failure> {
    let expectation = Expectation::new(Target::text(args.text), presence(args.absent));
    Ok(expectation.within(args.timeout_s.unwrap_or(Duration::from_secs(10))).into())
}

fn expect(args: Expect) -> Result<Step, Failure> {
    let check = match (args.value, args.state, args.count) {
        (None, None, None) => presence(args.absent.get()?),
        (Some(value), None, None) => Check::Value(value),
        (None, Some(state), None) => state,
        (None, None, Some(count)) => Check::Count(count),
        _ => return Err(invalid("expect checks one of value, state and count at a time")),
    };
    let expectation = Expectation::new(args.element.required()?, check);
    let timeout = args.timeout_s.unwrap_or(expectation.timeout);
    Ok(expectation.within(timeout).into())
}
