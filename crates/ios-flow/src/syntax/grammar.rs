//! Every command's name and keys, with Maestro's defaults.

use std::time::Duration;

use ios_session::screen::Point;
use ios_session::{
    Action, Appearance, Button, DeviceAction, Direction, MAX_TYPED_CHARS, Scrolling, TapStyle, Target,
};

use super::command::{Aim, Command, Condition, Launch, Random, Shot, Tap};
use super::fields::{Fields, Named};
use super::words::{Key, Position, Threshold};
use super::yaml::Node;
use crate::problem::{Parsed, nearest};
use crate::selector::Selector;

const LONG_PRESS: Duration = Duration::from_secs(3);
const SWIPE: Duration = Duration::from_millis(400);
const MAX_RETRIES: usize = 3;
const MODEL_BACKED: [&str; 3] = ["assertWithAI", "assertNoDefectsWithAI", "extractTextWithAI"];

/// Maestro reads these from any map, and passes over the keys that it does not know.
pub(super) const LENIENT: [&str; 3] = ["inputText", "evalScript", "assertTrue"];

pub(super) type Reader = fn(&mut Fields) -> Parsed<Command>;

const COMMANDS: &[(&str, Reader)] = &[
    ("tapOn", |f| tap(f, TapStyle::Single)),
    ("doubleTapOn", |f| tap(f, TapStyle::Double)),
    ("longPressOn", |f| tap(f, TapStyle::Long(LONG_PRESS))),
    ("swipe", swipe),
    ("scroll", |_| {
        let screenful = Scrolling { direction: Direction::Down, within: None, until: None, max_scrolls: 1 };
        Ok(Command::Act(Action::Scroll(screenful)))
    }),
    ("scrollUntilVisible", scroll_until),
    ("back", |_| Ok(Command::Ignored)),
    ("pressKey", |f| {
        if let Some(lock) =
            f.short("key").get::<Node>("key")?.filter(|key| key.text().eq_ignore_ascii_case("lock"))
        {
            return Err(lock.mark.unsupported(
                "`pressKey: Lock` is not supported, since a locked device cannot be driven; remove it",
            ));
        }
        let Key(button) = f.need("key")?;
        Ok(button.map_or(Command::Ignored, |button| Command::Act(Action::Press(button))))
    }),
    ("hideKeyboard", |_| Ok(Command::Act(Action::Press(Button::DismissKeyboard)))),
    ("inputText", input_text),
    ("eraseText", |f| Ok(Command::Act(Action::Erase(length(f, "charactersToErase", 50)?)))),
    ("copyTextFrom", |f| Selector::require(f).map(Command::Copy)),
    ("pasteText", |_| Ok(Command::Paste)),
    ("setClipboard", |f| f.short("text").need("text").map(Command::SetClipboard)),
    ("inputRandomText", |f| Ok(Command::TypeRandom(Random::Text(length(f, "length", 8)?)))),
    ("inputRandomNumber", |f| Ok(Command::TypeRandom(Random::Number(length(f, "length", 8)?)))),
    ("inputRandomEmail", |_| Ok(Command::TypeRandom(Random::Email))),
    ("inputRandomPersonName", |_| Ok(Command::TypeRandom(Random::Person))),
    ("inputRandomCityName", |_| Ok(Command::TypeRandom(Random::City))),
    ("inputRandomCountryName", |_| Ok(Command::TypeRandom(Random::Country))),
    ("inputRandomColorName", |_| Ok(Command::TypeRandom(Random::Colour))),
    ("assertVisible", |f| {
        Ok(Command::Assert(Condition { visible: Some(Selector::require(f)?), ..Condition::default() }))
    }),
    ("assertNotVisible", |f| {
        Ok(Command::Assert(Condition { not_visible: Some(Selector::require(f)?), ..Condition::default() }))
    }),
    ("assertTrue", |f| {
        Ok(Command::Assert(Condition {
            value: Some(f.short("condition").need("condition")?),
            ..Condition::default()
        }))
    }),
    ("extendedWaitUntil", |f| {
        let condition = Some(Condition::on_screen(f)?).filter(Condition::reads_screen);
        condition.map(Command::Assert).ok_or_else(|| f.lacks("give `visible` or `notVisible`"))
    }),
    ("assertScreenshot", |f| {
        Ok(Command::AssertScreenshot {
            shot: shot(f)?,
            threshold: f.get("thresholdPercentage")?.map(|Threshold(percent)| percent),
        })
    }),
    ("assertDarkMode", |_| Ok(Command::AssertDark(true))),
    ("assertLightMode", |_| Ok(Command::AssertDark(false))),
    ("waitForAnimationToEnd", |f| {
        Ok(Command::WaitForAnimation(f.get("timeout")?.unwrap_or(Duration::from_secs(15))))
    }),
    ("launchApp", launch),
    ("stopApp", |f| Ok(Command::Stop { app: app(f)? })),
    ("killApp", |f| Ok(Command::Stop { app: app(f)? })),
    ("clearState", |f| Ok(Command::ClearState { app: app(f)? })),
    ("clearKeychain", |_| Ok(device(DeviceAction::ResetKeychain))),
    ("setPermissions", |f| Ok(Command::Permit { app: app(f)?, permissions: f.need("permissions")? })),
    ("openLink", open_link),
    ("openBrowser", open_link),
    ("setLocation", |f| {
        Ok(device(DeviceAction::Location { latitude: f.need("latitude")?, longitude: f.need("longitude")? }))
    }),
    ("travel", travel),
    ("setOrientation", |f| {
        Ok(device(DeviceAction::Orientation(f.short("orientation").need("orientation")?)))
    }),
    ("addMedia", |f| f.short("files").need("files").map(Command::AddMedia)),
    ("setAirplaneMode", |f| f.short("value").need::<String>("value").map(|_| Command::Ignored)),
    ("toggleAirplaneMode", |_| Ok(Command::Ignored)),
    ("setDarkMode", |f| Ok(device(DeviceAction::Appearance(f.short("value").need::<Appearance>("value")?)))),
    ("toggleDarkMode", |_| Ok(Command::ToggleDark)),
    ("runFlow", run),
    ("runScript", run),
    ("evalScript", |f| f.short("script").need::<String>("script").map(|_| Command::Evaluated)),
    ("repeat", |f| {
        Ok(Command::Repeat { times: f.get("times")?, during: f.get("while")?.unwrap_or_default() })
    }),
    ("retry", |f| Ok(Command::Retry { retries: f.get("maxRetries")?.unwrap_or(1).min(MAX_RETRIES) })),
    ("takeScreenshot", |f| shot(f).map(Command::TakeScreenshot)),
    ("startRecording", |f| f.short("path").need("path").map(Command::StartRecording)),
    ("stopRecording", |_| Ok(device(DeviceAction::StopVideo))),
    // Maestro has no way to say these two.
    ("setValue", |f| Ok(Command::SetValue { control: Aim::read(f)?, value: f.need("value")? })),
    ("drag", |f| {
        let duration = f.get("duration")?.unwrap_or(Duration::from_secs(1));
        Ok(Command::Drag { from: f.need("from")?, to: f.need("to")?, duration })
    }),
];

/// The reader of the command with this name.
pub(super) fn reader(name: &Node) -> Parsed<Reader> {
    let text = name.text();
    if let Some((_, reader)) = COMMANDS.iter().find(|(known, _)| *known == text) {
        return Ok(*reader);
    }
    if MODEL_BACKED.contains(&text) {
        return Err(name.mark.unsupported(format!(
            "`{text}` needs a model, and flows run with none; use assertVisible or copyTextFrom"
        )));
    }
    let first_word = text.split([':', ' ']).next().unwrap_or_default();
    let fix = match nearest(first_word, COMMANDS.iter().map(|(known, _)| *known)) {
        Some(meant) if first_word != text => format!("write `{meant}: `, with a colon and a space"),
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "use one of Maestro's, such as tapOn, inputText or assertVisible".into(),
    };
    Err(name.mark.mistake(format!("unknown command `{first_word}`; {fix}")))
}

fn device(action: DeviceAction) -> Command {
    Command::Act(Action::Device(action))
}

fn app(fields: &mut Fields) -> Parsed<Option<String>> {
    Ok(fields.short("appId").get("appId")?.or(fields.get("url")?))
}

fn length(fields: &mut Fields, key: &'static str, default: usize) -> Parsed<usize> {
    let length =
        Some(fields.short(key).get(key)?.unwrap_or(default)).filter(|length| *length <= MAX_TYPED_CHARS);
    length.ok_or_else(|| fields.lacks(format!("`{key}` is over the limit of {MAX_TYPED_CHARS}")))
}

fn input_text(fields: &mut Fields) -> Parsed<Command> {
    let text: String = fields.short("text").need("text")?;
    if text.chars().count() > MAX_TYPED_CHARS {
        return Err(fields.lacks(format!("the text is over the limit of {MAX_TYPED_CHARS} characters")));
    }
    Ok(Command::Type(text))
}

fn run(fields: &mut Fields) -> Parsed<Command> {
    Ok(Command::Run { when: fields.get("when")?.unwrap_or_default() })
}

fn shot(fields: &mut Fields) -> Parsed<Shot> {
    Ok(Shot { path: fields.short("path").need("path")?, crop_on: fields.get("cropOn")? })
}

fn open_link(fields: &mut Fields) -> Parsed<Command> {
    fields.ignore::<bool>("browser")?;
    fields.ignore::<bool>("autoVerify")?;
    Ok(Command::Act(Action::OpenUrl(fields.short("link").need("link")?)))
}

fn travel(fields: &mut Fields) -> Parsed<Command> {
    let speed = Some(fields.get("speed")?.unwrap_or(4.0)).filter(|speed| *speed > 0.0);
    let speed = speed.ok_or_else(|| fields.lacks("`speed` is in metres a second, and must be above 0"))?;
    Ok(Command::Travel { points: fields.need("points")?, speed })
}

fn tap(fields: &mut Fields, style: TapStyle) -> Parsed<Command> {
    let aim = Aim::read(fields)?;
    fields.ignore::<bool>("waitUntilVisible")?;
    fields.ignore::<Duration>("waitToSettleTimeoutMs")?;
    Ok(Command::Tap(Tap {
        aim,
        style,
        times: fields.get("repeat")?.unwrap_or(1).max(1),
        delay: fields.get("delay")?.unwrap_or(Duration::from_millis(100)),
        again_if_no_change: fields.get("retryTapIfNoChange")?.unwrap_or(false),
    }))
}

fn swipe(fields: &mut Fields) -> Parsed<Command> {
    fields.ignore::<Duration>("waitToSettleTimeoutMs")?;
    let (from, given) = (fields.get("from")?, fields.get("duration")?);
    let duration = given.unwrap_or(SWIPE);
    let ends: (Option<Position>, Option<Position>) = (fields.get("start")?, fields.get("end")?);
    Ok(match (fields.get("direction")?, ends, from) {
        (None, (Some(start), Some(end)), _) => {
            Command::Act(Action::Drag { from: start.on_screen(), to: end.on_screen(), duration })
        }
        (Some(direction), (None, None), Some(from)) => Command::SwipeFrom { from, direction, duration },
        (Some(direction), (None, None), None) if given.is_none() => {
            Command::Act(Action::Swipe { direction, target: None })
        }
        (Some(direction), (None, None), None) => Command::Act(timed_swipe(direction, duration)),
        _ => return Err(fields.lacks("give either `direction`, or both `start` and `end`")),
    })
}

/// Maestro's own stroke, whose speed the author has tuned.
fn timed_swipe(direction: Direction, duration: Duration) -> Action {
    let [from, to] = match direction {
        Direction::Up => [(0.5, 0.9), (0.5, 0.1)],
        Direction::Down => [(0.5, 0.2), (0.5, 0.9)],
        Direction::Left => [(0.9, 0.5), (0.1, 0.5)],
        Direction::Right => [(0.1, 0.5), (0.9, 0.5)],
    }
    .map(|(x, y)| Target::Fraction(Point::new(x, y)));
    Action::Drag { from, to, duration }
}

fn scroll_until(fields: &mut Fields) -> Parsed<Command> {
    fields.ignore::<f64>("speed")?;
    fields.ignore::<f64>("visibilityPercentage")?;
    fields.ignore::<bool>("centerElement")?;
    fields.ignore::<Duration>("waitToSettleTimeoutMs")?;
    Ok(Command::ScrollUntil {
        direction: fields.get("direction")?.unwrap_or(Direction::Down),
        timeout: fields.get("timeout")?.unwrap_or(Duration::from_secs(20)),
        element: fields.need("element")?,
    })
}

fn launch(fields: &mut Fields) -> Parsed<Command> {
    let Named::<Node>(arguments) = fields.get("arguments")?.unwrap_or_default();
    let argument = |(key, value): (String, Node)| {
        let is_flag =
            value.scalar().is_some_and(|value| !value.is_quoted && matches!(&*value.text, "true" | "false"));
        let dash = if is_flag || key.starts_with('-') { "" } else { "-" };
        [format!("{dash}{key}"), value.scalar().map_or_else(|| value.to_string(), |value| value.text.clone())]
    };
    Ok(Command::Launch(Launch {
        app: app(fields)?,
        clear_state: fields.get("clearState")?.unwrap_or(false),
        clear_keychain: fields.get("clearKeychain")?.unwrap_or(false),
        restart: fields.get("stopApp")?.unwrap_or(true),
        permissions: fields.get("permissions")?,
        arguments: arguments.into_iter().flat_map(argument).collect(),
    }))
}
