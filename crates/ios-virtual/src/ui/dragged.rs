//! Rows and pages that do more with a moving finger than a plain list does.

use super::{Effect, Kind, Page, Place, Row, Wheel};

/// What a page's list does besides scrolling.
#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    pub on_pull: Vec<Effect>,
    pub on_end: Vec<Effect>,
    pub is_inverted: bool,
}

/// What a slider reads along its track.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale {
    min: f64,
    max: f64,
    step: f64,
    unit: String,
}

impl Scale {
    pub fn reading(&self, percent: f64) -> String {
        let steps = ((self.max - self.min) * percent / 100.0 / self.step).round();
        format!("{}{}", self.min + steps * self.step, self.unit)
    }
}

impl Row {
    /// Cards that scroll sideways. A tap stores a card's label under `key`.
    pub fn carousel(key: &str, cards: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Kind::Carousel(cards.into_iter().map(Into::into).collect()), "", key)
    }

    /// A menu over the page, whose list reports its whole height though its panel shows only some.
    ///
    /// It shows until `key` holds something. A tap stores a choice there, and a touch outside stores `dismissed`.
    pub fn menu(key: &str, choices: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let menu = Self::new(Kind::Menu(choices.into_iter().map(Into::into).collect()), "", key);
        Self { place: Place::Floating, ..menu.when(key, "") }
    }

    /// Makes a slider read from `min` to `max`, whatever position from 0 to 100 its key holds.
    pub fn scale(self, min: f64, max: f64, step: f64, unit: &str) -> Self {
        Self { scale: Some(Scale { min, max, step, unit: unit.into() }), ..self }
    }

    /// Reports a slider or a map as an `Other` with these traits, as one that the app draws itself is.
    pub fn custom(self, traits: &'static str) -> Self {
        Self { custom_traits: Some(traits), ..self }
    }

    /// Gives a second press soon after the first effects of its own.
    pub fn on_double_tap(self, effects: impl IntoIterator<Item = Effect>) -> Self {
        Self { on_double_tap: effects.into_iter().collect(), ..self }
    }

    /// Has the tree call a row hidden though it is drawn, as it often does a spinner at the foot of a list.
    pub fn flagged_hidden(self) -> Self {
        Self { is_flagged_hidden: true, ..self }
    }

    /// The key that holds how far a carousel or a menu has scrolled, or how often a map was dragged.
    pub(crate) fn drag_key(&self) -> String {
        format!("{}.dragged", self.key)
    }
}

impl Wheel {
    /// A date picker's wheel of days, such as `Tue, Apr 14`, resting on `Today`, which is 15 April.
    ///
    /// It has no end, and XCTest's own adjustment leaves it alone.
    pub fn days(key: &str) -> Self {
        const WEEKDAYS: [&str; 7] = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"];
        const LENGTHS: [usize; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        const TODAY: usize = 104;
        let months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(' ').zip(LENGTHS);
        let dates = months.flat_map(|(month, length)| (1..=length).map(move |day| (month, day)));
        let mut days: Vec<_> = (dates.zip(WEEKDAYS.iter().cycle()))
            .map(|((month, day), weekday)| format!("{weekday}, {month} {day}"))
            .collect();
        days[TODAY] = "Today".into();
        days.rotate_left(TODAY);
        Self::new(key, days).wrapping().only_by_hand()
    }

    /// Makes XCTest's own adjustment leave it alone, as it does where the rows are the app's own views.
    pub fn only_by_hand(self) -> Self {
        Self { ignores_adjustment: true, ..self }
    }
}

impl Page {
    /// Adds buttons to a bar of the app's own, which floats over the list and is narrower than it.
    pub fn floating_bar(self, buttons: impl IntoIterator<Item = Row>) -> Self {
        self.rows(buttons.into_iter().map(|button| Row { place: Place::Floating, ..button }))
    }

    /// Runs effects when the list is pulled well past its top, even by the drag that reaches it.
    pub fn on_pull(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.habits.on_pull.extend(effects);
        self
    }

    /// Runs effects when a drag reaches the last row, as a list does that loads its next page.
    pub fn on_end(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.habits.on_end.extend(effects);
        self
    }

    /// Turns the list upside down, as a chat's is: its first row is at the bottom, where its scroll bar reads 0%.
    pub fn inverted(mut self) -> Self {
        self.habits.is_inverted = true;
        self
    }
}
