//! A call's arguments as they were given. A tool's struct takes them, and any that are left over are an error.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ios_session::{Code, Failure};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Param, Tool, invalid};

/// Clones share what is left to take.
#[derive(Clone)]
pub(super) struct Args {
    tool: &'static Tool,
    values: Rc<RefCell<Map<String, Value>>>,
    /// Whether an argument was a ref, which means something only in the session that gave it.
    pub names_ref: Rc<Cell<bool>>,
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
        Ok(Self { tool, values: Rc::new(values.into()), names_ref: Rc::default() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.borrow().contains_key(name)
    }

    pub fn take<T: DeserializeOwned>(&self, name: &str) -> Result<T, Failure> {
        let value = self.values.borrow_mut().shift_remove(name).ok_or_else(|| self.missing(name))?;
        serde_json::from_value(value).map_err(|error| invalid(format!("{name}: {error}")))
    }

    /// Refuses whatever was not taken. A flag that is off asks for nothing.
    pub fn finish(&self) -> Result<(), Failure> {
        match self.values.borrow().iter().find(|(_, value)| **value != false) {
            Some((name, _)) => {
                Err(invalid(format!("{name} does not apply to this use of {}", self.tool.name)))
            }
            None => Ok(()),
        }
    }

    pub fn missing(&self, what: &str) -> Failure {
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
