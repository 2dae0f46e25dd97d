//! From a step that worked to the commands that repeat it and check it.

use ios_session::screen::{Element, Reach, Role, Screen, fold};
use ios_session::{
    Action, Appearance, Button, DeviceAction, Direction, Effect, LaunchOptions, Orientation, StepEvent,
    TapStyle, Target, Text, Typing,
};

use super::draft::{Draft, Name, each, quoted};
use super::naming::{Namer, by_part_of_text, by_text};
use super::{checks, stepper};

/// Maestro's default, which is also plenty for a field that starts fuller on another day.
const LEAST_ERASED: usize = 50;

fn fixed(command: impl Into<String>) -> Vec<Draft> {
    vec![Draft::Fixed(command.into())]
}

/// Each name as the value of `key`.
pub(super) fn under(key: &'static str, names: &[Name]) -> Vec<Name> {
    names.iter().map(|name| Name::default().with_name(key, name)).collect()
}

pub(super) fn word(direction: Direction) -> String {
    direction.to_string().to_uppercase()
}

pub(super) fn scroll_until(names: &[Name], direction: Direction, is_optional: bool) -> Draft {
    let mut names = each(&under("element", names), "direction", word(direction));
    if is_optional {
        names = each(&names, "optional", true);
    }
    Draft::Either("scrollUntilVisible", names)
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

pub(super) fn swipe(direction: Direction, from: Option<&[Name]>) -> Draft {
    let names = from.map_or_else(|| vec![Name::default()], |names| under("from", names));
    Draft::Either("swipe", each(&names, "direction", word(direction)))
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

    fn names_or_point(&self) -> Vec<Name> {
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
            Action::Erase(count) => fixed(format!("eraseText: {count}")),
            Action::SetValue { target, value } => self.set_value(target, value),
            Action::Swipe { direction, target } => {
                vec![swipe(*direction, target.as_ref().map(|_| self.names_or_point()).as_deref())]
            }
            Action::Drag { from, to, duration } => self.drag(from, to, duration.as_millis()),
            Action::Press(button) => press(*button),
            Action::AnswerAlert { .. } => self.tap_subject("tapOn"),
            Action::Launch { app, fresh, options } => {
                let app = quoted(
                    self.event
                        .after
                        .and_then(Screen::bundle_id)
                        .filter(|_| !app.contains('.'))
                        .unwrap_or(app),
                );
                let keeps_running =
                    if *fresh || *options != LaunchOptions::default() { "" } else { "\n    stopApp: false" };
                let launch = format!("launchApp:\n    appId: {app}{keeps_running}");
                vec![Draft::Launch { command: launch, options: options.clone() }]
            }
            Action::Terminate(app) => return fixed(format!("stopApp: {}", quoted(app))),
            Action::OpenUrl(link) => vec![Draft::Given {
                command: "openLink",
                text: link.clone(),
                is_password: false,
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
            TapStyle::Single => "tapOn",
            TapStyle::Double => "doubleTapOn",
            TapStyle::Long(_) => "longPressOn",
        };
        // A point is meant as a point, unless it is on a plain control.
        let is_on_control = self.event.subject.is_some_and(|(element, _)| {
            matches!(element.role, Role::Button | Role::Cell | Role::Link | Role::Tab | Role::Icon)
        });
        match self.point(target).filter(|_| !is_on_control) {
            Some(point) => {
                let tap = Draft::Either(command, vec![Name::default().with("point", point)]);
                [tap].into_iter().chain(checks::change(self.event, &[])).collect()
            }
            None => self.tap_subject(command),
        }
    }

    fn tap_subject(&self, command: &'static str) -> Vec<Draft> {
        let names = self.names_or_point();
        if self.event.before.is_some_and(is_system_prompt) {
            return vec![Draft::Either(command, each(&names, "optional", true))];
        }
        let state = self.switch_state().map(|is_on| self.assert_state(&self.names, "checked", is_on));
        let check = state.or_else(|| checks::change(self.event, &self.names));
        [Draft::Either(command, names)].into_iter().chain(check).collect()
    }

    fn assert_state(&self, names: &[Name], state: &'static str, is_so: bool) -> Draft {
        let names = self.event.after.map(|after| Namer::of(after).in_state(names, state, is_so));
        Draft::Either("assertVisible", names.unwrap_or_default())
    }

    /// A tap that applies only in the other state, so that the flow passes whichever the switch starts in.
    fn tap_unless(&self, is_on: bool) -> Option<Draft> {
        let ((_, before), after) = self.event.subject.zip(self.event.after)?;
        let (mut names, after) =
            (Namer::of(before).in_state(&self.names, "checked", !is_on), Namer::of(after));
        // With this switch set, the name must not pass on to a twin.
        names.retain(|name| after.shown(name).is_empty());
        (!names.is_empty()).then(|| Draft::Either("tapOn", each(&names, "optional", true)))
    }

    fn switch_state(&self) -> Option<bool> {
        self.subject_after().filter(|element| element.role == Role::Switch).map(is_on)
    }

    fn point(&self, target: &Target) -> Option<String> {
        match target {
            Target::Point(point) => Some(Namer::of(self.event.before?).percent(*point)),
            Target::Fraction(part) => Some(format!("\"{:.0}%,{:.0}%\"", part.x * 100.0, part.y * 100.0)),
            _ => None,
        }
    }

    fn typing(&self, typing: &Typing) -> Vec<Draft> {
        let field = self.event.subject.map(|(element, _)| element);
        let mut drafts = Vec::new();
        drafts.extend(typing.target.as_ref().map(|_| Draft::Either("tapOn", self.names_or_point())));
        if typing.clear_first {
            let held = field.and_then(|field| field.value.as_ref()).map_or(0, |value| value.chars().count());
            drafts.push(Draft::Fixed(if held > LEAST_ERASED {
                format!("eraseText: {held}")
            } else {
                "eraseText".into()
            }));
        }
        match &typing.text {
            Text::Secret(name) => drafts.push(Draft::Secret(name.clone())),
            Text::Plain(text) if text.is_empty() => {}
            Text::Plain(text) => drafts.push(Draft::Given {
                command: "inputText",
                text: text.clone(),
                is_password: field.is_some_and(|field| field.role == Role::SecureField),
                field: field.map(Element::name).unwrap_or_default().to_owned(),
            }),
        }
        drafts.extend(typing.submit.then(|| press(Button::Enter)).into_iter().flatten());
        drafts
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
                vec![Draft::Either("tapOn", names.clone()), self.assert_state(&names, "selected", true)]
            }
            (_, Some(is_on)) if let Some(tap) = self.tap_unless(is_on) => {
                vec![tap, self.assert_state(&self.names, "checked", is_on)]
            }
            (_, Some(is_on)) if self.event.played.result == Ok(Effect::AlreadySo) => {
                vec![self.assert_state(&self.names, "checked", is_on)]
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
                names.splice(self.names.len()..self.names.len(), by_row);
                vec![Draft::Either(
                    "setValue",
                    names.into_iter().map(|name| name.with_text("value", value, value)).collect(),
                )]
            }
        }
    }

    fn drag(&self, from: &Target, to: &Target, milliseconds: u128) -> Vec<Draft> {
        if let Some((start, end)) = self.point(from).zip(self.point(to)) {
            return fixed(format!(
                "swipe:\n    start: {start}\n    end: {end}\n    duration: {milliseconds}"
            ));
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
        let pairs = under("from", &self.names)
            .into_iter()
            .flat_map(|from| ends.iter().map(move |to| from.clone().with_name("to", to)));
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
    fixed(match button {
        Button::Home => "pressKey: Home",
        Button::VolumeUp => "pressKey: Volume Up",
        Button::VolumeDown => "pressKey: Volume Down",
        Button::Enter => "pressKey: Enter",
        Button::Tab => "pressKey: Tab",
        Button::Delete => "pressKey: Backspace",
        Button::Space => "inputText: \" \"",
        Button::DismissKeyboard => "hideKeyboard",
        Button::Siri => return vec![Draft::Gap("press siri".into())],
    })
}

fn device(change: &DeviceAction) -> Vec<Draft> {
    fixed(match change {
        DeviceAction::ResetApp(app) => format!("clearState: {}", quoted(app)),
        DeviceAction::ResetKeychain => "clearKeychain".into(),
        DeviceAction::Permission { bundle_id, service, grant } => {
            let (app, service, grant) =
                (quoted(bundle_id), quoted(service), if *grant { "allow" } else { "deny" });
            format!("setPermissions:\n    appId: {app}\n    permissions: {{ {service}: {grant} }}")
        }
        DeviceAction::Orientation(Orientation::Portrait) => "setOrientation: PORTRAIT".into(),
        DeviceAction::Orientation(Orientation::LandscapeLeft) => "setOrientation: LANDSCAPE_LEFT".into(),
        DeviceAction::Orientation(Orientation::LandscapeRight) => "setOrientation: LANDSCAPE_RIGHT".into(),
        DeviceAction::Orientation(Orientation::UpsideDown) => "setOrientation: UPSIDE_DOWN".into(),
        DeviceAction::Appearance(Appearance::Dark) => "setDarkMode: enabled".into(),
        DeviceAction::Appearance(Appearance::Light) => "setDarkMode: disabled".into(),
        DeviceAction::Location { latitude, longitude } => {
            format!("setLocation:\n    latitude: {latitude}\n    longitude: {longitude}")
        }
        DeviceAction::AddMedia(path) => {
            format!(
                "addMedia: [{}]",
                quoted(&std::path::absolute(path).unwrap_or_else(|_| path.clone()).to_string_lossy())
            )
        }
        _ => return vec![Draft::Gap(change.to_string())],
    })
}
