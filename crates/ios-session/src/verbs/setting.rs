//! A control on its way to a value.

use std::sync::Arc;
use std::time::Duration;

use ios_device::driver::{Adjustable, RemoteElement};
use ios_screen::{Element, Point, Role, Screen};

use super::target::{counterpart, same_control};
use crate::api::{Code, Fault};
use crate::executor::{Executor, Gesture, Watch, touch_point};
use crate::wait::{BRIEF_QUIET, NO_CHANGE, WHEEL_TURNS};

/// Each move is read back, and fails if the control is no longer there to read.
pub struct Setting<'s, 'e> {
    executor: &'s mut Executor<'e>,
    control: Element,
    screen: Arc<Screen>,
    wanted: &'s str,
}

impl<'s, 'e> Setting<'s, 'e> {
    pub fn new(
        executor: &'s mut Executor<'e>,
        control: Element,
        screen: Arc<Screen>,
        wanted: &'s str,
    ) -> Self {
        Self { executor, control, screen, wanted }
    }

    /// The control as it was last read.
    pub fn control(&self) -> &Element {
        &self.control
    }

    /// What it read then.
    pub fn value(&self) -> String {
        self.control.value.clone().unwrap_or_default()
    }

    pub fn name(&self) -> String {
        self.executor.redaction().name(&self.control)
    }

    /// The driver's handle on it.
    pub async fn handle(&self, kind: Adjustable) -> Result<Option<RemoteElement>, Fault> {
        self.executor.queries().control_at(kind, touch_point(&self.control)?).await
    }

    pub async fn tap(&mut self, point: Point) -> Result<(), Fault> {
        self.executor.send(Gesture::set_by_tap(&self.control, self.wanted, point)).await?;
        self.read_back().await
    }

    pub async fn drag(&mut self, from: Point, to: Point) -> Result<(), Fault> {
        self.executor.send(Gesture::set_by_drag(&self.control, self.wanted, from, to)).await?;
        self.read_back().await
    }

    pub async fn move_to(&mut self, handle: &RemoteElement, position: &str) -> Result<(), Fault> {
        self.executor.send(Gesture::set_directly(&self.control, self.wanted, handle, position)).await?;
        self.read_back().await
    }

    fn patience(&self) -> Duration {
        if self.control.role == Role::Wheel { WHEEL_TURNS } else { NO_CHANGE }
    }

    async fn read_back(&mut self) -> Result<(), Fault> {
        let was = &self.control;
        let state =
            |control: &Element| (control.value.clone(), control.parts.clone(), control.stepper_count());
        let has_changed = |now: &Screen| counterpart(now, was).is_some_and(|now| state(now) != state(was));
        let watch = Watch::until(&has_changed, BRIEF_QUIET).with_patience(self.patience());
        let after = self.executor.settle(watch).await?;
        let Some(now) = same_control(&after, &self.screen, was).filter(|now| now.is_visible()).cloned()
        else {
            let (why, hint) = match after.dialog() {
                Some(_) => ("a dialog came up", "Answer it, then check the value."),
                None => ("the screen moved on", "Go back to it and check the value."),
            };
            let message = format!("{} was touched, but {why} before it could be read back", self.name());
            return Err(Fault::new(Code::ValueMismatch, message, hint));
        };
        (self.control, self.screen) = (now, after);
        Ok(())
    }
}
