//! A session's scrolls, as commands that reach the same elements when a replay stops at other points.

use std::collections::HashSet;

use ios_session::screen::{Reach, Ref, Screen};
use ios_session::{Action, Direction, Scrolling, StepEvent, Target};

use super::draft::{Draft, until_visible};
use super::naming::Namer;
use super::translate::{Translation, opposite, scroll_until, swipe};
use super::value::{Map, Value};

#[derive(Default)]
pub(super) struct Scrolls {
    /// The scrolls since the last step that was kept, each with what was in view before it.
    pending: Vec<(Direction, HashSet<Ref>)>,
    overscroll: Option<Overscroll>,
}

/// A page that was scrolled further than its target needed, so that a replay stops short of where it stood.
struct Overscroll {
    page: Screen,
    direction: Direction,
    /// What is in view where the replay stops.
    in_view: HashSet<Ref>,
}

impl Scrolls {
    pub fn note(&mut self, event: &StepEvent, direction: Direction) {
        // A search that failed has moved the list all the same.
        let has_moved = event.before.map(Screen::layout_hash) != event.after.map(Screen::layout_hash);
        if has_moved {
            let in_view = event.before.into_iter().flat_map(Screen::visible);
            self.pending.push((direction, in_view.map(|element| element.reference).collect()));
        }
    }

    /// The scrolling that a step needs first. Going to a named element survives a list that has grown.
    pub fn approach(&mut self, translation: &Translation, resting: Option<&Screen>) -> Vec<Draft> {
        let (mut scrolls, passed): (Vec<_>, Vec<_>) = self.pending.drain(..).unzip();
        let (names, unasked) = (&translation.names, unasked_scroll(translation.event, resting));
        if names.is_empty() {
            let screenful = |way| {
                if way == Direction::Down {
                    Draft::Fixed("scroll", Value::Nothing)
                } else {
                    swipe(opposite(way), None)
                }
            };
            return scrolls.into_iter().map(screenful).collect();
        }
        if let Some(direction) =
            self.lag(translation.event, &scrolls, passed).filter(|&lag| unasked.is_none_or(|way| way == lag))
        {
            return vec![scroll_until(names, direction, false)];
        }
        let stayed = |resting: &Screen| {
            translation.event.subject.is_some_and(|(subject, _)| {
                resting.visible().any(|was| was.rect == subject.rect && was.label == subject.label)
            })
        };
        if resting.is_some_and(stayed) {
            return Vec::new();
        }
        scrolls.extend(unasked.filter(|_| scrolls.is_empty()));
        match (scrolls.first(), scrolls.last()) {
            (Some(&first), Some(&last)) if first != last => {
                vec![scroll_until(names, first, true), scroll_until(names, last, false)]
            }
            (Some(&only), _) => vec![scroll_until(names, only, false)],
            (None, _) => Vec::new(),
        }
    }

    /// The way to a target that a replay has not scrolled far enough to show, where the session had no need to scroll.
    fn lag(
        &mut self,
        event: &StepEvent,
        scrolls: &[Direction],
        passed: Vec<HashSet<Ref>>,
    ) -> Option<Direction> {
        let (subject, screen) = event.subject?;
        if let Some(&direction) = scrolls.last() {
            let first_sight = passed.into_iter().find(|in_view| in_view.contains(&subject.reference));
            self.overscroll =
                first_sight.map(|in_view| Overscroll { page: screen.clone(), direction, in_view });
            return None;
        }
        let Overscroll { page, direction, in_view } = self.overscroll.as_ref()?;
        (screen.same_page(page) && !in_view.contains(&subject.reference)).then_some(*direction)
    }
}

/// A session scrolls to a target that is just out of view. A flow has to say so.
fn unasked_scroll(event: &StepEvent, resting: Option<&Screen>) -> Option<Direction> {
    let Reach::Scroll { by, .. } = resting?.get(event.subject?.0.reference)?.reach else {
        return None;
    };
    Some(match (by.x.abs() > by.y.abs(), by.x + by.y < 0.0) {
        (true, true) => Direction::Right,
        (true, false) => Direction::Left,
        (false, true) => Direction::Down,
        (false, false) => Direction::Up,
    })
}

/// Maestro cannot scroll one area of several, but it can swipe from something in it.
pub(super) fn scroll_within(scrolling: &Scrolling, translation: &Translation) -> Vec<Draft> {
    let Some(within) = &scrolling.within else { return Vec::new() };
    let start = translation.event.before.and_then(|screen| {
        let element = match within {
            Target::Ref(reference) => screen.get(*reference),
            Target::Text { text, .. } => ios_session::screen::matching(screen, text).first().copied(),
            _ => None,
        };
        Some(Namer::of(screen).fraction(element?.rect.centre()))
    });
    let Some(start) = start else { return vec![Draft::Gap(Action::Scroll(scrolling.clone()).to_string())] };
    let flick = Map::of("from", Map::of("point", start))
        .with("direction", Value::Direction(opposite(scrolling.direction)));
    if scrolling.until.is_none() {
        return vec![Draft::Either("swipe", vec![flick])];
    }
    let until = |name| until_visible(name, scrolling.max_scrolls, "swipe", flick.clone());
    vec![
        Draft::Either("repeat", translation.names.iter().map(until).collect()),
        Draft::on("assertVisible", &translation.names),
    ]
}
