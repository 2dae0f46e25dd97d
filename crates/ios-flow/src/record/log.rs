//! The steps worth keeping: no failures, no dead ends, and scrolls folded into what they led to.

use ios_session::screen::{Reach, Screen};
use ios_session::{Action, Direction, Effect, LaunchOptions, Scrolling, Step, StepEvent, TapStyle, Target};

use super::checks;
use super::draft::{Draft, Name, quoted, until_visible};
use super::naming::{Namer, has_back_button_place};
use super::translate::{Translation, is_home, is_system_prompt, opposite, scroll_until, swipe, word};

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
    /// The scrolls since then.
    scrolls: Vec<Direction>,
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
            // A search that failed has moved the list all the same.
            let has_moved = event.before.map(Screen::layout_hash) != event.after.map(Screen::layout_hash);
            self.scrolls.extend(has_moved.then_some(scrolling.direction));
            if event.subject.is_none() {
                return;
            }
        }
        let seemed_idle = event.played.result == Ok(Effect::NoChange);
        if event.played.result.is_err() || (seemed_idle && !may_work_unseen(event)) {
            return;
        }
        let is_opening = self.open(event);
        self.met_prompt |= event.before.is_some_and(is_system_prompt);
        let translation = Translation::of(event);
        let mut drafts = self.approach(&translation);
        drafts.extend(match event.step {
            Step::Act(Action::Launch { .. }) if is_opening => checks::arrival(event).into_iter().collect(),
            Step::Act(Action::Scroll(scrolling)) => scroll_within(scrolling, &translation),
            Step::Act(action) => translation.action(action),
            Step::Expect(expectation) => checks::expectation(expectation, event),
        });
        let wandered_from = self.resting.as_ref().filter(|_| only_moves(event)).map(Screen::content_hash);
        // A step that seemed to do nothing and was tried again is meant to happen once.
        self.entries.pop_if(|last| last.seemed_idle && last.drafts.first() == drafts.first());
        self.entries.push(Entry { drafts, wandered_from, seemed_idle });
        self.resting = event.after.cloned();
        self.drop_dead_end();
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
                app: quoted(app),
                is_deep: !is_restart && has_back_button(screen),
                launches,
                options: options.cloned().unwrap_or_default(),
            });
            return is_launch && launches;
        }
        false
    }

    /// The scrolling that a step needs first. Going to a named element survives a list that has grown.
    fn approach(&mut self, translation: &Translation) -> Vec<Draft> {
        let (mut scrolls, names) = (std::mem::take(&mut self.scrolls), &translation.names);
        if names.is_empty() {
            let screenful = |way| {
                if way == Direction::Down {
                    Draft::Fixed("scroll".into())
                } else {
                    swipe(opposite(way), None)
                }
            };
            return scrolls.into_iter().map(screenful).collect();
        }
        let stayed = |resting: &Screen| {
            translation.event.subject.is_some_and(|(subject, _)| {
                resting.visible().any(|was| was.rect == subject.rect && was.label == subject.label)
            })
        };
        if self.resting.as_ref().is_some_and(stayed) {
            return Vec::new();
        }
        scrolls.extend(self.unasked_scroll(translation.event).filter(|_| scrolls.is_empty()));
        match (scrolls.first(), scrolls.last()) {
            (Some(&first), Some(&last)) if first != last => {
                vec![scroll_until(names, first, true), scroll_until(names, last, false)]
            }
            (Some(&only), _) => vec![scroll_until(names, only, false)],
            (None, _) => Vec::new(),
        }
    }

    /// A session scrolls to a target that is just out of view. A flow has to say so.
    fn unasked_scroll(&self, event: &StepEvent) -> Option<Direction> {
        let Reach::Scroll { by, .. } = self.resting.as_ref()?.get(event.subject?.0.reference)?.reach else {
            return None;
        };
        Some(match (by.x.abs() > by.y.abs(), by.x + by.y < 0.0) {
            (true, true) => Direction::Right,
            (true, false) => Direction::Left,
            (false, true) => Direction::Down,
            (false, false) => Direction::Up,
        })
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

/// Maestro cannot scroll one area of several, but it can swipe from something in it.
fn scroll_within(scrolling: &Scrolling, translation: &Translation) -> Vec<Draft> {
    let Some(within) = &scrolling.within else { return Vec::new() };
    let start = translation.event.before.and_then(|screen| {
        let element = match within {
            Target::Ref(reference) => screen.get(*reference),
            Target::Text { text, .. } => ios_session::screen::matching(screen, text).first().copied(),
            _ => None,
        };
        Some(Namer::of(screen).percent(element?.rect.centre()))
    });
    let Some(start) = start else { return vec![Draft::Gap(Action::Scroll(scrolling.clone()).to_string())] };
    let flick = Name::default()
        .with("from", format!("{{ point: {start} }}"))
        .with("direction", word(opposite(scrolling.direction)));
    if scrolling.until.is_none() {
        return vec![Draft::Either("swipe", vec![flick])];
    }
    let until = |name: &Name| until_visible(name, scrolling.max_scrolls, "swipe", &flick);
    vec![
        Draft::Either("repeat", translation.names.iter().map(until).collect()),
        Draft::Either("assertVisible", translation.names.clone()),
    ]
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
