//! Setting switches, sliders, steppers and segmented controls, and reading them back.

use std::sync::Arc;

use ios_policy::{Intent, Permit};
use ios_screen::{Element, Part, Role, Screen, fold};
use ios_wda::RemoteElement;

use super::{echo, wheel};
use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::resolve::{control_for, counterpart, not_interactable, touch_point};
use crate::settle::{BRIEF, Watch};
use crate::{Code, Effect, Target, Text, Typing};

/// How near a slider must come, since a finger cannot place it exactly.
const SLIDER_TOLERANCE: f64 = 0.03;
const MAX_STEPPER_TAPS: usize = 100;

/// Whether a control holds a value, written as a caller would set it.
pub fn holds_value(element: &Element, wanted: &str) -> bool {
    let value = element.value.as_deref().unwrap_or_default();
    match element.role {
        Role::Switch => switch_state(wanted).is_some_and(|on| switch_state(value) == Some(on)),
        Role::Slider => fraction(wanted)
            .zip(slider_position(value))
            .is_some_and(|(a, b)| (a - b).abs() <= SLIDER_TOLERANCE),
        Role::Stepper => number_in(wanted).is_some_and(|count| stepper_count(element) == Some(count)),
        Role::Segments => element.parts.iter().any(|part| part.selected && fold(&part.label) == fold(wanted)),
        Role::Wheel => wheel::shows(value, wanted),
        Role::SecureField => value.chars().count() == wanted.chars().count(),
        role if role.takes_text() => {
            echo::is_only(value, wanted) && value.trim().is_empty() == wanted.trim().is_empty()
        }
        // A row says its value in `value`, beside its label, or as the end of its label.
        _ => {
            let said = element.value.iter().chain(&element.details).map(String::as_str);
            said.chain([element.label.as_str()])
                .chain(element.label.rsplit_once(", ").map(|(_, end)| end))
                .any(|text| fold(text) == fold(wanted))
        }
    }
}

fn switch_state(word: &str) -> Option<bool> {
    match fold(word).as_str() {
        "on" | "true" | "1" | "yes" => Some(true),
        "off" | "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

/// The first number in a text.
pub(super) fn number_in(text: &str) -> Option<f64> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let digits = text[start..].split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
    let number: f64 = digits.trim_end_matches(['.', ',']).replace(',', ".").parse().ok()?;
    Some(if text[..start].ends_with(['-', '−']) { -number } else { number })
}

/// `40%`, `40` and `0.4` all mean the same.
fn fraction(text: &str) -> Option<f64> {
    let number = number_in(text)?;
    Some(if text.contains('%') || number > 1.0 { number / 100.0 } else { number })
        .filter(|f| (0.0..=1.0).contains(f))
}

/// Where a slider is, if its value says. Without a percent sign a whole number is on a scale of the app's own.
fn slider_position(value: &str) -> Option<f64> {
    fraction(value)
        .filter(|_| value.contains('%') || value.trim().parse::<f64>().is_ok_and(|number| number <= 1.0))
}

fn stepper_count(stepper: &Element) -> Option<f64> {
    stepper.value.iter().chain([&stepper.label, &stepper.row]).find_map(|text| number_in(text))
}

fn is_settable(element: &Element) -> bool {
    element.role.takes_text()
        || matches!(element.role, Role::Switch | Role::Slider | Role::Stepper | Role::Segments | Role::Wheel)
}

/// A control being set: its latest state, and the one permit that covers every touch.
pub(super) struct Setting<'a> {
    pub control: Element,
    pub screen: Arc<Screen>,
    pub wanted: &'a str,
    permit: Permit,
}

impl Setting<'_> {
    pub fn is_reached(&self) -> bool {
        holds_value(&self.control, self.wanted)
    }
}

impl Run<'_> {
    pub(super) async fn set_value(&mut self, target: &Target, wanted: &str) -> Result<Done, Fault> {
        let (named, screen) = self.usable(target, is_settable).await?;
        let control = control_for(&named, &screen, is_settable).unwrap_or(&named).clone();
        if control.role.takes_text() {
            let typing =
                Typing { text: Text::Plain(wanted.into()), target: None, clear_first: true, submit: false };
            let text = self.text_of(&typing.text).await?;
            let focus = self.focus_on(control, screen).await?;
            return self.type_at(focus, &text, &typing).await;
        }
        self.require_settable(&control, wanted)?;
        let name = self.aimed(&control);
        if holds_value(&control, wanted) {
            return Ok(Done::with(
                Effect::AlreadySo,
                format!("{name} is already {}", self.reading(&control)),
            ));
        }
        let permit = self.authorise(&Intent::Set { element: &control, value: wanted }, &screen).await?;
        let mut setting = Setting { control, screen, wanted, permit };
        let still_there = match setting.control.role {
            Role::Slider => self.slide(&mut setting).await?,
            Role::Stepper => self.step_to(&mut setting).await?,
            Role::Wheel => self.turn_wheel(&mut setting).await?,
            _ => {
                let segment = segment(&setting.control, wanted).map(|part| Ok(part.rect.centre()));
                let point = segment.unwrap_or_else(|| touch_point(&setting.control))?;
                self.adjust(&mut setting, Gesture::tap(point)).await?
            }
        };
        let Setting { control, screen, .. } = &setting;
        if !still_there {
            let (why, hint) = match screen.dialog() {
                Some(_) => ("a dialog came up", "Answer it, then check the value."),
                None => ("the screen moved on", "Go back to it and check the value."),
            };
            let message = format!("{name} was touched, but {why} before it could be read back");
            return Err(Fault::new(Code::ValueMismatch, message, hint));
        }
        if !setting.is_reached() {
            let message = format!(
                "{} reads {}, not {}",
                self.name(control),
                self.reading(control),
                self.shared.voice.quote(wanted)
            );
            return Err(Fault::new(
                Code::ValueMismatch,
                message,
                "It was touched and did not take the value, so a tap will do no better. Do not report it set.",
            ));
        }
        Ok(Done::with(Effect::Changed, format!("set {name} to {}", self.reading(control))))
    }

    fn require_settable(&self, control: &Element, wanted: &str) -> Result<(), Fault> {
        let takes = match control.role {
            Role::Switch if switch_state(wanted).is_none() => "on or off".to_owned(),
            Role::Slider if fraction(wanted).is_none() => "a position from 0% to 100%".to_owned(),
            Role::Stepper if number_in(wanted).is_none() => "a number".to_owned(),
            Role::Stepper if stepper_count(control).is_none() || control.parts.len() != 2 => {
                return Err(not_interactable(
                    format!("{} shows no count to set", self.name(control)),
                    "Tap its buttons.",
                ));
            }
            Role::Segments if segment(control, wanted).is_none() => {
                let labels: Vec<_> =
                    control.parts.iter().map(|part| self.shared.voice.quote(&part.label)).collect();
                format!("one of {}", labels.join(", "))
            }
            _ if is_settable(control) => return Ok(()),
            role => {
                return Err(not_interactable(
                    format!("{} is a {role}, which holds no value", self.name(control)),
                    "Tap it.",
                ));
            }
        };
        Err(Fault::invalid(format!("{} takes {takes}", self.name(control))))
    }

    /// A control's value, for a reply.
    fn reading(&self, control: &Element) -> String {
        let selected = control.parts.iter().find(|part| part.selected).map(|part| part.label.as_str());
        match (control.role, selected.or(control.value.as_deref()).unwrap_or_default()) {
            (Role::Switch, state @ ("on" | "off")) => state.to_owned(),
            (Role::Stepper, _) => stepper_count(control).map(|count| count.to_string()).unwrap_or_default(),
            (_, value) => self.shared.voice.quote(value),
        }
    }

    /// Sends one gesture and reads the control back. False if it is no longer there to read.
    pub(super) async fn adjust(
        &mut self,
        setting: &mut Setting<'_>,
        gesture: Gesture<'_>,
    ) -> Result<bool, Fault> {
        self.perform(&setting.permit, gesture).await?;
        let was = &setting.control;
        let state =
            |control: &Element| (control.value.clone(), control.parts.clone(), stepper_count(control));
        let changed = |now: &Screen| counterpart(now, was).is_some_and(|now| state(now) != state(was));
        let after = self.settle(Watch::until(&changed, BRIEF)).await?;
        let now = self.same_control(&after, &setting.screen, was).filter(|now| now.is_visible()).cloned();
        setting.screen = after;
        Ok(now.map(|now| setting.control = now).is_some())
    }

    /// A control after a gesture on it: by ref or, where its label holds its value, by its place on the same page.
    pub(super) fn same_control<'s>(
        &self,
        after: &'s Screen,
        before: &Screen,
        control: &Element,
    ) -> Option<&'s Element> {
        let in_place = |other: &&Element| {
            other.role == control.role
                && other.rect.contains(control.rect.centre())
                && before.get(other.reference).is_none()
        };
        after
            .get(control.reference)
            .or_else(|| after.elements().iter().find(in_place).filter(|_| after.same_page(before)))
    }

    /// WebDriverAgent's handle on a control, found by its type and place.
    pub(super) async fn handle_of(
        &self,
        control: &Element,
        kind: &str,
    ) -> Result<Option<RemoteElement>, Fault> {
        let link = &self.rig.link;
        let handles = link.ask(|| link.wda.elements_of_type(kind)).await?;
        let point = touch_point(control)?;
        let mut there = handles.into_iter().filter(|handle| handle.rect.contains(point));
        // Two in one place: one is on a covered page, and nothing says which.
        Ok(there.next().filter(|_| there.next().is_none()))
    }

    async fn slide(&mut self, setting: &mut Setting<'_>) -> Result<bool, Fault> {
        let (Some(handle), Some(wanted)) =
            (self.handle_of(&setting.control, "Slider").await?, fraction(setting.wanted))
        else {
            return Err(not_interactable(
                format!("{} cannot be adjusted", self.name(&setting.control)),
                "Drag its thumb.",
            ));
        };
        // XCTest places the thumb roughly, so a second try aims off by the first one's error.
        let mut aim = wanted;
        for _ in 0..2 {
            if !self.adjust(setting, Gesture::Adjust(&handle, &format!("{aim:.3}"))).await? {
                return Ok(false);
            }
            match setting.control.value.as_deref().and_then(slider_position) {
                Some(reached) if !setting.is_reached() => aim = (aim + wanted - reached).clamp(0.0, 1.0),
                _ => break,
            }
        }
        Ok(true)
    }

    async fn step_to(&mut self, setting: &mut Setting<'_>) -> Result<bool, Fault> {
        let gap = |setting: &Setting| {
            number_in(setting.wanted).zip(stepper_count(&setting.control)).map(|(to, from)| to - from)
        };
        for _ in 0..MAX_STEPPER_TAPS {
            let Some(before) = gap(setting).filter(|gap| *gap != 0.0) else { break };
            let Some(button) =
                setting.control.parts.get(usize::from(before > 0.0)).filter(|part| part.enabled)
            else {
                break;
            };
            if !self.adjust(setting, Gesture::tap(button.rect.centre())).await? {
                return Ok(false);
            }
            // At its limit, or its step goes past the number.
            if gap(setting).is_none_or(|after| after.abs() >= before.abs() || after * before < 0.0) {
                break;
            }
        }
        Ok(true)
    }
}

fn segment<'e>(control: &'e Element, label: &str) -> Option<&'e Part> {
    control.parts.iter().find(|part| fold(&part.label) == fold(label))
}
