//! One argument of a tool: its schema, and the values that it accepts.

use ios_session::screen::on_or_off;
use serde_json::{Value, json};

/// An argument.
#[derive(Debug, Clone, Copy)]
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub kind: Kind,
    /// What a model is told of it; often nothing.
    pub note: &'static str,
    /// Whether every call needs it.
    pub required: bool,
    /// Whether a shell can give it as a bare word.
    pub positional: bool,
    /// Whether the step schema leaves it out, to stay short. A step may still use it.
    pub(super) rare: bool,
}

/// An argument's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Any text.
    Text,
    /// A file on the host.
    Path,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// True or false.
    Flag,
    /// A whole number, from 0 up.
    Count,
    /// Any number.
    Number,
    /// A list of one type.
    List(&'static Kind),
    /// A JSON object.
    Object,
    /// A step of a route.
    Step,
}

impl Param {
    /// Needed by every call, and so also a bare word in a shell.
    pub(super) const fn required(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, note: "", required: true, positional: true, rare: false }
    }

    pub(super) const fn optional(self) -> Self {
        Self { required: false, positional: false, ..self }
    }

    pub(super) const fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    pub(super) const fn positional(self) -> Self {
        Self { positional: true, ..self }
    }

    pub(super) const fn rare(self) -> Self {
        Self { rare: true, ..self }
    }

    pub(super) fn schema(&self) -> Value {
        let mut schema = self.kind.schema();
        if !self.note.is_empty() {
            schema["description"] = self.note.into();
        }
        schema
    }
}

impl Kind {
    pub(super) fn schema(self) -> Value {
        match self {
            Self::Text | Self::Path => json!({"type": "string"}),
            Self::Choice(words) => json!({"type": "string", "enum": words}),
            Self::Flag => json!({"type": "boolean"}),
            Self::Count => json!({"type": "integer"}),
            Self::Number => json!({"type": "number"}),
            Self::List(item) => json!({"type": "array", "items": item.schema()}),
            Self::Object => json!({"type": "object"}),
            Self::Step => super::step_schema(),
        }
    }

    /// The value in this type. Shells give only text, and models often quote numbers or leave text unquoted.
    pub(super) fn admit(self, value: Value) -> Option<Value> {
        match (self, value) {
            (Self::Text, value @ (Value::Number(_) | Value::Bool(_))) => Some(value.to_string().into()),
            (Self::Choice(words), Value::String(word)) => {
                words.iter().find(|known| known.eq_ignore_ascii_case(&word)).map(|&known| known.into())
            }
            (Self::Flag, Value::String(word)) => on_or_off(&word).map(Value::from),
            (Self::Count | Self::Number | Self::List(_) | Self::Object, Value::String(text)) => {
                self.admit(serde_json::from_str(&text).ok().filter(|value: &Value| !value.is_string())?)
            }
            (Self::Count, Value::Number(number)) => {
                let is_count = |count: &f64| count.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(count);
                number.as_f64().filter(is_count).map(|count| (count as u32).into())
            }
            (Self::List(item), Value::Array(items)) => {
                items.into_iter().map(|value| item.admit(value)).collect()
            }
            (Self::Text | Self::Path | Self::Step, value @ Value::String(_))
            | (Self::Flag, value @ Value::Bool(_))
            | (Self::Number, value @ Value::Number(_))
            | (Self::Object | Self::Step, value @ Value::Object(_)) => Some(value),
            _ => None,
        }
    }

    pub(super) fn describe(self) -> String {
        match self {
            Self::Text => "text".into(),
            Self::Path => "a path".into(),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
            Self::Flag => "true or false".into(),
            Self::Count => "a whole number".into(),
            Self::Number => "a number".into(),
            Self::List(item) => format!("a list, each item {}", item.describe()),
            Self::Object => "a JSON object".into(),
            Self::Step => "a step".into(),
        }
    }
}
