//! Who can judge the scripted runs.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ios_agent::model::{Message, Reply, Request};
use ios_agent::{Model, ModelError, Scripted};
use serde_json::Value;

use super::Case;
use crate::{Cause, Clock};

pub(crate) enum Judge {
    /// Knows which words decide each run, and goes by whether it is shown them.
    Oracle,
    Model(Arc<dyn Model>),
    /// Writes each request to this folder, and gives the answer that lies beside it.
    Files(PathBuf),
}

impl Judge {
    pub fn name(&self) -> &str {
        match self {
            Self::Oracle => "scripted oracle",
            Self::Model(model) => model.name(),
            Self::Files(_) => crate::outside::OUTSIDE,
        }
    }

    pub(super) fn clock(&self) -> Clock {
        if matches!(self, Self::Model(_)) { Clock::Real } else { Clock::Paused }
    }

    /// Whose fault a wrong verdict is. The oracle errs only if the record leaves something out.
    pub(super) fn cause(&self) -> Cause {
        if matches!(self, Self::Oracle) { Cause::Perception } else { Cause::Model }
    }

    pub(super) fn model(&self, &Case { goal, script, .. }: &Case) -> Arc<dyn Model> {
        match self {
            Self::Model(model) => model.clone(),
            Self::Oracle => Arc::new(Scripted::from_fn(|request| {
                let record = prompt(request);
                let missing = goal.proof.iter().find(|proof| !record.contains(*proof));
                let tell = script.tell.as_ref().filter(|tell| record.contains(*tell));
                Ok(missing.or(tell).map_or_else(Reply::met, |words| Reply::unmet(words)))
            })),
            Self::Files(folder) => {
                let folder = folder.clone();
                Arc::new(Scripted::from_fn(move |request| exchange(&folder, request)))
            }
        }
    }
}

fn prompt(request: Request<'_>) -> String {
    let text =
        |message: &Message| if let Message::Prompt(prompt) = message { prompt.text() } else { String::new() };
    request.messages.iter().map(text).collect()
}

/// Files are named by their content, so a name tells nothing of the run, and an answer outlives no change to its request.
fn exchange(folder: &Path, request: Request<'_>) -> Result<Reply, ModelError> {
    let tool = &request.tools[0];
    let text = format!(
        "{}\n\nIn place of calling `{}`, reply with only its arguments, as JSON of this schema:\n{}\n\n{}\n",
        request.system,
        tool.name,
        tool.parameters,
        prompt(request)
    );
    let asked =
        folder.join(format!("{:016x}.txt", BuildHasherDefault::<DefaultHasher>::default().hash_one(&text)));
    let answered = asked.with_extension("json");
    let failed = |path: &Path, error| ModelError::Rejected(format!("{}: {error}", path.display()));
    fs::write(&asked, text).map_err(|error| failed(&asked, error))?;
    let answer = fs::read_to_string(&answered).map_err(|error| failed(&answered, error))?;
    // A model may put its JSON in a code fence.
    let json = answer.find('{').zip(answer.rfind('}')).and_then(|(start, end)| answer.get(start..=end));
    let arguments = json.and_then(|json| json.parse().ok()).unwrap_or(Value::String(answer));
    Ok(Reply::call(tool.name, arguments))
}
