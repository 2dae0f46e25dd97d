//! What the doctor found.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeStruct};

use crate::{DeviceError, Repair};

/// How a check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    /// All is well.
    Pass,
    /// Something is wrong, but a device can still be driven.
    Warn,
    /// No device can be driven until this is put right.
    Fail,
}

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    /// What was checked.
    pub name: String,
    /// How it went.
    pub status: CheckStatus,
    /// What was found.
    pub detail: String,
    /// What to do; present unless the check passed.
    pub remedy: Option<String>,
    /// The repair that quickstart can make.
    pub repair: Option<Repair>,
}

impl Check {
    /// A check that passed.
    pub fn pass(name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            status: CheckStatus::Pass,
            detail: detail.into(),
            remedy: None,
            repair: None,
        }
    }

    /// A problem that does not stop work.
    pub fn warn(name: impl Into<String>, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status: CheckStatus::Warn, remedy: Some(remedy.into()), ..Self::pass(name, detail) }
    }

    /// A problem that stops work.
    pub fn fail(name: impl Into<String>, detail: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status: CheckStatus::Fail, ..Self::warn(name, detail, remedy) }
    }

    pub(super) fn of(name: &str, outcome: Result<String, DeviceError>) -> Self {
        match outcome {
            Ok(detail) => Self::pass(name, detail),
            Err(error) => Self::fail(name, error.to_string(), error.remedy()),
        }
    }

    pub(super) fn repaired_by(self, repair: Repair) -> Self {
        Self { repair: (self.status != CheckStatus::Pass).then_some(repair), ..self }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            CheckStatus::Pass => "ok",
            CheckStatus::Warn => "warn",
            CheckStatus::Fail => "FAIL",
        };
        write!(f, "{status:4}  {}: {}", self.name, self.detail)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\n      {remedy}"))
    }
}

/// The answer to `doctor`. Callers may push checks of their own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The findings, in order.
    pub checks: Vec<Check>,
}

impl Report {
    /// Whether no check failed.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.status != CheckStatus::Fail)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Report", 2)?;
        fields.serialize_field("passed", &self.passed())?;
        fields.serialize_field("checks", &self.checks)?;
        fields.end()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.checks.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}
