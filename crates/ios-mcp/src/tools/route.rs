//! Several steps in one call, and the checks that go between them.

use std::time::Duration;

use ios_session::{Check, Code, Expectation, Failure, Step, Target};
use serde_json::{Map, Value, json};

use super::args::{REF, ROLE, TARGET};
use super::{Access, Args, Context, Job, Kind, Param, Plan, Tool, ToolCall, invalid};

/// The key that holds a step's verb.
const VERB: &str = "do";
const ABSENT: Param = Param::flag("absent");
const TIMEOUT: Param = Param::number("timeout_s");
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

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "steps",
        Access::Acts,
        "Run a route in one call; returns a line a step and the last screen. Stops at a failure, an unexpected alert \
         or no change. Name targets on later screens by label.",
        &[Param::new("steps", Kind::List(&Kind::Step)).required()],
        Plan::Job(steps),
    ),
    Tool::new(
        "expect",
        Access::Reads,
        "Assert that an element is shown, or is absent, or has a value, state or count.",
        &[
            REF,
            TARGET,
            ROLE,
            ABSENT,
            Param::text("value"),
            Param::choice("state", &["enabled", "disabled", "selected", "unselected"]).rare(),
            Param::count("count").rare(),
            TIMEOUT,
        ],
        Plan::Step(expect),
    ),
    Tool::new(
        "wait_for",
        Access::Reads,
        "Wait for text to show, or to go (default 10 s).",
        &[Param::text("text").required(), TIMEOUT, ABSENT],
        Plan::Step(|args| {
            let expectation =
                Expectation::new(Target::text(args.required::<String>("text")?), presence(args)?);
            Ok(expectation.within(args.seconds("timeout_s")?.unwrap_or(Duration::from_secs(10))).into())
        }),
    )
    .verb("wait"),
];

/// Reads a step: `{"do": "tap", "target": "Wi-Fi"}`, or a line such as `"tap Wi-Fi"`.
pub fn parse_step(step: Value) -> Result<Step, Failure> {
    read_step(step).map(|(step, _)| step)
}

/// The JSON Schema of a step, kept short because a model pays for it on every turn.
pub fn step_schema() -> Value {
    let listed = || USUAL_VERBS.iter().filter_map(|verb| step_tools().find(|tool| tool.name == *verb));
    let common = |tool: &Tool| tool.own_params.iter().filter(|param| !param.rare);
    let signature = |tool: &Tool| {
        let names: Vec<_> = common(tool).map(|param| param.name).collect();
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
fn read_step(step: Value) -> Result<(Step, bool), Failure> {
    let ToolCall { tool, arguments } = match step {
        Value::String(line) => ToolCall::from_line(&line)?,
        Value::Object(mut arguments) => match arguments.shift_remove(VERB) {
            Some(Value::String(verb)) => ToolCall { tool: super::find(&verb)?, arguments: arguments.into() },
            _ => return Err(not_a_step(format!("a step needs its verb in {VERB:?}"))),
        },
        _ => return Err(not_a_step("a step is a JSON object".into())),
    };
    let (Plan::Step(plan), None) = (tool.plan, tool.toolset) else {
        return Err(not_a_step(format!("{} cannot be a step", tool.name)));
    };
    let mut args = Args::check(tool, arguments)?;
    let step = plan(&mut args)?;
    args.finish().map(|()| (step, args.names_ref))
}

fn not_a_step(message: String) -> Failure {
    let verbs: Vec<_> = step_tools().map(|tool| tool.name).collect();
    Failure::new(Code::InvalidArgument, message, format!("The verbs are {}.", verbs.join(", ")))
}

fn steps(args: &mut Args, context: Context) -> Result<Job, Failure> {
    let mut route = Vec::new();
    for (step, number) in args.required::<Vec<Value>>("steps")?.into_iter().zip(1..) {
        let (step, names_ref) = read_step(step).map_err(|Failure { code, message, hint, .. }| {
            Failure::new(code, format!("step {number}: {message}; no step was run"), hint.to_string())
        })?;
        args.names_ref |= names_ref;
        route.push(step);
    }
    context.route(route)
}

fn presence(args: &mut Args) -> Result<Check, Failure> {
    Ok(if args.flag("absent")? { Check::Absent } else { Check::Present })
}

fn expect(args: &mut Args) -> Result<Step, Failure> {
    let state = args.optional::<String>("state")?.map(|state| match state.as_str() {
        "enabled" | "disabled" => Check::Enabled(state == "enabled"),
        _ => Check::Selected(state == "selected"),
    });
    let check = match (args.optional("value")?, state, args.optional("count")?) {
        (None, None, None) => presence(args)?,
        (Some(value), None, None) => Check::Value(value),
        (None, Some(state), None) => state,
        (None, None, Some(count)) => Check::Count(count),
        _ => return Err(invalid("expect checks one of value, state and count at a time")),
    };
    let expectation = Expectation::new(args.required_target()?, check);
    let timeout = args.seconds("timeout_s")?.unwrap_or(expectation.timeout);
    Ok(expectation.within(timeout).into())
}
