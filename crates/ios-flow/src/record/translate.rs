//! From a step that worked to the commands that repeat it and check it.

use ios_session::policy::{has_credentials, is_pin_key, takes_password};
use ios_session::screen::{Element, Reach, Role, Screen, fold};
use ios_session::{
    Action, Appearance, Button, DeviceAction, Direction, Effect, LaunchOptions, Orientation, StepEvent,
    TapStyle, Target, Text, Typing,
};

use super::draft::Draft;
use super::expectation::holding;
use super::name::{Name, by_part_of_text, by_text};
use super::naming::Namer;
use super::value::{Map, Value};
use super::{checks, stepper};
use crate::selector::State;

/// Maestro's default.
const USUALLY_ERASED: usize = 50;
/// How much is erased where no check of the value can follow.
const ERASED_UNCHECKED: usize = 200;

fn fixed(command: &'static str, value: impl Into<Value>) -> Vec<Draft> {
    vec![Draft::Fixed(command, value.into())]
}

fn optional(keys: Map) -> Map {
    keys.with("optional", Value::Flag(true))
}

pub(super) fn scroll_until(names: &[Name], direction: Direction, is_optional: bool) -> Draft {
    let keys = |name| {
        let keys = Map::of("element", name).with("direction", Value::Direction(direction));
        if is_optional { optional(keys) } else { keys }
    };
    Draft::Either("scrollUntilVisible", names.iter().map(keys).collect())
}

/// The finger's way to bring in what lies in `direction`.
pub(super) fn opposite(direction: Direction) -> Direction {
    match direction {
        Direction::Up => Direction::Down,
        Direction::Down => Direction::Up,
        Direction::Left => Direction::Right,
        Direction::Right => Direction::Left,
    }
}

pub(super) fn swipe(direction: Direction, from: Option<Vec<Map>>) -> Draft {
    let starts = match from {
        Some(places) => places.into_iter().map(|place| Map::of("from", place)).collect(),
        None => vec![Map::default()],
    };
    let ways = starts.into_iter().map(|keys| keys.with("direction", Value::Direction(direction)));
    Draft::Either("swipe", ways.collect())
}

/// A step that succeeded, and the names of what it acted on.
pub(super) struct Translation<'e> {
    pub event: &'e StepEvent<'e>,
    pub names: Vec<Name>,
}

impl<'e> Translation<'e> {
    pub fn of(event: &'e StepEvent<'e>) -> Self {
        Self {
            event,
            names: event
                .subject
                .map(|(element, screen)| Namer::of(screen).names(element))
                .unwrap_or_default(),
        }
    }

    fn names_or_point(&self) -> Vec<Map> {
        self.event
            .subject
            .map(|(element, screen)| Namer::of(screen).names_or_point(element))
            .unwrap_or_default()
    }

    /// The subject as it is after the step.
    fn subject_after(&self) -> Option<&'e Element> {
        let (was, _) = self.event.subject?;
        self.event
            .after?
            .visible()
            .find(|now| now.reference == was.reference || (now.rect == was.rect && now.label == was.label))
    }

    pub fn action(&self, action: &Action) -> Vec<Draft> {
        let mut drafts = match action {
            Action::Tap { target, style } => self.tap(target, *style),
            Action::Type(typing) => self.typing(typing),
            Action::Erase(count) => fixed("eraseText", Value::Number(*count as f64)),
            Action::SetValue { target, value } => self.set_value(target, value),
            Action::Swipe { direction, target } => {
                let places = |target| match self.point(target) {
                    Some(point) => vec![Map::of("point", point)],
                    None => self.names_or_point(),
                };
                vec![swipe(*direction, target.as_ref().map(places))]
            }
            Action::Drag { from, to, duration } => self.drag(from, to, duration.as_millis()),
            Action::Press(button) => press(*button),
            Action::AnswerAlert { .. } => self.tap_subject("tapOn"),
            Action::Launch { app, fresh, options } => {
                let opened = self.event.after.and_then(Screen::bundle_id);
                let app = if app.contains('.') { app } else { opened.unwrap_or(app) };
                let mut keys = Map::of("appId", Value::text(app));
                if !*fresh && *options == LaunchOptions::default() {
                    keys = keys.with("stopApp", Value::Flag(false));
                }
                vec![Draft::Launch { keys, options: options.clone() }]
            }
            Action::Terminate(app) => return fixed("stopApp", Value::text(app)),
            Action::OpenUrl(link) => vec![Draft::Given {
                command: "openLink",
                text: link.clone(),
                is_password: has_credentials(link),
                field: "link".into(),
            }],
            Action::Device(change) => return device(change),
            Action::Scroll(_) | Action::Pinch { .. } => vec![Draft::Gap(action.to_string())],
        };
        drafts.extend(checks::arrival(self.event));
        drafts
    }

    fn tap(&self, target: &Target, style: TapStyle) -> Vec<Draft> {
        let command = match style {
            TapStyle::Single | TapStyle::Repeated { .. } => "tapOn",
            TapStyle::Double => "doubleTapOn",
            TapStyle::Long(_) => "longPressOn",
        };
        if let Some((key, _)) = self.event.subject.filter(|(key, screen)| is_pin_key(key, screen)) {
            return vec![Draft::Given {
                command,
                text: key.name().to_owned(),
                is_password: true,
                field: "PIN key".into(),
            }];
        }
        // A point is meant as a point, unless it is on a plain control.
        let is_on_control = self.event.subject.is_some_and(|(element, _)| {
            matches!(element.role, Role::Button | Role::Cell | Role::Link | Role::Tab | Role::Icon)
        });
        match self.point(target) {
            Some(point) if !is_on_control => {
                let tap = Draft::Either(command, vec![Map::of("point", point)]);
                [tap].into_iter().chain(checks::change(self.event, &[])).collect()
            }
            _ => self.tap_subject(command),
        }
    }

    fn tap_subject(&self, command: &'static str) -> Vec<Draft> {
        let names = self.names_or_point();
        if self.event.before.is_some_and(is_system_prompt) {
            return vec![Draft::Either(command, names.into_iter().map(optional).collect())];
        }
        let state = self.switch_state().map(|is_on| self.assert_state(&self.names, State::Checked, is_on));
        let check = state.or_else(|| checks::change(self.event, &self.names));
        [Draft::Either(command, names)].into_iter().chain(check).collect()
    }

    fn assert_state(&self, names: &[Name], state: State, is_so: bool) -> Draft {
        let names = self.event.after.map(|after| Namer::of(after).in_state(names, state, is_so));
        Draft::on("assertVisible", &names.unwrap_or_default())
    }

    /// A tap that applies only in the other state, so that the flow passes whichever the switch starts in.
    fn tap_unless(&self, is_on: bool) -> Option<Draft> {
        let ((_, before), after) = self.event.subject.zip(self.event.after)?;
        let (mut names, after) =
            (Namer::of(before).in_state(&self.names, State::Checked, !is_on), Namer::of(after));
        // With this switch set, the name must not pass on to a twin.
        names.retain(|name| after.shown(name).is_empty());
        let ways = names.iter().map(Map::from).map(optional);
        if names.is_empty() { None } else { Some(Draft::Either("tapOn", ways.collect())) }
    }

    fn switch_state(&self) -> Option<bool> {
        self.subject_after().filter(|element| element.role == Role::Switch).map(is_on)
    }

    fn point(&self, target: &Target) -> Option<Value> {
        match target {
            Target::Point(point) => Some(Namer::of(self.event.before?).fraction(*point)),
            Target::Fraction(part) => Some(Value::Point(*part)),
            _ => None,
        }
    }

    fn typing(&self, typing: &Typing) -> Vec<Draft> {
        let field = self.event.subject.map(|(element, _)| element);
        let mut drafts = Vec::new();
        let was_tapped = field.is_some() && self.event.before.is_some_and(|it| it.keyboard().is_none());
        if typing.target.is_some() || was_tapped {
            drafts.push(Draft::Either("tapOn", self.names_or_point()));
        }
        let is_password = |text: &str| {
            field.is_some_and(|field| takes_password(field, text))
                || text.split_whitespace().any(has_credentials)
        };
        // The field may start fuller on another day, and `eraseText` would leave the rest.
        let check = match &typing.text {
            Text::Plain(text) if typing.clear_first && !typing.submit && !is_password(text) => {
                self.assert_value()
            }
            _ => None,
        };
        if typing.clear_first {
            let held = field.and_then(|field| field.value.as_ref()).map_or(0, |value| value.chars().count());
            let count = held.max(if check.is_some() { USUALLY_ERASED } else { ERASED_UNCHECKED });
            let count = if count > USUALLY_ERASED { Value::Number(count as f64) } else { Value::Nothing };
            drafts.push(Draft::Fixed("eraseText", count));
        }
        match &typing.text {
            Text::Secret(name) => drafts.push(Draft::Secret(name.clone())),
            Text::Plain(text) if text.is_empty() => {}
            Text::Plain(text) => drafts.push(Draft::Given {
                command: "inputText",
                text: text.clone(),
                is_password: is_password(text),
                field: field.map(Element::name).unwrap_or_default().to_owned(),
            }),
        }
        if typing.submit {
            drafts.extend(press(Button::Enter));
        }
        drafts.extend(check);
        drafts
    }

    /// The check that the step's field holds what it does now.
    fn assert_value(&self) -> Option<Draft> {
        let (field, namer) = (self.subject_after()?, Namer::of(self.event.after?));
        let mut names = holding(field, field.value.as_deref()?, None, &namer.names(field), &namer);
        names.retain(|name| !namer.shown(name).is_empty());
        (!names.is_empty()).then(|| Draft::on("assertVisible", &names))
    }

    fn set_value(&self, target: &Target, value: &str) -> Vec<Draft> {
        let Some((element, screen)) = self.event.subject else {
            return vec![Draft::Gap(format!("set {target}"))];
        };
        let part = element
            .parts
            .iter()
            .find(|part| element.role == Role::Segments && fold(&part.label) == fold(value));
        match (part, self.switch_state()) {
            (Some(part), _) => {
                let names = Namer::of(screen).names_of_part(&part.label, element);
                vec![Draft::on("tapOn", &names), self.assert_state(&names, State::Selected, true)]
            }
            (_, Some(is_on)) if let Some(tap) = self.tap_unless(is_on) => {
                vec![tap, self.assert_state(&self.names, State::Checked, is_on)]
            }
            (_, Some(is_on)) if self.event.played.result == Ok(Effect::AlreadySo) => {
                vec![self.assert_state(&self.names, State::Checked, is_on)]
            }
            _ if element.role == Role::Switch => self.tap_subject("tapOn"),
            _ if element.role.takes_text() => self.typing(&Typing {
                text: Text::Plain(value.into()),
                target: Some(target.clone()),
                clear_first: true,
                submit: false,
            }),
            _ if let Some(after) = self.subject_after().zip(self.event.after)
                && let Some(taps) = stepper::taps((element, screen), after) =>
            {
                taps
            }
            _ => {
                let by_row =
                    self.subject_after().and_then(|after| Namer::of(screen).name_of_wheel(element, after));
                let mut names = self.names_or_point();
                names.splice(self.names.len()..self.names.len(), by_row.as_ref().map(Map::from));
                let with_value = |mut keys: Map| {
                    keys.texts.push(value.to_owned());
                    keys.with("value", Value::text(value))
                };
                vec![Draft::Either("setValue", names.into_iter().map(with_value).collect())]
            }
        }
    }

    fn drag(&self, from: &Target, to: &Target, milliseconds: u128) -> Vec<Draft> {
        if let Some((start, end)) = self.point(from).zip(self.point(to)) {
            let duration = Value::Number(milliseconds as f64);
            return fixed("swipe", Map::of("start", start).with("end", end).with("duration", duration));
        }
        let ends = self.event.subject.and_then(|(_, screen)| match to {
            Target::Ref(reference) => Some(Namer::of(screen).names(screen.get(*reference)?)),
            Target::Text { text, .. } => Some(
                vec![by_text(text), by_part_of_text(text)]
                    .into_iter()
                    .filter(|name| !Namer::of(screen).shown(name).is_empty())
                    .collect(),
            ),
            _ => None,
        });
        let ends = ends.unwrap_or_default();
        let pairs = self
            .names
            .iter()
            .flat_map(|from| ends.iter().map(move |to| Map::of("from", from).with("to", to)));
        vec![Draft::Either("drag", pairs.collect())]
    }
}

pub(super) fn is_on(switch: &Element) -> bool {
    switch.value.as_deref() == Some("on")
}

pub(super) fn is_home(screen: &Screen) -> bool {
    screen.bundle_id() == Some("com.apple.springboard")
}

pub(super) fn is_system_prompt(screen: &Screen) -> bool {
    screen.dialog().is_some()
        && (is_home(screen) || screen.visible().any(|button| button.reach == Reach::ByName))
}

fn press(button: Button) -> Vec<Draft> {
    let key = match button {
        Button::Home => "Home",
        Button::VolumeUp => "Volume Up",
        Button::VolumeDown => "Volume Down",
        Button::Enter => "Enter",
        Button::Tab => "Tab",
        Button::Delete => "Backspace",
        Button::Space => return fixed("inputText", Value::text(" ")),
        Button::DismissKeyboard => return fixed("hideKeyboard", Value::Nothing),
        Button::Siri => return vec![Draft::Gap("press siri".into())],
    };
    fixed("pressKey", Value::Word(key))
}

fn device(change: &DeviceAction) -> Vec<Draft> {
    match change {
        DeviceAction::ResetApp(app) => fixed("clearState", Value::text(app)),
        DeviceAction::ResetKeychain => fixed("clearKeychain", Value::Nothing),
        DeviceAction::Permission { bundle_id, service, grant } => {
            let answer = Value::Word(if *grant { "allow" } else { "deny" });
            let permissions = Map { entries: vec![(Value::text(service), answer)], texts: Vec::new() };
            fixed("setPermissions", Map::of("appId", Value::text(bundle_id)).with("permissions", permissions))
        }
        DeviceAction::Orientation(orientation) => {
            let word = match orientation {
                Orientation::Portrait => "PORTRAIT",
                Orientation::LandscapeLeft => "LANDSCAPE_LEFT",
                Orientation::LandscapeRight => "LANDSCAPE_RIGHT",
                Orientation::UpsideDown => "UPSIDE_DOWN",
            };
            fixed("setOrientation", Value::Word(word))
        }
        DeviceAction::Appearance(Appearance::Dark) => fixed("setDarkMode", Value::Word("enabled")),
        DeviceAction::Appearance(Appearance::Light) => fixed("setDarkMode", Value::Word("disabled")),
        DeviceAction::Location { latitude, longitude } => {
            let place = Map::of("latitude", Value::Number(*latitude));
            fixed("setLocation", place.with("longitude", Value::Number(*longitude)))
        }
        DeviceAction::AddMedia(path) => {
            let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
            fixed("addMedia", Value::List(vec![Value::text(&path.to_string_lossy())]))
        }
        _ => vec![Draft::Gap(change.to_string())],
    }
}
