//! What a recorded command is given.

use ios_session::Direction;
use ios_session::screen::Point;

use super::name::Name;
use crate::selector::Term;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Value {
    Nothing,
    /// One of Maestro's own words, such as `PORTRAIT`.
    Word(&'static str),
    Flag(bool),
    Number(f64),
    Direction(Direction),
    /// A place, as fractions of the screen's width and height.
    Point(Point),
    Text(String),
    Variable(String),
    List(Vec<Value>),
    Map(Map),
    /// A launch's arguments, by name.
    Arguments(Vec<(String, String)>),
}

/// Keys and their values, in the order in which they are written.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Map {
    pub entries: Vec<(Value, Value)>,
    /// The screen's or the caller's texts that it spells out, at any depth.
    pub texts: Vec<String>,
}

impl Map {
    pub fn of(key: &'static str, value: impl Into<Value>) -> Self {
        Self::default().with(key, value)
    }

    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.texts.extend(value.texts());
        self.entries.push((Value::Word(key), value));
        self
    }

    /// The value of `key`, if there is no other key.
    pub fn only(&self, key: &'static str) -> Option<&Value> {
        match &self.entries[..] {
            [(name, value)] if *name == Value::Word(key) => Some(value),
            _ => None,
        }
    }

    fn of_terms(terms: &[Term]) -> Self {
        terms.iter().fold(Self::default(), |map, term| {
            let value = match term {
                Term::Text(pattern) | Term::Id(pattern) => Value::text(pattern),
                Term::State(_, is_so) => Value::Flag(*is_so),
                Term::Related(_, other) => Value::Map(Self::of_terms(other)),
                Term::Index(index) => Value::Number(*index as f64),
            };
            map.with(term.key(), value)
        })
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    fn texts(&self) -> Vec<String> {
        match self {
            Self::Map(map) => map.texts.clone(),
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            _ => Vec::new(),
        }
    }
}

impl From<&Name> for Map {
    fn from(name: &Name) -> Self {
        Self { texts: name.texts.clone(), ..Self::of_terms(&name.terms) }
    }
}

impl From<&Name> for Value {
    fn from(name: &Name) -> Self {
        Self::Map(name.into())
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(map)
    }
}
