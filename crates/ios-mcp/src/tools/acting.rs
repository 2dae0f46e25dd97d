//! Tools that touch the screen, and the halt that stops them.

use std::time::Duration;

use ios_session::screen::Point;
use ios_session::{Action, Button, Direction, Failure, Scrolling, Step, TapStyle, Target, Text, Typing};

use super::Access::{Acts, Adjusts, Manages};
use super::{Args, Conditional, Element, ElementWithRole, Tool, Toolset, arguments, choice, invalid, tool};
use crate::Reply;

arguments! {
    struct Tap {
        #[note("narrows target, e.g. button")] element: ElementWithRole,
        #[rare] x: Conditional<Option<f64>>,
        #[rare] y: Conditional<Option<f64>>,
        #[rare] double: Conditional<bool>,
        long_press_s: Option<Duration>,
    }
    struct Type { field: Element, text: String, clear_first: bool, submit: bool }
    struct TypeSecret { field: Element, secret_ref: String, submit: bool }
    struct SetValue { element: Element, value: String }
    struct Scroll {
        #[positional] direction: Option<Direction>,
        area: Element,
        until: Option<String>,
        #[rare] max_scrolls: Option<u32>,
    }
    struct Swipe {
        direction: Direction,
        element: Element,
        #[rare] x: Conditional<Option<f64>>,
        #[rare] y: Conditional<Option<f64>>,
    }
    struct Drag {
        #[positional] from_ref: Option<Target>,
        #[positional] to_ref: Option<Target>,
        #[rare] from_x: Conditional<Option<f64>>,
        #[rare] from_y: Conditional<Option<f64>>,
        #[rare] to_x: Conditional<Option<f64>>,
        #[rare] to_y: Conditional<Option<f64>>,
        #[rare] duration_s: Option<Duration>,
    }
    struct Pinch { scale: f64, element: Element }
    struct Press { name: Button }
    struct HandleAlert { action: AlertAnswer, #[positional] button: Option<String> }
    struct Halt { #[positional] reason: Option<String> }
}

choice! { enum AlertAnswer { "accept" => Accept, "dismiss" => Dismiss } }
choice! { Direction { "up" => Up, "down" => Down, "left" => Left, "right" => Right } }
choice! { Button {
    "home" => Home, "volumeUp" => VolumeUp, "volumeDown" => VolumeDown, "siri" => Siri, "enter" => Enter,
    "tab" => Tab, "delete" => Delete, "space" => Space, "dismiss_keyboard" => DismissKeyboard,
} }

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool("tap", Acts, "Tap an element, or the point x, y if nothing names it.").step(tap),
        tool(
            "type",
            Acts,
            "Type into a field (default: the focused one) and read it back. submit presses return.",
        )
        .step(|args: Type| typing(args.field, Text::Plain(args.text), args.clear_first, args.submit)),
        tool("type_secret", Acts, "Fill a field with a stored secret, by name. Use for every password.")
            .step(|args: TypeSecret| typing(args.field, Text::Secret(args.secret_ref), true, args.submit)),
        tool(
            "set_value",
            Acts,
            "Set a switch (on/off), slider (40%), stepper, segmented control or wheel, and read it back.",
        )
        .step(|SetValue { element, value }| Ok(Action::set(element.required()?, value).into()))
        .verb("set"),
        tool(
            "scroll",
            Adjusts,
            "Scroll a screenful (default down), or until some text shows. ref or target picks the area.",
        )
        .step(scroll),
        tool("swipe", Acts, "Flick the screen, an element or from x, y: pages, row actions.").step(swipe),
        tool("drag", Acts, "Drag from an element or point to another.").step(drag),
        tool("pinch", Adjusts, "Zoom with two fingers: a scale above 1 zooms in.")
            .step(|args: Pinch| {
                Ok(Action::Pinch { scale: args.scale, target: args.element.optional()? }.into())
            })
            .opt_in(Toolset::Gestures),
        tool("press_button", Acts, "Press a hardware button or key.")
            .step(|Press { name }| Ok(Action::Press(name).into()))
            .verb("press"),
        tool("handle_alert", Acts, "Answer the alert or sheet. Read it first; button picks one by label.")
            .step(|HandleAlert { action, button }| {
                Ok(Action::AnswerAlert { accept: action == AlertAnswer::Accept, button }.into())
            })
            .verb("alert"),
        tool("halt", Manages, "Stop all actions until resumed.").job(|Halt { reason }, context| {
            context.job(|toolbox, _| async move {
                toolbox.halt(reason.unwrap_or_else(|| "stopped".to_owned()));
                Ok(Reply::text(toolbox.sign("halted")))
            })
        }),
        tool("resume", Manages, "Lift a halt, unless a person set it.").job(|_: Args, context| {
            context.job(|toolbox, _| async move {
                toolbox.resume().map(|()| Reply::text(toolbox.sign("resumed")))
            })
        }),
    ]
}

fn tap(args: Tap) -> Result<Step, Failure> {
    let style = match args.long_press_s {
        Some(duration) => TapStyle::Long(duration),
        None if args.double.get()? => TapStyle::Double,
        None => TapStyle::Single,
    };
    let target = place(args.element.optional()?, args.x, args.y)?;
    let target = target.ok_or_else(|| invalid("tap needs ref, target, or x and y"))?;
    Ok(Action::Tap { target, style }.into())
}

fn swipe(args: Swipe) -> Result<Step, Failure> {
    let target = place(args.element.optional()?, args.x, args.y)?;
    Ok(Action::Swipe { direction: args.direction, target }.into())
}

fn drag(args: Drag) -> Result<Step, Failure> {
    let ends = (place(args.from_ref, args.from_x, args.from_y)?, place(args.to_ref, args.to_x, args.to_y)?);
    let (Some(from), Some(to)) = ends else {
        return Err(invalid("drag needs from_ref or from_x and from_y, and to_ref or to_x and to_y"));
    };
    Ok(Action::Drag { from, to, duration: args.duration_s.unwrap_or(Duration::from_millis(600)) }.into())
}

/// The element that was named, or else the point.
fn place(
    element: Option<Target>,
    x: Conditional<Option<f64>>,
    y: Conditional<Option<f64>>,
) -> Result<Option<Target>, Failure> {
    if element.is_some() {
        return Ok(element);
    }
    Ok(x.pair(y)?.map(|(x, y)| Point::new(x, y).into()))
}

fn typing(field: Element, text: Text, clear_first: bool, submit: bool) -> Result<Step, Failure> {
    Ok(Action::Type(Typing { text, target: field.optional()?, clear_first, submit }).into())
}

fn scroll(args: Scroll) -> Result<Step, Failure> {
    let scrolling = Scrolling {
        direction: args.direction.unwrap_or(Direction::Down),
        within: args.area.optional()?,
        until: args.until.map(Target::text),
        max_scrolls: args.max_scrolls.unwrap_or(50),
    };
    Ok(Action::Scroll(scrolling).into())
}
