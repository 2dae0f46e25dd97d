//! Answering an alert by what its buttons say, never by their position.

use std::sync::Arc;

use ios_policy::{Intent, Stance, stance};
use ios_screen::{Element, Screen, Target, fold, only};

use super::target::usable;
use super::touch::press;
use crate::api::{Code, Done, Fault, TapStyle, Verb};
use crate::executor::{Executor, Found};
use crate::reader::Freshness;
use crate::wait::Wait;

pub async fn answer(executor: &mut Executor<'_>, accept: bool, label: Option<&str>) -> Result<Done, Fault> {
    let (screen, asked) = wait_for_dialog(executor).await?;
    if executor.earlier().is_some_and(|earlier| earlier.dialog().is_some_and(|known| known.text != asked)) {
        return Err(not_handled("another alert has taken its place", "Read this one first."));
    }
    executor.measure_from(screen.clone());
    let (offered, redaction) = (buttons(&screen), executor.redaction());
    let Some(button) = choose(&offered, accept, label, |button| executor.is_risky(Intent::Press(button)))
    else {
        let labels: Vec<_> = offered.iter().map(|button| redaction.quote(&button.label)).collect();
        let message = match label {
            Some(label) => format!("no one button says {}", redaction.quote(label)),
            None => format!("no one button means {}", if accept { "yes" } else { "no" }),
        };
        return Err(not_handled(&message, &format!("Name a button: {}.", labels.join(", "))));
    };
    let Found { element, screen } = usable(executor, &Target::Ref(button.reference), |_| false).await?;
    let after = press(executor, &element, TapStyle::Single).await?;
    if after.dialog().is_some_and(|dialog| dialog.text == asked)
        && after.content_hash() == screen.content_hash()
    {
        let message = format!(
            "{} was pressed, but the alert is still showing",
            executor.redaction().quote(&element.label)
        );
        return Err(not_handled(&message, "It may have come up again: check before repeating."));
    }
    Ok(Done::new(Verb::AnswerAlert))
}

/// The screen with a dialog, and what that asks.
async fn wait_for_dialog(executor: &mut Executor<'_>) -> Result<(Arc<Screen>, String), Fault> {
    let (mut wait, mut screen) = (Wait::up_to(executor.patience()), executor.screen().await?);
    while screen.dialog().is_none()
        && let Some(next) = executor.read_again(&mut wait, "no alert").await?
    {
        screen = next.screen;
    }
    if screen.dialog().is_none() {
        screen = executor.read(Freshness::WithPrompts).await?.screen;
    }
    match screen.dialog().map(|dialog| dialog.text.clone()) {
        Some(asked) => Ok((screen, asked)),
        None => Err(wait.fail(not_handled("no alert is showing", "Carry on from the screen below."))),
    }
}

fn not_handled(message: &str, hint: &str) -> Fault {
    Fault::new(Code::AlertNotHandled, message, hint)
}

/// The one button that gives this answer.
fn choose<'e>(
    buttons: &[&'e Element],
    accept: bool,
    label: Option<&str>,
    is_risky: impl Fn(&Element) -> bool,
) -> Option<&'e Element> {
    let one = |fits: &dyn Fn(&Element) -> bool| only(buttons.iter().copied().filter(|button| fits(button)));
    let says = |button: &Element, wanted| stance(&button.label) == Some(wanted);
    match (label, buttons) {
        (Some(label), _) => {
            one(&|button| fold(&button.label) == fold(label) || button.id.as_deref() == Some(label))
        }
        // A notice's lone button is the only way to be rid of it.
        (None, [lone]) if !accept || !says(lone, Stance::Dismiss) => Some(lone),
        _ if accept => one(&|button| says(button, Stance::Accept))
            .or_else(|| one(&|button| !says(button, Stance::Dismiss))),
        _ => one(&|button| says(button, Stance::Dismiss)).or_else(|| match buttons {
            // Of "Discard" and "Keep Editing", the harmless one declines.
            [a, b] if is_risky(a) || is_risky(b) => {
                one(&|button| !is_risky(button) && !says(button, Stance::Accept))
            }
            _ => None,
        }),
    }
}

fn buttons(screen: &Screen) -> Vec<&Element> {
    screen
        .dialog()
        .iter()
        .flat_map(|dialog| &dialog.buttons)
        .filter_map(|&index| screen.elements().get(index))
        .collect()
}
