//! What is wrong with a flow file, and where.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use ios_session::screen::one_line;

const MAX_LISTED: usize = 100;

/// A line and a column, both counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mark {
    pub line: usize,
    pub column: usize,
}

impl Mark {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { mark: self, message: message.into(), is_unsupported: false }
    }

    pub fn unsupported(self, message: impl Into<String>) -> Mistake {
        Mistake { is_unsupported: true, ..self.mistake(message) }
    }
}

/// A problem whose file is not known yet.
#[derive(Debug, Clone)]
pub(crate) struct Mistake {
    pub mark: Mark,
    pub message: String,
    /// Whether Maestro takes it, so that it does no harm in a block for another platform.
    pub is_unsupported: bool,
}

pub(crate) type Parsed<T> = Result<T, Mistake>;

impl Mistake {
    pub fn in_file(self, file: &Path) -> Problem {
        let Mark { line, column } = self.mark;
        Problem { place: Place { file: file.into(), line }, column, message: self.message }
    }
}

/// A line of a flow file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// The file, as it was named.
    pub file: Arc<Path>,
    /// The line, from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", one_line(&self.file.to_string_lossy()), self.line)
    }
}

/// One fault in a file, with its likely fix.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
#[error("{place}:{column}: {}", message.replace(char::is_control, " "))]
pub struct Problem {
    /// The file and line.
    pub place: Place,
    /// The column, from 1.
    pub column: usize,
    /// What is wrong, and what to do.
    pub message: String,
}

/// Why flows cannot be run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// Faults inside files. The first hundred are printed, one a line.
    #[error("{}", list(.0))]
    Invalid(Vec<Problem>),
    /// A path, a tag or a resume point names nothing that can be run.
    #[error("{0}")]
    NothingToRun(String),
}

impl LoadError {
    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::NothingToRun(cannot_read(path, error))
    }
}

fn list(problems: &[Problem]) -> String {
    let lines = problems.iter().take(MAX_LISTED).map(Problem::to_string);
    let rest = (problems.len() > MAX_LISTED).then(|| format!("and {} more", problems.len() - MAX_LISTED));
    lines.chain(rest).collect::<Vec<_>>().join("\n")
}

pub(crate) fn cannot_read(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => format!("{} does not exist; correct the path", path.display()),
        _ => format!("cannot use {}: {error}", path.display()),
    }
}

/// The known word that `word` is most likely a slip for.
pub(crate) fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    ios_session::screen::most_alike(word, known, |key| key).next()
}
