//! Turns each command into the session's actions.

use std::time::Duration;

use ios_session::screen::{Point, Reach, Screen};
use ios_session::{
    Action, Appearance, Code, DeviceAction, Direction, Effect, Failure, Outcome, TapStyle, Target,
};
use tokio::time::Instant;

use super::Runner;
use crate::report::Status;
use crate::selector::Item;
use crate::syntax::Step;
use crate::syntax::command::{Aim, Command, Tap};

impl Runner<'_> {
    pub(super) async fn perform(&mut self, command: Command, step: &Step) -> Result<Status, Failure> {
        let (is_optional, file) = (step.is_optional, &*step.place.file);
        self.heed_unset(&command)?;
        match command {
            Command::Act(erase @ Action::Erase(_)) => {
                self.require_focus().await?;
                self.just(erase).await?;
            }
            Command::Act(action) => self.just(action).await?,
            Command::Ignored => {
                self.warn("this does nothing on iOS");
                return Ok(Status::Skipped);
            }
            Command::Tap(tap) => self.tap(tap, is_optional).await?,
            Command::SwipeFrom { from, direction, duration } => {
                self.swipe(&from, direction, duration, is_optional).await?
            }
            Command::ScrollUntil { element, direction, timeout } => {
                self.scroll_until(&element, direction, timeout).await?
            }
            Command::SetValue { control, value } => self.set_value(&control, value, step).await?,
            Command::Drag { from, to, duration } => {
                let (to, from) =
                    (self.target(&to, is_optional).await?, self.target(&from, is_optional).await?);
                self.act(Action::Drag { from, to, duration }, is_optional).await?;
            }
            Command::Type(text) => self.input(text, step).await?,
            Command::TypeRandom(kind) => self.type_unwritten("random text", kind.generate()).await?,
            Command::Copy(selector) => {
                let text =
                    self.read(&selector, is_optional, |item| item.texts().next().map(str::to_owned)).await?;
                self.copy(text)?;
            }
            Command::SetClipboard(text) => self.copied_text = Some(text),
            Command::Paste => match self.copied_text.clone() {
                Some(text) => self.type_unwritten("pasted text", text).await?,
                None => self.warn("nothing has been copied, so nothing was pasted"),
            },
            Command::Assert(condition) => self.assert(&condition, is_optional).await?,
            Command::AssertDark(wanted) => self.assert_dark(wanted).await?,
            Command::ToggleDark => {
                let other = if self.session.is_dark(&self.call).await? {
                    Appearance::Light
                } else {
                    Appearance::Dark
                };
                self.change(DeviceAction::Appearance(other)).await?;
            }
            Command::WaitForAnimation(timeout) => {
                // Every action has settled already, so only what started by itself is left to wait for.
                let at_rest =
                    |screen: &Screen| (!screen.is_busy() && !screen.is_mid_transition()).then_some(());
                self.session.inspect(timeout, &self.call, at_rest).await?;
            }
            Command::TakeScreenshot(shot) => self.take_screenshot(&shot, is_optional).await?,
            Command::AssertScreenshot { shot, threshold } => {
                self.assert_screenshot(&shot, threshold, step).await?
            }
            Command::StartRecording(name) => self.start_recording(&name).await?,
            Command::AddMedia(names) => self.add_media(&names, file).await?,
            Command::Travel { points, speed } => self.travel(&points, speed).await?,
            Command::Launch(launch) => self.launch(launch, file).await?,
            Command::Stop { app } => {
                let app = self.app_or_own(app, file).await?;
                self.just(Action::Terminate(app)).await?;
            }
            Command::ClearState { app } => {
                let app = self.app_or_own(app, file).await?;
                self.change(DeviceAction::ResetApp(app)).await?;
            }
            Command::Permit { app, permissions } => {
                let app = self.app_or_own(app, file).await?;
                self.permit(&app, &permissions).await?;
            }
            Command::Evaluated => self.last_interaction = Instant::now(),
            Command::Run { .. } | Command::Repeat { .. } | Command::Retry { .. } => {}
        }
        Ok(Status::Passed)
    }

    pub(super) async fn act(&mut self, action: Action, is_optional: bool) -> Result<Effect, Failure> {
        self.is_recording &= !matches!(action, Action::Device(DeviceAction::StopVideo));
        self.tapped = None;
        let outcome = self.session.act(action, &self.patient_call(is_optional)).await?;
        self.last_interaction = Instant::now();
        self.warn_of_several();
        Ok(self.keep(outcome))
    }

    /// An action that has no element to wait for.
    pub(super) async fn just(&mut self, action: Action) -> Result<(), Failure> {
        self.act(action, false).await.map(drop)
    }

    pub(super) async fn change(&mut self, change: DeviceAction) -> Result<(), Failure> {
        self.just(Action::Device(change)).await
    }

    pub(super) fn keep(&mut self, outcome: Outcome) -> Effect {
        self.used.add_to_report(&outcome.summary);
        self.used.add_to_report(&outcome.screen);
        if let Some(record) = self.record() {
            record.notes.push(outcome.summary);
            record.change = Some(outcome.screen).filter(|change| !change.is_empty());
        }
        outcome.effect
    }

    pub(super) async fn aim(&mut self, aim: &Aim, is_optional: bool) -> Result<Target, Failure> {
        match aim {
            Aim::Element(selector) => self.target(selector, is_optional).await,
            Aim::Place(position) => Ok(position.on_screen()),
            Aim::Within(selector, position) => {
                Ok(position.within(self.frame(selector, is_optional).await?).into())
            }
        }
    }

    async fn tap(&mut self, tap: Tap, is_optional: bool) -> Result<(), Failure> {
        let target = match (&tap.aim, tap.times) {
            // A counter's label changes with each tap, so repeats go to the same place.
            (Aim::Element(selector), 2..) => self.enabled_frame(selector, is_optional).await?.centre().into(),
            (Aim::Within(selector, position), _) => {
                position.within(self.enabled_frame(selector, is_optional).await?).into()
            }
            (aim, _) => self.aim(aim, is_optional).await?,
        };
        self.used.steps = self.used.steps.saturating_add(tap.times - 1);
        self.heed_limits()?;
        let (style, actions) = match (tap.style, u32::try_from(tap.times)) {
            (TapStyle::Single, Ok(times @ 2..)) => (TapStyle::Repeated { times, delay: tap.delay }, 1),
            (style, _) => (style, tap.times),
        };
        let action = Action::Tap { target, style };
        let mut effect = self.act(action.clone(), is_optional).await?;
        for _ in 1..actions {
            self.pause(tap.delay).await?;
            effect = self.act(action.clone(), is_optional).await?;
        }
        if effect == Effect::NoChange && tap.again_if_no_change {
            self.warn("the first tap changed nothing, so it was repeated");
            effect = self.act(action, is_optional).await?;
        }
        if effect == Effect::NoChange {
            self.warn("the tap changed nothing on the screen");
        }
        self.tapped = self.sought.clone().filter(|_| effect != Effect::NewScreen);
        Ok(())
    }

    async fn swipe(
        &mut self,
        from: &Aim,
        direction: Direction,
        duration: Duration,
        is_optional: bool,
    ) -> Result<(), Failure> {
        let start = match from {
            Aim::Element(selector) => {
                let middle = |item: Item| match item.element().map(|element| &element.reach) {
                    Some(Reach::Touch(point)) => *point,
                    _ => item.rect.centre(),
                };
                self.read(selector, is_optional, middle).await?.into()
            }
            aim => self.aim(aim, is_optional).await?,
        };
        // Maestro stops a tenth short of the screen's edge.
        let path = |screen: &Screen| {
            let (start, bounds) = (start.point_on(screen)?, screen.bounds());
            let end = match direction {
                Direction::Up => Point::new(start.x, bounds.height * 0.1),
                Direction::Down => Point::new(start.x, bounds.height * 0.9),
                Direction::Left => Point::new(bounds.width * 0.1, start.y),
                Direction::Right => Point::new(bounds.width * 0.9, start.y),
            };
            Some(Action::Drag { from: start.into(), to: end.into(), duration })
        };
        let action = self.session.inspect(Duration::ZERO, &self.call, path).await?;
        self.act(action.unwrap_or(Action::Swipe { direction, target: Some(start) }), is_optional)
            .await
            .map(drop)
    }

    async fn assert_dark(&self, wanted: bool) -> Result<(), Failure> {
        if self.session.is_dark(&self.call).await? == wanted {
            return Ok(());
        }
        let message = if wanted { "the device is in light mode" } else { "the device is in dark mode" };
        Err(self.failure(Code::ExpectationFailed, message, "Use setDarkMode first."))
    }
}
