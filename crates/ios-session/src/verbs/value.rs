//! Setting switches, sliders, steppers and segmented controls, and reading them back.

use ios_screen::{Element, Role, Target, holds_value, number_in, on_or_off, quantity_in};

use super::focus::focus_on;
use super::setting::Setting;
use super::slider::slide;
use super::target::{control_for, usable};
use super::typing::{text_of, type_at};
use super::wheel::turn_wheel;
use crate::api::{Code, Done, Effect, Fault, Text, Typing, Verb};
use crate::executor::{Executor, Found, touch_point};
use crate::report::Redaction;

const MAX_STEPPER_TAPS: usize = 100;
const THICKEST_TRACK: f64 = 50.0;

pub async fn set_value(executor: &mut Executor<'_>, target: &Target, wanted: &str) -> Result<Done, Fault> {
    let Found { element, screen } = usable(executor, target, is_settable).await?;
    let control = control_for(&element, &screen, is_settable).unwrap_or(&element).clone();
    if control.role.takes_text() {
        let typing =
            Typing { text: Text::Plain(wanted.into()), target: None, clear_first: true, submit: false };
        let text = text_of(executor, &typing.text).await?;
        let focus = focus_on(executor, control, screen).await?;
        return type_at(executor, focus, &text, &typing).await;
    }
    require_settable(&control, wanted, executor.redaction())?;
    let done = Done { subject: Some(control.clone()), ..Done::new(Verb::Set).read_back() };
    if holds_value(&control, wanted) {
        return Ok(done.value(reading(&control)).effect(Effect::AlreadySo));
    }
    let mut setting = Setting::new(executor, control.clone(), screen, wanted);
    let mut has_slid = false;
    match (control.role, control.segment(wanted)) {
        (Role::Slider | Role::Other, _) => has_slid = slide(&mut setting, wanted).await?,
        (Role::Stepper, _) => step_to(&mut setting, wanted).await?,
        (Role::Wheel, _) => turn_wheel(&mut setting, wanted).await?,
        (_, Some(segment)) => setting.tap(segment.rect.centre()).await?,
        (_, None) => setting.tap(touch_point(&control)?).await?,
    }
    let (name, reads) = (setting.name(), reading(setting.control()));
    if !has_slid && !holds_value(setting.control(), wanted) {
        let [reads, wanted] = [&reads, wanted].map(|text| executor.redaction().quote(text));
        let hint = if executor.has_sent() {
            "It was touched and did not take the value, so a tap will do no better. Do not report it set."
        } else {
            "It was not touched, since its reading does not show where that value lies. Drag it, or give a percentage."
        };
        let was = Some(executor.redaction().quote(&reading(&control))).filter(|was| *was != reads);
        let was = was.map(|was| format!("; it read {was} before")).unwrap_or_default();
        return Err(Fault::new(
            Code::ValueMismatch,
            format!("{name} reads {reads}, not {wanted}{was}"),
            hint,
        ));
    }
    Ok(done.value(reads).effect(Effect::Changed))
}

fn is_settable(element: &Element) -> bool {
    element.role.takes_text()
        || matches!(element.role, Role::Switch | Role::Slider | Role::Stepper | Role::Segments | Role::Wheel)
        || looks_like_a_slider(element)
}

/// React Native's slider has no type and no trait: only a track's shape, and a percentage or a bare number.
fn looks_like_a_slider(element: &Element) -> bool {
    let is_level = |value: &String| value.trim_end_matches('%').trim().parse::<f64>().is_ok();
    element.role == Role::Other
        && element.value.as_ref().is_some_and(is_level)
        && element.details.is_empty()
        && element.rect.height <= THICKEST_TRACK
        && element.rect.width >= element.rect.height * 3.0
}

fn require_settable(control: &Element, wanted: &str, redaction: &Redaction) -> Result<(), Fault> {
    let name = redaction.name(control);
    let takes = match control.role {
        Role::Switch if on_or_off(wanted).is_none() => "on or off".to_owned(),
        Role::Slider | Role::Other if is_settable(control) && quantity_in(wanted).is_none() => {
            "a number or a percentage".to_owned()
        }
        Role::Slider if !wanted.contains('%') && control.value.as_deref().and_then(quantity_in).is_none() => {
            "a position from 0% to 100%".to_owned()
        }
        Role::Stepper if number_in(wanted).is_none() => "a number".to_owned(),
        Role::Stepper if control.stepper_count().is_none() || control.parts.len() != 2 => {
            return Err(Fault::not_interactable(format!("{name} shows no count to set"), "Tap its buttons."));
        }
        Role::Segments if control.segment(wanted).is_none() => {
            let labels: Vec<_> = control.parts.iter().map(|part| redaction.quote(&part.label)).collect();
            format!("one of {}", labels.join(", "))
        }
        _ if is_settable(control) => return Ok(()),
        _ if control.value.is_some() => {
            let message = format!("{name} shows a value, and nothing says how it is changed");
            return Err(Fault::not_interactable(message, "Tap it, or drag from it to a point."));
        }
        role => {
            return Err(Fault::not_interactable(
                format!("{name} is a {role}, which holds no value"),
                "Tap it.",
            ));
        }
    };
    Err(Fault::invalid(format!("{name} takes {takes}")))
}

/// A control's value, for a reply.
fn reading(control: &Element) -> String {
    let selected = control.parts.iter().find(|part| part.selected).map(|part| &part.label);
    match control.role {
        Role::Stepper => control.stepper_count().map(|count| count.to_string()).unwrap_or_default(),
        _ => selected.or(control.value.as_ref()).cloned().unwrap_or_default(),
    }
}

async fn step_to(setting: &mut Setting<'_, '_>, wanted: &str) -> Result<(), Fault> {
    let gap = |stepper: &Element| Some(number_in(wanted)? - stepper.stepper_count()?);
    for _ in 0..MAX_STEPPER_TAPS {
        let Some(before) = gap(setting.control()).filter(|gap| *gap != 0.0) else { break };
        let button = setting.control().parts.get(usize::from(before > 0.0));
        let Some(point) = button.filter(|part| part.enabled).map(|part| part.rect.centre()) else { break };
        setting.tap(point).await?;
        // At its limit, or its step goes past the number.
        if gap(setting.control()).is_none_or(|after| after.abs() >= before.abs() || after * before < 0.0) {
            break;
        }
    }
    Ok(())
}
