//! Variables, `${…}`, and which of their values are secret.

use std::path::Path;

use ios_session::policy::names_a_secret;
use ios_session::{Code, Failure};

use super::Runner;
use crate::script::{Engine, Evaluated, Job, ScriptError, is_name};
use crate::syntax::Step;
use crate::syntax::command::Command;
use crate::syntax::fields::Named;
use crate::syntax::template::{self, Piece};

/// A variable with this prefix that nobody has set is the session's secret of that name.
pub(crate) const SECRET_PREFIX: &str = "SECRET_";

impl Runner<'_> {
    pub(super) fn set(&mut self, name: &str, value: String) -> Result<(), Failure> {
        if names_a_secret(name, &value) {
            self.conceal(name, &value)?;
            // A script may take the password out of a login given as JSON.
            for (key, part) in serde_json::from_str::<serde_json::Map<_, _>>(&value).unwrap_or_default() {
                if let Some(part) = part.as_str().filter(|part| names_a_secret(&key, part)) {
                    self.conceal(name, part)?;
                }
            }
        }
        self.variables.insert(name.to_owned(), value);
        Ok(())
    }

    /// A value that is past the limits is not concealed, so it must not be used.
    pub(super) fn conceal(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        if !self.concealed.contains(value) {
            self.make_room_for_secret(value)?;
            self.concealed.insert(value.to_owned());
            // An expression may hold the value itself, as a default.
            let name = name
                .split(|c: char| !c.is_alphanumeric() && !"_. ".contains(c))
                .next()
                .unwrap_or(name)
                .trim();
            self.session.keep_out_of_replies(name, &value.into());
        }
        Ok(())
    }

    /// Sets a block of variables. As in Maestro, its entries do not see each other.
    pub(super) async fn define(&mut self, env: &Named<String>, file: &Path) -> Result<(), Failure> {
        let mut values = Vec::new();
        for (name, template) in &env.0 {
            values.push((name, self.fill(template, file).await?));
        }
        for (name, value) in values {
            self.set(name, value)?;
        }
        Ok(())
    }

    /// The step's command, with its expressions evaluated now.
    pub(super) async fn command_of(&mut self, step: &Step) -> Result<Command, Failure> {
        let mut arguments = step.arguments.clone();
        for scalar in arguments.pending() {
            scalar.text = self.fill(&scalar.text, &step.place.file).await?;
            (scalar.is_pending, scalar.is_quoted) = (false, true);
        }
        let hint = "Check the variables that this step uses.";
        step.command(&arguments)
            .map_err(|mistake| self.failure(Code::InvalidArgument, &mistake.message, hint))
    }

    pub(super) async fn fill(&mut self, template: &str, file: &Path) -> Result<String, Failure> {
        let mut filled = String::new();
        for piece in template::pieces(template) {
            let source = match piece {
                Piece::Text(text) => {
                    filled += text;
                    continue;
                }
                Piece::Script(source) => source,
            };
            // Most expressions are a variable's name, and need no engine.
            let value = match self.variables.get(source) {
                Some(value) => value.clone(),
                None => self.evaluate(source, file).await?,
            };
            if value == "undefined" {
                self.unset.push(source.to_owned());
            }
            filled += &value;
        }
        Ok(filled)
    }

    /// Warns of what was `undefined`, or fails a step that would pass because of it.
    pub(super) fn heed_unset(&mut self, command: &Command) -> Result<(), Failure> {
        for source in std::mem::take(&mut self.unset) {
            let message = format!("{source} is not set, so it reads \"undefined\"");
            match command {
                Command::Evaluated => {}
                Command::Type(_) if source.starts_with(SECRET_PREFIX) => {}
                Command::Assert(test) if test.not_visible.is_some() => {
                    let message = format!("{message}, whose absence proves nothing");
                    return Err(self.failure(Code::ExpectationFailed, &message, "Give it with -e or env."));
                }
                _ => self.warn(&format!("{message}; give it with -e or env")),
            }
        }
        Ok(())
    }

    pub(super) async fn evaluate(&mut self, source: &str, file: &Path) -> Result<String, Failure> {
        let evaluated = self.run_script(source, file).await.unwrap_or_else(Evaluated::failed);
        for (name, value) in &evaluated.secrets {
            self.conceal(name, value)?;
        }
        evaluated.log.iter().for_each(|line| self.note(&format!("log: {line}")));
        self.heed_cancel()?;
        let value = evaluated.value;
        value.map_err(|error| self.failure(Code::InvalidArgument, &error.to_string(), "Correct the script."))
    }

    async fn run_script(&mut self, source: &str, file: &Path) -> Result<Evaluated, ScriptError> {
        let engine = self
            .engine
            .take()
            .map_or_else(|| Engine::new(&self.options.access, &self.project, &self.call.cancel), Ok)?;
        let job = Job {
            source: source.trim_start_matches('\u{feff}').to_owned(),
            variables: self.variables.clone(),
            copied_text: self.copied_text.clone(),
            folder: file.parent().unwrap_or(file).to_owned(),
            devices: [self.session.addresses().await, self.options.other_devices.clone()].concat(),
        };
        let evaluated = engine.evaluate(job).await.ok_or(ScriptError::TooSlow)?;
        (self.engine, self.copied_text) = (Some(engine), evaluated.copied_text.clone());
        Ok(evaluated)
    }

    /// The name of the session's secret that a template asks for, if it is one unset `${SECRET_NAME}`.
    pub(super) fn session_secret(&self, template: &str) -> Option<String> {
        let [Piece::Script(name)] = template::pieces(template)[..] else { return None };
        name.strip_prefix(SECRET_PREFIX)
            .filter(|_| is_name(name) && !self.variables.contains_key(name))
            .map(str::to_owned)
    }
}
