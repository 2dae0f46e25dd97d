//! Starting a flow part of the way through.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use super::Runner;
use crate::report::FlowFailure;
use crate::syntax::Step;
use crate::{Flow, Place};

/// A step, named by its line and those of the blocks and includes around it, outermost first: `12,4`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resume(Vec<usize>);

impl Resume {
    pub(super) fn at(chain: &[Place]) -> Option<Self> {
        (!chain.is_empty()).then(|| Self(chain.iter().map(|place| place.line).collect()))
    }

    /// Whether the flow has such a step.
    pub fn is_in(&self, flow: &Flow) -> bool {
        let inside = |steps: Vec<_>, line: &usize| {
            steps.into_iter().find(|step: &&Step| step.place.line == *line).map(Step::children)
        };
        self.0.iter().try_fold(flow.all_steps().collect(), inside).is_some()
    }

    pub(super) fn is_at(&self, open: &[(Place, usize)]) -> bool {
        self.0.len() == open.len() && self.is_inside(open)
    }

    pub(super) fn is_inside(&self, open: &[(Place, usize)]) -> bool {
        self.0.len() >= open.len() && self.0.iter().zip(open).all(|(line, (place, _))| *line == place.line)
    }
}

impl FromStr for Resume {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.split(',').map(|line| line.trim().parse()).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Resume {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
    }
}

impl Runner<'_> {
    /// The shell command that goes on from the failed step. Any value may be private, so all are left to the environment.
    pub(super) fn resume_command(&self, flow: &Flow, failure: &FlowFailure) -> Option<String> {
        let (file, device) =
            (shell_word(&flow.file.to_string_lossy()), shell_word(&self.session.device().id));
        let mut command =
            format!("ios-agent test {file} --device {device} --from {}", failure.resume.as_ref()?);
        for name in self.options.env.keys().filter(|name| !name.starts_with("MAESTRO_SHARD_")) {
            command += &format!(" -e {}", shell_word(name));
        }
        Some(command)
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./:=@,".contains(c));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace(char::is_control, "?").replace('\'', r"'\''"))
    }
}
