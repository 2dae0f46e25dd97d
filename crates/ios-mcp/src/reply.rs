//! What a tool gives back.

use std::fmt::Display;
use std::io;

use ios_session::{Code, Failure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A tool's result, for a model and for a program.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// What a model or a person reads.
    pub text: String,
    /// A JPEG, from `screenshot`.
    #[serde(skip)]
    pub image: Option<Vec<u8>>,
    /// Whether the call failed.
    pub is_error: bool,
    /// The same result as a JSON object. A failure's has a `code`.
    pub json: Value,
}

impl Reply {
    pub(crate) fn text(text: impl Display) -> Self {
        Self { text: text.to_string(), image: None, is_error: false, json: json!({}) }
    }

    pub(crate) fn of(result: &(impl Display + Serialize)) -> Self {
        Self::text(result).with_json(json!(result))
    }

    pub(crate) fn with_json(self, json: Value) -> Self {
        Self { json, ..self }
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        Self { is_error: true, ..Self::of(&failure) }
    }
}

/// Turns an error of the host into a failure that says what was being done.
pub fn cannot(doing: impl Display) -> impl FnOnce(io::Error) -> Failure {
    move |error| {
        Failure::new(Code::Internal, format!("cannot {doing}: {error}"), "Put that right, and try again.")
    }
}
