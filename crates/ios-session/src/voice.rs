//! The one way out for text: redacted, and marked when the device is virtual.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use ios_policy::{Hardware, Redactor, SafeText};
use secrecy::SecretString;

use crate::failure::Fault;
use crate::{Code, Failure};

const VIRTUAL_MARK: &str = "(virtual iPhone)";

pub(crate) struct Voice {
    redactor: RwLock<Redactor>,
    is_virtual: bool,
}

impl Default for Voice {
    fn default() -> Self {
        let redactor = Redactor::new(&ios_policy::Settings::default(), Hardware::Simulator);
        Self {
            redactor: RwLock::new(redactor.expect("the default settings hold no pattern")),
            is_virtual: false,
        }
    }
}

impl Voice {
    pub fn new(policy: &ios_policy::Settings, hardware: Hardware, is_virtual: bool) -> Result<Self, Failure> {
        let redactor = Redactor::new(policy, hardware).map_err(|error| {
            Failure::new(Code::InvalidArgument, error.to_string(), "Correct the policy settings.")
        })?;
        Ok(Self { redactor: RwLock::new(redactor), is_virtual })
    }

    pub fn remember(&self, name: &str, secret: &SecretString) {
        self.redactor.write().unwrap_or_else(PoisonError::into_inner).remember(name, secret);
    }

    pub fn rules(&self) -> RwLockReadGuard<'_, Redactor> {
        self.redactor.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// What rendering applies to each text before cutting it short.
    pub fn redactor(&self) -> impl Fn(&str) -> String {
        |text| self.rules().clean(text)
    }

    /// Screen text, made fit to stand inside one of our sentences.
    pub fn quote(&self, text: &str) -> String {
        const LONGEST: usize = 120;
        let line = ios_screen::one_line(&self.rules().clean(text));
        let cut = line.char_indices().nth(LONGEST).map(|(end, _)| &line[..end]);
        cut.map_or_else(|| format!("\"{line}\""), |start| format!("\"{start}…\""))
    }

    pub fn seal(&self, text: &str) -> SafeText {
        self.rules().seal(text)
    }

    pub fn reply(&self, text: &str) -> SafeText {
        if self.is_virtual {
            self.seal(format!("{}\n{VIRTUAL_MARK}", text.trim_end()).trim_start())
        } else {
            self.seal(text)
        }
    }

    pub fn failure(&self, fault: &Fault, screen: &str) -> Failure {
        Failure {
            code: fault.code,
            message: self.seal(&fault.message),
            hint: self.seal(&fault.hint),
            screen: self.reply(screen),
        }
    }
}
