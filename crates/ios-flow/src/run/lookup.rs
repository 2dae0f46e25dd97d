//! Looking for elements, with Maestro's waits.

use std::sync::Arc;
use std::time::Duration;

use ios_session::screen::{Rect, Screen};
use ios_session::{Action, Call, Check, Code, Direction, Expectation, Failure, SafeText, Scrolling, Target};
use tokio::time::Instant;

use super::Runner;
use crate::selector::{Item, Lookup, Scene, Selector};
use crate::syntax::command::Condition;

pub(crate) const REQUIRED_WAIT: Duration = Duration::from_secs(17);
pub(super) const OPTIONAL_WAIT: Duration = Duration::from_secs(7);
/// The longest that a session waits in one call.
const ONE_WAIT: Duration = Duration::from_secs(600);
/// How long a list that has stopped is given to load more, and focus to arrive.
const BREATHER: Duration = Duration::from_millis(500);
const SCROLLS_BETWEEN_CLOCK_CHECKS: u32 = 5;

impl Runner<'_> {
    /// What is left of a wait that began at the last interaction.
    pub(super) fn left_of(&self, wait: Duration) -> Duration {
        wait.saturating_sub(self.last_interaction.elapsed())
    }

    pub(super) fn patience(&self, is_optional: bool) -> Duration {
        self.left_of(if is_optional { OPTIONAL_WAIT } else { REQUIRED_WAIT })
    }

    /// Readies a selector for the session. One that asks about focus waits here, since focus is a separate read.
    pub(super) async fn lookup(
        &mut self,
        selector: &Selector,
        to_show: bool,
        deadline: Instant,
    ) -> Result<Arc<Lookup>, Failure> {
        let mut focus = None;
        while selector.needs_focus() {
            focus = self.session.focus(&self.call).await?;
            let is_so = |screen: &Screen| {
                (Scene::of(screen, focus).shown(selector).is_empty() != to_show).then_some(())
            };
            if self.session.inspect(Duration::ZERO, &self.call, is_so).await?.is_some()
                || Instant::now() >= deadline
            {
                break;
            }
            self.pause(BREATHER).await?;
        }
        Ok(self.sought.insert(Arc::new(Lookup::new(selector.clone(), focus))).clone())
    }

    /// An element for an action to wait for and use.
    pub(super) async fn target(&mut self, selector: &Selector, is_optional: bool) -> Result<Target, Failure> {
        let deadline = Instant::now() + self.patience(is_optional);
        Ok(Target::Selector(self.lookup(selector, true, deadline).await?))
    }

    /// Waits for an element to be in view, and reads something of it.
    pub(super) async fn read<T>(
        &mut self,
        selector: &Selector,
        is_optional: bool,
        read: fn(Item) -> T,
    ) -> Result<T, Failure> {
        let lookup = self.lookup(selector, true, Instant::now() + self.patience(is_optional)).await?;
        let found = self
            .session
            .inspect(self.patience(is_optional), &self.call, |screen| lookup.shown(screen).map(read));
        let missing = || format!("nothing in view matches {lookup}");
        let found = found
            .await?
            .ok_or_else(|| self.failure(Code::ElementNotFound, &missing(), "Scroll to it first."))?;
        self.warn_of_several();
        Ok(found)
    }

    pub(super) async fn frame(&mut self, selector: &Selector, is_optional: bool) -> Result<Rect, Failure> {
        self.read(selector, is_optional, |item| item.rect).await
    }

    /// The frame of an element, once it is enabled. A touch at a point would not wait for that.
    pub(super) async fn enabled_frame(
        &mut self,
        selector: &Selector,
        is_optional: bool,
    ) -> Result<Rect, Failure> {
        self.frame(selector, is_optional).await?;
        let lookup = self.lookup(selector, true, Instant::now()).await?;
        let frame = |screen: &Screen| lookup.shown(screen).filter(Item::is_enabled).map(|item| item.rect);
        self.session.inspect(self.patience(is_optional), &self.call, frame).await?.ok_or_else(|| {
            self.failure(
                Code::ElementNotInteractable,
                &format!("{lookup} is disabled"),
                "Do what enables it first.",
            )
        })
    }

    pub(super) fn warn_of_several(&mut self) {
        if let Some(lookup) = self.sought.clone().filter(|lookup| lookup.count() > 1) {
            self.warn(&format!("{} elements match {lookup}; the first was used", lookup.count()));
        }
    }

    pub(super) async fn assert(&mut self, condition: &Condition, is_optional: bool) -> Result<(), Failure> {
        // Maestro takes these as true, though they come of a sum that went wrong or a result that nobody read.
        if !condition.holds_so_far() || matches!(condition.value.as_deref(), Some("NaN" | "[object Promise]"))
        {
            let message = format!(
                "expected a true value, but it is \"{}\"",
                condition.value.as_deref().unwrap_or_default()
            );
            return Err(self.failure(
                Code::ExpectationFailed,
                &message,
                "Check the expression and its variables.",
            ));
        }
        let deadline = Instant::now()
            + condition.timeout.map_or(self.patience(is_optional), |timeout| self.left_of(timeout));
        for (selector, to_show) in sightings(condition) {
            if let Some(flaw) = selector.flaw() {
                let message = format!("{selector} can match nothing: {flaw}");
                return Err(self.failure(Code::ExpectationFailed, &message, "Correct it, or its variables."));
            }
            let selector = if to_show { selector.clone() } else { selector.clone().loosened() };
            let lookup = self.lookup(&selector, to_show, deadline).await?;
            let target = Target::Selector(lookup);
            let expectation = Expectation::new(target, presence(to_show));
            let outcome = loop {
                let left = deadline - Instant::now();
                match self.session.expect(expectation.clone().within(left.min(ONE_WAIT)), &self.call).await {
                    Err(failure) if failure.code == Code::ExpectationFailed && left > ONE_WAIT => {}
                    result => break result?,
                }
            };
            self.keep(outcome);
        }
        Ok(())
    }

    pub(super) async fn scroll_until(
        &mut self,
        element: &Selector,
        direction: Direction,
        timeout: Duration,
    ) -> Result<(), Failure> {
        let deadline = Instant::now() + timeout;
        loop {
            let until = Some(Target::Selector(self.lookup(element, true, Instant::now()).await?));
            let scrolling =
                Scrolling { direction, within: None, until, max_scrolls: SCROLLS_BETWEEN_CLOCK_CHECKS };
            match self.act(Action::Scroll(scrolling), false).await {
                // The list may go on, or may not have loaded yet.
                Err(failure)
                    if matches!(failure.code, Code::ElementNotFound | Code::ScreenUnreadable)
                        && Instant::now() < deadline =>
                {
                    self.pause(BREATHER).await?;
                }
                result => return result.map(drop),
            }
        }
    }

    /// The call for an action, whose target may take what is left of the wait.
    pub(super) fn patient_call(&self, is_optional: bool) -> Call {
        Call { patience: Some(self.patience(is_optional)), ..self.call.clone() }
    }

    /// What on the screen is most like the thing that the step sought and did not see.
    pub(super) async fn nearest(&self) -> Vec<SafeText> {
        let Some(lookup) = self.sought.as_ref().filter(|lookup| lookup.count() == 0) else {
            return Vec::new();
        };
        let redact = |text: &str| self.session.redact_reply(text).to_string();
        let nearest = |screen: &Screen| Some(Scene::of(screen, None).nearest(&lookup.selector, &redact));
        let found = self.session.inspect(Duration::ZERO, &self.call, nearest).await;
        found.ok().flatten().unwrap_or_default().iter().map(|line| self.session.redact_reply(line)).collect()
    }
}

pub(super) fn presence(to_show: bool) -> Check {
    if to_show { Check::Present } else { Check::Absent }
}

/// Each selector of a condition, and whether it should show.
pub(super) fn sightings(condition: &Condition) -> Vec<(&Selector, bool)> {
    let tests = [(&condition.visible, true), (&condition.not_visible, false)];
    tests.into_iter().filter_map(|(selector, to_show)| Some((selector.as_ref()?, to_show))).collect()
}
