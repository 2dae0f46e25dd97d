//! The run's own record of what it saw, set and failed at. The model has no hand in it.

use ios_mcp::policy::{Stance, stance};
use ios_mcp::screen::{Element, Role, Screen, fold};
use ios_mcp::session::{Action, Button, Code, Effect, SafeText, Step, StepEvent, Target, Text, Typing};

use super::english::English;
use super::sighting::{Pages, Sighting, Tracked};
use super::words;

/// What a run has seen, set and failed at.
#[derive(Debug, Default)]
pub struct Ledger {
    /// The goal, with whatever a person has added to it.
    pub(super) goal: String,
    pages: Pages,
    pub(super) sightings: Vec<Sighting>,
    pub(super) values: Vec<SetValue>,
    pub(super) setbacks: Vec<Setback>,
    /// Whether the last sighting is of the screen as it stands.
    pub(super) is_current: bool,
    pub(super) changes: usize,
    /// The name of each element that one of those changes was made through.
    pub(super) changed: Vec<String>,
    /// The name of each element that the run moved about by.
    pub(super) opened: Vec<String>,
    /// What the run typed that reads like an order, folded.
    dictated: Vec<String>,
    follows_change: bool,
}

/// A value that the run set, or found already set.
#[derive(Debug)]
pub(super) struct SetValue {
    pub control: Tracked,
    /// What the control held once the step was over.
    pub read_back: String,
    /// What the step asked for, which the control may write otherwise: `80` for `80%`.
    pub asked: Option<String>,
    /// The first sighting after that step.
    pub since: usize,
}

/// A failed step that has not been made good.
#[derive(Debug)]
pub(super) struct Setback {
    pub summary: SafeText,
    is_refusal: bool,
    remedy: Remedy,
}

/// What makes a failed step good.
#[derive(Debug)]
enum Remedy {
    /// Any action that works: the step only looked for a way.
    AnyAction,
    /// An action that changes something.
    AnyChange,
    /// A change to something whose name shares a word with this one, which the goal asked for.
    ChangeTo(String),
    /// An action that works on this very element.
    On(Box<Tracked>),
    /// This very action, as its `Display` gives it.
    Same(String),
}

impl Ledger {
    pub fn new(goal: &str) -> Self {
        Self { goal: goal.into(), ..Self::default() }
    }

    /// Notes what a screen shows, or that it could not be read.
    pub fn see(&mut self, screen: Option<&Screen>) {
        self.is_current = screen.is_some();
        let Some(screen) = screen else { return };
        self.sightings.push(Sighting {
            page: self.pages.of(screen),
            app_name: screen.app_name().to_owned(),
            screen: screen.clone(),
            changes_so_far: self.changes,
            follows_change: self.follows_change,
            is_void: false,
        });
    }

    /// Notes a step.
    pub fn record(&mut self, event: &StepEvent<'_>) {
        let Step::Act(action) = event.step else {
            return self.see(event.after);
        };
        self.see(event.subject.map(|(_, screen)| screen).or(event.before));
        let subject =
            event.subject.map(|(element, screen)| Tracked::new(element, screen, self.pages.of(screen)));
        let is_travel = is_travel(action, event);
        let took_effect = match event.played.result {
            Ok(effect) => !matches!(effect, Effect::NoChange | Effect::AlreadySo),
            Err(code) => code == Code::OutcomeUnknown,
        };
        if took_effect {
            self.follows_change = !is_travel;
            self.changes += usize::from(!is_travel);
            let names = if is_travel { &mut self.opened } else { &mut self.changed };
            names.extend(subject.iter().map(|subject| subject.element.name().to_owned()));
        }
        self.void_what_was_lost(action, event);
        self.see(event.after);
        if took_effect && !is_travel {
            if let Action::Type(Typing { text: Text::Plain(text), .. }) = action {
                self.dictated.extend(English::of(text).orders_change().then(|| fold(text)));
            }
            self.release_spent_text();
        }
        if took_effect || event.played.result == Ok(Effect::AlreadySo) {
            self.setbacks.retain(|setback| !setback.remedy.is_met(action, is_travel, subject.as_ref()));
            subject.into_iter().for_each(|control| self.note_value(action, control));
        } else if let Some(remedy) = remedy(&self.goal, action, event, is_travel, subject) {
            let is_refusal = event.played.result.is_err_and(Code::is_refusal);
            self.setbacks.push(Setback { summary: event.summary.clone(), is_refusal, remedy });
        }
    }

    /// Adds a person's message to the goal. They spoke knowing of any refusal, so its step is no longer owed.
    pub fn amend_goal(&mut self, message: &str) {
        self.goal.extend(["\n", message]);
        self.setbacks.retain(|setback| !setback.is_refusal);
    }

    /// Whether a person has added to the goal, and so may have taken an order back.
    pub(super) fn is_amended(&self) -> bool {
        self.goal.contains('\n')
    }

    /// The goal without what it dictates: "text Ben: turn off the oven" orders no switch.
    pub(super) fn instruction(&self) -> String {
        self.dictated.iter().fold(fold(&self.goal), |goal, text| goal.replace(text, " "))
    }

    pub(super) fn english(&self) -> English {
        English::of(&self.instruction())
    }

    /// Every element that was in view, newest first.
    pub(super) fn shown(&self) -> impl Iterator<Item = (&Sighting, &Element)> {
        self.sightings.iter().rev().flat_map(|seen| seen.screen.visible().map(move |element| (seen, element)))
    }

    /// Whether the goal orders a change, and the run has only moved about.
    pub(super) fn owes_change(&self) -> bool {
        self.changes == 0 && self.values.is_empty() && self.english().orders_change()
    }

    fn note_value(&mut self, action: &Action, control: Tracked) {
        let Some(after) = self.sightings.last().and_then(|sighting| control.find_in(sighting)) else {
            return;
        };
        let is_kept = match (action, after.role) {
            // One cannot be read, and the other is only a way of getting somewhere.
            (_, Role::SecureField | Role::SearchField) => false,
            (Action::SetValue { .. }, _) => true,
            (Action::Type(typing), _) => !typing.submit,
            (_, role) => is_adjustable(role) && after.value != control.element.value,
        };
        if let Some(read_back) = after.value.clone().filter(|_| is_kept) {
            self.values.retain(|value| !value.control.is(&control));
            let asked = if let Action::SetValue { value, .. } = action { Some(value.clone()) } else { None };
            self.values.push(SetValue { control, read_back, asked, since: self.sightings.len() - 1 });
        }
    }

    /// Text that leaves its field at a deliberate step, such as Send, has been used rather than lost.
    fn release_spent_text(&mut self) {
        let Some(now) = self.sightings.last() else { return };
        self.values.retain(|value| {
            let is_intact = |field: &Element| field.value.as_ref() == Some(&value.read_back);
            let has_left = || value.control.find_in(now).is_some_and(|field| !is_intact(field));
            !(value.control.element.role.takes_text() && has_left())
        });
    }

    /// What an app showed before it crashed, or a page before it was cancelled, says nothing about now.
    fn void_what_was_lost(&mut self, action: &Action, event: &StepEvent<'_>) {
        let Some(page) = event.before.map(|screen| self.pages.of(screen)) else { return };
        if event.played.result == Err(Code::AppCrashed) {
            let of_the_app = self.sightings.iter_mut().filter(|seen| seen.page.bundle_id == page.bundle_id);
            of_the_app.for_each(|seen| seen.is_void = true);
        } else if event.played.result == Ok(Effect::NewScreen) && cancels(action, event) {
            self.sightings.iter_mut().filter(|seen| seen.page == page).for_each(|seen| seen.is_void = true);
            self.values.retain(|value| value.control.page != page);
        }
    }
}

impl Remedy {
    fn is_met(&self, action: &Action, is_travel: bool, subject: Option<&Tracked>) -> bool {
        match self {
            Self::AnyAction => true,
            Self::AnyChange => !is_travel,
            Self::ChangeTo(name) => {
                let actual = subject.map(|subject| subject.element.name()).unwrap_or_default();
                !is_travel && (actual.is_empty() || words::touches(name, actual))
            }
            Self::On(control) => subject.is_some_and(|subject| control.is(subject)),
            Self::Same(text) => *text == action.to_string(),
        }
    }
}

/// What would make good an action that failed or moved nothing; `None` if nothing is owed.
fn remedy(
    goal: &str,
    action: &Action,
    event: &StepEvent<'_>,
    is_travel: bool,
    subject: Option<Tracked>,
) -> Option<Remedy> {
    let result = event.played.result;
    let sets = matches!(action, Action::SetValue { .. } | Action::Type(_));
    let is_control = subject.as_ref().is_some_and(|subject| subject.element.role.is_control());
    Some(match (result, subject) {
        // The end of a list, or an app that was in front already.
        (Ok(_), _) if is_travel && !matches!(action, Action::Tap { .. } | Action::OpenUrl(_)) => return None,
        (Err(code), None) if code.is_refusal() => Remedy::Same(action.to_string()),
        (Err(code), Some(subject)) if code.is_refusal() => Remedy::On(subject.into()),
        (
            Ok(_) | Err(Code::ValueMismatch | Code::TextMismatch | Code::ElementNotInteractable),
            Some(subject),
        ) if is_adjustable(subject.element.role) || (sets && subject.element.role.takes_text()) => {
            Remedy::On(subject.into())
        }
        (_, None) if let Some(name) = field_or_control(action).filter(|name| words::names(goal, name)) => {
            Remedy::ChangeTo(name.into())
        }
        _ if (sets || is_control) && !is_travel => Remedy::AnyChange,
        _ => Remedy::AnyAction,
    })
}

/// The label by which an action sets or types into something.
fn field_or_control(action: &Action) -> Option<&str> {
    match action {
        Action::SetValue { target: Target::Text { text, .. }, .. }
        | Action::Type(Typing { target: Some(Target::Text { text, .. }), .. }) => Some(text),
        _ => None,
    }
}

fn is_adjustable(role: Role) -> bool {
    matches!(role, Role::Switch | Role::Slider | Role::Stepper | Role::Segments | Role::Wheel)
}

fn cancels(action: &Action, event: &StepEvent<'_>) -> bool {
    let dismisses = |(button, _): (&Element, _)| stance(&button.label) == Some(Stance::Dismiss);
    matches!(action, Action::Tap { .. } | Action::AnswerAlert { .. }) && event.subject.is_some_and(dismisses)
}

/// Whether an action only moves about, so that whatever it reveals was so already.
fn is_travel(action: &Action, event: &StepEvent<'_>) -> bool {
    let leads_elsewhere = |(element, _): (&Element, _)| {
        let title =
            event.after.and_then(Screen::title).filter(|_| event.played.result == Ok(Effect::NewScreen));
        let names_next_page = title.is_some_and(|title| fold(&element.label).starts_with(&fold(title)));
        let is_door =
            matches!(element.role, Role::Icon | Role::Tab | Role::Link) || element.role.takes_text();
        element.navigates || is_door || names_next_page
    };
    match action {
        Action::Tap { .. } => event.subject.is_some_and(leads_elsewhere),
        Action::Type(_) => event.subject.is_some_and(|(field, _)| field.role == Role::SearchField),
        Action::Swipe { target, .. } => target.is_none(),
        Action::Press(button) => matches!(button, Button::Home | Button::DismissKeyboard | Button::Tab),
        Action::Scroll(_) | Action::Launch { .. } | Action::OpenUrl(_) => true,
        _ => false,
    }
}
