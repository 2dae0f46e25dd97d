//! Rows: the controls and text of a page.

use std::time::Duration;

use super::dragged::Scale;
use super::{Condition, Effect, Guise, Values};

/// One control or piece of text.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Given on install; elements and touches refer to the row by it.
    pub(crate) uid: u64,
    pub(crate) kind: Kind,
    pub(crate) place: Place,
    pub(crate) label: String,
    pub(crate) key: String,
    pub(crate) id: Option<String>,
    pub(crate) detail: Option<String>,
    pub(crate) icon: Option<u32>,
    pub(crate) destructive: bool,
    pub(crate) shown_if: Vec<Condition>,
    pub(crate) enabled_if: Option<Condition>,
    pub(crate) faded_if: Option<Condition>,
    pub(crate) on_tap: Vec<Effect>,
    pub(crate) on_hold: Vec<Effect>,
    pub(crate) on_double_tap: Vec<Effect>,
    pub(crate) scale: Option<Scale>,
    pub(crate) custom_traits: Option<&'static str>,
    pub(crate) is_flagged_hidden: bool,
    pub(crate) on_delete: Option<Vec<Effect>>,
    pub(crate) input: Input,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    Header,
    #[default]
    Text,
    Value,
    Link,
    Button,
    Choice,
    Switch,
    Field,
    Slider,
    Stepper(i32, i32),
    Segments(Vec<String>),
    Wheels(Vec<Wheel>),
    Carousel(Vec<String>),
    Menu(Vec<String>),
    Bubble {
        mine: bool,
    },
    Spinner,
    Video,
    Drawn,
    Map,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Place {
    #[default]
    List,
    NavigationBar,
    Toolbar,
    Floating,
}

/// How a field treats what is typed into it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    pub guise: Guise,
    pub is_amount: bool,
    pub has_done_bar: bool,
    pub secure: bool,
    pub capitals: bool,
    pub own_keypad: bool,
    pub mask: Option<String>,
    pub max_length: Option<usize>,
    pub search_stall: Option<Duration>,
    pub return_key: Option<String>,
    pub on_return: Vec<Effect>,
}

/// One wheel of a picker. Its key holds the selected option.
#[derive(Clone, Debug, PartialEq)]
pub struct Wheel {
    pub(crate) key: String,
    pub(crate) options: Vec<String>,
    pub(crate) wraps: bool,
    pub(crate) ignores_adjustment: bool,
}

impl Wheel {
    /// A wheel that stops at its ends.
    pub fn new(key: &str, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            key: key.into(),
            options: options.into_iter().map(Into::into).collect(),
            wraps: false,
            ignores_adjustment: false,
        }
    }

    /// Makes the last option run on into the first.
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// The option `rows` away from the selected one, if the wheel reaches that far.
    pub(crate) fn option(&self, values: &Values, rows: isize) -> Option<&String> {
        let selected = self.options.iter().position(|option| option == values.text(&self.key));
        let index = selected.unwrap_or_default().cast_signed() + rows;
        let index =
            if self.wraps { index.checked_rem_euclid(self.options.len().cast_signed())? } else { index };
        self.options.get(usize::try_from(index).ok()?)
    }
}

impl Row {
    pub(super) fn new(kind: Kind, label: impl Into<String>, key: &str) -> Self {
        Self { kind, label: label.into(), key: key.into(), ..Self::default() }
    }

    /// A heading, which starts a new group of cells.
    pub fn header(label: impl Into<String>) -> Self {
        Self::new(Kind::Header, label, "")
    }

    /// A space between two groups of cells.
    pub fn gap() -> Self {
        Self::header("")
    }

    /// A paragraph.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Kind::Text, text, "")
    }

    /// A cell that carries a question in its label and the answer in its value.
    pub fn value(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self::new(Kind::Value, label, "").detail(value)
    }

    /// A cell that opens a page.
    pub fn link(label: impl Into<String>, page: impl Into<String>) -> Self {
        Self::new(Kind::Link, label, "").on_tap([Effect::push(page)])
    }

    /// A button; see [`Row::on_tap`].
    pub fn button(label: impl Into<String>) -> Self {
        Self::new(Kind::Button, label, "")
    }

    /// A cell that stores its label under `key`, and is ticked while that holds.
    pub fn choice(label: &str, key: &str) -> Self {
        Self::new(Kind::Choice, label, key).on_tap([Effect::set(key, label)])
    }

    /// A switch holding `0` or `1`. Only its knob takes a tap.
    pub fn switch(label: impl Into<String>, key: &str) -> Self {
        Self::new(Kind::Switch, label, key).on_tap([Effect::toggle(key)])
    }

    /// A text field.
    pub fn field(placeholder: impl Into<String>, key: &str) -> Self {
        Self::new(Kind::Field, placeholder, key)
    }

    /// A search field. `stall` after the last key it copies its text to `KEY.query`; see [`Row::found_by`].
    pub fn search(key: &str, stall: Duration) -> Self {
        let mut row = Self::field("Search", key).on_return("Search", []);
        row.input.search_stall = Some(stall);
        row
    }

    /// A slider holding 0 to 100. Only a drag from its thumb moves it.
    pub fn slider(label: impl Into<String>, key: &str) -> Self {
        Self::new(Kind::Slider, label, key)
    }

    /// A stepper holding a whole number from `min` to `max`.
    pub fn stepper(label: impl Into<String>, key: &str, min: i32, max: i32) -> Self {
        Self::new(Kind::Stepper(min, max), label, key)
    }

    /// A segmented control holding the selected option.
    pub fn segments(key: &str, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Kind::Segments(options.into_iter().map(Into::into).collect()), "", key)
    }

    /// A picker.
    pub fn wheels(wheels: impl IntoIterator<Item = Wheel>) -> Self {
        Self::new(Kind::Wheels(wheels.into_iter().collect()), "", "")
    }

    /// A chat message, sent by the phone's owner if `mine`.
    pub fn bubble(text: impl Into<String>, mine: bool) -> Self {
        Self::new(Kind::Bubble { mine }, text, "")
    }

    /// An activity indicator that turns for as long as it shows.
    pub fn spinner() -> Self {
        Self::new(Kind::Spinner, "In progress", "")
    }

    /// A video whose pixels never rest while its tree never changes.
    pub fn video(label: impl Into<String>) -> Self {
        Self::new(Kind::Video, label, "")
    }

    /// A button whose words are only drawn: the tree has its identifier and no label.
    pub fn drawn(words: impl Into<String>, id: &str) -> Self {
        Self::new(Kind::Drawn, words, "").id(id)
    }

    /// A map holding its zoom in percent, which a pinch scales and a double tap doubles.
    ///
    /// It takes every drag that starts on it, and counts them under `KEY.dragged`.
    pub fn map(label: impl Into<String>, key: &str) -> Self {
        Self::new(Kind::Map, label, key)
    }

    /// Sets the accessibility identifier.
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Adds grey text at the trailing edge.
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// Adds an icon of this `0xRRGGBB` colour.
    pub(crate) fn icon(self, colour: u32) -> Self {
        Self { icon: Some(colour), ..self }
    }

    /// Draws a button in red. The tree does not show it.
    pub(crate) fn destructive(self) -> Self {
        Self { destructive: true, ..self }
    }

    /// Adds effects to a tap.
    pub fn on_tap(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.on_tap.extend(effects);
        self
    }

    /// Gives a long press effects of its own.
    pub fn on_hold(self, effects: impl IntoIterator<Item = Effect>) -> Self {
        Self { on_hold: effects.into_iter().collect(), ..self }
    }

    /// Lets a swipe left reveal Delete, and a long one delete at once. Deleting records
    /// [`Deed::Delete`](crate::Deed::Delete), removes the row and runs `effects`.
    pub fn on_delete(self, effects: impl IntoIterator<Item = Effect>) -> Self {
        Self { on_delete: Some(effects.into_iter().collect()), ..self }
    }

    /// Shows the row only while `key` holds `value`. An unset key holds `""`.
    pub fn when(self, key: &str, value: &str) -> Self {
        self.shown_if(Condition::Is(key.into(), value.into()))
    }

    /// Hides the row while `key` holds `value`.
    pub fn unless(self, key: &str, value: &str) -> Self {
        self.shown_if(Condition::IsNot(key.into(), value.into()))
    }

    /// Shows the row only while its label contains the query of the search field with this key.
    pub fn found_by(self, key: &str) -> Self {
        self.shown_if(Condition::Found(key.into()))
    }

    fn shown_if(mut self, condition: Condition) -> Self {
        self.shown_if.push(condition);
        self
    }

    /// Disables the control while `key` holds `value`.
    pub fn disabled_when(self, key: &str, value: &str) -> Self {
        Self { enabled_if: Some(Condition::IsNot(key.into(), value.into())), ..self }
    }

    /// Makes a field show bullets.
    pub fn secure(mut self) -> Self {
        self.input.secure = true;
        self
    }

    /// Makes a field turn its text into capitals.
    pub fn capitals(mut self) -> Self {
        self.input.capitals = true;
        self
    }

    /// Makes a field take keys without raising the system keyboard.
    pub fn own_keypad(mut self) -> Self {
        self.input.own_keypad = true;
        self
    }

    /// Makes a field keep only digits and set them in a pattern such as `(###) ###-####`.
    pub fn mask(mut self, pattern: &str) -> Self {
        self.input.mask = Some(pattern.into());
        self
    }

    /// Makes a field drop characters past a length.
    pub fn max_length(mut self, length: usize) -> Self {
        self.input.max_length = Some(length);
        self
    }

    /// Names a field's return key (`Send`, `Go`) and gives it effects. Without any, it ends editing.
    pub fn on_return(mut self, key_name: &str, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.input.return_key = Some(key_name.into());
        self.input.on_return = effects.into_iter().collect();
        self
    }

    /// The label as it was written, before templates are filled in.
    pub fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn is_shown(&self, values: &Values) -> bool {
        self.shown_if.iter().all(|condition| values.holds(condition, &self.label))
    }

    pub(crate) fn is_enabled(&self, values: &Values) -> bool {
        self.enabled_if.as_ref().is_none_or(|condition| values.holds(condition, &self.label))
    }

    /// Whether the row animates a change of `key`.
    pub(crate) fn slides(&self, key: &str) -> bool {
        match &self.kind {
            Kind::Switch => self.key == key,
            Kind::Wheels(wheels) => wheels.iter().any(|wheel| wheel.key == key),
            _ => false,
        }
    }

    /// Gives the row's keys their resting values, where the app gave none.
    pub(crate) fn seed(&self, values: &mut Values) {
        let first = |options: &[String]| options.first().cloned().unwrap_or_default();
        match &self.kind {
            Kind::Switch => values.seed(&self.key, "0"),
            Kind::Field if self.input.is_amount => values.seed(&self.key, "0.00"),
            Kind::Field | Kind::Choice => values.seed(&self.key, ""),
            Kind::Slider => values.seed(&self.key, "50"),
            Kind::Map => values.seed(&self.key, "100"),
            Kind::Stepper(min, _) => values.seed(&self.key, &min.to_string()),
            Kind::Segments(options) => values.seed(&self.key, &first(options)),
            Kind::Wheels(wheels) => {
                wheels.iter().for_each(|wheel| values.seed(&wheel.key, &first(&wheel.options)))
            }
            _ => {}
        }
    }
}
