//! Tools that touch the screen, and the halt that stops them.

use std::time::Duration;

use ios_session::{Action, Direction, Failure, Scrolling, Step, TapStyle, Target, Text, Typing};

use super::args::{REF, ROLE, TARGET};
use super::{Access, Args, Param, Plan, Tool, Toolset};
use crate::Reply;

const DIRECTION: Param = Param::choice("direction", &["up", "down", "left", "right"]);
const SUBMIT: Param = Param::flag("submit");
const BUTTONS: &[&str] =
    &["home", "volumeUp", "volumeDown", "siri", "enter", "tab", "delete", "space", "dismiss_keyboard"];

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "tap",
        Access::Acts,
        "Tap an element, or the point x, y if nothing names it.",
        &[
            REF,
            TARGET,
            ROLE.note("narrows target, e.g. button"),
            Param::number("x").rare(),
            Param::number("y").rare(),
            Param::flag("double").rare(),
            Param::number("long_press_s"),
        ],
        Plan::Step(tap),
    ),
    Tool::new(
        "type",
        Access::Acts,
        "Type into a field (default: the focused one) and read it back. submit presses return.",
        &[REF, TARGET, Param::text("text").required(), Param::flag("clear_first"), SUBMIT],
        Plan::Step(|args| {
            let (text, clear_first) = (Text::Plain(args.required("text")?), args.flag("clear_first")?);
            typing(text, clear_first, args)
        }),
    ),
    Tool::new(
        "type_secret",
        Access::Acts,
        "Fill a field with a stored secret, by name. Use for every password.",
        &[REF, TARGET, Param::text("secret_ref").required(), SUBMIT],
        Plan::Step(|args| typing(Text::Secret(args.required("secret_ref")?), true, args)),
    ),
    Tool::new(
        "set_value",
        Access::Acts,
        "Set a switch (on/off), slider (40%), stepper, segmented control or wheel, and read it back.",
        &[REF, TARGET, Param::text("value").required()],
        Plan::Step(|args| Ok(Action::set(args.required_target()?, args.required::<String>("value")?).into())),
    )
    .verb("set"),
    Tool::new(
        "scroll",
        Access::Adjusts,
        "Scroll a screenful (default down), or until some text shows. ref or target picks the area.",
        &[DIRECTION.positional(), REF, TARGET, Param::text("until"), Param::count("max_scrolls").rare()],
        Plan::Step(scroll),
    ),
    Tool::new(
        "swipe",
        Access::Acts,
        "Flick a finger across the screen or an element: pages, row actions.",
        &[DIRECTION.required(), REF, TARGET],
        Plan::Step(|args| {
            Ok(Action::Swipe { direction: args.required("direction")?, target: args.target()? }.into())
        }),
    ),
    Tool::new(
        "drag",
        Access::Acts,
        "Drag one element onto another.",
        &[
            Param::text("from_ref").required(),
            Param::text("to_ref").required(),
            Param::number("duration_s").rare(),
        ],
        Plan::Step(|args| {
            let duration = args.seconds("duration_s")?.unwrap_or(Duration::from_millis(600));
            Ok(Action::Drag { from: args.target_in("from_ref")?, to: args.target_in("to_ref")?, duration }
                .into())
        }),
    ),
    Tool::new(
        "pinch",
        Access::Adjusts,
        "Zoom with two fingers: a scale above 1 zooms in.",
        &[Param::number("scale").required(), REF, TARGET],
        Plan::Step(
            |args| Ok(Action::Pinch { scale: args.required("scale")?, target: args.target()? }.into()),
        ),
    )
    .opt_in(Toolset::Gestures),
    Tool::new(
        "press_button",
        Access::Acts,
        "Press a hardware button or key.",
        &[Param::choice("name", BUTTONS).required()],
        Plan::Step(|args| Ok(Action::Press(args.required("name")?).into())),
    )
    .verb("press"),
    Tool::new(
        "handle_alert",
        Access::Acts,
        "Answer the alert or sheet. Read it first; button picks one by label.",
        &[Param::choice("action", &["accept", "dismiss"]).required(), Param::text("button").positional()],
        Plan::Step(|args| {
            let accept = args.required::<String>("action")? == "accept";
            Ok(Action::AnswerAlert { accept, button: args.optional("button")? }.into())
        }),
    )
    .verb("alert"),
    Tool::new(
        "halt",
        Access::Manages,
        "Stop all actions until resumed.",
        &[Param::text("reason").positional()],
        Plan::Job(|args, context| {
            let reason = args.optional("reason")?.unwrap_or_else(|| "stopped".to_owned());
            context.job(|toolbox, _| async move {
                toolbox.halt(reason);
                Ok(Reply::text(toolbox.sign("halted")))
            })
        }),
    ),
    Tool::new(
        "resume",
        Access::Manages,
        "Lift a halt, unless a person set it.",
        &[],
        Plan::Job(|_, context| {
            context.job(|toolbox, _| async move {
                toolbox.resume().map(|()| Reply::text(toolbox.sign("resumed")))
            })
        }),
    ),
];

fn tap(args: &mut Args) -> Result<Step, Failure> {
    let style = match args.seconds("long_press_s")? {
        Some(duration) => TapStyle::Long(duration),
        None if args.flag("double")? => TapStyle::Double,
        None => TapStyle::Single,
    };
    Ok(Action::Tap { target: args.target_or_point()?, style }.into())
}

fn typing(text: Text, clear_first: bool, args: &mut Args) -> Result<Step, Failure> {
    Ok(Action::Type(Typing { text, target: args.target()?, clear_first, submit: args.flag("submit")? })
        .into())
}

fn scroll(args: &mut Args) -> Result<Step, Failure> {
    let scrolling = Scrolling {
        direction: args.optional("direction")?.unwrap_or(Direction::Down),
        within: args.target()?,
        until: args.optional::<String>("until")?.map(Target::text),
        max_scrolls: args.optional("max_scrolls")?.unwrap_or(50),
    };
    Ok(Action::Scroll(scrolling).into())
}
