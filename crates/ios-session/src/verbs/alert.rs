//! Answering an alert by what its buttons say, never by their position.

use std::time::Duration;

use ios_policy::{Intent, Stance, stance};
use ios_screen::{Element, Screen, fold};
use tokio::time::Instant;

use crate::failure::Fault;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::{Code, TapStyle, Target};

const APPEARS_WITHIN: Duration = Duration::from_secs(1);

/// The one button that gives this answer.
fn choose<'e>(
    buttons: &[&'e Element],
    accept: bool,
    label: Option<&str>,
    is_risky: impl Fn(&Element) -> bool,
) -> Option<&'e Element> {
    let only = |fits: &dyn Fn(&Element) -> bool| {
        let mut fitting = buttons.iter().copied().filter(|button| fits(button));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let says = |button: &Element, wanted| stance(&button.label) == Some(wanted);
    match (label, accept) {
        (Some(label), _) => {
            only(&|button| fold(&button.label) == fold(label) || button.id.as_deref() == Some(label))
        }
        // A notice's lone button is the only way to be rid of it.
        _ if buttons.len() == 1 && (!accept || !says(buttons[0], Stance::Dismiss)) => Some(buttons[0]),
        (None, true) => only(&|button| says(button, Stance::Accept))
            .or_else(|| only(&|button| !says(button, Stance::Dismiss))),
        (None, false) => only(&|button| says(button, Stance::Dismiss))
            // Of "Discard" and "Keep Editing", the harmless one declines.
            .or_else(|| {
                only(&|button| buttons.len() == 2 && !is_risky(button) && !says(button, Stance::Accept))
                    .filter(|_| buttons.iter().any(|button| is_risky(button)))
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

impl Run<'_> {
    pub(super) async fn answer_alert(&mut self, accept: bool, label: Option<&str>) -> Result<Done, Fault> {
        let deadline = Instant::now() + self.call.patience.unwrap_or(APPEARS_WITHIN);
        let mut screen = self.current().await?;
        while screen.dialog().is_none() && Instant::now() < deadline {
            screen = self.look_soon().await?;
        }
        if screen.dialog().is_none() {
            screen = self.look_for_prompt().await?;
        }
        self.shared.admit(&screen)?;
        let Some(asked) = screen.dialog().map(|dialog| dialog.text.clone()) else {
            return Err(Fault::new(
                Code::AlertNotHandled,
                "no alert is showing",
                "Carry on from the screen below.",
            ));
        };
        if self.earlier.as_deref().and_then(Screen::dialog).is_some_and(|known| known.text != asked) {
            return Err(Fault::new(
                Code::AlertNotHandled,
                "another alert has taken its place",
                "Read this one first.",
            ));
        }
        self.before = Some(screen.clone());
        let offered = buttons(&screen);
        let is_risky = |button: &Element| self.shared.gate.is_risky(&Intent::Press(button), &screen);
        let Some(button) = choose(&offered, accept, label, is_risky) else {
            let labels: Vec<_> =
                offered.iter().map(|button| self.shared.voice.quote(&button.label)).collect();
            let message = match label {
                Some(label) => format!("no one button says {}", self.shared.voice.quote(label)),
                None => format!("no one button means {}", if accept { "yes" } else { "no" }),
            };
            return Err(Fault::new(
                Code::AlertNotHandled,
                message,
                format!("Name a button: {}.", labels.join(", ")),
            ));
        };
        let (button, screen) = self.usable(&Target::Ref(button.reference), |_| false).await?;
        let pressed = self.shared.voice.quote(&button.label);
        let after = self.press_element(&button, &screen, TapStyle::Single).await?;
        if after.dialog().is_some_and(|dialog| dialog.text == asked)
            && after.content_hash() == screen.content_hash()
        {
            let message = format!("{pressed} was pressed, but the alert is still showing");
            return Err(Fault::new(
                Code::AlertNotHandled,
                message,
                "It may have come up again: check before repeating.",
            ));
        }
        Ok(Done::new(format!("pressed {pressed}")))
    }
}
