//! What keeps a small flow from growing without end.

use ios_session::{Code, Failure};

use super::Runner;
use crate::script::MAX_VALUE_BYTES;
use crate::syntax::template;

/// Blocks and includes together; each level takes stack.
const MAX_NESTING: usize = 64;
const MAX_STEPS: usize = 100_000;
/// Each open block keeps a copy of the variables.
const MAX_VARIABLE_BYTES: usize = 1 << 20;
/// A session takes far more memory to recognise a secret than to hold it.
const MAX_SECRET_BYTES: usize = 256 << 10;
const LONGEST_SECRET: usize = 8 << 10;
pub(super) const LONGEST_LINE: usize = 16 << 10;
const MAX_SECRETS: usize = 1000;
const MAX_REPORT_BYTES: usize = 32 << 20;
/// What it takes to keep a line, besides its text.
const LINE_BYTES: usize = 32;
const MAX_PICTURE_BYTES: usize = 128 << 20;

/// What a run has used so far.
#[derive(Default)]
pub(super) struct Used {
    pub steps: usize,
    pub picture_bytes: usize,
    report_bytes: usize,
}

impl Used {
    pub fn add_to_report(&mut self, text: &str) {
        self.report_bytes += text.len() + LINE_BYTES;
    }

    pub fn has_room_for_pictures(&self) -> bool {
        self.picture_bytes < MAX_PICTURE_BYTES
    }
}

impl Runner<'_> {
    /// Fails if the run is past any limit.
    pub(super) fn heed_limits(&self) -> Result<(), Failure> {
        let variables = self.variables.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>();
        let (limit, hint) = if self.open.len() > MAX_NESTING {
            (format!("{MAX_NESTING} nested blocks"), "Flatten it.")
        } else if self.used.steps > MAX_STEPS {
            (format!("{MAX_STEPS} steps"), "Give its loop an end.")
        } else if variables > MAX_VARIABLE_BYTES {
            (
                format!("{} MB of variables", MAX_VARIABLE_BYTES >> 20),
                "Keep large values in a script's `output`.",
            )
        } else if self.used.report_bytes > MAX_REPORT_BYTES {
            (format!("{} MB of text in its report", MAX_REPORT_BYTES >> 20), "Log less, or split it.")
        } else {
            return Ok(());
        };
        Err(self.past(&limit, hint))
    }

    /// Comes before the session is given one more secret, which it keeps for good.
    pub(super) fn make_room_for_secret(&self, secret: &str) -> Result<(), Failure> {
        if secret.len() > LONGEST_SECRET {
            let limit = format!("{} kB for a secret", LONGEST_SECRET >> 10);
            return Err(self.past(&limit, "Rename the variable if it is not secret."));
        }
        let bytes = self.concealed.iter().map(String::len).sum::<usize>() + secret.len();
        if bytes > MAX_SECRET_BYTES || self.concealed.len() >= MAX_SECRETS {
            let limit = format!("{MAX_SECRETS} secrets, or {} kB of them", MAX_SECRET_BYTES >> 10);
            return Err(self.past(&limit, "Rename the variables that are not secret."));
        }
        Ok(())
    }

    fn past(&self, limit: &str, hint: &str) -> Failure {
        self.failure(Code::InvalidArgument, &format!("the flow is past the limit of {limit}"), hint)
    }

    /// Comes before these templates are filled. It counts the variables that they name, and the engine counts their scripts' values.
    pub(super) fn make_room<'t>(&self, templates: impl IntoIterator<Item = &'t str>) -> Result<(), Failure> {
        let holes = templates.into_iter().flat_map(template::scripts);
        if holes.filter_map(|name| self.variables.get(name)).map(String::len).sum::<usize>() > MAX_VALUE_BYTES
        {
            let message =
                format!("the variables used here are past the limit of {} kB", MAX_VALUE_BYTES >> 10);
            return Err(self.failure(Code::InvalidArgument, &message, "Use fewer, or shorter ones."));
        }
        if let Some(engine) = &self.engine {
            engine.renew_allowance();
        }
        Ok(())
    }
}
