//! The one place where what came of a step is put into words.

use ios_screen::{Answer, Check, Doubt, Element, Evidence, Miss, Query, Role, Screen, Target};

use super::redaction::Redaction;
use crate::api::{Code, Effect, Expectation, Failure, Fault, FaultDetail, Note, Outcome, Verb};

const MAX_CANDIDATES: usize = 5;

/// What was done to what, what else to know, and where it led.
pub fn summary(outcome: &Outcome, redaction: &Redaction) -> String {
    let mut line = deed(outcome, redaction);
    for note in &outcome.notes {
        line += &match note {
            Note::NotReadBack(why) => format!(", not read back: {why}"),
            Note::PressedReturn if outcome.effect == Effect::NoChange => {
                " and pressed return, which did nothing".into()
            }
            Note::PressedReturn => " and pressed return".into(),
            Note::Replaced(text) => format!("; that replaced {}", redaction.quote(text)),
            Note::HasKeyboard => "; it has the keyboard".into(),
            Note::ShowedBriefly(text) => format!("; {} showed, then went", redaction.quote(text)),
            Note::NewId(id) => format!("; it now has the id {}", redaction.quote(id)),
            Note::OnlyPictureChanged => "; the picture changed but the tree did not".into(),
            Note::ReplyLost => "; the device's reply was lost, so this is judged from the screen".into(),
            Note::StillLoading => "; still loading".into(),
            Note::StillChanging => "; still changing".into(),
        };
    }
    match &outcome.page {
        // A launch has named its app already.
        Some(page) if Some(page) != outcome.value.as_ref() => {
            format!("{line}; now on {}", redaction.quote(page))
        }
        _ => line,
    }
}

/// A step's line in a route, where no screen follows it.
pub fn step_line(result: Result<&Outcome, &Failure>) -> String {
    match result {
        Ok(outcome) if outcome.effect == Effect::NoChange => format!("{}: no change", outcome.summary),
        Ok(outcome) => outcome.summary.to_string(),
        Err(Failure { code, message, hint, waited, .. }) => {
            // The hint must not run on from a quoted line, such as a crash's last frame.
            let joint = if message.contains('\n') { "\n" } else { ". " };
            let waited = waited.as_ref().map(|log| format!("\n{log}")).unwrap_or_default();
            format!("{code}: {message}{joint}{hint}{waited}").trim_end().to_owned()
        }
    }
}

/// A step's line, once the control that it set has changed again.
pub fn undone(line: &str, control: &Element, redaction: &Redaction) -> String {
    format!("{line}; it later read {}", redaction.quote(control.value.as_deref().unwrap_or_default()))
}

/// What a person would call the page or dialog in front, if it has a name.
pub fn page_name(screen: &Screen) -> Option<&str> {
    let asked = screen.dialog().and_then(|dialog| dialog.text.lines().next());
    let home = match (screen.has_cover_sheet(), screen.is_springboard()) {
        (true, _) => "Notification Center",
        (false, true) => "Home Screen",
        (false, false) => "",
    };
    asked.into_iter().chain(screen.title()).chain([screen.app_name(), home]).find(|name| !name.is_empty())
}

/// Why a target names no one element, and what to name instead.
pub fn miss(miss: &Miss, target: &Target, screen: &Screen, redaction: &Redaction) -> Fault {
    let list = |candidates: &[Element]| {
        let lines: Vec<_> =
            candidates.iter().take(MAX_CANDIDATES).map(|element| redaction.line(element)).collect();
        lines.join("; ")
    };
    match miss {
        Miss::Ambiguous { candidates } => {
            let message = format!("{} elements match {target}", candidates.len());
            Fault::new(Code::ElementAmbiguous, message, format!("Name one by its ref: {}", list(candidates)))
        }
        Miss::Stale { was } => {
            let was = was.as_ref().map(|name| format!(" ({})", redaction.quote(name))).unwrap_or_default();
            let message = format!("{target}{was} is not on the screen now");
            Fault::new(Code::ElementStale, message, "Use a ref from the screen below.")
        }
        Miss::NotFound { candidates } => {
            let area = screen.scroll_area(None);
            let hint = if !candidates.is_empty() {
                &format!("Nearest: {}", list(candidates))
            } else if screen.dialog().is_some() {
                "A dialog is in front: answer it first."
            } else if area.is_some_and(|it| it.more_above || it.more_below || it.more_left || it.more_right) {
                "Scroll until it shows, or use a ref from the screen below."
            } else {
                "Use a ref from the screen below."
            };
            Fault::new(Code::ElementNotFound, format!("nothing matches {target}"), hint)
        }
    }
}

/// What a screen said to a query.
pub fn answer(
    Query { target, check }: Query,
    answer: &Answer,
    screen: &Screen,
    redaction: &Redaction,
) -> String {
    let evidence = match answer {
        Answer::CannotTell(doubt) => return doubt.to_string(),
        Answer::Holds(evidence) | Answer::Fails(evidence) => evidence,
    };
    match (evidence, check) {
        (Evidence::Saw(found), Check::Count(_)) => format!("{} of {target} shown", found.len()),
        (_, Check::Count(_)) => format!("0 of {target} shown"),
        (Evidence::Saw(found), _) => {
            let caveat =
                if found[0].role == Role::SecureField { "; a password shows only its length" } else { "" };
            format!("saw {}{caveat}", redaction.line(found[0]))
        }
        (Evidence::NotShown, _) => format!("{target} is not shown"),
        (Evidence::OnlySearchedFor, _) => {
            format!("{target} is not shown, other than as what was searched for")
        }
        (Evidence::Denied(element), _) => format!("{target} is only denied, by {}", redaction.line(element)),
        (Evidence::Nearest(element), _) => {
            format!("nothing is named {target}; the nearest is {}", redaction.name(element))
        }
        (Evidence::Missed(missed), _) => miss(missed, target, screen, redaction).message,
    }
}

/// The fault of an expectation whose time ran out on this answer, which `saw` words.
pub fn unmet(expectation: &Expectation, answer: &Answer, saw: &str) -> Fault {
    let hint = match answer {
        Answer::CannotTell(Doubt::Unreadable(why)) => {
            return Fault::unreadable(*why).with(FaultDetail::CannotTell);
        }
        Answer::CannotTell(doubt) => {
            let hint = match doubt {
                Doubt::Secret => "Check for something else that shows the result, or name a role.",
                Doubt::Denial => "Check for the whole phrase, as the screen has it.",
                Doubt::Covered(_) => "Close that first, or check for what should show.",
                _ => "Deal with that first, or take a screenshot.",
            };
            let message = format!("{expectation}: cannot tell, since {saw}");
            return Fault::new(Code::ExpectationFailed, message, hint).with(FaultDetail::CannotTell);
        }
        Answer::Fails(Evidence::Saw(_) | Evidence::Denied(_)) => "Wait longer only if it may still change.",
        _ => "Only what is in view counts: scroll to it, or wait longer.",
    };
    Fault::new(Code::ExpectationFailed, format!("{expectation}: {saw}"), hint)
}

fn deed(outcome: &Outcome, redaction: &Redaction) -> String {
    let value = outcome.value.as_deref().unwrap_or_default();
    let subject = subject(outcome, redaction);
    let is_so = outcome.effect == Effect::AlreadySo;
    let on_subject = subject.as_ref().map(|subject| format!(" on {subject}")).unwrap_or_default();
    let field = subject.as_deref().unwrap_or("the focused field");
    let touched = |how: &str| match &outcome.value {
        Some(point) => format!("{how} {point}{on_subject}"),
        None => format!("{how} {field}"),
    };
    match outcome.verb {
        Verb::Tap => touched("tapped"),
        Verb::DoubleTap => touched("double-tapped"),
        Verb::LongPress => touched("long-pressed"),
        Verb::Type if outcome.value.is_none() => format!("typed in {field}"),
        Verb::Type => format!("typed in {field}, which reads {}", redaction.quote(value)),
        Verb::Clear if is_so => format!("{field} is already empty"),
        Verb::Clear => format!("cleared {field}"),
        Verb::Erase => format!("pressed delete {value} times in {field}"),
        Verb::Set => {
            let is_ours = outcome.subject.as_ref().is_some_and(|it| match it.role {
                Role::Switch => matches!(value, "on" | "off"),
                role => role == Role::Stepper,
            });
            let value = if is_ours { value.to_owned() } else { redaction.quote(value) };
            if is_so { format!("{field} is already {value}") } else { format!("set {field} to {value}") }
        }
        Verb::Scroll if is_so => format!("{field} is already in view"),
        Verb::Scroll if subject.is_some() => format!("scrolled {value} to {field}"),
        Verb::Scroll => format!("scrolled {value}"),
        Verb::Swipe => format!("swiped {value}{on_subject}"),
        Verb::Drag => format!("dragged {} {value}", subject.as_deref().unwrap_or("a finger")),
        Verb::Pinch => format!("pinched by {value}{on_subject}"),
        Verb::Press => format!("pressed {value}"),
        Verb::DismissKeyboard if is_so => "no keyboard is showing".into(),
        Verb::DismissKeyboard => "dismissed the keyboard".into(),
        Verb::GoHome if is_so => "already on the home screen".into(),
        Verb::GoHome => "pressed home".into(),
        Verb::AnswerAlert => format!("pressed {field}"),
        Verb::Launch if is_so => format!("{} is already in front", redaction.quote(value)),
        Verb::Launch => format!("launched {}", redaction.quote(value)),
        Verb::Restart => format!("restarted {}", redaction.quote(value)),
        Verb::Terminate if is_so => format!("{value} is not running"),
        Verb::Terminate => format!("terminated {value}"),
        Verb::OpenUrl => "sent the link".into(),
        Verb::Change => format!("done: {value}"),
        Verb::Check => value.to_owned(),
    }
}

/// An element by role and name. A ref is of no use once its page has gone, so it stands in only for a missing name.
fn subject(outcome: &Outcome, redaction: &Redaction) -> Option<String> {
    let element = outcome.subject.as_ref()?;
    let name = match (&*element.label, &element.id) {
        ("", None) => element.reference.to_string(),
        ("", Some(id)) => redaction.quote(&format!("#{id}")),
        (label, _) => redaction.quote(label),
    };
    Some(match outcome.tier {
        Some(tier) if tier.is_loose() => format!("{} {name} ({tier})", element.role),
        _ => format!("{} {name}", element.role),
    })
}
