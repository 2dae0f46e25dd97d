//! A call's arguments. A tool takes those that it uses, and any that are left over are an error.

use std::time::Duration;

use ios_session::screen::{Point, Ref, Role};
use ios_session::{Code, Failure, Target};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Param, Tool, invalid};

pub(super) const REF: Param = Param::text("ref").rare();
pub(super) const TARGET: Param = Param::text("target").positional();
pub(super) const ROLE: Param = Param::text("role").rare();

pub(crate) struct Args {
    tool: &'static Tool,
    values: Map<String, Value>,
    /// Whether an argument was a ref, which means something only in the session that gave it.
    pub names_ref: bool,
}

impl Args {
    /// Checks names and types. A null counts as absent.
    pub fn check(tool: &'static Tool, arguments: Value) -> Result<Self, Failure> {
        let given = match arguments {
            Value::Object(given) => given,
            Value::Null => Map::new(),
            _ => return Err(invalid("the arguments must be a JSON object")),
        };
        let mut values = Map::new();
        for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            let kind = tool.param(&name)?.kind;
            let value =
                kind.admit(value).ok_or_else(|| invalid(format!("{name} must be {}", kind.describe())))?;
            values.insert(name, value);
        }
        Ok(Self { tool, values, names_ref: false })
    }

    pub fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Failure> {
        let value = self.values.shift_remove(name).map(serde_json::from_value).transpose();
        value.map_err(|error| invalid(format!("{name}: {error}")))
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Failure> {
        self.optional(name)?.ok_or_else(|| self.missing(name))
    }

    pub fn flag(&mut self, name: &str) -> Result<bool, Failure> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    /// A count that must be at least 1.
    pub fn positive(&mut self, name: &str) -> Result<Option<usize>, Failure> {
        match self.optional(name)? {
            Some(0) => Err(invalid(format!("{name} must be at least 1"))),
            count => Ok(count),
        }
    }

    pub fn seconds(&mut self, name: &str) -> Result<Option<Duration>, Failure> {
        let seconds = self.optional(name)?.map(Duration::try_from_secs_f64).transpose();
        seconds.map_err(|_| invalid(format!("{name} must be a number of seconds, from 0 up")))
    }

    /// Two numbers that make sense only together.
    pub fn pair(&mut self, first: &str, second: &str) -> Result<Option<(f64, f64)>, Failure> {
        match (self.optional(first)?, self.optional(second)?) {
            (Some(_), None) | (None, Some(_)) => Err(invalid(format!("{first} and {second} go together"))),
            (first, second) => Ok(first.zip(second)),
        }
    }

    /// The element that `ref`, or `target` and `role`, name.
    pub fn target(&mut self) -> Result<Option<Target>, Failure> {
        let target = match (self.optional::<String>("ref")?, self.optional::<String>("target")?) {
            (Some(_), Some(_)) => return Err(invalid("give ref or target, not both")),
            (Some(reference), None) => {
                Target::Ref(reference.trim().parse::<Ref>().map_err(|error| invalid(error.to_string()))?)
            }
            (None, Some(text)) => match self.optional::<String>("role")? {
                Some(role) => Target::Text {
                    text,
                    role: Some(role.parse::<Role>().map_err(|error| invalid(error.to_string()))?),
                },
                None => text.as_str().into(),
            },
            (None, None) => return Ok(None),
        };
        Ok(Some(self.noted(target)))
    }

    pub fn required_target(&mut self) -> Result<Target, Failure> {
        self.target()?.ok_or_else(|| self.missing("ref or target"))
    }

    /// An element, or else the point that `x` and `y` give.
    pub fn target_or_point(&mut self) -> Result<Target, Failure> {
        match self.target()? {
            Some(target) => Ok(target),
            None => match self.pair("x", "y")? {
                Some((x, y)) => Ok(Point::new(x, y).into()),
                None => Err(self.missing("ref, target, or x and y")),
            },
        }
    }

    /// The ref or label that one argument holds.
    pub fn target_in(&mut self, name: &str) -> Result<Target, Failure> {
        let text: String = self.required(name)?;
        Ok(self.noted(text.as_str().into()))
    }

    /// Refuses whatever was not used. A flag that is off asks for nothing.
    pub fn finish(&self) -> Result<(), Failure> {
        match self.values.iter().find(|(_, value)| **value != false) {
            Some((name, _)) => {
                Err(invalid(format!("{name} does not apply to this use of {}", self.tool.name)))
            }
            None => Ok(()),
        }
    }

    fn noted(&mut self, target: Target) -> Target {
        self.names_ref |= matches!(target, Target::Ref(_));
        target
    }

    fn missing(&self, what: &str) -> Failure {
        invalid(format!("{} needs {what}", self.tool.name))
    }
}

impl Tool {
    pub(super) fn param(&self, name: &str) -> Result<&'static Param, Failure> {
        self.params().find(|param| param.name == name).ok_or_else(|| {
            // A wrong name is more often a synonym than a slip, so the nearest spelling would mislead.
            let names: Vec<_> = self.own_params.iter().map(|param| param.name).collect();
            let hint =
                format!("It takes {}.", if names.is_empty() { "none".into() } else { names.join(", ") });
            Failure::new(Code::InvalidArgument, format!("{} has no argument {name:?}", self.name), hint)
        })
    }
}
