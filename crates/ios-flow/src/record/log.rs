//! The steps worth keeping: no failures, no dead ends, and scrolls folded into what they led to.

use std::time::Duration;

use ios_session::screen::Screen;
use ios_session::{
    Action, Code, Effect, Expectation, LaunchOptions, Scrolling, Step, StepEvent, TapStyle, Target,
};

use super::draft::Draft;
use super::naming::has_back_button_place;
use super::scrolls::{Scrolls, scroll_within};
use super::translate::{Translation, is_home, is_system_prompt};
use super::value::Value;
use super::{checks, expectation};

/// An expectation with no longer than this is a look, and not a wait.
const A_LOOK: Duration = Duration::from_secs(2);

struct Entry {
    drafts: Vec<Draft>,
    /// What the screen showed beforehand, if the step only moved about and so can be part of a dead end.
    wandered_from: Option<u64>,
    seemed_idle: bool,
}

/// How the flow opens.
pub(super) struct Opening {
    pub app: String,
    /// Whether recording began on a page that a fresh launch may not show.
    pub is_deep: bool,
    /// Whether it began in the app, rather than on the home screen.
    pub launches: bool,
    pub options: LaunchOptions,
}

#[derive(Default)]
pub(super) struct Log {
    pub opening: Option<Opening>,
    pub met_prompt: bool,
    entries: Vec<Entry>,
    /// The screen after the last step that was kept.
    resting: Option<Screen>,
    scrolls: Scrolls,
    /// How long the waits since the last action may take. Maestro takes that off the next one.
    waited: Duration,
}

impl Log {
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.entries.iter().flat_map(|entry| &entry.drafts)
    }

    pub fn add(&mut self, event: &StepEvent) {
        if self.resting.is_none() {
            self.resting = event.before.cloned();
        }
        if let Step::Act(Action::Scroll(scrolling @ Scrolling { within: None, .. })) = event.step {
            self.scrolls.note(event, scrolling.direction);
            // Pulling a sheet down is a step of its own.
            let titles = event.before.and_then(Screen::title).zip(event.after.and_then(Screen::title));
            if event.subject.is_none() && titles.is_none_or(|(before, after)| before == after) {
                return;
            }
        }
        let seemed_idle = event.played.result == Ok(Effect::NoChange);
        if event.played.result.is_err() {
            return self.follow_failure(event);
        }
        if seemed_idle && !may_work_unseen(event) {
            return;
        }
        let is_opening = self.open(event);
        self.met_prompt |= event.before.is_some_and(is_system_prompt);
        let translation = Translation::of(event);
        let mut drafts = self.scrolls.approach(&translation, self.resting.as_ref());
        let own = match event.step {
            Step::Act(Action::Launch { .. }) if is_opening => checks::arrival(event).into_iter().collect(),
            Step::Act(Action::Scroll(scrolling)) => scroll_within(scrolling, &translation),
            Step::Act(action) => translation.action(action),
            Step::Expect(expectation) => {
                expectation::drafts(expectation, event, self.waited + expectation.timeout)
            }
        };
        drafts.extend(match event.stated {
            Some(stated) => Draft::stating(stated, own),
            None => own,
        });
        self.waited = match event.step {
            Step::Act(_) => Duration::ZERO,
            // A flow's own waits are counted from the last action already.
            Step::Expect(Expectation { target: Target::Selector(_), .. }) => self.waited,
            Step::Expect(wait) if wait.timeout > A_LOOK => self.waited + wait.timeout,
            Step::Expect(_) => self.waited,
        };
        let wandered_from = self.resting.as_ref().filter(|_| only_moves(event)).map(Screen::content_hash);
        // A step that seemed to do nothing and was tried again is meant to happen once.
        self.entries.pop_if(|last| last.seemed_idle && last.drafts.first() == drafts.first());
        self.entries.push(Entry { drafts, wandered_from, seemed_idle });
        self.resting = event.after.cloned();
        self.drop_dead_end();
    }

    /// A failed step is left out, but later ones start from wherever it led.
    fn follow_failure(&mut self, event: &StepEvent) {
        if let (Step::Act(action), Err(Code::OutcomeUnknown)) = (event.step, event.played.result) {
            self.open(event);
            let drafts = vec![Draft::Gap(format!("{action}, which may or may not have happened"))];
            self.entries.push(Entry { drafts, wandered_from: None, seemed_idle: false });
            self.resting = event.after.cloned();
            return;
        }
        let (Step::Act(action), Some(before), Some(after)) = (event.step, event.before, event.after) else {
            return;
        };
        if self.opening.is_none() || event.subject.is_none() || after.same_page(before) {
            return;
        }
        let mut drafts = vec![Draft::Gap(format!("{action}, which failed and led to another screen"))];
        let crashed = before.bundle_id().filter(|_| event.played.result == Err(Code::AppCrashed));
        drafts.extend(crashed.map(|app| Draft::Fixed("stopApp", Value::text(app))));
        self.entries.push(Entry { drafts, wandered_from: None, seemed_idle: false });
        self.resting = Some(after.clone());
    }

    /// Notes the flow's app, and says whether this step is the launch that the flow's opening stands for.
    fn open(&mut self, event: &StepEvent) -> bool {
        let options =
            if let Step::Act(Action::Launch { options, .. }) = event.step { Some(options) } else { None };
        let is_launch = options.is_some();
        let is_restart = matches!(event.step, Step::Act(Action::Launch { fresh: true, .. }));
        let is_first = self.entries.is_empty();
        let in_app = |screen: &&Screen| !is_home(screen);
        let started_in = if is_launch { event.after } else { event.before }.filter(in_app);
        if self.opening.is_none()
            && let Some(screen) = started_in.or(event.after.filter(in_app))
            && let Some(app) = screen.bundle_id()
        {
            let launches = is_first && started_in.is_some();
            self.opening = Some(Opening {
                app: app.to_owned(),
                is_deep: !is_restart && has_back_button(screen),
                launches,
                options: options.cloned().unwrap_or_default(),
            });
            return is_launch && launches;
        }
        false
    }

    /// Drops the latest steps if they only moved about, and ended on the very screen where they began.
    fn drop_dead_end(&mut self) {
        let now = self.resting.as_ref().map(Screen::content_hash);
        let wandering =
            self.entries.iter().enumerate().rev().take_while(|(_, entry)| entry.wandered_from.is_some());
        if let Some((start, _)) = wandering.filter(|(_, entry)| entry.wandered_from == now).last() {
            self.entries.truncate(start);
        }
    }
}

/// Whether a step could do its work and leave the screen as it was, as `Copy` or `Add to Favorites` does.
fn may_work_unseen(event: &StepEvent) -> bool {
    match event.step {
        Step::Act(Action::Tap { .. }) => {
            event.subject.is_none_or(|(element, _)| element.role.is_control() && !element.navigates)
        }
        Step::Act(Action::Scroll(_) | Action::Swipe { .. } | Action::Drag { .. } | Action::Pinch { .. }) => {
            false
        }
        _ => true,
    }
}

fn only_moves(event: &StepEvent) -> bool {
    match event.step {
        _ if event.stated.is_some() => false,
        Step::Act(Action::Tap { style: TapStyle::Single, .. }) => {
            event.subject.is_some_and(|(element, _)| element.navigates)
        }
        Step::Act(Action::Scroll(_)) => true,
        _ => false,
    }
}

fn has_back_button(screen: &Screen) -> bool {
    screen.visible().any(|element| has_back_button_place(element, screen))
}
